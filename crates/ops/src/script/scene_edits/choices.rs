//! Works out the edits that give a scene the choices and the options of a plan.

use greenroom_model::Edit;
use greenroom_model::definitions::{Action, Choice, ChoiceOption, Next, Phase, Scene};
use greenroom_model::document::{Path, Value};
use greenroom_model::text::Condition;

use super::EditBuilder;
use super::branches::{Branches, Changes, fragment_change, new_record, text_change, unmoved};
use crate::script::plan::{PlannedChoice, PlannedOption};
use crate::script::{Part, fields_of};

/// The fields of an option that its rows show.
const SHOWN: [&str; 7] = [
    ChoiceOption::TEXT,
    ChoiceOption::WHEN,
    ChoiceOption::SHOW_UNAVAILABLE,
    ChoiceOption::ONCE,
    ChoiceOption::SPOKEN,
    ChoiceOption::ON_PICK,
    ChoiceOption::NEXT,
];

pub(in crate::script) fn options_of(scene: &Scene) -> impl Iterator<Item = &ChoiceOption> {
    scene.phases.iter().filter_map(Phase::choice).flat_map(|choice| choice.options)
}

impl Branches<'_> {
    fn existing_option(&self, option: &PlannedOption) -> Option<&ChoiceOption> {
        options_of(self.context.scene).find(|own| own.id.as_str() == option.id)
    }

    /// `None` if the option goes where its phase does.
    pub(super) fn next_of_option(&self, position: usize, option: &PlannedOption) -> Option<Next> {
        let old = self.existing_option(option).and_then(|own| own.next.as_ref());
        let Some(exit) = option.next else {
            let join = &self.plan.exits[self.plan.phases[position].next].target;
            let had_row = self.context.baseline.has(&option.id, Part::Jump);
            return old.filter(|old| !had_row && self.leads_to(old, position, join)).cloned();
        };
        Some(self.next(&self.plan.exits[exit], position, old, true))
    }

    /// The row of an option that is always available may not show its `<<greyed>>`.
    fn keeps_unmarked_greying(&self, option: &PlannedOption) -> bool {
        let is_unmarked = |choice: Choice<'_>| {
            let old = choice.options.iter().find(|own| own.id.as_str() == option.id);
            old.is_some_and(|old| old.show_unavailable && !choice.marks_as_greyed(old))
        };
        option.typed.when.is_none()
            && !option.typed.once
            && self.context.scene.phases.iter().filter_map(Phase::choice).any(is_unmarked)
    }

    fn option_changes(&self, position: usize, option: &PlannedOption) -> Changes {
        let (old, typed) = (self.existing_option(option), &option.typed);
        let when = old.and_then(|own| own.when.as_ref()).map(Condition::as_str);
        let mut changes = Changes::from_iter(
            [
                text_change(
                    ChoiceOption::TEXT,
                    old.map(|own| own.text.as_str()),
                    Some(&typed.words),
                ),
                text_change(ChoiceOption::WHEN, when, typed.when.as_deref()),
                fragment_change(
                    ChoiceOption::ON_PICK,
                    old.and_then(|own| own.on_pick.as_ref()),
                    &typed.commands,
                ),
            ]
            .into_iter()
            .flatten(),
        );
        let flags = [
            (
                ChoiceOption::SHOW_UNAVAILABLE,
                old.is_some_and(|own| own.show_unavailable),
                typed.show_unavailable || self.keeps_unmarked_greying(option),
            ),
            (ChoiceOption::ONCE, old.is_some_and(|own| own.once), typed.once),
            (ChoiceOption::SPOKEN, old.is_some_and(|own| own.spoken), typed.spoken),
        ];
        let flags = flags.into_iter().filter(|(_, old, new)| old != new);
        changes.extend(flags.map(|(field, _, new)| (field, new.then_some(Value::Flag(true)))));
        let next = self.next_of_option(position, option);
        if next.as_ref() != old.and_then(|own| own.next.as_ref()) {
            changes.push((ChoiceOption::NEXT, next.as_ref().map(Value::of)));
        }
        changes
    }
}

