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
        self.waits.extend(stages.into_iter().map(|stage| (node, stage)));
    }

    /// The numbers of the quest's stages whose setting can make one of the conditions true.
    pub(super) fn awaited_stages<'c>(
        &self,
        file: &ProjectFile,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> Vec<u32> {
        let terms = conditions.into_iter().filter_map(|condition| file.condition(condition));
        terms.flat_map(|term| self.awaited(term, true)).collect()
    }

    /// Adds the edges from stages to what waits for them. Any trigger of the quest that nothing
    /// else leads to waits for the quest's start.
    pub(super) fn add_waits(&mut self) {
        for (node, stage) in std::mem::take(&mut self.waits) {
            if let Some(stage) = self.graph.position(&Address::item(self.quest, stage)) {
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

    /// `wanted` is false inside a `not`.
    fn awaited(&self, term: &Term, wanted: bool) -> Vec<u32> {
        match &term.meaning {
            TermKind::Not(inner) => self.awaited(inner, !wanted),
            TermKind::Binary(Operator::And | Operator::Or, sides) => {
                sides.iter().flat_map(|side| self.awaited(side, wanted)).collect()
            }
            TermKind::Binary(operator, sides) => {
                Vec::from_iter(self.first_passing(*operator, sides, wanted))
            }
            TermKind::Ask(Question::StageDone, terms) if wanted && self.is_about_quest(terms) => {
                Vec::from_iter(terms.get(1).and_then(number).map(|stage| stage as u32))
            }
            _ => Vec::new(),
        }
    }

    /// The lowest stage that passes a comparison, unless the quest passes it from its start.
    fn first_passing(&self, operator: Operator, sides: &[Term; 2], wanted: bool) -> Option<u32> {
        let is_stage = |term: &Term| matches!(&term.meaning, TermKind::Ask(Question::Stage | Question::HighestStage, of) if self.is_about_quest(of));
        let passes = |stage: u32| {
            let [left, right] = sides
                .each_ref()
                .map(|side| if is_stage(side) { Some(f64::from(stage)) } else { number(side) });
            Some(compare(operator, left?, right?)? == wanted)
        };
        let stages = &self.project.file(self.quest)?.definition::<Quest>()?.stages;
        let numbers = stages.iter().map(|stage| stage.number);
        (!passes(0)?).then(|| numbers.filter(|stage| passes(*stage) == Some(true)).min())?
    }

    fn is_about_quest(&self, arguments: &[Term]) -> bool {
        let first = arguments.first().map(|term| &term.meaning);
        matches!(first, Some(TermKind::Named(quest)) if *quest.id == *self.quest.id())
    }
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
