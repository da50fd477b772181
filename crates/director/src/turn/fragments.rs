//! Runs statements in the order written. Only a scene's `jump_to` or `stop_scene` on itself waits
//! for the end of the fragment.

use greenroom_model::definitions::StoryEvent;
use greenroom_model::language::Command;
use greenroom_model::units::Degrees;

use super::{Job, Request, Turn};
use crate::evaluate::Context;
use crate::handles::{ActorIx, SceneIx};
use crate::program::{Dependency, Instruction};
use crate::stage::{Directive, Place};
use crate::state::RunKey;
use crate::{EvalError, Event, Pair, Value};

/// Whose statements these are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Scene(SceneIx),
    /// A stage's `on_set`, or a cutscene's `on_end`.
    Project,
    /// A cue, the console or the game.
    Outside,
}

/// A fragment that is running.
#[derive(Clone, Debug)]
pub(super) struct Fragment {
    pub context: Context,
    pub origin: Origin,
    /// The height of the job stack when the fragment started. A job put there runs as it ends.
    pub base: usize,
}

impl<'a> Turn<'a> {
    /// Queues a fragment, to run after the present step.
    pub(super) fn execute(&mut self, block: &'a [Instruction], context: Context, origin: Origin) {
        if !block.is_empty() {
            self.queue(Job::Fragment(block, context, origin));
        }
    }

    /// Queues a scene's own fragment, in a step that may be another scene's.
    pub(super) fn execute_as(&mut self, key: RunKey, block: &'a [Instruction]) {
        let other = self.acting.replace(key.scene);
        self.execute(block, self.context(key), Origin::Scene(key.scene));
        self.acting = other;
    }

    /// Stops at a statement that sets off jobs, and queues the rest behind those jobs. A statement
    /// that fails is an `error` event, and the next one runs.
    pub(super) fn run_statements(&mut self, mut block: &'a [Instruction], fragment: Fragment) {
        while let Some(instruction) = block.split_off_first() {
            if let Err(error) = self.instruction(instruction, &fragment) {
                self.fail(&error, fragment.context.instance);
            }
            if !self.queued.is_empty() {
                return self.queue(Job::Statements(block, fragment));
            }
        }
    }

    fn instruction(
        &mut self,
        instruction: &'a Instruction,
        fragment: &Fragment,
    ) -> Result<(), EvalError> {
        let value = |expression| self.reader().value(expression, &fragment.context);
        match instruction {
            Instruction::Assign(variable, new) => {
                let new = value(new)?;
                if new != self.state.variables[*variable] {
                    self.state.variables[*variable] = new;
                    self.state.changes.insert(Dependency::Variable(*variable));
                }
            }
            Instruction::If(test, then, otherwise) => {
                let branch = if value(test)?.is_true() { then } else { otherwise };
                self.queue(Job::Statements(branch, fragment.clone()));
            }
            Instruction::Do(command, arguments) => {
                let arguments = arguments.iter().map(value).collect::<Result<Vec<_>, _>>()?;
                let outcome = self.execute_command(*command, &arguments, fragment);
                outcome.map_err(|error| error.during(command.signature().name))?;
            }
            Instruction::Broken(error) => return Err(error.clone()),
        }
        Ok(())
    }

    fn execute_command(
        &mut self,
        command: Command,
        arguments: &[Value],
        fragment: &Fragment,
    ) -> Result<(), EvalError> {
        let context = &fragment.context;
        let plain = |value: &Value| value.to_portable(self.program);
        match (command, arguments) {
            (Command::Print, [value]) => {
                self.emit(Event::Print { value: plain(value) }, context.instance)
            }
            (Command::Signal, [Value::Text(name), values @ ..]) => {
                let event = Event::Signal {
                    name: name.clone(),
                    values: values.iter().map(plain).collect(),
                };
                self.emit(event, context.instance);
            }
            (Command::SetStage, &[Value::Quest(quest), Value::Number(number)]) => {
                let request = Request::SetStage(quest, self.stage_numbered(quest, number)?);
                self.request(request, command.signature().name, context.instance);
            }
            (Command::ComplexScene, &[Value::Flag(on)]) => self.state.story.is_complex_scene = on,
            (Command::Talk, &[Value::Place(Place::Actor(actor))]) if self.refuses_talk(actor) => {}
            _ => {
                if let Some(request) = request(command, arguments, fragment.origin) {
                    let (name, inside) = (command.signature().name, context.instance);
                    let job = Job::Request { request, name, inside };
                    if self.waits_for_the_end(request, fragment) {
                        self.stack.insert(fragment.base, (job, self.acting));
                    } else {
                        self.queue(job);
                    }
                } else if let Some(directive) = directive(command, arguments) {
                    self.perform(&directive, self.acting)?;
                }
            }
        }
        Ok(())
    }

