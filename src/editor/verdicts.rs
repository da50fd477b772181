//! Plays the takes again after each edit, one after another, beside the UI thread.

use std::collections::HashMap;
use std::sync::mpsc;

use egui::Context;
use greenroom_model::{FileKind, FilePath, Project};
use greenroom_rehearsal::{TakeResult, TakeTester};

use super::job::{Job, Progress};

/// How long the project must be left alone first, in seconds. Each key is an edit.
const LULL: f64 = 0.4;
/// How soon a new verdict is shown, in seconds. Many then share one frame.
const SHOWN_WITHIN: f32 = 0.2;

pub struct Verdict {
    pub result: TakeResult,
    judged: Project,
}

#[derive(Default)]
pub struct Verdicts {
    verdicts: HashMap<FilePath, Verdict>,
    latest: Option<(Project, Judging)>,
}

/// How far the latest version of the project has been judged.
enum Judging {
    /// The version came at this time.
    Due(f64),
    Begun {
        _job: Job<()>,
        results: mpsc::Receiver<(FilePath, TakeResult)>,
    },
}

impl Verdict {
    pub fn is_of(&self, project: &Project) -> bool {
        self.judged.is_same(project)
    }
}

impl Verdicts {
    /// The last that was reached, which may be of an earlier version.
    pub fn of(&self, take: &FilePath) -> Option<&Verdict> {
        self.verdicts.get(take)
    }

    pub fn update(&mut self, ctx: &Context, project: &Project) {
        let now = ctx.input(|input| input.time);
        let judging = match self.latest.take().filter(|(latest, _)| latest.is_same(project)) {
            None => {
                self.verdicts.retain(|take, _| project.file(take).is_some());
                Judging::Due(now)
            }
            Some((_, Judging::Due(since))) if now >= since + LULL => self.begin(ctx, project),
            Some((_, judging)) => judging,
        };
        match &judging {
            Judging::Due(since) if project.files_of(FileKind::Take).next().is_some() => {
                ctx.request_repaint_after_secs((since + LULL - now) as f32)
            }
            Judging::Due(_) => {}
            Judging::Begun { results, .. } => {
                let verdict = |(take, result)| (take, Verdict { result, judged: project.clone() });
                self.verdicts.extend(results.try_iter().map(verdict));
            }
        }
        self.latest = Some((project.clone(), judging));
    }

    fn begin(&self, ctx: &Context, project: &Project) -> Judging {
        let mut takes = Vec::from_iter(project.files_of(FileKind::Take).cloned());
        // One that fails is likely what is being fixed, and one that is new is being waited for.
        takes.sort_by_cached_key(|take| {
            self.of(take.path()).is_some_and(|last| last.result.failures().is_empty())
        });
        let ((sender, results), project, window) = (mpsc::channel(), project.clone(), ctx.clone());
        let work = move |progress: &Progress| {
            let tester = TakeTester::new(&project);
            takes.iter().try_for_each(|take| {
                let result = tester.test(take, |_| progress.report(0.0))?;
                sender.send((take.path().clone(), result)).ok()?;
                window.request_repaint_after_secs(SHOWN_WITHIN);
                Some(())
            })
        };
        Judging::Begun { _job: Job::start(ctx, work), results }
    }
}
