//! Finds the values of variables that could change the result of a condition.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_model::definitions::Variable;
use greenroom_model::language::{Operator, Term, TermKind, quote};
use greenroom_model::{Kind, Project};

use crate::terms::{constant, is_comparison, numbers_in};

/// How many combinations each further variable may add.
const MAX_COMBINATIONS: usize = 256;

/// A variable, and a value as the language writes it.
pub(super) type Assignment = (Arc<str>, String);

/// The assignments as a fragment: `gold = 4; flag = true`.
pub(super) fn as_fragment(assignments: &[Assignment]) -> String {
    let statements = assignments.iter().map(|(variable, value)| format!("{variable} = {value}"));
    statements.collect::<Vec<_>>().join("; ")
}

/// For each variable in some conditions, values that make each test of it come out both ways.
pub(super) fn boundary_values(
    conditions: &[&Term],
    project: &Project,
) -> BTreeMap<Arc<str>, Vec<String>> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    let mut offer = |variable: &Arc<str>, new: Vec<Variable>| {
        let known = values.entry(variable.clone()).or_default();
        for value in new.iter().map(literal) {
            if !known.contains(&value) {
                known.push(value);
            }
        }
    };
    for part in conditions.iter().flat_map(|condition| condition.walk()) {
        if let Some(id) =
            variable(part).filter(|id| matches!(initial(project, id), Some(Variable::Flag(_))))
        {
            offer(id, vec![Variable::Flag(true), Variable::Flag(false)]);
        }
        let compared = if is_comparison(part) { part.walk() } else { Vec::new() };
        for id in compared.iter().filter_map(|side| variable(side)) {
            let others =
                compared.iter().filter_map(|side| variable(side)).filter(|other| *other != id);
            let others = others.filter_map(|other| initial(project, other));
            offer(
                id,
                match initial(project, id) {
                    Some(Variable::Number(start)) => {
                        let others = others.filter_map(|other| {
                            if let Variable::Number(n) = other { Some(*n) } else { None }
                        });
                        boundary_numbers(part, others, *start)
                            .into_iter()
                            .map(Variable::Number)
                            .collect()
                    }
                    Some(Variable::Text(_)) => {
                        let texts = compared.iter().filter_map(|side| match &side.meaning {
                            TermKind::Text(text) => Some(Variable::Text(text.to_string())),
                            _ => None,
                        });
                        texts
                            .chain(others.cloned())
                            .chain([Variable::Text(String::new())])
                            .collect()
                    }
                    _ => Vec::new(),
                },
            );
        }
    }
    values
}

/// The boundary values of a condition's variables, alone and combined, the smallest sets first.
pub(super) fn combinations(
    condition: &Term,
    project: &Project,
    is_wanted: impl Fn(&Assignment) -> bool,
) -> Vec<Vec<Assignment>> {
    let mut sets = vec![Vec::new()];
    for (variable, values) in boundary_values(&[condition], project) {
        let wanted = values.into_iter().map(|value| (variable.clone(), value)).filter(&is_wanted);
        let with = |own: Assignment| {
            sets.iter().map(move |set: &Vec<_>| [&set[..], std::slice::from_ref(&own)].concat())
        };
        let more = Vec::from_iter(wanted.flat_map(with).take(MAX_COMBINATIONS));
        sets.extend(more);
    }
    sets.sort_by_key(Vec::len);
    sets.split_off(1)
}

/// Numbers on both sides of a comparison's limits. A variable that starts at zero or above is made
/// negative only if a limit is negative.
fn boundary_numbers(comparison: &Term, others: impl Iterator<Item = f64>, start: f64) -> Vec<f64> {
    use Operator::{AtLeast, AtMost, Greater, Less};
    let TermKind::Binary(operator, sides) = &comparison.meaning else { return Vec::new() };
    let is_plain = variable(&sides[0]).is_some() && constant(&sides[1]).is_some();
    let around = |pivot: f64| {
        let step = if pivot.fract() == 0.0 { 1.0 } else { pivot.fract().abs() / 2.0 };
        match operator {
            Less | AtLeast if is_plain => vec![pivot - step, pivot],
            AtMost | Greater if is_plain => vec![pivot, pivot + step],
            _ => [pivot - step, pivot, pivot + step]
                .into_iter()
                .filter(|value| *value >= 0.0 || pivot < 0.0 || start < 0.0)
                .collect(),
        }
    };
    let pivots = numbers_in(comparison).into_iter().chain(others);
    let mut numbers: Vec<_> = pivots.flat_map(around).collect();
    if let (false, [one, other]) = (is_plain, &numbers_in(comparison)[..]) {
        // One of these undoes a single step of arithmetic, as in `gold / 2 == 10`.
        let undone = [one * other, other / one, one / other, one + other, (one - other).abs()];
        numbers.extend(undone.into_iter().filter(|number| *number >= 0.0));
    }
    if !is_plain {
        // The limit of a longer sum is unknown, so both extremes are tried.
        numbers.extend([0.0, (numbers.iter().copied().fold(start.abs(), f64::max) + 1.0) * 10.0]);
    }
    numbers.retain(|number| number.is_finite());
    numbers
}

fn variable(term: &Term) -> Option<&Arc<str>> {
    match &term.meaning {
        TermKind::Named(symbol) if symbol.kind == Kind::Variable => Some(&symbol.id),
        _ => None,
    }
}

fn initial<'a>(project: &'a Project, variable: &str) -> Option<&'a Variable> {
    project.manifest()?.variables.get(variable)
}

fn literal(value: &Variable) -> String {
    match value {
        Variable::Number(number) => (number + 0.0).to_string(),
        Variable::Flag(flag) => flag.to_string(),
        Variable::Text(text) => quote(text),
    }
}

/// Whether an assignment gives a variable the value that it starts with anyway.
pub(super) fn is_initial((variable, value): &Assignment, project: &Project) -> bool {
    initial(project, variable).is_none_or(|initial| literal(initial) == *value)
}
