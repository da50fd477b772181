use std::path::PathBuf;

use greenroom_files::Folder;

use super::{Outcome, Verdict, tell};
use crate::starter;

/// Make a small project that plays
#[derive(clap::Args)]
pub struct New {
    /// The folder to make, which must be new or empty
    project: PathBuf,
    /// Make it a copy of the demo, which has every kind of file
    #[arg(long)]
    demo: bool,
}

impl New {
    pub fn execute(self) -> Outcome {
        let scene = if self.demo {
            Folder::create(&self.project)?.fill(&starter::demo())?;
            "the_toll"
        } else {
            starter::create(&self.project)?;
            "meeting"
        };
        let mut path = self.project.display().to_string();
        if path.contains(char::is_whitespace) {
            path = format!("\"{path}\"");
        }
        tell(format_args!(
            "Made {path}. Open it with `greenroom {path}`, or play it with `greenroom run {path} --scene {scene}`."
        ));
        Ok(Verdict::Fine)
    }
}
