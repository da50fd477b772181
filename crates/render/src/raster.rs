//! Finds the nearest surface at four samples of each pixel, and has each pixel shaded once for each
//! surface in it. Threads share the picture in bands of rows.

use std::ops::Range;
use std::sync::Mutex;

use glam::{DVec2, Vec2, Vec3A, Vec3Swizzles, Vec4};

use crate::camera::{NEAR, Projection};
use crate::outline::{Outline, SAMPLES_X, SAMPLES_Y};
use crate::shade::{Marked, Shader, ramp};
use crate::shapes::{Capsule, Face, Mark, MarkKind, Shapes};
use crate::{Picture, Scene};

const BAND_ROWS: usize = 8;
/// Another thread is worth starting for each so many pixels.
const PIXELS_A_THREAD: usize = 40_000;
const MOST_THREADS: usize = 8;

/// Each sample holds the number of a surface. Bare ground is 0, and these two are added to it.
const WATER: u32 = 1;
const SHADOW: u32 = 2;
/// The faces are numbered from here, and the capsules after them.
const FIRST_FACE: usize = 4;

/// The four samples of a pixel. Surfaces are numbered with floats, so that one mask selects both.
#[derive(Clone, Copy, Default)]
struct Samples {
    /// The inverse of the depth. It is 0 for the ground, which hides nothing.
    nearness: Vec4,
    surface: Vec4,
}

/// Some rows of the picture while they are drawn.
struct Band<'a> {
    projection: &'a Projection,
    rows: Range<usize>,
    width: usize,
    samples: Vec<Samples>,
    marked: Vec<Marked>,
}

