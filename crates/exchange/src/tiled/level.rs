//! A Tiled map with its tilesets, templates and images looked up. Every length is in pixels.

use std::rc::Rc;

use glam::{DAffine2, DMat2, DVec2, IVec2, Vec4};
use greenroom_model::Kind;

use super::format::{Properties, first_given};
use super::images::ImageRegion;
use super::update::LISTS;

/// An orthogonal map.
pub struct Level {
    /// The size of a cell.
    pub grid: DVec2,
    /// The size of the map, unless it is infinite.
    pub size: Option<DVec2>,
    pub background_colour: Option<[u8; 4]>,
    pub class: String,
    pub properties: Properties,
    /// The layers of all groups, from the bottom up.
    pub layers: Vec<Layer>,
}

impl Level {
    /// Every object, with its layer.
    pub fn objects(&self) -> impl Iterator<Item = (&Object, &LayerStyle)> {
        self.layers.iter().flat_map(|layer| {
            let objects = match &layer.content {
                Content::Objects(objects) => objects.as_slice(),
                Content::Tiles(_) | Content::Image(_) => &[],
            };
            objects.iter().map(|object| (object, &layer.style))
        })
    }
}

/// A layer that is not a group.
pub struct Layer {
    pub style: LayerStyle,
    pub content: Content,
}

/// A layer's name, with the offset, tint, visibility and class that it inherits from its groups.
#[derive(Clone)]
pub struct LayerStyle {
    pub name: String,
    pub offset: DVec2,
    /// The factors for red, green, blue and opacity.
    pub tint: Vec4,
    pub is_visible: bool,
    /// The layer's own class, or that of the nearest group that has one.
    pub class: String,
}

/// What a layer holds, in the order in which Tiled draws it.
pub enum Content {
    Tiles(Vec<Cell>),
    Objects(Vec<Object>),
    Image(Option<ImageRegion>),
}

/// A cell of a tile layer that is not empty.
pub struct Cell {
    pub at: IVec2,
    pub tile: Rc<PlacedTile>,
}

impl Cell {
    /// The transform from the tile's own pixels to the map's. A tile stands on the bottom left
    /// corner of its cell.
    pub fn tile_frame(&self, grid: DVec2, layer: &LayerStyle) -> DAffine2 {
        let tile = &self.tile.tile;
        let size = if tile.drawing.fills_cell { grid } else { tile.size };
        let foot = layer.offset + (self.at.as_dvec2() + DVec2::Y) * grid;
        DAffine2::from_translation(foot - DVec2::Y * size.y) * self.tile.frame_in(size)
    }
}

/// How a tileset's tiles are drawn.
#[derive(Clone, Copy)]
pub struct TileDrawing {
    pub offset: DVec2,
    /// The point of a tile object's box that its position refers to, from 0 to 1 on each axis.
    pub anchor: DVec2,
    /// A tile in a layer is scaled to the size of a cell.
    pub fills_cell: bool,
    /// A tile that is scaled keeps its proportions.
    pub keeps_proportions: bool,
}

/// A tile of a tileset.
pub struct Tile {
    pub size: DVec2,
    pub drawing: TileDrawing,
    /// `None` if the tile's image cannot be read.
    pub picture: Option<ImageRegion>,
    pub class: String,
    pub properties: Rc<Properties>,
    /// The collision shapes, in the tile's own pixels.
    pub shapes: Vec<Object>,
}

/// A tile, and how it is flipped. Tiled rotates a tile by flipping it.
pub struct PlacedTile {
    pub tile: Rc<Tile>,
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
}

impl PlacedTile {
    fn scale_in(&self, size: DVec2) -> DVec2 {
        let scale = size / self.tile.size.max(DVec2::ONE);
        if self.tile.drawing.keeps_proportions { DVec2::splat(scale.min_element()) } else { scale }
    }

    /// The tileset's offset, which grows with a tile that is drawn in a box of this size.
    pub fn offset_in(&self, size: DVec2) -> DVec2 {
        self.tile.drawing.offset * self.scale_in(size)
    }

    /// The transform from the tile's own pixels to a box of this size.
    pub fn frame_in(&self, size: DVec2) -> DAffine2 {
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let mut flip = DMat2::from_diagonal(DVec2::new(sign(self.horizontal), sign(self.vertical)));
        let mut centre = size / 2.0 + self.offset_in(size);
        // The diagonal flip comes first, and leaves the bottom left corner where it was.
        if self.diagonal {
            flip *= DMat2::from_cols(DVec2::Y, DVec2::X);
            centre += (size.y - size.x) / 2.0;
        }
        DAffine2::from_mat2_translation(flip * DMat2::from_diagonal(self.scale_in(size)), centre)
            * DAffine2::from_translation(-self.tile.size / 2.0)
    }
}

/// An object, with all that it takes from its template.
#[derive(Clone)]
pub struct Object {
    /// Tiled's id for the object.
    pub number: u32,
    pub name: String,
    /// The object's own class, or its template's.
    pub class: String,
    pub position: DVec2,
    pub size: DVec2,
    /// Degrees clockwise about `position`.
    pub rotation: f64,
    pub is_visible: bool,
    pub opacity: f64,
    pub shape: Shape,
    pub tile: Option<Rc<PlacedTile>>,
    /// The template's properties, if there is one, and then the object's own.
    pub properties: Vec<Rc<Properties>>,
}

/// The shape of an object. A tile is a rectangle.
#[derive(Clone)]
pub enum Shape {
    Rectangle,
    Point,
    Ellipse,
    Capsule,
    /// A rectangle with words in it.
    Text,
    Polygon(Rc<[DVec2]>),
    Polyline(Rc<[DVec2]>),
}

impl Object {
    /// A plain rectangle at the origin.
    pub fn rectangle(size: DVec2) -> Self {
        Self {
            number: 0,
            name: String::new(),
            class: String::new(),
            position: DVec2::ZERO,
            size,
            rotation: 0.0,
            is_visible: true,
            opacity: 1.0,
            shape: Shape::Rectangle,
            tile: None,
            properties: Vec::new(),
        }
    }

    /// The object's own class, or its template's, or its tile's, or its layer's.
    pub fn class_in<'a>(&'a self, layer: &'a LayerStyle) -> &'a str {
        let tile = self.tile.as_ref().map(|placed| &placed.tile.class);
        first_given([&self.class].into_iter().chain(tile).chain([&layer.class]))
    }

    pub fn kind_in(&self, layer: &LayerStyle) -> Option<Kind> {
        kind_of(self.class_in(layer))
    }

    pub fn collision_shapes(&self) -> &[Object] {
        self.tile.as_ref().map_or(&[], |placed| &placed.tile.shapes)
    }

    /// Names the object in a message, as in "`Old Well` (object 5)".
    pub fn label(&self) -> String {
        match self.name.as_str() {
            "" => format!("(object {})", self.number),
            name => format!("`{name}` (object {})", self.number),
        }
    }
}

/// The kind of item that a class stands for.
pub fn kind_of(class: &str) -> Option<Kind> {
    LISTS.iter().map(|(kind, _)| *kind).find(|kind| kind.word().eq_ignore_ascii_case(class.trim()))
}
