//! The cast at a tick.

use std::sync::{Arc, OnceLock};

use glam::DVec2;
use greenroom_model::definitions::Map;
use greenroom_model::units::Degrees;
use typed_index_collections::TiVec;

use super::camera::mix;
use super::{Clip, CutsceneSetup, Figure, Pose, Scenery};
use crate::geometry::Segment;
use crate::handles::RoleIx;
use crate::program::{Cutscene, RoleStep, Span, Timed};

/// The way of each walk that goes round walls, by its place among the steps. A way depends on where
/// the cast began, so it is found when a showing first needs it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ways(OnceLock<Box<[Way]>>);

/// The points of one walk, or `None` if the walls leave no way.
type Way = OnceLock<Option<Vec<DVec2>>>;

/// A walk that a role has begun.
#[derive(Clone, Copy)]
struct Walk<'a> {
    span: Span,
    goal: Pose,
    /// The points from the start to the goal, unless the walk is straight.
    way: Option<&'a [DVec2]>,
    /// A `Face` step has turned the role since it set off.
    is_turned: bool,
}

/// The state of a role after its steps so far.
struct RoleState<'a> {
    /// Where the actor stands, or where its walk began.
    pose: Pose,
    walk: Option<Walk<'a>>,
    visible: bool,
    clip: Option<Clip>,
}

impl RoleState<'_> {
    fn pose_at(&self, tick: f64) -> Pose {
        let Some(Walk { span, goal, way, is_turned }) = self.walk else { return self.pose };
        let share = span.progress(tick);
        let bent = way.and_then(|way| along(way, share));
        let facing = bent.filter(|_| !is_turned).map_or(self.pose.facing, |(_, heading)| heading);
        let straight = self.pose.at + (goal.at - self.pose.at) * share;
        match share {
            1.0 => Pose { facing, ..goal },
            _ if goal.map != self.pose.map => self.pose,
            _ => Pose {
                at: bent.map_or(straight, |(at, _)| at),
                facing,
                z: mix(self.pose.z, goal.z, share),
                ..self.pose
            },
        }
    }

    fn face(&mut self, target: Pose, tick: f64) {
        let here = self.pose_at(tick);
        if here.map == target.map && here.at != target.at {
            self.pose.facing = Degrees::of(target.at - here.at);
            self.walk = self.walk.map(|walk| Walk { is_turned: true, ..walk });
        }
    }
}

/// The point after a share of a way, and the direction there. `None` if the way has no length.
fn along(way: &[DVec2], share: f64) -> Option<(DVec2, Degrees)> {
    let legs = || Segment::chain(way, false).filter(|leg| leg.from != leg.to);
    let mut left = share * legs().map(|leg| leg.vector().length()).sum::<f64>();
    let mut reached = None;
    for leg in legs() {
        let length = leg.vector().length();
        reached = Some((leg.at((left / length).min(1.0)), Degrees::of(leg.vector())));
        left -= length;
        if left < 0.0 {
            break;
        }
    }
    reached
}

impl Cutscene {
    pub(crate) fn figures(&self, setup: &CutsceneSetup, tick: f64) -> TiVec<RoleIx, Figure> {
        let initial_poses = setup.cast.iter();
        let mut cast: TiVec<RoleIx, _> = initial_poses
            .map(|own| RoleState { pose: own.pose, walk: None, visible: own.visible, clip: None })
            .collect();
        let given = self.role_steps.iter().take_while(|step| step.span.has_begun(tick));
        for (step, &Timed { span, what: (role, ref role_step) }) in given.enumerate() {
            let then = f64::from(span.start.0);
            match *role_step {
                RoleStep::Put(ref on) => {
                    (cast[role].pose, cast[role].walk) = (setup.pose(on), None)
                }
                RoleStep::Walk { ref goal, ref around } => {
                    let (own, goal) = (&mut cast[role], setup.pose(goal));
                    (own.pose, own.walk) = (own.pose_at(then), None);
                    own.face(goal, then);
                    let map = around.as_ref().filter(|_| own.pose.map == goal.map);
                    let way = map.and_then(|map| self.way(setup, step, map, own.pose.at, goal.at));
                    own.walk = Some(Walk { span, goal, way, is_turned: false });
                }
                RoleStep::FacePlace(ref on) => cast[role].face(setup.pose(on), then),
                RoleStep::FaceRole(other) => {
                    let target = cast[other].pose_at(then);
                    cast[role].face(target, then);
                }
                RoleStep::Show(visible) => cast[role].visible = visible,
                RoleStep::Animate(ref name) if span.contains(tick) => {
                    cast[role].clip = Some(Clip { name: name.clone(), since: span.start });
                }
                RoleStep::Animate(_) => {}
            }
        }
        let figures = self.cast.iter().zip(cast).map(|(role, own)| Figure {
            role: role.id.clone(),
            actor: role.actor,
            pose: own.pose_at(tick),
            visible: own.visible,
            walking: own.walk.is_some_and(|walk| walk.span.contains(tick)),
            clip: own.clip,
        });
        figures.collect()
    }

    fn way<'a>(
        &self,
        setup: &'a CutsceneSetup,
        step: usize,
        map: &Arc<Map>,
        start: DVec2,
        goal: DVec2,
    ) -> Option<&'a [DVec2]> {
        let ways = setup.ways.0.get_or_init(|| vec![Way::new(); self.role_steps.len()].into());
        ways.get(step)?.get_or_init(|| Scenery::walk(map, start, goal)).as_deref()
    }
}
