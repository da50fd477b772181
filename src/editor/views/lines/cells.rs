//! The table of lines: a row for each, and a column for each language.

use egui::{Align2, Frame, Key, Modifiers, Rect, Sense, TextEdit, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::{Next, Translated, Translation, TranslationStatus};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::{Address, Edit, FileKind, FilePath, History, Project, Reload, Symbol};
use greenroom_ops::ChangeSet;
use greenroom_ops::DraftEnd;
use greenroom_ops::selection::exists;

use super::heads::{self, SelectedRows};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets::{self, Draft};

const HEIGHT: f32 = 50.0;
const NARROWEST: f32 = 180.0;

/// A language, or `None` for the one in which the lines are written.
type Column = Option<String>;

/// A cell that is being typed in.
pub(super) struct Typing {
    row: LocalizableText,
    column: Column,
    draft: Draft,
    /// Whether the cell's field has been drawn in this frame.
    is_shown: bool,
}

impl Typing {
    fn new(row: &LocalizableText, column: Column, draft: Draft) -> Self {
        Self { row: row.clone(), column, draft, is_shown: false }
    }

    fn commit(self, panel: &mut PanelContext<'_>, ending: DraftEnd) {
        let text = self.draft.text.trim();
        if self.draft.text != self.draft.original && !text.is_empty() {
            let name = if self.column.is_some() { "Translate" } else { "Change line" };
            let change = change(panel.project, &self.row, self.column.as_deref(), name, text);
            panel.attempt(change.map(|change| change.typed(ending)));
        }
    }

    /// Commits the text so far, if a reload would remove its line.
    pub fn keep_from(&mut self, reload: &Reload, history: &mut History) {
        let (item, text) = (&self.row.item, self.draft.text.trim());
        let stays = reload.destination(&item.file).is_some_and(|file| {
            exists(reload.outcome(), &Address { file: file.clone(), path: item.path.clone() })
        });
        if !stays
            && self.draft.text != self.draft.original
            && !text.is_empty()
            && let Ok(change) =
                change(history.project(), &self.row, self.column.as_deref(), "Change line", text)
            && history.apply(&change.name, &change.edits, None).is_ok()
        {
            self.draft.original.clone_from(&self.draft.text);
        }
    }

    pub fn follow_move(&mut self, from: &FilePath, to: &FilePath) {
        if self.row.item.file == *from {
            self.row.item.file.clone_from(to);
        }
    }

    /// What was typed is kept when its cell goes out of sight.
    pub fn end_frame(typing: &mut Option<Self>, panel: &mut PanelContext<'_>) {
        if let Some(gone) =
            typing.take_if(|own| !std::mem::take(&mut own.is_shown) && !own.draft.is_new())
        {
            gone.commit(panel, DraftEnd::Left);
        }
    }
}

fn change(
    project: &Project,
    row: &LocalizableText,
    language: Option<&str>,
    name: &str,
    text: &str,
) -> Result<ChangeSet, String> {
    let edit = match language {
        None => Edit::set(row.text_address(), text),
        Some(code) => {
            let new = Translated { source: row.text.to_string(), text: text.to_owned() };
            Translation::edit_rows(project, code, &[(&row.id, new)])?
        }
    };
    Ok(ChangeSet::new(name, vec![edit]))
}

/// The rows and language columns of the Lines view, for one frame.
pub(super) struct Table<'a> {
    rows: &'a [LocalizableText],
    sheets: Vec<(&'a str, &'a Translation)>,
    width: f32,
}

impl<'a> Table<'a> {
    pub fn new(
        rows: &'a [LocalizableText],
        sheets: Vec<(&'a str, &'a Translation)>,
        room: f32,
    ) -> Self {
        let width = ((room - heads::WIDTH) / (sheets.len() + 1) as f32).floor().max(NARROWEST);
        Self { rows, sheets, width }
    }

    fn columns(&self) -> impl Iterator<Item = Option<(&'a str, &'a Translation)>> {
        [None].into_iter().chain(self.sheets.iter().copied().map(Some))
    }

