//! Lets time pass after a move, for as long as something may still come of it.

use std::collections::HashMap;

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{Obstacle, Package, Status};
use greenroom_director::{ActionStatus, Event, Reason, SceneReport, SceneState};
use greenroom_model::language::AlertLevel;
use greenroom_model::units::Ticks;
use greenroom_world::Gait;

use super::facts::{FactKind, WorldQuestion};
use super::outline::{Id, Meeting};
use super::outlook::{Outlook, StateKey, watched_scenes};
use super::playing::{Outcome, Play};

/// How long a playing scene, or an actor who stands still, is watched for a sign of life.
const PATIENCE: Ticks = Ticks(100);
/// How long a condition about stealth is given to change.
const STEALTH_PATIENCE: Ticks = Ticks(300);
/// How long it takes a trigger to fire, or a scene to begin, after the tick that has caused that.
const SETTLING: Ticks = Ticks(2);
/// How many states one wait may pass through. The last of them can be waited in again.
const MAX_STATES: usize = 48;
/// A scene that enters a phase this often in one state is taken to loop for ever.
const MAX_ROUNDS: u32 = 3;
/// How often two actors meet, at most, before a story must have started the quest.
const MAX_MEETINGS: usize = 20;
/// How long two actors are given to finish their scenes before they meet.
const LONGEST_CHAT: Ticks = Ticks(2400);

