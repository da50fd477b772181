//! The editor's own files, under `.greenroom/`, which are never versioned.

use std::io;
use std::path::{Path, PathBuf};

use crate::atomic::write_atomically;
use crate::load::MAX_TEXT_BYTES;
use crate::{Folder, FolderError, Result, at, resolve};

pub(crate) const PRIVATE: &str = ".greenroom";

impl Folder {
    pub fn read_private(&self, name: &str) -> Option<String> {
        let path = self.private(name).ok()?;
        is_regular_file(&path, MAX_TEXT_BYTES).then(|| std::fs::read_to_string(path).ok())?
    }

    pub fn write_private(&self, name: &str, text: &str) -> Result<()> {
        let path = self.private(name)?;
        self.create_private_folder()?;
        write_atomically(&path, text.as_bytes()).map_err(at(&path))
    }

    /// The path of a private file. A link is refused, since it could point at one of the project's
    /// own files.
    pub(crate) fn private(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(PRIVATE).join(name);
        if self.confine(&format!("{PRIVATE}/{name}"))? != path {
            return Err(FolderError::Io(path, io::Error::other("this is a link")));
        }
        Ok(path)
    }

    /// Creates the private folder, and tells git to ignore it. A project folder that was deleted is
    /// not created again.
    pub(crate) fn create_private_folder(&self) -> Result<()> {
        resolve(&self.root)?;
        let path = self.private(".gitignore")?;
        if path.exists() { Ok(()) } else { write_atomically(&path, b"*\n").map_err(at(&path)) }
    }
}

/// Whether a path is a regular file, not a link or a pipe, of at most `largest` bytes.
pub(crate) fn is_regular_file(path: &Path, largest: u64) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() <= largest)
}
