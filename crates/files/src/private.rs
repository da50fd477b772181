//! The editor's own files, under `.greenroom/`, which are never versioned.

use std::io;
use std::path::{Path, PathBuf};

use crate::atomic::write_atomically;
use crate::load::LARGEST_TEXT;
use crate::{Folder, FolderError, Result, at, resolve};

pub(crate) const PRIVATE: &str = ".greenroom";

impl Folder {
    pub fn read_private(&self, name: &str) -> Option<String> {
        let path = self.private(name).ok()?;
        is_ordinary(&path, LARGEST_TEXT).then(|| std::fs::read_to_string(path).ok())?
    }

    pub fn write_private(&self, name: &str, text: &str) -> Result<()> {
        let path = self.private(name)?;
        self.hide_private()?;
        write_atomically(&path, text.as_bytes()).map_err(at(&path))
    }

    /// Refuses a link, which could aim at one of the project's own files.
    pub(crate) fn private(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(PRIVATE).join(name);
        if self.confine(&format!("{PRIVATE}/{name}"))? != path {
            return Err(FolderError::Io(path, io::Error::other("this is a link")));
        }
        Ok(path)
    }

    /// Makes the folder, and tells git to ignore it. A project that has gone is not made anew.
    pub(crate) fn hide_private(&self) -> Result<()> {
        resolve(&self.root)?;
        let path = self.private(".gitignore")?;
        if path.exists() { Ok(()) } else { write_atomically(&path, b"*\n").map_err(at(&path)) }
    }
}

/// Neither a link, nor a pipe, nor larger than `largest`.
pub(crate) fn is_ordinary(path: &Path, largest: u64) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() <= largest)
}
