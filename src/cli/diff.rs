use std::io::{self, Write};
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::diff::{self, Difference};
use greenroom_model::document::Document;
use greenroom_model::{Content, FileKind, FilePath, Project};
use greenroom_rehearsal::compare;

use super::folder::{open, warn_if_unfinished};
use super::merge::read;
use super::{Failure, Outcome, Verdict, progress, report};

/// Say what differs between two files or two projects, in a designer's words
#[derive(clap::Args)]
pub struct Diff {
    /// The earlier file, or project folder
    a: PathBuf,
    /// The later one
    b: PathBuf,
    /// Play every scene and take in both, and say only what plays differently
    #[arg(long)]
    behaviour: bool,
}

impl Diff {
    pub fn execute(self) -> Outcome {
        let mut out = anstream::stdout().lock();
        if self.behaviour {
            let [old, new] = self.versions()?;
            let found = progress::showing("Playing", |progress| compare(&old, &new, progress));
            found.iter().try_for_each(|divergence| writeln!(out, "{divergence}"))?;
            // With no settings neither plays, and that is not the same as playing alike.
            let is_playable = report::is_sound(&new, &FilePath::project());
            return Ok(Verdict::fine_if(found.is_empty() && is_playable));
        } else if !self.a.is_dir() && !self.b.is_dir() {
            let differences = of_texts(&read(&self.a)?, &read(&self.b)?);
            differences.iter().try_for_each(|difference| writeln!(out, "{difference}"))?;
            return Ok(Verdict::fine_if(differences.is_empty()));
        } else if self.a.is_file() || self.b.is_file() {
            let reason = "a file cannot be compared with a folder; name two files or two projects";
            return Err(Failure::CannotRun(reason.to_owned()));
        }
        let (old, new) = (open(&self.a)?.load()?, open(&self.b)?.load()?);
        let differences = diff::projects(&old, &new);
        for file in differences.chunk_by(|one, next| one.at.file == next.at.file) {
            list(&mut out, &file[0].at.file, file)?;
        }
        Ok(Verdict::fine_if(differences.is_empty()))
    }

    /// Two projects, or one project with each of two files in the same place.
    fn versions(&self) -> Result<[Project; 2], Failure> {
        let [a, b] = [&self.a, &self.b].map(|path| open(path));
        if (a.is_ok() && b.is_ok()) || self.a.is_dir() || self.b.is_dir() {
            return Ok([a?.load()?, b?.load()?]);
        }
        let texts = [read(&self.a)?, read(&self.b)?];
        let Ok((folder, Some(file))) = Folder::around(&self.b).or_else(|_| Folder::around(&self.a))
        else {
            let reason = "neither file is one of a project's, so there is nothing to play them in";
            return Err(Failure::CannotRun(reason.to_owned()));
        };
        warn_if_unfinished(&folder);
        let project = folder.load()?;
        Ok(texts.map(|text| {
            let mut version = project.clone();
            version.update([(file.clone(), Some(Content::Text(text)))]);
            version
        }))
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
