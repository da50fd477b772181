//! Finds where each exit of a plan leads, and adds the blank phases that some of them need.

use std::collections::HashMap;

use greenroom_model::FileKind;
use greenroom_model::definitions::{Ends, Next, Phase, Scene};
use greenroom_model::ids;

use super::{Context, Plan, PlannedOption, PlannedPhase, Planner};
use crate::script::markup::{JumpTarget, THE_END, label_key};
use crate::script::phase_kinds;

/// A way out of a phase or an option.
pub(in crate::script) struct Exit {
    /// The id of the phase or the option.
    pub owner: String,
    pub target: Target,
    /// A jump row stands for this exit.
    pub has_row: bool,
    /// The exit is taken when the phase is skipped.
    pub is_skip: bool,
}

/// Where an exit leads.
#[derive(Clone, PartialEq)]
pub(in crate::script) enum Target {
    Phase(String),
    AfterLast,
    /// The end of the scene, another scene, or a phase that does not exist.
    Outside(Next),
    /// A jump whose label has not been looked up yet. A finished plan has none.
    Typed(JumpTarget),
}

impl PlannedPhase<'_> {
    /// Whether the phase can end only after one of its options has been picked.
    pub fn needs_a_pick(&self, scene: &Scene) -> bool {
        let Some(choice) = &self.choice else { return false };
        let role = choice.existing.and_then(|own| scene.role_index(own.role?));
        let is_sure = |option: &&PlannedOption| option.typed.when.is_none() && !option.typed.once;
        let default = choice.options.iter().find(|option| option.typed.is_default);
        self.existing.is_none_or(|phase| phase.ends == Ends::ActionsDone)
            && choice.header.when.is_none()
            && role.is_none_or(|role| !scene.cast[role].optional)
            && choice.options.iter().any(|option| is_sure(&option))
            && (choice.header.seconds.is_none() || default.as_ref().is_some_and(is_sure))
    }
}

impl Plan<'_> {
    /// Where `Following` leads from the phase at this position.
    pub fn following(&self, position: usize) -> Target {
        self.phases.get(position + 1).map_or(Target::AfterLast, |own| Target::Phase(own.id.clone()))
    }
}

impl<'a> Planner<'a, '_, '_> {
    /// Adds an exit that leads to the next phase that begins.
    pub(super) fn add_exit(&mut self, owner: &str) -> usize {
        let (owner, exit) = (owner.to_owned(), self.plan.exits.len());
        self.plan.exits.push(Exit {
            owner,
            target: Target::AfterLast,
            has_row: false,
            is_skip: false,
        });
        self.pending.push(exit);
        exit
    }

    pub(super) fn add_skip(&mut self, owner: &str) -> usize {
        let exit = self.add_exit(owner);
        self.plan.exits[exit].is_skip = true;
        exit
    }