    /// A start that follows a scene's stop of itself waits too, so that the pair restarts it.
    fn waits_for_the_end(&self, request: Request, fragment: &Fragment) -> bool {
        let Origin::Scene(own) = fragment.origin else { return false };
        let stops = |(job, _): &(Job<'_>, _)| matches!(job, Job::Request { request, .. } if *request == Request::StopScene(own));
        match request {
            Request::JumpTo(scene, _) | Request::StopScene(scene) => scene == own,
            Request::StartScene { scene, .. } => {
                scene == own && self.stack[fragment.base..].iter().any(stops)
            }
            _ => false,
        }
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

fn request(command: Command, arguments: &[Value], origin: Origin) -> Option<Request> {
    Some(match (command, arguments) {
        (Command::StartScene, &[Value::Scene(scene)]) => {
            Request::StartScene { scene, force: false }
        }
        (Command::ForceScene, &[Value::Scene(scene)]) => Request::StartScene { scene, force: true },
        (Command::StopScene, &[Value::Scene(scene)]) => Request::StopScene(scene),
        (Command::JumpTo, &[Value::Phase(scene, phase)]) => Request::JumpTo(scene, phase),
        (Command::StartQuest, &[Value::Quest(quest)]) => Request::StartQuest(quest),
        (Command::PlayCutscene, &[Value::Cutscene(cutscene)]) => {
            Request::PlayCutscene { cutscene, may_wait: origin != Origin::Outside }
        }
        (Command::SkipCutscene, []) => Request::SkipCutscene,
        (Command::StopQuest, &[Value::Quest(quest)]) => Request::StopQuest(quest),
        (
            Command::Converse | Command::Greet,
            &[Value::Place(Place::Actor(initiator)), Value::Place(Place::Actor(target))],
        ) => {
            let event =
                if command == Command::Greet { StoryEvent::Hello } else { StoryEvent::Dialogue };
            Request::Send(event, Pair { initiator, target })
        }
        _ => return None,
    })
}

/// `None` if an argument is an empty role: a command about nobody does nothing.
fn directive(command: Command, arguments: &[Value]) -> Option<Directive> {
    use Value::{Character, Door, Flag, Level, Number};
    let (actor, rest) = match (command, arguments) {
        (Command::EndTalk, []) => return Some(Directive::EndTalk),
        (Command::SetClock, &[Number(hour)]) => return Some(Directive::SetClock { hour }),
        (
            Command::Spawn,
            &[
                Character(character),
                Value::Place(Place::Marker(at)),
                Value::Place(Place::Actor(actor)),
            ],
        ) => {
            return Some(Directive::Spawn { actor, character, at });
        }
        (_, [Value::Place(Place::Actor(actor)), rest @ ..]) => (*actor, rest),
        _ => return None,
    };
    Some(match (command, rest) {
        (Command::Kill, []) => Directive::Kill(actor),
        (Command::Disable, []) => Directive::SetEnabled(actor, false),
        (Command::Enable, []) => Directive::SetEnabled(actor, true),
        (Command::Teleport, &[Value::Place(to)]) => Directive::Teleport(actor, to),
        (Command::Walk, &[Value::Place(to)]) => Directive::Go { actor, to, run: false },
        (Command::Run, &[Value::Place(to)]) => Directive::Go { actor, to, run: true },
        (Command::Steer, &[Number(heading), Flag(run)]) => {
            Directive::Steer { actor, heading: Degrees(heading), run }
        }
        (Command::Halt, []) => Directive::Halt(actor),
        (Command::UseDoor, &[Door(door)]) => Directive::UseDoor(actor, door),
        (Command::Sneak, &[Flag(on)]) => Directive::Sneak(actor, on),
        (Command::Talk, []) => Directive::Talk(actor),
        (Command::StartCombat, &[Value::Place(Place::Actor(victim))]) => {
            Directive::StartCombat { attacker: actor, victim }
        }
        (Command::StopCombat, []) => Directive::StopCombat(actor),
        (Command::SetAlert, &[Level(level)]) => Directive::SetAlert(actor, level),
        (Command::ThrowDecoy, &[Value::Place(at)]) => Directive::ThrowDecoy(actor, at),
        _ => return None,
    })
}
