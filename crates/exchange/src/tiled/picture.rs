//! Paints the visible layers into one PNG.

use std::io::Cursor;

use glam::{DAffine2, DVec2, UVec2};
use image::{ImageFormat, RgbaImage};

use super::level::Level;
use super::shapes;
use super::sprites::{self, Sprite};
use crate::plan::{ImportPlan, ReportSection};

/// The longest side of the picture, in pixels. A larger map is scaled down.
const MAX_SIDE: f64 = 4096.0;
/// The limit on painted pixels. A pixel counts each time that it is painted.
const MAX_PIXELS_PAINTED: f64 = 64.0 * MAX_SIDE * MAX_SIDE;

/// The painted layers. `corner` and `width` are in pixels of the map.
pub struct Picture {
    pub png: Vec<u8>,
    pub corner: DVec2,
    pub width: f64,
}

/// Paints the layers. `None` if nothing is visible.
pub fn compose(level: &Level, plan: &mut ImportPlan) -> Result<Option<Picture>, String> {
    let (grid, mut extent, mut area) = (level.grid, None::<[DVec2; 2]>, 0.0);
    sprites::visit(level, &mut |sprite| {
        let [least, most] = bounds(sprite.frame);
        area += (most - least).element_product();
        extent = Some(extent.map_or([least, most], |[from, to]| [from.min(least), to.max(most)]));
    });
    let Some([mut least, mut most]) = extent else { return Ok(None) };
    if let Some(size) = level.size {
        (least, most) = (least.min(DVec2::ZERO), most.max(size));
    }
    // A quarter turn leaves a corner a hair beyond its pixel.
    [least, most] = [least, most].map(|corner| corner.map(shapes::rounded));
    let (corner, size) = (least.floor(), (most.ceil() - least.floor()).max(DVec2::ONE));
    // A tile is square on greenroom's map, whatever its shape in Tiled.
    let stretch = grid.max_element() / grid;
    let shrink = (MAX_SIDE / (size * stretch).max_element()).min(1.0);
    let pixels = (size * stretch * shrink).round().max(DVec2::ONE);
    if !(area.is_finite() && size.is_finite())
        || area * (pixels / size).element_product() > MAX_PIXELS_PAINTED
    {
        return Err("its layers are too large to paint; hide some of them".into());
    } else if shrink < 1.0 {
        plan.note(
            ReportSection::LeftOut,
            format!("The picture's full size: it is {} by {} pixels", pixels.x, pixels.y),
        );
    }
    let to_canvas = DAffine2::from_scale(pixels / size) * DAffine2::from_translation(-corner);
    let ground = level.background_colour.unwrap_or_default();
    let mut canvas = RgbaImage::from_pixel(pixels.x as u32, pixels.y as u32, ground.into());
    sprites::visit(level, &mut |sprite| paint(&mut canvas, &sprite, to_canvas * sprite.frame));
    let mut png = Cursor::new(Vec::new());
    canvas.write_to(&mut png, ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(Some(Picture { png: png.into_inner(), corner, width: size.x }))
}

fn bounds(frame: DAffine2) -> [DVec2; 2] {
    let corners =
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| frame.transform_point2(corner));
    shapes::bounds(&corners)
}

/// Each pixel takes the colour that lies under its centre.
fn paint(canvas: &mut RgbaImage, sprite: &Sprite<'_>, frame: DAffine2) {
    let (region, size) = (sprite.region, sprite.region.size.as_dvec2());
    let whole = UVec2::from(canvas.dimensions());
    let [from, to] = bounds(frame).map(|corner| (corner - 0.5).ceil().as_uvec2().min(whole));
    let back = DAffine2::from_scale(size) * frame.inverse();
    let tint = sprite.tint.to_array().map(|part| (part.clamp(0.0, 1.0) * 255.0).round() as u32);
    let (source, _) = region.image.as_raw().as_chunks::<4>();
    let (target, _) = canvas.as_chunks_mut::<4>();
    let (step, row) = (back.matrix2.x_axis, region.image.width() as usize);
    // A centre on a sprite's very edge may miss it by rounding.
    const SLACK: f64 = 1e-6;
    for y in from.y..to.y {
        let DVec2 { x: mut u, y: mut v } =
            back.transform_point2(UVec2::new(from.x, y).as_dvec2() + 0.5);
        for x in from.x..to.x {
            if u > -SLACK && v > -SLACK && u < size.x + SLACK && v < size.y + SLACK {
                let column = region.corner.x + (u as u32).min(region.size.x - 1);
                let line = region.corner.y + (v as u32).min(region.size.y - 1);
                blend(
                    &mut target[(y * whole.x + x) as usize],
                    source[line as usize * row + column as usize],
                    &tint,
                );
            }
            (u, v) = (u + step.x, v + step.y);
        }
    }
}

fn blend(under: &mut [u8; 4], over: [u8; 4], tint: &[u32; 4]) {
    if over[3] == 255 && *tint == [255; 4] {
        *under = over;
        return;
    }
    let cover = u32::from(over[3]) * tint[3];
    if cover == 0 {
        return;
    }
    let through = u32::from(under[3]) * (255 * 255 - cover) / 255;
    let all = cover + through;
    for part in 0..3 {
        let tinted = u32::from(over[part]) * tint[part] / 255;
        under[part] = ((tinted * cover + u32::from(under[part]) * through + all / 2) / all) as u8;
    }
    under[3] = ((all + 127) / 255) as u8;
}
