//! Plays one run of a rehearsal: follows its plan, does what the scene waits for, and decides how
//! the run ends.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::handles::SceneIx;
use greenroom_director::{Entry, Event, Reason, SceneReport, SceneState};
use greenroom_model::language::AlertLevel;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{FileKind, Symbol};
use greenroom_world::Driver;

use super::diagnosis::{Diagnosis, blocker, diagnose};
use super::disturbance::Disturbance;
use super::listeners::SaidLines;
use super::plan::{RunPlan, TimedDisturbance};
use super::remedy::Remedy;
use super::report::RunEnding;
use super::scene_rehearsal::SceneRehearsal;
use super::values::{as_fragment, boundary_values};
use crate::events::started_phase;
use crate::picking::Picker;
use crate::run::CueSource;
use crate::{Cue, Run};

/// No run goes on for longer than this after its last disturbance.
pub(super) const LONGEST: Seconds = Seconds(3600.0);
/// How long an alert, a rival scene or a wait for actors is given to pass by itself.
pub(super) const SETTLING_TIME: Seconds = Seconds(600.0);
/// The remedy for a known wait is applied after this long.
const REMEDY_DELAY: Seconds = Seconds(1.0);
/// A scene that enters a phase this often with no disturbance counts as repeating.
const ROUNDS: u32 = 3;
const MAX_WAITS: usize = 40;

/// Where a scene is waiting: its phase, and the reason if it is paused.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct WaitPoint {
    pub phase: Option<Arc<str>>,
    pub pause: Option<Reason>,
}

impl WaitPoint {
    pub fn of(report: SceneReport<'_>) -> Self {
        let pause =
            if let SceneState::Paused(pause) = report.state() { Some(pause.reason) } else { None };
        Self { phase: report.live_phase().cloned(), pause }
    }
}

/// One run of a rehearsal, with its plan and what has been observed so far.
#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub run: Run,
    pub plan: RunPlan,
    pub picker: Picker,
    /// The waits that this trial found, each with its remedy.
    pub waits: Vec<(WaitPoint, Remedy)>,
    /// How long the scene stood still before those waits were found.
    pub waited: Ticks,
    /// The tick of the last cue that began or ended a disturbance.
    pub disturbed_at: Ticks,
    /// The tick at which the last disturbance and its effects were over.
    calm_at: Ticks,
    /// The tick at which a remedy was last applied.
    remedied_at: Option<Ticks>,
    /// Whether a disturbance has led the player away. Known remedies are then held back.
    player_is_away: bool,
    rivals: BTreeSet<SceneIx>,
    /// How often each phase has started since `calm_at`.
    pub entries: BTreeMap<Arc<str>, u32>,
    /// How often the scene was given more time, since something that it waits for was under way.
    extensions: usize,
    /// Whether a repeating scene is watched for as long as any run is.
    pub is_patient: bool,
    pub said: SaidLines,
}

impl Trial {
    /// `run` must not have played its first tick.
    pub fn new(run: Run, plan: RunPlan) -> Self {
        Self {
            calm_at: run.cues().last().map_or(Ticks::ZERO, |cue| cue.at),
            picker: Picker::new(plan.conditions.picks.clone(), &run),
            run,
            plan,
            waits: Vec::new(),
            waited: Ticks::ZERO,
            disturbed_at: Ticks::ZERO,
            remedied_at: None,
            player_is_away: false,
            rivals: BTreeSet::new(),
            entries: BTreeMap::new(),
            extensions: 0,
            is_patient: false,
            said: SaidLines::default(),
        }
    }

    pub fn now(&self) -> Ticks {
        self.run.simulation().now()
    }

    /// Plays to the end, and calls `observe` after each tick. Returns `None` if the rehearsal is
    /// cancelled.
    pub fn play(
        &mut self,
        rehearsal: &SceneRehearsal<'_>,
        mut observe: impl FnMut(&Self),
    ) -> Option<RunEnding> {
        let last_disturbance = self.plan.disturbances.iter().map(|planned| planned.at).max();
        self.calm_at = self.calm_at.max(last_disturbance.unwrap_or_default());
        loop {
            self.act(rehearsal);
            self.picker.step(&mut self.run);
            self.track_progress(rehearsal);
            observe(self);
            rehearsal.meter.check_cancelled(&self.run)?;
            if let Some(ending) = self.check_ending(rehearsal) {
                return Some(ending);
            }
        }
    }

    fn cue(&mut self, at: Ticks, text: &str) {
        self.run.schedule_or_raise_error(Cue { at, text: text.into() }, CueSource::Live);
    }

