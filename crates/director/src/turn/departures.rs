//! Detects that the player has left a scene's actors behind, by going indoors or outdoors.

use super::Turn;
use crate::EvalError;
use crate::evaluate::Evaluator;
use crate::handles::{ActorIx, MapIx, SceneIx};
use crate::program::ActionKind;
use crate::stage::directive::Movement;
use crate::stage::{Answer, Directive, Host, Obstacle, Package, Place, Query, Status};
use crate::state::{PhaseCursor, PhaseStatus, PlayerMover, RunKey, SceneState};

fn is_on(stage: &dyn Host, actor: ActorIx, map: MapIx) -> bool {
    stage.ask(&Query::InMap { actor, map }) == Some(Answer::Flag(true))
}

impl Turn<'_> {
    /// Gives the stage a directive. If that moves the player, each scene notes whether it
    /// was the scene's own doing.
    pub(super) fn perform(
        &mut self,
        directive: &Directive,
        by: Option<SceneIx>,
    ) -> Result<(), EvalError> {
        self.stage.perform(directive).map_err(EvalError::new)?;
        let Some((actor, movement)) = directive.movement() else { return Ok(()) };
        self.note_moved(actor, by);
        if Some(actor) == self.program.player {
            for key in self.state.live.clone() {
                let (is_own, counters) = (by == Some(key.scene), &mut self.run_mut(key).counters);
                match movement {
                    Movement::OnFoot => counters.has_sent_player = is_own,
                    Movement::Instant => {
                        counters.player_put_by =
                            Some(if is_own { PlayerMover::ThisScene } else { PlayerMover::Other });
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a run is left behind. That lasts until the player comes back, or the last actor
    /// leaves too. An actor who is on the way to the player does not count.
    pub(super) fn is_left_behind(&mut self, key: RunKey) -> bool {
        let has_arrived = |player| self.stage.destination(player).is_none();
        if self.run(key).counters.has_sent_player && self.program.player.is_some_and(has_arrived) {
            self.run_mut(key).counters.has_sent_player = false;
        }
        let Some(map) = self.run(key).left_on else { return false };
        let (evaluator, run) = (self.evaluator(), self.run(key));
        let is_back = self.program.player.is_some_and(|player| is_on(self.stage, player, map));
        if is_back || evaluator.actors_on(key, map).next().is_none() {
            self.run_mut(key).left_on = None;
            return false;
        }
        // Between two phases, the next one may yet send the actors after the player.
        let is_between_phases = match run.position {
            PhaseCursor::In(phase) => run.phases[phase] == PhaseStatus::Ended,
            _ => run.state == SceneState::Playing && run.meeting.gathering.is_none(),
        };
        !is_between_phases
            && evaluator.actors_on(key, map).any(|actor| !evaluator.is_coming(key, actor, map))
    }
}

impl<'a> Evaluator<'a> {
    /// The runs that the player's departure from `map` leaves behind.
    pub fn left_behind(self, map: MapIx) -> Vec<RunKey> {
        let is_left = |key: &RunKey| {
            self.state.runs[key].state.is_active()
                && self.actors_on(*key, map).next().is_some()
                && !self.has_moved_player(*key)
        };
        self.state.live.iter().copied().filter(is_left).collect()
    }

    /// The run's living, enabled actors on a map.
    fn actors_on(self, key: RunKey, map: MapIx) -> impl Iterator<Item = ActorIx> {
        self.state.runs[&key].actors().filter(move |actor| {
            let situation = self.situation(*actor);
            !situation.dead && !situation.disabled && is_on(self.stage, *actor, map)
        })
    }

    fn has_moved_player(self, key: RunKey) -> bool {
        let counters = &self.state.runs[&key].counters;
        let has_package = |player| self.has_moving_package(key, player);
        match counters.player_put_by {
            Some(mover) => mover == PlayerMover::ThisScene,
            None => counters.has_sent_player || self.program.player.is_some_and(has_package),
        }
    }

    /// Whether the run gives an actor a package in this phase that takes the actor somewhere.
    pub fn has_moving_package(self, key: RunKey, actor: ActorIx) -> bool {
        self.packages(key, actor).any(|(package, _)| package.moves())
    }

    /// The packages that the run gives an actor in this phase, each with its status once ordered.
    fn packages(
        self,
        key: RunKey,
        actor: ActorIx,
    ) -> impl Iterator<Item = (Package, Option<Status>)> {
        let (scene, run, context) =
            (&self.program.scenes[key.scene], &self.state.runs[&key], self.context(key));
        run.active.iter().filter_map(move |active| {
            let action = &scene.actions[active.action];
            let ActionKind::Package(package) = &action.kind else { return None };
            run.cast[action.role?].filter(|own| *own == actor)?;
            let status = active.progress.ticket.map(|ticket| self.stage.status(ticket));
            Some((package.cast(|who| self.actor(who, &context))?, status))
        })
    }

    /// Where an actor is going, according to the run's latest package, or else to the stage.
    fn destination(self, key: RunKey, actor: ActorIx) -> Option<Place> {
        match self.packages(key, actor).last() {
            Some((_, Some(Status::Blocked(Obstacle::NoPath)))) => None,
            Some((package, _)) => package.destination(),
            None => self.stage.destination(actor),
        }
    }

    /// Whether an actor on the map that the player left is on the way to the player, or follows
    /// someone who is.
    fn is_coming(self, key: RunKey, mut actor: ActorIx, left: MapIx) -> bool {
        let Some(player) = self.program.player else { return false };
        let mut followed = Vec::new();
        while !followed.contains(&actor) {
            followed.push(actor);
            let Some(place) = self.destination(key, actor) else { return false };
            let is_players_map =
                |map: Option<MapIx>| map.is_some_and(|map| is_on(self.stage, player, map));
            let ends_there = match place {
                Place::Actor(leader) if is_on(self.stage, leader, left) => {
                    actor = leader;
                    continue;
                }
                Place::Actor(leader) => leader == player,
                Place::Marker(marker) => is_players_map(self.program.names.map_of(marker)),
                Place::Point { map, .. } => is_players_map(map),
            };
            return ends_there || self.stage.passes(actor, place, player);
        }
        false
    }
}
