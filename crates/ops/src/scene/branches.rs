//! Keeps a scene's branches intact while phases are added, moved and deleted.
//!
//! A phase **falls through** if play can go from it to the phase that is written next, with no jump.

use greenroom_model::definitions::{ChoiceOption, Next, Phase, Scene};
use greenroom_model::document::Value;
use greenroom_model::schema::{ID, value_of};
use greenroom_model::{Address, Destination, Edit, Exit, Kind, ProjectFile};

use super::SceneOps;
use crate::ChangeSet;
use crate::id_words::opening_words;

/// Whether play can fall through from a phase once the phase has played. Skipping does not count.
pub fn falls_through(file: &ProjectFile, scene: &Scene, position: usize) -> bool {
    let own = &scene.phases[position].next;
    scene.successors(file, position).any(|successor| match successor.exit {
        Exit::Completed => *own == Next::Following,
        Exit::Picked(option) => *option.next.as_ref().unwrap_or(own) == Next::Following,
        Exit::Skipped | Exit::Jumped => false,
    })
}

/// The edit that sets the `next` of a phase or an option.
pub(super) fn set_next(item: Address, next: &Next) -> Edit {
    Edit::set(item.field(Phase::NEXT), value_of(next))
}

/// The edits that let a branch end as before when the phase with its last jump is deleted.
pub(super) fn before_deleting(
    file: &ProjectFile,
    scene: &Scene,
    is_deleted: impl Fn(&str) -> bool,
) -> Vec<Edit> {
    let is_gone = |phase: &&Phase| is_deleted(phase.id.as_str());
    let staying = scene.phases.iter().enumerate().filter(|(_, phase)| !is_gone(phase));
    let inherit = |(position, phase): (usize, &Phase)| {
        let mut gone = scene.phases[position + 1..].iter().take_while(is_gone);
        let next = &gone.find(|gone| gone.next != Next::Following)?.next;
        let is_lost = matches!(next, Next::Goto(target) if is_deleted(target.as_str()));
        (phase.next == Next::Following && falls_through(file, scene, position) && !is_lost)
            .then(|| set_next(Address::item(file.path(), &phase.id), next))
    };
    staying.filter_map(inherit).collect()
}

