//! The scripting language of conditions, fragments, cues and the console.
//!
//! Text is read into syntax, and then checked against a [`Scope`] into [`Term`]s and
//! [`Statement`]s, in which every name is resolved. That happens once, on load.

mod lexer;
mod parser;
mod syntax;
mod term;
mod typing;
mod vocabulary;

use std::sync::Arc;

use greenroom_document::Span;

pub use lexer::{Token, TokenKind, is_keyword, quote, tokens};
pub use syntax::{Binding, Operator};
pub use term::{Statement, Term, TermKind};
pub use vocabulary::{AlertLevel, Awareness, Command, Question, Signature, Type};

use crate::definitions::Function;
use crate::schema::CodeKind;
use crate::{Fault, Scope, Symbol};

/// A condition or a fragment that has passed the checker.
#[derive(Clone, Debug, PartialEq)]
pub enum Code {
    /// A condition, or the preview of one of the game's questions.
    Condition(Arc<Term>),
    Fragment(Arc<[Statement]>),
}

/// The result of checking a text.
#[derive(Debug)]
pub struct Checked<T> {
    pub result: Result<T, Vec<Fault>>,
    /// Everything that the text names, even if it has faults.
    pub uses: Vec<(Symbol, Span)>,
}

pub fn check(kind: CodeKind, text: &str, scope: &Scope<'_>) -> Checked<Code> {
    typing::run(scope, |checker| match kind {
        CodeKind::Condition => {
            let term = checker.expect(&parser::expression(text)?, Type::Flag);
            Ok(Code::Condition(term.into()))
        }
        CodeKind::Value => {
            let wanted = scope.function().and_then(Function::returns).map_or(Type::Any, Type::from);
            Ok(Code::Condition(checker.expect(&parser::expression(text)?, wanted).into()))
        }
        CodeKind::Fragment => Ok(Code::Fragment(checker.block(&parser::block(text)?).into())),
    })
}

/// Checks a value of any type, such as a question typed into the console.
pub fn check_value(text: &str, scope: &Scope<'_>) -> Checked<Term> {
    typing::run(scope, |checker| Ok(checker.expect(&parser::expression(text)?, Type::Any)))
}

/// Whether the text is a value to show rather than statements to run.
pub fn is_value(text: &str, scope: &Scope<'_>) -> bool {
    parser::expression(text).is_ok_and(|expression| match &expression.form {
        syntax::ExpressionKind::Call(name, _) => match scope.own_function(name.text) {
            Some(function) => function.returns().is_some(),
            None => Command::named(name.text).is_none(),
        },
        _ => true,
    })
}

/// The ids that the `spawn` commands of a fragment declare.
pub(crate) fn spawned_ids(text: &str) -> Vec<(&str, Span)> {
    let mut ids = Vec::new();
    if text.contains(Command::Spawn.signature().name) {
        syntax::spawned_ids(&parser::block(text).unwrap_or_default(), &mut ids);
    }
    ids
}

/// The phases that the `jump_to` commands of a fragment name, as they are written.
pub(crate) fn jump_targets(text: &str) -> Vec<&str> {
    let name = Command::JumpTo.signature().name;
    let tokens = if text.contains(name) { tokens(text) } else { Vec::new() };
    let calls =
        tokens.array_windows().filter(|[own, open, _]| (own.text, open.text) == (name, "("));
    calls.map(|[.., target]| target.text).collect()
}
