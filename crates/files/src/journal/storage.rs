//! The journal's files, in `.greenroom/journal/`. A project from anywhere may bring such files with
//! it, so they are checked like any other input.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use greenroom_model::FilePath;
use serde::{Deserialize, Serialize};

use crate::assets::MAX_ASSET_BYTES;
use crate::atomic::{self, sync_folder_of};
use crate::file_change::{ByteSource, FileChange};
use crate::load::MAX_TEXT_BYTES;
use crate::private::{PRIVATE, is_regular_file};
use crate::{Folder, Result, at, windows};

const JOURNAL: &str = "journal";
/// The file that lists the steps. It is written last and removed first, so the journal is complete
/// whenever this file exists.
const PLAN: &str = "plan.ron";
/// The old and the new version of each file, one after another.
const VERSIONS: &str = "versions";
/// One byte for each step, which is 1 once the step is done.
const PROGRESS: &str = "progress";
const MAX_NAME_LENGTH: usize = 300;

#[derive(Serialize, Deserialize)]
struct JournalIndex {
    name: String,
    steps: Vec<IndexEntry>,
}

/// A [`FileChange`], with the length of each version.
#[derive(Serialize, Deserialize)]
struct IndexEntry {
    file: String,
    old: Option<u64>,
    new: Option<u64>,
    moved_from: Option<String>,
}

/// The record on disk of a transaction in progress.
pub(super) struct Journal {
    pub name: String,
    pub steps: Vec<FileChange>,
    /// Whether each step is done.
    pub done: Vec<bool>,
    progress: (PathBuf, File),
}

impl Journal {
    pub fn exists(folder: &Folder) -> bool {
        folder.private(JOURNAL).is_ok_and(|home| home.join(PLAN).symlink_metadata().is_ok())
    }

    /// Writes a new journal. A failure leaves nothing behind.
    pub fn create(folder: &Folder, name: &str, steps: &[FileChange]) -> Result<Self> {
        let home = folder.private(JOURNAL)?;
        Self::write(&home, name, steps).inspect_err(|_| _ = Self::remove(folder))
    }

    fn write(home: &Path, name: &str, steps: &[FileChange]) -> Result<Self> {
        let failed = at(home);
        fs::create_dir_all(home).map_err(&failed)?;
        let create = |name| File::create_new(home.join(name)).map_err(&failed);
        create(".gitignore")?.write_all(b"*\n").map_err(&failed)?;
        let mut versions = create(VERSIONS)?;
        let mut append = |source: &ByteSource| {
            let bytes = source.read()?;
            versions.write_all(&bytes).map(|()| bytes.len() as u64).map_err(&failed)
        };
        let mut plan = JournalIndex { name: name.to_owned(), steps: Vec::new() };
        for FileChange { file, old, new, moved_from } in steps {
            let old = old.as_ref().map(&mut append).transpose()?;
            let new = new.as_ref().map(&mut append).transpose()?;
            plan.steps.push(IndexEntry {
                file: file.clone(),
                old,
                new,
                moved_from: moved_from.clone(),
            });
        }
        versions.sync_all().map_err(&failed)?;
        let text = ron::to_string(&plan).map_err(io::Error::other).map_err(&failed)?;
        let (journal, path) = (Self::new(home, plan, &vec![0; steps.len()])?, home.join(PLAN));
        atomic::replace(&path, text.as_bytes(), &path).map_err(&failed)?;
        home.ancestors().take(2).try_for_each(sync_folder_of).map_err(&failed)?;
        Ok(journal)
    }

    /// `None` if the files are not as greenroom writes them.
    pub fn open(folder: &Folder) -> Result<Option<Self>> {
        let home = folder.private(JOURNAL)?;
        let [plan, progress, versions] = [PLAN, PROGRESS, VERSIONS].map(|name| home.join(name));
        let limits = [(&plan, MAX_TEXT_BYTES), (&progress, MAX_TEXT_BYTES), (&versions, u64::MAX)];
        if !limits.iter().all(|(path, largest)| is_regular_file(path, *largest)) {
            return Ok(None);
        }
        let [plan, progress] = [plan, progress].map(|path| fs::read(&path).map_err(at(&path)));
        let (progress, length) = (progress?, versions.metadata().map_err(at(&versions))?.len());
        let plan = ron::de::from_bytes::<JournalIndex>(&plan?).ok();
        let plan = plan.filter(|plan| plan.steps.len() == progress.len() && plan.is_valid(length));
        plan.map(|plan| Self::new(&home, plan, &progress)).transpose()
    }

    fn new(home: &Path, plan: JournalIndex, progress: &[u8]) -> Result<Self> {
        let mut end = 0;
        let mut next = |length| {
            end += length;
            ByteSource::Part { of: home.join(VERSIONS), start: end - length, length }
        };
        let steps = plan.steps.into_iter().map(|IndexEntry { file, old, new, moved_from }| {
            FileChange { file, old: old.map(&mut next), new: new.map(&mut next), moved_from }
        });
        // The file is written in place from here on, so it must be our own and not a hard link.
        let path = home.join(PROGRESS);
        atomic::replace(&path, progress, &path).map_err(at(&path))?;
        let file = File::options().write(true).open(&path).map_err(at(&path))?;
        Ok(Self {
            name: plan.name.chars().filter(|c| !c.is_control()).take(MAX_NAME_LENGTH).collect(),
            steps: steps.collect(),
            done: progress.iter().map(|byte| *byte == 1).collect(),
            progress: (path, file),
        })
    }

    pub fn mark_done(&mut self, index: usize) -> Result<()> {
        self.done[index] = true;
        let (path, file) = &mut self.progress;
        file.seek(SeekFrom::Start(index as u64))
            .and_then(|_| file.write_all(&[1]))
            .map_err(at(path))
    }

    /// Removes the journal, or whatever part of one there is.
    pub fn remove(folder: &Folder) -> Result<()> {
        let Some(home) = folder.private(JOURNAL).ok().filter(|home| home.is_dir()) else {
            return Ok(());
        };
        // Git must go on ignoring these for as long as they are there.
        let _ = [PLAN, VERSIONS, PROGRESS].map(|name| fs::remove_file(home.join(name)));
        windows::retry(|| fs::remove_dir_all(&home))
            .and_then(|()| sync_folder_of(&home))
            .map_err(at(&home))?;
        // This fails, as it should, if the editor keeps files there.
        let _ = fs::remove_dir(folder.root.join(PRIVATE));
        Ok(())
    }
}

impl JournalIndex {
    fn is_valid(&self, length_of_versions: u64) -> bool {
        let lengths = || self.steps.iter().flat_map(|step| [step.old, step.new]).flatten();
        let mut files =
            self.steps.iter().flat_map(|step| step.moved_from.iter().chain([&step.file]));
        files.all(|file| is_written_by_greenroom(file))
            && lengths().all(|length| length <= MAX_ASSET_BYTES)
            && lengths().sum::<u64>() == length_of_versions
    }
}

/// Whether a path is a project's file, or the backup of a replaced recording. Neither can have a
/// hidden name or `..`.
fn is_written_by_greenroom(file: &str) -> bool {
    FilePath::parse(file.strip_suffix(".bak").unwrap_or(file)).is_some()
}
