//! Runs the director for one call. A step that sets off fragments or commands queues them as jobs.
//! The jobs run depth first after the step, so nothing here is re-entered, and each statement
//! finishes before the next one starts.

mod actions;
mod choices;
mod commands;
mod cutscenes;
mod departures;
mod fragments;
mod interruptions;
mod jumps;
mod meetings;
mod phases;
mod quests;
mod repairs;
mod scenes;
mod speech;
mod story;
mod talk;
mod triggers;

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_model::definitions::StoryEvent;

use crate::evaluate::{Context, Evaluator};
use crate::handles::{ActorIx, CutsceneIx, OptionIx, PhaseIx, QuestIx, SceneIx, TriggerIx};
use crate::program::{Condition, Dependency, Instruction, Scene};
use crate::state::{InstanceKey, InstanceSlot, RunKey, SceneRun, State};
use crate::triggers::TriggerKey;
use crate::{Entry, EvalError, Event, Host, Pair, PortableValue, Program};
use fragments::{Fragment, Origin};
pub(crate) use repairs::Repair;

/// The number of times that one request may run in one call before it counts as an endless loop.
const MAX_REPEATS: u32 = 1000;

/// A scene, quest or cutscene command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Request {
    StartScene {
        scene: SceneIx,
        priority: Priority,
    },
    /// Starts the scene for one instance of its quest.
    StartRun {
        key: RunKey,
        priority: Priority,
    },
    StopScene(SceneIx),
    JumpTo(SceneIx, PhaseIx),
    Choose(SceneIx, OptionIx),
    Fire(TriggerKey),
    StartQuest(QuestIx),
    StopQuest(QuestIx),
    SetStage(QuestIx, u32),
    Send(StoryEvent, Pair),
    PlayCutscene {
        cutscene: CutsceneIx,
        may_wait: bool,
    },
    SkipCutscene,
}

/// How a scene that starts competes for its actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    /// Scenes that have waited longer get free actors first.
    InTurn,
    /// The scene gets free actors before any that wait.
    First,
    /// The scene takes its actors from any scene that holds them.
    Force,
}

