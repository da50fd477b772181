//! Explains why a stage cannot be set from some moment on.

mod loose_ends;

use greenroom_director::Value;
use greenroom_model::definitions::Quest;
use greenroom_model::language::Question;
use greenroom_model::{FileKind, Project, Symbol};
use greenroom_world::Simulation;
use indexmap::{IndexMap, IndexSet};

use super::facts::{Change, FactIx, Ranges};
use super::items::ItemIx;
use super::outline::{Need, StepIx, StepKind};
use super::playing::Mover;
use super::prospects::{Prospects, Spread};
use super::reach::{Horizon, Reach};
use super::reading::Reading;
use super::slice::{NodeIx, Slice};
use crate::terms::asks;
use crate::{Explanation, Narrator};

/// How many reasons are given for one thing, and how deep they go.
const MAX_REASONS: usize = 4;
const MAX_DEPTH: usize = 2;

/// What stands in the way of a slice's goals at one moment.
pub(super) struct Blockers<'a> {
    mover: &'a Mover<'a>,
    slice: &'a Slice<'a>,
    project: &'a Project,
    simulation: &'a Simulation,
    values: Vec<f64>,
    /// What the outline allows from here on.
    ever: Reach,
    /// What a search has come to from here on.
    searched: Option<(Reach, &'a Prospects)>,
    /// What is possible if nothing changes.
    now: Reach,
}

/// One explanation that is being written.
struct Inquiry<'a> {
    reach: &'a Reach,
    /// The reach covers all the future, and not only the present.
    is_for_good: bool,
    /// The guards that have been explained already.
    explained: IndexSet<NodeIx>,
}

impl<'a> Blockers<'a> {
    pub fn new(
        mover: &'a Mover<'a>,
        simulation: &'a Simulation,
        prospects: Option<&'a Prospects>,
    ) -> Self {
        let (slice, values) = (mover.slice, mover.slice.values(simulation));
        let present = slice.facts.iter().zip(&values).map(|(fact, value)| fact.ranges_of(*value));
        let present = Vec::from_iter(present);
        let searched = prospects.map(|prospects| {
            let ranges = Vec::from_iter(prospects.spreads.iter().map(|spread| spread.ranges));
            let reached = slice.nodes_of(&mover.items.steps_of(prospects.reached.iter().copied()));
            let first = [slice.starting_points(simulation), reached].concat();
            (slice.reach(first, &values, Horizon::Within(&ranges)), prospects)
        });
        let [ever, now] = [Horizon::Far, Horizon::Within(&present)]
            .map(|horizon| slice.reach(slice.starting_points(simulation), &values, horizon));
        Self { mover, slice, project: mover.project, simulation, values, ever, searched, now }
    }

    /// Whether it is plain, without a search, that these steps can never be reached.
    pub fn rules_out(&self, steps: &[StepIx]) -> bool {
        self.slice.nodes_of(steps).iter().all(|node| self.ever.results[*node].is_none())
    }

    /// Whether the outline or a search shows that an item can never be reached.
    pub fn is_out_of_reach(&self, item: ItemIx) -> bool {
        self.rules_out(&self.mover.items.all[item].1)
            || self.searched.as_ref().is_some_and(|(_, own)| !own.reached.contains(&item))
    }

    /// Whether the condition of a `When` trigger is true at this moment.
    pub fn is_set_off(&self, trigger: &Symbol, event: &str) -> bool {
        let need = Need::Condition(trigger.clone(), event.into());
        self.slice.nodes.iter().zip(&self.now.results).any(|(node, results)| {
            let guard = self.slice.outline.steps[node.step].guard.as_ref();
            guard.is_some_and(|guard| guard.need == need) && results.is_some_and(|it| !it.can_fail)
        })
    }

    /// Whether the death of this actor keeps the player from a talk that leads to these steps.
    pub fn needs_talk_to(&self, actor: &str, steps: &[StepIx]) -> bool {
        let upstream = self.upstream(self.slice.nodes_of(steps), &self.ever);
        upstream.iter().any(|node| {
            let guard = self.slice.outline.steps[self.slice.nodes[*node].step].guard.as_ref();
            guard.is_some_and(|it| it.is_immediate && it.need == Need::Actor(actor.into()))
        })
    }

    /// These nodes, the unreached ones before them, and the first reached ones before those.
    fn upstream(&self, nodes: Vec<NodeIx>, reach: &Reach) -> IndexSet<NodeIx> {
        let (mut found, mut next) = (IndexSet::from_iter(nodes), 0);
        while let Some(&node) = found.get_index(next) {
            let before = self.slice.nodes[node].before.iter().map(|(earlier, _)| *earlier);
            found.extend(before.filter(|_| reach.results[node].is_none()));
            next += 1;
        }
        found
    }

