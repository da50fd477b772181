//! Chooses the shots of a first cut: when to cut, to whom, and from where.

use std::collections::BTreeMap;
use std::ops::Range;

use greenroom_director::cutscene::{
    Camera, CutsceneSampler, FIGURE_HEIGHT, FIGURE_RADIUS, Figure, Shot,
};
use greenroom_director::geometry::Segment;
use greenroom_model::Project;
use greenroom_model::definitions::{Emotion, Framing, ShotAngle, ShotSide};
use greenroom_model::units::Degrees;
use typed_index_collections::TiSlice;

use super::performance::{Performance, SpokenLine};
use crate::sightlines::{Sightlines, face, is_to_the_right};

/// No shot has fewer ticks than this.
const SHORTEST: usize = 20;
/// A speaker who goes on gets a new shot after this many ticks.
const LONG: usize = 100;
/// A silence of this many ticks in which someone walks gets a wide shot.
const SILENCE: usize = 60;
/// The ticks for which a shot is held after its line, before such a wide shot.
const BEAT: usize = 10;
/// Someone who covers more than this many metres is walking.
const WALKING: f64 = 1.0;
/// How far apart two people may stand for a shot of both, in metres.
const TOGETHER: Range<f64> = 0.8..4.5;
/// How many frames of each shot are looked at, at the most.
const SAMPLES: usize = 80;
/// The lenses that bring the camera nearer, for when there is no room for the usual one.
const SHORT_LENSES: [f64; 2] = [28.0, 18.0];

/// What is wrong with a shot, as a cost. Each outweighs all those after it.
const UNUSABLE: u32 = 1000;
const CROSSING: u32 = 500;
const COVERED: u32 = 100;
const CLUTTERED: u32 = 20;

/// A shot, and the ticks that it fills.
pub(super) struct PlannedShot {
    pub ticks: Range<usize>,
    pub shot: Shot,
}

/// The shots of a performance, which fill it with no gap. `staged` has its cast and no camera.
pub(super) fn shots(
    performance: &Performance,
    project: &Project,
    staged: &CutsceneSampler,
) -> Vec<PlannedShot> {
    let scout = Scout { staged, sightlines: Sightlines::new(project, staged.instance().program()) };
    let mut shots = cuts(performance);
    // For each two roles, the side of the line as the first of them sees it.
    let mut sides = BTreeMap::new();
    for position in 0..shots.len() {
        let (done, rest) = shots.split_at(position);
        let (planned, roles) = (&rest[0], pair(&rest[0].shot));
        let last = done.last().filter(|last| pair(&last.shot) == roles);
        let side = last.and_then(|last| scout.side_at_end(last)).or(sides.get(&roles).copied());
        let side = side.unwrap_or_else(|| {
            let own = || rest.iter().filter(|other| pair(&other.shot) == roles);
            let crosses = |side| {
                done.last().is_some_and(|last| scout.crosses(last, &scout.best(planned, side).1))
            };
            let cost = |side| {
                let faults = own().map(|other| u64::from(scout.best(other, side).0));
                faults.sum::<u64>() + u64::from(crosses(side)) * u64::from(CROSSING)
            };
            if cost(ShotSide::Left) < cost(ShotSide::Right) {
                ShotSide::Left
            } else {
                ShotSide::Right
            }
        });
        sides.insert(roles, side);
        shots[position].shot = scout.best(planned, side).1;
    }
    // A cut to the very same shot would only make the picture jump.
    shots.dedup_by(|next, last| {
        let is_same = next.shot == last.shot;
        last.ticks.end = if is_same { next.ticks.end } else { last.ticks.end };
        is_same
    });
    shots
}

/// A shot's two roles in the order of the cast. A lone role counts twice.
fn pair(shot: &Shot) -> [usize; 2] {
    let mut roles = [shot.role, shot.other.unwrap_or(shot.role)].map(usize::from);
    roles.sort_unstable();
    roles
}

fn shot(role: usize, other: Option<usize>, framing: Framing) -> Shot {
    let (role, other) = (role.into(), other.map(Into::into));
    Shot { role, other, framing, angle: ShotAngle::EyeLevel, side: ShotSide::Right, lens: None }
}

