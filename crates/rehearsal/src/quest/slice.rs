//! The part of an outline that matters to some goals, as a small graph that is quick to walk.

use std::collections::{BTreeSet, HashMap};

use greenroom_director::Program;
use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::program::Linker;
use greenroom_model::definitions::Scene;
use greenroom_model::language::TermKind;
use greenroom_model::{FileKind, Kind, Project};

use super::facts::{Answers, Change, Fact, FactIx, FactKind, Test};
use super::outline::{Cause, Id, Label, Outline, StepIx, StepKind};
use super::reading::Reading;
use super::slicing::Slicing;

/// The index of a node of a slice.
pub(super) type NodeIx = usize;

/// A step that matters, with the next ones that do.
#[derive(Debug)]
pub(super) struct Node {
    pub step: StepIx,
    /// `None` if the step has no guard, or if its guard does not matter.
    pub test: Option<Test>,
    pub is_immediate: bool,
    pub is_choice: bool,
    pub is_goal: bool,
    pub write: Option<(FactIx, Change)>,
    pub then: Vec<NodeIx>,
    pub otherwise: Vec<NodeIx>,
    /// The nodes that lead here, each with whether it does so when its guard passes.
    pub before: Vec<(NodeIx, bool)>,
    /// The facts that the test reads.
    pub reads: Vec<FactIx>,
    /// The position of the node's scene among the slice's.
    pub scene: Option<usize>,
}

/// The nodes that a scene goes on to, from each place at which it can stand.
#[derive(Debug, Default)]
pub(super) struct ScenePlan {
    pub id: Id,
    pub waiting: Vec<NodeIx>,
    pub between_rounds: Vec<NodeIx>,
    pub ended: Vec<NodeIx>,
    pub phases: HashMap<Id, PhasePlan>,
    pub options: HashMap<Id, OptionPlan>,
    pub interruptions: Vec<FactIx>,
    pub has_packages: bool,
}

/// The nodes that follow from one phase.
#[derive(Debug)]
pub(super) struct PhasePlan {
    pub before: Vec<NodeIx>,
    pub during: Vec<NodeIx>,
    /// The phase is skipped, and waits for the actions of earlier phases.
    pub skipped: Vec<NodeIx>,
}

/// The nodes of one option.
#[derive(Debug)]
pub(super) struct OptionPlan {
    pub node: NodeIx,
    pub choice: NodeIx,
    pub after_pick: Vec<NodeIx>,
    /// Picking the option changes nothing that matters, and leads back to its choice.
    pub is_idle: bool,
}

/// The steps and facts that can affect some goals.
pub(super) struct Slice<'a> {
    pub outline: &'a Outline,
    pub nodes: Vec<Node>,
    pub facts: Vec<Fact>,
    pub names: Vec<Id>,
    pub readings: Vec<Reading>,
    /// The nodes that test each fact, and those that write it.
    pub readers: Vec<Vec<NodeIx>>,
    pub writers: Vec<Vec<NodeIx>>,
    pub events: Vec<(NodeIx, Cause)>,
    pub cutscenes: Vec<NodeIx>,
    /// The nodes that follow if the quest is started as the run begins.
    pub opening: Vec<NodeIx>,
    pub scenes: Vec<ScenePlan>,
    scene_positions: HashMap<SceneIx, usize>,
    /// The actors that the slice names, and those who share a scene with one of them.
    pub actors: BTreeSet<ActorIx>,
    /// The quests that have a part in the slice, or a scene with one of its actors.
    pub quests: BTreeSet<Id>,
}

