//! Looks through each cutscene's camera, and warns of what a director would object to.

use std::sync::Arc;

use greenroom_director::Program;
use greenroom_director::cutscene::{CameraDriver, CutsceneInstance, Figure, Frame, Scenery};
use greenroom_director::geometry::Segment;
use greenroom_model::definitions::{Cutscene, Framing, Map, SceneStep, VisualStep};
use greenroom_model::document::{Path, Position};
use greenroom_model::ids::{RoleId, StepId};
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Problem, ProblemCode, Project, ProjectFile, Symbol};

use crate::sightlines::{CutFrame, INSTANT, Inside, Sightlines, is_in_frame};

/// The frames that are looked at in one cutscene, unless that leaves a clip too few.
const FRAMES: usize = 2400;
const FEWEST_FRAMES_OF_A_CLIP: usize = 3;

/// The warnings about the shots, camera moves and walks of every cutscene. The cast begins where the
/// maps place it, and camera scripts are left out.
pub fn shot_problems(project: &Project) -> Vec<Problem> {
    shot_problems_with(project, &|time| format!("{} s", time.seconds().0))
}

/// The same warnings, in which `time` writes each moment with its unit.
pub fn shot_problems_with(project: &Project, time: &dyn Fn(Ticks) -> String) -> Vec<Problem> {
    let maps = || project.files_of(FileKind::Map).filter_map(ProjectFile::definition::<Map>);
    let has_walls = maps().any(|map| !map.walls.is_empty());
    let has_low_cameras = maps().flat_map(|map| &map.markers).any(|marker| {
        marker.lens.is_some() || marker.elevation.is_some() || marker.pitch.is_some()
    });
    let cutscenes = project.files_of(FileKind::Cutscene);
    let mut cutscenes =
        cutscenes.filter_map(|file| Some((file, file.definition::<Cutscene>()?))).peekable();
    let program = cutscenes.peek().and_then(|_| Program::link(project, None).ok());
    let Some(program) = program.map(Arc::new) else { return Vec::new() };
    let (sightlines, mut problems) = (Sightlines::new(project, &program), Vec::new());
    for (file, cutscene) in cutscenes {
        let Some(handle) = program.names.cutscenes.find(file.id()) else { continue };
        let instance = CutsceneInstance::as_placed(program.clone(), project, handle);
        let shots = cutscene.staging.iter().filter_map(CameraClip::of_shot);
        let moves =
            cutscene.timeline.iter().filter(|_| has_low_cameras).filter_map(CameraClip::of_move);
        let clips = shots.chain(moves).collect();
        let check =
            Check { project, file, cutscene, instance, sightlines: &sightlines, clips, time };
        for clip in &check.clips {
            problems.extend(check.picture(clip).into_iter().chain(check.cut(clip)));
        }
        let walks = cutscene.staging.iter().filter(|_| has_walls);
        problems.extend(walks.filter_map(|step| check.walk(step)));
    }
    problems
}

/// A shot or a camera move.
struct CameraClip<'a> {
    id: &'a StepId,
    start: Ticks,
    end: Ticks,
    /// A shot's role, its second role and its framing.
    aim: Option<(&'a RoleId, Option<&'a RoleId>, Framing)>,
}

impl<'a> CameraClip<'a> {
    fn of_shot(step: &'a SceneStep) -> Option<Self> {
        let SceneStep::Shot { id, at_ticks, duration_ticks, role, other, framing, .. } = step
        else {
            return None;
        };
        let aim = Some((role, other.as_ref(), *framing));
        Some(Self { id, start: *at_ticks, end: *at_ticks + *duration_ticks, aim })
    }

    fn of_move(step: &'a VisualStep) -> Option<Self> {
        let VisualStep::Camera { id, at_ticks, duration_ticks, .. } = step else { return None };
        Some(Self { id, start: *at_ticks, end: *at_ticks + *duration_ticks, aim: None })
    }

