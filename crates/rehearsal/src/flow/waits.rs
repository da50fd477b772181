//! Finds the stages that a condition waits for.

use std::collections::HashSet;

use greenroom_model::definitions::Quest;
use greenroom_model::language::{Operator, Question, Term, TermKind};
use greenroom_model::text::Condition;
use greenroom_model::{Address, ProjectFile};

use super::{Builder, EdgeKind, FlowGraph, NodeKind};

impl Builder<'_> {
    pub(super) fn note_waits<'c>(
        &mut self,
        node: usize,
        file: &ProjectFile,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) {
        let stages = self.awaited_stages(file, conditions);
        self.waits.extend(stages.into_iter().map(|stages| (node, stages)));
    }

    /// For each test of the quest's stage in these conditions, the numbers of the stages that pass
    /// it, lowest first. A test that the quest passes from its start waits for nothing.
    pub(super) fn awaited_stages<'c>(
        &self,
        file: &ProjectFile,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> Vec<Vec<u32>> {
        let terms = conditions.into_iter().filter_map(|condition| file.condition(condition));
        terms.flat_map(|term| self.awaited(term, term, true)).collect()
    }

    /// Adds the edges from stages to what waits for them. Any trigger of the quest that nothing
    /// else leads to waits for the quest's start.
    pub(super) fn add_waits(&mut self) {
        let waits = std::mem::take(&mut self.waits).into_iter().map(|(node, stages)| {
            let stages = stages.into_iter().map(|stage| Address::item(self.quest, stage));
            (node, Vec::from_iter(stages.filter_map(|stage| self.graph.position(&stage))))
        });
        let waits = Vec::from_iter(waits);
        let mut next = vec![Vec::new(); self.graph.nodes.len()];
        self.graph.edges.iter().for_each(|edge| next[edge.from].push(edge.to));
        for (node, stages) in &waits {
            stages.iter().for_each(|stage| next[*stage].push(*node));
        }
        for (node, stages) in waits {
            for stage in reached_first(stages, &next) {
                self.connect(stage, node, EdgeKind::Enables, None);
            }
        }
        let led_to: HashSet<_> = self.graph.edges.iter().map(|edge| edge.to).collect();
        for position in (0..self.graph.nodes.len()).filter(|own| !led_to.contains(own)) {
            let node = &self.graph.nodes[position];
            if node.kind == NodeKind::Trigger && node.address.file == *self.quest {
                self.connect(FlowGraph::START, position, EdgeKind::Enables, None);
            }
        }
    }

    /// `term` is a part of the condition `whole`. `wanted` is false inside a `not`.
    fn awaited(&self, whole: &Term, term: &Term, wanted: bool) -> Vec<Vec<u32>> {
        match &term.meaning {
            TermKind::Not(inner) => self.awaited(whole, inner, !wanted),
            TermKind::Binary(Operator::And | Operator::Or, sides) => {
                sides.iter().flat_map(|side| self.awaited(whole, side, wanted)).collect()
            }
            TermKind::Binary(..) if self.holds_at(term, 0) == Some(!wanted) => {
                let quest = self.project.definition::<Quest>(self.quest.id());
                let stages = quest.into_iter().flat_map(|quest| &quest.stages);
                let mut passing = Vec::from_iter(stages.map(|it| it.number).filter(|stage| {
                    self.holds_at(term, *stage) == Some(wanted)
                        && self.holds_at(whole, *stage) != Some(false)
                }));
                passing.sort_unstable();
                Vec::from_iter((!passing.is_empty()).then_some(passing))
            }
            TermKind::Ask(Question::StageDone, terms) if wanted && self.is_about_quest(terms) => {
                Vec::from_iter(terms.get(1).and_then(number).map(|stage| vec![stage as u32]))
            }
            _ => Vec::new(),
        }
    }

    /// Whether a condition is true while the quest is at a stage, if the stage alone decides that.
    fn holds_at(&self, term: &Term, stage: u32) -> Option<bool> {
        let value = |side: &Term| match &side.meaning {
            TermKind::Ask(Question::Stage | Question::HighestStage, of)
                if self.is_about_quest(of) =>
            {
                Some(f64::from(stage))
            }
            _ => number(side),
        };
        match &term.meaning {
            TermKind::Not(inner) => self.holds_at(inner, stage).map(|holds| !holds),
            TermKind::Binary(operator @ (Operator::And | Operator::Or), sides) => {
                let decisive = Some(*operator == Operator::Or);
                let [left, right] = sides.each_ref().map(|side| self.holds_at(side, stage));
                if left == decisive || right == decisive { decisive } else { left.and(right) }
            }
            TermKind::Binary(operator, sides) => {
                compare(*operator, value(&sides[0])?, value(&sides[1])?)
            }
            _ => None,
        }
    }

    fn is_about_quest(&self, arguments: &[Term]) -> bool {
        let first = arguments.first().map(|term| &term.meaning);
        matches!(first, Some(TermKind::Named(quest)) if *quest.id == *self.quest.id())
    }
}

/// Leaves out the stages that the story reaches only by way of another of them, since what waits
/// for those is enabled already. `next` holds each node's successors.
fn reached_first(stages: Vec<usize>, next: &[Vec<usize>]) -> Vec<usize> {
    let [lowest, _, ..] = stages[..] else { return stages };
    let led_to: HashSet<_> = next.iter().flatten().copied().collect();
    let starts = (0..next.len()).filter(|it| *it == FlowGraph::START || !led_to.contains(it));
    let (mut open, mut reached) = (Vec::from_iter(starts), HashSet::from([lowest]));
    while let Some(node) = open.pop() {
        if reached.insert(node) && !stages.contains(&node) {
            open.extend(&next[node]);
        }
    }
    stages.into_iter().filter(|stage| reached.contains(stage)).collect()
}

fn number(term: &Term) -> Option<f64> {
    if let TermKind::Number(number) = term.meaning { Some(number) } else { None }
}

fn compare(operator: Operator, left: f64, right: f64) -> Option<bool> {
    match operator {
        Operator::Equal => Some(left == right),
        Operator::NotEqual => Some(left != right),
        Operator::Less => Some(left < right),
        Operator::AtMost => Some(left <= right),
        Operator::Greater => Some(left > right),
        Operator::AtLeast => Some(left >= right),
        Operator::Or
        | Operator::And
        | Operator::Add
        | Operator::Subtract
        | Operator::Multiply
        | Operator::Divide => None,
    }
}
