//! What gets in the way of a cutscene's camera.

use std::cell::OnceCell;

use glam::{DVec2, DVec3};
use greenroom_director::Program;
use greenroom_director::cutscene::{
    CameraPose, EYE_LEVEL, FIGURE_HEIGHT, FIGURE_RADIUS, Figure, Scenery,
};
use greenroom_director::geometry::Segment;
use greenroom_director::handles::MapIx;
use greenroom_model::Project;
use greenroom_model::definitions::Map;

/// A camera that tilts further down than this many degrees is above the line, and on neither side.
const OVERHEAD: f64 = 75.0;
/// A camera that is within this many metres of the line is on it, and may cut to either side.
const ON_THE_LINE: f64 = 0.15;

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
}

pub(crate) fn face(figure: &Figure) -> DVec3 {
    figure.pose.at.extend(EYE_LEVEL.0)
}

/// Whether a camera is to the right of `one`, who looks at `other`. It may be on neither side.
pub(crate) fn is_to_the_right(view: CameraPose, one: &Figure, other: &Figure) -> Option<bool> {
    let line = Segment::new(one.pose.at, other.pose.at);
    let aside = line.vector().try_normalize()?.perp_dot(view.eye.truncate() - line.from);
    let has_a_side = one.pose.map == other.pose.map && view.pitch.0 < OVERHEAD;
    (has_a_side && aside.abs() > ON_THE_LINE).then_some(aside > 0.0)
}
