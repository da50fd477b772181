//! The camera during a move: along a straight line, or along a curve through several keys.

use glam::DVec3;
use greenroom_model::units::{Degrees, Metres};

use super::camera::mix;
use super::{Camera, CameraPose, CutsceneSetup, Pose};
use crate::program::CameraMove;

/// Keys that are nearer together count as this many metres apart, so that a pan takes time.
const SHORTEST_LEG: f64 = 0.5;

impl CameraMove {
    fn keys(&self, setup: &CutsceneSetup) -> Vec<Camera> {
        let keys = [&self.from].into_iter().chain(&self.through).chain([&self.to]);
        keys.map(|key| setup.camera(key)).collect()
    }

    pub(super) fn at(&self, setup: &CutsceneSetup, progress: f64) -> Camera {
        let (from, to, keys) = (setup.camera(&self.from), setup.camera(&self.to), self.keys(setup));
        let settled = |camera: Camera| match camera.is_plain() {
            true => plain(camera.pose, camera.pose.facing.0, camera.height.0),
            false => camera,
        };
        if progress == 1.0 {
            return settled(to);
        } else if keys.iter().any(|key| key.pose.map != from.pose.map) {
            // There is no way between two maps, so the camera waits and then cuts.
            return settled(from);
        }
        let curve = Curve::new(&keys, self.share(progress));
        let z = curve.within(|key| key.pose.z);
        if keys.iter().all(Camera::is_plain) {
            let at = [curve.freely(|key| key.pose.at.x), curve.freely(|key| key.pose.at.y)].into();
            let facing = curve.turning(|key| key.pose.facing);
            return plain(Pose { at, z, ..from.pose }, facing, curve.within(|key| key.height.0));
        }
        let view = CameraPose {
            eye: DVec3::new(
                curve.freely(|key| key.view.eye.x),
                curve.freely(|key| key.view.eye.y),
                curve.within(|key| key.view.eye.z),
            ),
            yaw: Degrees(curve.turning(|key| key.view.yaw).rem_euclid(360.0)),
            pitch: Degrees(curve.within(|key| key.view.pitch.0)),
            fov: Degrees(curve.within(|key| key.view.fov.0)),
        };
        Camera::with_view(from.pose.map, view, curve.within(Camera::distance)).above_floor(z)
    }

    /// How many of the markers on the way the camera has passed.
    pub(super) fn passed(&self, setup: &CutsceneSetup, progress: f64) -> usize {
        Curve::new(&self.keys(setup), self.share(progress)).leg
    }

    fn share(&self, progress: f64) -> f64 {
        self.easing_curve.map_or_else(|| self.easing.at(progress), |curve| curve.at(progress))
    }
}

fn plain(pose: Pose, facing: f64, height: f64) -> Camera {
    Camera::overhead(Pose { facing: Degrees(facing.rem_euclid(360.0)), ..pose }, Metres(height))
}

/// One moment on a cubic spline through two or more keys. Each leg takes time by its length.
struct Curve<'a> {
    keys: &'a [Camera],
    lengths: Vec<f64>,
    leg: usize,
    /// The share of that leg which is done.
    along: f64,
}

impl<'a> Curve<'a> {
    fn new(keys: &'a [Camera], share: f64) -> Self {
        let legs = keys.array_windows().map(|[from, to]| from.view.eye.distance(to.view.eye));
        let lengths = Vec::from_iter(legs.map(|length| length.max(SHORTEST_LEG)));
        let (mut leg, mut left) = (0, share * lengths.iter().sum::<f64>());
        while leg + 1 < lengths.len() && left > lengths[leg] {
            (leg, left) = (leg + 1, left - lengths[leg]);
        }
        let along = if lengths.len() == 1 { share } else { left / lengths[leg] };
        Self { keys, lengths, leg, along }
    }

    /// A value that may swing past a key, as a position does in a bend.
    fn freely(&self, value: impl Fn(&Camera) -> f64) -> f64 {
        self.value(&Vec::from_iter(self.keys.iter().map(value)), f64::midpoint)
    }

    /// A value that stays between its values at the keys.
    fn within(&self, value: impl Fn(&Camera) -> f64) -> f64 {
        self.value(&Vec::from_iter(self.keys.iter().map(value)), gentler)
    }

    /// An angle, which turns the shorter way from each key to the next.
    fn turning(&self, angle: impl Fn(&Camera) -> Degrees) -> f64 {
        let mut angles: Vec<f64> = Vec::new();
        for Degrees(next) in self.keys.iter().map(angle) {
            let turned = |last: &f64| last + ((next - last + 180.0).rem_euclid(360.0) - 180.0);
            angles.push(angles.last().map_or(next, turned));
        }
        self.value(&angles, gentler)
    }

    /// `joined` gives the slope at a key from the slopes of the legs on either side of it.
    fn value(&self, values: &[f64], joined: fn(f64, f64) -> f64) -> f64 {
        let (leg, t) = (self.leg, self.along);
        let slope = |leg: usize| (values[leg + 1] - values[leg]) / self.lengths[leg];
        let before = leg.checked_sub(1).map(|earlier| joined(slope(earlier), slope(leg)));
        let after = (leg + 1 < self.lengths.len()).then(|| joined(slope(leg), slope(leg + 1)));
        let own = slope(leg);
        // The curve is straight at its two ends.
        let end = |other: f64| (3.0 * own - other) / 2.0;
        let (before, after) = match (before, after) {
            (None, None) => (own, own),
            (Some(before), None) => (before, end(before)),
            (None, Some(after)) => (end(after), after),
            (Some(before), Some(after)) => (before, after),
        };
        let bend = t * (1.0 - t) * ((before - own) * (1.0 - t) - (after - own) * t);
        mix(values[leg], values[leg + 1], t) + bend * self.lengths[leg]
    }
}

/// The harmonic mean of two slopes, with which a spline never overshoots.
fn gentler(one: f64, other: f64) -> f64 {
    if one * other > 0.0 { 2.0 * one * other / (one + other) } else { 0.0 }
}