impl SceneOps<'_> {
    pub fn falls_through(&self, position: usize) -> bool {
        self.project.file(self.file).is_some_and(|file| falls_through(file, self.scene, position))
    }

    /// Adds a phase that plays after the one at `position`, and takes over its jump.
    pub fn add_phase_after(&self, name: &str, position: usize) -> ChangeSet {
        let (id, added) = self.named_phase(name, position + 1);
        let mut edits = vec![added];
        if let Some(old) = self.scene.phases.get(position).filter(|it| it.next != Next::Following) {
            edits.push(set_next(self.item(&id), &old.next));
            edits.push(set_next(self.item(&old.id), &Next::Following));
        }
        ChangeSet::new("Add phase", edits).selecting(vec![self.item(id)])
    }

    /// Adds a phase that plays before the one at `position`, or after the last. If only jumps lead
    /// to that phase, they now lead to the new one.
    pub fn add_phase(&self, name: &str, position: usize) -> ChangeSet {
        let (id, added) = self.named_phase(name, position);
        let begins_branch =
            (1..self.scene.phases.len()).contains(&position) && !self.falls_through(position - 1);
        let jumps = self.gotos_to(position).filter(|_| begins_branch);
        let jumps = jumps.map(|owner| set_next(self.item(owner), &Next::Goto(id.as_str().into())));
        let edits = [added].into_iter().chain(jumps).collect();
        ChangeSet::new("Add phase", edits).selecting(vec![self.item(&id)])
    }

    /// Adds a phase for an option to go to. No other phase falls through to it.
    pub fn add_branch(&self, option: &ChoiceOption) -> ChangeSet {
        let (phases, repeats) = (&self.scene.phases, self.scene.repeat_while.is_some());
        // A skipped phase always falls through, and only a fall from the last phase repeats a scene.
        let can_be_closed = |before: &usize| {
            let is_repeating = repeats && before + 1 == phases.len() && self.falls_through(*before);
            phases[*before].start_if.is_none() && !is_repeating
        };
        let before = (0..phases.len()).rfind(can_be_closed);
        let position = before.map_or(phases.len(), |before| before + 1);
        let id = self.ids().generate(Kind::Phase, &opening_words(option.text.as_str()));
        let phase = Value::record(Phase::FORM.name, [(ID, id.as_str().into())]);
        let follower = phases.get(position).map(|phase| phase.id.to_string());
        let mut edits = vec![self.insert(Scene::PHASES, follower, phase)];
        edits.extend(before.map(|before| self.pin(before)).unwrap_or_default());
        if position < phases.len() || repeats {
            edits.push(set_next(self.item(&id), &Next::End));
        }
        edits.push(set_next(self.item(&option.id), &Next::Goto(id.as_str().into())));
        ChangeSet::new("Add branch", edits).selecting(vec![self.item(id)])
    }

    /// Sets where a phase or an option leads. With `None`, an option follows its phase.
    pub fn change_next(&self, owner: &str, next: Option<&Next>) -> ChangeSet {
        let at = self.item(owner).field(Phase::NEXT);
        ChangeSet::new("Change “Then”", vec![Edit::Set { at, value: next.map(value_of) }])
    }

    /// The edits that keep the order of play when a phase is moved into, out of or past a branch.
    /// `order` holds the phases' present positions, in their new order.
    pub(super) fn keep_branches(&self, order: &[usize]) -> Vec<Edit> {
        let phases = &self.scene.phases;
        let is_in_a_plain_run = |position: usize| {
            let options = phases[position].choice().into_iter().flat_map(|it| it.options);
            let mut nexts = options.flat_map(|option| &option.next).chain([&phases[position].next]);
            nexts.all(|next| *next == Next::Following) && self.gotos_to(position).next().is_none()
        };
        if (0..order.len()).filter(|at| order[*at] != *at).all(is_in_a_plain_run) {
            return Vec::new();
        }
        let mut edits = Vec::new();
        for (at, &position) in order.iter().enumerate() {
            let (phase, follower) = (&phases[position], order.get(at + 1).copied());
            if follower.unwrap_or(order.len()) == position + 1 {
                continue;
            }
            let to_follower = follower.map_or(Destination::End, Destination::Phase);
            let is_needless = self.scene.destination(position, &phase.next) == Some(to_follower)
                && (follower.is_some() || self.scene.repeat_while.is_none());
            edits.extend(self.pin(position));
            edits.extend(is_needless.then(|| set_next(self.item(&phase.id), &Next::Following)));
        }
        edits
    }

    /// The edits that replace each fall through from a phase by a jump to the same place.
    fn pin(&self, position: usize) -> Vec<Edit> {
        let (phase, follower) = (&self.scene.phases[position], self.scene.phases.get(position + 1));
        let jump = follower.map_or(Next::End, |follower| Next::Goto(follower.id.clone()));
        let options = phase.choice().into_iter().flat_map(|choice| choice.options);
        let options = options.filter(|option| option.next == Some(Next::Following));
        let falls = phase.next == Next::Following && self.falls_through(position);
        let owners = options.map(|it| it.id.as_str()).chain(falls.then_some(phase.id.as_str()));
        owners.map(|owner| set_next(self.item(owner), &jump)).collect()
    }

    /// The ids of the phases and options that have a `Goto` to a phase.
    fn gotos_to(&self, position: usize) -> impl Iterator<Item = &str> {
        let id = self.scene.phases.get(position).map(|phase| phase.id.as_str());
        let leads_there = move |(_, next): &(&str, &Next)| matches!(next, Next::Goto(target) if target.as_str().rsplit('.').next() == id);
        self.scene.nexts().filter(leads_there).map(|(owner, _)| owner)
    }
}
