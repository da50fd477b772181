mod json;
mod quest;
mod scene;

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::definitions::Take;
use greenroom_model::ids::{QuestId, SceneId};
use greenroom_model::{Edit, FileKind, FilePath, History, Project};
use greenroom_rehearsal::RunError;
use greenroom_rehearsal::quest::{QuestConfig, rehearse_quests};
use greenroom_rehearsal::rehearse::{RehearsalConfig, rehearse};
use serde_json::Value;

use super::folder::{begin, warn_if_unfinished};
use super::problems;
use super::{CommandError, CommandResult, Status, file_by_id, numbers, print_message, progress};
use quest::RehearsedQuest;
use scene::RehearsedScene;

/// Interrupt scenes as players do, explore every way through quests, and report where they get stuck
#[derive(clap::Args)]
pub struct RehearseArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Rehearse only this scene [default: every scene, or every scene that the take starts]
    #[arg(long, value_name = "ID")]
    scene: Option<String>,
    /// Explore only this quest [default: every quest that has stages, unless a scene or a take is given]
    #[arg(long, value_name = "ID")]
    quest: Option<String>,
    /// Leave the quests out
    #[arg(long, conflicts_with = "quest")]
    scenes_only: bool,
    /// Start from this take, instead of from a fresh world
    #[arg(long, value_name = "ID")]
    take: Option<String>,
    /// Play each scene this many times [default: 200 to 1000, depending on the scene's size]
    #[arg(long, value_name = "NUMBER", value_parser = numbers::runs, allow_negative_numbers = true)]
    runs: Option<NonZeroUsize>,
    /// Stop exploring a quest at about this many states
    #[arg(long, value_name = "NUMBER", default_value_t = QuestConfig::default().states)]
    #[arg(value_parser = numbers::states, allow_negative_numbers = true)]
    states: usize,
    /// The number that decides what is left to chance; the same seed gives the same results
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    #[arg(value_parser = numbers::seed, allow_negative_numbers = true)]
    seed: u64,
    /// Save each finding as a take, which is a test that fails until the fault is fixed
    #[arg(long)]
    save: bool,
    /// Print the report as a JSON array, with an object for each scene and then for each quest
    #[arg(long)]
    json: bool,
}

/// The reports on all that could be rehearsed.
#[derive(Default)]
struct Reports {
    scenes: Vec<RehearsedScene>,
    quests: Vec<RehearsedQuest>,
    /// The files that were played, or that were to be.
    played: Vec<FilePath>,
    /// Why each of the other scenes and quests was not rehearsed.
    refusals: Vec<String>,
}

impl RehearseArgs {
    pub fn execute(self) -> CommandResult {
        let folder = Folder::open(&self.project)?;
        // The lock is not held while the scenes play, which may take minutes.
        if self.save {
            begin(&folder)?;
        } else {
            warn_if_unfinished(&folder);
        }
        let project = folder.load()?;
        let mut reports = self.rehearse(&project)?;
        reports.played.push(FilePath::project());
        let is_playable = problems::check_all_playable(&project, &reports.played);
        reports.refusals.iter().for_each(print_message);
        // What was found is printed even if it cannot be saved.
        let saved = if self.save { reports.save(&folder, project) } else { Ok(()) };
        reports.print(self.json)?;
        saved.map(|()| Status::success_if(is_playable && reports.is_success()))
    }

    fn rehearse(&self, project: &Project) -> Result<Reports, CommandError> {
        let file = |kind, id: &Option<String>| {
            id.as_ref().map(|id| file_by_id(project, kind, id)).transpose()
        };
        let (scene, quest) =
            (file(FileKind::Scene, &self.scene)?, file(FileKind::Quest, &self.quest)?);
        let take = file(FileKind::Take, &self.take)?;
        if let Some(file) = take.filter(|file| file.errors().next().is_some()) {
            problems::check_playable(project, file.path());
            return Err(RunError::Broken(file.path().clone()).into());
        }
        let played = Vec::from_iter(take.map(|file| file.path().clone()));
        let mut reports = Reports { played, ..Reports::default() };
        let take = take.and_then(|file| file.definition::<Take>()).map(|take| (**take).clone());
        let is_everything = scene.is_none() && take.is_none() && !self.scenes_only;
        if scene.is_some() || quest.is_none() {
            let scene = self.scene.as_deref().map(SceneId::from);
            let (take, runs, seed) = (take.clone(), self.runs, self.seed);
            reports.add_scenes(project, &RehearsalConfig { scene, take, runs, seed });
        }
        if quest.is_some() || is_everything {
            let quest = self.quest.as_deref().map(QuestId::from);
            let (seed, states) = (self.seed, self.states);
            reports.add_quests(project, &QuestConfig { quest, take, seed, states });
        }
        Ok(reports)
    }
}

