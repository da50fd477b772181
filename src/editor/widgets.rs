//! Small controls that all views share. Each has a label, for screen readers and for tests.

mod code;
mod completion;
mod draft;
mod drag;
pub mod focus;
mod keyboard;
mod lists;
mod menus;
mod picker;
mod prose;
mod source;

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Button, Color32, Context, FontId, Galley, Id, Response, RichText, Sense, TextEdit, Ui,
    WidgetInfo, WidgetType,
};
use egui_phosphor::regular as icons;
use greenroom_model::Problem;

use crate::editor::command::{Command, Typing};
use crate::editor::theme::{Colours, font, size};
pub use code::CodeField;
pub use completion::complete;
pub use draft::{Draft, NumberDraft};
pub use drag::{Drag, paint_selection_box, pan_and_zoom};
pub use keyboard::{
    has_just_gained_focus, is_popup_open, may_use_keys, step_by_keys, takes_fresh_key, takes_key,
    track_popups,
};
pub use lists::{list_entry, scroll_area};
pub use menus::{
    context_menu, context_menu_opened_by, is_menu_open, menu, menu_button, typed_in_menu,
};
pub use picker::{Picked, Picker, PickerEntry, rank};
pub use prose::{prose, prose_label, prose_tooltip};
pub use source::SourceField;

pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(font::icon())
}

/// Gives a widget that paints itself, or shows only an icon, its accessible name.
pub fn name(response: &Response, label: impl Fn() -> String) {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, response.enabled(), label()));
}

/// Gives a field that has no label beside it its accessible name.
pub fn name_field(response: &Response, label: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label));
}

/// Tells a screen reader what is only painted on a widget.
pub fn describe(response: &Response, description: impl FnOnce() -> String) {
    if response.ctx.accesskit_node_builder(response.id, |_| ()).is_some() {
        let description = description();
        response.ctx.accesskit_node_builder(response.id, |node| node.set_description(description));
    }
}

pub fn icon_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    // The padding is set and restored by hand, since a button in a scope would not wrap with its
    // row.
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, egui::vec2(4.0, 2.0));
    let glyph = icon(glyph).color(ui.visuals().weak_text_color());
    let response = ui.add(Button::new(glyph).frame_when_inactive(false));
    ui.spacing_mut().button_padding = padding;
    name(&response, || label.to_owned());
    response.on_hover_text(label)
}

pub fn checkbox(ui: &mut Ui, flag: &mut bool, text: &str) -> Response {
    let outline = egui::Stroke::new(1.0, crate::editor::theme::colours(ui.ctx()).faint);
    let shown = ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        (widgets.inactive.bg_stroke, widgets.hovered.bg_stroke) = (outline, outline);
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.corner_radius = 3.into();
        }
        ui.checkbox(flag, text)
    });
    shown.inner
}

/// A rounded switch, as over the map.
pub fn chip(ui: &mut Ui, colours: &Colours, on: bool, label: &str) -> Response {
    let (fill, ink) =
        if on { (colours.selected, colours.text) } else { (colours.panel, colours.muted) };
    let text = RichText::new(label).font(font::small()).color(ink);
    ui.add(
        Button::new(text)
            .selected(on)
            .fill(fill)
            .stroke((1.0, colours.line))
            .corner_radius(size::ROW / 2.0),
    )
}

/// Shows what to do next in an empty panel. The text takes the focus, which may have nowhere else
/// to go.
pub fn hint(ui: &mut Ui, text: &str) {
    centred(ui, text, Sense::focusable_noninteractive());
}

/// Shows a hint above a button. The button takes the focus, so the text does not.
pub fn invitation(ui: &mut Ui, text: &str) {
    centred(ui, text, Sense::hover());
}

fn centred(ui: &mut Ui, text: &str, sense: Sense) {
    // A label would be underlined by the focus, and touched by its ring.
    let (margin, ink) = (egui::vec2(size::PADDING, size::GAP), ui.visuals().weak_text_color());
    let width = (ui.available_width() - 4.0 * margin.x).max(size::ROW);
    let job = LayoutJob::simple(text.to_owned(), font::body(), ink, width);
    let words = ui.painter().layout_job(LayoutJob { halign: egui::Align::Center, ..job });
    ui.add_space(size::PADDING - margin.y);
    ui.vertical_centered(|ui| {
        let (rect, response) = ui.allocate_exact_size(words.size() + 2.0 * margin, sense);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text));
        ui.painter().galley(rect.shrink2(margin).center_top(), words, ink);
    });
}

