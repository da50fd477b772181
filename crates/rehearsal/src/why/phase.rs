//! Why a phase is still playing, or was skipped, and how far along its actions are.

use greenroom_director::stage::Remaining;
use greenroom_director::{ActionOutcome, ActionStatus, ConditionResult, PhaseStatus, SceneReport};
use greenroom_model::definitions::{Choice, Ends, Next, Package, Phase, Scene};
use greenroom_model::{Address, Destination, FileKind, Kind, Scope, Symbol, ids};

use super::scene::ExplainedScene;
use super::{Explainer, Explanation};
use crate::format::{capitalised, metres, seconds};

impl Explainer<'_> {
    /// Says why a phase is playing, was skipped, or has not been reached.
    pub fn phase(self, scene: &str, id: &str) -> Option<Explanation> {
        let report = self.0.simulation().report(self.program().names.scenes.find(scene)?);
        let Some(subject) = report.and_then(|report| self.subject(report)) else {
            return self.scene(scene);
        };
        let (report, symbol) = (subject.report, Symbol::item(Kind::Phase, scene, id));
        subject.scene.phase_index(id)?;
        Some(match report.phase(id) {
            PhaseStatus::Live => self.scene_status(report)?,
            PhaseStatus::Ended => self.about(&symbol, "has finished"),
            PhaseStatus::JumpedOver => self.about(&symbol, "was jumped over"),
            PhaseStatus::Skipped => {
                let why = self.about(&symbol, "was skipped");
                let Some((at, test)) = report.skip(id) else { return Some(why) };
                let reason =
                    self.test(test, Address::item(subject.file, id).field(Phase::START_IF));
                why.detail(format!("at {at}")).because([reason])
            }
            PhaseStatus::Ahead => {
                let gate = report.start_if(id).map(|test| self.forecast(subject, id, &test).0);
                let gate = gate
                    .map(|gate| Explanation::new("The phase will play only if").because([gate]));
                let why = self.about(&symbol, "has not been reached");
                why.because(gate).because(self.scene_status(report))
            }
        })
    }

    pub(super) fn phase_name(self, subject: ExplainedScene<'_>, id: &str) -> String {
        self.narrator().mention(&Symbol::item(Kind::Phase, subject.id, id))
    }

    /// Says whom a conversation waits for before it begins or resumes.
    pub(super) fn gathering(self, report: SceneReport<'_>) -> Option<Explanation> {
        let [first, second] = report.gathering()?.both();
        let rest = format!("waits for {} to reach {}", self.name(first), self.name(second));
        let gap = self.gap(first, second).map(|gap| format!("{} apart", metres(gap)));
        Some(Explanation { detail: gap, ..self.about(&self.scene_symbol(report.scene()), &rest) })
    }

    pub(super) fn playing(self, subject: ExplainedScene<'_>) -> Explanation {
        let ExplainedScene { scene, report, file, .. } = subject;
        let symbol = self.scene_symbol(report.scene());
        if let Some((why, pair)) = self.gathering(report).zip(report.gathering()) {
            return why.because(self.doing(pair.initiator));
        }
        let Some(position) = report.live_phase().and_then(|id| scene.phase_index(id)) else {
            return self.about(&symbol, "is about to start from its first phase");
        };
        let Phase { id, ends, .. } = &scene.phases[position];
        let awaited = report.awaited().filter_map(|id| self.action(subject, id));
        let ending = report.ending().map(|test| {
            let lead = if matches!(ends, Ends::When(_)) {
                "The phase ends when"
            } else {
                "The phase also ends when"
            };
            let link = Address::item(file, id).field(Phase::ENDS);
            let reasons = [self.test(&test, link.clone())].into_iter();
            let absent = report.cast().filter_map(|actor| self.absence(actor));
            Explanation::new(lead).link(Some(link)).because(reasons.chain(absent))
        });
        let state = match report.phase(id.as_str()) {
            PhaseStatus::Skipped => {
                "is skipped, but an action that continues through it is still playing"
            }
            _ => "is still playing",
        };
        self.about(&Symbol::item(Kind::Phase, subject.id, id.as_str()), state)
            .because(awaited)
            .because(ending)
            .because(self.next_phases(subject, position))
    }

    /// Where the scene goes from a phase. `None` means that the player has yet to decide that.
    fn next_after<'s>(
        self,
        subject: ExplainedScene<'s>,
        position: usize,
    ) -> Option<Destination<'s>> {
        let ExplainedScene { scene, report, .. } = subject;
        let phase = &scene.phases[position];
        if report.phase(phase.id.as_str()) == PhaseStatus::Skipped {
            return scene.destination(position, &Next::Following);
        }
        let is_open = |choice: &Choice<'_>| {
            report.picked().is_none()
                && !matches!(report.action(choice.id.as_str()), ActionStatus::Done(_))
        };
        if phase
            .choice()
            .filter(is_open)
            .is_some_and(|it| it.options.iter().any(|own| own.next.is_some()))
        {
            return None;
        }
        let mut options = phase.choice().into_iter().flat_map(|choice| choice.options);
        let picked =
            options.find(|option| report.picked().is_some_and(|id| **id == *option.id.as_str()));
        scene.destination(
            position,
            picked.and_then(|option| option.next.as_ref()).unwrap_or(&phase.next),
        )
    }

    /// The phases that would be skipped at present, and the one that would then play.
    fn next_phases(self, subject: ExplainedScene<'_>, after: usize) -> Vec<Explanation> {
        let (scene, mut ahead) = (subject.scene, Vec::new());
        let first = match self.next_after(subject, after) {
            None => return Vec::new(),
            Some(Destination::End) => return vec![Explanation::new("Next: the scene ends")],
            Some(Destination::Scene(id)) => {
                let name = self.narrator().mention(&Symbol::file(FileKind::Scene, id.as_str()));
                return vec![Explanation::new(format!("Next: {name}"))];
            }
            Some(Destination::Phase(first)) => Some(first),
            Some(Destination::AfterLast) => None,
        };
        let following = |phase: &usize| {
            let Destination::Phase(next) = scene.destination(*phase, &Next::Following)? else {
                return None;
            };
            Some(next)
        };
        for phase in std::iter::successors(first, following).map(|at| &scene.phases[at]) {
            let (id, test) = (phase.id.as_str(), subject.report.start_if(phase.id.as_str()));
            let (gate, may_play) = test.map(|test| self.forecast(subject, id, &test)).unzip();
            let (name, may_play) = (self.phase_name(subject, id), may_play.unwrap_or(true));
            let text = if may_play {
                format!("Next: {name}")
            } else {
                capitalised(format!("{name} would be skipped"))
            };
            ahead.push(
                Explanation::new(text).link(Some(Address::item(subject.file, id))).because(gate),
            );
            if may_play {
                return ahead;
            }
        }
        let again = subject.report.repeat_while();
        let repeats = again.as_ref().is_some_and(|test| test.reading.is_true());
        let link = Address::root(subject.file).field(Scene::REPEAT_WHILE);
        let last = Explanation::new(if repeats {
            "Next: the scene starts again"
        } else {
            "Next: the scene ends"
        });
        ahead.push(last.because(again.map(|test| self.test(&test, link))));
        ahead
    }

    /// Explains a `start_if` that has not been tested yet, and says whether its phase could play at
    /// present.
    fn forecast(
        self,
        subject: ExplainedScene<'_>,
        phase: &str,
        test: &ConditionResult,
    ) -> (Explanation, bool) {
        let link = Address::item(subject.file, phase).field(Phase::START_IF);
        let why = self.forecast_test(test, link);
        let may_play = why.truth.unwrap_or(true);
        (why, may_play)
    }

    pub(super) fn action(self, subject: ExplainedScene<'_>, id: &str) -> Option<Explanation> {
        let mut actions = subject.scene.phases.iter().flat_map(|phase| &phase.actions);
        let action = actions.find(|action| action.id().as_str() == id)?;
        let actor = action.role().and_then(|role| subject.report.actor(role.as_str()));
        let who = actor.map_or_else(|| "Nobody".to_owned(), |actor| self.name(actor));
        let name = self.project().name_of(&Symbol::item(Kind::Action, subject.id, id));
        let is_running = matches!(subject.report.action(id), ActionStatus::Running { .. });
        let speaker = actor.filter(|_| is_running && action.speech().is_some());
        let said = speaker.and_then(|actor| self.world().body(actor)?.speech());
        let text = match (said, action.package()) {
            (Some(words), _) => format!("{who} says “{words}”"),
            (None, Some(package)) => format!("{who} {}", self.describe_package(subject, package)),
            (None, None) => action.describe(&who, &name),
        };
        let detail = match subject.report.action(id) {
            ActionStatus::Ahead => "not started".to_owned(),
            ActionStatus::Delayed(left) => format!("begins in {}", seconds(left)),
            ActionStatus::Queued if action.speech().is_some() => {
                "waiting for another line to end".to_owned()
            }
            ActionStatus::Queued if action.choice().is_some() => {
                "waiting for the phase's lines to end".to_owned()
            }
            ActionStatus::Offered(None) => "waiting for the player to pick".to_owned(),
            ActionStatus::Offered(Some(left)) => format!("{} left to pick", seconds(left)),
            ActionStatus::Queued => "waiting for another cutscene to end".to_owned(),
            ActionStatus::Running { remaining, .. } => remaining_text(remaining),
            ActionStatus::Ongoing => "never finishes by itself".to_owned(),
            ActionStatus::Blocked(obstacle) => self.narrator().obstacle(obstacle, self.program()),
            ActionStatus::Done(ActionOutcome::Completed) => "done".to_owned(),
            ActionStatus::Done(ActionOutcome::CutOff) => "cut off".to_owned(),
            ActionStatus::Done(ActionOutcome::PassedOver | ActionOutcome::Absent) => {
                "passed over".to_owned()
            }
        };
        let why = Explanation::new(text).detail(detail).link(Some(Address::item(subject.file, id)));
        let is_blocked = matches!(subject.report.action(id), ActionStatus::Blocked(_));
        let why = why.because(actor.filter(|_| is_blocked).and_then(|it| self.locked_door(it)));
        Some(why.because(action.choice().into_iter().flat_map(|it| self.options(subject, it))))
    }

    fn describe_package(self, subject: ExplainedScene<'_>, package: &Package) -> String {
        let place = |written: &str| match subject.report.actor(written) {
            Some(actor) => self.name(actor),
            None => Scope::of_file(self.project(), subject.file)
                .resolve(ids::Place::KINDS, written)
                .map_or_else(|| written.to_owned(), |symbol| self.project().name_of(&symbol)),
        };
        match package {
            Package::Travel { to, .. } => format!("travels to {}", place(to.as_str())),
            Package::Patrol { .. } => "patrols".to_owned(),
            Package::Escort { who, to, .. } => {
                format!("leads {} to {}", place(who.as_str()), place(to.as_str()))
            }
            Package::Follow { who, .. } => format!("follows {}", place(who.as_str())),
            Package::Flee { from, .. } => format!("flees from {}", place(from.as_str())),
            Package::Wait { .. } => "waits".to_owned(),
            Package::Stand { .. } => "stands".to_owned(),
            Package::Sandbox { .. } => "idles about".to_owned(),
            Package::Sit { .. } => "sits".to_owned(),
            Package::Sleep { .. } => "sleeps".to_owned(),
            Package::Custom { name, .. } => format!("does “{name}”"),
        }
    }
}

/// What remains of a package or an action: `2.6 m left`.
pub(super) fn remaining_text(Remaining { distance, time }: Remaining) -> String {
    match (distance.0 > 0.0, time.0 > 0) {
        (true, true) => format!("{} and {} left", metres(distance.0), seconds(time)),
        (true, false) => format!("{} left", metres(distance.0)),
        (false, _) => format!("{} left", seconds(time)),
    }
}
