use std::path::{Path, PathBuf};

use greenroom_files::{read_source, write_merged};
use greenroom_model::document::Document;
use greenroom_model::merge;

use super::{Failure, Outcome, Verdict, tell};

/// Merge two versions of a file by id and field, as a git merge driver
#[derive(clap::Args)]
pub struct Merge {
    /// The version that both began with
    base: PathBuf,
    /// Our version, which the result replaces
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
}

impl Merge {
    pub fn execute(self) -> Outcome {
        let merge = merge::Merge::new(&read(&self.base)?, &read(&self.ours)?, &read(&self.theirs)?);
        write_merged(&self.ours, &merge.marked().to_bytes())?;
        for clash in merge.clashes() {
            tell(format_args!("conflict: {}: {}", clash.place, clash.cause()));
        }
        Ok(Verdict::fine_if(merge.clashes().is_empty()))
    }
}

pub fn read(path: &Path) -> Result<Document, Failure> {
    Document::from_bytes(&read_source(path)?)
        .map_err(|error| Failure::CannotRun(format!("{}: {error}", path.display())))
}
