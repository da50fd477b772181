use std::io::Write;

use clap::CommandFactory;

use super::{Arguments, Outcome, Verdict};

/// Print a script that lets a shell complete greenroom's commands
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(self) -> Outcome {
        // The generator panics if it cannot write, as into a pipe that has closed.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "greenroom", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Verdict::Fine)
    }
}
