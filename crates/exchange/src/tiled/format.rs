//! What Tiled's files hold, with no reference followed yet. The types mirror Tiled's JSON format, so
//! serde reads that directly, and `xml` fills them from the XML format. Both skip whatever the import
//! has no use for, such as Wang sets.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::json::ListOr;

/// The line of a file on which something starts. Only XML gives one.
pub type Line = Option<usize>;

/// A `.tmx` or `.tmj` file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Map {
    pub orientation: String,
    pub renderorder: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub infinite: bool,
    pub backgroundcolor: String,
    pub class: String,
    pub properties: Properties,
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
}

/// A `.tsx` or `.tsj` file, a tileset inside a map, or a reference to a tileset's file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    #[serde(skip)]
    pub line: Line,
    pub firstgid: u32,
    pub source: String,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: String,
    pub transparentcolor: String,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub properties: Properties,
    /// Tiled 1.1 and older wrote the tiles by their ids.
    pub tiles: ListOr<Tile, BTreeMap<u32, Tile>>,
    /// Tiled 1.1 and older wrote the tiles' properties here.
    pub tileproperties: BTreeMap<u32, Properties>,
}

/// What a tileset says of one of its tiles.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    /// Tiled 1.9 wrote `class`, where other versions write `type`.
    pub class: String,
    pub r#type: String,
    pub image: String,
    pub imagewidth: u32,
    pub imageheight: u32,
    #[serde(skip)]
    pub transparentcolor: String,
    /// These four give the part of `image` that is the tile.
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    pub properties: Properties,
    pub animation: Option<IgnoredAny>,
    /// The tile's collision shapes.
    pub objectgroup: Option<Box<Layer>>,
}

/// The kinds of layer.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LayerKind {
    TileLayer,
    #[default]
    ObjectGroup,
    ImageLayer,
    Group,
}

/// A layer of any kind.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(skip)]
    pub line: Line,
    pub r#type: LayerKind,
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub visible: Option<bool>,
    pub opacity: Option<f64>,
    pub tintcolor: String,
    pub mode: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    /// Old files place a tile layer with these in cells, and an image layer in pixels.
    pub x: f64,
    pub y: f64,
    pub width: u32,
    pub height: u32,
    pub encoding: String,
    pub compression: String,
    pub data: Option<TileData>,
    pub chunks: Vec<Chunk>,
    pub draworder: String,
    pub objects: Vec<Object>,
    pub image: String,
    pub transparentcolor: String,
    pub repeatx: bool,
    pub repeaty: bool,
    pub layers: Vec<Layer>,
}

/// Tiles' numbers, or a text that encodes them.
pub type TileData = ListOr<u32, String>;

/// A rectangle of an infinite layer.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: TileData,
}

/// An object of a layer or a template, or a tile's collision shape.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    #[serde(skip)]
    pub line: Line,
    pub id: u32,
    pub template: String,
    pub name: String,
    /// Tiled 1.9 wrote `class`, where other versions write `type`.
    pub class: String,
    pub r#type: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: Option<f64>,
    pub visible: Option<bool>,
    pub opacity: Option<f64>,
    pub gid: u32,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub text: Option<IgnoredAny>,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub properties: Properties,
}

/// A position or an offset, in pixels.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A `.tx` or `.tj` file.
#[derive(Default, Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

/// Custom properties, by name.
#[derive(Clone, Default)]
pub struct Properties(pub BTreeMap<String, PropertyValue>);

/// The value of a custom property.
#[derive(Clone)]
pub enum PropertyValue {
    Text(String),
    /// The number of an object.
    Object(u32),
    List(Vec<PropertyValue>),
    /// The members that differ from the defaults of `class`. JSON does not name a member's class.
    Class {
        class: String,
        members: Properties,
    },
}

impl PropertyValue {
    /// A number with 15 significant digits, since Tiled may write 0.1 as 0.10000000000000001.
    pub fn number(number: f64) -> Self {
        Self::Text((format!("{number:.14e}").parse().unwrap_or(number) + 0.0).to_string())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.replace("\r\n", "\n"))
    }
}

/// A `.tiled-project` file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Project {
    pub property_types: Vec<Class>,
    /// Tiled 1.8 and older keep the classes of objects in this file.
    pub object_types_file: String,
}

/// A custom type. An enum has no members.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Class {
    pub name: String,
    #[serde(alias = "properties")]
    pub members: Properties,
    pub use_as: Vec<String>,
}

/// The first of some texts that is not blank.
pub fn first_given<'a>(texts: impl IntoIterator<Item = &'a String>) -> &'a str {
    texts.into_iter().find(|text| !text.trim().is_empty()).map_or("", String::as_str)
}

/// Reads `#RRGGBB` or `#AARRGGBB` as red, green, blue and opacity. Like Tiled, it ignores any other
/// text.
pub fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some([red, green, blue, 255]),
        8 => Some([red, green, blue, alpha]),
        _ => None,
    }
}
