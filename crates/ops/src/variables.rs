//! Who sets each variable and who reads it, and the list of those that the game sets.

use std::collections::HashMap;
use std::sync::Arc;

use greenroom_model::definitions::Manifest;
use greenroom_model::document::{PathStep, Value};
use greenroom_model::{Address, Edit, FilePath, Kind, Project};

use crate::{ChangeSet, order};

/// The places that use one variable, in the order of the project's list. Each is listed once.
#[derive(Debug, Default)]
pub struct VariableUses {
    pub setters: Vec<Address>,
    pub readers: Vec<Address>,
}

/// The uses of every variable that has any, by the variable's id.
pub fn uses(project: &Project) -> HashMap<Arc<str>, VariableUses> {
    let mut all = HashMap::<_, VariableUses>::new();
    for file in order::files(project.files()) {
        let Some(document) = file.document() else { continue };
        for used in file.uses().iter().filter(|used| used.symbol.kind == Kind::Variable) {
            let at = Address { file: file.path().clone(), path: document.path_at(used.span.start) };
            if is_in_set_by_game(&at) {
                continue;
            }
            // The text decides, so that a fragment with a fault in it still counts.
            let rest = document.text().get(used.span.range().end..).unwrap_or_default();
            let is_set = rest.trim_start().strip_prefix('=').is_some_and(|it| !it.starts_with('='));
            let own = all.entry(used.symbol.id.clone()).or_default();
            let list = if is_set { &mut own.setters } else { &mut own.readers };
            if list.last() != Some(&at) {
                list.push(at);
            }
        }
    }
    all
}

pub fn address(id: &str) -> Address {
    Address::root(&FilePath::project()).field(Manifest::VARIABLES).field(id)
}

pub(crate) fn is_in_set_by_game(at: &Address) -> bool {
    at.file == FilePath::project()
        && at.path.item.is_none()
        && matches!(at.path.steps.first(), Some(PathStep::Field(it)) if it == Manifest::SET_BY_GAME)
}

/// Says that the game sets a variable, or that it does not.
pub fn set_by_game(manifest: &Manifest, id: &str, is_so: bool) -> ChangeSet {
    let others = manifest.set_by_game.iter().map(|own| own.as_str()).filter(|own| *own != id);
    ChangeSet::new("Change “Set by the game”", vec![write_list(others.chain(is_so.then_some(id)))])
}

/// The edit that takes deleted variables off the list of those that the game sets.
pub(crate) fn before_deleting(project: &Project, items: &[Address]) -> Option<Edit> {
    let listed = project.manifest()?.set_by_game.iter().map(|own| own.as_str());
    let is_deleted = |id: &str| items.contains(&address(id));
    listed.clone().any(is_deleted).then(|| write_list(listed.filter(|id| !is_deleted(id))))
}

fn write_list<'a>(ids: impl Iterator<Item = &'a str>) -> Edit {
    let ids = Vec::from_iter(ids.map(Value::from));
    let at = Address::root(&FilePath::project()).field(Manifest::SET_BY_GAME);
    Edit::Set { at, value: (!ids.is_empty()).then_some(Value::List(ids)) }
}
