//! What differs from the last commit, and what plays differently for it.

use egui::{Align, Layout, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::FilePath;
use greenroom_model::diff::{Change as How, Difference};

use crate::editor::changes::{Behaviour, Comparison};
use crate::editor::order;
use crate::editor::theme::{font, size};
use crate::editor::view::{Change, Request, View, Work};
use crate::editor::widgets::Tip;
use crate::editor::{widgets, wording};

const ENTRY: f32 = 38.0;

#[derive(Default)]
pub struct ChangesPage {
    shows_behaviour: bool,
}

enum Row<'a> {
    File(&'a FilePath),
    Difference(&'a Difference),
}

impl ChangesPage {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(comparison) = view.changes.comparison() else {
            let hint = if view.folder.is_some() {
                "Reading the last commit…"
            } else {
                "Save the project into a git repository, and what differs from the last commit shows here."
            };
            return widgets::hint(ui, hint);
        };
        if let Err(reason) = &comparison.committed {
            return widgets::hint(
                ui,
                &format!("{reason} What differs from the last commit will show here."),
            );
        }
        ui.horizontal(|ui| {
            let count = wording::counted(comparison.differences.len(), "change");
            self.shows_behaviour &=
                !widgets::chip(ui, view.colours, !self.shows_behaviour, &count).clicked();
            let behaviour =
                widgets::chip(ui, view.colours, self.shows_behaviour, "What plays differently");
            if behaviour.tip("Plays every scene and take as committed, and as it is now").clicked()
            {
                self.shows_behaviour = true;
                view.request(Request::Begin(Work::Comparison));
            }
        });
        let gaps = comparison.gaps();
        for gap in &gaps {
            ui.colored_label(view.colours.warning, gap);
        }
        if self.shows_behaviour {
            behaviour(ui, view, &view.changes.behaviour);
        } else if comparison.differences.is_empty() {
            let subject = if gaps.is_empty() { "Everything" } else { "Everything else" };
            widgets::hint(ui, &format!("{subject} is as in the last commit."));
        } else {
            differences(ui, view, comparison);
        }
    }
}

fn differences(ui: &mut Ui, view: &mut View<'_>, comparison: &Comparison) {
    let files = comparison.differences.chunk_by(|one, other| one.at.file == other.at.file);
    let mut files = Vec::from_iter(files);
    files.sort_by_cached_key(|own| order::name(own[0].at.file.as_str()));
    let rows = files.into_iter().flat_map(|own| {
        [Row::File(&own[0].at.file)].into_iter().chain(own.iter().map(Row::Difference))
    });
    let rows: Vec<_> = rows.collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ENTRY, rows.len(), |ui, visible| {
        for row in &rows[visible] {
            let room = egui::vec2(ui.available_width(), ENTRY);
            ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Center), |ui| {
                ui.set_min_size(room);
                match *row {
                    Row::File(path) => heading(ui, view, path),
                    Row::Difference(difference) => entry(ui, view, difference),
                }
            });
        }
    });
}

fn heading(ui: &mut Ui, view: &View<'_>, path: &FilePath) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        if let Some(file) = view.project.file(path) {
            ui.label(RichText::new(file.name()).font(font::strong()));
        }
        widgets::cut_label(ui, egui::Label::new(RichText::new(path.as_str()).small().weak()));
    });
}

fn entry(ui: &mut Ui, view: &mut View<'_>, difference: &Difference) {
    let Difference { at, change, sentence, old, new, .. } = difference;
    ui.add_space(size::GAP);
    let can_revert = !at.file.kind().is_asset() && view.changes.is_of(view.project);
    let label = format!("Revert: {sentence}");
    if ui
        .add_enabled_ui(can_revert, |ui| {
            widgets::icon_button(ui, icons::ARROW_COUNTER_CLOCKWISE, &label)
        })
        .inner
        .clicked()
    {
        view.change(Change::new(label, difference.revert()));
    }
    let values = match (change, old.as_deref(), new.as_deref()) {
        (_, None, None) => String::new(),
        (How::Changed, old, new) => {
            format!("{} → {}", old.unwrap_or("nothing"), new.unwrap_or("nothing"))
        }
        (_, old, new) => old.or(new).unwrap_or_default().to_owned(),
    };
    let mark = widgets::change_mark(view.colours, *change);
    let response = widgets::list_entry(ui, view.colours, mark, sentence, &values, ENTRY);
    widgets::describe(&response, || values.clone());
    if response.tip(difference.to_string()).clicked() {
        view.request(Request::Reveal(at.clone()));
    }
}

fn behaviour(ui: &mut Ui, view: &mut View<'_>, behaviour: &Behaviour) {
    if let Some(job) = &behaviour.job {
        return widgets::progress(
            ui,
            view,
            "Playing both versions",
            job.fraction(),
            Work::Comparison,
        );
    }
    if !behaviour.outcome.as_ref().is_some_and(|(compared, _)| compared.is_same(view.project)) {
        ui.horizontal(|ui| {
            ui.weak("This is not up to date.");
            if ui.button("Compare again").clicked() {
                view.request(Request::Begin(Work::Comparison));
            }
        });
    }
    let Some((_, differences)) = &behaviour.outcome else { return };
    if differences.is_empty() {
        return widgets::hint(ui, "Every scene and take plays as it did in the last commit.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for difference in differences {
            widgets::why(ui, view, &difference.explanation(view.project));
            ui.add_space(size::GAP);
        }
    });
}
