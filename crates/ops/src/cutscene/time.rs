//! Inserts and removes time on all tracks at once. Clips on locked tracks stay where they are.

use std::collections::HashSet;

use greenroom_model::Edit;
use greenroom_model::definitions::{Cutscene, SceneStep};
use greenroom_model::units::Ticks;

use super::{Clip, ClipSet, ClipStep, CutsceneOps, Span, TimingPlan, Track, ticks};
use crate::ChangeSet;

/// The last tick that a file can name.
const LAST_TICK: Ticks = Ticks(i32::MAX as u32);

impl CutsceneOps<'_> {
    /// Later clips move, and a clip that runs at the tick grows, unless it is a subtitle. A shot
    /// that is cut from at the tick grows too, so that no gap opens between two shots.
    pub fn insert_time(
        &self,
        at: Ticks,
        length: Ticks,
        locked: &HashSet<Track>,
    ) -> Result<ChangeSet, String> {
        if self.timeline_end() + length > LAST_TICK {
            return Err("A cutscene cannot be that long.".to_owned());
        }
        let shots = || self.clips.iter().filter(|clip| clip.track == Track::Shots);
        let is_a_cut =
            shots().any(|clip| clip.span.start == at) || at == self.cutscene.duration_ticks;
        let plan = self.plan(|clip, span| {
            let track = &self.clips[clip].track;
            let is_held = *track == Track::Shots
                && ((is_a_cut && span.end == at) || (at == Ticks::ZERO && span.start == at));
            if locked.contains(track) {
                span
            } else if is_held || (span.straddles(at) && *track != Track::Subtitles) {
                Span { end: span.end + length, ..span }
            } else if span.start >= at {
                Span::lasting(span.start + length, span.length())
            } else {
                span
            }
        });
        let duration = self.cutscene.duration_ticks + length;
        Ok(self.retimed("Insert time", &plan, &ClipSet::new(), duration))
    }

    /// Later clips move, clips that reach into the span are shortened, and clips within it are
    /// removed. One that has a lasting effect, such as a walk or a signal, happens at once instead.
    pub fn remove_time(&self, gone: Span, locked: &HashSet<Track>) -> Result<ChangeSet, String> {
        let gone = Span { end: gone.end.min(self.cutscene.duration_ticks), ..gone };
        if gone.start >= gone.end {
            return Err("There is no time after the playhead to remove.".to_owned());
        }
        let is_removed = |clip: &Clip<'_>| {
            let is_within =
                (gone.start..gone.end).contains(&clip.span.start) && clip.span.end <= gone.end;
            is_within && !locked.contains(&clip.track) && !has_lasting_effect(clip.step)
        };
        let removed =
            ClipSet::from_iter((0..self.clips.len()).filter(|clip| is_removed(&self.clips[*clip])));
        let moved = |tick: Ticks| tick - (tick.min(gone.end) - gone.start);
        let plan = self.plan(|clip, span| {
            if locked.contains(&self.clips[clip].track) || removed.contains(&clip) {
                return span;
            }
            let start = moved(span.start);
            Span { start, end: moved(span.end).max(start + span.length().min(Ticks::ONE)) }
        });
        let duration = self.cutscene.duration_ticks - gone.length();
        Ok(self.retimed("Remove time", &plan, &removed, duration))
    }

    fn retimed(
        &self,
        name: &str,
        plan: &TimingPlan,
        removed: &ClipSet,
        duration: Ticks,
    ) -> ChangeSet {
        let (gone, kept): (Vec<_>, Vec<_>) =
            (0..self.clips.len()).partition(|clip| removed.contains(clip));
        let end = kept.iter().map(|clip| plan.spans[*clip].end).fold(Ticks::ONE, Ticks::max);
        let mut edits = self.edits_for(plan);
        edits
            .extend(gone.iter().map(|clip| Edit::Remove { item: self.item(self.clips[*clip].id) }));
        edits.push(Edit::set(self.field(Cutscene::DURATION_TICKS), ticks(duration.max(end))));
        ChangeSet::new(name, edits)
    }
}

/// Whether the cast or the game would be left otherwise without this step.
fn has_lasting_effect(step: ClipStep<'_>) -> bool {
    match step {
        ClipStep::Staging(
            SceneStep::Put { .. }
            | SceneStep::Walk { .. }
            | SceneStep::Face { .. }
            | SceneStep::Show { .. }
            | SceneStep::Signal { .. },
        ) => true,
        ClipStep::Staging(
            SceneStep::Animate { .. } | SceneStep::Sound { .. } | SceneStep::Shot { .. },
        )
        | ClipStep::Visual(_) => false,
    }
}
