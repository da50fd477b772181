//! Resolves names and checks types. It goes on after a fault, so that all are reported.

use greenroom_document::Span;

use super::syntax::{Expression, ExpressionKind, Operator, ParsedStatement};
use super::{AlertLevel, Awareness, Checked, Command, Question, Token, Type};
use super::{Statement, Term, TermKind};
use crate::definitions::Function;
use crate::suggest::{did_you_mean, one_of};
use crate::{Fault, FileKind, Kind, ProblemCode, Scope, Symbol, ids};

/// The types to try, in order, for a bare id where no type is expected.
const FALLBACK_TYPES: [Type; 12] = [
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
    Type::Option,
    Type::Light,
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

type Typed = (TermKind, Type);

/// Whether a call asks something or does something.
#[derive(Clone, Copy, PartialEq)]
enum CallKind {
    Question,
    Command,
}

impl CallKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Question => "question",
            Self::Command => "command",
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Question => Self::Command,
            Self::Command => Self::Question,
        }
    }

    /// The names of the project's own functions of this kind, and of the built-in ones.
    fn names<'a>(self, scope: &Scope<'a>) -> Vec<&'a str> {
        let built_in: Vec<_> = match self {
            Self::Question => Question::ALL.iter().map(|it| it.signature().name).collect(),
            Self::Command => Command::ALL.iter().map(|it| it.signature().name).collect(),
        };
        let own = scope.own_functions().iter();
        let own = own.filter(|own| own.returns().is_some() == (self == Self::Question));
        own.map(|function| function.id().as_str()).chain(built_in).collect()
    }
}

