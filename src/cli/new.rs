use std::path::PathBuf;

use greenroom_files::Folder;

use super::{CommandResult, Status, print_message};
use crate::starter;

/// Make a new project with one small scene
#[derive(clap::Args)]
pub struct NewArgs {
    /// The folder to make, which must be new or empty
    project: PathBuf,
    /// Copy the demo project instead, which has every kind of file
    #[arg(long)]
    demo: bool,
}

impl NewArgs {
    pub fn execute(self) -> CommandResult {
        let scene = if self.demo {
            Folder::create(&self.project)?.fill(&starter::with_new_id(starter::demo()))?;
            "the_toll"
        } else {
            starter::create(&self.project)?;
            "meeting"
        };
        let mut path = self.project.display().to_string();
        if path.contains(char::is_whitespace) {
            path = format!("\"{path}\"");
        }
        print_message(format_args!(
            "Made {path}. Open it with `greenroom {path}`, or play it with `greenroom run {path} --scene {scene}`."
        ));
        Ok(Status::Success)
    }
}
