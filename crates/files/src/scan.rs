//! What a folder holds at one moment. The next survey reads only the files that may have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use greenroom_model::{Content, FilePath, Project};

use crate::{Folder, FolderError, Result};

/// Some disks keep times to two seconds, so a younger file may change again and keep its stamp.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default)]
pub struct FolderScan {
    files: BTreeMap<FilePath, Found>,
    /// Every folder in which a change may matter, with links resolved.
    pub(crate) folders: BTreeSet<PathBuf>,
    /// A change to one path may then be a change to another.
    has_links: bool,
}

#[derive(Clone, Debug)]
struct Found {
    content: Content,
    stamp: Option<Stamp>,
    /// Whether the same stamp, later, means the same content.
    is_settled: bool,
}

/// What can be told about a file without reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Tells of a replacement that has brought its own time along, as a copy may.
    replaced: Option<SystemTime>,
}

impl Stamp {
    pub(crate) fn of(metadata: Metadata) -> Self {
        let (length, modified) = (metadata.len(), metadata.modified().ok());
        Self { length, modified, replaced: replaced(&metadata) }
    }

    fn is_settled(&self) -> bool {
        let age = self.modified.max(self.replaced).and_then(|time| time.elapsed().ok());
        age.is_some_and(|age| age > COARSEST_CLOCK)
    }
}

#[cfg(unix)]
fn replaced(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) = (metadata.ctime().try_into(), metadata.ctime_nsec().try_into());
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds.ok()?, nanoseconds.ok()?))
}

#[cfg(not(unix))]
fn replaced(metadata: &Metadata) -> Option<SystemTime> {
    metadata.created().ok()
}

impl Found {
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
        let closed = listing.closed_folders.into_iter();
        let closed = closed.map(|(folder, error)| (folder, Found::unreadable(&error)));
        let (folders, has_links) = (listing.folders, listing.has_links);
        FolderScan { files: files.chain(closed).collect(), folders, has_links }
    }

    /// Reads these paths alone again. `None` unless each is an ordinary file that was there before,
    /// or is nothing to the project, as the temporary file of a save is.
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
                    let stamp = Stamp::of(metadata.ok()?);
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
        stamp: Option<Stamp>,
        last: Option<&Found>,
    ) -> Option<Found> {
        if let Some(last) = last.filter(|last| last.is_settled && last.stamp == stamp) {
            return Some(last.clone());
        }
        let is_settled = stamp.as_ref().is_some_and(Stamp::is_settled);
        match self.read(file) {
            Ok(content) => Some(Found { content, stamp, is_settled }),
            Err(FolderError::Io(_, error)) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => Some(Found::unreadable(&error)),
        }
    }
}

impl FolderScan {
    pub fn project(&self) -> Result<Project> {
        let mut contents = self.contents();
        let missing = FolderError::Missing(FilePath::PROJECT.into());
        contents.entry(FilePath::project()).or_insert_with(|| Found::unreadable(&missing).content);
        Ok(Project::new(contents)?)
    }

    pub(crate) fn contents(&self) -> BTreeMap<FilePath, Content> {
        self.files.iter().map(|(file, found)| (file.clone(), found.content.clone())).collect()
    }

    /// The sounds and images that were replaced, which their contents need not show.
    pub(crate) fn assets_replaced_since(&self, last: &Self) -> BTreeSet<FilePath> {
        let is_replaced = |(file, found): &(&FilePath, &Found)| {
            file.kind().is_asset()
                && last.files.get(file).is_some_and(|old| old.stamp != found.stamp)
        };
        self.files.iter().filter(is_replaced).map(|(file, _)| file.clone()).collect()
    }
}
