//! Finishes a restore into a patched project. A restore has no stage, so it leaves this work for
//! the start of the next call that has one.

use std::sync::Arc;

use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};

use super::{Priority, Request, Turn};
use crate::handles::Names;
use crate::stage::{Directive, Engagement, Order, Ticket};
use crate::state::{InstanceSlot, RunKey};
use crate::{Entry, Event, Patch, Reason};

/// One thing that a restore has left to do. It names things by id, since they may be gone, and so
/// that it can be saved as it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Repair {
    Release(Ticket),
    Engage(Arc<str>, Option<Engagement>),
    EndTalk,
    /// Ends a run that cannot go on, with its `on_end`.
    EndRun(Arc<str>, InstanceSlot),
    /// Casts a run again that was waiting for actors.
    StartRun(Arc<str>, InstanceSlot),
    /// Announces the end of a scene that is gone, with the number of its quest's instance.
    SceneGone(Arc<str>, Option<u32>),
    CutsceneGone(Arc<str>),
    /// Hands the cutscene's present cast to the stage, and asks where these members of it stand.
    RecastCutscene(Vec<Arc<str>>),
}

impl Repair {
    /// Follows the renames of a second patch, which has come before any step.
    pub fn follow(&mut self, names: &Names, patch: &Patch) {
        let follow = |kind, id: &mut Arc<str>| {
            let exists = |id: &&str| kind != Kind::Actor || names.actors.find(id).is_some();
            if let Some(present) = patch.present_id(kind, id).filter(exists).map(Arc::from) {
                *id = present;
            }
        };
        match self {
            Self::Engage(actor, _) => follow(Kind::Actor, actor),
            Self::RecastCutscene(actors) => {
                actors.iter_mut().for_each(|id| follow(Kind::Actor, id))
            }
            Self::EndRun(scene, _) | Self::StartRun(scene, _) => {
                follow(Kind::File(FileKind::Scene), scene);
            }
            Self::Release(_) | Self::EndTalk | Self::SceneGone(..) | Self::CutsceneGone(_) => {}
        }
    }
}

impl Turn<'_> {
    pub fn repair(&mut self) {
        if !self.state.repairs.is_empty() {
            std::mem::take(&mut self.state.repairs).into_iter().for_each(|it| self.carry_out(it));
            self.run_jobs();
            self.current_scene = None;
        }
    }

    fn carry_out(&mut self, repair: Repair) {
        let names = &self.program.names;
        let key = |scene: &str, slot| Some(RunKey { scene: names.scenes.find(scene)?, slot });
        match repair {
            Repair::Release(ticket) => self.stage.release(ticket),
            Repair::Engage(id, engagement) => match names.actors.find(&id) {
                Some(actor) if self.state.holders.contains_key(&actor) == engagement.is_some() => {
                    self.stage.engage(actor, engagement);
                }
                None if engagement.is_none() => self.stage.disengage_removed(&id),
                Some(_) | None => {}
            },
            // A stage that does not model talks has none to end.
            Repair::EndTalk => _ = self.stage.perform(&Directive::EndTalk),
            Repair::EndRun(scene, slot) => {
                if let Some(key) = key(&scene, slot).filter(|key| self.state.live.contains(key)) {
                    self.end(key, Reason::Stopped.into());
                }
            }
            Repair::StartRun(scene, slot) => {
                if let Some(key) = key(&scene, slot) {
                    let start =
                        Request::StartScene { scene: key.scene, priority: Priority::InTurn };
                    self.request(start, "start_scene", self.instance_of(key));
                }
            }
            Repair::SceneGone(scene, instance) => {
                let event = Event::SceneEnded { scene, reason: Reason::Stopped, actor: None };
                self.trace.push(Entry { instance, ..Entry::new(self.state.now, event) });
            }
            Repair::CutsceneGone(cutscene) => {
                self.emit(Event::CutsceneEnded { cutscene, skipped: true }, None);
                self.complete_showing_actions();
            }
            Repair::RecastCutscene(newcomers) => self.recast_cutscene(&newcomers),
        }
    }

    fn recast_cutscene(&mut self, newcomers: &[Arc<str>]) {
        let Some(mut showing) = self.state.showing.take() else { return };
        let (cutscene, names) = (showing.cutscene, &self.program.names);
        let roles = &self.program.cutscenes[cutscene].cast;
        for (role, initial) in roles.iter().zip(&mut Arc::make_mut(&mut showing.setup).cast) {
            if newcomers.contains(names.actors.id(role.actor))
                && let Ok(Some(pose)) = self.pose_of(role.actor)
            {
                (initial.pose, initial.visible) =
                    (pose, !self.stage.situation(role.actor).disabled);
            }
        }
        Arc::make_mut(&mut showing.setup).ways = Default::default();
        self.stage.release(showing.ticket);
        let cast = roles.iter().map(|role| role.actor).collect();
        showing.ticket = self.stage.order(Order::Cutscene { cutscene, cast });
        self.state.showing = Some(showing);
    }
}
