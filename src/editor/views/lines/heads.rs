//! The columns at the start of each row: who says the line, and how its review stands.

use std::collections::HashSet;

use egui::{Align2, Rect, Response, Sense, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::Address;
use greenroom_model::localizable::{LocalizableKind, LocalizableText};

use crate::editor::labels::counted;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{Colours, font, size};
use crate::editor::views::common::review::{self, Mark};
use crate::editor::widgets;

const TICK_COLUMN: f32 = 26.0;
const SPEAKER_COLUMN: f32 = 150.0;
const REVIEW_COLUMN: f32 = 130.0;
pub(super) const WIDTH: f32 = TICK_COLUMN + SPEAKER_COLUMN + REVIEW_COLUMN;

/// The rows whose status and comments the user is changing. They may be in several files.
#[derive(Default)]
pub(super) struct SelectedRows {
    items: HashSet<Address>,
    /// The row from which a Shift+click selects.
    anchor: Option<Address>,
}

impl SelectedRows {
    /// The selected rows among those that are listed. A row that the filter hides does not count.
    pub fn among(&self, rows: &[LocalizableText]) -> Vec<Address> {
        let items = rows.iter().map(|row| &row.item).take_while(|_| !self.items.is_empty());
        items.filter(|item| self.items.contains(item)).cloned().collect()
    }

    fn add(&mut self, rows: &[LocalizableText]) {
        self.items.extend(rows.iter().filter(|row| !row.is_name()).map(|row| row.item.clone()));
    }

    /// Selects by a click. With `toggles` or Ctrl the other rows stay, and Shift adds a range.
    fn click(&mut self, ui: &Ui, rows: &[LocalizableText], position: usize, toggles: bool) {
        let (item, modifiers) = (&rows[position].item, ui.input(|input| input.modifiers));
        let anchor = rows.iter().position(|row| Some(&row.item) == self.anchor.as_ref());
        if let Some(anchor) = anchor.filter(|_| modifiers.shift) {
            self.add(&rows[anchor.min(position)..=anchor.max(position)]);
        } else if !toggles && !modifiers.command {
            self.items = HashSet::from([item.clone()]);
        } else if !self.items.remove(item) {
            self.items.insert(item.clone());
        }
        self.anchor = Some(item.clone());
        ui.ctx().request_repaint();
    }
}

fn columns(row: Rect) -> [Rect; 3] {
    let (tick, rest) =
        row.with_max_x(row.left() + WIDTH).split_left_right_at_x(row.left() + TICK_COLUMN);
    let (speaker, review) = rest.split_left_right_at_x(rest.left() + SPEAKER_COLUMN);
    [tick, speaker, review]
}

fn tick_box(
    ui: &Ui,
    colours: &Colours,
    rect: Rect,
    id: egui::Id,
    is_ticked: bool,
    label: &dyn Fn() -> String,
) -> Response {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::WidgetType::Checkbox, true, is_ticked, label())
    });
    let square = Rect::from_center_size(rect.center(), vec2(14.0, 14.0));
    if is_ticked {
        ui.painter().rect_filled(square, 3, colours.accent);
        let small = egui::FontId { size: 11.0, ..font::icon() };
        ui.painter().text(
            square.center(),
            Align2::CENTER_CENTER,
            icons::CHECK,
            small,
            colours.on_accent,
        );
    } else {
        let ink = if response.hovered() { colours.text } else { colours.faint };
        ui.painter().rect_stroke(square, 3, (1.0, ink), StrokeKind::Inside);
    }
    response
}

/// Shows the titles of the columns, and the box that selects every listed line.
pub(super) fn header(
    ui: &Ui,
    colours: &Colours,
    rect: Rect,
    rows: &[LocalizableText],
    selected: &mut SelectedRows,
) {
    let [tick, speaker, review] = columns(rect);
    let mut lines = rows.iter().filter(|row| !row.is_name());
    let has_all = !selected.items.is_empty() && lines.all(|row| selected.items.contains(&row.item));
    let label = || "Select all listed lines".to_owned();
    let all = tick_box(ui, colours, tick, ui.id().with("all rows"), has_all, &label);
    if all.on_hover_text(label()).clicked() {
        *selected = SelectedRows::default();
        selected.add(if has_all { &[] } else { rows });
        ui.ctx().request_repaint();
    }
    for (title, cell) in [("Speaker", speaker), ("Review", review)] {
        let at = cell.left_center() + vec2(2.0, 0.0);
        ui.painter().text(at, Align2::LEFT_CENTER, title, font::strong(), colours.muted);
    }
}

