//! Turns fragments into steps.

use greenroom_model::definitions::{Actor, Scene, Variable};
use greenroom_model::language::{Command, Operator, Question, Statement, Term, TermKind};
use greenroom_model::text::Fragment;
use greenroom_model::{FileKind, Kind, ProjectFile, Symbol};

use super::builder::Builder;
use super::terms::{ask, named, source, symbol_of, variable_of};
use super::{Cause, Id, Label, Need, StepIx};
use crate::previews;
use crate::quest::facts::{Change, Test};
use crate::terms::constant;

impl Builder<'_> {
    pub fn fragment(&mut self, from: StepIx, file: &ProjectFile, fragment: Option<&Fragment>) {
        self.block(from, fragment.and_then(|text| file.fragment(text)).unwrap_or_default(), &[]);
    }

    /// `arguments` are the values of the parameters, if the block is a command's preview.
    fn block(&mut self, from: StepIx, block: &[Statement], arguments: &[Term]) {
        for statement in block {
            let terms = statement.terms().iter().map(|term| self.resolved(term, arguments));
            let terms = Vec::from_iter(terms);
            match statement {
                Statement::If(_, then, otherwise) => {
                    let owner = self.owner_mut().symbol.clone();
                    let test = self.test(&terms[0]);
                    let guard =
                        self.guard(from, test, Need::Condition(owner, source(&terms[0]).into()));
                    self.block(guard, then, arguments);
                    let other = self.or_else(guard);
                    self.block(other, otherwise, arguments);
                }
                Statement::Assign(variable, _) => self.assign(from, variable, &terms[0]),
                Statement::DoInGame(function, _) => {
                    self.block(from, previews::of_command(function, self.project), &terms);
                }
                Statement::Do(command, _) => self.command(from, *command, &terms),
            }
        }
    }

    fn assign(&mut self, from: StepIx, variable: &Symbol, value: &Term) {
        let Some(fact) = self.value_fact(&named(variable.clone())) else { return };
        let is_own = |side: &Term| variable_of(side) == Some(variable);
        let increment = match (&value.meaning, value.parts()) {
            (TermKind::Binary(Operator::Add, _), [own, other] | [other, own]) if is_own(own) => {
                constant(other)
            }
            (TermKind::Binary(Operator::Subtract, _), [own, other]) if is_own(own) => {
                constant(other).map(|number| -number)
            }
            _ => None,
        };
        let is_a_flag = self.project.manifest().is_some_and(|manifest| {
            let start = manifest.variables.get(&*variable.id);
            matches!(start, Some(Variable::Flag(_)))
        });
        self.increments += increment.unwrap_or(0.0).abs();
        let change = match (self.number_of(value), increment) {
            (Some(number), _) => Change::To(number),
            (None, Some(increment)) if increment < 0.0 => Change::Down,
            (None, Some(_)) => Change::Up,
            (None, None) if is_a_flag => Change::From(self.test(value).facts()),
            (None, None) => Change::From(self.facts_in(value)),
        };
        self.write(from, fact, change);
    }

    fn command(&mut self, from: StepIx, command: Command, arguments: &[Term]) {
        let things = Vec::from_iter(arguments.iter().filter_map(symbol_of).cloned());
        let actors = things.iter().filter(|thing| thing.kind == Kind::Actor);
        let actors = Vec::from_iter(actors.map(|actor| actor.id.clone()));
        let first = arguments.first().and_then(symbol_of);
        let id = first.map(|thing| thing.id.clone()).unwrap_or_default();
        let (scene, item) = first.map(Symbol::split).unwrap_or_default();
        let scene = Id::from(scene.unwrap_or_default());
        match command {
            Command::StartScene => self.lead_to(from, Label::StartScene(id)),
            Command::ForceScene => {
                for actor in self.cast_of(&id).into_iter().filter(|it| &**it != Actor::PLAYER) {
                    self.note(from, "disturbed", &actor);
                }
                self.lead_to(from, Label::StartScene(id));
            }
            Command::StopScene => self.note(from, "stopped", &id),
            Command::JumpTo => {
                self.note(from, "stopped", &scene);
                let definition = self.project.definition::<Scene>(&scene);
                if let Some(phase) = definition.and_then(|own| own.phase_index(item)) {
                    self.lead_to(from, Label::Entered(scene, phase));
                }
            }
            Command::Choose => {
                self.note(from, "stopped", &scene);
                self.lead_to(from, Label::Pick(scene, item.into()));
            }
            Command::StartQuest => self.lead_to(from, Label::StartQuest(id)),
            Command::StopQuest => self.stop_quest(from, &id),
            Command::SetStage => {
                let wanted = arguments.get(1).and_then(constant);
                let from = match arguments.get(1).filter(|_| wanted.is_none()) {
                    Some(number) => {
                        let test = Test::Unknown(self.facts_in(number));
                        self.guard(from, test, Need::Other)
                    }
                    None => from,
                };
                for number in self.stage_numbers(&id) {
                    if wanted.is_none_or(|wanted| wanted == f64::from(number)) {
                        self.lead_to(from, Label::Stage(id.clone(), number));
                    }
                }
            }
            Command::PlayCutscene => self.lead_to(from, Label::StartCutscene(id)),
            Command::Signal => {
                if let Some(TermKind::Text(name)) = arguments.first().map(|name| &name.meaning) {
                    self.lead_to(from, Label::Event(Cause::Signal(name.clone())));
                }
            }
            Command::Interact if first.is_some_and(|thing| thing.kind == Kind::Door) => {
                self.lead_to(from, Label::Event(Cause::Unlock(id)));
            }
            Command::Lock | Command::Unlock => {
                let is_locked = command == Command::Lock;
                self.set_flag(from, Question::Locked, &arguments[..1], is_locked);
            }
            Command::SetLight => {
                let Some(fact) = self.value_fact(&ask(Question::Lit, arguments[..1].to_vec()))
                else {
                    return;
                };
                let change = match self.number_of(&arguments[1]) {
                    Some(number) => Change::To(number),
                    None => Change::From(self.test(&arguments[1]).facts()),
                };
                self.write(from, fact, change);
            }
            Command::Investigate => {
                self.note(from, "orders", &id);
                self.note(from, "disturbed", &id);
            }
            Command::Talk | Command::Interact => {
                self.lead_to(from, Label::Event(Cause::Talk(id.clone())));
                self.lead_to(from, Label::Event(Cause::Use(id)));
            }
            Command::Converse | Command::Greet => self.lead_to(from, Label::MeetingByCommand),
            Command::Kill => self.set_flag(from, Question::Dead, &arguments[..1], true),
            Command::Disable | Command::Enable => {
                let is_disabled = command == Command::Disable;
                self.set_flag(from, Question::Disabled, &arguments[..1], is_disabled);
            }
            Command::Spawn => {
                self.set_flag(from, Question::Dead, &arguments[2..], false);
                self.set_flag(from, Question::Disabled, &arguments[2..], false);
                actors.iter().for_each(|actor| self.displace(from, actor));
            }
            Command::Teleport | Command::UseDoor => {
                actors.iter().take(1).for_each(|actor| self.displace(from, actor));
            }
            Command::Walk | Command::Run | Command::Steer | Command::Halt | Command::Sneak => {
                self.note(from, "orders", &id);
            }
            Command::StartCombat
            | Command::StopCombat
            | Command::SetAlert
            | Command::ThrowDecoy => {
                for actor in actors.iter().filter(|actor| &***actor != Actor::PLAYER) {
                    self.note(from, "orders", actor);
                    self.note(from, "disturbed", actor);
                }
            }
            // The player, the game or the world can do each of these at any time anyway.
            Command::SkipLine
            | Command::SkipCutscene
            | Command::EndTalk
            | Command::SetClock
            | Command::SetAnswer
            | Command::ComplexScene
            | Command::Print => {}
        }
    }

    /// Writes a fact that has no value.
    pub fn note(&mut self, from: StepIx, what: &str, id: &str) {
        let fact = self.link_fact(what, id);
        self.touch(from, fact);
    }

    /// Notes that an actor is put somewhere that it may not have been able to walk to.
    pub fn displace(&mut self, from: StepIx, actor: &Id) {
        self.note(from, "orders", actor);
        let area = self.area(actor);
        self.touch(from, area);
    }

    pub fn set_flag(&mut self, from: StepIx, question: Question, thing: &[Term], to: bool) {
        if let Some(fact) = self.value_fact(&ask(question, thing.to_vec())) {
            self.write(from, fact, Change::To(f64::from(to)));
        }
    }

    pub fn stop_quest(&mut self, from: StepIx, quest: &str) {
        let running = self.asked(Question::Running, Symbol::file(FileKind::Quest, quest));
        self.write(from, running, Change::To(0.0));
    }
}
