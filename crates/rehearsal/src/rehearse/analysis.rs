//! Reads a scene without playing it, to find the actors, values, hours and other scenes that could
//! affect it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_model::definitions::{Actor, Quest, Scene};
use greenroom_model::document::Path;
use greenroom_model::language::{Command, Question, Statement, Term, TermKind};
use greenroom_model::schema::{CodeKind, Shape};
use greenroom_model::{FileKind, Kind, Project, ProjectFile, Symbol};

use super::survey::Survey;
use super::values::{Assignment, boundary_values, combinations, is_initial};
use crate::effects::WrittenTrigger;
use crate::terms::{asks, is_comparison, numbers_in};
use crate::{Run, previews};

const MAX_RIVALS: usize = 16;
/// How many combinations of values are tried for one condition.
const MAX_CONJUNCTIONS: usize = 16;
/// How deeply `set_stage` is followed. Stages may set one another in a circle.
const MAX_STAGES: usize = 4;

/// The conditions in a file or in one of its items, including those of `if`s. The previews
/// of the game's commands count as part of the code that gives them.
#[derive(Default)]
struct FileCode<'a> {
    conditions: Vec<&'a Term>,
    commands: BTreeSet<&'a Symbol>,
}

impl<'a> FileCode<'a> {
    fn of(file: &'a ProjectFile, part: &Path, project: &'a Project) -> Self {
        let mut code = Self::default();
        let Some(start) = file.document().and_then(|it| it.find(part)) else { return code };
        let Some(shape) = file.path().kind().shape().and_then(|it| it.at(start)) else {
            return code;
        };
        shape.walk(start, &mut |node, shape| {
            let Shape::Code(kind) = shape else { return };
            let value = node.value();
            let text = value.as_text().unwrap_or_default();
            match kind {
                CodeKind::Condition => code.conditions.extend(file.condition(&text.into())),
                CodeKind::Value => {}
                CodeKind::Fragment => {
                    code.add(file.fragment(&text.into()).unwrap_or_default(), project);
                }
            }
        });
        code
    }

    fn add(&mut self, block: &'a [Statement], project: &'a Project) {
        for statement in block.iter().flat_map(Statement::walk) {
            match statement {
                Statement::Assign(_, value) => {
                    self.conditions
                        .extend(value.walk().into_iter().any(is_comparison).then_some(value));
                }
                Statement::If(test, ..) => self.conditions.push(test),
                Statement::DoInGame(function, _) if self.commands.insert(function) => {
                    self.add(previews::of_command(function, project), project);
                }
                Statement::Do(..) | Statement::DoInGame(..) => {}
            }
        }
    }

    /// The conditions, with the previews of the game's questions filled in.
    fn expanded_conditions(&self, project: &Project) -> Vec<Term> {
        self.conditions.iter().map(|condition| previews::expanded(condition, project)).collect()
    }
}

/// The variables that the conditions in one phase of a scene test.
pub(super) fn variables_tested_in(
    scene: &ProjectFile,
    phase: &str,
    project: &Project,
) -> BTreeSet<Arc<str>> {
    let conditions = FileCode::of(scene, &Path::item(phase), project).expanded_conditions(project);
    boundary_values(&Vec::from_iter(&conditions), project).into_keys().collect()
}

/// The conditions in a scene or in one of its items, including those of `if`s.
pub(super) fn conditions_in<'a>(
    scene: &'a ProjectFile,
    part: &Path,
    project: &'a Project,
) -> Vec<&'a Term> {
    FileCode::of(scene, part, project).conditions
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
    /// The other scenes that have the most in common with this one, each with whether anything
    /// could force it to start.
    pub rivals: Vec<(SceneIx, bool)>,
    /// The actors that the game keeps alive.
    pub essential: BTreeSet<ActorIx>,
    pub has_chance: bool,
    /// Whether the scene may rightly wait for the player, for the game or for a trigger.
    pub may_wait: bool,
}

impl SceneAnalysis {
    pub fn of(file: &ProjectFile, run: &Run, survey: &Survey<'_>) -> Self {
        let (project, program) = (run.project(), run.program());
        let code = FileCode::of(file, &Path::root(), project);
        let conditions = code.expanded_conditions(project);
        let parts: Vec<_> = conditions.iter().flat_map(|condition| condition.walk()).collect();
        let mut values = boundary_values(&Vec::from_iter(&conditions), project);
        let may_wait = values.keys().any(|variable| survey.is_set_by_game(variable))
            || code.conditions.iter().any(|it| !previews::questions_in(it).is_empty())
            || WrittenTrigger::all(project).next().is_some();
        let setters = values.keys().flat_map(|id| survey.setters(id));
        let setters = Vec::from_iter(setters.filter_map(|site| site.owner.scene()));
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
        let conjunctions = conditions.iter().flat_map(|condition| {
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
        let with_force = |(_, scene): (usize, usize)| {
            let id = program.names.scenes.id(scene.into());
            let sites = survey.sites(&Symbol::file(FileKind::Scene, id));
            (scene.into(), sites.is_empty() || sites.iter().any(|site| site.is_forced))
        };
        Self {
            values: values.filter(|value| !is_initial(value, project)).collect(),
            hours: conditions.iter().flat_map(hours_in).collect(),
            essential: (survey.essential.iter())
                .filter_map(|id| program.names.actors.find(id))
                .collect(),
            conjunctions,
            named: actors.filter_map(|actor| program.names.actors.find(&actor.id)).collect(),
            rivals: rivals.into_iter().take(MAX_RIVALS).map(with_force).collect(),
            has_chance: parts
                .iter()
                .any(|part| asks(part, Question::Chance) || asks(part, Question::Random))
                || file.definition::<Scene>().is_some_and(|scene| scene.has_random_lines()),
            may_wait: may_wait
                || parts
                    .iter()
                    .any(|part| asks(part, Question::Hour) || asks(part, Question::Dead))
                || dependencies.contains(&Symbol::new(Kind::Actor, Actor::PLAYER)),
        }
    }

    /// Leaves some variables at the values that the run's set-up gives them.
    pub fn do_not_vary(&mut self, variables: &BTreeSet<Arc<str>>) {
        let is_free = |(variable, _): &Assignment| !variables.contains(variable);
        self.values.retain(is_free);
        self.conjunctions.retain(|(values, _)| values.iter().all(is_free));
    }
}

pub(super) fn hours_in(condition: &Term) -> Vec<f64> {
    let tests = condition
        .walk()
        .into_iter()
        .filter(|part| is_comparison(part) && asks(part, Question::Hour));
    tests.flat_map(numbers_in).collect()
}

/// The variables that a block sets on every branch, directly or through stages and previews.
fn assigned(block: &[Statement], project: &Project, depth: usize) -> BTreeSet<Arc<str>> {
    let by_stage = |arguments: &[Term]| {
        let [TermKind::Named(quest), TermKind::Number(number)] =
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
        Statement::DoInGame(function, _) => {
            assigned(previews::of_command(function, project), project, depth)
        }
        Statement::Do(..) => BTreeSet::new(),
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
            (Kind::Phase | Kind::Action | Kind::Option, Some(scene)) => {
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
