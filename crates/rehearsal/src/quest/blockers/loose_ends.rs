//! The reasons that lie in no condition: a step that nothing leads to, a place that cannot be
//! reached, and a wait whose end only play can show.

use greenroom_director::stage::Place;
use greenroom_model::definitions::{Quest, Scene};
use greenroom_model::{FileKind, Kind, Symbol};
use indexmap::IndexSet;

use super::Blockers;
use crate::quest::facts::{Change, FactIx};
use crate::quest::game_moves::GameAction;
use crate::quest::moves::Move;
use crate::quest::outline::{Cause, Label, Need, Step, StepIx, StepKind};
use crate::quest::slice::{Node, NodeIx};
use crate::{Explanation, Narrator};

impl Blockers<'_> {
    /// Explains a step that nothing leads to.
    pub(super) fn loose_end(&self, step: StepIx) -> Option<Explanation> {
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
            Label::StartQuest(id) if self.project.definition::<Quest>(id)?.starts_running => {
                nothing("restarts", owner)
            }
            Label::Event(Cause::StartQuest(quest)) => {
                nothing("restarts", &Symbol::file(FileKind::Quest, quest))
            }
            Label::StartScene(_) | Label::StartQuest(_) => nothing("starts", owner),
            Label::MeetingByCommand => Explanation::new(
                "The actors never meet, since they do not both have a task with `conversations`",
            ),
            Label::StartCutscene(_) => nothing("plays", owner),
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
            _ if owner.kind == Kind::File(FileKind::Scene) => {
                self.about(owner, "never comes to its end")
            }
            _ => return None,
        })
    }

    /// Names what can stop a quest. `running` is the fact that says whether it runs.
    pub(super) fn stops(&self, running: FactIx) -> Vec<Explanation> {
        let writers = self.slice.writers[running].iter().map(|node| &self.slice.nodes[*node]);
        let stops = writers.filter(|node| node.write == Some((running, Change::To(0.0))));
        let owners = IndexSet::<_>::from_iter(
            stops.map(|node| &self.slice.outline.owner_of(node.step).symbol),
        );
        let explain = |owner: &Symbol| {
            let quest = owner.split().0.filter(|_| owner.kind == Kind::Stage);
            let quest =
                quest.map(|id| Narrator(self.project).mention(&Symbol::file(FileKind::Quest, id)));
            self.about(
                owner,
                &format!("{}can stop it", quest.map(|it| format!("of {it} ")).unwrap_or_default()),
            )
        };
        owners.into_iter().map(explain).collect()
    }

    /// The steps that can lead to these nodes, the nearest first.
    fn steps_before(&self, nodes: &[NodeIx]) -> impl Iterator<Item = (&Node, &Step)> {
        let (mut upstream, mut next) = (IndexSet::<NodeIx>::from_iter(nodes.iter().copied()), 0);
        while let Some(&node) = upstream.get_index(next) {
            upstream.extend(self.slice.nodes[node].before.iter().map(|(earlier, _)| *earlier));
            next += 1;
        }
        let nodes = upstream.into_iter().map(|node| &self.slice.nodes[node]);
        nodes.map(|node| (node, &self.slice.outline.steps[node.step]))
    }

    pub(super) fn unreachable_places(&self, nodes: &[NodeIx]) -> Vec<Explanation> {
        let names = &self.simulation.director().program().names;
        let moment = self.mover.first_moment(self.simulation.clone(), Vec::new());
        let reason = |(_, step): (&Node, &Step)| {
            if let StepKind::Event(Cause::Meeting(meeting)) = &step.kind {
                let action = Move::Game(GameAction::Meeting(meeting.clone()).into());
                let quest = Symbol::file(FileKind::Quest, &meeting.quest);
                let never = "is never chosen when its actors meet. An earlier node of the story may always pass";
                return self
                    .mover
                    .outcomes(&moment, &action, None)
                    .0
                    .is_empty()
                    .then(|| self.about(&quest, never));
            }
            let (action, kind, id) = match &step.kind {
                StepKind::Event(Cause::Talk(id)) => {
                    (Move::Talk(names.actors.find(id)?), Kind::Actor, id)
                }
                StepKind::Event(Cause::Use(id)) => {
                    (Move::Use(names.markers.find(id)?), Kind::Marker, id)
                }
                StepKind::Event(Cause::Cross(id)) => {
                    (Move::Enter(names.regions.find(id)?), Kind::Region, id)
                }
                _ => return None,
            };
            let place = Symbol::new(kind, id.clone());
            let text =
                format!("The player cannot get to {}", Narrator(self.project).mention(&place));
            let is_shut_off = self.mover.outcomes(&moment, &action, None).0.is_empty();
            let why = || Explanation::new(text).because(self.locked_door_before(&action));
            is_shut_off.then(|| why().link(self.project.address_of(&place)))
        };
        self.steps_before(nodes).filter_map(reason).collect()
    }

    /// Names the locked door that keeps the player from making a move.
    fn locked_door_before(&self, action: &Move) -> Option<Explanation> {
        let (world, program) = (self.simulation.world(), self.simulation.director().program());
        let here = world.player()?.1.spot;
        let there = match *action {
            Move::Talk(actor) => world.locate(Place::Actor(actor), here.map),
            Move::Use(marker) => world.locate(Place::Marker(marker), here.map),
            Move::Enter(region) => crate::rehearse::places::within(region, world),
            _ => None,
        };
        let door = world.static_world().door_in_the_way(here, there?)?;
        let key = program.unlock_if(door).map(|own| format!(", and needs `{}`", own.source));
        let symbol = Symbol::new(Kind::Door, program.names.doors.id(door).clone());
        Some(self.about(&symbol, &format!("is locked{}", key.unwrap_or_default())))
    }

    /// The conditions on the way that the search has come to in a scene, and has never got past.
    pub(super) fn never_passed(&self, nodes: &[NodeIx]) -> Vec<Explanation> {
        let Some((_, prospects)) = &self.searched else { return Vec::new() };
        let is_reached = |symbol: &Symbol| {
            prospects.reached.iter().any(|it| self.mover.items.all[*it].0 == *symbol)
        };
        let (outline, director) = (self.slice.outline, self.simulation.director());
        let is_live = |symbol: &Symbol| {
            let mut live = director.live(self.simulation.world());
            live.any(|it| {
                Symbol::file(FileKind::Scene, director.program().names.scenes.id(it.scene()))
                    == *symbol
            })
        };
        let reason = |(node, step): (&Node, &Step)| {
            let Need::Condition(item, condition) = &step.guard.as_ref()?.need else { return None };
            let is_a_way_in =
                |next: &StepIx| outline.steps[*next].kind == StepKind::Reach(item.clone());
            let owner = &outline.owner_of(node.step).symbol;
            let is_shut = (is_reached(owner) || is_live(owner))
                && step.then.iter().any(is_a_way_in)
                && !is_reached(item);
            is_shut.then(|| {
                self.about(item, &format!("needs `{condition}`, which is never true at that point"))
            })
        };
        self.steps_before(nodes).filter_map(reason).collect()
    }

    /// The packages and the conditions on the way whose results only play can show.
    pub(super) fn doubts(&self, nodes: &[NodeIx]) -> Vec<Explanation> {
        let is_open =
            |fact: &FactIx| self.slice.facts[*fact].is_calculated_with || self.values[*fact] == 0.0;
        let doubt = |(node, step): (&Node, &Step)| match &step.guard.as_ref()?.need {
            Need::Packages(phase) => {
                Some(self.about(phase, "waits for a package that may never finish"))
            }
            Need::Condition(item, condition) if node.reads.iter().any(is_open) => {
                Some(self.about(item, &format!("needs `{condition}`")))
            }
            _ => None,
        };
        let mut doubts = Vec::from_iter(self.steps_before(nodes).filter_map(doubt));
        doubts.dedup();
        doubts
    }
}
