//! Loads a map, and flattens its groups of layers.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use glam::{DVec2, IVec2, UVec2, Vec4};

use super::files::{Place, beside, open};
use super::format::{self, Chunk, LayerKind, colour, first_given};
use super::level::{Cell, Content, Layer, LayerStyle, Level, PlacedTile};
use super::library::{Library, Numbering};
use super::limits::{Budget, MAX_DEPTH, too_deep};
use super::{Reader, cells};
use crate::plan::{ImportPlan, PlanError, ReportSection};

/// The limit on a chunk's distance from the origin, in cells.
const MAX_CHUNK_OFFSET: u32 = 1 << 24;

pub fn load(file: &Path, read: Reader<'_>, plan: &mut ImportPlan) -> Result<Level, PlanError> {
    let map: format::Map = open(file, None, read)?;
    let place = Place { file, line: None };
    let grid = UVec2::new(map.tilewidth, map.tileheight).as_dvec2();
    match map.orientation.as_str() {
        "orthogonal" if grid.min_element() > 0.0 => {}
        "orthogonal" => return Err(place.refusal("its tiles have no size")),
        "" => return Err(place.refusal("this is not a Tiled map, since it has no `orientation`")),
        other => {
            let cause = format!("this map is {other}, and only orthogonal ones are read");
            return Err(place.refusal(cause));
        }
    }
    let mut library = Library::new(read);
    let mut loader = Loader {
        file,
        grid,
        is_infinite: map.infinite,
        direction: IVec2::new(
            if map.renderorder.starts_with("left") { -1 } else { 1 },
            if map.renderorder.ends_with("up") { -1 } else { 1 },
        ),
        numbering: library.numbering(map.tilesets, file)?,
        library,
        placed: HashMap::new(),
        last_number: highest_number(&map.layers),
        cells: Budget::cells(),
        objects: Budget::objects(),
        layers: Vec::new(),
        plan,
    };
    map.layers.into_iter().try_for_each(|layer| loader.add(layer, None, 0))?;
    let Loader { library, layers, .. } = loader;
    for warning in library.images.warnings.into_iter().chain(library.warnings) {
        plan.note(ReportSection::LeftOut, warning);
    }
    Ok(Level {
        grid,
        size: (!map.infinite).then(|| UVec2::new(map.width, map.height).as_dvec2() * grid),
        background_colour: colour(&map.backgroundcolor),
        class: map.class,
        properties: map.properties,
        layers,
    })
}

fn highest_number(layers: &[format::Layer]) -> u32 {
    let of_layer = |layer: &format::Layer| {
        layer.objects.iter().map(|object| object.id).fold(highest_number(&layer.layers), u32::max)
    };
    layers.iter().map(of_layer).max().unwrap_or(0)
}

struct Loader<'a> {
    file: &'a Path,
    grid: DVec2,
    is_infinite: bool,
    /// The direction in which Tiled draws cells on each axis, which matters where tiles overlap.
    direction: IVec2,
    library: Library<'a>,
    numbering: Numbering,
    /// The tiles of the tile layers, by their numbers.
    placed: HashMap<u32, Option<Rc<PlacedTile>>>,
    /// The highest number of an object. As in Tiled, an object that has no number gets the next.
    last_number: u32,
    cells: Budget,
    objects: Budget,
    layers: Vec<Layer>,
    plan: &'a mut ImportPlan,
}

