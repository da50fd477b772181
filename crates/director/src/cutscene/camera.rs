//! The camera and the fade at a tick.

use greenroom_model::definitions::CameraSettings;
use greenroom_model::units::{Degrees, Metres};
use typed_index_collections::TiSlice;

use super::{Camera, CameraDriver, CutsceneSetup, Figure, Pose, Shot};
use crate::handles::RoleIx;
use crate::program::{Cutscene, Timed};

/// The height of a camera that no marker places, which is also a marker's default.
const USUAL_HEIGHT: Metres = Metres(10.0);

impl Cutscene {
    pub(super) fn camera(
        &self,
        setup: &CutsceneSetup,
        heights: &CameraSettings,
        tick: f64,
        cast: &TiSlice<RoleIx, Figure>,
        player: Option<Pose>,
    ) -> (Camera, CameraDriver) {
        let (camera, driver) = match self.moving_camera(setup, tick) {
            Some(camera) => (camera, CameraDriver::Timeline),
            None => {
                let subject = player.or(cast.first().map(|figure| figure.pose));
                let pose = Pose { facing: Degrees(0.0), ..subject.unwrap_or_else(Pose::origin) };
                (Camera::overhead(pose, USUAL_HEIGHT), CameraDriver::Player)
            }
        };
        let Some(Timed { what: shot, span }) = running(&self.shots, tick) else {
            return (camera, driver);
        };
        let at_start = self.figures(setup, span.start.0.into());
        let camera = shot.camera(cast, &at_start, camera.pose.facing, heights);
        (camera.above_floor(cast[shot.role].pose.z), CameraDriver::Shot)
    }

    pub(super) fn shot(&self, tick: f64) -> Option<&Shot> {
        running(&self.shots, tick).map(|step| &step.what)
    }

    pub(super) fn markers_passed(&self, setup: &CutsceneSetup, tick: f64) -> usize {
        running(&self.moves, tick)
            .map_or(0, |step| step.what.passed(setup, step.span.progress(tick)))
    }

    pub(super) fn moving_camera(&self, setup: &CutsceneSetup, tick: f64) -> Option<Camera> {
        in_force(&self.moves, tick).map(|step| step.what.at(setup, step.span.progress(tick)))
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

pub(super) fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}
