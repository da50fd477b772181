//! Where the rows, columns and cards of a scene lie on the screen.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use egui::{Pos2, Rangef, Rect, Vec2, pos2, vec2};
use greenroom_model::definitions::{Action, Role, Scene};
use greenroom_model::ids::RoleId;
use greenroom_ops::scene::Cell;

use super::geometry::{self, BoardGeometry};
use crate::editor::theme::size;

/// The margin between a card and its column's edges, and between the card and its text.
pub const INSET: f32 = 7.0;

/// A role's row on the screen.
pub struct Row<'a> {
    /// `None` is the row of what belongs to no role.
    pub role: Option<&'a Role>,
    pub y: Rangef,
    pub is_folded: bool,
    /// The y at which the free space under the cards begins, for each phase and the "add" column.
    pub free: Arc<[f32]>,
}

/// An action's card on the screen.
pub struct Card<'a> {
    pub action: &'a Action,
    pub row: usize,
    pub span: RangeInclusive<usize>,
    pub rect: Rect,
    /// The number of lines of text that fit on the card.
    pub lines: usize,
}

/// The rows and cards of a board in screen coordinates, for one frame.
pub struct Layout<'a> {
    pub origin: Pos2,
    width: f32,
    pub is_compact: bool,
    phases: usize,
    /// The height of the pinned headers.
    pub header: f32,
    pub rows: Vec<Row<'a>>,
    pub cards: Vec<Card<'a>>,
}

impl<'a> Layout<'a> {
    /// `geometry` must have been made from this scene.
    pub fn new(scene: &'a Scene, origin: Pos2, geometry: &BoardGeometry) -> Self {
        let rows = geometry.rows.iter().enumerate().map(|(position, row)| Row {
            role: scene.cast.get(position),
            y: Rangef::new(origin.y + row.y.min, origin.y + row.y.max),
            is_folded: row.is_folded,
            free: row.free.clone(),
        });
        let cards = geometry.slots.iter().map(|slot| Card {
            action: &scene.phases[*slot.span.start()].actions[slot.position],
            row: slot.row,
            span: slot.span.clone(),
            rect: slot.rect.translate(origin.to_vec2()),
            lines: slot.lines,
        });
        let (width, is_compact, phases) = (geometry.width, geometry.is_compact, scene.phases.len());
        let header = geometry.branches.header_height();
        Self {
            origin,
            width,
            is_compact,
            phases,
            header,
            rows: rows.collect(),
            cards: cards.collect(),
        }
    }

    pub fn bottom(&self) -> f32 {
        self.rows.last().map_or(self.origin.y + self.header, |row| row.y.max)
    }

    /// The size of the board, including the column and the row that add a phase and a role.
    pub fn size(&self) -> Vec2 {
        pos2(self.column(self.phases).max, self.bottom()) - self.origin
            + vec2(size::GAP, size::ROW + 2.0 * size::PADDING)
    }

    pub fn column(&self, phase: usize) -> Rangef {
        self.columns(&(phase..=phase))
    }

    pub fn columns(&self, span: &RangeInclusive<usize>) -> Rangef {
        geometry::columns(self.origin.x, self.width, span)
    }

    /// Converts a screen x to a number of columns from the left edge of the first.
    fn position(&self, x: f32) -> f32 {
        (x - self.column(0).min) / self.width
    }

    /// The nearest phase that exists.
    pub fn phase_at(&self, x: f32) -> usize {
        (self.position(x) as usize).min(self.phases.saturating_sub(1))
    }

    /// The nearest boundary between two columns, as the number of the one after it.
    pub fn gap_at(&self, x: f32) -> usize {
        (self.position(x).round() as usize).min(self.phases)
    }

    /// The columns in sight and one to each side, so that the keyboard can reach those too.
    pub fn columns_near(&self, x: Rangef) -> Range<usize> {
        ((self.position(x.min) - 1.0) as usize)
            ..(self.position(x.max) as usize + 2).min(self.phases + 1)
    }

    /// The nearest row.
    pub fn row_at(&self, y: f32) -> usize {
        self.rows.partition_point(|row| row.y.max < y).min(self.rows.len().saturating_sub(1))
    }

    pub fn role_of(&self, row: usize) -> Option<&'a RoleId> {
        self.rows.get(row)?.role.map(|role| &role.id)
    }

    pub fn cell(&self, phase: usize, row: usize) -> Cell {
        Cell { phase, role: self.role_of(row).cloned() }
    }

    /// The strip under a cell's cards. In a compact row it may be thin.
    pub fn free_strip(&self, phase: usize, row: usize) -> Rect {
        let top = self.origin.y + self.rows[row].free[phase.min(self.phases)];
        let floor = if self.is_compact { self.rows[row].y.max } else { f32::INFINITY };
        let bottom = floor.min(top + size::FREE_STRIP - 4.0);
        Rect::from_x_y_ranges(self.column(phase).shrink(INSET), top..=bottom)
    }
}
