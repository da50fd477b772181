//! Every line of the project, in every language side by side.

mod cells;

use egui::{PopupCloseBehavior, ScrollArea, TextEdit, Ui};
use greenroom_model::definitions::{Translation, TranslationStatus};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::{FileKind, Project};
use greenroom_model::{FilePath, History, Reload};
use greenroom_ops::{ChangeSet, order};

use crate::editor::command::{Command, Typing};
use crate::editor::job::Derived;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::size;
use crate::editor::views::common::counts::Counts;
use crate::editor::widgets;
use cells::Table;

/// The Lines view, in which lines are edited and translated.
#[derive(Default)]
pub struct Lines {
    filter: Filter,
    shows_counts: bool,
    listing: Derived<Listing>,
    typing: Option<cells::Typing>,
    /// The row to bring into sight, once it is listed.
    sought: Option<String>,
    new_language: String,
}

#[derive(Clone, Default, PartialEq)]
struct Filter {
    words: String,
    only: Option<TranslationStatus>,
    /// The one language to show, if not all.
    language: Option<String>,
}

struct Listing {
    rows: Vec<LocalizableText>,
    missing: usize,
    stale: usize,
    counts: Counts,
}

impl Filter {
    fn sheets<'a>(&self, project: &'a Project) -> Vec<(&'a str, &'a Translation)> {
        let files = || project.files_of(FileKind::Translation);
        let only = self.language.as_deref().filter(|code| files().any(|file| file.id() == *code));
        let shown = files().filter(|file| only.is_none_or(|only| only == file.id()));
        shown.filter_map(|file| Some((file.id(), &**file.definition::<Translation>()?))).collect()
    }

    fn list(&self, project: &Project) -> Listing {
        let (mut rows, sheets, words) =
            (project.localizable_texts(), self.sheets(project), self.words.to_lowercase());
        let is = |row: &LocalizableText, wanted| {
            sheets.iter().any(|(_, sheet)| sheet.status_of(row) == wanted)
        };
        rows.retain(|row| {
            let own = [&*row.id, row.text.as_str(), &row.context].into_iter();
            let translated = sheets.iter().filter_map(|(_, sheet)| sheet.text(&row.id));
            let mut texts = own.chain(row.speaker.as_ref().map(|own| &*own.name)).chain(translated);
            words.is_empty() || texts.any(|text| text.to_lowercase().contains(&words))
        });
        let [missing, stale] = [TranslationStatus::Missing, TranslationStatus::Stale]
            .map(|own| rows.iter().filter(|row| is(row, own)).count());
        rows.retain(|row| self.only.is_none_or(|only| is(row, only)));
        rows.sort_by_cached_key(|row| {
            let (kind, name) = order::file(project.file(&row.item.file)?);
            // The names of maps and actors come after the lines.
            Some((kind == FileKind::Map, kind, name, row.item.file.clone()))
        });
        Listing { counts: Counts::of(project, &rows), rows, missing, stale }
    }
}

impl Lines {
    /// Ends the frame. This must run even in a frame in which the table was not shown.
    pub fn keep_typing_from(&mut self, reload: &Reload, history: &mut History) {
        self.typing.iter_mut().for_each(|typing| typing.keep_from(reload, history));
    }

    pub fn follow_move(&mut self, from: &FilePath, to: &FilePath) {
        self.typing.iter_mut().for_each(|typing| typing.follow_move(from, to));
    }

    pub fn end_frame(&mut self, panel: &mut PanelContext<'_>) {
        cells::Typing::end_frame(&mut self.typing, panel);
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let before = self.filter.clone();
        if let Some(FocusRequest::Row(id)) =
            panel.focus_request.take_if(|own| matches!(own, FocusRequest::Row(_)))
        {
            (self.sought, self.filter, self.shows_counts) = (Some(id), Filter::default(), false);
        }
        ui.horizontal_wrapped(|ui| self.toolbar(ui, panel));
        if before != self.filter {
            self.listing.ask_again();
        }
        self.listing.update(ui.ctx(), panel.project, || {
            let filter = self.filter.clone();
            move |project: &Project| Some(filter.list(project))
        });
        let Some(listing) = self.listing.get() else { return };
        if self.shows_counts {
            return listing.counts.show(ui);
        }
        if listing.rows.is_empty() {
            return widgets::hint(ui, "No line matches the filter.");
        }
        let sheets = self.filter.sheets(panel.project);
        let table = Table::new(&listing.rows, sheets, ui.available_width());
        let sought = self.sought.take_if(|_| self.listing.is_of(panel.project));
        ScrollArea::horizontal().show(ui, |ui| table.show(ui, panel, &mut self.typing, sought));
    }

    fn toolbar(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let (missing, stale) = self.listing.get().map_or((0, 0), |own| (own.missing, own.stale));
        for (only, label) in [
            (None, "All".to_owned()),
            (Some(TranslationStatus::Missing), format!("Missing {missing}")),
            (Some(TranslationStatus::Stale), format!("Out of date {stale}")),
        ] {
            if widgets::chip(ui, panel.colours, self.filter.only == only, &label).clicked() {
                self.filter.only = only;
            }
        }
        self.shows_counts ^=
            widgets::chip(ui, panel.colours, self.shows_counts, "Word counts").clicked();
        let field = TextEdit::singleline(&mut self.filter.words).hint_text("Filter");
        let field = ui.add_sized([size::ROLE_COLUMN, size::ROW], field);
        widgets::name_field(&field, "Filter the lines");
        widgets::claim_keys(&field, Typing::Draft);
        let button = ui.button(self.filter.language.as_deref().unwrap_or("Languages"));
        let menu =
            egui::Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| self.languages(ui, panel));
        for (command, label) in
            [(Command::ExportLines, "Export…"), (Command::ImportLines, "Import…")]
        {
            if ui.button(label).on_hover_text(command.label()).clicked() {
                panel.request(Request::Command(command));
            }
        }
    }

    fn languages(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        ui.set_width(size::POPUP);
        let codes =
            panel.project.files_of(FileKind::Translation).map(|file| Some(file.id().to_owned()));
        for code in [None].into_iter().chain(codes) {
            let label =
                code.as_ref().map_or("All languages".to_owned(), |code| format!("Only {code}"));
            if ui.selectable_value(&mut self.filter.language, code, label).clicked() {
                ui.close();
            }
        }
        ui.separator();
        let field = ui.add(
            TextEdit::singleline(&mut self.new_language)
                .hint_text("Add a language, such as de or pt-BR"),
        );
        widgets::name_field(&field, "Add a language");
        widgets::claim_keys(&field, Typing::Draft);
        if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            let code = std::mem::take(&mut self.new_language);
            let known = greenroom_exchange::lines::translation(panel.project, code.trim());
            let edit = known
                .map_err(|refusal| refusal.to_string())
                .and_then(|_| Translation::edit_rows(panel.project, code.trim(), &[]));
            panel.attempt(edit.map(|edit| ChangeSet::new("Add language", vec![edit])));
            self.filter.language = None;
            ui.close();
        }
    }
}
