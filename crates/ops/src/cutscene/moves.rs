//! Changes the easing and the path of camera moves.

use greenroom_model::Edit;
use greenroom_model::definitions::{Easing, EasingCurve, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::units::Ticks;

use super::markers::MarkerBuilder;
use super::{ClipSet, ClipStep, CutsceneOps, Track, curve_value};
use crate::ChangeSet;

impl ClipStep<'_> {
    /// The easing of a camera move, whether it is a named one or the move's own.
    pub fn easing(self) -> Option<EasingCurve> {
        let Self::Visual(VisualStep::Camera { easing, easing_curve, .. }) = self else {
            return None;
        };
        Some(easing_curve.unwrap_or(easing.curve()))
    }
}

impl CutsceneOps<'_> {
    fn set_on_moves(&self, chosen: &ClipSet, fields: &[(&str, Option<Value>)]) -> ChangeSet {
        let clips = self.clips.iter().enumerate();
        let moves = clips.filter(|(clip, own)| chosen.contains(clip) && own.track == Track::Camera);
        let edits = moves.flat_map(|(_, clip)| {
            let at = |name| self.item(clip.id).field(name);
            fields.iter().map(move |(name, value)| Edit::Set { at: at(name), value: value.clone() })
        });
        ChangeSet::new("Change easing", edits.collect())
    }

    /// Gives the camera moves among these clips a named easing, in place of any of their own.
    pub fn set_easing(&self, chosen: &ClipSet, easing: Easing) -> ChangeSet {
        let named = (VisualStep::EASING, Some(Value::of(&easing)));
        self.set_on_moves(chosen, &[named, (VisualStep::EASING_CURVE, None)])
    }

    pub fn set_easing_curve(&self, chosen: &ClipSet, curve: EasingCurve) -> ChangeSet {
        self.set_on_moves(chosen, &[(VisualStep::EASING_CURVE, Some(curve_value(curve)))])
    }

    /// Has a camera move pass through a new marker, which lies where the camera is at this tick.
    pub fn add_bend(&self, clip: usize, tick: Ticks) -> Result<ChangeSet, String> {
        let (clip, sampler, now) = (&self.clips[clip], self.sampler()?, f64::from(tick.0));
        let camera = sampler.instance().moving_camera(now).filter(|_| clip.span.straddles(tick));
        let (ClipStep::Visual(VisualStep::Camera { through, .. }), Some(camera)) =
            (clip.step, camera)
        else {
            return Err("To bend a camera move, put the playhead inside it.".to_owned());
        };
        let mut builder = MarkerBuilder::new(self.project, self.id_suffixes);
        let map = builder.map(sampler.instance().map_id(camera.pose.map));
        let bend =
            builder.add_marker(&map, "bend", camera.view.eye.truncate(), Some(camera.into()));
        let mut markers = Vec::from_iter(through.iter().map(|marker| Value::from(marker.as_str())));
        markers.insert(sampler.instance().markers_passed(now).min(markers.len()), bend.into());
        let field = self.item(clip.id).field(VisualStep::THROUGH);
        builder.edits.push(Edit::set(field, Value::List(markers)));
        Ok(ChangeSet::new("Bend camera move", builder.edits))
    }
}
