//! Says what is wrong with each row of a screenplay.

use std::collections::HashSet;

use greenroom_model::definitions::{ChoiceOption, Phase, Scene};
use greenroom_model::schema::CodeKind;
use greenroom_model::{Problem, ProblemCode, Project, ProjectFile, Scope, Severity, language};

use super::blocks::Blocks;
use super::markup::{Markup, RowSyntax, label_key, listed};
use super::tags::{CLOSE, OPEN};
use super::{Part, Row, RowId, phase_positions, role_names};

/// Something that is wrong with a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowProblem {
    pub row: usize,
    pub message: String,
    pub severity: Severity,
    /// The scene does not hold the row as it was typed, so the text must be left as it is.
    pub(super) is_unfinished: bool,
}

/// `ids` has the id that each row has in `file`.
pub(super) fn of(
    project: &Project,
    file: &ProjectFile,
    rows: &[Row<RowId>],
    ids: &[Option<RowId>],
) -> Vec<RowProblem> {
    let mut found = in_markup(rows, &role_names(file));
    let Some(scene) = file.definition::<Scene>() else { return found };
    let homes = phase_positions(scene);
    let scope = Scope::of_file(project, file.path());
    // The position and the row of each phase that nothing leads to.
    let mut unreachable = Vec::new();
    for problem in file.problems() {
        let Some(item) = problem.path.item.as_deref() else { continue };
        let ids = || ids.iter().enumerate().filter_map(|(row, id)| Some((row, id.as_ref()?)));
        let own = || ids().filter(|(_, id)| id.item == item);
        let is_faulty = |row: usize| match Markup::parse(&rows[row].text, &[]) {
            Some(Markup::Command(code)) => {
                language::check(CodeKind::Fragment, &code, &scope).result.is_err()
            }
            _ => true,
        };
        let exact = own().find(|(row, id)| shows(id.part, problem) && is_faulty(*row));
        let in_phase = || {
            ids().find(|(_, id)| {
                homes.get(id.item.as_str()).is_some_and(|at| scene.phases[*at].id.as_str() == item)
            })
        };
        let in_choice = || {
            ids().find(|(_, id)| {
                id.part == Part::Option && homes.get(id.item.as_str()) == homes.get(item)
            })
        };
        let Some((row, _)) = exact.or_else(|| own().next()).or_else(in_phase).or_else(in_choice)
        else {
            continue;
        };
        if problem.code == ProblemCode::UnreachablePhase {
            unreachable.extend(scene.phase_index(item).map(|position| (position, row)));
            continue;
        }
        let mut letters = problem.message.chars();
        let message =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        found.push(RowProblem { row, message, severity: problem.severity(), is_unfinished: false });
    }
    found.extend(never_played(unreachable));
    found.sort_by_key(|problem| problem.row);
    found.dedup();
    found
}

/// Gives one warning for each run of phases that nothing leads to, since one mistake causes it.
fn never_played(mut phases: Vec<(usize, usize)>) -> Vec<RowProblem> {
    phases.sort_unstable();
    let warning = |run: &[(usize, usize)]| {
        let what = match run.len() {
            1 => "it never plays",
            _ => "it never plays, and nor do the rows that follow from it",
        };
        Some(RowProblem {
            row: run.iter().map(|(_, row)| *row).min()?,
            message: format!(
                "Nothing leads to this row, so {what}. Check its indentation, or give it a label and jump to it."
            ),
            severity: ProblemCode::UnreachablePhase.severity(),
            is_unfinished: false,
        })
    };
    phases.chunk_by(|one, next| one.0 + 1 == next.0).filter_map(warning).collect()
}

/// Whether a row that shows this part of an item shows the field that has the problem.
fn shows(part: Part, problem: &Problem) -> bool {
    let field = problem.path.steps.first().map(ToString::to_string).unwrap_or_default();
    match part {
        Part::Command(_) => [ChoiceOption::ON_PICK, Phase::ON_COMPLETE].contains(&field.as_str()),
        Part::Jump => field == Phase::NEXT,
        Part::If => field == Phase::START_IF,
        Part::Line
        | Part::Option
        | Part::Choice
        | Part::Label
        | Part::Else
        | Part::EndIf
        | Part::JumpAfterIf
        | Part::Hidden => false,
    }
}

fn in_markup(rows: &[Row<RowId>], names: &[String]) -> Vec<RowProblem> {
    let unfinished =
        |row, message| RowProblem { row, message, severity: Severity::Error, is_unfinished: true };
    let warning = |row, message| RowProblem {
        row,
        message,
        severity: Severity::Warning,
        is_unfinished: false,
    };
    let (mut found, mut labels) = (Vec::new(), HashSet::new());
    for (row, own) in rows.iter().enumerate() {
        let syntax = RowSyntax::of(&own.text, names);
        match (syntax.markup(), syntax.tagged()) {
            (Err(reason), _) => {
                found.push(unfinished(row, format!("{reason} For now, the row is kept as a note.")))
            }
            (Ok(Some(Markup::Label(name))), _) if name.is_empty() => {
                found.push(unfinished(row, "Give the label a name, as in # hub.".to_owned()));
            }
            (Ok(Some(Markup::Label(name))), _) if !labels.insert(label_key(&name)) => {
                found.push(unfinished(
                    row,
                    "A label above has the same name, and jumps go there.".to_owned(),
                ));
            }
            (_, Some(tagged)) if tagged.rest().contains(OPEN) => {
                let known = listed(tagged.allowed);
                found.push(warning(row, format!("What follows {OPEN} is read as words. This row can have one each of {known}.")));
            }
            (_, Some(tagged)) if tagged.tags.iter().any(|tag| !tag.is_closed) => {
                found.push(warning(row, format!("The closing {CLOSE} is missing.")));
            }
            _ => {}
        }
    }
    let strays = Blocks::of(rows, names).strays.into_iter();
    found.extend(strays.map(|row| {
        unfinished(row, "This row needs an <<if>> above it, with the same indentation.".to_owned())
    }));
    found
}
