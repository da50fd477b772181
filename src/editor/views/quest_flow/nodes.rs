//! Paints a node of the flow graph, and describes it in words.

use egui::{Align2, CornerRadius, FontId, Pos2, Rect, RichText, StrokeKind, Ui, vec2};
use greenroom_rehearsal::flow::EdgeKind;

use super::look::Look;
use super::rows::{self, Row, RowKind};
use super::{Canvas, picture};
use crate::editor::theme::{Colours, font, size};
use crate::editor::widgets;

/// Below this zoom, nodes are plain boxes.
pub const LEAST_ZOOM_FOR_TEXT: f32 = 0.3;
/// Below this zoom, text stops shrinking, and a node shows only the rows that it has room for.
pub const LEAST_ZOOM_FOR_ALL_ROWS: f32 = 0.8;
/// Far out, text is at most this many times as large as the zoom would make it.
const MOST_MAGNIFIED: f32 = 2.1;
/// The room for an icon, to the left of a row.
const INDENT: f32 = 17.0;

/// A font at a zoom. Sizes go in steps, so that zooming does not fill the font atlas.
fn scaled(font: FontId, zoom: f32) -> FontId {
    FontId { size: (font.size * zoom * 4.0).floor() / 4.0, ..font }
}

/// `is_at_hand` says that the pointer or the keyboard's focus is on the node.
pub fn paint(ui: &Ui, colours: &Colours, canvas: &Canvas<'_>, position: usize, is_at_hand: bool) {
    let (rect, zoom, painter) = (canvas.rect_of(position), canvas.camera.zoom, ui.painter());
    let look = Look::of(colours, canvas, position, is_at_hand);
    if zoom < LEAST_ZOOM_FOR_TEXT {
        painter.rect(rect, 0.0, look.plain_fill, look.outline, StrokeKind::Inside);
        return;
    }
    let radius =
        |is_joined| if is_joined { 0 } else { (f32::from(size::RADIUS) * zoom).ceil() as u8 };
    let [top, bottom] = canvas.picture.joins[position].map(radius);
    let corners = CornerRadius { nw: top, ne: top, sw: bottom, se: bottom };
    painter.rect(rect, corners, look.fill, look.outline, StrokeKind::Inside);
    paint_rows(ui, colours, canvas, position, &look);
    for (badge, corner) in [(&look.badge, Align2::RIGHT_TOP), (&look.verdict, Align2::LEFT_TOP)] {
        let Some(badge) = badge else { continue };
        let (scale, font) = (zoom.max(LEAST_ZOOM_FOR_ALL_ROWS), font::icon());
        let centre = badge_centre(rect, corner);
        painter.circle_filled(centre, 7.0 * scale, badge.colour);
        let font = scaled(font, 0.7 * scale);
        painter.text(centre, Align2::CENTER_CENTER, badge.icon, font, colours.on_accent);
    }
    if is_at_hand || canvas.selected.contains(&position) {
        let port = canvas.camera.to_screen() * picture::output(canvas.picture.rects[position]);
        painter.circle(port, 4.5 * zoom, colours.card, (1.5, colours.text));
    }
}

pub fn badge_centre(node: Rect, corner: Align2) -> Pos2 {
    corner.pos_in_rect(&node.shrink(1.0))
}

