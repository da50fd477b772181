//! Tells a wait from a stall. A scene is only waiting if it goes on once the player moves or sets
//! off a trigger, or once the game sets a variable or answers a question differently.

use greenroom_director::handles::SceneIx;
use greenroom_director::{ConditionResult, Evaluation, Reason, SceneReport, SceneState};
use greenroom_model::FileKind;
use greenroom_model::language::{Operator, Term, TermKind};
use greenroom_model::units::{Seconds, Ticks};

use super::analysis::VariableWriters;
use super::player_moves::PlayerMoves;
use super::triggering;
use super::values::{Assignment, as_fragment, boundary_values, combinations};
use crate::picking::Picker;
use crate::{Cue, Run, previews};

/// Enough time for a condition to be tested again, and for an observer to look again.
pub(super) const SHORT_WAIT: Seconds = Seconds(2.0);
/// Enough time for an actor to walk over or calm down.
pub(super) const LONG_WAIT: Seconds = Seconds(120.0);
const MAX_TRIES: usize = 256;

/// Something that the player or the game could do to let a scene go on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remedy {
    pub commands: String,
    /// The commands at their ticks, if they take more than one. They then fit only the run in which
    /// they were found.
    pub cues: Vec<Cue>,
    /// The words that follow "waits for".
    pub description: String,
    /// How long the remedy may take to work.
    pub patience: Seconds,
}

impl Remedy {
    pub fn new(commands: String, description: String) -> Self {
        Self { commands, cues: Vec::new(), description, patience: SHORT_WAIT }
    }

    pub fn and(&self, other: &Self) -> Self {
        let commands = format!("{}; {}", self.commands, other.commands);
        Self {
            patience: Seconds(self.patience.0.max(other.patience.0)),
            ..Self::new(commands, format!("{} and {}", self.description, other.description))
        }
    }

    pub fn slow(self) -> Self {
        Self { patience: LONG_WAIT, ..self }
    }

    /// Whether the remedy can be applied to another run that waits at the same place.
    pub fn is_reusable(&self) -> bool {
        self.cues.is_empty() && !self.commands.is_empty()
    }
}

/// Why a scene makes no progress.
pub(super) enum Diagnosis {
    /// The scene goes on after this remedy.
    Waits(Remedy),
    /// The scene would go on if the game answered a question in a way that its preview never does.
    /// The remedy has no commands.
    WaitsForGame(Remedy),
    /// No remedy works. This one, if any, meets the largest part of the blocking condition.
    Stalls(Option<Remedy>),
}

/// Tries each remedy on a copy of the run.
pub(super) fn diagnose(
    run: &Run,
    picker: &Picker,
    scene: SceneIx,
    writers: &VariableWriters,
) -> Diagnosis {
    let simulation = run.simulation();
    let Some(own) = simulation.report(scene) else { return Diagnosis::Stalls(None) };
    // The scene may be waiting for another scene, which waits for the player.
    let others = simulation.director().live(simulation.world());
    let others =
        Vec::from_iter(others.filter(|other| other.scene() != scene && other.is_stalled()));
    let indirect = others.iter().flat_map(|it| remedies(run, *it, writers)).map(Remedy::slow);
    let (mut nearest, mut for_game) = ((share_met(run, own), None), wait_for_game(run, own));
    for remedy in remedies(run, own, writers).into_iter().chain(indirect).take(MAX_TRIES) {
        let (mut trial, mut picker) = (run.clone(), picker.clone());
        if trial.queue_commands(&remedy.commands).is_err() {
            continue;
        }
        let goes_on = |_| {
            picker.step(&mut trial);
            trial.simulation().report(scene).is_some_and(|now| has_gone_on(own, now))
        };
        if (0..remedy.patience.ticks().0).any(goes_on) {
            return Diagnosis::Waits(remedy);
        }
        let Some(now) = trial.simulation().report(scene) else { continue };
        for_game = for_game.or_else(|| wait_for_game(&trial, now));
        let near = share_met(&trial, now);
        if near > nearest.0 {
            nearest = (near, Some(remedy));
        }
    }
    match (triggering::remedy(run, picker, own, &others, writers), for_game) {
        (Some(remedy), _) => Diagnosis::Waits(remedy),
        (None, Some(wait)) => Diagnosis::WaitsForGame(wait),
        (None, None) => Diagnosis::Stalls(nearest.1),
    }
}

pub(super) fn has_gone_on(before: SceneReport<'_>, now: SceneReport<'_>) -> bool {
    match now.state() {
        // A remedy that only breaks the scene off does not show that the scene was waiting for it.
        SceneState::Ended(end) => match end.reason {
            Reason::Combat | Reason::ObservedCombat | Reason::Alert | Reason::Dialogue => false,
            Reason::Completed
            | Reason::Stopped
            | Reason::Interrupted
            | Reason::QuestStopped
            | Reason::PlayerLeft
            | Reason::Death
            | Reason::Cutscene
            | Reason::Condition
            | Reason::CouldNotMeet => true,
        },
        SceneState::Playing if before.state() != SceneState::Playing => true,
        SceneState::Playing | SceneState::Waiting { .. } | SceneState::Paused(_) => {
            now.idle() < before.idle().max(Ticks::ONE)
        }
    }
}

