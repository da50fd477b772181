//! Moves, trims and scales clips. Each edit first gives a plan, which a drag shows until it ends.

use greenroom_model::Edit;
use greenroom_model::definitions::SceneStep;
use greenroom_model::ids::RoleId;
use greenroom_model::units::Ticks;

use super::{ClipSet, CutsceneOps, Span, Track, ticks};
use crate::{ChangeSet, undo_step_name};

/// The last tick that a file can name.
const MAX_TICK: i64 = i32::MAX as i64;

/// The start or the end of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    Start,
    End,
}

impl Edge {
    pub fn of(self, span: Span) -> Ticks {
        if self == Self::Start { span.start } else { span.end }
    }
}

/// The span that each clip of a cutscene would have after an edit.
pub struct TimingPlan {
    pub spans: Vec<Span>,
    /// The clips that go to another role.
    pub recast: Option<(ClipSet, RoleId)>,
}

fn shifted(tick: Ticks, by: i64) -> Ticks {
    Ticks((i64::from(tick.0) + by).clamp(0, MAX_TICK) as u32)
}

fn moved(span: Span, by: i64) -> Span {
    Span::lasting(shifted(span.start, by), span.length())
}

fn between(from: Ticks, to: Ticks) -> i64 {
    i64::from(to.0) - i64::from(from.0)
}

