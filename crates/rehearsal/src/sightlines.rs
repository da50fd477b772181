//! What gets in the way of a cutscene's camera.

use std::cell::OnceCell;

use glam::{DVec2, DVec3};
use greenroom_director::Program;
use greenroom_director::cutscene::{
    Camera, CameraPose, EYE_LEVEL, FIGURE_HEIGHT, FIGURE_RADIUS, Figure, Scenery,
};
use greenroom_director::geometry::Segment;
use greenroom_director::handles::MapIx;
use greenroom_model::Project;
use greenroom_model::definitions::Map;

/// A camera that tilts further down than this many degrees is above the line, and on neither side.
const OVERHEAD: f64 = 75.0;
/// A camera that is within this many metres of the line is on it, and may cut to either side.
const ON_THE_LINE: f64 = 0.15;
const USUAL_ASPECT: f64 = 16.0 / 9.0;
/// The ticks by which the last frame before a cut comes before it.
pub(crate) const INSTANT: f64 = 0.001;

/// The walls and the people of each map, which are read when they are first needed.
pub(crate) struct Sightlines<'a> {
    project: &'a Project,
    program: &'a Program,
    sceneries: Vec<OnceCell<Scenery>>,
}

/// Something that a camera is inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inside<'a> {
    Ground,
    Wall,
    /// The actor with this id.
    Actor(&'a str),
}

/// The frame on one side of a cut.
#[derive(Clone, Copy)]
pub(crate) struct CutFrame<'a> {
    pub camera: Camera,
    pub cast: &'a [Figure],
    /// The positions in `cast` of those whom the camera aims at.
    pub roles: [Option<usize>; 2],
}

impl CutFrame<'_> {
    /// Whether the camera is to the right of the line from one role to another.
    pub fn side(&self, [one, other]: [usize; 2]) -> Option<bool> {
        let one = Some(&self.cast[one]).filter(|own| own.pose.map == self.camera.pose.map)?;
        is_to_the_right(self.camera.view, one, &self.cast[other])
    }
}

impl<'a> Sightlines<'a> {
    pub fn new(project: &'a Project, program: &'a Program) -> Self {
        // The last is for the fallback map.
        let sceneries = (0..=program.names.maps.iter().len()).map(|_| OnceCell::new()).collect();
        Self { project, program, sceneries }
    }

    pub fn map(&self, map: MapIx) -> Option<&'a Map> {
        self.project.definition::<Map>(self.program.names.maps.get(map)?).map(|own| &**own)
    }

    pub fn scenery(&self, map: MapIx) -> &Scenery {
        self.sceneries[usize::from(map)]
            .get_or_init(|| self.map(map).map(Scenery::of).unwrap_or_default())
    }

    /// The id and the position of everyone who can be seen on a map: the cast where the cutscene has
    /// it, and the others where the map places them.
    pub fn people(&self, map: MapIx, cast: &[Figure]) -> Vec<(&'a str, DVec2)> {
        let id = |figure: &Figure| &**self.program.names.actors.id(figure.actor);
        let present = cast.iter().filter(|figure| figure.visible && figure.pose.map == map);
        let placed = self.map(map).into_iter().flat_map(|map| &map.actors).filter(|actor| {
            !actor.disabled && cast.iter().all(|figure| id(figure) != actor.id.as_str())
        });
        let present = present.map(|figure| (id(figure), figure.pose.at));
        present.chain(placed.map(|actor| (actor.id.as_str(), actor.at.0))).collect()
    }

    pub fn inside(&self, map: MapIx, eye: DVec3, cast: &[Figure]) -> Option<Inside<'a>> {
        if eye.z <= 0.0 {
            return Some(Inside::Ground);
        } else if self.scenery(map).encloses(eye) {
            return Some(Inside::Wall);
        }
        let mut people = (eye.z < FIGURE_HEIGHT.0).then(|| self.people(map, cast))?.into_iter();
        let (actor, _) = people.find(|(_, at)| at.distance(eye.truncate()) < FIGURE_RADIUS.0)?;
        Some(Inside::Actor(actor))
    }

    /// Whether a wall stands between a camera and a figure's face.
    pub fn hides(&self, eye: DVec3, figure: &Figure) -> bool {
        figure.visible && self.scenery(figure.pose.map).hides(eye, face(figure))
    }

    /// The two roles whose line a cut crosses. If the two frames aim at more than two roles, a line
    /// counts when one frame aims at its two ends, and the other aims at or shows each of them.
    pub fn crossed(&self, frames: [CutFrame<'_>; 2]) -> Option<[usize; 2]> {
        let mut roles = Vec::from_iter(frames.iter().flat_map(|frame| frame.roles).flatten());
        roles.sort_unstable();
        roles.dedup();
        let has = |frame: &CutFrame<'_>, role: usize| {
            let figure = &frame.cast[role];
            frame.roles.contains(&Some(role))
                || (is_in_frame(frame.camera, figure) && !self.hides(frame.camera.view.eye, figure))
        };
        let pairs = frames.iter().filter_map(|frame| Some([frame.roles[0]?, frame.roles[1]?]));
        let shared =
            pairs.filter(|pair| frames.iter().all(|frame| pair.iter().all(|own| has(frame, *own))));
        let mut lines = <[usize; 2]>::try_from(roles).into_iter().chain(shared);
        lines.find(|line| {
            let [before, after] = frames.map(|frame| frame.side(*line));
            before.zip(after).is_some_and(|(before, after)| before != after)
        })
    }
}

/// Whether a figure's face is within a picture of the usual shape, whatever may hide it.
pub(crate) fn is_in_frame(camera: Camera, figure: &Figure) -> bool {
    let seen = camera.view.project(face(figure)).filter(|_| figure.pose.map == camera.pose.map);
    figure.visible && seen.is_some_and(|at| at.x.abs() < USUAL_ASPECT && at.y.abs() < 1.0)
}

pub(crate) fn face(figure: &Figure) -> DVec3 {
    figure.pose.at.extend(EYE_LEVEL.0)
}

/// Whether a camera is to the right of `one`, who looks at `other`. It may be on neither side.
fn is_to_the_right(view: CameraPose, one: &Figure, other: &Figure) -> Option<bool> {
    let line = Segment::new(one.pose.at, other.pose.at);
    let aside = line.vector().try_normalize()?.perp_dot(view.eye.truncate() - line.from);
    let has_a_side = one.pose.map == other.pose.map && view.pitch.0 < OVERHEAD;
    (has_a_side && aside.abs() > ON_THE_LINE).then_some(aside > 0.0)
}
