//! Where the camera stands for a shot of a role.

use glam::DVec2;
use greenroom_model::definitions::{CameraSettings, Framing, ShotAngle, ShotSide};
use greenroom_model::units::{Degrees, Metres};
use typed_index_collections::TiSlice;

use super::camera_pose::distance_for;
use super::{Camera, CameraPose, EYE_LEVEL, FIGURE_HEIGHT, Figure, Pose};
use crate::handles::RoleIx;

/// A shot of several people holds them all in a picture that is at least this wide for its height.
const NARROWEST: f64 = 4.0 / 3.0;
/// The metres between the middle of the outermost person and the edge of such a picture.
const MARGIN: f64 = 0.6;
/// A wide shot includes whoever is within this many metres of its roles when it begins.
const COMPANY: f64 = 6.0;
/// The lowest that the camera of a low angle goes, in metres.
const LOWEST: f64 = 0.3;
/// The least that an over-the-shoulder shot shows at its subject and at the shoulder, in metres from
/// top to bottom.
const PAST_THE_SHOULDER: f64 = 1.1;
const AT_THE_SHOULDER: f64 = 0.45;
/// How far apart the two heads are in such a shot, in heights of the picture.
const SHOULDER_GAP: f64 = 0.7;
/// The lens of such a shot has this many millimetres for each metre between the two roles.
const LENS_A_METRE: f64 = 40.0;
const LONGEST_LENS: f64 = 100.0;

/// A shot of a role, with all that it leaves out filled in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub role: RoleIx,
    pub other: Option<RoleIx>,
    pub framing: Framing,
    pub angle: ShotAngle,
    pub side: ShotSide,
    pub lens: Option<f64>,
}

/// How a framing is set up.
struct Setup {
    /// The least that the picture shows at the subject, in metres from top to bottom.
    height: f64,
    lens: f64,
    /// How far round the subject the camera is, from the direction in which the subject looks.
    round: Degrees,
}

type Cast = TiSlice<RoleIx, Figure>;

impl Shot {
    /// The camera for the cast as it is `now`. The camera follows its subject, but keeps the
    /// direction that it had `at_start`, so that it does not jump when someone turns. An overhead
    /// shot has the facing `facing`.
    pub fn camera(
        &self,
        now: &Cast,
        at_start: &Cast,
        facing: Degrees,
        heights: &CameraSettings,
    ) -> Camera {
        let subject = now[self.role].pose;
        let other = self.partner(now);
        let tilt = match self.angle {
            ShotAngle::Overhead => {
                return self.overhead(Pose { facing, ..subject }, other, heights);
            }
            ShotAngle::EyeLevel => Degrees(0.0),
            ShotAngle::High => Degrees(25.0),
            ShotAngle::Low => Degrees(-15.0),
        };
        let first = at_start[self.role].pose;
        let line = self.partner(at_start).and_then(|other| (other - first.at).try_normalize());
        let line = line.unwrap_or_else(|| first.facing.direction());
        let setup = |height, lens, round| Setup {
            height,
            lens: self.lens.unwrap_or(lens),
            round: Degrees(round * self.sign()),
        };
        let (view, distance) = match (self.framing, other) {
            (Framing::Close, _) => self.single(subject.at, line, tilt, &setup(0.65, 70.0, 30.0)),
            (Framing::Medium, _) | (Framing::OverTheShoulder | Framing::TwoShot, None) => {
                self.single(subject.at, line, tilt, &setup(1.2, 50.0, 40.0))
            }
            (Framing::OverTheShoulder, Some(other)) => {
                self.over_shoulder(subject.at, other, line, tilt)
            }
            (Framing::TwoShot, Some(other)) => {
                group(&[subject.at, other], line, tilt, &setup(1.6, 35.0, 90.0))
            }
            (Framing::Wide, _) => {
                group(&self.company(now, at_start), line, tilt, &setup(5.0, 28.0, 70.0))
            }
        };
        Camera::with_view(subject.map, view, distance)
    }

    /// The camera for a picture of this aspect ratio. If the picture is too narrow for the shot's
    /// roles, the lens is widened until they fit.
    pub fn fitted(&self, camera: Camera, cast: &Cast, aspect: f64) -> Camera {
        let shows_both = self.framing.is_of_two() || self.framing == Framing::Wide;
        let people = [Some(cast[self.role].pose.at), self.partner(cast).filter(|_| shows_both)];
        let (view, margin) = (camera.view, (camera.height.0 / 4.0).min(MARGIN));
        let edges = people.into_iter().flatten().flat_map(|at| {
            [-margin, margin]
                .map(|aside| view.project(at.extend(EYE_LEVEL.0) + view.right() * aside))
        });
        let width = edges.flatten().map(|edge| edge.x.abs()).fold(0.0, f64::max).min(NARROWEST);
        if width <= aspect {
            return camera;
        }
        let fov = CameraPose::fov_of(view.lens() * aspect / width);
        let height = Metres(camera.height.0 * width / aspect);
        Camera { height, view: CameraPose { fov, ..view }, ..camera }
    }

    /// Where the second role is, if it is on the same map as the first.
    fn partner(&self, cast: &Cast) -> Option<DVec2> {
        let other = cast[self.other.filter(|other| *other != self.role)?].pose;
        (other.map == cast[self.role].pose.map).then_some(other.at)
    }