impl<'a> Slice<'a> {
    /// `opening` is a quest that is started as the run begins. The game starts neither that again,
    /// nor any that has been `started`.
    pub fn new(
        outline: &'a Outline,
        goals: &[StepIx],
        opening: Option<&Id>,
        started: &BTreeSet<Id>,
        project: &Project,
        program: &Program,
    ) -> Self {
        let slicing = Slicing::of(outline, goals);
        let renumber = |fact: FactIx| slicing.facts.get_index_of(&fact).expect("the fact matters");
        let all = |facts: &[FactIx]| Vec::from_iter(facts.iter().copied().map(renumber));
        let fact = |index: &FactIx| {
            let own = &outline.facts[*index];
            Fact { depends_on: all(&own.depends_on), ..own.clone() }
        };
        let facts = Vec::from_iter(slicing.facts.iter().map(fact));
        let mut scenes = Vec::new();
        let mut scene_positions = HashMap::new();
        for owner in slicing.owners.iter().map(|owner| &outline.owners[*owner]) {
            let is_scene = owner.symbol.kind == Kind::File(FileKind::Scene);
            let id = Some(&owner.symbol.id).filter(|_| is_scene);
            if let Some((index, own)) =
                id.and_then(|id| program.names.scenes.find(id).zip(project.definition::<Scene>(id)))
            {
                scene_positions.insert(index, scenes.len());
                let plan = ScenePlan::new(&owner.symbol.id, own, outline, &slicing);
                scenes.push(ScenePlan { interruptions: all(&owner.interruptions), ..plan });
            }
        }
        let node = |&index: &StepIx| {
            let (step, symbol) = (&outline.steps[index], &outline.owner_of(index).symbol);
            let guard = step.guard.as_ref().filter(|_| slicing.guards.contains(&index));
            let test = guard.map(|guard| guard.test.for_slice(&facts, &renumber));
            let scene = program.names.scenes.find(&symbol.id);
            let scene = scene.filter(|_| symbol.kind == Kind::File(FileKind::Scene));
            Node {
                step: index,
                reads: test.as_ref().map(Test::facts).unwrap_or_default(),
                test,
                is_immediate: guard.is_some_and(|guard| guard.is_immediate),
                is_choice: step.kind == StepKind::Choice,
                is_goal: goals.contains(&index),
                write: step.write.as_ref().map(|(fact, change)| match change {
                    Change::From(sources) => (renumber(*fact), Change::From(all(sources))),
                    fixed => (renumber(*fact), fixed.clone()),
                }),
                then: nodes_after(&slicing, &step.then),
                otherwise: nodes_after(&slicing, &step.otherwise),
                before: Vec::new(),
                scene: scene.and_then(|scene| scene_positions.get(&scene).copied()),
            }
        };
        let linker = Linker::global(program, project);
        let cutscenes =
            outline.labels.iter().filter(|(label, _)| matches!(label, Label::Cutscene(_)));
        let start = opening.and_then(|quest| outline.step(&Label::StartQuest(quest.clone())));
        let mut slice = Self {
            outline,
            nodes: slicing.steps.iter().map(node).collect(),
            names: slicing
                .facts
                .iter()
                .filter_map(|it| Some(outline.facts.get_index(*it)?.0.clone()))
                .collect(),
            readings: facts.iter().map(|fact| Reading::of(fact, &linker, program)).collect(),
            readers: vec![Vec::new(); facts.len()],
            writers: vec![Vec::new(); facts.len()],
            facts,
            events: Vec::new(),
            cutscenes: nodes_after(&slicing, &Vec::from_iter(cutscenes.map(|(_, step)| *step))),
            opening: nodes_after(&slicing, start.as_slice()),
            scenes,
            scene_positions,
            actors: BTreeSet::new(),
            quests: BTreeSet::new(),
        };
        slice.index_nodes(|quest| Some(quest) == opening || started.contains(quest));
        slice.find_actors(&slicing, program);
        slice
    }

