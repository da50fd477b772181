//! Feeds the `tiled` crate, and finds the place of what it refuses.

use std::cell::RefCell;
use std::io::{self, BufRead, Cursor, Read};
use std::path::{Path, PathBuf};

use super::{Reader, xml};
use crate::plan::{PlanError, decode};

/// The file and line that were read last.
type Progress = RefCell<(PathBuf, usize)>;

pub fn load(path: &Path, read: Reader<'_>) -> Result<tiled::Map, PlanError> {
    let progress = Progress::default();
    let open = |file: &Path| {
        let bytes = read(file).map_err(|cause| {
            let (naming, line) = &*progress.borrow();
            if file == path {
                PlanError(cause)
            } else {
                PlanError::at(naming.display(), *line, cause)
            }
        })?;
        let text = xml::normalised(&decode(file.display(), &bytes)?, file == path)
            .map_err(|(line, cause)| PlanError::at(file.display(), line, cause))?;
        Ok::<_, PlanError>(Lines {
            text: Cursor::new(text),
            file: file.to_owned(),
            line: 1,
            progress: &progress,
        })
    };
    let loaded = tiled::Loader::with_reader(open).load_tmx_map(path);
    loaded.map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, .. } => PlanError(err.to_string()),
        error => {
            let (file, line) = &*progress.borrow();
            PlanError::at(file.display(), *line, error)
        }
    })
}

/// Hands over a line at a time, since the crate's errors name no place.
struct Lines<'a> {
    text: Cursor<String>,
    file: PathBuf,
    line: usize,
    progress: &'a Progress,
}

impl Read for Lines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.text.fill_buf()?;
        let room = &rest[..rest.len().min(buffer.len())];
        let end = room.iter().position(|byte| *byte == b'\n');
        let length = end.map_or(room.len(), |end| end + 1);
        self.progress.replace((self.file.clone(), self.line));
        self.line += usize::from(end.is_some());
        self.text.read(&mut buffer[..length])
    }
}