impl Loader<'_> {
    fn add(
        &mut self,
        mut layer: format::Layer,
        group: Option<&LayerStyle>,
        depth: usize,
    ) -> Result<(), PlanError> {
        let place = Place { file: self.file, line: layer.line };
        if depth > MAX_DEPTH {
            return Err(place.refusal(too_deep()));
        }
        let mut style = style(&layer, group);
        self.report(&layer, &style);
        let old_position = DVec2::new(layer.x, layer.y);
        let content = match layer.r#type {
            LayerKind::Group => {
                let mut layers = layer.layers.into_iter();
                return layers.try_for_each(|inner| self.add(inner, Some(&style), depth + 1));
            }
            LayerKind::TileLayer => {
                style.offset += old_position * self.grid;
                Content::Tiles(self.cells(&mut layer)?)
            }
            LayerKind::ImageLayer => {
                if layer.offsetx == 0.0 && layer.offsety == 0.0 {
                    style.offset += old_position;
                }
                let (file, transparent) =
                    (beside(self.file, &layer.image), colour(&layer.transparentcolor));
                let is_shown = style.is_visible && !layer.image.is_empty();
                Content::Image(
                    is_shown.then(|| self.library.images.whole(file, transparent)).flatten(),
                )
            }
            LayerKind::ObjectGroup => {
                self.objects
                    .spend(layer.objects.len() as u64)
                    .map_err(|cause| place.refusal(cause))?;
                let mut objects = Vec::new();
                for mut object in layer.objects {
                    if object.id == 0 {
                        self.last_number = self.last_number.saturating_add(1);
                        object.id = self.last_number;
                    }
                    objects.push(self.library.object(object, &self.numbering, self.file)?);
                }
                if layer.draworder != "index" {
                    objects.sort_by(|one, other| one.position.y.total_cmp(&other.position.y));
                }
                Content::Objects(objects)
            }
        };
        self.layers.push(Layer { style, content });
        Ok(())
    }

    /// Reports what the import does not take from a layer.
    fn report(&mut self, layer: &format::Layer, style: &LayerStyle) {
        let (name, mode) = (&layer.name, layer.mode.as_str());
        let mut leave_out = |line: String| self.plan.note(ReportSection::LeftOut, line);
        if !layer.properties.0.is_empty() {
            leave_out(format!("The properties of the layer `{name}`"));
        }
        if !style.is_visible {
            if matches!(layer.r#type, LayerKind::TileLayer | LayerKind::ImageLayer) {
                leave_out(format!("The picture of the hidden layer `{name}`"));
            }
            return;
        }
        if !matches!(mode, "" | "normal") {
            leave_out(format!("The blend mode `{mode}` of the layer `{name}`"));
        }
        if [layer.parallaxx, layer.parallaxy].into_iter().flatten().any(|factor| factor != 1.0) {
            leave_out(format!("The parallax of the layer `{name}`"));
        }
        if layer.repeatx || layer.repeaty {
            leave_out(format!("The repeats of the image layer `{name}`"));
        }
    }

    fn cells(&mut self, layer: &mut format::Layer) -> Result<Vec<Cell>, PlanError> {
        let mut chunks = std::mem::take(&mut layer.chunks);
        // An infinite layer with no chunks is empty, whatever size it claims.
        let data = layer.data.take().filter(|data| match data {
            _ if !chunks.is_empty() => false,
            format::TileData::List(tiles) => !(self.is_infinite && tiles.is_empty()),
            format::TileData::Other(text) => !(self.is_infinite && text.trim().is_empty()),
        });
        let (width, height) = (layer.width, layer.height);
        chunks.extend(data.map(|data| Chunk { x: 0, y: 0, width, height, data }));
        let place = Place { file: self.file, line: layer.line };
        let refusal = |cause: String| place.refusal(format!("the layer `{}`: {cause}", layer.name));
        let mut all = Vec::new();
        for chunk in chunks {
            let count = u64::from(chunk.width) * u64::from(chunk.height);
            self.cells.spend(count).map_err(|cause| place.refusal(cause))?;
            if chunk.x.unsigned_abs().max(chunk.y.unsigned_abs()) > MAX_CHUNK_OFFSET {
                return Err(refusal("one of its chunks is too far from the origin".into()));
            }
            let numbers = cells::decode(chunk.data, &layer.encoding, &layer.compression, count)
                .map_err(refusal)?;
            for (index, number) in (0_u32..).zip(numbers).filter(|(_, number)| *number != 0) {
                let within = UVec2::new(index % chunk.width, index / chunk.width).as_ivec2();
                let at = IVec2::new(chunk.x, chunk.y) + within;
                all.extend(self.placed_tile(number)?.map(|tile| Cell { at, tile }));
            }
        }
        all.sort_by_key(|cell| (cell.at.y * self.direction.y, cell.at.x * self.direction.x));
        Ok(all)
    }

    fn placed_tile(&mut self, number: u32) -> Result<Option<Rc<PlacedTile>>, PlanError> {
        if let Some(known) = self.placed.get(&number) {
            return Ok(known.clone());
        }
        let tile = self.library.placed_tile(number, &self.numbering)?;
        self.placed.insert(number, tile.clone());
        Ok(tile)
    }
}

fn style(layer: &format::Layer, group: Option<&LayerStyle>) -> LayerStyle {
    let tint =
        Vec4::from_array(colour(&layer.tintcolor).unwrap_or([255; 4]).map(f32::from)) / 255.0;
    let opacity = Vec4::ONE.with_w(layer.opacity.unwrap_or(1.0) as f32);
    let classes = [&layer.class].into_iter().chain(group.map(|group| &group.class));
    LayerStyle {
        name: layer.name.clone(),
        offset: DVec2::new(layer.offsetx, layer.offsety)
            + group.map_or(DVec2::ZERO, |group| group.offset),
        tint: tint * opacity * group.map_or(Vec4::ONE, |group| group.tint),
        is_visible: layer.visible.unwrap_or(true) && group.is_none_or(|group| group.is_visible),
        class: first_given(classes).to_owned(),
    }
}
