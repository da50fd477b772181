//! Sets keys: makes the camera be at a given place at a given tick.

use greenroom_director::cutscene::Camera;
use greenroom_model::definitions::{Easing, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::ids::MarkerId;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, Edit, History};

use super::markers::MarkerBuilder;
use super::{Clip, ClipStep, CutsceneOps, Ripple, Span, Track};
use crate::ChangeSet;

/// The start or the end of a camera move.
struct End<'a> {
    tick: Ticks,
    marker: &'a MarkerId,
    field: Address,
    is_start: bool,
    /// The move passes other markers between its ends.
    is_curved: bool,
}

impl<'a> CutsceneOps<'a> {
    /// The shots that run at a tick. They would hide a key there, so setting one removes them.
    pub fn shots_at(&self, tick: Ticks) -> impl Iterator<Item = &Clip<'a>> {
        let shots = self.clips.iter().filter(|clip| clip.track == Track::Shots);
        shots.filter(move |clip| clip.span.start <= tick && tick < clip.span.end)
    }

    /// Makes the timeline put the camera here at this tick. `map` is the id of the camera's map.
    pub fn set_key(
        &self,
        tick: Ticks,
        map: Option<&str>,
        camera: Camera,
    ) -> Result<ChangeSet, String> {
        let mut builder = MarkerBuilder::new(self.project, self.id_suffixes);
        let map = builder.map(map);
        let key =
            builder.add_marker(&map, "camera", camera.view.eye.truncate(), Some(camera.into()));
        let mut edits = builder.edits;
        edits.extend(self.shots_at(tick).map(|shot| Edit::Remove { item: self.item(shot.id) }));
        let replaced = self.shots_at(tick).map(|shot| shot.span).reduce(Span::union);
        let is_free = |span: &Span| self.moves().all(|(_, clip)| !clip.span.overlaps(*span));
        let crossing = self.moves().filter(|(_, clip)| clip.span.straddles(tick));
        let (ends, duration) = (self.ends(), self.cutscene.duration_ticks);
        let placed = if let Some(span) = replaced.filter(is_free) {
            self.add_move(span, [&key, &key])
        } else if let Some((index, _)) = crossing.max_by_key(|(_, clip)| clip.span.start) {
            self.key_within(index, tick, &key)?
        } else if let Some(index) = ends.iter().rposition(|end| end.tick == tick) {
            point_at(&ends, index, &key)
        } else if let Some(index) = ends.iter().rposition(|end| end.tick < tick) {
            let span = Span { start: ends[index].tick, end: tick };
            let goes_on = ends.get(index + 1).filter(|next| next.marker == ends[index].marker);
            let onward = goes_on.map(|_| point_at(&ends[index + 1..], 0, &key));
            [self.add_move(span, [ends[index].marker.as_str(), &key]), onward.unwrap_or_default()]
                .concat()
        } else if let Some(first) = ends.first() {
            self.add_move(Span { start: tick, end: first.tick }, [&key, first.marker.as_str()])
        } else {
            self.add_move(
                Span { start: tick.min(duration - Ticks::ONE), end: duration },
                [&key, &key],
            )
        };
        let name =
            if replaced.is_some() { "Replace shot with a camera key" } else { "Set camera key" };
        Ok(ChangeSet::new(name, [edits, placed].concat()))
    }

    fn moves(&self) -> impl Iterator<Item = (usize, &Clip<'a>)> {
        self.clips.iter().enumerate().filter(|(_, clip)| clip.track == Track::Camera)
    }

    /// Both ends of each camera move, in the order in which the moves begin.
    fn ends(&self) -> Vec<End<'a>> {
        let mut moves = Vec::from_iter(self.moves().map(|(_, clip)| clip));
        moves.sort_by_key(|clip| clip.span);
        let ends = moves.into_iter().filter_map(|clip| {
            let ClipStep::Visual(VisualStep::Camera { from, to, through, .. }) = clip.step else {
                return None;
            };
            let end = |tick, marker, field, is_start| End {
                tick,
                marker,
                field: self.item(clip.id).field(field),
                is_start,
                is_curved: !through.is_empty(),
            };
            Some([
                end(clip.span.start, from, VisualStep::FROM, true),
                end(clip.span.end, to, VisualStep::TO, false),
            ])
        });
        ends.flatten().collect()
    }

    fn add_move(&self, span: Span, [from, to]: [&str; 2]) -> Vec<Edit> {
        let own = vec![
            (VisualStep::FROM, from.into()),
            (VisualStep::TO, to.into()),
            (VisualStep::EASING, Value::of(&Easing::Smooth)),
        ];
        self.add(&VisualStep::CAMERA_FORM, "camera", span, own, Vec::new()).edits
    }

    /// Splits a move, and has its halves meet at the key.
    fn key_within(&self, clip: usize, tick: Ticks, key: &str) -> Result<Vec<Edit>, String> {
        let mut edits = self.split(&[clip].into(), tick)?.edits;
        // The key takes the place of the marker that the split would add.
        edits.retain(|edit| !matches!(edit, Edit::Insert { list, .. } if list.file != *self.file));
        let mut trial = History::new(self.project.clone());
        trial.apply("", &edits, None).map_err(|error| error.to_string())?;
        let split = CutsceneOps::new(trial.project(), self.file, Ripple::Off);
        let ends = split.map(|split| split.ends()).unwrap_or_default();
        let meeting = ends.iter().rposition(|end| end.tick == tick);
        edits.extend(meeting.into_iter().flat_map(|index| point_at(&ends, index, key)));
        Ok(edits)
    }
}

/// Points an end at the key. So that the camera does not jump, the move that led to the end's old marker
/// now leads to the key, and whatever stayed at that marker afterwards stays at the key.
fn point_at(ends: &[End<'_>], index: usize, key: &str) -> Vec<Edit> {
    let own = &ends[index];
    let before = ends[..index].last().filter(|end| own.is_start && end.marker == own.marker);
    let stays = |end: &&End<'_>| end.marker == own.marker && (end.is_start || !end.is_curved);
    let changed = before.into_iter().chain([own]).chain(ends[index + 1..].iter().take_while(stays));
    changed.map(|end| Edit::set(end.field.clone(), key)).collect()
}
