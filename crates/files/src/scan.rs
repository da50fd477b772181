//! Scans a project's folder. Each scan reads only the files that may have changed since the last
//! one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use greenroom_model::{Content, FilePath, Project};

use crate::{Folder, FolderError, Result};

/// Some disks keep times to two seconds, so a younger file may change again and keep its stamp.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

/// The contents of a project's folder at one moment.
#[derive(Clone, Debug, Default)]
pub struct FolderScan {
    files: BTreeMap<FilePath, ScannedFile>,
    /// Every folder in which a change may matter, with links resolved.
    pub(crate) folders: BTreeSet<PathBuf>,
    /// Whether the folder has links. If so, a change to one path may also change another.
    has_links: bool,
}

#[derive(Clone, Debug)]
struct ScannedFile {
    content: Content,
    stamp: Option<FileStamp>,
    /// Whether the file is old enough that an equal stamp in a later scan means equal content.
    is_settled: bool,
}

/// The size and times of a file, which can be compared without reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The status change time on Unix, and the creation time elsewhere. This reveals a replacement
    /// that kept the old modification time, as a copy may.
    changed_at: Option<SystemTime>,
}

impl FileStamp {
    pub(crate) fn of(metadata: Metadata) -> Self {
        let (length, modified) = (metadata.len(), metadata.modified().ok());
        Self { length, modified, changed_at: changed_at(&metadata) }
    }

    fn is_settled(&self) -> bool {
        let age = self.modified.max(self.changed_at).and_then(|time| time.elapsed().ok());
        age.is_some_and(|age| age > TIMESTAMP_RESOLUTION)
    }
}

#[cfg(unix)]
fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) = (metadata.ctime().try_into(), metadata.ctime_nsec().try_into());
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds.ok()?, nanoseconds.ok()?))
}

#[cfg(not(unix))]
fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.created().ok()
}

impl ScannedFile {
    fn unreadable(error: &FolderError) -> Self {
        let content = Content::Unreadable { reason: error.to_string(), position: None };
        Self { content, stamp: None, is_settled: false }
    }
}

impl Folder {
    pub fn scan(&self, last: &FolderScan) -> FolderScan {
        let listing = self.listing();
        let mut known = last.files.iter().peekable();
        let files = listing.files.into_iter().filter_map(|(file, stamp)| {
            while known.next_if(|(other, _)| **other < file).is_some() {}
            // The path that is known is kept, since a shared one compares at no cost.
            let (file, last) = match known.next_if(|(other, _)| **other == file) {
                Some((file, last)) => (file.clone(), Some(last)),
                None => (file, None),
            };
            self.examine(&file, stamp, last).map(|found| (file, found))
        });
        let closed = listing.unreadable_folders.into_iter();
        let closed = closed.map(|(folder, error)| (folder, ScannedFile::unreadable(&error)));
        let (folders, has_links) = (listing.folders, listing.has_links);
        FolderScan { files: files.chain(closed).collect(), folders, has_links }
    }

    /// Reads only these paths again. Returns `None` unless each path is either a known regular file
    /// or irrelevant to the project, as the temporary file of a save is.
    pub(crate) fn rescan_paths(
        &self,
        last: &FolderScan,
        paths: &BTreeSet<PathBuf>,
    ) -> Option<FolderScan> {
        let mut scan = Some(last).filter(|last| !last.has_links)?.clone();
        for path in paths {
            let parts = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str());
            let file = FilePath::parse(&parts.collect::<Option<Vec<_>>>()?.join("/"));
            match (file, path.symlink_metadata()) {
                _ if last.folders.contains(path) => return None,
                (_, Ok(metadata)) if !metadata.is_file() => return None,
                (None, _) => {}
                (Some(file), metadata) => {
                    let stamp = FileStamp::of(metadata.ok()?);
                    *scan.files.get_mut(&file)? = self.examine(&file, Some(stamp), None)?;
                }
            }
        }
        Some(scan)
    }

    /// `None` if the file has gone since it was listed.
    fn examine(
        &self,
        file: &FilePath,
        stamp: Option<FileStamp>,
        last: Option<&ScannedFile>,
    ) -> Option<ScannedFile> {
        if let Some(last) = last.filter(|last| last.is_settled && last.stamp == stamp) {
            return Some(last.clone());
        }
        let is_settled = stamp.as_ref().is_some_and(FileStamp::is_settled);
        match self.read(file) {
            Ok(content) => Some(ScannedFile { content, stamp, is_settled }),
            Err(FolderError::Io(_, error)) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => Some(ScannedFile::unreadable(&error)),
        }
    }
}

impl FolderScan {
    pub fn project(&self) -> Result<Project> {
        let mut contents = self.contents();
        let missing = FolderError::Missing(FilePath::PROJECT.into());
        contents
            .entry(FilePath::project())
            .or_insert_with(|| ScannedFile::unreadable(&missing).content);
        Ok(Project::new(contents)?)
    }

    pub(crate) fn contents(&self) -> BTreeMap<FilePath, Content> {
        self.files.iter().map(|(file, found)| (file.clone(), found.content.clone())).collect()
    }

    /// The sounds and images that were replaced. Their `Content` may not show that.
    pub(crate) fn assets_replaced_since(&self, last: &Self) -> BTreeSet<FilePath> {
        let is_replaced = |(file, found): &(&FilePath, &ScannedFile)| {
            file.kind().is_asset()
                && last.files.get(file).is_some_and(|old| old.stamp != found.stamp)
        };
        self.files.iter().filter(is_replaced).map(|(file, _)| file.clone()).collect()
    }
}
