//! Plays one scene in both versions along each of its branches, with the same picks on both sides.

use std::collections::HashSet;

use greenroom_director::{Dice, Event};
use greenroom_model::Symbol;
use greenroom_model::text::counted;

use super::playthrough::{Playthrough, Version};
use super::{FirstDifference, consequences};
use crate::picking::{Answer, Frontier, PickPlan, script_of};
use crate::progress::ProgressMeter;
use crate::{Explanation, RunError};

/// How many ways through one scene are played.
const MAX_WAYS: usize = 200;
/// After this many consequences, those of further branches are only counted.
const MAX_LISTED: usize = 12;

/// The playthroughs of the old and the new version.
pub(super) type Pair<'a> = [Result<Playthrough<'a>, RunError>; 2];

/// The new version repeats the old one's answers. Returns `None` if it is cancelled.
pub(super) fn play_both<'a>(
    subject: &Symbol,
    [old, new]: [&Version<'a>; 2],
    picks: PickPlan,
    meter: &ProgressMeter<'_>,
) -> Option<Pair<'a>> {
    let old = Playthrough::of(subject, old, picks.clone(), meter)?;
    let script = old.as_ref().map(|old| script_of(&old.decisions)).unwrap_or_default();
    Some([old, Playthrough::of(subject, new, PickPlan { script, ..picks }, meter)?])
}

pub(super) fn first_picks() -> PickPlan {
    PickPlan::new(Dice::new(0))
}

/// Compares a first pair of playthroughs, and then one for each option that both versions offer
/// and no earlier pair picked. Returns the earliest difference, and the consequences of them all.
pub(super) fn compare<'a>(
    subject: &Symbol,
    mut both: [Playthrough<'a>; 2],
    versions: [&Version<'a>; 2],
    meter: &ProgressMeter<'_>,
) -> Option<(Option<FirstDifference>, Vec<Explanation>)> {
    let (mut frontier, mut scripted) = (Frontier::new(), 0);
    let (mut differences, mut found, mut known) = (Vec::new(), Vec::new(), HashSet::new());
    let mut unlisted = 0;
    for _ in 0..MAX_WAYS {
        let [old, new] = &both;
        let difference = old.first_difference(new);
        let mut news = consequences::of(subject, old, new, difference.is_some());
        news.retain(|why| known.insert(why.text.clone()));
        let lead = difference.as_ref().and_then(|it| branch_name(old, it, scripted));
        if found.len() >= MAX_LISTED {
            unlisted += news.len();
        } else {
            let lead = lead.unwrap_or_default();
            found.extend(
                news.into_iter()
                    .map(|why| Explanation { text: format!("{lead}{}", why.text), ..why }),
            );
        }
        differences.extend(difference);
        let is_in_both =
            |answer: &Answer| new.decisions.iter().any(|it| it.possible.contains(answer));
        frontier.add(&old.decisions, &(), is_in_both);
        let Some((script, ())) = frontier.take_nearest() else { break };
        scripted = script.len();
        let picks = PickPlan { script, covered: frontier.covered(), ..first_picks() };
        let [Ok(old), Ok(new)] = play_both(subject, versions, picks, meter)? else { break };
        both = [old, new];
    }
    found
        .extend((unlisted > 0).then(|| {
            Explanation::new(counted(unlisted, "more difference") + " in other branches")
        }));
    Some((differences.into_iter().min_by_key(|difference| difference.at), found))
}

/// Names a branch by its last answer before the difference, or by the last of its `scripted`
/// answers if that comes later: `after “No”, `.
fn branch_name(
    old: &Playthrough<'_>,
    difference: &FirstDifference,
    scripted: usize,
) -> Option<String> {
    let before = old.decisions.partition_point(|decision| decision.at <= difference.at);
    let decision = old.decisions.get(before.max(scripted).checked_sub(1)?)?;
    match decision.answer {
        Answer::Lapse { .. } => Some("after time is up, ".to_owned()),
        Answer::Pick { .. } => old.events().find_map(|(at, event)| {
            let Event::Chosen { text, .. } = event else { return None };
            (at == decision.at).then(|| format!("after “{text}”, "))
        }),
    }
}
