//! Loads a map with the `tiled` crate, and finds the file and line of any error.

use std::cell::RefCell;
use std::io::{self, BufRead, Cursor, Read};
use std::path::{Path, PathBuf};

use super::{Reader, xml};
use crate::plan::{PlanError, decode};

/// The file and line that were read last.
type ReadPosition = RefCell<(PathBuf, usize)>;

pub fn load(path: &Path, read: Reader<'_>) -> Result<tiled::Map, PlanError> {
    let position = ReadPosition::default();
    let open = |file: &Path| {
        let bytes = read(file).map_err(|cause| {
            let (naming, line) = &*position.borrow();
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
            position: &position,
        })
    };
    let loaded = tiled::Loader::with_reader(open).load_tmx_map(path);
    loaded.map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, .. } => PlanError(err.to_string()),
        error => {
            let (file, line) = &*position.borrow();
            PlanError::at(file.display(), *line, error)
        }
    })
}

/// A reader that returns one line at a time, since the crate's errors have no position.
struct Lines<'a> {
    text: Cursor<String>,
    file: PathBuf,
    line: usize,
    position: &'a ReadPosition,
}

impl Read for Lines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.text.fill_buf()?;
        let room = &rest[..rest.len().min(buffer.len())];
        let end = room.iter().position(|byte| *byte == b'\n');
        let length = end.map_or(room.len(), |end| end + 1);
        self.position.replace((self.file.clone(), self.line));
        self.line += usize::from(end.is_some());
        self.text.read(&mut buffer[..length])
    }
}
