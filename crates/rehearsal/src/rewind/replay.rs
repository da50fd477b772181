//! A run follows an edit by being played again. Its state is never migrated.

use greenroom_model::units::Ticks;
use greenroom_model::{FilePath, Project};

use super::path::Path;
use super::retiming::Arrival;
use super::{Breakpoint, RewindableRun};
use crate::run::CueSource;
use crate::{Cue, Run, Setup, TakeRun};

/// Everything that is needed to play a [`RewindableRun`] again.
#[derive(Clone, Debug)]
pub struct Replay {
    setup: Setup,
    take: Option<FilePath>,
    initial_cues: Vec<Cue>,
    live_cues: Vec<Cue>,
    /// In a conversation, the live cues follow this path and not their ticks.
    path: Option<Path>,
    breakpoints: Vec<Breakpoint>,
    now: Ticks,
    furthest: Ticks,
}

impl Replay {
    pub(super) fn of(rewindable: &RewindableRun) -> Self {
        let run = rewindable.run();
        Self {
            setup: run.setup().clone(),
            take: run.take.clone(),
            initial_cues: run.cues_from(CueSource::Initial).cloned().collect(),
            live_cues: run.cues_from(CueSource::Live).cloned().collect(),
            path: Path::of(rewindable),
            breakpoints: rewindable.breakpoints.iter().map(|armed| armed.point.clone()).collect(),
            now: rewindable.now(),
            furthest: rewindable.furthest(),
        }
    }

    /// Plays the run to the same length, and rewinds it to the same moment. In a conversation, that
    /// is the same line or choice. A run of a take uses the take's current file. `on_tick` gets each
    /// tick and the finished share, and cancels by returning `None`. The result is also `None` if
    /// this version cannot be played.
    pub fn play(
        self,
        project: &Project,
        mut on_tick: impl FnMut(&Run, f32) -> Option<()>,
    ) -> Option<RewindableRun> {
        let file = self.take.as_ref().and_then(|path| project.file(path));
        let mut run = match file.and_then(|file| TakeRun::new(project, file, |_, _| {}).ok()) {
            Some(take) => take.into_run(),
            None => Run::with_project(project, self.setup, self.initial_cues).ok()?,
        };
        run.take = self.take;
        let mut rewindable = RewindableRun::new(run);
        let Arrival { now, lost } = match &self.path {
            Some(path) => path.follow(&mut rewindable, on_tick)?,
            None => {
                for cue in self.live_cues {
                    rewindable.run.schedule_or_raise_error(cue, CueSource::Live);
                }
                while !rewindable.run().has_played(self.furthest) {
                    rewindable.advance();
                    let share = rewindable.now().0 as f32 / self.furthest.0.max(1) as f32;
                    on_tick(rewindable.run(), share)?;
                }
                Arrival { now: self.now, lost: None }
            }
        };
        rewindable.seek(now);
        rewindable.lost_path = lost;
        rewindable.set_breakpoints(self.breakpoints);
        Some(rewindable)
    }
}
