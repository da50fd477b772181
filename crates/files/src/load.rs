//! Reads a folder into a project. A file that cannot be read is a problem of that file alone.

use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use greenroom_model::{Content, FileFormat, FileKind, FilePath, Project};

use crate::scan::FileStamp;
use crate::{Folder, FolderError, FolderScan, Result, at, audio};

/// This size is far beyond any real definition.
pub(crate) const MAX_TEXT_BYTES: u64 = 64 << 20;

/// The names in a project's folders, before any file is read.
#[derive(Default)]
pub(crate) struct Listing {
    /// The files, sorted by path.
    pub files: Vec<(FilePath, Option<FileStamp>)>,
    pub unreadable_folders: Vec<(FilePath, FolderError)>,
    /// The real paths of the listed folders, and of the folders that linked files are in.
    pub folders: BTreeSet<PathBuf>,
    pub has_links: bool,
}

impl Folder {
    pub fn load(&self) -> Result<Project> {
        self.scan(&FolderScan::default()).project()
    }

    pub(crate) fn listing(&self) -> Listing {
        let mut listing = Listing::default();
        let mut names = FileKind::in_folders().map(FileKind::folder).chain([FilePath::PROJECT]);
        listing.has_links = names.any(|name| self.root.join(name).is_symlink());
        self.follow(FilePath::project(), &mut listing);
        for kind in FileKind::in_folders() {
            let mut visited = BTreeSet::from([self.root.clone()]);
            self.gather(kind, kind.folder(), &mut visited, &mut listing);
            listing.folders.append(&mut visited);
        }
        listing.files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        listing
    }

    /// Lists a file that may be a link.
    fn follow(&self, file: FilePath, listing: &mut Listing) {
        let path = self.locate(&file).ok();
        listing.folders.extend(path.as_deref().and_then(Path::parent).map(Path::to_owned));
        listing.files.push((file, path.and_then(|path| path.metadata().ok()).map(FileStamp::of)));
    }

    fn gather(
        &self,
        kind: FileKind,
        folder: &str,
        visited: &mut BTreeSet<PathBuf>,
        listing: &mut Listing,
    ) {
        let entries = match self.list(folder, visited) {
            Ok(entries) => entries,
            Err(error) => {
                return listing.unreadable_folders.push((FilePath::of_folder(kind, folder), error));
            }
        };
        let mut inner = BTreeSet::new();
        for entry in entries {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            let relative = [folder, &name].join("/");
            // A regular file costs only one system call, since a reload lists every file.
            let is_regular_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            listing.has_links |= !is_regular_file && entry.path().is_symlink();
            match FilePath::parse(&relative) {
                _ if name.starts_with('.') => {}
                _ if !is_regular_file && entry.path().is_dir() => _ = inner.insert(relative),
                Some(file) if is_regular_file => {
                    listing.files.push((file, entry.metadata().ok().map(FileStamp::of)))
                }
                Some(file) => self.follow(file, listing),
                None => {}
            }
        }
        inner.iter().for_each(|folder| self.gather(kind, folder, visited, listing));
    }

    /// The entries of a folder. The list is empty for a folder that does not exist or was already
    /// visited through a link.
    fn list(&self, folder: &str, visited: &mut BTreeSet<PathBuf>) -> Result<Vec<DirEntry>> {
        let path = self.confine(folder)?;
        if !path.is_dir() || !visited.insert(path.clone()) {
            return Ok(Vec::new());
        }
        Ok(path.read_dir().map_err(at(&path))?.flatten().collect())
    }

    pub(crate) fn read(&self, file: &FilePath) -> Result<Content> {
        let path = self.locate(file)?;
        let refuse = |reason: &str| {
            Err(FolderError::Io(file.as_str().into(), std::io::Error::other(reason)))
        };
        if file.as_str().contains(char::REPLACEMENT_CHARACTER) && !path.exists() {
            return refuse("its name is not Unicode text; rename it");
        }
        let metadata = path.metadata().map_err(at(&path))?;
        match file.kind().format() {
            // Reading a pipe or a device might never end.
            _ if !metadata.is_file() => refuse("this is not an ordinary file"),
            FileFormat::Audio => Ok(audio::content(audio::length(&path))),
            FileFormat::Image => Ok(Content::Asset { length: None }),
            _ if metadata.len() > MAX_TEXT_BYTES => refuse("this is larger than 64 MB"),
            FileFormat::Ron | FileFormat::Rhai | FileFormat::Csv => {
                Ok(Content::from_bytes(&std::fs::read(&path).map_err(at(&path))?))
            }
        }
    }
}
