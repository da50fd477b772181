use std::io::Write;
use std::path::{Path, PathBuf};

use greenroom_exchange::contract::{self, ExportError};
use greenroom_files::Folder;
use greenroom_model::FileKind;

use super::report::render;
use super::{Outcome, Verdict, named, tell};

/// Write a part of a project in another format
#[derive(clap::Subcommand)]
pub enum Export {
    /// A cutscene as contract JSON
    Cutscene {
        /// The project's folder, or its greenroom.ron
        project: PathBuf,
        /// The cutscene's id
        id: String,
        /// The file to write [default: standard output]
        #[arg(long, value_name = "PATH")]
        out: Option<PathBuf>,
    },
}

impl Export {
    pub fn execute(self) -> Outcome {
        match self {
            Self::Cutscene { project, id, out } => cutscene(&project, &id, out.as_deref()),
        }
    }
}

fn cutscene(project: &Path, id: &str, out: Option<&Path>) -> Outcome {
    let folder = Folder::open(project)?;
    let project = folder.load()?;
    let file = named(&project, FileKind::Cutscene, id)?;
    let export = match contract::export(file, &project) {
        Ok(export) => export,
        Err(error) => {
            if let ExportError::Broken(_, problems) = &error {
                problems.iter().for_each(|problem| tell(render(problem, &project)));
            }
            tell(format_args!("error: {error}\nNothing was exported."));
            return Ok(Verdict::ContentProblem);
        }
    };
    match out {
        Some(path) => {
            let verb = if path.is_file() { "Replaced" } else { "Wrote" };
            folder.write_export(&project, path, export.json.as_bytes())?;
            tell(format_args!("{verb} {}.", path.display()));
        }
        None => std::io::stdout().write_all(export.json.as_bytes())?,
    }
    if !export.left_out.is_empty() {
        tell(format_args!("The contract has no place for {}.", export.left_out.join(", ")));
    }
    Ok(Verdict::Fine)
}
