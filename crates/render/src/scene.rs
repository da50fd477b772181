//! What a picture shows.

use std::sync::Arc;

use glam::DVec2;

use crate::{Camera, Texture};

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Everything that one picture shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub camera: Camera,
    pub set: Arc<Set>,
    pub figures: Vec<Figure>,
    /// How dark the picture is, from 0 to 1. Subtitles are not darkened.
    pub fade: f32,
    /// The subtitles, from top to bottom.
    pub subtitles: Vec<Subtitle>,
    /// Whether lines divide the picture into thirds.
    pub shows_thirds: bool,
}

/// The things on a map that do not move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Set {
    pub is_indoors: bool,
    pub backdrop: Option<Backdrop>,
    pub walls: Vec<Wall>,
    /// The corners of each area of water.
    pub water: Vec<Vec<DVec2>>,
}

/// A picture that lies on the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Backdrop {
    pub texture: Texture,
    /// Where the picture's top left corner lies.
    pub at: DVec2,
    pub width: f64,
}

/// A straight piece of wall, a door, or a part of a door's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub from: DVec2,
    pub to: DVec2,
    pub thickness: f64,
    /// The height of the lower edge, which is above the ground over a doorway.
    pub bottom: f64,
    pub top: f64,
    pub material: Material,
}

/// What a wall is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Stone,
    Wood,
}

/// A person or an animal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub at: DVec2,
    /// The direction in which the figure faces, as a unit vector.
    pub facing: DVec2,
    pub body: Body,
    /// The colour of the clothes or the fur.
    pub colour: Rgb,
    /// A number that picks the hair and the skin, so that people in the same clothes look different.
    pub variety: usize,
    pub stance: Stance,
    pub is_speaking: bool,
    /// The time in seconds that sets the pose of moving limbs and lips. It is 0 if nothing moves.
    pub seconds: f32,
}

/// The shape of a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    Human,
    Dog,
    Deer,
    Beast,
}

/// What a figure is doing with its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Standing,
    Walking,
    /// The figure waves an arm, which stands for any of the game's animations.
    Gesturing,
    Crouching,
    Sitting,
    Lying,
}

/// Words at the foot of the picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subtitle {
    /// The speaker's name and colour.
    pub speaker: Option<(String, Rgb)>,
    pub text: String,
}
