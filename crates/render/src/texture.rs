//! A picture for the ground, with smaller copies for where it is far away.

use std::fmt;
use std::sync::Arc;

use glam::{U8Vec4, Vec2, Vec4};

/// A picture with a longer side than this is halved until it fits.
const LONGEST_SIDE: usize = 4096;

/// A decoded picture. A clone is cheap, and is equal to its original.
#[derive(Clone)]
pub struct Texture(Arc<[Level]>);

/// The picture at one size. Its colours are multiplied by their opacity.
struct Level {
    width: usize,
    height: usize,
    texels: Vec<[u8; 4]>,
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({} wide)", self.width())
    }
}

impl Texture {
    /// Decodes a PNG or a JPEG.
    pub fn decode(bytes: &[u8]) -> image::ImageResult<Self> {
        let image = image::load_from_memory(bytes)?.into_rgba8();
        let premultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
            [red, green, blue, 255]
                .map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8)
        };
        let whole = Level {
            width: image.width() as usize,
            height: image.height() as usize,
            texels: image.as_chunks().0.iter().map(premultiplied).collect(),
        };
        let levels = std::iter::successors(Some(whole), Level::halved);
        Ok(Self(levels.filter(|level| level.width.max(level.height) <= LONGEST_SIDE).collect()))
    }

    pub(crate) fn width(&self) -> u32 {
        self.0[0].width as u32
    }

    /// The colour and opacity at a point, for a pixel that is `pixel` wide. Both are in texels.
    #[inline]
    pub(crate) fn sample(&self, at: Vec2, pixel: f32) -> Vec4 {
        let size = Vec2::new(self.0[0].width as f32, self.0[0].height as f32);
        let edge = (at.min(size - at).min_element() / pixel + 0.5).min(1.0);
        if edge <= 0.0 || edge.is_nan() {
            return Vec4::ZERO;
        }
        // A float's bits are close to its logarithm.
        let level = (pixel.max(1.0).to_bits() - 1.0_f32.to_bits()) as f32 / (1 << 23) as f32;
        let (finer, share) = (level as u32, level - (level as u32) as f32);
        let on = |level: u32| self.0[(level as usize).min(self.0.len() - 1)].sample(at / size);
        let colour = if share > 0.0 { on(finer).lerp(on(finer + 1), share) } else { on(finer) };
        colour * (edge / 255.0)
    }
}

impl Level {
    #[inline]
    fn texel(&self, x: usize, y: usize) -> Vec4 {
        let index = y.min(self.height - 1) * self.width + x.min(self.width - 1);
        U8Vec4::from_array(self.texels[index]).as_vec4()
    }

    /// `share` runs from 0 to 1 across the picture.
    #[inline]
    fn sample(&self, share: Vec2) -> Vec4 {
        let at = (share * Vec2::new(self.width as f32, self.height as f32) - 0.5).max(Vec2::ZERO);
        let whole = at.as_uvec2();
        let (x, y, fraction) = (whole.x as usize, whole.y as usize, at - whole.as_vec2());
        let row = |y: usize| self.texel(x, y).lerp(self.texel(x + 1, y), fraction.x);
        row(y).lerp(row(y + 1), fraction.y)
    }

    fn halved(&self) -> Option<Self> {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let mean = |index: usize| {
            let (x, y) = (index % width * 2, index / width * 2);
            let sum = self.texel(x, y)
                + self.texel(x + 1, y)
                + self.texel(x, y + 1)
                + self.texel(x + 1, y + 1);
            (sum / 4.0 + 0.5).as_u8vec4().to_array()
        };
        (self.texels.len() > 1).then(|| Self {
            width,
            height,
            texels: (0..width * height).map(mean).collect(),
        })
    }
}
