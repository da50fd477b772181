//! What actors sense and mean to do, drawn over the map.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Stroke, Vec2, vec2};
use egui_phosphor::regular as icons;
use glam::DVec2;
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_model::units::Metres;
use greenroom_world::{Body, Can, Spot, World};

use super::{Canvas, ground};
use crate::editor::state::overlays::Overlay;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{Colours, font, size};

/// In a crowd, cones and rings are drawn only for the selection and this many nearest actors.
const NEAREST: usize = 5;
const MOST_SELECTED: usize = 12;
const MOST_METERS: usize = 24;
const METER: Vec2 = Vec2::new(34.0, 6.0);
/// How far a meter reaches past its two thresholds, in points of score.
const METER_MARGIN: f64 = 20.0;

struct Observer<'a> {
    actor: ActorIx,
    body: &'a Body,
    at: Pos2,
    is_selected: bool,
}

/// One map of a world, with its observers in the order in which they deserve an overlay.
pub(super) struct SenseOverlays<'a> {
    world: &'a World,
    map: MapIx,
    observers: Vec<Observer<'a>>,
    canvas: &'a Canvas<'a>,
    colours: &'static Colours,
}

impl<'a> SenseOverlays<'a> {
    pub fn new(panel: &PanelContext<'_>, canvas: &'a Canvas<'a>) -> Option<Self> {
        let (world, map) = canvas.world?;
        let names = &world.static_world().program().names;
        let player = names.actors.find(greenroom_model::definitions::Actor::PLAYER);
        let centre = player
            .and_then(|player| world.body(player))
            .filter(|body| body.spot.map == map)
            .map(|body| body.spot.at);
        let centre =
            centre.unwrap_or_else(|| canvas.transform.to_world(canvas.transform.rect.center()));
        let present = world.unshrunk().filter(|(actor, body)| {
            body.spot.map == map && body.is_active() && Some(*actor) != player
        });
        let observe = |(actor, body): (ActorIx, &'a Body)| {
            let at =
                canvas.live.map_or(body.spot.at, |(playback, _)| playback.position(actor, body));
            Observer {
                actor,
                body,
                at: canvas.transform.to_screen(at),
                is_selected: canvas.is_selected(panel, names.actors.id(actor)),
            }
        };
        let mut observers: Vec<_> = present.map(observe).collect();
        observers.sort_by_cached_key(|observer| {
            (!observer.is_selected, observer.body.spot.at.distance_squared(centre) as u64)
        });
        Some(Self { world, map, observers, canvas, colours: panel.colours })
    }

