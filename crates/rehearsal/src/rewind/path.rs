//! The path of a conversation: its lines and choices, with each of the player's commands placed
//! after one of them. Unlike ticks, these places outlast an edit that changes how long lines are.

use std::sync::Arc;

use greenroom_director::Reason;
use greenroom_model::units::Ticks;

use super::RewindableRun;
use crate::run::CueSource;
use crate::{ConversationRow, PickedOption, PlayerInput, RowKind};

/// A moment of a conversation that can be recognised in another version of the project.
#[derive(Clone, Debug)]
pub(super) struct Landmark {
    pub kind: LandmarkKind,
    pub scene: Arc<str>,
    /// The id of the line or of the choice. It is empty for the end of a scene.
    pub id: Arc<str>,
    pub at: Ticks,
    /// How long the line lasts, or the choice's time limit.
    pub length: Option<Ticks>,
}

/// What begins at a landmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LandmarkKind {
    Line,
    Choice,
    SceneEnd,
}

/// Something that the player did, or a moment that the replay must find again.
#[derive(Clone, Debug)]
pub(super) struct PathStep {
    pub kind: StepKind,
    /// The tick that was about to be played.
    pub at: Ticks,
    /// The position of the landmark that the step follows, if any comes before it.
    pub after: Option<usize>,
}

/// What happens at a step of a path.
#[derive(Clone, Debug)]
pub(super) enum StepKind {
    Pick(PickedOption),
    SkipLine,
    /// Any other cue.
    Commands(Arc<str>),
    /// The moment that the run shows.
    Present,
    /// The furthest moment that has been played.
    End,
}

/// The landmarks and the steps of a run, each in the order of their ticks.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub landmarks: Vec<Landmark>,
    pub steps: Vec<PathStep>,
}

impl Landmark {
    pub fn of(row: &ConversationRow) -> Option<Self> {
        let (kind, scene, id, length) = match &row.kind {
            RowKind::Line(line) => {
                (LandmarkKind::Line, &line.scene, line.id.clone(), Some(line.length))
            }
            RowKind::Choice(choice) => {
                (LandmarkKind::Choice, &choice.scene, choice.action.clone(), choice.limit)
            }
            RowKind::SceneEnded { scene, reason: Reason::Completed, .. } => {
                (LandmarkKind::SceneEnd, scene, Arc::default(), None)
            }
            RowKind::SceneStarted { .. }
            | RowKind::SceneEnded { .. }
            | RowKind::Journal { .. }
            | RowKind::Error { .. } => return None,
        };
        Some(Self { kind, scene: scene.clone(), id, at: row.at, length })
    }
}

impl Path {
    /// The path of a run, or `None` if the run is to be replayed by its ticks. That is so for a
    /// run without choices, and for a take in which the player has answered nothing.
    pub fn of(rewindable: &RewindableRun) -> Option<Self> {
        let (run, rows) = (rewindable.run(), rewindable.conversation().rows());
        let cues = || run.cues_from(CueSource::Live);
        let has_choices =
            || run.previews_a_choice() || rows.iter().any(|row| row.choice().is_some());
        let has_answers = cues().any(|cue| PlayerInput::parse(&cue.text).is_some());
        if !(has_answers || (run.take.is_none() && has_choices())) {
            return None;
        }
        let (rows, landmarks): (Vec<_>, Vec<_>) =
            rows.iter().filter_map(|row| Some((row, Landmark::of(row)?))).unzip();
        let count_before = |at: Ticks| landmarks.partition_point(|landmark| landmark.at < at);
        let step = |kind, at| PathStep { kind, at, after: count_before(at).checked_sub(1) };
        let answer = |answer: PlayerInput, at: Ticks| {
            let last = |kind, scene: &Arc<str>| {
                let mut earlier = landmarks[..count_before(at)].iter();
                earlier.rposition(|own| own.kind == kind && own.scene == *scene)
            };
            let (kind, after) = match answer {
                PlayerInput::SkipLine { scene } => {
                    (StepKind::SkipLine, last(LandmarkKind::Line, &scene)?)
                }
                PlayerInput::Pick { scene, option } => {
                    let after = last(LandmarkKind::Choice, &scene)?;
                    let choice = rows[after].choice()?;
                    let picked = match &choice.picked {
                        Some(picked) if picked.id == option && choice.closed_at == Some(at) => {
                            picked.clone()
                        }
                        // The cue has been given, but its tick has not been played.
                        None if at > rewindable.furthest() => {
                            let offer = run.report(&scene)?.offer()?;
                            let shown = offer.options.into_iter().find(|own| own.id == option)?;
                            let text = shown.text;
                            PickedOption { id: option, text, timed_out: false, speaker: None }
                        }
                        _ => return None,
                    };
                    (StepKind::Pick(picked), after)
                }
            };
            Some(PathStep { kind, at, after: Some(after) })
        };
        let mut steps = vec![
            step(StepKind::Present, rewindable.now() + Ticks::ONE),
            step(StepKind::End, rewindable.furthest() + Ticks::ONE),
        ];
        steps.extend(cues().map(|cue| {
            let answer = PlayerInput::parse(&cue.text).and_then(|own| answer(own, cue.at));
            answer.unwrap_or_else(|| step(StepKind::Commands(cue.text.clone()), cue.at))
        }));
        steps.sort_by_key(|step| step.at);
        Some(Self { landmarks, steps })
    }
}
