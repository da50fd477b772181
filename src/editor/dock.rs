//! Which panels are open, and where. It is remembered in the project's `.greenroom/` folder.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use greenroom_model::{FileKind, FilePath};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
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
    fn family(&self) -> Option<Self> {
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
    fn is_a_companion(&self) -> bool {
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
        let files = FileKind::IN_FOLDERS.map(|kind| File(FilePath::new(kind, "any")));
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

/// The dock as it is stored. Unlike a table of tiles it cannot hold a cycle, whoever wrote it.
#[derive(Serialize, Deserialize)]
enum Arrangement {
    Pane(Pane),
    Tabs { active: usize, tabs: Vec<Arrangement> },
    Split { vertical: bool, parts: Vec<(f32, Arrangement)> },
}

impl Arrangement {
    fn tabs(panes: &[Pane]) -> Self {
        Self::Tabs { active: 0, tabs: panes.iter().cloned().map(Self::Pane).collect() }
    }

    fn reports() -> Self {
        Self::tabs(&[Pane::Transcript, Pane::Problems, Pane::Variables, Pane::Console, Pane::Day])
    }

    fn row(parts: Vec<(f32, Self)>) -> Self {
        Self::Split { vertical: false, parts }
    }

    fn column(parts: Vec<(f32, Self)>) -> Self {
        Self::Split { vertical: true, parts }
    }

    fn standard() -> Self {
        let below =
            Self::row(vec![(1.14, Self::tabs(&[Pane::EmptyStage])), (0.86, Self::reports())]);
        let middle = Self::column(vec![(1.1, Self::tabs(&[Pane::NoScene])), (0.9, below)]);
        Self::row(vec![
            (0.41, Self::tabs(&[Pane::Project])),
            (1.98, middle),
            (0.61, Self::tabs(&[Pane::Inspector])),
        ])
    }

    fn for_the_map() -> Self {
        let side =
            Self::column(vec![(1.35, Self::tabs(&[Pane::Inspector])), (0.65, Self::reports())]);
        Self::row(vec![(1.47, Self::tabs(&[Pane::EmptyStage])), (0.53, side)])
    }

    fn of(tiles: &Tiles<Pane>, tile: TileId) -> Option<Self> {
        let container = match tiles.get(tile)? {
            Tile::Pane(pane) => return Some(Self::Pane(pane.clone())),
            Tile::Container(container) => container,
        };
        let children =
            container.children().filter_map(|child| Some((*child, Self::of(tiles, *child)?)));
        Some(match container {
            Container::Tabs(own) => Self::Tabs {
                active: own.children.iter().position(|child| own.is_active(*child)).unwrap_or(0),
                tabs: children.map(|(_, tab)| tab).collect(),
            },
            Container::Linear(own) => Self::Split {
                vertical: own.dir == LinearDir::Vertical,
                parts: children.map(|(child, part)| (own.shares[child], part)).collect(),
            },
            Container::Grid(_) => Self::Split {
                vertical: false,
                parts: children.map(|(_, part)| (1.0, part)).collect(),
            },
        })
    }

    fn build(self, tiles: &mut Tiles<Pane>) -> TileId {
        match self {
            Self::Pane(pane) => tiles.insert_pane(pane),
            Self::Tabs { active, tabs } => {
                let mut container =
                    Tabs::new(tabs.into_iter().map(|tab| tab.build(tiles)).collect());
                container.active = container.children.get(active).copied();
                tiles.insert_container(container)
            }
            Self::Split { vertical, parts } => {
                let direction = if vertical { LinearDir::Vertical } else { LinearDir::Horizontal };
                let mut container = Linear::new(direction, Vec::new());
                for (share, part) in parts {
                    let child = part.build(tiles);
                    container.add_child(child);
                    container.shares.set_share(
                        child,
                        if share.is_finite() { share.clamp(0.01, 100.0) } else { 1.0 },
                    );
                }
                tiles.insert_container(container)
            }
        }
    }
}

pub struct Dock {
    pub tree: Tree<Pane>,
    /// The user's own layout, while the map is enlarged.
    set_aside: Option<Tree<Pane>>,
}

impl Default for Dock {
    fn default() -> Self {
        Self::arranged(Arrangement::standard())
    }
}

impl Dock {
    pub const FILE: &str = "layout.ron";

    fn arranged(arrangement: Arrangement) -> Self {
        let mut tiles = Tiles::default();
        let root = arrangement.build(&mut tiles);
        Self { tree: Tree::new("dock", root, tiles), set_aside: None }
    }

    /// `None` unless the text is a layout that has a place for every panel.
    pub fn parse(text: &str) -> Option<Self> {
        let dock = Self::arranged(ron::from_str(text).ok()?);
        let has = |wanted: &Pane| {
            dock.panes().any(|(_, pane)| pane == wanted || pane.family().as_ref() == Some(wanted))
        };
        Self::default().panes().all(|(_, pane)| has(pane)).then_some(dock)
    }

    pub fn to_text(&self) -> Option<String> {
        let own = self.set_aside.as_ref().unwrap_or(&self.tree);
        ron::to_string(&Arrangement::of(&own.tiles, own.root()?)?).ok()
    }

    fn panes(&self) -> impl Iterator<Item = (TileId, &Pane)> {
        self.tree.tiles.tile_ids().filter_map(|tile| Some((tile, self.tree.tiles.get_pane(&tile)?)))
    }

    /// The files whose tabs are in front.
    pub fn visible_files(&self) -> impl Iterator<Item = &FilePath> {
        let panes =
            self.tree.active_tiles().into_iter().filter_map(|tile| self.tree.tiles.get_pane(&tile));
        panes.filter_map(|pane| if let Pane::File(file) = pane { Some(file) } else { None })
    }

    /// Brings a pane to the front, opening it beside its like if need be.
    pub fn show(&mut self, wanted: Pane) {
        if wanted == Pane::Project
            || wanted.is_a_companion()
            || wanted.family() == Some(Pane::NoScene)
        {
            self.enlarge_map(false);
        }
        if self.tree.tiles.find_pane(&wanted).is_none() {
            self.open(wanted.clone());
        }
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(pane) if *pane == wanted));
    }

    fn open(&mut self, wanted: Pane) -> Option<()> {
        let family = wanted.family();
        let is_kin = |pane: &Pane| match family {
            Some(_) => pane.family() == family,
            None if wanted.is_a_companion() => pane.is_a_companion(),
            None => *pane == Pane::Problems,
        };
        let Some((kin, pane)) =
            self.panes().filter(|(_, pane)| is_kin(pane)).min_by_key(|(tile, _)| tile.0)
        else {
            return self.open_beside_the_boards(wanted);
        };
        if Some(pane) == family.as_ref() {
            self.tree.tiles.insert(kin, Tile::Pane(wanted));
        } else {
            let (parent, tile) =
                (self.tree.tiles.parent_of(kin)?, self.tree.tiles.insert_pane(wanted));
            // A report comes first, where a narrow bar of tabs cannot hide it.
            let position = if family.is_some() { usize::MAX } else { 0 };
            self.tree.move_tile_to_container(tile, parent, position, false);
        }
        Some(())
    }

    /// The boards' tabs become the left of a row, which keeps their place and their share.
    fn open_beside_the_boards(&mut self, pane: Pane) -> Option<()> {
        let boards = self.panes().filter(|(_, pane)| pane.family() == Some(Pane::NoScene));
        let place = self.tree.tiles.parent_of(boards.min_by_key(|(tile, _)| tile.0)?.0)?;
        let tiles = &mut self.tree.tiles;
        let (boards, beside) = (tiles.remove(place)?, Arrangement::tabs(&[pane]).build(tiles));
        let row =
            Linear::new_binary(LinearDir::Horizontal, [tiles.insert_new(boards), beside], 0.56);
        tiles.insert(place, Tile::Container(row.into()));
        Some(())
    }

    pub fn is_in_front(&self, pane: &Pane) -> bool {
        self.tree.active_tiles().iter().any(|tile| self.tree.tiles.get_pane(tile) == Some(pane))
    }

    pub fn is_map_enlarged(&self) -> bool {
        self.set_aside.is_some()
    }

    /// Lends the maps most of the window, or gives the user's own layout back.
    pub fn enlarge_map(&mut self, on: bool) {
        if on == self.is_map_enlarged() {
            return;
        }
        let is_map =
            |pane: &&Pane| pane.family() == Some(Pane::EmptyStage) && **pane != Pane::EmptyStage;
        let mut maps: Vec<_> = self
            .panes()
            .filter(|(_, pane)| is_map(pane))
            .map(|(tile, pane)| (self.is_in_front(pane), tile.0, pane.clone()))
            .collect();
        maps.sort_by_key(|(is_in_front, tile, _)| (*is_in_front, *tile));
        match self.set_aside.take() {
            Some(own) => self.tree = own,
            None => {
                self.set_aside = Some(std::mem::replace(
                    &mut self.tree,
                    Self::arranged(Arrangement::for_the_map()).tree,
                ))
            }
        }
        maps.into_iter().for_each(|(.., map)| self.show(map));
    }

    /// Closes the panes that are `chosen`. The last of a family leaves its place kept.
    pub fn close(&mut self, chosen: impl Fn(&Pane) -> bool) {
        let closing = self.panes().filter(|(_, pane)| chosen(pane));
        for (tile, family) in closing.map(|(tile, pane)| (tile, pane.family())).collect::<Vec<_>>()
        {
            let is_last = self.panes().filter(|(_, pane)| pane.family() == family).count() == 1;
            match family.filter(|_| is_last) {
                Some(keeper) => self.tree.tiles.insert(tile, Tile::Pane(keeper)),
                None => drop(self.tree.remove_recursively(tile)),
            }
        }
    }
}
