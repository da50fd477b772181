//! Adds a scene's phases and options to a graph, with the edges among them.

use std::collections::HashSet;
use std::collections::hash_map::Entry;

use greenroom_model::definitions::{ChoiceOption, Ends, Next, Phase, Scene};
use greenroom_model::text::{Condition, counted};
use greenroom_model::{Address, Destination, Exit, FilePath, ProjectFile};

use super::folding::{self, Weight};
use super::links::Link;
use super::{Builder, EdgeKind, FlowNode, NodeKind, Phases};

/// The ways on from a phase: the phase or option that each leaves from, when it is taken, and
/// where it goes. A `jump_to` is a link, and is not among them.
pub(super) fn exits<'a>(
    file: &'a ProjectFile,
    scene: &'a Scene,
    position: usize,
) -> impl Iterator<Item = (Address, Option<String>, Destination<'a>)> {
    let phase = &scene.phases[position];
    let is_straight = phase.choice().is_none() && phase.next == Next::Following;
    scene.successors(file, position).filter_map(move |successor| {
        let (id, condition) = match successor.exit {
            Exit::Picked(option) => (option.id.as_str(), None),
            Exit::Completed => (phase.id.as_str(), phase.choice().map(|_| "if nothing is picked")),
            Exit::Skipped if !is_straight && folding::is_bare(phase) => {
                (phase.id.as_str(), Some("otherwise"))
            }
            Exit::Skipped if !is_straight => (phase.id.as_str(), Some("if skipped")),
            Exit::Skipped | Exit::Jumped => return None,
        };
        Some((Address::item(file.path(), id), condition.map(str::to_owned), successor.to))
    })
}

fn end_condition(phase: &Phase) -> Option<&Condition> {
    match &phase.ends {
        Ends::ActionsDone => None,
        Ends::ActionsDoneOr(condition) | Ends::When(condition) => Some(condition),
    }
}

/// A scene whose edges are being added.
struct SceneNodes<'a> {
    file: &'a ProjectFile,
    scene: &'a Scene,
    /// Each phase's node, if it has one.
    phases: Vec<Option<usize>>,
}

/// Where a way out of a node arrives, once it has passed the phases that have no node.
struct Arrival<'a> {
    /// `None` if the way ends in a jump to nowhere.
    to: Option<Destination<'a>>,
    /// The phases that were passed, apart from a script's fillers.
    passed: Vec<&'a Phase>,
}

impl SceneNodes<'_> {
    fn node_at(&self, to: Option<Destination<'_>>) -> Option<usize> {
        if let Destination::Phase(position) = to? { self.phases[position] } else { None }
    }
}

