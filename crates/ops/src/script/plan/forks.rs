//! Plans the choices and the tests of a script, with their branches.

use greenroom_model::Kind;
use greenroom_model::definitions::{Ends, Phase};

use super::{Open, PlannedChoice, PlannedOption, Planner};
use crate::script::Part;
use crate::script::blocks::Arm;
use crate::script::markup::{ChoiceRow, OptionRow};
use crate::script::phase_kinds;

impl<'a> Planner<'a, '_, '_> {
    /// The phase for a choice. It stays where it is, or joins the line above, or gets its own.
    fn phase_for_choice(&mut self, home: Option<&'a Phase>) -> usize {
        if let Some(home) = home.filter(|home| self.is_free(home) && !phase_kinds::has_lines(home))
        {
            return self.begin(Some(home), "");
        }
        // A label that was typed first has a blank phase, whose id is the label.
        let labelled = self.label.as_ref().and_then(|(row, _)| self.own_phase(*row, Part::Label));
        if let Some(own) = labelled.filter(|own| home.is_none() && phase_kinds::is_blank(own)) {
            return self.begin(Some(own), "");
        }
        let fits = |at: &usize| {
            let phase = &self.plan.phases[*at];
            let Some(above) = phase.existing.or(phase.continues) else { return false };
            let is_new = self.context.before.phase_index(above.id.as_str()).is_none();
            home.is_some_and(|home| home.id == above.id)
                || (above.start_if.as_ref() == home.and_then(|home| home.start_if.as_ref())
                    && above.ends == Ends::ActionsDone
                    && (above.on_complete.is_none() || (is_new && home.is_some())))
        };
        let Some(at) = self.phase_above().filter(fits) else { return self.split(home, "choice") };
        let phase = &mut self.plan.phases[at];
        phase.continues = phase.continues.or(home.filter(|home| home.id.as_str() != phase.id));
        at
    }

    pub(super) fn choice(&mut self, header: Option<&(usize, ChoiceRow)>, arms: &[Arm<OptionRow>]) {
        let options = arms.iter().filter_map(|arm| self.item_of(arm.row, Part::Option));
        let known =
            header.and_then(|(row, _)| self.item_of(*row, Part::Choice)).into_iter().chain(options);
        let home = known.filter_map(|id| self.home(id)).find(|home| {
            home.choice().is_some_and(|choice| !self.plan.kept.contains(choice.id.as_str()))
        });
        let (at, existing) = (self.phase_for_choice(home), home.and_then(Phase::choice));
        self.plan.kept.extend(existing.map(|choice| choice.id.as_str()));
        let id = existing
            .map_or_else(|| self.ids.generate(Kind::Action, "options"), |own| own.id.to_string());
        header.into_iter().for_each(|(row, _)| self.name_row(*row, &id, Part::Choice));
        let header = header.map(|(_, header)| header.clone()).unwrap_or_default();
        self.plan.phases[at].choice =
            Some(PlannedChoice { id, existing, header, options: Vec::new() });
        let mut rejoining = std::mem::take(&mut self.pending);
        for arm in arms {
            self.option(at, arm);
            rejoining.append(&mut self.pending);
        }
        (self.pending, self.open) = (rejoining, Open::Nothing);
    }

    fn option(&mut self, at: usize, arm: &Arm<OptionRow>) {
        let known = self.item_of(arm.row, Part::Option).and_then(|id| self.homes.get_key_value(id));
        let known = known.map(|(id, _)| *id).filter(|id| self.plan.kept.insert(id));
        let id = known.map_or_else(|| self.ids.for_option(&arm.head.words), str::to_owned);
        self.name_row(arm.row, &id, Part::Option);
        let exit = self.add_exit(&id);
        let option = PlannedOption { id, row: arm.row, typed: arm.head.clone(), next: None };
        if let Some(choice) = &mut self.plan.phases[at].choice {
            choice.options.push(option);
        }
        self.open = Open::Option(at);
        self.block(&arm.body);
        let choice = self.plan.phases[at].choice.as_mut();
        if let Some(option) = choice.and_then(|choice| choice.options.last_mut()) {
            option.next = self.pending.pop_if(|last| *last == exit).is_none().then_some(exit);
        }
    }

    /// All the tests come first, each in a phase that jumps to its branch.
    pub(super) fn tests(&mut self, arms: &[Arm<Option<String>>], end: Option<usize>) {
        let first = self.plan.phases.len();
        for arm in arms {
            let (part, words) = match &arm.head {
                Some(test) => (Part::If, format!("if {test}")),
                None => (Part::Else, Phase::OTHERWISE_ID.to_owned()),
            };
            let at = self.begin(self.own_phase(arm.row, part), &words);
            let id = self.plan.phases[at].id.clone();
            self.name_row(arm.row, &id, part);
            self.pending.clear();
            self.plan.phases[at].skip = arm.head.as_ref().map(|_| self.add_skip(&id));
            self.plan.phases[at].test.clone_from(&arm.head);
        }
        if let Some(end) = end {
            self.name_row(end, &self.plan.phases[first].id.clone(), Part::EndIf);
        }
        let mut rejoining = std::mem::take(&mut self.pending);
        for (at, arm) in (first..).zip(arms) {
            self.pending.push(self.plan.phases[at].next);
            self.block(&arm.body);
            rejoining.append(&mut self.pending);
        }
        self.pending = rejoining;
    }
}
