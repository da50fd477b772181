//! Runs `fn camera(frame)` in Rhai, on a budget and with nothing to reach but its argument.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use greenroom_model::units::{Degrees, EXTENT, Metres, Ticks};
use greenroom_model::{FileKind, Project};
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{
    AST, Array, CallFnOptions, Dynamic, Engine, EvalAltResult, FLOAT, FnPtr, INT, Map, Scope,
};

use super::{Camera, Frame, Pose, ScriptProblem};

const LONGEST_SCRIPT: usize = 1 << 20;
const ENTRY: &str = "camera";
/// The budget for one frame. Operations are counted and not timed, so that a script fails in the
/// same way on every machine.
const OPERATIONS: u64 = 20_000;
const CALL_DEPTH: usize = 8;
const EXPRESSION_DEPTH: usize = 32;
const STRING_BYTES: usize = 4096;
/// The most entries in an array or a map, including everything nested in it.
const ENTRIES: usize = 512;
const VARIABLES: usize = 128;
const FUNCTIONS: usize = 64;

static ENGINE: LazyLock<Engine> = LazyLock::new(engine);

#[allow(deprecated, reason = "Rhai before 1.28 marks `on_var` as unstable")]
fn engine() -> Engine {
    let mut engine = Engine::new();
    engine
        .set_max_operations(OPERATIONS)
        .set_max_call_levels(CALL_DEPTH)
        .set_max_expr_depths(EXPRESSION_DEPTH, EXPRESSION_DEPTH)
        .set_max_string_size(STRING_BYTES)
        .set_max_array_size(ENTRIES)
        .set_max_map_size(ENTRIES)
        .set_max_variables(VARIABLES)
        .set_max_functions(FUNCTIONS)
        .set_fail_on_invalid_map_property(true)
        .on_print(|_| {})
        .on_debug(|_, _, _| {})
        .disable_symbol("eval")
        // What is curried into a function is hidden from the limits on size.
        .disable_symbol("curry");
    withhold_functions(&mut engine);
    // Rhai does not measure a map after `a.b = a`, so each variable is measured as it is used.
    engine.disable_symbol("this").on_var(|name, _, context| {
        let value = context.scope().get(name);
        value.map_or(Ok(()), |value| context.engine().ensure_data_size_within_limits(value))?;
        Ok(None)
    });
    engine
}

/// Disables the built-in functions that escape the budget. Padding a text with nothing never ends,
/// a replacement can build megabytes in one operation, and sorting panics on a NaN.
fn withhold_functions(engine: &mut Engine) {
    let refuse =
        |what| Err::<(), Box<EvalAltResult>>(format!("a camera script cannot {what}").into());
    engine.register_fn("sleep", move |_: INT| refuse("sleep"));
    engine.register_fn("sleep", move |_: FLOAT| refuse("sleep"));
    engine.register_fn("pad", move |_: &str, _: INT, _: &str| refuse("pad a text"));
    engine.register_fn("replace", move |_: &str, _: &str, _: &str| refuse("replace text"));
    engine.register_fn("replace", move |_: &str, _: char, _: &str| refuse("replace text"));
    for name in ["sort", "sort_by", "sort_desc", "order", "order_by", "order_desc"] {
        engine.register_fn(name, move |_: Array| refuse("sort"));
        engine.register_fn(name, move |_: Array, _: FnPtr| refuse("sort"));
        engine.register_fn(name, move |_: Array, _: &str| refuse("sort"));
    }
}

/// Why a script gave no camera for a frame.
enum Failure {
    Stopped(Box<EvalAltResult>),
    /// What is wrong with the result.
    Nonsense(String),
}

/// A compiled camera script.
#[derive(Debug)]
pub(crate) struct CameraScript {
    ast: AST,
    file: String,
    entry_line: usize,
}

impl CameraScript {
    pub fn load(project: &Project, id: &str) -> Result<Self, ScriptProblem> {
        let source = project.file_with_id(FileKind::Script, id);
        let file =
            source.map_or_else(|| format!("scripts/{id}.rhai"), |own| own.path().to_string());
        let problem = |line, message: &str| ScriptProblem {
            file: file.clone(),
            line,
            message: message.to_owned(),
        };
        let source = source.ok_or_else(|| problem(1, "there is no such script"))?;
        let text = source.document().ok_or_else(|| problem(1, "it cannot be read"))?.text();
        if text.len() > LONGEST_SCRIPT {
            return Err(problem(1, "it is longer than 1 MB"));
        }
        let ast = ENGINE.compile(text).map_err(|error| {
            problem(error.position().line().unwrap_or(1), &error.err_type().to_string())
        })?;
        let entry_line = text.lines().position(declares_entry).map_or(1, |index| index + 1);
        if !ast.iter_functions().any(|own| own.name == ENTRY && own.params.len() == 1) {
            return Err(problem(entry_line, "it has no `fn camera(frame)`"));
        }
        Ok(Self { ast, file, entry_line })
    }

