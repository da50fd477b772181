//! How a playback follows the project's edits.

use std::task::Poll;

use egui::Context;
use greenroom_director::handles::ActorIx;
use greenroom_model::{FileKind, Project};
use greenroom_rehearsal::{Replay, RewindableRun};

use super::Playback;
use crate::editor::job::Job;
use crate::editor::state::score_history::{self, ScoreHistory};

impl Playback {
    /// Starts a replay if the project has changed, and shows the result of one that has finished.
    pub(super) fn follow_edits(&mut self, ctx: &Context, project: &Project) {
        if !self.project.as_ref().is_some_and(|asked| asked.is_same(project)) {
            self.project = Some(project.clone());
            let whole = self.replayed.take().filter(|_| self.rewindable.lost_path().is_some());
            let old =
                self.replayed.insert(whole.unwrap_or_else(|| self.rewindable.replay())).clone();
            self.replay =
                Some(replay(ctx, &self.rewindable, old, project, self.score_history.watched));
            self.is_scrubbed = false;
        }
        match Job::finish(&mut self.replay) {
            Poll::Ready(Some((mut rewindable, score_history))) => {
                if self.is_scrubbed {
                    rewindable.seek(self.now().min(rewindable.furthest()));
                }
                let (was_over, is_lost) = (self.is_over(), rewindable.lost_path().is_some());
                (self.rewindable, self.score_history, self.narrated) =
                    (rewindable, score_history, 0);
                self.transcript.clear();
                self.before.clear();
                self.narrate();
                self.has_new_choice |= is_lost;
                // Play must not run on while the user reads why the replay has stopped.
                self.is_playing &= (!is_lost || self.is_waiting()) && (was_over || !self.is_over());
            }
            Poll::Pending | Poll::Ready(None) => {}
        }
    }
}

/// Plays the same set-up and cues in another version of the project, up to the same moment. It
/// gives nothing if that version cannot be played, and the old run then goes on.
fn replay(
    ctx: &Context,
    old: &RewindableRun,
    replay: Replay,
    project: &Project,
    watched: Option<ActorIx>,
) -> Job<(RewindableRun, ScoreHistory)> {
    let (project, now) = (project.clone(), old.now());
    let watched = watched.map(|actor| old.run().program().names.actors.id(actor).clone());
    let scene = old.run().setup().options.preview.clone();
    Job::start(ctx, move |progress| {
        let scene = scene.and_then(|id| project.file_with_id(FileKind::Scene, id.as_str()));
        if scene.is_some_and(|scene| scene.errors().next().is_some()) {
            return None;
        }
        let mut score_history = ScoreHistory::default();
        let rewindable = replay.play(&project, |run, share| {
            if run.has_played(now - score_history::WINDOW) {
                score_history.watched =
                    watched.as_ref().and_then(|id| run.program().names.actors.find(id));
                score_history.record(run.simulation().world());
            }
            progress.report(share)
        })?;
        Some((rewindable, score_history))
    })
}
