//! Reads a folder into a project. A file that cannot be read is a problem of that file alone.

use std::collections::BTreeSet;
use std::path::PathBuf;

use greenroom_model::{Content, FileKind, FilePath, Project};

use crate::{Folder, FolderError, Result, Survey, at, audio};

/// Far beyond any real definition.
pub(crate) const LARGEST_TEXT: u64 = 64 << 20;

/// The names in a project's folders, before any file is read.
#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<FilePath>,
    pub closed_folders: Vec<(FilePath, FolderError)>,
    /// Where the listed folders really are.
    pub folders: BTreeSet<PathBuf>,
}

impl Folder {
    pub fn load(&self) -> Result<Project> {
        self.survey(&Survey::default()).project()
    }

    pub(crate) fn listing(&self) -> Listing {
        let mut listing = Listing { files: vec![FilePath::project()], ..Listing::default() };
        for kind in FileKind::IN_FOLDERS {
            let mut visited = BTreeSet::from([self.root.clone()]);
            self.gather(kind, kind.folder(), &mut visited, &mut listing);
            listing.folders.append(&mut visited);
        }
        listing
    }

    fn gather(
        &self,
        kind: FileKind,
        folder: &str,
        visited: &mut BTreeSet<PathBuf>,
        listing: &mut Listing,
    ) {
        let names = match self.list(folder, visited) {
            Ok(names) => names,
            Err(error) => {
                return listing.closed_folders.push((FilePath::of_folder(kind, folder), error));
            }
        };
        for name in names.into_iter().filter(|name| !name.starts_with('.')) {
            let relative = format!("{folder}/{name}");
            if self.root.join(&relative).is_dir() {
                self.gather(kind, &relative, visited, listing);
            } else {
                listing.files.extend(FilePath::parse(&relative));
            }
        }
    }

    /// Nothing, for a folder that does not exist or that a link has led to before.
    fn list(&self, folder: &str, visited: &mut BTreeSet<PathBuf>) -> Result<BTreeSet<String>> {
        let path = self.confine(folder)?;
        if !path.is_dir() || !visited.insert(path.clone()) {
            return Ok(BTreeSet::new());
        }
        let entries = path.read_dir().map_err(at(&path))?.flatten();
        Ok(entries.map(|entry| entry.file_name().display().to_string()).collect())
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
        match file.kind() {
            // Reading a pipe or a device might never end.
            _ if !metadata.is_file() => refuse("this is not an ordinary file"),
            FileKind::Audio => Ok(Content::Asset { length: audio::length(&path) }),
            FileKind::Image => Ok(Content::Asset { length: None }),
            _ if metadata.len() > LARGEST_TEXT => refuse("this is larger than 64 MB"),
            _ => Ok(Content::from_bytes(&std::fs::read(&path).map_err(at(&path))?)),
        }
    }
}
