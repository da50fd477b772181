//! The camera and the fade at a tick.

use greenroom_model::definitions::Easing;
use greenroom_model::units::{Degrees, Metres};
use typed_index_collections::TiSlice;

use super::{Camera, CameraDriver, Figure, Pose};
use crate::handles::RoleIx;
use crate::program::{CameraMove, Cutscene, Timed};

/// The height of a camera that no marker places, which is also a marker's default.
const USUAL_HEIGHT: Metres = Metres(10.0);

impl Cutscene {
    pub(super) fn camera(
        &self,
        tick: f64,
        cast: &TiSlice<RoleIx, Figure>,
        player: Option<Pose>,
    ) -> (Camera, CameraDriver) {
        let (camera, driver) = match self.moving_camera(tick) {
            Some(camera) => (camera, CameraDriver::Timeline),
            None => {
                let subject = player.or(cast.first().map(|figure| figure.pose));
                let pose = Pose { facing: Degrees(0.0), ..subject.unwrap_or_else(Pose::origin) };
                (Camera { pose, height: USUAL_HEIGHT }, CameraDriver::Player)
            }
        };
        let Some(Timed { what: shot, .. }) = running(&self.shots, tick) else {
            return (camera, driver);
        };
        let pose = Pose { facing: camera.pose.facing, ..cast[shot.role].pose };
        (Camera { pose, height: shot.height }, CameraDriver::Shot)
    }

    pub(super) fn moving_camera(&self, tick: f64) -> Option<Camera> {
        in_force(&self.moves, tick).map(|step| step.what.at(step.span.progress(tick)))
    }

    pub(super) fn fade(&self, tick: f64) -> f64 {
        in_force(&self.fades, tick)
            .map_or(0.0, |step| mix(step.what.from, step.what.to, step.span.progress(tick)))
    }
}

/// The step that is running. If several are, the one that began last wins.
fn running<T>(track: &[Timed<T>], tick: f64) -> Option<&Timed<T>> {
    track.iter().rfind(|step| step.span.contains(tick))
}

/// The step that is running, or else the one that ended last, or else the first.
fn in_force<T>(track: &[Timed<T>], tick: f64) -> Option<&Timed<T>> {
    let begun = track.iter().take_while(|step| step.span.has_begun(tick));
    running(track, tick).or_else(|| begun.max_by_key(|step| step.span.end)).or(track.first())
}

impl CameraMove {
    fn at(&self, progress: f64) -> Camera {
        let (from, to, share) = (self.from.pose, self.to.pose, ease(self.easing, progress));
        let turn = (to.facing.0 - from.facing.0 + 180.0).rem_euclid(360.0) - 180.0;
        let (pose, height) = match progress {
            1.0 => (to, self.to.height),
            // There is no way between two maps, so the camera waits and then cuts.
            _ if from.map != to.map => (from, self.from.height),
            _ => {
                let facing = Degrees(from.facing.0 + turn * share);
                let pose = Pose { at: from.at + (to.at - from.at) * share, facing, ..from };
                (pose, Metres(mix(self.from.height.0, self.to.height.0, share)))
            }
        };
        Camera { pose: Pose { facing: Degrees(pose.facing.0.rem_euclid(360.0)), ..pose }, height }
    }
}

fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

fn ease(easing: Easing, t: f64) -> f64 {
    match easing {
        Easing::Linear => t,
        Easing::Smooth => t * t * (3.0 - 2.0 * t),
        Easing::In => t * t,
        Easing::Out => 1.0 - (1.0 - t) * (1.0 - t),
    }
}
