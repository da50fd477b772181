//! Finds and replaces names in conditions and fragments.

use greenroom_model::language::{self, TokenKind};

/// The calls whose argument is a phase or an action.
pub const CALLS_ABOUT_A_SCENE: [&str; 3] = ["done", "in_phase", "jump_to"];

/// A name that is neither called nor part of a dotted name.
pub struct BareName<'a> {
    pub text: &'a str,
    /// The call whose first argument it is.
    pub call: Option<&'a str>,
}

pub fn replace_names(code: &str, mut new: impl FnMut(BareName<'_>) -> Option<String>) -> String {
    let (tokens, mut replaced) = (language::tokens(code), code.to_owned());
    let text = |at: Option<usize>| Some(tokens.get(at?)?.text);
    for (at, name) in tokens.iter().enumerate().rev() {
        let (before, after) = (text(at.checked_sub(1)), text(Some(at + 1)));
        if name.kind == TokenKind::Name && before != Some(".") && !matches!(after, Some("." | "("))
        {
            let call = text(at.checked_sub(2)).filter(|_| before == Some("("));
            if let Some(new) = new(BareName { text: name.text, call }) {
                replaced.replace_range(name.span.range(), &new);
            }
        }
    }
    replaced
}

pub fn calls(code: &str, any_of: &[&str]) -> bool {
    let tokens = language::tokens(code);
    tokens.array_windows().any(|[call, next]| any_of.contains(&call.text) && next.text == "(")
}

/// Whether a fragment names something that a condition asks about, and so may change its answer.
pub fn may_change(fragment: &str, condition: &str) -> bool {
    let names = |code| {
        let mut names = Vec::new();
        replace_names(code, |name| {
            names.push(name.text.to_owned());
            None
        });
        names
    };
    let asked = names(condition);
    names(fragment).iter().any(|name| asked.contains(name))
}
