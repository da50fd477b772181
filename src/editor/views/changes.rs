//! What differs from the last commit, and what plays differently for it.

use egui::{Align, Layout, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::FilePath;
use greenroom_model::diff::{Difference, DifferenceKind};
use greenroom_ops::{ChangeSet, order};

use crate::editor::labels;
use crate::editor::state::changes::{BehaviourComparison, Comparison};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{Request, Work};
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets;

const ENTRY: f32 = 38.0;

/// The Changes view.
#[derive(Default)]
pub struct ChangesPage {
    shows_behaviour: bool,
}

enum Row<'a> {
    File(&'a FilePath),
    Difference(&'a Difference),
}

impl ChangesPage {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(comparison) = panel.changes.comparison() else {
            let hint = if panel.folder.is_some() {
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
            let count = labels::counted(comparison.differences.len(), "change");
            self.shows_behaviour &=
                !widgets::chip(ui, panel.colours, !self.shows_behaviour, &count).clicked();
            let behaviour =
                widgets::chip(ui, panel.colours, self.shows_behaviour, "Compare playback");
            if behaviour
                .on_hover_text("Play every scene and take as committed and as it is now, and list the differences")
                .clicked()
            {
                self.shows_behaviour = true;
                panel.request(Request::Begin(Work::Comparison));
            }
        });
        let gaps = comparison.gaps();
        for gap in &gaps {
            widgets::prose_label(ui, panel.colours.warning, gap);
        }
        if self.shows_behaviour {
            behaviour(ui, panel, &panel.changes.behaviour);
        } else if comparison.differences.is_empty() {
            let subject = if gaps.is_empty() { "Everything" } else { "Everything else" };
            widgets::hint(ui, &format!("{subject} is as in the last commit."));
        } else {
            differences(ui, panel, comparison);
        }
    }
}

fn differences(ui: &mut Ui, panel: &mut PanelContext<'_>, comparison: &Comparison) {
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
                    Row::File(path) => heading(ui, panel, path),
                    Row::Difference(difference) => entry(ui, panel, difference),
                }
            });
        }
    });
}

fn heading(ui: &mut Ui, panel: &PanelContext<'_>, path: &FilePath) {
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        if let Some(file) = panel.project.file(path) {
            ui.label(RichText::new(file.name()).font(font::strong()));
        }
        ui.add(egui::Label::new(RichText::new(path.as_str()).small().weak()).truncate());
    });
}

fn entry(ui: &mut Ui, panel: &mut PanelContext<'_>, difference: &Difference) {
    let Difference { at, change, sentence, old, new, .. } = difference;
    ui.add_space(size::GAP);
    let can_revert = !at.file.kind().is_asset() && panel.changes.is_of(panel.project);
    let label = format!("Revert: {sentence}");
    if ui
        .add_enabled_ui(can_revert, |ui| {
            widgets::icon_button(ui, icons::ARROW_COUNTER_CLOCKWISE, &label)
        })
        .inner
        .clicked()
    {
        panel.change(ChangeSet::new(label, difference.revert()));
    }
    let values = match (change, old.as_deref(), new.as_deref()) {
        (_, None, None) => String::new(),
        (DifferenceKind::Changed, old, new) => {
            format!("{} → {}", old.unwrap_or("nothing"), new.unwrap_or("nothing"))
        }
        (_, old, new) => old.or(new).unwrap_or_default().to_owned(),
    };
    let mark = common::change_mark(panel.colours, *change);
    let response = widgets::list_entry(ui, panel.colours, mark, sentence, &values, ENTRY);
    widgets::describe(&response, || values.clone());
    if response.on_hover_text(difference.to_string()).clicked() {
        panel.request(Request::Reveal(at.clone()));
    }
}

fn behaviour(ui: &mut Ui, panel: &mut PanelContext<'_>, behaviour: &BehaviourComparison) {
    if let Some(job) = &behaviour.job {
        return common::progress(
            ui,
            panel,
            "Playing both versions",
            job.fraction(),
            Work::Comparison,
        );
    }
    if !behaviour.outcome.as_ref().is_some_and(|(compared, _)| compared.is_same(panel.project)) {
        ui.horizontal(|ui| {
            ui.weak("The project has changed since this comparison.");
            if ui.button("Compare again").clicked() {
                panel.request(Request::Begin(Work::Comparison));
            }
        });
    }
    let Some((_, differences)) = &behaviour.outcome else { return };
    if differences.is_empty() {
        return widgets::hint(ui, "Every scene and take plays as it did in the last commit.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for difference in differences {
            common::why(ui, panel, &difference.explanation(panel.project));
            ui.add_space(size::GAP);
        }
    });
}
