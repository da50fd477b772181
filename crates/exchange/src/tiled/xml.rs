//! Reads Tiled's XML format into the types of `format`.

use std::str::FromStr;

use roxmltree::{Document, Error, Node, ParsingOptions};
use serde::de::IgnoredAny;

use super::files::Fault;
use super::format::{
    Chunk, Class, Layer, LayerKind, Line, Map, Object, Point, Properties, PropertyValue, Template,
    Tile, TileData, Tileset,
};
use super::json::ListOr;
use super::limits::{MAX_ATTRIBUTES, MAX_DEPTH, MAX_XML_NODES, too_deep};

type Result<T> = std::result::Result<T, Fault>;

/// Parses a text, and calls `read` with its root element.
pub fn parse<T>(text: &str, read: impl FnOnce(Element<'_>) -> Result<T>) -> Result<T> {
    let breaks = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    if text.split('<').any(|tag| attribute_count(tag) > MAX_ATTRIBUTES) {
        let cause = format!("one of its elements has more than {MAX_ATTRIBUTES} attributes");
        return Err(Fault { line: None, cause });
    }
    // Old maps name a DTD. Tiled never declares entities, which can grow without bound.
    let allow_dtd = !text.contains("<!ENTITY");
    let options = ParsingOptions { allow_dtd, nodes_limit: MAX_XML_NODES, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| match error {
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream | Error::NoRootNode => {
            Fault { line: Some(text.lines().count().max(1)), cause: Fault::CUT_SHORT.into() }
        }
        Error::NodesLimitReached => Fault {
            line: None,
            cause: format!(
                "it has more than {MAX_XML_NODES} XML elements and texts; save its tile layers as \
                 CSV or Base64"
            ),
        },
        error => Fault {
            line: Some(error.pos().row as usize),
            cause: format!("this is not XML that Tiled writes: {error}"),
        },
    })?;
    read(Element { node: document.root_element(), breaks: &breaks })
}

/// Counts the attributes in the text that follows a `<`.
fn attribute_count(mut tag: &str) -> usize {
    let mut count = 0;
    while let Some(start) = tag.find(['"', '\'', '>', '!'])
        && let (quote @ ("\"" | "'"), value) = tag[start..].split_at(1)
        && let Some((_, rest)) = value.split_once(quote)
    {
        (tag, count) = (rest, count + 1);
    }
    count
}

/// An XML element that knows its line.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    /// The position of each line break in the file.
    breaks: &'a [usize],
}

impl<'a> Element<'a> {
    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    fn line(self) -> Line {
        Some(1 + self.breaks.partition_point(|at| *at < self.node.range().start))
    }

    fn fault(self, cause: String) -> Fault {
        Fault { line: self.line(), cause }
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.elements().filter(move |child| child.name() == name)
    }

    fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// The text between the element's tags.
    fn content(self) -> String {
        self.node.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }

    fn text(self, key: &str) -> String {
        self.node.attribute(key).unwrap_or_default().to_owned()
    }

    fn child_text(self, name: &str, key: &str) -> String {
        self.child(name).map(|child| child.text(key)).unwrap_or_default()
    }

    fn parsed<T>(
        self,
        key: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let text = self.node.attribute(key).map(str::trim).filter(|text| !text.is_empty());
        let wrong = |text| self.fault(format!("`{key}` should be {wanted}, but is `{text}`"));
        text.map(|text| parse(text).ok_or_else(|| wrong(text))).transpose()
    }

    fn whole<T: FromStr + Default>(self, key: &str) -> Result<T> {
        Ok(self.parsed(key, "a whole number", |text| text.parse().ok())?.unwrap_or_default())
    }

    fn number(self, key: &str) -> Result<Option<f64>> {
        self.parsed(key, "a number", finite)
    }

    fn pixels(self, key: &str) -> Result<f64> {
        Ok(self.number(key)?.unwrap_or_default())
    }

    fn flag(self, key: &str) -> Result<Option<bool>> {
        self.parsed(key, "0 or 1", |text| match text {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        })
    }

