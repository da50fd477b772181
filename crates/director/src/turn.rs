//! The director at work, for the length of one call. It moves in small steps, and after each
//! carries out the commands that the step's fragments gave, so nothing here is re-entered.

mod actions;
mod cutscenes;
mod fragments;
mod interruptions;
mod meetings;
mod phases;
mod quests;
mod scenes;
mod speech;
mod story;

use std::collections::BTreeMap;

use greenroom_model::definitions::StoryEvent;

use crate::evaluate::{Context, Reader};
use crate::handles::{CutsceneIx, PhaseIx, QuestIx, SceneIx};
use crate::program::{Condition, Instruction, Scene, Subject};
use crate::state::{InstanceKey, Run, RunKey, State};
use crate::{Entry, Event, Mishap, Pair, Program, Stage};

/// How often one request is carried out in one call before it counts as endless.
const PATIENCE: u32 = 1000;

/// A scene, quest or cutscene command, which waits for the end of its fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Request {
    StartScene { scene: SceneIx, force: bool },
    StopScene(SceneIx),
    JumpTo(SceneIx, PhaseIx),
    StartQuest(QuestIx),
    StopQuest(QuestIx),
    SetStage(QuestIx, u32),
    Send(StoryEvent, Pair),
    PlayCutscene(CutsceneIx),
    SkipCutscene,
}

#[derive(Clone, Copy, Debug)]
struct Deferred {
    request: Request,
    /// The name of the command, for a message.
    name: &'static str,
    inside: Option<InstanceKey>,
    by: Option<SceneIx>,
}

pub(crate) struct Turn<'a> {
    program: &'a Program,
    state: &'a mut State,
    stage: &'a mut dyn Stage,
    trace: &'a mut Vec<Entry>,
    /// The scene whose doing the present step is, and which answers for its errors.
    acting: Option<SceneIx>,
    /// What the present step has asked for, in order.
    requested: Vec<Deferred>,
    /// Each request is counted by itself, so that an endless one costs the others nothing.
    carried_out: BTreeMap<(Request, Option<InstanceKey>), u32>,
}

impl<'a> Turn<'a> {
    pub fn new(
        program: &'a Program,
        state: &'a mut State,
        stage: &'a mut dyn Stage,
        trace: &'a mut Vec<Entry>,
    ) -> Self {
        let (requested, carried_out) = Default::default();
        Self { program, state, stage, trace, acting: None, requested, carried_out }
    }

    pub fn open(&mut self) {
        let program = self.program;
        self.start_opening_quests();
        let Some(scene) = program.preview else { return };
        if let Some(quest) = program.scenes[scene].quest
            && !self.state.instances_of(quest).any(|(_, instance)| instance.story.running)
        {
            self.request(Request::StartQuest(quest), "preview", None);
        }
        // A scene with errors that begins with its quest has already said so.
        if program.scenes[scene].is_playable
            || !program.scenes[scene].begin_on_quest_start
            || self.requested.is_empty()
        {
            self.request(Request::StartScene { scene, force: true }, "preview", None);
        }
        self.carry_out_requests();
    }

    fn start_opening_quests(&mut self) {
        for quest in std::mem::take(&mut self.state.opening_quests) {
            self.request(Request::StartQuest(quest), "starts_running", None);
        }
        self.carry_out_requests();
    }

    pub fn command(&mut self, block: &[Instruction]) {
        let context = Context::outside(self.state.stream.dice());
        self.execute(block, &context);
        self.carry_out_requests();
    }

    pub fn send(&mut self, event: StoryEvent, pair: Pair) {
        self.request(Request::Send(event, pair), "story", None);
        self.carry_out_requests();
    }

    pub fn settle(&mut self) {
        self.start_opening_quests();
        self.advance_cutscene();
        self.carry_out_requests();
        loop {
            let mut moved = self.admit_waiting();
            self.carry_out_requests();
            let mut next = 0;
            while let Some(&key) = self.state.live.get(next) {
                while self.advance(key) {
                    self.carry_out_requests();
                    moved = true;
                }
                next += usize::from(self.state.live.get(next) == Some(&key));
            }
            if !moved {
                return;
            }
        }
    }

