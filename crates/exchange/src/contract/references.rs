//! Checks a cutscene's references against a project. A project's ids have no namespace.

use std::collections::HashSet;

use greenroom_model::ProblemCode::{MissingAsset, MissingReference};
use greenroom_model::definitions::{Cutscene, Line, Translation};
use greenroom_model::{FileKind, Kind, Project, Scope};

use super::names::{self, Keys};
use super::schema::Shape;
use super::{Contract, Problems};

pub fn check(contract: &Contract, project: &Project, problems: &mut Problems) {
    let (scope, keys) = (Scope::global(project), text_keys(project));
    let is_translated = |key| {
        let mut sheets = project.files().filter_map(|file| file.definition::<Translation>());
        sheets.any(|sheet| sheet.text(key).is_some())
    };
    for entry in contract.entries() {
        let (written, id) = (entry.text(), || names::split(entry.text()).1);
        let (kind, id, code) = match entry.field.shape {
            Shape::Script => (Kind::File(FileKind::Script), id(), MissingReference),
            Shape::Actor => (Kind::Actor, id(), MissingReference),
            Shape::Marker => (Kind::Marker, id(), MissingReference),
            Shape::Audio => (Kind::File(FileKind::Audio), written.to_owned(), MissingAsset),
            Shape::TextKey if !keys.contains(written) && !is_translated(written) => {
                let message = format!("no text of the project has the key `{written}`");
                problems.add(MissingReference, &entry.place, message);
                continue;
            }
            _ => continue,
        };
        if scope.resolve(&[kind], &id).is_none() {
            problems.add(code, &entry.place, scope.missing(&[kind], &id));
        }
    }
}

/// The keys that the project's cutscenes export, and those that its lines are given.
fn text_keys(project: &Project) -> HashSet<String> {
    let namespace = project.manifest().map_or("", |manifest| manifest.namespace.as_str());
    let mut found = HashSet::new();
    for file in project.files() {
        if let Some(cutscene) = file.definition::<Cutscene>() {
            let keys = Keys::new(file.id(), cutscene, namespace);
            found.insert(keys.name());
            found.extend(cutscene.timeline.iter().filter_map(|step| keys.subtitle(step)));
        } else if let Some(Ok(root)) = file.document().map(|document| document.root()) {
            let lines = root.descendants().filter(|node| node.item_key().is_some());
            found
                .extend(lines.filter_map(|line| Some(line.field(Line::KEY)?.text()?.into_owned())));
        }
    }
    found
}
