//! Looks up the tilesets, tiles and templates that a map refers to. Each is read only once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DVec2, UVec2};

use super::Reader;
use super::files::{Place, beside, open};
use super::format::{self, colour, first_given};
use super::images::{ImageRegion, Images};
use super::json::ListOr;
use super::level::{Object, PlacedTile, Shape, Tile, TileDrawing};
use super::limits::Budget;
use crate::plan::PlanError;

const FLIPPED_HORIZONTALLY: u32 = 1 << 31;
const FLIPPED_VERTICALLY: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
/// The bits of a tile's number below the flags. The fourth flag is for hexagonal maps, and other maps
/// may have it left over.
const WITHOUT_FLAGS: u32 = (1 << 28) - 1;

/// A tileset, and the file that its paths are relative to.
struct Tileset {
    file: PathBuf,
    written: format::Tileset,
    /// The tiles that the tileset says something of, until they are first used.
    described: BTreeMap<u32, format::Tile>,
    used: HashMap<u32, Rc<Tile>>,
}

/// The tilesets of a map or a template, by the number that the file gives to the first tile of each.
/// A value is an index into the library's tilesets.
pub struct Numbering(BTreeMap<u32, usize>);

/// An object as a file gives it, with its tile not yet looked up.
#[derive(Clone)]
struct PendingObject {
    object: Object,
    /// The template's tileset, and its number for the tile.
    tile: Option<(Rc<Numbering>, u32)>,
}

/// The files that have been read for a map.
pub struct Library<'a> {
    read: Reader<'a>,
    pub images: Images<'a>,
    tilesets: Vec<Tileset>,
    tileset_files: HashMap<PathBuf, usize>,
    templates: HashMap<PathBuf, PendingObject>,
    tiles: Budget,
    /// Descriptions of what is left out, such as the tiles that could not be found.
    pub warnings: BTreeSet<String>,
}

impl<'a> Library<'a> {
    pub fn new(read: Reader<'a>) -> Self {
        Self {
            read,
            images: Images::new(read),
            tilesets: Vec::new(),
            tileset_files: HashMap::new(),
            templates: HashMap::new(),
            tiles: Budget::tiles(),
            warnings: BTreeSet::new(),
        }
    }

    pub fn numbering(
        &mut self,
        tilesets: impl IntoIterator<Item = format::Tileset>,
        file: &Path,
    ) -> Result<Numbering, PlanError> {
        let numbered = |tileset: format::Tileset| Ok((tileset.firstgid, self.add(tileset, file)?));
        tilesets.into_iter().map(numbered).collect::<Result<_, _>>().map(Numbering)
    }

    fn add(&mut self, mut written: format::Tileset, holder: &Path) -> Result<usize, PlanError> {
        let mut file = holder.to_owned();
        if !written.source.is_empty() {
            file = beside(holder, &written.source);
            if let Some(known) = self.tileset_files.get(&file) {
                return Ok(*known);
            }
            written = open(&file, Some(Place { file: holder, line: written.line }), self.read)?;
            self.tileset_files.insert(file.clone(), self.tilesets.len());
        }
        if !written.properties.0.is_empty() {
            self.warnings.insert(format!("The properties of the tileset `{}`", written.name));
        }
        let mut described = match std::mem::take(&mut written.tiles) {
            ListOr::List(tiles) => tiles.into_iter().map(|tile| (tile.id, tile)).collect(),
            ListOr::Other(tiles) => tiles,
        };
        for (id, properties) in std::mem::take(&mut written.tileproperties) {
            described.entry(id).or_default().properties = properties;
        }
        self.tilesets.push(Tileset { file, written, described, used: HashMap::new() });
        Ok(self.tilesets.len() - 1)
    }

    /// The tile that a number stands for. `None` for an empty cell, or a tile of no tileset.
    pub fn placed_tile(
        &mut self,
        number: u32,
        numbering: &Numbering,
    ) -> Result<Option<Rc<PlacedTile>>, PlanError> {
        let id = number & WITHOUT_FLAGS;
        if id == 0 {
            return Ok(None);
        }
        let Some((first, tileset)) = numbering.0.range(..=id).next_back() else {
            self.warnings.insert("Tiles that belong to no tileset".into());
            return Ok(None);
        };
        Ok(Some(Rc::new(PlacedTile {
            tile: self.tile(*tileset, id - first)?,
            horizontal: number & FLIPPED_HORIZONTALLY != 0,
            vertical: number & FLIPPED_VERTICALLY != 0,
            diagonal: number & FLIPPED_DIAGONALLY != 0,
        })))
    }

