//! Interruption testing: plays a scene many times while doing to it what players do.
//!
//! A scene is first played undisturbed, then from other [start conditions](plan::StartConditions),
//! and then with other picks at its choices. The runs that reach new phases become base runs, from
//! which the disturbed runs branch off. Every run is planned from the seed and from finished runs
//! before any thread plays it, so the results do not depend on the threads.

mod advice;
mod analysis;
mod casting;
mod crowd;
mod diagnosis;
mod disturbance;
mod early_end;
mod exploration;
mod finding;
mod holdup;
mod lead_up;
mod listeners;
mod loops;
pub(crate) mod places;
mod plan;
pub(crate) mod play_from_here;
mod player_moves;
mod relevance;
mod remedy;
mod report;
mod scene_rehearsal;
mod set_ups;
mod sites;
mod survey;
mod symptom;
mod tested;
mod trial;
mod triggering;
mod values;
mod warning;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use greenroom_director::Event;
use greenroom_model::definitions::Take;
use greenroom_model::ids::SceneId;
use greenroom_model::{FileKind, Project};
use rayon::prelude::*;

use crate::progress::ProgressMeter;
use crate::{LinkedProject, Progress, Run, RunError, Setup};
use crowd::Crowd;
pub use finding::{Finding, FindingKind};
pub use report::{Coverage, RehearsalReport, RunEnding, SceneWait};
use set_ups::SceneJob;
use survey::Survey;
pub use warning::{Warning, WarningKind};

/// What to rehearse.
#[derive(Clone, Debug, Default)]
pub struct RehearsalConfig {
    /// The default is every scene, or every scene that the take starts.
    pub scene: Option<SceneId>,
    /// The set-up to disturb, in place of the scene's preview.
    pub take: Option<Take>,
    /// How often to play each scene. The default is from 200 to 1,000, by the scene's size.
    pub runs: Option<NonZeroUsize>,
    pub seed: u64,
}

/// A scene, with its report or the reason why it cannot be played.
pub type SceneResult = (SceneId, Result<RehearsalReport, RunError>);

/// Rehearses scenes on all threads of rayon's current pool, and lists them in the order of their
/// ids. Returns `None` if it is cancelled.
pub fn rehearse(
    project: &Project,
    config: &RehearsalConfig,
    progress: Progress<'_>,
) -> Option<Vec<SceneResult>> {
    let (meter, survey) = (ProgressMeter::new(progress), Survey::of(project));
    let started = match &config.take {
        Some(take) => started_by(project, take, &meter)?,
        None => BTreeSet::new(),
    };
    let scenes: Vec<SceneId> = match (&config.scene, &config.take) {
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
    let (linked, crowd) = (LinkedProject::from(project), Crowd::of(project));
    // In a world with a part missing, a rehearsal would prove nothing.
    let broken = project.files().find(|file| file.is_in_every_run() && file.has_errors());
    let fixed = config.take.as_ref().map(|take| {
        crate::take_timing::with_fixed_times(&linked, &Setup::of(take), take)
            .unwrap_or(std::borrow::Cow::Borrowed(take))
    });
    let rehearse_one = |scene: SceneId| {
        let take = fixed.as_deref();
        let mut setup = take.map_or(Setup { seed: config.seed, ..Setup::default() }, Setup::of);
        if !started.contains(&scene) {
            setup.options.preview = Some(scene.clone());
        }
        let length = take.map(|take| take.seconds.ticks()).filter(|_| started.contains(&scene));
        let job = SceneJob { scene: &scene, setup, length, config, survey: &survey, meter: &meter };
        let report = match (job.start(&linked), broken) {
            (Err(error), _) => Err(error),
            (Ok(_), Some(file)) => Err(RunError::BrokenWorld(file.path().clone())),
            (Ok(start), None) => job.rehearse(&start, &linked, &crowd, share)?,
        };
        if report.is_err() {
            meter.add(share)?;
        }
        Some((scene, report))
    };
    scenes.into_par_iter().map(rehearse_one).collect()
}

/// The scenes that a take starts when nothing disturbs it.
fn started_by(
    project: &Project,
    take: &Take,
    meter: &ProgressMeter<'_>,
) -> Option<BTreeSet<SceneId>> {
    let Ok(mut run) = Run::of_take(project, take) else { return Some(BTreeSet::new()) };
    while !run.has_played(take.seconds.ticks() + run.take_delay()) {
        run.step();
        meter.check_cancelled(&run)?;
    }
    let started = run.trace().iter().filter_map(|entry| {
        let (Event::SceneStarted { scene } | Event::SceneWaiting { scene, .. }) = &entry.event
        else {
            return None;
        };
        Some((**scene).into())
    });
    Some(started.collect())
}