impl Play<'_> {
    /// Has two actors meet whenever both are free, until that starts the quest.
    pub fn meet(&mut self, meeting: &Meeting, commands: &str) -> Option<()> {
        let names = &self.simulation.director().program().names;
        let pair = [names.actors.find(&meeting.pair[0])?, names.actors.find(&meeting.pair[1])?];
        let is_started = |event: &Event| matches!(event, Event::QuestStarted { quest } if *quest == meeting.quest);
        for _ in 0..MAX_MEETINGS {
            let deadline = self.simulation.now() + LONGEST_CHAT;
            while pair.iter().any(|actor| self.simulation.director().role_of(*actor).is_some()) {
                self.step().filter(|()| self.simulation.now() < deadline)?;
            }
            pair.iter().try_for_each(|actor| self.active(*actor).map(drop))?;
            self.cue(commands)?;
            if self.events.iter().any(|entry| is_started(&entry.event)) {
                return Some(());
            }
            (0..SETTLING.0).try_for_each(|_| self.step())?;
        }
        None
    }

    /// Adds the next state to `outcomes`. With `looks_further`, adds the later ones too if more
    /// than one thing is going on, since a slow one would otherwise never be seen to finish.
    pub fn let_time_pass(
        &mut self,
        looks_further: bool,
        wanted: Option<StateKey>,
        outcomes: &mut Vec<Outcome>,
    ) -> Option<()> {
        let (mut seen, mut changed_at) = (vec![self.from.key], self.simulation.now());
        let mut rounds = HashMap::<(Id, Id), u32>::new();
        let mut outlook = if self.has_acted() { self.look() } else { self.from.clone() };
        loop {
            if !seen.contains(&outlook.key) {
                seen.push(outlook.key);
                (changed_at, rounds) = (self.simulation.now(), HashMap::new());
                let is_last = !looks_further
                    || [Some(StateKey::HOPELESS), wanted].contains(&Some(outlook.key))
                    || seen.len() > MAX_STATES
                    || (self.is_steady(self.from) && self.is_steady(&outlook));
                if is_last {
                    outcomes.push(self.outcome(outlook));
                    return Some(());
                }
                outcomes.push(self.outcome(outlook.clone()));
            }
            let waited = self.simulation.now() - changed_at;
            if waited.0 % 10 == SETTLING.0 && !self.is_eventful(&outlook, waited, &rounds) {
                return Some(());
            }
            self.step()?;
            for entry in &self.events {
                if let Event::PhaseStarted { scene, phase } = &entry.event {
                    *rounds.entry((scene.clone(), phase.clone())).or_default() += 1;
                }
            }
            if self.may_have_changed(&outlook) {
                outlook = self.look();
            }
        }
    }

    fn may_have_changed(&self, outlook: &Outlook) -> bool {
        let (slice, names) = (self.mover.slice, &self.simulation.director().program().names);
        let is_watched = |scene: &str| {
            let scene = names.scenes.find(scene);
            watched_scenes(slice, &self.simulation).iter().any(|own| Some(own.scene()) == scene)
        };
        let is_of_story = |event: &Event| match event {
            Event::PhaseStarted { scene, .. }
            | Event::PhaseEnded { scene, .. }
            | Event::PhaseSkipped { scene, .. }
            | Event::Choice { scene, .. }
            | Event::Chosen { scene, .. }
            | Event::SceneStarted { scene }
            | Event::SceneWaiting { scene, .. }
            | Event::ScenePaused { scene, .. }
            | Event::SceneResumed { scene } => is_watched(scene),
            Event::SceneEnded { .. }
            | Event::Trigger { .. }
            | Event::Stage { .. }
            | Event::QuestStarted { .. }
            | Event::QuestStopped { .. }
            | Event::CutsceneStarted { .. }
            | Event::CutsceneEnded { .. } => true,
            _ => false,
        };
        let has_drifted = |fact: &usize| {
            matches!(slice.facts[*fact].kind, FactKind::World(_) | FactKind::Progress)
                && slice.readings[*fact].value(&self.simulation, slice.outline)
                    != outlook.values[*fact]
        };
        self.events.iter().any(|entry| is_of_story(&entry.event))
            || outlook.near.iter().any(has_drifted)
    }

    /// Whether one scene at most is going on, and nothing else that a condition could ask about.
    fn is_steady(&self, outlook: &Outlook) -> bool {
        let slice = self.mover.slice;
        let is_timed = |fact: &usize| match &slice.facts[*fact].kind {
            FactKind::World(question) => !question.actors.is_empty() || question.is_subtle,
            other => *other == FactKind::Progress,
        };
        let scenes = watched_scenes(slice, &self.simulation);
        let playing = scenes.iter().filter(|report| report.state() == SceneState::Playing);
        playing.count() <= 1 && !outlook.near.iter().any(is_timed)
    }

    /// Whether nothing that matters would happen if the player did nothing.
    pub fn is_quiet(&self) -> bool {
        self.simulation.director().showing().is_none()
            && watched_scenes(self.mover.slice, &self.simulation).is_empty()
    }

    /// Whether the state may yet change. It has not for `waited`.
    fn is_eventful(
        &self,
        outlook: &Outlook,
        waited: Ticks,
        rounds: &HashMap<(Id, Id), u32>,
    ) -> bool {
        let (slice, program) = (self.mover.slice, self.simulation.director().program());
        let longest = program.settings.rehearsal.stall_seconds.ticks();
        let is_looping = |report: &SceneReport<'_>| {
            let id = program.names.scenes.id(report.scene());
            rounds.iter().any(|((scene, _), times)| scene == id && *times >= MAX_ROUNDS)
        };
        let scenes = watched_scenes(slice, &self.simulation);
        let is_changing = |question: &WorldQuestion| {
            let mut actors = question.actors.iter().filter_map(|id| program.names.actors.find(id));
            let patience = match (question.is_subtle, question.actors.is_empty()) {
                _ if actors.any(|actor| self.is_restless(actor)) => longest,
                (true, true) => longest + PATIENCE,
                (true, false) => STEALTH_PATIENCE,
                (false, false) => PATIENCE,
                (false, true) => Ticks::ZERO,
            };
            waited < patience
        };
        self.simulation.director().showing().is_some()
            || scenes
                .iter()
                .any(|report| !is_looping(report) && self.is_busy(report, waited, longest))
            || slice.near_questions(outlook).any(|(_, question)| is_changing(question))
    }

    fn is_busy(&self, report: &SceneReport<'_>, waited: Ticks, longest: Ticks) -> bool {
        let player = self.simulation.director().program().player;
        let is_under_way = |action: &Id| match report.action(action) {
            ActionStatus::Blocked(Obstacle::NoPath) | ActionStatus::Ongoing => false,
            ActionStatus::Blocked(Obstacle::WaitingFor(whom)) => Some(whom) != player,
            _ => true,
        };
        match report.state() {
            SceneState::Playing if report.is_choosing() => {
                report.offer().is_some_and(|offer| offer.seconds.is_some())
                    || (report.ending().is_some() && waited < PATIENCE)
                    || report.has_running_action()
            }
            SceneState::Playing => {
                report.idle() < PATIENCE
                    || (report.idle() < longest
                        && (report.gathering().is_some() || report.awaited().any(is_under_way)))
            }
            SceneState::Paused(cause) => cause.reason == Reason::Alert && waited < longest,
            SceneState::Waiting { .. } | SceneState::Ended(_) => false,
        }
    }

    /// Whether an actor is on the move, or may soon be.
    fn is_restless(&self, actor: ActorIx) -> bool {
        self.world().body(actor).filter(|body| body.is_active()).is_some_and(|body| {
            let has_further_to_go = body.package().is_some_and(|own| match own {
                (_, Status::Done | Status::Blocked(_)) => false,
                (Package::Patrol { .. } | Package::Sandbox { .. }, _) => true,
                (_, Status::Running(remaining)) => remaining.distance.0 > 0.0,
            });
            has_further_to_go || body.gait != Gait::Still || body.alertness.level > AlertLevel::Free
        })
    }
}
