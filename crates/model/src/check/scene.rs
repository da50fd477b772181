//! The mistakes that make a scene hang, or play otherwise than it reads.

use std::ops::RangeInclusive;

use greenroom_document::Path;

use super::{Check, values};
use crate::ProblemCode;
use crate::definitions::{Action, Ends, Fill, Quest, Role, Scene};
use crate::language::{Code, Meaning, Operator, Question, Term};
use crate::schema::CodeKind;
use crate::text::Condition;

type Spanning<'a> = (&'a Action, RangeInclusive<usize>);

pub(super) fn check(scene: &Scene, check: &mut Check<'_>) {
    let spans: Vec<_> = scene.spans().collect();
    quest_flags(scene, check);
    casting(scene, check);
    for (position, (action, span)) in spans.iter().enumerate() {
        action_values(scene, action, *span.start(), check);
        rival_packages(&spans[..position], action, span, check);
    }
    for phase in 0..scene.phases.len() {
        Ending { scene, spans: &spans, phase }.check(check);
    }
}

fn quest_flags(scene: &Scene, check: &mut Check<'_>) {
    let flags = [
        ("begin_on_quest_start", scene.begin_on_quest_start),
        ("end_quest_on_end", scene.end_quest_on_end),
    ];
    for (flag, _) in flags.into_iter().filter(|(_, on)| *on && scene.quest.is_none()) {
        let message = format!("`{flag}` does nothing, since the scene has no quest");
        check.fault_at(ProblemCode::NoEffect, &Path::root().field(flag), message);
    }
}

fn casting(scene: &Scene, check: &mut Check<'_>) {
    let project = check.scope.project();
    let quest = scene.quest.as_ref().and_then(|id| project.definition::<Quest>(id.as_str()));
    let player_of = |role: &Role| match (&role.actor, &role.alias) {
        (Some(actor), _) => Some(Fill::Actor(actor.clone())),
        (_, id) => {
            Some(quest?.aliases.iter().find(|alias| Some(&alias.id) == id.as_ref())?.fill.clone())
        }
    };
    let players: Vec<_> = scene.cast.iter().map(player_of).collect();
    for (position, (role, player)) in scene.cast.iter().zip(&players).enumerate() {
        let path = Path::item(&role.id).field(if role.alias.is_some() { "alias" } else { "actor" });
        if role.actor.is_some() && role.alias.is_some() {
            check.fault_at(
                ProblemCode::OutOfRange,
                &path,
                "a role has an actor or an alias, not both",
            );
        } else if let Some(fill) = player
            && let Some(earlier) = players[..position].iter().position(|other| other == player)
        {
            let who = match fill {
                Fill::Actor(actor) => format!("`{actor}`"),
                Fill::Initiator => "the initiator".to_owned(),
                Fill::Target => "the target".to_owned(),
            };
            let other = check.name(scene.cast[earlier].id.as_str());
            let message =
                format!("{who} already plays {other}, and one actor cannot play two roles");
            check.fault_at(ProblemCode::DoubleCasting, &path, message);
        }
    }
}

fn action_values(scene: &Scene, action: &Action, phase: usize, check: &mut Check<'_>) {
    let path = Path::item(action.id());
    if let Some(through) = action.through() {
        let is_foreign = through
            .as_str()
            .split_once('.')
            .is_some_and(|(scene, _)| scene != check.source.path.id());
        if is_foreign {
            let message = "an action can last only through a phase of its own scene";
            check.fault_at(ProblemCode::OutOfRange, &path.field("through"), message);
        } else if scene.phase_index(through.as_str()).is_some_and(|last| last < phase) {
            let (last, first) =
                (check.name(through.as_str()), check.name(scene.phases[phase].id.as_str()));
            let message =
                format!("this span runs backwards: {last} comes before {first}, where it begins");
            check.fault_at(ProblemCode::BackwardSpan, &path.field("through"), message);
        }
    }
    match action {
        Action::Dialogue { repeat: Some((least, most)), .. } if least > most => {
            let message = "the shortest pause comes first, and then the longest";
            check.fault_at(ProblemCode::OutOfRange, &path.field("repeat"), message);
        }
        Action::Package { package, .. } => values::package(package, &path, check),
        _ => {}
    }
}

