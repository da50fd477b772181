//! Checked code, with its ids linked to indices.

use std::sync::Arc;

use greenroom_model::definitions;
use greenroom_model::ids::{self, MarkerId};
use greenroom_model::language::{
    self, Code, Command, Operator, Question, Statement, Term, TermKind,
};
use greenroom_model::schema::CodeKind;
use greenroom_model::{Fault, FileKind, Kind, Project, ProjectFile, Scope, Symbol, text};

use super::Program;
use crate::handles::{
    ActorIx, AliasIx, CutsceneIx, FunctionIx, MarkerIx, QuestIx, RoleIx, SceneIx, VariableIx,
};
use crate::stage::{Package, PatrolStop, Place, Posture};
use crate::{Dice, EvalError, Value};

/// A reference to an actor, which may be known only when a scene runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActorRef {
    Actor(ActorIx),
    Role(RoleIx),
    Alias(AliasIx),
    Initiator,
    Target,
}

/// A linked expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Constant(Value),
    Variable(VariableIx),
    Actor(ActorRef),
    Not(Box<Self>),
    Negate(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    Ask(Question, Box<[Self]>),
    /// One of the game's own questions.
    AskGame(FunctionIx, Box<[Self]>),
    /// In a function's preview, the parameter at this position.
    Parameter(usize),
    /// A `chance`. `site` separates it from the other ones that use the same seed.
    Chance {
        site: Dice,
        percent: Box<Self>,
    },
    /// A `random`, with its least and its greatest number. `site` is as for a `chance`.
    Random {
        site: Dice,
        bounds: Box<[Self]>,
    },
    /// Code with an error, or a name from a file that cannot be played.
    Broken(EvalError),
}

/// A part of the director's state that a condition can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependency {
    Variable(VariableIx),
    Quest(QuestIx),
    Scene(SceneIx),
    Cutscene(CutsceneIx),
}

impl Expression {
    /// The expression's operands or arguments.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Not(inner) | Self::Negate(inner) | Self::Chance { percent: inner, .. } => {
                std::slice::from_ref(inner)
            }
            Self::Binary(_, sides) => &sides[..],
            Self::Ask(_, arguments) | Self::AskGame(_, arguments) => arguments,
            Self::Random { bounds, .. } => bounds,
            Self::Constant(_)
            | Self::Variable(_)
            | Self::Actor(_)
            | Self::Parameter(_)
            | Self::Broken(_) => &[],
        }
    }

    /// The variables, quests, scenes and cutscenes that the expression names.
    pub fn dependencies(&self) -> Vec<Dependency> {
        match self {
            Self::Variable(variable) => vec![Dependency::Variable(*variable)],
            Self::Constant(Value::Quest(quest)) => vec![Dependency::Quest(*quest)],
            Self::Constant(Value::Cutscene(cutscene)) => vec![Dependency::Cutscene(*cutscene)],
            Self::Constant(
                Value::Scene(scene)
                | Value::Phase(scene, _)
                | Value::Action(scene, _)
                | Value::Option(scene, _),
            ) => {
                vec![Dependency::Scene(*scene)]
            }
            _ => self.parts().iter().flat_map(Self::dependencies).collect(),
        }
    }
}

/// A linked statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    Do(Command, Box<[Expression]>),
    /// One of the game's own commands.
    DoInGame(FunctionIx, Box<[Expression]>),
    Assign(VariableIx, Expression),
    If(Expression, Box<[Self]>, Box<[Self]>),
    /// A game starts a quest, and names the actors for some of its aliases.
    StartQuestWith(QuestIx, Box<[(AliasIx, ActorIx)]>),
    /// A game fills or empties an alias of a running quest.
    FillAlias(QuestIx, AliasIx, Option<ActorIx>),
    Broken(EvalError),
}

/// A linked condition, with its text.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub expression: Expression,
    pub source: Arc<str>,
}

/// Links what one file says, or what is typed into the console.
pub struct Linker<'a> {
    pub(super) program: &'a Program,
    pub(super) file: Option<&'a ProjectFile>,
    pub(super) scope: Scope<'a>,
}

impl<'a> Linker<'a> {
    pub fn global(program: &'a Program, project: &'a Project) -> Self {
        Self { program, file: None, scope: Scope::global(project) }
    }

