//! The colour of each surface. Every pattern is filtered by the size of a pixel, so none flickers.

use glam::{DVec2, Vec2, Vec3A, Vec3Swizzles};

use crate::camera::Projection;
use crate::shapes::{Capsule, Face, SUN};
use crate::{Material, Rgb, Scene, Texture};

/// The colours of a place. Their channels run from 0 to 1, as a screen shows them.
struct Palette {
    zenith: Vec3A,
    horizon: Vec3A,
    ground: Vec3A,
    /// At this distance, half of a thing's colour is lost in the haze. In metres.
    haze: f32,
}

const OUTDOORS: Palette =
    Palette { zenith: hex(0x6f9fd0), horizon: hex(0xdfe4e2), ground: hex(0x8b9a74), haze: 75.0 };
const INDOORS: Palette =
    Palette { zenith: hex(0x17161b), horizon: hex(0x2c2a30), ground: hex(0x857a6e), haze: 40.0 };
const STONE: Vec3A = hex(0xd8ccb8);
const WOOD: Vec3A = hex(0x9a6b43);
const WATER: Vec3A = hex(0x4d86ab);
const RING: Vec3A = hex(0xfff6d8);
/// The light of the sky alone, and what the sun adds to a surface that faces it.
const SKY_LIGHT: Vec3A = Vec3A::new(0.66, 0.69, 0.77);
const SUN_LIGHT: Vec3A = Vec3A::new(0.42, 0.38, 0.27);
/// The light on walls and figures where the sun does not reach. It is warmer than the sky's.
const FILL_LIGHT: Vec3A = Vec3A::new(0.79, 0.78, 0.8);

pub const fn hex(colour: u32) -> Vec3A {
    let [_, red, green, blue] = colour.to_be_bytes();
    rgb([red, green, blue])
}

