//! The positions of a scene's rows and cards, measured from the board's corner. They cover the
//! whole scene, so they are cached between frames and need no text layout.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use egui::{Rangef, Rect};
use greenroom_model::ProjectFile;
use greenroom_model::definitions::{Action, Scene};
use greenroom_model::ids::RoleId;

use super::branches::Branches;
use super::cards::parenthetical;
use super::layout::{INSET, Row};
use super::options;
use super::overview::OverviewMesh;
use crate::editor::theme::size;

const MOST_LINES: usize = 5;
/// The gap between compact cards.
const SEAM: f32 = 2.0;

/// An action, its position in its first phase, and its phases.
type ActionSpan<'a> = (&'a Action, usize, RangeInclusive<usize>);

/// The cached rows and cards of a scene, in the board's own coordinates.
pub struct BoardGeometry {
    file: ProjectFile,
    folded: HashSet<RoleId>,
    pub width: f32,
    pub is_compact: bool,
    /// The rows, whose `role` is not filled in.
    pub rows: Vec<Row<'static>>,
    pub slots: Vec<Slot>,
    pub branches: Arc<Branches>,
    pub overview_mesh: Option<OverviewMesh>,
}

/// The place of a card.
pub struct Slot {
    /// The position of the card's action in its first phase.
    pub position: usize,
    pub row: usize,
    pub span: RangeInclusive<usize>,
    pub rect: Rect,
    pub lines: usize,
}

impl BoardGeometry {
    pub fn new(
        file: &ProjectFile,
        scene: &Scene,
        width: f32,
        folded: &HashSet<RoleId>,
        is_compact: bool,
    ) -> Self {
        let mut by_row = vec![Vec::new(); scene.cast.len() + 1];
        let positions = scene.phases.iter().flat_map(|phase| 0..phase.actions.len());
        for ((action, span), position) in scene.spans().zip(positions) {
            let row = action.role().and_then(|role| scene.role_index(role));
            by_row[row.unwrap_or(scene.cast.len())].push((action, position, span));
        }
        by_row.pop_if(|unowned| unowned.is_empty());
        let branches = Arc::new(Branches::new(file, scene));
        let (file, rows, slots) = (file.clone(), Vec::new(), Vec::new());
        let mut geometry = Self {
            file,
            folded: folded.clone(),
            width,
            is_compact,
            rows,
            slots,
            branches,
            overview_mesh: None,
        };
        for (row, actions) in by_row.into_iter().enumerate() {
            match scene.cast.get(row).is_some_and(|role| folded.contains(&role.id)) {
                false if is_compact => geometry.add_compact_row(scene.phases.len(), actions),
                is_folded => geometry.add_row(scene.phases.len(), is_folded, actions),
            }
        }
        geometry
    }

    pub fn is_of(&self, file: &ProjectFile, width: f32, folded: &HashSet<RoleId>) -> bool {
        self.file.is_same(file) && self.width == width && self.folded == *folded
    }

    /// Each card lies just under the lowest of those before it in any of its columns.
    fn add_row(&mut self, phases: usize, is_folded: bool, actions: Vec<ActionSpan<'_>>) {
        let top = self.bottom();
        let mut free = vec![top + size::GAP; phases + 1];
        for (action, position, span) in actions {
            let x = columns(0.0, self.width, &span).shrink(INSET);
            let lines = if is_folded { 0 } else { lines(action, x.span()) };
            let y = if is_folded {
                Rangef::new(top, top + size::FOLDED_ROW).shrink(size::GAP)
            } else {
                let y = free[span.clone()].iter().copied().fold(top, f32::max);
                let wave = action.audio().map_or(0.0, |_| size::WAVEFORM);
                let rows = lines + usize::from(parenthetical(action).is_some());
                let body = match action.choice() {
                    Some(choice) => options::height(choice, x.span()),
                    None => rows as f32 * size::CARD_LINE + wave,
                };
                Rangef::new(y, y + size::CARD_CAPTION + body + size::GAP)
            };
            free[span.clone()].fill(y.max + size::GAP - 2.0);
            let (row, rect) = (self.rows.len(), Rect::from_x_y_ranges(x, y));
            self.slots.push(Slot { position, row, span, rect, lines });
        }
        let needed = free.iter().copied().fold(top, f32::max) + size::FREE_STRIP - top;
        let height = if is_folded { size::FOLDED_ROW } else { needed.max(size::ROLE_ROW) };
        self.rows.push(Row {
            role: None,
            y: Rangef::new(top, top + height),
            is_folded,
            free: free.into(),
        });
    }

    /// Each card takes the highest lane that is free.
    fn add_compact_row(&mut self, phases: usize, actions: Vec<ActionSpan<'_>>) {
        let top = self.bottom();
        let mut free = vec![top + SEAM; phases + 1];
        // `lanes` holds the last phase that is taken in each lane.
        let mut lanes: Vec<usize> = Vec::new();
        for (_, position, span) in actions {
            let lane = lanes.iter().position(|last| last < span.start()).unwrap_or(lanes.len());
            lanes.resize(lanes.len().max(lane + 1), 0);
            lanes[lane] = *span.end();
            let y = top + SEAM + lane as f32 * size::COMPACT_LANE;
            let below = y + size::COMPACT_LANE;
            free[span.clone()].iter_mut().for_each(|free| *free = free.max(below));
            let x = columns(0.0, self.width, &span).shrink(INSET);
            let rect = Rect::from_x_y_ranges(x, y..=below - SEAM);
            self.slots.push(Slot { position, row: self.rows.len(), span, rect, lines: 0 });
        }
        let height = SEAM + lanes.len().max(1) as f32 * size::COMPACT_LANE + size::GAP;
        self.rows.push(Row {
            role: None,
            y: Rangef::new(top, top + height),
            is_folded: false,
            free: free.into(),
        });
    }

    fn bottom(&self) -> f32 {
        self.rows.last().map_or(self.branches.header_height(), |row| row.y.max)
    }
}

/// The x range of a span of columns, on a board that begins at `left`.
pub fn columns(left: f32, width: f32, span: &RangeInclusive<usize>) -> Rangef {
    let edge = |phase: usize| left + size::ROLE_COLUMN + phase as f32 * width;
    Rangef::new(edge(*span.start()), edge(span.end() + 1))
}

fn lines(action: &Action, width: f32) -> usize {
    action.speech().map_or(1, |speech| text_rows(speech.text.as_str(), width).min(MOST_LINES))
}

/// Estimates how many rows a text wraps to on a card of this width, by counting letters.
pub fn text_rows(text: &str, width: f32) -> usize {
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
    text.split('\n').map(rows).sum()
}