pub fn caption(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).font(font::caption()).weak().extra_letter_spacing(0.5)
}

pub fn severity(colours: &Colours, problem: &Problem) -> (&'static str, Color32) {
    if problem.is_error() {
        (icons::X_CIRCLE, colours.error)
    } else {
        (icons::WARNING, colours.warning)
    }
}

/// The most severe of some problems.
pub fn worst<'a>(problems: impl Iterator<Item = &'a Problem>) -> Option<&'a Problem> {
    problems.min_by_key(|problem| problem.severity())
}

pub fn problem(ui: &mut Ui, colours: &Colours, problem: &Problem) {
    let (glyph, colour) = severity(colours, problem);
    ui.horizontal_top(|ui| {
        ui.label(icon(glyph).color(colour));
        let message = prose(ui, &problem.message, |words| words.font(font::small()).color(colour));
        ui.add(egui::Label::new(message).wrap());
    });
}

/// Text that wraps to `width`, and ends in an ellipsis if it needs more than `rows`.
pub fn fitted(
    ui: &Ui,
    text: impl Into<String>,
    font: FontId,
    colour: Color32,
    width: f32,
    rows: usize,
) -> Arc<Galley> {
    fitted_job(ui, LayoutJob::simple(text.into(), font, colour, width), width, rows)
}

/// Like [`fitted`], for text in several styles.
fn fitted_job(ui: &Ui, mut job: LayoutJob, width: f32, rows: usize) -> Arc<Galley> {
    job.wrap = TextWrapping {
        max_width: width.max(1.0),
        max_rows: rows,
        break_anywhere: rows == 1,
        ..TextWrapping::default()
    };
    ui.painter().layout_job(job)
}

pub fn command_button(ui: &mut Ui, command: Command, label: &str, enabled: bool) -> Response {
    let keys =
        command.shortcut().map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
    let response = ui.add_enabled(enabled, Button::new(label).shortcut_text(keys));
    name(&response, || label.to_owned());
    response
}

/// Says which keys go to this widget, and not to commands, while it has the focus.
pub fn claim_keys(response: &Response, typing: Typing) {
    if response.has_focus() {
        response.ctx.data_mut(|data| data.insert_temp(Id::NULL, (response.id, typing)));
    }
}

pub fn typing_target(ctx: &Context) -> Typing {
    let focused = ctx.memory(|memory| memory.focused());
    let claim = ctx
        .data(|data| data.get_temp::<(Id, Typing)>(Id::NULL))
        .filter(|(id, _)| Some(*id) == focused);
    if is_popup_open(ctx) && !ctx.text_edit_focused() {
        return Typing::Menu;
    }
    let usual = if ctx.text_edit_focused() { Typing::Field } else { Typing::Nobody };
    claim.map_or(usual, |(_, typing)| typing)
}

pub fn select_all_text(ctx: &Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    let ends = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
    state.store(ctx, id);
}

/// Gives a dialog's field the focus once, with its text selected. That waits until a closing
/// palette is gone, since the field would lose the focus under it.
pub fn focus_once(ui: &Ui, id: Id, text: &str, is_fresh: &mut bool) {
    let is_on_top = ui.memory(|memory| memory.top_modal_layer() == Some(ui.layer_id()));
    if *is_fresh {
        ui.ctx().request_repaint();
    }
    if is_on_top && !ui.is_sizing_pass() && std::mem::take(is_fresh) {
        select_all_text(ui.ctx(), id, text);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
}

/// The nearest point of `rect`. In a narrow panel a rectangle may be inside out, at which
/// `Rect::clamp` would panic; this gives its middle.
pub fn within(rect: egui::Rect, point: egui::Pos2) -> egui::Pos2 {
    point.clamp(rect.min.min(rect.center()), rect.max.max(rect.center()))
}

#[cfg(test)]
mod tests {
    use egui::{Rect, pos2};

    #[test]
    fn a_point_is_kept_within_a_rectangle_that_is_inside_out() {
        let rect = Rect::from_min_max(pos2(30.0, 0.0), pos2(10.0, 5.0));
        assert_eq!(super::within(rect, pos2(99.0, 99.0)), pos2(20.0, 5.0));
    }
}
