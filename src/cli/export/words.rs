//! The lines, for translators and for voice actors.

use std::path::PathBuf;

use greenroom_exchange::lines::{self, Refusal};
use greenroom_exchange::screenplay::{self, ExportError, Part};
use greenroom_model::{FileKind, ProblemCode, translation_problems};

use super::deliver;
use crate::cli::folder::open;
use crate::cli::report::render;
use crate::cli::{Failure, Outcome, Verdict, named, tell};

#[derive(clap::Args)]
pub struct Lines {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Fill in what has been translated into this language
    #[arg(long, value_name = "L")]
    language: Option<String>,
    /// The file to write, which begins with a BOM for spreadsheets [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Screenplay {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Only this scene or cutscene, or this character's barks
    id: Option<String>,
    /// Only the lines of this actor, role or character, each with its cue
    #[arg(long, value_name = "ID")]
    speaker: Option<String>,
    /// The script for a dub
    #[arg(long, value_name = "L")]
    language: Option<String>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

/// A file that is broken is the content's problem, and a wrong argument the command's.
pub fn refused(refusal: Refusal) -> Outcome {
    if let Refusal::Language(_) | Refusal::OwnLanguage(_) | Refusal::Spelling(_) = refusal {
        return Err(Failure::CannotRun(refusal.to_string()));
    }
    tell(format_args!("error: {refusal}"));
    Ok(Verdict::ContentProblem)
}

impl Lines {
    pub fn execute(self) -> Outcome {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let sheet = match lines::export(&project, self.language.as_deref()) {
            Ok(sheet) if self.out.is_some() => format!("{}{sheet}", lines::BOM),
            Ok(sheet) => sheet,
            Err(refusal) => return refused(refusal),
        };
        deliver(&sheet, self.out.as_deref(), Some(&folder), &project)?;
        let problems = translation_problems(&project);
        let left_out = problems.iter().filter(|problem| problem.code == ProblemCode::SharedKey);
        left_out.for_each(|problem| tell(render(problem, &project)));
        Ok(Verdict::Fine)
    }
}

impl Screenplay {
    pub fn execute(self) -> Outcome {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let file = self.id.as_deref().map(|id| {
            let other = [FileKind::Cutscene, FileKind::Character]
                .map(|kind| project.file_with_id(kind, id));
            other
                .into_iter()
                .flatten()
                .next()
                .map_or_else(|| named(&project, FileKind::Scene, id), Ok)
        });
        let file = file.transpose()?.map(|file| file.path());
        let part =
            Part { file, speaker: self.speaker.as_deref(), language: self.language.as_deref() };
        match screenplay::export(&project, part) {
            Ok(page) => {
                deliver(&page, self.out.as_deref(), Some(&folder), &project).map(|()| Verdict::Fine)
            }
            Err(ExportError::Lines(refusal)) => refused(refusal),
            Err(error) => Err(Failure::CannotRun(error.to_string())),
        }
    }
}