    fn index_nodes(&mut self, is_started: impl Fn(&Id) -> bool) {
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            node.reads.iter().for_each(|fact| self.readers[*fact].push(index));
            node.write.iter().for_each(|(fact, _)| self.writers[*fact].push(index));
            if let StepKind::Event(cause) = &self.outline.steps[node.step].kind
                && !matches!(cause, Cause::StartQuest(quest) if is_started(quest))
            {
                self.events.push((index, cause.clone()));
            }
            let passes = node.then.iter().map(|next| (*next, true));
            for (next, passes) in
                Vec::from_iter(passes.chain(node.otherwise.iter().map(|it| (*it, false))))
            {
                self.nodes[next].before.push((index, passes));
            }
        }
        self.events.sort_by_key(|(node, _)| self.nodes[*node].step);
    }

    fn find_actors(&mut self, slicing: &Slicing<'_>, program: &Program) {
        let owners = slicing.owners.iter().map(|owner| &self.outline.owners[*owner]);
        let mut owners = Vec::from_iter(owners);
        let terms =
            self.facts.iter().filter_map(|fact| fact.term.as_ref()).flat_map(|it| it.walk());
        let asked = terms.filter_map(|part| match &part.meaning {
            TermKind::Named(symbol) if symbol.kind == Kind::Actor => Some(&symbol.id),
            _ => None,
        });
        let mut named = BTreeSet::from_iter(owners.iter().flat_map(|own| &own.actors).chain(asked));
        named.retain(|actor| program.names.actors.find(actor) != program.player);
        owners.extend(self.outline.owners.iter().filter(|owner| {
            owner.symbol.kind == Kind::File(FileKind::Scene)
                && owner.actors.iter().any(|actor| named.contains(actor))
        }));
        let ids = owners.iter().flat_map(|owner| &owner.actors).chain(named.iter().copied());
        self.actors =
            ids.filter_map(|id| program.names.actors.find(id)).chain(program.player).collect();
        self.quests = owners.iter().filter_map(|owner| owner.quest.clone()).collect();
    }

    pub fn nodes_of(&self, steps: &[StepIx]) -> Vec<NodeIx> {
        (0..self.nodes.len()).filter(|node| steps.contains(&self.nodes[*node].step)).collect()
    }

    pub fn has_handouts(&self) -> bool {
        self.facts.iter().any(|fact| fact.is_handed_out)
    }

    pub fn with_answers(mut self, answers: Answers) -> Self {
        for fact in self.facts.iter_mut().filter(|fact| fact.is_handed_out) {
            fact.kind = match answers {
                Answers::Any => FactKind::Game,
                Answers::Previewed => FactKind::Story,
            };
        }
        self
    }

    /// Returns `None` for a scene that does not matter.
    pub fn scene(&self, scene: SceneIx) -> Option<&ScenePlan> {
        Some(&self.scenes[*self.scene_positions.get(&scene)?])
    }

    pub fn has_chance(&self) -> bool {
        self.facts.iter().any(|fact| fact.kind == FactKind::Chance)
    }
}

fn nodes_after(slicing: &Slicing<'_>, steps: &[StepIx]) -> Vec<NodeIx> {
    slicing.first_after(steps).iter().filter_map(|step| slicing.steps.get_index_of(step)).collect()
}

impl ScenePlan {
    fn new(id: &Id, scene: &Scene, outline: &Outline, slicing: &Slicing<'_>) -> Self {
        let after = |labels: &[Label]| {
            nodes_after(slicing, &Vec::from_iter(labels.iter().filter_map(|it| outline.step(it))))
        };
        let (id, after_last) = (|| id.clone(), Label::AfterLast(id.clone()));
        let mut plan = Self {
            id: id(),
            waiting: after(&[Label::StartScene(id())]),
            between_rounds: after(&[Label::Begun(id()), after_last.clone()]),
            ended: after(&[Label::Ended(id())]),
            has_packages: scene.spans().any(|(action, _)| action.package().is_some()),
            ..Self::default()
        };
        for (position, phase) in scene.phases.iter().enumerate() {
            let during = Label::During(id(), position);
            let own = PhasePlan {
                before: after(&[Label::Before(id(), position), Label::Entered(id(), position)]),
                skipped: after(&[
                    during.clone(),
                    Label::Before(id(), position + 1),
                    after_last.clone(),
                ]),
                during: after(&[during]),
            };
            plan.phases.insert(phase.id.as_str().into(), own);
        }
        let Some(ended) = outline.step(&Label::Ended(id())) else { return plan };
        for &step in &outline.owner_of(ended).steps {
            let StepKind::Option { choice, id: option, .. } = &outline.steps[step].kind else {
                continue;
            };
            let [Some(node), Some(choice_node)] =
                [step, *choice].map(|it| slicing.steps.get_index_of(&it))
            else {
                continue;
            };
            let is_idle =
                slicing.only_returns(&slicing.first_after(&outline.steps[step].then), *choice);
            let after_pick = after(&[Label::AfterPick(id(), option.clone())]);
            plan.options.insert(
                option.clone(),
                OptionPlan { node, choice: choice_node, after_pick, is_idle },
            );
        }
        plan
    }
}
