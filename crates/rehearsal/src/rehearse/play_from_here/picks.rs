//! Searches for the picks that lead to a phase, a line or an option.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use greenroom_director::{Event, Offer};
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind};

use super::Route;
use super::goal::Goal;
use crate::picking::Picker;
use crate::rehearse::diagnosis::{Diagnosis, diagnose};
use crate::rehearse::scene_rehearsal::SceneRehearsal;
use crate::{PlayerInput, Run};

/// Picking an option more often than this is taken to open no new way.
const MOST_REPEATS: u32 = 5;

/// How playing on from a pick ends.
enum Outcome {
    Arrived,
    Choice(Offer),
    DeadEnd,
}

/// A way to go on from a choice. With no pick, the player lets the time run out.
struct Branch {
    run: Arc<Run>,
    pick: Option<PlayerInput>,
}

/// Plays at most `budget` branches of `start`. Options that have been tried least come first, and
/// among those the nearest. The outer `None` means that the search was cancelled.
pub(super) fn search(
    start: Run,
    goal: &Goal,
    budget: usize,
    rehearsal: &SceneRehearsal<'_>,
) -> Option<Option<Route>> {
    let mut waiting = BTreeMap::from([((0, 0), Branch { run: start.into(), pick: None })]);
    let (mut tries, mut seen, mut count) = (HashMap::<_, u32>::new(), HashSet::new(), 0);
    for _ in 0..budget {
        let Some((_, Branch { run, pick })) = waiting.pop_first() else { break };
        rehearsal.meter.add(0.5 / budget as f64)?;
        let mut run = Arc::unwrap_or_clone(run);
        if pick.is_some_and(|pick| run.queue_commands(&pick.to_string()).is_err()) {
            continue;
        }
        match play_on(&mut run, goal, rehearsal)? {
            Outcome::Arrived => {
                return Some(Some((run.cues().cloned().collect(), run.simulation().now())));
            }
            Outcome::Choice(offer) if seen.insert(situation(&run, &offer)) => {
                let available = offer.options.iter().filter(|option| option.available);
                let options = available.map(|option| Some(option.id.clone()));
                let run = Arc::new(run);
                for option in options.chain(offer.seconds.map(|_| None)) {
                    let key = (offer.scene.clone(), offer.action.clone(), option.clone());
                    let tried = tries.entry(key).or_default();
                    let pick = option
                        .map(|option| PlayerInput::Pick { scene: offer.scene.clone(), option });
                    count += 1;
                    waiting.insert((*tried, count), Branch { run: run.clone(), pick });
                    *tried += 1;
                }
            }
            Outcome::Choice(_) | Outcome::DeadEnd => {}
        }
    }
    Some(None)
}

/// Plays until the goal or the next choice. A scene that waits for the player to come gets that.
fn play_on(run: &mut Run, goal: &Goal, rehearsal: &SceneRehearsal<'_>) -> Option<Outcome> {
    let (limit, mut helped_at) = (run.simulation().now() + Run::LONGEST_PREVIEW.ticks(), None);
    while !run.has_played(limit) {
        run.step();
        rehearsal.meter.check_cancelled(run)?;
        if goal.is_reached(run) {
            return Some(Outcome::Arrived);
        }
        let offered = run.latest().iter().rev().find_map(|entry| {
            let Event::Choice { scene, .. } = &entry.event else { return None };
            run.report(scene)?.offer()
        });
        if let Some(offer) = offered {
            return Some(Outcome::Choice(offer));
        }
        if run.is_preview_over() {
            break;
        }
        let (scene, now) = (run.simulation().director().previewed(), run.simulation().now());
        let is_stalled =
            |scene: &_| run.simulation().report(*scene).is_some_and(|it| it.is_stalled());
        if let Some(scene) = scene.filter(is_stalled)
            && helped_at.is_none_or(|until: Ticks| until < now)
        {
            let picker = Picker::new(rehearsal.usual.picks.clone(), run);
            helped_at = Some(match diagnose(run, &picker, scene, rehearsal.survey) {
                Diagnosis::NeedsTime(time) => now + time,
                Diagnosis::Waits(remedy) if run.queue_commands(&remedy.commands).is_ok() => {
                    now + remedy.patience.ticks()
                }
                Diagnosis::Waits(_) | Diagnosis::WaitsForGame(_) | Diagnosis::Stalls(_) => break,
            });
        }
    }
    Some(Outcome::DeadEnd)
}

/// What decides where a conversation can go from a choice, as a text that can be compared.
fn situation(run: &Run, offer: &Offer) -> String {
    let (program, director) = (run.program(), run.simulation().director());
    let variables =
        Vec::from_iter(program.names.variables.iter().map(|it| director.variable(it.0)));
    let chain = program.preview.into_iter().flat_map(|first| program.chain(first));
    let files = chain.map(|scene| program.names.scenes.id(scene));
    let files = files.filter_map(|id| run.project().file_with_id(FileKind::Scene, id));
    let asked = files.flat_map(|file| file.uses()).filter(|used| used.symbol.kind == Kind::Option);
    let picks = Vec::from_iter(asked.map(|used| {
        let (scene, option) = used.symbol.split();
        Some(run.report(scene?)?.times_chosen(option).min(MOST_REPEATS))
    }));
    let stages = run.trace().iter().filter_map(|entry| {
        let Event::Stage { quest, stage, .. } = &entry.event else { return None };
        Some((quest, stage))
    });
    let stages = std::collections::BTreeSet::from_iter(stages);
    format!("{:?}", (&offer.scene, &offer.action, &offer.options, variables, picks, stages))
}
