//! Plays the takes again after each edit, one at a time, beside the UI thread.

use std::collections::HashMap;
use std::task::Poll;

use egui::Context;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, FilePath, Project};
use greenroom_rehearsal::TakeRun;

use super::job::{Job, Progress};

/// How long the project must be left alone first, in seconds. Each key is an edit.
const LULL: f64 = 0.4;

pub struct Verdict {
    /// Each with its moment.
    pub failures: Vec<(Ticks, String)>,
    judged: Project,
}

#[derive(Default)]
pub struct Verdicts {
    verdicts: HashMap<FilePath, Verdict>,
    /// The version that is being judged, and when it came.
    latest: Option<(Project, f64)>,
    job: Option<Job<(FilePath, Verdict)>>,
}

impl Verdict {
    pub fn is_of(&self, project: &Project) -> bool {
        self.judged.is_same(project)
    }

    fn reach(project: Project, take: &FilePath, progress: &Progress) -> Option<Self> {
        let failures = match TakeRun::new(&project, project.file(take)?, |_, _| {}) {
            Ok(mut run) => {
                while !run.is_over() {
                    run.step();
                    progress.report(0.0)?;
                }
                run.failures().iter().map(|failure| (failure.at(), failure.to_string())).collect()
            }
            Err(error) => vec![(Ticks::ZERO, error.to_string())],
        };
        Some(Self { failures, judged: project })
    }
}

impl Verdicts {
    /// The last that was reached, which may be of an earlier version.
    pub fn of(&self, take: &FilePath) -> Option<&Verdict> {
        self.verdicts.get(take)
    }

    pub fn update(&mut self, ctx: &Context, project: &Project) {
        let now = ctx.input(|input| input.time);
        if !self.latest.as_ref().is_some_and(|(latest, _)| latest.is_same(project)) {
            (self.latest, self.job) = (Some((project.clone(), now)), None);
            self.verdicts.retain(|take, _| project.file(take).is_some());
        }
        if let Poll::Ready(Some((take, verdict))) = Job::finish(&mut self.job) {
            self.verdicts.insert(take, verdict);
        }
        let (None, Some((_, since))) = (&self.job, &self.latest) else { return };
        // One that fails is likely what is being mended, and one that is new is being waited for.
        let due = project.files_of(FileKind::Take).map(|file| (file.path(), self.of(file.path())));
        let due = due.filter(|(_, last)| !last.is_some_and(|last| last.is_of(project)));
        let next = due.min_by_key(|(_, last)| last.is_some_and(|last| last.failures.is_empty()));
        match next {
            Some(_) if now < since + LULL => {
                ctx.request_repaint_after_secs((since + LULL - now) as f32)
            }
            Some((take, _)) => {
                let (take, project) = (take.clone(), project.clone());
                let judge = move |progress: &Progress| {
                    Some((take.clone(), Verdict::reach(project, &take, progress)?))
                };
                self.job = Some(Job::start(ctx, judge));
            }
            None => {}
        }
    }
}
