//! One run of a rehearsal: it carries out its plan, does what the scene waits for, and sees how it ends.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::handles::SceneIx;
use greenroom_director::{Entry, Event, Reason, SceneReport, Standing};
use greenroom_model::language::AlertLevel;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_world::Driver;

use super::disturbance::Disturbance;
use super::plan::{Move, Plan};
use super::play::Rehearsal;
use super::remedy::{Diagnosis, Remedy, diagnose};
use super::report::Ending;
use super::values::written;
use crate::{Cue, Run};

/// No run goes on for longer than this after its last disturbance.
const LONGEST: Seconds = Seconds(3600.0);
/// How long an alert, a rival or a wait for actors is given to pass by itself.
pub(super) const FORBEARANCE: Seconds = Seconds(600.0);
/// A wait that is known is met after this long.
const PROMPTLY: Seconds = Seconds(1.0);
/// A scene that enters a phase this often with nothing disturbing it has played a whole round.
const ROUNDS: u32 = 3;
const MOST_WAITS: usize = 40;

/// Where a scene stands still: in a phase, and perhaps paused.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Standstill {
    pub phase: Option<Arc<str>>,
    pub pause: Option<Reason>,
}

impl Standstill {
    pub fn of(report: SceneReport<'_>) -> Self {
        let pause =
            if let Standing::Paused(pause) = report.standing() { Some(pause.reason) } else { None };
        Self { phase: report.live_phase().cloned(), pause }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub run: Run,
    pub plan: Plan,
    /// The waits that it has found by itself.
    pub waits: Vec<(Standstill, Remedy)>,
    /// How long it stood still before they were found.
    pub waited: Ticks,
    /// The last cue that was a disturbance, or the end of one.
    pub disturbed_at: Ticks,
    /// When the last disturbance was over, with all that it stirred up.
    calm_at: Ticks,
    helped_at: Option<Ticks>,
    /// The player has gone off, and is in no hurry to come back.
    has_strayed: bool,
    rivals: BTreeSet<SceneIx>,
    /// How often each phase has started since `calm_at`.
    entries: BTreeMap<Arc<str>, u32>,
}

impl Trial {
    /// Before its first tick.
    pub fn new(run: Run, plan: Plan) -> Self {
        Self {
            calm_at: run.cues().last().map_or(Ticks::ZERO, |cue| cue.at),
            run,
            plan,
            waits: Vec::new(),
            waited: Ticks::ZERO,
            disturbed_at: Ticks::ZERO,
            helped_at: None,
            has_strayed: false,
            rivals: BTreeSet::new(),
            entries: BTreeMap::new(),
        }
    }

    pub fn now(&self) -> Ticks {
        self.run.simulation().now()
    }

    /// Plays to the end, and shows `observe` each tick. `None` if the rehearsal is cancelled.
    pub fn play(
        &mut self,
        rehearsal: &Rehearsal<'_>,
        mut observe: impl FnMut(&Self),
    ) -> Option<Ending> {
        let last_move = self.plan.moves.iter().map(|planned| planned.at).max();
        self.calm_at = self.calm_at.max(last_move.unwrap_or_default());
        loop {
            self.act(rehearsal);
            self.run.step();
            self.take_note(rehearsal);
            observe(self);
            rehearsal.meter.pulse(&self.run)?;
            if let Some(ending) = self.judge(rehearsal) {
                return Some(ending);
            }
        }
    }

    fn give(&mut self, at: Ticks, text: &str) {
        self.run.schedule_anyway(Cue { at, text: text.into() }, true);
    }

    fn act(&mut self, rehearsal: &Rehearsal<'_>) {
        let next = self.run.simulation().next_tick();
        if next == rehearsal.opens_at && !self.plan.opening.values.is_empty() {
            self.give(next, &written(&self.plan.opening.values));
        }
        for position in 0..self.plan.moves.len() {
            if self.plan.moves[position].at == next {
                self.disturb(self.plan.moves[position]);
            }
        }
        if self.has_strayed || (rehearsal.waits.is_empty() && self.waits.is_empty()) {
            return;
        }
        let Some(report) = self.run.simulation().report(rehearsal.scene) else { return };
        if report.standing().is_begun()
            && report.idle() >= PROMPTLY.ticks()
            && self.helped_at.is_none_or(|then| then + report.idle() < next)
        {
            let (here, mut known) =
                (Standstill::of(report), self.waits.iter().rev().chain(&rehearsal.waits));
            if let Some((_, remedy)) = known.find(|(place, _)| *place == here) {
                self.help(&remedy.clone());
            }
        }
    }

