//! The ids that a file declares, and those that are declared twice.

use greenroom_document::{Node, Span};
use indexmap::map::Entry;

use super::Check;
use crate::definitions::{Scene, Stage, StoryNode};
use crate::project::{Item, Source};
use crate::schema::{self, CodeKind, Shape};
use crate::{Fault, FileKind, Kind, ProblemCode, Symbol, ids, language};

pub(super) fn collect(root: Node<'_>, shape: Shape, source: &mut Source) {
    source.name = text_field(root, schema::NAME);
    source.quest = text_field(root, Scene::QUEST);
    shape.walk(root, &mut |node, shape| match shape {
        Shape::Record(_) | Shape::Enum(_) => {
            if let Some(kind) = shape.item_kind()
                && let Some(id) = node.item_key()
                && let Some(key) = node.field(schema::ID).or_else(|| node.field(Stage::NUMBER))
            {
                declare(source, &id, kind, text_field(node, schema::NAME), key.span());
                source.started_quests.extend(text_field(node, StoryNode::QUEST));
            }
        }
        Shape::Table { key, .. } if matches!(key(), Shape::Reference([Kind::Variable])) => {
            for variable in node.children() {
                declare(source, &variable.key(), Kind::Variable, None, variable.key_span());
            }
        }
        Shape::Code(CodeKind::Fragment) => {
            let text = node.text().unwrap_or_default();
            let spawned = language::spawned_ids(&text).into_iter().map(|(id, _)| id);
            source.spawned.extend(spawned.filter(|id| ids::is_valid(id)).map(Box::from));
            // A take's cues are no part of the game.
            if source.path.kind() != FileKind::Take {
                source
                    .jump_targets
                    .extend(language::jump_targets(&text).into_iter().map(Box::from));
            }
        }
        _ => {}
    });
}

fn text_field(node: Node<'_>, name: &str) -> Option<Box<str>> {
    node.field(name)?.text().filter(|text| !text.trim().is_empty()).map(Box::from)
}

fn declare(source: &mut Source, id: &str, kind: Kind, name: Option<Box<str>>, span: Span) {
    let table = if kind == Kind::Function { &mut source.functions } else { &mut source.items };
    match table.entry(id.into()) {
        Entry::Vacant(free) => drop(free.insert(Item { kind, name, span })),
        Entry::Occupied(first) => {
            let message =
                format!("an earlier {} in this file is `{id}` too", first.get().kind.noun());
            source.faults.push(Fault::new(ProblemCode::OutOfRange, span, message));
        }
    }
}

/// Reports ids that must be unique in the project, on each of the files that share them.
pub(super) fn duplicate_ids(check: &mut Check<'_>) {
    let (project, source) = (check.scope.project(), check.source);
    let (kind, id) = (source.path.kind(), source.path.id());
    let shares_ids = |other: &&FileKind| **other == kind || (other.has_lines() && kind.has_lines());
    let kinds = FileKind::ALL.iter().filter(shares_ids);
    let mut others = kinds.flat_map(|kind| project.declarers_of(&Symbol::file(*kind, id)));
    if let Some(other) = others.find(|other| *other.path() != source.path) {
        let span = check.document.root().map(Node::name_span).unwrap_or_default();
        let message = format!("{} has the id `{id}` too; rename one of the files", other.path());
        check.fault(ProblemCode::OutOfRange, span, message);
    }
    for (id, item) in source.items.iter().filter(|(_, item)| item.kind == Kind::Actor) {
        let mut others = project.declarers_of(&Symbol::new(Kind::Actor, &**id));
        if let Some(other) = others
            .find(|other| *other.path() != source.path && other.item_kind(id) == Some(Kind::Actor))
        {
            let message = format!("{} has an actor `{id}` too", other.path());
            check.fault(ProblemCode::OutOfRange, item.span, message);
        }
    }
}
