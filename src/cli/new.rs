use std::path::PathBuf;

use super::{Outcome, Verdict, tell};

/// Make a small project that plays
#[derive(clap::Args)]
pub struct New {
    /// The folder to make, which must be new or empty
    project: PathBuf,
}

impl New {
    pub fn execute(self) -> Outcome {
        crate::starter::create(&self.project)?;
        let mut path = self.project.display().to_string();
        if path.contains(char::is_whitespace) {
            path = format!("\"{path}\"");
        }
        tell(format_args!(
            "Made {path}. Open it with `greenroom {path}`, or play it with `greenroom run {path} --scene meeting`."
        ));
        Ok(Verdict::Fine)
    }
}