    /// Gives the reasons that hold for good if there are any, and else those of the moment.
    pub fn reasons(&self, steps: &[StepIx]) -> Vec<Explanation> {
        let nodes = self.slice.nodes_of(steps);
        let inquire = |reach, is_for_good| {
            let mut inquiry = Inquiry { reach, is_for_good, explained: IndexSet::new() };
            Some(self.reasons_for(nodes.clone(), &mut inquiry, 0)).filter(|own| !own.is_empty())
        };
        let searched = || inquire(&self.searched.as_ref()?.0, true);
        let shut_off = || Some(self.unreachable_places(&nodes)).filter(|own| !own.is_empty());
        let reasons = inquire(&self.ever, true).or_else(searched).or_else(shut_off);
        let never_passed = || Some(self.never_passed(&nodes)).filter(|own| !own.is_empty());
        let for_now = || inquire(&self.now, false).filter(|_| self.searched.is_none());
        let reasons = reasons.or_else(never_passed).or_else(for_now);
        let mut reasons = reasons.unwrap_or_else(|| self.doubts(&nodes));
        reasons.truncate(MAX_REASONS);
        reasons
    }

    fn reasons_for(
        &self,
        nodes: Vec<NodeIx>,
        inquiry: &mut Inquiry<'_>,
        depth: usize,
    ) -> Vec<Explanation> {
        let mut reasons = Vec::<Explanation>::new();
        if depth > MAX_DEPTH {
            return reasons;
        }
        let mut upstream = self.upstream(nodes, inquiry.reach);
        upstream.retain(|node| inquiry.explained.insert(*node));
        for node in upstream {
            let own = &self.slice.nodes[node];
            let reason = match inquiry.reach.results[node] {
                Some(results) if !results.can_pass => self.failed_guard(node, inquiry, depth),
                Some(results) if !results.can_fail && !own.otherwise.is_empty() => {
                    self.shadowing_guard(node, inquiry, depth)
                }
                None if own.before.is_empty() => self.loose_end(own.step),
                Some(_) | None => None,
            };
            reasons.extend(reason.filter(|new| reasons.iter().all(|old| old.text != new.text)));
        }
        reasons.truncate(MAX_REASONS);
        reasons
    }

    fn about(&self, subject: &Symbol, rest: &str) -> Explanation {
        Explanation::new(Narrator(self.project).sentence(subject, rest))
            .link(self.project.address_of(subject))
    }

    /// The facts that keep a node's test from having the `wanted` result, each only once.
    fn obstacles(&self, node: NodeIx, reach: &Reach, wanted: bool) -> IndexMap<FactIx, Ranges> {
        let test = self.slice.nodes[node].test.iter();
        test.flat_map(|test| test.obstacles(&reach.possible, wanted)).collect()
    }

    fn facts(
        &self,
        node: NodeIx,
        wanted: bool,
        inquiry: &mut Inquiry<'_>,
        depth: usize,
    ) -> Vec<Explanation> {
        let obstacles = self.obstacles(node, inquiry.reach, wanted).into_iter();
        let explain = |(fact, ranges)| {
            let value = self.value(fact, inquiry)?;
            Some(value.because(self.missed_writes(fact, ranges, inquiry, depth)))
        };
        obstacles.filter_map(explain).collect()
    }

    /// Whether a fact is a stage that the quest has left behind. No designer expects it to go back.
    fn is_past(&self, index: FactIx, wanted: Ranges) -> bool {
        let fact = &self.slice.facts[index];
        let is_a_stage = |term| asks(term, Question::Stage) || asks(term, Question::HighestStage);
        fact.term.as_ref().is_some_and(is_a_stage)
            && !wanted.overlaps(fact.ranges_of(self.values[index]).and_above())
    }

    /// Explains why nothing that would bring a fact into the `wanted` ranges can happen.
    fn missed_writes(
        &self,
        fact: FactIx,
        wanted: Ranges,
        inquiry: &mut Inquiry<'_>,
        depth: usize,
    ) -> Vec<Explanation> {
        let possible = inquiry.reach.possible[fact];
        let would_help = |node: &NodeIx| match self.slice.nodes[*node].write {
            _ if inquiry.reach.results[*node].is_some() => false,
            Some((_, Change::To(value))) => {
                wanted.overlaps(self.slice.facts[fact].ranges_of(value))
            }
            Some((_, Change::Up)) => wanted.overlaps(possible.and_above()),
            Some((_, Change::Down)) => wanted.overlaps(possible.and_below()),
            Some((_, Change::From(_))) | None => true,
        };
        let writers = self.slice.writers[fact].iter().copied().filter(would_help).collect();
        self.reasons_for(writers, inquiry, depth + 1)
    }