impl CutsceneOps<'_> {
    pub(super) fn plan(&self, place: impl Fn(usize, Span) -> Span) -> TimingPlan {
        let spans = self.clips.iter().enumerate().map(|(clip, own)| place(clip, own.span));
        TimingPlan { spans: spans.collect(), recast: None }
    }

    /// The clips that a move carries: the chosen clips and, with ripple, all that begin no earlier.
    pub fn clips_moved_with(&self, chosen: &ClipSet) -> ClipSet {
        let Some(first) = self.extent(chosen).map(|all| all.start) else { return ClipSet::new() };
        let is_carried = |clip: &usize| {
            chosen.contains(clip)
                || (self.can_ripple(*clip) && self.clips[*clip].span.start >= first)
        };
        (0..self.clips.len()).filter(is_carried).collect()
    }

    /// Plans a move. The clips keep their distances, so all stop when the first reaches tick 0.
    pub fn plan_move(&self, chosen: &ClipSet, by: i64) -> TimingPlan {
        let carried = self.clips_moved_with(chosen);
        let by = by.max(self.extent(&carried).map_or(0, |all| -i64::from(all.start.0)));
        self.plan(|clip, span| if carried.contains(&clip) { moved(span, by) } else { span })
    }

    /// Plans a move that also hands the chosen clips on one role's track to another role.
    pub fn plan_move_across_tracks(
        &self,
        chosen: &ClipSet,
        by: i64,
        from: &Track,
        to: &Track,
    ) -> TimingPlan {
        let mut plan = self.plan_move(chosen, by);
        if let (Track::Role(old), Track::Role(new)) = (from, to)
            && old != new
        {
            let own = chosen.iter().copied().filter(|clip| self.clips[*clip].track == *from);
            plan.recast = Some((own.collect(), new.clone()));
        }
        plan
    }

    pub fn plan_trim(&self, chosen: &ClipSet, edge: Edge, by: i64) -> TimingPlan {
        self.plan_trim_each(chosen, edge, |_| by)
    }

    /// Plans to cut off the part before or after `tick`, from each clip that it crosses.
    pub fn plan_trim_to(&self, chosen: &ClipSet, edge: Edge, tick: Ticks) -> TimingPlan {
        let by = |span: Span| if span.straddles(tick) { between(edge.of(span), tick) } else { 0 };
        self.plan_trim_each(chosen, edge, by)
    }

    /// Each clip keeps a tick at least, and a camera move stops at its neighbour.
    fn plan_trim_each(&self, chosen: &ClipSet, edge: Edge, by: impl Fn(Span) -> i64) -> TimingPlan {
        let trimmed = |clip: usize, span: Span| {
            if !chosen.contains(&clip) || self.clips[clip].is_instant {
                return span;
            }
            let (room, by) = (self.room_around(clip), by(span));
            match edge {
                // With ripple a clip stays where it begins, whichever end is trimmed.
                Edge::Start if self.ripples() => {
                    Span { end: shifted(span.end, -by).max(span.start + Ticks::ONE), ..span }
                }
                Edge::Start => {
                    let start = shifted(span.start, by).max(room.start);
                    Span { start: start.min(span.end - Ticks::ONE), ..span }
                }
                Edge::End => {
                    let end = shifted(span.end, by).min(room.end);
                    Span { end: end.max(span.start + Ticks::ONE), ..span }
                }
            }
        };
        self.rippled(self.plan(trimmed))
    }

    fn room_around(&self, clip: usize) -> Span {
        let (own, mut room) =
            (&self.clips[clip], Span { start: Ticks::ZERO, end: Ticks(u32::MAX) });
        if own.track == Track::Camera && !self.ripples() {
            let others =
                self.clips.iter().filter(|other| other.track == own.track && other.id != own.id);
            for Span { start, end } in others.map(|other| other.span) {
                room.start = if end <= own.span.start { room.start.max(end) } else { room.start };
                room.end = if start >= own.span.end { room.end.min(start) } else { room.end };
            }
        }
        room
    }

    /// Stretches clips so that one edge of them all comes to `tick`, and the other stays.
    pub fn plan_scale(&self, chosen: &ClipSet, edge: Edge, tick: Ticks) -> TimingPlan {
        let Some(old) = self.extent(chosen) else { return self.plan(|_, span| span) };
        let new = match edge {
            Edge::Start => Span { start: tick.min(old.end - Ticks::ONE), ..old },
            Edge::End => Span { end: tick.max(old.start + Ticks::ONE), ..old },
        };
        let factor = f64::from(new.length().0) / f64::from(old.length().0.max(1));
        // Edges are scaled, and not lengths, so that clips that touch go on touching.
        let scaled = |tick: Ticks| {
            shifted(new.start, (f64::from((tick - old.start).0) * factor).round() as i64)
        };
        self.plan(|clip, span| {
            if chosen.contains(&clip) {
                let start = scaled(span.start);
                Span { start, end: scaled(span.end).max(start + span.length().min(Ticks::ONE)) }
            } else if !self.can_ripple(clip) || span.start < old.start {
                span
            } else if span.start < old.end {
                Span::lasting(scaled(span.start), span.length())
            } else {
                moved(span, between(old.end, new.end))
            }
        })
    }

    /// Plans a move to `tick`, or to the first later tick where no camera move is in the way.
    pub(super) fn plan_first_fit(&self, chosen: &ClipSet, tick: Ticks) -> Option<TimingPlan> {
        let start = self.extent(chosen)?.start;
        let cameras =
            || (0..self.clips.len()).filter(|clip| self.clips[*clip].track == Track::Camera);
        let (own, others): (Vec<_>, Vec<_>) = cameras().partition(|clip| chosen.contains(clip));
        let mut by = between(start, tick);
        loop {
            let plan = self.plan_move(chosen, by);
            let pairs = own.iter().flat_map(|own| others.iter().map(move |other| (*own, *other)));
            let conflict = pairs
                .map(|(own, other)| (plan.spans[own], plan.spans[other]))
                .find(|(own, other)| own.overlaps(*other));
            match conflict.filter(|_| by < MAX_TICK) {
                Some((own, other)) => by += between(own.start, other.end),
                None => return Some(plan),
            }
        }
    }

    /// The camera moves that the plan would lay over one another, and that were apart before.
    pub fn collisions(&self, plan: &TimingPlan) -> ClipSet {
        let cameras: Vec<_> =
            (0..self.clips.len()).filter(|clip| self.clips[*clip].track == Track::Camera).collect();
        let collide = |one: usize, other: usize| {
            one != other
                && plan.spans[one].overlaps(plan.spans[other])
                && !self.clips[one].span.overlaps(self.clips[other].span)
        };
        let moved = cameras.iter().filter(|clip| plan.spans[**clip] != self.clips[**clip].span);
        moved.copied().filter(|one| cameras.iter().any(|other| collide(*one, *other))).collect()
    }

    pub(super) fn edits_for(&self, plan: &TimingPlan) -> Vec<Edit> {
        let changed =
            || self.clips.iter().zip(&plan.spans).filter(|(clip, new)| clip.span != **new);
        let last = changed().map(|(_, new)| new.end).max();
        let mut edits = Vec::from_iter(last.and_then(|last| self.make_room_until(last)));
        for (clip, new) in changed() {
            let set = |field, value| Edit::set(self.item(clip.id).field(field), ticks(value));
            edits.extend(
                (new.start != clip.span.start).then(|| set(SceneStep::AT_TICKS, new.start)),
            );
            edits.extend(
                (new.length() != clip.span.length())
                    .then(|| set(SceneStep::DURATION_TICKS, new.length())),
            );
        }
        if let Some((clips, role)) = &plan.recast {
            let recast = |clip: &usize| self.item(self.clips[*clip].id).field(SceneStep::ROLE);
            edits.extend(clips.iter().map(|clip| Edit::set(recast(clip), role.as_str())));
        }
        edits
    }

    pub fn change_for_plan(
        &self,
        verb: &str,
        chosen: &ClipSet,
        plan: &TimingPlan,
    ) -> Result<ChangeSet, String> {
        if !self.collisions(plan).is_empty() {
            return Err("One camera move cannot lie on another.".to_owned());
        }
        let items: Vec<_> = chosen.iter().map(|clip| self.item(self.clips[*clip].id)).collect();
        Ok(ChangeSet::new(undo_step_name(verb, self.project, &items), self.edits_for(plan)))
    }
}
