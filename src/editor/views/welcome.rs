//! What there is to see in the demo, each with one click.

use egui::{Align2, ScrollArea, Sense, Ui, vec2};
use greenroom_model::FileKind;
use greenroom_model::definitions::Take;

use crate::editor::command::Command;
use crate::editor::state::demo_examples::DEMO_EXAMPLES;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

const ICON_COLUMN: f32 = 32.0;

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let project = panel.project;
    let demo_examples: Vec<_> = DEMO_EXAMPLES
        .iter()
        .filter_map(|example| Some((example, project.file_with_id(FileKind::Take, example.take)?)))
        .collect();
    if demo_examples.is_empty() {
        widgets::invitation(
            ui,
            "The demo has a scene, a village, a camp to sneak through, and more.",
        );
        if ui.vertical_centered(|ui| ui.button("Open the demo").clicked()).inner {
            panel.request(Request::Command(Command::OpenDemo));
        }
        return;
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.weak("Press Space to play the scene above, or choose something to see.");
        ui.spacing_mut().item_spacing.y = 2.0;
        for (example, file) in demo_examples {
            let (colours, width) = (panel.colours, ui.available_width() - ICON_COLUMN - size::GAP);
            let note = file
                .definition::<Take>()
                .and_then(|take| take.note.as_ref())
                .map_or("", |note| note.as_str());
            let title = widgets::fitted(ui, file.name(), font::strong(), colours.text, width, 1);
            let note = widgets::fitted(ui, note, font::small(), colours.muted, width, 3);
            let height = title.size().y + note.size().y + size::GAP + 2.0;
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
            widgets::name(&response, || format!("See: {}", file.name()));
            let fill = if response.hovered() || response.has_focus() {
                colours.hover
            } else {
                colours.inset
            };
            ui.painter().rect_filled(rect, size::RADIUS, fill);
            ui.painter().text(
                rect.left_center() + vec2(ICON_COLUMN / 2.0, 0.0),
                Align2::CENTER_CENTER,
                example.icon,
                font::icon(),
                colours.accent,
            );
            let corner = rect.min + vec2(ICON_COLUMN, 4.0);
            ui.painter().galley(corner + vec2(0.0, title.size().y), note, colours.muted);
            ui.painter().galley(corner, title, colours.text);
            if response.clicked() {
                panel.request(Request::StartDemoExample(example));
            }
        }
    });
}
