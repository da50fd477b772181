//! The parts that reports are made of: entries, reasons, and the progress of long work.

use egui::{
    Align, Align2, Color32, Label, Layout, ProgressBar, Response, RichText, ScrollArea, Sense, Ui,
    vec2,
};
use greenroom_rehearsal::Explanation;

use crate::editor::theme::{Colours, font, size};
use crate::editor::view::{Request, View, Work};

const INDENT: f32 = 12.0;

/// Scrolls in the room that is left, however little. egui's least height would reach over a panel below.
pub fn rest_of_the_room() -> ScrollArea {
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
    let text = super::fitted(ui, text, font::body(), colours.text, width, rows);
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

/// A sentence and its reasons, each with its figure. A click on one goes to what it is about.
pub fn why(ui: &mut Ui, view: &mut View<'_>, why: &Explanation) {
    let colours = view.colours;
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (3.0, 0.0);
        for (depth, row) in why.rows() {
            let text = match (depth, row.truth) {
                (_, Some(_)) => RichText::new(&row.text).font(font::code()).color(colours.code),
                (0, _) => RichText::new(&row.text).font(font::strong()),
                _ => RichText::new(&row.text),
            };
            let ink = row
                .truth
                .map_or(colours.muted, |holds| if holds { colours.accent } else { colours.error });
            let shown = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                // Clear of a scroll bar, which floats over the edge.
                ui.add_space(size::HANDLE);
                if let Some(detail) = &row.detail {
                    let detail = super::fitted(
                        ui,
                        detail,
                        font::small(),
                        ink,
                        ui.available_width() * 0.45,
                        3,
                    );
                    ui.label(detail);
                }
                let sentence = ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                    ui.add_space(INDENT * depth.min(6) as f32);
                    let sense = if row.link.is_some() { Sense::click() } else { Sense::hover() };
                    ui.add(Label::new(text).wrap().sense(sense))
                });
                sentence.inner
            });
            let Some(link) = &row.link else { continue };
            let response = shown.inner.on_hover_cursor(egui::CursorIcon::PointingHand);
            if response.hovered() {
                ui.painter().hline(
                    response.rect.x_range(),
                    response.rect.bottom(),
                    (1.0, colours.muted),
                );
            }
            if response.clicked() {
                view.request(Request::Reveal(link.clone()));
            }
        }
    });
}

pub fn progress(ui: &mut Ui, view: &mut View<'_>, doing: &str, fraction: f32, work: Work) {
    ui.horizontal(|ui| {
        ui.weak(doing);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Cancel").clicked() {
                view.request(Request::Cancel(work));
            }
            ui.add(ProgressBar::new(fraction).desired_height(size::GAP).fill(view.colours.accent));
        });
    });
    ui.ctx().request_repaint_after_secs(0.1);
}