fn rival_packages(
    earlier: &[Spanning<'_>],
    action: &Action,
    span: &RangeInclusive<usize>,
    check: &mut Check<'_>,
) {
    let Action::Package { role, .. } = action else { return };
    let is_rival = |(other, other_span): &&Spanning<'_>| {
        // Two that both have a condition may well be alternatives.
        matches!(other, Action::Package { role: other_role, .. } if other_role == role)
            && other_span.contains(span.start())
            && (other.when().is_none() || action.when().is_none())
    };
    if let Some((rival, _)) = earlier.iter().find(is_rival) {
        let (role, rival) = (check.name(role.as_str()), check.name(rival.id().as_str()));
        let message = format!("{role} has two packages at once: this one keeps it from {rival}");
        check.fault_at(ProblemCode::TwoPackages, &Path::item(action.id()), message);
    }
}

/// Whether one phase can end, and ends as its author meant.
struct Ending<'a> {
    scene: &'a Scene,
    spans: &'a [Spanning<'a>],
    phase: usize,
}

impl Ending<'_> {
    fn check(&self, check: &mut Check<'_>) {
        let phase = &self.scene.phases[self.phase];
        let (name, ends) = (check.name(phase.id.as_str()), Path::item(&phase.id).field("ends"));
        let mut awaited = self
            .spans
            .iter()
            .filter(|(action, span)| *span.end() == self.phase && action.holds_phase());
        let can_hold = |condition: &Condition| match check
            .findings
            .code(CodeKind::Condition, condition.as_str())
        {
            Some(Code::Condition(term)) => self.truth(term, check.source.path.id()) != Some(false),
            _ => true,
        };
        match &phase.ends {
            Ends::When(condition) if !can_hold(condition) => {
                let message =
                    format!("{name} can never end: `{condition}` cannot be true while it plays");
                check.fault_at(ProblemCode::EndlessPhase, &ends, message);
            }
            Ends::When(_) => {}
            Ends::ActionsDoneOr(_) if awaited.clone().next().is_none() => {
                let message = format!(
                    "{name} has no action to wait for, so it ends at once; to wait for the condition, use `When`"
                );
                check.fault_at(ProblemCode::NothingToWaitFor, &ends, message);
            }
            Ends::ActionsDoneOr(condition) if can_hold(condition) => {}
            Ends::ActionsDone | Ends::ActionsDoneOr(_) => {
                if let Some((action, _)) = awaited.find(|(action, _)| !action.can_complete()) {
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

    /// What a condition is all through this phase, or `None` if that depends on the run.
    fn truth(&self, term: &Term, scene: &str) -> Option<bool> {
        match &term.meaning {
            Meaning::Flag(flag) => Some(*flag),
            Meaning::Not(inner) => self.truth(inner, scene).map(|truth| !truth),
            Meaning::Binary(operator @ (Operator::And | Operator::Or), sides) => {
                let decisive = *operator == Operator::Or;
                let truths = sides.each_ref().map(|side| self.truth(side, scene));
                if truths.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    truths[0].and(truths[1])
                }
            }
            Meaning::Ask(question, arguments) => {
                let Meaning::Named(symbol) = &arguments.first()?.meaning else { return None };
                let (file, item) = symbol.split();
                (file.unwrap_or(item) == scene).then(|| self.answer(*question, item))?
            }
            _ => None,
        }
    }

    /// The answer to a question about this very scene, or about one of its items.
    fn answer(&self, question: Question, item: &str) -> Option<bool> {
        match question {
            Question::Playing => Some(true),
            Question::Finished | Question::Waiting => Some(false),
            Question::InPhase => Some(self.scene.phase_index(item)? == self.phase),
            Question::Done => {
                let (action, span) =
                    self.spans.iter().find(|(action, _)| action.id().as_str() == item)?;
                let is_endless =
                    span.contains(&self.phase) && !action.can_complete() && action.when().is_none();
                (*span.start() > self.phase || is_endless).then_some(false)
            }
            _ => None,
        }
    }
}
