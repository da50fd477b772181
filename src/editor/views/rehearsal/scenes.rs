//! The report on a scene: its findings first, and then how all its runs went.

use egui::{Align, Layout, Rect, RichText, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::Symbol;
use greenroom_model::units::Ticks;
use greenroom_rehearsal::rehearse::{Finding, RehearsalReport};

use super::{Outcome, card, heading, link, sentence, warning};
use crate::editor::labels::{counted, seconds};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::font;
use crate::editor::views::common;
use crate::editor::widgets;

const BINS: usize = 24;
const HISTOGRAM: egui::Vec2 = vec2(120.0, 22.0);

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, scene: &Symbol, report: &RehearsalReport) {
    let found = match report.findings.len() {
        0 => "no problems".to_owned(),
        count => counted(count, "problem"),
    };
    let warned = match report.warnings.len() {
        0 => String::new(),
        count => format!(", with {}", counted(count, "warning")),
    };
    heading(
        ui,
        panel,
        scene,
        if report.findings.is_empty() { Outcome::Passed } else { Outcome::Failed },
        &format!("{} found {found}{warned}", counted(report.runs, "run")),
    );
    report.findings.iter().for_each(|finding| show_finding(ui, panel, finding));
    ui.spacing_mut().interact_size.y = 0.0;
    report.warnings.iter().for_each(|own| warning(ui, panel, &own.subject, &own.message));
    for wait in &report.waits {
        let words = widgets::prose(ui, &format!("{}.", wait.text), |text| text);
        link(ui, panel, wait.phase.as_ref(), words);
    }
    let endings: Vec<_> =
        report.endings.iter().map(|(ending, runs)| format!("{runs} {}", ending.words())).collect();
    ui.weak(format!("{}.", endings.join(", ")));
    if let Some(spread) = report.spread() {
        let [shortest, median, longest] = spread.map(|length| seconds(length.seconds()));
        ui.horizontal(|ui| {
            histogram(ui, panel, &report.lengths);
            ui.add(
                egui::Label::new(
                    RichText::new(format!(
                        "The scene lasts {shortest} to {longest}, with a median of {median}."
                    ))
                    .weak(),
                )
                .wrap(),
            );
        });
    }
    if report.never_reached().next().is_some() {
        ui.horizontal_wrapped(|ui| {
            ui.weak("Never reached:");
            for item in report.never_reached() {
                let name = RichText::new(panel.project.name_of(item)).color(panel.colours.warning);
                link(ui, panel, Some(item), name);
            }
        });
    }
}

fn show_finding(ui: &mut Ui, panel: &mut PanelContext<'_>, finding: &Finding) {
    card(panel).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let open = ui.button((widgets::icon(icons::PLAY).color(panel.colours.accent), "Open"));
            widgets::name(&open, || format!("Open: {}", finding.title));
            if open
                .on_hover_text("Save this run as a take, and go to the moment where it goes wrong")
                .clicked()
            {
                panel.request(Request::OpenFinding(finding.clone().into()));
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                sentence(ui, &finding.title, |text| {
                    text.font(font::strong()).color(panel.colours.error)
                });
                let cause = if finding.steps.is_empty() {
                    "This happens with no disturbance at all."
                } else {
                    "This is enough to cause it:"
                };
                ui.label(
                    RichText::new(format!("In {}. {cause}", counted(finding.runs, "run")))
                        .small()
                        .weak(),
                );
                for step in &finding.steps {
                    ui.label(RichText::new(step).font(font::code()).color(panel.colours.code));
                }
            });
        });
        common::why(ui, panel, &finding.why);
        sentence(ui, &format!("To fix this: {}", finding.fix), |text| text);
    });
}

/// `lengths` are in order, and there is at least one.
fn histogram(ui: &mut Ui, panel: &PanelContext<'_>, lengths: &[Ticks]) {
    let (rect, _) = ui.allocate_exact_size(HISTOGRAM, Sense::hover());
    let (shortest, mut bins) = (lengths[0], [0_u32; BINS]);
    let range = (lengths[lengths.len() - 1] - shortest).0 as usize + 1;
    lengths.iter().for_each(|length| bins[(*length - shortest).0 as usize * BINS / range] += 1);
    // Heights are square roots, or the rare lengths would not show beside the usual one.
    let tallest = (bins.into_iter().fold(1, u32::max) as f32).sqrt();
    let width = rect.width() / BINS as f32;
    for (bin, runs) in bins.into_iter().enumerate() {
        let corner = pos2(rect.left() + bin as f32 * width, rect.bottom());
        let height = ((runs as f32).sqrt() / tallest * rect.height()).max(1.0);
        let colour = if runs > 0 { panel.colours.speech } else { panel.colours.line };
        ui.painter().rect_filled(
            Rect::from_two_pos(corner, corner + vec2(width - 1.0, -height)),
            0.0,
            colour,
        );
    }
}
