//! What pauses and ends a scene from outside: a cutscene, its roles' flags, `pause_while`, and
//! the player leaving.

use greenroom_model::definitions::Reaction;

use super::Turn;
use crate::handles::ActorIx;
use crate::program::Role;
use crate::stage::{Situation, is_on};
use crate::state::{Pause, RunKey, Standing};
use crate::{Event, Reason};

impl Turn<'_> {
    /// Pauses, resumes or ends a begun run as its situation demands, and says whether it did.
    pub(super) fn heed_interruptions(&mut self, key: RunKey) -> bool {
        let (now, was_playing) = (self.state.now, self.run(key).standing == Standing::Playing);
        match self.gravest_interruption(key) {
            Some((Reaction::End, cause)) => self.end(key, cause),
            Some((_, cause)) => {
                self.run_mut(key).standing = Standing::Paused(cause);
                if !was_playing {
                    return false;
                }
                self.freeze_actions(key, true);
                let actor = cause.actor.map(|actor| self.program.names.actors.id(actor).clone());
                self.announce(key, |scene| Event::ScenePaused {
                    scene,
                    reason: cause.reason,
                    actor,
                });
            }
            None if was_playing || self.run(key).tally.resumed_at == Some(now) => return false,
            None => {
                let run = self.run_mut(key);
                (run.standing, run.tally.resumed_at) = (Standing::Playing, Some(now));
                self.freeze_actions(key, false);
                self.announce(key, |scene| Event::SceneResumed { scene });
            }
        }
        true
    }

    /// An end outweighs a pause. Among equals, the first counts.
    fn gravest_interruption(&mut self, key: RunKey) -> Option<(Reaction, Pause)> {
        let scene = self.scene(key);
        let left =
            self.is_left_behind(key).then(|| (scene.on_player_left, Reason::PlayerLeft.into()));
        let held = scene.pause_while.as_ref().is_some_and(|condition| self.holds(condition, key));
        let cast = scene.cast.iter().zip(self.run(key).cast.iter());
        let befallen =
            cast.filter_map(|(role, actor)| Some((role, (*actor)?))).flat_map(|(role, actor)| {
                flags(role, self.stage.situation(actor))
                    .map(move |(reaction, reason)| (reaction, Pause { reason, actor: Some(actor) }))
            });
        let borrowed = self
            .borrowed_from(key)
            .map(|actor| Pause { reason: Reason::Cutscene, actor: Some(actor) });
        borrowed
            .map(|cause| (Reaction::Pause, cause))
            .into_iter()
            .chain(befallen)
            .chain(left)
            .chain(held.then(|| (Reaction::Pause, Reason::Condition.into())))
            .filter(|(reaction, _)| *reaction != Reaction::Ignore)
            .reduce(|gravest, next| if next.0 > gravest.0 { next } else { gravest })
    }

    /// One of a run's actors who is in the cutscene that is showing.
    pub(super) fn borrowed_from(&self, key: RunKey) -> Option<ActorIx> {
        let cutscene = &self.program.cutscenes[self.state.showing.as_ref()?.cutscene];
        self.run(key).actors().find(|actor| cutscene.casts(*actor))
    }

    /// It is until the player comes back, or the last of its actors leaves too.
    fn is_left_behind(&mut self, key: RunKey) -> bool {
        let left_on = self.run(key).left_on.filter(|map| {
            self.run(key).has_actor_on(*map, self.stage)
                && self.program.player.is_none_or(|player| !is_on(self.stage, player, *map))
        });
        self.run_mut(key).left_on = left_on;
        left_on.is_some()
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
