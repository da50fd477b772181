//! What a designer calls the things in a file: "Haggle: Osk's line: Emotion".

use greenroom_document::{Document, Node, NodeKind, Path, PathStep, Value};

use crate::definitions::{Action, Line, Next, Parameter, Role, Stage, Trigger, TriggerEvent};
use crate::schema::{self, Shape};
use crate::sheet::Sheet;
use crate::{FileKind, Kind, Project, Symbol, ids};

impl FileKind {
    /// Recognises a file's kind from its text, for a file whose path does not give it.
    pub fn of_text(document: &Document) -> Option<Self> {
        let Ok(root) = document.root() else {
            return Sheet::read(document.text()).is_ok().then_some(Self::Translation);
        };
        let fits = Self::ALL.iter().filter_map(|&kind| {
            let form = kind.shape()?.form("").filter(|_| root.kind() == NodeKind::Record)?;
            let unknown = root.children().filter(|field| form.field(&field.key()).is_none());
            ["", form.name].contains(&root.name()).then(|| (unknown.count(), kind))
        });
        fits.min().map(|(_, kind)| kind)
    }
}

/// Describes places in one file in a designer's words.
#[derive(Clone, Copy)]
pub(crate) struct PlaceDescriber<'a> {
    pub document: &'a Document,
    /// `None` for a definition of no known kind.
    pub shape: Option<Shape>,
    /// The project gives actors' names. Without it, their ids are used.
    pub project: Option<&'a Project>,
}

impl PlaceDescriber<'_> {
    /// Describes the path to a value, even one that is left out. This is empty for the whole file.
    pub fn place(&self, path: &Path) -> String {
        let Some(owner) = self.document.find(&path.owner()) else { return path.to_string() };
        let mut way = self.around(owner);
        way.extend(path.item.as_ref().map(|_| self.title(owner)));
        if !(self.speaker(owner).is_some()
            && path.steps == [PathStep::Field(Line::TEXT.to_owned())])
        {
            let mut shape = self.shape.and_then(|shape| shape.at(owner));
            for (depth, step) in path.steps.iter().enumerate() {
                let around = Path { steps: path.steps[..depth].to_vec(), ..path.owner() };
                let name = self.document.find(&around).map_or("", Node::name);
                let field = shape.and_then(|shape| shape.form(name)?.field(&step.to_string()));
                way.push(match (step, field) {
                    (_, Some(field)) => field.label.to_owned(),
                    (PathStep::Field(key), None) => key.clone(),
                    (PathStep::Index(position), None) => format!("entry {}", position + 1),
                });
                shape = shape.and_then(|shape| shape.step(name, step));
            }
        }
        way.join(": ")
    }

    /// The titles of the items that a node stands in, the outermost first.
    pub fn around(&self, node: Node<'_>) -> Vec<String> {
        let outward = std::iter::successors(node.parent(), |node| node.parent());
        let mut titles: Vec<_> =
            outward.filter(|node| node.item_key().is_some()).map(|item| self.title(item)).collect();
        titles.reverse();
        titles
    }

    pub fn title(&self, item: Node<'_>) -> String {
        let id = item.item_key().unwrap_or_default();
        match (text_field(item, schema::NAME), self.speaker(item)) {
            (Some(name), _) => name,
            (_, Some(speaker)) => format!("{speaker}'s line"),
            _ if item.field(schema::ID).is_none() => format!("Stage {id}"),
            _ => match self.shape.and_then(|shape| shape.at(item)?.item_kind()) {
                Some(Kind::Function) => format!("{} {id}", item.name()),
                Some(kind @ (Kind::Option | Kind::Trigger)) => {
                    format!("{} {}", ids::display_name(kind.noun()), ids::display_name(&id))
                }
                _ => ids::display_name(&id),
            },
        }
    }

    /// What says most about an item: its words, its journal entry, or the event that sets it off.
    pub fn summary(&self, item: Node<'_>) -> Option<String> {
        let fields = [Line::TEXT, Stage::JOURNAL, Trigger::ON];
        let field = fields.into_iter().find_map(|name| item.field(name))?;
        Some(value(&field.value(), self.shape.and_then(|shape| shape.at(field))))
    }

    /// An item's title with its kind, as in "Phase Haggle", where the title does not say.
    pub fn introduction(&self, item: Node<'_>) -> String {
        let title = self.title(item);
        if self.speaker(item).is_some() || title.starts_with(item.name()) {
            return title;
        }
        format!("{} {title}", item.name()).trim_start().to_owned()
    }

    /// Who says an item that is a line and has no name.
    fn speaker(&self, item: Node<'_>) -> Option<String> {
        item.field(Line::TEXT).filter(|_| text_field(item, schema::NAME).is_none())?;
        let role = text_field(item, Action::ROLE)?;
        let cast = self.document.find(&Path::item(&role));
        let Some(actor) = cast.and_then(|cast| text_field(cast, Role::ACTOR)) else {
            let name = cast.and_then(|cast| text_field(cast, schema::NAME));
            return Some(name.unwrap_or_else(|| ids::display_name(&role)));
        };
        Some(match self.project {
            Some(project) => project.name_of(&Symbol::new(Kind::Actor, actor)),
            None => ids::display_name(&actor),
        })
    }
}

/// A value as the inspector shows it.
pub(crate) fn value(value: &Value, shape: Option<Shape>) -> String {
    match (value, shape) {
        (Value::Flag(flag), _) => if *flag { "yes" } else { "no" }.to_owned(),
        (Value::Number(_), Some(Shape::Number(scale))) if !scale.unit.is_empty() => {
            format!("{value} {}", scale.unit)
        }
        (Value::Text(text), Some(Shape::Reference(_) | Shape::Id(_))) => text.clone(),
        (_, Some(shape)) if let Some(words) = in_words(value, shape) => words,
        _ => value.to_string(),
    }
}

/// A jump, a trigger's event or a parameter in words: `Go to phase thanks`, `item (Text)`.
pub(crate) fn in_words(written: &Value, shape: Shape) -> Option<String> {
    let form = shape.form(written.name())?;
    if form.type_name == Parameter::FORM.type_name {
        let [name, value_type] = written.items() else { return None };
        return Some(format!("{} ({value_type})", name.as_text()?));
    }
    let is_worded =
        [Next::END_FORM.type_name, TriggerEvent::WHEN_FORM.type_name].contains(&form.type_name);
    is_worded.then(|| {
        let parts = written.items().iter().zip(form.fields);
        let parts = parts.map(|(part, field)| format!(" {}", value(part, Some((field.shape)()))));
        form.label.trim_end_matches('…').to_owned() + &parts.collect::<String>()
    })
}

fn text_field(node: Node<'_>, name: &str) -> Option<String> {
    let Value::Text(text) = node.field(name)?.value() else { return None };
    (!text.trim().is_empty()).then_some(text)
}
