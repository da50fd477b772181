//! The projects that are built into the program: the demo, and the starting point of a new project.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use greenroom_files::{Folder, FolderError};
use greenroom_model::definitions::Manifest;
use greenroom_model::document::{Document, Value};
use greenroom_model::{Address, Content, Edit, FORMAT, FileKind, FilePath, History, Project};
use include_dir::{Dir, include_dir};

static DEMO: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/projects/tollgate");

/// The demo project, with every kind of file.
pub fn demo() -> Project {
    let (mut folders, mut files) = (vec![&DEMO], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|file| {
            Some((FilePath::parse(file.path().to_str()?)?, Content::from_bytes(file.contents())))
        }));
    }
    Project::new(files).expect("the demo is in this version's format")
}

/// Gives a project a random id, by which a game tells its saves from those of other projects.
pub fn with_new_id(project: Project) -> Project {
    let id = format!("{:016x}", RandomState::new().hash_one(()));
    let edit = Edit::set(Address::root(&FilePath::project()).field(Manifest::PROJECT_ID), id);
    let mut history = History::new(project);
    history.apply("", &[edit], None).expect("a built-in project file takes an id");
    history.project().clone()
}

/// Makes a new project in a new folder, and names the project after the folder.
pub fn create(path: &Path) -> Result<Folder, FolderError> {
    let folder = Folder::create(path)?;
    let name = folder.root().file_name().unwrap_or_default().to_string_lossy();
    let manifest =
        Value::record("Project", [("format", f64::from(FORMAT).into()), ("name", (*name).into())]);
    folder.fill(&with_new_id(Project::new([
        (FilePath::project(), Content::Text(Document::of(&manifest))),
        (
            FilePath::new(FileKind::Character, "person"),
            include_str!("../assets/starter/characters/person.ron").into(),
        ),
        (
            FilePath::new(FileKind::Map, "square"),
            include_str!("../assets/starter/maps/square.ron").into(),
        ),
        (
            FilePath::new(FileKind::Scene, "meeting"),
            include_str!("../assets/starter/scenes/meeting.ron").into(),
        ),
    ])?))?;
    Ok(folder)
}
