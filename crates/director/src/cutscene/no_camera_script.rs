//! Replaces `camera_script.rs` in a build without Rhai. Loading any script fails and says why.

use std::sync::OnceLock;

use greenroom_model::Project;
use greenroom_model::units::Ticks;

use super::{Camera, Frame, ScriptProblem};

/// A script that can never be loaded.
#[derive(Debug)]
pub(crate) enum CameraScript {}

impl CameraScript {
    pub fn load(_: &Project, id: &str) -> Result<Self, ScriptProblem> {
        let message = "this script cannot run, since greenroom was built without the feature \
                       `camera-scripts`";
        Err(ScriptProblem { file: format!("scripts/{id}.rhai"), line: 1, message: message.into() })
    }

    pub fn camera(&self, _: &Frame, _: Ticks, _: &OnceLock<ScriptProblem>) -> Option<Camera> {
        match *self {}
    }
}