    fn disturb(&mut self, Move { at, what, lasts, heading }: Move) {
        let Some(commands) = what.commands(heading, &self.run) else { return };
        self.give(at, &commands.begin);
        let over_at = commands.end.map_or(at, |end| {
            self.give(at + lasts, &end);
            at + lasts
        });
        (self.disturbed_at, self.calm_at) =
            (self.disturbed_at.max(over_at), self.calm_at.max(over_at));
        self.has_strayed |= what.moves_the_player();
        if let Disturbance::Rival { scene, .. } = what {
            self.rivals.insert(scene);
        }
    }

    fn help(&mut self, remedy: &Remedy) {
        let next = self.run.simulation().next_tick();
        self.give(next, &remedy.commands);
        self.helped_at = Some(next);
    }

    fn take_note(&mut self, rehearsal: &Rehearsal<'_>) {
        if !self.plan.moves.is_empty()
            && self.now() < self.disturbed_at + FORBEARANCE.ticks()
            && self.is_stirred(rehearsal.scene)
        {
            self.calm_at = self.calm_at.max(self.now());
        }
        if self.now() <= self.calm_at {
            self.entries.clear();
            return;
        }
        for entry in self.run.latest() {
            if let Event::PhaseStarted { scene, phase } = &entry.event
                && **scene == *rehearsal.id.as_str()
            {
                *self.entries.entry(phase.clone()).or_default() += 1;
            }
        }
    }

    /// Whether a disturbance still has its effect: the player runs, an alert ebbs, a rival plays.
    fn is_stirred(&self, scene: SceneIx) -> bool {
        let (simulation, world) = (self.run.simulation(), self.run.simulation().world());
        let runs = world
            .player()
            .is_some_and(|(_, hero)| hero.driver() == Driver::Order && hero.obstacle().is_none());
        let cast = simulation.report(scene).into_iter().flat_map(|report| report.cast());
        let mut levels = cast.filter_map(|actor| Some(world.body(actor)?.alertness.level));
        let mut rivals = self.rivals.iter().filter_map(|rival| simulation.report(*rival));
        (runs && self.has_strayed)
            || levels.any(|level| level > AlertLevel::Free)
            || rivals.any(|rival| rival.standing().is_begun() && !rival.is_stalled())
    }

    fn judge(&mut self, rehearsal: &Rehearsal<'_>) -> Option<Ending> {
        let (now, simulation) = (self.now(), self.run.simulation());
        let Some(report) = simulation.report(rehearsal.scene) else {
            return (now >= rehearsal.starts_by).then_some(Ending::NotBegun);
        };
        let (calm_for, stall) =
            (now - self.calm_at, self.run.program().settings.rehearsal.stall_seconds);
        match report.standing() {
            Standing::Ended(end) => {
                let is_quiet =
                    simulation.director().showing().is_none() || calm_for >= LONGEST.ticks();
                (now >= rehearsal.last_cue && is_quiet).then_some(Ending::Ended(end.reason))
            }
            Standing::Waiting { .. } => {
                (calm_for >= FORBEARANCE.ticks()).then_some(Ending::NotBegun)
            }
            _ if report.is_stalled() && calm_for >= stall.ticks() => {
                let (place, idle) = (Standstill::of(report), report.idle());
                match diagnose(&self.run, rehearsal.scene, rehearsal.writers) {
                    Diagnosis::Waits(_) if self.waits.len() >= MOST_WAITS => {
                        Some(Ending::StillPlaying)
                    }
                    Diagnosis::Waits(remedy) => {
                        self.help(&remedy);
                        // It is not judged again before the remedy has had its time.
                        self.calm_at = now + (remedy.patience.ticks() - stall.ticks()) + Ticks::ONE;
                        self.has_strayed = false;
                        self.waited += idle;
                        self.waits.push((place, remedy));
                        None
                    }
                    Diagnosis::Stalls(attempt) => {
                        attempt.iter().for_each(|remedy| self.help(remedy));
                        Some(Ending::Stalled)
                    }
                }
            }
            _ => {
                let repeats = calm_for >= rehearsal.patience
                    && self.entries.values().any(|count| *count >= ROUNDS);
                let longest = LONGEST.ticks().max(stall.ticks() + stall.ticks());
                (repeats || calm_for >= longest).then_some(Ending::StillPlaying)
            }
        }
    }

    /// Its errors, but for those that are the rehearsal's own doing: a rival's, or a cue's that
    /// came at a bad time.
    pub fn errors<'a>(
        &'a self,
        rehearsal: &'a Rehearsal<'_>,
    ) -> impl Iterator<Item = (Ticks, &'a str)> {
        let is_usual = self.plan == rehearsal.usual.clone().into();
        let counts = move |entry: &Entry| match entry.culprit {
            Some(scene) => scene == rehearsal.scene || self.rivals.is_empty(),
            None => is_usual || self.run.cues().all(|cue| cue.at != entry.at),
        };
        self.run.trace().iter().filter_map(move |entry| match &entry.event {
            Event::Error { message } if counts(entry) => Some((entry.at, message.as_str())),
            _ => None,
        })
    }
}
