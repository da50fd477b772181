//! The row of one file: its name, its marks and its play button.

use egui::{
    Align, Layout, Rect, Response, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icons;
use greenroom_model::diff::DifferenceKind;
use greenroom_model::{FileKind, ProjectFile};
use greenroom_rehearsal::TakeResult;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::RunSource;
use crate::editor::state::request::Request;
use crate::editor::theme::{Colours, font, size};
use crate::editor::views::common;
use crate::editor::widgets;

/// How far the name of a file in no folder is from the left.
pub(super) const INDENT: f32 = 2.5 * size::GAP;

pub(super) fn from_the_right(
    ui: &mut Ui,
    rect: Rect,
    salt: impl std::hash::Hash + std::fmt::Debug,
) -> Ui {
    ui.new_child(
        UiBuilder::new()
            .id(ui.id().with(("buttons", salt)))
            .max_rect(rect)
            .layout(Layout::right_to_left(Align::Center)),
    )
}

pub(super) fn paint_background(ui: &Ui, colours: &Colours, response: &Response, is_selected: bool) {
    if is_selected || response.contains_pointer() {
        let fill = if is_selected { colours.selected } else { colours.inset };
        ui.painter().rect_filled(response.rect, size::RADIUS, fill);
    }
    if response.has_focus() {
        ui.painter().rect_stroke(
            response.rect,
            size::RADIUS,
            (1.0, colours.accent),
            StrokeKind::Inside,
        );
    }
}

/// Shows a file's marks and its name. `inset` is the room that its folders take at the left.
pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    response: Response,
    file: &ProjectFile,
    inset: f32,
) {
    let (path, colours, name, rect) = (file.path(), panel.colours, file.name(), response.rect);
    let mut marks = from_the_right(ui, rect, path);
    marks.spacing_mut().item_spacing.x = 2.0;
    let source = match path.kind() {
        FileKind::Scene => Some(RunSource::Scene(file.id().into())),
        FileKind::Take => Some(RunSource::Take(path.clone())),
        _ => None,
    };
    match source {
        Some(source)
            if widgets::icon_button(
                &mut marks,
                icons::PLAY,
                &format!("Play {} {name}", path.kind().noun()),
            )
            .clicked() =>
        {
            panel.request(Request::Play(source));
        }
        Some(_) => {}
        None => marks.add_space(size::GAP),
    }
    if let Some(problem) = widgets::worst(panel.problems_in(file)) {
        let (glyph, colour) = widgets::severity(colours, problem);
        widgets::prose_tooltip(marks.label(widgets::icon(glyph).color(colour)), &problem.message);
    }
    if let Some(status) = panel.take_statuses.of(path) {
        let (glyph, colour, words) = match status.result {
            TakeResult::Passed => (icons::CHECK_CIRCLE, colours.accent, "passes"),
            TakeResult::NothingExpected => {
                (icons::MINUS_CIRCLE, colours.faint, "has no expectations")
            }
            TakeResult::Failed(_) => (icons::X_CIRCLE, colours.error, "fails"),
        };
        let strength = if status.is_of(panel.project) { 1.0 } else { 0.4 };
        let mark = marks.label(widgets::icon(glyph).color(colour.gamma_multiply(strength)));
        mark.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Label, true, format!("{name} {words}"))
        });
        if mark.hovered() {
            let failure = status.result.failures().first().map(|failure| failure.for_editor());
            widgets::prose_tooltip(mark, &failure.unwrap_or_else(|| format!("This take {words}")));
        }
    }
    if panel.changes.comparison().is_some_and(|comparison| comparison.has_changed(path)) {
        let (glyph, colour) = common::change_mark(colours, DifferenceKind::Changed);
        marks
            .label(widgets::icon(glyph).size(11.0).color(colour))
            .on_hover_text("Changed since the last commit");
    }
    if panel.history.is_unsaved(path) {
        let (dot, mark) =
            marks.allocate_exact_size(vec2(size::PADDING, size::PADDING), Sense::hover());
        ui.painter().circle_filled(dot.center(), 3.5, colours.warning);
        mark.on_hover_text("Not saved yet");
    }
    let (indent, font) = if path.kind() == FileKind::Project {
        (size::GAP, font::strong())
    } else {
        (INDENT + inset, font::body())
    };
    let room = marks.min_rect().left() - rect.left() - indent;
    let text = widgets::fitted(ui, name.clone(), font, colours.text, room, 1);
    if text.elided {
        response.on_hover_text(name);
    }
    ui.painter().galley(
        rect.left_center() + vec2(indent, -text.size().y / 2.0),
        text,
        colours.text,
    );
}
