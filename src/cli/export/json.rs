//! The whole project for an engine, and the schema that it follows.

use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_json as json;

use super::write_output;
use crate::cli::folder::open;
use crate::cli::problems::render;
use crate::cli::{CommandResult, Status, print_message};

/// The arguments of `export json`.
#[derive(clap::Args)]
pub struct JsonArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

/// The arguments of `export schema`.
#[derive(clap::Args)]
pub struct SchemaArgs {
    /// A project's folder; it is optional, since all projects have the same schema
    project: Option<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

impl JsonArgs {
    pub fn execute(self) -> CommandResult {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let exported = json::export(&project);
        match &exported {
            Ok(text) => write_output(text, self.out.as_deref(), Some(&folder), &project)?,
            Err(errors) => {
                errors.iter().for_each(|error| print_message(render(error, &project)));
                print_message("Nothing was exported.");
            }
        }
        Ok(Status::success_if(exported.is_ok()))
    }
}

impl SchemaArgs {
    pub fn execute(self) -> CommandResult {
        let folder = self.project.as_deref().map(open).transpose()?;
        let project = folder.as_ref().map(Folder::load).transpose()?.unwrap_or_default();
        write_output(&json::schema(), self.out.as_deref(), folder.as_ref(), &project)?;
        Ok(Status::Success)
    }
}
