//! Answers the questions of the language. Both matches here name every question, so a question
//! that is added to the vocabulary does not compile until it is handled.

use std::sync::Arc;

use glam::DVec2;
use greenroom_model::definitions::ValueType;
use greenroom_model::language::{AlertLevel, Awareness, Question, Type};
use greenroom_model::units::EXTENT;

use crate::arguments::{Arguments, SceneAction, SceneOption, ScenePhase};
use crate::evaluate::{Context, Evaluator};
use crate::handles::{ActorIx, FunctionIx};
use crate::program::Function;
use crate::stage::place::Pose;
use crate::stage::{Answer, FAR, Place, Query};
use crate::state::{SceneRun, SceneState};
use crate::{EvalError, Value};

/// The detection score of a target that cannot be detected at all.
pub const UNDETECTABLE: f64 = -100.0;
/// Keeps a text that is joined to itself again and again from filling the memory.
const MAX_JOINED_BYTES: usize = 1 << 16;

impl Evaluator<'_> {
    /// An empty role is answered like an actor who is disabled, calm and nowhere.
    pub fn answer(
        self,
        question: Question,
        arguments: Arguments<'_>,
        context: &Context,
    ) -> Result<Value, EvalError> {
        let any_run = |scene, test: &dyn Fn(&SceneRun) -> bool| {
            self.runs(scene, context.instance).any(|(_, run)| test(run))
        };
        let about_scene = |test: &dyn Fn(&SceneRun) -> bool| {
            Ok::<_, EvalError>(arguments.read()?.is_some_and(|scene| any_run(scene, test)))
        };
        let progress =
            |quest| self.instances(quest, context.instance).map(|(_, instance)| &instance.progress);
        let situation = || Ok::<_, EvalError>(arguments.read()?.map(|actor| self.situation(actor)));
        let ask_or = |for_nobody, query: Option<Query>| match query {
            Some(query) => self.ask_stage(&query),
            None => Ok(for_nobody),
        };
        let ask = |query| ask_or(Value::Flag(false), query);
        let count = |times: Option<&u32>| Value::Number(times.copied().unwrap_or(0).into());
        let from_one = |work_out: fn(f64) -> f64| {
            Ok(Value::Number(work_out(arguments.read()?.ok_or_else(Arguments::mismatch)?)))
        };
        let from_two = |work_out: fn(f64, f64) -> f64| {
            let (first, second) = arguments.read()?.ok_or_else(Arguments::mismatch)?;
            let result = Some(work_out(first, second)).filter(|result| result.is_finite());
            result.map(Value::Number).ok_or_else(|| EvalError::new("a number was divided by zero"))
        };
        let is_somewhere =
            |query| ask_or(Value::Nothing, query).map(|place| place != Value::Nothing);
        Ok(Value::Flag(match question {
            Question::Playing => about_scene(&|run| run.state.is_active())?,
            Question::Paused => about_scene(&|run| matches!(run.state, SceneState::Paused(_)))?,
            Question::Waiting => {
                about_scene(&|run| matches!(run.state, SceneState::Waiting { .. }))?
            }
            Question::Finished => about_scene(&|run| run.counters.finished)?,
            Question::Stalled => about_scene(&|run| self.is_stalled(run))?,
            Question::InPhase => arguments.read()?.is_some_and(|ScenePhase(scene, phase)| {
                any_run(scene, &|run| run.phase() == Some(phase))
            }),
            Question::Done => arguments.read()?.is_some_and(|SceneAction(scene, action)| {
                any_run(scene, &|run| run.outcomes[action].is_some())
            }),
            Question::Choosing => about_scene(&SceneRun::is_choosing)?,
            Question::TimesChosen => {
                let option = arguments.read()?.map(|SceneOption(scene, option)| (scene, option));
                return Ok(count(option.and_then(|option| self.state.times_chosen.get(&option))));
            }
            Question::TimesPlayed => {
                return Ok(count(
                    arguments.read()?.and_then(|scene| self.state.times_played.get(&scene)),
                ));
            }
            Question::Running => {
                arguments.read()?.is_some_and(|quest| progress(quest).any(|own| own.running))
            }
            Question::StageDone => arguments.read()?.is_some_and(|(quest, stage): (_, f64)| {
                progress(quest).flat_map(|own| &own.stages_done).any(|it| f64::from(*it) == stage)
            }),
            Question::Stage => {
                let instances = arguments.read()?.into_iter().flat_map(progress);
                let furthest = instances.map(|own| (own.running, own.stage)).max();
                return Ok(Value::Number(furthest.map_or(0, |(_, stage)| stage).into()));
            }
            Question::HighestStage => {
                let instances = arguments.read()?.into_iter().flat_map(progress);
                let highest = instances.map(|own| (own.running, own.stages_done.last())).max();
                return Ok(count(highest.and_then(|(_, stage)| stage)));
            }
            Question::Showing => arguments.read()?.is_some_and(|cutscene| {
                self.state.showing.as_ref().map(|showing| showing.cutscene) == Some(cutscene)
            }),
            Question::Dead => situation()?.is_some_and(|situation| situation.dead),
            Question::Disabled => situation()?.is_none_or(|situation| situation.disabled),
            Question::Fighting => situation()?.is_some_and(|situation| situation.fighting),
            Question::Speaking => match arguments.read()? {
                Some(actor) if self.says_a_line(actor) => true,
                actor => return ask(actor.map(|actor| Query::Speaking { actor })),
            },
            Question::Shrunk => return ask(arguments.read()?.map(|actor| Query::Shrunk { actor })),
            Question::Asleep => return ask(arguments.read()?.map(|actor| Query::Asleep { actor })),
            Question::Searching => {
                return ask(arguments.read()?.map(|actor| Query::Searching { actor }));
            }
            Question::Fleeing => {
                return ask(arguments.read()?.map(|actor| Query::Fleeing { actor }));
            }
            Question::Tracking => {
                return ask(arguments.read()?.map(|actor| Query::Tracking { actor }));
            }
            Question::Locked => return ask(arguments.read()?.map(|door| Query::Locked { door })),
            Question::Lit => return ask(arguments.read()?.map(|light| Query::Lit { light })),
            Question::Is => {
                return ask(arguments
                    .read()?
                    .map(|(actor, character)| Query::Is { actor, character }));
            }
            Question::InGroup => {
                return ask(arguments
                    .read()?
                    .map(|(actor, group)| Query::InGroup { actor, group }));
            }
            Question::InMap => {
                return ask(arguments.read()?.map(|(actor, map)| Query::InMap { actor, map }));
            }
            Question::Inside => {
                return ask(arguments
                    .read()?
                    .map(|(actor, region)| Query::Inside { actor, region }));
            }
            Question::Facing => {
                return ask(arguments.read()?.map(|(actor, place)| Query::Facing { actor, place }));
            }
            Question::Distance => {
                let query = arguments.read()?.map(|(from, to)| Query::Distance { from, to });
                return ask_or(Value::Number(FAR), query);
            }
            Question::Score => {
                let query =
                    arguments.read()?.map(|(observer, target)| Query::Score { observer, target });
                return ask_or(Value::Number(UNDETECTABLE), query);
            }
            Question::Awareness => {
                let query = arguments
                    .read()?
                    .map(|(observer, target)| Query::Awareness { observer, target });
                return ask_or(Value::Awareness(Awareness::Unaware), query);
            }
            Question::AlertLevel => {
                let query = arguments.read()?.map(|actor| Query::AlertLevel { actor });
                return ask_or(Value::Level(AlertLevel::Free), query);
            }
            Question::HasInterest => {
                is_somewhere(arguments.read()?.map(|actor| Query::Interest { actor }))?
            }
            Question::Interest => {
                return ask_or(
                    Value::Nothing,
                    arguments.read()?.map(|actor| Query::Interest { actor }),
                );
            }
            Question::HasGhost => {
                is_somewhere(arguments.read()?.map(|actor| Query::Ghost { actor }))?
            }
            Question::Ghost => {
                return ask_or(
                    Value::Nothing,
                    arguments.read()?.map(|actor| Query::Ghost { actor }),
                );
            }
            Question::Hour => return self.ask_stage(&Query::Hour),
            Question::Point => {
                let at = arguments.read()?.map(|(x, y)| DVec2::new(x, y));
                let at = at.filter(|at| at.x.abs().max(at.y.abs()) <= EXTENT);
                let at = at.ok_or_else(|| EvalError::new(format!("a map ends at {EXTENT} m")))?;
                return Ok(Value::Place(Place::Point { map: None, at }));
            }
            Question::Round => return from_one(f64::round_ties_even),
            Question::Floor => return from_one(f64::floor),
            Question::Ceil => return from_one(f64::ceil),
            Question::Truncate => return from_one(f64::trunc),
            Question::Remainder => return from_two(|number, divisor| number % divisor),
            Question::Min => return from_two(f64::min),
            Question::Max => return from_two(f64::max),
            Question::Join => {
                let parts = arguments.0.iter().map(|part| part.to_portable(self.program));
                let text = String::from_iter(parts.map(|part| part.to_string()));
                if text.len() > MAX_JOINED_BYTES {
                    return Err(EvalError::new("a text grew too long"));
                }
                return Ok(Value::Text(text.into()));
            }
            // The linker turns these questions into expressions of their own.
            Question::Chance | Question::Random => return Err(Arguments::mismatch()),
        }))
    }

    /// Asks the stage one of the project's own questions. If it declines, the answer is the one
    /// that `set_answer` gave, or else the preview's.
    pub fn ask_game(
        self,
        function: FunctionIx,
        arguments: Arc<[Value]>,
        context: &Context,
    ) -> Result<Value, EvalError> {
        let names = &self.program.names;
        let &Function::Question { returns, ref preview, .. } = &self.program.functions[function]
        else {
            return Err(Arguments::mismatch());
        };
        let values = Vec::from_iter(arguments.iter().map(|value| value.to_portable(self.program)));
        let name = names.functions.id(function).clone();
        let given = self.state.answers.get(&name, &values);
        let query = Query::Custom { name, values: values.into(), returns };
        let answer = match (self.stage.ask(&query), given) {
            (Some(answer), _) => self.value_of(query.checked(answer, names)?)?,
            (None, Some(given)) => given.clone().into(),
            (None, None) => {
                let context = Context { arguments: Some(arguments), ..context.clone() };
                return self.value(preview, &context);
            }
        };
        match (answer, returns) {
            (Value::Text(id), ValueType::Actor | ValueType::Place) => {
                self.place_named(&id, returns)
            }
            (value, _) => Ok(value),
        }
    }

    fn place_named(self, id: &str, wanted: ValueType) -> Result<Value, EvalError> {
        let names = &self.program.names;
        let marker = || names.markers.find(id).filter(|_| wanted == ValueType::Place);
        match names.actors.find(id).map(Place::Actor).or_else(|| marker().map(Place::Marker)) {
            Some(place) => Ok(Value::Place(place)),
            None if id.is_empty() => Ok(Value::Nothing),
            None => {
                let wanted = Type::from(wanted);
                Err(EvalError::new(format!(
                    "the stage answered `{id}`, which is not the id of {wanted}"
                )))
            }
        }
    }

    fn ask_stage(self, query: &Query) -> Result<Value, EvalError> {
        self.value_of(query.ask(self.stage, &self.program.names)?)
    }

    fn value_of(self, answer: Answer) -> Result<Value, EvalError> {
        let names = &self.program.names;
        Ok(match answer {
            Answer::Text(text) => Value::Text(text.into()),
            Answer::Flag(flag) => Value::Flag(flag),
            Answer::Number(number) => Value::Number(number),
            Answer::Level(level) => {
                Value::Level(AlertLevel::named(level.word()).unwrap_or_default())
            }
            Answer::Awareness(state) => {
                Value::Awareness(Awareness::named(state.word()).unwrap_or_default())
            }
            Answer::Pose(None) => Value::Nothing,
            Answer::Pose(Some(pose)) => {
                let Pose { map, at, .. } = Pose::from_public(&pose, names)?;
                Value::Place(Place::Point { map: Some(map), at })
            }
        })
    }

    fn says_a_line(self, actor: ActorIx) -> bool {
        self.state.holders.get(&actor).is_some_and(|key| {
            let run = &self.state.runs[key];
            let role = run.cast.position(|member| *member == Some(actor));
            role.is_some_and(|role| run.is_speaking(&self.program.scenes[key.scene], role))
        })
    }
}

/// How a routine learns that the answer to a question may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeSource {
    /// Only the arguments, or the scene, quest or cutscene that they name, can change the answer.
    /// The director reports those changes.
    Arguments,
    /// The answer changes when the actor dies, or is disabled, enabled or spawned.
    ActorLifecycle,
    /// Nothing reports a change, so the question must be asked at every tick. This is always safe.
    Polling,
}

impl ChangeSource {
    pub fn of(question: Question) -> Self {
        use Question::*;
        match question {
            Playing | Paused | Waiting | Finished | InPhase | Done | Running | Stage
            | HighestStage | StageDone | Showing | Point | Choosing | TimesChosen | TimesPlayed
            | Round | Floor | Ceil | Truncate | Remainder | Min | Max | Join => Self::Arguments,
            Dead | Disabled => Self::ActorLifecycle,
            Stalled | Shrunk | Asleep | Speaking | Fighting | Is | InGroup | InMap | Inside
            | Distance | Facing | Score | Awareness | AlertLevel | Searching | HasInterest
            | Interest | HasGhost | Ghost | Fleeing | Tracking | Locked | Lit | Hour | Chance
            | Random => Self::Polling,
        }
    }
}
