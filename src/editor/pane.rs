//! The panes that the dock can show, and the facts about each.

use greenroom_model::definitions::Manifest;
use greenroom_model::document::PathStep;
use greenroom_model::{Address, FileKind, FilePath};
use serde::{Deserialize, Serialize};

/// A tab of the dock. Stored layouts hold the names of the variants.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    Project,
    Inspector,
    Transcript,
    Conversation,
    Problems,
    Variables,
    Console,
    Uses,
    Viewer,
    Changes,
    Rehearsal,
    Routes,
    Day,
    Welcome,
    Story,
    Settings,
    Script,
    Search,
    Lines,
    CastList,
    Help,
    /// A scene's board, a cutscene's timeline, a map, a quest's flow graph, or the text of a file
    /// that has no other view.
    File(#[serde(with = "as_text")] FilePath),
    /// Keeps the boards' place while none is open.
    NoScene,
    /// Keeps the maps' place while none is open, and is where stand-ins play without one.
    #[serde(rename = "EmptyStage")]
    NoMap,
}

/// The part of the dock in which a pane opens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DockArea {
    /// The pane is part of every layout, and cannot be closed.
    Permanent,
    /// Among the tabs around Problems.
    Reports,
    /// Among the tabs of the boards.
    Boards,
    /// To the right of the boards, to be read together with one.
    BesideBoards,
    /// Among the tabs of the maps.
    Maps,
}

impl DockArea {
    /// The pane that keeps the area's place while nothing is open in it.
    pub fn placeholder(self) -> Option<Pane> {
        match self {
            Self::Boards => Some(Pane::NoScene),
            Self::Maps => Some(Pane::NoMap),
            Self::Permanent | Self::Reports | Self::BesideBoards => None,
        }
    }
}

impl Pane {
    /// The pane that shows a value of a definition, if any pane but the Inspector does.
    pub fn showing(address: &Address) -> Option<Self> {
        let first = address.path.steps.first();
        let is_under = |field: &str| matches!(first, Some(PathStep::Field(name)) if name == field);
        match address.file.kind() {
            FileKind::Scene | FileKind::Cutscene | FileKind::Map | FileKind::Quest => {
                Some(Self::File(address.file.clone()))
            }
            FileKind::Story => Some(Self::Story),
            FileKind::Project if is_under(Manifest::SETTINGS) => Some(Self::Settings),
            FileKind::Project if is_under(Manifest::VARIABLES) => Some(Self::Variables),
            FileKind::Project | FileKind::Take | FileKind::Character => None,
            FileKind::Script | FileKind::Translation | FileKind::Audio | FileKind::Image => None,
        }
    }

    /// The text on the tab. The dock shows a file's name in place of its id.
    pub fn title(&self) -> &str {
        match self {
            Self::Project => "Project",
            Self::Inspector => "Inspector",
            Self::Transcript => "Transcript",
            Self::Conversation => "Conversation",
            Self::Variables => "Variables",
            Self::Console => "Console",
            Self::Uses => "Uses",
            Self::Changes => "Changes",
            Self::Rehearsal => "Rehearsal",
            Self::Routes => "Routes",
            Self::Viewer => "Viewer",
            Self::Day => "Day",
            Self::Help => "Manual",
            Self::Script => "Script",
            Self::Search => "Search",
            Self::Lines => "Lines",
            Self::CastList => "Cast list",
            Self::Welcome => "Welcome",
            Self::Story => "Story graph",
            Self::Settings => "Settings",
            Self::NoScene => "Board",
            Self::NoMap => "Map",
            Self::Problems => "Problems",
            Self::File(file) => file.id(),
        }
    }

    pub fn area(&self) -> DockArea {
        match self {
            Self::Project
            | Self::Inspector
            | Self::Transcript
            | Self::Problems
            | Self::Variables
            | Self::Console
            | Self::Day => DockArea::Permanent,
            Self::Uses
            | Self::Conversation
            | Self::Viewer
            | Self::Changes
            | Self::Rehearsal
            | Self::Routes
            | Self::Welcome
            | Self::Search => DockArea::Reports,
            Self::File(file) if file.kind() == FileKind::Map => DockArea::Maps,
            Self::File(_) | Self::Story | Self::Settings | Self::Lines | Self::NoScene => {
                DockArea::Boards
            }
            Self::CastList => DockArea::Boards,
            Self::Script | Self::Help => DockArea::BesideBoards,
            Self::NoMap => DockArea::Maps,
        }
    }

    /// Whether the pane lists what a search has found. It stays open while the map is enlarged.
    pub fn holds_results(&self) -> bool {
        matches!(self, Self::Routes | Self::Rehearsal | Self::Uses | Self::Search | Self::Changes)
    }

    pub fn is_closable(&self) -> bool {
        self.area() != DockArea::Permanent && self.area().placeholder().as_ref() != Some(self)
    }

    /// The link to the pane's page of the manual.
    pub fn help(&self) -> &'static str {
        match self {
            Self::File(file) => match file.kind() {
                FileKind::Scene => "editor.md#the-board",
                FileKind::Cutscene => "timeline.md",
                FileKind::Map => "map.md",
                FileKind::Quest => "quests.md#the-flow-graph",
                FileKind::Script => "cutscenes.md#camera-scripts",
                _ => "format.md",
            },
            Self::Project | Self::Inspector | Self::Variables | Self::Uses => "editor.md#the-views",
            Self::Transcript => "rehearsal.md#why",
            Self::Conversation => "editor.md#playing-a-conversation",
            Self::Problems => "format.md#problems",
            Self::Console => "language.md",
            Self::Viewer => "viewer.md",
            Self::Changes => "version-control.md#in-the-editor",
            Self::Rehearsal => "rehearsal.md#rehearse",
            Self::Routes => "routes.md",
            Self::Day => "map.md#routines-and-the-clock",
            Self::Story => "map.md#the-story-graph",
            Self::Settings => "map.md#settings",
            Self::Script | Self::Search => "writing.md#the-script",
            Self::Lines => "writing.md#translation",
            Self::CastList => "writing.md#the-cast-list",
            Self::NoMap => "map.md",
            Self::Welcome | Self::NoScene | Self::Help => "first-scene.md",
        }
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
