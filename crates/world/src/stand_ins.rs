//! Finds a previewed scene's stand-ins somewhere sensible to stand.

use glam::DVec2;
use greenroom_director::handles::ActorIx;
use greenroom_model::units::Degrees;
use greenroom_model::{FileKind, Kind, Project};

use crate::geometry::Segment;
use crate::routine::Routine;
use crate::static_world::{Placement, Pose, Spot, StaticWorld};

/// The metres between stand-ins, which is enough for their names and speech to be read.
const SPACING: f64 = 3.0;

/// Puts the stand-ins in a ring, facing one another, beside the rest of the cast if there is any.
pub(crate) fn place(static_world: &mut StaticWorld, project: &Project) {
    let program = static_world.program.clone();
    let centre = gathering_place(static_world, project);
    let count = program.stand_ins.len() as f64;
    let radius = (SPACING * count / std::f64::consts::TAU).max(SPACING / 1.5);
    for (position, &actor) in program.stand_ins.iter().enumerate() {
        let angle = 180.0 + 360.0 * position as f64 / count;
        let at = |share: f64| centre.at + Degrees(angle).direction() * radius * share;
        let walls = &static_world.walls(centre.map);
        let mut nearer = [1.0, 0.6, 0.3].into_iter().map(at);
        let at =
            nearer.find(|at| walls.is_passable(Segment::new(centre.at, *at))).unwrap_or(centre.at);
        let placement = Placement {
            pose: Pose { spot: Spot { at, ..centre }, facing: Degrees((angle + 180.0) % 360.0) },
            character: None,
            group: None,
            disabled: false,
            routine: Routine::default(),
        };
        static_world.placements.set(actor, Some(placement));
    }
}

fn gathering_place(static_world: &StaticWorld, project: &Project) -> Spot {
    let (program, names) = (&static_world.program, &static_world.program.names);
    let start_of = |actor: ActorIx| {
        let placed = Some(actor).filter(|actor| !program.stand_ins.contains(actor))?;
        static_world.placements[placed].as_ref().map(|placement| placement.pose.spot)
    };
    let cast = || program.usual_cast(program.preview?).find_map(start_of);
    let scene = program
        .preview
        .and_then(|scene| project.file_with_id(FileKind::Scene, names.scenes.id(scene)));
    let first_marker = || {
        let used = scene?.uses().iter().find(|used| used.symbol.kind == Kind::Marker)?;
        Some(static_world.markers[names.markers.find(&used.symbol.id)?]?.spot)
    };
    // Stand-ins start a little way from the scene's first marker, so that a walk there can be seen.
    let short_of = |spot: Spot| {
        let mut starts = [180.0, 90.0, 0.0, 270.0]
            .into_iter()
            .map(|angle| spot.at + Degrees(angle).direction() * 3.0 * SPACING);
        let start =
            starts.find(|at| static_world.walls(spot.map).is_passable(Segment::new(spot.at, *at)));
        Spot { at: start.unwrap_or(spot.at), ..spot }
    };
    let beside_player = || program.player.and_then(start_of).map(short_of);
    let origin = Spot { map: 0.into(), at: DVec2::ZERO };
    cast().or_else(|| first_marker().map(short_of)).or_else(beside_player).unwrap_or(origin)
}
