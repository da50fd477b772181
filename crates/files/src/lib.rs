//! The project folder. This crate reads it, follows what other programs change in it, saves into it
//! so that no file is ever half written, and keeps unsaved work in case of a crash. Nothing outside
//! the folder is touched, whatever links it holds, except a file that the user names to import or
//! to export.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod assets;
mod atomic;
mod attributes;
mod audio;
#[cfg(feature = "commits")]
mod commit;
mod delivery;
mod external;
mod file_change;
mod git;
mod journal;
mod load;
mod lock;
mod private;
mod recovery;
mod save;
#[cfg_attr(not(feature = "watch"), expect(dead_code, reason = "a watcher uses the rest"))]
mod scan;
mod transaction;
mod voice;
#[cfg(feature = "watch")]
mod watch;
mod windows;

use std::io;
use std::path::{Path, PathBuf};

use greenroom_model::{FilePath, NewerFormat};

pub use atomic::write_atomically;
pub use audio::{Samples, sound_content};
#[cfg(feature = "commits")]
pub use commit::{CommittedProject, Head, Repository};
pub use delivery::{audio_files_in, is_audio_file};
pub use external::{
    check_export, files_under, nearest_files, read_linked, read_source, read_tree, write_export,
};
pub use git::write_merged;
pub use journal::{InterruptedTransaction, RepairedTransaction};
pub use recovery::{AbandonedWork, RecoveryDir, RecoveryWriter};
pub use scan::FolderScan;
pub use transaction::Transaction;
pub use voice::VoiceImport;
#[cfg(feature = "watch")]
pub use watch::Watcher;

/// Why a project's folder or one of its files could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("{} does not exist", .0.display())]
    Missing(PathBuf),
    #[error("{} is not a project: expected a folder with a {} in it", .0.display(), FilePath::PROJECT)]
    NotAProject(PathBuf),
    #[error("{} is not one of its project's files", .0.display())]
    ForeignFile(PathBuf),
    #[error("{} is not empty; choose a new folder or an empty one", .0.display())]
    NotEmpty(PathBuf),
    #[error("{0} leads outside the project, so it is not followed")]
    LeadsOutside(String),
    #[error("{0} leads to git's own files, so it is not written")]
    LeadsIntoGit(String),
    #[error("another greenroom is still writing to this project; try again when it is done")]
    Busy,
    #[error("an interrupted change could be neither finished nor undone: {0}")]
    Unfinished(Box<FolderError>),
    #[error("The git repository could not be read: {0}.")]
    Repository(String),
    #[error("{0} was changed by another program since it was read, so it was not saved over")]
    ChangedOnDisk(String),
    #[error("{0} is read-only, so it was not saved")]
    ReadOnly(String),
    #[error("{0} was not saved: {cause}", cause = in_plain_words(.1))]
    NotSaved(String, io::Error),
    #[error("the project is no longer at {}, so it was not saved there", .0.display())]
    Gone(PathBuf),
    #[error("{}: {}", .0.display(), in_plain_words(.1))]
    Io(PathBuf, io::Error),
    #[error(transparent)]
    NewerFormat(#[from] NewerFormat),
}

type Result<T, E = FolderError> = std::result::Result<T, E>;

/// A folder that holds a project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    /// The folder's path with every link resolved, so that a path alone shows whether a file is
    /// inside.
    root: PathBuf,
}

impl Folder {
    /// Opens a project. `path` is the folder, or its project file.
    pub fn open(path: &Path) -> Result<Self> {
        match Self::around(path)? {
            (folder, None) => Ok(folder),
            (folder, Some(file)) if file == FilePath::project() => Ok(folder),
            (_, Some(_)) => Err(FolderError::NotAProject(path.to_owned())),
        }
    }

    /// The project that `path` is or belongs to, and which of its files that is.
    pub fn around(path: &Path) -> Result<(Self, Option<FilePath>)> {
        let is_project = |folder: &&Path| project_file_in(folder).is_some();
        let no_project = || FolderError::NotAProject(path.to_owned());
        if resolve(path)?.is_dir() {
            let root = Some(path).filter(is_project).ok_or_else(no_project)?;
            return Ok((Self { root: resolve(root)? }, None));
        }
        let parent =
            path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        let full = resolve(parent)?.join(path.file_name().unwrap_or_default());
        let folder = Self {
            root: full.ancestors().skip(1).find(is_project).ok_or_else(no_project)?.to_owned(),
        };
        let file =
            folder.file_path(&full).ok_or_else(|| FolderError::ForeignFile(path.to_owned()))?;
        Ok((folder, Some(file)))
    }

