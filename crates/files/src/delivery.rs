//! Lists a folder of recordings, and says which of its files are not worth trying.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use greenroom_model::localizable::is_sound_extension;

use crate::{FolderError, Result, at, resolve};

/// Folders below this depth are not searched.
const MAX_DEPTH: usize = 32;
/// The most files and folders in one delivery.
const MAX_ENTRIES: usize = 500_000;

/// Whether a path has the extension of a sound file, even of one that cannot be played.
pub fn is_audio_file(path: &Path) -> bool {
    path.extension().and_then(|own| own.to_str()).is_some_and(is_sound_extension)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Everything that a folder of recordings and its subfolders hold, so that an import can account
/// for each file. A hidden folder is listed, and not searched. If `path` is a file, the list holds
/// that file.
pub fn audio_files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.exists() {
        return Err(FolderError::Missing(path.to_owned()));
    }
    let refuse = |reason: String| Err(at(path)(io::Error::other(reason)));
    let (mut found, mut searched) = (Vec::new(), HashSet::new());
    let (mut open, mut count) = (vec![(path.to_owned(), 0)], 0);
    while let Some((next, depth)) = open.pop() {
        if !next.is_dir() || (depth > 0 && is_hidden(&next)) {
            found.push(next);
        } else if depth > MAX_DEPTH {
            return refuse(format!("this has folders that are nested more than {MAX_DEPTH} deep"));
        } else if searched.insert(resolve(&next)?) {
            for entry in next.read_dir().map_err(at(&next))? {
                open.push((entry.map_err(at(&next))?.path(), depth + 1));
                count += 1;
                if count > MAX_ENTRIES {
                    return refuse(format!("this holds more than {MAX_ENTRIES} files"));
                }
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Why a file is taken for something other than a recording, if it is.
pub(crate) fn reason_to_skip(path: &Path) -> Option<&'static str> {
    if is_hidden(path) {
        Some("it is hidden")
    } else {
        (!is_audio_file(path)).then_some("its extension is not that of a sound file")
    }
}
