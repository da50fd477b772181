//! Finds and replaces names in conditions and fragments.

use greenroom_model::language::{self, Command, Question, TokenKind};

/// A name that is neither called nor part of a dotted name.
pub struct BareName<'a> {
    pub text: &'a str,
    /// The function that has this name as its first argument.
    pub call: Option<&'a str>,
}

impl BareName<'_> {
    /// Whether this names the phase that a jump leads to.
    pub fn is_jump_target(&self) -> bool {
        self.call == Some(Command::JumpTo.signature().name)
    }

    /// Whether this names an option.
    pub fn is_option(&self) -> bool {
        let calls = [Question::TimesChosen.signature().name, Command::Choose.signature().name];
        self.call.is_some_and(|call| calls.contains(&call))
    }

    /// Whether this names a phase or an action of the scene that the code is in.
    pub fn is_phase_or_action(&self) -> bool {
        let is_asked = |question: Question| self.call == Some(question.signature().name);
        self.is_jump_target() || is_asked(Question::Done) || is_asked(Question::InPhase)
    }
}

/// Replaces each bare name for which `new` returns another.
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

/// Whether a condition may give another answer each time that it is tested.
pub fn is_random(condition: &str) -> bool {
    calls(condition, &[Question::Chance, Question::Random].map(|it| it.signature().name))
}

/// Whether a fragment may keep play from going on to the next phase.
pub fn may_leave_branch(fragment: &str) -> bool {
    let commands = [Command::JumpTo, Command::StopScene, Command::StopQuest];
    calls(fragment, &commands.map(|command| command.signature().name))
}

fn calls(code: &str, any_of: &[&str]) -> bool {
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
