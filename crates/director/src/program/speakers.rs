//! The names under which a player sees those who speak.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_model::definitions::Map;
use greenroom_model::{FileKind, Kind, Project, Symbol};

use super::Program;
use super::lines::Language;
use crate::handles::{ActorIx, Names};

/// The names of the actors who have one besides their id, in the language that is played.
pub(super) fn actor_names(
    project: &Project,
    names: &Names,
    language: Option<Language<'_>>,
) -> BTreeMap<ActorIx, Arc<str>> {
    let maps = project.files_of(FileKind::Map).filter_map(|file| file.definition::<Map>());
    let written = maps.flat_map(|map| &map.actors).filter_map(|actor| {
        let name = actor.name.as_deref()?;
        Some((names.actors.find(actor.id.as_str())?, name.into()))
    });
    let translated = language.into_iter().flat_map(|language| {
        names.actors.iter().filter_map(move |(actor, id)| {
            Some((actor, language.name(&Symbol::new(Kind::Actor, &**id))?))
        })
    });
    written.chain(translated).collect()
}

impl Program {
    /// An actor's name, in the language that is played. A stand-in goes by the name of its role in
    /// `scene`, or else of the first role that it plays.
    pub fn speaker_name(&self, project: &Project, actor: &str, scene: Option<&str>) -> String {
        let handle = self.names.actors.find(actor);
        let roles = || {
            let own = self.stand_in_roles.iter().filter(|(own, _)| Some(*own) == handle);
            own.map(|(_, role)| role)
        };
        let role = roles().find(|role| role.split().0 == scene).or_else(|| roles().next());
        let symbol = role.cloned().unwrap_or_else(|| Symbol::new(Kind::Actor, actor));
        project.name_in(&symbol, self.language.as_deref())
    }
}
