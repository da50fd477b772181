//! Turns what the cast did, tick by tick, into a few steps of staging.

use std::ops::Range;

use greenroom_model::definitions::SceneStep;
use greenroom_model::units::Degrees;

use super::performance::{Moment, Performance, Performer};
use super::script::Script;

/// The metres by which a role may be from where its actor was at the same tick.
const TOLERANCE: f64 = 0.3;
/// Someone who moves further than this many metres in one tick has been put there.
const LONGEST_STRIDE: f64 = 1.5;
/// Nobody turns to someone who is more than this many metres away.
const EARSHOT: f64 = 15.0;
/// Nobody makes a smaller turn than this.
const SMALLEST_TURN: Degrees = Degrees(15.0);

pub(super) fn write(performance: &Performance, script: &mut Script<'_>) {
    for (role, performer) in performance.cast.iter().enumerate() {
        let moments = &performer.moments;
        let has_jumped = |tick: usize| {
            tick == 0 || moments[tick].spot.distance(moments[tick - 1].spot) > LONGEST_STRIDE
        };
        for tick in (0..moments.len()).filter(|tick| has_jumped(*tick)) {
            let place = script.place(role, moments[tick].spot, Some(moments[tick].facing));
            script.add_step(
                &SceneStep::PUT_FORM,
                role,
                tick..tick,
                vec![(SceneStep::PLACE, place)],
            );
        }
        let is_walking = |tick: usize| {
            let next = moments.get(tick + 1);
            next.is_some_and(|next| next.spot != moments[tick].spot && !has_jumped(tick + 1))
        };
        let mut walks = Vec::new();
        for (ticks, _) in stretches(moments.len(), is_walking).filter(|(_, walks)| *walks) {
            straighten(moments, ticks, &mut walks);
        }
        walks.retain(|walk| performer.covers(walk) > TOLERANCE);
        for walk in &walks {
            let place = script.place(role, moments[walk.end].spot, None);
            let own = vec![(SceneStep::PLACE, place), (SceneStep::AROUND_WALLS, true.into())];
            script.add_step(&SceneStep::WALK_FORM, role, walk.clone(), own);
        }
        turns(performance, role, &walks, script);
        appearances(performer, role, script);
    }
}

/// The longest runs of ticks that have one value, each with that value.
fn stretches<T: PartialEq>(
    length: usize,
    value: impl Fn(usize) -> T,
) -> impl Iterator<Item = (Range<usize>, T)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, own) = (next < length).then(|| (next, value(next)))?;
        next = (start + 1..length).find(|tick| value(*tick) != own).unwrap_or(length);
        Some((start..next, own))
    })
}

/// Splits a walk until each part is straight and of one speed, as Douglas and Peucker do.
fn straighten(moments: &[Moment], whole: Range<usize>, walks: &mut Vec<Range<usize>>) {
    let mut parts = vec![whole];
    while let Some(ticks) = parts.pop() {
        let [from, to] = [ticks.start, ticks.end].map(|tick| moments[tick].spot.at);
        let error = |tick: &usize| {
            let share = (tick - ticks.start) as f64 / ticks.len() as f64;
            moments[*tick].spot.at.distance(from.lerp(to, share))
        };
        let worst = ticks.clone().max_by(|one, other| error(one).total_cmp(&error(other)));
        match worst.filter(|tick| error(tick) > TOLERANCE) {
            Some(bend) => parts.extend([bend..ticks.end, ticks.start..bend]),
            None => walks.push(ticks),
        }
    }
}

/// Turns a role that stands still to whoever speaks, or to whoever it speaks to.
fn turns(performance: &Performance, role: usize, walks: &[Range<usize>], script: &mut Script<'_>) {
    let (cast, own) = (&performance.cast, &performance.cast[role]);
    let lines = Vec::from_iter(performance.lines.iter().filter(|line| line.speaker.is_some()));
    let starts = lines.iter().map(|line| line.ticks.start);
    let mut ticks = Vec::from_iter(starts.chain(walks.iter().map(|walk| walk.end)));
    // The one who is being looked at may also have moved by the end of a line.
    ticks.extend(lines.iter().map(|line| line.ticks.end));
    ticks.sort_unstable();
    ticks.dedup();
    let mut facing = own.moments[0].facing.direction();
    let mut arrivals = walks.iter().peekable();
    for tick in ticks {
        while let Some(walk) = arrivals.next_if(|walk| walk.end <= tick) {
            facing = (own.spot(walk.end).at - own.spot(walk.start).at).normalize_or(facing);
        }
        let line = lines.iter().rfind(|line| line.ticks.start <= tick);
        let toward = line
            .and_then(|line| if line.speaker == Some(role) { line.listener } else { line.speaker });
        let Some(toward) = toward.filter(|_| walks.iter().all(|walk| !walk.contains(&tick))) else {
            continue;
        };
        let (here, there) = (own.spot(tick), cast[toward].spot(tick));
        let wanted = (there.at - here.at).normalize_or(facing);
        if here.distance(there) <= EARSHOT && wanted.dot(facing) < SMALLEST_TURN.direction().x {
            facing = wanted;
            let own = vec![(SceneStep::TOWARD, script.role(toward))];
            script.add_step(&SceneStep::FACE_FORM, role, tick..tick, own);
        }
    }
}

/// Shows, hides and animates a role.
fn appearances(performer: &Performer, role: usize, script: &mut Script<'_>) {
    let moments = &performer.moments;
    for (Range { start, .. }, visible) in stretches(moments.len(), |tick| moments[tick].visible) {
        if start > 0 || !visible || !script.is_enabled(role) {
            let own = vec![(SceneStep::VISIBLE, visible.into())];
            script.add_step(&SceneStep::SHOW_FORM, role, start..start, own);
        }
    }
    for (ticks, clip) in stretches(moments.len(), |tick| moments[tick].animation.as_deref()) {
        if let Some(clip) = clip {
            script.add_step(
                &SceneStep::ANIMATE_FORM,
                role,
                ticks,
                vec![(SceneStep::CLIP, clip.into())],
            );
        }
    }
}
