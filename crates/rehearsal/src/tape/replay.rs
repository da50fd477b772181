//! State is never migrated: a tape follows an edit by being played again.

use greenroom_model::units::Ticks;
use greenroom_model::{FilePath, Project};

use super::{Breakpoint, Tape};
use crate::{Cue, Run, Setup, TakeRun};

/// All that a tape was made from.
#[derive(Clone, Debug)]
pub struct Replay {
    setup: Setup,
    take: Option<FilePath>,
    opening: Vec<Cue>,
    given: Vec<Cue>,
    breakpoints: Vec<Breakpoint>,
    now: Ticks,
    furthest: Ticks,
}

impl Replay {
    pub(super) fn of(tape: &Tape) -> Self {
        let run = tape.run();
        Self {
            setup: run.setup().clone(),
            take: run.take.clone(),
            opening: run.cues_given(false).cloned().collect(),
            given: run.cues_given(true).cloned().collect(),
            breakpoints: tape.traps.iter().map(|trap| trap.point.clone()).collect(),
            now: tape.now(),
            furthest: tape.furthest(),
        }
    }

    /// The same run to the same length, wound to the same moment. A run of a take follows the
    /// take's file. `watch` sees each tick with the share that is done, and cancels with `None`;
    /// that is also the result if this version cannot be played.
    pub fn play(
        self,
        project: &Project,
        mut watch: impl FnMut(&Run, f32) -> Option<()>,
    ) -> Option<Tape> {
        let file = self.take.as_ref().and_then(|path| project.file(path));
        let mut run = match file.and_then(|file| TakeRun::new(project, file, |_, _| {}).ok()) {
            Some(take) => take.into_run(),
            None => Run::with_project(project, self.setup, self.opening).ok()?,
        };
        run.take = self.take;
        self.given.into_iter().for_each(|cue| run.schedule_anyway(cue, true));
        let mut tape = Tape::new(run);
        while !tape.run().has_played(self.furthest) {
            tape.advance();
            watch(tape.run(), tape.now().0 as f32 / self.furthest.0.max(1) as f32)?;
        }
        tape.seek(self.now);
        tape.set_breakpoints(self.breakpoints);
        Some(tape)
    }
}
