//! The journal's files, in `.greenroom/journal/`. They can come with a project from anywhere, so
//! they are checked like any other input.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use greenroom_model::FilePath;
use serde::{Deserialize, Serialize};

use crate::assets::LARGEST_ASSET;
use crate::atomic::{self, sync_folder_of};
use crate::file_change::{FileChange, Source};
use crate::load::LARGEST_TEXT;
use crate::private::{PRIVATE, is_ordinary};
use crate::{Folder, Result, at};

const JOURNAL: &str = "journal";
/// The list of steps. It is written last and removed first, so the journal is whole if it exists.
const PLAN: &str = "plan.ron";
/// The old and the new version of each file, one after another.
const VERSIONS: &str = "versions";
/// One byte for each step, which is 1 once the step is done.
const PROGRESS: &str = "progress";
const LONGEST_NAME: usize = 300;

#[derive(Serialize, Deserialize)]
struct Plan {
    name: String,
    steps: Vec<Entry>,
}

/// A [`FileChange`], with the length of each version.
#[derive(Serialize, Deserialize)]
struct Entry {
    file: String,
    old: Option<u64>,
    new: Option<u64>,
    moved_from: Option<String>,
}

pub(super) struct Record {
    pub name: String,
    pub steps: Vec<FileChange>,
    /// For each step.
    pub done: Vec<bool>,
    progress: (PathBuf, File),
}

impl Record {
    pub fn exists(folder: &Folder) -> bool {
        folder.private(JOURNAL).is_ok_and(|home| home.join(PLAN).symlink_metadata().is_ok())
    }

    /// If this fails, it leaves nothing behind.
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
        let mut append = |source: &Source| {
            let bytes = source.read()?;
            versions.write_all(&bytes).map(|()| bytes.len() as u64).map_err(&failed)
        };
        let mut plan = Plan { name: name.to_owned(), steps: Vec::new() };
        for FileChange { file, old, new, moved_from } in steps {
            let old = old.as_ref().map(&mut append).transpose()?;
            let new = new.as_ref().map(&mut append).transpose()?;
            plan.steps.push(Entry { file: file.clone(), old, new, moved_from: moved_from.clone() });
        }
        versions.sync_all().map_err(&failed)?;
        let text = ron::to_string(&plan).map_err(io::Error::other).map_err(&failed)?;
        let (record, path) = (Self::new(home, plan, &vec![0; steps.len()])?, home.join(PLAN));
        atomic::replace(&path, text.as_bytes(), &path).map_err(&failed)?;
        home.ancestors().take(2).try_for_each(sync_folder_of).map_err(&failed)?;
        Ok(record)
    }

    /// `None` if the files are not as greenroom writes them.
    pub fn open(folder: &Folder) -> Result<Option<Self>> {
        let home = folder.private(JOURNAL)?;
        let [plan, progress, versions] = [PLAN, PROGRESS, VERSIONS].map(|name| home.join(name));
        let limits = [(&plan, LARGEST_TEXT), (&progress, LARGEST_TEXT), (&versions, u64::MAX)];
        if !limits.iter().all(|(path, largest)| is_ordinary(path, *largest)) {
            return Ok(None);
        }
        let [plan, progress] = [plan, progress].map(|path| fs::read(&path).map_err(at(&path)));
        let (progress, length) = (progress?, versions.metadata().map_err(at(&versions))?.len());
        let plan = ron::de::from_bytes::<Plan>(&plan?).ok();
        let plan = plan.filter(|plan| plan.steps.len() == progress.len() && plan.is_valid(length));
        plan.map(|plan| Self::new(&home, plan, &progress)).transpose()
    }

    fn new(home: &Path, plan: Plan, progress: &[u8]) -> Result<Self> {
        let mut end = 0;
        let mut next = |length| {
            end += length;
            Source::Part { of: home.join(VERSIONS), start: end - length, length }
        };
        let steps = plan.steps.into_iter().map(|Entry { file, old, new, moved_from }| FileChange {
            file,
            old: old.map(&mut next),
            new: new.map(&mut next),
            moved_from,
        });
        // The file is written in place from here on, so it must be our own and not a hard link.
        let path = home.join(PROGRESS);
        atomic::replace(&path, progress, &path).map_err(at(&path))?;
        let file = File::options().write(true).open(&path).map_err(at(&path))?;
        Ok(Self {
            name: plan.name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect(),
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
        fs::remove_dir_all(&home).and_then(|()| sync_folder_of(&home)).map_err(at(&home))?;
        // This fails, as it should, if the editor keeps files there.
        let _ = fs::remove_dir(folder.root.join(PRIVATE));
        Ok(())
    }
}

impl Plan {
    fn is_valid(&self, length_of_versions: u64) -> bool {
        let lengths = || self.steps.iter().flat_map(|step| [step.old, step.new]).flatten();
        let mut files =
            self.steps.iter().flat_map(|step| step.moved_from.iter().chain([&step.file]));
        files.all(|file| is_written_by_greenroom(file))
            && lengths().all(|length| length <= LARGEST_ASSET)
            && lengths().sum::<u64>() == length_of_versions
    }
}

/// A project's file, or the backup of a replaced recording. Neither has a hidden name or `..`.
fn is_written_by_greenroom(file: &str) -> bool {
    FilePath::parse(file.strip_suffix(".bak").unwrap_or(file)).is_some()
}
