//! Tells a wait from a stall. A scene is only waiting if time, the player or the game can make it
//! go on.

use std::collections::BTreeSet;

use greenroom_director::handles::SceneIx;
use greenroom_director::{ConditionResult, Evaluation, Reason, SceneReport, SceneState};
use greenroom_model::FileKind;
use greenroom_model::language::{Operator, Question, Term, TermKind};
use greenroom_model::units::Ticks;

use super::holdup::{Holdup, Outcome, PlayedPhases, StuckScene};
use super::relevance::Relevance;
use super::remedy::{Remedy, SHORT_WAIT};
use super::survey::Survey;
use crate::picking::Picker;
use crate::terms::asks;
use crate::{Run, previews};

/// Why a scene makes no progress.
pub(super) enum Diagnosis {
    /// Something that the scene depends on is under way, and takes this much longer.
    NeedsTime(Ticks),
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
    survey: &Survey<'_>,
) -> Diagnosis {
    let simulation = run.simulation();
    let Some(own) = simulation.report(scene) else { return Diagnosis::Stalls(None) };
    // The scene may be waiting for another scene, which waits for the player.
    let others = simulation.director().live(simulation.world());
    let others = others.filter(|other| other.scene() != scene && other.is_stalled());
    let scenes =
        Vec::from_iter([own].into_iter().chain(others).map(|it| StuckScene::at_its_wait(it, run)));
    let relevance = Relevance::to(&scenes[..1], run);
    let helpers = scenes[1..].iter().map(|it| it.report);
    let helpers = helpers.filter(|it| relevance.includes_scene(*it, run)).map(|it| it.scene());
    let played = PlayedPhases::of(&BTreeSet::from_iter(helpers), run);
    let needs_a_death = waits_for_a_death(run, own);
    let outcome = |trial: &Run| match trial.simulation().report(scene) {
        Some(now) if now.state().is_active() && played.is_exceeded(trial) => Outcome::GoesOn,
        Some(now) => outcome(own, now, needs_a_death),
        None => Outcome::Unchanged,
    };
    let holdup =
        Holdup { run, picker, survey, scenes: &scenes, outcome: &outcome, patience: SHORT_WAIT };
    if let Some(time) = holdup.time_needed(&relevance) {
        return Diagnosis::NeedsTime(time);
    }
    let (mut nearest, mut for_game) = ((share_met(run, own), None), wait_for_game(run, own));
    let found = holdup.search(|remedy, trial| {
        let now = trial.simulation().report(scene).filter(|now| now.state().is_active());
        let Some(now) = now else { return };
        for_game = for_game.take().or_else(|| wait_for_game(trial, now));
        let near = share_met(trial, now);
        if near > nearest.0 {
            nearest = (near, Some(remedy.clone()));
        }
    });
    match (found, for_game) {
        (Some((remedy, Outcome::GoesOn)), _) | (Some((remedy, _)), None) => {
            Diagnosis::Waits(remedy)
        }
        (_, Some(wait)) => Diagnosis::WaitsForGame(wait),
        (None, None) => Diagnosis::Stalls(nearest.1),
    }
}

fn outcome(before: SceneReport<'_>, now: SceneReport<'_>, needs_a_death: bool) -> Outcome {
    let has_gone_on = match now.state() {
        SceneState::Ended(end) => match end.reason {
            Reason::PlayerLeft => return Outcome::BreaksOff,
            Reason::Death if needs_a_death => return Outcome::BreaksOff,
            // These do not show that the scene was waiting for the remedy.
            Reason::Death
            | Reason::Combat
            | Reason::ObservedCombat
            | Reason::Alert
            | Reason::Dialogue => false,
            Reason::Completed
            | Reason::Stopped
            | Reason::Interrupted
            | Reason::QuestStopped
            | Reason::Cutscene
            | Reason::Condition
            | Reason::CouldNotMeet => true,
        },
        SceneState::Playing if before.state() != SceneState::Playing => true,
        SceneState::Playing | SceneState::Waiting { .. } | SceneState::Paused(_) => {
            now.idle() < before.idle().max(Ticks::ONE)
        }
    };
    if has_gone_on { Outcome::GoesOn } else { Outcome::Unchanged }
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
fn share(term: &Term, reading: &Evaluation, wanted: bool, is_free: fn(&Term, bool) -> bool) -> f64 {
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
        _ => f64::from(reading.is_true() == wanted || is_free(term, wanted)),
    }
}

/// The share of the scene's blocking condition that is met.
fn share_met(run: &Run, report: SceneReport<'_>) -> f64 {
    let blocker = blocker(run, report);
    blocker.map_or(0.0, |(term, test, wanted)| share(term, &test.reading, wanted, |_, _| false))
}

/// Whether deaths alone would meet the scene's blocking condition.
fn waits_for_a_death(run: &Run, report: SceneReport<'_>) -> bool {
    let is_a_death = |part: &Term, wanted| wanted && asks(part, Question::Dead);
    blocker(run, report)
        .is_some_and(|(term, test, wanted)| share(term, &test.reading, wanted, is_a_death) >= 1.0)
}

/// Describes the wait, if other answers to the game's own questions would be enough to end it.
fn wait_for_game(run: &Run, report: SceneReport<'_>) -> Option<Remedy> {
    let (term, test, wanted) = blocker(run, report)?;
    let asks_game = |part: &Term, _| !previews::questions_in(part).is_empty();
    let question = &test.source[previews::questions_in(term).first()?.span.range()];
    (share(term, &test.reading, wanted, asks_game) >= 1.0)
        .then(|| Remedy::new(String::new(), format!("the game's answer to {question}")))
}
