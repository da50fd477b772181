//! Actors on a map: where they were placed or, in play, where they are and what they say.

use std::collections::BTreeMap;

use egui::{Align2, Color32, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;
use glam::DVec2;
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_director::stage::{Place, Posture};
use greenroom_model::language::AlertLevel;
use greenroom_model::units::Degrees;
use greenroom_model::{FileKind, Kind, Symbol};
use greenroom_rehearsal::Narrator;
use greenroom_world::Body;

use super::camera::direction;
use super::dragging::{Dragged, Preview};
use super::labels::LabelPriority;
use super::{Canvas, MapView, ground, objects};
use crate::editor::state::overlays::Overlay;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::Playback;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// How an actor is drawn.
struct Figure<'a> {
    id: &'a str,
    at: Pos2,
    facing: Degrees,
    colour: Color32,
    is_absent: bool,
    /// Whether the actor is shrunk, with its visuals unloaded.
    is_unloaded: bool,
    badge: Option<&'static str>,
}

/// Where the previewed scene's cast starts on a map, and the markers that it names there.
pub fn visited_points(playback: &Playback, map: MapIx) -> Vec<DVec2> {
    let (run, program) = (playback.run(), playback.run().program());
    let cast =
        program.preview.into_iter().flat_map(|scene| program.usual_cast(scene)).map(Place::Actor);
    let file = program.preview.and_then(|scene| {
        run.project().file_with_id(FileKind::Scene, program.names.scenes.id(scene))
    });
    let markers = file
        .into_iter()
        .flat_map(|file| file.uses())
        .filter_map(|used| program.names.markers.find(&used.symbol.id));
    let spots = cast
        .chain(markers.map(Place::Marker))
        .filter_map(|place| run.simulation().world().locate(place, map));
    spots.filter(|spot| spot.map == map).map(|spot| spot.at).collect()
}

/// The positions of the few actors who are nearest to a point, within a limit.
pub fn company(playback: &Playback, map: MapIx, at: DVec2) -> Vec<DVec2> {
    const FEW: usize = 5;
    let world = playback.run().simulation().world();
    let range = world.static_world().detection_range(map).0;
    let others = world
        .bodies()
        .map(|(_, body)| world.spot_of(body))
        .filter(|spot| spot.map == map && spot.at.distance(at) <= range);
    let mut near: Vec<_> = others.map(|spot| spot.at).collect();
    near.sort_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
    near.truncate(FEW);
    near
}

impl MapView {
    pub(super) fn actors(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
    ) {
        if let Some((playback, map)) = canvas.live {
            return self.bodies(ui, panel, canvas, playback, map);
        }
        let Some((file, map)) = canvas.source else { return };
        let cast = cast_members(panel, canvas);
        for (object, actor) in
            objects::all(map).filter(|object| object.kind == Kind::Actor).zip(&map.actors)
        {
            let at = canvas.transform.to_screen(canvas.preview.moved(object.id, 0, actor.at.0));
            if canvas.transform.rect.expand(size::ROW).contains(at) {
                let is_hovered = self
                    .handle(ui, panel, canvas, object, at)
                    .is_some_and(|response| response.hovered());
                // The cutscene shows where it is now; this is only where it was placed.
                if cast.contains(&object.id) && !is_hovered && !canvas.is_selected(panel, object.id)
                {
                    canvas.painter.circle_stroke(at, size::ACTOR / 2.0, (1.0, panel.colours.faint));
                    continue;
                }
                let has_problem = file
                    .problems()
                    .iter()
                    .any(|problem| problem.path.item.as_deref() == Some(object.id));
                let figure = Figure {
                    id: object.id,
                    at,
                    facing: canvas.preview.facing(object.id, actor.facing),
                    colour: panel.colour_of(object.id, Some(actor.character.as_str())),
                    is_absent: actor.disabled,
                    is_unloaded: false,
                    badge: has_problem.then_some(icons::WARNING),
                };
                figure.paint(panel, canvas, is_hovered);
            }
        }
    }