/// Work that is still to be done in this call.
enum Job<'a> {
    /// A fragment that has not started.
    Fragment(&'a [Instruction], Context, Origin),
    /// The statements that are left of a fragment, or of one of its `if`s.
    Statements(&'a [Instruction], Fragment),
    /// A request, with the name of its command for error messages.
    Request { request: Request, name: &'static str, inside: Option<InstanceKey> },
    /// Begins a run whose actors are reserved for it.
    Begin(RunKey),
    /// Sets off the triggers for a signal.
    Signal(Arc<str>),
    /// Starts the scene that an ended run leads to.
    PlaySequel { ended: RunKey, sequel: SceneIx },
    /// Makes a scene that a `Talk` trigger has started the conversation.
    FindConversation { actor: ActorIx, trigger: TriggerIx, older: Vec<RunKey> },
    /// Makes the scene that follows a conversation the conversation.
    PassTalkOn { ended: RunKey, next: SceneIx },
}

/// One call into the director: the borrowed state, stage and trace, and the queue of jobs.
pub(crate) struct Turn<'a> {
    program: &'a Program,
    state: &'a mut State,
    stage: &'a mut dyn Host,
    trace: &'a mut Vec<Entry>,
    /// The scene that caused the current step. Errors are attributed to it.
    current_scene: Option<SceneIx>,
    /// The jobs that the current step has queued, in order, each with the scene that caused it.
    queued: Vec<(Job<'a>, Option<SceneIx>)>,
    /// The jobs of earlier steps. The last one runs first.
    stack: Vec<(Job<'a>, Option<SceneIx>)>,
    /// How often each request has run. Each has its own count, so an endless one does not stop the
    /// others.
    request_counts: BTreeMap<(Request, Option<InstanceKey>), u32>,
}

impl<'a> Turn<'a> {
    pub fn new(
        program: &'a Program,
        state: &'a mut State,
        stage: &'a mut dyn Host,
        trace: &'a mut Vec<Entry>,
    ) -> Self {
        let (queued, stack, request_counts) = Default::default();
        Self { program, state, stage, trace, current_scene: None, queued, stack, request_counts }
    }

    pub fn open(&mut self) {
        let program = self.program;
        self.activate_triggers(&program.map_triggers, InstanceSlot(0));
        self.start_opening_quests();
        let Some(scene) = program.preview else { return };
        self.start_quest_for_preview(scene);
        // A scene with errors that begins with its quest has already said so.
        if program.scenes[scene].is_playable
            || !program.scenes[scene].begin_on_quest_start
            || self.queued.is_empty()
        {
            self.request(Request::StartScene { scene, priority: Priority::Force }, "preview", None);
        }
        self.run_jobs();
    }

    fn start_quest_for_preview(&mut self, scene: SceneIx) {
        if let Some(quest) = self.program.scenes[scene].quest
            && !self.state.instances_of(quest).any(|(_, instance)| instance.progress.running)
        {
            self.request(Request::StartQuest(quest), "preview", None);
        }
    }

    fn start_opening_quests(&mut self) {
        for quest in std::mem::take(&mut self.state.opening_quests) {
            self.request(Request::StartQuest(quest), "starts_running", None);
        }
        self.run_jobs();
    }

    pub fn command(&mut self, block: &'a [Instruction]) {
        let context = Context::outside(self.state.stream.dice());
        self.queue_fragment(block, context, Origin::Outside);
        self.run_jobs();
    }

    pub fn send(&mut self, event: StoryEvent, pair: Pair) {
        self.request(Request::Send(event, pair), "story", None);
        self.run_jobs();
    }

    pub fn settle(&mut self) {
        self.start_opening_quests();
        self.advance_cutscene();
        self.run_jobs();
        self.watch_conversation();
        self.run_jobs();
        loop {
            let mut moved = self.poll_triggers();
            self.run_jobs();
            while self.admit_waiting() || self.play_waiting_cutscene() {
                self.run_jobs();
                moved = true;
            }
            let mut next = 0;
            while let Some(&key) = self.state.live.get(next) {
                while self.advance(key) {
                    self.run_jobs();
                    moved = true;
                }
                next += usize::from(self.state.live.get(next) == Some(&key));
            }
            if !moved {
                return;
            }
        }
    }

    fn queue(&mut self, job: Job<'a>) {
        self.queued.push((job, self.current_scene));
    }

    fn request(&mut self, request: Request, name: &'static str, inside: Option<InstanceKey>) {
        self.queue(Job::Request { request, name, inside });
    }

    /// Runs jobs depth first: the jobs that one job queues run before the next job.
    fn run_jobs(&mut self) {
        loop {
            self.stack.extend(self.queued.drain(..).rev());
            let Some((job, current_scene)) = self.stack.pop() else { return };
            self.current_scene = current_scene;
            match job {
                Job::Fragment(block, context, origin) => {
                    self.run_statements(block, Fragment { context, origin, base: self.stack.len() })
                }
                Job::Statements(block, fragment) => self.run_statements(block, fragment),
                Job::Request { request, name, inside } => {
                    self.execute_request(request, name, inside)
                }
                Job::Begin(key) => self.begin(key),
                Job::Signal(name) => self.signal(&name),
                Job::PlaySequel { ended, sequel } => self.play_sequel(ended, sequel),
                Job::FindConversation { actor, trigger, older } => {
                    self.find_conversation(actor, trigger, &older)
                }
                Job::PassTalkOn { ended, next } => self.pass_talk_on(ended, Some(next)),
            }
        }
    }

    fn execute_request(
        &mut self,
        request: Request,
        name: &'static str,
        inside: Option<InstanceKey>,
    ) {
        if self.is_endless(request, inside) {
            if let Request::JumpTo(scene, phase) = request {
                return self.stop_endless_jumps(scene, phase, inside);
            }
            let message = "fragments set one another off without end, and were stopped";
            return self.report_once(EvalError::new(message).during(name));
        }
        let outcome = match request {
            Request::StartScene { scene, priority } => {
                self.start_scene(scene, priority, name, inside)
            }
            Request::StartRun { key, priority } => self.start_run(key, priority, name, inside),
            Request::StopScene(scene) => {
                self.stop_scene(scene, inside);
                Ok(())
            }
            Request::Choose(scene, option) => self.choose(scene, option, inside),
            Request::Fire(key) => self.fire(key),
            Request::JumpTo(scene, phase) => self.jump_to(scene, phase, inside),
            Request::StartQuest(quest) => self.start_quest(quest),
            Request::StopQuest(quest) => self.stop_quest(quest, inside),
            Request::SetStage(quest, stage) => self.set_stage(quest, stage, inside),
            Request::PlayCutscene { cutscene, may_wait: true } if self.must_cutscene_wait() => {
                self.keep_cutscene_waiting(cutscene, self.current_scene);
                Ok(())
            }
            Request::PlayCutscene { cutscene, .. } => self.play_cutscene(cutscene),
            Request::SkipCutscene => self.skip_cutscene(),
            Request::Send(event, pair) => self.walk_stories(event, pair),
        };
        if let Err(error) = outcome {
            self.fail(&error.during(name), inside);
        }
    }

    /// Counts a request, and returns whether it has now run too often in this call.
    fn is_endless(&mut self, request: Request, inside: Option<InstanceKey>) -> bool {
        let is_endless = self.has_run_too_often(request, inside);
        *self.request_counts.entry((request, inside)).or_default() += 1;
        is_endless
    }

    fn has_run_too_often(&self, request: Request, inside: Option<InstanceKey>) -> bool {
        self.request_counts.get(&(request, inside)).is_some_and(|times| *times >= MAX_REPEATS)
    }

    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { program: self.program, state: self.state, stage: self.stage }
    }

    fn scene(&self, key: RunKey) -> &'a Scene {
        &self.program.scenes[key.scene]
    }

    fn run(&self, key: RunKey) -> &SceneRun {
        &self.state.runs[&key]
    }

    fn run_mut(&mut self, key: RunKey) -> &mut SceneRun {
        self.state.runs.get_mut(&key).expect("a run is never forgotten")
    }

    fn instance_of(&self, key: RunKey) -> Option<InstanceKey> {
        self.evaluator().instance_of(key)
    }

    fn context(&self, key: RunKey) -> Context {
        self.evaluator().context(key)
    }

    fn is_true(&mut self, condition: &Condition, key: RunKey) -> bool {
        self.is_true_in(condition, &self.context(key))
    }

    /// A condition that cannot be answered is false.
    fn is_true_in(&mut self, condition: &Condition, context: &Context) -> bool {
        let value = self.evaluator().value(&condition.expression, context);
        value.map_err(|error| self.report_once(error)).is_ok_and(|value| value.is_true())
    }

    fn permits(&mut self, condition: Option<&Condition>, key: RunKey) -> bool {
        condition.is_none_or(|condition| self.is_true(condition, key))
    }

    fn emit(&mut self, event: Event, inside: Option<InstanceKey>) {
        let instance = self.state.number_of(inside, self.program);
        let culprit = self.current_scene.filter(|_| matches!(event, Event::Error { .. }));
        self.trace.push(Entry { at: self.state.now, event, instance, culprit });
    }

    /// Sends a signal to the game, and to the triggers that wait for it.
    fn emit_signal(
        &mut self,
        name: Arc<str>,
        values: Vec<PortableValue>,
        inside: Option<InstanceKey>,
    ) {
        self.emit(Event::Signal { name: name.clone(), values }, inside);
        self.queue(Job::Signal(name));
    }

    /// Emits an event about a run, made from the id of its scene.
    fn emit_scene_event(&mut self, key: RunKey, event: impl FnOnce(Arc<str>) -> Event) {
        self.state.changes.insert(Dependency::Scene(key.scene));
        self.emit(event(self.program.names.scenes.id(key.scene).clone()), self.instance_of(key));
    }

    fn report_once(&mut self, error: EvalError) {
        self.state.report_once(error, self.current_scene, self.trace);
    }

    fn fail(&mut self, error: &EvalError, inside: Option<InstanceKey>) {
        self.emit(Event::Error { message: error.to_string() }, inside);
    }
}