/// When to cut and to whom, as if nothing were ever in the way.
fn cuts(performance: &Performance) -> Vec<PlannedShot> {
    let lines = performance.lines.iter().filter_map(|line| Some((line.speaker?, line)));
    let (mut lines, end) = (lines.peekable(), performance.length);
    let opening = match lines.peek() {
        Some((speaker, line)) => shot(*speaker, line.listener, Framing::Wide),
        None if performance.cast.is_empty() => return Vec::new(),
        None => shot(0, None, Framing::Wide),
    };
    let mut shots = vec![PlannedShot { ticks: 0..end, shot: opening }];
    let mut quiet_since = 0;
    while let Some((speaker, line)) = lines.next() {
        let last = &shots[shots.len() - 1];
        let goes_on = usize::from(last.shot.role) == speaker
            && last.shot.framing != Framing::Wide
            && line.ticks.start < last.ticks.start + LONG;
        if !line.is_very_short && !goes_on {
            let own = shot(speaker, line.listener, framing(performance, speaker, line, &shots));
            cut(&mut shots, line.ticks.start, own);
        }
        quiet_since = line.ticks.end.max(quiet_since);
        let silence = quiet_since..lines.peek().map_or(end, |(_, next)| next.ticks.start);
        // A very short line is held through like a silence.
        let is_held = |(_, next): &(usize, &SpokenLine)| next.is_very_short;
        let next_cut = lines.clone().find(|own| !is_held(own));
        let held = silence.start..next_cut.map_or(end, |(_, next)| next.ticks.start);
        let covered = |role: &usize| performance.cast[*role].covers(&held);
        let walker = (0..performance.cast.len()).max_by(|a, b| covered(a).total_cmp(&covered(b)));
        let walker = walker.filter(|role| covered(role) > WALKING && held.len() >= SILENCE);
        if let Some(walker) =
            walker.filter(|_| shots[shots.len() - 1].shot.framing != Framing::Wide)
        {
            let other =
                [Some(speaker), line.listener].into_iter().flatten().find(|own| *own != walker);
            let at = (silence.start + BEAT).min(silence.end.max(silence.start));
            cut(&mut shots, at, shot(walker, other, Framing::Wide));
        }
    }
    shots
}

/// Ends the last shot at a tick, unless that would make either shot too short.
fn cut(shots: &mut Vec<PlannedShot>, tick: usize, shot: Shot) {
    let Some(PlannedShot { ticks: last, .. }) = shots.last_mut() else { return };
    let ticks = tick.max(last.start + SHORTEST)..last.end;
    if ticks.len() >= SHORTEST && ticks.start < tick + BEAT {
        last.end = ticks.start;
        shots.push(PlannedShot { ticks, shot });
    }
}

/// An exchange begins over the shoulder, moves in, and now and then steps back to show both.
fn framing(
    performance: &Performance,
    speaker: usize,
    line: &SpokenLine,
    earlier: &[PlannedShot],
) -> Framing {
    let (own, ticks) = (&performance.cast[speaker], &line.ticks);
    let stand_together = line.listener.is_some_and(|other| {
        let other = &performance.cast[other];
        other.covers(ticks) < WALKING
            && TOGETHER.contains(&other.spot(ticks.start).distance(own.spot(ticks.start)))
    });
    let roles = pair(&shot(speaker, line.listener, Framing::Medium));
    let is_near =
        |own: &&PlannedShot| pair(&own.shot) == roles && own.shot.framing != Framing::Wide;
    let wanted = match earlier.iter().filter(is_near).count() % 7 {
        _ if own.covers(ticks) >= WALKING => Framing::Medium,
        _ if line.emotion != Emotion::Neutral => Framing::Close,
        0 | 1 if stand_together => Framing::OverTheShoulder,
        4 | 5 => Framing::Close,
        6 if stand_together => Framing::TwoShot,
        _ => Framing::Medium,
    };
    // A cut that stays on one speaker changes the size of the shot.
    let last = earlier.last().map(|last| (usize::from(last.shot.role), last.shot.framing));
    match wanted {
        _ if last != Some((speaker, wanted)) => wanted,
        Framing::Close => Framing::Medium,
        Framing::Medium | Framing::Wide | Framing::OverTheShoulder | Framing::TwoShot => {
            Framing::Close
        }
    }
}

/// Tries shots out in the staged cutscene.
struct Scout<'a> {
    staged: &'a CutsceneSampler,
    sightlines: Sightlines<'a>,
}

