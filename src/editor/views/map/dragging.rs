//! Drags on a map. Things are drawn where they would land, and the project changes on the drop.

use egui::{Key, Modifiers, Rect, Ui};
use glam::DVec2;
use greenroom_model::definitions::{Marker, Wall};
use greenroom_model::document::Value;
use greenroom_model::ids::{DoorId, MarkerId};
use greenroom_model::units::Degrees;
use greenroom_model::{Address, Edit, Kind};
use greenroom_ops as ops;
use greenroom_ops::{ChangeSet, point_value};

use super::objects::{self, MapObject};
use super::tools::SNAP;
use super::{Canvas, MapView, labels, patrols};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::size;
use crate::editor::widgets;

/// With snapping on, a facing is a multiple of this.
const TURN: f64 = 15.0;

/// What is being dragged on a map. Positions are in the world.
#[derive(Clone, Debug)]
pub enum Dragged {
    Things {
        held: String,
        pressed: DVec2,
    },
    Corner {
        shape: String,
        corner: usize,
        is_new: bool,
    },
    Facing(String),
    /// A new stop of the patrol that is this task, at this position in its route.
    Stop(Address, usize),
    /// An actor of the run, whom the drop teleports.
    Body(String),
    /// An end of the cutscene's camera moves, or one of its places.
    End {
        marker: MarkerId,
        is_camera: bool,
    },
    Box(DVec2),
}

/// The doorways that move with their walls, and where they come to be.
type CarriedDoors = Vec<(DoorId, DVec2)>;

/// What the map would look like if the current drag were dropped now.
pub enum Preview {
    Nothing,
    Moved {
        objects: Vec<String>,
        by: DVec2,
        doors: CarriedDoors,
    },
    Corner {
        shape: String,
        corner: usize,
        to: DVec2,
        doors: CarriedDoors,
    },
    Stop(Address, usize, DVec2),
    /// The sides that a new corner would have.
    Sides([DVec2; 3]),
    Facing(String, Degrees),
    Body(String, DVec2),
    End {
        marker: MarkerId,
        is_camera: bool,
        to: DVec2,
    },
    Box(Rect),
}

impl Preview {
    pub fn moved(&self, id: &str, point: usize, at: DVec2) -> DVec2 {
        match self {
            Self::Moved { doors, .. } | Self::Corner { doors, .. }
                if let Some((_, to)) = doors.iter().find(|(door, _)| door.as_str() == id) =>
            {
                *to
            }
            Self::Moved { objects, by, .. } if objects.iter().any(|object| object == id) => {
                at + *by
            }
            Self::Corner { shape, corner, to, .. } if shape == id && *corner == point => *to,
            _ => at,
        }
    }

    pub fn facing(&self, id: &str, facing: Degrees) -> Degrees {
        match self {
            Self::Facing(turned, new) if turned == id => *new,
            _ => facing,
        }
    }

    pub(super) fn paint(&self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        match self {
            Self::Box(rect) => widgets::paint_selection_box(&canvas.painter, panel.colours, *rect),
            Self::Body(actor, at) => {
                let words = format!("Moves {} in this run only", panel.actor_name(actor));
                let above = canvas.transform.to_screen(*at) - egui::Vec2::Y * 1.5 * size::ROW;
                labels::caveat(ui, panel, canvas, above, words);
            }
            Self::Sides(corners) => {
                _ = canvas.painter.line(
                    corners.map(|at| canvas.transform.to_screen(at)).into(),
                    (1.5, panel.colours.accent),
                )
            }
            _ => {}
        }
    }
}

impl Canvas<'_> {
    /// The doorways in the walls that get these corners.
    pub(super) fn carried_doorways(&self, walls: &[(&str, Vec<DVec2>)]) -> CarriedDoors {
        self.source.map(|(_, map)| ops::walls::carried_doorways(map, walls)).unwrap_or_default()
    }

    pub(super) fn door_edits(&self, doors: &CarriedDoors) -> Vec<Edit> {
        self.source.map(|(file, _)| ops::walls::move_doors(file.path(), doors)).unwrap_or_default()
    }

    fn doorways_moved_with(&self, objects: &[MapObject<'_>], by: DVec2) -> CarriedDoors {
        let walls = objects.iter().filter(|object| object.kind == Kind::Wall);
        let walls = walls.map(|wall| (wall.id, wall.points.iter().map(|at| at.0 + by).collect()));
        self.carried_doorways(&Vec::from_iter(walls))
    }
}

fn placement(
    canvas: &Canvas<'_>,
    object: MapObject<'_>,
    points: impl Iterator<Item = DVec2>,
) -> Option<Edit> {
    let (address, mut values) = (canvas.address(object.id)?, points.map(point_value));
    Some(match object.is_shape() {
        true => Edit::set(address.field(Wall::POINTS), Value::List(values.collect())),
        false => Edit::set(address.field(Marker::AT), values.next()?),
    })
}

fn moving(
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    objects: &[MapObject<'_>],
    by: DVec2,
) -> ChangeSet {
    let moved = |object: &MapObject<'_>| {
        placement(canvas, *object, object.points.iter().map(|point| point.0 + by))
    };
    let addresses: Vec<_> = objects.iter().filter_map(|object| canvas.address(object.id)).collect();
    ChangeSet::new(
        ops::undo_step_name("Move", panel.project, &addresses),
        objects
            .iter()
            .filter_map(moved)
            .chain(canvas.door_edits(&canvas.doorways_moved_with(objects, by)))
            .collect(),
    )
}

