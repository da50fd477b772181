//! Play from here: reaches a phase, a line or an option by simulating, with as few forced commands
//! as possible.

mod goal;
mod picks;

use greenroom_director::EvalError;
use greenroom_model::units::Ticks;
use greenroom_model::{Kind, Project, Scope, Symbol};

use super::plan::StartConditions;
use super::report::RunEnding;
use super::scene_rehearsal::SceneRehearsal;
use super::survey::Survey;
use super::trial::Trial;
use super::values::as_fragment;
use crate::Narrator;
use crate::events::{Milestone, milestone, started_phase};
use crate::progress::ProgressMeter;
use crate::run::CueSource;
use crate::{Cue, PlayerInput, Progress, RewindableRun, Run, RunError, Setup};
use goal::Goal;

/// How many picks are tried with the variables as they are, and with each set of other values.
const USUAL_BUDGET: usize = 2000;
const VARIATION_BUDGET: usize = 100;

/// A preview at the tick at which a phase, a line or an option starts, with all that led up to it.
#[derive(Clone, Debug)]
pub struct RunAtPhase {
    pub rewindable: RewindableRun,
    /// A sentence that says what was forced, if the scene does not reach the phase by itself.
    pub forced: Option<String>,
}

impl RunAtPhase {
    /// Tries the scene as it is, with whatever picks it takes. Then it tries other values of the
    /// variables that the scene tests, and last of all a jump. Returns `None` if it is cancelled.
    pub fn play_to(
        project: &Project,
        mut setup: Setup,
        item: &Symbol,
        progress: Progress<'_>,
    ) -> Option<Result<Self, RunError>> {
        let refuse = |reason: String| Some(Err(EvalError::new(reason).into()));
        let Some((scene, goal)) = item.split().0.zip(Goal::of(project, item)) else {
            return refuse(Scope::global(project).missing(&[item.kind], &item.id));
        };
        setup.options.preview = Some(scene.into());
        let (meter, survey) = (ProgressMeter::new(progress), Survey::of(project));
        let start = Run::new(project, setup).map_err(RunError::from);
        let mut rehearsal = match start
            .and_then(|start| SceneRehearsal::new(start, &scene.into(), None, &survey, &meter))
        {
            Ok(rehearsal) => rehearsal,
            Err(error) => return Some(Err(error)),
        };
        let has_choices = rehearsal.start.previews_a_choice();
        let exact = if goal.is_a_phase() { None } else { route_by_picks(&rehearsal, &goal)? };
        let is_exact = exact.is_some() || goal.is_a_phase();
        let found = match exact {
            Some(route) => Some(route),
            None if has_choices => route_by_picks(&rehearsal, &goal.whole_phase())?
                .or_else(|| jump(&rehearsal.start, [], Ticks::ZERO, &goal.phase)),
            None => route(&mut rehearsal, &goal.phase)?,
        };
        let Some((cues, at)) = found else {
            let name = Narrator(project).mention(&goal.phase);
            return refuse(format!(
                "{name} cannot be reached, even by a jump, because its scene does not play"
            ));
        };
        let mut notes = Vec::from_iter(forcing(project, &goal, &cues, has_choices));
        let mut run = rehearsal.start;
        cues.into_iter().for_each(|cue| run.schedule_or_raise_error(cue, CueSource::Live));
        let mut rewindable = RewindableRun::new(run);
        while !rewindable.run().has_played(at) {
            rewindable.step();
            meter.check_cancelled(rewindable.run())?;
        }
        if !is_exact {
            let noun = if item.kind == Kind::Option { "option" } else { "line" };
            let phase = Narrator(project).mention(&goal.phase);
            notes.push(format!("No way to that {noun} was found, so play starts at {phase}."));
        } else if goal.pick().is_some_and(|pick| rewindable.answer(&pick).is_ok()) {
            rewindable.step();
        }
        Some(Ok(Self { rewindable, forced: (!notes.is_empty()).then(|| notes.join(" ")) }))
    }
}

/// A sentence that lists the commands of a route, other than the player's picks.
fn forcing(project: &Project, goal: &Goal, cues: &[Cue], has_choices: bool) -> Option<String> {
    let forced = cues.iter().filter(|cue| PlayerInput::parse(&cue.text).is_none());
    let steps = Vec::from_iter(forced.map(|cue| format!("`{}` at {}", cue.text, cue.at)));
    let name = match goal.item.kind {
        _ if goal.is_a_phase() => Narrator(project).mention(&goal.phase),
        Kind::Option => "that option".to_owned(),
        _ => "that line".to_owned(),
    };
    let lead = match has_choices {
        true => format!("No picks were found that lead to {name}"),
        false => format!("The scene does not reach {name} by itself"),
    };
    (!steps.is_empty()).then(|| format!("{lead}, so it was forced with {}.", steps.join(", ")))
}

/// The other values that the scene's variables could have, the fewest changes first.
fn other_values(rehearsal: &SceneRehearsal<'_>) -> Vec<StartConditions> {
    let usual = &rehearsal.usual;
    let mut variations = rehearsal.variations();
    variations
        .retain(|conditions| (conditions.seed, conditions.clock) == (usual.seed, usual.clock));
    variations.sort_by_key(|conditions| conditions.values.len());
    variations
}

/// The outer `None` means that the search was cancelled, and the inner one that there is no route.
fn route_by_picks(rehearsal: &SceneRehearsal<'_>, goal: &Goal) -> Option<Option<Route>> {
    let plain = picks::search(rehearsal.start.clone(), goal, USUAL_BUDGET, rehearsal)?;
    if plain.is_some() {
        return Some(plain);
    }
    for conditions in other_values(rehearsal) {
        let (mut start, text) = (rehearsal.start.clone(), as_fragment(&conditions.values).into());
        start.schedule_or_raise_error(Cue { at: Ticks::ZERO, text }, CueSource::Live);
        if let Some(route) = picks::search(start, goal, VARIATION_BUDGET, rehearsal)? {
            return Some(Some(route));
        }
    }
    Some(None)
}

/// The route that gives the cues of `helps` up to a tick, and then jumps to the phase.
fn jump(
    start: &Run,
    helps: impl IntoIterator<Item = Cue>,
    at: Ticks,
    phase: &Symbol,
) -> Option<Route> {
    let (mut run, helps) = (start.clone(), helps.into_iter().filter(|cue| cue.at < at));
    let jump = Cue { at, text: format!("jump_to({})", phase.id).into() };
    helps.chain([jump]).for_each(|cue| run.schedule_or_raise_error(cue, CueSource::Live));
    while !run.has_played(at) {
        run.step();
    }
    route_in(&run, phase)
}

/// The cues that lead to a phase, and the tick at which it then starts.
type Route = (Vec<Cue>, Ticks);

/// The outer `None` means that the search was cancelled, and the inner one that there is no route.
fn route(rehearsal: &mut SceneRehearsal<'_>, phase: &Symbol) -> Option<Option<Route>> {
    rehearsal.play_undisturbed()?;
    let (plain, ending) = rehearsal.play(rehearsal.usual.clone().into())?;
    if let Some(route) = route_in(&plain.run, phase) {
        return Some(Some(route));
    }
    let variations = other_values(rehearsal);
    let share = 1.0 / (variations.len() + 1) as f64;
    for conditions in variations {
        rehearsal.meter.add(share)?;
        if let Some(route) = route_in(&rehearsal.play(conditions.into())?.0.run, phase) {
            return Some(Some(route));
        }
    }
    let jump = |at| jump(&rehearsal.start, plain.run.cues().cloned(), at, phase);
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
