//! Words and spoken length, by scene and by speaker.

use std::collections::HashMap;

use egui::{Align2, RichText, ScrollArea, Sense, Ui, vec2};
use greenroom_model::Project;
use greenroom_model::localizable::{LocalizableKind, LocalizableText, TextTotals};
use greenroom_ops::order;

use crate::editor::labels::counted;
use crate::editor::theme::{self, font, size};
use crate::editor::widgets;

const FIGURE_COLUMN: f32 = 64.0;
/// The most speakers that are named under a script.
const FEW: usize = 6;
const JOURNAL: &str = "Journal entries";
const UNSPOKEN: &str = "Unspoken options";

/// The id and the name of whoever says a text. `None` means that the text is only read.
pub fn speaker_of(text: &LocalizableText) -> Option<(&str, &str)> {
    let speaker = text.speaker.as_ref().map(|own| (&*own.id, own.name.as_str()));
    text.is_spoken().then(|| speaker.unwrap_or(("", "Narrator")))
}

/// Totals of lines, words and spoken time: overall, by file and by speaker.
#[derive(Default)]
pub struct Counts {
    all: TextTotals,
    files: Vec<(String, TextTotals)>,
    speakers: Vec<(String, TextTotals)>,
}

fn in_words(totals: TextTotals) -> String {
    format!(
        "{}, {}, {}",
        counted(totals.lines, "line"),
        counted(totals.words, "word"),
        length(totals)
    )
}

/// A spoken length, such as `2 min 5 s`.
pub fn length(totals: TextTotals) -> String {
    match totals.length.0.round() as u64 {
        seconds @ 60.. => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{seconds} s"),
    }
}

impl Counts {
    pub fn of(project: &Project, localizable_texts: &[LocalizableText]) -> Self {
        let (mut all, mut files, mut speakers) =
            (TextTotals::default(), HashMap::new(), HashMap::new());
        for localizable in localizable_texts.iter().filter(|localizable| !localizable.is_name()) {
            let (own, file) = (localizable.totals(project), &localizable.item.file);
            let title = || {
                (
                    project.file(file).map(|own| own.name()).unwrap_or_default(),
                    TextTotals::default(),
                )
            };
            // No id has a capital or a space, so these rows cannot be taken for a speaker's.
            let (id, name) = match speaker_of(localizable) {
                Some(speaker) => speaker,
                None if localizable.kind == LocalizableKind::Journal => (JOURNAL, JOURNAL),
                None => (UNSPOKEN, UNSPOKEN),
            };
            all += own;
            files.entry(file).or_insert_with(title).1 += own;
            speakers.entry(id).or_insert_with(|| (name.to_owned(), TextTotals::default())).1 += own;
        }
        let most_first = |mut rows: Vec<(String, TextTotals)>| {
            rows.sort_by(|one, other| {
                other
                    .1
                    .words
                    .cmp(&one.1.words)
                    .then_with(|| order::name(&one.0).cmp(&order::name(&other.0)))
            });
            rows
        };
        Self {
            all,
            files: most_first(files.into_values().collect()),
            speakers: most_first(speakers.into_values().collect()),
        }
    }

    pub fn show_briefly(&self, ui: &mut Ui) {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) =
            (vec2(size::PADDING, 2.0), 0.0);
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(in_words(self.all)).font(font::small()));
            for (name, totals) in self.speakers.iter().take(FEW) {
                let text = RichText::new(format!("{name} {} ({})", totals.words, length(*totals)));
                ui.add(egui::Label::new(text.font(font::small()).weak()).extend())
                    .on_hover_text(in_words(*totals));
            }
        });
    }

    pub fn show(&self, ui: &mut Ui) {
        ui.label(format!("In all: {}", in_words(self.all)));
        ui.columns_const(|[left, right]| {
            table(left, "Scene, cutscene, quest or barks", &self.files);
            table(right, "Speaker", &self.speakers);
        });
    }
}

fn table(ui: &mut Ui, title: &str, rows: &[(String, TextTotals)]) {
    let colours = theme::colours(ui.ctx());
    let row = |ui: &mut Ui, name: &str, figures: [String; 3], ink| {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), size::ROW), Sense::hover());
        let name =
            widgets::fitted(ui, name, font::body(), ink, rect.width() - 3.5 * FIGURE_COLUMN, 1);
        ui.painter().galley(rect.left_center() - vec2(0.0, name.size().y / 2.0), name, ink);
        for (figure, columns) in figures.iter().zip([2.4, 1.4, 0.0]) {
            let at = rect.right_center() - vec2(size::PADDING + columns * FIGURE_COLUMN, 0.0);
            ui.painter().text(at, Align2::RIGHT_CENTER, figure, font::body(), ink);
        }
        ui.painter().hline(rect.x_range().shrink(2.0), rect.bottom(), (1.0, colours.line));
        response
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    row(ui, title, ["Lines", "Words", "Length"].map(String::from), colours.muted);
    ScrollArea::vertical().id_salt(title).auto_shrink(false).show_rows(
        ui,
        size::ROW,
        rows.len(),
        |ui, visible| {
            for (name, totals) in &rows[visible] {
                let response = row(
                    ui,
                    name,
                    [totals.lines.to_string(), totals.words.to_string(), length(*totals)],
                    colours.text,
                );
                widgets::name(&response, || format!("{name}: {}", in_words(*totals)));
            }
        },
    );
}
