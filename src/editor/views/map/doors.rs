//! Walls with their doorways, and the present state of doors and lights.

use std::borrow::Cow;

use egui::{Align2, Color32, Pos2, Rect, Stroke, Ui};
use egui_phosphor::regular as icons;
use glam::DVec2;
use greenroom_model::definitions::{Door, Light, Map, Wall};
use greenroom_model::{Doorway, Kind};

use super::dragging::Preview;
use super::objects::MapObject;
use super::{Canvas, labels};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};

impl Canvas<'_> {
    /// Whether a door is locked in the run or, with none, at the start.
    pub(super) fn is_locked(&self, door: &Door) -> bool {
        let in_the_run = self.live.zip(self.source).and_then(|((playback, _), (file, _))| {
            let layout = playback.run().simulation().world().static_world();
            let door = layout.program().names.doors.find(&format!("{}.{}", file.id(), door.id))?;
            Some(layout.is_locked(door))
        });
        in_the_run.unwrap_or(door.locked)
    }

    /// Whether a light is on in the run or, with none, at the start.
    pub(super) fn is_lit(&self, light: &Light) -> bool {
        let in_the_run = self.live.zip(self.source).and_then(|((playback, _), (file, _))| {
            let layout = playback.run().simulation().world().static_world();
            let light =
                layout.program().names.lights.find(&format!("{}.{}", file.id(), light.id))?;
            Some(layout.is_lit(light))
        });
        in_the_run.unwrap_or(!light.off)
    }
}

/// The doorways that are in sight, as the present drag would leave them, each with whether it is
/// locked.
pub(super) fn doorways(canvas: &Canvas<'_>, map: &Map) -> Vec<(Doorway, bool)> {
    let mut map = Cow::Borrowed(map);
    let is_dragged = matches!(canvas.preview, Preview::Moved { .. } | Preview::Corner { .. });
    if is_dragged && map.doors.iter().any(|door| door.to.is_none()) {
        let Map { walls, doors, .. } = map.to_mut();
        for wall in walls {
            for (corner, at) in wall.points.iter_mut().enumerate() {
                at.0 = canvas.preview.moved(wall.id.as_str(), corner, at.0);
            }
        }
        for door in doors {
            door.at.0 = canvas.preview.moved(door.id.as_str(), 0, door.at.0);
        }
    }
    let (transform, doors) = (canvas.transform, map.doors.iter());
    let in_sight = doors.filter(|door| {
        transform
            .rect
            .expand(transform.points(door.width.0))
            .contains(transform.to_screen(door.at.0))
    });
    in_sight.filter_map(|door| Some((map.doorway(door)?, canvas.is_locked(door)))).collect()
}

/// The unbroken runs of a wall between its doorways, or `None` if it has none.
pub(super) fn runs(
    canvas: &Canvas<'_>,
    wall: &Wall,
    doorways: &[Doorway],
) -> Option<Vec<Vec<Pos2>>> {
    if doorways.is_empty() {
        return None;
    }
    let corners = wall.points.iter().enumerate();
    let corners = Vec::from_iter(
        corners.map(|(corner, at)| canvas.preview.moved(wall.id.as_str(), corner, at.0)),
    );
    let sides = greenroom_world::geometry::Segment::chain(&corners, wall.closed);
    let sides = Vec::from_iter(sides.map(|side| [side.from, side.to]));
    sides.iter().find(|side| doorways.iter().any(|doorway| doorway.cut(**side).is_some()))?;
    let meet =
        |one: Option<&DVec2>, other: &DVec2| one.is_some_and(|it| it.abs_diff_eq(*other, 1e-6));
    let mut runs = Vec::<Vec<DVec2>>::new();
    for [from, to] in sides.into_iter().flat_map(|side| Doorway::pieces(side, doorways)) {
        match runs.last_mut().filter(|run| meet(run.last(), &from)) {
            Some(run) => run.push(to),
            None => runs.push(vec![from, to]),
        }
    }
    if let [first, .., last] = &mut runs[..]
        && meet(last.last(), &first[0])
    {
        last.extend(std::mem::take(first).into_iter().skip(1));
    }
    let on_screen =
        |run: Vec<DVec2>| run.into_iter().map(|at| canvas.transform.to_screen(at)).collect();
    Some(runs.into_iter().map(on_screen).collect())
}

/// Draws a doorway's two posts, and the door between them if it is locked.
pub(super) fn paint_doorway(
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    span: [DVec2; 2],
    is_locked: bool,
    wall_width: f32,
) {
    let (colours, ends) = (panel.colours, span.map(|end| canvas.transform.to_screen(end)));
    let across = (ends[1] - ends[0]).normalized().rot90() * (wall_width / 2.0 + 2.5);
    if is_locked {
        canvas.painter.line_segment(ends, (wall_width, colours.warning));
    }
    for end in ends {
        canvas.painter.line_segment([end - across, end + across], (2.0, colours.wall));
    }
}

/// Draws the icon of a door or a light in its present state. `ink` replaces its usual colour.
pub(super) fn paint_icon(
    ui: &Ui,
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    object: MapObject<'_>,
    (at, ink): (Pos2, Option<Color32>),
) {
    let Some((file, map)) = canvas.source else { return };
    let (colours, painter, is_door) = (panel.colours, &canvas.painter, object.kind == Kind::Door);
    let is_locked = is_door
        && map.doors.iter().any(|own| own.id.as_str() == object.id && canvas.is_locked(own));
    let is_out = !is_door
        && map.lights.iter().any(|own| own.id.as_str() == object.id && !canvas.is_lit(own));
    let (glyph, usual, state) = match is_door {
        true if is_locked => (icons::LOCK_SIMPLE, colours.warning, Some("locked")),
        true => (icons::DOOR_OPEN, colours.muted, None),
        false if is_out => (icons::FLAME, colours.faint, Some("out")),
        false => (icons::FLAME, colours.light, None),
    };
    let (ink, rect) = (ink.unwrap_or(usual), Rect::from_pos(at).expand(size::ACTOR));
    if is_locked {
        painter.circle(at, size::ACTOR + 1.5, colours.ground, Stroke::new(1.0, ink));
    }
    canvas.labels.reserve(painter.text(at, Align2::CENTER_CENTER, glyph, font::icon(), ink));
    if is_out {
        painter.line_segment([rect.left_top(), rect.right_bottom()], (1.5, ink));
    }
    if let Some(state) = state {
        labels::announce(ui, rect, ("state", object.id), || {
            format!("{} is {state}", file.item_name(object.id))
        });
    }
}
