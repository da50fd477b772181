mod compact;
mod film;
mod frames;
mod json;
mod lines;

use std::io::Write;
use std::path::{Path, PathBuf};

use greenroom_exchange::contract::{self, ExportError};
use greenroom_files::{Folder, write_export};
use greenroom_model::{FileKind, Project, ProjectFile};

use super::folder::open;
use super::problems::render;
use super::{CommandError, CommandResult, Status, file_by_id, print_message};
use crate::film::Product;
pub(super) use lines::refused;

/// Export a project, or a part of it, in another format
#[derive(clap::Subcommand)]
pub enum Export {
    /// Export a cutscene as contract JSON, the format of the game Everamble
    Cutscene(CutsceneArgs),
    /// Export every line and name as a CSV sheet for translators
    Lines(lines::LinesArgs),
    /// Export a printable HTML script for voice actors
    Screenplay(lines::ScreenplayArgs),
    /// Export a cutscene's camera, fade and subtitles, as one line of JSON for each 1/20 second
    Frames(CutsceneArgs),
    /// Export one frame of a cutscene or a scene, as a PNG picture
    Still(film::StillArgs),
    /// Export a cutscene or a scene as an HTML page, with a picture for each camera move and shot
    Storyboard(film::FilmArgs),
    /// Export a cutscene or a scene as a video: .gif, or .mp4 or .webm with sound if ffmpeg is installed
    Video(film::FilmArgs),
    /// Export the whole project as one small file that a game loads fast
    Compact(compact::CompactArgs),
    /// Export the whole project as one JSON file, for a game engine or another tool
    Json(json::JsonArgs),
    /// Export the JSON Schema of the file that `export json` writes
    Schema(json::SchemaArgs),
}

/// The arguments of the exports that take one cutscene.
#[derive(clap::Args)]
pub struct CutsceneArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The cutscene's id
    id: String,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

/// The text to write, and any note for the user about it.
struct Exported {
    text: String,
    note: Option<String>,
}

/// `None` means that the project has a problem, which has been reported.
type ExportResult = Result<Option<Exported>, CommandError>;

impl Export {
    pub fn execute(self) -> CommandResult {
        match self {
            Self::Cutscene(arguments) => arguments.write(as_contract),
            Self::Lines(command) => command.execute(),
            Self::Screenplay(command) => command.execute(),
            Self::Frames(arguments) => arguments.write(frames::bake),
            Self::Still(arguments) => arguments.execute(),
            Self::Storyboard(arguments) => arguments.execute(Product::Storyboard),
            Self::Video(arguments) => arguments.execute(Product::Video),
            Self::Compact(arguments) => arguments.execute(),
            Self::Json(arguments) => arguments.execute(),
            Self::Schema(schema) => schema.execute(),
        }
    }
}

impl CutsceneArgs {
    fn write(&self, export: fn(&ProjectFile, &Project) -> ExportResult) -> CommandResult {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let file = file_by_id(&project, FileKind::Cutscene, &self.id)?;
        let Some(Exported { text, note }) = export(file, &project)? else {
            print_message("Nothing was exported.");
            return Ok(Status::ProjectProblem);
        };
        write_output(&text, self.out.as_deref(), Some(&folder), &project)?;
        if let Some(note) = note {
            print_message(note);
        }
        Ok(Status::Success)
    }
}

fn write_output(
    contents: &(impl AsRef<[u8]> + ?Sized),
    out: Option<&Path>,
    folder: Option<&Folder>,
    project: &Project,
) -> Result<(), CommandError> {
    let Some(path) = out else { return Ok(std::io::stdout().write_all(contents.as_ref())?) };
    let verb = if path.is_file() { "Replaced" } else { "Wrote" };
    write_export(folder, project, path, contents.as_ref())?;
    print_message(format_args!("{verb} {}.", path.display()));
    Ok(())
}

fn as_contract(file: &ProjectFile, project: &Project) -> ExportResult {
    match contract::export(file, project) {
        Ok(export) => {
            let left_out = Some(export.left_out.join(", ")).filter(|list| !list.is_empty());
            let note = left_out.map(|list| {
                format!("The cutscene contract cannot hold these, so they were left out: {list}.")
            });
            Ok(Some(Exported { text: export.json, note }))
        }
        Err(error) => {
            if let ExportError::Broken(_, problems) = &error {
                problems.iter().for_each(|problem| print_message(render(problem, project)));
            }
            print_message(format_args!("error: {error}"));
            Ok(None)
        }
    }
}
