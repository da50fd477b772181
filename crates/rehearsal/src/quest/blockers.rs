//! Explains why a stage cannot be set from some moment on.

use greenroom_model::definitions::Scene;
use greenroom_model::{FileKind, Kind, Project, Symbol};
use greenroom_world::Simulation;
use indexmap::IndexSet;

use super::facts::{FactIx, FactKind};
use super::moves::Move;
use super::outline::{Cause, Label, Need, StepIx, StepKind};
use super::playing::Mover;
use super::reach::{Horizon, Reach};
use super::reading::Reading;
use super::slice::{NodeIx, Slice};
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
    ever: Reach,
    now: Reach,
}

impl<'a> Blockers<'a> {
    pub fn new(mover: &'a Mover<'a>, simulation: &'a Simulation) -> Self {
        let (slice, values) = (mover.slice, mover.slice.values(simulation));
        let [ever, now] = [Horizon::Far, Horizon::Frozen]
            .map(|horizon| slice.reach(slice.starting_points(simulation), &values, horizon));
        Self { mover, slice, project: mover.project, simulation, values, ever, now }
    }

    fn nodes_of(&self, steps: &[StepIx]) -> Vec<NodeIx> {
        (0..self.slice.nodes.len())
            .filter(|it| steps.contains(&self.slice.nodes[*it].step))
            .collect()
    }

    /// Whether it is plain, without a search, that these steps can never be reached.
    pub fn rules_out(&self, steps: &[StepIx]) -> bool {
        self.nodes_of(steps).iter().all(|node| self.ever.results[*node].is_none())
    }