/// Moves or turns the selection by keyboard.
pub(super) fn move_by_keys(ui: &Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>) {
    let Some((_, map)) =
        canvas.source.filter(|(file, _)| panel.selection.file() == Some(file.path()))
    else {
        return;
    };
    if !widgets::may_use_keys(ui) {
        return;
    }
    let arrows = [
        (Key::ArrowLeft, DVec2::NEG_X),
        (Key::ArrowRight, DVec2::X),
        (Key::ArrowUp, DVec2::NEG_Y),
        (Key::ArrowDown, DVec2::Y),
    ];
    let presses =
        |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::ALT, key)) as f64;
    let by: DVec2 =
        arrows.into_iter().map(|(key, direction)| direction * presses(key) * SNAP).sum();
    if by != DVec2::ZERO {
        let selected: Vec<_> =
            objects::all(map).filter(|object| canvas.is_selected(panel, object.id)).collect();
        panel.change_by(canvas.background.id, moving(panel, canvas, &selected, by));
    }
}

impl MapView {
    pub(super) fn continue_drag(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
    ) -> Preview {
        let Some(drag) = self.drag.progress(ui.ctx()) else { return Preview::Nothing };
        let pointer = canvas.transform.to_world(drag.pointer);
        let all = || canvas.source.into_iter().flat_map(|(_, map)| objects::all(map));
        let find = |id: &str| all().find(|object| object.id == id && !object.points.is_empty());
        let (preview, change) = match drag.what {
            Dragged::Things { held, pressed } => {
                let Some(anchor) = find(&held).map(|object| object.points[0].0) else {
                    return Preview::Nothing;
                };
                let carried: Vec<_> = all()
                    .filter(|object| object.id == held || canvas.is_selected(panel, object.id))
                    .collect();
                let free = anchor + pointer - pressed;
                // A doorway that is dragged alone keeps to the walls.
                let doors = canvas.source.iter().flat_map(|(_, map)| &map.doors);
                let mut doorway = doors.filter(|door| {
                    door.id.as_str() == held && door.to.is_none() && carried.len() == 1
                });
                let in_wall = doorway
                    .next()
                    .and_then(|door| self.tools.place_in_wall(canvas, free, door.width.0));
                let by = in_wall.unwrap_or_else(|| self.tools.snap(free)) - anchor;
                let ids = carried.iter().map(|object| object.id.to_owned()).collect();
                let doors = canvas.doorways_moved_with(&carried, by);
                (
                    Preview::Moved { objects: ids, by, doors },
                    Some(moving(panel, canvas, &carried, by)),
                )
            }
            Dragged::Corner { shape, corner, is_new } => {
                let Some(object) = find(&shape)
                    .filter(|object| corner < object.points.len() + usize::from(is_new))
                else {
                    return Preview::Nothing;
                };
                let (to, mut points) = (
                    self.tools.snap(pointer),
                    Vec::from_iter(object.points.iter().map(|point| point.0)),
                );
                let sides = is_new.then(|| [points[corner - 1], to, points[corner % points.len()]]);
                points.splice(corner..corner + usize::from(!is_new), [to]);
                let doors = canvas.carried_doorways(&[(object.id, points.clone())]);
                let edits = placement(canvas, object, points.into_iter()).into_iter();
                let change =
                    ChangeSet::new("Reshape", edits.chain(canvas.door_edits(&doors)).collect());
                (
                    sides.map_or(Preview::Corner { shape, corner, to, doors }, Preview::Sides),
                    Some(change),
                )
            }
            Dragged::Stop(task, position) => {
                let to = self.tools.snap_to_markers(canvas, pointer);
                let patrol = patrols::all(panel, canvas)
                    .filter(|_| drag.is_dropped)
                    .find(|own| own.task == task);
                let change = patrol.map(|patrol| patrol.insert_stop(position, to));
                (Preview::Stop(task, position, to), change)
            }
            Dragged::Facing(id) => {
                let Some(object) = find(&id) else { return Preview::Nothing };
                let step = if self.tools.snaps() { TURN } else { 1.0 };
                let facing =
                    (Degrees::of(pointer - object.points[0].0).0 / step).round() * step % 360.0;
                let edit = canvas
                    .address(&id)
                    .map(|address| Edit::set(address.field(Marker::FACING), facing));
                let stops = patrols::turn_stops(panel, canvas, &id, Degrees(facing));
                let change = ChangeSet::new("Turn", edit.into_iter().chain(stops).collect());
                (Preview::Facing(id, Degrees(facing)), Some(change))
            }
            Dragged::Body(actor) => {
                if drag.is_dropped {
                    panel.change_run(format!("teleport({actor}, point{})", point_value(pointer)));
                }
                (Preview::Body(actor, pointer), None)
            }
            Dragged::End { marker, is_camera } => {
                let (to, change) =
                    self.carry_end(panel, canvas, (&marker, is_camera), drag.pointer);
                (Preview::End { marker, is_camera, to }, change.filter(|_| drag.is_dropped))
            }
            Dragged::Box(pressed) => {
                let rect = Rect::from_two_pos(canvas.transform.to_screen(pressed), drag.pointer);
                if let Some((file, _)) = canvas.source.filter(|_| drag.is_dropped) {
                    let caught = all().filter(|object| {
                        object
                            .points
                            .iter()
                            .all(|point| rect.contains(canvas.transform.to_screen(point.0)))
                    });
                    panel.select_boxed(
                        ui.ctx(),
                        file.path(),
                        caught.filter_map(|object| canvas.address(object.id)).collect(),
                    );
                }
                (Preview::Box(rect), None)
            }
        };
        if let Some(change) = change.filter(|_| drag.is_dropped) {
            panel.change(change);
        }
        preview
    }
}
