//! Reads a folder into a project. A file that cannot be read is a problem of that file alone.

use std::collections::BTreeSet;
use std::path::PathBuf;

use greenroom_model::{Content, FileKind, FilePath, Project};

use crate::{Folder, FolderError, Result, at, audio};

/// Far beyond any real definition.
pub(crate) const LARGEST_TEXT: u64 = 64 << 20;

impl Folder {
    pub fn load(&self) -> Result<Project> {
        let mut found = vec![(FilePath::project(), self.read(&FilePath::project()))];
        for kind in FileKind::IN_FOLDERS {
            self.gather(kind, kind.folder(), &mut BTreeSet::from([self.root.clone()]), &mut found);
        }
        let content = |read: Result<Content>| {
            read.unwrap_or_else(|error| Content::Unreadable {
                reason: error.to_string(),
                position: None,
            })
        };
        Ok(Project::new(found.into_iter().map(|(file, read)| (file, content(read))))?)
    }

    fn gather(
        &self,
        kind: FileKind,
        folder: &str,
        visited: &mut BTreeSet<PathBuf>,
        found: &mut Vec<(FilePath, Result<Content>)>,
    ) {
        let names = match self.list(folder, visited) {
            Ok(names) => names,
            Err(error) => return found.push((FilePath::of_folder(kind, folder), Err(error))),
        };
        for name in names.into_iter().filter(|name| !name.starts_with('.')) {
            let relative = format!("{folder}/{name}");
            match FilePath::parse(&relative) {
                _ if self.root.join(&relative).is_dir() => {
                    self.gather(kind, &relative, visited, found)
                }
                Some(file) => found.push((file.clone(), self.read(&file))),
                None => {}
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
        let path = self.confine(file.as_str())?;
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

    /// A file of the editor's own, under `.greenroom/`.
    pub fn read_private(&self, name: &str) -> Option<String> {
        let path = self.confine(&format!("{}/{name}", crate::save::PRIVATE)).ok()?;
        let is_ordinary =
            path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_TEXT);
        is_ordinary.then(|| std::fs::read_to_string(path).ok())?
    }
}
