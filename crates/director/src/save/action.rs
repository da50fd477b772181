//! The actions that a scene is in the middle of, by id.

use std::ops::Range;

use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};

use super::Id;
use super::run::RunRestorer;
use crate::RestoreChangeKind;
use crate::handles::{ActionIx, Names};
use crate::program::{Action, ActionKind, ActorRef, Scene};
use crate::relink::{Relink, Saving};
use crate::stage::{Package, Ticket};
use crate::state::{ActionProgress, ActionState, ActiveAction, Instance, SceneRun};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedActive {
    action: Id,
    /// The line that is being said.
    line: Option<Id>,
    #[serde(rename = "work")]
    progress: ActionProgress,
    /// The actor who performs the action, to tell whether a patch has changed that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    actor: Option<Id>,
    /// The package that the stage has been given, for the same purpose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    package: Option<Package>,
}

/// The package that an action gives in a run, if it gives one.
fn package_of(action: &Action, run: &SceneRun, instance: Option<&Instance>) -> Option<Package> {
    let ActionKind::Package(package) = &action.kind else { return None };
    package.cast(|who| match who {
        ActorRef::Actor(actor) => Some(actor),
        ActorRef::Role(role) => *run.cast.get(role)?,
        ActorRef::Alias(alias) => *instance?.aliases.get(alias)?,
        ActorRef::Initiator | ActorRef::Target => None,
    })
}

impl SavedActive {
    pub fn all_of(
        scene: &Scene,
        run: &SceneRun,
        instance: Option<&Instance>,
        names: &Names,
        links: &mut Saving,
    ) -> Vec<Self> {
        let save = |active: &ActiveAction| {
            let (action, is_ordered) =
                (&scene.actions[active.action], active.progress.ticket.is_some());
            let actor = action.role.and_then(|role| run.cast[role]).filter(|_| is_ordered);
            let package = package_of(action, run, instance).filter(|_| is_ordered);
            Self {
                action: scene.action_ids.id(active.action).clone(),
                line: match &action.kind {
                    ActionKind::Dialogue { speech, .. } => {
                        speech.lines[active.lines.clone()].first().map(|line| line.id.clone())
                    }
                    _ => None,
                },
                progress: active.progress,
                actor: actor.map(|actor| names.actors.id(actor).clone()),
                package: package.and_then(|package| package.relink(links)),
            }
        };
        run.active.iter().map(save).collect()
    }

    pub fn ticket(&self) -> Option<Ticket> {
        self.progress.ticket
    }
}

impl RunRestorer<'_> {
    /// Returns `None` for an action that is gone, has moved to another phase, or has changed so that
    /// it must start over.
    pub fn active(
        &mut self,
        saved: &SavedActive,
        run: &SceneRun,
        instance: Option<&Instance>,
    ) -> Option<ActiveAction> {
        let scene = self.scene;
        let index = self.item(Kind::Action, &scene.action_ids, &saved.action)?;
        let (action, id) = (&scene.actions[index], format!("{}.{}", self.id, saved.action));
        if run.position.phase().is_none_or(|phase| !action.span.contains(&phase)) {
            let what = "stops, since it is now in another phase";
            self.patch.note(RestoreChangeKind::Reset, Kind::Action.word(), &id, what);
            return None;
        }
        let has_same_actor = saved.actor.as_ref().is_none_or(|actor| {
            let actor = self.patch.find(&self.names.actors, actor);
            actor.is_some() && actor == action.role.and_then(|role| run.cast[role])
        });
        let has_same_package = saved.package.clone().is_none_or(|package| {
            let package = package.relink(self.links);
            package.is_some() && package == package_of(action, run, instance)
        });
        let fits = has_same_actor && has_same_package && saved.progress.state.fits(&action.kind);
        let Some(lines) = self.lines(saved, index).filter(|_| fits) else {
            let what = "starts over, since it has changed";
            self.patch.note(RestoreChangeKind::Reset, Kind::Action.word(), &id, what);
            return None;
        };
        Some(ActiveAction { action: index, progress: saved.progress, lines })
    }

    /// The lines that an action has still to say, or `None` if the present one is gone.
    fn lines(&mut self, saved: &SavedActive, action: ActionIx) -> Option<Range<usize>> {
        let ActionKind::Dialogue { speech, .. } = &self.scene.actions[action].kind else {
            return saved.line.is_none().then_some(0..0);
        };
        let Some(id) = &saved.line else {
            return (!matches!(saved.progress.state, ActionState::Speaking { .. })).then_some(0..0);
        };
        let kind = if *id == saved.action { Kind::Action } else { Kind::Line };
        let line = self.patch.find_item(kind, FileKind::Scene, [self.id, id], |_, id| {
            speech.lines.iter().position(|line| *line.id == *id)
        })?;
        Some(line..speech.variants().find(|lines| lines.contains(&line))?.end)
    }
}

impl ActionState {
    fn fits(self, kind: &ActionKind) -> bool {
        let fits = match kind {
            ActionKind::Dialogue { .. } => {
                matches!(self, Self::Queued { .. } | Self::Speaking { .. })
            }
            ActionKind::Choice(choice) => {
                self == Self::Offering { limit: choice.limit }
                    || matches!(self, Self::Queued { .. } | Self::Speaking { .. })
            }
            ActionKind::Package(_) => matches!(self, Self::Ordered { .. }),
            ActionKind::Timed { .. } => matches!(self, Self::Timed { .. }),
            ActionKind::Look(_) => matches!(self, Self::Looking),
            ActionKind::Cutscene(_) => matches!(self, Self::Queued { .. } | Self::Showing { .. }),
        };
        fits || matches!(self, Self::Before)
    }
}
