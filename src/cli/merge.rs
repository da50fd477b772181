mod bytes;

use std::path::{Path, PathBuf};

use greenroom_files::{read_source, write_merged};
use greenroom_model::document::Document;
use greenroom_model::document::merge::Versions;
use greenroom_model::merge;

use super::{CommandError, CommandResult, Status, print_message};

/// Merge two people's edits to one file; git runs this after `greenroom git-setup`
#[derive(clap::Args)]
pub struct MergeArgs {
    /// The version that both sides started from
    base: PathBuf,
    /// The file with your version, which the result replaces
    ours: PathBuf,
    /// The file with the other person's version
    theirs: PathBuf,
}

impl MergeArgs {
    pub fn execute(self) -> CommandResult {
        let [base, ours, theirs] = [&self.base, &self.ours, &self.theirs].map(|it| read_source(it));
        let versions = Versions { base: &*base?, ours: &*ours?, theirs: &*theirs? };
        let (merged, conflicts) = match versions.map(Document::from_bytes) {
            Versions { base: Ok(base), ours: Ok(ours), theirs: Ok(theirs) } => {
                let merge = merge::Merge::new(&base, &ours, &theirs);
                (merge.marked().to_bytes(), conflicts(&merge))
            }
            Versions { ours, theirs, .. } => {
                for (side, decoded) in [("our", ours), ("their", theirs)] {
                    if let Err(error) = decoded {
                        let line = error.position.line;
                        print_message(format_args!(
                            "warning: {side} version, line {line}: {error}"
                        ));
                    }
                }
                bytes::merge(versions)
            }
        };
        write_merged(&self.ours, &merged)?;
        conflicts.iter().for_each(|conflict| print_message(format_args!("conflict: {conflict}")));
        Ok(Status::success_if(conflicts.is_empty()))
    }
}

fn conflicts(merge: &merge::Merge) -> Vec<String> {
    merge
        .conflicts()
        .iter()
        .map(|conflict| format!("{}: {}", conflict.place, conflict.cause()))
        .collect()
}

pub fn read(path: &Path) -> Result<Document, CommandError> {
    Document::from_bytes(&read_source(path)?)
        .map_err(|error| CommandError::CannotRun(format!("{}: {error}", path.display())))
}