    fn tile(&mut self, index: usize, id: u32) -> Result<Rc<Tile>, PlanError> {
        let tileset = &mut self.tilesets[index];
        if let Some(known) = tileset.used.get(&id) {
            return Ok(known.clone());
        }
        let file = tileset.file.clone();
        self.tiles.spend(1).map_err(|cause| Place { file: &file, line: None }.refusal(cause))?;
        let written = tileset.described.remove(&id).unwrap_or_default();
        if written.animation.is_some() {
            let name = &tileset.written.name;
            self.warnings.insert(format!("The animations of tiles in the tileset `{name}`"));
        }
        let drawing = drawing(&tileset.written);
        let (size, picture) = self.picture(index, id, &written);
        let mut shapes = Vec::new();
        for shape in written.objectgroup.into_iter().flat_map(|group| group.objects) {
            shapes.push(self.with_template(shape, &file)?.object);
        }
        let tile = Rc::new(Tile {
            size,
            drawing,
            picture,
            class: first_given([&written.class, &written.r#type]).to_owned(),
            properties: Rc::new(written.properties),
            shapes,
        });
        self.tilesets[index].used.insert(id, tile.clone());
        Ok(tile)
    }

    /// A tile's size and picture. If its image cannot be read, the size is what the tileset says.
    fn picture(
        &mut self,
        index: usize,
        id: u32,
        tile: &format::Tile,
    ) -> (DVec2, Option<ImageRegion>) {
        let Tileset { file, written: tileset, .. } = &self.tilesets[index];
        let pair = |x, y| UVec2::new(x, y).as_dvec2();
        let (image, transparent) = match tile.image.as_str() {
            "" => (&tileset.image, &tileset.transparentcolor),
            _ => (&tile.image, &tile.transparentcolor),
        };
        let usual = pair(tileset.tilewidth, tileset.tileheight);
        if image.is_empty() {
            let name = &tileset.name;
            self.warnings.insert(format!("Tiles that have no image file in the tileset `{name}`"));
            return (usual, None);
        }
        let whole = self.images.whole(beside(file, image), colour(transparent));
        let extent = whole
            .as_ref()
            .map_or(pair(tile.imagewidth, tile.imageheight), |whole| whole.size.as_dvec2());
        let (corner, size) = if tile.image.is_empty() {
            let (margin, spacing) = (f64::from(tileset.margin), f64::from(tileset.spacing));
            let columns = ((extent.x - margin + spacing) / (usual.x + spacing)).floor().max(1.0);
            let cell = DVec2::new(f64::from(id) % columns, (f64::from(id) / columns).floor());
            (cell * (usual + spacing) + margin, usual)
        } else if tile.width > 0 && tile.height > 0 {
            (pair(tile.x, tile.y), pair(tile.width, tile.height))
        } else {
            (DVec2::ZERO, if extent.min_element() > 0.0 { extent } else { usual })
        };
        let Some(whole) = whole else { return (size, None) };
        let picture = whole.part(corner, size);
        if picture.is_none() {
            let name = &tileset.name;
            self.warnings.insert(format!("Tiles that the tileset `{name}` does not have"));
        }
        (size, picture)
    }

    /// An object of the map in `file`.
    pub fn object(
        &mut self,
        written: format::Object,
        numbering: &Numbering,
        file: &Path,
    ) -> Result<Object, PlanError> {
        let own_tile = written.gid;
        let PendingObject { mut object, tile } = self.with_template(written, file)?;
        object.tile = match tile.filter(|_| own_tile == 0) {
            Some((numbering, number)) => self.placed_tile(number, &numbering)?,
            None => self.placed_tile(own_tile, numbering)?,
        };
        // Older versions give a tile object no size of its own.
        if let Some(placed) = &object.tile {
            let is_missing = object.size.cmpeq(DVec2::ZERO);
            object.size = DVec2::select(is_missing, placed.tile.size, object.size);
        }
        Ok(object)
    }

    fn with_template(
        &mut self,
        written: format::Object,
        file: &Path,
    ) -> Result<PendingObject, PlanError> {
        if written.template.is_empty() {
            return Ok(PendingObject { object: overridden(None, written), tile: None });
        }
        let path = beside(file, &written.template);
        if !self.templates.contains_key(&path) {
            let format::Template { tileset, object } =
                open(&path, Some(Place { file, line: written.line }), self.read)?;
            let tile = Some((Rc::new(self.numbering(tileset, &path)?), object.gid));
            // As in Tiled, a template has no template of its own.
            let template = PendingObject { object: overridden(None, object), tile };
            self.templates.insert(path.clone(), template);
        }
        let PendingObject { object, tile } = &self.templates[&path];
        Ok(PendingObject { object: overridden(Some(object), written), tile: tile.clone() })
    }
}

/// An object that takes from its template whatever it does not give itself.
fn overridden(template: Option<&Object>, own: format::Object) -> Object {
    let points = |points: Vec<format::Point>| {
        points.iter().map(|point| DVec2::new(point.x, point.y)).collect()
    };
    let flagged = [
        (own.point, Shape::Point),
        (own.ellipse, Shape::Ellipse),
        (own.capsule, Shape::Capsule),
        (own.text.is_some(), Shape::Text),
    ];
    let shape = (own.polygon.map(points).map(Shape::Polygon))
        .or(own.polyline.map(points).map(Shape::Polyline))
        .or(flagged.into_iter().find_map(|(is_it, shape)| is_it.then_some(shape)))
        .or(template.map(|template| template.shape.clone()));
    let size = DVec2::new(own.width, own.height);
    let classes = [&own.class, &own.r#type].into_iter().chain(template.map(|it| &it.class));
    let inherited = template.into_iter().flat_map(|template| template.properties.iter().cloned());
    Object {
        number: own.id,
        name: first_given([&own.name].into_iter().chain(template.map(|it| &it.name))).to_owned(),
        class: first_given(classes).to_owned(),
        position: DVec2::new(own.x, own.y),
        size: template.filter(|_| size.min_element() <= 0.0).map_or(size, |it| it.size),
        rotation: own.rotation.or(template.map(|it| it.rotation)).unwrap_or(0.0),
        is_visible: own.visible.or(template.map(|it| it.is_visible)).unwrap_or(true),
        opacity: own.opacity.or(template.map(|it| it.opacity)).unwrap_or(1.0),
        shape: shape.unwrap_or(Shape::Rectangle),
        tile: None,
        properties: inherited.chain([Rc::new(own.properties)]).collect(),
    }
}

fn drawing(tileset: &format::Tileset) -> TileDrawing {
    let anchor = match tileset.objectalignment.as_str() {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => [0.0, 1.0],
    };
    TileDrawing {
        offset: DVec2::new(tileset.tileoffset.x, tileset.tileoffset.y),
        anchor: anchor.into(),
        fills_cell: tileset.tilerendersize == "grid",
        keeps_proportions: tileset.fillmode == "preserve-aspect-fit",
    }
}
