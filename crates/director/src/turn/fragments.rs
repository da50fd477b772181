//! Runs statements. Assignments and what concerns the world act at once; scene, quest and
//! cutscene commands wait for the end of the fragment.

use greenroom_model::definitions::StoryEvent;
use greenroom_model::language::Command;
use greenroom_model::units::Degrees;

use super::{Request, Turn};
use crate::evaluate::Context;
use crate::handles::ActorIx;
use crate::program::{Instruction, Subject};
use crate::stage::{Directive, Place};
use crate::state::RunKey;
use crate::{Datum, Event, Mishap, Pair};

impl Turn<'_> {
    /// A statement that fails is an `error` event, and the next one runs.
    pub(super) fn execute(&mut self, block: &[Instruction], context: &Context) {
        for instruction in block {
            if let Err(mishap) = self.instruction(instruction, context) {
                self.fail(&mishap, context.instance);
            }
        }
    }

    /// Runs a scene's own fragment in the middle of a step that may be another's.
    pub(super) fn execute_as(&mut self, key: RunKey, block: &[Instruction]) {
        let other = self.acting.replace(key.scene);
        self.execute(block, &self.context(key));
        self.acting = other;
    }

    fn instruction(&mut self, instruction: &Instruction, context: &Context) -> Result<(), Mishap> {
        let value = |expression| self.reader().value(expression, context);
        match instruction {
            Instruction::Assign(variable, new) => {
                let new = value(new)?;
                if new != self.state.variables[*variable] {
                    self.state.variables[*variable] = new;
                    self.state.changes.insert(Subject::Variable(*variable));
                }
            }
            Instruction::If(test, then, otherwise) => {
                let branch = if value(test)?.is_true() { then } else { otherwise };
                self.execute(branch, context);
            }
            Instruction::Do(command, arguments) => {
                let arguments = arguments.iter().map(value).collect::<Result<Vec<_>, _>>()?;
                let outcome = self.obey(*command, &arguments, context);
                outcome.map_err(|mishap| mishap.during(command.signature().name))?;
            }
            Instruction::Broken(mishap) => return Err(mishap.clone()),
        }
        Ok(())
    }

    fn obey(
        &mut self,
        command: Command,
        arguments: &[Datum],
        context: &Context,
    ) -> Result<(), Mishap> {
        let plain = |datum: &Datum| datum.plain(self.program);
        match (command, arguments) {
            (Command::Print, [value]) => {
                self.emit(Event::Print { value: plain(value) }, context.instance)
            }
            (Command::Signal, [Datum::Text(name), values @ ..]) => {
                let event = Event::Signal {
                    name: name.clone(),
                    values: values.iter().map(plain).collect(),
                };
                self.emit(event, context.instance);
            }
            (Command::SetStage, &[Datum::Quest(quest), Datum::Number(number)]) => {
                let request = Request::SetStage(quest, self.stage_numbered(quest, number)?);
                self.request(request, command.signature().name, context.instance);
            }
            (Command::ComplexScene, &[Datum::Flag(on)]) => self.state.story.is_complex_scene = on,
            (Command::Talk, &[Datum::Place(Place::Actor(actor))]) if self.refuses_talk(actor) => {}
            _ => {
                if let Some(request) = request(command, arguments) {
                    self.request(request, command.signature().name, context.instance);
                } else if let Some(directive) = directive(command, arguments) {
                    self.stage.perform(&directive)?;
                }
            }
        }
        Ok(())
    }

    fn refuses_talk(&mut self, actor: ActorIx) -> bool {
        let Some(&key) = self.state.holders.get(&actor) else { return false };
        let role = self.run(key).cast.position(|member| *member == Some(actor));
        let refuses = role.is_some_and(|role| self.scene(key).cast[role].flags.no_player_talk);
        if refuses {
            let actor = self.program.names.actors.id(actor).clone();
            self.announce(key, |scene| Event::TalkRefused { scene, actor });
        }
        refuses
    }
}

fn request(command: Command, arguments: &[Datum]) -> Option<Request> {
    Some(match (command, arguments) {
        (Command::StartScene, &[Datum::Scene(scene)]) => {
            Request::StartScene { scene, force: false }
        }
        (Command::ForceScene, &[Datum::Scene(scene)]) => Request::StartScene { scene, force: true },
        (Command::StopScene, &[Datum::Scene(scene)]) => Request::StopScene(scene),
        (Command::JumpTo, &[Datum::Phase(scene, phase)]) => Request::JumpTo(scene, phase),
        (Command::StartQuest, &[Datum::Quest(quest)]) => Request::StartQuest(quest),
        (Command::PlayCutscene, &[Datum::Cutscene(cutscene)]) => Request::PlayCutscene(cutscene),
        (Command::SkipCutscene, []) => Request::SkipCutscene,
        (Command::StopQuest, &[Datum::Quest(quest)]) => Request::StopQuest(quest),
        (
            Command::Converse | Command::Greet,
            &[Datum::Place(Place::Actor(initiator)), Datum::Place(Place::Actor(target))],
        ) => {
            let event =
                if command == Command::Greet { StoryEvent::Hello } else { StoryEvent::Dialogue };
            Request::Send(event, Pair { initiator, target })
        }
        _ => return None,
    })
}

/// `None` if an argument is an empty role: a command about nobody does nothing.
fn directive(command: Command, arguments: &[Datum]) -> Option<Directive> {
    use Datum::{Character, Door, Flag, Level, Number};
    let (actor, rest) = match (command, arguments) {
        (Command::EndTalk, []) => return Some(Directive::EndTalk),
        (Command::SetClock, &[Number(hour)]) => return Some(Directive::SetClock { hour }),
        (
            Command::Spawn,
            &[
                Character(character),
                Datum::Place(Place::Marker(at)),
                Datum::Place(Place::Actor(actor)),
            ],
        ) => {
            return Some(Directive::Spawn { actor, character, at });
        }
        (_, [Datum::Place(Place::Actor(actor)), rest @ ..]) => (*actor, rest),
        _ => return None,
    };
    Some(match (command, rest) {
        (Command::Kill, []) => Directive::Kill(actor),
        (Command::Disable, []) => Directive::SetEnabled(actor, false),
        (Command::Enable, []) => Directive::SetEnabled(actor, true),
        (Command::Teleport, &[Datum::Place(to)]) => Directive::Teleport(actor, to),
        (Command::Walk, &[Datum::Place(to)]) => Directive::Go { actor, to, run: false },
        (Command::Run, &[Datum::Place(to)]) => Directive::Go { actor, to, run: true },
        (Command::Steer, &[Number(heading), Flag(run)]) => {
            Directive::Steer { actor, heading: Degrees(heading), run }
        }
        (Command::Halt, []) => Directive::Halt(actor),
        (Command::UseDoor, &[Door(door)]) => Directive::UseDoor(actor, door),
        (Command::Sneak, &[Flag(on)]) => Directive::Sneak(actor, on),
        (Command::Talk, []) => Directive::Talk(actor),
        (Command::StartCombat, &[Datum::Place(Place::Actor(victim))]) => {
            Directive::StartCombat { attacker: actor, victim }
        }
        (Command::StopCombat, []) => Directive::StopCombat(actor),
        (Command::SetAlert, &[Level(level)]) => Directive::SetAlert(actor, level),
        (Command::ThrowDecoy, &[Datum::Place(at)]) => Directive::ThrowDecoy(actor, at),
        _ => return None,
    })
}
