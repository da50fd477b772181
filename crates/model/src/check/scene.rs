//! Finds the mistakes that make a scene stall, or play differently from how it reads.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use greenroom_document::Path;

use super::constant::{self, Constant};
use super::{Check, values};
use crate::definitions::{Action, ActionSpeech, Ends, Fill, Line, Next, Phase, Quest, Role, Scene};
use crate::ids::{AliasId, PhaseId, QuestId};
use crate::language::{Question, Term, TermKind};
use crate::text::Condition;
use crate::{FileKind, ProblemCode, Project, ProjectFile};

type Spanning<'a> = (&'a Action, RangeInclusive<usize>);

pub(super) fn check(scene: &Scene, check: &mut Check<'_>) {
    quest_flags(scene, check);
    casting(scene, check);
    empty_roles(scene, check);
    let phases = scene.phase_indices();
    let (mut spans, mut packages) = (HashMap::new(), HashMap::new());
    let mut awaited = vec![Vec::new(); scene.phases.len()];
    for (action, span) in scene.spans() {
        action_values(action, check);
        // Further checks of an action with a wrong span would only repeat that mistake.
        if !has_valid_span(scene, &phases, action, *span.start(), check) {
            continue;
        }
        if let Some(role) = action.package().and(action.role()) {
            overlapping_packages(packages.entry(role).or_default(), (action, span.clone()), check);
        }
        awaited[*span.end()].extend(action.holds_phase().then_some(action));
        spans.insert(action.id().as_str(), (action, span));
    }
    let has_gotos = scene.nexts().any(|(_, next)| matches!(next, Next::Goto(_)));
    for (phase, awaited) in awaited.iter().enumerate() {
        Ending { scene, phases: &phases, spans: &spans, phase, has_gotos }.check(awaited, check);
    }
}

fn quest_flags(scene: &Scene, check: &mut Check<'_>) {
    let flags = [
        (Scene::BEGIN_ON_QUEST_START, scene.begin_on_quest_start),
        (Scene::END_QUEST_ON_END, scene.end_quest_on_end),
    ];
    for (flag, _) in flags.into_iter().filter(|(_, on)| *on && scene.quest.is_none()) {
        let message = format!("`{flag}` does nothing, since the scene has no quest");
        check.fault_at(ProblemCode::NoEffect, &Path::root().field(flag), message);
    }
}

fn casting(scene: &Scene, check: &mut Check<'_>) {
    let project = check.scope.project();
    let quest = scene.quest.as_ref().and_then(|id| project.definition::<Quest>(id.as_str()));
    let aliases = quest.iter().flat_map(|quest| &quest.aliases);
    let fills: HashMap<_, _> = aliases.map(|alias| (&alias.id, &alias.fill)).collect();
    let player_of = |role: &Role| {
        Some(match (&role.actor, role.alias.as_ref().and_then(|id| fills.get(id))) {
            (Some(actor), _) | (_, Some(Fill::Actor(actor))) => format!("`{actor}`"),
            (_, Some(Fill::Initiator)) => "the initiator".to_owned(),
            (_, Some(Fill::Target)) => "the target".to_owned(),
            (None, Some(Fill::Game) | None) => return None,
        })
    };
    let mut played = HashMap::new();
    for role in &scene.cast {
        let path = Path::item(&role.id).field(if role.alias.is_some() {
            Role::ALIAS
        } else {
            Role::ACTOR
        });
        if role.actor.is_some() && role.alias.is_some() {
            check.fault_at(
                ProblemCode::OutOfRange,
                &path,
                "a role has an actor or an alias, not both",
            );
        } else if let Some(who) = player_of(role)
            && let Some(earlier) = played.insert(who.clone(), role)
        {
            let other = check.name(earlier.id.as_str());
            let message =
                format!("{who} already plays {other}, and one actor cannot play two roles");
            check.fault_at(ProblemCode::DoubleCasting, &path, message);
        }
    }
}

