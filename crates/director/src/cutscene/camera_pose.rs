//! The camera in three dimensions. x and y are the map's, and z is the height above the ground.

use glam::{DVec2, DVec3};
use greenroom_model::definitions::Marker;
use greenroom_model::units::{Degrees, Metres};

use super::Pose;
use crate::handles::MapIx;

/// How tall a standing figure is.
pub const FIGURE_HEIGHT: Metres = Metres(1.8);
/// How high a standing figure's eyes are.
pub const EYE_LEVEL: Metres = Metres(1.68);
/// Half the width of a figure's shoulders.
pub const FIGURE_RADIUS: Metres = Metres(0.25);

/// The height of a full-frame sensor in millimetres, which gives a lens its field of view.
const SENSOR_HEIGHT: f64 = 24.0;
const USUAL_LENS: f64 = 50.0;
/// A plain camera stays this high, well above walls and heads, and zooms in to show less.
const LOWEST_OVERHEAD: f64 = 10.0;
const STRAIGHT_DOWN: Degrees = Degrees(90.0);

/// Where the camera is, where it looks, and how much it sees. It never rolls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraPose {
    /// The position in metres. z is the height above the ground.
    pub eye: DVec3,
    /// The direction on the map in which the camera looks. If the camera looks straight down, this
    /// is the direction of the picture's top.
    pub yaw: Degrees,
    /// The tilt: 0 is level, 90 is straight down, and −90 is straight up.
    pub pitch: Degrees,
    /// The field of view from the picture's top to its bottom, whatever the picture's width.
    pub fov: Degrees,
}

impl CameraPose {
    /// The field of view of a focal length in millimetres.
    pub fn fov_of(lens: f64) -> Degrees {
        Degrees(2.0 * Degrees::of(DVec2::new(lens, SENSOR_HEIGHT / 2.0)).0)
    }

    /// A camera at `eye` that has `target` at the centre of its picture.
    pub fn looking_at(eye: DVec3, target: DVec3, lens: f64) -> Self {
        let way = target - eye;
        let pitch = Degrees::of(DVec2::new(way.truncate().length(), -way.z)).0;
        Self {
            eye,
            yaw: Degrees::of(way.truncate()),
            pitch: Degrees(if pitch > 180.0 { pitch - 360.0 } else { pitch }),
            fov: Self::fov_of(lens),
        }
    }

    /// The focal length in millimetres.
    pub fn lens(self) -> f64 {
        SENSOR_HEIGHT / self.spread()
    }

    /// The metres that the picture shows from top to bottom, one metre in front of the camera.
    pub fn spread(self) -> f64 {
        let half = Degrees(self.fov.0 / 2.0).direction();
        2.0 * half.y / half.x
    }

    /// The direction of the picture's centre, of length 1.
    pub fn forward(self) -> DVec3 {
        let tilt = self.pitch.direction();
        (self.yaw.direction() * tilt.x).extend(-tilt.y)
    }

    /// The direction that is to the right in the picture, of length 1.
    pub fn right(self) -> DVec3 {
        self.yaw.direction().perp().extend(0.0)
    }

    /// The direction that is up in the picture, of length 1.
    pub fn up(self) -> DVec3 {
        let tilt = self.pitch.direction();
        (self.yaw.direction() * tilt.y).extend(tilt.x)
    }

    /// Where a point is in the picture, or `None` if it is behind the camera. The centre is (0, 0),
    /// x is right and y is up. The top is at y = 1, and the right edge at x = the aspect ratio.
    pub fn project(self, point: DVec3) -> Option<DVec2> {
        let offset = point - self.eye;
        let half_height = offset.dot(self.forward()) * self.spread() / 2.0;
        (half_height > 0.0)
            .then(|| DVec2::new(offset.dot(self.right()), offset.dot(self.up())) / half_height)
    }
}

/// A cutscene's camera at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The spot at the centre of the picture. Its facing is to the right in the picture.
    pub pose: Pose,
    /// The metres that the picture shows at that spot, from top to bottom.
    pub height: Metres,
    /// The same camera in three dimensions, on the map of `pose` and above its floor.
    pub view: CameraPose,
}

impl Camera {
    /// A plain camera, which looks straight down and shows `height` metres of the ground.
    pub fn overhead(pose: Pose, height: Metres) -> Self {
        let elevation = distance_for(height.0, USUAL_LENS).max(LOWEST_OVERHEAD);
        Self::above(pose, height, elevation)
    }

    fn above(pose: Pose, height: Metres, elevation: f64) -> Self {
        let view = CameraPose {
            eye: pose.at.extend(elevation),
            yaw: Degrees((pose.facing.0 - 90.0).rem_euclid(360.0)),
            pitch: STRAIGHT_DOWN,
            fov: CameraPose::fov_of(SENSOR_HEIGHT * elevation / height.0),
        };
        Self { pose, height, view }
    }

