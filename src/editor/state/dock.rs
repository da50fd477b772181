//! The layout of the open panes, which is stored in the project's `.greenroom/` folder.

mod arrangement;

use egui_tiles::{Linear, LinearDir, Tile, TileId, Tiles, Tree};
use greenroom_model::FilePath;

use crate::editor::pane::{DockArea, Pane};
use arrangement::Arrangement;

/// The tree of tabs and splits that holds the panes.
pub struct Dock {
    pub tree: Tree<Pane>,
    /// The user's own layout, while the map is enlarged.
    saved_tree: Option<Tree<Pane>>,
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
        Self { tree: Tree::new("dock", root, tiles), saved_tree: None }
    }

    /// Reads a stored layout. Returns `None` unless the layout has a place for every pane.
    pub fn parse(text: &str) -> Option<Self> {
        let dock = Self::arranged(ron::from_str(text).ok()?);
        let has = |wanted: &Pane| {
            dock.panes().any(|(_, pane)| {
                pane == wanted || pane.area().placeholder().as_ref() == Some(wanted)
            })
        };
        Self::default().panes().all(|(_, pane)| has(pane)).then_some(dock)
    }

    pub fn to_text(&self) -> Option<String> {
        let own = self.saved_tree.as_ref().unwrap_or(&self.tree);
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

    /// Restores the standard layout, with the files that are open now.
    pub fn reset(&mut self) {
        let old = std::mem::take(self);
        let mut files =
            Vec::from_iter(old.panes().filter(|(_, pane)| matches!(pane, Pane::File(_))));
        files.sort_by_key(|(tile, pane)| (old.is_in_front(pane), tile.0));
        files.into_iter().for_each(|(_, pane)| self.show(pane.clone()));
    }

    /// Brings a pane to the front, and opens it in its area if it is closed.
    pub fn show(&mut self, wanted: Pane) {
        if wanted == Pane::Project
            || wanted.area() == DockArea::BesideBoards
            || wanted.area() == DockArea::Boards
        {
            self.enlarge_map(false);
        }
        match self.tree.tiles.find_pane(&wanted) {
            None => self.open(wanted.clone()),
            Some(tile) => self.keep_in_sight(tile),
        };
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(pane) if *pane == wanted));
        if !self.is_in_front(&wanted) {
            self.show_all();
        }
    }

    /// Shows a pane that goes with another, unless it has been docked where it would cover that
    /// one.
    pub fn show_with(&mut self, wanted: Pane, other: &Pane) {
        self.show(wanted.clone());
        if self.is_in_front(other) {
            return;
        }
        if wanted.area().placeholder().is_none() {
            self.close(|pane| *pane == wanted);
            self.open_beside_the_boards(wanted);
        }
        self.show(other.clone());
    }

    /// Whether one view is shown alone.
    pub fn has_view_alone(&self) -> bool {
        self.tree.tiles.tile_ids().any(|tile| !self.tree.tiles.is_visible(tile))
    }

    /// Shows the panes that were hidden, and returns whether there were any.
    fn show_all(&mut self) -> bool {
        let tiles = &mut self.tree.tiles;
        let hidden = Vec::from_iter(tiles.tile_ids().filter(|tile| !tiles.is_visible(*tile)));
        hidden.iter().for_each(|tile| tiles.set_visible(*tile, true));
        !hidden.is_empty()
    }

    /// Hides all but a pane, the script and the inspector until another is needed, or shows them
    /// again.
    pub fn toggle_alone(&mut self, pane: &Pane) {
        if self.show_all() {
            return;
        }
        let tiles = &mut self.tree.tiles;
        let kept = [pane, &Pane::Inspector, &Pane::Script].map(|pane| tiles.find_pane(pane));
        let around = |tile| std::iter::successors(tile, |tile| tiles.parent_of(*tile));
        let kept = Vec::from_iter(kept.into_iter().flat_map(around));
        let is_spare = |tile: &TileId| tiles.get_container(*tile).is_some() && !kept.contains(tile);
        for tile in Vec::from_iter(tiles.tile_ids().filter(is_spare)) {
            tiles.set_visible(tile, false);
        }
    }

    /// Moves a report to the front of a crowded bar of tabs, which scrolls and would hide its last
    /// tabs.
    fn keep_in_sight(&mut self, tile: TileId) -> Option<()> {
        const ALWAYS_SEEN: usize = 3;
        const CROWDED: usize = 6;
        let is_a_report = self.tree.tiles.get_pane(&tile)?.area().placeholder().is_none();
        let parent = self.tree.tiles.parent_of(tile)?;
        let tabs = self.tree.tiles.get_container(parent)?;
        let is_far = tabs.children().position(|tab| *tab == tile)? >= ALWAYS_SEEN;
        (is_a_report && is_far && tabs.num_children() >= CROWDED)
            .then(|| self.tree.move_tile_to_container(tile, parent, 0, false))
    }

    fn open(&mut self, wanted: Pane) -> Option<()> {
        let placeholder = wanted.area().placeholder();
        let is_neighbour = |pane: &Pane| match placeholder {
            Some(_) => pane.area().placeholder() == placeholder,
            None if wanted.area() == DockArea::BesideBoards => {
                pane.area() == DockArea::BesideBoards
            }
            None => *pane == Pane::Problems,
        };
        let Some((neighbour, pane)) =
            self.panes().filter(|(_, pane)| is_neighbour(pane)).min_by_key(|(tile, _)| tile.0)
        else {
            return self.open_beside_the_boards(wanted);
        };
        if Some(pane) == placeholder.as_ref() {
            self.tree.tiles.insert(neighbour, Tile::Pane(wanted));
        } else {
            let (parent, tile) =
                (self.tree.tiles.parent_of(neighbour)?, self.tree.tiles.insert_pane(wanted));
            // A report comes first, where a narrow bar of tabs cannot hide it.
            let position = if placeholder.is_some() { usize::MAX } else { 0 };
            self.tree.move_tile_to_container(tile, parent, position, false);
        }
        Some(())
    }

    /// Splits the boards' place into a row, with the boards on the left and the pane on the right.
    fn open_beside_the_boards(&mut self, pane: Pane) -> Option<()> {
        let boards = self.panes().filter(|(_, pane)| pane.area() == DockArea::Boards);
        let place = self.tree.tiles.parent_of(boards.min_by_key(|(tile, _)| tile.0)?.0)?;
        let tiles = &mut self.tree.tiles;
        let (boards, beside) = (tiles.remove(place)?, Arrangement::tabs(&[pane]).build(tiles));
        let row =
            Linear::new_binary(LinearDir::Horizontal, [tiles.insert_new(boards), beside], 0.56);
        tiles.insert(place, Tile::Container(row.into()));
        Some(())
    }

    /// Keeps a file's tab in its place when the file gets another path.
    pub fn follow_move(&mut self, from: &FilePath, to: &FilePath) {
        if self.is_open(to) {
            return;
        }
        let trees = [&mut self.tree].into_iter().chain(&mut self.saved_tree);
        for tile in trees.flat_map(|tree| tree.tiles.tiles_mut()) {
            if let Tile::Pane(Pane::File(file)) = tile
                && file == from
            {
                file.clone_from(to);
            }
        }
    }

    /// The files that have tabs, counting the user's own layout while the map is enlarged.
    pub fn open_files(&self) -> Vec<FilePath> {
        let tiles =
            [&self.tree].into_iter().chain(&self.saved_tree).flat_map(|own| own.tiles.tiles());
        let file = |tile: &Tile<Pane>| {
            if let Tile::Pane(Pane::File(file)) = tile { Some(file.clone()) } else { None }
        };
        tiles.filter_map(file).collect()
    }

    /// Whether a file has a tab, counting the user's own layout while the map is enlarged.
    pub fn is_open(&self, file: &FilePath) -> bool {
        let mut tiles =
            [&self.tree].into_iter().chain(&self.saved_tree).flat_map(|own| own.tiles.tiles());
        tiles.any(|tile| matches!(tile, Tile::Pane(Pane::File(own)) if own == file))
    }

    pub fn is_in_front(&self, pane: &Pane) -> bool {
        self.tree.active_tiles().iter().any(|tile| self.tree.tiles.get_pane(tile) == Some(pane))
    }

    /// The visible pane that is `by` places after `from`. The first follows the last.
    pub fn neighbour(&self, from: Option<&Pane>, by: isize) -> Option<Pane> {
        let tiles = self.tree.active_tiles();
        let panes = Vec::from_iter(tiles.iter().filter_map(|tile| self.tree.tiles.get_pane(tile)));
        let next =
            panes.iter().position(|pane| Some(*pane) == from).map_or(0, |at| at as isize + by);
        Some(panes[next.checked_rem_euclid(panes.len() as isize)? as usize].clone())
    }

    pub fn is_map_enlarged(&self) -> bool {
        self.saved_tree.is_some()
    }

    /// Lends the maps most of the window, or gives the user's own layout back.
    pub fn enlarge_map(&mut self, on: bool) {
        if on == self.is_map_enlarged() {
            return;
        }
        let is_map = |pane: &&Pane| pane.area() == DockArea::Maps && **pane != Pane::NoMap;
        let mut maps: Vec<_> = self
            .panes()
            .filter(|(_, pane)| is_map(pane))
            .map(|(tile, pane)| (self.is_in_front(pane), tile.0, pane.clone()))
            .collect();
        maps.sort_by_key(|(is_in_front, tile, _)| (*is_in_front, *tile));
        let reports = self.panes().map(|(_, pane)| pane).filter(|pane| pane.holds_results());
        let reports = Vec::from_iter(reports.map(|pane| (self.is_in_front(pane), pane.clone())));
        match self.saved_tree.take() {
            Some(own) => self.tree = own,
            None => {
                self.saved_tree = Some(std::mem::replace(
                    &mut self.tree,
                    Self::arranged(Arrangement::for_the_map()).tree,
                ))
            }
        }
        self.take_along(reports);
        maps.into_iter().for_each(|(.., map)| self.show(map));
    }

    /// Opens the reports of another layout in this one. Only those that were in front come to the
    /// front.
    fn take_along(&mut self, reports: Vec<(bool, Pane)>) {
        let in_front = self.tree.active_tiles();
        for (_, report) in &reports {
            if self.tree.tiles.find_pane(report).is_none() {
                self.open(report.clone());
            }
        }
        self.tree.make_active(|id, tile| matches!(tile, Tile::Pane(_)) && in_front.contains(&id));
        let in_front = reports.into_iter().filter(|(was_in_front, _)| *was_in_front);
        in_front.for_each(|(_, report)| self.show(report));
    }

    /// Closes the panes that are `chosen`. The last pane of an area is replaced by its placeholder.
    pub fn close(&mut self, chosen: impl Fn(&Pane) -> bool) {
        if self.panes().any(|(_, pane)| chosen(pane) && self.is_in_front(pane)) {
            self.show_all();
        }
        let closing = self.panes().filter(|(_, pane)| chosen(pane));
        for (tile, placeholder) in
            closing.map(|(tile, pane)| (tile, pane.area().placeholder())).collect::<Vec<_>>()
        {
            let is_last =
                self.panes().filter(|(_, pane)| pane.area().placeholder() == placeholder).count()
                    == 1;
            match placeholder.filter(|_| is_last) {
                Some(placeholder) => self.tree.tiles.insert(tile, Tile::Pane(placeholder)),
                None => drop(self.tree.remove_recursively(tile)),
            }
        }
    }
}
