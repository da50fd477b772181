//! Picks the actors that a scene's rehearsal can do without, so that a large town costs it little.

use std::collections::BTreeSet;

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_model::definitions::Actor;
use greenroom_model::{Kind, Project};

use crate::Run;

/// A smaller crowd than this is not worth leaving out.
const LEAST_CROWD: usize = 32;
/// How many of the crowd stay, as bystanders.
const BYSTANDERS: usize = 3;

/// The actors of a project that none of its files names.
pub(super) struct Crowd(Vec<String>);

impl Crowd {
    pub fn of(project: &Project) -> Self {
        let used = project.files().flat_map(|file| file.uses()).map(|used| &used.symbol);
        let named = BTreeSet::from_iter(used.filter(|symbol| symbol.kind == Kind::Actor));
        let actors = project.symbols(Kind::Actor, None).into_iter();
        let unnamed = actors.filter(|actor| !named.contains(actor) && *actor.id != *Actor::PLAYER);
        Self(unnamed.map(|actor| actor.id.to_string()).collect())
    }

    /// The actors to leave out. Hostile actors stay, and so do those who are nearest to the cast.
    pub fn far_from(&self, scene: SceneIx, start: &Run) -> BTreeSet<ActorIx> {
        let (program, world) = (start.program(), start.simulation().world());
        let cast = program.usual_cast(scene).chain(program.player);
        let spots = Vec::from_iter(cast.filter_map(|actor| Some(world.body(actor)?.spot)));
        let mut crowd = Vec::from_iter(self.0.iter().filter_map(|id| {
            let actor = program.names.actors.find(id)?;
            let body = world.body(actor).filter(|body| !world.character_of(body).hostile)?;
            let distances = spots.iter().map(|spot| spot.distance(body.spot));
            Some((distances.fold(f64::INFINITY, f64::min), actor))
        }));
        if crowd.len() < LEAST_CROWD {
            return BTreeSet::new();
        }
        crowd.sort_by(|one, other| one.0.total_cmp(&other.0));
        crowd.into_iter().skip(BYSTANDERS).map(|(_, actor)| actor).collect()
    }
}