    fn bodies(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        playback: &Playback,
        map: MapIx,
    ) {
        let (world, names) = (playback.run().simulation().world(), &playback.run().program().names);
        let mut colours = BTreeMap::new();
        for (actor, body) in world.bodies().filter(|(_, body)| world.spot_of(body).map == map) {
            let id = &**names.actors.id(actor);
            let at = canvas.transform.to_screen(match &canvas.preview {
                Preview::Body(dragged, at) if dragged == id => *at,
                _ => playback.position(actor, body),
            });
            if !canvas.transform.rect.expand(size::ROW).contains(at) {
                continue;
            }
            let own = body.character.and_then(|character| {
                let find = || panel.character_colour(names.characters.id(character));
                *colours.entry(character).or_insert_with(find)
            });
            let colour = own.unwrap_or_else(|| panel.colour_of(id, None));
            if canvas.overlays.has(Overlay::Paths) && body.path().next().is_some() {
                paint_path(canvas, at, body, colour.gamma_multiply(0.7));
            }
            if let Some((words, colour)) = remark(panel, body) {
                canvas.labels.remark(at, words, colour);
            }
            if let Some(target) = body
                .gaze()
                .and_then(|gaze| world.locate(gaze.at?, map))
                .filter(|target| target.map == map)
            {
                let toward = (canvas.transform.to_screen(target.at) - at).normalized();
                canvas.painter.circle_filled(at + toward * (size::ACTOR + 9.0), 1.8, colour);
            }
            let response = self.body_handle(ui, panel, canvas, (actor, id, body), at);
            let badge = match body.posture {
                _ if body.dead => Some(icons::SKULL),
                _ if world.is_fighting(actor) => Some(icons::SWORD),
                _ if body.is_fleeing() => Some(icons::PERSON_SIMPLE_RUN),
                _ if body.alertness.tracking.is_some() => Some(icons::PAW_PRINT),
                _ if world.talking() == Some(actor) => Some(icons::CHATS),
                _ if body.obstacle().is_some() => Some(icons::PROHIBIT),
                Posture::Asleep => Some(icons::MOON),
                Posture::Sitting => Some(icons::ARMCHAIR),
                Posture::Standing => body.sneaking.then_some(icons::FOOTPRINTS),
            };
            let figure = Figure {
                id,
                at,
                facing: world.facing_of(body),
                colour,
                is_absent: !body.is_active() || body.is_shrunk(),
                is_unloaded: !world.has_visuals(body),
                badge,
            };
            figure.paint(panel, canvas, response.as_ref().is_some_and(Response::hovered));
            if let Some((response, obstacle)) = response.zip(body.obstacle()) {
                response.on_hover_text(format!(
                    "Stuck: {}",
                    Narrator(panel.project).obstacle(obstacle, playback.run().program())
                ));
            }
            let words = body
                .speech()
                .map(ToString::to_string)
                .or_else(|| body.animation().map(|clip| format!("({clip})")));
            if let Some(words) =
                words.filter(|_| canvas.transform.rect.shrink(size::ACTOR).contains(at))
            {
                canvas.labels.speech(at, words);
            }
        }
    }

    /// Makes a running actor a widget. Its gestures give commands to the run, and never edit.
    fn body_handle(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        (actor, id, body): (ActorIx, &str, &Body),
        at: Pos2,
    ) -> Option<Response> {
        let (playback, _) = canvas
            .live
            .filter(|_| self.tools.is_selecting() && canvas.has_handle(panel, id, at))?;
        let response = ui.interact(
            Rect::from_center_size(at, Vec2::splat(2.0 * size::ACTOR)),
            ui.id().with(("body", id)),
            Sense::click_and_drag(),
        );
        widgets::name(&response, || format!("Actor {}", panel.actor_name(id)));
        self.notice_handle(panel, canvas, id, &response);
        if !(response.contains_pointer()
            || response.has_focus()
            || response.dragged()
            || widgets::is_menu_open(&response))
        {
            return Some(response);
        }
        // A stand-in is in no file, so the language has no name for it.
        let Some(address) = panel.project.address_of(&Symbol::new(Kind::Actor, id)) else {
            return Some(response);
        };
        if panel.picking.is_some() && response.clicked() {
            objects::pick(panel, Kind::Actor, "", id);
        } else if response.clicked() {
            panel.select_by(&response, || address);
        }
        self.drag.begin(&response, |_| Dragged::Body(id.to_owned()));
        let (world, player) =
            (playback.run().simulation().world(), playback.run().program().player);
        let is_other = player != Some(actor) && body.is_active();
        widgets::context_menu(&response, |ui| {
            let commands = [
                (is_other && world.talking() != Some(actor), "Talk to", format!("talk({id})")),
                (world.talking() == Some(actor), "Stop talking to", "end_talk()".to_owned()),
                (
                    is_other && player.is_some() && world.opponent(actor).is_none(),
                    "Attack",
                    format!("start_combat(player, {id})"),
                ),
                (
                    world.opponent(actor).is_some(),
                    "Stop the combat of",
                    format!("stop_combat({id})"),
                ),
                (!body.dead, "Kill", format!("kill({id})")),
                (!body.disabled, "Disable", format!("disable({id})")),
                (body.disabled, "Enable", format!("enable({id})")),
            ];
            for (_, verb, command) in commands.into_iter().filter(|(applies, ..)| *applies) {
                if ui
                    .button(format!("{verb} {}", panel.actor_name(id)))
                    .on_hover_text(&command)
                    .clicked()
                {
                    panel.change_run(command);
                }
            }
        });
        Some(response)
    }
}

