//! The edits to a choice's options.

use greenroom_model::definitions::{Action, Choice, ChoiceOption};
use greenroom_model::document::{Path, Value};
use greenroom_model::schema::ID;
use greenroom_model::{Edit, Kind, ids};

use super::SceneOps;
use crate::{ChangeSet, IdAllocator};

/// An option whose id is made from its first words.
pub(super) fn option_value(ids: &mut IdAllocator<'_>, text: &str) -> (String, Value) {
    let id = ids.for_option(text);
    let fields = [(ID, id.as_str().into()), (ChoiceOption::TEXT, text.into())];
    (id, Value::record(ChoiceOption::FORM.name, fields))
}

impl<'a> SceneOps<'a> {
    /// The choice that has this option, and the option's position in it.
    pub fn choice_with(&self, option: &str) -> Option<(Choice<'a>, usize)> {
        let actions = self.scene.phases.iter().flat_map(|phase| &phase.actions);
        actions.filter_map(Action::choice).find_map(|choice| {
            Some((choice, choice.options.iter().position(|own| own.id.as_str() == option)?))
        })
    }

    pub fn add_option(&self, choice: &str, text: &str) -> ChangeSet {
        let (id, option) = option_value(&mut self.ids(), text);
        let list = self.item(choice).field(Action::OPTIONS);
        ChangeSet::new("Add option", vec![Edit::Insert { list, before: None, item: option.into() }])
            .selecting(vec![self.item(id)])
    }

    /// Sets an option's words. A blank option that nothing refers to also gets an id from them.
    pub fn change_option(&self, option: &str, text: &str) -> ChangeSet {
        let item = self.item(option);
        let mut edits = vec![Edit::set(item.field(ChoiceOption::TEXT), text)];
        let stem = ids::without_suffix(option).trim_end_matches(|c: char| !c.is_alphabetic());
        let is_blank = stem == Kind::Option.noun()
            && self
                .choice_with(option)
                .is_some_and(|(it, at)| it.options[at].text.as_str().is_empty());
        let mut id = option.to_owned();
        if is_blank && self.project.uses_of(std::slice::from_ref(&item)).is_empty() {
            id = self.ids().for_option(text);
            edits.push(Edit::set(item.field(ID), id.as_str()));
        }
        ChangeSet::new("Change option", edits).selecting(vec![self.item(id)])
    }

    /// Moves an option to before the one that is at `gap` now.
    pub fn move_option(&self, choice: Choice<'_>, moved: usize, gap: usize) -> ChangeSet {
        let edit = Edit::Move {
            item: self.item(&choice.options[moved].id),
            list: Path::item(choice.id).field(Action::OPTIONS),
            before: choice.options.get(gap).map(|option| option.id.to_string()),
        };
        ChangeSet::new("Move option", vec![edit])
    }
}
