//! A problem that fails a rehearsal, with its explanation and its take.

use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::ids::SceneId;
use greenroom_model::units::Ticks;
use greenroom_model::{Edit, FilePath, Project, Symbol};

use super::scene_rehearsal::SceneRehearsal;
use crate::run::CueSource;
use crate::take_writing::take_file;
use crate::{Explanation, Run};

/// What went wrong in a finding.
#[derive(Clone, Debug, PartialEq)]
pub enum FindingKind {
    /// `phase` is `None` if the scene is stuck before its first phase, or between two repeats.
    Stall {
        phase: Option<Symbol>,
    },
    Error {
        message: String,
    },
    /// The scene ends by its own doing. `phase` is `None` if that is before its first phase.
    EndsEarly {
        phase: Option<Symbol>,
    },
    /// The scene never leaves a loop, of which `phase` is the first.
    EndlessLoop {
        phase: Symbol,
    },
    /// Another scene keeps one of the scene's actors for ever.
    NeverBegins,
}

impl FindingKind {
    /// The phase in which the problem shows.
    pub fn phase(&self) -> Option<&Symbol> {
        match self {
            Self::Stall { phase } | Self::EndsEarly { phase } => phase.as_ref(),
            Self::EndlessLoop { phase } => Some(phase),
            Self::Error { .. } | Self::NeverBegins => None,
        }
    }
}

/// A problem that a rehearsal found, with the simplest way to cause it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub scene: SceneId,
    pub kind: FindingKind,
    /// A sentence such as `The toll stalls in Crossing`.
    pub title: String,
    /// How many runs had this problem.
    pub runs: usize,
    /// The moment in the take at which the problem shows.
    pub at: Ticks,
    /// The steps that reproduce the problem: another time of day or seed, and each cue with its
    /// time.
    pub steps: Vec<String>,
    pub why: Explanation,
    /// What would usually fix the problem, in whole sentences.
    pub fix: String,
    /// A take that fails until the scene is fixed.
    pub take: Take,
}

impl Finding {
    /// The file for this finding's take, and the edit that writes it. There is no edit if the
    /// project has such a take already.
    pub fn save(&self, project: &Project) -> (FilePath, Option<Edit>) {
        let stem = match &self.kind {
            FindingKind::Stall { phase: Some(phase) } => {
                format!("{}_stalls_in_{}", self.scene, phase.split().1)
            }
            FindingKind::Stall { phase: None } => format!("{}_stalls", self.scene),
            FindingKind::Error { .. } => format!("{}_fails", self.scene),
            FindingKind::EndsEarly { .. } => format!("{}_ends_early", self.scene),
            FindingKind::EndlessLoop { .. } => format!("{}_loops", self.scene),
            FindingKind::NeverBegins => format!("{}_never_begins", self.scene),
        };
        take_file(&self.take, &stem, project)
    }
}

/// What is known about a finding before its take is written.
pub(super) struct Problem {
    pub kind: FindingKind,
    pub title: String,
    pub why: Explanation,
    pub fix: String,
    pub at: Ticks,
    pub expect: Vec<Expectation>,
    /// The length of the take.
    pub end: Ticks,
}

impl Problem {
    /// `run` has the set-up and the cues that cause the problem.
    pub fn shown_by(self, run: &Run, runs: usize, rehearsal: &SceneRehearsal<'_>) -> Finding {
        let Self { kind, title, why, fix, at, expect, end } = self;
        let (setup, usual) = (run.setup(), &rehearsal.usual);
        let hour = (setup.clock != usual.clock)
            .then(|| format!("start with the game clock at {}", setup.clock));
        let seed = (setup.seed != usual.seed).then(|| format!("use the seed {}", setup.seed));
        let cues = run.cues_from(CueSource::Live).map(|cue| format!("at {}: {}", cue.at, cue.text));
        let note = format!("Rehearse found this problem, which shows at {at}.");
        let take = Take {
            name: Some(title.clone()),
            note: Some(note.as_str().into()),
            expect,
            ..run.to_take(end)
        };
        let steps = hour.into_iter().chain(seed).chain(cues).collect();
        Finding { scene: rehearsal.id.clone(), kind, title, runs, at, steps, why, fix, take }
    }
}
