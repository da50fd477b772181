//! Lists what the visible layers show as sprites, from the bottom up.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DAffine2, DMat2, DVec2, IVec2, UVec2, Vec4};
use image::RgbaImage;
use tiled::{
    ChunkData, LayerTile, LayerType, Map, RenderOrder, TileLayer, TileRenderSize, Tileset,
};

use super::layers::{FlatLayer, channels};
use super::objects::{class_of, kind_of};
use super::{Reader, shapes};

/// The limit on the decoded size of all of a map's images.
const MAX_IMAGE_BYTES: u64 = 512 << 20;

/// An image file, and the colour that is transparent in it.
type ImageKey = (PathBuf, Option<[u8; 4]>);

/// A rectangle of an image.
#[derive(Clone)]
pub struct ImageRegion {
    pub image: Rc<RgbaImage>,
    pub corner: UVec2,
    pub size: UVec2,
}

/// A part of an image, placed on the map.
pub struct Sprite {
    pub region: ImageRegion,
    /// The transform from the region's unit square to pixels of the map.
    pub frame: DAffine2,
    pub tint: Vec4,
}

/// Produces a map's sprites, and caches their images.
pub struct Sprites<'a> {
    read: Reader<'a>,
    images: HashMap<ImageKey, Option<Rc<RgbaImage>>>,
    regions: HashMap<(*const Tileset, u32), Option<ImageRegion>>,
    room: u64,
    /// Descriptions of what could not be painted.
    pub warnings: Vec<String>,
}

impl<'a> Sprites<'a> {
    pub fn new(read: Reader<'a>) -> Self {
        Self {
            read,
            images: HashMap::new(),
            regions: HashMap::new(),
            room: MAX_IMAGE_BYTES,
            warnings: Vec::new(),
        }
    }

    pub fn visit(&mut self, map: &Map, layers: &[FlatLayer<'_>], visit: &mut dyn FnMut(Sprite)) {
        let grid = UVec2::new(map.tile_width, map.tile_height).as_dvec2();
        for flat in layers.iter().filter(|flat| flat.is_visible) {
            let tint = flat.tint;
            match flat.layer.layer_type() {
                LayerType::Tiles(layer) => {
                    for (cell, tile) in cells(&layer, map.render_order) {
                        let tileset = tile.get_tileset();
                        let Some(region) = self.tile(tileset, tile.id()) else { continue };
                        let own = region.size.as_dvec2();
                        let own = if tile.flip_d { DVec2::new(own.y, own.x) } else { own };
                        let size = if tileset.tile_render_size == TileRenderSize::Grid {
                            grid
                        } else {
                            own
                        };
                        // A tile stands on the bottom left corner of its cell.
                        let foot =
                            flat.offset + (cell.as_dvec2() + DVec2::Y) * grid + offset(tileset);
                        let spot = DAffine2::from_translation(foot - DVec2::Y * size.y)
                            * DAffine2::from_scale(size);
                        visit(Sprite {
                            region,
                            frame: spot * flips(tile.flip_h, tile.flip_v, tile.flip_d),
                            tint,
                        });
                    }
                }
                LayerType::Image(layer) => {
                    let Some(region) = layer.image.as_ref().and_then(|image| self.whole(image))
                    else {
                        continue;
                    };
                    if layer.repeat_x || layer.repeat_y {
                        self.warnings
                            .push(format!("The repeats of the image layer `{}`", flat.layer.name));
                    }
                    let frame = DAffine2::from_translation(flat.offset)
                        * DAffine2::from_scale(region.size.as_dvec2());
                    visit(Sprite { region, frame, tint });
                }
                LayerType::Objects(layer) => {
                    let is_scenery = |object: &tiled::Object<'_>| {
                        object.visible && kind_of(&class_of(object, flat)).is_none()
                    };
                    let mut scenery: Vec<_> = layer.objects().filter(is_scenery).collect();
                    if layer.draw_order == tiled::DrawOrder::TopDown {
                        scenery.sort_by(|one, other| one.y.total_cmp(&other.y));
                    }
                    for (object, tile) in
                        scenery.iter().filter_map(|object| Some((object, object.get_tile()?)))
                    {
                        let Some(region) = self.tile(tile.get_tileset(), tile.id()) else {
                            continue;
                        };
                        let spot = shapes::frame(object, flat.offset + offset(tile.get_tileset()))
                            * DAffine2::from_scale(shapes::size(object));
                        let tint = tint * Vec4::ONE.with_w(object.opacity);
                        visit(Sprite {
                            region,
                            frame: spot * flips(tile.flip_h, tile.flip_v, false),
                            tint,
                        });
                    }
                }
                LayerType::Group(_) => {}
            }
        }
    }

