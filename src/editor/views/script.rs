//! The current scene as a screenplay that can be edited.

mod frame;
mod highlight;
mod logic;
mod page;
mod pasting;
mod suggestions;
mod typing;

use egui::text_edit::TextEditOutput;
use egui::{Align, Button, Event, Frame, Id, Margin, TextBuffer, TextEdit, Ui};
use greenroom_director::ActionStatus;
use greenroom_model::definitions::Scene;
use greenroom_model::{Address, ProjectFile};
use greenroom_ops::script::{
    self, CutLines, Part, SceneLine, ScreenplayBuffer, TextInput, completion,
};
use greenroom_ops::variables;

use crate::editor::command::Command;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::size;
use crate::editor::views::common::counts::Counts;
use crate::editor::views::common::review;
use crate::editor::widgets;
use frame::ScriptFrame;
use logic::ScriptAnnotations;
use page::Page;
use suggestions::Suggestions;
use typing::Typing;

/// The room for the names of the phases, in points.
const GUTTER: i8 = 92;
/// The invisible character keeps the font from drawing `->` as an arrow, which nobody could type.
const HINT: &str = "Guard: Hold there.\n-\u{200c}> Let me pass.\n        Guard: No.\n\n\
    Type one line per row, or paste a screenplay.\nStart an option with -\u{200c}>, and press Enter to type the answer.\n\
    Type << for conditions, effects and jumps.";

/// The Script view, which edits the current scene as a screenplay.
#[derive(Default)]
pub struct ScriptView {
    screenplay: Option<ScreenplayBuffer>,
    pub cut_lines: CutLines,
    /// What was read from the scene when it last changed.
    reading: Option<(ProjectFile, Vec<SceneLine>, Counts)>,
    /// The row of the cursor, while the user is typing.
    row: Option<usize>,
    /// The row that was last scrolled to.
    followed: Option<usize>,
    page: Option<Page>,
    typing: Typing,
    suggestions: Option<Suggestions>,
}

