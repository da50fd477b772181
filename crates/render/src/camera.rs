//! The camera, and the projection between the world and the pixels.

use glam::{DVec2, DVec3, Vec3A};

/// Nothing nearer to the camera than this is drawn. In metres.
pub(crate) const NEAR: f64 = 0.05;

/// A pinhole camera that is level from side to side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) eye: DVec3,
    forward: DVec3,
    right: DVec3,
    up: DVec3,
    /// Half the height of what the camera sees at a distance of 1.
    spread: f64,
}

impl Camera {
    /// All angles are in degrees. A `yaw` of 0 looks along `x`, and one of 90 along `y`. A positive
    /// `pitch` looks up. The field of view is from top to bottom.
    pub fn new(eye: DVec3, yaw: f64, pitch: f64, field_of_view: f64) -> Self {
        let (sin, cos) = libm::sincos(yaw.to_radians());
        let (rise, run) = libm::sincos(pitch.to_radians());
        let level = DVec2::new(cos, sin);
        Self {
            eye: eye.with_z(eye.z.max(NEAR)),
            forward: (level * run).extend(rise),
            right: level.perp().extend(0.0),
            up: (level * -rise).extend(run),
            spread: libm::tan(field_of_view.clamp(0.01, 179.0).to_radians() / 2.0),
        }
    }

    /// Where a point is in a picture of this size, from its top left corner. A point behind the camera
    /// is nowhere.
    pub fn project(&self, point: DVec3, size: DVec2) -> Option<DVec2> {
        let projection = Projection::new(*self, size);
        let seen = projection.to_view(point);
        (seen.z >= NEAR).then(|| projection.to_pixel(seen))
    }

    /// The outline of the ground that the camera sees, up to a depth of `reach`, in a picture that is
    /// `aspect` times as wide as it is high. It is empty if no ground is in sight.
    pub fn ground_in_sight(&self, aspect: f64, reach: f64) -> Vec<DVec2> {
        let projection = Projection::new(*self, DVec2::new(aspect, 1.0));
        let half = self.eye.z + reach * (1.0 + self.spread * (1.0 + aspect));
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let ground =
            corners.map(|corner| (self.eye.truncate() + DVec2::from(corner) * half).extend(0.0));
        let seen = clip(projection.clip(&ground), |point| reach - point.z);
        let to_world =
            |at: &DVec3| self.eye + self.right * at.x - self.up * at.y + self.forward * at.z;
        seen.iter().map(|point| to_world(point).truncate()).collect()
    }
}

/// A camera with the size of its picture. In view space, `x` is right, `y` is down and `z` is depth.
pub(crate) struct Projection {
    pub camera: Camera,
    pub size: DVec2,
    /// The pixels that one metre covers at a depth of one metre.
    pub focal: f64,
    /// The ray through the top left corner. Every ray has a depth of 1.
    pub corner: Vec3A,
    /// How the ray changes from one pixel to the next.
    pub per_x: Vec3A,
    pub per_y: Vec3A,
}

impl Projection {
    pub fn new(camera: Camera, size: DVec2) -> Self {
        let focal = size.y / (2.0 * camera.spread);
        let (per_x, per_y) = (camera.right / focal, -camera.up / focal);
        let corner = camera.forward - (per_x * size.x + per_y * size.y) / 2.0;
        let [corner, per_x, per_y] = [corner, per_x, per_y].map(DVec3::as_vec3a);
        Self { camera, size, focal, corner, per_x, per_y }
    }

    #[inline]
    pub fn ray(&self, x: f32, y: f32) -> Vec3A {
        self.corner + self.per_x * x + self.per_y * y
    }

    pub fn to_view(&self, world: DVec3) -> DVec3 {
        let (camera, offset) = (&self.camera, world - self.camera.eye);
        DVec3::new(offset.dot(camera.right), -offset.dot(camera.up), offset.dot(camera.forward))
    }

    pub fn to_pixel(&self, view: DVec3) -> DVec2 {
        self.size / 2.0 + view.truncate() * (self.focal / view.z)
    }

    /// Whether any of a sphere may be in the picture.
    pub fn may_see(&self, centre: DVec3, radius: f64) -> bool {
        let (view, slope) = (self.to_view(centre), self.size / (2.0 * self.focal));
        let reach = slope * (view.z + radius) + radius;
        view.z + radius > NEAR && view.truncate().abs().cmple(reach).all()
    }

    /// The part of a convex polygon that is in the picture, in view space.
    pub fn clip(&self, corners: &[DVec3]) -> Vec<DVec3> {
        let slope = self.size / (2.0 * self.focal);
        let mut polygon = Vec::from_iter(corners.iter().map(|corner| self.to_view(*corner)));
        polygon = clip(polygon, |point| point.z - NEAR);
        for side in [-1.0, 1.0] {
            polygon = clip(polygon, |point| point.z * slope.x + side * point.x);
            polygon = clip(polygon, |point| point.z * slope.y + side * point.y);
        }
        polygon
    }
}

/// The part of a convex polygon where a linear function is not negative.
fn clip(polygon: Vec<DVec3>, inside: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    if polygon.iter().all(|corner| inside(*corner) >= 0.0) {
        return polygon;
    }
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (inside(from), inside(to));
        kept.extend((here >= 0.0).then_some(from));
        kept.extend(
            ((here >= 0.0) != (there >= 0.0)).then(|| from.lerp(to, here / (here - there))),
        );
    }
    kept
}
