//! Searches for a way to end a wait, a loop, or another scene's hold on an actor.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::handles::SceneIx;
use greenroom_director::stage::Package;
use greenroom_director::{Event, SceneReport};
use greenroom_model::document::Path;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{FileKind, Symbol};

use super::analysis::conditions_in;
use super::diagnosis::blocker;
use super::player_moves::PlayerMoves;
use super::relevance::{Relevance, symbol_of};
use super::remedy::{MAX_TRIES, Remedy};
use super::sites::Owner;
use super::survey::Survey;
use super::tested::TestedCondition;
use super::triggering;
use crate::Run;
use crate::picking::Picker;

/// How long another scene is watched, in case it does what is waited for.
const LONGEST_SCENE: Seconds = Seconds(3600.0);
/// How long walkers and chance meetings are watched.
const LONGEST_WALK: Seconds = Seconds(600.0);
/// A scene that has entered this many phases while it was watched is taken to repeat for ever.
const MAX_PHASES: usize = 100;

/// What a remedy has done so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Unchanged,
    GoesOn,
    /// What the scene waited for has happened, and has cut the scene short.
    BreaksOff,
}

/// A scene that gets no further, with the conditions that could let it.
pub(super) struct StuckScene<'a> {
    pub report: SceneReport<'a>,
    pub conditions: Vec<TestedCondition<'a>>,
}

impl<'a> StuckScene<'a> {
    pub fn at_its_wait(report: SceneReport<'a>, run: &'a Run) -> Self {
        let tested = blocker(run, report)
            .map(|(term, test, _)| TestedCondition::new(term, Some(&test), run));
        Self { report, conditions: Vec::from_iter(tested) }
    }

    /// A scene in which any condition may be the one that matters.
    pub fn anywhere(report: SceneReport<'a>, run: &'a Run) -> Self {
        let file = run.project().declaring_file(&symbol_of(report, run));
        let terms =
            file.into_iter().flat_map(|file| conditions_in(file, &Path::root(), run.project()));
        let mut stuck = Self::at_its_wait(report, run);
        stuck.conditions.extend(terms.map(|term| TestedCondition::new(term, None, run)));
        stuck
    }

    fn remedies(&self, run: &Run, survey: &Survey<'_>) -> Vec<Remedy> {
        let moves = PlayerMoves::new(run).for_the_cast(self.report);
        if self.conditions.is_empty() {
            return moves;
        }
        let mut all = Vec::new();
        for remedy in self.conditions.iter().flat_map(|it| it.remedies(moves.clone(), run, survey))
        {
            if !all.contains(&remedy) {
                all.push(remedy);
            }
        }
        all
    }
}

/// The phases that some scenes have played in a run.
pub(super) struct PlayedPhases {
    scenes: BTreeSet<Arc<str>>,
    phases: BTreeSet<(Arc<str>, Arc<str>)>,
}

impl PlayedPhases {
    pub fn of(scenes: &BTreeSet<SceneIx>, run: &Run) -> Self {
        let scenes = scenes.iter().map(|scene| run.program().names.scenes.id(*scene).clone());
        let phases = run.trace().iter().filter_map(|entry| {
            let Event::PhaseStarted { scene, phase } = &entry.event else { return None };
            Some((scene.clone(), phase.clone()))
        });
        Self { scenes: scenes.collect(), phases: phases.collect() }
    }

    /// Whether one of the scenes entered a new phase at the last tick of a later copy of the run.
    pub fn is_exceeded(&self, later: &Run) -> bool {
        later.latest().iter().any(|entry| {
            let Event::PhaseStarted { scene, phase } = &entry.event else { return false };
            self.scenes.contains(scene) && !self.phases.contains(&(scene.clone(), phase.clone()))
        })
    }
}

/// A moment of a run at which some scenes get no further.
#[derive(Clone, Copy)]
pub(super) struct Holdup<'a> {
    pub run: &'a Run,
    pub picker: &'a Picker,
    pub survey: &'a Survey<'a>,
    /// The scene that matters, and then those that it may be waiting for.
    pub scenes: &'a [StuckScene<'a>],
    /// Judges a copy of the run, after each of its ticks.
    pub outcome: &'a dyn Fn(&Run) -> Outcome,
    /// The least time that each remedy is given.
    pub patience: Seconds,
}

