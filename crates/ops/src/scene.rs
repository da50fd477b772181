//! The edits behind the board's gestures. This file adds roles, phases and cards.

mod branches;
mod casting;
mod choices;
mod moving;

use greenroom_model::definitions::{Action, Package, Phase, Role, Scene};
use greenroom_model::document::Value;
use greenroom_model::ids::RoleId;
use greenroom_model::schema::{Form, ID};
use greenroom_model::{Address, Edit, FilePath, Kind, Project, Scope};

use crate::fields::can_finish;
use crate::id_words::opening_words;
use crate::{ChangeSet, IdAllocator, IdSuffixes, id_and_name_fields, new_item, starting_value};
pub use branches::falls_through;
pub(crate) use casting::{actor_for_alias, role_for};
pub(crate) use moving::before_deleting;

/// A cell of the board. The phase may be one past the last. A cell with no role is in the scene's
/// own row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub phase: usize,
    pub role: Option<RoleId>,
}

/// Builds the edits to one scene.
#[derive(Clone, Copy)]
pub struct SceneOps<'a> {
    pub project: &'a Project,
    pub file: &'a FilePath,
    pub scene: &'a Scene,
    pub id_suffixes: IdSuffixes,
}

impl SceneOps<'_> {
    fn ids(&self) -> IdAllocator<'_> {
        IdAllocator::new(self.project, self.file, self.id_suffixes)
    }

    fn item(&self, id: impl std::fmt::Display) -> Address {
        Address::item(self.file, id)
    }

    fn insert(&self, list: &str, before: Option<String>, item: Value) -> Edit {
        Edit::Insert { list: Address::root(self.file).field(list), before, item: item.into() }
    }

    /// Adds a role. `played_by` is the field that casts it (`actor` or `alias`), with that field's
    /// value.
    pub fn add_role(&self, name: &str, played_by: Option<(&'static str, &str)>) -> ChangeSet {
        let id = self.ids().for_name(Kind::Role, name);
        let fields = id_and_name_fields(&id, name)
            .into_iter()
            .chain(played_by.map(|(field, id)| (field, id.into())));
        ChangeSet::new(
            "Add role",
            vec![self.insert(Scene::CAST, None, Value::record(Role::FORM.name, fields))],
        )
        .selecting(vec![self.item(id)])
    }

    /// The id of a new phase at this position, and the edit that adds it.
    fn named_phase(&self, name: &str, position: usize) -> (String, Edit) {
        let id = self.ids().for_name(Kind::Phase, name);
        let before = self.scene.phases.get(position).map(|phase| phase.id.to_string());
        let phase = Value::record(Phase::FORM.name, id_and_name_fields(&id, name));
        (id, self.insert(Scene::PHASES, before, phase))
    }

    pub fn add_line(&self, cell: &Cell, text: &str) -> ChangeSet {
        let form = &Action::DIALOGUE_FORM;
        ChangeSet {
            name: "Add line".to_owned(),
            ..self.add(cell, form, vec![(Action::TEXT, text.into())], &opening_words(text))
        }
    }

    /// A package that is never done is added as a background action. A choice gets two blank options.
    pub fn add_action(&self, cell: &Cell, form: &Form, package: Option<&Form>) -> ChangeSet {
        let value = package
            .map(|package| starting_value(package, &Scope::of_file(self.project, self.file)));
        let background = value
            .as_ref()
            .and_then(can_finish)
            .map(|finishes| (Action::BACKGROUND, (!finishes).into()));
        let fields =
            value.map(|value| (Action::PACKAGE, value)).into_iter().chain(background).collect();
        let id_words = package.unwrap_or(form).name;
        // Menus and cards call it a walk.
        self.add(
            cell,
            form,
            fields,
            if id_words == Package::TRAVEL_FORM.name { "Walk" } else { id_words },
        )
    }

    fn add(
        &self,
        cell: &Cell,
        form: &Form,
        mut fields: Vec<(&str, Value)>,
        id_words: &str,
    ) -> ChangeSet {
        let (mut ids, mut edits) = (self.ids(), Vec::new());
        let phase =
            self.scene.phases.get(cell.phase).map(|phase| phase.id.to_string()).unwrap_or_else(
                || {
                    let id = ids.generate(Kind::Phase, id_words);
                    edits.push(self.insert(
                        Scene::PHASES,
                        None,
                        Value::record(Phase::FORM.name, [(ID, id.as_str().into())]),
                    ));
                    id
                },
            );
        let role = cell.role.as_ref().filter(|_| form.field(Action::ROLE).is_some());
        let id =
            ids.for_name(Kind::Action, &format!("{} {id_words}", role.map_or("", RoleId::as_str)));
        fields.push((ID, id.into()));
        if form.field(Action::OPTIONS).is_some() {
            let options = ["", ""].map(|text| choices::option_value(&mut ids, text).1);
            fields.push((Action::OPTIONS, Value::List(options.into())));
        }
        fields.extend(role.map(|role| (Action::ROLE, role.as_str().into())));
        let (edit, added) = new_item(
            self.project,
            &self.item(phase).field(Phase::ACTIONS),
            form,
            fields,
            self.id_suffixes,
        );
        edits.push(edit);
        ChangeSet::new(format!("Add {}", id_words.to_lowercase()), edits).selecting(vec![added])
    }

    /// The role that answers `speaker`: the last other role that spoke, or else the next in the
    /// cast.
    pub fn replier(&self, speaker: &RoleId, phase: usize) -> Option<RoleId> {
        let earlier =
            self.scene.phases.iter().take(phase + 1).flat_map(|phase| &phase.actions).rev();
        let mut speakers = earlier.filter_map(Action::speech).map(|speech| speech.role);
        speakers
            .find(|role| *role != speaker && self.scene.role_index(role).is_some())
            .cloned()
            .or_else(|| self.next_role(speaker))
    }

    pub fn next_role(&self, role: &RoleId) -> Option<RoleId> {
        let next = (self.scene.role_index(role)? + 1) % self.scene.cast.len();
        Some(self.scene.cast[next].id.clone())
    }

    /// The id of an unnamed phase after the last, and the edit that adds it.
    pub(super) fn new_phase(&self, id_words: &str) -> (String, Edit) {
        let id = self.ids().generate(Kind::Phase, id_words);
        let edit = self.insert(
            Scene::PHASES,
            None,
            Value::record(Phase::FORM.name, [(ID, id.as_str().into())]),
        );
        (id, edit)
    }
}
