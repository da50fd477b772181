//! Answers choices in the player's place. Each pick is a `choose` cue, so the run can be replayed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::{Dice, Event, Offer};
use greenroom_model::language::{self, Command};
use greenroom_model::units::{Seconds, Ticks};

use crate::run::CueSource;
use crate::{Cue, Run};

/// How long a choice stays open, unless that would use up more than half of its time limit.
const THINKING_TIME: Seconds = Seconds(1.0);
/// A choice with a longer time limit than this is never left to run out.
const LONGEST_LAPSE: Seconds = Seconds(300.0);
/// An answer that has been given this often in one run is no longer expected to lead anywhere new.
const MAX_REPEATS: u32 = 8;

type Id = Arc<str>;

/// What a player can do about a choice.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    Pick {
        scene: Id,
        option: Id,
    },
    /// The player lets the time run out.
    Lapse {
        scene: Id,
        choice: Id,
    },
}

impl Answer {
    pub fn scene(&self) -> &str {
        let (Self::Pick { scene, .. } | Self::Lapse { scene, .. }) = self;
        scene
    }

    fn all_for(offer: &Offer) -> Vec<Self> {
        let available = offer.options.iter().filter(|option| option.available);
        let picks = available
            .map(|option| Self::Pick { scene: offer.scene.clone(), option: option.id.clone() });
        let lapse = offer
            .seconds_left
            .filter(|left| left.0 <= LONGEST_LAPSE.0)
            .map(|_| Self::Lapse { scene: offer.scene.clone(), choice: offer.action.clone() });
        picks.chain(lapse).collect()
    }

    /// Ids are hashed, so that an answer's luck does not depend on the other options.
    fn roll(&self, dice: Dice) -> Dice {
        let (Self::Pick { option: id, .. } | Self::Lapse { choice: id, .. }) = self;
        dice.named(id)
    }
}

/// How one run answers its choices.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PickPlan {
    /// The answers to give first. Each choice takes the first of them that it offers.
    pub script: Vec<Answer>,
    /// The answers that other runs have given. After the script, any other answer comes first.
    pub covered: Arc<BTreeSet<Answer>>,
    /// Whether an answer may be repeated before the others have had their turn. Taking turns leaves
    /// a hub soonest, but some branches open only after a topic has been picked several times.
    pub may_repeat: bool,
    /// Decides between answers that rank alike.
    pub dice: Dice,
}

impl PickPlan {
    pub fn new(dice: Dice) -> Self {
        Self { script: Vec::new(), covered: Arc::default(), may_repeat: false, dice }
    }
}

/// One answered choice.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub at: Ticks,
    pub answer: Answer,
    /// Every answer that could have been given.
    pub possible: Vec<Answer>,
    /// The option stopped being available at the very tick at which it was picked.
    pub is_refused: bool,
}

/// The answers of some decisions, as a script that leads the same way again.
pub(crate) fn script_of(decisions: &[Decision]) -> Vec<Answer> {
    decisions.iter().map(|decision| decision.answer.clone()).collect()
}

/// Plays a run tick by tick, and answers the choices of all its scenes.
#[derive(Clone, Debug)]
pub(crate) struct Picker {
    plan: PickPlan,
    /// The tick at which to answer each open choice, by the ids of its scene and of itself.
    due: BTreeMap<(Id, Id), Ticks>,
    counts: BTreeMap<Answer, u32>,
    /// Before this tick, cues that are in the run already answer the choices.
    silent_before: Ticks,
    pub decisions: Vec<Decision>,
    /// The tick at which the latest answer takes effect, leaving out answers that only go in circles.
    pub advanced_at: Ticks,
}

impl Picker {
    /// The picker leaves choices alone for as long as the run's own cues have a `choose` to come.
    pub fn new(plan: PickPlan, run: &Run) -> Self {
        let choose = Command::Choose.signature().name;
        let picks = |cue: &&Cue| language::tokens(&cue.text).iter().any(|it| it.text == choose);
        let last_pick = run.cues().filter(picks).map(|cue| cue.at + Ticks::ONE).max();
        Self {
            plan,
            due: BTreeMap::new(),
            counts: BTreeMap::new(),
            silent_before: last_pick.unwrap_or_default(),
            decisions: Vec::new(),
            advanced_at: Ticks::ZERO,
        }
    }

    pub fn stay_silent_before(&mut self, tick: Ticks) {
        self.silent_before = self.silent_before.max(tick);
    }

