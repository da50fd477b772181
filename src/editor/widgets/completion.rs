//! What could stand where the cursor is, in a condition or a fragment.

use std::ops::Range;

use greenroom_model::language::{
    self, AlertLevel, Awareness, Command, Question, Signature, Token, TokenKind, Type,
};
use greenroom_model::schema::CodeKind;
use greenroom_model::{Kind, Scope};
use greenroom_ops::order;

use super::rank;

const MOST: usize = 8;

/// A word that could be inserted at the cursor.
pub struct Suggestion {
    pub text: String,
    pub label: String,
    pub detail: String,
}

/// The suggestions for one position of the cursor.
#[derive(Default)]
pub struct Completion {
    /// The bytes that a suggestion replaces.
    pub word: Range<usize>,
    pub suggestions: Vec<Suggestion>,
    /// The call whose brackets the cursor is in.
    pub call: Option<&'static Signature>,
}

/// `kind` is `None` where both a value and statements may be typed.
pub fn complete(
    text: &str,
    cursor: usize,
    kind: Option<CodeKind>,
    scope: &Scope<'_>,
) -> Completion {
    let mut tokens = language::tokens(&text[..cursor]);
    let word = tokens.pop_if(|last| {
        last.span.end == cursor && last.kind != TokenKind::Sign && last.kind != TokenKind::Newline
    });
    let (call, wanted) = enclosing_call(&tokens);
    let typed = word.map_or("", |word| word.text);
    let is_name = word.is_none_or(|word| word.kind == TokenKind::Name);
    let may_begin = tokens.last().is_some_and(|last| ["(", ","].contains(&last.text));
    let suggestions = match wanted
        .filter(|wanted| !wanted.kinds().is_empty() || *wanted == Type::Level)
    {
        _ if !is_name => Vec::new(),
        Some(wanted) if may_begin => of_type(wanted, scope),
        _ if typed.is_empty() || matches!(wanted, Some(Type::Name | Type::NewActor)) => Vec::new(),
        _ => anything(&tokens, kind, scope),
    };
    let mut ranked: Vec<_> = (suggestions.into_iter())
        .filter_map(|suggestion| Some((rank(typed, &suggestion.text, "")?, suggestion)))
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    // A word that is whole needs no help, and Enter must not turn it into another.
    let is_whole = ranked.iter().any(|(_, suggestion)| suggestion.text == typed);
    let suggestions =
        ranked.into_iter().map(|(_, suggestion)| suggestion).take(if is_whole { 0 } else { MOST });
    Completion { word: cursor - typed.len()..cursor, suggestions: suggestions.collect(), call }
}

fn signature(name: &str) -> Option<&'static Signature> {
    Question::named(name)
        .map(Question::signature)
        .or_else(|| Command::named(name).map(Command::signature))
}

fn enclosing_call(tokens: &[Token<'_>]) -> (Option<&'static Signature>, Option<Type>) {
    let mut open: Vec<(Option<&Signature>, usize)> = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => open.push((
                position.checked_sub(1).and_then(|before| signature(tokens[before].text)),
                0,
            )),
            ")" => _ = open.pop(),
            "," => {
                if let Some((_, argument)) = open.last_mut() {
                    *argument += 1;
                }
            }
            _ => {}
        }
    }
    let (call, argument) = open.pop().unwrap_or_default();
    (call, call.and_then(|call| call.parameters.get(argument)).map(|(_, ty)| *ty))
}

fn plain(word: &str, detail: &str) -> Suggestion {
    Suggestion { text: word.to_owned(), label: word.to_owned(), detail: detail.to_owned() }
}

fn of_type(wanted: Type, scope: &Scope<'_>) -> Vec<Suggestion> {
    match wanted {
        Type::Level => {
            AlertLevel::ALL.iter().map(|level| plain(level.word(), "alert level")).collect()
        }
        Type::Awareness => {
            Awareness::ALL.iter().map(|state| plain(state.word(), "awareness")).collect()
        }
        _ => {
            let candidates = order::candidates(scope, wanted.kinds()).into_iter();
            candidates.map(|(id, symbol)| plain(&id, &scope.project().name_of(&symbol))).collect()
        }
    }
}

fn anything(before: &[Token<'_>], kind: Option<CodeKind>, scope: &Scope<'_>) -> Vec<Suggestion> {
    let at_start = before.last().is_none_or(|last| [";", "\n", "{", "}"].contains(&last.text));
    let commands = Command::ALL
        .iter()
        .map(|command| command.signature())
        .filter(|_| at_start && kind != Some(CodeKind::Condition));
    let questions = Question::ALL
        .iter()
        .map(|question| question.signature())
        .filter(|_| !at_start || kind != Some(CodeKind::Fragment));
    let calls = commands.chain(questions).map(|call| Suggestion {
        text: format!("{}({}", call.name, if call.parameters.is_empty() { ")" } else { "" }),
        label: call.to_string(),
        detail: String::new(),
    });
    let variables =
        scope.candidates(&[Kind::Variable]).into_iter().map(|(id, _)| plain(&id, "variable"));
    let is_compared =
        before.last().is_some_and(|last| ["==", "!=", "<", "<=", ">", ">="].contains(&last.text));
    let words = [Type::Level, Type::Awareness]
        .into_iter()
        .filter(|_| is_compared)
        .flat_map(|ty| of_type(ty, scope));
    variables.chain(words).chain(calls).collect()
}
