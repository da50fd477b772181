//! Play from here: reaches a phase by simulating, with as few forced commands as possible.

use greenroom_director::EvalError;
use greenroom_model::units::Ticks;
use greenroom_model::{Kind, Project, Scope, Symbol};

use super::analysis::VariableWriters;
use super::plan::StartConditions;
use super::report::RunEnding;
use super::scene_rehearsal::SceneRehearsal;
use super::trial::Trial;
use crate::Narrator;
use crate::events::{Milestone, milestone, started_phase};
use crate::progress::ProgressMeter;
use crate::run::CueSource;
use crate::{Cue, Progress, RewindableRun, Run, RunError, Setup};

/// A preview at the tick at which a phase starts, with all that led up to it.
#[derive(Clone, Debug)]
pub struct RunAtPhase {
    pub rewindable: RewindableRun,
    /// A sentence that says what was forced, if the scene does not reach the phase by itself.
    pub forced: Option<String>,
}

impl RunAtPhase {
    /// Tries the scene as it is, then with other values of the variables that it tests, and last of
    /// all with a jump. Returns `None` if it is cancelled.
    pub fn play_to(
        project: &Project,
        mut setup: Setup,
        phase: &Symbol,
        progress: Progress<'_>,
    ) -> Option<Result<Self, RunError>> {
        let (Some(scene), true) =
            (phase.split().0, phase.kind == Kind::Phase && project.declares(phase))
        else {
            return Some(Err(EvalError::new(
                Scope::global(project).missing(&[Kind::Phase], &phase.id),
            )
            .into()));
        };
        setup.options.preview = Some(scene.into());
        let (meter, writers) = (ProgressMeter::new(progress), VariableWriters::of(project));
        let start = Run::new(project, setup).map_err(RunError::from);
        let mut rehearsal = match start
            .and_then(|start| SceneRehearsal::new(start, &scene.into(), None, &writers, &meter))
        {
            Ok(rehearsal) => rehearsal,
            Err(error) => return Some(Err(error)),
        };
        let name = Narrator(project).mention(phase);
        let Some((cues, at)) = route(&mut rehearsal, phase)? else {
            return Some(Err(EvalError::new(format!(
                "{name} cannot be reached, even by a jump, because its scene does not play"
            ))
            .into()));
        };
        let steps: Vec<_> =
            cues.iter().map(|cue| format!("`{}` at {}", cue.text, cue.at)).collect();
        let forced = (!steps.is_empty()).then(|| {
            format!(
                "The scene does not reach {name} by itself, so it was forced with {}.",
                steps.join(", ")
            )
        });
        let mut run = rehearsal.start;
        cues.into_iter().for_each(|cue| run.schedule_or_raise_error(cue, CueSource::Live));
        let mut rewindable = RewindableRun::new(run);
        while !rewindable.run().has_played(at) {
            rewindable.step();
            meter.check_cancelled(rewindable.run())?;
        }
        Some(Ok(Self { rewindable, forced }))
    }
}

/// The cues that lead to a phase, and the tick at which it then starts.
type Route = (Vec<Cue>, Ticks);

/// The outer `None` means that the search was cancelled, and the inner one that there is no route.
fn route(rehearsal: &mut SceneRehearsal<'_>, phase: &Symbol) -> Option<Option<Route>> {
    rehearsal.play_undisturbed()?;
    let usual = rehearsal.usual.clone();
    let (plain, ending) = rehearsal.play(usual.clone().into())?;
    if let Some(route) = route_in(&plain.run, phase) {
        return Some(Some(route));
    }
    let keeps_the_set_up = |conditions: &StartConditions| {
        (conditions.seed, conditions.clock) == (usual.seed, usual.clock)
    };
    let mut variations: Vec<_> =
        rehearsal.variations().into_iter().filter(keeps_the_set_up).collect();
    variations.sort_by_key(|conditions| conditions.values.len());
    let share = 1.0 / (variations.len() + 1) as f64;
    for conditions in variations {
        rehearsal.meter.add(share)?;
        if let Some(route) = route_in(&rehearsal.play(conditions.into())?.0.run, phase) {
            return Some(Some(route));
        }
    }
    let jump = |at| {
        let mut run = rehearsal.start.clone();
        let helps = plain.run.cues().filter(|cue| cue.at < at).cloned();
        let jump = Cue { at, text: format!("jump_to({})", phase.id).into() };
        helps.chain([jump]).for_each(|cue| run.schedule_or_raise_error(cue, CueSource::Live));
        while !run.has_played(at) {
            run.step();
        }
        route_in(&run, phase)
    };
    Some(jump(last_chance(&plain, ending, rehearsal, phase)).or_else(|| jump(Ticks::ZERO)))
}

fn route_in(run: &Run, phase: &Symbol) -> Option<Route> {
    let (scene, id) = (phase.split().0?, phase.split().1);
    let start = run
        .trace()
        .iter()
        .find(|entry| started_phase(&entry.event, scene).is_some_and(|started| **started == *id))?;
    Some((run.cues().filter(|cue| cue.at <= start.at).cloned().collect(), start.at))
}

/// The tick at which the scene skips the phase, ends or gets stuck.
fn last_chance(
    trial: &Trial,
    ending: RunEnding,
    rehearsal: &SceneRehearsal<'_>,
    phase: &Symbol,
) -> Ticks {
    let passing = trial.run.trace().iter().find(|entry| match milestone(&entry.event) {
        Some((scene, Milestone::PhaseSkipped(id))) => phase.split() == (Some(scene), id),
        Some((scene, Milestone::SceneEnded { .. })) => phase.split().0 == Some(scene),
        Some((
            _,
            Milestone::SceneStarted | Milestone::PhaseStarted(_) | Milestone::Line { .. },
        ))
        | None => false,
    });
    let report =
        trial.run.simulation().report(rehearsal.scene).filter(|_| ending == RunEnding::Stalled);
    let stuck = report.map(|report| trial.now() - report.idle() + Ticks::ONE);
    passing.map(|entry| entry.at).or(stuck).unwrap_or_default()
}