    /// This linker with the actors that a running game has added.
    #[must_use]
    pub fn with_actors(self, is_added_actor: &'a (dyn Fn(&str) -> bool + Sync)) -> Self {
        Self { scope: self.scope.with_actors(is_added_actor), ..self }
    }

    pub fn of_file(program: &'a Program, project: &'a Project, file: &'a ProjectFile) -> Self {
        Self { program, file: Some(file), scope: Scope::of_file(project, file.path()) }
    }

    fn unavailable(&self, symbol: &Symbol) -> EvalError {
        EvalError::new(match symbol.kind {
            Kind::Role => format!(
                "nobody plays the {symbol}, since it has no actor and its scene is not previewed"
            ),
            Kind::Actor if !self.scope.project().declares(symbol) => format!(
                "the {symbol} cannot be spawned, since no `spawn` in the project names it and the game has not added it"
            ),
            _ => format!("the {symbol} is in a file that has errors"),
        })
    }

    pub(super) fn code_error(&self, source: &str) -> EvalError {
        let file = self.file.map(|file| format!(" in {}", file.path())).unwrap_or_default();
        EvalError::new(format!("`{source}`{file} has an error, and cannot run"))
    }

    /// Links a condition. `owner` is the id of the item that holds it, and seeds its `chance`.
    pub fn condition(&self, condition: &text::Condition, owner: &str) -> Condition {
        let source = condition.as_str();
        let expression = match self.file.and_then(|file| file.condition(condition)) {
            Some(term) => self.expression(term, &mut sites(owner, source)),
            None => Expression::Broken(self.code_error(source)),
        };
        Condition { expression, source: source.into() }
    }

    pub fn optional_condition(
        &self,
        condition: &Option<text::Condition>,
        owner: &str,
    ) -> Option<Condition> {
        condition.as_ref().map(|condition| self.condition(condition, owner))
    }

    pub fn fragment(&self, fragment: Option<&text::Fragment>, owner: &str) -> Box<[Instruction]> {
        let Some(fragment) = fragment else { return Box::default() };
        match self.file.and_then(|file| file.fragment(fragment)) {
            Some(statements) => self.block(statements, &mut sites(owner, fragment.as_str())),
            None => [Instruction::Broken(self.code_error(fragment.as_str()))].into(),
        }
    }

    /// Checks and links commands that are not in a file. Returns their first error, if there is
    /// one.
    pub fn commands(&self, text: &str) -> Result<Box<[Instruction]>, Fault> {
        let checked = language::check(CodeKind::Fragment, text, &self.scope);
        Ok(match checked.result.map_err(|mut faults| faults.swap_remove(0))? {
            Code::Fragment(statements) => self.statements(&statements, text),
            Code::Condition(_) => Box::default(),
        })
    }

    /// Checks and links an expression of any type that is not in a file.
    pub fn value(&self, text: &str) -> Result<Expression, Fault> {
        let checked = language::check_value(text, &self.scope);
        Ok(self.term(&checked.result.map_err(|mut faults| faults.swap_remove(0))?, text))
    }

    /// Links statements that are not in a file, exactly as if they were a cue's.
    pub fn statements(&self, statements: &[Statement], source: &str) -> Box<[Instruction]> {
        self.block(statements, &mut sites("", source))
    }

    /// Links an expression that is not in a file.
    pub fn term(&self, term: &Term, source: &str) -> Expression {
        self.expression(term, &mut sites("", source))
    }

    fn block(&self, statements: &[Statement], sites: &mut Dice) -> Box<[Instruction]> {
        let link = |statement: &Statement| match statement {
            // The question is not asked. Its name and its arguments follow the answer.
            Statement::Do(Command::SetAnswer, arguments)
                if let [Term { meaning: TermKind::AskGame(function, own), .. }, answer] =
                    &arguments[..] =>
            {
                let name = Expression::Constant(Value::Text(function.id.clone()));
                let first = [self.expression(answer, sites), name];
                let all = first.into_iter().chain(self.all(own, sites));
                Instruction::Do(Command::SetAnswer, all.collect())
            }
            Statement::Do(command, arguments) => {
                Instruction::Do(*command, self.all(arguments, sites))
            }
            Statement::DoInGame(symbol, arguments) => {
                match self.program.names.functions.find(&symbol.id) {
                    Some(function) => Instruction::DoInGame(function, self.all(arguments, sites)),
                    None => Instruction::Broken(self.unavailable(symbol)),
                }
            }
            Statement::Assign(symbol, value) => match self.program.names.variables.find(&symbol.id)
            {
                Some(variable) => Instruction::Assign(variable, self.expression(value, sites)),
                None => Instruction::Broken(self.unavailable(symbol)),
            },
            Statement::If(test, then, otherwise) => Instruction::If(
                self.expression(test, sites),
                self.block(then, sites),
                self.block(otherwise, sites),
            ),
        };
        statements.iter().map(link).collect()
    }