    pub fn map(self) -> Result<Map> {
        Ok(Map {
            orientation: self.text("orientation"),
            renderorder: self.text("renderorder"),
            width: self.whole("width")?,
            height: self.whole("height")?,
            tilewidth: self.whole("tilewidth")?,
            tileheight: self.whole("tileheight")?,
            infinite: self.flag("infinite")?.unwrap_or_default(),
            backgroundcolor: self.text("backgroundcolor"),
            class: self.text("class"),
            properties: self.properties(0)?,
            tilesets: self.all("tileset").map(Self::tileset).collect::<Result<_>>()?,
            layers: self.layers(0)?,
        })
    }

    pub fn tileset(self) -> Result<Tileset> {
        let offset = |key| self.child("tileoffset").map_or(Ok(0.0), |offset| offset.pixels(key));
        let tiles = self.all("tile").map(Self::tile).collect::<Result<_>>()?;
        Ok(Tileset {
            line: self.line(),
            firstgid: self.whole("firstgid")?,
            source: self.text("source"),
            name: self.text("name"),
            tilewidth: self.whole("tilewidth")?,
            tileheight: self.whole("tileheight")?,
            margin: self.whole("margin")?,
            spacing: self.whole("spacing")?,
            image: self.child_text("image", "source"),
            transparentcolor: self.child_text("image", "trans"),
            tileoffset: Point { x: offset("x")?, y: offset("y")? },
            objectalignment: self.text("objectalignment"),
            tilerendersize: self.text("tilerendersize"),
            fillmode: self.text("fillmode"),
            properties: self.properties(0)?,
            tiles: ListOr::List(tiles),
            tileproperties: Default::default(),
        })
    }

    fn tile(self) -> Result<Tile> {
        let image = |key| self.child("image").map_or(Ok(0), |image| image.whole(key));
        let shapes = self.child("objectgroup").map(|group| group.layer(LayerKind::ObjectGroup, 0));
        Ok(Tile {
            id: self.whole("id")?,
            class: self.text("class"),
            r#type: self.text("type"),
            image: self.child_text("image", "source"),
            imagewidth: image("width")?,
            imageheight: image("height")?,
            transparentcolor: self.child_text("image", "trans"),
            x: self.whole("x")?,
            y: self.whole("y")?,
            width: self.whole("width")?,
            height: self.whole("height")?,
            properties: self.properties(0)?,
            animation: self.child("animation").map(|_| IgnoredAny),
            objectgroup: shapes.transpose()?.map(Box::new),
        })
    }

    pub fn template(self) -> Result<Template> {
        let object = self.child("object").ok_or_else(|| self.fault("it has no object".into()))?;
        let tileset = self.child("tileset").map(Self::tileset).transpose()?;
        Ok(Template { tileset, object: object.object()? })
    }

    /// The classes of an `objecttypes.xml` file.
    pub fn object_types(self) -> Result<Vec<Class>> {
        let class = |class: Self| {
            let members = class
                .all("property")
                .map(|member| Ok((member.text("name"), member.value("default", 0)?)));
            let members = Properties(members.collect::<Result<_>>()?);
            Ok(Class { name: class.text("name"), members, use_as: Vec::new() })
        };
        self.all("objecttype").map(class).collect()
    }

    fn layers(self, depth: usize) -> Result<Vec<Layer>> {
        let layers = self.elements().filter_map(|child| {
            let kind = match child.name() {
                "layer" => LayerKind::TileLayer,
                "objectgroup" => LayerKind::ObjectGroup,
                "imagelayer" => LayerKind::ImageLayer,
                "group" => LayerKind::Group,
                _ => return None,
            };
            Some(child.layer(kind, depth))
        });
        layers.collect()
    }

