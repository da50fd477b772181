//! Looks through the game's own functions, at the previews that stand in for them.

use greenroom_model::language::{Code, Meaning, Statement, Term};
use greenroom_model::{FilePath, Project, Symbol};

/// How many terms may be put into one condition. Nested previews could otherwise multiply.
const MAX_TERMS: usize = 10_000;

fn preview<'a>(function: &Symbol, project: &'a Project) -> Option<&'a Code> {
    project.file(&FilePath::project())?.preview(&function.id)
}

/// The preview of one of the game's commands. It is empty if there is none.
pub(crate) fn of_command<'a>(function: &Symbol, project: &'a Project) -> &'a [Statement] {
    match preview(function, project) {
        Some(Code::Fragment(block)) => block,
        Some(Code::Condition(_)) | None => &[],
    }
}

/// A copy of a term in which each of the game's questions is replaced by its preview. The copy's
/// spans no longer refer to one text.
pub(crate) fn expanded(term: &Term, project: &Project) -> Term {
    Expander { project, terms_left: MAX_TERMS }.expand(term, &[])
}

/// Each call of one of the game's questions in a term.
pub(crate) fn questions_in(term: &Term) -> Vec<&Term> {
    let mut parts = term.walk();
    parts.retain(|part| matches!(part.meaning, Meaning::AskGame(..)));
    parts
}

struct Expander<'a> {
    project: &'a Project,
    terms_left: usize,
}

impl Expander<'_> {
    fn all(&mut self, terms: &[Term], arguments: &[Term]) -> Vec<Term> {
        terms.iter().map(|term| self.expand(term, arguments)).collect()
    }

    /// `arguments` are the values of the parameters that `term` may name.
    fn expand(&mut self, term: &Term, arguments: &[Term]) -> Term {
        let Some(terms_left) = self.terms_left.checked_sub(1) else { return term.clone() };
        self.terms_left = terms_left;
        let meaning = match &term.meaning {
            Meaning::Parameter(position, _) if let Some(argument) = arguments.get(*position) => {
                return self.expand(argument, &[]);
            }
            Meaning::AskGame(function, own) => {
                let own = self.all(own, arguments);
                match preview(function, self.project) {
                    Some(Code::Condition(preview)) => return self.expand(preview, &own),
                    Some(Code::Fragment(_)) | None => Meaning::AskGame(function.clone(), own),
                }
            }
            Meaning::Ask(question, own) => Meaning::Ask(*question, self.all(own, arguments)),
            Meaning::Not(inner) => Meaning::Not(self.expand(inner, arguments).into()),
            Meaning::Negate(inner) => Meaning::Negate(self.expand(inner, arguments).into()),
            Meaning::Binary(operator, sides) => {
                let sides = sides.each_ref().map(|side| self.expand(side, arguments));
                Meaning::Binary(*operator, sides.into())
            }
            Meaning::Number(_)
            | Meaning::Flag(_)
            | Meaning::Text(_)
            | Meaning::Level(_)
            | Meaning::Awareness(_)
            | Meaning::Named(_)
            | Meaning::Initiator
            | Meaning::Target
            | Meaning::Parameter(..) => term.meaning.clone(),
        };
        Term { meaning, span: term.span }
    }
}
