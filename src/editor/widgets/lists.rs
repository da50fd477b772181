//! Scrolling lists and their rows.

use egui::{Align2, Color32, Response, ScrollArea, Sense, Ui, vec2};

use crate::editor::theme::{Colours, font, size};

/// A scroll area that fills the room that is left, however little. With egui's least height, it
/// would reach over a panel below.
pub fn scroll_area() -> ScrollArea {
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0)
}

/// A row of a list of places: a mark, a sentence, and a detail below it.
pub fn list_entry(
    ui: &mut Ui,
    colours: &Colours,
    (glyph, colour): (&str, Color32),
    text: &str,
    detail: &str,
    height: f32,
) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    super::name(&response, || text.to_owned());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, size::RADIUS, colours.inset);
    }
    let (width, rows) = (rect.width() - size::ROW, (height / size::CARD_LINE) as usize - 1);
    let text = super::prose(ui, text, |words| words.font(font::body()).color(colours.text));
    let text = super::fitted_job(ui, text, width, rows);
    let detail = super::fitted(ui, detail, font::small(), colours.muted, width, 1);
    let below = if detail.is_empty() { 0.0 } else { detail.size().y };
    let corner = rect.left_center() + vec2(size::ROW, -(text.size().y + below) / 2.0);
    ui.painter().text(
        corner - vec2(size::ROW - 4.0, -1.0),
        Align2::LEFT_TOP,
        glyph,
        font::icon(),
        colour,
    );
    ui.painter().galley(corner + vec2(0.0, text.size().y), detail, colours.muted);
    ui.painter().galley(corner, text, colours.text);
    response
}
