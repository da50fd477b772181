//! Reads files that Git LFS keeps. A commit holds only a pointer to such a file.

use std::path::PathBuf;

use crate::load::MAX_TEXT_BYTES;
use crate::private::is_regular_file;

const HEADER: &[u8] = b"version https://git-lfs.github.com/spec/v1";

/// The small text that a commit holds in place of a file in Git LFS.
pub struct Pointer<'a> {
    /// The file's SHA-256, in hexadecimal.
    hash: &'a str,
}

impl<'a> Pointer<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut lines = str::from_utf8(bytes.strip_prefix(HEADER)?).ok()?.lines();
        let hash = lines.find_map(|line| line.strip_prefix("oid sha256:"))?;
        let is_hash = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then_some(Self { hash })
    }

    /// `None` if the file has not been downloaded.
    pub fn read(&self, repository: &gix::Repository) -> Option<Vec<u8>> {
        let configured = repository.config_snapshot().string("lfs.storage");
        let storage = configured.map_or_else(|| "lfs".to_owned(), |path| path.to_string());
        let parts = [&storage, "objects", &self.hash[..2], &self.hash[2..4], self.hash];
        let path = repository.common_dir().join(PathBuf::from_iter(parts));
        is_regular_file(&path, MAX_TEXT_BYTES).then(|| std::fs::read(path).ok())?
    }
}
