//! Draws a blockout of a map through a camera, without a GPU or a display. The window and the exports
//! both use it. It knows nothing of projects: its input is a [`Scene`], and its output a [`Picture`].
//!
//! A position is in metres. `x` and `y` are the map's, and `z` is the height above the ground.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod animation;
mod camera;
mod figure;
mod outline;
mod overlay;
mod picture;
mod raster;
mod scene;
mod shade;
mod shapes;
mod text;
mod texture;

pub use animation::{GifError, GifWriter};
pub use camera::Camera;
pub use picture::Picture;
pub use scene::{Backdrop, Body, Figure, Material, Rgb, Scene, Set, Stance, Subtitle, Wall};
pub use text::{Font, Fonts};
pub use texture::Texture;

/// Draws scenes. It keeps the subtitles that it has laid out, so use one renderer for many frames.
#[derive(Clone, Default)]
pub struct Renderer {
    pub fonts: Fonts,
    subtitles: overlay::SubtitleCache,
}

impl Renderer {
    /// Draws a scene at this width and height. The same scene always gives the same pixels.
    pub fn draw(&mut self, scene: &Scene, [width, height]: [u32; 2]) -> Picture {
        let mut picture = Picture::black(width.max(1), height.max(1));
        if scene.fade < 1.0 {
            raster::draw(scene, &mut picture);
        }
        if scene.shows_thirds {
            overlay::draw_thirds(&mut picture);
        }
        self.subtitles.draw(&scene.subtitles, &self.fonts, &mut picture);
        picture
    }
}
