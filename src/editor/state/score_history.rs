//! Records the detection scores of the last minutes, from outside the simulation.

use std::collections::{BTreeMap, VecDeque};

use greenroom_director::handles::ActorIx;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_world::World;

/// The length of time that a plot shows.
pub const WINDOW: Ticks = Ticks(60 * TICKS_PER_SECOND);
/// How far back a run can be wound, and still have a plot.
const KEPT: Ticks = Ticks(10 * WINDOW.0);
const INTERVAL: u32 = 3;
/// The number of actors nearest the player that are recorded, so that each has a plot as soon as it
/// is selected.
const NEAREST: usize = 12;

/// Each observer's recent scores of the player.
#[derive(Clone, Default)]
pub struct ScoreHistory {
    /// The actor that is recorded however far away it is.
    pub watched: Option<ActorIx>,
    scores: BTreeMap<ActorIx, VecDeque<(Ticks, f64)>>,
}

impl ScoreHistory {
    pub fn record(&mut self, world: &World) {
        let now = world.now();
        let Some((player, player_body)) = world.player().filter(|_| now.0.is_multiple_of(INTERVAL))
        else {
            return;
        };
        let others =
            world.unshrunk().filter(|(actor, _)| *actor != player && Some(*actor) != self.watched);
        let mut near: Vec<_> =
            others.map(|(actor, body)| (body.spot.distance(player_body.spot), actor)).collect();
        if near.len() > NEAREST {
            near.select_nth_unstable_by(NEAREST, |a, b| a.0.total_cmp(&b.0));
        }
        for observer in near.into_iter().take(NEAREST).map(|(_, actor)| actor).chain(self.watched) {
            self.scores
                .entry(observer)
                .or_default()
                .push_back((now, world.score(observer, player).total));
        }
        self.scores.retain(|_, scores| {
            while scores.pop_front_if(|(at, _)| *at + KEPT < now).is_some() {}
            !scores.is_empty()
        });
    }

    pub fn forget_after(&mut self, tick: Ticks) {
        for scores in self.scores.values_mut() {
            scores.truncate(scores.partition_point(|(at, _)| *at <= tick));
        }
    }

    /// An observer's scores in the window that ends at `now`.
    pub fn of(&self, observer: ActorIx, now: Ticks) -> impl Iterator<Item = (Ticks, f64)> {
        let scores = self.scores.get(&observer).into_iter().flatten().copied();
        scores.filter(move |(at, _)| (now - WINDOW..=now).contains(at))
    }
}
