//! Plans the shots of a first cut: when to cut, and to whom.

use std::ops::Range;

use greenroom_director::cutscene::Shot;
use greenroom_model::definitions::{Emotion, Framing, ShotAngle, ShotSide};

use super::performance::{Performance, SpokenLine};

/// No shot has fewer ticks than this.
const SHORTEST: usize = 20;
/// A speaker who goes on gets a new shot after this many ticks.
const LONG: usize = 100;
/// A silence of this many ticks ends an exchange. It gets a wide shot if someone walks in it.
const SILENCE: usize = 40;
/// The ticks for which a shot is held after its line, before such a wide shot.
const BEAT: usize = 10;
/// Someone who covers more than this many metres is walking.
const WALKING: f64 = 1.0;
/// How far apart two people may stand for a shot of both, in metres.
const TOGETHER: Range<f64> = 0.8..4.5;

/// A shot, and the ticks that it fills.
pub(super) struct PlannedShot {
    pub ticks: Range<usize>,
    pub shot: Shot,
    /// The latest speaker and its listener, whose line the camera must not cross. A lone speaker
    /// counts twice.
    pub talkers: [usize; 2],
}

impl PlannedShot {
    /// The talkers in the order of the cast, which is the same whoever speaks.
    pub fn pair(&self) -> [usize; 2] {
        sorted(self.talkers)
    }
}

fn sorted([one, other]: [usize; 2]) -> [usize; 2] {
    [one.min(other), one.max(other)]
}

fn talkers(speaker: usize, line: &SpokenLine) -> [usize; 2] {
    [speaker, line.listener.unwrap_or(speaker)]
}

pub(super) fn shot([role, other]: [usize; 2], framing: Framing) -> Shot {
    let (role, other) = (role.into(), (other != role).then(|| other.into()));
    Shot { role, other, framing, angle: ShotAngle::EyeLevel, side: ShotSide::Right, lens: None }
}

/// Shots that fill a performance with no gap, as if nothing were ever in the way.
pub(super) fn plan(performance: &Performance) -> Vec<PlannedShot> {
    let lines = performance.lines.iter().filter_map(|line| Some((line.speaker?, line)));
    let (lines, end) = (Vec::from_iter(lines), performance.length);
    let first = match lines.first() {
        Some((speaker, line)) => talkers(*speaker, line),
        None if performance.cast.is_empty() => return Vec::new(),
        None => [0, 0],
    };
    let start = |position: usize| lines.get(position).map_or(end, |(_, line)| line.ticks.start);
    // A very short line is held through, unless it is the last word before a silence.
    let is_held = |position: usize| {
        let (_, line) = lines[position];
        line.is_very_short && start(position + 1) < line.ticks.end + SILENCE
    };
    let opening = PlannedShot { ticks: 0..end, shot: shot(first, Framing::Wide), talkers: first };
    let (mut shots, mut quiet_since) = (vec![opening], 0);
    for (position, &(speaker, line)) in lines.iter().enumerate() {
        let (last, talkers) = (&shots[shots.len() - 1], talkers(speaker, line));
        let goes_on = usize::from(last.shot.role) == speaker
            && last.shot.framing != Framing::Wide
            && line.ticks.start < last.ticks.start + LONG;
        if !is_held(position) && !goes_on {
            let own = shot(talkers, framing(performance, speaker, line, &shots));
            cut(&mut shots, line.ticks.start, own, talkers);
        }
        quiet_since = line.ticks.end.max(quiet_since);
        let silence = quiet_since..start(position + 1);
        let covered = |role: &usize| performance.cast[*role].covers(&silence);
        let walker = (0..performance.cast.len()).max_by(|a, b| covered(a).total_cmp(&covered(b)));
        let walker = walker.filter(|role| covered(role) > WALKING && silence.len() >= SILENCE);
        if let Some(walker) =
            walker.filter(|_| shots[shots.len() - 1].shot.framing != Framing::Wide)
        {
            let other = talkers.into_iter().find(|own| *own != walker).unwrap_or(walker);
            cut(&mut shots, silence.start + BEAT, shot([walker, other], Framing::Wide), talkers);
        }
    }
    shots
}

/// Ends the last shot at a tick, unless that would make either shot too short.
fn cut(shots: &mut Vec<PlannedShot>, tick: usize, shot: Shot, talkers: [usize; 2]) {
    let Some(PlannedShot { ticks: last, .. }) = shots.last_mut() else { return };
    let ticks = tick.max(last.start + SHORTEST)..last.end;
    if ticks.len() >= SHORTEST && ticks.start < tick + BEAT {
        last.end = ticks.start;
        shots.push(PlannedShot { ticks, shot, talkers });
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
    let roles = sorted(talkers(speaker, line));
    let is_near = |own: &&PlannedShot| own.pair() == roles && own.shot.framing != Framing::Wide;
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
