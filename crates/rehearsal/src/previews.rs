//! Looks through the game's own functions, at the previews that stand in for them.

use greenroom_model::language::{Code, Statement, Term, TermKind};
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
    parts.retain(|part| matches!(part.meaning, TermKind::AskGame(..)));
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
            TermKind::Parameter(position, _) if let Some(argument) = arguments.get(*position) => {
                return self.expand(argument, &[]);
            }
            TermKind::AskGame(function, own) => {
                let own = self.all(own, arguments);
                match preview(function, self.project) {
                    Some(Code::Condition(preview)) => return self.expand(preview, &own),
                    Some(Code::Fragment(_)) | None => TermKind::AskGame(function.clone(), own),
                }
            }
            TermKind::Ask(question, own) => TermKind::Ask(*question, self.all(own, arguments)),
            TermKind::Not(inner) => TermKind::Not(self.expand(inner, arguments).into()),
            TermKind::Negate(inner) => TermKind::Negate(self.expand(inner, arguments).into()),
            TermKind::Binary(operator, sides) => {
                let sides = sides.each_ref().map(|side| self.expand(side, arguments));
                TermKind::Binary(*operator, sides.into())
            }
            TermKind::Number(_)
            | TermKind::Flag(_)
            | TermKind::Text(_)
            | TermKind::Level(_)
            | TermKind::Awareness(_)
            | TermKind::Named(_)
            | TermKind::Initiator
            | TermKind::Target
            | TermKind::Parameter(..) => term.meaning.clone(),
        };
        Term { meaning, span: term.span }
    }
}