    /// A copy for another try from this moment, which favours the answers that `other` has not given.
    pub fn after_try(&self, other: &Self) -> Self {
        let plan = PickPlan { may_repeat: false, ..other.plan.clone() };
        Self { plan, counts: other.counts.clone(), ..self.clone() }
    }

    /// Answers a choice if one is due, and plays one tick.
    pub fn step(&mut self, run: &mut Run) {
        let mut decision = self.answer(run);
        run.step();
        for entry in run.latest() {
            if let Event::Choice { scene, action, seconds, .. } = &entry.event {
                let delay =
                    seconds.map_or(THINKING_TIME.0, |left| THINKING_TIME.0.min(left.0 / 2.0));
                let key = (scene.clone(), action.clone());
                self.due.entry(key).or_insert(entry.at + Seconds(delay).ticks());
            }
        }
        if let Some(Decision { answer: Answer::Pick { .. }, is_refused, .. }) = &mut decision {
            *is_refused = !run.latest().iter().any(|it| matches!(it.event, Event::Chosen { .. }));
        }
        self.decisions.extend(decision);
    }

    fn answer(&mut self, run: &mut Run) -> Option<Decision> {
        let at = run.simulation().next_tick();
        let key = self.due.iter().find(|(_, due)| **due <= at)?.0.clone();
        // Another cue of the same tick could withdraw the choice.
        if at < self.silent_before || run.cues().any(|cue| cue.at == at) {
            return None;
        }
        self.due.remove(&key);
        let offer = run
            .simulation()
            .director()
            .offers()
            .find(|it| it.scene == key.0 && it.action == key.1)?;
        let possible = Answer::all_for(&offer);
        let answer = self.best_of(&possible)?;
        let takes_effect_at = match &answer {
            Answer::Pick { scene, option } => {
                let text = format!("choose({scene}.{option})").into();
                run.schedule_or_raise_error(Cue { at, text }, CueSource::Live);
                at
            }
            Answer::Lapse { .. } => at + offer.seconds_left.unwrap_or_default().ticks(),
        };
        let count = self.counts.entry(answer.clone()).or_default();
        *count += 1;
        if *count <= MAX_REPEATS {
            self.advanced_at = self.advanced_at.max(takes_effect_at);
        }
        Some(Decision { at, answer, possible, is_refused: false })
    }

    fn best_of(&mut self, possible: &[Answer]) -> Option<Answer> {
        if let Some(position) = self.plan.script.iter().position(|it| possible.contains(it)) {
            return Some(self.plan.script.remove(position));
        }
        let dice = self.plan.dice.with(self.decisions.len() as u64);
        let rank = |answer: &&Answer| {
            let count = self.counts.get(*answer).copied().unwrap_or(0);
            let turn = if self.plan.may_repeat { count / MAX_REPEATS } else { count };
            (turn, count > 0 || self.plan.covered.contains(*answer), answer.roll(dice))
        };
        possible.iter().min_by_key(rank).cloned()
    }
}

/// Keeps track of the answers that some runs have given, and of the ways to those that none has.
pub(crate) struct Frontier<T> {
    covered: BTreeSet<Answer>,
    /// For each answer that was only offered, the shortest script that ends in it, and the set-up
    /// that the script needs.
    open: BTreeMap<Answer, (Vec<Answer>, T)>,
}

impl<T: Clone> Frontier<T> {
    pub fn new() -> Self {
        Self { covered: BTreeSet::new(), open: BTreeMap::new() }
    }

    /// Notes one run. Only answers that are `wanted` will be planned for.
    pub fn add(&mut self, decisions: &[Decision], setup: &T, wanted: impl Fn(&Answer) -> bool) {
        self.covered.extend(script_of(decisions));
        for (position, decision) in decisions.iter().enumerate() {
            for answer in &decision.possible {
                let is_nearer =
                    self.open.get(answer).is_none_or(|(old, _)| position + 1 < old.len());
                if is_nearer && !self.covered.contains(answer) && wanted(answer) {
                    let mut script = script_of(&decisions[..position]);
                    script.push(answer.clone());
                    self.open.insert(answer.clone(), (script, setup.clone()));
                }
            }
        }
        self.open.retain(|answer, _| !self.covered.contains(answer));
    }

    pub fn covered(&self) -> Arc<BTreeSet<Answer>> {
        Arc::new(self.covered.clone())
    }

    /// The way to the nearest answer that no run has given. Each answer is planned for only once.
    pub fn take_nearest(&mut self) -> Option<(Vec<Answer>, T)> {
        let answer = self.open.iter().min_by_key(|(_, (script, _))| script.len())?.0.clone();
        let way = self.open.remove(&answer);
        self.covered.insert(answer);
        way
    }
}
