//! Checks a scene's choices and jumps.

use greenroom_document::Path;

use super::Check;
use super::constant::{self, Constant};
use crate::definitions::{Action, Choice, ChoiceOption, Next, Phase, Scene};
use crate::ids::{OptionId, PhaseId};
use crate::language::{Question, Term, TermKind};
use crate::{Destination, Kind, ProblemCode, Symbol};

pub(super) fn check(scene: &Scene, check: &mut Check<'_>) {
    for phase in &scene.phases {
        let choices = phase.actions.iter().filter_map(|action| Some((action, action.choice()?)));
        for (position, (action, choice)) in choices.enumerate() {
            if position > 0 {
                let message = "a phase has at most one choice; move this one to a phase of its own";
                check.fault_at(ProblemCode::OutOfRange, &Path::item(choice.id), message);
            }
            timing(action, choice, check);
            options(choice, check);
        }
    }
    // A jump to nowhere would make the phase that it was meant for look unreachable too.
    if are_gotos_valid(scene, check) {
        unreachable_phases(scene, check);
    }
}

fn timing(action: &Action, choice: Choice<'_>, check: &mut Check<'_>) {
    let field = |name| Path::item(choice.id).field(name);
    let unfit =
        [(Action::THROUGH, action.through().is_some()), (Action::BACKGROUND, *action.background())];
    for (name, _) in unfit.into_iter().filter(|(_, is_set)| *is_set) {
        let message =
            format!("a choice holds its own phase until the player picks; remove `{name}`");
        check.fault_at(ProblemCode::OutOfRange, &field(name), message);
    }
    let default = choice.default.and_then(|id| check.scope.resolve(OptionId::KINDS, id.as_str()));
    let Some(default) = default else { return };
    if default.split().0 != Some(check.source.path.id()) || choice.default_option().is_none() {
        let message = "the default must be one of this choice's own options";
        check.fault_at(ProblemCode::OutOfRange, &field(Action::DEFAULT), message);
    } else if choice.seconds.is_none() {
        let message =
            "the default is never picked, since the choice has no time limit in `seconds`";
        check.fault_at(ProblemCode::NoEffect, &field(Action::DEFAULT), message);
    }
}

fn options(choice: Choice<'_>, check: &mut Check<'_>) {
    let never = Vec::from_iter(choice.options.iter().filter(|it| is_never_available(it, check)));
    if never.len() == choice.options.len() {
        let cause = if never.is_empty() {
            "has no options"
        } else {
            "has no option that can ever be available"
        };
        let message = format!("this choice {cause}, so the player is never asked");
        check.fault_at(ProblemCode::NeverAvailable, &Path::item(choice.id), message);
    } else {
        // A greyed-out option that can never be picked may be there for the player to see.
        for option in never.into_iter().filter(|option| !option.show_unavailable) {
            let message = "this condition can never be true, so the player never sees the option";
            let path = Path::item(&option.id).field(ChoiceOption::WHEN);
            check.fault_at(ProblemCode::NeverAvailable, &path, message);
        }
    }
    if let Some(spoken) =
        choice.options.iter().find(|option| option.spoken && choice.role.is_none())
    {
        let message = "nobody says this option, since its choice has no `role`";
        check.fault_at(
            ProblemCode::NoEffect,
            &Path::item(&spoken.id).field(ChoiceOption::SPOKEN),
            message,
        );
    }
}

fn is_never_available(option: &ChoiceOption, check: &Check<'_>) -> bool {
    let own = Symbol::item(Kind::Option, check.source.path.id(), option.id.as_str());
    // An option must be available before it has ever been picked.
    let known = |term: &Term| {
        let TermKind::Ask(Question::TimesChosen, arguments) = &term.meaning else { return None };
        let is_own = matches!(&arguments.first()?.meaning, TermKind::Named(named) if *named == own);
        is_own.then_some(Constant::Number(0.0))
    };
    let term = option.when.as_ref().and_then(|when| check.term(when));
    term.and_then(|term| constant::truth(term, &known)) == Some(false)
}

fn are_gotos_valid(scene: &Scene, check: &mut Check<'_>) -> bool {
    let mut are_valid = true;
    for (owner, next) in scene.nexts() {
        let Next::Goto(target) = next else { continue };
        let target = check.scope.resolve(PhaseId::KINDS, target.as_str());
        let is_own = |target: &Symbol| target.split().0 == Some(check.source.path.id());
        are_valid &= target.as_ref().is_some_and(is_own);
        // A missing phase is reported with all other missing references.
        if target.is_some_and(|target| !is_own(&target)) {
            let message =
                "`Goto` goes to a phase of its own scene; to start another scene, use `Play`";
            check.fault_at(ProblemCode::OutOfRange, &Path::item(owner).field(Phase::NEXT), message);
        }
    }
    are_valid
}

fn unreachable_phases(scene: &Scene, check: &mut Check<'_>) {
    if scene.nexts().all(|(_, next)| *next == Next::Following) {
        return;
    }
    let (project, id) = (check.scope.project(), check.source.path.id());
    let Some(file) = project.file(&check.source.path) else { return };
    let mut is_reached = vec![false; scene.phases.len()];
    let reach = |is_reached: &mut Vec<bool>, start: usize| {
        let mut pending = vec![start];
        while let Some(phase) = pending.pop() {
            if !std::mem::replace(&mut is_reached[phase], true) {
                pending.extend(scene.successors(file, phase).filter_map(|successor| {
                    if let Destination::Phase(next) = successor.to { Some(next) } else { None }
                }));
            }
        }
    };
    reach(&mut is_reached, 0);
    // Any fragment in the project may jump into the scene, but most scenes need no such search.
    let files = is_reached.contains(&false).then(|| project.files()).into_iter().flatten();
    for other in files {
        let is_own = other.is_same(file);
        let targets = other.source.jump_targets.iter();
        let targets =
            targets.filter(|it| it.split_once('.').map_or(is_own, |(scene, _)| scene == id));
        for target in targets.filter_map(|target| scene.phase_index(target)) {
            reach(&mut is_reached, target);
        }
    }
    for (phase, _) in scene.phases.iter().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
        let name = check.name(phase.id.as_str());
        let message = format!(
            "nothing leads to {name}, so it never plays; give a phase or an option a `Goto` to it"
        );
        check.fault_at(ProblemCode::UnreachablePhase, &Path::item(&phase.id), message);
    }
}