impl Builder<'_> {
    pub(super) fn add_phases(&mut self, path: &FilePath, shown: Phases, links: &[Link]) {
        let Some(file) = self.project.file(path) else { return };
        let (scene, root) = (file.definition::<Scene>(), Address::root(path));
        let scene = scene.filter(|scene| !scene.phases.is_empty());
        let Some((scene, start)) = scene.zip(self.graph.position(&root)) else { return };
        let sources =
            HashSet::from_iter(links.iter().map(|it| &it.from).filter(|it| it.file == *path));
        let targets =
            HashSet::from_iter(links.iter().map(|it| &it.to).filter(|it| it.file == *path));
        let weights =
            scene.phases.iter().map(|it| self.weight(file, it, shown, [&sources, &targets]));
        let has_nodes = folding::with_nodes(file, scene, &Vec::from_iter(weights));
        let phases = scene.phases.iter().zip(has_nodes);
        let phases = phases.map(|(phase, has_node)| has_node.then(|| self.add_phase(file, phase)));
        let nodes = SceneNodes { file, scene, phases: phases.collect() };

        let opening = self.pass(&nodes, start, Destination::Phase(0));
        self.note_passed(file, start, &opening, false);
        let (first, end) = (nodes.node_at(opening.to), root.field(Scene::ON_END));
        let end = (first.is_some() && sources.contains(&end)).then(|| {
            self.push(FlowNode::new(end, NodeKind::SceneEnd, format!("{} ends", file.name())))
        });
        first.into_iter().for_each(|first| self.connect(start, first, EdgeKind::Continues, None));
        for position in (0..nodes.phases.len()).filter(|own| nodes.phases[*own].is_some()) {
            self.add_exits(&nodes, position, first, end);
        }
    }

    /// The sets hold the places at which the scene's links begin and end.
    fn weight(
        &self,
        file: &ProjectFile,
        phase: &Phase,
        shown: Phases,
        [sources, targets]: [&HashSet<&Address>; 2],
    ) -> Weight {
        let address = Address::item(file.path(), &phase.id);
        if phase.choice().is_some()
            || phase.start_if.is_some()
            || targets.contains(&address)
            || !self.awaited_stages(file, end_condition(phase)).is_empty()
            || (shown == Phases::All && !folding::is_filler(phase))
        {
            Weight::Node
        } else if sources.contains(&address)
            || phase.on_start.is_some()
            || phase.on_complete.is_some()
        {
            Weight::Effects
        } else {
            Weight::Plain
        }
    }

    /// Adds the edges from a phase and from its options. `first` is the scene's first node after
    /// its own, and `end` is the node of its end.
    fn add_exits(
        &mut self,
        nodes: &SceneNodes<'_>,
        position: usize,
        first: Option<usize>,
        end: Option<usize>,
    ) {
        for (from, condition, to) in exits(nodes.file, nodes.scene, position) {
            let Some(from) = self.graph.position(&from) else { continue };
            let arrival = self.pass(nodes, from, to);
            let next = nodes.node_at(arrival.to);
            self.note_passed(nodes.file, from, &arrival, next == nodes.phases[position]);
            let Some(to) = arrival.to else { continue };
            let repeat = nodes.scene.repeat_while.as_ref().filter(|_| to == Destination::AfterLast);
            if let Some((repeat, first)) = repeat.zip(first) {
                self.connect(from, first, EdgeKind::Continues, Some(format!("while {repeat}")));
            }
            match next.or(end) {
                Some(next) => self.connect(from, next, EdgeKind::Continues, condition),
                None if repeat.is_some() || matches!(to, Destination::Scene(_)) => {}
                None => self.graph.nodes[from].notes.push(match condition {
                    Some(condition) => format!("ends the scene {condition}"),
                    None => "ends the scene".to_owned(),
                }),
            }
        }
    }

    /// Follows a way out of a node, and lets that node stand for the phases on it that have none.
    fn pass<'s>(
        &mut self,
        nodes: &SceneNodes<'s>,
        from: usize,
        to: Destination<'s>,
    ) -> Arrival<'s> {
        let mut arrival = Arrival { to: Some(to), passed: Vec::new() };
        while let Some(Destination::Phase(position)) = arrival.to
            && nodes.phases[position].is_none()
        {
            let (file, phase) = (nodes.file, &nodes.scene.phases[position]);
            let is_filler = folding::is_filler(phase);
            if let Entry::Vacant(entry) =
                self.graph.folded.entry(Address::item(file.path(), &phase.id))
            {
                entry.insert(from);
                self.graph.hidden_phases += usize::from(!is_filler);
                let fragments = [&phase.on_start, &phase.on_complete].into_iter().flatten();
                fragments.for_each(|fragment| self.graph.nodes[from].add_commands(file, fragment));
            }
            arrival.passed.extend((!is_filler).then_some(phase));
            arrival.to = folding::after(nodes.scene, position);
        }
        arrival
    }

    /// An option says where it jumps to, and whether its choice is offered again. Any other node
    /// counts the phases that it stands for.
    fn note_passed(
        &mut self,
        file: &ProjectFile,
        from: usize,
        arrival: &Arrival<'_>,
        comes_back: bool,
    ) {
        let node = &mut self.graph.nodes[from];
        let name = |phase: &Phase| file.item_name(phase.id.as_str());
        node.notes.extend(match (node.kind == NodeKind::Option, arrival.passed.first()) {
            (true, Some(phase)) if comes_back => Some(format!("to {} and back", name(phase))),
            (true, Some(phase)) => Some(format!("to {}", name(phase))),
            (true, None) => comes_back.then(|| "asks again".to_owned()),
            (false, Some(_)) => Some(format!("+ {}", counted(arrival.passed.len(), "phase"))),
            (false, None) => None,
        });
    }

    fn add_phase(&mut self, file: &ProjectFile, phase: &Phase) -> usize {
        let choice = phase.choice();
        let test = phase.start_if.as_ref().filter(|_| folding::is_bare(phase));
        let (kind, title) = match test {
            Some(test) => (NodeKind::Test, test.to_string()),
            None if choice.is_some() => (NodeKind::Choice, file.item_name(phase.id.as_str())),
            None if folding::is_filler(phase) => (NodeKind::Phase, "Commands".to_owned()),
            None => (NodeKind::Phase, file.item_name(phase.id.as_str())),
        };
        let mut node = FlowNode::new(Address::item(file.path(), &phase.id), kind, title)
            .condition("if", phase.start_if.as_ref().filter(|_| test.is_none()))
            .condition("asks if", choice.and_then(|choice| choice.when))
            .condition("until", end_condition(phase))
            .running(file, phase.on_start.as_ref())
            .running(file, phase.on_complete.as_ref());
        let line = phase.actions.iter().find_map(|action| action.speech());
        node.words = line.map(|line| format!("“{}”", line.text));
        let limit = choice.and_then(|choice| choice.seconds);
        node.notes.extend(limit.map(|limit| format!("{} s to pick", limit.0)));
        let position = self.push(node);
        self.note_waits(position, file, phase.start_if.iter().chain(end_condition(phase)));
        let default = choice.filter(|_| limit.is_some()).and_then(|own| own.default_option());
        for option in choice.into_iter().flat_map(|choice| choice.options) {
            let is_default = default.is_some_and(|default| default.id == option.id);
            let node = self.push(option_node(file, option).noting(is_default, "when time is up"));
            self.note_waits(node, file, &option.when);
            self.connect(position, node, EdgeKind::Offers, None);
        }
        position
    }
}

fn option_node(file: &ProjectFile, option: &ChoiceOption) -> FlowNode {
    let title = match option.text.as_str().trim() {
        "" => file.item_name(option.id.as_str()),
        text => text.to_owned(),
    };
    FlowNode::new(Address::item(file.path(), &option.id), NodeKind::Option, title)
        .condition("if", option.when.as_ref())
        .running(file, option.on_pick.as_ref())
        .noting(option.once, "once")
}
