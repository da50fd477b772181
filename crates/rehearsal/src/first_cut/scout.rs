//! Finds a place for the camera of each planned shot, by trying shots out in the staged cutscene.

use std::collections::BTreeMap;

use greenroom_director::cutscene::{
    Camera, CutsceneSampler, FIGURE_HEIGHT, FIGURE_RADIUS, Figure, Frame, Shot,
};
use greenroom_director::geometry::Segment;
use greenroom_model::Project;
use greenroom_model::definitions::{Framing, ShotAngle, ShotSide};
use greenroom_model::units::Degrees;
use typed_index_collections::TiSlice;

use super::coverage::{self, PlannedShot};
use crate::sightlines::{CutFrame, INSTANT, Sightlines, face};

/// How many frames of each shot are looked at, at the most.
const SAMPLES: usize = 80;
/// The usual lens, and those that bring the camera nearer for when there is no room for that.
const LENSES: [Option<f64>; 3] = [None, Some(28.0), Some(18.0)];
/// Someone who faces further than this from the camera is seen from behind.
const PROFILE: Degrees = Degrees(100.0);
/// The metres above the ground down to which a wall should leave a subject in sight.
const CHEST: f64 = 1.2;

/// What is wrong with a shot, as a cost.
const UNUSABLE: u32 = 1000;
/// Someone walks so that the line sweeps over the camera, which ends on its other side.
const SWEPT: u32 = 150;
const COVERED: u32 = 100;
/// This is the cost if the subject is seen from behind throughout.
const FROM_BEHIND: u32 = 90;
const CLUTTERED: u32 = 20;
/// The shot has the same role and size as the last one, so the picture would seem to jump.
const REPEATED: u32 = 15;

/// The planned shots, each with a clear view from one side of its talkers' line. `staged` has the
/// cast and no camera.
pub(super) fn shots(
    plan: Vec<PlannedShot>,
    project: &Project,
    staged: &CutsceneSampler,
) -> Vec<PlannedShot> {
    let scout = Scout { staged, sightlines: Sightlines::new(project, staged.instance().program()) };
    // For each two talkers, whether the camera is to the right as the first of them sees it.
    let (mut sides, mut shots) = (BTreeMap::new(), Vec::<PlannedShot>::new());
    for (position, planned) in plan.iter().enumerate() {
        let ending = shots.last().map(|last| scout.ending(last));
        let before =
            ending.as_ref().map(|(shot, camera, cast)| (shot, cut_frame(shot, *camera, cast)));
        if let Some((last, (_, frame))) = shots.last().zip(before) {
            // The line moves with those who walk.
            sides.extend(frame.side(last.pair()).map(|side| (last.pair(), side)));
        }
        let is_right = *sides.entry(planned.pair()).or_insert_with(|| {
            let cost = |is_right| {
                let later = plan[position + 1..].iter().filter(|own| own.pair() == planned.pair());
                let later = later.map(|own| scout.best(own, is_right, None).0);
                later.chain([scout.best(planned, is_right, before).0]).map(u64::from).sum::<u64>()
            };
            cost(true) <= cost(false)
        });
        let (_, shot) = scout.best(planned, is_right, before);
        let cast = scout.frame(planned.ticks.start as f64).cast;
        let camera = scout.camera(&shot, &cast, &cast);
        let goes_on = before.is_some_and(|(last, frame)| (*last, frame.camera) == (shot, camera));
        match shots.last_mut().filter(|_| goes_on) {
            Some(last) => last.ticks.end = planned.ticks.end,
            None => shots.push(PlannedShot { ticks: planned.ticks.clone(), shot, ..*planned }),
        }
    }
    shots
}

fn cut_frame<'a>(shot: &Shot, camera: Camera, cast: &'a [Figure]) -> CutFrame<'a> {
    CutFrame { camera, cast, roles: [Some(shot.role.into()), shot.other.map(Into::into)] }
}

/// The shots that could take the place of a planned one, each with the cost of how unlike it is.
/// The most alike comes first.
fn candidates(planned: &PlannedShot) -> Vec<(u32, Shot)> {
    let wanted = planned.shot;
    let with = |framing| Shot { framing, ..wanted };
    // A shot with no second role is set up by the way that its role faces, and so suits a walker.
    let alone = |framing| Shot { framing, other: None, ..wanted };
    let mut aims = vec![(0, wanted)];
    match wanted.framing {
        Framing::Wide => {
            aims.push((8, coverage::shot(planned.talkers, Framing::Wide)));
            aims.push((25, alone(Framing::Wide)));
        }
        Framing::Close | Framing::Medium | Framing::OverTheShoulder | Framing::TwoShot => {
            aims.extend([(1, with(Framing::Medium)), (2, with(Framing::Close))]);
            aims.extend([(10, alone(Framing::Medium)), (11, alone(Framing::Close))]);
            aims.extend(wanted.other.map(|_| (25, with(Framing::TwoShot))));
            aims.push((50, with(Framing::Wide)));
        }
    }
    let mut all = Vec::new();
    for (unlike, aim) in aims {
        // A high angle suits a wide shot better than it suits a face.
        let high = if aim.framing == Framing::Wide { 1 } else { 9 };
        for (shorter, lens) in (0..).step_by(3).zip(LENSES) {
            for (higher, angle) in [(0, ShotAngle::EyeLevel), (high, ShotAngle::High)] {
                all.extend(
                    [ShotSide::Right, ShotSide::Left]
                        .map(|side| (unlike + shorter + higher, Shot { angle, side, lens, ..aim })),
                );
            }
        }
    }
    all.sort_by_key(|(unlike, _)| *unlike);
    all
}

