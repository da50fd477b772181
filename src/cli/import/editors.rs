//! Imports from other editors.

use std::io::Write;
use std::path::{Path, PathBuf};

use greenroom_exchange::contract::IfExists;
use greenroom_exchange::plan::{ImportPlan, PlanError, ReportSection};
use greenroom_exchange::{fountain, spriggit, tiled, yarn};
use greenroom_files::{Folder, files_under, nearest_files, read_linked, read_source, read_tree};
use greenroom_model::{History, Project};

use crate::cli::folder::{begin, warn_if_unfinished};
use crate::cli::{CommandResult, Status, print_message};

/// Import a screenplay in Fountain or plain text, with one scene for each scene heading
#[derive(clap::Args)]
pub struct FountainArgs {
    /// The screenplay
    source: PathBuf,
    #[command(flatten)]
    target: Target,
    /// Also overwrite the scenes that have been edited in the project
    #[arg(long)]
    replace: bool,
}

/// Import the scenes of a Skyrim mod that Spriggit has converted to text
#[derive(clap::Args)]
pub struct SpriggitArgs {
    /// The folder that Spriggit wrote
    source: PathBuf,
    #[command(flatten)]
    target: Target,
    /// Also overwrite the scenes that have been edited in the project
    #[arg(long)]
    replace: bool,
}

/// Import a map from Tiled
#[derive(clap::Args)]
pub struct TiledArgs {
    /// The map: a .tmx, .tmj or .json file
    source: PathBuf,
    #[command(flatten)]
    target: Target,
    /// The width of a tile in metres [default: the map's property `metres_per_tile`, or 1]
    #[arg(long, value_name = "NUMBER", value_parser = scale, allow_negative_numbers = true)]
    metres_per_tile: Option<f64>,
}

/// Import scripts from Yarn Spinner 2 or 3
#[derive(clap::Args)]
pub struct YarnArgs {
    /// A .yarn file, a .yarnproject file, or a folder of scripts
    source: PathBuf,
    #[command(flatten)]
    target: Target,
    /// Also overwrite the scenes and starting values that have been edited in the project
    #[arg(long)]
    replace: bool,
}

#[derive(clap::Args)]
struct Target {
    /// The project's folder, or its greenroom.ron
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// Report what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

fn scale(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|scale| tiled::is_scale(*scale))
        .ok_or(format!("expected {}", tiled::SCALES))
}

const REPLACE_ADVICE: &str = "Use `--replace` to overwrite the scenes that were kept.";

impl FountainArgs {
    pub fn execute(self) -> CommandResult {
        let bytes = read_source(&self.source)?;
        let existing = if self.replace { IfExists::Replace } else { IfExists::Keep };
        let plan = |project: &Project| fountain::import(&self.source, &bytes, project, existing);
        self.target.import(plan, Some(REPLACE_ADVICE))
    }
}

impl SpriggitArgs {
    pub fn execute(self) -> CommandResult {
        let files = read_tree(&self.source, &spriggit::FOLDERS, &spriggit::EXTENSIONS)?;
        let existing = if self.replace { IfExists::Replace } else { IfExists::Keep };
        self.target
            .import(|project| spriggit::import(&files, project, existing), Some(REPLACE_ADVICE))
    }
}

impl TiledArgs {
    pub fn execute(self) -> CommandResult {
        let map = read_source(&self.source)?;
        let read = |path: &Path| {
            if path == self.source {
                Ok(map.clone())
            } else {
                read_linked(path).map_err(|error| error.to_string())
            }
        };
        let projects = nearest_files(&self.source, tiled::PROJECT_EXTENSION);
        self.target.import(
            |project| tiled::import(&self.source, &projects, &read, self.metres_per_tile, project),
            None,
        )
    }
}

impl YarnArgs {
    pub fn execute(self) -> CommandResult {
        // A path that does not exist is a mistake in the command, not in the scripts.
        files_under(&self.source, yarn::SCRIPT)?;
        let disk = yarn::Disk {
            list: &|path| files_under(path, yarn::SCRIPT).map_err(|error| error.to_string()),
            read: &|path| read_linked(path).map_err(|error| error.to_string()),
        };
        let existing = if self.replace { IfExists::Replace } else { IfExists::Keep };
        let advice = "Use `--replace` to overwrite what was kept.";
        self.target
            .import(|project| yarn::import(&self.source, &disk, project, existing), Some(advice))
    }
}

impl Target {
    /// `advice` is printed if the import kept anything that it could have overwritten.
    fn import(
        &self,
        plan: impl FnOnce(&Project) -> Result<ImportPlan, PlanError>,
        advice: Option<&str>,
    ) -> CommandResult {
        let folder = Folder::open(&self.into)?;
        if self.dry_run {
            warn_if_unfinished(&folder);
        }
        let transaction = (!self.dry_run).then(|| begin(&folder)).transpose()?;
        let mut history = History::new(folder.load()?);
        let plan = match plan(history.project()) {
            Ok(plan) => plan,
            Err(refusal) => {
                print_message(format_args!("error: {refusal}\nNothing was imported."));
                return Ok(Status::ProjectProblem);
            }
        };
        if let Some(mut transaction) = transaction {
            history.apply("Import", &plan.edits, None)?;
            if let Some((file, png)) = &plan.picture {
                transaction.store_asset(file, png)?;
            }
            transaction.save_all("import", &mut history)?;
        }
        write!(std::io::stdout(), "{plan}")?;
        advice.filter(|_| plan.has(ReportSection::Kept)).into_iter().for_each(print_message);
        let summary = if self.dry_run {
            "This was a dry run: nothing was changed."
        } else if plan.changes_nothing() {
            "Nothing was changed."
        } else {
            "Imported."
        };
        print_message(summary);
        Ok(Status::Success)
    }
}