    fn cell(&self, row: Rect, column: usize) -> Rect {
        Rect::from_min_size(
            row.min + vec2(heads::WIDTH + column as f32 * self.width, 0.0),
            vec2(self.width, row.height()),
        )
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        typing: &mut Option<Typing>,
        selected: &mut SelectedRows,
        sought: Option<String>,
    ) {
        let whole = heads::WIDTH + self.width * (self.sheets.len() + 1) as f32;
        ui.spacing_mut().item_spacing.y = 0.0;
        let (header, _) = ui.allocate_exact_size(vec2(whole, size::ROW), Sense::hover());
        heads::header(ui, panel.colours, header, self.rows, selected);
        let own = panel.project.manifest().map_or("", |manifest| &manifest.language);
        for (position, column) in self.columns().enumerate() {
            let title =
                column.map_or_else(|| format!("{own}, as written"), |(code, _)| code.to_owned());
            let at = self.cell(header, position).left_center() + vec2(size::GAP, 0.0);
            ui.painter().text(at, Align2::LEFT_CENTER, title, font::strong(), panel.colours.muted);
        }
        let opened = typing.as_ref().filter(|own| own.draft.is_new()).map(|own| &*own.row.id);
        let wanted = sought
            .as_deref()
            .or(opened)
            .and_then(|id| self.rows.iter().position(|row| *row.id == *id));
        widgets::scroll_area().show_rows(ui, HEIGHT, self.rows.len(), |ui, visible| {
            if let Some(row) = wanted {
                let top = ui.cursor().top() + (row as f32 - visible.start as f32) * HEIGHT;
                let rect = Rect::from_x_y_ranges(ui.clip_rect().x_range(), top..=top + HEIGHT);
                ui.scroll_to_rect(rect, sought.is_some().then_some(egui::Align::Center));
            }
            for position in visible {
                let (row, (rect, _)) = (
                    &self.rows[position],
                    ui.allocate_exact_size(vec2(whole, HEIGHT), Sense::hover()),
                );
                ui.painter().hline(rect.x_range(), rect.top(), (1.0, panel.colours.line));
                heads::show(ui, panel, rect, self.rows, position, selected);
                for (at, column) in self.columns().enumerate() {
                    let cell = Cell { row, column, rect: self.cell(rect, at) };
                    cell.show(ui, panel, typing, self.rows.get(position + 1));
                }
            }
        });
    }
}

/// What else there is to know about a line: when it comes up, where it leads, and its note.
fn details_of(project: &Project, row: &LocalizableText) -> String {
    let conditions = row.conditions.iter().map(|condition| format!("if {condition}"));
    let next = row.next.as_ref().map(|next| match next {
        Next::Following => "then the following phase".to_owned(),
        Next::Goto(phase) => {
            let id = phase.as_str().rsplit('.').next().unwrap_or_default();
            let name = project.file(&row.item.file).map(|file| file.item_name(id));
            format!("then “{}”", name.unwrap_or_default())
        }
        Next::Play(scene) => {
            format!(
                "then the scene “{}”",
                project.name_of(&Symbol::file(FileKind::Scene, scene.as_str()))
            )
        }
        Next::End => "then the scene ends".to_owned(),
    });
    let note = row.note.as_ref().map(|note| format!("({note})").replace('\n', " "));
    Vec::from_iter(conditions.chain(next).chain(note)).join(" · ")
}

struct Cell<'a> {
    row: &'a LocalizableText,
    column: Option<(&'a str, &'a Translation)>,
    rect: Rect,
}

