//! The files of a project folder, and what their paths say about them.

use std::fmt;
use std::sync::Arc;

use greenroom_document::{Document, Position};

use crate::units::Seconds;

/// How the content of a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// A definition, such as a scene or a map.
    Ron,
    /// A camera script.
    Rhai,
    /// A translation.
    Csv,
    Audio,
    Image,
}

impl FileFormat {
    /// The extension of a text format. Sounds and images may have any extension.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Ron => Some("ron"),
            Self::Rhai => Some("rhai"),
            Self::Csv => Some("csv"),
            Self::Audio | Self::Image => None,
        }
    }
}

/// One row of the table of file kinds.
struct KindFacts {
    word: &'static str,
    noun: &'static str,
    heading: &'static str,
    folder: &'static str,
    format: FileFormat,
}

macro_rules! file_kinds {
    ($($kind:ident: $word:literal, $noun:literal, $heading:literal, $folder:literal, $format:ident;)*) => {
        /// What a project's file holds. The file's folder decides its kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum FileKind {
            $($kind,)*
        }

        impl FileKind {
            /// Every kind, in the order in which the editor lists them.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            fn facts(self) -> KindFacts {
                match self {
                    $(Self::$kind => KindFacts {
                        word: $word,
                        noun: $noun,
                        heading: $heading,
                        folder: $folder,
                        format: FileFormat::$format,
                    },)*
                }
            }
        }
    };
}

// This is the only list of file kinds. Other code filters it, or matches on every kind.
file_kinds! {
    //           word           noun             heading           folder        format
    Project:     "project",     "project",       "Project",        "",           Ron;
    Scene:       "scene",       "scene",         "Scenes",         "scenes",     Ron;
    Cutscene:    "cutscene",    "cutscene",      "Cutscenes",      "cutscenes",  Ron;
    Map:         "map",         "map",           "Maps",           "maps",       Ron;
    Quest:       "quest",       "quest",         "Quests",         "quests",     Ron;
    Story:       "story",       "story",         "Story",          "story",      Ron;
    Take:        "take",        "take",          "Takes",          "takes",      Ron;
    Character:   "character",   "character",     "Characters",     "characters", Ron;
    Script:      "script",      "camera script", "Camera scripts", "scripts",    Rhai;
    Translation: "translation", "translation",   "Translations",   "text",       Csv;
    Audio:       "audio",       "sound file",    "Sounds",         "audio",      Audio;
    Image:       "image",       "image",         "Images",         "images",     Image;
}

impl FileKind {
    /// Every kind that has a folder of its own, which is all but the project file.
    pub fn in_folders() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|kind| !kind.folder().is_empty())
    }

    /// Every kind that holds spoken lines. See [`has_lines`](Self::has_lines).
    pub fn with_lines() -> impl Iterator<Item = Self> {
        Self::in_folders().filter(|kind| kind.has_lines())
    }

    /// The kind's name as one word, as commands take it.
    pub fn word(self) -> &'static str {
        self.facts().word
    }

    /// The kind's name in messages.
    pub fn noun(self) -> &'static str {
        self.facts().noun
    }

    /// The title of a list of such files.
    pub fn heading(self) -> &'static str {
        self.facts().heading
    }

    pub fn folder(self) -> &'static str {
        self.facts().folder
    }

    pub fn format(self) -> FileFormat {
        self.facts().format
    }

    /// An asset is a sound or an image. Other files name it by its path under its folder.
    pub fn is_asset(self) -> bool {
        self.format().extension().is_none()
    }

    /// Whether such a file holds spoken lines. A translation knows a line by the id of its file, so
    /// no two files with lines may have the same id, whatever their kinds.
    pub fn has_lines(self) -> bool {
        match self {
            Self::Scene | Self::Cutscene | Self::Character => true,
            Self::Project | Self::Map | Self::Quest | Self::Story | Self::Take => false,
            Self::Script | Self::Translation | Self::Audio | Self::Image => false,
        }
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

    /// The path for a new text file.
    pub fn new(kind: FileKind, id: &str) -> Self {
        let (folder, extension) = (kind.folder(), kind.format().extension());
        Self { path: format!("{folder}/{id}.{}", extension.unwrap_or_default()).into(), kind }
    }

    /// A stand-in path for a folder that could not be read, so that a problem can name it.
    pub fn of_folder(kind: FileKind, folder: &str) -> Self {
        Self { path: format!("{folder}/").into(), kind }
    }

    /// `None` for a file that is not the project's, such as an editor's backup or lock file.
    pub fn parse(path: &str) -> Option<Self> {
        if path.eq_ignore_ascii_case(Self::PROJECT) {
            return Some(Self::project());
        }
        let is_odd = |part: &str| part.is_empty() || part.starts_with(['.', '~', '#']);
        if path.split('/').any(is_odd) || path.contains('\\') || is_backup_or_system_file(path) {
            return None;
        }
        let (folder, (_, found)) = (path.split_once('/')?.0, path.rsplit_once('.')?);
        let kind = FileKind::in_folders().find(|kind| kind.folder() == folder)?;
        let fits =
            kind.format().extension().is_none_or(|wanted| wanted.eq_ignore_ascii_case(found));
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

/// Whether a path is a backup, lock or system file that another program left behind.
fn is_backup_or_system_file(path: &str) -> bool {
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

/// The content of one of a project's files.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(Document),
    /// A sound or an image. A sound that could be decoded has a length.
    Asset {
        length: Option<Seconds>,
    },
    /// A sound file that cannot be played. The reason is a clause, such as "it holds no sound".
    Unplayable {
        reason: String,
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