    fn failed_guard(
        &self,
        node: NodeIx,
        inquiry: &mut Inquiry<'_>,
        depth: usize,
    ) -> Option<Explanation> {
        let (step, outline) = (self.slice.nodes[node].step, self.slice.outline);
        let (guard, owner) = (outline.steps[step].guard.as_ref()?, &outline.owner_of(step).symbol);
        let obstacles = self.obstacles(node, inquiry.reach, true);
        let is_used_up = |item: &Symbol| {
            let count = format!("times_chosen({})", item.id);
            let is_an_option = matches!(outline.steps[step].kind, StepKind::Option { .. });
            is_an_option && obstacles.keys().any(|fact| *self.slice.names[*fact] == count)
        };
        let mut missed = || {
            let why = |(fact, ranges): (&FactIx, &Ranges)| {
                self.missed_writes(*fact, *ranges, inquiry, depth)
            };
            Vec::from_iter(obstacles.iter().flat_map(why))
        };
        let is_past = obstacles.iter().any(|(fact, wanted)| self.is_past(*fact, *wanted));
        Some(match &guard.need {
            Need::Condition(item, condition) if is_past => {
                let sentence =
                    format!("works only at an earlier stage, since it needs `{condition}`");
                Some(self.about(item, &sentence)).filter(|_| depth == 0)?
            }
            Need::Condition(item, condition) if !is_used_up(item) => {
                let verdict = match inquiry.is_for_good {
                    true => "can never be true from here on",
                    false => "is false",
                };
                let facts = self.facts(node, true, inquiry, depth);
                self.about(item, &format!("needs `{condition}`, which {verdict}")).because(facts)
            }
            Need::Condition(item, _) | Need::Unused(item) => {
                self.about(item, "works only once, and has been used")
            }
            Need::Actor(actor) => {
                let body = self.simulation.director().program().names.actors.find(actor);
                let body = body.and_then(|actor| self.simulation.world().body(actor));
                let state =
                    if body.is_some_and(|it| it.dead) { "dead" } else { "not in the world" };
                let whom = format!("{}, who is {state}", Narrator(self.project).actor(actor));
                let sentence = match guard.is_immediate {
                    true => Explanation::new(format!("The player cannot talk to {whom}")),
                    false => self.about(owner, &format!("needs {whom}")),
                };
                sentence.because(missed())
            }
            Need::Running(quest) => {
                let (running, missed) = (*obstacles.first()?.0, missed());
                let has_stages = !self.project.definition::<Quest>(quest)?.stages.is_empty();
                let stops = if has_stages { self.stops(running) } else { Vec::new() };
                let starts = self.slice.writers[running].iter().copied();
                let starts = starts
                    .filter(|it| self.slice.nodes[*it].write == Some((running, Change::To(1.0))));
                let why = if missed.is_empty() {
                    self.unreachable_places(&Vec::from_iter(starts))
                } else {
                    missed
                };
                let sentence = self.about(&Symbol::file(FileKind::Quest, quest), "is not running");
                sentence.because(stops).because(why)
            }
            Need::Packages(_) | Need::Other => return None,
        })
    }

    /// A guard that always passes keeps play from what lies behind its other branch.
    fn shadowing_guard(
        &self,
        node: NodeIx,
        inquiry: &mut Inquiry<'_>,
        depth: usize,
    ) -> Option<Explanation> {
        let (step, outline) = (self.slice.nodes[node].step, self.slice.outline);
        let guard =
            outline.steps[step].guard.as_ref().filter(|_| self.slice.nodes[node].test.is_some())?;
        match &guard.need {
            Need::Condition(..) | Need::Other if guard.is_immediate => {
                let trigger = &outline.owner_of(step).symbol;
                inquiry
                    .is_for_good
                    .then(|| self.about(trigger, "comes first whenever the player talks"))
            }
            Need::Condition(item, condition) => {
                let sentence = format!("takes its other branch, since `{condition}` is true");
                Some(self.about(item, &sentence).because(self.facts(node, false, inquiry, depth)))
            }
            Need::Actor(_)
            | Need::Running(_)
            | Need::Unused(_)
            | Need::Packages(_)
            | Need::Other => None,
        }
    }

    fn value(&self, index: FactIx, inquiry: &Inquiry<'_>) -> Option<Explanation> {
        let (fact, name) = (&self.slice.facts[index], &self.slice.names[index]);
        let Reading::Expression(expression) = &self.slice.readings[index] else { return None };
        let value = self.simulation.evaluate(expression).ok()?;
        let spread = self.searched.as_ref().map(|(_, prospects)| prospects.spreads[index]);
        let is_variable =
            self.project.manifest().is_some_and(|own| own.variables.contains_key(&**name));
        let is_counted = fact.may_rise || fact.may_fall;
        let hint = match spread.filter(|it| inquiry.is_for_good && it.least < it.most) {
            Some(Spread { least, most, .. }) if matches!(value, Value::Number(_)) && is_counted => {
                return Some(Explanation::new(format!(
                    "`{name}` stays between {least} and {most}"
                )));
            }
            _ if fact.is_handed_out => {
                ". If your game can change that too, list it in `set_by_game`"
            }
            _ if is_variable && self.slice.writers[index].is_empty() => {
                ", and nothing sets it. If your game does, list it in `set_by_game`"
            }
            _ => "",
        };
        let value = value.to_portable(self.simulation.director().program());
        Some(Explanation::new(format!("`{name}` is {value}{hint}")))
    }
}
