//! The kinds of panel.

use greenroom_model::{FileKind, FilePath};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    Project,
    Inspector,
    Transcript,
    Problems,
    Variables,
    Console,
    Uses,
    Viewer,
    Changes,
    Rehearsal,
    Day,
    Welcome,
    Story,
    Settings,
    Script,
    Search,
    Lines,
    Help,
    /// A scene's board, a cutscene's timeline, a map, or the text of a file that has no other view.
    File(#[serde(with = "as_text")] FilePath),
    /// Keeps the boards' place while none is open.
    NoScene,
    /// Keeps the maps' place while none is open, and is where stand-ins play without one.
    EmptyStage,
}

impl Pane {
    /// The pane that keeps the place of this one and its like, if there are several.
    pub(super) fn family(&self) -> Option<Self> {
        match self {
            Self::File(file) if file.kind() == FileKind::Map => Some(Self::EmptyStage),
            Self::File(_) | Self::Story | Self::Settings | Self::Lines | Self::NoScene => {
                Some(Self::NoScene)
            }
            Self::EmptyStage => Some(Self::EmptyStage),
            _ => None,
        }
    }

    /// Whether it opens beside the boards, to be read together with one.
    pub(super) fn is_a_companion(&self) -> bool {
        matches!(self, Self::Script | Self::Help)
    }

    /// The link to its page of the manual.
    pub fn help(&self) -> &'static str {
        match self {
            Self::File(file) => match file.kind() {
                FileKind::Scene => "editor.md#the-board",
                FileKind::Cutscene => "timeline.md",
                FileKind::Map => "map.md",
                FileKind::Script => "cutscenes.md#camera-scripts",
                _ => "format.md",
            },
            Self::Project | Self::Inspector | Self::Variables | Self::Uses => "editor.md#the-views",
            Self::Transcript => "rehearsal.md#why",
            Self::Problems => "format.md#problems",
            Self::Console => "language.md",
            Self::Viewer => "timeline.md#the-map-and-the-viewer",
            Self::Changes => "version-control.md#in-the-editor",
            Self::Rehearsal => "rehearsal.md#rehearse",
            Self::Day => "map.md#routines-and-the-clock",
            Self::Story => "map.md#the-story-graph",
            Self::Settings => "map.md#settings",
            Self::Script | Self::Search => "writing.md#the-script",
            Self::Lines => "writing.md#translation",
            Self::EmptyStage => "map.md",
            Self::Welcome | Self::NoScene | Self::Help => "first-scene.md",
        }
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        use Pane::*;
        let files = FileKind::in_folders().map(|kind| File(FilePath::new(kind, "any")));
        [
            Project, Transcript, Problems, Console, Viewer, Changes, Rehearsal, Day, Story,
            Settings, Script, Lines, Welcome,
        ]
        .into_iter()
        .chain(files)
    }

    pub fn is_closable(&self) -> bool {
        matches!(
            self,
            Self::File(_)
                | Self::Uses
                | Self::Viewer
                | Self::Changes
                | Self::Rehearsal
                | Self::Welcome
                | Self::Story
                | Self::Settings
                | Self::Script
                | Self::Search
                | Self::Help
                | Self::Lines
        )
    }
}

mod as_text {
    use greenroom_model::FilePath;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(file: &FilePath, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(file.as_str())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<FilePath, D::Error> {
        FilePath::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("not a project's file"))
    }
}
