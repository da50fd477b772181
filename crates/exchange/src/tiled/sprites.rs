//! Lists what the visible layers show as sprites, from the bottom up.

use glam::{DAffine2, Vec4};

use super::images::ImageRegion;
use super::level::{Content, Layer, LayerStyle, Level, Object};
use super::shapes;

/// A part of an image, placed on the map.
pub struct Sprite<'a> {
    pub region: &'a ImageRegion,
    /// The transform from the region's unit square to pixels of the map.
    pub frame: DAffine2,
    pub tint: Vec4,
}

/// Whether an object is painted. One that becomes an item of the map is not.
pub fn is_painted(object: &Object, layer: &LayerStyle) -> bool {
    let has_picture = object.tile.as_ref().is_some_and(|placed| placed.tile.picture.is_some());
    has_picture && layer.is_visible && object.is_visible && object.kind_in(layer).is_none()
}

pub fn visit(level: &Level, visit: &mut dyn FnMut(Sprite<'_>)) {
    let mut show = |region: &Option<ImageRegion>, frame: DAffine2, tint| {
        if let Some(region) = region {
            let frame = frame * DAffine2::from_scale(region.size.as_dvec2());
            visit(Sprite { region, frame, tint });
        }
    };
    for Layer { style, content } in level.layers.iter().filter(|layer| layer.style.is_visible) {
        match content {
            Content::Tiles(cells) => {
                for cell in cells {
                    show(&cell.tile.tile.picture, cell.tile_frame(level.grid, style), style.tint);
                }
            }
            Content::Image(image) => {
                show(image, DAffine2::from_translation(style.offset), style.tint);
            }
            Content::Objects(objects) => {
                for object in objects.iter().filter(|object| is_painted(object, style)) {
                    let Some(placed) = &object.tile else { continue };
                    let tint = style.tint * Vec4::ONE.with_w(object.opacity as f32);
                    show(&placed.tile.picture, shapes::tile_frame(object, style.offset), tint);
                }
            }
        }
    }
}
