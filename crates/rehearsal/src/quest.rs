//! Rehearses a whole quest: explores everything that a player can do, and reports the endings, the
//! dead ends, and what is never reached.
//!
//! The search plays the real director, and each of its states is a moment of a simulation. Three
//! things keep it small:
//!
//! - The project's [outline](outline) is cut down to the [slice](slice) that can affect the goals.
//!   Only the actors of that slice are simulated.
//! - Moments are [merged](outlook) if all that could still affect a goal is the same in both.
//! - The player kills, and the game changes a variable, only shortly before that can matter.
//!
//! Each playthrough is then [played again](playthrough) in the whole world before it is reported.

mod blockers;
mod dead_ends;
mod expectation;
mod exploration;
mod facts;
mod findings;
mod game_moves;
mod items;
mod moves;
mod outline;
mod outlook;
mod paths;
mod playing;
mod playthrough;
mod prospects;
mod reach;
mod reading;
mod report;
mod search;
mod setting;
mod slice;
mod slicing;
mod takes;
mod travel;
mod waiting;
mod wording;

use greenroom_model::definitions::{Quest, Take};
use greenroom_model::ids::QuestId;
use greenroom_model::{FileKind, Project, ProjectFile};
use rayon::prelude::*;

use crate::progress::ProgressMeter;
use crate::{Progress, Run, RunError, Setup};
pub(crate) use expectation::{Possibility, possibility};
use exploration::Exploration;
use outline::Outline;
pub use report::{
    Playthrough, QuestFinding, QuestFindingKind, QuestReport, QuestWarning, QuestWarningKind,
    ReachedEnding, SearchLimit,
};

/// Which quests to rehearse, and how.
#[derive(Clone, Debug)]
pub struct QuestConfig {
    /// The default is every quest that has stages.
    pub quest: Option<QuestId>,
    /// The search begins where this take ends, and not in a fresh world.
    pub take: Option<Take>,
    pub seed: u64,
    /// The search of one quest stops at about this many states.
    pub states: usize,
}

impl Default for QuestConfig {
    fn default() -> Self {
        Self { quest: None, take: None, seed: 0, states: 300_000 }
    }
}

/// A quest, with its report or the reason why it cannot be played.
pub type QuestResult = (QuestId, Result<QuestReport, RunError>);

/// Rehearses quests on all threads of rayon's current pool, and lists them in the order of their
/// ids. Returns `None` if it is cancelled.
pub fn rehearse_quests(
    project: &Project,
    config: &QuestConfig,
    progress: Progress<'_>,
) -> Option<Vec<QuestResult>> {
    let quests = project.files_of(FileKind::Quest).filter(|file| match &config.quest {
        Some(wanted) => file.id() == wanted.as_str(),
        None => file.definition::<Quest>().is_none_or(|quest| !quest.stages.is_empty()),
    });
    let (quests, meter) = (Vec::from_iter(quests), ProgressMeter::new(progress));
    if quests.is_empty() {
        return Some(Vec::new());
    }
    let mut origin = origin(project, config);
    if let (Ok(run), Some(take)) = (&mut origin, &config.take) {
        while !run.has_played(take.seconds.ticks() + run.take_delay()) {
            run.step();
            meter.check_cancelled(run)?;
        }
    }
    let prepared = origin.map(|run| (Outline::of(project, run.simulation(), None), run));
    let share = 1.0 / quests.len() as f64;
    let rehearse_one = |file: &&ProjectFile| {
        let needed = project.with_dependencies(std::slice::from_ref(file.path()));
        let is_own = |other: &&ProjectFile| other.likely_quest() == Some(file.id());
        let mut files = needed.into_iter().chain(project.files_of(FileKind::Scene).filter(is_own));
        let report = match (&prepared, files.find(|own| own.has_errors())) {
            (Ok((outline, origin)), None) => {
                Ok(Exploration::new(file.id(), outline, origin, &meter)
                    .report(config.states, share)?)
            }
            (Err(error), _) => meter.add(share).map(|()| Err(error.clone()))?,
            (_, Some(broken)) => {
                meter.add(share).map(|()| Err(RunError::Broken(broken.path().clone())))?
            }
        };
        Some((file.id().into(), report))
    };
    quests.par_iter().map(rehearse_one).collect()
}

/// The run from which the search begins, before it has played its take.
fn origin(project: &Project, config: &QuestConfig) -> Result<Run, RunError> {
    // In a world with a part missing, a rehearsal would prove nothing.
    if let Some(broken) = project.files().find(|file| file.is_in_every_run() && file.has_errors()) {
        return Err(RunError::BrokenWorld(broken.path().clone()));
    }
    Ok(match &config.take {
        Some(take) => Run::of_take(project, take)?,
        None => Run::new(project, Setup { seed: config.seed, ..Setup::default() })?,
    })
}
