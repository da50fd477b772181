//! With no command, the editor opens.

use std::path::Path;

use super::{Failure, Outcome};

const WITHOUT_A_WINDOW: &str = "These commands need no window: new, check, run, test and set. `greenroom --help` describes them.";

pub fn open(_path: Option<&Path>) -> Outcome {
    Err(Failure::CannotRun(format!("this build has no editor.\n{WITHOUT_A_WINDOW}")))
}