    pub(super) fn finish(mut self) -> Plan<'a> {
        self.keep_unplaced_phases();
        self.look_up_labels();
        self.carry_skips();
        self.add_last_phase();
        self.plan
    }

    /// A phase that has no place in the text, but holds more than the text showed, goes to the end.
    /// Nothing leads to it.
    fn keep_unplaced_phases(&mut self) {
        let Context { project, file, scene, baseline, .. } = self.context;
        for phase in &scene.phases {
            if self.is_free(phase) && !baseline.shows_all_of(project, file, phase) {
                self.pending.clear();
                self.begin(Some(phase), "");
                self.plan.unplaced.push(phase.id.as_str());
            }
        }
        self.pending.clear();
    }

    fn look_up_labels(&mut self) {
        // The later entries count, so a label in the text hides a name, and a name hides an id.
        let phases = || self.plan.phases.iter().rev();
        let ids = phases().flat_map(|own| {
            [ids::without_suffix(&own.id), &own.id].map(|id| (label_key(id), &own.id))
        });
        let names =
            phases().filter_map(|own| Some((label_key(own.existing?.name.as_ref()?), &own.id)));
        let former = self.context.baseline.former_labels.iter().filter_map(|(key, id)| {
            let kept = phases().map(|own| &own.id).find(|own| *own == id);
            Some((key.clone(), self.relabelled.get(id).or(kept)?))
        });
        let labels = phases().filter_map(|own| Some((label_key(own.label.as_ref()?), &own.id)));
        let known = ids.chain(names).chain(former).chain(labels).filter(|(key, _)| !key.is_empty());
        let mut known =
            HashMap::<_, _>::from_iter(known.map(|(key, id)| (key, Target::Phase(id.clone()))));
        if !phases().any(|own| own.label.as_deref().map(label_key).as_deref() == Some(THE_END)) {
            known.insert(THE_END.to_owned(), Target::AfterLast);
        }
        let project = self.context.project;
        for exit in &mut self.plan.exits {
            let Target::Typed(typed) = &exit.target else { continue };
            exit.target = match typed {
                JumpTarget::Label(label) => (known.get(&label_key(label)).cloned())
                    .unwrap_or_else(|| Target::Outside(Next::Goto(label.as_str().into()))),
                JumpTarget::Scene(scene) => {
                    let mut scenes = project.files_of(FileKind::Scene);
                    let file = project.file_with_id(FileKind::Scene, scene);
                    let file = file
                        .or_else(|| scenes.find(|own| label_key(&own.name()) == label_key(scene)));
                    Target::Outside(Next::Play(file.map_or(scene.as_str(), |own| own.id()).into()))
                }
                JumpTarget::End => Target::Outside(Next::End),
            };
        }
    }

    /// Adds a blank phase at the end of the plan. It is `former` again, if that is such a phase.
    fn add_rejoin(&mut self, former: Option<&Phase>) -> usize {
        let former = former.and_then(|phase| self.home(phase.id.as_str()));
        let former = former
            .filter(|own| self.is_free(own) && phase_kinds::is_made_as(own, Phase::REJOIN_ID));
        let at = self.begin(former, Phase::REJOIN_ID);
        self.pending.clear();
        at
    }

    /// A skipped phase leads to the following one. If the text leads elsewhere, a blank phase
    /// follows it and makes the jump.
    fn carry_skips(&mut self) {
        for position in (0..self.plan.phases.len()).rev() {
            let Some(skip) = self.plan.phases[position].skip else { continue };
            let target = self.plan.exits[skip].target.clone();
            if target == self.plan.following(position) {
                continue;
            }
            let before = self.context.before;
            let was_at = before.phase_index(&self.plan.phases[position].id);
            let former = was_at.and_then(|at| before.phases.get(at + 1));
            let at = self.add_rejoin(former.filter(|own| own.next != Next::Following));
            let rejoin = self.plan.phases.remove(at);
            let phase = &self.plan.phases[position];
            let next = &mut self.plan.exits[phase.next];
            if next.target == target && phase.choice.is_none() && phase.test.is_none() {
                (next.target, next.has_row) = (Target::Phase(rejoin.id.clone()), false);
            }
            self.plan.exits[rejoin.next].target = target;
            self.plan.phases.insert(position + 1, rejoin);
        }
    }

    /// Only the last phase can run off the end of the scene. Other branches jump to a blank one.
    fn add_last_phase(&mut self) {
        let runs_off = |exit: usize| self.plan.exits[exit].target == Target::AfterLast;
        let is_needed = self.plan.phases.iter().enumerate().any(|(position, phase)| {
            let options = || phase.choice.iter().flat_map(|choice| &choice.options);
            let is_unused =
                phase.needs_a_pick(self.context.scene) && options().all(|own| own.next.is_some());
            (position + 1 < self.plan.phases.len() || phase.test.is_some())
                && ((!is_unused && runs_off(phase.next))
                    || options().filter_map(|own| own.next).any(runs_off))
        });
        if is_needed {
            self.pending = (0..self.plan.exits.len()).filter(|exit| runs_off(*exit)).collect();
            self.add_rejoin(self.context.before.phases.last());
        }
    }
}
