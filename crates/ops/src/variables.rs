//! Who sets and reads each variable, which are missing, and which the game sets.

use std::collections::HashMap;
use std::sync::Arc;

use greenroom_model::definitions::{Manifest, Variable};
use greenroom_model::document::{PathStep, Value};
use greenroom_model::schema::value_of;
use greenroom_model::{
    Address, Edit, FilePath, History, Kind, ProblemCode, Project, ProjectFile, ids,
};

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

/// The first variable that a file uses and that the project lacks.
pub fn first_missing(file: &ProjectFile) -> Option<&str> {
    let text = file.document()?.text();
    let mut missing = file.errors().filter(|own| own.code == ProblemCode::MissingReference);
    missing.find_map(|problem| {
        let name = text.get(problem.span.range()).filter(|name| ids::is_valid(name))?;
        problem.message.contains(&format!("no {} `{name}`", Kind::Variable.noun())).then_some(name)
    })
}

/// Adds a variable that a file uses, with the type that leaves the fewest errors in that file.
pub fn add_missing(project: &Project, file: &ProjectFile, name: &str) -> ChangeSet {
    let errors = |edit: &Edit| {
        let mut trial = History::new(project.clone());
        let tried = trial.apply("", std::slice::from_ref(edit), None).ok();
        let file = tried.and_then(|_| trial.project().file(file.path()));
        file.map_or(usize::MAX, |file| file.errors().count())
    };
    let types = [Variable::Number(0.0), Variable::Flag(false), Variable::Text(String::new())];
    let edits = types.iter().map(|start| Edit::set(address(name), value_of(start)));
    ChangeSet::new("Add variable", Vec::from_iter(edits.min_by_key(errors)))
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