/// The condition that blocks a scene, its present reading, and the value that would unblock it.
pub(super) fn blocker<'a>(
    run: &'a Run,
    report: SceneReport<'_>,
) -> Option<(&'a Term, ConditionResult, bool)> {
    let (test, wanted) = match report.state() {
        SceneState::Playing => (report.ending()?, true),
        SceneState::Paused(pause) if pause.reason == Reason::Condition => {
            (report.pause_while()?, false)
        }
        SceneState::Paused(_) | SceneState::Waiting { .. } | SceneState::Ended(_) => return None,
    };
    let file = run
        .project()
        .file_with_id(FileKind::Scene, run.program().names.scenes.id(report.scene()))?;
    Some((file.condition(&(*test.source).into())?, test, wanted))
}

/// The share of a condition that has the `wanted` value, from 0 to 1. A part that `is_free` counts
/// as met.
fn share(term: &Term, reading: &Evaluation, wanted: bool, is_free: fn(&Term) -> bool) -> f64 {
    let parts = |wanted| {
        let parts = term.parts().iter().zip(&reading.parts);
        parts.map(move |(term, reading)| share(term, reading, wanted, is_free))
    };
    match (&term.meaning, wanted) {
        (TermKind::Not(_), _) => parts(!wanted).sum(),
        (TermKind::Binary(Operator::And, _), true) | (TermKind::Binary(Operator::Or, _), false) => {
            parts(wanted).sum::<f64>() / 2.0
        }
        (TermKind::Binary(Operator::And | Operator::Or, _), _) => parts(wanted).fold(0.0, f64::max),
        _ => f64::from(reading.is_true() == wanted || is_free(term)),
    }
}

/// The share of the scene's blocking condition that is met.
fn share_met(run: &Run, report: SceneReport<'_>) -> f64 {
    let blocker = blocker(run, report);
    blocker.map_or(0.0, |(term, test, wanted)| share(term, &test.reading, wanted, |_| false))
}

/// Describes the wait, if other answers to the game's own questions would be enough to end it.
fn wait_for_game(run: &Run, report: SceneReport<'_>) -> Option<Remedy> {
    let (term, test, wanted) = blocker(run, report)?;
    let asks_game = |part: &Term| !previews::questions_in(part).is_empty();
    let question = &test.source[previews::questions_in(term).first()?.span.range()];
    (share(term, &test.reading, wanted, asks_game) >= 1.0)
        .then(|| Remedy::new(String::new(), format!("the game's answer to {question}")))
}

/// The remedies that are worth trying, the simplest first.
fn remedies(run: &Run, report: SceneReport<'_>, writers: &VariableWriters) -> Vec<Remedy> {
    let blocker = blocker(run, report);
    let condition = blocker.as_ref().map(|(term, test, _)| (*term, test));
    with_condition(PlayerMoves::new(run).for_the_cast(report), condition, run, writers)
}

/// Adds the moves and the settings that could change a condition to `moves`, and combines them.
pub(super) fn with_condition(
    mut moves: Vec<Remedy>,
    condition: Option<(&Term, &ConditionResult)>,
    run: &Run,
    writers: &VariableWriters,
) -> Vec<Remedy> {
    let Some((term, test)) = condition else { return moves };
    moves.extend(PlayerMoves::new(run).for_a_condition(term, &test.reading));
    let settings = settings(term, run, writers);
    let both = settings.iter().flat_map(|setting| moves.iter().map(|other| setting.and(other)));
    moves.iter().chain(&settings).cloned().chain(both).take(MAX_TRIES).collect()
}

/// Remedies that set the game's own variables in a condition, alone and together. A variable that a
/// question's preview reads stands in for the game's own state, so the game may change that too.
pub(super) fn settings(condition: &Term, run: &Run, writers: &VariableWriters) -> Vec<Remedy> {
    let project = run.project();
    let written = boundary_values(&[condition], project);
    let is_wanted = |(variable, value): &Assignment| {
        (writers.is_set_by_game(variable) || !written.contains_key(variable))
            && run.ask(&format!("{variable} != {value}")).is_ok_and(|is| is.is_true())
    };
    let remedy = |set: &Vec<Assignment>| {
        let commands = as_fragment(set);
        Remedy::new(commands.clone(), format!("the game to set {commands}"))
    };
    let expanded = previews::expanded(condition, project);
    combinations(&expanded, project, is_wanted).iter().map(remedy).collect()
}
