mod frames;
mod json;
mod words;

use std::io::Write;
use std::path::{Path, PathBuf};

use greenroom_exchange::contract::{self, ExportError};
use greenroom_files::{Folder, write_export};
use greenroom_model::{FileKind, Project, ProjectFile};

use super::folder::open;
use super::report::render;
use super::{Failure, Outcome, Verdict, named, tell};
pub(super) use words::refused;

/// Write a part of a project in another format
#[derive(clap::Subcommand)]
pub enum Export {
    /// A cutscene as contract JSON
    Cutscene(Subject),
    /// Every line and name, as a CSV sheet for translators
    Lines(words::Lines),
    /// A recording script to print, as HTML
    Screenplay(words::Screenplay),
    /// A cutscene's camera, fade and subtitles, as one line of JSON for each tick
    Frames(Subject),
    /// The whole project as one JSON file, with conditions and fragments as trees
    Json(json::Whole),
    /// The JSON Schema of what `export json` writes
    Schema(json::Schema),
}

#[derive(clap::Args)]
pub struct Subject {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The cutscene's id
    id: String,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

/// What to write, and what the user should know about it.
struct Exported {
    text: String,
    remark: Option<String>,
}

/// `None` if the content has a problem, which has been told.
type Attempt = Result<Option<Exported>, Failure>;

impl Export {
    pub fn execute(self) -> Outcome {
        match self {
            Self::Cutscene(subject) => subject.write(as_contract),
            Self::Lines(command) => command.execute(),
            Self::Screenplay(command) => command.execute(),
            Self::Frames(subject) => subject.write(frames::bake),
            Self::Json(whole) => whole.execute(),
            Self::Schema(schema) => schema.execute(),
        }
    }
}

impl Subject {
    fn write(&self, export: fn(&ProjectFile, &Project) -> Attempt) -> Outcome {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let file = named(&project, FileKind::Cutscene, &self.id)?;
        let Some(Exported { text, remark }) = export(file, &project)? else {
            tell("Nothing was exported.");
            return Ok(Verdict::ContentProblem);
        };
        deliver(&text, self.out.as_deref(), Some(&folder), &project)?;
        if let Some(remark) = remark {
            tell(remark);
        }
        Ok(Verdict::Fine)
    }
}

fn deliver(
    text: &str,
    out: Option<&Path>,
    folder: Option<&Folder>,
    project: &Project,
) -> Result<(), Failure> {
    let Some(path) = out else { return Ok(std::io::stdout().write_all(text.as_bytes())?) };
    let verb = if path.is_file() { "Replaced" } else { "Wrote" };
    write_export(folder, project, path, text.as_bytes())?;
    tell(format_args!("{verb} {}.", path.display()));
    Ok(())
}

fn as_contract(file: &ProjectFile, project: &Project) -> Attempt {
    match contract::export(file, project) {
        Ok(export) => {
            let left_out = Some(export.left_out.join(", ")).filter(|list| !list.is_empty());
            let remark = left_out.map(|list| format!("The contract has no place for {list}."));
            Ok(Some(Exported { text: export.json, remark }))
        }
        Err(error) => {
            if let ExportError::Broken(_, problems) = &error {
                problems.iter().for_each(|problem| tell(render(problem, project)));
            }
            tell(format_args!("error: {error}"));
            Ok(None)
        }
    }
}
