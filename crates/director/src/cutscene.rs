//! What a cutscene shows. A frame depends only on the cutscene, the tick and the set-up, so playing
//! and scrubbing cannot disagree.

mod camera;
mod camera_move;
pub(crate) mod camera_pose;
#[cfg_attr(not(feature = "camera-scripts"), path = "cutscene/no_camera_script.rs")]
mod camera_script;
pub(crate) mod frame;
mod sampler;
mod scenery;
mod shot;
mod staging;

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_model::Project;
use greenroom_model::definitions::{self, Map};
use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};
use typed_index_collections::{TiSlice, TiVec};

use crate::handles::{CutsceneIx, MapIx, MarkerIx, RoleIx, VariableIx};
use crate::program::{Cutscene, OnMarker, TextPart};
pub use crate::stage::place::Pose;
use crate::{PortableValue, Program};
pub use camera_pose::{Camera, CameraPose, EYE_LEVEL, FIGURE_HEIGHT, FIGURE_RADIUS};
pub use frame::{CameraDriver, Clip, Figure, Frame, Subtitle};
pub use sampler::{CutsceneSampler, ScriptProblem};
pub use scenery::{Scenery, WALL_THICKNESS};
pub use shot::Shot;

/// Where a member of the cast was when the cutscene started.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct InitialPose<M = MapIx> {
    pub pose: Pose<M>,
    pub visible: bool,
}

/// Everything that a cutscene reads from the world, once, as it starts.
#[derive(Clone, Debug)]
pub(crate) struct CutsceneSetup {
    pub cast: TiVec<RoleIx, InitialPose>,
    pub player: Option<Pose>,
    pub variables: TiVec<VariableIx, PortableValue>,
    /// The markers that the game has placed itself.
    pub markers: BTreeMap<MarkerIx, Pose>,
    pub ways: staging::Ways,
}

/// A cutscene and its set-up, from which any frame can be computed. A clone is cheap.
#[derive(Clone, Debug)]
pub struct CutsceneInstance {
    pub(crate) program: Arc<Program>,
    pub(crate) cutscene: CutsceneIx,
    pub(crate) setup: Arc<CutsceneSetup>,
}

impl CutsceneInstance {
    pub fn index(&self) -> CutsceneIx {
        self.cutscene
    }

    /// Makes an instance without a run. Actors are where the maps place them, and variables have
    /// their first values. An actor that no map places stands where the camera begins.
    pub fn as_placed(program: Arc<Program>, project: &Project, cutscene: CutsceneIx) -> Self {
        let (names, linked) = (&program.names, &program.cutscenes[cutscene]);
        let placed = |id: &str| {
            names.maps.iter().find_map(|(map, map_id)| {
                let actors = &project.definition::<Map>(map_id)?.actors;
                let actor = actors.iter().find(|actor| actor.id.as_str() == id)?;
                let pose = Pose::new(map, actor.at.0, actor.facing);
                Some(InitialPose { pose, visible: !actor.disabled })
            })
        };
        let player = placed(definitions::Actor::PLAYER).map(|player| player.pose);
        let in_view = linked.moves.first().map(|first| first.what.from.what.pose).or(player);
        let unplaced = InitialPose { pose: in_view.unwrap_or_else(Pose::origin), visible: true };
        let cast = linked.cast.iter().map(|role| placed(names.actors.id(role.actor)));
        let setup = CutsceneSetup {
            cast: cast.map(|initial| initial.unwrap_or(unplaced)).collect(),
            player,
            variables: program.variables.iter().map(|value| value.to_portable(&program)).collect(),
            markers: Default::default(),
            ways: Default::default(),
        };
        Self { program, cutscene, setup: setup.into() }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn id(&self) -> &Arc<str> {
        self.program.names.cutscenes.id(self.cutscene)
    }

    pub fn duration(&self) -> Ticks {
        self.linked().duration
    }

    /// Returns `None` for the fallback map of a project that has no maps.
    pub fn map_id(&self, map: MapIx) -> Option<&str> {
        self.program.names.maps.get(map).map(|id| &**id)
    }

    /// Whether both instances are of the same showing.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.setup, &other.setup)
    }

    /// Where the timeline's camera moves put the camera, ignoring shots.
    pub fn moving_camera(&self, tick: f64) -> Option<Camera> {
        self.linked().moving_camera(&self.setup, tick)
    }

    /// A frame as a picture of this aspect ratio shows it, with all the roles of its shot in sight.
    pub fn fitted(&self, mut frame: Frame, aspect: f64) -> Frame {
        if let Some(shot) = self.linked().shot(frame.tick) {
            frame.camera = shot.fitted(frame.camera, TiSlice::from_ref(&frame.cast), aspect);
        }
        frame
    }

    /// How many of its `through` markers the camera move at this tick has passed.
    pub fn markers_passed(&self, tick: f64) -> usize {
        self.linked().markers_passed(&self.setup, tick)
    }

    fn linked(&self) -> &Cutscene {
        &self.program.cutscenes[self.cutscene]
    }

    /// The frame at a tick. A tick before the start, or NaN, gives the first frame. A tick past the
    /// end gives the last.
    pub fn frame(&self, tick: f64) -> Frame {
        let (cutscene, setup) = (self.linked(), &*self.setup);
        let tick = if tick > 0.0 { tick.min(self.duration().0.into()) } else { 0.0 };
        let cast = cutscene.figures(setup, tick);
        let player = cast.iter().find(|figure| Some(figure.actor) == self.program.player);
        let player = player.map(|figure| figure.pose).or(setup.player);
        let (camera, driver) =
            cutscene.camera(setup, &self.program.settings.camera, tick, &cast, player);
        let shown = cutscene.captions.iter().filter(|caption| caption.span.contains(tick));
        let subtitles = shown.map(|caption| Subtitle {
            step: caption.what.id.clone(),
            actor: caption.what.speaker,
            text: setup.fill_in(&caption.what.words),
        });
        Frame {
            cutscene: self.id().clone(),
            duration_ticks: self.duration(),
            script_error: None,
            tick,
            camera,
            driver,
            fade_permille: cutscene.fade(tick),
            subtitles: subtitles.collect(),
            cast: cast.into(),
        }
    }
}

impl CutsceneSetup {
    /// Where a marker is in this showing.
    fn pose(&self, on: &OnMarker) -> Pose {
        self.markers.get(&on.marker).copied().unwrap_or(on.pose)
    }

    /// The camera at a marker in this showing.
    fn camera(&self, on: &OnMarker<Camera>) -> Camera {
        self.markers.get(&on.marker).map_or(on.what, |moved| on.what.carried(on.pose, *moved))
    }

    pub fn fill_in(&self, words: &[TextPart]) -> Arc<str> {
        TextPart::join(words, |variable| self.variables[variable].clone())
    }
}
