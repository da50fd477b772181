//! Finds triggers that can never fire.

use greenroom_document::Path;

use super::Check;
use crate::definitions::{Actor, Trigger, TriggerEvent};
use crate::ids::Someone;
use crate::{Kind, ProblemCode};

pub(super) fn check(triggers: &[Trigger], check: &mut Check<'_>) {
    for trigger in triggers {
        let who = check.scope.resolve(Someone::KINDS, trigger.who.as_str());
        let is_player = trigger.who.as_str() == Actor::PLAYER;
        let message = match trigger.on {
            TriggerEvent::Talk(_) | TriggerEvent::Use(_)
                if !is_player && who.as_ref().is_some_and(|who| who.kind == Kind::Actor) =>
            {
                "only the player talks and uses things, so this trigger never fires; remove `who`"
            }
            TriggerEvent::Enter(_) | TriggerEvent::Leave(_) if is_player && who.is_none() => {
                "no map has an actor whose id is `player`, so this trigger never fires"
            }
            TriggerEvent::Signal(_) | TriggerEvent::When(_) if !is_player => {
                "`who` does nothing in a trigger for a signal or a condition"
            }
            TriggerEvent::Talk(_)
            | TriggerEvent::Use(_)
            | TriggerEvent::Enter(_)
            | TriggerEvent::Leave(_)
            | TriggerEvent::Signal(_)
            | TriggerEvent::When(_) => continue,
        };
        check.fault_at(
            ProblemCode::NoEffect,
            &Path::item(&trigger.id).field(Trigger::WHO),
            message,
        );
    }
}
