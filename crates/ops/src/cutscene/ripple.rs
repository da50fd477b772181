//! Ripple editing: when clips grow, shrink or are deleted, the later clips of all unlocked tracks
//! move together.

use std::collections::HashSet;

use greenroom_model::units::Ticks;

use super::{ClipSet, CutsceneOps, Span, TimingPlan, Track};

/// Whether an edit also moves the later clips. Clips on locked tracks never move.
#[derive(Clone, Copy)]
pub enum Ripple<'a> {
    Off,
    On { locked: &'a HashSet<Track> },
}

impl CutsceneOps<'_> {
    pub(super) fn ripples(&self) -> bool {
        matches!(self.ripple, Ripple::On { .. })
    }

    /// Whether ripple may move this clip.
    pub(super) fn can_ripple(&self, clip: usize) -> bool {
        matches!(self.ripple, Ripple::On { locked } if !locked.contains(&self.clips[clip].track))
    }

    /// Moves the later clips of a plan in which some clips have a new length.
    pub(super) fn rippled(&self, mut plan: TimingPlan) -> TimingPlan {
        if self.ripples() {
            self.open_gaps(&mut plan);
            self.close_gaps(&mut plan, &ClipSet::new());
        }
        plan
    }

    /// Where the other clips go when these are deleted.
    pub(super) fn plan_delete(&self, deleted: &ClipSet) -> TimingPlan {
        let mut plan = self.plan(|_, span| span);
        if self.ripples() {
            self.close_gaps(&mut plan, deleted);
        }
        plan
    }

    /// A clip moves as far as any end before it has moved, so clips that grow side by side count once.
    fn open_gaps(&self, plan: &mut TimingPlan) {
        let mut order = Vec::from_iter((0..self.clips.len()).filter(|clip| self.can_ripple(*clip)));
        order.sort_by_key(|clip| self.clips[*clip].span);
        let mut grown: Vec<(Ticks, Ticks)> = Vec::new();
        for clip in order {
            let (old, length) = (self.clips[clip].span, plan.spans[clip].length());
            let earlier = grown.iter().filter(|(end, _)| *end <= old.start);
            let by = earlier.map(|(_, by)| *by).max().unwrap_or_default();
            plan.spans[clip] = Span::lasting(old.start + by, length);
            grown.extend((length > old.length()).then(|| (old.end, by + length - old.length())));
        }
    }

    /// A clip that begins inside a gap comes to the gap's start, so that no clip passes another.
    fn close_gaps(&self, plan: &mut TimingPlan, deleted: &ClipSet) {
        let mut gaps = self.gaps(plan, deleted);
        self.keep_cameras_apart(&mut gaps, plan, deleted);
        let staying = (0..self.clips.len()).filter(|clip| !deleted.contains(clip));
        for clip in staying.filter(|clip| self.can_ripple(*clip)) {
            let (old, span) = (self.clips[clip].span, plan.spans[clip]);
            let before = gaps.iter().map(|gap| gap.end.min(old.start) - gap.start);
            let start = before.fold(span.start, |start, closed| start - closed);
            plan.spans[clip] = Span::lasting(start, span.length());
        }
    }

    /// The spans that trimming or deleting frees, in order. A span is not free while another clip
    /// of the same track, or another trimmed clip, fills it.
    fn gaps(&self, plan: &TimingPlan, deleted: &ClipSet) -> Vec<Span> {
        let kept = |clip: usize| {
            let length =
                if deleted.contains(&clip) { Ticks::ZERO } else { plan.spans[clip].length() };
            Span::lasting(self.clips[clip].span.start, length)
        };
        let all = 0..self.clips.len();
        let cut =
            Vec::from_iter(all.clone().filter(|clip| kept(*clip).end < self.clips[*clip].span.end));
        let fills =
            |clip: usize, gap: Span| kept(clip).start <= gap.start && gap.end <= kept(clip).end;
        let is_given_up = |gap: &Span| {
            let is_track_free = |track: &Track| {
                !all.clone().any(|clip| self.clips[clip].track == *track && fills(clip, *gap))
            };
            let mut clips = cut.iter().map(|clip| &self.clips[*clip]);
            clips.any(|clip| clip.span.overlaps(*gap) && is_track_free(&clip.track))
                && !cut.iter().any(|clip| fills(*clip, *gap))
        };
        let spans = all.clone().flat_map(|clip| [self.clips[clip].span, kept(clip)]);
        Span::between_edges(spans).into_iter().filter(is_given_up).collect()
    }

    /// Shortens the gaps where closing them would lay one camera move on another.
    fn keep_cameras_apart(&self, gaps: &mut [Span], plan: &TimingPlan, deleted: &ClipSet) {
        let mut cameras = Vec::from_iter((0..self.clips.len()).filter(|clip| {
            self.clips[*clip].track == Track::Camera
                && self.can_ripple(*clip)
                && !deleted.contains(clip)
        }));
        cameras.sort_by_key(|clip| self.clips[*clip].span);
        for &[first, next] in cameras.array_windows() {
            let starts =
                Span { start: self.clips[first].span.start, end: self.clips[next].span.start };
            let mut spare = starts.length() - plan.spans[first].length();
            for gap in gaps.iter_mut().rev().filter(|gap| gap.overlaps(starts)) {
                gap.start = gap.start.max(gap.end - spare);
                spare = spare - gap.length();
            }
        }
    }
}
