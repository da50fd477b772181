//! What pauses and ends a scene from outside: a cutscene, its roles' flags, `pause_while`, and
//! the player leaving.

use greenroom_model::definitions::Reaction;

use super::Turn;
use crate::handles::ActorIx;
use crate::program::Role;
use crate::stage::Situation;
use crate::state::{RunKey, SceneState, StopCause};
use crate::{Event, Reason};

impl Turn<'_> {
    /// Pauses, resumes or ends an active run as its situation demands, and returns whether it did.
    pub(super) fn apply_interruptions(&mut self, key: RunKey) -> bool {
        let (now, was_playing) = (self.state.now, self.run(key).state == SceneState::Playing);
        match self.strongest_interruption(key) {
            Some((Reaction::End, _)) if self.complete_if_done(key) => {}
            Some((Reaction::End, cause)) => self.end(key, cause),
            Some((_, cause)) => {
                self.run_mut(key).state = SceneState::Paused(cause);
                if !was_playing {
                    self.hold_meeting(key);
                    return false;
                }
                self.freeze_actions(key, true);
                let actor = cause.actor.map(|actor| self.program.names.actors.id(actor).clone());
                self.emit_scene_event(key, |scene| Event::ScenePaused {
                    scene,
                    reason: cause.reason,
                    actor,
                });
            }
            None if was_playing || self.run(key).counters.resumed_at == Some(now) => return false,
            None if let Some(pair) = self.must_meet_again(key) => return self.gather(key, pair),
            None => {
                let run = self.run_mut(key);
                (run.state, run.counters.resumed_at) = (SceneState::Playing, Some(now));
                self.freeze_actions(key, false);
                self.emit_scene_event(key, |scene| Event::SceneResumed { scene });
            }
        }
        true
    }

    /// The interruption that applies. An end beats a pause, and among equals the first wins.
    fn strongest_interruption(&mut self, key: RunKey) -> Option<(Reaction, StopCause)> {
        let scene = self.scene(key);
        let left =
            self.is_left_behind(key).then(|| (scene.on_player_left, Reason::PlayerLeft.into()));
        let held = scene.pause_while.as_ref().is_some_and(|condition| self.is_true(condition, key));
        let cast = scene.cast.iter().zip(self.run(key).cast.iter());
        let by_role =
            cast.filter_map(|(role, actor)| Some((role, (*actor)?))).flat_map(|(role, actor)| {
                let mut situation = self.evaluator().situation(actor);
                situation.talking &=
                    !self.is_spared_by_talk(key, actor, role.flags.on_dialogue == Reaction::Pause);
                flags(role, situation).map(move |(reaction, reason)| {
                    (reaction, StopCause { reason, actor: Some(actor) })
                })
            });
        let borrowed = self
            .borrowed_from(key)
            .map(|actor| StopCause { reason: Reason::Cutscene, actor: Some(actor) });
        borrowed
            .map(|cause| (Reaction::Pause, cause))
            .into_iter()
            .chain(by_role)
            .chain(left)
            .chain(held.then(|| (Reaction::Pause, Reason::Condition.into())))
            .filter(|(reaction, _)| *reaction != Reaction::Ignore)
            .reduce(|strongest, next| if next.0 > strongest.0 { next } else { strongest })
    }

    /// One of a run's actors who is in the cutscene that is showing.
    pub(super) fn borrowed_from(&self, key: RunKey) -> Option<ActorIx> {
        let cutscene = &self.program.cutscenes[self.state.showing.as_ref()?.cutscene];
        self.run(key).actors().find(|actor| cutscene.casts(*actor))
    }
}

fn flags(role: &Role, situation: Situation) -> impl Iterator<Item = (Reaction, Reason)> + use<> {
    let flags = [
        (situation.dead, role.flags.on_death, Reason::Death),
        (situation.fighting, role.flags.on_combat, Reason::Combat),
        (situation.talking, role.flags.on_dialogue, Reason::Dialogue),
        (situation.sees_fight, role.flags.on_observe_combat, Reason::ObservedCombat),
        (situation.alerted, role.flags.on_alert, Reason::Alert),
    ];
    flags
        .into_iter()
        .filter(|(applies, ..)| *applies)
        .map(|(_, reaction, reason)| (reaction, reason))
}