impl Checker<'_> {
    /// Reports a fault. The result fits any type, so that one mistake gives one problem.
    fn fault(&mut self, code: ProblemCode, span: Span, message: String) -> Typed {
        self.faults.push(Fault::new(code, span, message));
        (TermKind::Flag(false), Type::Any)
    }

    fn missing(&self, kinds: &[Kind], name: &str) -> String {
        self.scope.after(self.faults.len()).missing(kinds, name)
    }

    fn using(&mut self, symbol: Symbol, span: Span) -> TermKind {
        self.uses.push((symbol.clone(), span));
        TermKind::Named(symbol)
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
            ParsedStatement::Assign(name, _) if self.parameter(name.text).is_some() => {
                let message = format!("`{}` is a parameter, which cannot be set", name.text);
                self.fault(ProblemCode::InvalidType, name.span, message);
                None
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
                let own = self.scope.own_function(name.text).filter(|own| own.returns().is_none());
                if let Some(function) = own {
                    let (symbol, arguments) = self.own_call(*name, function, arguments);
                    return Some(Statement::DoInGame(symbol, arguments));
                }
                let Some(command) = Command::named(name.text) else {
                    self.unknown_call(*name, CallKind::Command);
                    return None;
                };
                if let (Command::SetAnswer, [question, answer]) = (command, &arguments[..]) {
                    return Some(self.set_answer(question, answer));
                }
                let signature = command.signature();
                Some(Statement::Do(
                    command,
                    self.arguments(*name, signature, signature.types(), arguments),
                ))
            }
        }
    }

    fn set_answer(&mut self, question: &Expression<'_>, answer: &Expression<'_>) -> Statement {
        let (question, ty) = self.infer(question, Type::Any);
        if ty != Type::Any && !matches!(question.meaning, TermKind::AskGame(..)) {
            let message = "only one of your game's own questions can be given an answer";
            self.fault(ProblemCode::InvalidType, question.span, message.to_owned());
        }
        Statement::Do(Command::SetAnswer, vec![question, self.expect(answer, ty)])
    }

    /// Checks a question. The project's own comes first, so that a later release cannot hide it.
    fn question(&mut self, name: Token<'_>, arguments: &[Expression<'_>]) -> Typed {
        if let Some(function) = self.scope.own_function(name.text)
            && let Some(returns) = function.returns()
        {
            let (symbol, arguments) = self.own_call(name, function, arguments);
            return (TermKind::AskGame(symbol, arguments), returns.into());
        }
        let Some(question) = Question::named(name.text) else {
            return self.unknown_call(name, CallKind::Question);
        };
        let signature = question.signature();
        let arguments = self.arguments(name, signature, signature.types(), arguments);
        (TermKind::Ask(question, arguments), signature.answer.unwrap_or(Type::Any))
    }

    fn own_call(
        &mut self,
        name: Token<'_>,
        function: &Function,
        arguments: &[Expression<'_>],
    ) -> (Symbol, Vec<Term>) {
        let symbol = Symbol::new(Kind::Function, name.text);
        self.uses.push((symbol.clone(), name.span));
        let types = function.parameters().map(|(_, ty)| ty);
        (symbol, self.arguments(name, function.usage(), types, arguments))
    }

    fn parameter(&self, name: &str) -> Option<Typed> {
        let mut parameters = self.scope.function()?.parameters().enumerate();
        let (position, (_, ty)) = parameters.find(|(_, (own, _))| *own == name)?;
        Some((TermKind::Parameter(position, name.into()), ty))
    }

    fn unknown_call(&mut self, name: Token<'_>, kind: CallKind) -> Typed {
        let (Token { text, span, .. }, wanted) = (name, kind.noun());
        if kind.other().names(self.scope).contains(&text) {
            let other = kind.other().noun();
            let message = format!("`{text}` is a {other}, but a {wanted} belongs here");
            return self.fault(ProblemCode::InvalidType, span, message);
        }
        // A project file that cannot be decoded has its own error, and may declare this function.
        if self.scope.project().declares(&Symbol::new(Kind::Function, text)) {
            return (TermKind::Flag(false), Type::Any);
        }
        let hint = did_you_mean(text, kind.names(self.scope));
        self.fault(
            ProblemCode::MissingReference,
            span,
            format!("there is no {wanted} `{text}`{hint}"),
        )
    }

    fn arguments(
        &mut self,
        name: Token<'_>,
        signature: impl std::fmt::Display,
        types: impl Iterator<Item = Type> + Clone,
        arguments: &[Expression<'_>],
    ) -> Vec<Term> {
        let needed = types.clone().filter(|ty| *ty != Type::Rest).count();
        let takes_more = needed < types.clone().count();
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
        let (TermKind::Named(quest), TermKind::Number(number)) = (&quest.meaning, &stage.meaning)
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
            ExpressionKind::Number(number) => (TermKind::Number(*number), Type::Number),
            ExpressionKind::Flag(flag) => (TermKind::Flag(*flag), Type::Flag),
            ExpressionKind::Text(text) => {
                let ty = if wanted == Type::Name { wanted } else { Type::Text };
                (TermKind::Text(text.as_str().into()), ty)
            }
            ExpressionKind::Name(name) => self.name(name, span, wanted),
            ExpressionKind::Not(inner) => {
                (TermKind::Not(self.expect(inner, Type::Flag).into()), Type::Flag)
            }
            ExpressionKind::Negate(inner) => {
                (TermKind::Negate(self.expect(inner, Type::Number).into()), Type::Number)
            }
            ExpressionKind::Binary(operator, sides) => self.binary(*operator, sides, span),
            ExpressionKind::Call(name, arguments) => self.question(*name, arguments),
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
        (TermKind::Binary(operator, sides.into()), ty)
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
        (TermKind::Binary(operator, sides.into()), Type::Flag)
    }

    fn name(&mut self, name: &str, span: Span, wanted: Type) -> Typed {
        match wanted {
            Type::Name => return (TermKind::Text(name.into()), wanted),
            Type::NewActor if ids::is_valid(name) => {
                return (self.using(Symbol::new(Kind::Actor, name), span), wanted);
            }
            Type::NewActor => {
                return self.fault(ProblemCode::OutOfRange, span, ids::invalid_id_message(name));
            }
            _ => {}
        }
        if let Some(typed) = self.parameter(name).or_else(|| self.name_as(name, span, wanted)) {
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
            (Type::Level, _) => TermKind::Level(AlertLevel::named(name)?),
            (Type::Awareness, _) => TermKind::Awareness(Awareness::named(name)?),
            (Type::Actor | Type::Place, "initiator") if in_story => TermKind::Initiator,
            (Type::Actor | Type::Place, "target") if in_story => TermKind::Target,
            _ => self.using(self.scope.resolve(ty.kinds(), name)?, span),
        };
        Some((meaning, ty))
    }

    fn unknown_name(&self, name: &str, wanted: Type) -> String {
        let words: Vec<_> = match wanted {
            Type::Level => AlertLevel::ALL.iter().map(|level| level.word()).collect(),
            Type::Awareness => Awareness::ALL.iter().map(|state| state.word()).collect(),
            _ if !wanted.kinds().is_empty() => return self.missing(wanted.kinds(), name),
            _ if CallKind::Question.names(self.scope).contains(&name) => {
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