impl Cell<'_> {
    fn language(&self) -> Column {
        self.column.map(|(code, _)| code.to_owned())
    }

    fn text_of<'r>(&'r self, row: &'r LocalizableText) -> &'r str {
        self.column.map_or(row.text.as_str(), |(_, sheet)| sheet.text(&row.id).unwrap_or_default())
    }

    fn show(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        typing: &mut Option<Typing>,
        next: Option<&LocalizableText>,
    ) {
        let (id, text, colours) = (
            ui.id().with((&self.row.item, self.language())),
            self.text_of(self.row),
            panel.colours,
        );
        let response = ui.interact(self.rect, id, Sense::click());
        if let Some(own) = typing
            .as_mut()
            .filter(|own| own.row.item == self.row.item && own.column == self.language())
        {
            own.is_shown = true;
            let Some(ending) = self.edit(ui, panel, &mut own.draft) else { return };
            let next = next.filter(|_| ending == DraftEnd::Entered && self.column.is_some());
            let next = next.map(|next| {
                Typing::new(next, self.language(), Draft::replacing(self.text_of(next)))
            });
            if let Some(done) = std::mem::replace(typing, next) {
                done.commit(panel, ending);
            }
            if typing.is_none() && ending != DraftEnd::Left {
                response.request_focus();
            }
            return ui.ctx().request_repaint();
        }
        let status =
            self.column.map_or(TranslationStatus::Current, |(_, sheet)| sheet.status_of(self.row));
        widgets::name(&response, || {
            format!("{} in {}", self.row.id, self.column.map_or("the original", |own| own.0))
        });
        let details = Some(self.row).filter(|_| self.column.is_none());
        let details =
            details.map(|row| details_of(panel.project, row)).filter(|own| !own.is_empty());
        widgets::describe(&response, || {
            let details = details.as_ref().map(|own| format!(" ({own})")).unwrap_or_default();
            format!("{}: {text}{details}", status_label(status))
        });
        if status == TranslationStatus::Stale || response.hovered() || response.has_focus() {
            let fill = if status == TranslationStatus::Stale {
                colours.warning.gamma_multiply(0.14)
            } else {
                colours.inset
            };
            ui.painter().rect_filled(self.rect.shrink(1.0), size::RADIUS, fill);
        }
        let (shown, ink) = if status == TranslationStatus::Missing {
            (status_label(status), colours.faint)
        } else {
            (text, colours.text)
        };
        let mut room = self.rect.shrink2(vec2(size::GAP, 0.0));
        if status == TranslationStatus::Stale {
            ui.painter().text(
                room.left_center(),
                Align2::LEFT_CENTER,
                icons::CLOCK_COUNTER_CLOCKWISE,
                font::icon(),
                colours.warning,
            );
            room.min.x += size::ROW - 4.0;
        }
        let galley = widgets::fitted(ui, shown, font::body(), ink, room.width(), 2);
        let mut is_cut_short = galley.elided;
        if let Some(details) = &details {
            let line = widgets::fitted(ui, details, font::small(), colours.code, room.width(), 1);
            is_cut_short |= line.elided;
            room.max.y -= line.size().y;
            let top = room.center().y + galley.size().y / 2.0;
            ui.painter().galley(egui::pos2(room.left(), top), line, colours.code);
        }
        ui.painter().galley(room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, ink);
        if response.clicked() || widgets::takes_key(&response, Modifiers::NONE, Key::Enter) {
            let left = typing.replace(Typing::new(self.row, self.language(), Draft::of(text)));
            left.into_iter().for_each(|left| left.commit(panel, DraftEnd::Left));
        }
        let Some(translated) = self.column.and_then(|(_, sheet)| sheet.get(&self.row.id)) else {
            if is_cut_short {
                response.on_hover_text(format!("{text}\n{}", details.unwrap_or_default()).trim());
            }
            return;
        };
        widgets::context_menu(&response, |ui| {
            if status == TranslationStatus::Stale && ui.button("Mark as up to date").clicked() {
                panel.attempt(change(
                    panel.project,
                    self.row,
                    self.language().as_deref(),
                    "Confirm translation",
                    text,
                ));
            }
            if ui.button("Remove the translation").clicked() {
                panel.attempt(change(
                    panel.project,
                    self.row,
                    self.language().as_deref(),
                    "Remove translation",
                    "",
                ));
            }
        });
        if status == TranslationStatus::Stale {
            response.on_hover_text(format!(
                "Out of date. This was translated from: {}",
                translated.source
            ));
        } else if is_cut_short {
            response.on_hover_text(text);
        }
    }

    fn edit(&self, ui: &mut Ui, panel: &PanelContext<'_>, draft: &mut Draft) -> Option<DraftEnd> {
        let frame = Frame::NONE.fill(panel.colours.card).stroke((1.5, panel.colours.accent));
        let frame = frame.corner_radius(size::RADIUS).inner_margin(vec2(size::GAP, 4.0));
        let mut inner = ui.new_child(UiBuilder::new().max_rect(self.rect));
        draft.show(&mut inner, egui::Id::new("cell of the lines"), "Words", |text| {
            TextEdit::multiline(text).desired_rows(2).frame(frame).desired_width(self.rect.width())
        })
    }
}

fn status_label(status: TranslationStatus) -> &'static str {
    match status {
        TranslationStatus::Missing => "Missing",
        TranslationStatus::Stale => "Out of date",
        TranslationStatus::Current => "Up to date",
    }
}
