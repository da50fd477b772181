//! Turns a scene into the shapes that are in sight: flat faces, capsules and marks on the ground.
//! Their positions are relative to the camera, so that they are precise anywhere on a large map.

use std::ops::Range;

use glam::{DVec2, DVec3, Mat3A, Quat, Vec2, Vec3, Vec3A};

use crate::camera::{NEAR, Projection};
use crate::figure::{self, Part};
use crate::outline::Outline;
use crate::{Figure, Material, Scene, Wall};

/// The direction toward the sun, which stands high in the south-west.
pub const SUN: Vec3A = Vec3A::new(-0.48, 0.36, 0.8);
/// No figure, with its shadow, reaches farther than this from its middle. In metres.
const FIGURE_REACH: f64 = 3.0;
const SPEAKER_RING: f32 = 0.48;

/// The shapes that one picture shows.
#[derive(Default)]
pub struct Shapes {
    pub water: Vec<Outline>,
    /// The walls' shadows on the ground.
    pub shadows: Vec<Outline>,
    pub marks: Vec<Mark>,
    pub faces: Vec<Face>,
    pub capsules: Vec<Capsule>,
}

/// One side of a wall.
pub struct Face {
    pub outline: Outline,
    pub normal: Vec3A,
    /// The dot product of this and a ray is the inverse of the depth at which the ray meets the face.
    pub plane: Vec3A,
    /// A level direction in the face, and the camera's coordinate along it. They place the masonry.
    pub along: (Vec3A, f32),
    pub material: Material,
}

/// A part of a figure. In its own space, it is all points within 1 of a line from 0 up the `z` axis.
pub struct Capsule {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    pub to_local: Mat3A,
    /// The camera, in the capsule's space.
    pub eye: Vec3A,
    pub length: f32,
    pub colour: Vec3A,
}

/// A soft mark on the ground, around a line.
pub struct Mark {
    pub outline: Outline,
    pub from: Vec2,
    pub along: Vec2,
    pub radius: f32,
    /// The width of the mark's blurred edge.
    pub softness: f32,
    pub kind: MarkKind,
}

/// What a mark does to the ground.
#[derive(Clone, Copy)]
pub enum MarkKind {
    /// The mark darkens the ground by up to this much. A wall's shadow is 1.
    Shade(f32),
    /// The mark is a bright ring, which shows who speaks.
    Ring,
}

impl Shapes {
    pub fn of(scene: &Scene, projection: &Projection) -> Self {
        let mut shapes = Self::default();
        scene.set.water.iter().for_each(|corners| shapes.add_water(corners, projection));
        scene.set.walls.iter().for_each(|wall| shapes.add_wall(wall, projection));
        scene.figures.iter().for_each(|figure| shapes.add_figure(figure, projection));
        shapes
    }

    fn add_water(&mut self, corners: &[DVec2], projection: &Projection) {
        let mut indices = Vec::<usize>::new();
        earcut::Earcut::new().earcut(corners.iter().map(DVec2::to_array), &[], &mut indices);
        let triangles = indices.as_chunks::<3>().0.iter();
        self.water.extend(triangles.filter_map(|triangle| {
            Outline::of(&triangle.map(|index| corners[index].extend(0.0)), projection)
        }));
    }

    fn add_wall(&mut self, wall: &Wall, projection: &Projection) {
        let Some(along) = (wall.to - wall.from).try_normalize() else { return };
        let reach = wall.from.distance(wall.to) / 2.0 + 2.0 * wall.top;
        if !projection.may_see(wall.from.midpoint(wall.to).extend(0.0), reach) {
            return;
        }
        let side = along.perp() * (wall.thickness / 2.0);
        let foot = [wall.from + side, wall.to + side, wall.to - side, wall.from - side];
        for (index, normal) in [along.perp(), along, -along.perp(), -along].into_iter().enumerate()
        {
            let (one, other) = (foot[index], foot[(index + 1) % 4]);
            let corners =
                [(one, wall.bottom), (other, wall.bottom), (other, wall.top), (one, wall.top)];
            let corners = corners.map(|(at, height)| at.extend(height));
            self.add_face(corners, normal.extend(0.0), normal.perp(), wall.material, projection);
        }
        for (height, normal) in [(wall.top, DVec3::Z), (wall.bottom, DVec3::NEG_Z)] {
            self.add_face(
                foot.map(|at| at.extend(height)),
                normal,
                along,
                wall.material,
                projection,
            );
        }
        if wall.bottom == 0.0 {
            let radius = wall.thickness as f32 / 2.0;
            self.add_mark([wall.from, wall.to], radius, 0.5, MarkKind::Shade(1.3), projection);
        }
    }