    /// A camera whose subject is `distance` metres in front of it.
    pub fn with_view(map: MapIx, view: CameraPose, distance: f64) -> Self {
        let at = (view.eye + view.forward() * distance).truncate();
        let pose = Pose::new(map, at, Degrees((view.yaw.0 + 90.0).rem_euclid(360.0)));
        Self { pose, height: Metres(distance * view.spread()), view }
    }

    /// The camera that stands at a marker.
    pub fn at_marker(map: MapIx, marker: &Marker) -> Self {
        let (pose, height) = (Pose::new(map, marker.at.0, marker.facing), marker.height);
        let Some(pitch) = marker.pitch else {
            return match (marker.lens, marker.elevation) {
                (None, None) => Self::overhead(pose, height),
                (None, Some(elevation)) => Self::above(pose, height, elevation.0),
                (Some(lens), None) => Self::above(pose, height, distance_for(height.0, lens)),
                (Some(lens), Some(Metres(elevation))) => {
                    Self::above(pose, Metres(elevation * SENSOR_HEIGHT / lens), elevation)
                }
            };
        };
        let lens = marker.lens.unwrap_or(USUAL_LENS);
        let (distance, drop) = (distance_for(height.0, lens), pitch.direction().y);
        let elevation = marker.elevation.map_or((distance * drop).max(EYE_LEVEL.0), |own| own.0);
        let view = CameraPose {
            eye: pose.at.extend(elevation),
            yaw: Degrees(pose.facing.0.rem_euclid(360.0)),
            pitch,
            fov: CameraPose::fov_of(lens),
        };
        let to_ground = if drop > 0.0 { elevation / drop } else { distance };
        Self::with_view(map, view, distance.min(to_ground))
    }

    /// The same camera above a floor that is `z` metres up.
    #[must_use]
    pub(crate) fn above_floor(self, z: f64) -> Self {
        Self { pose: Pose { z, ..self.pose }, ..self }
    }

    /// The camera after the marker that it stands at has been moved and turned.
    #[must_use]
    pub(crate) fn carried(self, from: Pose, to: Pose) -> Self {
        let turn = Degrees(to.facing.0 - from.facing.0);
        let turned = |angle: Degrees| Degrees((angle.0 + turn.0).rem_euclid(360.0));
        let at = to.at + turn.direction().rotate(self.pose.at - from.at);
        let pose = Pose { at, facing: turned(self.pose.facing), ..to };
        if self.is_plain() {
            return Self::overhead(pose, self.height);
        }
        let (eye, yaw) = (to.at.extend(self.view.eye.z), turned(self.view.yaw));
        Self { pose, view: CameraPose { eye, yaw, ..self.view }, ..self }
    }

    /// Whether `pose` and `height` say all that there is to say about the camera.
    pub fn is_plain(&self) -> bool {
        *self == Self::overhead(self.pose, self.height)
    }

    /// The metres from the camera to its subject.
    pub fn distance(&self) -> f64 {
        self.height.0 / self.view.spread()
    }

    /// The camera with another centre, facing and height. It keeps its pitch and its lens, and so
    /// circles its subject to turn, and comes nearer to show less.
    #[must_use]
    pub fn reframed(&self, pose: Pose, height: Metres) -> Self {
        if self.is_plain() {
            return Self::overhead(pose, height);
        }
        let level = (self.view.eye + self.view.forward() * self.distance()).z;
        let yaw = Degrees((pose.facing.0 - 90.0).rem_euclid(360.0));
        let turned = CameraPose { yaw, ..self.view };
        let eye = pose.at.extend(level) - turned.forward() * height.0 / turned.spread();
        Self { pose, height, view: CameraPose { eye, ..turned } }
    }
}

/// How far away a lens shows this many metres from top to bottom.
pub(super) fn distance_for(height: f64, lens: f64) -> f64 {
    height * lens / SENSOR_HEIGHT
}

pub(crate) mod public {
    /// A cutscene's camera in three dimensions. It never rolls.
    #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
    #[non_exhaustive]
    pub struct CameraPose {
        /// Metres to the right on the map.
        pub x: f64,
        /// Metres down on the map.
        pub y: f64,
        /// Metres up, measured as a pose's `z` is.
        pub elevation: f64,
        /// The direction on the map in which the camera looks, in degrees: 0 is right, and 90 is
        /// down. If the camera looks at the ground below it, this is the top of the picture.
        pub yaw: f64,
        /// The tilt in degrees: 0 is level, and 90 looks at the ground below the camera.
        pub pitch: f64,
        /// The field of view from the picture's top to its bottom, in degrees.
        pub fov: f64,
    }

    impl From<&super::Camera> for CameraPose {
        fn from(camera: &super::Camera) -> Self {
            let super::CameraPose { eye, yaw, pitch, fov } = camera.view;
            let elevation = camera.pose.z + eye.z;
            Self { x: eye.x, y: eye.y, elevation, yaw: yaw.0, pitch: pitch.0, fov: fov.0 }
        }
    }
}
