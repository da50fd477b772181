//! Converts between the project's maps and Bevy's space.

use bevy::prelude::*;
use greenroom_runtime::{CameraPose, Pose};

/// How the project's maps lie in the game's world. Insert this resource to change it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Axes {
    /// A unit is a metre. A map's right is +X, its down is +Z, and up is +Y. An actor faces its
    /// `Transform::forward`.
    #[default]
    ThreeD,
    /// A map's right is +X, and its down is −Y. An actor faces its local +X. Z is the order of
    /// drawing, so the plugin neither reads it nor changes it.
    TwoD {
        /// The units, usually pixels, that make a metre.
        units_per_metre: f32,
    },
}

impl Axes {
    /// The transform of something that stands at a pose.
    pub fn transform(self, pose: &Pose) -> Transform {
        self.moved(Transform::IDENTITY, pose)
    }

    /// The pose of something that has this transform in the world, on a map.
    pub fn pose(self, map: impl Into<String>, transform: &Transform) -> Pose {
        let Vec3 { x, y, z } = transform.translation;
        let (at, ahead) = match self {
            Self::ThreeD => (Vec3::new(x, z, y), (transform.rotation * Vec3::NEG_Z).xz()),
            Self::TwoD { units_per_metre } => {
                let ahead = transform.rotation * Vec3::X;
                (Vec3::new(x, -y, 0.0) / units_per_metre, Vec2::new(ahead.x, -ahead.y))
            }
        };
        let facing = ahead.to_angle().to_degrees().rem_euclid(360.0);
        Pose::new(map, at.x.into(), at.y.into(), facing.into()).with_z(at.z.into())
    }

    /// The transform of a 3D camera for the `view` of a cutscene's frame.
    pub fn camera(view: &CameraPose) -> Transform {
        let pose = Pose::new("", view.x, view.y, view.yaw).with_z(view.elevation);
        let level = Self::ThreeD.transform(&pose);
        level.with_rotation(level.rotation * Quat::from_rotation_x(-view.pitch.to_radians() as f32))
    }

    /// The transform, moved and turned to a pose.
    pub(crate) fn moved(self, transform: Transform, pose: &Pose) -> Transform {
        let (x, y, z) = (pose.x as f32, pose.y as f32, pose.z as f32);
        let translation = match self {
            Self::ThreeD => Vec3::new(x, z, y),
            Self::TwoD { units_per_metre } => {
                (Vec2::new(x, -y) * units_per_metre).extend(transform.translation.z)
            }
        };
        Transform { translation, rotation: self.rotation(pose.facing), ..transform }
    }

    /// The rotation of an actor who faces this many degrees on the map.
    pub(crate) fn rotation(self, facing: f64) -> Quat {
        match self {
            Self::ThreeD => Quat::from_rotation_y(-(facing + 90.0).to_radians() as f32),
            Self::TwoD { .. } => Quat::from_rotation_z(-facing.to_radians() as f32),
        }
    }

    pub(crate) fn units_per_metre(self) -> f32 {
        match self {
            Self::ThreeD => 1.0,
            Self::TwoD { units_per_metre } => units_per_metre,
        }
    }
}
