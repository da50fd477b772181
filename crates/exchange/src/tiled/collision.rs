//! Turns the collision shapes of tiles into walls.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};
use greenroom_model::Kind;
use greenroom_model::definitions::Wall;

use super::classes::Classes;
use super::format::first_given;
use super::level::{Content, Layer, LayerStyle, Level, Object, Shape, Tile, kind_of};
use super::limits::Budget;
use super::outlines::Outlines;
use super::shapes::{Contour, tile_frame};
use crate::plan::{ImportPlan, ReportSection};

/// A corner that is nearer than this many pixels to its tile's edge is moved onto the edge. Shapes
/// that are drawn by hand would otherwise leave a crack between every two tiles.
const SNAP_PIXELS: f64 = 1.0;
/// The limit on that distance as a share of the tile's size, for very small tiles.
const SNAP_SHARE: f64 = 1.0 / 16.0;

/// A wall that tiles make, in pixels.
pub struct TileWall {
    pub contour: Contour,
    pub is_low: bool,
}

/// Whether a collision shape is a wall. A shape of another class, such as a hit box, is not.
pub fn is_wall(shape: &Object) -> bool {
    shape.class.is_empty() || kind_of(&shape.class) == Some(Kind::Wall)
}

/// Merges the walls of all tiles. Hidden layers count, since collisions are often on one.
pub fn walls(
    level: &Level,
    classes: &Classes,
    plan: &mut ImportPlan,
) -> Result<Vec<TileWall>, String> {
    let mut collector = Collector {
        classes,
        plan,
        known: HashMap::new(),
        high: Outlines::default(),
        low: Outlines::default(),
        corners: Budget::collision_corners(),
    };
    for Layer { style, content } in &level.layers {
        let in_layer = |cause| format!("the layer `{}`: {cause}", style.name);
        match content {
            Content::Tiles(cells) => {
                for cell in cells {
                    let tile = &cell.tile.tile;
                    let kind = kind_of(first_given([&tile.class, &style.class]));
                    if kind == Some(Kind::Wall) || !tile.shapes.is_empty() {
                        let frame = cell.tile_frame(level.grid, style);
                        collector.add(tile, frame).map_err(in_layer)?;
                    }
                }
            }
            Content::Objects(objects) => {
                for object in objects {
                    collector.add_object(object, style).map_err(in_layer)?;
                }
            }
            Content::Image(_) => {}
        }
    }
    let walls = |outlines: Outlines, is_low| {
        outlines.merged().into_iter().map(move |contour| TileWall { contour, is_low })
    };
    Ok(walls(collector.high, false).chain(walls(collector.low, true)).collect())
}

struct Collector<'a> {
    classes: &'a Classes,
    plan: &'a mut ImportPlan,
    /// The walls of each tile, in its own pixels.
    known: HashMap<*const Tile, Rc<[TileWall]>>,
    high: Outlines,
    low: Outlines,
    corners: Budget,
}

impl Collector<'_> {
    fn add_object(&mut self, object: &Object, layer: &LayerStyle) -> Result<(), String> {
        let Some(placed) = object.tile.as_ref().filter(|placed| !placed.tile.shapes.is_empty())
        else {
            return Ok(());
        };
        match object.kind_in(layer) {
            None => self.add(&placed.tile, tile_frame(object, layer.offset))?,
            // A wall takes its tile's only shape as its own outline.
            Some(Kind::Wall) if matches!(object.collision_shapes(), [only] if is_wall(only)) => {}
            Some(kind) => {
                let line =
                    format!("The collision shapes of the {} {}", kind.word(), object.label());
                self.plan.note(ReportSection::LeftOut, line);
            }
        }
        Ok(())
    }

    /// Adds a tile's walls. A tile that has no shapes is a wall all over.
    fn add(&mut self, tile: &Rc<Tile>, frame: DAffine2) -> Result<(), String> {
        let walls = match self.known.get(&Rc::as_ptr(tile)) {
            Some(walls) => walls.clone(),
            None => {
                let walls: Rc<[_]> = self.walls_of(tile)?.into();
                self.known.insert(Rc::as_ptr(tile), walls.clone());
                walls
            }
        };
        for TileWall { contour, is_low } in walls.iter() {
            let outlines = if *is_low { &mut self.low } else { &mut self.high };
            let points = contour.points.iter().map(|point| frame.transform_point2(*point));
            outlines.add(points, contour.is_closed, &self.corners)?;
        }
        Ok(())
    }

    fn walls_of(&mut self, tile: &Tile) -> Result<Vec<TileWall>, String> {
        let whole = [Object::rectangle(tile.size)];
        let mut walls = Vec::new();
        for shape in if tile.shapes.is_empty() { &whole[..] } else { &tile.shapes[..] } {
            let mut contour = Contour::of(shape, DVec2::ZERO);
            if !is_wall(shape) {
                let line = format!("Tiles' collision shapes of the class `{}`", shape.class);
                self.plan.note(ReportSection::LeftOut, line);
                continue;
            } else if contour.points.len() < 2 {
                self.plan.note(ReportSection::LeftOut, "Tiles' collision shapes that are points");
                continue;
            } else if !matches!(shape.shape, Shape::Ellipse | Shape::Capsule) {
                snap(&mut contour, tile.size);
            }
            let class = first_given([&shape.class, &tile.class]);
            let properties = self.classes.of_object(class, Some(&tile.properties), shape)?;
            let is_low =
                properties.flag(Wall::LOW).map_err(|cause| format!("one of its tiles: {cause}"))?;
            walls.push(TileWall { contour, is_low });
        }
        Ok(walls)
    }
}

fn snap(contour: &mut Contour, tile: DVec2) {
    let reach = (tile * SNAP_SHARE).min(DVec2::splat(SNAP_PIXELS));
    for point in &mut contour.points {
        for edge in [DVec2::ZERO, tile] {
            *point = DVec2::select((*point - edge).abs().cmplt(reach), edge, *point);
        }
    }
}
