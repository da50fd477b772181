//! Search in all text, and replacing in the lines, with a preview of each.

use std::collections::HashSet;

use egui::text::LayoutJob;
use egui::{Button, ScrollArea, Sense, Stroke, TextEdit, TextFormat, Ui, vec2};
use greenroom_model::{Address, Project};
use greenroom_ops::search::{self, Hit, Query};

use crate::editor::command::Typing;
use crate::editor::job::Derived;
use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{Colours, font, size};
use crate::editor::widgets;

const ENTRY: f32 = 38.0;
/// The most text that is shown before the first match, in bytes.
const LEAD: usize = 24;

/// The Search view, with its query and its matches.
#[derive(Default)]
pub struct Search {
    query: Query,
    replacement: String,
    hits: Derived<Vec<Hit>>,
    /// The lines that the user has left out of the replacement.
    spared: HashSet<Address>,
}

impl Search {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let before = self.query.clone();
        ui.horizontal(|ui| {
            let field = field(ui, &mut self.query.words, "Find", 150.0);
            if panel.take_focus_request(&FocusRequest::Search) {
                widgets::select_all_text(ui.ctx(), field.id, &self.query.words);
                field.request_focus();
            }
            self.query.is_case_sensitive ^=
                widgets::chip(ui, panel.colours, self.query.is_case_sensitive, "Match case")
                    .clicked();
            self.query.is_whole_word ^=
                widgets::chip(ui, panel.colours, self.query.is_whole_word, "Whole word").clicked();
        });
        if before != self.query {
            self.hits.ask_again();
            self.spared.clear();
        }
        self.hits.update(ui.ctx(), panel.project, || {
            let query = self.query.clone();
            move |project: &Project| Some(query.hits(project))
        });
        let hits = self.hits.get().map_or(&[][..], Vec::as_slice);
        let chosen = Vec::from_iter(
            hits.iter().filter(|hit| hit.is_spoken && !self.spared.contains(&hit.at)),
        );
        ui.horizontal(|ui| {
            field(ui, &mut self.replacement, "Replace with", 150.0);
            let button =
                Button::new(format!("Replace in {}", labels::counted(chosen.len(), "line")));
            if ui
                .add_enabled(!chosen.is_empty() && self.hits.is_of(panel.project), button)
                .clicked()
            {
                panel.attempt(search::replace(&chosen, &self.replacement));
            }
        });
        if self.query.words.is_empty() {
            return widgets::hint(
                ui,
                "Search looks in lines, names, notes, comments and conditions. Replace changes only lines, options and journal entries.",
            );
        } else if hits.is_empty() && self.hits.is_of(panel.project) {
            return widgets::hint(ui, "Nothing was found.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ENTRY,
            hits.len(),
            |ui, visible| {
                for hit in &hits[visible] {
                    ui.horizontal(|ui| entry(ui, panel, hit, &self.replacement, &mut self.spared));
                }
            },
        );
    }
}

/// A text field that leaves `room` points free beside it.
fn field(ui: &mut Ui, text: &mut String, label: &str, room: f32) -> egui::Response {
    let field = TextEdit::singleline(text).id_salt(label).hint_text(label);
    let response = ui.add(field.desired_width(ui.available_width() - room));
    widgets::name_field(&response, label);
    widgets::claim_keys(&response, Typing::Draft);
    response
}

fn entry(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    hit: &Hit,
    replacement: &str,
    spared: &mut HashSet<Address>,
) {
    ui.set_height(ENTRY);
    let mut is_chosen = hit.is_spoken && !spared.contains(&hit.at);
    let tick = ui.scope(|ui| {
        if !hit.is_spoken {
            ui.set_invisible();
        }
        widgets::checkbox(ui, &mut is_chosen, "")
    });
    widgets::name_field(&tick.inner, &format!("Replace in “{}”", hit.text));
    if tick.inner.changed() && !spared.remove(&hit.at) {
        spared.insert(hit.at.clone());
    }
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ENTRY), Sense::click());
    let mut job =
        preview(hit, Some(replacement).filter(|new| is_chosen && !new.is_empty()), panel.colours);
    widgets::name(&response, || job.text.clone());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, size::RADIUS, panel.colours.inset);
    }
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
    let (place, ink) = (labels::location(panel.project, &hit.at), panel.colours.muted);
    ui.painter().galley(rect.min + vec2(0.0, 3.0), ui.painter().layout_job(job), ink);
    ui.painter().galley(
        rect.min + vec2(0.0, 20.0),
        widgets::fitted(ui, place, font::small(), ink, rect.width(), 1),
        ink,
    );
    if response.on_hover_text(&hit.text).clicked() {
        panel.request(Request::Reveal(hit.at.clone()));
    }
}

fn preview(hit: &Hit, replacement: Option<&str>, colours: &Colours) -> LayoutJob {
    let (mut job, plain) = (LayoutJob::default(), TextFormat::simple(font::body(), colours.text));
    job.break_on_newline = false;
    let marked = |colour: egui::Color32| TextFormat {
        background: colour.gamma_multiply(0.3),
        ..plain.clone()
    };
    let first = hit.ranges.first().map_or(0, |place| place.start);
    let mut done = if first > 2 * LEAD { hit.text.floor_char_boundary(first - LEAD) } else { 0 };
    job.append(if done > 0 { "…" } else { "" }, 0.0, plain.clone());
    for place in &hit.ranges {
        job.append(&hit.text[done..place.start], 0.0, plain.clone());
        let struck =
            TextFormat { strikethrough: Stroke::new(1.0, colours.text), ..marked(colours.error) };
        job.append(
            &hit.text[place.clone()],
            0.0,
            replacement.map_or(marked(colours.code), |_| struck),
        );
        job.append(replacement.unwrap_or_default(), 0.0, marked(colours.accent));
        done = place.end;
    }
    job.append(&hit.text[done..], 0.0, plain);
    job
}
