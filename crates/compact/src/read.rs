//! Turns an export back into a project, whose scenes and translations stay packed.

use greenroom_model::units::Seconds;
use greenroom_model::{Content, FileKind, FilePath, NewerFormat, PackedFile, Project};

use crate::envelope::{VERSION, text_of, unseal};
use crate::{Index, RELEASE, TextEntry};

/// Why a compact export cannot be loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("this is not a compact export; `greenroom export compact` makes one")]
    NotAnExport,
    #[error("the compact export is damaged or cut short; export it again")]
    Damaged,
    #[error(
        "the compact export is of version {0}, but this runtime reads versions up to {VERSION}; \
         upgrade the runtime, or export it again with greenroom {RELEASE}"
    )]
    NewerVersion(u32),
    /// A later release may write a field that this one does not know. In a packed scene, that would
    /// come to light only in the middle of a game.
    #[error(
        "the compact export was made by greenroom {0}, but this runtime is {RELEASE}; \
         upgrade the runtime, or export it again with greenroom {RELEASE}"
    )]
    NewerRelease(String),
    #[error(transparent)]
    NewerFormat(#[from] NewerFormat),
    #[error("{file} in the compact export has an error: {message}; export it again")]
    Unsound { file: FilePath, message: String },
}

/// Loads an export. Only a project with no errors is exported, so any error here is refused.
pub fn read(bytes: &[u8]) -> Result<Project, ReadError> {
    let blocks = unseal(bytes)?;
    let (index, blocks) = blocks.split_first().ok_or(ReadError::Damaged)?;
    let index = text_of(index).and_then(|json| serde_json::from_str(&json).ok());
    let Index { release, texts, sounds, spawned } = index.ok_or(ReadError::Damaged)?;
    if numbers_of(&release) > numbers_of(RELEASE) {
        return Err(ReadError::NewerRelease(release));
    } else if texts.len() != blocks.len() {
        return Err(ReadError::Damaged);
    }
    let (mut files, mut packed) = (Vec::new(), Vec::with_capacity(texts.len()));
    for (TextEntry { path, on_demand, begins_with_quest }, &block) in texts.into_iter().zip(blocks)
    {
        let path = FilePath::parse(&path).ok_or(ReadError::Damaged)?;
        if on_demand && matches!(path.kind(), FileKind::Scene | FileKind::Translation) {
            packed.push((path, PackedFile::new(block.into(), content_of, begins_with_quest)));
        } else {
            files.push((path, content_of(block)));
        }
    }
    for (path, seconds) in sounds {
        files.push(sound(&path, seconds.map(Seconds)).ok_or(ReadError::Damaged)?);
    }
    let project = Project::with_packed(files, packed, spawned)?;
    if let Some(error) = project.problems().find(|problem| problem.is_error()) {
        return Err(ReadError::Unsound {
            file: error.file.clone(),
            message: error.message.clone(),
        });
    }
    Ok(project)
}

/// The numbers of a release such as `0.1.0`, for comparing it with another.
fn numbers_of(release: &str) -> Vec<u64> {
    release.split(['.', '-']).map_while(|number| number.parse().ok()).collect()
}

fn content_of(block: &[u8]) -> Content {
    match text_of(block) {
        Some(text) => text.as_str().into(),
        None => Content::Unreadable { reason: "its text is damaged".to_owned(), position: None },
    }
}

fn sound(path: &str, length: Option<Seconds>) -> Option<(FilePath, Content)> {
    let path = FilePath::parse(path).filter(|path| path.kind() == FileKind::Audio)?;
    let is_in_range = length.is_none_or(|it| (Seconds(0.0)..=Seconds::LONGEST).contains(&it));
    is_in_range.then_some((path, Content::Asset { length }))
}
