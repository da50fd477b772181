//! A cutscene as its viewer sees it: the director's frames, with the camera script over them.
//! No run holds one, so a script cannot change what happens.

use std::sync::{Arc, OnceLock};

use greenroom_director::Program;
use greenroom_director::cutscene::{CameraDriver, Frame, Reel};
use greenroom_director::program::LinkError;
use greenroom_model::definitions::Cutscene;
use greenroom_model::ids::CutsceneId;
use greenroom_model::units::Ticks;
use greenroom_model::{Project, Scope};

use crate::camera_script::{CameraScript, ScriptProblem};

#[derive(Debug)]
pub struct Screening {
    reel: Reel,
    script: Option<CameraScript>,
    problem: OnceLock<ScriptProblem>,
}

impl Screening {
    /// With no run: the cast begins where the maps place it. A cutscene with errors is shown
    /// without the steps that name something missing.
    pub fn new(project: &Project, id: &str, language: Option<&str>) -> Result<Self, LinkError> {
        let program = Arc::new(Program::link(project, language)?);
        let missing = || LinkError::Missing(Scope::global(project).missing(CutsceneId::KINDS, id));
        let cutscene = program.names.cutscenes.find(id).ok_or_else(missing)?;
        if project.definition::<Cutscene>(id).is_none() {
            let message = format!("the cutscene `{id}` cannot be read; `check` says why");
            return Err(LinkError::Missing(message));
        }
        Ok(Self::of(Reel::as_placed(program, project, cutscene), project))
    }

    /// For a reel that a run is showing. It compiles the script, so keep it from frame to frame.
    pub fn of(reel: Reel, project: &Project) -> Self {
        let written = project.definition::<Cutscene>(reel.id());
        let id = written.and_then(|cutscene| cutscene.camera_script.as_ref());
        match id.map(|id| CameraScript::load(project, id.as_str())).transpose() {
            Ok(script) => Self { reel, script, problem: OnceLock::new() },
            Err(problem) => Self { reel, script: None, problem: problem.into() },
        }
    }

    /// Its frames are those of the timeline alone.
    pub fn reel(&self) -> &Reel {
        &self.reel
    }

    pub fn duration(&self) -> Ticks {
        self.reel.duration()
    }

    /// The same for the same tick, whatever was asked before.
    pub fn frame(&self, tick: f64) -> Frame {
        let mut frame = self.reel.frame(tick);
        let Some(script) = &self.script else { return frame };
        match script.camera(&frame, self.duration()) {
            Ok(camera) => (frame.camera, frame.driver) = (camera, CameraDriver::Script),
            Err(failure) => {
                self.problem.get_or_init(|| script.diagnose(failure, &frame, self.duration()));
            }
        }
        frame
    }

    /// The first failure of the script, in loading it or in any frame so far.
    pub fn problem(&self) -> Option<&ScriptProblem> {
        self.problem.get()
    }
}