impl Reports {
    fn add_scenes(&mut self, project: &Project, config: &RehearsalConfig) {
        let results =
            progress::with_bar("Rehearsing scenes", |progress| rehearse(project, config, progress));
        if results.is_empty() {
            print_message(match config.take {
                Some(_) => "The take starts no scene.",
                None => "The project has no scenes.",
            });
        }
        for (scene, result) in results {
            let file = project.file_with_id(FileKind::Scene, scene.as_str());
            self.played.extend(file.map(|file| file.path().clone()));
            match result {
                Ok(report) => self.scenes.push(RehearsedScene { scene, report, files: Vec::new() }),
                Err(error) => self.refuse(scene, &error),
            }
        }
    }

    fn add_quests(&mut self, project: &Project, config: &QuestConfig) {
        let results = progress::with_bar("Exploring quests", |progress| {
            rehearse_quests(project, config, progress)
        });
        for (quest, result) in results {
            let file = project.file_with_id(FileKind::Quest, quest.as_str());
            self.played.extend(file.map(|file| file.path().clone()));
            match result {
                Ok(report) => self.quests.push(RehearsedQuest { quest, report, files: Vec::new() }),
                Err(error) => self.refuse(quest, &error),
            }
        }
    }

    fn refuse(&mut self, id: impl Display, error: &RunError) {
        self.refusals.push(format!("error: `{id}` was not rehearsed: {error}"));
    }

    fn is_success(&self) -> bool {
        self.refusals.is_empty()
            && self.scenes.iter().all(|scene| scene.report.findings.is_empty())
            && self.quests.iter().all(|quest| quest.report.findings.is_empty())
    }

    /// Notes the files of the findings only once all are written.
    fn save(&mut self, folder: &Folder, project: Project) -> Result<(), CommandError> {
        let mut history = History::new(project);
        let mut add = |save: &dyn Fn(&Project) -> (FilePath, Option<Edit>)| {
            let (file, edit) = save(history.project());
            history.apply("Save finding", edit.as_slice(), None).map(|_| file)
        };
        let mut saved = Vec::new();
        for RehearsedScene { report, files, .. } in &mut self.scenes {
            let added = report.findings.iter().map(|own| add(&|project| own.save(project)));
            saved.push((files, added.collect::<Result<_, _>>()?));
        }
        for RehearsedQuest { report, files, .. } in &mut self.quests {
            let playthroughs = report.findings.iter().map(|finding| &finding.playthrough);
            let added = playthroughs.map(|own| add(&|project| own.save(project)));
            saved.push((files, added.collect::<Result<_, _>>()?));
        }
        begin(folder)?.save_all("rehearse --save", &mut history)?;
        saved.into_iter().for_each(|(files, added)| *files = added);
        Ok(())
    }

    fn print(&self, is_json: bool) -> io::Result<()> {
        let (scenes, quests, mut out) =
            (self.scenes.iter(), self.quests.iter(), io::stdout().lock());
        if is_json {
            let objects = scenes.map(json::scene).chain(quests.map(RehearsedQuest::json));
            return writeln!(out, "{:#}", Value::from_iter(objects));
        }
        let mut lines = scenes.flat_map(scene::lines).chain(quests.flat_map(RehearsedQuest::lines));
        lines.try_for_each(|line| writeln!(out, "{}", line.replace(char::is_control, " ")))
    }
}
