//! Checks the plurals and selections in a text, against the language that the text is in.

use greenroom_document::Span;

use crate::language::Type;
use crate::suggest::{did_you_mean, one_of};
use crate::text::{self, Branch, Piece, PluralRules, Selection, SelectionKind};
use crate::{Fault, ProblemCode, Scope};

pub(super) fn faults(words: &str, language: &str, scope: &Scope<'_>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for piece in text::all_pieces(words) {
        match piece {
            Piece::Selection(selection) => {
                let found = selection_fault(&selection, language, scope);
                faults
                    .extend(found.map(|(code, message)| Fault::new(code, selection.span, message)));
            }
            Piece::Malformed(_, span) => faults.push(malformed(span)),
            Piece::Words(_) | Piece::Variable(..) | Piece::Count(_) => {}
        }
    }
    faults
}

fn malformed(span: Span) -> Fault {
    let message = "the player would see these braces; write a plural as \
        `{gold, plural, one {# coin} other {# coins}}`, and a selection as \
        `{gender, select, female {She} other {They}}`";
    Fault::new(ProblemCode::MalformedText, span, message)
}

fn selection_fault(
    selection: &Selection<'_>,
    language: &str,
    scope: &Scope<'_>,
) -> Option<(ProblemCode, String)> {
    let (variable, keys) = (selection.variable, selection.branches.iter().map(|branch| branch.key));
    if selection.kind != SelectionKind::Select
        && let Some(found) = plural_fault(selection, language, scope)
    {
        return Some(found);
    }
    let has = |key| keys.clone().any(|own| own == key);
    let is_whole = selection.kind == SelectionKind::Select
        && scope.variable_type(variable) == Some(Type::Flag)
        && has("true")
        && has("false");
    (!is_whole && !has(Branch::OTHER)).then(|| {
        let message =
            format!("the text has no `other` form, for the remaining values of `{variable}`");
        (ProblemCode::MissingForm, message)
    })
}

fn plural_fault(
    plural: &Selection<'_>,
    language: &str,
    scope: &Scope<'_>,
) -> Option<(ProblemCode, String)> {
    let variable = plural.variable;
    if let Some(found @ (Type::Flag | Type::Text)) = scope.variable_type(variable) {
        let message = format!("a plural needs a number, but `{variable}` is {found}; use `select`");
        return Some((ProblemCode::MalformedText, message));
    }
    let is_key =
        |key: &&str| PluralRules::FORMS.contains(key) || Branch::exact_number(key).is_some();
    if let Some(key) = plural.branches.iter().map(|branch| branch.key).find(|key| !is_key(key)) {
        let (forms, hint) = (one_of(PluralRules::FORMS), did_you_mean(key, PluralRules::FORMS));
        let message =
            format!("`{key}` is not a plural form ({forms}), or a number like `=0`{hint}");
        return Some((ProblemCode::MalformedText, message));
    }
    let Some(rules) = PluralRules::of(language, plural.kind) else {
        let message = format!(
            "the plural forms of the language `{language}` are not known, so those of English are \
             used; give the language a code such as `de` or `pt-BR`"
        );
        return Some((ProblemCode::MissingForm, message));
    };
    let missing = rules.missing_forms(plural);
    let missing =
        Vec::from_iter(missing.iter().map(|(form, number)| format!("`{form}` (as for {number})")));
    (!missing.is_empty()).then(|| {
        let forms = missing.join(" and ");
        let message =
            format!("the language `{language}` needs a plural form that the text lacks: {forms}");
        (ProblemCode::MissingForm, message)
    })
}
