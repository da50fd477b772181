//! Cuts clips in two, so that the halves meet where the whole was at that tick.

use greenroom_director::cutscene::CutsceneSampler;
use greenroom_model::definitions::{Easing, SceneStep, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::schema::ID;
use greenroom_model::units::Ticks;
use greenroom_model::{Edit, Kind};

use super::markers::MarkerBuilder;
use super::{Clip, ClipSet, ClipStep, CutsceneOps, curve_value, ticks};
use crate::{ChangeSet, IdAllocator, undo_step_name};

/// The fields in which each half differs from the whole clip. `None` removes a field.
type Halves = [Vec<(&'static str, Option<Value>)>; 2];

impl CutsceneOps<'_> {
    /// Splits clips at a tick, and selects the second halves.
    pub fn split(&self, chosen: &ClipSet, tick: Ticks) -> Result<ChangeSet, String> {
        let is_cut = |clip: &usize| chosen.contains(clip) && self.clips[*clip].span.straddles(tick);
        let cut: Vec<_> = (0..self.clips.len()).filter(is_cut).collect();
        if cut.is_empty() {
            return Err("To split a clip, put the playhead inside it.".to_owned());
        }
        let sampler = self.sampler()?;
        let (mut builder, mut ids) =
            (MarkerBuilder::new(self.project, self.id_suffixes), self.ids());
        let (mut edits, mut second_halves) = (Vec::new(), Vec::new());
        for position in cut {
            let clip = &self.clips[position];
            let (item, id) = (self.item(clip.id), ids.for_name(Kind::Step, clip.id));
            let Some(Value::Record(form, mut fields)) = self.project.value_at(&item) else {
                continue;
            };
            let [mut first, mut second] = self.halves(clip, tick, &sampler, &mut builder, &mut ids);
            first.push((VisualStep::DURATION_TICKS, Some(ticks(tick - clip.span.start))));
            second.extend([
                (ID, Some(id.as_str().into())),
                (VisualStep::AT_TICKS, Some(ticks(tick))),
                (VisualStep::DURATION_TICKS, Some(ticks(clip.span.end - tick))),
            ]);
            for (name, value) in second {
                fields.retain(|(own, _)| own != name);
                fields.extend(value.map(|value| (name.to_owned(), value)));
            }
            let next = self.clips.get(position + 1).filter(|next| next.list() == clip.list());
            edits.push(Edit::Insert {
                list: self.field(clip.list()),
                before: next.map(|next| next.id.to_owned()),
                item: Value::Record(form, fields).into(),
            });
            edits.extend(
                first.into_iter().map(|(name, value)| Edit::Set { at: item.field(name), value }),
            );
            second_halves.push((item, self.item(id)));
        }
        let (wholes, second_halves): (Vec<_>, Vec<_>) = second_halves.into_iter().unzip();
        let name = undo_step_name("Split", self.project, &wholes);
        Ok(ChangeSet::new(name, [builder.edits, edits].concat()).selecting(second_halves))
    }

    fn halves(
        &self,
        clip: &Clip<'_>,
        tick: Ticks,
        sampler: &CutsceneSampler,
        builder: &mut MarkerBuilder<'_>,
        ids: &mut IdAllocator<'_>,
    ) -> Halves {
        let (instance, now) = (sampler.instance(), f64::from(tick.0));
        let share = f64::from((tick - clip.span.start).0) / f64::from(clip.span.length().0);
        let meeting =
            |to, from, value: Value| [vec![(to, Some(value.clone()))], vec![(from, Some(value))]];
        match clip.step {
            ClipStep::Visual(&VisualStep::Fade { from_permille, to_permille, .. }) => {
                let [from, to] = [from_permille, to_permille].map(f64::from);
                meeting(
                    VisualStep::TO_PERMILLE,
                    VisualStep::FROM_PERMILLE,
                    (from + (to - from) * share).round().into(),
                )
            }
            ClipStep::Visual(VisualStep::Camera {
                from,
                to,
                easing,
                easing_curve,
                through,
                ..
            }) if from != to || !through.is_empty() => {
                let Some(camera) = instance.moving_camera(now) else { return Halves::default() };
                let map = builder.map(instance.map_id(camera.pose.map));
                let marker = builder.add_marker(
                    &map,
                    "camera",
                    camera.view.eye.truncate(),
                    Some(camera.into()),
                );
                let mut halves = meeting(VisualStep::TO, VisualStep::FROM, marker.into());
                // Only the outer ends are slow, so that the camera does not stop at the cut.
                let easings = match easing {
                    Easing::Linear => [Easing::Linear; 2],
                    Easing::Smooth => [Easing::In, Easing::Out],
                    Easing::In => [Easing::In, Easing::Linear],
                    Easing::Out => [Easing::Linear, Easing::Out],
                };
                for (half, easing) in halves.iter_mut().zip(easings) {
                    half.push((VisualStep::EASING, Some(Value::of(&easing))));
                }
                if let Some(curve) = easing_curve {
                    for (half, curve) in halves.iter_mut().zip(curve.split(share)) {
                        half.push((VisualStep::EASING_CURVE, Some(curve_value(curve))));
                    }
                }
                let parts = through.split_at(instance.markers_passed(now).min(through.len()));
                for (half, part) in halves.iter_mut().zip(<[_; 2]>::from(parts)) {
                    half.push((VisualStep::THROUGH, (!part.is_empty()).then(|| Value::of(&part))));
                }
                halves
            }
            ClipStep::Staging(SceneStep::Walk { role, .. }) => {
                let cast = instance.frame(now).cast;
                let Some(figure) = cast.iter().find(|figure| *figure.role == *role.as_str()) else {
                    return Halves::default();
                };
                let map = builder.map(instance.map_id(figure.pose.map));
                let marker = builder.add_marker(&map, "on the way", figure.pose.at, None);
                [
                    vec![(SceneStep::PLACE, Some(self.place(builder, ids, &marker).into()))],
                    Vec::new(),
                ]
            }
            // A row of the translators' sheet and a recording belong to one line.
            ClipStep::Visual(VisualStep::Subtitle { .. }) => {
                [Vec::new(), vec![(VisualStep::KEY, None), (VisualStep::AUDIO, None)]]
            }
            ClipStep::Visual(VisualStep::Camera { .. })
            | ClipStep::Staging(
                SceneStep::Put { .. }
                | SceneStep::Face { .. }
                | SceneStep::Animate { .. }
                | SceneStep::Show { .. }
                | SceneStep::Sound { .. }
                | SceneStep::Signal { .. }
                | SceneStep::Shot { .. },
            ) => Halves::default(),
        }
    }
}
