//! Lists of places in the project: its problems, and the uses of one thing. A click goes there.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::{Address, Problem};

use crate::editor::theme::size;
use crate::editor::view::{Request, View};
use crate::editor::widgets::Tip;
use crate::editor::{order, widgets, wording};

const ENTRY: f32 = 52.0;

pub fn show(ui: &mut Ui, view: &mut View<'_>) {
    let mut problems: Vec<&Problem> = view.problems().collect();
    if problems.is_empty() {
        return widgets::hint(ui, "No problems. Any that an edit causes will show here at once.");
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
                let place = format!(
                    "{}  ·  {line}",
                    wording::whereabouts(view.project, &problem.address())
                );
                let mark = widgets::severity(view.colours, problem);
                if widgets::list_entry(ui, view.colours, mark, &problem.message, &place, ENTRY)
                    .tip(&problem.message)
                    .clicked()
                {
                    view.request(Request::Reveal(problem.address()));
                }
            }
        },
    );
}

pub fn show_uses(ui: &mut Ui, view: &mut View<'_>, subject: Option<&Address>) {
    let Some(subject) = subject else {
        return widgets::hint(ui, "Right-click anything, and choose Find uses.");
    };
    let uses = view.project.uses_of(std::slice::from_ref(subject));
    ui.weak(format!(
        "{} of {}",
        wording::counted(uses.len(), "use"),
        wording::whereabouts(view.project, subject)
    ));
    let height = ENTRY - size::CARD_LINE;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, uses.len(), |ui, visible| {
        for (address, used) in &uses[visible] {
            let what = format!(
                "uses the {} {}",
                used.symbol.kind.noun(),
                view.project.name_of(&used.symbol)
            );
            let (mark, place) = (
                (icons::ARROW_RIGHT, view.colours.muted),
                wording::whereabouts(view.project, address),
            );
            if widgets::list_entry(ui, view.colours, mark, &place, &what, height).clicked() {
                view.request(Request::Reveal(address.clone()));
            }
        }
    });
}