    fn layer(self, kind: LayerKind, depth: usize) -> Result<Layer> {
        if depth > MAX_DEPTH {
            return Err(self.fault(too_deep()));
        }
        let (data, encoding) = (self.child("data"), self.child_text("data", "encoding"));
        let chunks = data.iter().flat_map(|data| data.all("chunk")).map(|chunk| {
            Ok(Chunk {
                x: chunk.whole("x")?,
                y: chunk.whole("y")?,
                width: chunk.whole("width")?,
                height: chunk.whole("height")?,
                data: chunk.tile_data(&encoding)?,
            })
        });
        Ok(Layer {
            line: self.line(),
            r#type: kind,
            name: self.text("name"),
            class: self.text("class"),
            properties: self.properties(0)?,
            visible: self.flag("visible")?,
            opacity: self.number("opacity")?,
            tintcolor: self.text("tintcolor"),
            mode: self.text("mode"),
            offsetx: self.pixels("offsetx")?,
            offsety: self.pixels("offsety")?,
            parallaxx: self.number("parallaxx")?,
            parallaxy: self.number("parallaxy")?,
            x: self.pixels("x")?,
            y: self.pixels("y")?,
            width: self.whole("width")?,
            height: self.whole("height")?,
            compression: self.child_text("data", "compression"),
            data: data.map(|data| data.tile_data(&encoding)).transpose()?,
            chunks: chunks.collect::<Result<_>>()?,
            encoding,
            draworder: self.text("draworder"),
            objects: self.all("object").map(Self::object).collect::<Result<_>>()?,
            image: self.child_text("image", "source"),
            transparentcolor: self.child_text("image", "trans"),
            repeatx: self.flag("repeatx")?.unwrap_or_default(),
            repeaty: self.flag("repeaty")?.unwrap_or_default(),
            layers: self.layers(depth + 1)?,
        })
    }

    fn tile_data(self, encoding: &str) -> Result<TileData> {
        if encoding.is_empty() {
            let numbers = self.all("tile").map(|tile| tile.whole("gid"));
            return numbers.collect::<Result<_>>().map(TileData::List);
        }
        Ok(TileData::Other(self.content()))
    }

    fn object(self) -> Result<Object> {
        let points = |name| self.child(name).map(Self::points).transpose();
        Ok(Object {
            line: self.line(),
            id: self.whole("id")?,
            template: self.text("template"),
            name: self.text("name"),
            class: self.text("class"),
            r#type: self.text("type"),
            x: self.pixels("x")?,
            y: self.pixels("y")?,
            width: self.pixels("width")?,
            height: self.pixels("height")?,
            rotation: self.number("rotation")?,
            visible: self.flag("visible")?,
            opacity: self.number("opacity")?,
            gid: self.whole("gid")?,
            point: self.child("point").is_some(),
            ellipse: self.child("ellipse").is_some(),
            capsule: self.child("capsule").is_some(),
            text: self.child("text").map(|_| IgnoredAny),
            polygon: points("polygon")?,
            polyline: points("polyline")?,
            properties: self.properties(0)?,
        })
    }

    fn points(self) -> Result<Vec<Point>> {
        let point = |text: &str| {
            let point = text
                .split_once(',')
                .and_then(|(x, y)| Some(Point { x: finite(x)?, y: finite(y)? }));
            point.ok_or_else(|| self.fault(format!("`{text}` is not a point")))
        };
        self.text("points").split_whitespace().map(point).collect()
    }

    fn properties(self, depth: usize) -> Result<Properties> {
        let all = self.all("properties").flat_map(|list| list.all("property"));
        let named = all.map(|each| Ok((each.text("name"), each.value("value", depth)?)));
        named.collect::<Result<_>>().map(Properties)
    }

    /// The value of a property, or of an item of a list. Text of several lines is not in the
    /// attribute `key`, but between the tags.
    fn value(self, key: &str, depth: usize) -> Result<PropertyValue> {
        if depth > MAX_DEPTH {
            return Err(self.fault(too_deep()));
        }
        let text = self.node.attribute(key).map_or_else(|| self.content(), str::to_owned);
        Ok(match (self.node.attribute("type").unwrap_or_default(), finite(&text)) {
            ("class", _) => PropertyValue::Class {
                class: self.text("propertytype"),
                members: self.properties(depth + 1)?,
            },
            ("list", _) => {
                let items = self.all("item").map(|item| item.value("value", depth + 1));
                PropertyValue::List(items.collect::<Result<_>>()?)
            }
            ("object", _) => PropertyValue::Object(self.whole(key)?),
            ("float", Some(number)) => PropertyValue::number(number),
            ("bool", Some(number)) => PropertyValue::Text((number != 0.0).to_string()),
            _ => PropertyValue::text(&text),
        })
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
