//! Replaces one file by writing a temporary file beside it and renaming that, so that the file is
//! always whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::private::is_regular_file;
use crate::{attributes, windows};

const PREFIX: &str = ".greenroom-";
const SUFFIX: &str = ".tmp";

/// Replaces a file atomically. This also creates the file's folder, and removes temporary files
/// that killed processes left there.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    remove_leftovers(folder_of(path));
    replace(path, bytes, path)
}

/// The file gets the permissions and other attributes of `model`, if that exists.
pub(crate) fn replace(path: &Path, bytes: &[u8], model: &Path) -> io::Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    let mut temporary = temporary_in(folder)?;
    if is_regular_file(model, u64::MAX) {
        attributes::copy(model, &temporary)?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    // Unlike `persist`, this rename can replace a file that a reader on Windows is willing to share.
    let renamed = windows::retry(|| fs::rename(&temporary, path));
    // Windows says only that the rename is denied, so this asks whether the file is in use.
    #[cfg(windows)]
    let renamed = renamed.map_err(|error| {
        windows::open_alone(path).err().filter(windows::is_in_use).unwrap_or(error)
    });
    renamed?;
    temporary.disable_cleanup(true);
    sync_folder_of(path)
}

/// Creates a temporary file. The file is locked while it is open, which distinguishes it from one
/// that a killed process left. On Windows it is enough that the file is open, and a lock would keep
/// readers out of the saved file.
fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| {
        let file = File::create_new(path)?;
        // Another process may take it for a leftover before it is locked. This error makes the
        // builder try another name.
        let is_taken = cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken || !path.exists() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        Ok(file)
    })
}

/// Removes the temporary files in a folder that no running process is writing.
pub(crate) fn remove_leftovers(folder: &Path) {
    let is_temporary = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let temporaries = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_temporary));
    for path in temporaries.map(|entry| entry.path()).filter(|path| is_regular_file(path, u64::MAX))
    {
        #[cfg(windows)]
        let abandoned = windows::open_alone(&path).ok();
        #[cfg(not(windows))]
        let abandoned = File::open(&path).ok().filter(|file| file.try_lock_shared().is_ok());
        if abandoned.is_some() {
            let _ = fs::remove_file(&path);
        }
    }
}

/// Makes a file's creation, renaming or removal survive a power cut.
pub(crate) fn sync_folder_of(path: &Path) -> io::Result<()> {
    // Windows does not open a folder as a file.
    if cfg!(unix) { File::open(folder_of(path))?.sync_all() } else { Ok(()) }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// Whether a file is read-only. The caller must check, since a rename replaces a file whatever its
/// permissions are.
pub(crate) fn is_read_only(path: &Path) -> bool {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    path.metadata().is_ok_and(|metadata| metadata.permissions().readonly())
        || File::options().write(true).open(path).is_err_and(is_denied)
}
