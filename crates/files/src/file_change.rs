//! What a transaction does to one file.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::atomic::{self, is_read_only, sync_folder_of};
use crate::{Folder, FolderError, Result, assets, at, windows};

/// Where the bytes of one version of a file are.
#[derive(Clone, Debug)]
pub(crate) enum ByteSource {
    Bytes(Vec<u8>),
    File(PathBuf),
    Part { of: PathBuf, start: u64, length: u64 },
}

impl ByteSource {
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::File(path) => Ok(assets::read(path)?.into()),
            Self::Part { of, start, length } => {
                let (mut file, mut bytes) = (File::open(of).map_err(at(of))?, Vec::new());
                file.seek(SeekFrom::Start(*start)).map_err(at(of))?;
                file.take(*length).read_to_end(&mut bytes).map_err(at(of))?;
                Ok(bytes.into())
            }
        }
    }
}

/// The old and new version of one file. A version is `None` if the file does not exist in it.
#[derive(Clone, Debug)]
pub(crate) struct FileChange {
    /// The path, relative to the project's folder.
    pub file: String,
    pub old: Option<ByteSource>,
    pub new: Option<ByteSource>,
    /// The path that a moved file had. The file keeps the attributes that it had there.
    pub moved_from: Option<String>,
}

/// The version of a file that is on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnDisk {
    Old,
    New,
    /// Another program has changed the file, or it cannot be reached.
    Neither,
}

impl FileChange {
    pub fn on_disk(&self, folder: &Folder) -> Result<OnDisk> {
        let present = folder.confine(&self.file).and_then(|path| match path.try_exists() {
            Ok(false) => Ok(None),
            _ => assets::read(&path).map(Some),
        });
        let Ok(present) = present else { return Ok(OnDisk::Neither) };
        for (version, source) in [(OnDisk::New, &self.new), (OnDisk::Old, &self.old)] {
            if source.as_ref().map(ByteSource::read).transpose()?.as_deref() == present.as_deref() {
                return Ok(version);
            }
        }
        Ok(OnDisk::Neither)
    }

    /// The path to replace or to remove, if that is allowed.
    pub fn target(&self, folder: &Folder) -> Result<PathBuf> {
        if is_read_only(&folder.confine(&self.file)?) {
            return Err(FolderError::ReadOnly(self.file.clone()));
        }
        if let Some(name) = windows::forbidden_name(&self.file).filter(|_| self.old.is_none()) {
            let reason = format!("Windows does not allow the name `{name}`; choose another");
            return Err(FolderError::NotSaved(self.file.clone(), io::Error::other(reason)));
        }
        match (&self.new, self.file.rsplit_once('/')) {
            (Some(_), _) => folder.confine_write(&self.file),
            // A link is removed, not what it leads to.
            (None, Some((parent, name))) => Ok(folder.confine_write(parent)?.join(name)),
            (None, None) => Ok(folder.root.join(&self.file)),
        }
    }

    /// Replaces the old version with the new one. Any other version on disk is an error.
    pub fn apply(&self, folder: &Folder) -> Result<()> {
        match self.on_disk(folder)? {
            OnDisk::New => return Ok(()),
            OnDisk::Neither => return Err(FolderError::ChangedOnDisk(self.file.clone())),
            OnDisk::Old => {}
        }
        let target = self.target(folder)?;
        let model = self.moved_from.as_ref().and_then(|file| folder.confine(file).ok());
        match &self.new {
            Some(new) => atomic::replace(&target, &new.read()?, model.as_ref().unwrap_or(&target)),
            None => remove(&target).map(|()| self.remove_empty_folders(folder)),
        }
        .map_err(|error| FolderError::NotSaved(self.file.clone(), error))
    }

    /// Removes the subfolders that a removed file has left empty. A folder such as `scenes` stays.
    fn remove_empty_folders(&self, folder: &Folder) {
        let parents = Path::new(&self.file).ancestors().skip(1);
        for subfolder in parents.take_while(|parent| parent.components().count() > 1) {
            if fs::remove_dir(folder.root.join(subfolder)).is_err() {
                break;
            }
        }
    }

    pub fn reversed(&self) -> Self {
        let Self { file, old, new, .. } = self.clone();
        Self { file, old: new, new: old, moved_from: None }
    }
}

fn remove(path: &Path) -> io::Result<()> {
    windows::retry(|| fs::remove_file(path))?;
    sync_folder_of(path)
}
