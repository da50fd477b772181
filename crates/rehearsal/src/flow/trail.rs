//! Follows a run's trace through a flow graph.

use std::collections::HashMap;

use greenroom_director::{Entry, Event};
use greenroom_model::FileKind;
use greenroom_model::units::Ticks;

use super::{EdgeKind, FlowGraph, NodeKind};

/// What a run has made of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visit {
    #[default]
    NotReached,
    /// The phase's `start_if` has been false each time.
    Skipped,
    Reached,
    /// The scene, phase or cutscene is playing, or the quest is at this stage.
    Live,
}

/// The path that a run has taken through a graph, in the graph's own order.
#[derive(Clone, Debug)]
pub struct Trail {
    pub visits: Vec<Visit>,
    /// Whether each edge has been followed. The trace gives no causes, so of the edges into a node
    /// this is the one whose source acted last.
    pub followed: Vec<bool>,
    /// The live node that the run came to last or, with none live, any node that it came to last.
    pub latest: Option<usize>,
}

/// A file's kind and id, and the id of an item in it.
type Key<'a> = (FileKind, &'a str, Option<&'a str>);

/// The state of reading a trace.
struct Reader<'a> {
    graph: &'a FlowGraph,
    nodes: HashMap<Key<'a>, usize>,
    /// The node that each scene came to last, which stands for the phases that have none.
    places: HashMap<&'a str, usize>,
    /// The node for the end of each scene that has one.
    ends: HashMap<&'a str, usize>,
    incoming: Vec<Vec<usize>>,
    /// When each node last acted, as a count of acts and as a tick.
    acted: Vec<Option<(usize, Ticks)>>,
    acts: usize,
    now: Ticks,
    /// The live nodes of each scene and of each quest, apart from the scene's own.
    live: HashMap<(FileKind, &'a str), Vec<usize>>,
    trail: Trail,
}

impl Trail {
    pub fn of(graph: &FlowGraph, trace: &[Entry]) -> Self {
        let mut reader = Reader::new(graph);
        for entry in trace {
            reader.now = entry.at;
            reader.read(&entry.event);
        }
        let live = (0..graph.nodes.len()).filter(|node| reader.trail.visits[*node] == Visit::Live);
        let is_stage = |node: usize| graph.nodes[node].address.file.kind() == FileKind::Quest;
        let live = live.max_by_key(|node| (!is_stage(*node), reader.acted[*node]));
        Trail { latest: live.or(reader.trail.latest), ..reader.trail }
    }
}

fn key(address: &greenroom_model::Address) -> Key<'_> {
    (address.file.kind(), address.file.id(), address.path.item.as_deref())
}

impl<'a> Reader<'a> {
    fn new(graph: &'a FlowGraph) -> Self {
        let count = graph.nodes.len();
        let (mut nodes, mut ends) = (HashMap::new(), HashMap::new());
        for (position, node) in graph.nodes.iter().enumerate() {
            match node.kind == NodeKind::SceneEnd {
                true => ends.insert(node.address.file.id(), position),
                false => nodes.insert(key(&node.address), position),
            };
        }
        let mut incoming = vec![Vec::new(); count];
        for (position, edge) in graph.edges.iter().enumerate() {
            incoming[edge.to].push(position);
        }
        Self {
            graph,
            nodes,
            places: HashMap::new(),
            ends,
            incoming,
            acted: vec![None; count],
            acts: 0,
            now: Ticks::ZERO,
            live: HashMap::new(),
            trail: Trail {
                visits: vec![Visit::NotReached; count],
                followed: vec![false; graph.edges.len()],
                latest: None,
            },
        }
    }

