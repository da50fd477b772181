//! Says what would usually fix a stall or an error.

use greenroom_director::handles::ActorIx;
use greenroom_director::{Reason, SceneReport, SceneState};
use greenroom_model::language::Question;
use greenroom_model::{FileKind, Symbol};

use super::diagnosis::blocker;
use super::disturbance::Disturbance;
use super::plan::TimedDisturbance;
use crate::terms::asks;
use crate::{Narrator, Run};

pub(super) fn name(actor: ActorIx, run: &Run) -> String {
    Narrator(run.project()).actor(run.program().names.actors.id(actor))
}

/// The Inspector's label for the field that says how a scene reacts to this.
pub(super) fn reaction_label(reason: Reason) -> Option<&'static str> {
    match reason {
        Reason::Death => Some("If killed"),
        Reason::Combat => Some("If fighting"),
        Reason::Dialogue => Some("If talked to"),
        Reason::ObservedCombat => Some("If it sees a fight"),
        Reason::Alert => Some("If alerted"),
        Reason::PlayerLeft => Some("If player leaves"),
        Reason::Completed
        | Reason::Stopped
        | Reason::Interrupted
        | Reason::QuestStopped
        | Reason::Cutscene
        | Reason::Condition
        | Reason::CouldNotMeet => None,
    }
}

pub(super) fn for_an_error(disturbances: &[TimedDisturbance]) -> String {
    let advice = match disturbances {
        [] => "Correct the command or the condition that has the error.",
        _ => {
            "Test for this case before the command that has the error, or have the scene end when it happens."
        }
    };
    advice.to_owned()
}

pub(super) fn for_a_stall(
    run: &Run,
    report: SceneReport<'_>,
    disturbances: &[TimedDisturbance],
) -> String {
    if let SceneState::Paused(pause) = report.state() {
        return match (reaction_label(pause.reason), pause.actor) {
            (Some(label), Some(actor)) => format!(
                "Nothing ends this pause. Set “{label}” to End or Ignore for {}.",
                name(actor, run)
            ),
            _ => "Nothing ends this pause. Have something undo its cause, or stop the scene."
                .to_owned(),
        };
    }
    let condition = blocker(run, report).map(|(term, ..)| term);
    let Some(TimedDisturbance { what, .. }) = disturbances.first() else {
        let advice = match condition {
            None => "Give the action a way to finish, or let a condition end the phase.",
            Some(term) if asks(term, Question::Chance) => {
                "`chance` is rolled only once in a phase. Test it in a loop, or let the phase also end when its actions finish."
            }
            Some(_) => {
                "Nothing can make the condition true. Correct it, or add the command or the trigger that it waits for. If your game sets one of its variables, list that in `set_by_game`."
            }
        };
        return advice.to_owned();
    };
    let or_else = "let the phase also end when its actions finish";
    let is_cast = |actor| report.cast().any(|own| own == actor);
    match *what {
        Disturbance::Kill(actor) if is_cast(actor) => {
            format!(
                "Set “If killed” to End for {0}, mark {0} essential, or {or_else}.",
                name(actor, run)
            )
        }
        Disturbance::Kill(actor) | Disturbance::Disable(actor) => format!(
            "Mark {0} essential, or let the phase also end when {0} is dead or disabled.",
            name(actor, run)
        ),
        Disturbance::Talk(actor) => format!(
            "Keep the player from talking to {} with `no_player_talk`, or wait for something that stays true.",
            name(actor, run)
        ),
        Disturbance::Attack(actor)
        | Disturbance::Provoke(actor)
        | Disturbance::Lure(actor)
        | Disturbance::HitWithCan(actor) => format!(
            "Have the scene end or recover when {} is drawn into a fight or alerted, or {or_else}. If that cuts another scene short, have its `on_end` do what this one waits for.",
            name(actor, run)
        ),
        Disturbance::WalkAway { .. } | Disturbance::Leave { .. } => {
            format!("Have the scene pause or end when the player goes away, or {or_else}.")
        }
        Disturbance::Rival { scene, .. } => {
            let rival = Symbol::file(FileKind::Scene, run.program().names.scenes.id(scene));
            format!(
                "Keep {} from starting meanwhile, or let the phase end whatever that scene has done.",
                Narrator(run.project()).mention(&rival)
            )
        }
    }
}
