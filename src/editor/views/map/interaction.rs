//! What the player's E key would do, and the prompt that says so on the map.

use egui::{Align2, Pos2, Rect, Ui, Vec2, vec2};
use greenroom_director::stage::Interactable;
use greenroom_model::{Kind, Symbol};
use greenroom_rehearsal::Run;

use super::{Canvas, labels};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The side of the key that is drawn on the prompt.
const KEY: f32 = 16.0;
/// How far the prompt lies below its target, which leaves room for the target's name.
const DROP: f32 = 28.0;
/// How far the prompt lies to one side of its target, which leaves room for the target's badge.
const ASIDE: f32 = 34.0;

/// The thing that E would act on, with the words for that and its command.
pub(super) struct Interaction {
    pub label: String,
    /// `None` for an actor who has nothing to say.
    pub command: Option<String>,
    target: Interactable,
}

impl Interaction {
    pub fn nearest(panel: &PanelContext<'_>, run: &Run) -> Option<Self> {
        let (names, partner) = (&run.program().names, run.simulation().world().talking());
        if let Some(partner) = partner {
            return Some(Self {
                label: format!("Stop talking to {}", panel.actor_name(names.actors.id(partner))),
                command: Some("end_talk()".to_owned()),
                target: Interactable::Actor(partner),
            });
        }
        let target = run.simulation().nearest_interactable()?;
        let (verb, kind, id) = match target {
            Interactable::Actor(actor) => ("Talk to", Kind::Actor, names.actors.id(actor)),
            Interactable::Door(door) if run.simulation().world().static_world().is_locked(door) => {
                let opens = run
                    .program()
                    .unlock_if(door)
                    .is_some_and(|condition| run.simulation().test(condition).reading.is_true());
                (if opens { "Unlock" } else { "Try" }, Kind::Door, names.doors.id(door))
            }
            Interactable::Door(door) => ("Go through", Kind::Door, names.doors.id(door)),
            Interactable::Marker(marker) => ("Use", Kind::Marker, names.markers.id(marker)),
        };
        let name = panel.project.name_of(&Symbol::new(kind, id.clone()));
        Some(match run.simulation().has_nothing_to_say(target) {
            true => Self { label: format!("{name} has nothing to say"), command: None, target },
            false => {
                let command = Some(format!("interact({id})"));
                Self { label: format!("{verb} {name}"), command, target }
            }
        })
    }

    /// What a press of E asks for.
    pub fn request(self) -> Request {
        let advice = "No Talk trigger would fire now, and no scene has this actor.";
        let refusal = || Request::Refuse(format!("{}. {advice}", self.label));
        self.command.clone().map_or_else(refusal, Request::Interact)
    }

    /// Rings the target, and draws the key and the words beside it. If E would do nothing, there are
    /// only the words.
    pub fn prompt(&self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let spot = canvas.world.and_then(|(world, map)| {
            world.spot_of_target(self.target).filter(|spot| spot.map == map)
        });
        let Some(at) = spot.map(|spot| canvas.transform.to_screen(spot.at)) else { return };
        let (colours, painter) = (panel.colours, &canvas.painter);
        let (ink, key_room) = match self.command {
            Some(_) => (colours.text, KEY + size::GAP / 2.0),
            None => (colours.muted, 0.0),
        };
        let text = widgets::fitted(ui, &self.label, font::small(), ink, size::BUBBLE, 1);
        let extent = vec2(key_room + text.size().x + 2.0 * size::GAP, KEY + size::GAP);
        let plate = place(canvas, at, extent);
        let outline = if self.command.is_some() { colours.accent } else { colours.line };
        painter.rect(plate, size::RADIUS, colours.panel, (1.0, outline), egui::StrokeKind::Inside);
        let corner = plate.left_center() + vec2(key_room + size::GAP, -text.size().y / 2.0);
        painter.galley(corner, text, ink);
        canvas.labels.reserve(plate);
        if self.command.is_none() {
            return labels::announce(ui, plate, "prompt", || self.label.clone());
        }
        let key = Rect::from_min_size(plate.min + Vec2::splat(size::GAP / 2.0), Vec2::splat(KEY));
        painter.circle_stroke(at, size::ACTOR + 3.0, (1.5, colours.accent));
        painter.rect_filled(key, 3.0, colours.accent);
        painter.text(key.center(), Align2::CENTER_CENTER, "E", font::caption(), colours.on_accent);
        labels::announce(ui, plate, "prompt", || format!("E: {}", self.label));
    }
}

/// The place near `target` in which a prompt hides least. The room above is left for speech.
fn place(canvas: &Canvas<'_>, target: Pos2, extent: Vec2) -> Rect {
    let centres = canvas.transform.rect.shrink(size::GAP).shrink2(extent / 2.0);
    let [below, left, right, lower] = [
        vec2(0.0, DROP + extent.y / 2.0),
        vec2(-ASIDE - extent.x / 2.0, 0.0),
        vec2(ASIDE + extent.x / 2.0, 0.0),
        vec2(0.0, 2.0 * DROP + extent.y / 2.0),
    ]
    .map(|offset| Rect::from_center_size(widgets::within(centres, target + offset), extent));
    let hidden = |place| canvas.labels.area_under(place);
    let better = |best, other| if hidden(other) < hidden(best) { other } else { best };
    [left, right, lower].into_iter().fold(below, better)
}
