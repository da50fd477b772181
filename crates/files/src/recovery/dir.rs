//! Where recovery files lie. Each belongs to the window that holds the lock beside it, and one
//! whose lock is free was left by a window that has ended.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use greenroom_model::document::{Document, Encoding};
use greenroom_model::{Baseline, FilePath, Unsaved};
use serde::{Deserialize, Serialize};

use crate::atomic::write_atomically;
use crate::lock::Lock;
use crate::private::is_ordinary;
use crate::{Folder, Result, at};

const LARGEST: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RecoveryDir {
    InProject(Folder),
    /// A folder of the user's own, for a project that has none yet.
    At(PathBuf),
}

/// Work that a window left unsaved. While this is held, no other window is offered it; once it is
/// dropped, the next one is.
#[derive(Debug)]
pub struct AbandonedWork {
    pub work: Vec<Unsaved>,
    /// How long ago it was last changed.
    pub age: Duration,
    slot: Slot,
}

impl AbandonedWork {
    pub fn discard(self) {
        self.slot.remove();
    }
}

impl RecoveryDir {
    fn path(&self) -> Result<PathBuf> {
        match self {
            Self::InProject(folder) => folder.private("recovery"),
            Self::At(path) => Ok(path.clone()),
        }
    }

    /// The oldest first. Work that the project already has is dropped, since it was saved just
    /// before the end, and a file that cannot be understood is left as it is.
    pub fn abandoned(&self, opened: &Baseline) -> Vec<Result<AbandonedWork>> {
        let entries = self.path().ok().and_then(|path| path.read_dir().ok());
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths =
            Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|end| end == "ron")));
        paths.sort();
        let slots = paths.iter().filter_map(|path| Slot::claim(path).ok());
        slots.filter_map(|slot| slot.read(opened)).collect()
    }

    pub(super) fn new_slot(&self) -> Result<Slot> {
        let folder = self.path()?;
        if let Self::InProject(project) = self {
            project.hide_private()?;
        }
        fs::create_dir_all(&folder).map_err(at(&folder))?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let path = folder.join(format!("{now}-{}.ron", std::process::id()));
        Slot::claim(&path).map_err(at(&path))
    }
}

#[derive(Debug)]
pub(super) struct Slot {
    path: PathBuf,
    _lock: Lock,
}

fn lock_of(path: &Path) -> PathBuf {
    path.with_extension("lock")
}

impl Slot {
    fn claim(path: &Path) -> io::Result<Self> {
        let lock = lock_of(path);
        let file = if is_ordinary(&lock, LARGEST) {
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

    /// It is not, after `git clean` for one.
    pub fn is_held(&self) -> bool {
        lock_of(&self.path).exists()
    }

    pub fn write(&self, work: &[Unsaved]) -> Result<()> {
        let records = Vec::from_iter(work.iter().map(Record::from));
        ron::ser::to_string_pretty(&records, ron::ser::PrettyConfig::default())
            .map_err(io::Error::other)
            .and_then(|text| write_atomically(&self.path, text.as_bytes()))
            .map_err(at(&self.path))
    }

    /// `None` if there is nothing left to offer.
    fn read(self, opened: &Baseline) -> Option<Result<AbandonedWork>> {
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
        Some(Ok(AbandonedWork { work, age, slot: self }))
    }

    fn work(&self) -> Option<Vec<Unsaved>> {
        let text =
            is_ordinary(&self.path, LARGEST).then(|| fs::read_to_string(&self.path).ok())??;
        let records: Vec<Record> = ron::from_str(&text).ok()?;
        records.into_iter().map(Record::into_unsaved).collect()
    }

    /// A file that cannot be removed is only offered once more.
    pub fn remove(self) {
        let _ = [&self.path, &lock_of(&self.path)].map(fs::remove_file);
    }
}

/// A text is `None` if the file did not exist, or was deleted.
#[derive(Serialize, Deserialize)]
struct Record {
    file: String,
    saved: Option<(Encoding, String)>,
    edited: Option<(Encoding, String)>,
}

impl From<&Unsaved> for Record {
    fn from(unsaved: &Unsaved) -> Self {
        let [saved, edited] = [&unsaved.saved, &unsaved.edited]
            .map(|text| text.as_ref().map(|text| (text.encoding(), text.text().to_owned())));
        Self { file: unsaved.file.to_string(), saved, edited }
    }
}

impl Record {
    fn into_unsaved(self) -> Option<Unsaved> {
        let file = FilePath::parse(&self.file).filter(|file| !file.kind().is_asset())?;
        let [saved, edited] = [self.saved, self.edited]
            .map(|text| text.map(|(encoding, text)| Document::encoded(text.into(), encoding)));
        Some(Unsaved { file, saved, edited })
    }
}