/// Shows the start of the row at `position`. `rect` is the whole row.
pub(super) fn show(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    rect: Rect,
    rows: &[LocalizableText],
    position: usize,
    selected: &mut SelectedRows,
) {
    let ([tick, speaker, review], row) = (columns(rect), &rows[position]);
    let is_selected = selected.items.contains(&row.item);
    if is_selected {
        ui.painter().rect_filled(rect, 0.0, panel.colours.selected);
    }
    if !row.is_name() {
        let (id, label) = (ui.id().with((&row.item, "tick")), || format!("Select {}", row.id));
        if tick_box(ui, panel.colours, tick, id, is_selected, &label).clicked() {
            selected.click(ui, rows, position, true);
        }
    }
    speaker_cell(ui, panel, row, speaker);
    if !row.is_name() && review_cell(ui, panel.colours, row, review) {
        selected.click(ui, rows, position, false);
    }
}

fn speaker_cell(ui: &Ui, panel: &mut PanelContext<'_>, row: &LocalizableText, rect: Rect) {
    let response = ui.interact(rect, ui.id().with(&row.item), Sense::click());
    widgets::name(&response, || format!("Go to {}", row.id));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 0.0, panel.colours.inset);
    }
    let speaker = row.speaker.as_ref();
    let ink = speaker.map_or(panel.colours.muted, |own| panel.actor_colour(&own.id));
    let who = match speaker {
        _ if row.is_option() && !row.is_spoken() => "Option".to_owned(),
        Some(own) if row.is_option() => format!("{} (option)", own.name),
        Some(own) => own.name.clone(),
        None if row.kind == LocalizableKind::Journal => "Journal".to_owned(),
        None => row.context.clone(),
    };
    let width = rect.width() - size::PADDING;
    ui.painter().galley(
        rect.min + vec2(2.0, 8.0),
        widgets::fitted(ui, who, font::strong(), ink, width, 1),
        ink,
    );
    let id = widgets::fitted(ui, &*row.id, font::small(), panel.colours.muted, width, 1);
    ui.painter().galley(rect.min + vec2(2.0, 25.0), id, ink);
    if response.on_hover_text(&row.context).clicked() {
        panel.request(Request::Reveal(row.item.clone()));
    }
}

/// Returns whether the cell was clicked.
fn review_cell(ui: &Ui, colours: &Colours, row: &LocalizableText, rect: Rect) -> bool {
    let response = ui.interact(rect, ui.id().with((&row.item, "review")), Sense::click());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 0.0, colours.inset);
    }
    let status =
        (review::status_mark(colours, row.status), review::status_label(row.status).to_owned());
    let open = row.open_comments();
    let comments =
        (open > 0).then(|| (review::comment_mark(colours), counted(open, "open comment")));
    let entries: Vec<(Mark, String)> = [status].into_iter().chain(comments).collect();
    widgets::name(&response, || format!("Review {}", row.id));
    widgets::describe(&response, || {
        Vec::from_iter(entries.iter().map(|own| own.1.as_str())).join(", ")
    });
    let mut at = rect.left_center() + vec2(2.0, -8.5 * (entries.len() - 1) as f32);
    for ((glyph, ink), words) in entries {
        ui.painter().text(at, Align2::LEFT_CENTER, glyph, font::icon(), ink);
        ui.painter().text(at + vec2(19.0, 0.0), Align2::LEFT_CENTER, words, font::small(), ink);
        at.y += 17.0;
    }
    let response = response.on_hover_ui(|ui| {
        for comment in row.comments.iter().filter(|comment| !comment.resolved) {
            ui.label(review::signed(comment));
        }
        ui.weak("Click to set the status or to comment");
    });
    response.clicked()
}