/// A speaking role that nothing can fill is empty in a game, though a preview has a stand-in for it.
fn empty_roles(scene: &Scene, check: &mut Check<'_>) {
    let project = check.scope.project();
    let speakers = scene.spans().filter_map(|(action, _)| {
        let answer = action.choice().filter(|choice| choice.options.iter().any(|it| it.spoken));
        action.speech().map(|speech| speech.role).or(answer.and_then(|choice| choice.role))
    });
    let speakers: HashSet<_> = speakers.collect();
    for role in scene.cast.iter().filter(|role| role.actor.is_none() && speakers.contains(&role.id))
    {
        let outcome =
            if role.optional { "its lines are never said" } else { "the scene cannot start" };
        let advice = match (&role.alias, &scene.quest) {
            (None, _) => "give the role an actor or an alias".to_owned(),
            (Some(alias), Some(quest)) if is_never_filled(alias, quest, project) => {
                format!("only an event fills `{alias}`, and no story starts the quest `{quest}`")
            }
            (Some(_), _) => continue,
        };
        let name = check.name(role.id.as_str());
        let message = format!("nobody plays {name}, so outside a preview {outcome}; {advice}");
        check.fault_at(ProblemCode::EmptyRole, &Path::item(&role.id), message);
    }
}

fn is_never_filled(alias: &AliasId, quest: &QuestId, project: &Project) -> bool {
    let aliases = project.definition::<Quest>(quest.as_str()).map_or(&[][..], |own| &own.aliases);
    let may_start = |story: &ProjectFile| {
        story.source.started_quests.contains(quest.as_str())
            || (!story.is_decoded() && story.mentions(quest.as_str()))
    };
    aliases.iter().any(|own| own.id == *alias && own.fill.needs_an_event())
        && !project.files_of(FileKind::Story).any(may_start)
}

/// The first `instead` whose condition holds is said, so one with no condition always is, unless it
/// is drawn at random with the main line.
fn hidden_lines(speech: ActionSpeech<'_>, check: &mut Check<'_>) {
    let instead = speech.variants;
    let is_always_said = |line: &Line| {
        line.when.as_ref().is_none_or(|when| when.as_str().trim() == "true")
            && (line.random_group.is_none() || line.random_group.as_deref() != speech.random_group)
    };
    let Some(position) = instead.iter().position(is_always_said) else { return };
    let hidden = if position + 1 < instead.len() && instead[position].random_group.is_none() {
        "the main line and the alternatives after this one are"
    } else {
        "the main line is"
    };
    let message =
        format!("this `instead` line has no condition, so {hidden} never said; give it a `when`");
    check.fault_at(ProblemCode::HiddenLine, &Path::item(&instead[position].id), message);
}

fn has_valid_span(
    scene: &Scene,
    phases: &HashMap<&str, usize>,
    action: &Action,
    first: usize,
    check: &mut Check<'_>,
) -> bool {
    let Some(through) = action.through() else { return true };
    // A missing phase is reported with all other missing references.
    let Some(symbol) = check.scope.resolve(PhaseId::KINDS, through.as_str()) else { return false };
    let (path, (file, last)) = (Path::item(action.id()).field(Action::THROUGH), symbol.split());
    if file != Some(check.source.path.id()) {
        let message = "an action can last only through a phase of its own scene";
        check.fault_at(ProblemCode::OutOfRange, &path, message);
    } else if phases.get(last).is_some_and(|last| *last < first) {
        let (last, first) = (check.name(last), check.name(scene.phases[first].id.as_str()));
        let message = format!(
            "this action begins in {first}, so it cannot last through {last}, which comes earlier"
        );
        check.fault_at(ProblemCode::BackwardSpan, &path, message);
    } else {
        return true;
    }
    false
}

fn action_values(action: &Action, check: &mut Check<'_>) {
    let path = Path::item(action.id());
    if let Some(speech) = action.speech() {
        hidden_lines(speech, check);
        if speech.repeat.is_some_and(|(least, most)| least > most) {
            let message = "write the shortest pause first, and then the longest";
            check.fault_at(ProblemCode::OutOfRange, &path.field(Action::REPEAT), message);
        }
    }
    if let Some(package) = action.package() {
        values::package(package, &path, check);
    }
}

