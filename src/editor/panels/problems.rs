//! Lists of places in the project: its problems, and the uses of one thing. A click goes there.

use egui::{Align2, Color32, Response, ScrollArea, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::{Address, Problem};

use crate::editor::theme::{font, size};
use crate::editor::view::{Request, View};
use crate::editor::{widgets, wording};

const ENTRY: f32 = 52.0;

pub fn show(ui: &mut Ui, view: &mut View<'_>) {
    let mut problems: Vec<&Problem> = view.problems().collect();
    if problems.is_empty() {
        return widgets::hint(ui, "No problems. Any that an edit causes will show here at once.");
    }
    problems.sort_by_key(|problem| problem.severity());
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
                if entry(ui, view, mark, &problem.message, &place, ENTRY)
                    .on_hover_text(&problem.message)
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
            if entry(ui, view, mark, &place, &what, height).clicked() {
                view.request(Request::Reveal(address.clone()));
            }
        }
    });
}

fn entry(
    ui: &mut Ui,
    view: &View<'_>,
    (glyph, colour): (&str, Color32),
    text: &str,
    detail: &str,
    height: f32,
) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    widgets::name(&response, || text.to_owned());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, size::RADIUS, view.colours.inset);
    }
    let (width, rows) = (rect.width() - size::ROW, (height / size::CARD_LINE) as usize - 1);
    let text = widgets::fitted(ui, text, font::body(), view.colours.text, width, rows);
    let detail = widgets::fitted(ui, detail, font::small(), view.colours.muted, width, 1);
    let corner = rect.left_center() + vec2(size::ROW, -(text.size().y + detail.size().y) / 2.0);
    ui.painter().text(
        corner - vec2(size::ROW - 4.0, -1.0),
        Align2::LEFT_TOP,
        glyph,
        font::icon(),
        colour,
    );
    ui.painter().galley(corner + vec2(0.0, text.size().y), detail, view.colours.muted);
    ui.painter().galley(corner, text, view.colours.text);
    response
}
