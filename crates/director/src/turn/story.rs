//! Walks an event through the story trees, to the quests that answer it.

use std::sync::Arc;

use greenroom_model::definitions::{Pick, StoryEvent};

use super::Turn;
use crate::evaluate::Context;
use crate::handles::{NodeIx, StoryIx};
use crate::program::{NodeGroup, NodeKind};
use crate::stage::{Answer, Query};
use crate::story::NodeMemory;
use crate::{Dice, EvalError, Event, NodeOutcome, Pair, StoryPath};

/// The tolerance for rounding errors, in hours.
const ROUNDING: f64 = 1e-9;

/// One event on its way through one story.
struct Traversal {
    story: StoryIx,
    event: StoryEvent,
    dice: Dice,
    path: StoryPath,
    is_used_up: bool,
}

impl Turn<'_> {
    pub(super) fn walk_stories(&mut self, event: StoryEvent, pair: Pair) -> Result<(), EvalError> {
        if pair.initiator == pair.target {
            return Err(EvalError::new("an actor cannot talk to itself"));
        }
        let program = self.program;
        let [initiator, target] = pair.both().map(|actor| program.names.actors.id(actor).clone());
        let sent = self.state.story.events_sent.entry(pair.initiator).or_default();
        *sent += 1;
        let dice = self.state.dice.named("event").named(&initiator).with(*sent);
        self.emit(Event::Social { kind: event, initiator, target }, None);
        let mut is_used_up = false;
        for (story, tree) in program.stories.iter_enumerated() {
            if tree.event == Some(event) {
                let path = StoryPath { at: self.state.now, pair, tried: Vec::new() };
                let dice = dice.named(program.names.stories.id(story));
                let mut traversal = Traversal { story, event, dice, path, is_used_up };
                self.try_group(&tree.root, &mut traversal);
                self.state.story.paths.insert(story, Arc::new(traversal.path));
                is_used_up = traversal.is_used_up;
            }
        }
        Ok(())
    }

    fn memory(&mut self, traversal: &Traversal, node: NodeIx) -> &mut NodeMemory {
        self.state.story.nodes.entry((traversal.story, node)).or_default()
    }

    /// Tries a group's nodes, and returns whether one passed.
    fn try_group(&mut self, group: &NodeGroup, traversal: &mut Traversal) -> bool {
        if traversal.is_used_up {
            return false;
        }
        let mut order = group.among.clone();
        if group.pick != Pick::InOrder {
            let nodes = &self.program.stories[traversal.story].nodes;
            order.sort_by_key(|node| traversal.dice.and(nodes[*node].shuffle_key));
        }
        let is_shuffle = group.pick == Pick::Shuffle;
        let (used, fresh): (Vec<_>, Vec<_>) =
            order.into_iter().partition(|node| is_shuffle && self.memory(traversal, *node).is_used);
        self.try_in_turn(&fresh, traversal) || {
            used.iter().for_each(|node| self.memory(traversal, *node).is_used = false);
            self.try_in_turn(&used, traversal)
        }
    }

    fn try_in_turn(&mut self, nodes: &[NodeIx], traversal: &mut Traversal) -> bool {
        let mut any_passed = false;
        for &node in nodes {
            let outcome = self.try_node(node, traversal);
            if outcome == NodeOutcome::Passed {
                (self.memory(traversal, node).is_used, any_passed) = (true, true);
            }
            let id = self.program.stories[traversal.story].node_ids.id(node);
            traversal.path.tried.push((id.clone(), outcome));
            if traversal.is_used_up {
                break;
            }
        }
        any_passed
    }

    fn try_node(&mut self, node: NodeIx, traversal: &mut Traversal) -> NodeOutcome {
        let definition = &self.program.stories[traversal.story].nodes[node];
        let context =
            Context { pair: Some(traversal.path.pair), ..Context::outside(traversal.dice) };
        if let Some(when) = definition.when.as_ref().filter(|when| !self.is_true_in(when, &context))
        {
            return NodeOutcome::Condition(when.source.clone());
        }
        let (quest, hours_until_reset, shares_event) = match definition.kind {
            NodeKind::Branch(ref group) if self.try_group(group, traversal) => {
                return NodeOutcome::Passed;
            }
            NodeKind::Branch(_) => return NodeOutcome::NoNodePassed,
            NodeKind::Quest { quest: None, .. } => return NodeOutcome::Broken,
            NodeKind::Quest { quest: Some(quest), hours_until_reset, shares_event } => {
                (quest, hours_until_reset, shares_event)
            }
        };
        let key = match self.spare_instance(quest) {
            Ok(Some(key)) => key,
            Ok(None) => return NodeOutcome::NoSpareInstance,
            Err(error) => {
                self.report_once(error);
                return NodeOutcome::Broken;
            }
        };
        if hours_until_reset > 0.0 {
            let (now, started_at) =
                (self.hours_passed(), &mut self.memory(traversal, node).started_at);
            let hours_left = started_at.map_or(0.0, |then| hours_until_reset - (now - then));
            if hours_left > ROUNDING {
                return NodeOutcome::NotReset { hours_left };
            }
            *started_at = Some(now);
        }
        self.start_instance(key, Some((traversal.event, traversal.path.pair)), &[]);
        traversal.is_used_up = !shares_event;
        NodeOutcome::Passed
    }

    /// The game hours since the start. If the stage does not answer, the clock is taken to have run
    /// evenly.
    fn hours_passed(&self) -> f64 {
        match Query::HoursPassed.ask(self.stage, &self.program.names) {
            Ok(Answer::Number(hours)) => hours,
            _ => self.state.now.seconds().0 * self.program.settings.clock.speed / 3600.0,
        }
    }
}
