//! Checks a file and rewrites it for the `tiled` crate. Line numbers are preserved.
//!
//! Every file is therefore parsed twice. The crate has no limits to set, and the bytes that it is
//! given are the only place to guard it:
//! - The crate unpacks any amount of tile data, and does not check the number of tiles.
//! - The crate allocates every tile that a tileset claims, so a damaged file can exhaust memory.
//! - The crate refuses older files, such as a map with no `version` or with tiles as XML elements.
//!
//! Tile data is handed on uncompressed, so that it is unpacked only once.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use quick_xml::events::{BytesStart, Event};

const MAX_DEPTH: usize = 64;
/// The limit on cells in all the layers of a map together.
const MAX_CELLS: u64 = 1 << 24;
/// The crate stores a chunk of any size as at least this many.
const CHUNK_CELLS: u64 = 256;
const MAX_CHUNK_OFFSET: u64 = 1 << 24;
/// The flag that rotates a tile of a hexagonal map. Other maps may have it left over.
const HEXAGONAL_TURN: u32 = 1 << 28;

/// Returns the rewritten text, or an error with its line number.
pub fn normalised(text: &str, is_map: bool) -> Result<String, (usize, String)> {
    if text.trim_start().starts_with('{') {
        return Err((1, "this is JSON; save it from Tiled as XML (.tmx, .tsx or .tx)".into()));
    }
    let mut reader = quick_xml::Reader::from_str(text);
    let mut writer = Normaliser { is_map, ..Normaliser::default() };
    loop {
        let start = reader.buffer_position();
        let event = reader.read_event();
        let source = text.get(start..reader.buffer_position()).unwrap_or_default();
        let outcome = match event {
            Ok(Event::Eof) if writer.depth > 0 => {
                Err("the file ends too soon, so it may have been cut short".into())
            }
            Ok(Event::Eof) => return Ok(writer.text),
            Ok(event) => writer.take(event, source),
            Err(error) => Err(error.to_string()),
        };
        let line = || {
            1 + text.as_bytes()[..start.min(text.len())]
                .iter()
                .filter(|byte| **byte == b'\n')
                .count()
        };
        outcome.map_err(|cause| (line(), cause))?;
    }
}

#[derive(Default)]
struct Normaliser {
    is_map: bool,
    text: String,
    depth: usize,
    /// The depth of the current external tileset. The crate would mistake its end tag for the
    /// map's.
    external: Option<usize>,
    /// The name of the current tile layer.
    layer: String,
    is_infinite: bool,
    /// The number of cells that the current layer or chunk should have.
    cells: u64,
    all_cells: u64,
    data: Option<TileData>,
}

/// The tiles of a layer or chunk, as far as they have been read.
#[derive(Default)]
struct TileData {
    encoding: String,
    compression: String,
    text: String,
    listed: Vec<u32>,
    /// The number of line breaks in the data. These are written after the data.
    breaks: usize,
}

struct Tag(Vec<(String, String)>);

impl Tag {
    fn read(tag: &BytesStart<'_>) -> Result<Self, String> {
        let pairs = tag.attributes().map(|attribute| {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            Ok((text(attribute.key.as_ref()), text(&attribute.value)))
        });
        pairs.collect::<Result<_, _>>().map(Self)
    }

    fn get(&self, key: &str) -> &str {
        self.0.iter().find(|(other, _)| other == key).map_or("", |(_, value)| value)
    }

    fn number<T: std::str::FromStr>(&self, key: &str) -> Result<T, String> {
        let text = self.get(key);
        text.parse().map_err(|_| format!("`{key}` should be a whole number, but is `{text}`"))
    }

    fn area(&self) -> Result<u64, String> {
        Ok(u64::from(self.number::<u32>("width")?) * u64::from(self.number::<u32>("height")?))
    }

    fn remove(&mut self, key: &str) {
        self.0.retain(|(other, _)| other != key);
    }

    fn set(&mut self, key: &str, value: &str) {
        self.remove(key);
        self.0.push((key.to_owned(), value.to_owned()));
    }
}

impl Normaliser {
    fn take(&mut self, event: Event<'_>, source: &str) -> Result<(), String> {
        let name = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
        match (&event, &mut self.data) {
            (Event::Start(tag) | Event::Empty(tag), _) => {
                let name = name(tag.local_name().as_ref());
                self.open(&name, Tag::read(tag)?, source)?;
                if matches!(event, Event::Empty(_)) {
                    self.close(&name)?;
                }
            }
            (Event::End(tag), _) => self.close(&name(tag.local_name().as_ref()))?,
            (Event::Text(text), Some(data)) => data.read(text),
            (Event::CData(text), Some(data)) => data.read(text),
            (Event::Text(text), None) => self.text.push_str(&name(text)),
            (Event::CData(text), None) => self.text.extend(["<![CDATA[", &name(text), "]]>"]),
            _ => self.text.extend(source.matches('\n')),
        }
        Ok(())
    }