    fn act(&mut self, rehearsal: &SceneRehearsal<'_>) {
        let next = self.run.simulation().next_tick();
        if next == rehearsal.scene_starts_at && !self.plan.conditions.values.is_empty() {
            self.cue(next, &as_fragment(&self.plan.conditions.values));
        }
        for position in 0..self.plan.disturbances.len() {
            if self.plan.disturbances[position].at == next {
                self.disturb(self.plan.disturbances[position], rehearsal);
            }
        }
        if self.player_is_away || (rehearsal.waits.is_empty() && self.waits.is_empty()) {
            return;
        }
        let Some(report) = self.run.simulation().report(rehearsal.scene) else { return };
        if report.state().is_active()
            && report.idle() >= REMEDY_DELAY.ticks()
            && self.remedied_at.is_none_or(|then| then + report.idle() < next)
        {
            let (here, mut known) =
                (WaitPoint::of(report), self.waits.iter().rev().chain(&rehearsal.waits));
            let world = self.run.simulation().world();
            if let Some((_, remedy)) = known.find(|(at, it)| *at == here && it.is_reusable(world)) {
                self.apply_remedy(&remedy.clone());
            }
        }
    }

    fn disturb(&mut self, planned: TimedDisturbance, rehearsal: &SceneRehearsal<'_>) {
        let TimedDisturbance { at, what, lasts, heading } = planned;
        if let Disturbance::Rival { scene, .. } = what {
            let rival = Symbol::file(FileKind::Scene, self.run.program().names.scenes.id(scene));
            if !rehearsal.survey.could_start(&rival, rehearsal.id.as_str(), &self.run) {
                return;
            }
        }
        let Some(commands) = what.commands(heading, &self.run) else { return };
        self.cue(at, &commands.begin);
        let over_at = commands.end.map_or(at, |end| {
            self.cue(at + lasts, &end);
            at + lasts
        });
        (self.disturbed_at, self.calm_at) =
            (self.disturbed_at.max(over_at), self.calm_at.max(over_at));
        self.player_is_away |= what.moves_the_player();
        if let Disturbance::Rival { scene, .. } = what {
            self.rivals.insert(scene);
        }
    }

    fn apply_remedy(&mut self, remedy: &Remedy) {
        let next = self.run.simulation().next_tick();
        if !remedy.cues.is_empty() {
            remedy.cues.iter().for_each(|cue| self.cue(cue.at, &cue.text));
            self.picker.stay_silent_before(next + remedy.patience.ticks());
        } else {
            self.cue(next, &remedy.commands);
        }
        self.remedied_at = Some(next);
    }

    fn track_progress(&mut self, rehearsal: &SceneRehearsal<'_>) {
        for entry in self.run.latest() {
            if let Event::Line { scene, action, line, .. } = &entry.event
                && **scene == *rehearsal.id.as_str()
            {
                self.said.note(action, line, &self.run, rehearsal);
            }
        }
        if !self.plan.disturbances.is_empty()
            && self.now() < self.disturbed_at + SETTLING_TIME.ticks()
            && self.is_still_disturbed(rehearsal.scene)
        {
            self.calm_at = self.calm_at.max(self.now());
        }
        // A hub that the player is still exploring does not repeat, and nor does it hold anyone up.
        self.calm_at = self.calm_at.max(self.picker.advanced_at);
        if self.now() <= self.calm_at {
            self.entries.clear();
            return;
        }
        for entry in self.run.latest() {
            if let Some(phase) = started_phase(&entry.event, rehearsal.id.as_str()) {
                *self.entries.entry(phase.clone()).or_default() += 1;
            }
        }
    }

    /// Whether a disturbance still has an effect: the player runs, an actor is alerted, or a rival
    /// plays.
    fn is_still_disturbed(&self, scene: SceneIx) -> bool {
        let (simulation, world) = (self.run.simulation(), self.run.simulation().world());
        let runs = world.player().is_some_and(|(_, player_body)| {
            player_body.driver() == Driver::Order && player_body.obstacle().is_none()
        });
        let cast = simulation.report(scene).into_iter().flat_map(|report| report.cast());
        let mut levels = cast.filter_map(|actor| Some(world.body(actor)?.alertness.level));
        let mut rivals = self.rivals.iter().filter_map(|rival| simulation.report(*rival));
        (runs && self.player_is_away)
            || levels.any(|level| level > AlertLevel::Free)
            || rivals.any(|rival| rival.state().is_active() && !rival.is_stalled())
    }

