//! What could stand where the cursor is, in a condition or a fragment.

use std::ops::Range;

use greenroom_model::definitions::Function;
use greenroom_model::language::{
    self, AlertLevel, Awareness, Command, Question, Signature, Token, TokenKind, Type,
};
use greenroom_model::schema::CodeKind;
use greenroom_model::{Kind, Scope, Symbol};
use greenroom_ops::order;

use super::rank;
use crate::editor::labels;

const MOST: usize = 8;

/// A word that could be inserted at the cursor.
pub struct Suggestion {
    pub text: String,
    pub label: String,
    pub detail: String,
    /// The thing whose name becomes the detail, if the suggestion is shown.
    about: Option<Symbol>,
}

/// The suggestions for one position of the cursor.
#[derive(Default)]
pub struct Completion<'a> {
    /// The bytes that a suggestion replaces.
    pub word: Range<usize>,
    pub suggestions: Vec<Suggestion>,
    /// The call whose brackets the cursor is in.
    pub call: Option<Call<'a>>,
}

/// A question or a command, whether it is built in or the game's own.
pub struct Call<'a> {
    name: &'a str,
    /// How a call is written, such as `dead(actor)`.
    pub usage: String,
    pub help: &'a str,
    parameters: Vec<Type>,
    is_question: bool,
    is_built_in: bool,
}

impl<'a> Call<'a> {
    /// The game's own functions, and then the built-in ones that they do not hide.
    fn all(scope: &Scope<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let scope = *scope;
        let commands = Command::ALL.iter().map(|command| command.signature());
        let built_in = commands.chain(Question::ALL.iter().map(|question| question.signature()));
        let is_visible = move |call: &&Signature| {
            let own = scope.own_function(call.name);
            own.is_none_or(|own| own.returns().is_some() != call.answer.is_some())
        };
        let own = scope.own_functions().iter().map(Self::of_the_game);
        own.chain(built_in.filter(is_visible).map(Self::built_in))
    }

    fn built_in(signature: &'static Signature) -> Self {
        Self {
            name: signature.name,
            usage: signature.to_string(),
            help: signature.help,
            parameters: signature.types().collect(),
            is_question: signature.answer.is_some(),
            is_built_in: true,
        }
    }

    fn of_the_game(function: &'a Function) -> Self {
        let (Function::Question { note, .. } | Function::Command { note, .. }) = function;
        Self {
            name: function.id().as_str(),
            usage: function.usage(),
            help: note.as_ref().map_or("", |note| note.as_str()),
            parameters: function.parameters().map(|(_, ty)| ty).collect(),
            is_question: function.returns().is_some(),
            is_built_in: false,
        }
    }
}

/// `kind` is `None` where both a value and statements may be typed.
pub fn complete<'a>(
    text: &str,
    cursor: usize,
    kind: Option<CodeKind>,
    scope: &Scope<'a>,
) -> Completion<'a> {
    let mut tokens = language::tokens(&text[..cursor]);
    let word = tokens.pop_if(|last| {
        last.span.end == cursor && last.kind != TokenKind::Sign && last.kind != TokenKind::Newline
    });
    let (call, wanted) = enclosing_call(&tokens, scope);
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
    let suggestions = suggestions.map(|suggestion| match &suggestion.about {
        Some(thing) => Suggestion { detail: labels::name(scope.project(), thing), ..suggestion },
        None => suggestion,
    });
    Completion { word: cursor - typed.len()..cursor, suggestions: suggestions.collect(), call }
}

/// The call whose brackets are still open after these tokens, and the type of its next value.
fn enclosing_call<'a>(tokens: &[Token<'_>], scope: &Scope<'a>) -> (Option<Call<'a>>, Option<Type>) {
    let mut open: Vec<(Option<&str>, usize)> = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => open.push((position.checked_sub(1).map(|before| tokens[before].text), 0)),
            ")" => _ = open.pop(),
            "," => {
                if let Some((_, argument)) = open.last_mut() {
                    *argument += 1;
                }
            }
            _ => {}
        }
    }
    let (name, argument) = open.pop().unwrap_or_default();
    let call = name.and_then(|name| Call::all(scope).find(|call| call.name == name));
    let wanted = call.as_ref().and_then(|call| call.parameters.get(argument).copied());
    (call, wanted)
}

/// The parameters that a function's preview can name, if their type passes the test.
fn parameters(scope: &Scope<'_>, fits: impl Fn(Type) -> bool) -> Vec<Suggestion> {
    let all = scope.function().into_iter().flat_map(Function::parameters);
    all.filter(|(_, ty)| fits(*ty)).map(|(name, _)| plain(name, "parameter")).collect()
}

fn plain(word: &str, detail: &str) -> Suggestion {
    Suggestion {
        text: word.to_owned(),
        label: word.to_owned(),
        detail: detail.to_owned(),
        about: None,
    }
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
            let takes_actors = wanted.kinds().contains(&Kind::Actor);
            let fits = |ty| ty == wanted || (ty == Type::Actor && takes_actors);
            let mut candidates = order::candidates(scope, wanted.kinds());
            // The scene's own phases, actions and options are written bare, and come first.
            candidates.sort_by_key(|(id, _)| id.contains('.'));
            let named = candidates
                .into_iter()
                .map(|(id, symbol)| Suggestion { about: Some(symbol), ..plain(&id, "") });
            parameters(scope, fits).into_iter().chain(named).collect()
        }
    }
}

fn anything(before: &[Token<'_>], kind: Option<CodeKind>, scope: &Scope<'_>) -> Vec<Suggestion> {
    let at_start = before.last().is_none_or(|last| [";", "\n", "{", "}"].contains(&last.text));
    let takes_commands = at_start && matches!(kind, None | Some(CodeKind::Fragment));
    let takes_values = !at_start || kind != Some(CodeKind::Fragment);
    let fits = |call: &Call<'_>| if call.is_question { takes_values } else { takes_commands };
    let calls = Call::all(scope).filter(fits).map(|call| Suggestion {
        text: format!("{}({}", call.name, if call.parameters.is_empty() { ")" } else { "" }),
        detail: if call.is_built_in { "" } else { "your game's" }.to_owned(),
        label: call.usage,
        about: None,
    });
    let variables =
        scope.candidates(&[Kind::Variable]).into_iter().map(|(id, _)| plain(&id, "variable"));
    let is_compared =
        before.last().is_some_and(|last| ["==", "!=", "<", "<=", ">", ">="].contains(&last.text));
    let words = [Type::Level, Type::Awareness]
        .into_iter()
        .filter(|_| is_compared)
        .flat_map(|ty| of_type(ty, scope));
    let parameters = parameters(scope, |_| takes_values).into_iter();
    parameters.chain(variables).chain(words).chain(calls).collect()
}