struct Scout<'a> {
    staged: &'a CutsceneSampler,
    sightlines: Sightlines<'a>,
}

impl Scout<'_> {
    fn frame(&self, tick: f64) -> Frame {
        self.staged.instance().frame(tick)
    }

    fn camera(&self, shot: &Shot, now: &[Figure], at_start: &[Figure]) -> Camera {
        let heights = &self.staged.instance().program().settings.camera;
        shot.camera(TiSlice::from_ref(now), TiSlice::from_ref(at_start), Degrees(0.0), heights)
    }

    /// A shot, with its camera and the cast in its last frame.
    fn ending(&self, PlannedShot { ticks, shot, .. }: &PlannedShot) -> (Shot, Camera, Vec<Figure>) {
        let cast = self.frame(ticks.end as f64 - INSTANT).cast;
        (*shot, self.camera(shot, &cast, &self.frame(ticks.start as f64).cast), cast)
    }

    /// The best shot on one side of the talkers' line, with its cost. `before` is the shot that it
    /// follows, and that shot's last frame.
    fn best(
        &self,
        planned: &PlannedShot,
        is_right: bool,
        before: Option<(&Shot, CutFrame<'_>)>,
    ) -> (u32, Shot) {
        let ticks = &planned.ticks;
        let samples = ticks.clone().step_by(ticks.len().div_ceil(SAMPLES).max(1));
        let frames =
            Vec::from_iter(samples.chain([ticks.end - 1]).map(|tick| self.frame(tick as f64)));
        let (cast, final_cast) = (&frames[0].cast, &frames[frames.len() - 1].cast);
        // From above, nothing is in the way, and there is no line to cross.
        let mut best = (UNUSABLE - 1, Shot { angle: ShotAngle::Overhead, ..planned.shot });
        for (unlike, shot) in candidates(planned) {
            if unlike >= best.0 {
                break;
            }
            let first = cut_frame(&shot, self.camera(&shot, cast, cast), cast);
            let side = match planned.pair() {
                [one, other] if one == other && usize::from(shot.role) == one => {
                    Some(shot.side == ShotSide::Right)
                }
                pair => first.side(pair),
            };
            if side == Some(!is_right)
                || before.is_some_and(|(_, last)| self.sightlines.crossed([last, first]).is_some())
            {
                continue;
            }
            let repeats = before
                .is_some_and(|(last, _)| (last.role, last.framing) == (shot.role, shot.framing));
            let ending = cut_frame(&shot, self.camera(&shot, final_cast, cast), final_cast);
            let is_swept = ending.side(planned.pair()) == Some(!is_right);
            let flaws = u32::from(repeats) * REPEATED + u32::from(is_swept) * SWEPT;
            let cost = unlike + flaws + self.cost(&shot, &frames);
            best = if cost < best.0 { (cost, shot) } else { best };
        }
        best
    }

    /// What is wrong with a shot that has these frames.
    fn cost(&self, shot: &Shot, frames: &[Frame]) -> u32 {
        let (mut worst, mut judged, mut from_behind) = (0, 0, 0);
        for alike in frames.chunk_by(|a, b| a.cast == b.cast && a.subtitles == b.subtitles) {
            let Frame { cast, subtitles, .. } = &alike[0];
            let camera = self.camera(shot, cast, &frames[0].cast);
            worst = worst.max(self.obstruction(shot, camera, cast));
            if worst >= UNUSABLE {
                return UNUSABLE;
            }
            let Figure { pose, actor, .. } = cast[usize::from(shot.role)];
            // A wide shot may well watch someone walk away in silence.
            if shot.framing != Framing::Wide || subtitles.iter().any(|own| own.actor == Some(actor))
            {
                let to_camera = (camera.view.eye.truncate() - pose.at).normalize_or_zero();
                let is_turned_away = to_camera.dot(pose.facing.direction()) < PROFILE.direction().x;
                judged += alike.len() as u32;
                from_behind += alike.len() as u32 * u32::from(is_turned_away);
            }
        }
        worst + (FROM_BEHIND * from_behind).div_ceil(judged.max(1))
    }

    /// The cost of what is in the way in one frame of a shot.
    fn obstruction(&self, shot: &Shot, camera: Camera, now: &[Figure]) -> u32 {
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
        let beside = [-1.0, 1.0].map(|side| {
            view.eye.lerp(face(subject) + view.right() * side * camera.height.0 / 3.0, 0.8)
        });
        let mut near_the_face = beside.into_iter().chain([subject.pose.at.extend(CHEST)]);
        is_cluttered |= near_the_face.any(|at| self.sightlines.scenery(map).hides(view.eye, at));
        u32::from(is_covered) * COVERED + u32::from(is_cluttered) * CLUTTERED
    }
}
