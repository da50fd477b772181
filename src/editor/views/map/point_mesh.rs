//! A crowd's dots and hairlines, as quads of one mesh. As shapes of their own, some thousands of
//! them would take a quarter of the frame.

use std::cell::RefCell;

use egui::epaint::Vertex;
use egui::{
    Color32, ColorImage, Context, Mesh, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2, vec2,
};

use crate::editor::theme::size;

/// The picture on every quad: a disc, and to its right one white pixel between two clear ones.
pub struct PointTexture {
    texture: TextureHandle,
    /// The radius of the disc, in pixels.
    radius: f32,
}

impl PointTexture {
    /// Returns the texture that is cached in `slot`, and remakes it if the scale has changed.
    pub fn kept<'a>(slot: &'a mut Option<Self>, ctx: &Context) -> &'a Self {
        let radius = (size::ACTOR / 2.0 * ctx.pixels_per_point()).ceil();
        slot.take_if(|stamp| stamp.radius != radius);
        slot.get_or_insert_with(|| Self::new(ctx, radius))
    }

    fn new(ctx: &Context, radius: f32) -> Self {
        let side = 2 * (radius as usize + 1);
        let mut image = ColorImage::filled([side + 3, side], Color32::TRANSPARENT);
        for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
            let distance = (vec2(x as f32, y as f32) - Vec2::splat(radius + 0.5)).length();
            image[(x, y)] =
                Color32::WHITE.gamma_multiply((radius + 0.5 - distance).clamp(0.0, 1.0));
        }
        image[(side + 1, 0)] = Color32::WHITE;
        Self { texture: ctx.load_texture("point mesh", image, TextureOptions::LINEAR), radius }
    }
}

/// A mesh that collects many dots and hairlines, to be painted at once.
pub struct PointMesh {
    mesh: RefCell<Mesh>,
    /// The disc's place in the texture, and how much larger than the disc that place is.
    disc: (Rect, f32),
    /// The two edges of a hairline in the texture.
    edges: [Pos2; 2],
}

impl PointMesh {
    pub fn new(stamp: &PointTexture) -> Self {
        let whole = stamp.texture.size_vec2();
        let within = |x: f32, y: f32| pos2(x / whole.x, y / whole.y);
        Self {
            mesh: RefCell::new(Mesh::with_texture(stamp.texture.id())),
            disc: (
                Rect::from_min_max(Pos2::ZERO, within(whole.y, whole.y)),
                whole.y / (2.0 * stamp.radius),
            ),
            edges: [0.5, 2.5].map(|x| within(whole.y + x, 0.5)),
        }
    }

    pub fn dot(&self, at: Pos2, radius: f32, colour: Color32) {
        let (disc, margin) = self.disc;
        let rect = Rect::from_pos(at).expand(radius * margin);
        self.mesh.borrow_mut().add_rect_with_uv(rect, disc, colour);
    }

    pub fn hairline(&self, [from, to]: [Pos2; 2], color: Color32) {
        let (across, [left, right]) = ((to - from).normalized().rot90(), self.edges);
        let corners = [
            (from - across, left),
            (from + across, right),
            (to - across, left),
            (to + across, right),
        ];
        let mut mesh = self.mesh.borrow_mut();
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(corners.map(|(pos, uv)| Vertex { pos, uv, color }));
        mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }

    pub fn finish(&self) -> Mesh {
        self.mesh.take()
    }
}
