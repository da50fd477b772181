//! Lets one window or command at a time write to a project.

use std::fs::{File, TryLockError};
use std::time::Duration;

use crate::{Folder, FolderError, Result};

const PAUSE: Duration = Duration::from_millis(5);

/// A locked file. The system releases the lock when the process ends, however that happens.
#[derive(Debug)]
pub(crate) struct Lock(pub File);

impl Drop for Lock {
    /// Closing is not enough while a child process that is just starting shares the file.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Folder {
    /// Waits up to `timeout` for another writer. `None` on a disk that has no locks.
    pub(crate) fn lock(&self, timeout: Duration) -> Result<Option<Lock>> {
        let Some(file) = self.lock_file() else { return Ok(None) };
        for _ in 0..=timeout.as_millis() / PAUSE.as_millis() {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Lock(file))),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(_)) => return Ok(None),
            }
        }
        Err(FolderError::Busy)
    }

    fn lock_file(&self) -> Option<File> {
        // On Unix the folder itself can be locked, which leaves no file behind.
        if cfg!(unix) {
            return File::open(&self.root).ok();
        }
        self.create_private_folder().ok()?;
        File::create(self.private("saving.lock").ok()?).ok()
    }
}
