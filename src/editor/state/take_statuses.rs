//! Plays the takes again after each edit, one after another, in the background.

use std::collections::HashMap;
use std::sync::mpsc;

use egui::Context;
use greenroom_model::{FileKind, FilePath, Project};
use greenroom_rehearsal::{TakeResult, TakeTester};

use crate::editor::job::{Job, Progress};

/// The seconds without an edit after which the takes are played. Each key is an edit.
const DEBOUNCE_SECONDS: f64 = 0.4;
/// The seconds within which a new result is shown, so that many results share one frame.
const SHOWN_WITHIN: f32 = 0.2;

/// Whether a take passed, in one version of the project.
pub struct TakeStatus {
    pub result: TakeResult,
    tested: Project,
}

/// The latest status of every take.
#[derive(Default)]
pub struct TakeStatuses {
    take_statuses: HashMap<FilePath, TakeStatus>,
    latest: Option<(Project, Testing)>,
}

/// How far the latest version of the project has been judged.
enum Testing {
    /// The version came at this time.
    Due(f64),
    Begun {
        _job: Job<()>,
        results: mpsc::Receiver<(FilePath, TakeResult)>,
    },
}

impl TakeStatus {
    pub fn is_of(&self, project: &Project) -> bool {
        self.tested.is_same(project)
    }
}

impl TakeStatuses {
    /// A take's latest status, which may be of an earlier version of the project.
    pub fn of(&self, take: &FilePath) -> Option<&TakeStatus> {
        self.take_statuses.get(take)
    }

    pub fn update(&mut self, ctx: &Context, project: &Project) {
        let now = ctx.input(|input| input.time);
        let testing = match self.latest.take().filter(|(latest, _)| latest.is_same(project)) {
            None => {
                self.take_statuses.retain(|take, _| project.file(take).is_some());
                Testing::Due(now)
            }
            Some((_, Testing::Due(since))) if now >= since + DEBOUNCE_SECONDS => {
                self.begin(ctx, project)
            }
            Some((_, testing)) => testing,
        };
        match &testing {
            Testing::Due(since) if project.files_of(FileKind::Take).next().is_some() => {
                ctx.request_repaint_after_secs((since + DEBOUNCE_SECONDS - now) as f32)
            }
            Testing::Due(_) => {}
            Testing::Begun { results, .. } => {
                let status =
                    |(take, result)| (take, TakeStatus { result, tested: project.clone() });
                self.take_statuses.extend(results.try_iter().map(status));
            }
        }
        self.latest = Some((project.clone(), testing));
    }

    fn begin(&self, ctx: &Context, project: &Project) -> Testing {
        let mut takes = Vec::from_iter(project.files_of(FileKind::Take).cloned());
        // Failing and new takes go first, since the user is likely waiting for those.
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
        Testing::Begun { _job: Job::start(ctx, work), results }
    }
}
