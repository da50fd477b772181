//! What a new project starts as: two people, a map, and a scene that plays.

use std::path::Path;

use greenroom_files::{Folder, FolderError};
use greenroom_model::document::{Document, Value};
use greenroom_model::{Content, FORMAT, FileKind, FilePath, Project};

/// Makes the folder, and names the project after it.
pub fn create(path: &Path) -> Result<Folder, FolderError> {
    let folder = Folder::create(path)?;
    let name = folder.root().file_name().unwrap_or_default().to_string_lossy();
    let manifest =
        Value::record("Project", [("format", f64::from(FORMAT).into()), ("name", (*name).into())]);
    folder.fill(&Project::new([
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
    ])?)?;
    Ok(folder)
}