    fn all(&self, terms: &[Term], sites: &mut Dice) -> Box<[Expression]> {
        terms.iter().map(|term| self.expression(term, sites)).collect()
    }

    fn expression(&self, term: &Term, sites: &mut Dice) -> Expression {
        let constant = Expression::Constant;
        match &term.meaning {
            TermKind::Number(number) => constant(Value::Number(*number)),
            TermKind::Flag(flag) => constant(Value::Flag(*flag)),
            TermKind::Text(text) => constant(Value::Text(text.clone())),
            TermKind::Level(level) => constant(Value::Level(*level)),
            TermKind::Awareness(state) => constant(Value::Awareness(*state)),
            TermKind::Initiator => Expression::Actor(ActorRef::Initiator),
            TermKind::Target => Expression::Actor(ActorRef::Target),
            TermKind::Named(symbol) => {
                self.named(symbol).unwrap_or_else(|| Expression::Broken(self.unavailable(symbol)))
            }
            TermKind::Not(inner) => Expression::Not(self.expression(inner, sites).into()),
            TermKind::Negate(inner) => Expression::Negate(self.expression(inner, sites).into()),
            TermKind::Binary(operator, sides) => {
                let sides = sides.each_ref().map(|side| self.expression(side, sites));
                Expression::Binary(*operator, sides.into())
            }
            TermKind::Parameter(position, _) => Expression::Parameter(*position),
            TermKind::AskGame(symbol, arguments) => {
                match self.program.names.functions.find(&symbol.id) {
                    Some(function) => Expression::AskGame(function, self.all(arguments, sites)),
                    None => Expression::Broken(self.unavailable(symbol)),
                }
            }
            TermKind::Ask(Question::Chance, arguments) => {
                *sites = sites.with(1);
                let site = *sites;
                Expression::Chance { site, percent: self.expression(&arguments[0], sites).into() }
            }
            TermKind::Ask(Question::Random, arguments) => {
                *sites = sites.with(1);
                let site = *sites;
                Expression::Random { site, bounds: self.all(arguments, sites) }
            }
            TermKind::Ask(question, arguments) => {
                Expression::Ask(*question, self.all(arguments, sites))
            }
        }
    }

    fn named(&self, symbol: &Symbol) -> Option<Expression> {
        let (names, id, (file, item)) = (&self.program.names, &*symbol.id, symbol.split());
        let scene = || names.scenes.find(file?).map(|scene| (scene, &self.program.scenes[scene]));
        Some(Expression::Constant(match symbol.kind {
            Kind::Variable => return names.variables.find(id).map(Expression::Variable),
            Kind::Actor | Kind::Role | Kind::Alias => {
                return self.who_is(symbol).map(Expression::Actor);
            }
            Kind::Marker => Value::Place(Place::Marker(names.markers.find(id)?)),
            Kind::Door => Value::Door(names.doors.find(id)?),
            Kind::Light => Value::Light(names.lights.find(id)?),
            Kind::Region => Value::Region(names.regions.find(id)?),
            Kind::Phase => scene()
                .and_then(|(at, scene)| Some(Value::Phase(at, scene.phase_ids.find(item)?)))?,
            Kind::Action => scene()
                .and_then(|(at, scene)| Some(Value::Action(at, scene.action_ids.find(item)?)))?,
            Kind::Option => scene()
                .and_then(|(at, scene)| Some(Value::Option(at, scene.option_ids.find(item)?)))?,
            Kind::File(FileKind::Scene) => Value::Scene(names.scenes.find(id)?),
            Kind::File(FileKind::Quest) => Value::Quest(names.quests.find(id)?),
            Kind::File(FileKind::Cutscene) => Value::Cutscene(names.cutscenes.find(id)?),
            Kind::File(FileKind::Character) => Value::Character(names.characters.find(id)?),
            Kind::File(FileKind::Map) => Value::Map(names.maps.find(id)?),
            _ => return None,
        }))
    }

