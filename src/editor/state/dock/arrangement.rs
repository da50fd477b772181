//! Layouts of the panels: the built-in ones, and the form in which one is stored.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles};
use serde::{Deserialize, Serialize};

use crate::editor::pane::Pane;

/// The dock as it is stored. Unlike a table of tiles it cannot hold a cycle, whoever wrote it.
#[derive(Serialize, Deserialize)]
pub(super) enum Arrangement {
    Pane(Pane),
    Tabs { active: usize, tabs: Vec<Arrangement> },
    Split { vertical: bool, parts: Vec<(f32, Arrangement)> },
}

impl Arrangement {
    pub fn tabs(panes: &[Pane]) -> Self {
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

    pub fn standard() -> Self {
        let below = Self::row(vec![(1.14, Self::tabs(&[Pane::NoMap])), (0.86, Self::reports())]);
        let middle = Self::column(vec![(1.1, Self::tabs(&[Pane::NoScene])), (0.9, below)]);
        Self::row(vec![
            (0.41, Self::tabs(&[Pane::Project])),
            (1.98, middle),
            (0.61, Self::tabs(&[Pane::Inspector])),
        ])
    }

    pub fn for_the_map() -> Self {
        let side =
            Self::column(vec![(1.35, Self::tabs(&[Pane::Inspector])), (0.65, Self::reports())]);
        Self::row(vec![(1.47, Self::tabs(&[Pane::NoMap])), (0.53, side)])
    }

    pub fn of(tiles: &Tiles<Pane>, tile: TileId) -> Option<Self> {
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

    pub fn build(self, tiles: &mut Tiles<Pane>) -> TileId {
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
