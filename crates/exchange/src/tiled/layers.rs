//! The layers of a map from the bottom up, each with what its groups add to it.

use glam::{DVec2, Vec4};
use tiled::{Color, Layer, LayerType, Map};

#[derive(Clone)]
pub struct Placed<'a> {
    pub layer: Layer<'a>,
    /// In pixels.
    pub offset: DVec2,
    /// What red, green, blue and opacity are multiplied by.
    pub tint: Vec4,
    pub is_visible: bool,
    /// Its own class, or that of the nearest group that has one.
    pub class: String,
}

pub fn flattened(map: &Map) -> Vec<Placed<'_>> {
    let mut all = Vec::new();
    map.layers().for_each(|layer| add(layer, None, &mut all));
    all
}

fn add<'a>(layer: Layer<'a>, group: Option<&Placed<'a>>, all: &mut Vec<Placed<'a>>) {
    let colour = layer
        .tint_color
        .map_or(Vec4::ONE, |colour| Vec4::from_array(channels(colour).map(f32::from)) / 255.0);
    let mut placed = Placed {
        layer,
        offset: DVec2::new(layer.offset_x.into(), layer.offset_y.into()),
        tint: colour * Vec4::ONE.with_w(layer.opacity),
        is_visible: layer.visible,
        class: layer.user_type.clone(),
    };
    if let Some(group) = group {
        placed.offset += group.offset;
        placed.tint *= group.tint;
        placed.is_visible &= group.is_visible;
        if placed.class.is_empty() {
            placed.class.clone_from(&group.class);
        }
    }
    match layer.layer_type() {
        LayerType::Group(group) => group.layers().for_each(|layer| add(layer, Some(&placed), all)),
        _ => all.push(placed),
    }
}

pub fn channels(colour: Color) -> [u8; 4] {
    [colour.red, colour.green, colour.blue, colour.alpha]
}
