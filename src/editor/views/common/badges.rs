//! The marks on a card, a header or a clip: how it differs from the last commit, its review,
//! its breakpoint, and how often a rehearsal came to it.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::diff::DifferenceKind;
use greenroom_model::{Address, FilePath};
use greenroom_ops::review::Review;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{Colours, font, size};

const RADIUS: f32 = 6.5;

pub fn change_mark(colours: &Colours, change: DifferenceKind) -> (&'static str, Color32) {
    match change {
        DifferenceKind::Added => (icons::PLUS, colours.accent),
        DifferenceKind::Removed => (icons::MINUS, colours.error),
        DifferenceKind::Changed => (icons::PENCIL_SIMPLE, colours.speech),
        DifferenceKind::Moved => (icons::ARROWS_LEFT_RIGHT, colours.movement),
    }
}

/// Draws badges along the bottom of `rect`, from the right. Returns the x of the leftmost.
pub fn badges(
    ui: &Ui,
    panel: &PanelContext<'_>,
    file: &FilePath,
    id: &str,
    rect: Rect,
) -> Option<f32> {
    let colours = panel.colours;
    let first = rect.right_bottom() + vec2(-size::PADDING, 2.0);
    let mut corner = first;
    let mut place = |width: f32, words: &dyn Fn() -> String| {
        let rect = Align2::RIGHT_BOTTOM.anchor_size(corner, vec2(width, 2.0 * RADIUS));
        corner.x = rect.left() - 2.0;
        let response =
            ui.interact(rect, ui.id().with(("badge", id, rect.left() as i32)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, words()));
        response.on_hover_ui(|ui| _ = ui.label(words()));
        rect
    };
    let disc = |centre: Pos2, (glyph, colour): (&str, Color32)| {
        ui.painter().circle(centre, RADIUS, colour, (1.5, colours.panel));
        let small = FontId { size: 9.5, ..font::icon() };
        ui.painter().text(centre, Align2::CENTER_CENTER, glyph, small, colours.on_accent);
    };
    if let Some(comparison) = panel.changes.comparison()
        && let Some(change) = comparison.gist(file, id)
    {
        let words =
            || Vec::from_iter(comparison.of_item(file, id).map(ToString::to_string)).join("\n");
        let words = || format!("Since the last commit: {}", words());
        disc(place(2.0 * RADIUS, &words).center(), change_mark(colours, change));
    }
    let review = Review::with_inner_lines(panel.project, &Address::item(file, id));
    for (mark, words) in review.iter().flat_map(|review| super::review::marks(colours, review)) {
        disc(place(2.0 * RADIUS, &|| words.clone()).center(), mark);
    }
    let name = || panel.project.file(file).map(|file| file.item_name(id)).unwrap_or_default();
    if panel.rehearsals.stops_at(file, id) {
        disc(
            place(2.0 * RADIUS, &|| format!("Play pauses at {}", name())).center(),
            (icons::PAUSE, colours.error),
        );
    }
    if let Some((reached, runs)) = panel.rehearsals.coverage(file, id) {
        let (words, fill, ink) = match reached {
            0 => ("never reached".to_owned(), colours.warning, colours.on_accent),
            _ => (format!("{}%", (100 * reached / runs).max(1)), colours.hover, colours.text),
        };
        let (words, fill, ink, when) = if panel.rehearsals.is_outdated(panel.project) {
            (format!("was {words}"), colours.hover, colours.muted, ", before the latest edits")
        } else {
            (words, fill, ink, "")
        };
        let text = ui.painter().layout_no_wrap(words, font::tiny(), ink);
        let pill = place(text.size().x + size::PADDING, &|| {
            format!("{} was reached in {reached} of {runs} runs{when}", name())
        });
        ui.painter().rect(pill, RADIUS, fill, (1.5, colours.panel), egui::StrokeKind::Outside);
        ui.painter().galley(pill.center() - text.size() / Vec2::splat(2.0), text, ink);
    }
    (corner != first).then_some(corner.x)
}
