//! Decodes a map's images, each only once.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DVec2, UVec2};
use image::RgbaImage;

use super::Reader;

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

impl ImageRegion {
    /// A part of a whole image. `None` if the part is empty or does not fit.
    pub fn part(self, corner: DVec2, size: DVec2) -> Option<Self> {
        let fits = size.min_element() >= 1.0 && (corner + size).cmple(self.size.as_dvec2()).all();
        fits.then(|| Self { corner: corner.as_uvec2(), size: size.as_uvec2(), ..self })
    }
}

/// The images that have been read.
pub struct Images<'a> {
    read: Reader<'a>,
    decoded: HashMap<ImageKey, Option<Rc<RgbaImage>>>,
    room: u64,
    /// Descriptions of the images that could not be read.
    pub warnings: Vec<String>,
}

impl<'a> Images<'a> {
    pub fn new(read: Reader<'a>) -> Self {
        Self { read, decoded: HashMap::new(), room: MAX_IMAGE_BYTES, warnings: Vec::new() }
    }

    pub fn whole(&mut self, file: PathBuf, transparent: Option<[u8; 4]>) -> Option<ImageRegion> {
        let key = (file, transparent);
        if !self.decoded.contains_key(&key) {
            let decoded = self
                .decode(&key.0, transparent)
                .map_err(|cause| self.warnings.push(format!("An image: {cause}")));
            self.decoded.insert(key.clone(), decoded.ok().map(Rc::new));
        }
        let image = self.decoded[&key].clone()?;
        Some(ImageRegion { corner: UVec2::ZERO, size: image.dimensions().into(), image })
    }

    fn decode(&mut self, file: &Path, transparent: Option<[u8; 4]>) -> Result<RgbaImage, String> {
        let (bytes, name) = ((self.read)(file)?, file.display());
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
        if let Some(clear) = transparent {
            decoded
                .pixels_mut()
                .filter(|pixel| pixel.0[..3] == clear[..3])
                .for_each(|pixel| pixel.0[3] = 0);
        }
        Ok(decoded)
    }
}