impl EditBuilder<'_> {
    /// Adds the edits for the choice of the planned phase at this position, if it has one.
    pub(super) fn choice(&mut self, branches: &Branches<'_>, position: usize) {
        let phase = &branches.plan.phases[position];
        let Some(choice) = &phase.choice else { return };
        let (actions, changes) =
            (self.item(&phase.id).field(Phase::ACTIONS), self.choice_changes(choice));
        if let Some(old) = choice.existing {
            if phase.existing.and_then(Phase::choice).is_none_or(|own| own.id != old.id) {
                self.edits.push(Edit::Move {
                    item: self.item(old.id),
                    list: actions.path,
                    before: None,
                });
            }
            self.change(&choice.id, changes);
        } else {
            let item = new_record(&Action::CHOICE_FORM, &choice.id, changes).into();
            self.edits.push(Edit::Insert { list: actions, before: None, item });
        }
        let old = choice.existing.iter().flat_map(|own| own.options).map(|own| own.id.as_str());
        let order = Vec::from_iter(choice.options.iter().map(|option| option.id.as_str()));
        let unmoved = unmoved(&Vec::from_iter(old), &order);
        for (at, option) in choice.options.iter().enumerate() {
            let mut changes = branches.option_changes(position, option);
            let before =
                order[at + 1..].iter().find(|id| unmoved.contains(*id)).map(|id| (*id).to_owned());
            if branches.existing_option(option).is_none() {
                changes.extend(self.brought_fields(branches, option));
                let item = new_record(&ChoiceOption::FORM, &option.id, changes).into();
                self.edits.push(Edit::Insert {
                    list: self.item(&choice.id).field(Action::OPTIONS),
                    before,
                    item,
                });
                continue;
            }
            if !unmoved.contains(option.id.as_str()) {
                let list = Path::item(&choice.id).field(Action::OPTIONS);
                self.edits.push(Edit::Move { item: self.item(&option.id), list, before });
            }
            self.change(&option.id, changes);
        }
    }

    fn choice_changes(&mut self, choice: &PlannedChoice<'_>) -> Changes {
        let (old, header) = (choice.existing, &choice.header);
        let role = self.role_of_choice(choice);
        let default = choice.options.iter().find(|option| option.typed.is_default);
        let old_default = old.and_then(|own| own.default_option()).map(|own| own.id.as_str());
        let changes = [
            text_change(
                Action::ROLE,
                old.and_then(|own| own.role).map(|id| id.as_str()),
                role.as_deref(),
            ),
            text_change(
                Action::WHEN,
                old.and_then(|own| own.when).map(Condition::as_str),
                header.when.as_deref(),
            ),
            text_change(Action::DEFAULT, old_default, default.map(|own| own.id.as_str())),
            (old.and_then(|own| own.seconds).map(|seconds| seconds.0) != header.seconds)
                .then(|| (Action::SECONDS, header.seconds.map(Value::from))),
        ];
        changes.into_iter().flatten().collect()
    }

    /// The role that says the spoken options. It is the player's, unless the text names another.
    fn role_of_choice(&mut self, choice: &PlannedChoice<'_>) -> Option<String> {
        let old = choice.existing.and_then(|own| own.role);
        if let Some(name) = &choice.header.speaker {
            let old = old.filter(|role| self.file.item_name(role.as_str()) == *name);
            return Some(old.map_or_else(|| self.speaker(name, None), ToString::to_string));
        }
        if let Some(role) = old.filter(|role| self.is_player(role.as_str())) {
            return Some(role.to_string());
        }
        let had_no_speaker = old.is_none()
            && choice.existing.is_some_and(|own| own.options.iter().any(|option| option.spoken));
        let is_spoken = choice.options.iter().any(|option| option.typed.spoken);
        (is_spoken && !had_no_speaker).then(|| self.player_role())
    }

    /// The fields that a new option brings from the option that it was cut or copied from.
    fn brought_fields(&self, branches: &Branches<'_>, option: &PlannedOption) -> Changes {
        let Some(cut) = self.cut_lines.option(&option.typed.words) else { return Changes::new() };
        // A copy cannot share its original's row in translators' sheets.
        let is_moved =
            !self.is_key_taken(&cut.key) && !self.edits.iter().any(|edit| has_key(edit, &cut.key));
        let is_retyped = is_moved && cut.file.path() == self.file.path();
        if !branches.rows[option.row].origin.is_pasted && !is_retyped {
            return Changes::new();
        }
        let fields = fields_of(&cut.file, cut.id.as_str(), &SHOWN);
        let hidden = ChoiceOption::FORM.fields.iter().filter(|own| own.name != ChoiceOption::KEY);
        let hidden = hidden.map(|own| (own.name, super::field(&fields, own.name).cloned()));
        let needs_key = is_moved && cut.key != format!("{}.{}", self.file.id(), option.id);
        hidden.chain([(ChoiceOption::KEY, needs_key.then(|| cut.key.as_str().into()))]).collect()
    }
}

fn has_key(edit: &Edit, key: &str) -> bool {
    let Edit::Insert { item, .. } = edit else { return false };
    item.value().field(ChoiceOption::KEY).and_then(Value::as_text) == Some(key)
}
