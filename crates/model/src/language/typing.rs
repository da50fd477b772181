//! Resolves names and checks types. It goes on after a fault, so that all are reported.

use greenroom_document::Span;

use super::syntax::{Expression, ExpressionKind, Operator, ParsedStatement};
use super::{AlertLevel, Awareness, Checked, Command, Question, Signature, Token, Type};
use super::{Meaning, Statement, Term};
use crate::suggest::{did_you_mean, one_of};
use crate::{Fault, FileKind, Kind, ProblemCode, Scope, Symbol, ids};

/// The types to try, in order, for a bare id where no type is expected.
const FALLBACK_TYPES: [Type; 10] = [
    Type::Actor,
    Type::Marker,
    Type::Scene,
    Type::Quest,
    Type::Cutscene,
    Type::Character,
    Type::Map,
    Type::Door,
    Type::Region,
    Type::Phase,
];

pub(super) fn run<T>(
    scope: &Scope<'_>,
    check: impl FnOnce(&mut Checker<'_>) -> Result<T, Fault>,
) -> Checked<T> {
    let mut checker = Checker { scope, faults: Vec::new(), uses: Vec::new() };
    let result = check(&mut checker).map_err(|fault| vec![fault]);
    let result = if checker.faults.is_empty() { result } else { Err(checker.faults) };
    Checked { result, uses: checker.uses }
}

/// Checks one text of the scripting language, and collects its faults and uses.
pub(super) struct Checker<'a> {
    scope: &'a Scope<'a>,
    faults: Vec<Fault>,
    uses: Vec<(Symbol, Span)>,
}

type Typed = (Meaning, Type);

