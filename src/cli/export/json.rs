//! The whole project for an engine, and the schema that it follows.

use std::path::PathBuf;

use greenroom_exchange::json;
use greenroom_files::Folder;

use super::deliver;
use crate::cli::folder::open;
use crate::cli::report::render;
use crate::cli::{Outcome, Verdict, tell};

#[derive(clap::Args)]
pub struct Whole {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Schema {
    /// A project's folder, which may be left out: the schema is the same for all
    project: Option<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

impl Whole {
    pub fn execute(self) -> Outcome {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let exported = json::export(&project);
        match &exported {
            Ok(text) => deliver(text, self.out.as_deref(), Some(&folder), &project)?,
            Err(errors) => {
                errors.iter().for_each(|error| tell(render(error, &project)));
                tell("Nothing was exported.");
            }
        }
        Ok(Verdict::fine_if(exported.is_ok()))
    }
}

impl Schema {
    pub fn execute(self) -> Outcome {
        let folder = self.project.as_deref().map(open).transpose()?;
        let project = folder.as_ref().map(Folder::load).transpose()?.unwrap_or_default();
        deliver(&json::schema(), self.out.as_deref(), folder.as_ref(), &project)?;
        Ok(Verdict::Fine)
    }
}
