//! Writes beside a file and then renames, so that a failed save spares the old one.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use greenroom_model::{Content, FilePath, History, Project};

use crate::{Folder, FolderError, Result, at};

/// Layout and recovery files, which are never versioned.
pub(crate) const PRIVATE: &str = ".greenroom";

impl Folder {
    /// Saves every file that has changed, and returns the failures: their edits stay unsaved.
    /// What another program has changed meanwhile is left alone.
    pub fn save(&self, history: &mut History) -> Vec<FolderError> {
        let mut unsaved = Vec::from_iter(history.unsaved());
        // A renamed file exists under its new name before it goes from under its old one.
        unsaved.sort_by_key(|file| history.project().file(file).is_none());
        let mut failures = Vec::new();
        for file in unsaved {
            let wanted = history.project().file(&file).map(|file| file.content());
            if wanted.is_none() && !failures.is_empty() {
                break;
            }
            match self.replace(&file, history.on_disk(&file), wanted) {
                Ok(()) => history.mark_saved(&file),
                Err(failure) => failures.push(failure),
            }
        }
        failures
    }

    /// Writes all the text files of a project into a folder that has none yet.
    pub fn fill(&self, project: &Project) -> Result<()> {
        project.files().try_for_each(|file| self.replace(file.path(), None, Some(file.content())))
    }

    /// Saves one file whatever another program has made of it, as the user may ask.
    pub fn overwrite(&self, history: &mut History, file: &FilePath) -> Result<()> {
        let wanted = history.project().file(file).map(|file| file.content());
        self.replace(file, self.read(file).ok().as_ref(), wanted)?;
        history.mark_saved(file);
        Ok(())
    }

    fn replace(
        &self,
        file: &FilePath,
        expected: Option<&Content>,
        wanted: Option<&Content>,
    ) -> Result<()> {
        let path = self.confine(file.as_str())?;
        let present = path.exists().then(|| self.read(file)).transpose()?;
        if present.as_ref() == wanted {
            return Ok(());
        } else if present.is_some() && present.as_ref() != expected {
            return Err(FolderError::ChangedOnDisk(file.clone()));
        } else if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(FolderError::ReadOnly(file.clone()));
        }
        match wanted {
            Some(Content::Text(document)) => write_atomically(&path, &document.to_bytes()),
            Some(_) => Ok(()),
            // A link is removed, not what it leads to.
            None => std::fs::remove_file(self.root.join(file.as_str())),
        }
        .map_err(at(&path))
    }

    /// Writes a file of the editor's own, under `.greenroom/`, which tells git to ignore it.
    pub fn write_private(&self, name: &str, text: &str) -> Result<()> {
        [(".gitignore", "*\n"), (name, text)].into_iter().try_for_each(|(name, text)| {
            let path = self.root.join(PRIVATE).join(name);
            // A link could aim this at one of the project's own files.
            if self.confine(&format!("{PRIVATE}/{name}"))? != path {
                return Err(FolderError::Io(path, io::Error::other("this is a link")));
            }
            write_atomically(&path, text.as_bytes()).map_err(at(&path))
        })
    }
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}
