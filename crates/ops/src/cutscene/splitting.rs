//! Cuts clips in two, so that the halves meet where the whole was at that tick.

use greenroom_director::cutscene::CutsceneSampler;
use greenroom_model::definitions::{Easing, SceneStep, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::units::Ticks;
use greenroom_model::{Edit, Kind};

use super::markers::MarkerBuilder;
use super::{Clip, ClipSet, ClipStep, CutsceneOps, ticks};
use crate::{ChangeSet, IdAllocator, undo_step_name};

/// The fields in which the first half and the second differ from the whole. `None` is left out.
type Halves = [Vec<(&'static str, Option<Value>)>; 2];

impl CutsceneOps<'_> {
    /// The second halves are selected afterwards.
    pub fn split(&self, chosen: &ClipSet, tick: Ticks) -> Result<ChangeSet, String> {
        let is_cut = |clip: &usize| chosen.contains(clip) && self.clips[*clip].span.straddles(tick);
        let cut: Vec<_> = (0..self.clips.len()).filter(is_cut).collect();
        if cut.is_empty() {
            return Err("To split a clip, put the playhead inside it.".to_owned());
        }
        let screening = self.screening()?;
        let (mut builder, mut ids) =
            (MarkerBuilder::new(self.project, self.id_suffixes), self.ids());
        let (mut edits, mut seconds) = (Vec::new(), Vec::new());
        for position in cut {
            let clip = &self.clips[position];
            let (item, id) = (self.item(clip.id), ids.for_name(Kind::Step, clip.id));
            let Some(Value::Record(form, mut fields)) = self.project.value_at(&item) else {
                continue;
            };
            let [mut first, mut second] =
                self.halves(clip, tick, &screening, &mut builder, &mut ids);
            first.push(("duration_ticks", Some(ticks(tick - clip.span.start))));
            second.extend([
                ("id", Some(id.as_str().into())),
                ("at_ticks", Some(ticks(tick))),
                ("duration_ticks", Some(ticks(clip.span.end - tick))),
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
            seconds.push((item, self.item(id)));
        }
        let (wholes, seconds): (Vec<_>, Vec<_>) = seconds.into_iter().unzip();
        let name = undo_step_name("Split", self.project, &wholes);
        Ok(ChangeSet::new(name, [builder.edits, edits].concat()).selecting(seconds))
    }

    fn halves(
        &self,
        clip: &Clip<'_>,
        tick: Ticks,
        screening: &CutsceneSampler,
        builder: &mut MarkerBuilder<'_>,
        ids: &mut IdAllocator<'_>,
    ) -> Halves {
        let (reel, now) = (screening.instance(), f64::from(tick.0));
        let meeting =
            |to, from, value: Value| [vec![(to, Some(value.clone()))], vec![(from, Some(value))]];
        match clip.step {
            ClipStep::Visual(&VisualStep::Fade { from_permille, to_permille, .. }) => {
                let share = f64::from((tick - clip.span.start).0) / f64::from(clip.span.length().0);
                let [from, to] = [from_permille, to_permille].map(f64::from);
                meeting("to_permille", "from_permille", (from + (to - from) * share).round().into())
            }
            ClipStep::Visual(VisualStep::Camera { from, to, easing, .. }) if from != to => {
                let Some(camera) = reel.moving_camera(now) else { return Halves::default() };
                let map = builder.map(reel.map_id(camera.pose.map));
                let marker = builder.mark(&map, "camera", camera.pose.at, Some(camera.into()));
                let mut halves = meeting("to", "from", marker.into());
                // Only the outer ends are slow, so that the camera does not stop at the cut.
                let easings = match easing {
                    Easing::Linear => [Easing::Linear; 2],
                    Easing::Smooth => [Easing::In, Easing::Out],
                    Easing::In => [Easing::In, Easing::Linear],
                    Easing::Out => [Easing::Linear, Easing::Out],
                };
                for (half, easing) in halves.iter_mut().zip(easings) {
                    half.push(("easing", Some(Value::of(&easing))));
                }
                halves
            }
            ClipStep::Staging(SceneStep::Walk { role, .. }) => {
                let cast = reel.frame(now).cast;
                let Some(figure) = cast.iter().find(|figure| *figure.role == *role.as_str()) else {
                    return Halves::default();
                };
                let map = builder.map(reel.map_id(figure.pose.map));
                let marker = builder.mark(&map, "on the way", figure.pose.at, None);
                [vec![("place", Some(self.place(builder, ids, &marker).into()))], Vec::new()]
            }
            // A row of the translators' sheet and a recording belong to one line.
            ClipStep::Visual(VisualStep::Subtitle { .. }) => {
                [Vec::new(), vec![("key", None), ("audio", None)]]
            }
            _ => Halves::default(),
        }
    }
}