    fn who_is(&self, symbol: &Symbol) -> Option<ActorRef> {
        let position = || {
            let holder = self.scope.project().declaring_file(symbol)?;
            holder.item_ids(symbol.kind).position(|id| id == symbol.split().1)
        };
        match symbol.kind {
            Kind::Actor => self.program.names.actors.find(&symbol.id).map(ActorRef::Actor),
            Kind::Role if self.scope.file_kind().is_none_or(|kind| kind == FileKind::Take) => {
                let scene =
                    &self.program.scenes[self.program.names.scenes.find(symbol.split().0?)?];
                let role = scene.cast.iter().find(|role| *role.id == *symbol.split().1)?;
                self.program.usual_player(scene, role).map(ActorRef::Actor)
            }
            Kind::Role => Some(ActorRef::Role(position()?.into())),
            Kind::Alias => Some(ActorRef::Alias(position()?.into())),
            _ => None,
        }
    }

    pub(super) fn who(&self, kinds: &[Kind], written: &str) -> Option<ActorRef> {
        self.who_is(&self.scope.resolve(kinds, written)?)
    }

    pub(super) fn place(&self, place: &ids::Place) -> Option<Place<ActorRef>> {
        let who = self.who(ids::Place::KINDS, place.as_str()).map(Place::Actor);
        who.or_else(|| self.program.names.markers.find(place.as_str()).map(Place::Marker))
    }

    fn marker(&self, id: &MarkerId) -> Option<MarkerIx> {
        self.program.names.markers.find(id.as_str())
    }

    /// Links a routine's package, which names actors directly. Returns `None` if a reference is
    /// missing.
    pub fn routine_package(&self, package: &definitions::Package) -> Option<Package> {
        self.package(package)?
            .cast(|who| if let ActorRef::Actor(actor) = who { Some(actor) } else { None })
    }

    pub(super) fn package(&self, package: &definitions::Package) -> Option<Package<ActorRef>> {
        use definitions::Package as Written;
        let someone = |who: &ids::Someone| self.who(ids::Someone::KINDS, who.as_str());
        let marker =
            |at: &Option<MarkerId>| at.as_ref().map_or(Some(None), |at| self.marker(at).map(Some));
        let stay = |at, posture| Some(Package::Stay { at: marker(at)?, posture });
        Some(match *package {
            Written::Travel { ref to, run } => Package::Travel { to: self.place(to)?, run },
            Written::Patrol { ref route, repeat, pause, ref stops } => {
                let stops = stops.iter().take(route.len());
                let stops = stops
                    .map(|stop| PatrolStop { pause: stop.pause, facing: stop.facing })
                    .collect();
                let route = route.iter().map(|stop| self.marker(stop)).collect::<Option<_>>()?;
                Package::Patrol { route, repeat, pause, stops }
            }
            Written::Escort { ref who, ref to, wait_distance } => {
                Package::Escort { who: someone(who)?, to: self.place(to)?, wait_distance }
            }
            Written::Follow { ref who, distance } => {
                Package::Follow { who: someone(who)?, distance }
            }
            Written::Flee { ref from, distance } => {
                Package::Flee { from: self.place(from)?, distance }
            }
            Written::Wait { seconds } => Package::Wait { seconds },
            Written::Stand { ref at } => stay(at, Posture::Standing)?,
            Written::Sit { ref at } => stay(at, Posture::Sitting)?,
            Written::Sleep { ref at } => stay(at, Posture::Asleep)?,
            Written::Sandbox { ref at, radius } => Package::Sandbox { at: marker(at)?, radius },
            Written::Custom { ref name, done_after } => {
                Package::Custom { name: name.as_str().into(), done_after }
            }
        })
    }
}

/// The seed for the `chance` calls in one piece of code. It is made from ids and text, so that an
/// edit elsewhere does not change the rolls here.
fn sites(owner: &str, source: &str) -> Dice {
    Dice::new(0).named(owner).named(source)
}
