use std::io::{self, Write};
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::diff::{self, Difference};
use greenroom_model::document::Document;
use greenroom_model::{FileKind, FilePath};

use super::merge::read;
use super::{Failure, Outcome, Verdict};

/// Say what differs between two files or two projects, in a designer's words
#[derive(clap::Args)]
pub struct Diff {
    /// The earlier file, or project folder
    a: PathBuf,
    /// The later one
    b: PathBuf,
}

impl Diff {
    pub fn execute(self) -> Outcome {
        let mut out = anstream::stdout().lock();
        if !self.a.is_dir() && !self.b.is_dir() {
            let differences = of_texts(&read(&self.a)?, &read(&self.b)?);
            differences.iter().try_for_each(|difference| writeln!(out, "{difference}"))?;
            return Ok(Verdict::fine_if(differences.is_empty()));
        } else if self.a.is_file() || self.b.is_file() {
            let reason = "a file cannot be compared with a folder; name two files or two projects";
            return Err(Failure::CannotRun(reason.to_owned()));
        }
        let (old, new) = (Folder::open(&self.a)?.load()?, Folder::open(&self.b)?.load()?);
        let differences = diff::projects(&old, &new);
        for file in differences.chunk_by(|one, next| one.at.file == next.at.file) {
            list(&mut out, &file[0].at.file, file)?;
        }
        Ok(Verdict::fine_if(differences.is_empty()))
    }
}

/// What the files are is told from what they say. Two kinds are compared as plain text.
pub fn of_texts(old: &Document, new: &Document) -> Vec<Difference> {
    let kind = match [old, new].map(FileKind::of_text) {
        [Some(old), Some(new)] if old == new => new,
        _ => FileKind::Script,
    };
    diff::documents(&FilePath::new(kind, "file"), old, new)
}

pub fn list(
    out: &mut impl Write,
    file: impl std::fmt::Display,
    differences: &[impl std::fmt::Display],
) -> io::Result<()> {
    writeln!(out, "{file}")?;
    differences.iter().try_for_each(|difference| writeln!(out, "    {difference}"))
}
