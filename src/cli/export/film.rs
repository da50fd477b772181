//! `export still`, `export storyboard` and `export video`.

use std::path::PathBuf;

use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Scope};

use crate::cli::folder::open;
use crate::cli::interruption::with_cleanup;
use crate::cli::problems::render;
use crate::cli::progress::with_bar;
use crate::cli::{CommandError, CommandResult, Status, print_message};
use crate::film::{Aspect, FilmError, FilmExport, HEIGHTS, Product};

/// The arguments of the exports that draw a cutscene.
#[derive(clap::Args)]
pub struct FilmArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The id of a cutscene, or of a dialogue scene to cut automatically
    id: String,
    /// The file to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Take the scene, if a cutscene has the same id
    #[arg(long)]
    scene: bool,
    /// The shape of the picture
    #[arg(long, value_name = "RATIO", default_value_t)]
    aspect: Aspect,
    /// The height of the picture [default: 720, or 360 for a storyboard or a GIF]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(i64::from(*HEIGHTS.start())..=i64::from(*HEIGHTS.end())))]
    height: Option<u32>,
    /// Draw lines that divide the picture into thirds
    #[arg(long)]
    thirds: bool,
    /// The language of the subtitles and the voices [default: as written]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

/// The arguments of `export still`.
#[derive(clap::Args)]
pub struct StillArgs {
    #[command(flatten)]
    film: FilmArgs,
    /// The moment to show. There are 20 ticks in a second
    #[arg(long, value_name = "N")]
    tick: u32,
}

impl StillArgs {
    pub fn execute(self) -> CommandResult {
        self.film.execute(Product::Still(Ticks(self.tick)))
    }
}

impl FilmArgs {
    pub fn execute(self, product: Product) -> CommandResult {
        let folder = open(&self.project)?;
        let project = folder.load()?;
        let kinds: &[_] =
            if self.scene { &[FileKind::Scene] } else { &[FileKind::Cutscene, FileKind::Scene] };
        let Some(file) = kinds.iter().find_map(|kind| project.file_with_id(*kind, &self.id)) else {
            let kinds = Vec::from_iter(kinds.iter().copied().map(Kind::File));
            return Err(CommandError::CannotRun(Scope::global(&project).missing(&kinds, &self.id)));
        };
        let verb = if self.out.is_file() { "Replaced" } else { "Wrote" };
        let export = FilmExport {
            product,
            subject: file.path().clone(),
            path: self.out,
            aspect: self.aspect,
            height: self.height,
            shows_thirds: self.thirds,
            language: self.language,
        };
        let outcome = with_cleanup(|is_interrupted| {
            with_bar("Drawing", |bar| {
                let progress = |share| bar(share).filter(|()| !is_interrupted());
                Some(Some(export.write(&project, Some(&folder), &progress)))
            })
        });
        match outcome.unwrap_or(Err(FilmError::Cancelled)) {
            Ok(warnings) => {
                warnings
                    .iter()
                    .for_each(|warning| print_message(format_args!("warning: {warning}")));
                print_message(format_args!("{verb} {}.", export.path.display()));
                Ok(Status::Success)
            }
            Err(FilmError::Broken(_, problems)) => {
                problems.iter().for_each(|problem| print_message(render(problem, &project)));
                print_message("Nothing was exported.");
                Ok(Status::ProjectProblem)
            }
            Err(error) => Err(CommandError::CannotRun(error.to_string())),
        }
    }
}
