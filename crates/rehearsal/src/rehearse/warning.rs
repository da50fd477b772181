//! Things that a rehearsal saw which are probably mistakes, but which do not fail it.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_director::handles::ActorIx;
use greenroom_director::{Reason, Value};
use greenroom_model::definitions::Ends;
use greenroom_model::document::Path;
use greenroom_model::language::{Code, Question, Statement, Term, TermKind};
use greenroom_model::text::Condition;
use greenroom_model::{FileKind, Kind, ProjectFile, Symbol};

use super::advice::name;
use super::analysis::conditions_in;
use super::report::{RunEnding, TrialResult};
use super::scene_rehearsal::SceneRehearsal;
use crate::Narrator;
use crate::terms::asks;

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningKind {
    /// A line is spoken to someone who is dead.
    LineToTheDead,
    /// An interruption skips the commands that put something back.
    SkippedCleanUp,
    /// A condition waits on a variable that nothing sets.
    UnsetVariable,
    /// A phase waits for a death, and stalls if an actor is disabled instead.
    DisabledBeforeDeath,
    /// A phase waits for a scene that nothing starts.
    UnstartedScene,
    /// The scene ends early with no interference, in a way that may be meant.
    EndsEarly,
}

/// A likely mistake in a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub kind: WarningKind,
    /// What happens, and what would usually fix it.
    pub message: String,
    /// The scene, or the part of it that the warning is about.
    pub subject: Symbol,
}

impl Warning {
    pub(super) fn disabled_before_death(
        phase: &str,
        actor: ActorIx,
        rehearsal: &SceneRehearsal<'_>,
    ) -> Self {
        let (subject, actor) = (rehearsal.item(Kind::Phase, phase), name(actor, &rehearsal.start));
        let rest = format!(
            "waits for a death, and never ends if {actor} is disabled first. If your game can \
             remove {actor}, test `disabled` wherever you test `dead`."
        );
        let message = Narrator(rehearsal.survey.project).sentence(&subject, &rest);
        Self { kind: WarningKind::DisabledBeforeDeath, message, subject }
    }

    /// `guess` is a variable that nothing sets, or a scene that nothing starts.
    pub(super) fn left_to_the_game(
        subject: Symbol,
        guess: &Symbol,
        rehearsal: &SceneRehearsal<'_>,
    ) -> Self {
        let narrator = Narrator(rehearsal.survey.project);
        let (kind, rest) = if guess.kind == Kind::Variable {
            let rest = format!(
                "waits on the variable `{}`, which nothing sets. Set it in a scene or a trigger, \
                 or list it in `set_by_game` if your game sets it.",
                guess.id
            );
            (WarningKind::UnsetVariable, rest)
        } else {
            let rest = format!(
                "waits for {}, which nothing starts. Start it from a trigger or a stage, unless \
                 your game starts it.",
                narrator.mention(guess)
            );
            (WarningKind::UnstartedScene, rest)
        };
        Self { kind, message: narrator.sentence(&subject, &rest), subject }
    }
}

/// The warnings that can be read from the results of the runs.
pub(super) fn all(results: &[TrialResult], rehearsal: &SceneRehearsal<'_>) -> Vec<Warning> {
    let mut warnings = lines_to_the_dead(results, rehearsal);
    warnings.extend(skipped_clean_ups(results, rehearsal));
    let guesses = left_to_the_game(results, rehearsal).into_iter();
    warnings.extend(
        guesses.map(|(guess, subject)| Warning::left_to_the_game(subject, &guess, rehearsal)),
    );
    warnings
}

/// One warning for each listener. A scene that asks about deaths may have lines that are written
/// for the dead, and those are never said to the living.
fn lines_to_the_dead(results: &[TrialResult], rehearsal: &SceneRehearsal<'_>) -> Vec<Warning> {
    let conditions = conditions_in(rehearsal.file, &Path::root(), rehearsal.survey.project);
    let knows_of_deaths = conditions.iter().any(|condition| asks(condition, Question::Dead));
    let mut by_listener = BTreeMap::<_, BTreeSet<&str>>::new();
    for (line, (action, listener)) in results.iter().flat_map(|result| &result.said.to_the_dead) {
        if !knows_of_deaths || results.iter().any(|it| it.said.to_the_living.contains(line)) {
            by_listener.entry(*listener).or_default().insert(action);
        }
    }
    let warning = |(listener, ids): (ActorIx, BTreeSet<&str>)| {
        let actions = rehearsal.definition.phases.iter().flat_map(|phase| &phase.actions);
        let first = actions.filter_map(|it| it.speech()).find(|it| ids.contains(it.id.as_str()))?;
        let listener = name(listener, &rehearsal.start);
        let others = match ids.len() - 1 {
            0 => " is".to_owned(),
            1 => " and 1 other are".to_owned(),
            count => format!(" and {count} others are"),
        };
        let message = format!(
            "The line “{}”{others} spoken to {listener} even if {listener} is dead. Have the scene \
             end when {listener} is killed, or say such lines only if {listener} is alive.",
            first.text.as_str()
        );
        let subject = rehearsal.item(Kind::Action, first.id.as_str());
        Some(Warning { kind: WarningKind::LineToTheDead, message, subject })
    };
    by_listener.into_iter().filter_map(warning).collect()
}

