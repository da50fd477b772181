//! What a new actor starts with.

use greenroom_model::definitions::{Actor, Map};
use greenroom_model::{Edit, FileKind, Kind, Project, ids};

use crate::{new_file, unused_file_path};

/// The name of the character that is made for a project that has none.
const FIRST_CHARACTER: &str = "Person";

/// The character that a new actor gets.
pub struct StartingCharacter {
    pub id: String,
    /// Another character may be meant, so the designer should be asked.
    pub is_a_guess: bool,
    /// The edits that make the character, if it is the project's first.
    pub edits: Vec<Edit>,
}

/// Picks the character that an actor's name mentions, or else the one that most actors have.
pub fn character_for(project: &Project, name: &str) -> StartingCharacter {
    let mut all = project.files_of(FileKind::Character).map(|file| file.id());
    let Some(first) = all.next() else {
        let id = unused_file_path(project, FileKind::Character, FIRST_CHARACTER).id().to_owned();
        let edits = new_file(project, FileKind::Character, FIRST_CHARACTER).edits;
        return StartingCharacter { id, is_a_guess: false, edits };
    };
    let named = character_named_in(project, name);
    let id = named.or_else(|| commonest_character(project)).unwrap_or(first).to_owned();
    StartingCharacter { id, is_a_guess: named.is_none() && all.next().is_some(), edits: Vec::new() }
}

/// The character that a new actor's name mentions, as "Gate guard" does.
fn character_named_in<'a>(project: &'a Project, name: &str) -> Option<&'a str> {
    let words = format!("_{}_", ids::from_full_name(name, Kind::Actor.noun(), |_| false));
    let characters = project.files_of(FileKind::Character).map(|file| file.id());
    characters.filter(|id| words.contains(&format!("_{id}_"))).max_by_key(|id| id.len())
}

/// The character that most actors have. The player does not count.
fn commonest_character(project: &Project) -> Option<&str> {
    let maps = project.files_of(FileKind::Map).filter_map(|file| file.definition::<Map>());
    let actors = maps.flat_map(|map| &map.actors).filter(|own| own.id.as_str() != Actor::PLAYER);
    let mut characters = Vec::from_iter(actors.map(|actor| actor.character.as_str()));
    characters.sort_unstable();
    characters.chunk_by(PartialEq::eq).max_by_key(|same| same.len())?.first().copied()
}
