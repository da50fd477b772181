//! A finished picture.

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::Rgb;

/// An opaque picture. Its pixels are red, green, blue and alpha, row by row from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub(crate) fn black(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![[0, 0, 0, 255]; width as usize * height as usize] }
    }

    pub fn to_png(&self) -> image::ImageResult<Vec<u8>> {
        let rgb =
            Vec::from_iter(self.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]));
        let mut png = Vec::new();
        let (bytes, format) = (rgb.as_flattened(), ExtendedColorType::Rgb8);
        PngEncoder::new(&mut png).write_image(bytes, self.width, self.height, format)?;
        Ok(png)
    }

    /// Paints over a pixel. A position outside the picture is ignored.
    #[inline]
    pub(crate) fn blend(&mut self, x: i32, y: i32, colour: Rgb, opacity: f32) {
        if (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width as usize + x as usize];
            for (old, new) in pixel.iter_mut().zip(colour) {
                *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * opacity + 0.5) as u8;
            }
        }
    }
}
