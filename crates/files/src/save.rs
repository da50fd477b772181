//! Writes beside a file and then renames, so that a failed save spares the old one.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;
use greenroom_model::document::Document;
use greenroom_model::{Content, FilePath, History, Project};

use crate::{Folder, FolderError, Result, project_file_in};

/// Another program that is saving is given this many pauses to finish.
const PAUSES: usize = 400;
const PAUSE: Duration = Duration::from_millis(5);

impl Folder {
    /// Saves every file that has changed, and returns the failures: their edits stay unsaved.
    /// What another program has changed meanwhile is left alone.
    pub fn save(&self, history: &mut History) -> Vec<FolderError> {
        let mut unsaved = Vec::from_iter(history.unsaved());
        if unsaved.is_empty() {
            return Vec::new();
        } else if project_file_in(&self.root).is_none() {
            return vec![FolderError::Gone(self.root.clone())];
        }
        let _turn = self.take_turn();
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

    /// For a change that must be saved whole or not at all.
    pub fn check_writable<'a>(&self, files: impl IntoIterator<Item = &'a FilePath>) -> Result<()> {
        files.into_iter().try_for_each(|file| match is_read_only(&self.locate(file)?) {
            true => Err(FolderError::ReadOnly(file.clone())),
            false => Ok(()),
        })
    }

    /// Writes all the text files of a project into a folder that has none yet.
    pub fn fill(&self, project: &Project) -> Result<()> {
        let mut texts = project.files().filter(|file| file.document().is_some());
        texts.try_for_each(|file| self.replace(file.path(), None, Some(file.content())))
    }

    /// Puts the user's correction of a text in its place on disk, if that is still there.
    pub fn mend(&self, file: &FilePath, broken: &Document, mended: &Document) -> Result<()> {
        let [broken, mended] = [broken, mended].map(|text| Content::Text(text.clone()));
        let _turn = self.take_turn();
        self.replace(file, Some(&broken), Some(&mended))
    }

    fn replace(
        &self,
        file: &FilePath,
        expected: Option<&Content>,
        wanted: Option<&Content>,
    ) -> Result<()> {
        let path = self.locate(file)?;
        let present = path.exists().then(|| self.read(file)).transpose()?;
        let not_saved = |error| FolderError::NotSaved(file.clone(), error);
        if present.as_ref() == wanted {
            return Ok(());
        } else if present.is_some() && present.as_ref() != expected {
            return Err(FolderError::ChangedOnDisk(file.clone()));
        } else if let Some(Content::Unreadable { reason, .. }) = present {
            let reason = format!("it would replace a file that could not be read ({reason})");
            return Err(not_saved(io::Error::other(reason)));
        } else if is_read_only(&path) {
            return Err(FolderError::ReadOnly(file.clone()));
        }
        match wanted {
            Some(Content::Text(document)) => write_atomically(&path, &document.to_bytes()),
            Some(_) => Ok(()),
            // A link is removed, not what it leads to.
            None => std::fs::remove_file(self.root.join(self.spelling(file))),
        }
        .map_err(not_saved)
    }

    /// Keeps other windows and commands from saving between a look at a file and its
    /// replacement. A disk that has no locks is saved to without one.
    fn take_turn(&self) -> Option<Lock> {
        // Only some systems lock a folder, which leaves no file behind.
        let file = if cfg!(unix) {
            File::open(&self.root)
        } else {
            self.hide_private().ok()?;
            File::create(self.private("saving.lock").ok()?)
        };
        let file = file.ok()?;
        for _ in 0..PAUSES {
            match file.try_lock() {
                Ok(()) => return Some(Lock(file)),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(_)) => break,
            }
        }
        None
    }
}

/// A locked file. The system frees it when the process ends, however that happens.
#[derive(Debug)]
pub(crate) struct Lock(pub File);

impl Drop for Lock {
    /// Closing is not enough while a child process that is just starting shares the file.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// A rename would replace a file whatever its permissions say.
pub(crate) fn is_read_only(path: &Path) -> bool {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    path.metadata().is_ok_and(|metadata| metadata.permissions().readonly())
        || File::options().write(true).open(path).is_err_and(is_denied)
}

/// Makes its folder too.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}