    fn open(&mut self, name: &str, mut tag: Tag, source: &str) -> Result<(), String> {
        self.depth += 1;
        match (name, &mut self.data) {
            _ if self.depth > MAX_DEPTH => return Err("this is nested too deeply".into()),
            _ if self.external.is_some() => return Ok(()),
            ("tile", Some(data)) => {
                data.listed.push(if tag.get("gid").is_empty() { 0 } else { tag.number("gid")? });
                return Ok(());
            }
            ("map", _) => {
                self.is_infinite = tag.get("infinite") == "1";
                if tag.get("version").is_empty() {
                    tag.set("version", "1.0");
                }
            }
            ("layer", _) => {
                self.layer = tag.get("name").to_owned();
                self.cells = tag.area()?;
            }
            ("data", _) => {
                let (encoding, compression) =
                    (tag.get("encoding").into(), tag.get("compression").into());
                self.data = Some(TileData { encoding, compression, ..TileData::default() });
                tag = Tag(vec![("encoding".into(), "base64".into())]);
            }
            ("chunk", Some(data)) => {
                self.text.extend(std::iter::repeat_n('\n', std::mem::take(&mut data.breaks)));
                self.cells = tag.area()?;
                if [tag.number::<i64>("x")?, tag.number("y")?]
                    .iter()
                    .any(|at| at.unsigned_abs() > MAX_CHUNK_OFFSET)
                {
                    return Err("this chunk is too far from the origin".into());
                }
            }
            // The crate allocates every tile that `tilecount` claims. The importer uses the image's
            // size instead.
            ("tileset", _) if tag.get("source").is_empty() => {
                ["tilecount", "columns"].into_iter().for_each(|key| tag.set(key, "0"))
            }
            ("tileset", _) => self.external = Some(self.depth),
            ("image", _) if tag.get("source").is_empty() => {
                return Err("an embedded image cannot be read; save it as a separate file".into());
            }
            ("image", _) => {
                for key in ["width", "height"] {
                    if tag.get(key).is_empty() {
                        tag.set(key, "0");
                    }
                }
            }
            // Only a map's objects matter, and templates of other objects could form a cycle.
            ("object", _) if !self.is_map => tag.remove("template"),
            ("property", _) if tag.get("type") == "color" => tag.remove("type"),
            _ => {}
        }
        self.text.extend(["<", name]);
        let mut breaks = source.matches('\n').count();
        for (key, value) in &tag.0 {
            let value = if value.contains('"') {
                value.replace('"', "&quot;").into()
            } else {
                Cow::from(value)
            };
            breaks = breaks.saturating_sub(value.matches('\n').count());
            self.text.extend([" ", key, "=\"", &value, "\""]);
        }
        self.text.extend(std::iter::repeat_n('\n', breaks));
        self.text.push_str(if self.external.is_some() { "/>" } else { ">" });
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<(), String> {
        self.depth = self.depth.saturating_sub(1);
        if let Some(external) = self.external {
            self.external = (self.depth >= external).then_some(external);
            return Ok(());
        }
        let holder = if self.is_infinite { "chunk" } else { "data" };
        match &mut self.data {
            Some(_) if name == "tile" => return Ok(()),
            Some(data) if name == holder => {
                self.all_cells = self.all_cells.saturating_add(self.cells.max(CHUNK_CELLS));
                if self.all_cells > MAX_CELLS {
                    return Err(format!("the layers have more than {MAX_CELLS} cells in all"));
                }
                let tiles = data
                    .tiles(self.cells)
                    .map_err(|cause| format!("the layer `{}`: {cause}", self.layer))?;
                let bytes =
                    tiles.into_iter().flat_map(|tile| (tile & !HEXAGONAL_TURN).to_le_bytes());
                STANDARD.encode_string(Vec::from_iter(bytes), &mut self.text);
            }
            _ => {}
        }
        self.text.extend(["</", name, ">"]);
        if let Some(data) = self.data.take_if(|_| name == "data") {
            self.text.extend(std::iter::repeat_n('\n', data.breaks));
        }
        Ok(())
    }
}

impl TileData {
    fn read(&mut self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        self.breaks += text.matches('\n').count();
        self.text.extend(text.replace("&#13;", "").split_whitespace());
    }

    fn tiles(&mut self, wanted: u64) -> Result<Vec<u32>, String> {
        let text = std::mem::take(&mut self.text);
        let number =
            |text: &str| text.parse().map_err(|_| format!("`{text}` is not a tile's number"));
        let tiles = match self.encoding.as_str() {
            "" => std::mem::take(&mut self.listed),
            "csv" => text.split_terminator(',').map(number).collect::<Result<_, _>>()?,
            "base64" => {
                let bytes = self
                    .unpacked(&text, wanted * 4 + 4)
                    .map_err(|cause| format!("its tiles cannot be unpacked: {cause}"))?;
                bytes.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect()
            }
            other => return Err(format!("`{other}` is not one of Tiled's encodings")),
        };
        match (tiles.len() as u64).cmp(&wanted) {
            std::cmp::Ordering::Equal => Ok(tiles),
            std::cmp::Ordering::Less => {
                Err(format!("it has only {} of its {wanted} tiles", tiles.len()))
            }
            std::cmp::Ordering::Greater => Err(format!("it has more than its {wanted} tiles")),
        }
    }

    fn unpacked(&self, text: &str, most: u64) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let packed = STANDARD.decode(text)?;
        let reader: Box<dyn Read> = match self.compression.as_str() {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
            other => {
                return Err(format!("`{other}` is not one of Tiled's compression methods").into());
            }
        };
        let mut bytes = Vec::new();
        reader.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
