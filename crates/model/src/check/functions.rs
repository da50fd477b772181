//! Checks the game's own functions: their names, and that their previews come to an end.

use std::collections::{HashMap, HashSet};

use greenroom_document::{Path, PathStep};

use super::Check;
use crate::definitions::{Function, Parameter};
use crate::language::{self, Code, Statement, Term, TermKind};
use crate::{ProblemCode, ids, schema};

/// The most previews that may run inside one another.
const MAX_DEPTH: usize = 16;
/// The most calls that one preview may lead to.
const MAX_CALLS: usize = 1000;

pub(super) fn check(functions: &[Function], check: &mut Check<'_>) {
    let previews = check.results.previews.iter();
    let calls: HashMap<_, _> =
        previews.map(|(id, (_, code))| (id.clone(), calls_in(code))).collect();
    for function in functions {
        names(function, check);
        let (id, mut budget) = (function.id().as_str(), MAX_CALLS);
        if !comes_to_an_end(id, &calls, MAX_DEPTH, &mut budget) {
            let message = format!(
                "this preview leads to a function that calls itself, or to more than {MAX_CALLS} \
                 calls, or to more than {MAX_DEPTH} calls inside one another"
            );
            check.fault_at(
                ProblemCode::OutOfRange,
                &Path::item(id).field(Function::PREVIEW),
                message,
            );
            check.results.previews.remove(id);
        }
    }
}

fn names(function: &Function, check: &mut Check<'_>) {
    let (id, mut seen) = (function.id(), HashSet::new());
    if language::is_keyword(id.as_str()) {
        let message = format!("`{id}` is a word of the language, so it cannot name a function");
        check.fault_at(ProblemCode::OutOfRange, &Path::item(id).field(schema::ID), message);
    }
    for (position, Parameter(name, _)) in function.params().iter().enumerate() {
        let message = if !ids::is_valid(name) {
            ids::invalid_id_message(name)
        } else if language::is_keyword(name) {
            format!("`{name}` is a word of the language, so it cannot name a parameter")
        } else if !seen.insert(name) {
            format!("an earlier parameter is called `{name}` too")
        } else {
            continue;
        };
        let path = Path::item(id).field(Function::PARAMS).then(PathStep::Index(position));
        check.fault_at(ProblemCode::OutOfRange, &path, message);
    }
}

/// The ids of the game's own functions that some code calls, once for each call.
fn calls_in(code: &Code) -> Vec<Box<str>> {
    let (mut calls, mut terms) = (Vec::new(), Vec::<&Term>::new());
    match code {
        Code::Condition(term) => terms.push(term),
        Code::Fragment(block) => {
            for statement in block.iter().flat_map(Statement::walk) {
                terms.extend(statement.terms());
                if let Statement::DoInGame(function, _) = statement {
                    calls.push(Box::from(&*function.id));
                }
            }
        }
    }
    for term in terms.into_iter().flat_map(Term::walk) {
        if let TermKind::AskGame(function, _) = &term.meaning {
            calls.push(Box::from(&*function.id));
        }
    }
    calls
}

fn comes_to_an_end(
    id: &str,
    calls: &HashMap<Box<str>, Vec<Box<str>>>,
    depth: usize,
    budget: &mut usize,
) -> bool {
    calls.get(id).into_iter().flatten().all(|callee| {
        *budget = budget.saturating_sub(1);
        depth > 0 && *budget > 0 && comes_to_an_end(callee, calls, depth - 1, budget)
    })
}