    fn request(&mut self, request: Request, name: &'static str, inside: Option<InstanceKey>) {
        self.requested.push(Deferred { request, name, inside, by: self.acting });
    }

    /// Depth first: what one request sets off is done before the next request.
    fn carry_out_requests(&mut self) {
        let mut stack = Vec::new();
        loop {
            stack.extend(self.requested.drain(..).rev());
            let Some(Deferred { request, name, inside, by }) = stack.pop() else { return };
            self.acting = by;
            let times = self.carried_out.entry((request, inside)).or_default();
            *times += 1;
            if *times > PATIENCE {
                let message = "fragments set one another off without end, and were stopped";
                self.report_once(Mishap::new(message).during(name));
                continue;
            }
            let outcome = match request {
                Request::StartScene { scene, force } => self.start_scene(scene, force, inside),
                Request::StopScene(scene) => self.stop_scene(scene, inside),
                Request::JumpTo(scene, phase) => self.jump_to(scene, phase, inside),
                Request::StartQuest(quest) => self.start_quest(quest),
                Request::StopQuest(quest) => self.stop_quest(quest, inside),
                Request::SetStage(quest, stage) => self.set_stage(quest, stage, inside),
                Request::PlayCutscene(cutscene) => self.play_cutscene(cutscene),
                Request::SkipCutscene => self.skip_cutscene(),
                Request::Send(event, pair) => self.walk_stories(event, pair),
            };
            if let Err(mishap) = outcome {
                self.fail(&mishap.during(name), inside);
            }
        }
    }

    fn reader(&self) -> Reader<'_> {
        Reader { program: self.program, state: self.state, stage: self.stage }
    }

    fn scene(&self, key: RunKey) -> &'a Scene {
        &self.program.scenes[key.scene]
    }

    fn run(&self, key: RunKey) -> &Run {
        &self.state.runs[&key]
    }

    fn run_mut(&mut self, key: RunKey) -> &mut Run {
        self.state.runs.get_mut(&key).expect("a run is never forgotten")
    }

    fn instance_of(&self, key: RunKey) -> Option<InstanceKey> {
        self.reader().instance_of(key)
    }

    fn context(&self, key: RunKey) -> Context {
        self.reader().context(key)
    }

    fn holds(&mut self, condition: &Condition, key: RunKey) -> bool {
        self.holds_in(condition, &self.context(key))
    }

    /// A condition that cannot be answered is false.
    fn holds_in(&mut self, condition: &Condition, context: &Context) -> bool {
        let value = self.reader().value(&condition.expression, context);
        value.map_err(|mishap| self.report_once(mishap)).is_ok_and(|value| value.is_true())
    }

    fn permits(&mut self, condition: Option<&Condition>, key: RunKey) -> bool {
        condition.is_none_or(|condition| self.holds(condition, key))
    }

    fn emit(&mut self, event: Event, inside: Option<InstanceKey>) {
        let instance = self.state.number_of(inside, self.program);
        let culprit = self.acting.filter(|_| matches!(event, Event::Error { .. }));
        self.trace.push(Entry { at: self.state.now, event, instance, culprit });
    }

    /// Emits an event about a run, made from the id of its scene.
    fn announce(&mut self, key: RunKey, event: impl FnOnce(std::sync::Arc<str>) -> Event) {
        self.state.changes.insert(Subject::Scene(key.scene));
        self.emit(event(self.program.names.scenes.id(key.scene).clone()), self.instance_of(key));
    }

    fn report_once(&mut self, mishap: Mishap) {
        self.state.report_once(mishap, self.acting, self.trace);
    }

    fn fail(&mut self, mishap: &Mishap, inside: Option<InstanceKey>) {
        self.emit(Event::Error { message: mishap.to_string() }, inside);
    }
}
