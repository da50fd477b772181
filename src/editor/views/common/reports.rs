//! Parts of reports: an explanation with its reasons, and the progress of long work.

use egui::{Align, Label, Layout, ProgressBar, RichText, Sense, Ui, WidgetText};
use greenroom_rehearsal::Explanation;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{Request, Work};
use crate::editor::theme::{font, size};
use crate::editor::widgets;

const INDENT: f32 = 12.0;

/// A sentence and its reasons, each with its figure. A click on one goes to what it is about.
pub fn why(ui: &mut Ui, panel: &mut PanelContext<'_>, why: &Explanation) {
    let colours = panel.colours;
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (3.0, 0.0);
        for (depth, row) in why.rows() {
            let text = match (depth, row.truth) {
                (_, Some(_)) => WidgetText::from(
                    RichText::new(&row.text).font(font::code()).color(colours.code),
                ),
                (0, _) => widgets::prose(ui, &row.text, |text| text.font(font::strong())).into(),
                _ => widgets::prose(ui, &row.text, |text| text).into(),
            };
            let ink = row
                .truth
                .map_or(colours.muted, |holds| if holds { colours.accent } else { colours.error });
            let shown = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                // The figures stay clear of the scroll bar, which floats over the edge.
                ui.add_space(size::HANDLE);
                if let Some(detail) = &row.detail {
                    let detail = widgets::fitted(
                        ui,
                        detail.replace('`', ""),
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
                panel.request(Request::Reveal(link.clone()));
            }
        }
    });
}

pub fn progress(ui: &mut Ui, panel: &mut PanelContext<'_>, doing: &str, fraction: f32, work: Work) {
    ui.horizontal(|ui| {
        ui.weak(doing);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Cancel").clicked() {
                panel.request(Request::Cancel(work));
            }
            ui.add(ProgressBar::new(fraction).desired_height(size::GAP).fill(panel.colours.accent));
        });
    });
    ui.ctx().request_repaint_after_secs(0.1);
}
