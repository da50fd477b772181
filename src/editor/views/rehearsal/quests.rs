//! The report on a quest: its findings, a way to each of its endings, and what was never reached.

use egui::{Color32, CursorIcon, Label, RichText, Sense, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::{Kind, Symbol};
use greenroom_rehearsal::quest::{Playthrough, QuestFinding, QuestReport, QuestWarning};

use super::{Outcome, card, heading, link, sentence, warning};
use crate::editor::labels::counted;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::font;
use crate::editor::views::common;
use crate::editor::widgets;

/// The heading of a card, and its colour.
type Title<'a> = (&'a str, Color32);

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, quest: &Symbol, report: &QuestReport) {
    let (outcome, found) = match report.findings.len() {
        0 if report.is_exhaustive() => (Outcome::Passed, "no problems".to_owned()),
        0 => (Outcome::Open, "no problems so far".to_owned()),
        count => (Outcome::Failed, counted(count, "problem")),
    };
    let extent = if report.is_exhaustive() { "explored in full" } else { "not explored in full" };
    let summary = format!("{}, {extent}: {found}", counted(report.states, "state"));
    heading(ui, panel, quest, outcome, &summary);
    if let Some(assurance) = report.assurance() {
        sentence(ui, assurance, |text| text);
    }
    for (position, finding) in report.findings.iter().enumerate() {
        ui.push_id(position, |ui| show_finding(ui, panel, finding));
    }
    for QuestWarning { message, playthrough: way, .. } in &report.warnings {
        match way {
            Some(way) => show_way(ui, panel, (message, panel.colours.warning), way),
            None => warning(ui, panel, quest, message),
        }
    }
    for ending in &report.endings {
        show_way(ui, panel, (&ending.title, panel.colours.text), &ending.playthrough);
    }
    for kind in QuestReport::LISTED_KINDS {
        let mut items = report.unreached(kind).peekable();
        if items.peek().is_some() {
            ui.horizontal_wrapped(|ui| {
                ui.weak(format!("These {}s were never reached:", kind.noun()));
                items.for_each(|item| unreached(ui, panel, item));
            });
        }
    }
}

fn unreached(ui: &mut Ui, panel: &mut PanelContext<'_>, item: &Symbol) {
    let name = panel.project.name_of(item);
    let is_spoken = [Kind::Line, Kind::Action, Kind::Option].contains(&item.kind);
    let name = if is_spoken { format!("“{name}”") } else { name };
    link(ui, panel, Some(item), RichText::new(name).color(panel.colours.warning));
}

fn show_way(ui: &mut Ui, panel: &mut PanelContext<'_>, title: Title<'_>, way: &Playthrough) {
    card(panel).show(ui, |ui| {
        ui.set_width(ui.available_width());
        playthrough(ui, panel, title, way);
        buttons(ui, panel, title.0, way);
    });
}

fn show_finding(ui: &mut Ui, panel: &mut PanelContext<'_>, finding: &QuestFinding) {
    card(panel).show(ui, |ui| {
        ui.set_width(ui.available_width());
        playthrough(ui, panel, (&finding.title, panel.colours.error), &finding.playthrough);
        finding.also().into_iter().for_each(|also| sentence(ui, &also, |text| text));
        finding.why.reasons.iter().for_each(|reason| common::why(ui, panel, reason));
        sentence(ui, &format!("To fix this: {}", finding.advice), |text| text);
        buttons(ui, panel, &finding.title, &finding.playthrough);
    });
}

/// Shows a title that plays the playthrough when it is clicked, and the steps under it.
fn playthrough(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    (title, colour): Title<'_>,
    own: &Playthrough,
) {
    let title = widgets::prose(ui, title, |text| text.font(font::strong()).color(colour));
    let title = ui.add(Label::new(title).wrap().sense(Sense::click()));
    if title.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        panel.request(Request::PlayThrough(own.clone().into()));
    }
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 0.0);
        for (position, step) in own.steps.iter().enumerate() {
            sentence(ui, &format!("{}. {step}", position + 1), RichText::weak);
        }
    });
}

fn buttons(ui: &mut Ui, panel: &mut PanelContext<'_>, title: &str, own: &Playthrough) {
    ui.horizontal(|ui| {
        let play = ui.button((widgets::icon(icons::PLAY).color(panel.colours.accent), "Play"));
        widgets::name(&play, || format!("Play: {title}"));
        if play.on_hover_text("Plays these steps, and stops where they lead").clicked() {
            panel.request(Request::PlayThrough(own.clone().into()));
        }
        let save = ui.button("Save as a take");
        widgets::name(&save, || format!("Save as a take: {title}"));
        if save.on_hover_text("Keeps these steps as a test of the quest").clicked() {
            panel.request(Request::SavePlaythrough(own.clone().into()));
        }
    });
}
