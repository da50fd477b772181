//! Marks the nodes of a flow graph with what the last rehearsal has found.

use egui::{Align2, CursorIcon, Rect, Sense, Ui, Vec2};
use egui_phosphor::regular as icons;
use greenroom_model::FilePath;
use greenroom_rehearsal::flow::{FlowGraph, Verdict};
use greenroom_rehearsal::quest::{QuestFinding, QuestReport};

use super::Canvas;
use super::look::Badge;
use super::nodes::badge_centre;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{Colours, size};
use crate::editor::widgets;

/// The last rehearsal of a quest, node by node.
pub struct Verdicts<'a> {
    report: &'a QuestReport,
    nodes: Vec<Verdict>,
    /// The project has been edited since.
    is_outdated: bool,
}

impl<'a> Verdicts<'a> {
    pub fn of(panel: &PanelContext<'a>, quest: &FilePath, graph: &FlowGraph) -> Option<Self> {
        let report = panel.rehearsals.painted(quest)?;
        let nodes = Verdict::of_all(graph, report, panel.project);
        Some(Self { report, nodes, is_outdated: panel.rehearsals.is_outdated(panel.project) })
    }

    pub fn findings(&self, node: usize) -> impl Iterator<Item = &'a QuestFinding> {
        self.nodes[node].findings.iter().map(|finding| &self.report.findings[*finding])
    }

    /// Whether a node has a finding, or was never reached, in the project as it is now.
    pub fn is_alarming(&self, node: usize) -> bool {
        let Verdict { is_reached, findings } = &self.nodes[node];
        !self.is_outdated && (*is_reached == Some(false) || !findings.is_empty())
    }

    pub fn badge(&self, colours: &Colours, node: usize) -> Option<Badge> {
        let Verdict { is_reached, findings } = &self.nodes[node];
        let (icon, colour, words) = if !findings.is_empty() {
            (icons::X, colours.error, "In rehearsal: the quest goes wrong here")
        } else if (*is_reached)? {
            (icons::CHECKS, colours.speech, "In rehearsal: reached")
        } else {
            (icons::PROHIBIT, colours.warning, "In rehearsal: never reached")
        };
        Some(Badge { icon, colour: if self.is_outdated { colours.muted } else { colour }, words })
    }

    /// Adds the rehearsal's words to a node's tooltip.
    pub fn explain(&self, ui: &mut Ui, colours: &Colours, node: usize) {
        let Some(badge) = self.badge(colours, node) else { return };
        let when = if self.is_outdated { ", before the latest edits" } else { "" };
        ui.colored_label(badge.colour, format!("{}{when}", badge.words));
        self.findings(node).for_each(|finding| _ = ui.label(&finding.title));
    }
}

/// A click on the mark of a node that has findings plays the first.
pub fn play_button(ui: &Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>, node: usize) {
    let Some(finding) = canvas.verdicts.as_ref().and_then(|own| own.findings(node).next()) else {
        return;
    };
    let centre = badge_centre(canvas.rect_of(node), Align2::LEFT_TOP);
    let rect = Rect::from_center_size(centre, Vec2::splat(2.0 * size::PADDING));
    let response = ui.interact(rect, canvas.id_of(node).with("finding"), Sense::click());
    widgets::name(&response, || format!("Finding at {}", canvas.picture.graph.nodes[node].title));
    let help = format!("{}\nClick to play this.", finding.title);
    if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(help).clicked() {
        panel.request(Request::PlayThrough(finding.playthrough.clone().into()));
    }
}
