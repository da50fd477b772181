//! Lists of places in the project: its problems, and the uses of one thing. A click goes there.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::{Address, Problem};
use greenroom_ops::order;

use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::widgets;

const ENTRY: f32 = 52.0;

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let mut problems: Vec<&Problem> = panel.problems().collect();
    if problems.is_empty() {
        return widgets::hint(ui, "No problems. New ones appear here as you edit.");
    }
    problems.sort_by_cached_key(|problem| (problem.severity(), order::name(problem.file.as_str())));
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ENTRY,
        problems.len(),
        |ui, visible| {
            for problem in &problems[visible] {
                let line = format!(
                    "{}:{}:{}",
                    problem.file, problem.position.line, problem.position.column
                );
                let place =
                    format!("{}  ·  {line}", labels::location(panel.project, &problem.address()));
                let mark = widgets::severity(panel.colours, problem);
                let entry =
                    widgets::list_entry(ui, panel.colours, mark, &problem.message, &place, ENTRY);
                if widgets::prose_tooltip(entry, &problem.message).clicked() {
                    panel.request(Request::Reveal(problem.address()));
                }
            }
        },
    );
}

pub fn show_uses(ui: &mut Ui, panel: &mut PanelContext<'_>, subject: Option<&Address>) {
    let Some(subject) = subject else {
        return widgets::hint(ui, "Right-click anything, and choose Find uses.");
    };
    let uses = panel.project.uses_of(std::slice::from_ref(subject));
    ui.weak(format!(
        "{} of {}",
        labels::counted(uses.len(), "use"),
        labels::location(panel.project, subject)
    ));
    let height = ENTRY - size::CARD_LINE;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, uses.len(), |ui, visible| {
        for (address, used) in &uses[visible] {
            let what = format!(
                "uses the {} {}",
                used.symbol.kind.noun(),
                panel.project.name_of(&used.symbol)
            );
            let (mark, place) = (
                (icons::ARROW_RIGHT, panel.colours.muted),
                labels::location(panel.project, address),
            );
            if widgets::list_entry(ui, panel.colours, mark, &place, &what, height).clicked() {
                panel.request(Request::Reveal(address.clone()));
            }
        }
    });
}