    /// Returns `None` for an event that is not about the graph.
    fn read(&mut self, event: &'a Event) -> Option<()> {
        use FileKind::{Cutscene, Map, Quest, Scene};
        match event {
            Event::QuestStarted { quest } => {
                self.enter(self.node(Quest, quest, None)?, Visit::Reached)
            }
            Event::QuestStopped { quest } => self.finish_parts(Quest, quest),
            Event::Stage { quest, stage, .. } => {
                self.finish_parts(Quest, quest);
                let node = self.node(Quest, quest, Some(&stage.to_string()))?;
                self.enter(node, Visit::Live);
                self.live.entry((Quest, quest)).or_default().push(node);
            }
            Event::Trigger { trigger } => {
                let (file, id) = trigger.split_once('.')?;
                let node = [Quest, Map].into_iter().find_map(|it| self.node(it, file, Some(id)))?;
                self.enter(node, Visit::Reached);
            }
            Event::SceneWaiting { scene, .. } | Event::SceneStarted { scene } => {
                self.places.remove(&**scene);
                self.enter(self.node(Scene, scene, None)?, Visit::Live)
            }
            Event::SceneEnded { scene, .. } => {
                let node = self.node(Scene, scene, None)?;
                self.finish_parts(Scene, scene);
                self.finish(node);
                self.enter(*self.ends.get(&**scene)?, Visit::Reached);
            }
            Event::PhaseStarted { scene, phase: item }
            | Event::Chosen { scene, option: item, .. } => self.enter_part(scene, item)?,
            Event::PhaseSkipped { scene, phase, .. } => {
                let node = self.node(Scene, scene, Some(phase))?;
                self.places.insert(scene, node);
                self.enter(node, Visit::Skipped)
            }
            Event::PhaseEnded { scene, .. } => self.finish_parts(Scene, scene),
            Event::CutsceneStarted { cutscene } => {
                self.enter(self.node(Cutscene, cutscene, None)?, Visit::Live)
            }
            Event::CutsceneEnded { cutscene, .. } => {
                self.finish(self.node(Cutscene, cutscene, None)?)
            }
            Event::ScenePaused { .. }
            | Event::SceneResumed { .. }
            | Event::Line { .. }
            | Event::Choice { .. }
            | Event::Subtitle { .. }
            | Event::TalkRefused { .. }
            | Event::DoorLocked { .. }
            | Event::Signal { .. }
            | Event::Command { .. }
            | Event::Print { .. }
            | Event::Error { .. }
            | Event::Awareness { .. }
            | Event::Alert { .. }
            | Event::Decoy { .. }
            | Event::Comment { .. }
            | Event::Social { .. }
            | Event::Shrunk { .. }
            | Event::Unshrunk { .. } => {}
        }
        Some(())
    }

    fn node(&self, kind: FileKind, file: &str, item: Option<&str>) -> Option<usize> {
        self.nodes.get(&(kind, file, item)).copied()
    }

    /// Enters a phase or an option. A phase with no node keeps alive the one that stands for it.
    fn enter_part(&mut self, scene: &'a str, id: &'a str) -> Option<()> {
        if let Some(own) = self.node(FileKind::Scene, scene, Some(id)) {
            self.places.insert(scene, own);
            self.enter(own, Visit::Live);
        }
        let node = *self.places.get(scene)?;
        let visit = &mut self.trail.visits[node];
        *visit = if *visit == Visit::Skipped { Visit::Skipped } else { Visit::Live };
        self.live.entry((FileKind::Scene, scene)).or_default().push(node);
        Some(())
    }

    fn enter(&mut self, node: usize, visit: Visit) {
        for is_wait in [false, true] {
            let edges = self.incoming[node].iter().map(|at| (*at, &self.graph.edges[*at]));
            let edges = edges.filter(|(_, edge)| (edge.kind == EdgeKind::Enables) == is_wait);
            let causes = edges.filter_map(|(position, edge)| {
                let (act, tick) = self.acted[edge.from]?;
                let is_stage = self.graph.nodes[edge.from].address.file.kind() == FileKind::Quest;
                let is_playing = self.trail.visits[edge.from] == Visit::Live && !is_stage;
                // Between two edges from one phase, a skipped phase takes the later.
                let was_skipped = self.trail.visits[edge.from] == Visit::Skipped;
                let rank = if was_skipped { position } else { usize::MAX - position };
                (is_wait || is_playing || tick == self.now).then_some((act, rank, position))
            });
            if let Some((.., edge)) = causes.max() {
                self.trail.followed[edge] = true;
            }
        }
        self.trail.visits[node] = self.trail.visits[node].max(visit);
        self.trail.latest = Some(node);
        self.act(node);
    }

    fn act(&mut self, node: usize) {
        self.acts += 1;
        self.acted[node] = Some((self.acts, self.now));
    }

    fn finish(&mut self, node: usize) {
        self.trail.visits[node] = self.trail.visits[node].min(Visit::Reached);
        self.act(node);
    }

    /// Ends a scene's live phase and picked option, or a quest's present stage.
    fn finish_parts(&mut self, kind: FileKind, file: &'a str) {
        for node in self.live.remove(&(kind, file)).unwrap_or_default() {
            let acted = self.acted[node];
            self.finish(node);
            // A stage runs nothing when the quest leaves it.
            if kind == FileKind::Quest {
                self.acted[node] = acted;
            }
        }
    }
}
