//! Sounds and images, which the project knows of but does not hold.

use std::path::Path;

use greenroom_model::{FileKind, FilePath, History, Project};

use crate::save::write_atomically;
use crate::{Folder, FolderError, Result, at};

const LARGEST_ASSET: u64 = 512 << 20;

impl Folder {
    pub fn read_asset(&self, file: &FilePath) -> Result<Vec<u8>> {
        read(&self.confine(file.as_str())?)
    }

    /// Copies a file from anywhere into the folder of its kind, beside any other of its name.
    pub fn import_asset(
        &self,
        history: &mut History,
        kind: FileKind,
        source: &Path,
    ) -> Result<FilePath> {
        let bytes = read(source)?;
        let [stem, extension] = [source.file_stem(), source.extension()]
            .map(|part| part.unwrap_or_default().to_string_lossy());
        let mut suffixes =
            std::iter::once(String::new()).chain((2..).map(|number| format!("_{number}")));
        let file = loop {
            let path = format!(
                "{}/{stem}{}.{extension}",
                kind.folder(),
                suffixes.next().unwrap_or_default()
            );
            let file = FilePath::parse(&path)
                .ok_or_else(|| FolderError::ForeignFile(source.to_owned()))?;
            let target = self.confine(&path)?;
            if !target.exists() {
                write_atomically(&target, &bytes).map_err(at(&target))?;
                break file;
            } else if read(&target).is_ok_and(|present| present == bytes) {
                break file;
            }
        };
        history.adopt(&file, self.read(&file)?);
        Ok(file)
    }

    /// Writes a sound or an image that was made here, unless the file exists.
    pub fn store_asset(&self, history: &mut History, file: &FilePath, bytes: &[u8]) -> Result<()> {
        let target = self.confine(file.as_str())?;
        if !target.exists() {
            write_atomically(&target, bytes).map_err(at(&target))?;
        }
        history.adopt(file, self.read(file)?);
        Ok(())
    }

    /// Moves sounds and images. They are in both places while `save_references` runs, so that
    /// whatever fails, no reference is left without its file.
    pub fn move_assets<E: From<FolderError>>(
        &self,
        moves: &[[FilePath; 2]],
        save_references: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        for [from, to] in moves {
            let target = self.locate(to)?;
            if target.exists() {
                return Err(at(&target)(std::io::ErrorKind::AlreadyExists.into()).into());
            }
            write_atomically(&target, &self.read_asset(from)?).map_err(at(&target))?;
        }
        save_references()?;
        let mut old = moves.iter().map(|[from, _]| self.root.join(from.as_str()));
        Ok(old.try_for_each(|path| std::fs::remove_file(&path).map_err(at(&path)))?)
    }

    /// Copies what [`fill`](Self::fill) cannot write: sounds, images, and text that did not decode.
    pub fn copy_assets(&self, project: &Project, to: &Self) -> Result<()> {
        for file in project.files().filter(|file| file.document().is_none()) {
            // What is missing or leads outside is a problem here, and is left out of the copy.
            let source = self.confine(file.path().as_str()).ok().filter(|path| path.is_file());
            let Some(source) = source else { continue };
            let target = to.confine(file.path().as_str())?;
            let bytes = read(&source)?;
            write_atomically(&target, &bytes).map_err(at(&target))?;
        }
        Ok(())
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(at(path))?;
    if !metadata.is_file() || metadata.len() > LARGEST_ASSET {
        return Err(at(path)(std::io::Error::other(
            "this is not an ordinary file of at most 512 MB",
        )));
    }
    std::fs::read(path).map_err(at(path))
}