/// `running` holds the earlier packages of the same role, and gains this one.
fn overlapping_packages<'a>(
    running: &mut Vec<Spanning<'a>>,
    (action, span): Spanning<'a>,
    check: &mut Check<'_>,
) {
    while running.pop_if(|(_, other)| other.end() < span.start()).is_some() {}
    let is_rival = |(other, other_span): &&Spanning<'_>| {
        // Two packages that both have a condition may be alternatives.
        other_span.contains(span.start()) && (other.when().is_none() || action.when().is_none())
    };
    if let (Some((rival, _)), Some(role)) = (running.iter().find(is_rival), action.role()) {
        let (role, rival) = (check.name(role.as_str()), check.name(rival.id().as_str()));
        let message = format!("{role} has two packages at once: this one interrupts {rival}");
        check.fault_at(ProblemCode::TwoPackages, &Path::item(action.id()), message);
    }
    running.push((action, span));
}

/// Checks that one phase can end, and that it ends as its author meant.
struct Ending<'a> {
    scene: &'a Scene,
    phases: &'a HashMap<&'a str, usize>,
    spans: &'a HashMap<&'a str, Spanning<'a>>,
    phase: usize,
    /// The scene has a `Goto`, so a later phase may have played already.
    has_gotos: bool,
}

impl Ending<'_> {
    fn check(&self, awaited: &[&Action], check: &mut Check<'_>) {
        let phase = &self.scene.phases[self.phase];
        let (name, ends) =
            (check.name(phase.id.as_str()), Path::item(&phase.id).field(Phase::ENDS));
        let can_hold = |condition: &Condition| {
            let known = |term: &Term| self.known(term, check.source.path.id());
            check.term(condition).and_then(|term| constant::truth(term, &known)) != Some(false)
        };
        match &phase.ends {
            Ends::When(condition) if !can_hold(condition) => {
                let message =
                    format!("{name} can never end: `{condition}` cannot be true while it plays");
                check.fault_at(ProblemCode::EndlessPhase, &ends, message);
            }
            Ends::When(_) => {}
            Ends::ActionsDoneOr(_) if awaited.is_empty() => {
                let message = format!(
                    "{name} has no action to wait for, so it ends at once; to wait for the condition, use `When`"
                );
                check.fault_at(ProblemCode::NothingToWaitFor, &ends, message);
            }
            Ends::ActionsDoneOr(condition) if can_hold(condition) => {}
            Ends::ActionsDone | Ends::ActionsDoneOr(_) => {
                if let Some(action) = awaited.iter().find(|action| !action.can_complete()) {
                    let message = format!(
                        "{name} can never end: it waits for {}, whose package is never done; make \
                         that a background action, or end the phase by a condition",
                        check.name(action.id().as_str())
                    );
                    check.fault_at(ProblemCode::EndlessPhase, &Path::item(action.id()), message);
                }
            }
        }
    }

    /// The value that a question has all through this phase. `None` means that it depends on the run.
    fn known(&self, term: &Term, scene: &str) -> Option<Constant> {
        let TermKind::Ask(question, arguments) = &term.meaning else { return None };
        let TermKind::Named(symbol) = &arguments.first()?.meaning else { return None };
        let (file, item) = symbol.split();
        (file.unwrap_or(item) == scene).then(|| self.answer(*question, item))?.map(Constant::Flag)
    }

    /// The answer to a question about this very scene, or about one of its items.
    fn answer(&self, question: Question, item: &str) -> Option<bool> {
        match question {
            Question::Playing => Some(true),
            Question::Finished | Question::Waiting => Some(false),
            Question::InPhase => Some(*self.phases.get(item)? == self.phase),
            Question::Done => {
                let (action, span) = self.spans.get(item)?;
                let is_endless =
                    span.contains(&self.phase) && !action.can_complete() && action.when().is_none();
                ((*span.start() > self.phase && !self.has_gotos) || is_endless).then_some(false)
            }
            _ => None,
        }
    }
}
