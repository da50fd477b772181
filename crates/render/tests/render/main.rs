//! Draws small scenes, and looks at the pixels.

mod animation;
mod pictures;

use std::sync::Arc;

use glam::{DVec2, DVec3};
use greenroom_render::{
    Body, Camera, Figure, Material, Picture, Renderer, Scene, Set, Stance, Wall,
};

const SIZE: [u32; 2] = [320, 180];
const RED: [u8; 3] = [255, 0, 0];

/// A camera at eye level that looks along `x`.
fn scene(walls: Vec<Wall>, figures: Vec<Figure>) -> Scene {
    Scene {
        camera: Camera::new(DVec3::new(0.0, 0.0, 1.6), 0.0, 0.0, 40.0),
        set: Arc::new(Set { walls, ..Set::default() }),
        figures,
        fade: 0.0,
        subtitles: Vec::new(),
        shows_thirds: false,
    }
}

fn wall(from: (f64, f64), to: (f64, f64), top: f64) -> Wall {
    let material = Material::Stone;
    Wall { from: from.into(), to: to.into(), thickness: 0.2, bottom: 0.0, top, material }
}

/// Someone in red who faces the camera.
fn figure(x: f64, y: f64) -> Figure {
    Figure {
        at: DVec2::new(x, y),
        facing: DVec2::NEG_X,
        body: Body::Human,
        colour: RED,
        variety: 0,
        stance: Stance::Standing,
        is_speaking: false,
        seconds: 0.0,
    }
}

fn draw(scene: &Scene) -> Picture {
    Renderer::default().draw(scene, SIZE)
}

/// The column and row of each pixel that differs between two pictures.
fn changes(one: &Picture, other: &Picture) -> Vec<(u32, u32)> {
    let pairs = (0..).zip(one.pixels.iter().zip(&other.pixels));
    pairs.filter(|(_, (a, b))| a != b).map(|(n, _)| (n % one.width, n / one.width)).collect()
}
