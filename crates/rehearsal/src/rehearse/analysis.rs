//! Reads a scene without playing it, to find the actors, values, hours and other scenes that could
//! affect it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_model::definitions::{Actor, Quest, Scene};
use greenroom_model::language::{Command, Meaning, Question, Statement, Term};
use greenroom_model::schema::{CodeKind, Shape};
use greenroom_model::{FileKind, Kind, Project, ProjectFile, Symbol};

use super::values::{Assignment, boundary_values, combinations, is_initial};
use crate::Run;
use crate::terms::{asks, is_comparison, numbers_in};

const MAX_RIVALS: usize = 16;
/// How many combinations of values are tried for one condition.
const MAX_CONJUNCTIONS: usize = 16;
/// How deeply `set_stage` is followed. Stages may set one another in a circle.
const MAX_STAGES: usize = 4;

/// A file's conditions, including those of its `if`s, and the variables that the file sets.
#[derive(Default)]
struct FileCode<'a> {
    conditions: Vec<&'a Term>,
    sets: BTreeSet<Arc<str>>,
}

impl<'a> FileCode<'a> {
    fn of(file: &'a ProjectFile) -> Self {
        let mut code = Self::default();
        let root = file.document().and_then(|document| document.root().ok());
        let Some((shape, root)) = file.path().kind().shape().zip(root) else { return code };
        shape.walk(root, &mut |node, shape| {
            let Shape::Code(kind) = shape else { return };
            let value = node.value();
            let text = value.as_text().unwrap_or_default();
            match kind {
                CodeKind::Condition => code.conditions.extend(file.condition(&text.into())),
                CodeKind::Value => {}
                CodeKind::Fragment => code.add(file.fragment(&text.into()).unwrap_or_default()),
            }
        });
        code
    }

    fn add(&mut self, block: &'a [Statement]) {
        for statement in block {
            match statement {
                Statement::Assign(variable, value) => {
                    self.sets.insert(variable.id.clone());
                    self.conditions
                        .extend(value.walk().into_iter().any(is_comparison).then_some(value));
                }
                Statement::If(test, then, otherwise) => {
                    self.conditions.push(test);
                    self.add(then);
                    self.add(otherwise);
                }
                Statement::Do(..) | Statement::DoInGame(..) => {}
            }
        }
    }
}

/// The files that set each variable. A take is only a test, and does not count.
pub(super) struct VariableWriters(BTreeMap<Arc<str>, Vec<Symbol>>);

/// Whether a file of this kind runs commands in a game. A take's cues run only in a test.
fn can_set_variables(kind: FileKind) -> bool {
    match kind {
        FileKind::Scene | FileKind::Quest | FileKind::Cutscene => true,
        FileKind::Project | FileKind::Map | FileKind::Story | FileKind::Take => false,
        FileKind::Character | FileKind::Script | FileKind::Translation => false,
        FileKind::Audio | FileKind::Image => false,
    }
}

impl VariableWriters {
    pub fn of(project: &Project) -> Self {
        let mut writers = BTreeMap::<_, Vec<_>>::new();
        for kind in FileKind::in_folders().filter(|kind| can_set_variables(*kind)) {
            for file in project.files_of(kind) {
                for variable in FileCode::of(file).sets {
                    writers.entry(variable).or_default().push(Symbol::file(kind, file.id()));
                }
            }
        }
        Self(writers)
    }

    /// Whether only the game can change a variable, since no file sets it.
    pub fn is_set_only_by_game(&self, variable: &str) -> bool {
        !self.0.contains_key(variable)
    }
}

/// What could affect a scene, as far as its text shows.
pub(super) struct SceneAnalysis {
    /// Other values for the variables that the scene tests.
    pub values: Vec<Assignment>,
    /// The hours that the scene compares the clock with.
    pub hours: Vec<f64>,
    /// Values that one condition tests together, each set with the hours that the condition tests.
    pub conjunctions: Vec<(Vec<Assignment>, Vec<f64>)>,
    /// The actors that the scene names, and the casts of the scenes that it may depend on.
    pub named: BTreeSet<ActorIx>,
    /// The other scenes that have the most in common with this one.
    pub rivals: Vec<SceneIx>,
    pub has_chance: bool,
    /// Whether the scene names the player, or tests a variable that only the game sets.
    pub may_wait: bool,
}

