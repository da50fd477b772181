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
        for _ in 0..=timeout.as_millis() / PAUSE.as_millis() {
            match self.try_lock() {
                Ok(file) => return Ok(Some(Lock(file))),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(_)) => return Ok(None),
            }
        }
        Err(FolderError::Busy)
    }

    /// Locks the folder itself, which leaves no file behind.
    #[cfg(not(windows))]
    fn try_lock(&self) -> Result<File, TryLockError> {
        let folder = File::open(&self.root).map_err(TryLockError::Error)?;
        folder.try_lock().map(|()| folder)
    }

    /// Windows cannot lock a folder. The lock is a file that no one else may open, and that the
    /// system removes when it is closed.
    #[cfg(windows)]
    fn try_lock(&self) -> Result<File, TryLockError> {
        use std::os::windows::fs::OpenOptionsExt;

        use crate::windows::{is_in_use, retry};

        const DELETE_ON_CLOSE: u32 = 0x0400_0000;
        /// With this flag a link is not followed, so its target is never removed.
        const OPEN_REPARSE_POINT: u32 = 0x0020_0000;

        let mut options = File::options();
        options.write(true).create(true).truncate(false).share_mode(0);
        options.custom_flags(DELETE_ON_CLOSE | OPEN_REPARSE_POINT);
        // Access is denied for a moment while the last writer's file is being removed.
        let file = retry(|| match options.open(self.root.join(".greenroom-saving.lock")) {
            Err(error) if is_in_use(&error) => Ok(None),
            opened => opened.map(Some),
        });
        file.map_err(TryLockError::Error)?.ok_or(TryLockError::WouldBlock)
    }
}
