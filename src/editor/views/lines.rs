//! Every line of the project, in every language side by side.

mod cells;
mod filter;
mod heads;

use egui::{Frame, Panel, PopupCloseBehavior, ScrollArea, TextEdit, Ui};
use greenroom_model::definitions::{Translation, TranslationStatus};
use greenroom_model::{Address, FileKind, FilePath, History, Project, Reload};
use greenroom_ops::ChangeSet;

use crate::editor::command::{Command, Typing};
use crate::editor::job::Derived;
use crate::editor::labels::counted;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::size;
use crate::editor::views::common::review::ReviewControls;
use crate::editor::widgets;
use cells::Table;
use filter::{Filter, Listing};
use heads::SelectedRows;

/// The Lines view, in which lines are edited, reviewed and translated.
#[derive(Default)]
pub struct Lines {
    filter: Filter,
    shows_counts: bool,
    listing: Derived<Listing>,
    typing: Option<cells::Typing>,
    /// The row to bring into sight, once it is listed.
    sought: Option<String>,
    new_language: String,
    selected: SelectedRows,
    review: ReviewControls,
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
        self.review.end_frame(panel);
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let before = self.filter.clone();
        if let Some(FocusRequest::Row(id)) =
            panel.focus_request.take_if(|own| matches!(own, FocusRequest::Row(_)))
        {
            (self.sought, self.filter, self.shows_counts) = (Some(id), Filter::default(), false);
        }
        if let Some(FocusRequest::Speaker(id, name)) =
            panel.focus_request.take_if(|own| matches!(own, FocusRequest::Speaker(..)))
        {
            self.filter = Filter { speaker: Some((id, name)), ..Filter::default() };
            self.shows_counts = false;
        }
        ui.horizontal_wrapped(|ui| self.toolbar(ui, panel));
        ui.horizontal_wrapped(|ui| self.filter.show(ui, panel.colours, self.listing.get()));
        if before != self.filter {
            self.listing.ask_again();
        }
        self.listing.update(ui.ctx(), panel.project, || {
            let filter = self.filter.clone();
            move |project: &Project| Some(filter.list(project))
        });
        let selected = self.listing.get().map(|listing| self.selected.among(&listing.rows));
        if let Some(items) = selected.filter(|items| !items.is_empty() && !self.shows_counts) {
            self.review_bar(ui, panel, &items);
        }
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
        ScrollArea::horizontal()
            .id_salt("table")
            .show(ui, |ui| table.show(ui, panel, &mut self.typing, &mut self.selected, sought));
    }

    /// Shows the status and the comments of the selected rows, below the table.
    fn review_bar(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, items: &[Address]) {
        let frame =
            Frame::NONE.inner_margin(egui::Margin { top: size::GAP as i8, ..Default::default() });
        let tallest = ui.available_height() * 0.35;
        Panel::bottom("review of the rows").resizable(false).frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                if widgets::icon_button(ui, egui_phosphor::regular::X, "Select no lines").clicked()
                {
                    self.selected = SelectedRows::default();
                }
                ui.label(format!("{} selected", counted(items.len(), "line")));
                self.review.buttons(ui, panel, items);
            });
            // The bar grows with its comments, up to a part of the view.
            let comments = ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest);
            comments
                .auto_shrink([false, true])
                .show(ui, |ui| self.review.comments(ui, panel, items));
        });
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
