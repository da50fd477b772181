//! Why a phase is still playing, or was skipped, and how far along its actions are.

use greenroom_director::stage::Remaining;
use greenroom_director::{ActionStatus, Outcome, PhaseStatus, SceneReport, Test};
use greenroom_model::definitions::{Action, Ends, Package, Phase};
use greenroom_model::language::{Meaning, Question};
use greenroom_model::{Address, Kind, Scope, Symbol, ids};

use super::scene::Subject;
use super::{Explainer, Why, metres, seconds};

impl Explainer<'_> {
    /// Why a phase is playing, was skipped, or has not come yet.
    pub fn phase(self, scene: &str, id: &str) -> Option<Why> {
        let report = self.0.simulation().report(self.program().names.scenes.find(scene)?);
        let Some(subject) = report.and_then(|report| self.subject(report)) else {
            return self.scene(scene);
        };
        let (report, symbol) = (subject.report, Symbol::item(Kind::Phase, scene, id));
        subject.scene.phase_index(id)?;
        Some(match report.phase(id) {
            PhaseStatus::Live => self.standing(report)?,
            PhaseStatus::Ended => self.about(&symbol, "has played"),
            PhaseStatus::JumpedOver => self.about(&symbol, "was passed over by a jump"),
            PhaseStatus::Skipped => {
                let why = self.about(&symbol, "was skipped");
                let Some((at, test)) = report.skip(id) else { return Some(why) };
                let reason = self.test(test, Address::item(subject.file, id).field("start_if"));
                why.figure(format!("at {at}")).because([reason])
            }
            PhaseStatus::Ahead => {
                let gate = report.start_if(id).map(|test| self.forecast(subject, id, &test).0);
                let gate = gate.map(|gate| Why::new("It will play only if").because([gate]));
                let why = self.about(&symbol, "has not been reached");
                why.because(gate).because(self.standing(report))
            }
        })
    }

    pub(super) fn phase_name(self, subject: Subject<'_>, id: &str) -> String {
        self.project().name_of(&Symbol::item(Kind::Phase, subject.id, id))
    }

    /// Whom a conversation waits for, before it begins or resumes.
    pub(super) fn gathering(self, report: SceneReport<'_>) -> Option<Why> {
        let [first, second] = report.gathering()?.both();
        let rest = format!("waits for {} to reach {}", self.name(first), self.name(second));
        let gap = self.gap(first, second).map(|gap| format!("{} apart", metres(gap)));
        Some(Why { figure: gap, ..self.about(&self.scene_symbol(report.scene()), &rest) })
    }

    pub(super) fn playing(self, subject: Subject<'_>) -> Why {
        let Subject { scene, report, file, .. } = subject;
        let symbol = self.scene_symbol(report.scene());
        if let Some((why, pair)) = self.gathering(report).zip(report.gathering()) {
            return why.because(self.doing(pair.initiator));
        }
        let Some(position) = report.live_phase().and_then(|id| scene.phase_index(id)) else {
            return self.about(&symbol, "starts from its first phase at the next tick");
        };
        let Phase { id, ends, .. } = &scene.phases[position];
        let awaited = report.awaited().filter_map(|id| self.action(subject, id));
        let ending = report.ending().map(|test| {
            let lead =
                if matches!(ends, Ends::When(_)) { "It ends when" } else { "Or it ends when" };
            let link = Address::item(file, id).field("ends");
            let reasons = [self.test(&test, link.clone())].into_iter();
            let absent = report.cast().filter_map(|actor| self.absence(actor));
            Why::new(lead).link(Some(link)).because(reasons.chain(absent))
        });
        let state = match report.phase(id.as_str()) {
            PhaseStatus::Skipped => "is skipped, but an action that lasts into it is still playing",
            _ => "is still playing",
        };
        self.about(&Symbol::item(Kind::Phase, subject.id, id.as_str()), state)
            .because(awaited)
            .because(ending)
            .because(self.next(subject, position + 1))
    }

    /// The phases that would be skipped as things stand, and the one that would then play.
    fn next(self, subject: Subject<'_>, from: usize) -> Vec<Why> {
        let mut ahead = Vec::new();
        for phase in &subject.scene.phases[from..] {
            let (id, test) = (phase.id.as_str(), subject.report.start_if(phase.id.as_str()));
            let (gate, may_play) = test.map(|test| self.forecast(subject, id, &test)).unzip();
            let (name, may_play) = (self.phase_name(subject, id), may_play.unwrap_or(true));
            let text =
                if may_play { format!("Next: {name}") } else { format!("{name} would be skipped") };
            ahead.push(Why::new(text).link(Some(Address::item(subject.file, id))).because(gate));
            if may_play {
                return ahead;
            }
        }
        let again = subject.report.repeat_while();
        let repeats = again.as_ref().is_some_and(|test| test.reading.is_true());
        let link = Address::root(subject.file).field("repeat_while");
        let last = Why::new(if repeats { "Next: it starts over" } else { "Next: the scene ends" });
        ahead.push(last.because(again.map(|test| self.test(&test, link))));
        ahead
    }

    /// A `start_if` that has yet to be tested, and whether its phase may play as things stand.
    fn forecast(self, subject: Subject<'_>, phase: &str, test: &Test) -> (Why, bool) {
        let link = Address::item(subject.file, phase).field("start_if");
        let file = self.project().file(subject.file);
        let term = file.and_then(|file| file.condition(&(*test.source).into()));
        let mut parts = term.into_iter().flat_map(|term| term.walk());
        if parts.any(|part| matches!(part.meaning, Meaning::Ask(Question::Chance, _))) {
            return (Why::new(&*test.source).figure("not rolled yet").link(Some(link)), true);
        }
        (self.test(test, link), test.reading.is_true())
    }

    pub(super) fn action(self, subject: Subject<'_>, id: &str) -> Option<Why> {
        let mut actions = subject.scene.phases.iter().flat_map(|phase| &phase.actions);
        let action = actions.find(|action| action.id().as_str() == id)?;
        let actor = action.role().and_then(|role| subject.report.actor(role.as_str()));
        let who = actor.map_or_else(|| "Nobody".to_owned(), |actor| self.name(actor));
        let name = self.project().name_of(&Symbol::item(Kind::Action, subject.id, id));
        let text = match action {
            Action::Dialogue { .. } => {
                let is_speaking = matches!(subject.report.action(id), ActionStatus::Running { .. });
                let body = actor.filter(|_| is_speaking).and_then(|actor| self.world().body(actor));
                let written = action.own_line()?.text;
                let words =
                    body.and_then(|body| body.speech()).map_or(written.as_str(), |said| said);
                format!("{who} says “{words}”")
            }
            Action::Package { package, .. } => format!("{who} {}", self.errand(subject, package)),
            Action::Timer { .. } => format!("Timer “{name}”"),
            Action::Look { .. } => format!("{who} looks"),
            Action::Animate { clip, .. } => format!("{who} plays “{clip}”"),
            Action::Sound { audio, .. } => format!("Sound “{audio}”"),
            Action::Cutscene { .. } => format!("Cutscene “{name}”"),
        };
        let figure = match subject.report.action(id) {
            ActionStatus::Ahead => "not begun".to_owned(),
            ActionStatus::Delayed(left) => format!("begins in {}", seconds(left)),
            ActionStatus::Queued if matches!(action, Action::Cutscene { .. }) => {
                "after another cutscene".to_owned()
            }
            ActionStatus::Queued => "after another line".to_owned(),
            ActionStatus::Running { remaining, .. } => left(remaining),
            ActionStatus::Ongoing => "never done".to_owned(),
            ActionStatus::Blocked(obstacle) => self.narrator().obstacle(obstacle, self.program()),
            ActionStatus::Done(Outcome::Completed) => "done".to_owned(),
            ActionStatus::Done(Outcome::CutOff) => "cut off".to_owned(),
            ActionStatus::Done(Outcome::PassedOver | Outcome::Absent) => "passed over".to_owned(),
        };
        Some(Why::new(text).figure(figure).link(Some(Address::item(subject.file, id))))
    }

    fn errand(self, subject: Subject<'_>, package: &Package) -> String {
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

pub(super) fn left(Remaining { distance, time }: Remaining) -> String {
    match (distance.0 > 0.0, time.0 > 0) {
        (true, true) => format!("{} and {} left", metres(distance.0), seconds(time)),
        (true, false) => format!("{} left", metres(distance.0)),
        (false, _) => format!("{} left", seconds(time)),
    }
}
