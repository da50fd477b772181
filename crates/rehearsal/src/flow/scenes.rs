//! Adds a scene's phases and options to a graph, with the edges among them.

use std::collections::HashSet;

use greenroom_model::definitions::{ChoiceOption, Ends, Next, Phase, Scene};
use greenroom_model::text::{Condition, counted};
use greenroom_model::{Address, Destination, Exit, FilePath, ProjectFile};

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

/// Whether each phase matters to the flow. `linked` holds the ends of all links.
fn that_matter(file: &ProjectFile, scene: &Scene, linked: &HashSet<&Address>) -> Vec<bool> {
    let is_turning = |phase: &Phase| phase.choice().is_some() || phase.next != Next::Following;
    let mut matters = Vec::from_iter(scene.phases.iter().enumerate().map(|(position, phase)| {
        is_turning(phase)
            || scene.phases[..position].last().is_some_and(is_turning)
            || phase.start_if.is_some()
            || linked.contains(&Address::item(file.path(), &phase.id))
    }));
    for (_, next) in scene.nexts() {
        if let Next::Goto(target) = next
            && let Some(position) = scene.phase_index(target.as_str())
        {
            matters[position] = true;
        }
    }
    matters
}

impl Builder<'_> {
    pub(super) fn add_phases(&mut self, path: &FilePath, all: Phases, linked: &HashSet<&Address>) {
        let Some(file) = self.project.file(path) else { return };
        let (scene, start) = (file.definition::<Scene>(), Address::root(path));
        let Some((scene, start)) = scene.zip(self.graph.position(&start)) else { return };
        let matters = that_matter(file, scene, linked);
        // Each phase's node, if it has one.
        let mut nodes = Vec::new();
        for (phase, matters) in scene.phases.iter().zip(matters) {
            let waits = !self.awaited_stages(file, end_condition(phase)).is_empty();
            let has_node = matters || waits || all == Phases::All;
            nodes.push(has_node.then(|| self.add_phase(file, phase)));
        }
        self.fold(path, scene, start, &nodes);
        let Some(first) = nodes.iter().flatten().next().copied() else { return };
        self.connect(start, first, EdgeKind::Continues, None);
        let end = Address::root(path).field(Scene::ON_END);
        let end = linked.contains(&end).then(|| {
            self.push(FlowNode::new(end, NodeKind::SceneEnd, format!("{} ends", file.name())))
        });
        for position in (0..nodes.len()).filter(|position| nodes[*position].is_some()) {
            for (from, condition, to) in exits(file, scene, position) {
                let Some(from) = self.graph.position(&from) else { continue };
                let (next, may_repeat) = match to {
                    Destination::Phase(next) => (nodes[next..].iter().flatten().next(), true),
                    Destination::AfterLast => (None, true),
                    Destination::End | Destination::Scene(_) => (None, false),
                };
                let repeat = scene.repeat_while.as_ref().filter(|_| may_repeat && next.is_none());
                if let Some(repeat) = repeat {
                    self.connect(from, first, EdgeKind::Continues, Some(format!("while {repeat}")));
                }
                match next.copied().or(end) {
                    Some(to) => self.connect(from, to, EdgeKind::Continues, condition),
                    None if repeat.is_some() || matches!(to, Destination::Scene(_)) => {}
                    None => self.graph.nodes[from].notes.push(match condition {
                        Some(condition) => format!("ends the scene {condition}"),
                        None => "ends the scene".to_owned(),
                    }),
                }
            }
        }
    }

    /// Lets each node stand for the phases after it that have none.
    fn fold(&mut self, file: &FilePath, scene: &Scene, start: usize, nodes: &[Option<usize>]) {
        let mut holder = start;
        let mut folded = Vec::new();
        for (phase, node) in scene.phases.iter().zip(nodes) {
            match node {
                Some(node) => holder = *node,
                None => {
                    self.graph.folded.insert(Address::item(file, &phase.id), holder);
                    folded.push(holder);
                }
            }
        }
        for run in folded.chunk_by(|one, other| one == other) {
            let note = format!("+ {}", counted(run.len(), "phase"));
            self.graph.nodes[run[0]].notes.push(note);
        }
    }

    fn add_phase(&mut self, file: &ProjectFile, phase: &Phase) -> usize {
        let choice = phase.choice();
        let kind = if choice.is_some() { NodeKind::Choice } else { NodeKind::Phase };
        let title = file.item_name(phase.id.as_str());
        let mut node = FlowNode::new(Address::item(file.path(), &phase.id), kind, title)
            .condition("if", phase.start_if.as_ref())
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
