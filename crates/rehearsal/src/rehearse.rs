//! Interruption testing: plays a scene many times while doing to it what players do.
//!
//! A scene is first played undisturbed, and then from other [openings](plan::Opening). Those that
//! reach new phases are the trunks, from which the disturbed runs branch off. Every run is planned
//! from the seed before any thread sees it, so the threads decide nothing.

mod disturbance;
mod finding;
mod plan;
mod play;
mod remedy;
mod report;
pub(crate) mod shortcut;
mod survey;
mod trial;
mod values;
mod whereabouts;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use greenroom_director::Event;
use greenroom_model::definitions::Take;
use greenroom_model::ids::SceneId;
use greenroom_model::{FileKind, Project};
use rayon::prelude::*;

use crate::progress::Meter;
use crate::{Cue, LinkedProject, Progress, Run, RunError, Setup};
pub use finding::{Finding, Trouble};
use play::Rehearsal;
pub use report::{Coverage, Ending, Report, Wait};
use survey::Writers;

/// What to rehearse.
#[derive(Clone, Debug, Default)]
pub struct Brief {
    /// Without it: every scene, or every scene that the take starts.
    pub scene: Option<SceneId>,
    /// The set-up to disturb, in place of the scene's preview.
    pub take: Option<Take>,
    /// For each scene. Without it, from 200 to 1,000, as the scene's size calls for.
    pub runs: Option<NonZeroUsize>,
    pub seed: u64,
}

/// A scene, and what came of rehearsing it or why it cannot be played.
pub type Rehearsed = (SceneId, Result<Report, RunError>);

/// Works on all threads of rayon's current pool. The scenes are in the order of their ids, and
/// `None` means that it was cancelled.
pub fn rehearse(
    project: &Project,
    brief: &Brief,
    progress: Progress<'_>,
) -> Option<Vec<Rehearsed>> {
    let (meter, writers) = (Meter::new(progress), Writers::of(project));
    let started = match &brief.take {
        Some(take) => started_by(project, take, &meter)?,
        None => BTreeSet::new(),
    };
    let scenes: Vec<SceneId> = match (&brief.scene, &brief.take) {
        (Some(scene), _) => vec![scene.clone()],
        (None, Some(take)) => started
            .iter()
            .chain(&take.preview)
            .cloned()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect(),
        (None, None) => project.files_of(FileKind::Scene).map(|file| file.id().into()).collect(),
    };
    let share = 1.0 / scenes.len() as f64;
    let linked = LinkedProject::from(project);
    // In a world with a part missing, a rehearsal would prove nothing.
    let broken = project.files().find(|file| file.is_in_every_run() && file.has_errors());
    let one = |scene: SceneId| {
        let take = brief.take.as_ref();
        let mut setup = take.map_or(Setup { seed: brief.seed, ..Setup::default() }, Setup::of);
        if !started.contains(&scene) {
            setup.options.preview = Some(scene.clone());
        }
        let length = take.map(|take| take.seconds.ticks()).filter(|_| started.contains(&scene));
        let start = Run::with_project(&linked, setup, take.into_iter().flat_map(Cue::all_of));
        let rehearsal = (start.map_err(RunError::from))
            .and_then(|start| {
                broken.map_or(Ok(start), |file| Err(RunError::BrokenWorld(file.path().clone())))
            })
            .and_then(|start| Rehearsal::new(start, &scene, length, &writers, &meter));
        let report = match rehearsal {
            Ok(rehearsal) => Ok(rehearsal.carry_out(brief, share)?),
            Err(error) => meter.add(share).map(|()| Err(error))?,
        };
        Some((scene, report))
    };
    scenes.into_par_iter().map(one).collect()
}

fn started_by(project: &Project, take: &Take, meter: &Meter<'_>) -> Option<BTreeSet<SceneId>> {
    let Ok(mut run) = Run::of_take(project, take) else { return Some(BTreeSet::new()) };
    while !run.has_played(take.seconds.ticks()) {
        run.step();
        meter.pulse(&run)?;
    }
    let started = run.trace().iter().filter_map(|entry| match &entry.event {
        Event::SceneStarted { scene } => Some((**scene).into()),
        _ => None,
    });
    Some(started.collect())
}