impl ScriptView {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let file = panel.scene.and_then(|path| panel.project.file(path));
        let Some((file, scene)) = file.and_then(|file| Some((file, file.definition::<Scene>()?)))
        else {
            return widgets::hint(
                ui,
                "Open a scene, and its lines will be here to read and to write.",
            );
        };
        let id = ui.id().with(("script", file.path()));
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        self.suggestions.take_if(|list| !has_focus && !list.is_hovered);
        let (is_left, kept) = (!has_focus && self.suggestions.is_none(), self.screenplay.take());
        // The text is tidied once the user has left it, unless a row is half typed.
        let is_tidied = is_left && self.row.take().is_some();
        let mut screenplay = kept
            .filter(|own| own.is_current(file) && (!is_tidied || own.is_unfinished()))
            .unwrap_or_else(|| {
                self.page = None;
                ScreenplayBuffer::new(panel.project, file, panel.id_suffixes)
            });
        screenplay.check_again(panel.project);
        let reading =
            self.reading.take().filter(|(read, ..)| read.is_same(file)).unwrap_or_else(|| {
                let counts =
                    Counts::of(panel.project, &panel.project.localizable_texts_in(file.path()));
                (file.clone(), script::scene_lines(file), counts)
            });
        let open_row = self.row.filter(|row| {
            screenplay.rows.get(*row).is_some_and(|own| completion::has_open_tag(&own.text))
        });
        egui::Panel::bottom(id.with("counts")).frame(Frame::NONE.inner_margin(size::GAP)).show(
            ui,
            |ui| {
                if let Some(row) =
                    screenplay.first_row_without_speaker().filter(|row| Some(*row) != self.row)
                {
                    let advice = format!(
                        "Row {} does not start with a speaker and a colon, so it is kept as a note on the row above.",
                        row + 1
                    );
                    ui.colored_label(panel.colours.warning, advice);
                }
                if open_row.is_none() { offer_missing_variable(ui, panel, file); }
                reading.2.show_briefly(ui);
            },
        );
        widgets::scroll_area().id_salt(id).show(ui, |ui| {
            let (mut text, names) = (screenplay.text(), script::role_names(file));
            if let Err(reason) = pasting::convert_screenplay(ui, id, &text, &names) {
                panel.request(Request::Refuse(reason));
            }
            let input = self.read_input(ui, id, &text, &mut screenplay);
            let mut is_changed = self.read_keys(ui, id, &mut text);
            let width = ui.available_width() - f32::from(GUTTER) - size::PADDING;
            let mut page =
                Page::reuse(self.page.take(), ui, panel, (&text, width, open_row), || {
                    let room = (width, open_row);
                    ScriptAnnotations::of(ui, panel, (file, scene), &reading.1, &screenplay, room)
                });
            let logic = &page.annotations;
            let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
                let text = buffer.as_str();
                let lay_out = || highlight::lay_out(ui, text, width, &names, scene, panel);
                page.laid_out.get(text, width, || logic.make_room(lay_out()))
            };
            let under = ui.painter().add(egui::Shape::Noop);
            let margin = Margin { left: GUTTER, ..Margin::same(size::PADDING as i8) };
            let field =
                TextEdit::multiline(&mut text).id(id).lock_focus(true).layouter(&mut layouter);
            let field = field
                .frame(Frame::NONE.inner_margin(margin))
                .hint_text(if logic.is_empty() { HINT } else { "Guard: Hold there." });
            let shown = field.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
            widgets::name_field(&shown.response, "Text of the script");
            if panel.take_focus_request(&FocusRequest::Script) {
                shown.response.request_focus();
                move_to_the_selected_row(ui, id, &text, panel, file, &screenplay);
            }
            let frame = ScriptFrame {
                file,
                scene,
                lines: &reading.1,
                screenplay: &screenplay,
                shown: &shown,
            };
            let titled = logic.show(ui, panel, &frame);
            self.annotate(ui, panel, &frame, under, &titled);
            let cursor = shown.cursor_range.filter(|_| shown.response.has_focus());
            let row = cursor.map(|range| row_at(&text, range.primary));
            is_changed |= shown.response.changed();
            is_changed |= self.suggest(ui, panel, file, &shown, &mut text, is_changed);
            self.page = (!is_changed).then_some(page);
            if is_changed {
                match screenplay.set_text(&text, input, &mut self.cut_lines) {
                    // Each row that comes or goes begins another step to undo.
                    Ok(change) => panel.change_by(id.with(screenplay.rows.len()), change),
                    Err(reason) => panel.request(Request::Refuse(reason)),
                }
            }
            if row.is_some() && (std::mem::replace(&mut self.row, row) != row || is_changed) {
                self.follow_the_cursor(panel, file, &mut screenplay);
            }
        });
        (self.screenplay, self.reading) = (Some(screenplay), Some(reading));
    }

    /// Reads this frame's input before the field acts on it, while the selection is still there.
    fn read_input(
        &mut self,
        ui: &Ui,
        id: Id,
        text: &str,
        screenplay: &mut ScreenplayBuffer,
    ) -> TextInput {
        let state =
            TextEdit::load_state(ui.ctx(), id).filter(|_| ui.memory(|own| own.has_focus(id)));
        let Some(range) = state.and_then(|state| state.cursor.char_range()) else {
            return TextInput { is_paste: false, row: None };
        };
        let has = |is_it: fn(&Event) -> bool| ui.input(|input| input.events.iter().any(is_it));
        let [first, last] = range.sorted_cursors().map(|cursor| row_at(text, cursor));
        let cuts = has(|event| *event == Event::Cut);
        if cuts || has(|event| *event == Event::Copy) {
            screenplay.copy(first..=last, range.slice_str(text), cuts, &mut self.cut_lines);
        }
        let is_paste = has(|event| matches!(event, Event::Paste(_)));
        TextInput { is_paste, row: range.is_empty().then_some(first) }
    }

    /// Acts on the keys that the field must not see. Returns whether they have changed the text.
    fn read_keys(&mut self, ui: &Ui, id: Id, text: &mut String) -> bool {
        if !ui.memory(|memory| memory.has_focus(id)) {
            self.typing.stop();
            return false;
        }
        self.typing.take_turns(ui);
        let selection = typing::selection(ui, id, text).unwrap_or_default();
        self.suggestions.take_if(|list| !list.is_at(&selection));
        if let Some(list) = &mut self.suggestions
            && let Some(position) = list.read_keys(ui)
        {
            list.accept(ui, id, text, position);
            return true;
        }
        self.typing.indent(ui, id, text)
    }

    /// Shows the suggestions, which typing opens. Returns whether a click has accepted one.
    fn suggest(
        &mut self,
        ui: &Ui,
        panel: &PanelContext<'_>,
        file: &ProjectFile,
        shown: &TextEditOutput,
        text: &mut String,
        is_changed: bool,
    ) -> bool {
        let id = shown.response.id;
        let clicked = self.suggestions.as_mut().zip(shown.state.cursor.char_range()).and_then(
            |(list, range)| {
                let cursor = shown
                    .galley
                    .pos_from_cursor(range.primary)
                    .translate(shown.galley_pos.to_vec2());
                list.show(ui, id, cursor).map(|position| list.accept(ui, id, text, position))
            },
        );
        if is_changed || clicked.is_some() {
            let cursor = typing::selection(ui, id, text).filter(std::ops::Range::is_empty);
            self.suggestions =
                cursor.and_then(|cursor| Suggestions::at(panel, file, text, cursor.end));
            ui.ctx().request_repaint();
        }
        clicked.is_some()
    }

    fn follow_the_cursor(
        &mut self,
        panel: &mut PanelContext<'_>,
        file: &ProjectFile,
        screenplay: &mut ScreenplayBuffer,
    ) {
        if std::mem::replace(&mut self.followed, self.row) != self.row {
            screenplay.finalize_ids();
        }
        if let Some(Some(id)) = self.row.and_then(|row| screenplay.ids.get(row)) {
            panel.select(Address::item(file.path(), &id.item));
            panel.request(Request::Focus(FocusRequest::Show));
        }
    }

    /// Names the phases beside their rows, and lights the row that is selected or being said.
    /// The `titled` phases have been named beside their logic.
    fn annotate(
        &mut self,
        ui: &Ui,
        panel: &PanelContext<'_>,
        page: &ScriptFrame<'_>,
        under: egui::layers::ShapeIdx,
        titled: &[usize],
    ) {
        let report = panel.playback.and_then(|playback| playback.report(page.file.id()));
        let (mut lights, mut phase_above, mut lit) = (Vec::new(), None, None);
        let mut lines = page.lines.iter();
        for (row, (rect, id)) in page.rows().into_iter().zip(&page.screenplay.ids).enumerate() {
            let Some(id) = id else { continue };
            let is_it = |own: &&SceneLine| own.line.id.as_str() == id.item;
            // Rows and lines are in the same order, except for a row that the user has moved.
            let own = (id.of(Part::Line))
                .and_then(|_| lines.find(is_it).or_else(|| page.lines.iter().find(is_it)));
            let is_live = own.filter(|own| own.line.id == own.action).zip(report).is_some_and(
                |(own, report)| {
                    matches!(report.action(own.action.as_str()), ActionStatus::Running { .. })
                },
            );
            // The rows of an item's commands and jump are not lit with it.
            let is_main = matches!(id.part, Part::Line | Part::Option | Part::Choice | Part::Label);
            let is_selected = panel.selection.has_item(page.file.path(), &id.item)
                && (is_main || self.row == Some(row));
            if is_live || is_selected {
                let fill = if is_live { panel.colours.live } else { panel.colours.inset };
                lights.push(egui::Shape::rect_filled(
                    rect.expand2(egui::vec2(0.0, 1.0)).translate(egui::vec2(0.0, -2.0)),
                    0.0,
                    fill,
                ));
                lit = Some((row, rect)).filter(|_| is_live || lit.is_none()).or(lit);
            }
            let has_words =
                matches!(id.part, Part::Line | Part::Option) && ui.is_rect_visible(rect);
            let corner = rect.left_top() + egui::vec2(f32::from(GUTTER) - 3.0, 1.5);
            let item = has_words.then(|| Address::item(page.file.path(), &id.item));
            let taken = item.map_or(0.0, |item| review::paint_marks(ui, panel, &item, corner));
            if let Some(own) = own
                && phase_above.replace(own.phase) != Some(own.phase)
                && ui.is_rect_visible(rect)
                && !titled.contains(&own.phase)
            {
                page.paint_title(ui, panel, own.phase, rect.top() + 1.5, taken);
            }
        }
        ui.painter().set(under, lights);
        if let Some((row, rect)) = lit.filter(|_| self.row.is_none())
            && self.followed.replace(row) != Some(row)
        {
            ui.scroll_to_rect(rect, (!ui.clip_rect().contains_rect(rect)).then_some(Align::Center));
        }
    }
}