impl SceneAnalysis {
    pub fn of(file: &ProjectFile, run: &Run, writers: &VariableWriters) -> Self {
        let (project, program, code) = (run.project(), run.program(), FileCode::of(file));
        let parts: Vec<_> = code.conditions.iter().flat_map(|condition| condition.walk()).collect();
        let mut values = boundary_values(&code.conditions, project);
        let may_wait = values.keys().any(|variable| writers.is_set_only_by_game(variable));
        let setters: Vec<_> = values.keys().filter_map(|id| writers.0.get(id)).flatten().collect();
        // A cue comes after `on_begin`, and would overwrite the variables that `on_begin` always
        // sets.
        let on_begin = file.definition::<Scene>().and_then(|scene| scene.on_begin.as_ref());
        let settled =
            on_begin.and_then(|text| file.fragment(text)).map(|block| assigned(block, project, 0));
        values.retain(|variable, _| {
            settled.as_ref().is_none_or(|settled| !settled.contains(variable))
        });
        let is_open =
            |value: &Assignment| values.contains_key(&value.0) && !is_initial(value, project);
        let conjunctions = code.conditions.iter().flat_map(|condition| {
            let (mut sets, hours) =
                (combinations(condition, project, is_open), hours_in(condition));
            // Single values and pairs are tried anyway, but only at the usual hour.
            sets.retain(|set| set.len() > if hours.is_empty() { 2 } else { 0 });
            sets.into_iter().rev().take(MAX_CONJUNCTIONS).map(move |set| (set, hours.clone()))
        });
        let conjunctions = conjunctions.collect();
        let values = values.into_iter().flat_map(|(variable, values)| {
            values.into_iter().map(move |value| (variable.clone(), value))
        });
        // The scene may depend on the scenes that it names or that set its variables, and so on
        // their casts.
        let mut dependencies = dependencies(file, run);
        let helpers: Vec<_> =
            dependencies.iter().chain(setters).flat_map(|scene| cast_of(scene, run)).collect();
        dependencies.extend(helpers);
        let actors = dependencies.iter().filter(|symbol| symbol.kind == Kind::Actor);
        let others = project.files_of(FileKind::Scene).enumerate();
        let mut rivals: Vec<_> = others
            .filter(|(scene, other)| {
                other.id() != file.id() && can_start_by_command((*scene).into(), other, run)
            })
            .map(|(scene, other)| {
                (self::dependencies(other, run).intersection(&dependencies).count(), scene)
            })
            .filter(|(shared, _)| *shared > 0)
            .collect();
        rivals.sort_by_key(|(shared, _)| Reverse(*shared));
        Self {
            values: values.filter(|value| !is_initial(value, project)).collect(),
            hours: code.conditions.iter().flat_map(|condition| hours_in(condition)).collect(),
            conjunctions,
            named: actors.filter_map(|actor| program.names.actors.find(&actor.id)).collect(),
            rivals: rivals.into_iter().take(MAX_RIVALS).map(|(_, scene)| scene.into()).collect(),
            has_chance: parts.iter().any(|part| asks(part, Question::Chance)),
            may_wait: may_wait || dependencies.contains(&Symbol::new(Kind::Actor, Actor::PLAYER)),
        }
    }
}

fn hours_in(condition: &Term) -> Vec<f64> {
    let tests = condition
        .walk()
        .into_iter()
        .filter(|part| is_comparison(part) && asks(part, Question::Hour));
    tests.flat_map(numbers_in).collect()
}

/// The variables that a block sets on every branch, directly or through the stages that it sets.
fn assigned(block: &[Statement], project: &Project, depth: usize) -> BTreeSet<Arc<str>> {
    let by_stage = |arguments: &[Term]| {
        let [Meaning::Named(quest), Meaning::Number(number)] =
            [&arguments.first()?.meaning, &arguments.get(1)?.meaning]
        else {
            return None;
        };
        let file = project.declaring_file(quest).filter(|_| depth < MAX_STAGES)?;
        let stage = file
            .definition::<Quest>()?
            .stages
            .iter()
            .find(|stage| f64::from(stage.number) == *number)?;
        Some(assigned(file.fragment(stage.on_set.as_ref()?)?, project, depth + 1))
    };
    let by = |statement: &Statement| match statement {
        Statement::Assign(variable, _) => BTreeSet::from([variable.id.clone()]),
        Statement::If(_, then, otherwise) => {
            &assigned(then, project, depth) & &assigned(otherwise, project, depth)
        }
        Statement::Do(Command::SetStage, arguments) => by_stage(arguments).unwrap_or_default(),
        Statement::Do(..) | Statement::DoInGame(..) => BTreeSet::new(),
    };
    block.iter().flat_map(by).collect()
}

/// The scene, its cast, the casts of its cutscenes, and the actors, variables, scenes, quests and
/// cutscenes that it names.
fn dependencies(file: &ProjectFile, run: &Run) -> BTreeSet<Symbol> {
    use FileKind::{Cutscene, Quest, Scene};
    let own = Symbol::file(Scene, file.id());
    let mut dependencies = BTreeSet::from_iter(cast_of(&own, run).into_iter().chain([own]));
    for symbol in file.uses().iter().map(|used| &used.symbol) {
        match (symbol.kind, symbol.split().0) {
            (Kind::Phase | Kind::Action, Some(scene)) => {
                dependencies.insert(Symbol::file(Scene, scene))
            }
            (Kind::Actor | Kind::Variable | Kind::File(Scene | Quest | Cutscene), _) => {
                dependencies.insert(symbol.clone())
            }
            _ => false,
        };
        let cutscene =
            run.project().declaring_file(symbol).filter(|_| symbol.kind == Kind::File(Cutscene));
        let borrowed = cutscene.into_iter().flat_map(ProjectFile::uses).map(|used| &used.symbol);
        dependencies.extend(borrowed.filter(|symbol| symbol.kind == Kind::Actor).cloned());
    }
    dependencies
}

/// The usual cast of a scene. The list is empty for any other symbol.
fn cast_of(symbol: &Symbol, run: &Run) -> Vec<Symbol> {
    let program = run.program();
    let scene = program
        .names
        .scenes
        .find(&symbol.id)
        .filter(|_| symbol.kind == Kind::File(FileKind::Scene));
    let cast = scene.into_iter().flat_map(|scene| program.usual_cast(scene));
    cast.map(|actor| Symbol::new(Kind::Actor, program.names.actors.id(actor).clone())).collect()
}

/// Whether a command can start a scene, with no story event to fill its roles.
fn can_start_by_command(scene: SceneIx, file: &ProjectFile, run: &Run) -> bool {
    file.errors().next().is_none()
        && file.definition::<Scene>().is_some_and(|definition| {
            let needed = definition.cast.iter().filter(|role| !role.optional).count();
            run.program().usual_cast(scene).count() >= needed
        })
}