    /// 1 for the role's right, and −1 for its left.
    fn sign(&self) -> f64 {
        match self.side {
            ShotSide::Right => 1.0,
            ShotSide::Left => -1.0,
        }
    }

    fn overhead(&self, subject: Pose, other: Option<DVec2>, heights: &CameraSettings) -> Camera {
        let height = match self.framing {
            Framing::Close => heights.close,
            Framing::Medium | Framing::OverTheShoulder | Framing::TwoShot => heights.medium,
            Framing::Wide => heights.wide,
        };
        let (pose, height) = match other.filter(|_| self.framing.is_of_two()) {
            Some(other) => {
                let both = subject.at.distance(other) + 2.0 * MARGIN;
                (Pose { at: subject.at.midpoint(other), ..subject }, Metres(height.0.max(both)))
            }
            None => (subject, height),
        };
        let plain = Camera::overhead(pose, height);
        let Some(lens) = self.lens else { return plain };
        let eye = pose.at.extend(distance_for(height.0, lens));
        Camera { view: CameraPose { eye, fov: CameraPose::fov_of(lens), ..plain.view }, ..plain }
    }

    /// One person, a little off centre, with more room on the side to which they look.
    fn single(&self, at: DVec2, line: DVec2, tilt: Degrees, setup: &Setup) -> (CameraPose, f64) {
        let back = line.rotate(setup.round.direction());
        let centre = at - back.perp() * self.sign() * setup.height / 6.0;
        aimed(centre, back, tilt, distance_for(setup.height, setup.lens), setup.lens)
    }

    fn over_shoulder(
        &self,
        subject: DVec2,
        other: DVec2,
        first_line: DVec2,
        tilt: Degrees,
    ) -> (CameraPose, f64) {
        let line = (other - subject).normalize_or(first_line);
        let apart = subject.distance(other).max(1.0);
        let lens = self.lens.unwrap_or((LENS_A_METRE * apart).min(LONGEST_LENS));
        let behind = (distance_for(PAST_THE_SHOULDER, lens) - apart)
            .max(distance_for(AT_THE_SHOULDER, lens));
        let at_the_shoulder = behind / distance_for(1.0, lens);
        let aside = SHOULDER_GAP * at_the_shoulder * (apart + behind) / apart;
        let at = other + line * behind + line.perp() * self.sign() * aside;
        let toward = |point: DVec2| (point - at).normalize_or(-line);
        let ahead = toward(subject).lerp(toward(other), 0.35).normalize_or(-line);
        let distance = at.distance(subject);
        let eye = at.extend((EYE_LEVEL.0 + tilt.direction().y * at_the_shoulder).max(LOWEST));
        let level = EYE_LEVEL.0 - distance / distance_for(1.0, lens) / 6.0;
        let target = (at + ahead * distance).extend(level);
        (CameraPose::looking_at(eye, target, lens), eye.distance(target))
    }

    /// Where the people of a wide shot are.
    fn company(&self, now: &Cast, at_start: &Cast) -> Vec<DVec2> {
        let first = at_start[self.role].pose;
        let ends = [Some(first.at), self.partner(at_start)];
        let is_near = |then: &Figure| {
            then.visible
                && then.pose.map == first.map
                && ends.iter().flatten().any(|end| end.distance(then.pose.at) <= COMPANY)
        };
        let subject = now[self.role].pose;
        let near = now.iter().zip(at_start).filter(|(_, then)| is_near(then));
        let near = near.map(|(figure, _)| figure.pose).filter(|pose| pose.map == subject.map);
        near.map(|pose| pose.at).chain([subject.at]).collect()
    }
}

/// Several people, from as near as holds them all.
fn group(people: &[DVec2], line: DVec2, tilt: Degrees, setup: &Setup) -> (CameraPose, f64) {
    let back = line.rotate(setup.round.direction());
    let middle = |axis: DVec2| {
        let along = || people.iter().map(|at| at.dot(axis));
        axis * along().fold(f64::MAX, f64::min).midpoint(along().fold(f64::MIN, f64::max))
    };
    let centre = middle(back) + middle(back.perp());
    let needed = |at: &DVec2| {
        let (nearer, aside) = ((*at - centre).dot(back), (*at - centre).dot(back.perp()));
        let for_width = 2.0 * (aside.abs() + MARGIN) / NARROWEST;
        let for_depth = setup.height + (nearer * tilt.direction().y).abs();
        distance_for(for_width.max(for_depth), setup.lens) + nearer
    };
    aimed(centre, back, tilt, people.iter().map(needed).fold(0.0, f64::max), setup.lens)
}

/// A camera that is `distance` from `centre` in the direction `back`. It has people's eyes a third
/// of the way down the picture or, if it is far enough away, their whole height in the middle.
fn aimed(centre: DVec2, back: DVec2, tilt: Degrees, distance: f64, lens: f64) -> (CameraPose, f64) {
    let height = distance / distance_for(1.0, lens);
    let target = centre.extend((EYE_LEVEL.0 - height / 6.0).max(FIGURE_HEIGHT.0 / 2.0));
    let offset = tilt.direction() * distance;
    let eye = (centre + back * offset.x).extend((EYE_LEVEL.0 + offset.y).max(LOWEST));
    (CameraPose::looking_at(eye, target, lens), eye.distance(target))
}