fn offer_missing_variable(ui: &mut Ui, panel: &mut PanelContext<'_>, file: &ProjectFile) {
    let Some(name) = variables::first_missing(file) else { return };
    let keys = Command::AddVariable.shortcut().map(|keys| ui.ctx().format_shortcut(&keys));
    let label = format!("Add the variable “{name}”");
    let button = ui.add(Button::new(&label).shortcut_text(keys.unwrap_or_default()));
    widgets::name(&button, || label.clone());
    if button.clicked() {
        panel.change(variables::add_missing(panel.project, file, name));
    }
}

fn row_at(text: &str, cursor: egui::text::CCursor) -> usize {
    text.chars().take(cursor.index.into()).filter(|c| *c == '\n').count()
}

/// Puts the cursor at the end of the row whose line or option is selected, if there is one.
fn move_to_the_selected_row(
    ui: &Ui,
    id: Id,
    text: &str,
    panel: &PanelContext<'_>,
    file: &ProjectFile,
    screenplay: &ScreenplayBuffer,
) {
    let mut ids = screenplay.ids.iter();
    let row = ids.position(|own| {
        own.as_ref().is_some_and(|own| panel.selection.has_item(file.path(), &own.item))
    });
    if let Some(row) = row {
        let end = text.match_indices('\n').nth(row).map_or(text.len(), |(at, _)| at);
        typing::select(ui, id, text, end..end);
    }
}
