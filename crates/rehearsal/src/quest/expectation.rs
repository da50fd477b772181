//! Decides a take's `Possible` expectation, by a search from the moment at which the take ends.

use greenroom_model::definitions::Map;
use greenroom_model::{FileKind, ProjectFile};

use super::facts::Answers;
use super::outline::{Label, Outline};
use super::outlook::StateKey;
use super::playing::{Fidelity, Mover};
use super::search::{Budget, Search};
use super::setting::Setting;
use crate::Run;
use crate::progress::ProgressMeter;
use crate::run::CompiledCondition;

/// A take is tested after every edit, so its search is much smaller than a rehearsal's.
const BUDGET: Budget = Budget { states: 20_000, breadth: 32, patience: None, share: 0.0 };

/// Whether the player can make a condition true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Possibility {
    Possible,
    Impossible,
    /// The search reached a limit first.
    Unknown,
}

pub(crate) fn possibility(run: &Run, condition: &CompiledCondition) -> Possibility {
    if run.holds(condition) || kills_an_essential_actor(run) {
        return Possibility::Possible;
    }
    let outline = Outline::of(run.project(), run.simulation(), Some(&condition.term));
    let search = |run: &Run, answers| {
        let meter = ProgressMeter::new(&|_| Some(()));
        let setting = Setting::new(None, &outline, run, &meter);
        let slice = setting.slice(outline.step(&Label::Expected).as_slice()).with_answers(answers);
        let expected = Some(&condition.condition.expression);
        let mover = Mover { expected, ..setting.mover(&slice, &[], Fidelity::EveryLuck) };
        match Search::explore(&mover, &setting.first_moments(&mover), &[], BUDGET) {
            Some(search) if search.position(StateKey::GOAL).is_some() => Possibility::Possible,
            Some(search) if search.is_complete() => Possibility::Impossible,
            Some(_) | None => Possibility::Unknown,
        }
    };
    // As in a rehearsal, the game may hand out an item only if the project's own are never enough.
    let needs_the_game = || {
        let fresh = run.restarted(run.setup().seed, run.setup().clock);
        outline.facts.values().any(|fact| fact.is_handed_out)
            && search(&fresh, Answers::Previewed) == Possibility::Impossible
    };
    match search(run, Answers::Previewed) {
        Possibility::Impossible if needs_the_game() => search(run, Answers::Any),
        other => other,
    }
}

/// A player cannot do that, so the take no longer shows a dead end.
fn kills_an_essential_actor(run: &Run) -> bool {
    let maps = run.project().files_of(FileKind::Map).filter_map(ProjectFile::definition::<Map>);
    let mut essential = maps.flat_map(|map| &map.actors).filter(|actor| actor.essential);
    essential.any(|actor| run.cues().any(|cue| *cue.text == format!("kill({})", actor.id)))
}
