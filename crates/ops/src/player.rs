//! Finds and moves the player. A project has only one.

use greenroom_model::definitions::{Actor, Map};
use greenroom_model::document::{Snippet, Value};
use greenroom_model::{Address, Edit, FilePath, Kind, Project, Symbol, ids};

use crate::{ChangeSet, node};

/// Whether an actor of this name is meant to be the player.
pub fn is_name(name: &str) -> bool {
    ids::make(name, Kind::Actor.noun(), |_| false) == Actor::PLAYER
}

/// Where the player is placed, if anywhere.
pub fn placement(project: &Project) -> Option<Address> {
    project.address_of(&Symbol::new(Kind::Actor, Actor::PLAYER)).filter(|at| at.path.item.is_some())
}

/// Moves the player's starting point, possibly to another map. The player's other fields are kept.
pub fn move_to(
    project: &Project,
    player: &Address,
    map: &FilePath,
    at: Value,
) -> Option<ChangeSet> {
    let (moved, mut edits) = (Address::item(map, Actor::PLAYER), Vec::new());
    if *player != moved {
        let (list, item) =
            (Address::root(map).field(Map::ACTORS), Snippet::of(node(project, player)?));
        edits =
            vec![Edit::Remove { item: player.clone() }, Edit::Insert { list, before: None, item }];
    }
    edits.push(Edit::set(moved.field(Actor::AT), at));
    Some(ChangeSet::new("Move the player", edits).selecting(vec![moved]))
}

pub(super) fn is_record(item: &Value) -> bool {
    item.name() == Actor::FORM.name
        && item.field(Actor::ID).and_then(Value::as_text) == Some(Actor::PLAYER)
}
