//! A stage is also referred to by the numbers that `stage(quest)` or `highest_stage(quest)` is
//! compared with.

use greenroom_document::{Node, Span};

use super::{Rename, Replacements, Result, refusal};
use crate::language::{self, Code, Command, Operator, Question, Statement, Term, TermKind};
use crate::schema::Shape;
use crate::{Kind, Scope, Symbol};

impl Rename<'_> {
    pub(super) fn in_stage_comparisons(&self, replacements: &mut Replacements) -> Result {
        let (Kind::Stage, Ok(old), Ok(new)) =
            (self.symbol.kind, self.old.parse(), self.new.parse())
        else {
            return Ok(());
        };
        let numbers = self.holder.item_ids(Kind::Stage).filter_map(|number| number.parse().ok());
        let moves = numbers.map(|number| [number, if number == old { new } else { number }]);
        // Before any stage is set, the stage is 0.
        let moves = Vec::from_iter(moves.chain([[0.0, 0.0]]));
        let quest = TermKind::Named(Symbol::file(self.holder.path().kind(), self.holder.id()));
        for (file, document) in self.definitions() {
            let (Ok(root), Some(shape)) = (document.root(), file.path().kind().shape()) else {
                continue;
            };
            let (scope, mut found) = (Scope::of_file(self.project, file.path()), Vec::new());
            shape.walk(root, &mut |node, shape| {
                let (Shape::Code(kind), Some(text)) = (shape, node.text()) else { return };
                let mut search =
                    Search { quest: &quest, old, new, moves: &moves, found: Vec::new() };
                let scope = scope.within(node.parent().and_then(Node::item_key).as_deref());
                match language::check(kind, &text, &scope).result {
                    Ok(Code::Condition(term)) => search.term(&term),
                    Ok(Code::Fragment(statements)) => search.block(&statements),
                    Err(_) if text.contains("stage") && text.contains(self.holder.id()) => {
                        search.found.push((Span::default(), Err("this has an error")));
                    }
                    Err(_) => {}
                }
                found.extend(
                    search.found.into_iter().map(|(span, it)| (node.span_within(span), it)),
                );
            });
            for (span, finding) in found {
                finding.map_err(|reason| refusal(file, span.start, reason))?;
                replacements
                    .entry(file.path().clone())
                    .or_default()
                    .insert(span, self.new.to_owned());
            }
        }
        Ok(())
    }
}

struct Search<'a> {
    quest: &'a TermKind,
    old: f64,
    new: f64,
    /// Each number that `stage(quest)` can give, before and after.
    moves: &'a [[f64; 2]],
    /// The numbers to replace, and the places that are in the way.
    found: Vec<(Span, Result<(), &'static str>)>,
}

impl Search<'_> {
    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Do(command, terms) => self.call(*command == Command::SetStage, terms),
                Statement::DoInGame(_, terms) => self.call(false, terms),
                Statement::Assign(_, term) => self.term(term),
                Statement::If(condition, then, otherwise) => {
                    self.term(condition);
                    self.block(then);
                    self.block(otherwise);
                }
            }
        }
    }

    fn call(&mut self, takes_a_stage: bool, terms: &[Term]) {
        if let [quest, stage] = terms
            && takes_a_stage
            && quest.meaning == *self.quest
            && !matches!(stage.meaning, TermKind::Number(_))
        {
            self.found.push((
                stage.span,
                Err("this computes a stage's number, so it cannot be renumbered"),
            ));
        }
        terms.iter().for_each(|term| self.term(term));
    }

    fn is_the_stage(&self, term: &Term) -> bool {
        matches!(&term.meaning, TermKind::Ask(Question::Stage | Question::HighestStage, terms)
            if terms.iter().any(|quest| quest.meaning == *self.quest))
    }

    fn term(&mut self, term: &Term) {
        match &term.meaning {
            _ if self.is_the_stage(term) => {
                self.found.push((
                    term.span,
                    Err("this uses the stage as a plain number, so it cannot be renumbered"),
                ));
            }
            TermKind::Not(inner) | TermKind::Negate(inner) => self.term(inner),
            TermKind::Ask(question, terms) => self.call(*question == Question::StageDone, terms),
            TermKind::AskGame(_, terms) => self.call(false, terms),
            TermKind::Binary(operator, sides) if self.comparison(*operator, sides).is_none() => {
                sides.iter().for_each(|side| self.term(side));
            }
            _ => {}
        }
    }

    /// `None` unless it compares the stage with a plain number.
    fn comparison(&mut self, operator: Operator, sides: &[Term; 2]) -> Option<()> {
        let position = sides.iter().position(|side| self.is_the_stage(side))?;
        let Term { meaning: TermKind::Number(number), span } = sides[1 - position] else {
            return None;
        };
        let compare: fn(&f64, &f64) -> bool = match operator {
            Operator::Equal | Operator::NotEqual => f64::eq,
            Operator::Less | Operator::AtLeast => [f64::lt, f64::gt][position],
            Operator::Greater | Operator::AtMost => [f64::gt, f64::lt][position],
            _ => return None,
        };
        let keeps_its_answer = |later: f64| {
            self.moves
                .iter()
                .all(|[before, after]| compare(before, &number) == compare(after, &later))
        };
        if number == self.old && keeps_its_answer(self.new) {
            self.found.push((span, Ok(())));
        } else if !keeps_its_answer(number) {
            self.found
                .push((span, Err("this comparison would be true at different stages afterwards")));
        }
        Some(())
    }
}
