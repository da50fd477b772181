//! What has happened in the run, with a link from each row to its moment and to what it is about.

mod why;

use egui::text::LayoutJob;
use egui::{Align2, Sense, TextEdit, TextFormat, Ui, vec2};
use greenroom_rehearsal::NarrationKind;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::TranscriptRow;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

const LINE: f32 = 20.0;
const FEWEST_ROWS: f32 = 3.0;
const TIME_COLUMN: f32 = 62.0;

/// The Transcript view, which lists the events of the run.
#[derive(Default)]
pub struct Transcript {
    filter: String,
    lines_only: bool,
    /// The number of rows up to the present moment, in the last frame.
    past: usize,
}

impl Transcript {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(playback) = panel.playback else {
            return widgets::hint(
                ui,
                "Press Play, or Space. What is said and done will show here.",
            );
        };
        why::show(ui, panel, playback, size::ROW + size::GAP + FEWEST_ROWS * LINE);
        ui.horizontal(|ui| {
            self.lines_only ^=
                widgets::chip(ui, panel.colours, self.lines_only, "Lines only").clicked();
            let field = TextEdit::singleline(&mut self.filter)
                .hint_text("Filter")
                .desired_width(f32::INFINITY);
            widgets::name_field(&ui.add(field), "Filter the transcript");
        });
        let passes = |TranscriptRow { narration: row, .. }: &&TranscriptRow| {
            let speaker = || {
                let name = |speaker| panel.speaker_name(speaker, row.scene());
                row.speaker.as_deref().map(name).unwrap_or_default()
            };
            (!self.lines_only || row.kind == NarrationKind::Speech)
                && (self.filter.is_empty()
                    || widgets::rank(&self.filter, &row.text, &speaker()).is_some())
        };
        let rows: Vec<_> = playback.whole_transcript().iter().filter(passes).collect();
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = widgets::scroll_area().stick_to_bottom(!playback.is_rewound());
        let past = rows.partition_point(|row| row.at <= playback.now());
        let has_moved = std::mem::replace(&mut self.past, past) != past;
        // A click on a row moves the present too, and must not move the row.
        if has_moved
            && playback.is_rewound()
            && !ui.rect_contains_pointer(ui.available_rect_before_wrap())
        {
            area = area.vertical_scroll_offset(
                (past as f32 * LINE - ui.available_height() * 0.7).max(0.0),
            );
        }
        area.show_rows(ui, LINE, rows.len(), |ui, visible| {
            rows[visible].iter().for_each(|own| row(ui, panel, own));
        });
    }
}

fn row(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    TranscriptRow { at, narration, event }: &TranscriptRow,
) {
    let colours = panel.colours;
    let ink = colours.of_narration(narration.kind);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::click());
    let is_ahead = panel.playback.is_some_and(|playback| *at > playback.now());
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(if is_ahead { 0.35 } else { 1.0 });
    let mut job = LayoutJob::default();
    if let Some(speaker) = &narration.speaker {
        job.append(
            &format!("{}: ", panel.speaker_name(speaker, narration.scene())),
            0.0,
            TextFormat::simple(font::strong(), panel.actor_colour(speaker)),
        );
    }
    let words = narration.text.replace('\n', " ");
    match narration.kind {
        NarrationKind::Error => {
            job = widgets::prose(ui, &words, |it| it.font(font::body()).color(ink))
        }
        _ => job.append(&words, 0.0, TextFormat::simple(font::body(), ink)),
    }
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width() - TIME_COLUMN);
    let text = ui.painter().layout_job(job);
    widgets::name(&response, || text.text().to_owned());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, size::RADIUS, colours.inset);
    }
    painter.text(rect.left_center(), Align2::LEFT_CENTER, at, font::code(), colours.faint);
    painter.galley(rect.left_center() + vec2(TIME_COLUMN, -text.size().y / 2.0), text.clone(), ink);
    let response = if text.elided { response.on_hover_text(text.text()) } else { response };
    widgets::context_menu(&response, |ui| {
        if ui.button("Expect this in a take").clicked() {
            panel.request(Request::Expect(*event));
        }
    });
    if response.clicked() {
        panel.request(Request::Seek(*at));
        let address =
            narration.subject.as_ref().and_then(|subject| panel.project.address_of(subject));
        if let Some(address) = address {
            panel.request(Request::Reveal(address));
        }
    }
}