impl Holdup<'_> {
    /// How long it takes until the scene goes on by itself, or the other scenes that could help it
    /// have come to rest. Returns `None` if neither happens.
    pub fn time_needed(&self, relevance: &Relevance<'_>) -> Option<Ticks> {
        let (run, own) = (self.run, self.scenes.first()?.report.scene());
        let (simulation, world) = (run.simulation(), run.simulation().world());
        let is_busy = |report: &SceneReport<'_>| report.state().is_active() && !report.is_stalled();
        let live = simulation.director().live(world).filter(|it| it.scene() != own && is_busy(it));
        let helpers = live.filter(|it| relevance.includes_scene(*it, run)).map(|it| it.scene());
        let helpers = Vec::from_iter(helpers);
        let actors = relevance.actors().filter_map(|id| run.program().names.actors.find(id));
        let has_walker = actors.filter_map(|actor| world.body(actor)).any(|body| {
            let roams = matches!(
                body.package(),
                Some((Package::Patrol { .. } | Package::Sandbox { .. }, _))
            );
            body.is_active() && (roams || body.path().next().is_some())
        });
        let may_meet = self.files(FileKind::Quest).any(|quest| {
            self.survey.sites(&quest).iter().any(|site| matches!(site.owner, Owner::Meeting))
                && relevance.includes(&quest, run.project())
        });
        let is_showing = simulation.director().showing().is_some();
        let least =
            if has_walker || may_meet || is_showing { LONGEST_WALK.ticks() } else { Ticks::ZERO };
        if helpers.is_empty() && least == Ticks::ZERO {
            return None;
        }
        let (mut trial, mut picker, mut phases) = (run.clone(), self.picker.clone(), 0);
        for time in (1..=LONGEST_SCENE.ticks().0).map(Ticks) {
            picker.step(&mut trial);
            let latest = trial.latest().iter();
            phases += latest.filter(|it| matches!(it.event, Event::PhaseStarted { .. })).count();
            let mut reports = helpers.iter().filter_map(|scene| trial.simulation().report(*scene));
            let is_at_rest = !helpers.is_empty() && !reports.any(|report| is_busy(&report));
            if is_at_rest || (self.outcome)(&trial) != Outcome::Unchanged {
                return Some(time);
            }
            if time >= least && (helpers.is_empty() || phases > MAX_PHASES) {
                break;
            }
        }
        None
    }

    fn files(&self, kind: FileKind) -> impl Iterator<Item = Symbol> {
        self.run.project().files_of(kind).map(move |file| Symbol::file(kind, file.id()))
    }

    /// Finds a remedy that lets the scene go on, or else one that cuts it short. `observe` sees each
    /// single remedy that fails, with the run that it led to.
    pub fn search(&self, mut observe: impl FnMut(&Remedy, &Run)) -> Option<(Remedy, Outcome)> {
        let (run, survey) = (self.run, self.survey);
        let relevance = Relevance::to(self.scenes, run);
        let remedies = self.scenes.iter().enumerate().flat_map(|(position, scene)| {
            let remedies = scene.remedies(run, survey).into_iter();
            remedies.map(move |remedy| if position == 0 { remedy } else { remedy.slow() })
        });
        let (last_resorts, usual): (Vec<_>, Vec<_>) =
            remedies.take(MAX_TRIES).partition(Remedy::is_a_last_resort);
        let is_stuck =
            |thing: &Symbol| self.scenes.iter().any(|it| symbol_of(it.report, run) == *thing);
        let starts = (self.files(FileKind::Quest).chain(self.files(FileKind::Scene)))
            .filter(|thing| !is_stuck(thing))
            .filter_map(|thing| Some((survey.start_by_game(&thing, run)?, thing)))
            .filter(|(_, thing)| relevance.includes(thing, run.project()))
            .map(|(start, _)| start);
        let singles = |remedies: Vec<Remedy>| remedies.into_iter().map(Try::One);
        let tries = (singles(usual).chain([Try::Triggers { may_kill: false }]))
            .chain(singles(last_resorts))
            .chain([Try::Triggers { may_kill: true }])
            .chain(starts.map(Try::One));
        let mut breaks_off = None;
        for next in tries {
            let found = match next {
                Try::One(remedy) => self.play(remedy, &mut observe),
                Try::Triggers { may_kill } => {
                    triggering::remedy(self, &relevance.triggers, may_kill)
                }
            };
            if let Some((_, Outcome::GoesOn)) = found {
                return found;
            }
            breaks_off = breaks_off.or(found);
        }
        breaks_off
    }

    fn play(
        &self,
        remedy: Remedy,
        observe: &mut impl FnMut(&Remedy, &Run),
    ) -> Option<(Remedy, Outcome)> {
        let (mut trial, mut picker) = (self.run.clone(), self.picker.clone());
        trial.queue_commands(&remedy.commands).ok()?;
        let patience = Seconds(remedy.patience.0.max(self.patience.0));
        for _ in 0..patience.ticks().0 {
            picker.step(&mut trial);
            match (self.outcome)(&trial) {
                Outcome::Unchanged => {}
                outcome => return Some((Remedy { patience, ..remedy }, outcome)),
            }
        }
        observe(&remedy, &trial);
        None
    }
}

/// One step of the search.
enum Try {
    One(Remedy),
    Triggers { may_kill: bool },
}
