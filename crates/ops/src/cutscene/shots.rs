//! Changes what a shot shows.

use greenroom_model::Edit;
use greenroom_model::definitions::{Framing, SceneStep, ShotAngle, ShotSide};
use greenroom_model::document::Value;
use greenroom_model::ids::RoleId;
use greenroom_model::units::Ticks;

use super::{ClipSet, ClipStep, CutsceneOps};
use crate::ChangeSet;

/// One choice from a shot's menu.
#[derive(Clone, Debug, PartialEq)]
pub enum ShotChange {
    Framing(Framing),
    Angle(ShotAngle),
    Role(RoleId),
    Other(Option<RoleId>),
    Side(Option<ShotSide>),
}

impl CutsceneOps<'_> {
    /// The id of the visible role that stands nearest to another, on the same map.
    pub(super) fn nearest_role(&self, role: &RoleId, tick: Ticks) -> Option<String> {
        let cast = self.sampler().ok()?.instance().frame(tick.0.into()).cast;
        let here = cast.iter().find(|figure| *figure.role == *role.as_str())?.pose;
        let others = cast.iter().filter(|figure| {
            *figure.role != *role.as_str() && figure.visible && figure.pose.map == here.map
        });
        let distances = others.map(|figure| (figure.pose.at.distance(here.at), &figure.role));
        distances.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, role)| role.to_string())
    }

    /// Changes each of the shots among these clips. A shot whose two roles change places keeps its
    /// camera on the same side of the line.
    pub fn change_shots(&self, chosen: &ClipSet, change: &ShotChange) -> ChangeSet {
        let mut edits = Vec::new();
        for clip in (0..self.clips.len()).filter(|clip| chosen.contains(clip)) {
            let clip = &self.clips[clip];
            let ClipStep::Staging(SceneStep::Shot {
                role, other, framing, angle, side, lens, ..
            }) = clip.step
            else {
                continue;
            };
            let id = |role: &RoleId| Some(Value::from(role.as_str()));
            let word = |side: Option<ShotSide>| side.map(|side| Value::of(&side));
            let swapped = |new: &RoleId| {
                let side = word(side.map(ShotSide::opposite));
                vec![
                    (SceneStep::ROLE, id(new)),
                    (SceneStep::OTHER, id(role)),
                    (SceneStep::SIDE, side),
                ]
            };
            let fields = match (change, other) {
                (ShotChange::Framing(new), _) if new == framing => Vec::new(),
                (ShotChange::Framing(new), _) => {
                    let mut fields = vec![(SceneStep::FRAMING, Some(Value::of(new)))];
                    fields.extend(lens.map(|_| (SceneStep::LENS, None)));
                    if angle.is_none() && framing.is_of_two() {
                        fields.push((SceneStep::ANGLE, Some(Value::of(&framing.usual_angle()))));
                    }
                    if new.is_of_two() && other.is_none() {
                        let nearest = self.nearest_role(role, clip.span.start);
                        fields.push((SceneStep::OTHER, nearest.map(Value::from)));
                    }
                    fields
                }
                (ShotChange::Angle(new), _) => vec![(SceneStep::ANGLE, Some(Value::of(new)))],
                (ShotChange::Side(new), _) => vec![(SceneStep::SIDE, word(*new))],
                (ShotChange::Role(new), Some(other)) if new == other => swapped(other),
                (ShotChange::Role(new), _) => vec![(SceneStep::ROLE, id(new))],
                (ShotChange::Other(Some(new)), Some(other)) if new == role => swapped(other),
                (ShotChange::Other(Some(new)), None) if new == role => Vec::new(),
                (ShotChange::Other(new), _) => vec![(SceneStep::OTHER, new.as_ref().and_then(id))],
            };
            let item = self.item(clip.id);
            edits.extend(
                fields.into_iter().map(|(name, value)| Edit::Set { at: item.field(name), value }),
            );
        }
        ChangeSet::new("Change shot", edits)
    }
}
