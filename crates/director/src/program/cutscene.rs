//! A cutscene, linked: its steps sorted into tracks, each in the order of time.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_model::definitions::{
    self, Easing, EasingCurve, Map, Marker, SceneStep, ShotSide, Skip, VisualStep,
};
use greenroom_model::document::Path;
use greenroom_model::ids::MarkerId;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, ProjectFile};
use typed_index_collections::TiVec;

use super::lines::{Language, LocalizedLine};
use super::{Instruction, Linker, TextPart};
use crate::cutscene::{Camera, Pose, Shot};
use crate::handles::{ActorIx, MarkerIx, RoleIx};
use crate::stage::Extra;

/// A linked cutscene.
#[derive(Debug, Default)]
pub(crate) struct Cutscene {
    /// The cutscene has no errors. A cutscene with errors still has frames, without the steps that
    /// name something missing.
    pub is_playable: bool,
    pub is_skippable: bool,
    pub duration: Ticks,
    pub on_end: Box<[Instruction]>,
    pub cast: TiVec<RoleIx, CastMember>,
    pub role_steps: Vec<Timed<(RoleIx, RoleStep)>>,
    pub shots: Vec<Timed<Shot>>,
    pub moves: Vec<Timed<CameraMove>>,
    pub fades: Vec<Timed<Fade>>,
    pub captions: Vec<Timed<Arc<Caption>>>,
    /// The events that happen once in a showing, each at its tick.
    pub events: Vec<Timed<CutsceneEvent>>,
}

/// A role of a cutscene, and its actor.
#[derive(Debug)]
pub(crate) struct CastMember {
    pub id: Arc<str>,
    pub actor: ActorIx,
}

/// A range of ticks, which includes its start and not its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub start: Ticks,
    pub end: Ticks,
}

/// A step of a track, with its range of ticks.
#[derive(Debug)]
pub(crate) struct Timed<T> {
    pub span: Span,
    pub what: T,
}

/// A marker, where its map has it, and what stands there. A game may put the marker elsewhere.
#[derive(Debug)]
pub(crate) struct OnMarker<T = ()> {
    pub marker: MarkerIx,
    pub pose: Pose,
    pub what: T,
}

/// What a staging step has one role do.
#[derive(Debug)]
pub(crate) enum RoleStep {
    Put(OnMarker),
    Walk {
        goal: OnMarker,
        /// The map whose walls the walk goes round, unless it is straight.
        around: Option<Arc<Map>>,
    },
    FacePlace(OnMarker),
    FaceRole(RoleIx),
    Animate(Arc<str>),
    Show(bool),
}

/// A move of the camera between two markers.
#[derive(Debug)]
pub(crate) struct CameraMove {
    pub from: OnMarker<Camera>,
    pub to: OnMarker<Camera>,
    pub through: Vec<OnMarker<Camera>>,
    pub easing: Easing,
    pub easing_curve: Option<EasingCurve>,
}

/// A fade between two levels, in permille.
#[derive(Debug)]
pub(crate) struct Fade {
    pub from: f64,
    pub to: f64,
}

/// A linked subtitle.
#[derive(Debug)]
pub(crate) struct Caption {
    pub id: Arc<str>,
    /// The id in translation sheets.
    pub key: Arc<str>,
    pub extra: Extra,
    pub speaker: Option<ActorIx>,
    pub words: Vec<TextPart>,
    pub audio: Option<Arc<str>>,
}

/// Something that happens once in a cutscene, and that the stage or the trace is told of.
#[derive(Debug)]
pub(crate) enum CutsceneEvent {
    Show(ActorIx, bool),
    Signal(Arc<str>),
    Sound(Arc<str>),
    Subtitle(Arc<Caption>),
}

impl Span {
    fn lasting(start: Ticks, length: Ticks) -> Self {
        Self { start, end: start + length }
    }

    fn of<T>(self, what: T) -> Timed<T> {
        Timed { span: self, what }
    }

    pub fn has_begun(self, tick: f64) -> bool {
        f64::from(self.start.0) <= tick
    }

    pub fn contains(self, tick: f64) -> bool {
        self.has_begun(tick) && tick < f64::from(self.end.0)
    }

    /// The progress through the span, from 0 to 1. A span of no length is over as it begins.
    pub fn progress(self, tick: f64) -> f64 {
        if self.contains(tick) {
            (tick - f64::from(self.start.0)) / f64::from((self.end - self.start).0)
        } else {
            f64::from(self.has_begun(tick))
        }
    }
}

