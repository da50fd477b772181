use std::io::Write;
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::{Edit, History};

use super::folder::{begin, warn_if_unfinished};
use super::problems::render;
use super::{CommandResult, Status, print_message};

/// Tidy the layout of a project's .ron files, keeping their comments
#[derive(clap::Args)]
pub struct FmtArgs {
    /// The project's folder
    project: PathBuf,
    /// Only list the files that would change, and give the exit status 1 if there are any
    #[arg(long)]
    check: bool,
}

impl FmtArgs {
    pub fn execute(self) -> CommandResult {
        let folder = Folder::open(&self.project)?;
        if self.check {
            warn_if_unfinished(&folder);
        }
        let transaction = (!self.check).then(|| begin(&folder)).transpose()?;
        let project = folder.load()?;
        let (mut edits, mut changed, mut all_parse) = (Vec::new(), Vec::new(), true);
        for file in project.files().filter(|file| file.path().kind().shape().is_some()) {
            match file.document().and_then(|document| document.formatted().ok()) {
                Some(document) if Some(&document) == file.document() => {}
                Some(document) => {
                    changed.push(file.path());
                    edits.push(Edit::Write { file: file.path().clone(), document });
                }
                None => {
                    file.errors().for_each(|error| print_message(render(error, &project)));
                    all_parse = false;
                }
            }
        }
        if let Some(transaction) = transaction {
            let mut history = History::new(project.clone());
            history.apply("Format", &edits, None)?;
            let mut errors = transaction.save("fmt", &mut history);
            if let Some(last) = errors.pop() {
                errors.iter().for_each(|error| print_message(format_args!("error: {error}")));
                return Err(last.into());
            }
        }
        changed.iter().try_for_each(|file| writeln!(anstream::stdout(), "{file}"))?;
        Ok(Status::success_if(all_parse && (!self.check || changed.is_empty())))
    }
}
