//! Turns the editor's gestures into edits. This crate draws nothing and never changes the project:
//! each function returns a [`ChangeSet`] for the caller to apply.

pub mod actors;
mod change_set;
mod clipboard;
mod code;
mod copies;
mod create;
pub mod cutscene;
mod fields;
pub mod folders;
pub mod functions;
mod id_allocator;
mod id_words;
pub mod order;
pub mod patrol;
pub mod player;
pub mod quest;
pub mod review;
pub mod scene;
pub mod script;
pub mod search;
pub mod selection;
pub mod triggers;
pub mod variables;
pub mod walls;

use greenroom_model::definitions::{Action, Manifest, Scene};
use greenroom_model::document::{Node, Path, Value};
use greenroom_model::{Address, Edit, FilePath, Kind, Project, ProjectFile};

pub use change_set::{ChangeSet, DraftEnd};
pub use clipboard::{PasteSource, copy, cut, duplicate, paste};
pub use create::{id_and_name_fields, new_file, new_item, starting_value, unused_file_path};
pub use fields::{convert_to_form, set_field};
pub use id_allocator::{IdAllocator, IdSuffixes};
pub use selection::Selection;

pub fn node<'a>(project: &'a Project, address: &Address) -> Option<Node<'a>> {
    project.file(&address.file)?.document()?.find(&address.path)
}

/// Rounds a number to two decimals. The result is never negative zero.
pub fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

/// A point as a file holds it, rounded to the centimetre.
pub fn point_value(at: glam::DVec2) -> Value {
    Value::point(rounded(at.x), rounded(at.y))
}

/// Whether the file holds a definition that the inspector can show.
pub fn has_definition(file: &ProjectFile) -> bool {
    file.is_decoded() && file.path().kind().shape().is_some()
}

pub fn kind_at(project: &Project, address: &Address) -> Option<Kind> {
    match &address.path.item {
        Some(id) => project.file(&address.file)?.item_kind(id),
        None if address.path.steps.is_empty() => Some(Kind::File(address.file.kind())),
        None => Some(Kind::Variable),
    }
}

pub fn can_delete(item: &Address) -> bool {
    *item != Address::root(&FilePath::project()) && !item.file.kind().is_asset()
}

pub fn can_duplicate(item: &Address) -> bool {
    can_delete(item) && item.file != FilePath::project()
}

/// Whether the item has a name. A variable, a script and a translation have only an id.
pub fn can_rename(project: &Project, item: &Address) -> bool {
    item.path.steps.is_empty() && project.file(&item.file).is_some_and(has_definition)
}

pub fn can_change_id(project: &Project, item: &Address) -> bool {
    can_delete(item) && project.symbol_at(item).is_some()
}

/// Changes an item's id and every reference to it. The item stays selected.
pub fn change_id(project: &Project, item: &Address, new: &str) -> Result<ChangeSet, String> {
    let symbol = project.symbol_at(item).ok_or("This item no longer exists.")?;
    let edits = project.rename(&symbol, new).map_err(|error| error.to_string())?;
    let moved = edits.iter().find_map(|edit| match edit {
        Edit::Rename { file, to } if *file == item.file => Some(Address::root(to)),
        _ => None,
    });
    let renamed = moved.unwrap_or_else(|| match symbol.kind {
        Kind::File(_) => item.clone(),
        Kind::Variable => item.owner().field(Manifest::VARIABLES).field(new),
        _ => Address::item(&item.file, new),
    });
    Ok(ChangeSet::new(format!("Change id to {new}"), edits).selecting(vec![renamed]))
}

/// The name of an undo step: "Delete action", or "Delete 3 items".
pub fn undo_step_name(verb: &str, project: &Project, items: &[Address]) -> String {
    match items {
        [only] => format!("{verb} {}", kind_at(project, only).map_or("item", Kind::noun)),
        _ => format!("{verb} {} items", items.len()),
    }
}

/// The items that no other of these items contains, in the order of their file.
fn outermost(project: &Project, items: &[Address]) -> Vec<Address> {
    let mut placed: Vec<_> =
        items.iter().map(|item| (node(project, item).map(Node::span), item)).collect();
    placed.sort();
    placed.dedup_by(|(inner, _), (outer, _)| {
        inner.zip(*outer).is_some_and(|(inner, outer)| inner.end <= outer.end)
    });
    placed.into_iter().map(|(_, item)| item.clone()).collect()
}

/// The references that deleting these items would break or remove. An action's `through` does not
/// count, since the action is only shortened. Nor does the list of the variables that the game sets.
pub fn uses_broken_by_deleting(project: &Project, items: &[Address]) -> Vec<Address> {
    let uses = project.uses_of(items).into_iter().map(|(address, _)| address);
    let uses = uses.filter(|address| !variables::is_in_set_by_game(address));
    uses.filter(|address| *address != address.owner().field(Action::THROUGH)).collect()
}

/// Deletes items. With ripple, the later clips of a cutscene move to close the gaps.
pub fn delete(
    project: &Project,
    items: &[Address],
    ripple: cutscene::Ripple<'_>,
) -> Result<ChangeSet, String> {
    let items = outermost(project, items);
    let file =
        items.first().and_then(|item| project.file(&item.file)).ok_or("Nothing is selected.")?;
    let mut edits = file
        .definition::<Scene>()
        .map(|own| scene::before_deleting(file, own, &items))
        .or_else(|| {
            Some(cutscene::CutsceneOps::new(project, file.path(), ripple)?.before_deleting(&items))
        })
        .unwrap_or_default();
    edits.extend(variables::before_deleting(project, &items));
    edits.extend(items.iter().map(|item| match &item.path {
        path if *path == Path::root() => Edit::Delete { file: item.file.clone() },
        Path { item: None, .. } => Edit::unset(item.clone()),
        _ => Edit::Remove { item: item.clone() },
    }));
    Ok(ChangeSet::new(undo_step_name("Delete", project, &items), edits))
}
