use std::ffi::OsString;
use std::path::{Path, PathBuf};

use greenroom_files::Folder;

use super::folder::begin;
use super::{CommandError, CommandResult, Status, diff, merge, print_message};

/// Make git use `greenroom diff` and `greenroom merge` for a project's files
#[derive(clap::Args)]
pub struct GitSetupArgs {
    /// The project's folder, which must be in a git repository
    project: PathBuf,
}

impl GitSetupArgs {
    pub fn execute(self) -> CommandResult {
        let program = std::env::current_exe().map_err(|error| {
            CommandError::CannotRun(format!(
                "greenroom could not find the path of its own program: {error}"
            ))
        })?;
        let folder = Folder::open(&self.project)?;
        let _transaction = begin(&folder)?;
        folder.set_up_git(&program)?;
        print_message(
            "Git now compares and merges with greenroom. Commit .gitattributes, and run `greenroom git-setup` in each clone.",
        );
        Ok(Status::Success)
    }
}

/// Compare two versions of a file for `git diff`
#[derive(clap::Args)]
pub struct GitDiffArgs {
    /// The path; the file, hash and mode of each version; and the new path, if it has one
    #[arg(required = true)]
    arguments: Vec<OsString>,
}

impl GitDiffArgs {
    /// Git stops at any exit status but 0, so a problem with one file is printed as that file's
    /// result.
    pub fn execute(self) -> CommandResult {
        let mut title = self.arguments[0].display().to_string();
        let lines = match &self.arguments[1..] {
            [_, _, mode, ..] if mode == "." => vec!["Added".to_owned()],
            [_, _, _, _, _, mode, ..] if mode == "." => vec!["Removed".to_owned()],
            [old, _, _, new, _, _, renamed @ ..] => {
                title.extend(renamed.first().map(|path| format!(" → {}", path.display())));
                compare(old.as_ref(), new.as_ref()).unwrap_or_else(|error| vec![error.to_string()])
            }
            _ => vec!["Not merged yet".to_owned()],
        };
        diff::list(&mut anstream::stdout().lock(), title, &lines)?;
        Ok(Status::Success)
    }
}

fn compare(old: &Path, new: &Path) -> Result<Vec<String>, CommandError> {
    let differences = diff::of_texts(&merge::read(old)?, &merge::read(new)?);
    if differences.is_empty() {
        return Ok(vec!["Only the layout or comments changed".to_owned()]);
    }
    Ok(differences.iter().map(ToString::to_string).collect())
}
