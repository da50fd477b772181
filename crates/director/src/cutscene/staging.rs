//! The cast at a tick.

use greenroom_model::units::Degrees;
use typed_index_collections::TiVec;

use super::{Clip, Figure, Opening, Pose};
use crate::handles::RoleIx;
use crate::program::{Cutscene, Direction, Span, Timed};

/// A role, after the directions that it has had so far.
struct Blocking {
    /// Where it stands, or where its walk began.
    pose: Pose,
    walk: Option<(Span, Pose)>,
    visible: bool,
    clip: Option<Clip>,
}

impl Blocking {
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
    pub(crate) fn figures(&self, opening: &Opening, tick: f64) -> TiVec<RoleIx, Figure> {
        let entrances = opening.cast.iter();
        let mut cast: TiVec<RoleIx, _> = entrances
            .map(|own| Blocking { pose: own.pose, walk: None, visible: own.visible, clip: None })
            .collect();
        let given = self.directions.iter().take_while(|step| step.span.has_begun(tick));
        for &Timed { span, what: (role, ref direction) } in given {
            let then = f64::from(span.start.0);
            match *direction {
                Direction::Put(pose) => (cast[role].pose, cast[role].walk) = (pose, None),
                Direction::Walk(goal) => {
                    let own = &mut cast[role];
                    (own.pose, own.walk) = (own.pose_at(then), None);
                    own.face(goal, then);
                    own.walk = Some((span, goal));
                }
                Direction::FacePlace(place) => cast[role].face(place, then),
                Direction::FaceRole(other) => {
                    let target = cast[other].pose_at(then);
                    cast[role].face(target, then);
                }
                Direction::Show(visible) => cast[role].visible = visible,
                Direction::Animate(ref name) if span.contains(tick) => {
                    cast[role].clip = Some(Clip { name: name.clone(), since: span.start });
                }
                Direction::Animate(_) => {}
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
