//! What came of the last rehearsal: its findings first, and then how all its runs went.

use egui::{Align, Frame, Layout, Rect, RichText, ScrollArea, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::ids::SceneId;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Symbol};
use greenroom_ops::order;
use greenroom_rehearsal::rehearse::{Finding, RehearsalConfig, RehearsalReport};

use crate::editor::command::Command;
use crate::editor::labels::{counted, seconds};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{Request, Work};
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets;

const BINS: usize = 24;
const HISTOGRAM: egui::Vec2 = vec2(120.0, 22.0);

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let rehearsals = panel.rehearsals;
    if let Some(job) = &rehearsals.job {
        return common::progress(
            ui,
            panel,
            "Rehearsing",
            job.fraction(),
            Work::Rehearsal(Box::default()),
        );
    }
    let Some(last) = &rehearsals.last else {
        widgets::invitation(
            ui,
            "A rehearsal plays a scene hundreds of times, disturbs it as a player might, and reports what breaks.",
        );
        if ui.vertical_centered(|ui| ui.button(Command::Rehearse.label()).clicked()).inner {
            panel.request(Request::Command(Command::Rehearse));
        }
        return;
    };
    ui.horizontal(|ui| {
        if ui.button("Rehearse again").clicked() {
            panel.request(Request::Begin(Work::Rehearsal(last.config.clone().into())));
        }
        if ui.button("Every scene").clicked() {
            panel.request(Request::Begin(Work::Rehearsal(
                RehearsalConfig { seed: last.config.seed, ..RehearsalConfig::default() }.into(),
            )));
        }
        let coverage = widgets::chip(ui, panel.colours, !rehearsals.hides_coverage, "Coverage");
        if coverage
            .on_hover_text("Show on the board how many runs reached each phase and line")
            .clicked()
        {
            panel.request(Request::ToggleCoverage);
        }
        if rehearsals.is_outdated(panel.project) {
            ui.add(
                egui::Label::new(RichText::new("Out of date").small().color(panel.colours.warning))
                    .truncate(),
            );
        }
    });
    if last.scenes.is_empty() {
        return widgets::hint(ui, "There was no scene to rehearse.");
    }
    let mut scenes: Vec<_> = last.scenes.iter().collect();
    scenes.sort_by_cached_key(|(scene, report)| {
        let has_no_findings = report.as_ref().is_ok_and(|report| report.findings.is_empty());
        (
            has_no_findings,
            report.as_ref().is_ok_and(|report| report.warnings.is_empty()),
            panel.project.file_with_id(FileKind::Scene, scene.as_str()).map(order::file),
        )
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (scene, report) in scenes {
            ui.push_id(scene, |ui| match report {
                Ok(report) => show_report(ui, panel, scene, report),
                Err(error) => {
                    heading(ui, panel, scene, false, "not rehearsed");
                    ui.colored_label(panel.colours.error, error.to_string());
                }
            });
            ui.add_space(size::PADDING);
        }
    });
}

fn link(ui: &mut Ui, panel: &mut PanelContext<'_>, symbol: Option<&Symbol>, text: RichText) {
    let response = ui.add(egui::Label::new(text).wrap().sense(Sense::click()));
    if let Some(address) =
        symbol.filter(|_| response.clicked()).and_then(|symbol| panel.project.address_of(symbol))
    {
        panel.request(Request::Reveal(address));
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand);
}

fn heading(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    scene: &SceneId,
    has_no_findings: bool,
    summary: &str,
) {
    let symbol = Symbol::file(FileKind::Scene, scene.as_str());
    let (glyph, colour) = if has_no_findings {
        (icons::CHECK_CIRCLE, panel.colours.accent)
    } else {
        (icons::X_CIRCLE, panel.colours.error)
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::icon(glyph).color(colour));
        let name = RichText::new(panel.project.name_of(&symbol)).font(font::strong());
        link(ui, panel, Some(&symbol), name);
        ui.weak(summary);
    });
}

fn show_report(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    scene: &SceneId,
    report: &RehearsalReport,
) {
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
        report.findings.is_empty(),
        &format!("{} found {found}{warned}", counted(report.runs, "run")),
    );
    report.findings.iter().for_each(|finding| show_finding(ui, panel, finding));
    ui.spacing_mut().interact_size.y = 0.0;
    for warning in &report.warnings {
        ui.horizontal_top(|ui| {
            ui.label(widgets::icon(icons::WARNING).color(panel.colours.warning));
            link(ui, panel, Some(&warning.subject), RichText::new(&warning.message));
        });
    }
    for wait in &report.waits {
        link(ui, panel, wait.phase.as_ref(), RichText::new(format!("{}.", wait.text)));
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
    let card = Frame::NONE
        .fill(panel.colours.inset)
        .corner_radius(size::RADIUS)
        .inner_margin(size::PADDING);
    card.show(ui, |ui| {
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
                ui.label(
                    RichText::new(&finding.title).font(font::strong()).color(panel.colours.error),
                );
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
        ui.add(egui::Label::new(format!("To fix this: {}", finding.fix)).wrap());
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
