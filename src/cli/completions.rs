use std::io::Write;

use clap::CommandFactory;

use super::{Arguments, CommandResult, Status};

/// Print a script that lets a shell complete greenroom's commands
#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

impl CompletionsArgs {
    pub fn execute(self) -> CommandResult {
        // The generator panics if it cannot write, as into a pipe that has closed.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "greenroom", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Status::Success)
    }
}