pub fn draw(scene: &Scene, picture: &mut Picture) {
    let width = picture.width as usize;
    let size = DVec2::new(picture.width.into(), picture.height.into());
    let projection = Projection::new(scene.camera, size);
    let (shapes, shader) = (Shapes::of(scene, &projection), Shader::new(scene, &projection));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = (picture.pixels.len() / PIXELS_A_THREAD).min(cores).min(MOST_THREADS);
    let bands = Mutex::new(picture.pixels.chunks_mut(width * BAND_ROWS).enumerate());
    let work = || {
        let mut band = Band {
            projection: &projection,
            rows: 0..0,
            width,
            samples: Vec::new(),
            marked: Vec::new(),
        };
        while let Some((index, pixels)) = bands.lock().ok().and_then(|mut bands| bands.next()) {
            band.fill(index * BAND_ROWS..index * BAND_ROWS + pixels.len() / width, &shapes);
            band.shade(&shapes, &shader, pixels);
        }
    };
    std::thread::scope(|scope| {
        (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
}

#[inline]
fn square_root(values: Vec4) -> Vec4 {
    Vec4::from_array(values.to_array().map(f32::sqrt))
}

impl Band<'_> {
    fn fill(&mut self, rows: Range<usize>, shapes: &Shapes) {
        self.samples.clear();
        self.samples.resize(rows.len() * self.width, Samples::default());
        self.marked.clear();
        self.marked.resize(self.samples.len(), Marked::default());
        self.rows = rows;
        shapes.water.iter().for_each(|outline| self.cover_ground(outline, WATER as f32));
        shapes.shadows.iter().for_each(|outline| self.cover_ground(outline, SHADOW as f32));
        shapes.marks.iter().for_each(|mark| self.mark(mark));
        let mut numbers = (FIRST_FACE..).map(|number| Vec4::splat(number as f32));
        shapes.faces.iter().zip(&mut numbers).for_each(|(face, number)| self.face(face, number));
        shapes.capsules.iter().zip(numbers).for_each(|(own, number)| self.capsule(own, number));
    }

    /// The rows that a shape shares with the band, each with the index of its first pixel.
    #[inline]
    fn shared(&self, rows: &Range<usize>) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (top, width) = (self.rows.start, self.width);
        (rows.start.max(top)..rows.end.min(self.rows.end))
            .map(move |row| (row, (row - top) * width))
    }

    /// Adds water or shadow to the samples that do not have it yet.
    fn cover_ground(&mut self, outline: &Outline, cover: f32) {
        let cover = Vec4::splat(cover);
        for (row, start) in self.shared(&outline.rows) {
            let span = outline.span(row);
            let pixels = &mut self.samples[start..][span.columns.clone()];
            for (column, own) in (span.columns.start as u32..).zip(pixels) {
                let is_added = span.covers(column as f32) & own.surface.cmplt(cover);
                own.surface += Vec4::select(is_added, cover, Vec4::ZERO);
            }
        }
    }

    fn mark(&mut self, mark: &Mark) {
        let projection = self.projection;
        let height = projection.camera.eye.z as f32;
        for (row, start) in self.shared(&mark.outline.rows) {
            // The camera is level, so the ground has one depth all along a row.
            let ray = projection.ray(0.5, row as f32 + 0.5);
            if ray.z > -1e-6 {
                continue;
            }
            let depth = -height / ray.z;
            let (first, step) = (ray.xy() * depth - mark.from, projection.per_x.xy() * depth);
            let share = mark.along / mark.along.length_squared().max(1e-9);
            // A mark fades as a pixel outgrows it, since it would flicker.
            let pixel = depth / projection.focal as f32 * (depth / height).max(1.0);
            let (softness, strength) =
                (mark.softness.max(pixel), ((mark.radius + mark.softness) / pixel).min(1.0));
            let (columns, sharpness) = (mark.outline.span(row).columns, 1.0 / softness);
            let pixels = &mut self.marked[start..][columns.clone()];
            for (column, own) in (columns.start as u32..).zip(pixels) {
                let at: Vec2 = first + step * column as f32;
                let distance = (at - mark.along * ramp(at.dot(share))).length_squared().sqrt();
                let outside = (distance - mark.radius) * sharpness;
                match mark.kind {
                    MarkKind::Shade(darkness) => {
                        let share = ramp(0.5 - outside);
                        let eased = share * share * (3.0 - 2.0 * share);
                        own.shade = own.shade.max(eased * darkness * strength);
                    }
                    MarkKind::Ring => {
                        let share =
                            ramp((mark.softness / 2.0 - outside.abs() * softness) / pixel + 0.5);
                        own.ring = own
                            .ring
                            .max(share * (mark.softness / pixel).clamp(0.5, 1.0) * strength);
                    }
                }
            }
        }
    }

    fn face(&mut self, face: &Face, number: Vec4) {
        let projection = self.projection;
        for (row, start) in self.shared(&face.outline.rows) {
            let [first, per_x, per_y] =
                [projection.ray(0.0, row as f32), projection.per_x, projection.per_y]
                    .map(|ray| ray.dot(face.plane));
            let (span, first) =
                (face.outline.span(row), SAMPLES_X * per_x + SAMPLES_Y * per_y + first);
            let pixels = &mut self.samples[start..][span.columns.clone()];
            for (column, own) in (span.columns.start as u32..).zip(pixels) {
                let nearness = first + per_x * column as f32;
                let wins = span.covers(column as f32) & nearness.cmpgt(own.nearness);
                own.nearness = Vec4::select(wins, nearness, own.nearness);
                own.surface = Vec4::select(wins, number, own.surface);
            }
        }
    }

    /// Each ray meets the endless cylinder first, and then the sphere at the nearest point of the axis.
    fn capsule(&mut self, capsule: &Capsule, number: Vec4) {
        let (projection, eye) = (self.projection, capsule.eye);
        for (row, start) in self.shared(&capsule.rows) {
            let [first, per_x, per_y] =
                [projection.ray(0.0, row as f32), projection.per_x, projection.per_y]
                    .map(|ray| capsule.to_local * ray);
            let first = [0, 1, 2]
                .map(|axis| SAMPLES_X * per_x[axis] + SAMPLES_Y * per_y[axis] + first[axis]);
            let pixels = &mut self.samples[start..][capsule.columns.clone()];
            for (column, own) in (capsule.columns.start as u32..).zip(pixels) {
                let column = column as f32;
                let (x, y) = (first[0] + per_x.x * column, first[1] + per_x.y * column);
                let (level, miss) =
                    ((x * x + y * y).max(Vec4::splat(1e-12)), y * eye.x - x * eye.y);
                let within = level - miss * miss;
                if !within.cmpge(Vec4::ZERO).any() {
                    continue;
                }
                let (z, toward) = (first[2] + per_x.z * column, x * eye.x + y * eye.y);
                let entry = (-toward - square_root(within.max(Vec4::ZERO))) / level;
                let above =
                    eye.z - (z * entry + eye.z).clamp(Vec4::ZERO, Vec4::splat(capsule.length));
                let (miss_x, miss_y) = (z * eye.y - y * above, x * above - z * eye.x);
                let within = within + z * z - miss_x * miss_x - miss_y * miss_y;
                let nearness =
                    (level + z * z) / (-toward - z * above - square_root(within.max(Vec4::ZERO)));
                let wins = within.cmpge(Vec4::ZERO)
                    & nearness.cmpgt(own.nearness)
                    & nearness.cmplt(Vec4::splat(1.0 / NEAR as f32));
                own.nearness = Vec4::select(wins, nearness, own.nearness);
                own.surface = Vec4::select(wins, number, own.surface);
            }
        }
    }

    fn shade(&self, shapes: &Shapes, shader: &Shader<'_>, pixels: &mut [[u8; 4]]) {
        let first_capsule = FIRST_FACE + shapes.faces.len();
        for (row, start) in self.shared(&self.rows) {
            let (ground, top) = (shader.ground_row(row as f32 + 0.5), row as f32);
            let own = self.samples[start..].iter().zip(&self.marked[start..]);
            let columns =
                (0_u32..).map(|column| column as f32).zip(&mut pixels[start..][..self.width]);
            for ((left, pixel), (&Samples { nearness, surface }, &marked)) in columns.zip(own) {
                let colour = |number: usize, x: f32, y: f32, nearness: f32| {
                    if number < FIRST_FACE {
                        let has = |cover: u32| number as u32 & cover != 0;
                        shader.ground(&ground, x, has(WATER), has(SHADOW), marked)
                    } else if number < first_capsule {
                        shader.face(&shapes.faces[number - FIRST_FACE], x, y, nearness)
                    } else {
                        shader.capsule(&shapes.capsules[number - first_capsule], x, y, nearness)
                    }
                };
                let is_one_surface = surface.cmpeq(Vec4::splat(surface.x)).all();
                let mixed = if is_one_surface && surface.x == 0.0 {
                    shader.ground(&ground, left + 0.5, false, false, marked)
                } else if is_one_surface {
                    colour(
                        surface.x as u32 as usize,
                        left + 0.5,
                        top + 0.5,
                        nearness.element_sum() / 4.0,
                    )
                } else {
                    let sample = |n| {
                        colour(
                            surface[n] as u32 as usize,
                            left + SAMPLES_X[n],
                            top + SAMPLES_Y[n],
                            nearness[n],
                        )
                    };
                    (0..4).map(sample).sum::<Vec3A>() / 4.0
                };
                *pixel = shader.expose(mixed);
            }
        }
    }
}
