use std::ffi::OsString;
use std::path::{Path, PathBuf};

use greenroom_files::Folder;

use super::folder::begin;
use super::{Failure, Outcome, Verdict, diff, merge, tell};

/// Have git compare and merge a project's files with `diff` and `merge`
#[derive(clap::Args)]
pub struct GitSetup {
    /// The project's folder, which is in a git repository
    project: PathBuf,
}

impl GitSetup {
    pub fn execute(self) -> Outcome {
        let program = std::env::current_exe().map_err(|error| {
            Failure::CannotRun(format!("this program cannot tell where it is: {error}"))
        })?;
        let folder = Folder::open(&self.project)?;
        let _transaction = begin(&folder)?;
        folder.set_up_git(&program)?;
        tell(
            "Git now compares and merges with greenroom. Commit .gitattributes, and run this in each clone.",
        );
        Ok(Verdict::Fine)
    }
}

/// What `git diff` runs for each file
#[derive(clap::Args)]
pub struct GitDiff {
    /// The path; the file, hash and mode of each version; and the new path, if it has one
    #[arg(required = true)]
    arguments: Vec<OsString>,
}

impl GitDiff {
    /// Git gives up at any status but 0, so what is wrong with one file is told as its result.
    pub fn execute(self) -> Outcome {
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
        Ok(Verdict::Fine)
    }
}

fn compare(old: &Path, new: &Path) -> Result<Vec<String>, Failure> {
    let differences = diff::of_texts(&merge::read(old)?, &merge::read(new)?);
    if differences.is_empty() {
        return Ok(vec!["The same, layout and comments aside".to_owned()]);
    }
    Ok(differences.iter().map(ToString::to_string).collect())
}
