//! Flattens a map's layers, from the bottom up.

use glam::{DVec2, Vec4};
use tiled::{Color, Layer, LayerType, Map};

/// A layer, with the offset, tint, visibility and class that it inherits from its groups.
#[derive(Clone)]
pub struct FlatLayer<'a> {
    pub layer: Layer<'a>,
    /// The offset, in pixels.
    pub offset: DVec2,
    /// The factors for red, green, blue and opacity.
    pub tint: Vec4,
    pub is_visible: bool,
    /// The layer's own class, or that of the nearest group that has one.
    pub class: String,
}

pub fn flattened(map: &Map) -> Vec<FlatLayer<'_>> {
    let mut all = Vec::new();
    map.layers().for_each(|layer| add(layer, None, &mut all));
    all
}

fn add<'a>(layer: Layer<'a>, group: Option<&FlatLayer<'a>>, all: &mut Vec<FlatLayer<'a>>) {
    let colour = layer
        .tint_color
        .map_or(Vec4::ONE, |colour| Vec4::from_array(channels(colour).map(f32::from)) / 255.0);
    let mut flat = FlatLayer {
        layer,
        offset: DVec2::new(layer.offset_x.into(), layer.offset_y.into()),
        tint: colour * Vec4::ONE.with_w(layer.opacity),
        is_visible: layer.visible,
        class: layer.user_type.clone(),
    };
    if let Some(group) = group {
        flat.offset += group.offset;
        flat.tint *= group.tint;
        flat.is_visible &= group.is_visible;
        if flat.class.is_empty() {
            flat.class.clone_from(&group.class);
        }
    }
    match layer.layer_type() {
        LayerType::Group(group) => group.layers().for_each(|layer| add(layer, Some(&flat), all)),
        _ => all.push(flat),
    }
}

pub fn channels(colour: Color) -> [u8; 4] {
    [colour.red, colour.green, colour.blue, colour.alpha]
}
