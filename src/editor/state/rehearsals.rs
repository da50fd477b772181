//! The last rehearsal, and the breakpoints. Neither is saved with the project.

use std::collections::{BTreeSet, HashMap};
use std::task::Poll;

use egui::Context;
use greenroom_model::{FileKind, FilePath, Project};
use greenroom_rehearsal::Breakpoint;
use greenroom_rehearsal::rehearse::{RehearsalConfig, SceneResult, rehearse};

use crate::editor::job::Job;

/// The rehearsal that is running, the outcome of the last one, and the breakpoints.
#[derive(Default)]
pub struct Rehearsals {
    pub job: Option<Job<RehearsalOutcome>>,
    pub last: Option<RehearsalOutcome>,
    pub hides_coverage: bool,
    pub breakpoints: BTreeSet<Breakpoint>,
}

/// What a finished rehearsal found.
pub struct RehearsalOutcome {
    pub config: RehearsalConfig,
    /// The version that was rehearsed.
    pub project: Project,
    pub scenes: Vec<SceneResult>,
    /// For each scene and item, the number of runs that reached the item and the number of all
    /// runs.
    coverage: HashMap<String, HashMap<String, (usize, usize)>>,
}

impl Rehearsals {
    pub fn begin(&mut self, ctx: &Context, project: &Project, config: RehearsalConfig) {
        let project = project.clone();
        self.job = Some(Job::start(ctx, move |progress| {
            let scenes = rehearse(&project, &config, &|share| progress.report(share))?;
            let coverage = scenes.iter().filter_map(|(scene, report)| {
                let report = report.as_ref().ok()?;
                let items = report
                    .coverage
                    .iter()
                    .map(|own| (own.item.split().1.to_owned(), (own.runs, report.runs)));
                Some((scene.to_string(), items.collect()))
            });
            Some(RehearsalOutcome { coverage: coverage.collect(), config, project, scenes })
        }));
    }

    pub fn update(&mut self) {
        if let Poll::Ready(Some(outcome)) = Job::finish(&mut self.job) {
            (self.last, self.hides_coverage) = (Some(outcome), false);
        }
    }

    pub fn coverage(&self, file: &FilePath, id: &str) -> Option<(usize, usize)> {
        let last = self
            .last
            .as_ref()
            .filter(|_| !self.hides_coverage && file.kind() == FileKind::Scene)?;
        last.coverage.get(file.id())?.get(id).copied()
    }

    pub fn is_outdated(&self, project: &Project) -> bool {
        self.last.as_ref().is_some_and(|last| !last.project.is_same(project))
    }

    pub fn stops_at(&self, file: &FilePath, id: &str) -> bool {
        let is_it = |point: &Breakpoint| matches!(point, Breakpoint::Item(item) if item.split() == (Some(file.id()), id));
        self.breakpoints.iter().any(is_it)
    }
}
