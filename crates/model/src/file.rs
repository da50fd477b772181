//! The files of a project folder, and what their paths say about them.

use std::fmt;
use std::sync::Arc;

use greenroom_document::{Document, Position};

use crate::units::Seconds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileKind {
    Project,
    Scene,
    Cutscene,
    Map,
    Quest,
    Story,
    Take,
    Character,
    Script,
    Translation,
    Audio,
    Image,
}

impl FileKind {
    /// Every kind that has a folder of its own.
    pub const IN_FOLDERS: [Self; 11] = [
        Self::Scene,
        Self::Cutscene,
        Self::Map,
        Self::Quest,
        Self::Story,
        Self::Take,
        Self::Character,
        Self::Script,
        Self::Translation,
        Self::Audio,
        Self::Image,
    ];

    /// Its noun, its folder, and its extension if it is text.
    fn facts(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Project => ("project", "", Some("ron")),
            Self::Scene => ("scene", "scenes", Some("ron")),
            Self::Cutscene => ("cutscene", "cutscenes", Some("ron")),
            Self::Map => ("map", "maps", Some("ron")),
            Self::Quest => ("quest", "quests", Some("ron")),
            Self::Story => ("story", "story", Some("ron")),
            Self::Take => ("take", "takes", Some("ron")),
            Self::Character => ("character", "characters", Some("ron")),
            Self::Script => ("camera script", "scripts", Some("rhai")),
            Self::Translation => ("translation", "text", Some("csv")),
            Self::Audio => ("sound file", "audio", None),
            Self::Image => ("image", "images", None),
        }
    }

    pub fn noun(self) -> &'static str {
        self.facts().0
    }

    pub fn folder(self) -> &'static str {
        self.facts().1
    }

    /// An asset is not read as text, and is referred to by its path under its folder.
    pub fn is_asset(self) -> bool {
        self.facts().2.is_none()
    }
}

/// The path of one of a project's files, from its folder, with `/` between the parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FilePath {
    path: Arc<str>,
    kind: FileKind,
}

impl FilePath {
    pub const PROJECT: &str = "greenroom.ron";

    pub fn project() -> Self {
        Self { path: Self::PROJECT.into(), kind: FileKind::Project }
    }

    /// Where a new file of a kind that is text goes.
    pub fn new(kind: FileKind, id: &str) -> Self {
        let (_, folder, extension) = kind.facts();
        Self { path: format!("{folder}/{id}.{}", extension.unwrap_or_default()).into(), kind }
    }

    /// Stands for a folder that could not be read, so that it has a place among the problems.
    pub fn of_folder(kind: FileKind, folder: &str) -> Self {
        Self { path: format!("{folder}/").into(), kind }
    }

    /// `None` for a file that is not the project's, such as an editor's backup or lock file.
    pub fn parse(path: &str) -> Option<Self> {
        if path.eq_ignore_ascii_case(Self::PROJECT) {
            return Some(Self::project());
        }
        let is_odd = |part: &str| part.is_empty() || part.starts_with(['.', '~', '#']);
        if path.split('/').any(is_odd) || path.contains('\\') || is_litter(path) {
            return None;
        }
        let (folder, (_, found)) = (path.split_once('/')?.0, path.rsplit_once('.')?);
        let kind = FileKind::IN_FOLDERS.into_iter().find(|kind| kind.folder() == folder)?;
        let fits = kind.facts().2.is_none_or(|wanted| wanted.eq_ignore_ascii_case(found));
        fits.then(|| Self { path: path.into(), kind })
    }

    pub fn kind(&self) -> FileKind {
        self.kind
    }

    /// The file's stem, or an asset's path under its folder.
    pub fn id(&self) -> &str {
        if self.kind.is_asset() {
            return &self.path[self.kind.folder().len() + 1..];
        }
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn as_str(&self) -> &str {
        &self.path
    }
}

/// What other programs leave among sounds and images, which may have any extension.
fn is_litter(path: &str) -> bool {
    let endings =
        ["~", ".bak", ".orig", ".tmp", ".swp", ".lock", ".part", "/thumbs.db", "/desktop.ini"];
    let tail = |length| &path.as_bytes()[path.len().saturating_sub(length)..];
    endings.iter().any(|ending| tail(ending.len()).eq_ignore_ascii_case(ending.as_bytes()))
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// What was found at a path.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(Document),
    /// A sound or an image. A sound that could be decoded has a length.
    Asset {
        length: Option<Seconds>,
    },
    Unreadable {
        reason: String,
        position: Option<Position>,
    },
}

impl Content {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Document::from_bytes(bytes).map_or_else(
            |error| Self::Unreadable { reason: error.to_string(), position: Some(error.position) },
            Self::Text,
        )
    }

    pub fn document(&self) -> Option<&Document> {
        if let Self::Text(document) = self { Some(document) } else { None }
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Text(Document::new(text))
    }
}
