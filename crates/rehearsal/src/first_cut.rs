//! Makes a cutscene of a dialogue scene, by playing the scene and filming it by rule.

mod coverage;
mod performance;
mod scout;
mod script;
mod staging;

use greenroom_director::cutscene::CutsceneSampler;
use greenroom_director::program::LinkError;
use greenroom_model::definitions::{Action, Phase, Scene};
use greenroom_model::{Address, Edit, EditError, FileKind, FilePath, History, Project};

use performance::Performance;
use script::Script;

/// A scene as a cutscene, which is not in the project yet.
#[derive(Clone, Debug)]
pub struct FirstCut {
    /// The file that the cutscene has in `project`.
    pub file: FilePath,
    /// A copy of the project that has the cutscene.
    pub project: Project,
    /// The edits that add the cutscene, its markers and any stand-ins to the original project.
    pub edits: Vec<Edit>,
}

/// Why a scene has no first cut.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FirstCutError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error("{0} has errors, so it cannot be filmed")]
    Broken(FilePath),
    #[error("“{scene}” cannot be filmed: {cause}")]
    DoesNotPlay { scene: String, cause: String },
    #[error("nobody speaks when “{0}” is played, so there is nothing to film")]
    NoLines(String),
    #[error("the first cut cannot be added to {0}")]
    Edit(#[from] EditError),
}

impl FirstCut {
    /// Films the scene with this id as a preview plays it. Each choice gets the first option that
    /// has not been picked yet. The same project always gives the same cut.
    pub fn of(project: &Project, scene: &str) -> Result<Self, FirstCutError> {
        let performance = match Performance::of(project, scene) {
            Err(FirstCutError::NoLines(_)) => {
                Performance::of(&unconditional(project, scene)?, scene)
            }
            played => played,
        }?;
        let mut script = Script::new(project, scene, &performance);
        staging::write(&performance, &mut script);
        script.add_subtitles();
        // Shots are chosen by looking at the cutscene as it is without them.
        let staged = Self::with(project, &script)?;
        let plan = coverage::plan(&performance);
        for shot in scout::shots(plan, &staged.project, &staged.sampler(None)?) {
            script.add_shot(&shot);
        }
        Self::with(project, &script)
    }

    fn with(project: &Project, script: &Script<'_>) -> Result<Self, FirstCutError> {
        let (edits, mut trial) = (script.edits(), History::new(project.clone()));
        trial.apply("", &edits, None)?;
        Ok(Self { file: script.file.clone(), project: trial.project().clone(), edits })
    }

    /// The cutscene's frames, in a translation or as written.
    pub fn sampler(&self, language: Option<&str>) -> Result<CutsceneSampler, LinkError> {
        CutsceneSampler::new(&self.project, self.file.id(), language)
    }
}

/// The project without the conditions on a scene's phases and dialogues, for a scene that says
/// nothing until later in the game.
fn unconditional(project: &Project, scene: &str) -> Result<Project, EditError> {
    let (mut edits, mut trial) = (Vec::new(), History::new(project.clone()));
    if let Some(file) = project.file_with_id(FileKind::Scene, scene) {
        for phase in file.definition::<Scene>().into_iter().flat_map(|scene| &scene.phases) {
            let dialogues = phase.actions.iter().filter(|action| action.speech().is_some());
            let conditions = dialogues.map(|action| (action.id().as_str(), Action::WHEN));
            for (item, field) in conditions.chain([(phase.id.as_str(), Phase::START_IF)]) {
                edits.push(Edit::unset(Address::item(file.path(), item).field(field)));
            }
        }
    }
    trial.apply("", &edits, None)?;
    Ok(trial.project().clone())
}
