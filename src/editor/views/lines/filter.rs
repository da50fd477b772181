//! Picks the rows that the Lines view lists, and says which are left out.

use egui::{Button, Popup, RichText, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::{ReviewStatus, Translation, TranslationStatus};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::{FileKind, Project};
use greenroom_ops::order;
use greenroom_ops::search::folded;

use crate::editor::theme::Colours;
use crate::editor::views::common::counts::{Counts, speaker_of};
use crate::editor::views::common::review::status_label;
use crate::editor::widgets;

/// What a row must have to be listed.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Filter {
    pub words: String,
    pub only: Option<TranslationStatus>,
    /// The one language to show, if not all.
    pub language: Option<String>,
    pub status: StatusFilter,
    pub needs_open_comments: bool,
    /// The id and the name of the one speaker to show, if not all.
    pub speaker: Option<(String, String)>,
}

/// The review statuses that pass the filter.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum StatusFilter {
    #[default]
    Any,
    NotFinal,
    Only(Option<ReviewStatus>),
}

impl StatusFilter {
    fn label(self) -> &'static str {
        match self {
            Self::Any => "Any status",
            Self::NotFinal => "Not final",
            Self::Only(status) => status_label(status),
        }
    }

    /// A name cannot be reviewed, so it passes only if any status does.
    fn passes(self, row: &LocalizableText) -> bool {
        match self {
            Self::Any => true,
            Self::NotFinal => !row.is_name() && row.status != Some(ReviewStatus::Final),
            Self::Only(status) => !row.is_name() && row.status == status,
        }
    }
}

/// The rows that pass a filter, and the numbers that the toolbar shows.
pub(super) struct Listing {
    pub rows: Vec<LocalizableText>,
    /// How many rows there are with no filter.
    total: usize,
    pub missing: usize,
    pub stale: usize,
    commented: usize,
    pub counts: Counts,
}

impl Filter {
    pub fn sheets<'a>(&self, project: &'a Project) -> Vec<(&'a str, &'a Translation)> {
        let files = || project.files_of(FileKind::Translation);
        let only = self.language.as_deref().filter(|code| files().any(|file| file.id() == *code));
        let shown = files().filter(|file| only.is_none_or(|only| only == file.id()));
        shown.filter_map(|file| Some((file.id(), &**file.definition::<Translation>()?))).collect()
    }

    pub fn list(&self, project: &Project) -> Listing {
        let (mut rows, sheets, words) =
            (project.localizable_texts(), self.sheets(project), folded(&self.words));
        let total = rows.len();
        let is = |row: &LocalizableText, wanted| {
            sheets.iter().any(|(_, sheet)| sheet.status_of(row) == wanted)
        };
        rows.retain(|row| {
            let own = [&*row.id, row.text.as_str(), &row.context].into_iter();
            let translated = sheets.iter().filter_map(|(_, sheet)| sheet.text(&row.id));
            let comments = row.comments.iter().flat_map(|comment| {
                [comment.text.as_str()].into_iter().chain(comment.author.as_deref())
            });
            let speaker = row.speaker.as_ref().map(|own| &*own.name);
            let mut texts = own.chain(speaker).chain(translated).chain(comments);
            words.is_empty() || texts.any(|text| folded(text).contains(&words))
        });
        rows.retain(|row| {
            let says_it = |id: &str| speaker_of(row).is_some_and(|(own, _)| own == id);
            self.status.passes(row) && self.speaker.as_ref().is_none_or(|(id, _)| says_it(id))
        });
        let commented = rows.iter().filter(|row| row.open_comments() > 0).count();
        rows.retain(|row| !self.needs_open_comments || row.open_comments() > 0);
        let [missing, stale] = [TranslationStatus::Missing, TranslationStatus::Stale]
            .map(|own| rows.iter().filter(|row| is(row, own)).count());
        rows.retain(|row| self.only.is_none_or(|only| is(row, only)));
        rows.sort_by_cached_key(|row| {
            let (kind, name) = order::file(project.file(&row.item.file)?);
            // The names of maps and actors come after the lines.
            Some((kind == FileKind::Map, kind, name, row.item.file.clone()))
        });
        Listing { counts: Counts::of(project, &rows), rows, total, missing, stale, commented }
    }

    /// Each part of the filter that can leave out rows, in words.
    fn parts(&self) -> Vec<String> {
        let translation = self.only.map(|only| match only {
            TranslationStatus::Missing => "missing a translation",
            TranslationStatus::Stale => "out of date",
            TranslationStatus::Current => "up to date",
        });
        let parts = [
            self.speaker.as_ref().map(|(_, name)| format!("said by {name}")),
            (self.status != StatusFilter::Any).then(|| self.status.label().to_lowercase()),
            self.needs_open_comments.then(|| "with open comments".to_owned()),
            translation.map(str::to_owned),
            (!self.words.is_empty()).then(|| format!("with “{}”", self.words)),
        ];
        parts.into_iter().flatten().collect()
    }

    /// Shows the filters for the review, and says so if any filter is on.
    pub fn show(&mut self, ui: &mut Ui, colours: &Colours, listing: Option<&Listing>) {
        let label = self.status.label();
        let button = ui.add(Button::new((label, widgets::icon(icons::CARET_DOWN).size(10.0))));
        widgets::name(&button, || format!("Filter by status: {label}"));
        let entries = |ui: &mut Ui| {
            let each =
                ReviewStatus::ALL.map(Some).into_iter().chain([None]).map(StatusFilter::Only);
            for status in [StatusFilter::Any, StatusFilter::NotFinal].into_iter().chain(each) {
                ui.selectable_value(&mut self.status, status, status.label());
            }
        };
        Popup::menu(&button).show(|ui| widgets::menu(ui, button.id, entries));
        let label = format!("Open comments {}", listing.map_or(0, |own| own.commented));
        self.needs_open_comments ^=
            widgets::chip(ui, colours, self.needs_open_comments, &label).clicked();
        let parts = self.parts();
        let Some(Listing { rows, total, .. }) = listing.filter(|_| !parts.is_empty()) else {
            return;
        };
        ui.label(widgets::icon(icons::FUNNEL).color(colours.warning));
        let words = format!("Filtered to {} of {total} rows: {}", rows.len(), parts.join(", "));
        ui.label(RichText::new(words).color(colours.warning));
        if ui.button("Show all").clicked() {
            *self = Self { language: self.language.take(), ..Self::default() };
        }
    }
}
