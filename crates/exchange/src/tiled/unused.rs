//! Reports what a map says of its tiles that greenroom has no place for.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use greenroom_model::Kind;
use greenroom_model::definitions::Wall;

use super::format::{Properties, first_given};
use super::level::{Cell, Content, LayerStyle, Level, Tile, kind_of};
use super::properties::field_name;
use crate::plan::{ImportPlan, ReportSection, counted};

pub fn report(level: &Level, plan: &mut ImportPlan) {
    let mut leave_out = |line: String| plan.note(ReportSection::LeftOut, line);
    let [width, height] = level.grid.to_array();
    if width != height {
        leave_out(format!(
            "The tiles' shape: {width} by {height} pixels are stretched to a square"
        ));
    }
    let mut in_layers = Vec::new();
    for layer in &level.layers {
        let Content::Tiles(cells) = &layer.content else { continue };
        in_layers.extend(distinct(cells.iter().map(|cell| &cell.tile.tile)));
        for (class, count) in unused_classes(cells, &layer.style) {
            let (tiles, name) = (counted(count, "tile"), &layer.style.name);
            leave_out(format!(
                "The class `{class}` of {tiles} in the layer `{name}`, since only an object can have it"
            ));
        }
    }
    for name in unused_properties(distinct(in_layers.iter().copied()).map(|it| &it.properties)) {
        leave_out(format!("The property `{name}` of tiles in tile layers"));
    }
    let of_objects = level.objects().filter_map(|(object, _)| Some(&object.tile.as_ref()?.tile));
    let shapes = distinct(in_layers.into_iter().chain(of_objects)).flat_map(|tile| &tile.shapes);
    for name in unused_properties(shapes.flat_map(|shape| &shape.properties)) {
        leave_out(format!("The property `{name}` of tiles' collision shapes"));
    }
}

fn distinct<'a>(tiles: impl Iterator<Item = &'a Rc<Tile>>) -> impl Iterator<Item = &'a Rc<Tile>> {
    let mut seen = HashSet::new();
    tiles.filter(move |tile| seen.insert(Rc::as_ptr(tile)))
}

/// The number of cells of each class. Only the class `wall` means something in a tile layer.
fn unused_classes<'a>(cells: &'a [Cell], layer: &'a LayerStyle) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for cell in cells {
        *counts.entry(first_given([&cell.tile.tile.class, &layer.class])).or_default() += 1;
    }
    counts.retain(|class, _| !class.is_empty() && kind_of(class) != Some(Kind::Wall));
    counts
}

/// The names of some properties, apart from the one that makes a wall low.
fn unused_properties<'a>(all: impl Iterator<Item = &'a Rc<Properties>>) -> BTreeSet<&'a String> {
    all.flat_map(|it| it.0.keys()).filter(|name| field_name(name) != Wall::LOW).collect()
}
