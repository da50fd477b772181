//! Which panels are open, and where. It is remembered in the project's `.greenroom/` folder.

mod arrangement;
mod pane;

use egui_tiles::{Linear, LinearDir, Tile, TileId, Tiles, Tree};
use greenroom_model::FilePath;

use arrangement::Arrangement;
pub use pane::Pane;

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

    /// The first layout, with the files that are open now.
    pub fn reset(&mut self) {
        let old = std::mem::take(self);
        let mut files =
            Vec::from_iter(old.panes().filter(|(_, pane)| matches!(pane, Pane::File(_))));
        files.sort_by_key(|(tile, pane)| (old.is_in_front(pane), tile.0));
        files.into_iter().for_each(|(_, pane)| self.show(pane.clone()));
    }

    /// Brings a pane to the front, opening it beside its like if need be.
    pub fn show(&mut self, wanted: Pane) {
        if wanted == Pane::Project
            || wanted.is_a_companion()
            || wanted.family() == Some(Pane::NoScene)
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

    /// Shows a pane that goes with another, unless it has been docked where it would cover that one.
    pub fn show_with(&mut self, wanted: Pane, other: &Pane) {
        self.show(wanted.clone());
        if self.is_in_front(other) {
            return;
        }
        if wanted.family().is_none() {
            self.close(|pane| *pane == wanted);
            self.open_beside_the_boards(wanted);
        }
        self.show(other.clone());
    }

    /// Whether one view has the window.
    pub fn is_one_alone(&self) -> bool {
        self.tree.tiles.tile_ids().any(|tile| !self.tree.tiles.is_visible(tile))
    }

    /// Says whether any were hidden.
    fn show_all(&mut self) -> bool {
        let tiles = &mut self.tree.tiles;
        let hidden = Vec::from_iter(tiles.tile_ids().filter(|tile| !tiles.is_visible(*tile)));
        hidden.iter().for_each(|tile| tiles.set_visible(*tile, true));
        !hidden.is_empty()
    }

    /// Hides all but a pane, the script and the inspector until another is needed, or shows them again.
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

    /// A crowded bar of reports scrolls, and would hide the last of its tabs.
    fn keep_in_sight(&mut self, tile: TileId) -> Option<()> {
        const ALWAYS_SEEN: usize = 3;
        const CROWDED: usize = 6;
        let is_a_report = self.tree.tiles.get_pane(&tile)?.family().is_none();
        let parent = self.tree.tiles.parent_of(tile)?;
        let tabs = self.tree.tiles.get_container(parent)?;
        let is_far = tabs.children().position(|tab| *tab == tile)? >= ALWAYS_SEEN;
        (is_a_report && is_far && tabs.num_children() >= CROWDED)
            .then(|| self.tree.move_tile_to_container(tile, parent, 0, false))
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

    /// Keeps a file's tab in its place when the file gets another path.
    pub fn follow_move(&mut self, from: &FilePath, to: &FilePath) {
        if self.is_open(to) {
            return;
        }
        let trees = [&mut self.tree].into_iter().chain(&mut self.set_aside);
        for tile in trees.flat_map(|tree| tree.tiles.tiles_mut()) {
            if let Tile::Pane(Pane::File(file)) = tile
                && file == from
            {
                file.clone_from(to);
            }
        }
    }

    /// Whether a file has a tab, even in the layout that is set aside.
    pub fn is_open(&self, file: &FilePath) -> bool {
        let mut tiles =
            [&self.tree].into_iter().chain(&self.set_aside).flat_map(|own| own.tiles.tiles());
        tiles.any(|tile| matches!(tile, Tile::Pane(Pane::File(own)) if own == file))
    }

    pub fn is_in_front(&self, pane: &Pane) -> bool {
        self.tree.active_tiles().iter().any(|tile| self.tree.tiles.get_pane(tile) == Some(pane))
    }

    /// The view in sight that is so many further on, going round.
    pub fn neighbour(&self, from: Option<&Pane>, by: isize) -> Option<Pane> {
        let tiles = self.tree.active_tiles();
        let panes = Vec::from_iter(tiles.iter().filter_map(|tile| self.tree.tiles.get_pane(tile)));
        let next =
            panes.iter().position(|pane| Some(*pane) == from).map_or(0, |at| at as isize + by);
        Some(panes[next.checked_rem_euclid(panes.len() as isize)? as usize].clone())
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
        if self.panes().any(|(_, pane)| chosen(pane) && self.is_in_front(pane)) {
            self.show_all();
        }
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
