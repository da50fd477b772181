//! `export frames`: a cutscene's frames, computed in advance for an engine.

use greenroom_director::api::CameraPose;
use greenroom_director::cutscene::CutsceneSampler;
use greenroom_model::definitions::Cutscene;
use greenroom_model::document::Path;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_model::{Project, ProjectFile};
use greenroom_rehearsal::RunError;
use serde_json::json;

use super::{ExportResult, Exported};
use crate::cli::problems::render;
use crate::cli::{CommandError, print_message};

const LONGEST: Ticks = Ticks(24 * 60 * 60 * TICKS_PER_SECOND);

pub fn bake(file: &ProjectFile, project: &Project) -> ExportResult {
    // A missing camera script is no obstacle, since the timeline's camera replaces it.
    let script = Path::root().field(Cutscene::CAMERA_SCRIPT);
    let errors: Vec<_> = file.errors().filter(|error| error.path != script).collect();
    if !errors.is_empty() {
        errors.iter().for_each(|error| print_message(render(error, project)));
        return Ok(None);
    }
    let sampler = CutsceneSampler::new(project, file.id(), None).map_err(RunError::from)?;
    if sampler.duration() > LONGEST {
        let reason = format!(
            "`{}` lasts more than a day, which is too long to export frame by frame",
            file.id()
        );
        return Err(CommandError::CannotRun(reason));
    }
    let line = |tick: u32| {
        let frame = sampler.frame(tick.into());
        let (pose, height) = (frame.camera.pose, frame.camera.height);
        let mut line = json!({
            "tick": tick,
            "camera": { "x": pose.at.x, "y": pose.at.y, "facing": pose.facing, "height": height },
            "fade_permille": frame.fade_permille.round() as u32,
            "subtitles": Vec::from_iter(frame.subtitles.iter().map(|subtitle| &subtitle.text)),
        });
        if !frame.camera.is_plain() {
            line["view"] = json!(CameraPose::from(&frame.camera));
        }
        format!("{line}\n")
    };
    let text = (0..sampler.duration().0).map(line).collect();
    let warning = |problem| {
        format!(
            "warning: {problem}\nThe frames at which the script fails use the timeline's camera."
        )
    };
    Ok(Some(Exported { text, note: sampler.problem().map(warning) }))
}
