//! Play from here: gets to a phase by simulating, with as little help as will do.

use greenroom_director::{Event, Mishap};
use greenroom_model::units::Ticks;
use greenroom_model::{Kind, Project, Scope, Symbol};

use super::plan::Opening;
use super::play::Rehearsal;
use super::report::Ending;
use super::survey::Writers;
use super::trial::Trial;
use crate::progress::Meter;
use crate::{Cue, Progress, Run, RunError, Setup, Tape};

/// A preview at the tick at which a phase starts, with all that led up to it.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub tape: Tape,
    /// If the scene does not get there by itself, a sentence that says what was done.
    pub forced: Option<String>,
}

impl Arrival {
    /// It tries the scene as it is, then with other values of the variables that it tests, and
    /// last of all a jump. `None` if it was cancelled.
    pub fn at(
        project: &Project,
        mut setup: Setup,
        phase: &Symbol,
        progress: Progress<'_>,
    ) -> Option<Result<Self, RunError>> {
        let (Some(scene), true) =
            (phase.split().0, phase.kind == Kind::Phase && project.declares(phase))
        else {
            return Some(Err(Mishap::new(
                Scope::global(project).missing(&[Kind::Phase], &phase.id),
            )
            .into()));
        };
        setup.options.preview = Some(scene.into());
        let (meter, writers) = (Meter::new(progress), Writers::of(project));
        let start = Run::new(project, setup).map_err(RunError::from);
        let mut rehearsal = match start
            .and_then(|start| Rehearsal::new(start, &scene.into(), None, &writers, &meter))
        {
            Ok(rehearsal) => rehearsal,
            Err(error) => return Some(Err(error)),
        };
        let name = project.name_of(phase);
        let Some((cues, at)) = route(&mut rehearsal, phase)? else {
            return Some(Err(Mishap::new(format!(
                "{name} cannot be reached, even by a jump: its scene does not play"
            ))
            .into()));
        };
        let steps: Vec<_> =
            cues.iter().map(|cue| format!("`{}` at {}", cue.text, cue.at)).collect();
        let forced = (!steps.is_empty()).then(|| {
            format!("{name} does not come by itself, so it was forced with {}.", steps.join(", "))
        });
        let mut run = rehearsal.start;
        cues.into_iter().for_each(|cue| run.schedule_anyway(cue, true));
        let mut tape = Tape::new(run);
        while !tape.run().has_played(at) {
            tape.step();
            meter.pulse(tape.run())?;
        }
        Some(Ok(Self { tape, forced }))
    }
}

/// The cues that lead to a phase, and the tick at which it then starts.
type Route = (Vec<Cue>, Ticks);

fn route(rehearsal: &mut Rehearsal<'_>, phase: &Symbol) -> Option<Option<Route>> {
    rehearsal.read_through()?;
    let usual = rehearsal.usual.clone();
    let (plain, ending) = rehearsal.play(usual.clone().into())?;
    if let Some(route) = route_in(&plain.run, phase) {
        return Some(Some(route));
    }
    let keeps_the_set_up =
        |opening: &Opening| (opening.seed, opening.clock) == (usual.seed, usual.clock);
    let mut openings: Vec<_> = rehearsal.openings().into_iter().filter(keeps_the_set_up).collect();
    openings.sort_by_key(|opening| opening.values.len());
    let share = 1.0 / (openings.len() + 1) as f64;
    for opening in openings {
        rehearsal.meter.add(share)?;
        if let Some(route) = route_in(&rehearsal.play(opening.into())?.0.run, phase) {
            return Some(Some(route));
        }
    }
    let jump = |at| {
        let mut run = rehearsal.start.clone();
        let helps = plain.run.cues().filter(|cue| cue.at < at).cloned();
        let jump = Cue { at, text: format!("jump_to({})", phase.id).into() };
        helps.chain([jump]).for_each(|cue| run.schedule_anyway(cue, true));
        while !run.has_played(at) {
            run.step();
        }
        route_in(&run, phase)
    };
    Some(jump(last_chance(&plain, ending, rehearsal, phase)).or_else(|| jump(Ticks::ZERO)))
}

fn route_in(run: &Run, phase: &Symbol) -> Option<Route> {
    let start = run.trace().iter().find(|entry| {
        matches!(&entry.event, Event::PhaseStarted { scene, phase: id } if phase.split() == (Some(scene), id))
    })?;
    Some((run.cues().filter(|cue| cue.at <= start.at).cloned().collect(), start.at))
}

/// The tick at which the scene passes a phase by, or gets no further.
fn last_chance(trial: &Trial, ending: Ending, rehearsal: &Rehearsal<'_>, phase: &Symbol) -> Ticks {
    let passing = trial.run.trace().iter().find(|entry| match &entry.event {
        Event::PhaseSkipped { scene, phase: id, .. } => phase.split() == (Some(scene), id),
        Event::SceneEnded { scene, .. } => phase.split().0 == Some(scene),
        _ => false,
    });
    let report =
        trial.run.simulation().report(rehearsal.scene).filter(|_| ending == Ending::Stalled);
    let stuck = report.map(|report| trial.now() - report.idle() + Ticks::ONE);
    passing.map(|entry| entry.at).or(stuck).unwrap_or_default()
}