/// Compares each run that was cut short with the same run left alone. A variable needs cleaning up
/// if the whole scene leaves it as the project starts it.
fn skipped_clean_ups(results: &[TrialResult], rehearsal: &SceneRehearsal<'_>) -> Vec<Warning> {
    let completed = RunEnding::Ended(Reason::Completed);
    let whole =
        Vec::from_iter(results.iter().filter(|it| it.is_undisturbed() && it.ending == completed));
    let pairs = Vec::from_iter(results.iter().filter_map(|cut| {
        let RunEnding::Ended(reason) = cut.ending else { return None };
        let whole = whole.iter().find(|whole| whole.plan.conditions == cut.plan.conditions)?;
        (reason != Reason::Completed).then_some((cut, *whole))
    }));
    let warning = |what: String, fix: String| Warning {
        kind: WarningKind::SkippedCleanUp,
        message: format!(
            "If the scene is cut short, {what}. Move {fix} to the scene's `on_end`, which runs \
             however the scene ends."
        ),
        subject: rehearsal.symbol(),
    };
    let mut warnings = Vec::new();
    if pairs.iter().any(|(cut, whole)| cut.is_complex_scene && !whole.is_complex_scene) {
        let what = "`complex_scene` stays on, and nobody starts a random conversation again";
        warnings.push(warning(what.to_owned(), "`complex_scene(false)`".to_owned()));
    }
    let (program, project) = (rehearsal.start.program(), rehearsal.survey.project);
    for (position, variable) in rehearsal.own_variables.iter().enumerate() {
        let id = program.names.variables.id(*variable);
        let initial = project.manifest().and_then(|it| it.variables.get(&**id)).map(Value::from);
        let left = pairs.iter().find_map(|(cut, whole)| {
            let is_varied = cut.plan.conditions.values.iter().any(|(own, _)| own == id);
            let (left, clean) = (&cut.variables[position], &whole.variables[position]);
            (!is_varied && Some(clean) == initial.as_ref() && left != clean).then_some(left)
        });
        let Some(left) = left else { continue };
        let Some(reader) = reader_of(id, rehearsal) else { continue };
        let what = format!(
            "`{id}` stays {}, and {} tests it",
            left.to_portable(program),
            Narrator(project).mention(&Symbol::file(reader.path().kind(), reader.id()))
        );
        warnings.push(warning(what, format!("the command that resets `{id}`")));
    }
    warnings
}

pub(super) fn variables_in(term: &Term) -> Vec<&Symbol> {
    let named = term.walk().into_iter().filter_map(|part| match &part.meaning {
        TermKind::Named(symbol) if symbol.kind == Kind::Variable => Some(symbol),
        _ => None,
    });
    named.collect()
}

/// Another file whose conditions test a variable.
fn reader_of<'a>(variable: &str, rehearsal: &SceneRehearsal<'a>) -> Option<&'a ProjectFile> {
    let tests = |term: &Term| variables_in(term).iter().any(|it| *it.id == *variable);
    let reads = |(_, code): (&str, &Code)| match code {
        Code::Condition(term) => tests(term),
        Code::Fragment(block) => block
            .iter()
            .flat_map(|it| it.walk())
            .any(|statement| matches!(statement, Statement::If(test, ..) if tests(test))),
    };
    let mut files = rehearsal.survey.project.files();
    files.find(|file| {
        file.path().kind() != FileKind::Take
            && !file.is_same(rehearsal.file)
            && file.code().any(reads)
    })
}

/// The variables and scenes that the scene needs, though nothing sets or starts them. Each comes
/// with the first part of the scene that needs it.
fn left_to_the_game(
    results: &[TrialResult],
    rehearsal: &SceneRehearsal<'_>,
) -> BTreeMap<Symbol, Symbol> {
    let mut found = BTreeMap::new();
    let waits =
        Vec::from_iter(rehearsal.waits.iter().chain(results.iter().flat_map(|it| &it.waits)));
    for (place, remedy) in &waits {
        let phase = place.phase.as_ref().filter(|_| place.pause.is_none());
        let subject =
            phase.map_or_else(|| rehearsal.symbol(), |id| rehearsal.item(Kind::Phase, id));
        for guess in &remedy.guesses {
            found.entry(guess.clone()).or_insert_with(|| subject.clone());
        }
    }
    let mut add = |condition: Option<&Condition>, subject: Symbol| {
        let term = condition.and_then(|condition| rehearsal.file.condition(condition));
        for variable in term.into_iter().flat_map(variables_in) {
            if rehearsal.survey.is_never_set(&variable.id) {
                found.entry(variable.clone()).or_insert_with(|| subject.clone());
            }
        }
    };
    // Such a part played only when the rehearsal gave a value to a variable that nothing sets.
    let needs_a_value = |kind, id: &str| {
        let mut runs = results.iter().filter(|result| result.has_reached(kind, id)).peekable();
        let is_helped = |result: &TrialResult| {
            result.plan.conditions.values.iter().any(|(id, _)| rehearsal.survey.is_never_set(id))
        };
        runs.peek().is_some() && runs.all(is_helped)
    };
    for phase in &rehearsal.definition.phases {
        let (id, subject) = (phase.id.as_str(), rehearsal.item(Kind::Phase, phase.id.as_str()));
        let needs_a_kill = waits.iter().any(|(place, remedy)| {
            place.phase.as_deref() == Some(id) && !remedy.victims.is_empty()
        });
        if let (Ends::When(condition), true) = (&phase.ends, needs_a_kill) {
            add(Some(condition), subject.clone());
        }
        add(phase.start_if.as_ref().filter(|_| needs_a_value(Kind::Phase, id)), subject);
        for option in phase.choice().into_iter().flat_map(|choice| choice.options) {
            let id = option.id.as_str();
            let when = option.when.as_ref().filter(|_| needs_a_value(Kind::Option, id));
            add(when, rehearsal.item(Kind::Option, id));
        }
    }
    found
}
