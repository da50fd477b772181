//! The folder of recovery files. Each file belongs to the window that holds the lock beside it. A
//! file whose lock is free was left by a window that has ended.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use greenroom_model::document::{Document, Encoding};
use greenroom_model::{FilePath, HistorySnapshot, UnsavedFile};
use serde::{Deserialize, Serialize};

use crate::atomic::write_atomically;
use crate::lock::Lock;
use crate::private::is_regular_file;
use crate::{Folder, Result, at};

const MAX_BYTES: u64 = 1 << 30;

/// The folder in which recovery files are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RecoveryDir {
    InProject(Folder),
    /// A folder among the user's settings, for a project that has no folder yet.
    At(PathBuf),
}

/// Work that a window left unsaved. No other window is offered the work until this value is
/// dropped.
#[derive(Debug)]
pub struct AbandonedWork {
    pub work: Vec<UnsavedFile>,
    /// The time since the work was last changed.
    pub age: Duration,
    recovery_file: RecoveryFile,
}

impl AbandonedWork {
    pub fn discard(self) {
        self.recovery_file.remove();
    }
}

impl RecoveryDir {
    fn path(&self) -> Result<PathBuf> {
        match self {
            Self::InProject(folder) => folder.private("recovery"),
            Self::At(path) => Ok(path.clone()),
        }
    }

    /// The abandoned work in this folder, oldest first. Work that the project already has is
    /// dropped, since it was saved just before its window ended. An unreadable file is left as it
    /// is.
    pub fn abandoned(&self, opened: &HistorySnapshot) -> Vec<Result<AbandonedWork>> {
        let entries = self.path().ok().and_then(|path| path.read_dir().ok());
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths =
            Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|end| end == "ron")));
        paths.sort();
        let recovery_files = paths.iter().filter_map(|path| RecoveryFile::claim(path).ok());
        recovery_files.filter_map(|recovery_file| recovery_file.read(opened)).collect()
    }

    pub(super) fn new_file(&self) -> Result<RecoveryFile> {
        let folder = self.path()?;
        if let Self::InProject(project) = self {
            project.create_private_folder()?;
        }
        fs::create_dir_all(&folder).map_err(at(&folder))?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let path = folder.join(format!("{now}-{}.ron", std::process::id()));
        RecoveryFile::claim(&path).map_err(at(&path))
    }
}

/// A recovery file, and the lock that shows which window owns it.
#[derive(Debug)]
pub(super) struct RecoveryFile {
    path: PathBuf,
    _lock: Lock,
}

fn lock_of(path: &Path) -> PathBuf {
    path.with_extension("lock")
}

impl RecoveryFile {
    fn claim(path: &Path) -> io::Result<Self> {
        let lock = lock_of(path);
        let file = if is_regular_file(&lock, MAX_BYTES) {
            File::options().write(true).open(lock)?
        } else {
            File::create_new(lock)?
        };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // On a disk that has no locks, offering work too early is better than never.
            _ => Ok(Self { path: path.to_owned(), _lock: Lock(file) }),
        }
    }

    /// Whether the lock file still exists. `git clean`, for example, removes it.
    pub fn is_held(&self) -> bool {
        lock_of(&self.path).exists()
    }

    pub fn write(&self, work: &[UnsavedFile]) -> Result<()> {
        let records = Vec::from_iter(work.iter().map(SavedFile::from));
        ron::ser::to_string_pretty(&records, ron::ser::PrettyConfig::default())
            .map_err(io::Error::other)
            .and_then(|text| write_atomically(&self.path, text.as_bytes()))
            .map_err(at(&self.path))
    }

    /// `None` if there is nothing left to offer.
    fn read(self, opened: &HistorySnapshot) -> Option<Result<AbandonedWork>> {
        let Ok(metadata) = self.path.symlink_metadata() else {
            self.remove();
            return None;
        };
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
        let Some(mut work) = self.work() else {
            return Some(Err(at(&self.path)(io::Error::other(
                "this recovery file cannot be read",
            ))));
        };
        work.retain(|unsaved| !opened.has_saved(unsaved));
        if work.is_empty() {
            self.remove();
            return None;
        }
        Some(Ok(AbandonedWork { work, age, recovery_file: self }))
    }

    fn work(&self) -> Option<Vec<UnsavedFile>> {
        let text = is_regular_file(&self.path, MAX_BYTES)
            .then(|| fs::read_to_string(&self.path).ok())??;
        let records: Vec<SavedFile> = ron::from_str(&text).ok()?;
        records.into_iter().map(SavedFile::into_unsaved).collect()
    }

    /// Removes the file. A failure is harmless: the work is only offered once more.
    pub fn remove(self) {
        let _ = [&self.path, &lock_of(&self.path)].map(fs::remove_file);
    }
}

/// One unsaved file in a recovery file. A text is `None` if the file did not exist, or was deleted.
#[derive(Serialize, Deserialize)]
struct SavedFile {
    file: String,
    saved: Option<(Encoding, String)>,
    edited: Option<(Encoding, String)>,
}

impl From<&UnsavedFile> for SavedFile {
    fn from(unsaved: &UnsavedFile) -> Self {
        let [saved, edited] = [&unsaved.saved, &unsaved.edited]
            .map(|text| text.as_ref().map(|text| (text.encoding(), text.text().to_owned())));
        Self { file: unsaved.file.to_string(), saved, edited }
    }
}

impl SavedFile {
    fn into_unsaved(self) -> Option<UnsavedFile> {
        let file = FilePath::parse(&self.file).filter(|file| !file.kind().is_asset())?;
        let [saved, edited] = [self.saved, self.edited]
            .map(|text| text.map(|(encoding, text)| Document::encoded(text.into(), encoding)));
        Some(UnsavedFile { file, saved, edited })
    }
}
