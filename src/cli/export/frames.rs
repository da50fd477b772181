//! A cutscene baked for an engine.

use greenroom_model::document::Path;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_model::{Project, ProjectFile};
use greenroom_rehearsal::{RunError, Screening};
use serde_json::json;

use super::{Attempt, Exported};
use crate::cli::report::render;
use crate::cli::{Failure, tell};

const LONGEST: Ticks = Ticks(24 * 60 * 60 * TICKS_PER_SECOND);

pub fn bake(file: &ProjectFile, project: &Project) -> Attempt {
    // The timeline stands in for a script that is missing, but nothing does for a step.
    let script = Path::root().field("camera_script");
    let errors: Vec<_> = file.errors().filter(|error| error.path != script).collect();
    if !errors.is_empty() {
        errors.iter().for_each(|error| tell(render(error, project)));
        return Ok(None);
    }
    let screening = Screening::new(project, file.id(), None).map_err(RunError::from)?;
    if screening.duration() > LONGEST {
        let reason = format!("`{}` lasts more than a day, which is too long to bake", file.id());
        return Err(Failure::CannotRun(reason));
    }
    let line = |tick: u32| {
        let frame = screening.frame(tick.into());
        let (pose, height) = (frame.camera.pose, frame.camera.height);
        let line = json!({
            "tick": tick,
            "camera": { "x": pose.at.x, "y": pose.at.y, "facing": pose.facing, "height": height },
            "fade_permille": frame.fade_permille.round() as u32,
            "subtitles": Vec::from_iter(frame.subtitles.iter().map(|subtitle| &subtitle.text)),
        });
        format!("{line}\n")
    };
    let text = (0..screening.duration().0).map(line).collect();
    let warning =
        |problem| format!("warning: {problem}\nThe timeline stands in for the script there.");
    Ok(Some(Exported { text, remark: screening.problem().map(warning) }))
}
