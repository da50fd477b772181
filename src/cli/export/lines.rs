//! The lines, for translators and for voice actors.

use std::path::PathBuf;

use greenroom_exchange::lines::{self, LinesError};
use greenroom_exchange::screenplay::{self, ExportError, ScriptFilter};
use greenroom_model::{FileKind, ProblemCode, translation_problems};

use super::write_output;
use crate::cli::folder::open;
use crate::cli::problems::render;
use crate::cli::{CommandError, CommandResult, Status, file_by_id, print_message};

/// The arguments of `export lines`.
#[derive(clap::Args)]
pub struct LinesArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Include the translations that this language already has
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// The file to write: a workbook if it ends in .xlsx, and otherwise CSV [default: CSV on standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

/// The arguments of `export screenplay`.
#[derive(clap::Args)]
pub struct ScreenplayArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Export only this scene, this cutscene, or this character's barks
    id: Option<String>,
    /// Export only the lines of this actor, role or character, each with the line before it
    #[arg(long, value_name = "ID")]
    speaker: Option<String>,
    /// Export the lines in this language, such as de, for a dub
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

/// Reports why lines could not be exported or imported. A broken file gives exit status 1, and a
/// wrong argument gives 2.
pub fn refused(refusal: LinesError) -> CommandResult {
    match refusal {
        LinesError::Language(_)
        | LinesError::OwnLanguage(_)
        | LinesError::Encoding(_)
        | LinesError::Extension(_) => Err(CommandError::CannotRun(refusal.to_string())),
        LinesError::Broken(_)
        | LinesError::Sheet { .. }
        | LinesError::WrongGuess { .. }
        | LinesError::File(_) => {
            print_message(format_args!("error: {refusal}"));
            Ok(Status::ProjectProblem)
        }
    }
}

impl LinesArgs {
    pub fn execute(self) -> CommandResult {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let language = self.language.as_deref();
        let sheet = match &self.out {
            Some(path) => lines::export_file(&project, language, path),
            None => lines::export(&project, language).map(String::into_bytes),
        };
        let sheet = match sheet {
            Ok(sheet) => sheet,
            Err(refusal) => return refused(refusal),
        };
        write_output(&sheet, self.out.as_deref(), Some(&folder), &project)?;
        let problems = translation_problems(&project);
        let left_out = problems.iter().filter(|problem| problem.code == ProblemCode::SharedKey);
        left_out.for_each(|problem| print_message(render(problem, &project)));
        Ok(Status::Success)
    }
}

impl ScreenplayArgs {
    pub fn execute(self) -> CommandResult {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let file = self.id.as_deref().map(|id| {
            let found = FileKind::with_lines().find_map(|kind| project.file_with_id(kind, id));
            found.map_or_else(|| file_by_id(&project, FileKind::Scene, id), Ok)
        });
        let file = file.transpose()?.map(|file| file.path());
        let part = ScriptFilter {
            file,
            speaker: self.speaker.as_deref(),
            language: self.language.as_deref(),
        };
        match screenplay::export(&project, part) {
            Ok(page) => write_output(&page, self.out.as_deref(), Some(&folder), &project)
                .map(|()| Status::Success),
            Err(ExportError::Lines(refusal)) => refused(refusal),
            Err(error) => Err(CommandError::CannotRun(error.to_string())),
        }
    }
}
