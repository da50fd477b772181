use std::io::{self, Write};
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::diff::{self, Difference};
use greenroom_model::document::Document;
use greenroom_model::{Content, FileKind, FilePath, Project};
use greenroom_rehearsal::compare;

use super::folder::{open, warn_if_unfinished};
use super::merge::read;
use super::{CommandError, CommandResult, Status, problems, progress};

/// List the differences between two files or two projects
#[derive(clap::Args)]
pub struct DiffArgs {
    /// The earlier file or project folder
    before: PathBuf,
    /// The later file or project folder
    after: PathBuf,
    /// Play every scene and take in both versions, and list only what plays differently
    #[arg(long)]
    behaviour: bool,
}

impl DiffArgs {
    pub fn execute(self) -> CommandResult {
        let mut out = anstream::stdout().lock();
        if self.behaviour {
            let [old, new] = self.versions()?;
            let found = progress::with_bar("Playing", |progress| compare(&old, &new, progress));
            found.iter().try_for_each(|divergence| writeln!(out, "{divergence}"))?;
            // If greenroom.ron is broken nothing plays, which must not pass as playing alike.
            let is_playable = problems::check_playable(&new, &FilePath::project());
            return Ok(Status::success_if(found.is_empty() && is_playable));
        } else if !self.before.is_dir() && !self.after.is_dir() {
            let differences = of_texts(&read(&self.before)?, &read(&self.after)?);
            differences.iter().try_for_each(|difference| writeln!(out, "{difference}"))?;
            return Ok(Status::success_if(differences.is_empty()));
        } else if self.before.is_file() || self.after.is_file() {
            let reason = "a file cannot be compared with a folder; name two files or two projects";
            return Err(CommandError::CannotRun(reason.to_owned()));
        }
        let (old, new) = (open(&self.before)?.load()?, open(&self.after)?.load()?);
        let differences = diff::projects(&old, &new);
        for file in differences.chunk_by(|one, next| one.at.file == next.at.file) {
            list(&mut out, &file[0].at.file, file)?;
        }
        Ok(Status::success_if(differences.is_empty()))
    }

    /// The two projects to play. Two files are each put into the project that holds one of them.
    fn versions(&self) -> Result<[Project; 2], CommandError> {
        let [a, b] = [&self.before, &self.after].map(|path| open(path));
        if (a.is_ok() && b.is_ok()) || self.before.is_dir() || self.after.is_dir() {
            return Ok([a?.load()?, b?.load()?]);
        }
        let texts = [read(&self.before)?, read(&self.after)?];
        let Ok((folder, Some(file))) =
            Folder::around(&self.after).or_else(|_| Folder::around(&self.before))
        else {
            let reason = "neither file is in a project, so they cannot be played";
            return Err(CommandError::CannotRun(reason.to_owned()));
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

/// Compares two files whose kind is known only from their text. Files of different kinds are
/// compared as plain text.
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