pub const fn rgb([red, green, blue]: Rgb) -> Vec3A {
    Vec3A::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

#[inline]
pub fn ramp(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// The nearest whole number. `f32::round` is a slow call on x86-64, and this sum is not.
#[inline]
fn rounded(value: f32) -> f32 {
    const DROPS_FRACTIONS: f32 = 12_582_912.0;
    (value + DROPS_FRACTIONS) - DROPS_FRACTIONS
}

/// How much of a pixel is covered by lines at every whole number. They fade out where they crowd.
#[inline]
fn lines(at: f32, width: f32, pixel: f32) -> f32 {
    let (distance, blur) = ((at - rounded(at)).abs(), 1.5 * pixel + 1e-5);
    let covered = ((width + blur) / 2.0 - distance).min(width).min(blur) / blur;
    ramp(covered) * ramp(1.5 - 3.0 * blur)
}

/// What the marks do to one pixel of the ground.
#[derive(Clone, Copy, Default)]
pub struct Marked {
    pub shade: f32,
    pub ring: f32,
}

/// Gives the colours of one picture.
pub struct Shader<'a> {
    projection: &'a Projection,
    palette: &'static Palette,
    height: f32,
    /// The camera's position within its square of the grid.
    on_grid: Vec2,
    /// The ground's picture, the camera's position from its corner, and its texels for each metre.
    backdrop: Option<(&'a Texture, Vec2, f32)>,
    /// The square of the distance at which the haze is half.
    haze: f32,
    exposure: f32,
}

/// The ground along one row of pixels. The camera is level, so the whole row has one depth.
pub struct GroundRow {
    /// The colour of the sky, if the row is above the horizon.
    sky: Option<Vec3A>,
    /// The point at the left edge, relative to the camera.
    first: Vec2,
    /// The way to the next pixel of the row.
    across: Vec2,
    /// The way to the next row is `down + widening * x`.
    down: Vec2,
    widening: Vec2,
}

impl<'a> Shader<'a> {
    pub fn new(scene: &'a Scene, projection: &'a Projection) -> Self {
        let (eye, palette) =
            (scene.camera.eye, if scene.set.is_indoors { &INDOORS } else { &OUTDOORS });
        let backdrop = scene.set.backdrop.as_ref().map(|own| {
            let scale = f64::from(own.texture.width()) / own.width;
            (&own.texture, (eye.truncate() - own.at).as_vec2(), scale as f32)
        });
        // A high camera sees farther, so that a view from above stays clear.
        let haze = palette.haze + 4.0 * eye.z as f32;
        Self {
            projection,
            palette,
            height: eye.z as f32,
            on_grid: eye.truncate().rem_euclid(DVec2::ONE).as_vec2(),
            backdrop,
            haze: haze * haze,
            exposure: 255.0 * ramp(1.0 - scene.fade),
        }
    }

    #[inline]
    pub fn expose(&self, colour: Vec3A) -> [u8; 4] {
        // In this sum, the lowest byte of each float is its channel, rounded.
        let sum = colour.clamp(Vec3A::ZERO, Vec3A::ONE) * self.exposure + 8_388_608.0;
        let [red, green, blue] = sum.to_array().map(|channel| channel.to_bits() as u8);
        [red, green, blue, 255]
    }

    /// `offset` is the way from the camera, along the ground.
    #[inline]
    fn hazed(&self, colour: Vec3A, offset: Vec2) -> Vec3A {
        self.palette.horizon.lerp(colour, self.haze / (self.haze + offset.length_squared()))
    }

    pub fn ground_row(&self, y: f32) -> GroundRow {
        let Projection { per_x, per_y, size, .. } = *self.projection;
        let ray = self.projection.ray(0.0, y);
        let rise = self.projection.ray(size.x as f32 / 2.0, y).normalize().z;
        let sky = self.palette.horizon.lerp(self.palette.zenith, ramp(1.3 * rise / (rise + 0.25)));
        let (depth, shortening) = (-self.height / ray.z, per_y.z / ray.z);
        GroundRow {
            sky: (ray.z > -1e-6).then_some(sky),
            first: ray.xy() * depth,
            across: per_x.xy() * depth,
            down: (per_y.xy() - ray.xy() * shortening) * depth,
            widening: per_x.xy() * -shortening * depth,
        }
    }

    #[inline(always)]
    pub fn ground(
        &self,
        row: &GroundRow,
        x: f32,
        is_water: bool,
        in_shadow: bool,
        marked: Marked,
    ) -> Vec3A {
        if let Some(sky) = row.sky {
            return sky;
        }
        let offset = row.first + row.across * x;
        let (at, pixel) =
            (offset + self.on_grid, row.across.abs().max((row.down + row.widening * x).abs()));
        let grid = lines(at.x, 0.025, pixel.x).max(lines(at.y, 0.025, pixel.y));
        let mut colour = self.palette.ground * (1.0 + 0.14 * grid);
        if let Some((texture, corner, scale)) = self.backdrop {
            let texel = texture.sample((offset + corner) * scale, pixel.max_element() * scale);
            colour = colour * (1.0 - texel.w) + Vec3A::from_vec4(texel);
        }
        if is_water {
            colour = colour.lerp(WATER, 0.85);
        }
        let shade = if in_shadow { 1.0 + 0.3 * marked.shade } else { marked.shade };
        let lit = colour * (SKY_LIGHT + SUN_LIGHT * (SUN.z * (1.0 - shade)));
        self.hazed(lit.lerp(RING, marked.ring), offset)
    }

    #[inline]
    pub fn face(&self, face: &Face, x: f32, y: f32, nearness: f32) -> Vec3A {
        let (projection, depth) = (self.projection, 1.0 / nearness);
        let offset = projection.ray(x, y) * depth;
        let light = FILL_LIGHT * (0.86 + 0.07 * face.normal.y + 0.06 * face.normal.z)
            + SUN_LIGHT * face.normal.dot(SUN).max(0.0);
        let step = |per: Vec3A| (per - offset * per.dot(face.plane)) * depth;
        let (across, down) = (step(projection.per_x), step(projection.per_y));
        let ((along, start), height) = (face.along, offset.z + self.height);
        let (u, u_pixel) =
            (offset.dot(along) + start, across.dot(along).abs().max(down.dot(along).abs()));
        let (colour, joints) = match face.material {
            Material::Stone => {
                let (course, pixel) = (2.0 * height, 2.0 * across.z.abs().max(down.z.abs()));
                let staggered = u + 0.5 * rounded(course - 0.5);
                let upright = lines(staggered, 0.016, u_pixel) * ramp(1.5 - 4.5 * pixel);
                (STONE, upright.max(lines(course, 0.032, pixel)))
            }
            Material::Wood => (WOOD, lines(4.0 * u, 0.05, 4.0 * u_pixel)),
        };
        let joints = if face.normal.z == 0.0 { joints } else { 0.0 };
        let low = ramp(1.0 - height / 1.2);
        self.hazed(colour * light * (1.0 - 0.13 * joints - 0.14 * low * low), offset.xy())
    }

    #[inline]
    pub fn capsule(&self, capsule: &Capsule, x: f32, y: f32, nearness: f32) -> Vec3A {
        let offset = self.projection.ray(x, y) / nearness;
        let local = capsule.eye + capsule.to_local * offset;
        let outward = local - Vec3A::Z * local.z.max(0.0).min(capsule.length);
        let normal = capsule.to_local.transpose_mul_vec3a(outward);
        let normal = normal / normal.length_squared().sqrt();
        // A light at the camera keeps faces readable against the sun, and darkens every outline.
        let frontal = ramp(-normal.dot(offset) / offset.length_squared().sqrt());
        let light = FILL_LIGHT * (0.66 + 0.38 * frontal + 0.06 * normal.z)
            + SUN_LIGHT * (0.75 * ramp(0.75 * normal.dot(SUN) + 0.4));
        self.hazed(capsule.colour * light, offset.xy())
    }
}