impl RoleStep {
    /// Within a tick, everyone is placed before anyone sets off, and sets off before anyone turns.
    fn rank(&self) -> u8 {
        match self {
            Self::Put(_) => 0,
            Self::Walk { .. } => 1,
            _ => 2,
        }
    }
}

impl Cutscene {
    pub(super) fn link(linker: &Linker<'_>, language: Option<Language<'_>>) -> Self {
        let Some(written) = linker.file.and_then(ProjectFile::definition::<definitions::Cutscene>)
        else {
            return Self::default();
        };
        let cast = written.cast.iter().filter_map(|role| {
            let actor = linker.program.names.actors.find(role.actor.as_str())?;
            Some(CastMember { id: role.id.as_str().into(), actor })
        });
        let mut linked = Self {
            is_skippable: written.skip == Skip::Allowed,
            duration: written.duration_ticks,
            on_end: linker.fragment(written.on_end.as_ref(), "on_end"),
            cast: cast.collect(),
            ..Self::default()
        };
        // The timeline stands in for a script that is missing.
        let script = Path::root().field(definitions::Cutscene::CAMERA_SCRIPT);
        linked.is_playable =
            linker.file.is_some_and(|file| file.errors().all(|error| error.path == script));
        // A shot may keep the side of an earlier one, so the steps are linked in order of time.
        let mut staging = Vec::from_iter(&written.staging);
        staging.sort_by_key(|step| step.at_ticks());
        for step in staging {
            linked.is_playable &= linked.add_staging(step, written, linker).is_some();
        }
        for step in &written.timeline {
            linked.is_playable &= linked.add_visual(step, linker, language).is_some();
        }
        linked.role_steps.sort_by_key(|step| (step.span.start, step.what.1.rank()));
        linked.moves.sort_by_key(|step| step.span.start);
        linked.fades.sort_by_key(|step| step.span.start);
        linked.captions.sort_by_key(|step| step.span.start);
        linked.events.sort_by_key(|step| step.span.start);
        linked
    }

    fn role(&self, id: &str) -> Option<RoleIx> {
        self.cast.position(|role| *role.id == *id)
    }

    /// The side that keeps the camera where the last shot of the same two roles had it.
    fn side_kept(&self, role: RoleIx, other: Option<RoleIx>) -> ShotSide {
        let kept = self.shots.iter().rev().find_map(|Timed { what: shot, .. }| {
            let pair = (Some(shot.role), shot.other);
            let reversed = (pair == (other, Some(role))).then(|| shot.side.opposite());
            (pair == (Some(role), other)).then_some(shot.side).or(reversed)
        });
        kept.unwrap_or(ShotSide::Right)
    }

    /// Adds a staging step. Returns `None` if the step names something that is missing.
    fn add_staging(
        &mut self,
        step: &SceneStep,
        written: &definitions::Cutscene,
        linker: &Linker<'_>,
    ) -> Option<()> {
        let span = Span::lasting(*step.at_ticks(), step.duration().unwrap_or_default());
        let marker = |id: &str| {
            linker
                .placed_marker(&written.places.iter().find(|place| place.id.as_str() == id)?.marker)
        };
        let pose = |id: &str| marker(id).map(|(on, ..)| on);
        let (role, role_step) = match step {
            SceneStep::Put { role, place, .. } => (role, RoleStep::Put(pose(place.as_str())?)),
            SceneStep::Walk { role, place, around_walls, .. } => {
                let (_, map, _) = marker(place.as_str())?;
                let around = around_walls.then(|| map.clone());
                (role, RoleStep::Walk { goal: pose(place.as_str())?, around })
            }
            SceneStep::Face { role, toward, .. } => match self.role(toward.as_str()) {
                Some(other) => (role, RoleStep::FaceRole(other)),
                None => (role, RoleStep::FacePlace(pose(toward.as_str())?)),
            },
            SceneStep::Animate { role, clip, .. } => {
                (role, RoleStep::Animate(clip.as_str().into()))
            }
            SceneStep::Show { role, visible, .. } => {
                let actor = self.cast[self.role(role.as_str())?].actor;
                self.events.push(span.of(CutsceneEvent::Show(actor, *visible)));
                (role, RoleStep::Show(*visible))
            }
            SceneStep::Sound { audio, .. } => {
                let length = linker.audio_length(audio.as_str()).unwrap_or_default().ticks();
                let sound = CutsceneEvent::Sound(audio.as_str().into());
                self.events.push(Span::lasting(span.start, length).of(sound));
                return Some(());
            }
            SceneStep::Signal { signal, .. } => {
                self.events.push(span.of(CutsceneEvent::Signal(signal.as_str().into())));
                return Some(());
            }
            &SceneStep::Shot { ref role, ref other, framing, angle, side, lens, .. } => {
                let role = self.role(role.as_str())?;
                let other = match other {
                    Some(other) => Some(self.role(other.as_str())?),
                    None => None,
                };
                let angle = angle.unwrap_or(framing.usual_angle());
                let side = side.unwrap_or_else(|| self.side_kept(role, other));
                self.shots.push(span.of(Shot { role, other, framing, angle, side, lens }));
                return Some(());
            }
        };
        self.role_steps.push(span.of((self.role(role.as_str())?, role_step)));
        Some(())
    }

