//! The cast at a tick.

use greenroom_model::units::Degrees;
use typed_index_collections::TiVec;

use super::{Clip, CutsceneSetup, Figure, Pose};
use crate::handles::RoleIx;
use crate::program::{Cutscene, RoleStep, Span, Timed};

/// The state of a role after its steps so far.
struct RoleState {
    /// Where the actor stands, or where its walk began.
    pose: Pose,
    walk: Option<(Span, Pose)>,
    visible: bool,
    clip: Option<Clip>,
}

impl RoleState {
    fn pose_at(&self, tick: f64) -> Pose {
        let Some((span, goal)) = self.walk else { return self.pose };
        match span.progress(tick) {
            1.0 => Pose { facing: self.pose.facing, ..goal },
            _ if goal.map != self.pose.map => self.pose,
            share => Pose { at: self.pose.at + (goal.at - self.pose.at) * share, ..self.pose },
        }
    }

    fn face(&mut self, target: Pose, tick: f64) {
        let here = self.pose_at(tick);
        if here.map == target.map && here.at != target.at {
            self.pose.facing = Degrees::of(target.at - here.at);
        }
    }
}

impl Cutscene {
    pub(crate) fn figures(&self, setup: &CutsceneSetup, tick: f64) -> TiVec<RoleIx, Figure> {
        let initial_poses = setup.cast.iter();
        let mut cast: TiVec<RoleIx, _> = initial_poses
            .map(|own| RoleState { pose: own.pose, walk: None, visible: own.visible, clip: None })
            .collect();
        let given = self.role_steps.iter().take_while(|step| step.span.has_begun(tick));
        for &Timed { span, what: (role, ref role_step) } in given {
            let then = f64::from(span.start.0);
            match *role_step {
                RoleStep::Put(pose) => (cast[role].pose, cast[role].walk) = (pose, None),
                RoleStep::Walk(goal) => {
                    let own = &mut cast[role];
                    (own.pose, own.walk) = (own.pose_at(then), None);
                    own.face(goal, then);
                    own.walk = Some((span, goal));
                }
                RoleStep::FacePlace(place) => cast[role].face(place, then),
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
            walking: own.walk.is_some_and(|(span, _)| span.contains(tick)),
            clip: own.clip,
        });
        figures.collect()
    }
}
