//! Carries out the commands of the language. The match names every command, so a command that is
//! added to the vocabulary does not compile until it is handled.

use std::sync::Arc;

use greenroom_model::definitions::StoryEvent;
use greenroom_model::language::Command;
use greenroom_model::units::Degrees;

use super::fragments::{Fragment, Origin};
use super::{Priority, Request, Turn};
use crate::arguments::{Arguments, SceneOption, ScenePhase};
use crate::evaluate::Context;
use crate::handles::FunctionIx;
use crate::program::Function;
use crate::stage::Directive;
use crate::{EvalError, Event, Pair, Value};

/// What a command does. A command about an empty role holds `None`, and does nothing.
enum Effect {
    /// Queues work for the director.
    Request(Option<Request>),
    /// Has the stage do something.
    Directive(Option<Directive>),
    /// Writes an event into the trace.
    Event(Event),
    /// The command has been carried out already.
    Done,
}

impl Turn<'_> {
    pub(super) fn execute_command(
        &mut self,
        command: Command,
        arguments: Arguments<'_>,
        fragment: &Fragment,
    ) -> Result<(), EvalError> {
        match self.effect(command, arguments, fragment)? {
            Effect::Request(Some(request)) => {
                self.request_from(fragment, request, command.signature().name)
            }
            Effect::Directive(Some(directive)) => self.perform(&directive, self.current_scene)?,
            Effect::Event(event) => self.emit(event, fragment.context.instance),
            Effect::Request(None) | Effect::Directive(None) | Effect::Done => {}
        }
        Ok(())
    }

    fn effect(
        &mut self,
        command: Command,
        arguments: Arguments<'_>,
        fragment: &Fragment,
    ) -> Result<Effect, EvalError> {
        let portable = |value: &Value| value.to_portable(self.program);
        let send =
            |event| move |(initiator, target)| Request::Send(event, Pair { initiator, target });
        Ok(match command {
            Command::StartScene => Effect::Request(
                arguments
                    .read()?
                    .map(|scene| Request::StartScene { scene, priority: Priority::InTurn }),
            ),
            Command::ForceScene => Effect::Request(
                arguments
                    .read()?
                    .map(|scene| Request::StartScene { scene, priority: Priority::Force }),
            ),
            Command::StopScene => Effect::Request(arguments.read()?.map(Request::StopScene)),
            Command::JumpTo => Effect::Request(
                arguments.read()?.map(|ScenePhase(scene, phase)| Request::JumpTo(scene, phase)),
            ),
            Command::Choose => Effect::Request(
                arguments.read()?.map(|SceneOption(scene, option)| Request::Choose(scene, option)),
            ),
            Command::SkipLine => {
                arguments
                    .read()?
                    .into_iter()
                    .for_each(|scene| self.skip_lines(scene, fragment.context.instance));
                Effect::Done
            }
            Command::Converse => Effect::Request(arguments.read()?.map(send(StoryEvent::Dialogue))),
            Command::Greet => Effect::Request(arguments.read()?.map(send(StoryEvent::Hello))),
            Command::ComplexScene => {
                self.state.story.is_complex_scene = arguments.read()? == Some(true);
                Effect::Done
            }
            Command::StartQuest => Effect::Request(arguments.read()?.map(Request::StartQuest)),
            Command::StopQuest => Effect::Request(arguments.read()?.map(Request::StopQuest)),
            Command::SetStage => {
                let (quest, number) = arguments.read()?.ok_or_else(Arguments::mismatch)?;
                Effect::Request(Some(Request::SetStage(quest, self.stage_numbered(quest, number)?)))
            }
            Command::PlayCutscene => {
                let may_wait = fragment.origin != Origin::Outside;
                Effect::Request(
                    arguments.read()?.map(|cutscene| Request::PlayCutscene { cutscene, may_wait }),
                )
            }
            Command::SkipCutscene => Effect::Request(Some(Request::SkipCutscene)),
            Command::Kill => {
                Effect::Directive(arguments.read()?.map(|actor| Directive::Kill { actor }))
            }
            Command::Disable | Command::Enable => {
                let enabled = command == Command::Enable;
                Effect::Directive(
                    arguments.read()?.map(|actor| Directive::SetEnabled { actor, enabled }),
                )
            }
            Command::Teleport => Effect::Directive(
                arguments.read()?.map(|(actor, to)| Directive::Teleport { actor, to }),
            ),
            Command::Spawn => Effect::Directive(
                arguments.read()?.map(|(character, at, actor)| Directive::Spawn {
                    actor,
                    character,
                    at,
                }),
            ),
            Command::Walk | Command::Run => {
                let run = command == Command::Run;
                Effect::Directive(arguments.read()?.map(|(actor, to)| Directive::Go {
                    actor,
                    to,
                    run,
                }))
            }
            Command::Steer => Effect::Directive(arguments.read()?.map(|(actor, heading, run)| {
                Directive::Steer { actor, heading: Degrees(heading), run }
            })),
            Command::Halt => {
                Effect::Directive(arguments.read()?.map(|actor| Directive::Halt { actor }))
            }
            Command::UseDoor => Effect::Directive(
                arguments.read()?.map(|(actor, door)| Directive::UseDoor { actor, door }),
            ),
            Command::Lock | Command::Unlock => {
                let locked = command == Command::Lock;
                Effect::Directive(
                    arguments.read()?.map(|door| Directive::SetLocked { door, locked }),
                )
            }
            Command::SetLight => Effect::Directive(
                arguments.read()?.map(|(light, on)| Directive::SetLight { light, on }),
            ),
            Command::Investigate => Effect::Directive(
                arguments.read()?.map(|(actor, place)| Directive::Investigate { actor, place }),
            ),
            Command::Sneak => Effect::Directive(
                arguments.read()?.map(|(actor, on)| Directive::Sneak { actor, on }),
            ),
            Command::Talk => {
                arguments.read()?.map(|actor| self.talk(actor)).transpose()?;
                Effect::Done
            }
            Command::Interact => {
                arguments.read()?.map(|target| self.interact(target)).transpose()?;
                Effect::Done
            }
            Command::EndTalk => {
                self.end_talk()?;
                Effect::Done
            }
            Command::StartCombat => Effect::Directive(
                arguments
                    .read()?
                    .map(|(attacker, victim)| Directive::StartCombat { attacker, victim }),
            ),
            Command::StopCombat => {
                Effect::Directive(arguments.read()?.map(|actor| Directive::StopCombat { actor }))
            }
            Command::SetAlert => Effect::Directive(
                arguments.read()?.map(|(actor, level)| Directive::SetAlert { actor, level }),
            ),
            Command::ThrowDecoy => Effect::Directive(
                arguments.read()?.map(|(actor, to)| Directive::ThrowDecoy { actor, to }),
            ),
            Command::SetClock => {
                Effect::Directive(arguments.read()?.map(|hour| Directive::SetClock { hour }))
            }
            Command::Signal => {
                let [Value::Text(name), values @ ..] = arguments.0 else {
                    return Err(Arguments::mismatch());
                };
                self.emit_signal(
                    name.clone(),
                    values.iter().map(portable).collect(),
                    fragment.context.instance,
                );
                Effect::Done
            }
            Command::SetAnswer => {
                let [answer, Value::Text(name), values @ ..] = arguments.0 else {
                    return Err(Arguments::mismatch());
                };
                let (values, answer) = (values.iter().map(portable).collect(), portable(answer));
                self.state.answers.set(name.clone(), values, answer);
                Effect::Done
            }
            Command::Print => {
                let [value] = arguments.0 else { return Err(Arguments::mismatch()) };
                Effect::Event(Event::Print { value: portable(value) })
            }
        })
    }

    /// Gives the stage one of the project's own commands, and runs its preview if the stage declines.
    pub(super) fn execute_custom(
        &mut self,
        function: FunctionIx,
        arguments: Arc<[Value]>,
        context: &Context,
    ) {
        let (program, name) = (self.program, self.program.names.functions.id(function));
        let values = Vec::from_iter(arguments.iter().map(|value| value.to_portable(program)));
        let directive = Directive::Custom { name: name.clone(), values: values.as_slice().into() };
        self.emit(Event::Command { name: name.clone(), values }, context.instance);
        if self.stage.perform(&directive).is_err()
            && let Function::Command { preview } = &program.functions[function]
        {
            let context = Context { arguments: Some(arguments), ..context.clone() };
            self.queue_fragment(preview, context, Origin::Project);
        }
    }
}