    /// The camera for a frame. On a failure, this returns `None` and sets `problem` if it is unset.
    pub fn camera(
        &self,
        frame: &Frame,
        duration: Ticks,
        problem: &OnceLock<ScriptProblem>,
    ) -> Option<Camera> {
        let returned = self.call(&ENGINE, frame, duration).map_err(Failure::Stopped);
        let camera =
            returned.and_then(|pose| read_camera(pose, frame.camera).map_err(Failure::Nonsense));
        camera
            .map_err(|failure| problem.get_or_init(|| self.diagnose(failure, frame, duration)))
            .ok()
    }

    /// Says where and why a frame failed. It may run that frame again, slowly.
    fn diagnose(&self, failure: Failure, frame: &Frame, duration: Ticks) -> ScriptProblem {
        let (line, message) = match failure {
            Failure::Nonsense(message) => (None, message),
            Failure::Stopped(error) => {
                let (line, message) = explain(*error);
                (line.or_else(|| self.last_line_run(frame, duration)), message)
            }
        };
        ScriptProblem { file: self.file.clone(), line: line.unwrap_or(self.entry_line), message }
    }

    fn call(
        &self,
        engine: &Engine,
        frame: &Frame,
        duration: Ticks,
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        // Not rewinding lets `camera` see the constants at the top of the script.
        let options = CallFnOptions::new().rewind_scope(false);
        let arguments = (argument(frame, duration),);
        engine.call_fn_with_options(options, &mut Scope::new(), &self.ast, ENTRY, arguments)
    }

    /// Rhai does not say where a limit was reached, so its debugger follows the script there.
    #[allow(deprecated, reason = "Rhai before 1.28 marks its debugger as unstable")]
    fn last_line_run(&self, frame: &Frame, duration: Ticks) -> Option<usize> {
        let (mut tracer, last) = (engine(), Arc::new(AtomicUsize::new(self.entry_line)));
        let noted = last.clone();
        tracer.register_debugger(
            |_, debugger| debugger,
            move |_, event, _, _, position| {
                if let (DebuggerEvent::Start | DebuggerEvent::Step, Some(line)) =
                    (event, position.line())
                {
                    noted.store(line, Ordering::Relaxed);
                }
                Ok(DebuggerCommand::StepInto)
            },
        );
        self.call(&tracer, frame, duration).is_err().then(|| last.load(Ordering::Relaxed))
    }
}

fn declares_entry(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default();
    let words: Vec<_> = code.split([' ', '\t', '(']).filter(|word| !word.is_empty()).collect();
    words.array_windows().any(|pair| *pair == ["fn", ENTRY])
}

fn pose_map(pose: Pose, rest: (&str, Dynamic)) -> Dynamic {
    let own = [("x", pose.at.x.into()), ("y", pose.at.y.into()), ("facing", pose.facing.0.into())];
    map(own.into_iter().chain([rest]))
}

fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Dynamic)>) -> Dynamic {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>().into()
}

fn argument(frame: &Frame, duration: Ticks) -> Dynamic {
    let cast = (frame.cast.iter())
        .map(|figure| (&*figure.role, pose_map(figure.pose, ("visible", figure.visible.into()))));
    map([
        ("tick", frame.tick.into()),
        ("duration", f64::from(duration.0).into()),
        ("pose", pose_map(frame.camera.pose, ("height", frame.camera.height.0.into()))),
        ("cast", map(cast)),
    ])
}

/// Reads the pose that a script returned. The camera stays on the timeline's map.
fn read_camera(returned: Dynamic, timeline: Camera) -> Result<Camera, String> {
    let pose = returned.try_cast::<Map>();
    let pose = pose.ok_or("`camera` must return a pose, #{x, y, facing, height}")?;
    let number = |key: &str, is_sound: fn(f64) -> bool| {
        let value = pose.get(key).ok_or_else(|| format!("the pose has no `{key}`"))?;
        match value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)) {
            Ok(number) if is_sound(number) => Ok(number),
            Ok(number) => Err(format!("the pose's `{key}` cannot be {number:?}")),
            Err(_) => Err(format!("the pose's `{key}` is not a number")),
        }
    };
    let is_on_a_map = |metres: f64| metres.abs() <= EXTENT;
    let at = (number("x", is_on_a_map)?, number("y", is_on_a_map)?).into();
    let facing = Degrees(number("facing", f64::is_finite)?.rem_euclid(360.0));
    let height = Metres(number("height", |height| height > 0.0 && height <= EXTENT)?);
    Ok(timeline.reframed(Pose { at, facing, ..timeline.pose }, height))
}

/// The line of the innermost fault that has one, and what went wrong.
fn explain(mut error: EvalAltResult) -> (Option<usize>, String) {
    let line = error.take_position().line();
    let message = match error {
        EvalAltResult::ErrorInFunctionCall(.., inner, _) => {
            let (inner_line, message) = explain(*inner);
            return (inner_line.or(line), message);
        }
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("it takes more than {OPERATIONS} operations for one frame")
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            format!("its calls go more than {CALL_DEPTH} deep")
        }
        EvalAltResult::ErrorDataTooLarge(..) | EvalAltResult::ErrorTooManyVariables(_) => {
            "it uses too much memory".to_owned()
        }
        other => other.to_string(),
    };
    (line, message)
}
