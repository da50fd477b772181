//! The last rehearsal, and the breakpoints. Neither is saved with the project.

use std::collections::{BTreeSet, HashMap};
use std::task::Poll;

use egui::Context;
use greenroom_model::{FileKind, FilePath, Project, ProjectFile};
use greenroom_rehearsal::Breakpoint;
use greenroom_rehearsal::quest::{QuestConfig, QuestReport, QuestResult, rehearse_quests};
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

/// The scenes and the quests to rehearse.
#[derive(Clone, Debug, Default)]
pub struct RehearsalPlan {
    pub scenes: Option<RehearsalConfig>,
    pub quests: Option<QuestConfig>,
}

impl RehearsalPlan {
    pub fn everything(seed: u64) -> Self {
        Self {
            scenes: Some(RehearsalConfig { seed, ..RehearsalConfig::default() }),
            quests: Some(QuestConfig { seed, ..QuestConfig::default() }),
        }
    }

    pub fn seed(&self) -> u64 {
        let of_quests = self.quests.as_ref().map(|config| config.seed);
        self.scenes.as_ref().map(|config| config.seed).or(of_quests).unwrap_or_default()
    }

    pub fn of_quest(quest: &FilePath, seed: u64) -> Self {
        let config = QuestConfig { quest: Some(quest.id().into()), seed, ..QuestConfig::default() };
        Self { scenes: None, quests: Some(config) }
    }
}

/// What a finished rehearsal found.
pub struct RehearsalOutcome {
    pub plan: RehearsalPlan,
    /// The version that was rehearsed.
    pub project: Project,
    pub scenes: Vec<SceneResult>,
    pub quests: Vec<QuestResult>,
    /// For each scene and item, the number of runs that reached the item and the number of all
    /// runs.
    coverage: HashMap<String, HashMap<String, (usize, usize)>>,
}

impl Rehearsals {
    pub fn begin(&mut self, ctx: &Context, project: &Project, plan: RehearsalPlan) {
        let project = project.clone();
        self.job = Some(Job::start(ctx, move |progress| {
            let (mut scenes, mut quests) = (Vec::new(), Vec::new());
            let part = if plan.scenes.is_some() && plan.quests.is_some() { 0.5 } else { 1.0 };
            if let Some(config) = &plan.scenes {
                scenes = rehearse(&project, config, &|share| progress.report(part * share))?;
            }
            if let Some(config) = &plan.quests {
                let report = |share: f32| progress.report(1.0 - part + part * share);
                quests = rehearse_quests(&project, config, &report)?;
            }
            let coverage = scenes.iter().filter_map(|(scene, report)| {
                let report = report.as_ref().ok()?;
                let items = report
                    .coverage
                    .iter()
                    .map(|own| (own.item.split().1.to_owned(), (own.runs, report.runs)));
                Some((scene.to_string(), items.collect()))
            });
            Some(RehearsalOutcome { coverage: coverage.collect(), plan, project, scenes, quests })
        }));
    }

    pub fn update(&mut self, project: &Project) {
        if let Poll::Ready(Some(outcome)) = Job::finish(&mut self.job) {
            (self.last, self.hides_coverage) = (Some(outcome), false);
        }
        // A take that is added or changed makes no difference to the results.
        if let Some(last) = self.last.as_mut().filter(|last| !last.project.is_same(project)) {
            let mut new = files_but_takes(project);
            let is_kept = |old: &ProjectFile| new.next().is_some_and(|new| old.is_same(new));
            if files_but_takes(&last.project).all(is_kept) && new.next().is_none() {
                last.project = project.clone();
            }
        }
    }

    pub fn coverage(&self, file: &FilePath, id: &str) -> Option<(usize, usize)> {
        let last = self
            .last
            .as_ref()
            .filter(|_| !self.hides_coverage && file.kind() == FileKind::Scene)?;
        last.coverage.get(file.id())?.get(id).copied()
    }

    /// The report that is painted on a quest's flow graph.
    pub fn painted(&self, quest: &FilePath) -> Option<&QuestReport> {
        let last = self.last.as_ref().filter(|_| !self.hides_coverage)?;
        last.quests.iter().find(|(id, _)| id.as_str() == quest.id())?.1.as_ref().ok()
    }

    pub fn is_outdated(&self, project: &Project) -> bool {
        self.last.as_ref().is_some_and(|last| !last.project.is_same(project))
    }

    pub fn stops_at(&self, file: &FilePath, id: &str) -> bool {
        let is_it = |point: &Breakpoint| matches!(point, Breakpoint::Item(item) if item.split() == (Some(file.id()), id));
        self.breakpoints.iter().any(is_it)
    }
}

fn files_but_takes(project: &Project) -> impl Iterator<Item = &ProjectFile> {
    project.files().filter(|file| file.path().kind() != FileKind::Take)
}
