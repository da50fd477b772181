//! A cutscene as the viewer sees it: the timeline's frames, with the camera script applied. No run
//! holds a sampler, so a script cannot change what happens.

use std::sync::{Arc, OnceLock};

use greenroom_model::definitions::Cutscene;
use greenroom_model::ids::CutsceneId;
use greenroom_model::units::Ticks;
use greenroom_model::{Project, Scope};

use super::camera_script::CameraScript;
use super::{CameraDriver, CutsceneInstance, Frame};
use crate::Program;
use crate::program::LinkError;

/// Why the timeline has the camera, although the cutscene names a script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {message}")]
pub struct ScriptProblem {
    /// The script's path in the project.
    pub file: String,
    /// The line, from 1. If the script's result is not a pose, this is the line of `fn camera`.
    pub line: usize,
    pub message: String,
}

impl ScriptProblem {
    /// Whether this build has the feature `camera-scripts`.
    pub const CAN_RUN_SCRIPTS: bool = cfg!(feature = "camera-scripts");

    /// Why a script cannot even begin to run.
    pub fn on_loading(project: &Project, id: &str) -> Option<Self> {
        CameraScript::load(project, id).err()
    }
}

/// Gives a cutscene's frame at any tick, with its camera script applied.
#[derive(Debug)]
pub struct CutsceneSampler {
    instance: CutsceneInstance,
    script: Option<CameraScript>,
    problem: OnceLock<ScriptProblem>,
}

impl CutsceneSampler {
    /// Makes a sampler without a run, so the cast begins where the maps place it. A cutscene with
    /// errors is shown without the steps that name something missing.
    pub fn new(project: &Project, id: &str, language: Option<&str>) -> Result<Self, LinkError> {
        let program = Arc::new(Program::link(project, language)?);
        let missing = || LinkError::Missing(Scope::global(project).missing(CutsceneId::KINDS, id));
        let cutscene = program.names.cutscenes.find(id).ok_or_else(missing)?;
        if project.definition::<Cutscene>(id).is_none() {
            let message = format!("the cutscene `{id}` cannot be read; `check` says why");
            return Err(LinkError::Missing(message));
        }
        Ok(Self::of(CutsceneInstance::as_placed(program, project, cutscene), project))
    }

    /// Makes a sampler for an instance. This compiles the script, so keep the sampler from frame to
    /// frame.
    pub fn of(instance: CutsceneInstance, project: &Project) -> Self {
        let written = project.definition::<Cutscene>(instance.id());
        let id = written.and_then(|cutscene| cutscene.camera_script.as_ref());
        match id.map(|id| CameraScript::load(project, id.as_str())).transpose() {
            Ok(script) => Self { instance, script, problem: OnceLock::new() },
            Err(problem) => Self { instance, script: None, problem: problem.into() },
        }
    }

    /// The instance, whose frames ignore the script.
    pub fn instance(&self) -> &CutsceneInstance {
        &self.instance
    }

    pub fn duration(&self) -> Ticks {
        self.instance.duration()
    }

    /// The frame at a tick, which does not depend on the frames that were asked for before.
    pub fn frame(&self, tick: f64) -> Frame {
        let mut frame = self.instance.frame(tick);
        let Some(script) = &self.script else { return frame };
        if let Some(camera) = script.camera(&frame, self.duration(), &self.problem) {
            (frame.camera, frame.driver) = (camera, CameraDriver::Script);
        }
        frame
    }

    /// The first failure of the script, in loading it or in any frame so far.
    pub fn problem(&self) -> Option<&ScriptProblem> {
        self.problem.get()
    }
}