    /// Whether the death of this actor keeps the player from a talk that leads to these steps.
    pub fn needs_talk_to(&self, actor: &str, steps: &[StepIx]) -> bool {
        let upstream = self.upstream(self.nodes_of(steps), &self.ever);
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

    pub fn reasons(&self, steps: &[StepIx]) -> Vec<Explanation> {
        let mut reasons = self.reasons_for(self.nodes_of(steps), 0);
        if reasons.is_empty() {
            reasons = self.obstacles(self.nodes_of(steps));
        }
        reasons.truncate(MAX_REASONS);
        reasons
    }

    fn reasons_for(&self, nodes: Vec<NodeIx>, depth: usize) -> Vec<Explanation> {
        let is_ruled_out = nodes.iter().all(|node| self.ever.results[*node].is_none());
        let reach = if is_ruled_out { &self.ever } else { &self.now };
        let mut reasons = Vec::<Explanation>::new();
        for node in self.upstream(nodes, reach) {
            let (own, results) = (&self.slice.nodes[node], reach.results[node]);
            let reason = match results {
                Some(results) if !results.can_pass => self.failed_guard(node, is_ruled_out, depth),
                Some(results) if !results.can_fail && own.test.is_some() => {
                    self.shadowing_guard(node)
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

    fn failed_guard(&self, node: NodeIx, is_for_good: bool, depth: usize) -> Option<Explanation> {
        let (own, outline) = (&self.slice.nodes[node], self.slice.outline);
        let (guard, owner) =
            (outline.steps[own.step].guard.as_ref()?, &outline.owner_of(own.step).symbol);
        let narrator = Narrator(self.project);
        let facts = || {
            let facts = IndexSet::<FactIx>::from_iter(own.reads.iter().copied());
            Vec::from_iter(facts.into_iter().filter_map(|fact| self.fact(fact, depth)))
        };
        Some(match &guard.need {
            Need::Condition(item, condition) => {
                let verdict =
                    if is_for_good { "can never be true from here on" } else { "is false" };
                self.about(item, &format!("needs `{condition}`, which {verdict}")).because(facts())
            }
            Need::Actor(actor) => {
                let body = self.simulation.director().program().names.actors.find(actor);
                let is_dead =
                    body.and_then(|it| self.simulation.world().body(it)).is_some_and(|it| it.dead);
                let state = if is_dead { "dead" } else { "not in the world" };
                let whom = format!("{}, who is {state}", narrator.actor(actor));
                match guard.is_immediate {
                    true => Explanation::new(format!("The player cannot talk to {whom}")),
                    false => self.about(owner, &format!("needs {whom}")),
                }
            }
            Need::Running(quest) => {
                let start = outline.step(&Label::StartQuest(quest.clone()));
                let starts =
                    Vec::from_iter(start.iter().flat_map(|it| outline.steps[*it].then.clone()));
                let why = (depth < MAX_DEPTH)
                    .then(|| self.reasons_for(self.nodes_of(&starts), depth + 1));
                self.about(&Symbol::file(FileKind::Quest, quest), "is not running")
                    .because(why.into_iter().flatten())
            }
            Need::Unused(item) => self.about(item, "works only once, and has been used"),
            Need::Packages(_) | Need::Other => return None,
        })
    }

    /// A guard that always passes keeps play from what lies behind its other branch.
    fn shadowing_guard(&self, node: NodeIx) -> Option<Explanation> {
        let (own, outline) = (&self.slice.nodes[node], self.slice.outline);
        let guard = outline.steps[own.step].guard.as_ref()?;
        match &guard.need {
            Need::Condition(..) | Need::Other if guard.is_immediate => Some(self.about(
                &outline.owner_of(own.step).symbol,
                "comes first whenever the player talks",
            )),
            Need::Condition(item, condition) => Some(
                self.about(item, &format!("takes its other branch, since `{condition}` is true")),
            ),
            Need::Actor(_)
            | Need::Running(_)
            | Need::Unused(_)
            | Need::Packages(_)
            | Need::Other => None,
        }
    }

    /// Explains a step that nothing leads to.
    fn loose_end(&self, step: StepIx) -> Option<Explanation> {
        let (outline, mut first) = (self.slice.outline, step);
        let mut seen = IndexSet::from([step]);
        while let Some(&earlier) =
            outline.steps[first].before.first().filter(|it| seen.insert(**it))
        {
            first = earlier;
        }
        let (label, _) = outline.labels.iter().find(|(_, own)| **own == first)?;
        let owner = &outline.owner_of(first).symbol;
        let nothing = |verb: &str, symbol: &Symbol| {
            let text =
                format!("Nothing in the project {verb} {}", Narrator(self.project).mention(symbol));
            Explanation::new(text).link(self.project.address_of(symbol))
        };
        Some(match label {
            Label::Stage(_, number) => {
                Explanation::new(format!("Nothing in the project sets stage {number}"))
                    .link(self.project.address_of(owner))
            }
            Label::StartScene(_) | Label::StartQuest(_) => nothing("starts", owner),
            Label::Cutscene(_) => nothing("plays", owner),
            Label::Event(Cause::Signal(name)) => Explanation::new(format!(
                "Nothing in the project sends the signal `{name}`. If your game does, list it in `sent_by_game`"
            )),
            Label::Before(scene, position) | Label::Entered(scene, position) => {
                let scene = self.project.definition::<Scene>(scene)?;
                nothing(
                    "leads to",
                    &Symbol::item(Kind::Phase, &owner.id, scene.phases.get(*position)?.id.as_str()),
                )
            }
            _ => self.about(owner, "never comes to its end"),
        })
    }

    /// A fact's value, and why nothing changes it.
    fn fact(&self, index: FactIx, depth: usize) -> Option<Explanation> {
        let (fact, name, writers) =
            (&self.slice.facts[index], &self.slice.names[index], &self.slice.writers[index]);
        let Reading::Expression(expression) = &self.slice.readings[index] else { return None };
        let value = self
            .simulation
            .evaluate(expression)
            .ok()?
            .to_portable(self.simulation.director().program());
        let is_variable =
            self.project.manifest().is_some_and(|own| own.variables.contains_key(&**name));
        let text = format!("`{name}` is {value}");
        if fact.kind == FactKind::Story && is_variable && writers.is_empty() {
            return Some(Explanation::new(format!(
                "{text}, and nothing sets it. If your game does, list it in `set_by_game`"
            )));
        }
        let is_unwritten = |node: &NodeIx| self.ever.results[*node].is_none();
        let unwritten = Vec::from_iter(writers.iter().copied().filter(is_unwritten));
        let is_worth_it = depth < MAX_DEPTH && is_variable && !unwritten.is_empty();
        let why = is_worth_it.then(|| self.reasons_for(unwritten, depth + 1));
        Some(Explanation::new(text).because(why.into_iter().flatten()))
    }

    /// The reasons that only play shows: places that cannot be reached, and packages that never end.
    fn obstacles(&self, nodes: Vec<NodeIx>) -> Vec<Explanation> {
        let (mut upstream, mut next) = (IndexSet::<NodeIx>::from_iter(nodes), 0);
        while let Some(&node) = upstream.get_index(next) {
            upstream.extend(self.slice.nodes[node].before.iter().map(|(earlier, _)| *earlier));
            next += 1;
        }
        let (outline, names) = (self.slice.outline, &self.simulation.director().program().names);
        let moment = self.mover.first_moment(self.simulation.clone(), Vec::new());
        let reason = |node: NodeIx| {
            let step = &outline.steps[self.slice.nodes[node].step];
            let (action, place) = match (&step.kind, step.guard.as_ref().map(|guard| &guard.need)) {
                (_, Some(Need::Packages(phase))) => {
                    return Some(self.about(phase, "waits for a package that may never finish"));
                }
                (_, Some(Need::Condition(item, condition)))
                    if self.slice.nodes[node].otherwise.is_empty() =>
                {
                    let is_open = |fact: &FactIx| {
                        self.slice.facts[*fact].is_calculated_with || self.values[*fact] == 0.0
                    };
                    let is_doubtful = self.slice.nodes[node].reads.iter().any(is_open);
                    return is_doubtful.then(|| self.about(item, &format!("needs `{condition}`")));
                }
                (StepKind::Event(Cause::Talk(id)), _) => {
                    (Move::Talk(names.actors.find(id)?), (Kind::Actor, id))
                }
                (StepKind::Event(Cause::Use(id)), _) => {
                    (Move::Use(names.markers.find(id)?), (Kind::Marker, id))
                }
                (StepKind::Event(Cause::Cross(id)), _) => {
                    (Move::Enter(names.regions.find(id)?), (Kind::Region, id))
                }
                _ => return None,
            };
            let place = Symbol::new(place.0, place.1.clone());
            let text =
                format!("The player cannot get to {}", Narrator(self.project).mention(&place));
            let is_shut_off = self.mover.outcomes(&moment, &action, None).0.is_empty();
            is_shut_off.then(|| Explanation::new(text).link(self.project.address_of(&place)))
        };
        let mut reasons = Vec::from_iter(upstream.into_iter().filter_map(reason));
        reasons.dedup();
        reasons
    }
}
