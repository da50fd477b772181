//! Runs a project's camera scripts, so that a failing script is reported before anyone plays its
//! cutscene.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_director::Program;
use greenroom_director::cutscene::{CutsceneInstance, CutsceneSampler, ScriptProblem};
use greenroom_model::definitions::Cutscene;
use greenroom_model::document::{Path, Position, Span};
use greenroom_model::{FileKind, Problem, ProblemCode, Project, ProjectFile};

/// A longer cutscene is checked at only this many ticks, evenly spread.
const MAX_FRAMES: u32 = 1200;

/// At most one problem for each camera script: its compile error, or else its first failure in a
/// cutscene that uses it.
pub fn camera_script_problems(project: &Project) -> Vec<Problem> {
    let scripts = || project.files_of(FileKind::Script);
    let mut failures: BTreeMap<&str, ScriptProblem> = scripts()
        .filter_map(|file| Some((file.id(), ScriptProblem::on_loading(project, file.id())?)))
        .collect();
    let program = scripts().next().and_then(|_| Program::link(project, None).ok());
    if let Some(program) = program.map(Arc::new) {
        for (handle, id) in program.names.cutscenes.iter() {
            let script =
                project.definition::<Cutscene>(id).and_then(|own| own.camera_script.as_ref());
            let Some(script) = script.filter(|script| !failures.contains_key(script.as_str()))
            else {
                continue;
            };
            let sampler = CutsceneSampler::of(
                CutsceneInstance::as_placed(program.clone(), project, handle),
                project,
            );
            failures.extend(first_failure(&sampler).map(|failure| (script.as_str(), failure)));
        }
    }
    scripts().filter_map(|file| to_problem(failures.remove(file.id())?, file)).collect()
}

fn first_failure(sampler: &CutsceneSampler) -> Option<ScriptProblem> {
    let ticks = sampler.duration().0;
    (0..ticks).step_by(ticks.div_ceil(MAX_FRAMES).max(1) as usize).find_map(|tick| {
        sampler.frame(tick.into());
        sampler.problem().cloned()
    })
}

/// A problem that points at the failing line. Returns `None` for a file that is not text, which is
/// a problem already.
fn to_problem(failure: ScriptProblem, file: &ProjectFile) -> Option<Problem> {
    let text = file.document()?.text();
    let line_start = Position { line: failure.line, column: 1 }.offset(text);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let start = line_start + line.len() - line.trim_start().len();
    Some(Problem {
        code: ProblemCode::CameraScript,
        message: format!(
            "this camera script fails, so the timeline's camera is used: {}",
            failure.message
        ),
        file: file.path().clone(),
        span: Span::new(start, start + line.trim().len()),
        position: Position::of(text, start),
        path: Path::root(),
    })
}
