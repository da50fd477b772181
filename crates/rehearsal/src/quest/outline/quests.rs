//! Adds the steps of quests, triggers and cutscenes, and the events that set them off.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use greenroom_model::definitions::{
    Actor, Cutscene, Fill, Quest, Scene, SceneStep, Story, StoryEvent, StoryNode, TriggerEvent,
};
use greenroom_model::ids::Someone;
use greenroom_model::language::{Question, Term, TermKind};
use greenroom_model::{FileKind, Kind, ProjectFile, Scope, Symbol};
use greenroom_world::Simulation;

use super::builder::Builder;
use super::terms::{ask, named, term};
use super::{Cause, Id, Label, Meeting, Need, StepIx, StepKind};
use crate::effects::WrittenTrigger;
use crate::quest::facts::{Change, Fact, FactIx, FactKind, Test};

/// The questions whose answer is the number of a stage that has been set.
const STAGE_QUESTIONS: [Question; 2] = [Question::Stage, Question::HighestStage];

impl Builder<'_> {
    pub fn stage_numbers(&self, quest: &str) -> Vec<u32> {
        let stages = self.project.definition::<Quest>(quest).into_iter().flat_map(|it| &it.stages);
        stages.map(|stage| stage.number).collect()
    }

    pub fn stage_done(&mut self, quest: &str, number: u32) -> FactIx {
        let quest = named(Symbol::file(FileKind::Quest, quest));
        let arguments = vec![quest, term(TermKind::Number(number.into()))];
        self.fact_of(ask(Question::StageDone, arguments), FactKind::Story)
    }

    fn fired(&mut self, trigger: WrittenTrigger<'_>) -> FactIx {
        let (id, of_quest) = (trigger.symbol().id, trigger.quest().is_some());
        let name = format!("fired: {} {id}", trigger.file.path());
        self.fact(&name, || Fact::new(FactKind::Fired { trigger: id, of_quest }, None))
    }

    fn event(&mut self, cause: Cause) -> StepIx {
        let step = self.at(Label::Event(cause.clone()));
        self.outline.steps[step].kind = StepKind::Event(cause);
        step
    }

    pub fn add_quests(&mut self, world: &Simulation) {
        let project = self.project;
        let mut stories = BTreeMap::new();
        for story in project.files_of(FileKind::Story).filter_map(ProjectFile::definition::<Story>)
        {
            quests_in(&story.nodes, &mut |quest| _ = stories.insert(quest.to_owned(), story.event));
        }
        let quests = project.files_of(FileKind::Quest);
        let quests = Vec::from_iter(quests.filter_map(|it| Some((it, it.definition::<Quest>()?))));
        for &(file, quest) in &quests {
            self.begin_owner(Symbol::file(FileKind::Quest, file.id()), Some(file.id()));
            self.cast_aliases(file.id(), quest, stories.get(file.id()).copied(), world);
            self.add_start(file, quest);
        }
        for scene in project.files_of(FileKind::Scene) {
            let own = scene.definition::<Scene>().filter(|own| own.begin_on_quest_start);
            let quest = own.and_then(|own| own.quest.as_ref());
            let start =
                quest.and_then(|id| self.outline.step(&Label::StartQuest(id.as_str().into())));
            if let Some(&started) = start.and_then(|start| self.outline.steps[start].then.first()) {
                self.lead_to(started, Label::StartScene(scene.id().into()));
            }
        }
        for (file, quest) in quests {
            for stage in &quest.stages {
                let symbol = Symbol::item(Kind::Stage, file.id(), &stage.number.to_string());
                self.begin_owner(symbol.clone(), Some(file.id()));
                let label = Label::Stage(file.id().into(), stage.number);
                let step = self.define(label, StepKind::Reach(symbol));
                for question in STAGE_QUESTIONS {
                    let fact = self.asked(question, Symbol::file(FileKind::Quest, file.id()));
                    self.write(step, fact, Change::To(stage.number.into()));
                }
                let done = self.stage_done(file.id(), stage.number);
                self.write(step, done, Change::To(1.0));
                self.fragment(step, file, stage.on_set.as_ref());
            }
        }
    }

    /// Decides who fills each alias, and adds the event by which a story starts the quest.
    fn cast_aliases(
        &mut self,
        id: &str,
        quest: &Quest,
        story: Option<StoryEvent>,
        world: &Simulation,
    ) {
        let needs_a_pair = quest.aliases.iter().any(|alias| alias.fill.needs_an_event());
        let meeting = story.filter(|_| needs_a_pair);
        let pair = meeting.and_then(|event| self.meeting_pair(id, quest, event, world));
        for alias in &quest.aliases {
            let actor = match &alias.fill {
                Fill::Actor(_) | Fill::Game => alias.usual_actor().map(|it| it.as_str().into()),
                Fill::Initiator => pair.as_ref().map(|[initiator, _]| initiator.clone()),
                Fill::Target => pair.as_ref().map(|[_, target]| target.clone()),
            };
            let symbol = Symbol::item(Kind::Alias, id, alias.id.as_str());
            self.aliases.extend(actor.map(|actor| (symbol, actor)));
        }
        let Some(event) = story else { return };
        let by_command = self.at(Label::MeetingByCommand);
        self.lead_to(by_command, Label::StartQuest(id.into()));
        self.owner_mut().actors.extend(pair.iter().flatten().cloned());
        let cause = match pair {
            None => Cause::StartQuest(id.into()),
            Some(pair) if pair.iter().all(|actor| self.may_converse(actor)) => {
                let command = if event == StoryEvent::Hello { "greet" } else { "converse" };
                Cause::Meeting(Meeting { quest: id.into(), command, pair })
            }
            Some(_) => return,
        };
        let event = self.event(cause);
        self.lead_to(event, Label::StartQuest(id.into()));
    }

    fn add_start(&mut self, file: &ProjectFile, quest: &Quest) {
        let symbol = Symbol::file(FileKind::Quest, file.id());
        let start = self.define(Label::StartQuest(file.id().into()), StepKind::Plain);
        let running = self.asked(Question::Running, symbol.clone());
        let is_free =
            if quest.instances > 1 { Test::Constant(true) } else { self.is_zero(running) };
        let started = self.guard(start, is_free, Need::Other);
        self.write(started, running, Change::To(1.0));
        let mut reset = Vec::from(STAGE_QUESTIONS.map(|it| self.asked(it, symbol.clone())));
        reset.extend(quest.stages.iter().map(|stage| self.stage_done(file.id(), stage.number)));
        let once = quest.triggers.iter().filter(|trigger| trigger.once);
        reset.extend(once.map(|trigger| self.fired(WrittenTrigger { file, trigger })));
        reset.into_iter().for_each(|fact| self.write(started, fact, Change::To(0.0)));
    }

    pub fn add_triggers(&mut self) {
        // For each actor, the step that follows if none of its `Talk` triggers so far fires.
        let mut unanswered = HashMap::new();
        for written in WrittenTrigger::all(self.project) {
            self.begin_owner(written.symbol(), written.quest().as_ref().map(|quest| &*quest.id));
            self.add_trigger(written, &mut unanswered);
            self.is_immediate = false;
        }
    }

    fn add_trigger(
        &mut self,
        written: WrittenTrigger<'_>,
        unanswered: &mut HashMap<Id, StepIx>,
    ) -> Option<()> {
        let (WrittenTrigger { file, trigger }, symbol) = (written, written.symbol());
        let scope = Scope::of_file(self.project, file.path());
        let someone = |builder: &mut Self, who: &Someone| {
            builder.actor_of(&scope.resolve(Someone::KINDS, who.as_str())?)
        };
        let player = Id::from(Actor::PLAYER);
        let who = someone(self, &trigger.who).unwrap_or(player.clone());
        let mut listener = None;
        let event = match &trigger.on {
            TriggerEvent::Talk(actor) => {
                let actor = listener.insert(someone(self, actor)?).clone();
                self.is_immediate = true;
                unanswered.get(&actor).copied().unwrap_or_else(|| {
                    let event = self.players_event(Cause::Talk(actor.clone()));
                    let (test, area) = (self.is_present(&actor), self.area(&actor));
                    let near = self.guard(event, Test::Unknown(vec![area]), Need::Other);
                    self.guard(near, test, Need::Actor(actor))
                })
            }
            TriggerEvent::Use(marker) => self.players_event(Cause::Use(marker.as_str().into())),
            TriggerEvent::Enter(region) | TriggerEvent::Leave(region) => {
                let arguments = [(Kind::Actor, &*who), (Kind::Region, region.as_str())];
                let arguments = arguments.map(|(kind, id)| named(Symbol::new(kind, id)));
                let inside = self.test(&ask(Question::Inside, arguments.into()));
                let event = match who == player {
                    true => self.players_event(Cause::Cross(region.as_str().into())),
                    false => self.step(StepKind::Event(Cause::World)),
                };
                self.guard(event, Test::Unknown(inside.facts()), Need::Other)
            }
            TriggerEvent::Signal(name) => {
                self.at(Label::Event(Cause::Signal(name.as_str().into())))
            }
            TriggerEvent::When(condition) => {
                let event = self.step(StepKind::Event(Cause::World));
                self.guard_if(event, file, &symbol, condition)
            }
        };
        let mut guards = vec![event];
        if let Some(quest) = written.quest() {
            guards.push(self.guard_running(event, &quest.id));
        }
        let fired = trigger.once.then(|| self.fired(written));
        if let Some(fired) = fired {
            let test = self.is_zero(fired);
            guards.push(self.guard(*guards.last()?, test, Need::Unused(symbol.clone())));
        }
        guards.push(match &trigger.when {
            Some(when) => self.guard_if(*guards.last()?, file, &symbol, when),
            None => self.guard(*guards.last()?, Test::Constant(true), Need::Other),
        });
        if let Some(actor) = listener {
            let next = self.step(StepKind::Plain);
            guards[1..].iter().for_each(|guard| self.outline.steps[*guard].otherwise.push(next));
            unanswered.insert(actor, next);
        }
        self.is_immediate = false;
        let fires = self.after(*guards.last()?, StepKind::Reach(symbol));
        fired.into_iter().for_each(|fired| self.write(fires, fired, Change::To(1.0)));
        self.fragment(fires, file, Some(&trigger.run));
        Some(())
    }

    /// The step after an event for which the player must go somewhere.
    pub fn players_event(&mut self, cause: Cause) -> StepIx {
        self.is_immediate = true;
        let (event, player) = (self.event(cause), Id::from(Actor::PLAYER));
        let mut facts = Vec::new();
        if self.actors.contains_key(Actor::PLAYER) {
            facts.extend([self.area(&player), self.dead(&player), self.disabled(&player)]);
        }
        self.guard(event, Test::Unknown(facts), Need::Other)
    }

    pub fn add_cutscenes(&mut self) {
        for file in self.project.files_of(FileKind::Cutscene) {
            let Some(cutscene) = file.valid_definition::<Cutscene>() else { continue };
            self.begin_owner(Symbol::file(FileKind::Cutscene, file.id()), None);
            let start = self.define(Label::StartCutscene(file.id().into()), StepKind::Plain);
            let cast = self.guard_cast(start, cutscene);
            let shown = self.define(Label::Cutscene(file.id().into()), StepKind::Plain);
            self.link(cast, shown);
            self.note(shown, "progress", file.id());
            let cast = cutscene.cast.iter().map(|member| Id::from(member.actor.as_str()));
            self.owner_mut().actors.extend(cast);
            let actor = |role: &str| {
                let member = cutscene.cast.iter().find(|member| member.id.as_str() == role);
                Id::from(member.map_or("", |member| member.actor.as_str()))
            };
            for step in &cutscene.staging {
                match step {
                    SceneStep::Signal { signal, .. } => {
                        self.lead_to(shown, Label::Event(Cause::Signal(signal.as_str().into())));
                    }
                    SceneStep::Put { role, .. } | SceneStep::Walk { role, .. } => {
                        self.displace(shown, &actor(role.as_str()));
                    }
                    SceneStep::Show { role, visible, .. } => {
                        let disabled = self.disabled(&actor(role.as_str()));
                        self.write(shown, disabled, Change::To(f64::from(!*visible)));
                    }
                    SceneStep::Face { .. }
                    | SceneStep::Animate { .. }
                    | SceneStep::Sound { .. }
                    | SceneStep::Shot { .. } => {}
                }
            }
            self.fragment(shown, file, cutscene.on_end.as_ref());
        }
    }

    /// A cutscene cannot start if one of its actors is dead, or is disabled and never shown.
    fn guard_cast(&mut self, from: StepIx, cutscene: &Cutscene) -> StepIx {
        cutscene.cast.iter().fold(from, |last, member| {
            let actor = Id::from(member.actor.as_str());
            let shows =
                |step: &_| matches!(step, SceneStep::Show { role, .. } if *role == member.id);
            let dead = self.dead(&actor);
            let test = match cutscene.staging.iter().any(shows) {
                true => self.is_zero(dead),
                false => self.is_present(&actor),
            };
            self.guard(last, test, Need::Actor(actor))
        })
    }

    pub fn add_expectation(&mut self, condition: &Term) {
        let symbol = Symbol::file(FileKind::Take, "");
        self.begin_owner(symbol.clone(), None);
        let (event, condition) =
            (self.step(StepKind::Event(Cause::World)), self.resolved(condition, &[]));
        let test = self.test(&condition);
        let guard = self.guard(event, test, Need::Other);
        let expected = self.define(Label::Expected, StepKind::Reach(symbol));
        self.link(guard, expected);
    }

    /// Lets the game send the signals that the project lists, and start the quests that nothing
    /// else starts.
    pub fn add_starts_by_game(&mut self) {
        for signal in self.project.manifest().into_iter().flat_map(|own| &own.sent_by_game) {
            self.event(Cause::Signal(signal.as_str().into()));
        }
        let outline = &self.outline;
        let starts = self.project.files_of(FileKind::Quest).filter_map(|file| {
            let start = outline.step(&Label::StartQuest(file.id().into()))?;
            Some((Id::from(file.id()), start, file.definition::<Quest>()?.starts_running))
        });
        let starts = Vec::from_iter(starts);
        let is_event = |step: &StepIx| matches!(outline.steps[*step].kind, StepKind::Event(_));
        let first = (0..outline.steps.len()).filter(is_event).chain(starts.iter().map(|it| it.1));
        let first = first.chain(outline.step(&Label::MeetingByCommand));
        let mut started = BTreeSet::new();
        for step in outline.following(first, |_| true) {
            let owner = outline.owner_of(step).quest.as_ref();
            for next in &outline.steps[step].then {
                let quest = outline.owner_of(*next).quest.as_ref();
                if quest.is_some() && quest != owner {
                    started.insert(*next);
                }
            }
        }
        for (quest, start, starts_running) in starts {
            if !starts_running && !started.contains(&start) {
                let event = self.event(Cause::StartQuest(quest.clone()));
                self.link(event, start);
                self.outline.unstarted_quests.insert(quest);
            }
        }
    }
}

fn quests_in(nodes: &[StoryNode], found: &mut impl FnMut(&str)) {
    for node in nodes {
        match node {
            StoryNode::Branch { nodes, .. } => quests_in(nodes, found),
            StoryNode::Quest { quest, .. } => found(quest.as_str()),
        }
    }
}