    fn tile(&mut self, tileset: &Tileset, id: u32) -> Option<ImageRegion> {
        let key = (std::ptr::from_ref(tileset), id);
        if let Some(known) = self.regions.get(&key) {
            return known.clone();
        }
        let tile = tileset.get_tile(id);
        let own = tile.as_ref().and_then(|tile| tile.image.as_ref());
        let whole = own.or(tileset.image.as_ref()).map(|image| self.whole(image));
        let region = whole.clone().flatten().and_then(|whole| {
            let part = tile
                .as_ref()
                .and_then(|tile| tile.image_rect)
                .filter(|part| part.width > 0 && part.height > 0);
            let [corner, size] = match part {
                Some(part) => [[part.x, part.y], [part.width, part.height]]
                    .map(|pair| DVec2::from(pair.map(f64::from))),
                None if own.is_some() => return Some(whole),
                None => {
                    let size = UVec2::new(tileset.tile_width, tileset.tile_height).as_dvec2();
                    let (margin, spacing) = (f64::from(tileset.margin), f64::from(tileset.spacing));
                    let columns = ((f64::from(whole.size.x) - margin + spacing)
                        / (size.x + spacing))
                        .floor()
                        .max(1.0);
                    let cell =
                        DVec2::new(f64::from(id) % columns, (f64::from(id) / columns).floor());
                    [cell * (size + spacing) + margin, size]
                }
            };
            let fits =
                corner.min_element() >= 0.0 && (corner + size).cmple(whole.size.as_dvec2()).all();
            fits.then(|| ImageRegion { corner: corner.as_uvec2(), size: size.as_uvec2(), ..whole })
        });
        if region.is_none() && !matches!(whole, Some(None)) {
            self.warnings.push(format!("Tiles that the tileset `{}` does not have", tileset.name));
        }
        self.regions.insert(key, region.clone());
        region
    }

    fn whole(&mut self, image: &tiled::Image) -> Option<ImageRegion> {
        let key = (image.source.clone(), image.transparent_colour.map(channels));
        if !self.images.contains_key(&key) {
            let decoded = self
                .decode(image)
                .map_err(|cause| self.warnings.push(format!("An image: {cause}")));
            self.images.insert(key.clone(), decoded.ok().map(Rc::new));
        }
        let image = self.images[&key].clone()?;
        Some(ImageRegion { corner: UVec2::ZERO, size: image.dimensions().into(), image })
    }

    fn decode(&mut self, image: &tiled::Image) -> Result<RgbaImage, String> {
        let (bytes, name) = ((self.read)(&image.source)?, image.source.display());
        let unreadable =
            |cause: image::ImageError| format!("{name} cannot be read as PNG or JPEG: {cause}");
        let reader = || {
            image::ImageReader::new(Cursor::new(&bytes))
                .with_guessed_format()
                .map_err(image::ImageError::from)
        };
        let (width, height) =
            reader().and_then(|reader| reader.into_dimensions()).map_err(unreadable)?;
        let left = self.room.checked_sub((u64::from(width) * u64::from(height)).saturating_mul(4));
        self.room = left
            .ok_or(format!("{name} would take the images beyond {} MB", MAX_IMAGE_BYTES >> 20))?;
        let mut decoded =
            reader().and_then(|reader| reader.decode()).map_err(unreadable)?.into_rgba8();
        if let Some(clear) = image.transparent_colour.map(channels) {
            decoded
                .pixels_mut()
                .filter(|pixel| pixel.0[..3] == clear[..3])
                .for_each(|pixel| pixel.0[3] = 0);
        }
        Ok(decoded)
    }
}

fn offset(tileset: &Tileset) -> DVec2 {
    IVec2::new(tileset.offset_x, tileset.offset_y).as_dvec2()
}

/// The transform that flips the unit square. The diagonal flip comes first.
fn flips(horizontal: bool, vertical: bool, diagonal: bool) -> DAffine2 {
    let swap = if diagonal { DMat2::from_cols(DVec2::Y, DVec2::X) } else { DMat2::IDENTITY };
    let mirrored = DVec2::new(horizontal.into(), vertical.into());
    DAffine2::from_mat2_translation(DMat2::from_diagonal(1.0 - 2.0 * mirrored) * swap, mirrored)
}

/// A layer's tiles in the order in which Tiled draws them, which matters where tiles overlap.
fn cells<'a>(
    layer: &TileLayer<'a>,
    order: RenderOrder,
) -> impl Iterator<Item = (IVec2, LayerTile<'a>)> {
    let block = |corner: IVec2, size: UVec2| {
        (0..size.y)
            .flat_map(move |y| (0..size.x).map(move |x| corner + UVec2::new(x, y).as_ivec2()))
    };
    let mut cells: Vec<IVec2> = match layer {
        TileLayer::Finite(layer) if layer.width() == 0 => Vec::new(),
        TileLayer::Finite(layer) => {
            block(IVec2::ZERO, UVec2::new(layer.width(), layer.height())).collect()
        }
        TileLayer::Infinite(layer) => {
            let size = UVec2::new(ChunkData::WIDTH, ChunkData::HEIGHT);
            layer
                .chunks()
                .flat_map(|(chunk, _)| block(IVec2::from(chunk) * size.as_ivec2(), size))
                .collect()
        }
    };
    let [x, y] = match order {
        RenderOrder::RightDown => [1, 1],
        RenderOrder::RightUp => [1, -1],
        RenderOrder::LeftDown => [-1, 1],
        RenderOrder::LeftUp => [-1, -1],
    };
    cells.sort_by_key(|cell| (cell.y * y, cell.x * x));
    cells.into_iter().filter_map(move |cell| Some((cell, layer.get_tile(cell.x, cell.y)?)))
}