impl Scout<'_> {
    fn cast(&self, tick: usize) -> Vec<Figure> {
        self.staged.instance().frame(tick as f64).cast
    }

    fn camera(&self, shot: &Shot, now: &[Figure], at_start: &[Figure]) -> Camera {
        let heights = &self.staged.instance().program().settings.camera;
        shot.camera(TiSlice::from_ref(now), TiSlice::from_ref(at_start), Degrees(0.0), heights)
    }

    /// The side of the line on which a shot ends, as the first of its pair sees it. The line moves
    /// with those who walk.
    fn side_at_end(&self, PlannedShot { ticks, shot }: &PlannedShot) -> Option<ShotSide> {
        let (now, [one, other]) = (self.cast(ticks.end), pair(shot));
        let view = self.camera(shot, &now, &self.cast(ticks.start)).view;
        let is_right = is_to_the_right(view, &now[one], &now[other])?;
        Some(if is_right { ShotSide::Right } else { ShotSide::Left })
    }

    /// Whether a cut to a shot of other roles would make the two of the last shot change places.
    fn crosses(&self, last: &PlannedShot, next: &Shot) -> bool {
        let (now, [one, other]) = (self.cast(last.ticks.end), pair(&last.shot));
        let is_right = is_to_the_right(self.camera(next, &now, &now).view, &now[one], &now[other]);
        let was_right = self.side_at_end(last).map(|side| side == ShotSide::Right);
        was_right.zip(is_right).is_some_and(|(before, after)| before != after)
    }

    /// The shot on this side of the line that is most like the planned one and has a clear view,
    /// with its cost.
    fn best(&self, PlannedShot { ticks, shot }: &PlannedShot, side: ShotSide) -> (u32, Shot) {
        let side = if usize::from(shot.role) == pair(shot)[0] { side } else { side.opposite() };
        let samples = ticks.clone().step_by(ticks.len().div_ceil(SAMPLES).max(1));
        let casts = Vec::from_iter(samples.chain([ticks.end - 1]).map(|tick| self.cast(tick)));
        let framings: &[Framing] = match shot.framing {
            Framing::Wide => &[Framing::Wide],
            Framing::Close => &[Framing::Close, Framing::Medium],
            Framing::Medium => &[Framing::Medium, Framing::Close],
            Framing::OverTheShoulder => {
                &[Framing::OverTheShoulder, Framing::Medium, Framing::Close]
            }
            Framing::TwoShot => &[Framing::TwoShot, Framing::Medium, Framing::Close],
        };
        let planned = Shot { side, ..*shot };
        // From above, nothing is in the way.
        let mut best = (UNUSABLE - 1, Shot { angle: ShotAngle::Overhead, ..planned });
        let lenses = [None].into_iter().chain(SHORT_LENSES.map(Some));
        let setups = lenses
            .flat_map(|lens| [ShotAngle::EyeLevel, ShotAngle::High].map(|angle| (lens, angle)));
        let mut setups = Vec::from_iter(setups);
        // A high angle suits a wide shot better than it suits a face.
        setups.sort_by_key(|(_, angle)| shot.framing != Framing::Wide && *angle == ShotAngle::High);
        let candidates = setups.into_iter().flat_map(|(lens, angle)| {
            framings.iter().map(move |&framing| Shot { framing, angle, lens, ..planned })
        });
        for (unlike, candidate) in (0..).zip(candidates) {
            if unlike >= best.0 {
                break;
            }
            let faults = casts.iter().map(|now| self.cost(&candidate, now, &casts[0]));
            let cost = unlike + faults.max().unwrap_or_default();
            best = if cost < best.0 { (cost, candidate) } else { best };
        }
        best
    }

    /// What is wrong with one frame of a shot.
    fn cost(&self, shot: &Shot, now: &[Figure], at_start: &[Figure]) -> u32 {
        let camera = self.camera(shot, now, at_start);
        let (map, view, subject) = (camera.pose.map, camera.view, &now[usize::from(shot.role)]);
        let other = shot.other.map(|other| &now[usize::from(other)]);
        let is_other_hidden = other
            .is_some_and(|other| other.pose.map == map && self.sightlines.hides(view.eye, other));
        if self.sightlines.inside(map, view.eye, now).is_some()
            || self.sightlines.hides(view.eye, subject)
            || (is_other_hidden && shot.framing.is_of_two())
        {
            return UNUSABLE;
        }
        let sight = Segment::new(view.eye.truncate(), subject.pose.at);
        let (mut is_covered, mut is_cluttered) =
            (false, is_other_hidden && shot.framing == Framing::Wide);
        for (_, at) in self.sightlines.people(map, now) {
            let is_meant = |own: &Figure| own.pose.at == at;
            if is_meant(subject) || (shot.framing.is_of_two() && other.is_some_and(is_meant)) {
                continue;
            }
            let along = sight.project(at);
            is_covered |= along < 1.0
                && sight.distance(at) < 1.5 * FIGURE_RADIUS.0
                && view.eye.lerp(face(subject), along).z < FIGURE_HEIGHT.0;
            let looms = at.distance(sight.from) < sight.vector().length().min(3.0) / 2.0;
            is_cluttered |=
                looms && view.project(at.extend(view.eye.z)).is_some_and(|seen| seen.x.abs() < 2.5);
        }
        // A wall that only just misses the face fills much of the picture.
        let beside =
            [-1.0, 1.0].map(|side| face(subject) + view.right() * side * camera.height.0 / 3.0);
        let scenery = self.sightlines.scenery(map);
        is_cluttered |=
            beside.into_iter().any(|point| scenery.hides(view.eye, view.eye.lerp(point, 0.8)));
        u32::from(is_covered) * COVERED + u32::from(is_cluttered) * CLUTTERED
    }
}
