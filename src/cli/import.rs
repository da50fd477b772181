mod editors;
mod lines;

use std::path::{Path, PathBuf};

use greenroom_exchange::contract::{self, ContractCheck, IfExists, ImportError};
use greenroom_files::{Folder, read_source};

use super::folder::edit;
use super::problems::{counted, render, render_finding};
use super::{CommandResult, Status, print_message};

/// Import files of another format into a project
#[derive(clap::Subcommand)]
pub enum Import {
    Lines(lines::LinesArgs),
    Voice(lines::VoiceArgs),
    /// Import a cutscene from contract JSON, the format of the game Everamble
    Cutscene {
        /// The JSON file
        source: PathBuf,
        /// The project's folder, or its greenroom.ron
        #[arg(long, value_name = "PROJECT")]
        into: PathBuf,
        /// Overwrite a different cutscene that has the same id
        #[arg(long)]
        replace: bool,
    },
    Fountain(editors::FountainArgs),
    Spriggit(editors::SpriggitArgs),
    Tiled(editors::TiledArgs),
    Yarn(editors::YarnArgs),
}

impl Import {
    pub fn execute(self) -> CommandResult {
        match self {
            Self::Lines(command) => command.execute(),
            Self::Voice(command) => command.execute(),
            Self::Cutscene { source, into, replace } => {
                cutscene(&source, &into, if replace { IfExists::Replace } else { IfExists::Keep })
            }
            Self::Fountain(command) => command.execute(),
            Self::Spriggit(command) => command.execute(),
            Self::Tiled(command) => command.execute(),
            Self::Yarn(command) => command.execute(),
        }
    }
}

fn cutscene(source: &Path, into: &Path, existing: IfExists) -> CommandResult {
    let bytes = read_source(source)?;
    let (transaction, mut history) = edit(&Folder::open(into)?)?;
    let ContractCheck { text, findings, contract } = contract::read(&bytes, None);
    let Some(contract) = contract else {
        findings
            .iter()
            .for_each(|finding| print_message(render_finding(finding, source, text.as_deref())));
        let errors = counted(findings.len(), "error");
        print_message(format_args!("Nothing was imported: {errors} in {}.", source.display()));
        return Ok(Status::ProjectProblem);
    };
    let import = match contract::import(&contract, history.project(), existing) {
        Ok(import) => import,
        Err(error) => {
            let can_replace = matches!(error, ImportError::Exists(_));
            let advice = if can_replace { "; use `--replace` to overwrite it" } else { "" };
            print_message(format_args!("error: {error}{advice}\nNothing was imported."));
            return Ok(Status::ProjectProblem);
        }
    };
    history.apply("Import cutscene", &import.edits, None)?;
    transaction.save_all("import cutscene", &mut history)?;
    import.report.iter().for_each(print_message);
    let project = history.project();
    let warnings = project.file(&import.file).into_iter().flat_map(|file| file.problems());
    warnings.for_each(|warning| print_message(render(warning, project)));
    Ok(Status::Success)
}