fn paint_rows(ui: &Ui, colours: &Colours, canvas: &Canvas<'_>, position: usize, look: &Look) {
    let (rect, zoom, all) =
        (canvas.rect_of(position), canvas.camera.zoom, &canvas.picture.rows[position]);
    let scale = zoom.max(LEAST_ZOOM_FOR_ALL_ROWS).min(zoom * MOST_MAGNIFIED);
    let is_brief = zoom < LEAST_ZOOM_FOR_ALL_ROWS;
    let worst = canvas.picture.graph.nodes[position].problems.first();
    let problem = worst.map(|worst| widgets::severity(colours, worst));
    let mut room = rect.shrink2(vec2(size::GAP, rows::MARGIN) * zoom);
    let mut icon = Some((look.icon, look.colour));
    for row in all.iter().filter(|row| !is_brief || row.kind != RowKind::Caption) {
        let (font, ink) = match row.kind {
            RowKind::Caption => (font::caption(), look.colour),
            RowKind::Title => (font::strong(), colours.text),
            RowKind::OptionText => (font::body(), colours.text),
            RowKind::Words | RowKind::Notes => (font::small(), colours.muted),
            RowKind::Condition | RowKind::Exit => (font::code(), colours.code),
            RowKind::Commands => (font::code(), colours.muted),
            RowKind::Problem => (font::small(), problem.map_or(look.colour, |(_, ink)| ink)),
        };
        let line = row.height() / row.lines as f32 * scale;
        let fitting = ((room.height() + rows::MARGIN * zoom) / line) as usize;
        let lines = match is_brief {
            true => fitting.min(row.lines + usize::from(row.is_title())),
            false => row.lines,
        };
        if lines == 0 && icon.is_none() {
            return;
        }
        let glyph = icon.take().or(problem.filter(|_| row.kind == RowKind::Problem));
        let place = room.with_min_x(room.left() + glyph.map_or(0.0, |_| INDENT * scale));
        if let Some((glyph, colour)) = glyph {
            let middle = room.min + vec2(6.5 * scale, line / 2.0);
            let font = scaled(font::icon(), 0.92 * scale);
            ui.painter().text(middle, Align2::CENTER_CENTER, glyph, font, colour);
        }
        let taken = paint_text(ui, row, (scaled(font, scale), ink), place, (lines.max(1), line));
        room.min.y += if is_brief { taken } else { row.height() * zoom };
    }
}

/// Paints a row in at most so many lines of this height, and returns the height that it takes.
fn paint_text(
    ui: &Ui,
    row: &Row,
    (font, ink): (FontId, egui::Color32),
    place: Rect,
    (lines, line): (usize, f32),
) -> f32 {
    let text =
        if row.kind == RowKind::Caption { row.text.to_uppercase() } else { row.text.clone() };
    let text = widgets::fitted(ui, text, font, ink, place.width(), lines);
    let height = text.rows.len() as f32 * line;
    let align = if row.kind == RowKind::Exit { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
    let corner =
        align.align_size_within_rect(text.size(), place.with_max_y(place.top() + height)).min;
    ui.painter().galley(corner, text, ink);
    height
}

/// Everything that a node and its edges show, for a screen reader.
pub fn description(colours: &Colours, canvas: &Canvas<'_>, position: usize) -> String {
    let graph = &canvas.picture.graph;
    let rows = canvas.picture.rows[position].iter().filter(|row| row.kind != RowKind::Exit);
    let Look { badge, verdict, .. } = Look::of(colours, canvas, position, false);
    let badges = badge.into_iter().chain(verdict).map(|own| own.words.to_owned());
    let edges = graph.edges_from(position).map(|edge| {
        let verb = match edge.kind {
            EdgeKind::Continues => "Goes to",
            EdgeKind::Offers => "Offers",
            EdgeKind::Starts => "Starts",
            EdgeKind::SetsStage => "Sets",
            EdgeKind::Signals => "Signals",
            EdgeKind::Enables => "Enables",
        };
        let condition = edge.condition.as_ref().map(|own| format!(" {own}")).unwrap_or_default();
        format!("{verb} {}{condition}", graph.nodes[edge.to].title)
    });
    Vec::from_iter(rows.map(|row| row.text.clone()).chain(badges).chain(edges)).join("\n")
}

/// A node's texts in full.
pub fn tooltip(ui: &mut Ui, colours: &Colours, canvas: &Canvas<'_>, position: usize) {
    ui.set_max_width(size::DIALOG * 0.75);
    for Row { kind, text, .. } in &canvas.picture.rows[position] {
        match kind {
            RowKind::Caption => _ = ui.label(widgets::caption(text)),
            RowKind::Title | RowKind::OptionText | RowKind::Words => _ = ui.label(text),
            RowKind::Condition | RowKind::Commands | RowKind::Exit => {
                ui.label(RichText::new(text).font(font::code()).color(colours.code));
            }
            RowKind::Notes => _ = ui.weak(text),
            RowKind::Problem => {
                let problems = &canvas.picture.graph.nodes[position].problems;
                problems.iter().for_each(|problem| widgets::problem(ui, colours, problem))
            }
        }
    }
    canvas.verdicts.iter().for_each(|verdicts| verdicts.explain(ui, colours, position));
}
