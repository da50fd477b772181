//! Plays scenes, quests and cutscenes. The director does not know the world. It talks only to a
//! [`Stage`](stage::Stage), which both the preview and a game implement, so that what is previewed
//! is what ships.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

// The macros must come before the modules that use them.
#[macro_use]
pub mod declare;

mod answers;
pub mod api;
mod arguments;
mod bark;
mod casting;
pub mod cutscene;
mod evaluate;
mod evaluation;
pub mod geometry;
pub mod handles;
mod patched_table;
mod player;
mod playing_sounds;
pub mod program;
mod questions;
mod random;
pub mod relink;
mod report;
mod save;
pub mod stage;
mod state;
mod story;
mod trace;
mod trigger_report;
mod triggers;
mod turn;
mod value;
mod words;

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_model::definitions::StoryEvent;
use greenroom_model::units::Ticks;

pub use bark::{Bark, Comment};
pub use evaluate::EvalError;
pub use evaluation::{ConditionResult, Evaluation};
pub use patched_table::PatchedTable;
pub use player::{JournalEntry, Offer};
pub use playing_sounds::PlayingSound;
pub use program::Program;
pub use questions::{ChangeSource, UNDETECTABLE};
pub use random::{Dice, FixedRolls, RandomStream};
pub use report::{ActionStatus, RoleAssignment, SceneReport};
pub use save::Saved;
pub use save::patch::{Patch, RestoreChangeKind};
pub use stage::Host;
pub use state::{ActionOutcome, PhaseStatus, SceneState, StopCause};
pub use story::{NodeOutcome, Pair, StoryPath};
pub use trace::{Entry, Event, OfferedOption, Recording};
pub use trigger_report::TriggerReport;
pub use value::Value;
pub use value::public::Value as PortableValue;
pub use words::{CommentKind, Reason, Sense};

use cutscene::CutsceneInstance;
use evaluate::{Context, Evaluator};
use handles::{MapIx, SceneIx, StoryIx, VariableIx};
use program::{Dependency, Expression, Instruction};
use state::State;
use turn::Turn;

/// A linked project and its whole state of play, as one cloneable value. At each tick, a host calls
/// [`elapse`](Self::elapse) (except before the first tick), then [`command`](Self::command) for
/// each command, and then [`settle`](Self::settle).
#[derive(Clone, Debug)]
pub struct Director {
    program: Arc<Program>,
    state: State,
}

impl Director {
    /// Starts the quests that run from the first moment, and then the scene to preview, if any.
    pub fn start(
        program: Arc<Program>,
        seed: u64,
        stage: &mut dyn Host,
        trace: &mut Vec<Entry>,
    ) -> Self {
        let mut director = Self::new(program, seed);
        director.open(stage, trace);
        director
    }

    /// Makes a director without a stage. Call [`open`](Self::open) before the first tick.
    pub fn new(program: Arc<Program>, seed: u64) -> Self {
        Self { state: State::new(&program, seed), program }
    }

    /// Starts the opening quests and the preview, for a director made by [`new`](Self::new).
    pub fn open(&mut self, stage: &mut dyn Host, trace: &mut Vec<Entry>) {
        self.turn(stage, trace).open();
    }

    fn turn<'a>(&'a mut self, stage: &'a mut dyn Host, trace: &'a mut Vec<Entry>) -> Turn<'a> {
        let mut turn = Turn::new(&self.program, &mut self.state, stage, trace);
        turn.repair();
        turn
    }

    fn evaluator<'a>(&'a self, stage: &'a dyn Host) -> Evaluator<'a> {
        Evaluator { program: &self.program, state: &self.state, stage }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn now(&self) -> Ticks {
        self.state.now
    }

    /// Lets one tick pass: timers count down, and nothing is decided.
    pub fn elapse(&mut self) {
        self.state.elapse(&self.program);
    }

    /// Lets the stage's `status` say which lines are over. A game that times lines itself calls this
    /// after each [`elapse`](Self::elapse).
    pub fn follow_lines(&mut self, stage: &mut dyn Host) {
        Turn::new(&self.program, &mut self.state, stage, &mut Vec::new()).follow_lines();
    }

    /// Runs statements from outside any scene, such as a cue's.
    pub fn command(&mut self, block: &[Instruction], stage: &mut dyn Host, trace: &mut Vec<Entry>) {
        self.turn(stage, trace).command(block);
    }

    /// Walks an event through the stories, and starts the quests that answer it.
    pub fn send(
        &mut self,
        event: StoryEvent,
        pair: Pair,
        stage: &mut dyn Host,
        trace: &mut Vec<Entry>,
    ) {
        self.turn(stage, trace).send(event, pair);
    }

    /// Whether `complex_scene` is on, under which a stage should send no events of its own.
    pub fn is_complex_scene(&self) -> bool {
        self.state.story.is_complex_scene
    }

    /// The path that the latest event of a story's kind took through the story. The path has no
    /// nodes if an earlier story had used the event up.
    pub fn story_path(&self, story: StoryIx) -> Option<&StoryPath> {
        self.state.story.paths.get(&story).map(|path| &**path)
    }

    /// In a preview, the previewed scene, or the last one that a `Play` has led to from it.
    pub fn previewed(&self) -> Option<SceneIx> {
        self.state.previewed
    }

    /// The cutscene that is showing, and the tick that it has reached.
    pub fn showing(&self) -> Option<(CutsceneInstance, Ticks)> {
        let showing = self.state.showing.as_ref()?;
        let (program, setup) = (self.program.clone(), showing.setup.clone());
        Some((CutsceneInstance { program, cutscene: showing.cutscene, setup }, showing.tick))
    }

    /// Returns what has changed since the last call.
    pub fn take_changes(&mut self) -> BTreeSet<Dependency> {
        std::mem::take(&mut self.state.changes)
    }

    /// Takes every scene as far as it can go at this tick.
    pub fn settle(&mut self, stage: &mut dyn Host, trace: &mut Vec<Entry>) {
        self.turn(stage, trace).settle();
    }

    /// The value of an expression outside any scene. The same `dice` give the same `chance`.
    pub fn evaluate(
        &self,
        expression: &Expression,
        dice: Dice,
        stage: &dyn Host,
    ) -> Result<Value, EvalError> {
        self.evaluator(stage).value(expression, &Context::outside(dice))
    }

    /// Writes an error into the trace once only, since conditions are evaluated at every tick.
    pub fn report_once(&mut self, error: EvalError, trace: &mut Vec<Entry>) {
        self.state.report_once(error, None, trace);
    }

    /// Lets `rolls` decide and record `chance` from now on.
    pub fn fix_rolls(&mut self, rolls: Option<Arc<FixedRolls>>) {
        self.state.rolls = rolls;
    }

    pub fn variable(&self, variable: VariableIx) -> &Value {
        &self.state.variables[variable]
    }

    /// Tells the director that the player went from `map` indoors, or from it outdoors. The
    /// scenes that are left behind respond when the tick is settled.
    pub fn player_left(&mut self, map: MapIx, stage: &dyn Host) {
        for key in self.evaluator(stage).left_behind(map) {
            self.state.runs.entry(key).and_modify(|run| run.left_on = Some(map));
        }
    }
}