    /// Makes a folder for a new project. An existing folder must hold nothing but hidden files.
    pub fn create(path: &Path) -> Result<Self> {
        if path.is_file() {
            return Err(FolderError::Io(
                path.to_owned(),
                io::Error::other("this is a file, not a folder"),
            ));
        }
        std::fs::create_dir_all(path).map_err(at(path))?;
        let folder = Self { root: resolve(path)? };
        if folder.has_unfinished_change() {
            folder.begin()?;
        }
        let mut entries = path.read_dir().map_err(at(path))?.flatten();
        if entries.any(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            return Err(FolderError::NotEmpty(path.to_owned()));
        }
        Ok(folder)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn relative(&self, path: &Path) -> Option<String> {
        let parts = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    fn file_path(&self, path: &Path) -> Option<FilePath> {
        FilePath::parse(&self.relative(path)?)
    }

    /// A file's relative path as it is spelled on disk.
    fn name_on_disk(&self, file: &FilePath) -> String {
        // Only a listing gives the spelling on a disk that ignores capitals.
        let own = (*file == FilePath::project()).then(|| listed_project_file(&self.root));
        own.flatten().unwrap_or_else(|| file.to_string())
    }

    /// The real path of a file, which need not exist.
    fn locate(&self, file: &FilePath) -> Result<PathBuf> {
        self.confine(&self.name_on_disk(file))
    }

    /// Resolves the links in a relative path, and refuses one that leaves the folder. The file need
    /// not exist.
    fn confine(&self, relative: &str) -> Result<PathBuf> {
        let mut real = self.root.clone();
        for part in relative.split('/') {
            real.push(part);
            if real.is_symlink() {
                real = resolve(&real)?;
            }
            if part == ".." || !real.starts_with(&self.root) {
                return Err(FolderError::LeadsOutside(relative.to_owned()));
            }
        }
        Ok(real)
    }

    /// Like `confine`, for a path to write. Git runs the programs that its own files name, so no
    /// link may lead a write to those files.
    fn confine_write(&self, relative: &str) -> Result<PathBuf> {
        let real = self.confine(relative)?;
        let is_gits = |path: &Path| {
            path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".git"))
                || (path.join("HEAD").is_file() && path.join("objects").is_dir())
        };
        if real.ancestors().take_while(|path| *path != self.root).any(is_gits) {
            return Err(FolderError::LeadsIntoGit(relative.to_owned()));
        }
        Ok(real)
    }
}

/// The name of a folder's project file, which may be written as `greenroom.RON`.
fn project_file_in(folder: &Path) -> Option<String> {
    if folder.join(FilePath::PROJECT).symlink_metadata().is_ok() {
        return Some(FilePath::PROJECT.to_owned());
    }
    listed_project_file(folder)
}

fn listed_project_file(folder: &Path) -> Option<String> {
    let entries = folder.read_dir().ok()?.flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let names = names.filter(|name| name.eq_ignore_ascii_case(FilePath::PROJECT));
    names.min_by_key(|name| (name != FilePath::PROJECT, name.clone()))
}

fn in_plain_words(error: &io::Error) -> String {
    match error.kind() {
        _ if windows::is_in_use(error) => {
            "another program has the file open; close it there, and try again".to_owned()
        }
        io::ErrorKind::StorageFull => "the disk is full".to_owned(),
        io::ErrorKind::QuotaExceeded => "your disk quota is used up".to_owned(),
        io::ErrorKind::FileTooLarge => "the disk has no room for a file of this size".to_owned(),
        io::ErrorKind::ReadOnlyFilesystem => "the disk is read-only".to_owned(),
        _ => error.to_string(),
    }
}

fn resolve(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => FolderError::Missing(path.to_owned()),
        _ => at(path)(error),
    })
}

fn at(path: &Path) -> impl Fn(io::Error) -> FolderError {
    move |error| FolderError::Io(path.to_owned(), error)
}
