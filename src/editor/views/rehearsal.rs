//! What came of the last rehearsal. The scenes and quests that have problems come first.

mod quests;
mod scenes;

use egui::{Frame, RichText, ScrollArea, Sense, Ui, WidgetText};
use egui_phosphor::regular as icons;
use greenroom_model::{FileKind, Symbol};
use greenroom_ops::order;
use greenroom_rehearsal::RunError;
use greenroom_rehearsal::quest::QuestReport;
use greenroom_rehearsal::rehearse::RehearsalReport;

use crate::editor::command::Command;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::rehearsals::{RehearsalOutcome, RehearsalPlan};
use crate::editor::state::request::{Request, Work};
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets;

const INVITATION: &str = "A rehearsal plays a scene hundreds of times and disturbs it as a player \
    might, or explores every way through a quest. It then reports what breaks.";

/// How a scene or a quest has done.
#[derive(Clone, Copy)]
enum Outcome {
    Failed,
    /// Nothing was found, but not everything was tried.
    Open,
    Passed,
}

/// The report on one scene or quest.
#[derive(Clone, Copy)]
enum Report<'a> {
    Quest(&'a QuestReport),
    Scene(&'a RehearsalReport),
    Refusal(&'a RunError),
}

impl Report<'_> {
    /// Whether there are findings, and whether there are warnings.
    fn troubles(self) -> [bool; 2] {
        match self {
            Self::Quest(report) => [!report.findings.is_empty(), !report.warnings.is_empty()],
            Self::Scene(report) => [!report.findings.is_empty(), !report.warnings.is_empty()],
            Self::Refusal(_) => [true; 2],
        }
    }
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let rehearsals = panel.rehearsals;
    if let Some(job) = &rehearsals.job {
        let work = Work::Rehearsal(Box::default());
        return common::progress(ui, panel, "Rehearsing", job.fraction(), work);
    }
    let Some(last) = &rehearsals.last else {
        widgets::invitation(ui, INVITATION);
        if ui.vertical_centered(|ui| ui.button(Command::Rehearse.label()).clicked()).inner {
            panel.request(Request::Command(Command::Rehearse));
        }
        return;
    };
    ui.horizontal_wrapped(|ui| toolbar(ui, panel, last));
    let quests = last.quests.iter().map(|(id, report)| {
        let report = report.as_ref().map_or_else(Report::Refusal, Report::Quest);
        (FileKind::Quest, id.as_str(), report)
    });
    let scenes = last.scenes.iter().map(|(id, report)| {
        let report = report.as_ref().map_or_else(Report::Refusal, Report::Scene);
        (FileKind::Scene, id.as_str(), report)
    });
    let mut reports = Vec::from_iter(quests.chain(scenes));
    if reports.is_empty() {
        return widgets::hint(ui, "There was nothing to rehearse.");
    }
    reports.sort_by_cached_key(|&(kind, id, report)| {
        let file = panel.project.file_with_id(kind, id).map(order::file);
        (report.troubles().map(|has| !has), kind == FileKind::Scene, file)
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (kind, id, report) in reports {
            let subject = Symbol::file(kind, id);
            ui.push_id(&subject, |ui| match report {
                Report::Quest(report) => quests::show(ui, panel, &subject, report),
                Report::Scene(report) => scenes::show(ui, panel, &subject, report),
                Report::Refusal(error) => {
                    heading(ui, panel, &subject, Outcome::Failed, "not rehearsed");
                    sentence(ui, &error.to_string(), |text| text.color(panel.colours.error));
                }
            });
            ui.add_space(size::PADDING);
        }
    });
}

fn toolbar(ui: &mut Ui, panel: &mut PanelContext<'_>, last: &RehearsalOutcome) {
    if ui.button("Rehearse again").clicked() {
        panel.request(Request::Begin(Work::Rehearsal(last.plan.clone().into())));
    }
    if ui.button("Everything").on_hover_text("Rehearses every scene and every quest").clicked() {
        let plan = RehearsalPlan::everything(last.plan.seed());
        panel.request(Request::Begin(Work::Rehearsal(plan.into())));
    }
    let coverage = widgets::chip(ui, panel.colours, !panel.rehearsals.hides_coverage, "Coverage");
    if coverage.on_hover_text("Shows on the board and the flow graph what was reached").clicked() {
        panel.request(Request::ToggleCoverage);
    }
    if panel.rehearsals.is_outdated(panel.project) {
        ui.label(RichText::new("Out of date").small().color(panel.colours.warning));
    }
}

fn link(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    symbol: Option<&Symbol>,
    text: impl Into<WidgetText>,
) {
    let response = ui.add(egui::Label::new(text).wrap().sense(Sense::click()));
    if let Some(address) =
        symbol.filter(|_| response.clicked()).and_then(|symbol| panel.project.address_of(symbol))
    {
        panel.request(Request::Reveal(address));
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand);
}

/// Shows a sentence of a report, which may quote code.
fn sentence(ui: &mut Ui, words: &str, style: impl Fn(RichText) -> RichText) {
    ui.add(egui::Label::new(widgets::prose(ui, words, style)).wrap());
}

fn heading(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    subject: &Symbol,
    outcome: Outcome,
    summary: &str,
) {
    let (glyph, colour) = match outcome {
        Outcome::Failed => (icons::X_CIRCLE, panel.colours.error),
        Outcome::Open => (icons::QUESTION, panel.colours.warning),
        Outcome::Passed => (icons::CHECK_CIRCLE, panel.colours.accent),
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::icon(glyph).color(colour));
        let name = RichText::new(panel.project.name_of(subject)).font(font::strong());
        link(ui, panel, Some(subject), name);
        ui.weak(summary);
    });
}

fn warning(ui: &mut Ui, panel: &mut PanelContext<'_>, subject: &Symbol, message: &str) {
    ui.horizontal_top(|ui| {
        ui.label(widgets::icon(icons::WARNING).color(panel.colours.warning));
        let message = widgets::prose(ui, message, |text| text);
        link(ui, panel, Some(subject), message);
    });
}

fn card(panel: &PanelContext<'_>) -> Frame {
    Frame::NONE.fill(panel.colours.inset).corner_radius(size::RADIUS).inner_margin(size::PADDING)
}
