//! What the player's E key would do, and the prompt that says so on the map.

use egui::{Align2, Rect, Ui, Vec2, vec2};
use greenroom_director::stage::Interactable;
use greenroom_model::{Kind, Symbol};
use greenroom_rehearsal::Run;

use super::{Canvas, labels};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The side of the key that is drawn on the prompt.
const KEY: f32 = 16.0;
/// How far the prompt lies below its target, which leaves room for the target's name.
const DROP: f32 = 28.0;

/// The thing that E would act on, with the words for that and its command.
pub(super) struct Interaction {
    pub label: String,
    pub command: String,
    target: Interactable,
}

impl Interaction {
    pub fn nearest(panel: &PanelContext<'_>, run: &Run) -> Option<Self> {
        let (names, partner) = (&run.program().names, run.simulation().world().talking());
        if let Some(partner) = partner {
            return Some(Self {
                label: format!("Stop talking to {}", panel.actor_name(names.actors.id(partner))),
                command: "end_talk()".to_owned(),
                target: Interactable::Actor(partner),
            });
        }
        let target = run.simulation().nearest_interactable()?;
        let (verb, kind, id) = match target {
            Interactable::Actor(actor) => ("Talk to", Kind::Actor, names.actors.id(actor)),
            Interactable::Door(door) => ("Go through", Kind::Door, names.doors.id(door)),
            Interactable::Marker(marker) => ("Use", Kind::Marker, names.markers.id(marker)),
        };
        let name = panel.project.name_of(&Symbol::new(kind, id.clone()));
        Some(Self { label: format!("{verb} {name}"), command: format!("interact({id})"), target })
    }

    /// Rings the target, and draws the key and the words below it.
    pub fn prompt(&self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let spot = canvas.world.and_then(|(world, map)| {
            world.spot_of_target(self.target).filter(|spot| spot.map == map)
        });
        let Some(at) = spot.map(|spot| canvas.transform.to_screen(spot.at)) else { return };
        let (colours, painter) = (panel.colours, &canvas.painter);
        let window = canvas.transform.rect.shrink(size::GAP);
        let text = widgets::fitted(ui, &self.label, font::small(), colours.text, size::BUBBLE, 1);
        let extent = vec2(KEY + text.size().x + 2.5 * size::GAP, KEY + size::GAP);
        let wanted = at + vec2(0.0, DROP + extent.y / 2.0);
        let plate =
            Rect::from_center_size(widgets::within(window.shrink2(extent / 2.0), wanted), extent);
        let key = Rect::from_min_size(plate.min + Vec2::splat(size::GAP / 2.0), Vec2::splat(KEY));
        painter.circle_stroke(at, size::ACTOR + 3.0, (1.5, colours.accent));
        painter.rect(
            plate,
            size::RADIUS,
            colours.panel,
            (1.0, colours.accent),
            egui::StrokeKind::Inside,
        );
        painter.rect_filled(key, 3.0, colours.accent);
        painter.text(key.center(), Align2::CENTER_CENTER, "E", font::caption(), colours.on_accent);
        painter.galley(
            key.right_center() + vec2(size::GAP, -text.size().y / 2.0),
            text,
            colours.text,
        );
        canvas.labels.reserve(plate);
        labels::announce(ui, plate, "prompt", || format!("E: {}", self.label));
    }
}
