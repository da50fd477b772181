//! The current scene as a screenplay that can be edited.

mod logic;

use egui::text::LayoutJob;
use egui::text_edit::TextEditOutput;
use egui::{Align, Event, Frame, Id, Margin, Rect, TextBuffer, TextEdit, TextFormat, Ui, pos2};
use greenroom_director::ActionStatus;
use greenroom_model::definitions::Scene;
use greenroom_model::{Address, ProjectFile, ids};
use greenroom_ops::script::{self, CutLines, ParsedRow, SceneLine, ScreenplayBuffer, TextInput};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::views::common::counts::Counts;
use crate::editor::widgets;
use logic::Logic;

/// The room for the names of the phases, in points.
const GUTTER: i8 = 92;
const ROW_HEIGHT: f32 = 21.0;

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
        let (is_left, kept) = (!ui.memory(|memory| memory.has_focus(id)), self.screenplay.take());
        // The text is tidied once the user has left it, unless a row still needs its speaker.
        let is_tidied = is_left && self.row.take().is_some();
        let mut screenplay = kept
            .filter(|own| {
                own.is_current(file) && (!is_tidied || own.first_row_without_speaker().is_some())
            })
            .unwrap_or_else(|| ScreenplayBuffer::new(panel.project, file, panel.id_suffixes));
        let reading =
            self.reading.take().filter(|(read, ..)| read.is_same(file)).unwrap_or_else(|| {
                let counts =
                    Counts::of(panel.project, &panel.project.localizable_texts_in(file.path()));
                (file.clone(), script::scene_lines(file), counts)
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
                reading.2.show_briefly(ui);
            },
        );
        widgets::scroll_area().id_salt(id).show(ui, |ui| {
            let (mut text, names) = (screenplay.text(), script::role_names(file));
            let input = self.read_input(ui, id, &text, &mut screenplay);
            let width = ui.available_width() - f32::from(GUTTER) - size::PADDING;
            let logic = Logic::of(ui, panel, (file, scene), &reading.1, &screenplay.ids, width);
            let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
                let mut job = highlight(buffer.as_str(), &names, scene, panel);
                job.wrap.max_width = width;
                logic.make_room(ui.painter().layout_job(job))
            };
            let under = ui.painter().add(egui::Shape::Noop);
            let margin = Margin { left: GUTTER, ..Margin::same(size::PADDING as i8) };
            let field = TextEdit::multiline(&mut text).id(id).layouter(&mut layouter);
            let hint = "Guard: Hold there.\nType or paste one line per row.";
            let field = field
                .frame(Frame::NONE.inner_margin(margin))
                .hint_text(if logic.is_empty() { hint } else { "Guard: Hold there." });
            let shown = field.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
            widgets::name_field(&shown.response, "Text of the script");
            if panel.take_focus_request(&FocusRequest::Script) {
                shown.response.request_focus();
            }
            let page = ScriptFrame {
                file,
                scene,
                lines: &reading.1,
                screenplay: &screenplay,
                shown: &shown,
            };
            let titled = logic.show(ui, panel, &page);
            self.annotate(ui, panel, &page, under, &titled);
            let cursor = shown.cursor_range.filter(|_| shown.response.has_focus());
            let row = cursor.map(|range| row_at(&text, range.primary));
            if shown.response.changed() {
                match screenplay.set_text(&text, input, &mut self.cut_lines) {
                    // Each row that comes or goes begins another step to undo.
                    Ok(change) => panel.change_by(id.with(screenplay.rows.len()), change),
                    Err(reason) => panel.request(Request::Refuse(reason)),
                }
            }
            if row.is_some()
                && (std::mem::replace(&mut self.row, row) != row || shown.response.changed())
            {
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
            panel.select(Address::item(file.path(), id));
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
            let is_it = |own: &&SceneLine| Some(&own.line.id) == id.as_ref();
            // Rows and lines are in the same order, except for a row that the user has moved.
            let own = id
                .as_ref()
                .and_then(|_| lines.find(is_it).or_else(|| page.lines.iter().find(is_it)));
            let Some(own) = own else { continue };
            let is_live = own.line.id == own.action
                && report.is_some_and(|report| {
                    matches!(report.action(own.action.as_str()), ActionStatus::Running { .. })
                });
            if is_live || panel.selection.has_item(page.file.path(), own.line.id.as_str()) {
                let fill = if is_live { panel.colours.live } else { panel.colours.inset };
                lights.push(egui::Shape::rect_filled(
                    rect.expand2(egui::vec2(0.0, 1.0)).translate(egui::vec2(0.0, -2.0)),
                    0.0,
                    fill,
                ));
                lit = Some((row, rect)).filter(|_| is_live || lit.is_none()).or(lit);
            }
            if phase_above.replace(own.phase) != Some(own.phase)
                && ui.is_rect_visible(rect)
                && !titled.contains(&own.phase)
            {
                page.paint_title(ui, panel, own.phase, rect.top() + 1.5);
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

fn row_at(text: &str, cursor: egui::text::CCursor) -> usize {
    text.chars().take(cursor.index.into()).filter(|c| *c == '\n').count()
}

/// One frame of the script.
struct ScriptFrame<'a> {
    file: &'a ProjectFile,
    scene: &'a Scene,
    lines: &'a [SceneLine],
    screenplay: &'a ScreenplayBuffer,
    shown: &'a TextEditOutput,
}

impl ScriptFrame<'_> {
    /// A phase's number, and its name unless that was made from its first line.
    fn phase_title(&self, position: usize) -> String {
        let phase = &self.scene.phases[position];
        let first = self.lines.iter().find(|own| own.phase == position);
        let echo = ids::make(first.map_or("", |own| own.line.text.as_str()), "", |_| false);
        let stem = ids::without_suffix(phase.id.as_str())
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        let is_named = phase.name.is_some() || !echo.starts_with(stem);
        let name = if is_named { self.file.item_name(phase.id.as_str()) } else { String::new() };
        format!("{} {name}", position + 1)
    }

    /// Names a phase in the gutter.
    fn paint_title(&self, ui: &Ui, panel: &PanelContext<'_>, position: usize, top: f32) {
        let (ink, width) = (panel.colours.faint, f32::from(GUTTER) - 2.0 * size::PADDING);
        let name = widgets::fitted(ui, self.phase_title(position), font::small(), ink, width, 1);
        ui.painter().galley(pos2(self.shown.response.rect.left() + size::PADDING, top), name, ink);
    }

    /// Where each row is on the screen, with all that it wraps to.
    fn rows(&self) -> Vec<Rect> {
        let wrapped = self.shown.galley.rows.split_inclusive(|row| row.ends_with_newline);
        let whole = wrapped
            .map(|parts| parts.iter().fold(Rect::NOTHING, |all, part| all.union(part.rect())));
        let placed = whole.map(|rect| rect.translate(self.shown.galley_pos.to_vec2()).y_range());
        placed.map(|y| Rect::from_x_y_ranges(self.shown.response.rect.x_range(), y)).collect()
    }
}

fn highlight(text: &str, names: &[String], scene: &Scene, panel: &PanelContext<'_>) -> LayoutJob {
    let inks = Vec::from_iter(scene.cast.iter().map(|role| {
        panel.actor_colour(role.actor.as_ref().map_or(role.id.as_str(), |actor| actor.as_str()))
    }));
    let (mut job, colours) = (LayoutJob::default(), panel.colours);
    let mut append = |part: &str, font, ink| {
        job.append(
            part,
            0.0,
            TextFormat {
                line_height: Some(ROW_HEIGHT),
                valign: Align::Min,
                ..TextFormat::simple(font, ink)
            },
        );
    };
    for row in text.split_inclusive('\n').chain(text.is_empty().then_some("")) {
        let Some(ParsedRow { speaker, separator, .. }) = ParsedRow::parse(row, names) else {
            append(row, font::body(), colours.muted);
            continue;
        };
        let role = names.iter().position(|name| name.eq_ignore_ascii_case(speaker));
        append(
            &row[..separator.start],
            font::strong(),
            role.map_or(colours.speech, |role| inks[role]),
        );
        append(&row[separator.clone()], font::body(), colours.muted);
        append(&row[separator.end..], font::body(), colours.text);
    }
    job
}
