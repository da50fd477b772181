//! The heat map's legend: a plate whose entries stand in as few rows as the map's width allows.

use egui::{Align2, Color32, Pos2, Rect, StrokeKind, Ui, Vec2, vec2};

use super::{Canvas, labels};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

const SWATCH: f32 = 12.0;
const ROW: f32 = size::CARD_LINE + 2.0;

/// One entry of the heat map's legend.
pub enum Entry {
    Words(String),
    Warning(String),
    /// Words, their colour, and the colour that they explain.
    Swatch(String, Color32, Color32),
}

/// `corner` is the plate's lower right one, unless the map is too short for that.
pub(super) fn show(
    ui: &Ui,
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    corner: Pos2,
    all: Vec<Entry>,
) {
    let (colours, painter, map) = (panel.colours, &canvas.painter, canvas.transform.rect);
    let room = map.width() - 2.0 * (size::PADDING + size::GAP);
    let (mut next, mut extent, mut placed) = (Vec2::ZERO, Vec2::ZERO, Vec::new());
    for entry in &all {
        let (words, ink, [before, after]) = match entry {
            Entry::Words(words) => (words, colours.text, [0.0; 2]),
            Entry::Warning(words) => (words, colours.on_accent, [size::GAP; 2]),
            Entry::Swatch(words, ink, _) => (words, *ink, [SWATCH + 4.0, 0.0]),
        };
        let text = widgets::fitted(ui, words, font::small(), ink, room - before - after, 1);
        let width = before + text.size().x + after;
        if next.x > 0.0 && next.x + width > room {
            next = vec2(0.0, next.y + ROW + 2.0);
        }
        let rect = Rect::from_min_size(next.to_pos2(), vec2(width, ROW));
        (next.x, extent) = (rect.right() + size::PADDING, extent.max(rect.max.to_vec2()));
        placed.push((entry, words, rect, before, text));
    }
    let margin = vec2(size::GAP, 4.0);
    let plate = Align2::RIGHT_BOTTOM.anchor_size(corner, extent + 2.0 * margin);
    // The legend stays below the map's buttons while there is room.
    let highest = (map.top() + size::ROW + 2.0 * size::PADDING).min(map.bottom() - plate.height());
    let plate = plate.translate(Vec2::Y * (highest - plate.top()).max(0.0));
    painter.rect(plate, size::RADIUS, colours.panel, (1.0, colours.line), StrokeKind::Inside);
    labels::announce(ui, plate, "legend", || "Legend of the heat map".to_owned());
    for (position, (entry, words, rect, before, text)) in placed.into_iter().enumerate() {
        let rect = rect.translate(plate.min.to_vec2() + margin);
        match entry {
            Entry::Words(_) => {}
            Entry::Warning(_) => _ = painter.rect_filled(rect, size::RADIUS, colours.warning),
            Entry::Swatch(.., colour) => {
                let swatch =
                    Align2::LEFT_CENTER.anchor_size(rect.left_center(), Vec2::splat(SWATCH));
                painter.rect(swatch, 2.0, *colour, (1.0, colours.faint), StrokeKind::Inside);
            }
        }
        painter.galley(rect.left_center() + vec2(before, -text.size().y / 2.0), text, colours.text);
        labels::announce(ui, rect, ("legend", position), || words.clone());
    }
}
