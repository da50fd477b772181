mod bytes;

use std::path::{Path, PathBuf};

use greenroom_files::{read_source, write_merged};
use greenroom_model::document::Document;
use greenroom_model::document::merge::Three;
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
        let [base, ours, theirs] = [&self.base, &self.ours, &self.theirs].map(|it| read_source(it));
        let versions = Three { base: &*base?, ours: &*ours?, theirs: &*theirs? };
        let (merged, conflicts) = match versions.map(Document::from_bytes) {
            Three { base: Ok(base), ours: Ok(ours), theirs: Ok(theirs) } => {
                let merge = merge::Merge::new(&base, &ours, &theirs);
                (merge.marked().to_bytes(), conflicts(&merge))
            }
            Three { ours, theirs, .. } => {
                for (side, decoded) in [("our", ours), ("their", theirs)] {
                    if let Err(error) = decoded {
                        let line = error.position.line;
                        tell(format_args!("warning: {side} version, line {line}: {error}"));
                    }
                }
                bytes::merge(versions)
            }
        };
        write_merged(&self.ours, &merged)?;
        conflicts.iter().for_each(|conflict| tell(format_args!("conflict: {conflict}")));
        Ok(Verdict::fine_if(conflicts.is_empty()))
    }
}

fn conflicts(merge: &merge::Merge) -> Vec<String> {
    merge.clashes().iter().map(|clash| format!("{}: {}", clash.place, clash.cause())).collect()
}

pub fn read(path: &Path) -> Result<Document, Failure> {
    Document::from_bytes(&read_source(path)?)
        .map_err(|error| Failure::CannotRun(format!("{}: {error}", path.display())))
}