    /// Adds a timeline step. Returns `None` if the step names something that is missing.
    fn add_visual(
        &mut self,
        step: &VisualStep,
        linker: &Linker<'_>,
        language: Option<Language<'_>>,
    ) -> Option<()> {
        let span = Span::lasting(*step.at_ticks(), *step.duration_ticks());
        match step {
            &VisualStep::Camera { ref from, ref to, ref through, easing, easing_curve, .. } => {
                let (from, to) = (linker.camera_at(from)?, linker.camera_at(to)?);
                let through =
                    through.iter().map(|id| linker.camera_at(id)).collect::<Option<_>>()?;
                self.moves.push(span.of(CameraMove { from, to, through, easing, easing_curve }));
            }
            &VisualStep::Fade { from_permille, to_permille, .. } => {
                let [from, to] = [from_permille, to_permille].map(|end| end.min(1000).into());
                self.fades.push(span.of(Fade { from, to }));
            }
            VisualStep::Subtitle { id, text, role, key, audio, extra, .. } => {
                let LocalizedLine { words, recording } =
                    linker.localize(id.as_str(), key, text.as_str(), audio, language);
                let role = role.as_ref().and_then(|role| self.role(role.as_str()));
                let file = linker.file?.id();
                let caption = Arc::new(Caption {
                    key: key.clone().unwrap_or_else(|| format!("{file}.{id}")).into(),
                    extra: extra.into(),
                    id: id.as_str().into(),
                    speaker: role.map(|role| self.cast[role].actor),
                    words,
                    audio: recording.map(|(_, path)| path),
                });
                if span.start < span.end {
                    self.events.push(span.of(CutsceneEvent::Subtitle(caption.clone())));
                    self.captions.push(span.of(caption));
                }
            }
        }
        Some(())
    }

    /// The markers that the cutscene's steps use.
    pub fn markers(&self) -> BTreeSet<MarkerIx> {
        let of_roles = self.role_steps.iter().filter_map(|step| match &step.what.1 {
            RoleStep::Put(on) | RoleStep::Walk { goal: on, .. } | RoleStep::FacePlace(on) => {
                Some(on.marker)
            }
            RoleStep::FaceRole(_) | RoleStep::Animate(_) | RoleStep::Show(_) => None,
        });
        let keys = self
            .moves
            .iter()
            .flat_map(|Timed { what: own, .. }| own.through.iter().chain([&own.from, &own.to]));
        of_roles.chain(keys.map(|key| key.marker)).collect()
    }

    pub fn casts(&self, actor: ActorIx) -> bool {
        self.cast.iter().any(|role| role.actor == actor)
    }

    pub fn has_show_step(&self, actor: ActorIx) -> bool {
        self.events
            .iter()
            .any(|event| matches!(event.what, CutsceneEvent::Show(shown, _) if shown == actor))
    }
}

impl Linker<'_> {
    /// A marker, with its map.
    fn placed_marker(&self, id: &MarkerId) -> Option<(OnMarker, &Arc<Map>, &Marker)> {
        let (map_id, own) = id.as_str().split_once('.')?;
        let map = self.program.names.maps.find(map_id)?;
        let file = self.scope.project().file_with_id(FileKind::Map, map_id)?;
        let definition = file.valid_definition::<Map>()?;
        let marker = definition.markers.iter().find(|marker| marker.id.as_str() == own)?;
        let pose = Pose::new(map, marker.at.0, marker.facing);
        let on = OnMarker { marker: self.program.names.markers.find(id.as_str())?, pose, what: () };
        Some((on, definition, marker))
    }

    fn camera_at(&self, id: &MarkerId) -> Option<OnMarker<Camera>> {
        let (OnMarker { marker, pose, .. }, _, written) = self.placed_marker(id)?;
        Some(OnMarker { marker, pose, what: Camera::at_marker(pose.map, written) })
    }
}
