//! Decides which phases are indented under an option or a test.

use std::ops::Range;

use greenroom_model::definitions::{Next, Scene};
use greenroom_model::{Destination, Exit, ProjectFile};

use super::Block;

/// Where a `next` leads. A phase is given by its position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way<'a> {
    Phase(usize),
    AfterLast,
    End,
    Scene(&'a str),
    /// A phase that the scene lacks.
    Missing(&'a str),
}

/// A choice or a run of tests.
pub(super) struct Fork<'a> {
    /// The phases that decide where the scene goes.
    pub heads: Range<usize>,
    /// Where each option or test leads.
    pub arms: Vec<Way<'a>>,
    /// Where the scene goes if it takes no arm.
    pub otherwise: Option<Way<'a>>,
}

/// How the text shows a fork.
pub(super) struct Nesting<'a> {
    /// The phases that are indented under each arm.
    pub bodies: Vec<Option<Range<usize>>>,
    /// The position of the first phase after the bodies.
    pub end: usize,
    /// Where the end of each body leads.
    pub join: Way<'a>,
}

/// The ways between a scene's phases.
pub(super) struct Flow<'a> {
    scene: &'a Scene,
    /// For each phase, whether its own `next` is ever followed or has been set.
    uses_next: Vec<bool>,
    /// For each phase, the phases that it leads to.
    exits: Vec<Vec<usize>>,
    /// For each phase, the phases that lead to it, once for each way.
    sources: Vec<Vec<usize>>,
}

impl<'a> Flow<'a> {
    pub fn of(file: &'a ProjectFile, scene: &'a Scene) -> Self {
        let sources = vec![Vec::new(); scene.phases.len()];
        let mut flow = Self { scene, uses_next: Vec::new(), exits: Vec::new(), sources };
        for (position, phase) in scene.phases.iter().enumerate() {
            let options = phase.choice().map_or(&[][..], |choice| choice.options);
            let uses_next = phase.next != Next::Following
                || options.iter().any(|option| option.next.is_none())
                || scene.successors(file, position).any(|own| own.exit == Exit::Completed);
            let nexts = (options.iter().filter_map(|option| option.next.as_ref()))
                .chain(uses_next.then_some(&phase.next))
                .chain(phase.start_if.as_ref().map(|_| &Next::Following));
            let exits = Vec::from_iter(nexts.filter_map(|next| match flow.way(position, next) {
                Way::Phase(target) => Some(target),
                Way::AfterLast | Way::End | Way::Scene(_) | Way::Missing(_) => None,
            }));
            exits.iter().for_each(|target| flow.sources[*target].push(position));
            flow.exits.push(exits);
            flow.uses_next.push(uses_next);
        }
        flow
    }

    pub fn way(&self, position: usize, next: &'a Next) -> Way<'a> {
        match (self.scene.destination(position, next), next) {
            (Some(Destination::Phase(target)), _) => Way::Phase(target),
            (Some(Destination::AfterLast), _) => Way::AfterLast,
            (Some(Destination::Scene(scene)), _) => Way::Scene(scene.as_str()),
            (None, Next::Goto(phase)) => Way::Missing(phase.as_str()),
            (Some(Destination::End) | None, _) => Way::End,
        }
    }

    pub fn uses_next(&self, position: usize) -> bool {
        self.uses_next[position]
    }

    /// How many ways lead to a phase.
    pub fn entries(&self, position: usize) -> usize {
        self.sources[position].len()
    }

    pub fn nest(&self, fork: &Fork<'a>, block: &Block<'a>, may_indent: bool) -> Nesting<'a> {
        let nesting = |bodies, end| Nesting {
            bodies,
            end,
            join: fork.otherwise.unwrap_or_else(|| block.way_to(end)),
        };
        let indented = may_indent.then(|| self.bodies(fork, block)).flatten();
        let indented = indented.map(|(bodies, end)| nesting(bodies, end));
        // A skipped phase leads to the following one, so the text must lead there too.
        let is_true = |own: &Nesting<'a>| {
            self.scene.phases[own.end - 1].start_if.is_none()
                || own.join == self.way(own.end - 1, &Next::Following)
        };
        indented
            .filter(is_true)
            .unwrap_or_else(|| nesting(vec![None; fork.arms.len()], fork.heads.end))
    }

    /// The phases of each arm, and the position after the last. The first body must come straight
    /// after the fork, and nothing above a body but its own arm may lead to its first phase.
    fn bodies(
        &self,
        fork: &Fork<'a>,
        block: &Block<'a>,
    ) -> Option<(Vec<Option<Range<usize>>>, usize)> {
        let join = match fork.otherwise {
            Some(Way::Phase(join)) if (fork.heads.end..block.phases.end).contains(&join) => {
                Some(join)
            }
            _ => None,
        };
        let (limit, mut last) = (join.unwrap_or(block.phases.end), None);
        let starts = Vec::from_iter(fork.arms.iter().map(|arm| {
            let Way::Phase(start) = *arm else { return None };
            let fits = start < limit
                && last.map_or(start == fork.heads.end, |last| start > last)
                && self.sources[start].iter().filter(|from| **from < start).count() == 1;
            fits.then(|| *last.insert(start))
        }));
        let last = last?;
        let end = join.unwrap_or_else(|| self.end_of_last_body(fork, last, limit));
        let bodies = starts.iter().enumerate().map(|(arm, start)| {
            Some((*start)?..starts[arm + 1..].iter().flatten().next().copied().unwrap_or(end))
        });
        Some((bodies.collect(), end))
    }

    /// The last body ends where another arm joins it, or where it leads no further down.
    fn end_of_last_body(&self, fork: &Fork<'a>, start: usize, limit: usize) -> usize {
        let others = self.exits[fork.heads.start..start].iter().flatten().copied();
        let limit = others.filter(|target| *target > start).fold(limit, usize::min);
        let (mut position, mut end) = (start, start + 1);
        while position < end {
            let further = self.exits[position].iter().filter(|target| **target < limit);
            end = further.map(|target| target + 1).fold(end, usize::max);
            position += 1;
        }
        end
    }
}
