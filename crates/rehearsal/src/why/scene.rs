//! Why a scene waits, plays, is paused or has ended.

use greenroom_director::handles::ActorIx;
use greenroom_director::{Event, Reason, SceneReport, SceneState, StopCause};
use greenroom_model::definitions::{RehearsalSettings, Role, Scene, Settings, SocialSettings};
use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind, FilePath, Symbol};

use super::{Explainer, Explanation};
use crate::format::{capitalised, seconds};

/// A scene's definition, together with its state in the run.
#[derive(Clone, Copy)]
pub(super) struct ExplainedScene<'a> {
    pub id: &'a str,
    pub file: &'a FilePath,
    pub scene: &'a Scene,
    pub report: SceneReport<'a>,
}

impl<'a> Explainer<'a> {
    pub(super) fn subject(self, report: SceneReport<'a>) -> Option<ExplainedScene<'a>> {
        let id = self.program().names.scenes.id(report.scene());
        let file = self.project().file_with_id(FileKind::Scene, id)?;
        Some(ExplainedScene { id, file: file.path(), scene: file.definition::<Scene>()?, report })
    }

    /// Says why a scene is still in its phase and what comes next, or why it is not playing.
    pub fn scene(self, id: &str) -> Option<Explanation> {
        match self.0.simulation().report(self.program().names.scenes.find(id)?) {
            Some(report) => self.scene_status(report),
            None => self.unstarted(id),
        }
    }

    /// Explains each scene that is waiting or playing, the oldest first.
    pub fn live_scenes(self) -> impl Iterator<Item = Explanation> {
        let live = self.0.simulation().director().live(self.world());
        live.filter_map(move |report| self.scene_status(report))
    }

    pub(super) fn scene_status(self, report: SceneReport<'a>) -> Option<Explanation> {
        let (subject, symbol) = (self.subject(report)?, self.scene_symbol(report.scene()));
        let why = match report.state() {
            SceneState::Playing => self.playing(subject),
            SceneState::Waiting { actor, .. } => {
                let why = self.about(&symbol, &format!("waits for {}", self.name(actor)));
                why.because(self.holder(actor))
            }
            SceneState::Paused(pause) => {
                let phase = report.live_phase().map(|phase| self.phase_name(subject, phase));
                let place = phase.map(|phase| format!(" in {phase}")).unwrap_or_default();
                let why = self.about(&symbol, &format!("is paused{place}"));
                why.because([self.cause(subject, pause)]).because(self.gathering(report))
            }
            SceneState::Ended(pause) => {
                let why = self.about(&symbol, "has ended").because([self.cause(subject, pause)]);
                Explanation {
                    detail: self.ended_at(subject.id).map(|at| format!("at {at}")),
                    ..why
                }
            }
        };
        let stall = report.is_stalled().then(|| {
            let why = Explanation::new("The scene has stalled")
                .link(self.setting(Settings::REHEARSAL, RehearsalSettings::STALL_SECONDS));
            why.detail(format!("no progress for {}", seconds(report.idle())))
        });
        Some(why.because(stall))
    }

    fn ended_at(self, id: &str) -> Option<Ticks> {
        self.0.trace().iter().rev().find_map(|entry| {
            let Event::SceneEnded { scene, .. } = &entry.event else { return None };
            (**scene == *id).then_some(entry.at)
        })
    }

    fn holder(self, actor: ActorIx) -> Option<Explanation> {
        let report = self.0.simulation().director().holder(actor, self.world())?;
        let rest = format!("holds {}, and cannot be interrupted", self.name(actor));
        Some(
            self.about(&self.scene_symbol(report.scene()), &rest)
                .because(self.scene_status(report)),
        )
    }

    /// Says why a scene paused or ended, and links to the field that makes it react so.
    fn cause(
        self,
        subject: ExplainedScene<'_>,
        StopCause { reason, actor }: StopCause,
    ) -> Explanation {
        let id = actor.map(|actor| &**self.program().names.actors.id(actor));
        let text = capitalised(self.narrator().cause(reason, id));
        let (why, root) = (Explanation::new(text), Address::root(subject.file));
        let flag = |field: &str| {
            let mut cast = subject.scene.cast.iter();
            let role = cast.find(|role| subject.report.actor(role.id.as_str()) == actor)?;
            Some(Address::item(subject.file, &role.id).field(field))
        };
        let is_paused = subject.report.state().is_active();
        match reason {
            Reason::Completed | Reason::Stopped => why,
            Reason::Death => why.link(flag(Role::ON_DEATH)),
            Reason::Combat => why.link(flag(Role::ON_COMBAT)),
            Reason::Dialogue => why.link(flag(Role::ON_DIALOGUE)),
            Reason::ObservedCombat => why.link(flag(Role::ON_OBSERVE_COMBAT)),
            Reason::Alert => {
                let level = actor.filter(|_| is_paused).and_then(|actor| self.alertness(actor));
                why.link(flag(Role::ON_ALERT)).because(level)
            }
            Reason::PlayerLeft if actor.is_some() => why.because([Explanation::new(
                "A conversation ends when the player walks away, stops talking, or talks to someone else",
            )]),
            Reason::PlayerLeft => why.link(Some(root.field(Scene::ON_PLAYER_LEFT))),
            Reason::QuestStopped => why.link(Some(root.field(Scene::QUEST))),
            Reason::Interrupted => why.link(Some(root.field(Scene::INTERRUPTIBLE))),
            Reason::CouldNotMeet => {
                why.link(self.setting(Settings::SOCIAL, SocialSettings::APPROACH_SECONDS))
            }
            Reason::Cutscene => why.because(self.cutscene()),
            Reason::Condition => {
                let test = subject.report.pause_while();
                why.because(test.map(|test| self.test(&test, root.field(Scene::PAUSE_WHILE))))
            }
        }
    }

    pub(super) fn cutscene(self) -> Option<Explanation> {
        let (cutscene, tick) = self.0.simulation().director().showing()?;
        let why = self.about(&Symbol::file(FileKind::Cutscene, cutscene.id()), "is playing");
        Some(why.detail(format!("{} left", seconds(cutscene.duration() - tick))))
    }

    fn unstarted(self, id: &str) -> Option<Explanation> {
        let file = self.project().file_with_id(FileKind::Scene, id)?;
        let why = self.about(&Symbol::file(FileKind::Scene, id), "has not been started");
        let errors =
            file.errors().map(|error| Explanation::new(&error.message).link(Some(error.address())));
        let quest = file.definition::<Scene>().and_then(|scene| scene.quest.as_ref());
        let idle_quest = quest
            .filter(|quest| self.0.ask(&format!("running({quest})")).is_ok_and(|on| !on.is_true()))
            .map(|quest| {
                self.about(
                    &Symbol::file(FileKind::Quest, quest.as_str()),
                    "is not running, and the scene needs it",
                )
            });
        let refusal = format!("scene `{id}` cannot start");
        let refusals = self.0.errors().filter(|(_, message)| message.contains(&refusal));
        let refusals = refusals
            .map(|(entry, message)| Explanation::new(message).detail(format!("at {}", entry.at)));
        let why = why.because(errors).because(idle_quest).because(refusals.rev().take(1));
        Some(why.because(self.starters(file)))
    }
}