    fn contains(&self, tick: f64) -> bool {
        (f64::from(self.start.0)..f64::from(self.end.0)).contains(&tick)
    }
}

struct Check<'a> {
    project: &'a Project,
    file: &'a ProjectFile,
    cutscene: &'a Cutscene,
    instance: CutsceneInstance,
    sightlines: &'a Sightlines<'a>,
    clips: Vec<CameraClip<'a>>,
    time: &'a dyn Fn(Ticks) -> String,
}

fn figure<'a>(frame: &'a Frame, role: &RoleId) -> Option<&'a Figure> {
    frame.cast.iter().find(|figure| *figure.role == *role.as_str())
}

impl<'a> Check<'a> {
    fn problem(&self, code: ProblemCode, id: &StepId, message: String) -> Option<Problem> {
        let (document, path) = (self.file.document()?, Path::item(id));
        let span = document.find(&path)?.name_span();
        let position = Position::of(document.text(), span.start);
        Some(Problem { code, message, file: self.file.path().clone(), span, position, path })
    }

    /// The clip that has the camera. A shot overrides a move, and a later shot an earlier one.
    fn clip_at(&self, tick: f64) -> Option<&CameraClip<'a>> {
        let running = self.clips.iter().filter(|clip| clip.contains(tick));
        running.max_by_key(|clip| (clip.aim.is_some(), clip.start))
    }

    /// Those whom a frame is meant to show: a shot's roles, or else any speaker in the picture.
    fn subjects<'f>(&self, clip: &CameraClip<'_>, frame: &'f Frame) -> Vec<&'f Figure> {
        if let Some((role, other, framing)) = clip.aim {
            let roles = [Some(role), other.filter(|_| framing == Framing::TwoShot)];
            return roles.into_iter().filter_map(|role| figure(frame, role?)).collect();
        }
        let is_subject = |figure: &&Figure| {
            frame.subtitles.iter().any(|line| line.actor == Some(figure.actor))
                && is_in_frame(frame.camera, figure)
        };
        frame.cast.iter().filter(is_subject).collect()
    }

    /// The first moment at which the camera is inside something, or else its subject is hidden.
    fn picture(&self, clip: &CameraClip<'_>) -> Option<Problem> {
        let frames = (FRAMES / self.clips.len()).max(FEWEST_FRAMES_OF_A_CLIP);
        let stride = ((clip.end - clip.start).0 as usize).div_ceil(frames).max(1);
        let (mut hidden, mut last) = (None, None::<Frame>);
        for tick in (clip.start.0..clip.end.0).step_by(stride) {
            let (frame, when) = (self.instance.frame(tick.into()), Ticks(tick));
            let has_the_camera = self.clip_at(tick.into()).is_some_and(|own| own.id == clip.id);
            if frame.camera.is_plain() || !has_the_camera {
                last = None;
                continue;
            }
            let (map, eye) = (frame.camera.pose.map, frame.camera.view.eye);
            let has_passed_a_wall = last.is_some_and(|last| {
                let is_a_move =
                    last.driver == CameraDriver::Timeline && last.camera.pose.map == map;
                is_a_move && self.sightlines.scenery(map).hides(last.camera.view.eye, eye)
            });
            let inside = self.sightlines.inside(map, eye, &frame.cast);
            if let Some(inside) = inside.or(has_passed_a_wall.then_some(Inside::Wall)) {
                let place = match inside {
                    Inside::Ground => "under the ground".to_owned(),
                    Inside::Wall => "inside a wall".to_owned(),
                    Inside::Actor(id) => {
                        format!("inside {}", self.project.name_of(&Symbol::new(Kind::Actor, id)))
                    }
                };
                let message = format!("the camera is {place} at {}", (self.time)(when));
                return self.problem(ProblemCode::CameraInside, clip.id, message);
            }
            let mut subjects = self.subjects(clip, &frame).into_iter();
            let behind =
                subjects.find(|own| own.pose.map == map && self.sightlines.hides(eye, own));
            hidden = hidden.or(behind.map(|own| (self.file.item_name(&own.role), when)));
            last = Some(frame);
        }
        let (role, when) = hidden?;
        self.problem(
            ProblemCode::HiddenSubject,
            clip.id,
            format!("a wall hides {role} at {}", (self.time)(when)),
        )
    }

    /// The last speaker before a tick, and the first from then on.
    fn speakers_around(&self, tick: Ticks) -> [Option<&'a RoleId>; 2] {
        let lines = self.cutscene.timeline.iter().filter_map(|step| match step {
            VisualStep::Subtitle { at_ticks, role, .. } => Some((*at_ticks, role.as_ref()?)),
            VisualStep::Camera { .. } | VisualStep::Fade { .. } => None,
        });
        let (earlier, later): (Vec<_>, Vec<_>) = lines.partition(|(at, _)| *at < tick);
        [earlier.iter().max(), later.iter().min()].map(|line| line.map(|(_, role)| *role))
    }

    /// Whether the cut to a clip takes the camera to the other side of a line. If neither side of
    /// the cut is a shot, the line is between the speakers.
    fn cut(&self, clip: &CameraClip<'a>) -> Option<Problem> {
        let start = f64::from(clip.start.0);
        self.clip_at(start).filter(|own| own.id == clip.id && start > 0.0)?;
        let aims = match [self.clip_at(start - INSTANT).and_then(|own| own.aim), clip.aim] {
            [None, None] => [self.speakers_around(clip.start); 2],
            aims => aims.map(|aim| aim.map_or([None; 2], |(role, other, _)| [Some(role), other])),
        };
        let frames = [start - INSTANT, start].map(|tick| self.instance.frame(tick));
        let line = self.sightlines.crossed([0, 1].map(|side| {
            let Frame { camera, cast, .. } = &frames[side];
            let position = |role: &RoleId| cast.iter().position(|own| *own.role == *role.as_str());
            CutFrame { camera: *camera, cast, roles: aims[side].map(|role| position(role?)) }
        }))?;
        let [one, other] = line.map(|role| self.file.item_name(&frames[0].cast[role].role));
        let message = format!(
            "the cut to this clip crosses the line between {one} and {other}, so they seem to \
             change places"
        );
        self.problem(ProblemCode::CrossedLine, clip.id, message)
    }

    fn walk(&self, step: &SceneStep) -> Option<Problem> {
        let SceneStep::Walk { id, at_ticks, duration_ticks, role, around_walls, .. } = step else {
            return None;
        };
        let takeovers = self.cutscene.staging.iter().filter(|later| {
            matches!(later, SceneStep::Put { role: own, .. } | SceneStep::Walk { role: own, .. } if own == role)
                && later.at_ticks() > at_ticks
        });
        let end =
            takeovers.map(|later| *later.at_ticks()).fold(*at_ticks + *duration_ticks, Ticks::min);
        let pose = |tick| figure(&self.instance.frame(tick), role).map(|figure| figure.pose);
        let (from, to) = (pose(at_ticks.0.into())?, pose(f64::from(end.0) - INSTANT)?);
        let (map, way) = (self.sightlines.map(from.map)?, Segment::new(from.at, to.at));
        let passes = end > *at_ticks
            && from.map == to.map
            && self.sightlines.scenery(from.map).is_crossed_by(way)
            && Scenery::unlocked(map).is_crossed_by(way);
        let message = match around_walls {
            _ if !passes => return None,
            true if Scenery::walk(map, from.at, to.at).is_some() => return None,
            true => "this walk passes through a wall, since there is no way round",
            false => "this walk passes through a wall; turn on “Around walls” to go round it",
        };
        self.problem(ProblemCode::WalkThroughWall, id, message.to_owned())
    }
}
