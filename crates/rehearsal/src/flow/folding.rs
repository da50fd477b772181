//! Decides which of a scene's phases get a node. A phase with none is **folded** into the node that
//! leads to it.

use std::collections::HashSet;

use greenroom_model::definitions::{Ends, Phase, Scene};
use greenroom_model::{Destination, ProjectFile};

use super::scenes::exits;

/// How much a graph must show of a phase.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Weight {
    /// The phase only leads on to one place.
    Plain,
    /// The phase also runs commands. A node can stand for it only if that node, and no other, is
    /// sure to lead to it.
    Effects,
    Node,
}

/// Whether a phase has neither actions nor a name, as those that hold a script's tags do.
pub(super) fn is_bare(phase: &Phase) -> bool {
    phase.actions.is_empty() && phase.name.is_none() && phase.ends == Ends::ActionsDone
}

/// Whether a phase exists only to hold a script's commands or jumps.
pub(super) fn is_filler(phase: &Phase) -> bool {
    let ids = [Phase::REJOIN_ID, Phase::OTHERWISE_ID, Phase::JUMP_ID];
    let is_made = ids.iter().any(|id| phase.id.as_str().starts_with(id));
    is_bare(phase) && phase.start_if.is_none() && (is_made || phase.on_complete.is_some())
}

/// Where a phase with no choice and no condition leads.
pub(super) fn after(scene: &Scene, position: usize) -> Option<Destination<'_>> {
    scene.destination(position, &scene.phases[position].next)
}

/// The state of deciding which phases get a node.
struct Folder<'a> {
    scene: &'a Scene,
    weights: &'a [Weight],
    ways_in: Vec<usize>,
    has_node: Vec<bool>,
    is_seen: Vec<bool>,
}

/// Whether each phase gets a node.
pub(super) fn with_nodes(file: &ProjectFile, scene: &Scene, weights: &[Weight]) -> Vec<bool> {
    let count = weights.len();
    let mut ways_in = vec![0; count];
    let Some(first) = ways_in.first_mut() else { return Vec::new() };
    *first = 1 + usize::from(scene.repeat_while.is_some());
    for successor in (0..count).flat_map(|position| scene.successors(file, position)) {
        if let Destination::Phase(next) = successor.to {
            ways_in[next] += 1;
        }
    }
    let has_node = Vec::from_iter(weights.iter().map(|weight| *weight == Weight::Node));
    let mut folder = Folder { scene, weights, ways_in, is_seen: has_node.clone(), has_node };
    folder.walk(Some(Destination::Phase(0)), true);
    for position in (0..count).filter(|position| weights[*position] == Weight::Node) {
        for (_, condition, to) in exits(file, scene, position) {
            folder.walk(Some(to), condition.is_none());
        }
    }
    // No node could stand for a phase that nothing leads to.
    for (position, phase) in scene.phases.iter().enumerate() {
        if !folder.is_seen[position] && (weights[position] != Weight::Plain || !is_filler(phase)) {
            folder.has_node[position] = true;
            folder.walk(after(scene, position), true);
        }
    }
    folder.has_node
}

impl<'a> Folder<'a> {
    /// Goes on from a node as far as the next. `is_sure` says that the node always leads this way.
    fn walk(&mut self, mut to: Option<Destination<'a>>, mut is_sure: bool) {
        let mut passed = HashSet::new();
        while let Some(Destination::Phase(position)) = to
            && !self.has_node[position]
        {
            is_sure &= self.ways_in[position] == 1;
            let closes_a_loop = !passed.insert(position);
            if closes_a_loop || (self.weights[position] == Weight::Effects && !is_sure) {
                (self.has_node[position], is_sure) = (true, true);
                passed.clear();
            }
            (self.is_seen[position], to) = (true, after(self.scene, position));
        }
    }
}
