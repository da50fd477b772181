//! Sounds and images. The project lists these files, but does not hold their bytes.

use std::io;
use std::path::Path;

use greenroom_model::{FileKind, FilePath};

use crate::file_change::{ByteSource, FileChange};
use crate::{Folder, FolderError, Result, Transaction, at};

pub(crate) const MAX_ASSET_BYTES: u64 = 512 << 20;

impl Folder {
    pub fn read_asset(&self, file: &FilePath) -> Result<Vec<u8>> {
        read(&self.confine(file.as_str())?)
    }
}

impl Transaction {
    /// Copies a file from anywhere into the folder of its kind. If a different file has the same
    /// name, the copy gets a numbered name.
    pub fn import_asset(&mut self, kind: FileKind, source: &Path) -> Result<FilePath> {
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
            match self.current(&path)? {
                None => self.put(&path, Some(ByteSource::File(source.to_owned())), None)?,
                Some(present) if present.read().is_ok_and(|present| *present == bytes) => {}
                Some(_) => continue,
            }
            break file;
        };
        self.assets.push(file.clone());
        Ok(file)
    }

    /// Writes a generated sound or image, unless the file exists.
    pub fn store_asset(&mut self, file: &FilePath, bytes: &[u8]) -> Result<()> {
        if self.current(file.as_str())?.is_none() {
            self.put(file.as_str(), Some(ByteSource::Bytes(bytes.to_owned())), None)?;
        }
        self.assets.push(file.clone());
        Ok(())
    }

    pub fn move_asset(&mut self, from: &FilePath, to: &FilePath) -> Result<()> {
        if self.current(to.as_str())?.is_some() {
            return Err(at(&self.folder.locate(to)?)(io::ErrorKind::AlreadyExists.into()));
        }
        self.assets.extend([from.clone(), to.clone()]);
        self.rename(from.as_str(), to.as_str())
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        let source = self.current(from)?.ok_or_else(|| FolderError::Missing(from.into()))?;
        self.put(to, Some(source), Some(from.to_owned()))?;
        self.put(from, None, None)
    }

    /// Replaces whatever the file holds. `None` removes it.
    pub(crate) fn put(
        &mut self,
        file: &str,
        new: Option<ByteSource>,
        moved_from: Option<String>,
    ) -> Result<()> {
        self.add(FileChange { file: file.to_owned(), old: self.current(file)?, new, moved_from })
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(at(path))?;
    if !metadata.is_file() || metadata.len() > MAX_ASSET_BYTES {
        return Err(at(path)(io::Error::other("this is not an ordinary file of at most 512 MB")));
    }
    std::fs::read(path).map_err(at(path))
}
