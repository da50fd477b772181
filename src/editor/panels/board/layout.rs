//! Where the rows, columns and cards of a scene lie. It lays out no text, so it costs little
//! even for what is out of sight.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use egui::{Pos2, Rangef, Rect, Vec2, pos2, vec2};
use greenroom_model::definitions::{Action, Role, Scene};
use greenroom_model::ids::RoleId;

use crate::editor::compose::scene::Cell;
use crate::editor::theme::size;

const MOST_LINES: usize = 5;
/// What a card keeps clear of its column's edges, and its text of the card's.
pub const INSET: f32 = 7.0;
/// Between compact cards.
const SEAM: f32 = 2.0;

pub struct Row<'a> {
    /// `None` is the row of what belongs to no role.
    pub role: Option<&'a Role>,
    pub y: Rangef,
    pub is_folded: bool,
    /// For each phase, and one more: where the space under its cards begins.
    pub free: Vec<f32>,
}

pub struct Card<'a> {
    pub action: &'a Action,
    pub row: usize,
    pub span: RangeInclusive<usize>,
    pub rect: Rect,
    /// How many lines of text it has room for.
    pub lines: usize,
}

pub struct Layout<'a> {
    pub origin: Pos2,
    width: f32,
    pub is_compact: bool,
    phases: usize,
    pub rows: Vec<Row<'a>>,
    pub cards: Vec<Card<'a>>,
}

impl<'a> Layout<'a> {
    pub fn new(
        scene: &'a Scene,
        origin: Pos2,
        width: f32,
        folded: &HashSet<RoleId>,
        is_compact: bool,
    ) -> Self {
        let mut by_row = vec![Vec::new(); scene.cast.len() + 1];
        for (action, span) in scene.spans() {
            by_row
                [action.role().and_then(|role| scene.role_index(role)).unwrap_or(scene.cast.len())]
            .push((action, span));
        }
        by_row.pop_if(|unowned| unowned.is_empty());
        let mut layout = Self {
            origin,
            width,
            is_compact,
            phases: scene.phases.len(),
            rows: Vec::new(),
            cards: Vec::new(),
        };
        for (row, actions) in by_row.into_iter().enumerate() {
            let role = scene.cast.get(row);
            match role.is_some_and(|role| folded.contains(&role.id)) {
                false if is_compact => layout.add_compact_row(role, actions),
                is_folded => layout.add_row(role, is_folded, actions),
            }
        }
        layout
    }

    /// Each card lies just under the lowest of those before it in any of its columns.
    fn add_row(
        &mut self,
        role: Option<&'a Role>,
        is_folded: bool,
        actions: Vec<(&'a Action, RangeInclusive<usize>)>,
    ) {
        let top = self.bottom();
        let mut free = vec![top + size::GAP; self.phases + 1];
        for (action, span) in actions {
            let x = self.columns(&span).shrink(INSET);
            let lines = if is_folded { 0 } else { lines(action, x.span()) };
            let y = if is_folded {
                Rangef::new(top, top + size::FOLDED_ROW).shrink(size::GAP)
            } else {
                let y = free[span.clone()].iter().copied().fold(top, f32::max);
                let wave = action.audio().map_or(0.0, |_| size::WAVEFORM);
                Rangef::new(
                    y,
                    y + size::CARD_CAPTION + lines as f32 * size::CARD_LINE + wave + size::GAP,
                )
            };
            free[span.clone()].fill(y.max + size::GAP - 2.0);
            self.cards.push(Card {
                action,
                row: self.rows.len(),
                span,
                rect: Rect::from_x_y_ranges(x, y),
                lines,
            });
        }
        let needed = free.iter().copied().fold(top, f32::max) + size::FREE_STRIP - top;
        let height = if is_folded { size::FOLDED_ROW } else { needed.max(size::ROLE_ROW) };
        self.rows.push(Row { role, y: Rangef::new(top, top + height), is_folded, free });
    }

    /// Each card takes the highest lane that is free.
    fn add_compact_row(
        &mut self,
        role: Option<&'a Role>,
        actions: Vec<(&'a Action, RangeInclusive<usize>)>,
    ) {
        let top = self.bottom();
        let mut free = vec![top + SEAM; self.phases + 1];
        // The last phase that is taken in each.
        let mut lanes: Vec<usize> = Vec::new();
        for (action, span) in actions {
            let lane = lanes.iter().position(|last| last < span.start()).unwrap_or(lanes.len());
            lanes.resize(lanes.len().max(lane + 1), 0);
            lanes[lane] = *span.end();
            let y = top + SEAM + lane as f32 * size::COMPACT_LANE;
            let below = y + size::COMPACT_LANE;
            free[span.clone()].iter_mut().for_each(|free| *free = free.max(below));
            let rect = Rect::from_x_y_ranges(self.columns(&span).shrink(INSET), y..=below - SEAM);
            self.cards.push(Card { action, row: self.rows.len(), span, rect, lines: 0 });
        }
        let height = SEAM + lanes.len().max(1) as f32 * size::COMPACT_LANE + size::GAP;
        self.rows.push(Row { role, y: Rangef::new(top, top + height), is_folded: false, free });
    }

    pub fn bottom(&self) -> f32 {
        self.rows.last().map_or(self.origin.y + size::PHASE_HEADER, |row| row.y.max)
    }

    /// With room for the column and the row that add one more.
    pub fn size(&self) -> Vec2 {
        pos2(self.column(self.phases).max, self.bottom()) - self.origin
            + vec2(size::GAP, size::ROW + 2.0 * size::PADDING)
    }

    pub fn column(&self, phase: usize) -> Rangef {
        let left = self.origin.x + size::ROLE_COLUMN + phase as f32 * self.width;
        Rangef::new(left, left + self.width)
    }

    pub fn columns(&self, span: &RangeInclusive<usize>) -> Rangef {
        Rangef::new(self.column(*span.start()).min, self.column(*span.end()).max)
    }

    /// In columns, from the left edge of the first.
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
        let top = self.rows[row].free[phase.min(self.phases)];
        let floor = if self.is_compact { self.rows[row].y.max } else { f32::INFINITY };
        let bottom = floor.min(top + size::FREE_STRIP - 4.0);
        Rect::from_x_y_ranges(self.column(phase).shrink(INSET), top..=bottom)
    }
}

/// Breaks a line into rows as the painter will, but by counting letters.
fn lines(action: &Action, width: f32) -> usize {
    let Action::Dialogue { text, .. } = action else { return 1 };
    let per_line = (((width - 2.0 * INSET) / size::CARD_LETTER) as usize).max(1);
    let rows = |paragraph: &str| {
        let words = paragraph.split(' ').map(|word| {
            word.chars().map(|letter| 1 + usize::from(letter >= '\u{2e80}')).sum::<usize>()
        });
        let (rows, _) = words.fold((1, 0), |(rows, used), word| match used + word {
            end if end <= per_line => (rows, end + 1),
            _ => (
                rows + usize::from(used > 0) + word.saturating_sub(1) / per_line,
                word % per_line + 1,
            ),
        });
        rows
    };
    text.as_str().split('\n').map(rows).sum::<usize>().min(MOST_LINES)
}