impl Checker<'_> {
    /// Reports a fault. The result fits any type, so that one mistake gives one problem.
    fn fault(&mut self, code: ProblemCode, span: Span, message: String) -> Typed {
        self.faults.push(Fault::new(code, span, message));
        (Meaning::Flag(false), Type::Any)
    }

    fn missing(&self, kinds: &[Kind], name: &str) -> String {
        self.scope.after(self.faults.len()).missing(kinds, name)
    }

    fn using(&mut self, symbol: Symbol, span: Span) -> Meaning {
        self.uses.push((symbol.clone(), span));
        Meaning::Named(symbol)
    }

    pub fn block(&mut self, lines: &[ParsedStatement<'_>]) -> Vec<Statement> {
        lines.iter().filter_map(|line| self.statement(line)).collect()
    }

    fn statement(&mut self, line: &ParsedStatement<'_>) -> Option<Statement> {
        match line {
            ParsedStatement::If(condition, then, otherwise) => {
                let condition = self.expect(condition, Type::Flag);
                Some(Statement::If(condition, self.block(then), self.block(otherwise)))
            }
            ParsedStatement::Assign(name, value) => {
                let Some(ty) = self.scope.variable_type(name.text) else {
                    let message = self.missing(&[Kind::Variable], name.text);
                    self.fault(ProblemCode::MissingReference, name.span, message);
                    return None;
                };
                let variable = Symbol::new(Kind::Variable, name.text);
                self.uses.push((variable.clone(), name.span));
                Some(Statement::Assign(variable, self.expect(value, ty)))
            }
            ParsedStatement::Call(name, arguments) => {
                let Some(command) = Command::named(name.text) else {
                    self.unknown_call(*name, "command", Command::ALL.iter().map(|c| c.signature()));
                    return None;
                };
                Some(Statement::Do(command, self.arguments(*name, command.signature(), arguments)))
            }
        }
    }

    fn unknown_call(
        &mut self,
        name: Token<'_>,
        wanted: &str,
        known: impl Iterator<Item = &'static Signature>,
    ) -> Typed {
        let Token { text, span, .. } = name;
        let other = Command::named(text).map(|_| "command");
        if let Some(other) = other.or(Question::named(text).map(|_| "question")) {
            let message = format!("`{text}` is a {other}, but a {wanted} belongs here");
            return self.fault(ProblemCode::InvalidType, span, message);
        }
        let hint = did_you_mean(text, known.map(|signature| signature.name));
        self.fault(
            ProblemCode::MissingReference,
            span,
            format!("there is no {wanted} `{text}`{hint}"),
        )
    }

    fn arguments(
        &mut self,
        name: Token<'_>,
        signature: &Signature,
        arguments: &[Expression<'_>],
    ) -> Vec<Term> {
        let types = signature.parameters.iter().map(|(_, ty)| *ty);
        let needed = types.clone().filter(|ty| *ty != Type::Rest).count();
        let takes_more = needed < signature.parameters.len();
        if arguments.len() < needed || (arguments.len() > needed && !takes_more) {
            let (plural, found) = (if needed == 1 { "" } else { "s" }, arguments.len());
            let message = format!("`{signature}` takes {needed} value{plural}, but has {found}");
            self.fault(ProblemCode::InvalidType, name.span, message);
        }
        let mut terms: Vec<Term> = Vec::new();
        for (argument, ty) in arguments.iter().zip(types.chain(std::iter::repeat(Type::Any))) {
            let term = self.expect(argument, ty);
            if let (Type::Stage, Some(quest)) = (ty, terms.last()) {
                self.stage(quest, &term);
            }
            terms.push(term);
        }
        terms
    }

    fn stage(&mut self, quest: &Term, stage: &Term) {
        let (Meaning::Named(quest), Meaning::Number(number)) = (&quest.meaning, &stage.meaning)
        else {
            return;
        };
        let symbol = Symbol::item(Kind::Stage, &quest.id, &number.to_string());
        if self.scope.project().declares(&symbol) {
            self.uses.push((symbol, stage.span));
        } else {
            let message = format!("the quest `{}` has no stage {number}", quest.id);
            self.fault(ProblemCode::MissingReference, stage.span, message);
        }
    }

    pub fn expect(&mut self, expression: &Expression<'_>, wanted: Type) -> Term {
        let (term, found) = self.infer(expression, wanted);
        if !wanted.accepts(found) {
            let hint = match (wanted, found) {
                (Type::Flag, Type::Number) => "; compare it with another, as in `… > 0`",
                (Type::Text, _) => "; a text needs single quotes around it",
                _ => "",
            };
            let message = format!("expected {wanted}, but this is {found}{hint}");
            self.fault(ProblemCode::InvalidType, term.span, message);
        }
        term
    }

    /// `wanted` only helps to read a bare word: the caller judges the type.
    fn infer(&mut self, expression: &Expression<'_>, wanted: Type) -> (Term, Type) {
        let span = expression.span;
        let (meaning, ty) = match &expression.form {
            ExpressionKind::Number(number) => (Meaning::Number(*number), Type::Number),
            ExpressionKind::Flag(flag) => (Meaning::Flag(*flag), Type::Flag),
            ExpressionKind::Text(text) => {
                let ty = if wanted == Type::Name { wanted } else { Type::Text };
                (Meaning::Text(text.as_str().into()), ty)
            }
            ExpressionKind::Name(name) => self.name(name, span, wanted),
            ExpressionKind::Not(inner) => {
                (Meaning::Not(self.expect(inner, Type::Flag).into()), Type::Flag)
            }
            ExpressionKind::Negate(inner) => {
                (Meaning::Negate(self.expect(inner, Type::Number).into()), Type::Number)
            }
            ExpressionKind::Binary(operator, sides) => self.binary(*operator, sides, span),
            ExpressionKind::Call(name, arguments) => match Question::named(name.text) {
                Some(question) => {
                    let signature = question.signature();
                    let arguments = self.arguments(*name, signature, arguments);
                    (Meaning::Ask(question, arguments), signature.answer.unwrap_or(Type::Any))
                }
                None => self.unknown_call(
                    *name,
                    "question",
                    Question::ALL.iter().map(|q| q.signature()),
                ),
            },
        };
        (Term { meaning, span }, ty)
    }

    fn binary(&mut self, operator: Operator, sides: &[Expression<'_>; 2], span: Span) -> Typed {
        let ty = match operator {
            Operator::Or | Operator::And => Type::Flag,
            Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide => {
                Type::Number
            }
            _ => return self.comparison(operator, sides, span),
        };
        let sides = sides.each_ref().map(|side| self.expect(side, ty));
        (Meaning::Binary(operator, sides.into()), ty)
    }

    fn comparison(&mut self, operator: Operator, sides: &[Expression<'_>; 2], span: Span) -> Typed {
        // A bare word such as `alert` takes its type from the other side.
        let flip = matches!(
            sides.each_ref().map(|side| &side.form),
            [ExpressionKind::Name(_), ExpressionKind::Call(..)]
        );
        let (first, ty) = self.infer(&sides[usize::from(flip)], Type::Any);
        let second = self.expect(&sides[usize::from(!flip)], ty);
        let is_ordered = matches!(ty, Type::Number | Type::Level | Type::Any);
        if !is_ordered && !matches!(operator, Operator::Equal | Operator::NotEqual) {
            let message = format!("{ty} cannot be less or more than another; use `==` or `!=`");
            return self.fault(ProblemCode::InvalidType, span, message);
        }
        let sides = if flip { [second, first] } else { [first, second] };
        (Meaning::Binary(operator, sides.into()), Type::Flag)
    }

    fn name(&mut self, name: &str, span: Span, wanted: Type) -> Typed {
        match wanted {
            Type::Name => return (Meaning::Text(name.into()), wanted),
            Type::NewActor if ids::is_valid(name) => {
                return (self.using(Symbol::new(Kind::Actor, name), span), wanted);
            }
            Type::NewActor => {
                return self.fault(ProblemCode::OutOfRange, span, ids::invalid_id_message(name));
            }
            _ => {}
        }
        if let Some(typed) = self.name_as(name, span, wanted) {
            return typed;
        }
        if let Some(ty) = self.scope.variable_type(name) {
            return (self.using(Symbol::new(Kind::Variable, name), span), ty);
        }
        let others = [Type::Level, Type::Awareness].into_iter().chain(FALLBACK_TYPES);
        if matches!(wanted, Type::Any | Type::Rest)
            && let Some(typed) = others.into_iter().find_map(|ty| self.name_as(name, span, ty))
        {
            return typed;
        }
        let message = self.unknown_name(name, wanted);
        self.fault(ProblemCode::MissingReference, span, message)
    }

    fn name_as(&mut self, name: &str, span: Span, ty: Type) -> Option<Typed> {
        let in_story = self.scope.file_kind() == Some(FileKind::Story);
        let meaning = match (ty, name) {
            (Type::Level, _) => Meaning::Level(AlertLevel::named(name)?),
            (Type::Awareness, _) => Meaning::Awareness(Awareness::named(name)?),
            (Type::Actor | Type::Place, "initiator") if in_story => Meaning::Initiator,
            (Type::Actor | Type::Place, "target") if in_story => Meaning::Target,
            _ => self.using(self.scope.resolve(ty.kinds(), name)?, span),
        };
        Some((meaning, ty))
    }

    fn unknown_name(&self, name: &str, wanted: Type) -> String {
        let words: Vec<_> = match wanted {
            Type::Level => AlertLevel::ALL.iter().map(|level| level.word()).collect(),
            Type::Awareness => Awareness::ALL.iter().map(|state| state.word()).collect(),
            _ if !wanted.kinds().is_empty() => return self.missing(wanted.kinds(), name),
            _ if Question::named(name).is_some() => {
                return format!("`{name}` is a question, and needs brackets: `{name}(…)`");
            }
            Type::Text => {
                return format!(
                    "there is no variable `{name}`; a text needs single quotes around it"
                );
            }
            _ => return self.missing(&[Kind::Variable], name),
        };
        let hint = did_you_mean(name, &words);
        format!("`{name}` is not {wanted} ({}){hint}", one_of(words))
    }
}
