//! Drags on a map. Things are drawn where they would land, and the project changes on the drop.

use egui::{Rect, Ui};
use glam::DVec2;
use greenroom_model::Edit;
use greenroom_model::document::Value;
use greenroom_model::units::Degrees;

use super::things::{self, Thing};
use super::{Canvas, MapView};
use crate::editor::view::{Change, Request, View};
use crate::editor::{compose, widgets};

/// With snapping on, a facing is a multiple of this.
const TURN: f64 = 15.0;

/// Positions are in the world.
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
    /// An actor of the run, whom the drop teleports.
    Body(String),
    Box(DVec2),
}

pub enum Preview {
    Nothing,
    Moved {
        things: Vec<String>,
        by: DVec2,
    },
    Corner {
        shape: String,
        corner: usize,
        to: DVec2,
    },
    /// The sides that a new corner would have.
    Sides([DVec2; 3]),
    Facing(String, Degrees),
    Body(String, DVec2),
    Box(Rect),
}

impl Preview {
    pub fn moved(&self, id: &str, point: usize, at: DVec2) -> DVec2 {
        match self {
            Self::Moved { things, by } if things.iter().any(|thing| thing == id) => at + *by,
            Self::Corner { shape, corner, to } if shape == id && *corner == point => *to,
            _ => at,
        }
    }

    pub fn facing(&self, id: &str, facing: Degrees) -> Degrees {
        match self {
            Self::Facing(turned, new) if turned == id => *new,
            _ => facing,
        }
    }

    pub(super) fn paint(&self, view: &View<'_>, canvas: &Canvas<'_>) {
        match self {
            Self::Box(rect) => widgets::paint_selection_box(&canvas.painter, view.colours, *rect),
            Self::Sides(corners) => {
                _ = canvas.painter.line(
                    corners.map(|at| canvas.lens.to_screen(at)).into(),
                    (1.5, view.colours.accent),
                )
            }
            _ => {}
        }
    }
}

/// To the centimetre, so that a file holds no noise.
pub fn point_value(at: DVec2) -> Value {
    Value::point(crate::editor::wording::number(at.x), crate::editor::wording::number(at.y))
}

fn placement(
    canvas: &Canvas<'_>,
    thing: Thing<'_>,
    points: impl Iterator<Item = DVec2>,
) -> Option<Edit> {
    let (address, mut values) = (canvas.address(thing.id)?, points.map(point_value));
    Some(match thing.is_shape() {
        true => Edit::set(address.field("points"), Value::List(values.collect())),
        false => Edit::set(address.field("at"), values.next()?),
    })
}

impl MapView {
    pub(super) fn continue_drag(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        canvas: &Canvas<'_>,
    ) -> Preview {
        let Some(drag) = self.drag.progress(ui.ctx()) else { return Preview::Nothing };
        let pointer = canvas.lens.to_world(drag.pointer);
        let all = || canvas.source.into_iter().flat_map(|(_, map)| things::all(map));
        let find = |id: &str| all().find(|thing| thing.id == id && !thing.points.is_empty());
        let (preview, change) = match drag.what {
            Dragged::Things { held, pressed } => {
                let Some(anchor) = find(&held).map(|thing| thing.points[0].0) else {
                    return Preview::Nothing;
                };
                let by = self.tools.snap(anchor + pointer - pressed) - anchor;
                let carried: Vec<_> = all()
                    .filter(|thing| thing.id == held || canvas.is_selected(view, thing.id))
                    .collect();
                let edits = carried.iter().filter_map(|thing| {
                    placement(canvas, *thing, thing.points.iter().map(|point| point.0 + by))
                });
                let addresses: Vec<_> =
                    carried.iter().filter_map(|thing| canvas.address(thing.id)).collect();
                let change = Change::new(
                    compose::step_name("Move", view.project, &addresses),
                    edits.collect(),
                );
                (
                    Preview::Moved {
                        things: carried.iter().map(|thing| thing.id.to_owned()).collect(),
                        by,
                    },
                    Some(change),
                )
            }
            Dragged::Corner { shape, corner, is_new } => {
                let Some(thing) =
                    find(&shape).filter(|thing| corner < thing.points.len() + usize::from(is_new))
                else {
                    return Preview::Nothing;
                };
                let (to, mut points) = (
                    self.tools.snap(pointer),
                    Vec::from_iter(thing.points.iter().map(|point| point.0)),
                );
                let preview = match is_new {
                    true => Preview::Sides([points[corner - 1], to, points[corner % points.len()]]),
                    false => Preview::Corner { shape, corner, to },
                };
                points.splice(corner..corner + usize::from(!is_new), [to]);
                (
                    preview,
                    placement(canvas, thing, points.into_iter())
                        .map(|edit| Change::new("Reshape", vec![edit])),
                )
            }
            Dragged::Facing(id) => {
                let Some(thing) = find(&id) else { return Preview::Nothing };
                let step = if self.tools.snaps() { TURN } else { 1.0 };
                let facing =
                    (Degrees::of(pointer - thing.points[0].0).0 / step).round() * step % 360.0;
                let edit =
                    canvas.address(&id).map(|address| Edit::set(address.field("facing"), facing));
                (
                    Preview::Facing(id, Degrees(facing)),
                    edit.map(|edit| Change::new("Turn", vec![edit])),
                )
            }
            Dragged::Body(actor) => {
                if drag.is_dropped {
                    view.request(Request::Give(format!(
                        "teleport({actor}, point{})",
                        point_value(pointer)
                    )));
                }
                (Preview::Body(actor, pointer), None)
            }
            Dragged::Box(pressed) => {
                let rect = Rect::from_two_pos(canvas.lens.to_screen(pressed), drag.pointer);
                if let Some((file, _)) = canvas.source.filter(|_| drag.is_dropped) {
                    let caught = all().filter(|thing| {
                        thing
                            .points
                            .iter()
                            .all(|point| rect.contains(canvas.lens.to_screen(point.0)))
                    });
                    view.select_boxed(
                        ui.ctx(),
                        file.path(),
                        caught.filter_map(|thing| canvas.address(thing.id)).collect(),
                    );
                }
                (Preview::Box(rect), None)
            }
        };
        if let Some(change) = change.filter(|_| drag.is_dropped) {
            view.change(change);
        }
        preview
    }
}
