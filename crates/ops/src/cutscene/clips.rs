//! A cutscene's steps, as clips on tracks.

use greenroom_model::definitions::{Cutscene, SceneStep, VisualStep};
use greenroom_model::ids::RoleId;
use greenroom_model::units::Ticks;

/// A range of ticks. The start is included and the end is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: Ticks,
    pub end: Ticks,
}

impl Span {
    pub fn lasting(start: Ticks, length: Ticks) -> Self {
        Self { start, end: start + length }
    }

    /// The spans between each two neighbouring edges of some spans.
    pub fn between_edges(spans: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut edges: Vec<_> = spans.flat_map(|span| [span.start, span.end]).collect();
        edges.sort();
        edges.dedup();
        edges.array_windows().map(|&[start, end]| Self { start, end }).collect()
    }

    pub fn length(self) -> Ticks {
        self.end - self.start
    }

    pub fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// Whether `tick` is strictly inside the span.
    pub fn straddles(self, tick: Ticks) -> bool {
        self.start < tick && tick < self.end
    }
}

/// A row of the timeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Track {
    Camera,
    Shots,
    Fade,
    Subtitles,
    Role(RoleId),
    /// Sounds and signals, and the steps of a role that the cast does not have.
    Events,
}

impl Track {
    /// The tracks of a cutscene, from top to bottom.
    pub fn all(cutscene: &Cutscene) -> impl Iterator<Item = Self> {
        let roles = cutscene.cast.iter().map(|role| Self::Role(role.id.clone()));
        [Self::Camera, Self::Shots, Self::Fade, Self::Subtitles, Self::Events]
            .into_iter()
            .chain(roles)
    }
}

/// The step that a clip shows, from either of a cutscene's two lists.
#[derive(Clone, Copy)]
pub enum ClipStep<'a> {
    Staging(&'a SceneStep),
    Visual(&'a VisualStep),
}

/// A step of a cutscene, with its track and its time.
pub struct Clip<'a> {
    pub id: &'a str,
    pub step: ClipStep<'a>,
    pub role: Option<&'a RoleId>,
    pub track: Track,
    pub span: Span,
    /// The clip happens at one tick, and has no length.
    pub is_instant: bool,
}

impl<'a> Clip<'a> {
    pub fn all(cutscene: &'a Cutscene) -> Vec<Self> {
        let staging = cutscene.staging.iter().map(|step| Self::of_staging(step, cutscene));
        staging.chain(cutscene.timeline.iter().map(Self::of_visual)).collect()
    }

    fn of_staging(step: &'a SceneStep, cutscene: &Cutscene) -> Self {
        let role = match step {
            SceneStep::Put { role, .. }
            | SceneStep::Walk { role, .. }
            | SceneStep::Face { role, .. }
            | SceneStep::Animate { role, .. }
            | SceneStep::Show { role, .. }
            | SceneStep::Shot { role, .. } => Some(role),
            SceneStep::Sound { .. } | SceneStep::Signal { .. } => None,
        };
        let track = match role.filter(|role| cutscene.cast.iter().any(|own| own.id == **role)) {
            _ if matches!(step, SceneStep::Shot { .. }) => Track::Shots,
            Some(role) => Track::Role(role.clone()),
            None => Track::Events,
        };
        Self {
            id: step.id().as_str(),
            step: ClipStep::Staging(step),
            role,
            track,
            span: Span::lasting(*step.at_ticks(), step.duration().unwrap_or_default()),
            is_instant: step.duration().is_none(),
        }
    }

    fn of_visual(step: &'a VisualStep) -> Self {
        let (track, role) = match step {
            VisualStep::Camera { .. } => (Track::Camera, None),
            VisualStep::Fade { .. } => (Track::Fade, None),
            VisualStep::Subtitle { role, .. } => (Track::Subtitles, role.as_ref()),
        };
        Self {
            id: step.id().as_str(),
            step: ClipStep::Visual(step),
            role,
            track,
            span: Span::lasting(*step.at_ticks(), *step.duration_ticks()),
            is_instant: false,
        }
    }

    /// The field of the cutscene that lists this clip.
    pub fn list(&self) -> &'static str {
        match self.step {
            ClipStep::Staging(_) => Cutscene::STAGING,
            ClipStep::Visual(_) => Cutscene::TIMELINE,
        }
    }
}

impl<'a> ClipStep<'a> {
    pub fn audio(self) -> Option<&'a greenroom_model::ids::AudioPath> {
        match self {
            Self::Staging(SceneStep::Sound { audio, .. }) => Some(audio),
            Self::Visual(VisualStep::Subtitle { audio, .. }) => audio.as_ref(),
            Self::Staging(
                SceneStep::Put { .. }
                | SceneStep::Walk { .. }
                | SceneStep::Face { .. }
                | SceneStep::Animate { .. }
                | SceneStep::Show { .. }
                | SceneStep::Signal { .. }
                | SceneStep::Shot { .. },
            )
            | Self::Visual(VisualStep::Camera { .. } | VisualStep::Fade { .. }) => None,
        }
    }
}