    /// Returns the ending, if the run is over. A scene that is only waiting gets its remedy, and
    /// plays on.
    fn check_ending(&mut self, rehearsal: &SceneRehearsal<'_>) -> Option<RunEnding> {
        let (now, simulation) = (self.now(), self.run.simulation());
        let Some(report) = simulation.report(rehearsal.scene) else {
            return (now >= rehearsal.starts_by).then_some(RunEnding::NotBegun);
        };
        let (calm_for, stall) =
            (now - self.calm_at, self.run.program().settings.rehearsal.stall_seconds);
        match report.state() {
            SceneState::Ended(end) => {
                let is_quiet =
                    simulation.director().showing().is_none() || calm_for >= LONGEST.ticks();
                (now >= rehearsal.last_cue && is_quiet).then_some(RunEnding::Ended(end.reason))
            }
            SceneState::Waiting { .. } => {
                (calm_for >= SETTLING_TIME.ticks()).then_some(RunEnding::NotBegun)
            }
            _ if report.is_stalled() && calm_for >= stall.ticks() => {
                let (place, idle) = (WaitPoint::of(report), report.idle());
                match diagnose(&self.run, &self.picker, rehearsal.scene, rehearsal.survey) {
                    Diagnosis::NeedsTime(_) if self.extensions >= MAX_WAITS => {
                        Some(RunEnding::StillPlaying)
                    }
                    Diagnosis::NeedsTime(time) => {
                        self.extensions += 1;
                        self.calm_at = now + (time - stall.ticks()) + Ticks::ONE;
                        None
                    }
                    Diagnosis::Waits(_) if self.waits.len() >= MAX_WAITS => {
                        Some(RunEnding::StillPlaying)
                    }
                    Diagnosis::Waits(remedy) => {
                        self.apply_remedy(&remedy);
                        // The scene is not diagnosed again before the remedy has had its time.
                        self.calm_at = now + (remedy.patience.ticks() - stall.ticks()) + Ticks::ONE;
                        self.player_is_away = false;
                        self.waited += idle;
                        self.waits.push((place, remedy));
                        None
                    }
                    Diagnosis::WaitsForGame(wait) => {
                        self.waits.push((place, wait));
                        Some(RunEnding::StillPlaying)
                    }
                    Diagnosis::Stalls(_) if self.waits_on_a_made_up_value(report, rehearsal) => {
                        Some(RunEnding::StillPlaying)
                    }
                    Diagnosis::Stalls(attempt) => {
                        attempt.iter().for_each(|remedy| self.apply_remedy(remedy));
                        Some(RunEnding::Stalled)
                    }
                }
            }
            _ => {
                let repeats = !self.is_patient
                    && calm_for >= rehearsal.patience
                    && self.entries.values().any(|count| *count >= ROUNDS);
                let longest = LONGEST.ticks().max(stall.ticks() + stall.ticks());
                (repeats || calm_for >= longest).then_some(RunEnding::StillPlaying)
            }
        }
    }

    /// Whether the scene waits on a variable that only the rehearsal could have left at its value.
    fn waits_on_a_made_up_value(
        &self,
        report: SceneReport<'_>,
        rehearsal: &SceneRehearsal<'_>,
    ) -> bool {
        let Some((term, ..)) = blocker(&self.run, report) else { return false };
        let tested = boundary_values(&[term], self.run.project());
        self.plan.conditions.values.iter().any(|value| {
            tested.contains_key(&value.0)
                && !rehearsal.survey.can_stay(value, rehearsal.id.as_str())
        })
    }

    /// The run's errors, without those that the rehearsal itself caused through a rival scene or a
    /// badly timed cue.
    pub fn errors<'a>(
        &'a self,
        rehearsal: &'a SceneRehearsal<'_>,
    ) -> impl Iterator<Item = (Ticks, &'a str)> {
        let is_usual = self.plan == rehearsal.usual.clone().into();
        let counts = move |entry: &Entry| match entry.culprit {
            Some(scene) => scene == rehearsal.scene || self.rivals.is_empty(),
            None => match self.picker.decisions.iter().find(|it| it.at == entry.at) {
                Some(decision) => !decision.is_refused && self.rivals.is_empty(),
                None => is_usual || self.run.cues().all(|cue| cue.at != entry.at),
            },
        };
        let errors = self.run.errors().filter(move |(entry, _)| counts(entry));
        errors.map(|(entry, message)| (entry.at, message))
    }
}