    fn add_face(
        &mut self,
        corners: [DVec3; 4],
        normal: DVec3,
        along: DVec2,
        material: Material,
        projection: &Projection,
    ) {
        if normal.as_vec3a().dot(SUN) > 0.0 {
            let shadow = corners.map(|corner| shadow_of(corner).extend(0.0));
            self.shadows.extend(Outline::of(&shadow, projection));
        }
        let eye = projection.camera.eye;
        let distance = normal.dot(corners[0] - eye);
        if distance < -1e-6
            && let Some(outline) = Outline::of(&corners, projection)
        {
            self.faces.push(Face {
                outline,
                normal: normal.as_vec3a(),
                plane: (normal / distance).as_vec3a(),
                along: (along.extend(0.0).as_vec3a(), (along.dot(eye.truncate()) % 2.0) as f32),
                material,
            });
        }
    }

    fn add_figure(&mut self, figure: &Figure, projection: &Projection) {
        if !projection.may_see(figure.at.extend(1.0), FIGURE_REACH) {
            return;
        }
        let ahead = figure.facing.as_vec2();
        let turn =
            Mat3A::from_cols(ahead.extend(0.0).into(), ahead.perp().extend(0.0).into(), Vec3A::Z);
        for part in figure::parts(figure) {
            let ends =
                [part.from, part.to].map(|end| figure.at.extend(0.0) + (turn * end).as_dvec3());
            self.capsules.extend(Capsule::new(&part, ends[0], turn, projection));
            if part.casts_shadow {
                let radius = (part.radii.x + part.radii.y) / 2.0;
                self.add_mark(ends.map(shadow_of), radius, 0.06, MarkKind::Shade(1.0), projection);
            }
        }
        self.add_mark([figure.at; 2], 0.18, 0.45, MarkKind::Shade(1.2), projection);
        if figure.is_speaking {
            self.add_mark([figure.at; 2], SPEAKER_RING, 0.07, MarkKind::Ring, projection);
        }
    }

    fn add_mark(
        &mut self,
        [from, to]: [DVec2; 2],
        radius: f32,
        softness: f32,
        kind: MarkKind,
        projection: &Projection,
    ) {
        let ahead = (to - from).normalize_or(DVec2::X) * f64::from(radius + 2.0 * softness);
        let side = ahead.perp();
        let corners =
            [from - ahead + side, to + ahead + side, to + ahead - side, from - ahead - side];
        let outline = Outline::of(&corners.map(|corner| corner.extend(0.0)), projection);
        self.marks.extend(outline.map(|outline| Mark {
            outline,
            from: (from - projection.camera.eye.truncate()).as_vec2(),
            along: (to - from).as_vec2(),
            radius,
            softness,
            kind,
        }));
    }
}

/// Where a point's shadow falls on the ground.
fn shadow_of(point: DVec3) -> DVec2 {
    (point - SUN.as_dvec3() * (point.z / f64::from(SUN.z))).truncate()
}

impl Capsule {
    /// `turn` takes the figure's axes to the world's. Returns `None` if the part is out of sight.
    fn new(part: &Part, start: DVec3, turn: Mat3A, projection: &Projection) -> Option<Self> {
        let axis = (part.to - part.from) / part.radii;
        let length = axis.length();
        let tilt = Quat::from_rotation_arc(Vec3::Z, axis.normalize_or(Vec3::Z));
        let to_world = turn * Mat3A::from_diagonal(part.radii) * Mat3A::from_quat(tilt);
        let corner = |bits: usize| {
            let side = |bit: usize, far: f32| if bits & bit == 0 { -1.0 } else { far };
            let local = Vec3A::new(side(1, 1.0), side(2, 1.0), side(4, length + 1.0));
            projection.to_view(start + (to_world * local).as_dvec3())
        };
        let corners: [DVec3; 8] = std::array::from_fn(corner);
        let (mut least, mut most) = (DVec2::MAX, DVec2::MIN);
        let mut include = |view: DVec3| {
            let pixel = projection.to_pixel(view);
            (least, most) = (least.min(pixel), most.max(pixel));
        };
        // The box around the capsule is cut where its edges cross the near plane.
        for (bits, corner) in corners.iter().enumerate().filter(|(_, corner)| corner.z >= NEAR) {
            include(*corner);
            for behind in
                [1, 2, 4].map(|bit| corners[bits ^ bit]).into_iter().filter(|at| at.z < NEAR)
            {
                include(corner.lerp(behind, (corner.z - NEAR) / (corner.z - behind.z)));
            }
        }
        let (least, most) = (least.max(DVec2::ZERO), (most + 1.0).min(projection.size));
        let to_local = to_world.inverse();
        least.cmplt(most).all().then(|| Self {
            rows: least.y as usize..most.y as usize,
            columns: least.x as usize..most.x as usize,
            to_local,
            eye: to_local * (projection.camera.eye - start).as_vec3a(),
            length,
            colour: part.colour,
        })
    }
}
