//! Small controls that all views share. Each has a label, for screen readers and for tests.

mod badges;
mod code;
mod completion;
mod draft;
mod drag;
pub mod focus;
mod forgetting;
mod keyboard;
mod layers;
mod lists;
mod menus;
mod picker;
mod source;
mod tips;
mod waveform;

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Button, Color32, Context, FontId, Galley, Id, Painter, Pos2, Response, RichText, Sense,
    TextEdit, Ui, WidgetInfo, WidgetType,
};
use egui_phosphor::regular as icons;
use greenroom_model::{Kind, Problem};

use super::command::{Command, Typing};
use super::compose;
use super::theme::{Colours, font, size};
use super::view::{Request, View};
pub use badges::{badges, change_mark};
pub use code::CodeField;
pub use draft::{Draft, Ending, NumberDraft};
pub use drag::{Drag, paint_selection_box, pan_and_zoom};
pub use forgetting::{
    Newcomer, footer, forget_old_widgets, keep_fold_for_a_while, keep_for_a_while, scrolled_for,
};
pub use keyboard::{
    has_the_keys, is_arrived_at, is_popup_open, notice_popups, step_by_keys, takes_key,
};
pub use layers::Layers;
pub use lists::{list_entry, progress, rest_of_the_room, why};
pub use menus::{
    context_menu, context_menu_opened_by, dropdown, dropdown_of, is_menu_open, menu, menu_button,
    open_menu, typed_in_menu,
};
pub use picker::{Choice, Picked, Picker, rank};
pub use source::SourceField;
pub use tips::{Tip, cut_label};
pub use waveform::{take_dropped_sound, waveform};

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
    // In a scope of its own, it would not wrap with its row.
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, egui::vec2(4.0, 2.0));
    let glyph = icon(glyph).color(ui.visuals().weak_text_color());
    let response = ui.add(Button::new(glyph).frame_when_inactive(false));
    ui.spacing_mut().button_padding = padding;
    name(&response, || label.to_owned());
    response.tip(label)
}

pub fn checkbox(ui: &mut Ui, flag: &mut bool, text: &str) -> Response {
    let outline = egui::Stroke::new(1.0, super::theme::colours(ui.ctx()).faint);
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

/// What an empty panel says to do next. It takes the focus, which may have nowhere else to go.
pub fn hint(ui: &mut Ui, text: &str) {
    centred(ui, text, Sense::focusable_noninteractive());
}

/// The same above a button, which has the focus in its place.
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

/// An actor's initial on its colour, or else the mark of its role's problem.
pub fn portrait(
    painter: &Painter,
    view: &View<'_>,
    centre: Pos2,
    actor: &str,
    problem: Option<&Problem>,
) {
    if let Some((glyph, colour)) = problem.map(|problem| severity(view.colours, problem)) {
        painter.text(centre, Align2::CENTER_CENTER, glyph, font::icon(), colour);
    } else {
        let initial = view.actor_name(actor).chars().next().unwrap_or(' ');
        painter.circle_filled(centre, 9.0, view.actor_colour(actor));
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            initial,
            font::caption(),
            view.colours.on_accent,
        );
    }
}

/// The gravest of some problems.
pub fn worst<'a>(problems: impl Iterator<Item = &'a Problem>) -> Option<&'a Problem> {
    problems.min_by_key(|problem| problem.severity())
}

pub fn problem(ui: &mut Ui, colours: &Colours, problem: &Problem) {
    let (glyph, colour) = severity(colours, problem);
    ui.horizontal_top(|ui| {
        ui.label(icon(glyph).color(colour));
        ui.add(
            egui::Label::new(RichText::new(&problem.message).font(font::small()).color(colour))
                .wrap(),
        );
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
    let mut job = LayoutJob::simple(text.into(), font, colour, width);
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

/// What every selected thing offers on a right click.
pub fn item_menu(ui: &mut Ui, view: &mut View<'_>) {
    let is_item = view.selection.items().iter().any(|item| item.path.item.is_some());
    let Some(item) = view.selection.subject() else { return };
    let kind = compose::kind_at(view.project, &item);
    for (command, applies) in [
        (Command::Rename, compose::can_rename(view.project, &item)),
        (Command::ChangeId, compose::can_change_id(view.project, &item)),
        (Command::FindUses, true),
        (Command::PlayFromHere, kind == Some(Kind::Phase)),
        (Command::Breakpoint, matches!(kind, Some(Kind::Phase | Kind::Action))),
        (Command::Cut, is_item),
        (Command::Copy, is_item),
        (Command::Duplicate, compose::can_duplicate(&item)),
        (Command::Delete, compose::can_delete(&item)),
    ] {
        if applies && command_button(ui, command, command.label(), true).clicked() {
            view.request(Request::Command(command));
        }
    }
}

/// Says that while this widget has the focus, it has more of a claim on the keys than usual.
pub fn claim_keys(response: &Response, typing: Typing) {
    if response.has_focus() {
        response.ctx.data_mut(|data| data.insert_temp(Id::NULL, (response.id, typing)));
    }
}

pub fn who_is_typing(ctx: &Context) -> Typing {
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

/// Gives a dialog's field the focus, with its text selected, as soon as it can keep it: under a
/// palette that has just closed, it would let it go.
pub fn focus_at_first(ui: &Ui, id: Id, text: &str, is_fresh: &mut bool) {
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
