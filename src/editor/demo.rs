//! The project that is built into the program.

use greenroom_model::{Content, FilePath, Project};
use include_dir::{Dir, include_dir};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/projects/tollgate");

pub fn project() -> Project {
    let (mut folders, mut files) = (vec![&FOLDER], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|file| {
            Some((FilePath::parse(file.path().to_str()?)?, Content::from_bytes(file.contents())))
        }));
    }
    Project::new(files).expect("the demo is in this version's format")
}