fn paint_path(canvas: &Canvas<'_>, mut from: Pos2, body: &Body, colour: Color32) {
    let corners = body.path().map(|spot| canvas.transform.to_screen(spot.at));
    let Some(crowd) = &canvas.crowd else {
        let path = [from].into_iter().chain(corners).collect();
        return ground::line(canvas, path, false, Stroke::new(1.0, colour), true);
    };
    corners.for_each(|to| crowd.hairline([std::mem::replace(&mut from, to), to], colour));
}

/// Paints the cast members who are on this map, and returns the ids of the whole cast.
fn cast_members<'a>(panel: &PanelContext<'a>, canvas: &Canvas<'_>) -> Vec<&'a str> {
    let Some(shown) = panel.preview_frame else { return Vec::new() };
    let map = canvas.source.map(|(file, _)| file.id());
    for member in shown.frame.cast.iter().filter(|member| shown.map_id(member.pose.map) == map) {
        let (id, at) = (shown.actor_id(member.actor), canvas.transform.to_screen(member.pose.at));
        let figure = Figure {
            id,
            at,
            facing: member.pose.facing,
            colour: panel.actor_colour(id),
            is_absent: !member.visible,
            is_unloaded: false,
            badge: None,
        };
        figure.paint(panel, canvas, false);
    }
    shown.frame.cast.iter().map(|member| shown.actor_id(member.actor)).collect()
}

impl Figure<'_> {
    fn paint(&self, panel: &PanelContext<'_>, canvas: &Canvas<'_>, is_hovered: bool) {
        let (painter, colours, at) = (&canvas.painter, panel.colours, self.at);
        let radius = if canvas.transform.is_close() && canvas.crowd.is_none() && !self.is_unloaded {
            size::ACTOR
        } else {
            size::ACTOR / 2.0
        };
        let nose = [at, at + direction(self.facing) * radius * 1.75];
        if self.is_absent {
            painter.circle_stroke(at, radius - 1.0, (1.5, self.colour.gamma_multiply(0.6)));
        } else if let Some(crowd) = &canvas.crowd {
            crowd.hairline(nose, self.colour);
            crowd.dot(at, radius, self.colour);
        } else {
            painter.line_segment(nose, (radius / 2.7, self.colour));
            painter.circle_filled(at, radius, self.colour);
        }
        let is_selected = canvas.is_selected(panel, self.id);
        if is_selected || is_hovered {
            painter.circle_stroke(
                at,
                radius + 3.0,
                (1.5, if is_selected { colours.text } else { colours.faint }),
            );
        }
        if let Some(glyph) = self.badge {
            let beside = at - vec2(radius + 6.0, 0.0);
            let badge =
                painter.text(beside, Align2::RIGHT_CENTER, glyph, font::icon(), colours.text);
            canvas.labels.reserve(badge);
        }
        if canvas.transform.is_close() || is_selected || is_hovered {
            let ink = if self.is_absent { colours.faint } else { colours.text };
            let rank = if is_selected || is_hovered {
                LabelPriority::Selected
            } else {
                LabelPriority::Actor
            };
            canvas.labels.name(rank, at, self.id, ink);
        }
    }
}

/// An actor's alert level, or that it is shrunk.
fn remark(panel: &PanelContext<'_>, body: &Body) -> Option<(String, Color32)> {
    let (colours, level) = (panel.colours, body.alertness.level);
    let colour = match level {
        _ if body.is_shrunk() => return Some(("shrunk".to_owned(), colours.faint)),
        AlertLevel::Free => return None,
        AlertLevel::Disturb | AlertLevel::LightAlert => colours.code,
        AlertLevel::Alert | AlertLevel::UberAlert => colours.warning,
        AlertLevel::Danger => colours.error,
    };
    Some((level.word().replace('_', " "), colour))
}
