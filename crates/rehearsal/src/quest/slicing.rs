//! Finds the steps and facts of an outline that can affect some goals. This is program slicing: a
//! step matters if it writes a fact that matters, and a guard matters if its two results lead to
//! different steps that matter.

use indexmap::IndexSet;

use super::facts::{Change, FactIx};
use super::outline::{Label, Outline, OwnerIx, StepIx, StepKind};
use greenroom_model::{FileKind, Kind};

/// The parts of an outline that matter to some goals.
pub(super) struct Slicing<'a> {
    outline: &'a Outline,
    pub steps: IndexSet<StepIx>,
    /// The steps whose guards matter.
    pub guards: IndexSet<StepIx>,
    pub facts: IndexSet<FactIx>,
    pub owners: IndexSet<OwnerIx>,
    /// The steps that can lead to one that matters.
    upstream: IndexSet<StepIx>,
    /// How many of the steps, guards, facts and owners have had their consequences added.
    done: [usize; 4],
}

impl<'a> Slicing<'a> {
    pub fn of(outline: &'a Outline, goals: &[StepIx]) -> Self {
        let (guards, facts, owners, upstream) = Default::default();
        let steps = goals.iter().copied().collect();
        let mut slicing = Self { outline, steps, guards, facts, owners, upstream, done: [0; 4] };
        loop {
            while slicing.add_consequences().is_some() {}
            let known = (slicing.steps.len(), slicing.guards.len());
            for step in slicing.upstream.clone().into_iter().rev() {
                if matches!(outline.steps[step].kind, StepKind::Event(_)) {
                    slicing.steps.insert(step);
                } else if !slicing.guards.contains(&step) && slicing.guard_matters(step) {
                    slicing.steps.insert(step);
                    slicing.guards.insert(step);
                }
            }
            if known == (slicing.steps.len(), slicing.guards.len()) {
                return slicing;
            }
        }
    }

    /// Adds what one new step, guard, fact or owner needs. Returns `None` if nothing is new.
    fn add_consequences(&mut self) -> Option<()> {
        let outline = self.outline;
        let [steps, guards, facts, owners] = &mut self.done;
        if let Some(step) = next(&self.steps, steps) {
            self.owners.insert(outline.steps[step].owner);
            if let Some((_, Change::From(sources))) = &outline.steps[step].write {
                self.facts.extend(sources);
            }
            let mut next_step = self.upstream.len();
            self.upstream.insert(step);
            while let Some(step) = next(&self.upstream, &mut next_step) {
                self.upstream.extend(&outline.steps[step].before);
            }
        } else if let Some(step) = next(&self.guards, guards) {
            self.facts
                .extend(outline.steps[step].guard.iter().flat_map(|guard| guard.test.facts()));
        } else if let Some(fact) = next(&self.facts, facts) {
            self.facts.extend(&outline.facts[fact].depends_on);
            self.steps.extend(outline.writers.get(&fact).into_iter().flatten());
        } else {
            let owner = &outline.owners[next(&self.owners, owners)?];
            self.facts.extend(&owner.interruptions);
            let is_of_choice = |step: &&StepIx| {
                matches!(outline.steps[**step].kind, StepKind::Choice | StepKind::Option { .. })
            };
            self.steps.extend(owner.steps.iter().filter(is_of_choice));
            if owner.symbol.kind == Kind::File(FileKind::Scene) {
                self.steps.extend(outline.step(&Label::Ended(owner.symbol.id.clone())));
            }
        }
        Some(())
    }

    fn guard_matters(&self, index: StepIx) -> bool {
        let step = &self.outline.steps[index];
        // A guard that can lead back to itself decides whether a loop ends.
        let first = |steps: &[StepIx]| self.first_until(steps, Some(index));
        match step.kind {
            _ if step.guard.is_none() => false,
            StepKind::Option { choice, is_default, .. } => {
                is_default || self.availability_matters(index, choice)
            }
            _ => first(&step.then) != first(&step.otherwise),
        }
    }

    /// An option's guard does not matter if the player has the same ways on with and without it.
    fn availability_matters(&self, option: StepIx, choice: StepIx) -> bool {
        let steps = &self.outline.steps;
        let (options, own) = (&steps[choice].then, self.first_after(&steps[option].then));
        let is_alike = |other: &StepIx| self.first_after(&steps[*other].then) == own;
        let mut certain = options.iter().filter(|other| steps[**other].guard.is_none()).peekable();
        if certain.peek().is_some() {
            !self.only_returns(&own, choice) && !certain.any(is_alike)
        } else {
            !options.iter().all(is_alike) || self.first_after(&steps[choice].otherwise) != own
        }
    }

    /// Whether these steps are only the choice, or only the guard that offers it.
    pub fn only_returns(&self, steps: &[StepIx], choice: StepIx) -> bool {
        steps == [choice] || steps == self.outline.steps[choice].before
    }

    /// The first steps that matter, from these on, in order.
    pub fn first_after(&self, steps: &[StepIx]) -> Vec<StepIx> {
        self.first_until(steps, None)
    }

    fn first_until(&self, steps: &[StepIx], stop: Option<StepIx>) -> Vec<StepIx> {
        let is_upstream = |step: &&StepIx| self.upstream.contains(*step);
        let (mut seen, mut position, mut found) =
            (IndexSet::from_iter(steps.iter().filter(is_upstream).copied()), 0, Vec::new());
        while let Some(index) = next(&seen, &mut position) {
            let step = &self.outline.steps[index];
            if self.steps.contains(&index) || stop == Some(index) {
                found.push(index);
            } else {
                seen.extend(step.then.iter().chain(&step.otherwise).filter(is_upstream));
            }
        }
        found.sort_unstable();
        found
    }
}

/// Walks through a set that may grow on the way.
fn next(set: &IndexSet<usize>, position: &mut usize) -> Option<usize> {
    let item = *set.get_index(*position)?;
    *position += 1;
    Some(item)
}
