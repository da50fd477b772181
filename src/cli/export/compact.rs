//! The whole project for a game to ship.

use std::path::PathBuf;

use super::write_output;
use crate::cli::folder::open;
use crate::cli::problems::render;
use crate::cli::{CommandResult, Status, print_message};

/// The arguments of `export compact`.
#[derive(clap::Args)]
pub struct CompactArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The file to write, such as game.greenroom
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

impl CompactArgs {
    pub fn execute(self) -> CommandResult {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let exported = greenroom_compact::export(&project);
        match &exported {
            Ok(bytes) => write_output(bytes, Some(&self.out), Some(&folder), &project)?,
            Err(errors) => {
                errors.iter().for_each(|error| print_message(render(error, &project)));
                print_message("Nothing was exported.");
            }
        }
        Ok(Status::success_if(exported.is_ok()))
    }
}
