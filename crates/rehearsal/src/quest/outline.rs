//! A whole project as one graph of steps: what can follow what, what each step tests, and what it
//! changes. The graph ignores time and the order of statements, so it allows at least everything
//! that can happen in play.

mod builder;
mod commands;
mod conditions;
mod doors;
mod quests;
mod routines;
mod scenes;
mod terms;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use greenroom_model::language::Term;
use greenroom_model::{Project, Symbol};
use greenroom_world::Simulation;
use indexmap::{IndexMap, IndexSet};

use super::facts::{Change, Fact, FactIx, Test};
use builder::Builder;

pub(super) type Id = Arc<str>;
/// The index of a step of the outline.
pub(super) type StepIx = usize;
/// The index of a step's owner.
pub(super) type OwnerIx = usize;

/// One step of the story. All the steps of `then` may follow it, unless its guard fails. All those
/// of `otherwise` may follow if it does.
#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    pub owner: OwnerIx,
    pub kind: StepKind,
    pub guard: Option<Guard>,
    pub write: Option<(FactIx, Change)>,
    pub then: Vec<StepIx>,
    pub otherwise: Vec<StepIx>,
    /// The steps that this one can follow.
    pub before: Vec<StepIx>,
}

/// What a step stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum StepKind {
    #[default]
    Plain,
    /// The step can happen at any time, without following another.
    Event(Cause),
    /// A stage, scene, phase, line, option or trigger is reached.
    Reach(Symbol),
    /// The player picks one of `then`. If `otherwise` has a step, the choice may end without a pick.
    Choice,
    /// An option of a choice. Its guard says whether it is available.
    Option { choice: StepIx, id: Id, is_default: bool },
}

/// What sets off an event.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// The world does, as when a condition turns true.
    World,
    Talk(Id),
    Use(Id),
    /// The player tries this door.
    Unlock(Id),
    /// The player enters or leaves this region.
    Cross(Id),
    Signal(Id),
    StartQuest(Id),
    Meeting(Meeting),
}

/// Two actors meet, and the story graph may then start a quest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Meeting {
    pub quest: Id,
    /// The command that sends the same event as the meeting does.
    pub command: &'static str,
    pub pair: [Id; 2],
}

/// A test, with what a designer would call it.
#[derive(Clone, Debug)]
pub(super) struct Guard {
    pub test: Test,
    pub need: Need,
    /// The test is made at the very moment at which the player talks, uses or crosses.
    pub is_immediate: bool,
}

/// What must be so for a guard to pass.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Need {
    /// A condition of this phase, option or other item, as it is written.
    Condition(Symbol, Id),
    /// This actor is alive and in the world.
    Actor(Id),
    Running(Id),
    /// This trigger or option has not been used up.
    Unused(Symbol),
    /// The actors of this phase finish their packages.
    Packages(Symbol),
    /// Something that a designer does not write, such as that the actors are free.
    Other,
}

/// A scene, a cutscene, a stage, a trigger or a quest's start, as the owner of steps.
#[derive(Clone, Debug)]
pub(super) struct Owner {
    pub symbol: Symbol,
    pub quest: Option<Id>,
    /// The actors that the owner names.
    pub actors: BTreeSet<Id>,
    /// The facts that can pause or end a scene.
    pub interruptions: Vec<FactIx>,
    pub steps: Vec<StepIx>,
}

/// The name of a step that others lead to, or at which a scene can stand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Label {
    StartScene(Id),
    /// The scene has begun. Its first phase follows, and so may its end.
    Begun(Id),
    /// The phase at this position is about to be tested.
    Before(Id, usize),
    Entered(Id, usize),
    During(Id, usize),
    OnComplete(Id, usize),
    /// This option has been picked, and its `on_pick` has run.
    AfterPick(Id, Id),
    Pick(Id, Id),
    AfterLast(Id),
    Completed(Id),
    /// The scene ends in any way.
    Ended(Id),
    StartCutscene(Id),
    /// The cutscene is showing.
    Cutscene(Id),
    StartQuest(Id),
    Stage(Id, u32),
    Event(Cause),
    /// The project makes two actors meet, with `converse` or `greet`.
    MeetingByCommand,
    /// The condition that a take expects to be possible is true.
    Expected,
}

/// The graph of a whole project.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub steps: Vec<Step>,
    pub owners: Vec<Owner>,
    /// The facts, by their text in the language.
    pub facts: IndexMap<Id, Fact>,
    /// The steps that write each fact.
    pub writers: HashMap<FactIx, Vec<StepIx>>,
    pub labels: HashMap<Label, StepIx>,
    /// Every text that a fact is compared with or set to.
    pub texts: IndexSet<Id>,
    /// The quests that nothing in the project starts.
    pub unstarted_quests: BTreeSet<Id>,
    /// A number that no fact can pass unless the story adds to it again and again.
    pub largest_number: f64,
}

impl Outline {
    /// `world` is any simulation of the project. `expected` is the condition of [`Label::Expected`].
    pub fn of(project: &Project, world: &Simulation, expected: Option<&Term>) -> Self {
        let mut builder = Builder::new(project);
        builder.add_quests(world);
        builder.add_triggers();
        builder.add_locks();
        builder.add_cutscenes();
        builder.add_scenes();
        expected.into_iter().for_each(|condition| builder.add_expectation(condition));
        builder.add_starts_by_game();
        builder.tie_places_to_switches();
        builder.finish()
    }

    pub fn step(&self, label: &Label) -> Option<StepIx> {
        self.labels.get(label).copied()
    }

    pub fn owner_of(&self, step: StepIx) -> &Owner {
        &self.owners[self.steps[step].owner]
    }

    /// The steps that can follow these, whatever their guards say. `follows` may refuse a step.
    pub fn following(
        &self,
        first: impl IntoIterator<Item = StepIx>,
        follows: impl Fn(StepIx) -> bool,
    ) -> IndexSet<StepIx> {
        let (mut found, mut next) = (IndexSet::from_iter(first), 0);
        while let Some(step) = found.get_index(next).map(|step| &self.steps[*step]) {
            found
                .extend(step.then.iter().chain(&step.otherwise).copied().filter(|it| follows(*it)));
            next += 1;
        }
        found
    }
}