    /// The selected observers and, if the overlay is on, the nearest ones.
    fn chosen(&self, overlay: Overlay) -> impl Iterator<Item = &Observer<'a>> {
        let selected = self
            .observers
            .iter()
            .take_while(|observer| observer.is_selected)
            .count()
            .min(MOST_SELECTED);
        let count = match self.canvas.overlays.has(overlay) {
            true => selected + NEAREST,
            false if overlay == Overlay::Sight => selected,
            false => 0,
        };
        self.observers.iter().take(count)
    }

    fn on_screen(&self, spot: Spot) -> Option<Pos2> {
        (spot.map == self.map).then(|| self.canvas.transform.to_screen(spot.at))
    }

    /// Paints the overlays that lie under the actors.
    pub fn paint_below(&self) {
        self.sight();
        self.hearing();
        self.social();
        if self.canvas.live.is_some() && self.canvas.overlays.has(Overlay::Interests) {
            self.observers.iter().for_each(|observer| self.interest(observer));
        }
        if self.canvas.overlays.has(Overlay::Shrinking) {
            self.shrinking();
        }
    }

    pub fn paint_above(&self) {
        self.meters();
        self.world.cans().iter().for_each(|can| self.can(can));
    }

    fn sight(&self) {
        let (colours, player) = (self.colours, self.world.player());
        let range = self.world.static_world().detection_range(self.map);
        for observer in self.chosen(Overlay::Sight) {
            let outline = self
                .world
                .sight_outline(observer.actor, player.is_some_and(|(_, body)| body.sneaking));
            let colour = if self.world.character_of(observer.body).hostile {
                colours.error
            } else {
                colours.speech
            };
            let strength = if observer.is_selected { 0.3 } else { 0.15 };
            // Over the heat map, whose colours mean something else, only the edge is drawn.
            let is_filled = !self.canvas.overlays.has(Overlay::Heat);
            if is_filled {
                self.canvas.painter.add(fan(
                    self.canvas,
                    observer.body.spot.at,
                    &outline,
                    range,
                    colour.gamma_multiply(strength),
                ));
            }
            if observer.is_selected || !is_filled {
                let edge = [observer.body.spot.at]
                    .into_iter()
                    .chain(outline)
                    .map(|at| self.canvas.transform.to_screen(at));
                ground::line(
                    self.canvas,
                    edge.collect(),
                    true,
                    Stroke::new(1.0, colour.gamma_multiply(0.45)),
                    false,
                );
            }
        }
    }

    /// A ring whose words stand where it comes nearest to the middle of the view.
    fn ring(&self, centre: Pos2, radius: Metres, colour: Color32, words: &str) {
        let (painter, radius) = (&self.canvas.painter, self.canvas.transform.points(radius.0));
        painter.circle_stroke(centre, radius, (1.0, colour.gamma_multiply(0.6)));
        let toward = self.canvas.transform.rect.center() - centre;
        let side = if toward.length() < radius / 2.0 { Vec2::X } else { toward.normalized() };
        painter.text(
            centre + side * radius + vec2(4.0, 0.0),
            Align2::LEFT_CENTER,
            words,
            font::small(),
            colour,
        );
    }

    fn hearing(&self) {
        let (radius, colour) = (self.world.settings().decoy.hear_radius, self.colours.gesture);
        for (position, observer) in self.chosen(Overlay::Hearing).enumerate() {
            let named = |words| if position == 0 { words } else { "" };
            self.ring(observer.at, radius, colour, named("hears a can"));
            self.ring(
                observer.at,
                Metres(radius.0 / 2.0),
                colour.gamma_multiply(0.6),
                named("through a wall"),
            );
        }
    }

    fn social(&self) {
        if !self.canvas.overlays.has(Overlay::Social) {
            return;
        }
        let colour = self.colours.movement;
        let sociable = self
            .observers
            .iter()
            .filter_map(|observer| Some((observer, self.world.social_radius(observer.body)?)));
        for (position, (observer, radius)) in sociable.take(MOST_METERS).enumerate() {
            if observer.is_selected || position < NEAREST {
                self.ring(observer.at, radius, colour, "");
            }
            let Some((playback, _)) = self.canvas.live else { continue };
            let social = &observer.body.sociability;
            let partner = social
                .approach
                .as_ref()
                .and_then(|approach| self.on_screen(self.world.body(approach.target)?.spot));
            if let Some(partner) = partner {
                ground::line(
                    self.canvas,
                    vec![observer.at, partner],
                    false,
                    Stroke::new(2.0, colour),
                    true,
                );
            }
            let words = match partner {
                _ if playback.run().simulation().director().role_of(observer.actor).is_some() => {
                    continue;
                }
                Some(_) => "goes to talk".to_owned(),
                None => format!("{:.0} s", (social.next_try - self.world.now()).seconds().0.ceil()),
            };
            self.canvas.labels.remark(observer.at, words, colour);
        }
    }

    fn shrinking(&self) {
        let player = self
            .world
            .static_world()
            .program()
            .names
            .actors
            .find(greenroom_model::definitions::Actor::PLAYER);
        let Some(centre) = player.and_then(|player| self.on_screen(self.world.body(player)?.spot))
        else {
            return;
        };
        let (settings, colours) = (&self.world.settings().shrinking, self.colours);
        for (radius, colour, verb, side) in [
            (settings.shrink_distance, colours.warning, "shrink", Align2::CENTER_TOP),
            (settings.unshrink_distance, colours.accent, "wake", Align2::CENTER_BOTTOM),
        ] {
            self.ring(centre, radius, colour, "");
            let foot = centre + vec2(0.0, self.canvas.transform.points(radius.0));
            let words = format!("{verb} at {} m", radius.0);
            self.canvas.painter.text(foot, side, words, font::small(), colour);
        }
    }

    fn interest(&self, observer: &Observer<'_>) {
        let (alertness, colours) = (&observer.body.alertness, self.colours);
        let marks = [
            (alertness.interest(), icons::QUESTION, colours.warning),
            (alertness.ghost.as_ref().map(|ghost| ghost.spot), icons::GHOST, colours.error),
        ];
        for (spot, glyph, colour) in marks {
            if let Some(at) = spot.and_then(|spot| self.on_screen(spot)) {
                ground::line(
                    self.canvas,
                    vec![observer.at, at],
                    false,
                    Stroke::new(1.0, colour.gamma_multiply(0.7)),
                    true,
                );
                let side =
                    if glyph == icons::GHOST { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM };
                self.canvas.painter.text(at, side, glyph, font::icon(), colour);
            }
        }
    }

    fn meters(&self) {
        let Some((player, _)) = self.world.player() else { return };
        let (settings, colours, painter) =
            (&self.world.settings().detection, self.colours, &self.canvas.painter);
        let (low, high) = (
            settings.noticed_min - METER_MARGIN,
            settings.unseen_min.max(settings.noticed_min) + METER_MARGIN,
        );
        let has_one = |observer: &&Observer<'_>| {
            (observer.is_selected || self.canvas.overlays.has(Overlay::Meters))
                && self.canvas.transform.rect.contains(observer.at)
        };
        for observer in self.observers.iter().filter(has_one).take(MOST_METERS) {
            let score = self.world.score(observer.actor, player);
            if score.terms.is_err() {
                continue;
            }
            let bar = Rect::from_center_size(
                observer.at - vec2(0.0, size::ACTOR + size::GAP + 2.0),
                METER,
            );
            let x = |score: f64| {
                egui::lerp(bar.x_range(), ((score - low) / (high - low)).clamp(0.0, 1.0) as f32)
            };
            painter.rect(bar, 3.0, colours.well, (1.0, colours.line), egui::StrokeKind::Outside);
            painter.rect_filled(
                bar.with_max_x(x(score.total)),
                3.0,
                colours.of_awareness(observer.body.awareness(player)),
            );
            for threshold in [settings.noticed_min, settings.unseen_min] {
                painter.vline(x(threshold), bar.y_range().expand(1.5), (1.0, colours.text));
            }
            self.canvas.labels.reserve(bar);
        }
    }

    fn can(&self, can: &Can) {
        let Some((origin, at)) = self.on_screen(can.origin).zip(self.on_screen(can.position))
        else {
            return;
        };
        let (settings, colours) = (&self.world.settings().decoy, self.colours);
        if can.is_in_flight && self.canvas.overlays.has(Overlay::Decoys) {
            ground::line(
                self.canvas,
                vec![origin, at],
                false,
                Stroke::new(1.5, colours.code),
                true,
            );
            self.ring(at, settings.restrictor, colours.code, "noticed in flight");
            if can.impact().is_some() {
                self.ring(at, settings.hear_radius, colours.gesture, "heard");
            }
        }
        self.canvas.painter.text(
            at,
            Align2::CENTER_CENTER,
            icons::CYLINDER,
            font::icon(),
            colours.code,
        );
    }
}

/// A fan from `centre` to an outline, fading to nothing at `reach`.
pub(super) fn fan(
    canvas: &Canvas<'_>,
    centre: DVec2,
    outline: &[DVec2],
    reach: Metres,
    colour: Color32,
) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.colored_vertex(canvas.transform.to_screen(centre), colour);
    for (position, corner) in (0..).zip(outline) {
        let strength = (1.0 - corner.distance(centre) / reach.0.max(f64::EPSILON)).clamp(0.0, 1.0);
        mesh.colored_vertex(
            canvas.transform.to_screen(*corner),
            colour.gamma_multiply(strength as f32),
        );
        if position > 0 {
            mesh.add_triangle(0, position, position + 1);
        }
    }
    mesh
}
