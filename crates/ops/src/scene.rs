//! The edits behind the board's gestures. An action's span stays valid however cards and phases
//! move.

mod branches;
mod choices;

use std::ops::RangeInclusive;

use greenroom_model::definitions::{Action, Fill, Package, Phase, Quest, Role, Scene};
use greenroom_model::document::{Path, Value};
use greenroom_model::ids::RoleId;
use greenroom_model::schema::{Form, ID};
use greenroom_model::{Address, Edit, FilePath, Kind, Project, ProjectFile, Scope};

use crate::fields::can_finish;
use crate::{ChangeSet, IdAllocator, IdSuffixes, id_and_name_fields, new_item, starting_value};
pub use branches::falls_through;

/// Ids made from a line use this many of its words.
const WORDS_IN_AN_ID: usize = 3;
/// An id does not end in one of these words, since it would sound cut off.
const TRAILING_WORDS: [&str; 14] =
    ["a", "an", "and", "at", "but", "for", "from", "my", "of", "or", "the", "to", "with", "your"];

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

/// The actor who replaces an alias in a scene of another quest, where the alias means nothing. This
/// is the actor who always fills the alias. Failing that it is the alias's preview actor, unless
/// the other quest has an alias with the same id.
pub(super) fn actor_for_alias<'a>(
    project: &'a Project,
    from: &Scene,
    id: &str,
    to: &Scene,
) -> Option<&'a str> {
    let alias_in = |scene: &Scene| {
        let quest = project.definition::<Quest>(scene.quest.as_ref()?.as_str())?;
        quest.aliases.iter().find(|alias| alias.id.as_str() == id)
    };
    let alias = alias_in(from).filter(|_| from.quest != to.quest)?;
    match &alias.fill {
        Fill::Actor(actor) => Some(actor.as_str()),
        _ if alias_in(to).is_some() => None,
        _ => Some(alias.preview.as_ref()?.as_str()),
    }
}

/// A role of one scene, rewritten for another scene. The role is left uncast if its alias is
/// unknown there and no actor can replace the alias.
pub(super) fn role_for(
    project: &Project,
    from: &ProjectFile,
    id: &str,
    to: &Scene,
) -> Option<Value> {
    let source = from.definition::<Scene>()?;
    let role = &source.cast[source.role_index(&id.into())?];
    let mut fields = from.document()?.find(&Path::item(id))?.value().fields().to_vec();
    if let Some(alias) = role.alias.as_ref().filter(|_| source.quest != to.quest) {
        let actor = actor_for_alias(project, source, alias.as_str(), to);
        let quest = to.quest.as_ref().and_then(|id| project.definition::<Quest>(id.as_str()));
        let is_known = quest.is_some_and(|own| own.aliases.iter().any(|own| own.id == *alias));
        fields.retain(|(name, _)| name != Role::ALIAS || (is_known && actor.is_none()));
        fields.extend(actor.map(|actor| (Role::ACTOR.to_owned(), actor.into())));
    }
    Some(Value::Record(Role::FORM.name.to_owned(), fields))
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

    /// Limits a shift by `wanted` phases, so that all the cards stay on the board.
    pub fn clamp_shift(&self, cards: &[String], wanted: isize) -> isize {
        let spans = self
            .scene
            .spans()
            .filter(|(action, _)| cards.iter().any(|id| id == action.id().as_str()));
        let last = self.scene.phases.len() as isize - 1;
        spans.fold(wanted, |shift, (_, span)| {
            shift.clamp(-(*span.start() as isize), last - *span.start() as isize)
        })
    }

    /// Moves cards by `shift` phases. Cards in the row `from` go to the row `to`, if they accept
    /// its role.
    pub fn move_cards(
        &self,
        cards: &[String],
        shift: isize,
        (from, to): (Option<&RoleId>, Option<&RoleId>),
        before: Option<&str>,
    ) -> ChangeSet {
        let mut edits = Vec::new();
        let shifted =
            |phase: &usize| phase.saturating_add_signed(shift).min(self.scene.phases.len() - 1);
        for (action, span) in self
            .scene
            .spans()
            .filter(|(action, _)| cards.iter().any(|id| id == action.id().as_str()))
        {
            let new = shifted(span.start())..=shifted(span.end());
            let target = &self.scene.phases[*new.start()];
            let before =
                before.filter(|id| target.actions.iter().any(|other| other.id().as_str() == *id));
            // A card that is put back behind the others of its own cell is in order already.
            let same_row =
                |other: &&Action| other.role() == action.role() && other.id() != action.id();
            let is_last = target
                .actions
                .iter()
                .rev()
                .take_while(|other| other.id() != action.id())
                .find(same_row)
                .is_none();
            if shift != 0 || before.is_some() || (cards.len() == 1 && from == to && !is_last) {
                let (list, before) =
                    (Path::item(&target.id).field(Phase::ACTIONS), before.map(str::to_owned));
                edits.push(Edit::Move { item: self.item(action.id()), list, before });
            }
            edits.push(through(self.file, self.scene, action, &new));
            let row = action.role().filter(|role| self.scene.role_index(role).is_some());
            if row == from && from != to && action.accepts_role(to) {
                let value = to.map(|role| role.as_str().into());
                edits.push(Edit::Set { at: self.item(action.id()).field(Action::ROLE), value });
            }
        }
        ChangeSet::new(if cards.len() == 1 { "Move card" } else { "Move cards" }, edits)
    }

    /// Moves one card to a phase of its own, after the last.
    pub fn move_to_new_phase(&self, action: &Action, role: Option<&RoleId>) -> ChangeSet {
        let (phase, added) = self.new_phase("");
        let (item, list) = (self.item(action.id()), Path::item(phase).field(Phase::ACTIONS));
        let mut edits = vec![added, Edit::unset(item.field(Action::THROUGH))];
        if action.role() != role && action.accepts_role(role) {
            edits.push(Edit::Set {
                at: item.field(Action::ROLE),
                value: role.map(|role| role.as_str().into()),
            });
        }
        edits.push(Edit::Move { item, list, before: None });
        ChangeSet::new("Move card", edits)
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

    pub fn stretch(&self, card: &str, new: &RangeInclusive<usize>) -> ChangeSet {
        let found = self.scene.spans().filter(|(action, _)| action.id().as_str() == card);
        // A choice holds its own phase, and no other.
        let found =
            found.filter(|(action, _)| action.choice().is_none() || new.start() == new.end());
        ChangeSet::new(
            "Stretch card",
            found
                .flat_map(|(action, old)| change_span(self.file, self.scene, action, &old, new))
                .collect(),
        )
    }

    /// Moves a phase to before the one that is at `gap` now. If the move touches a branch, jumps are
    /// added so that the phases play in the same order as before.
    pub fn move_phase(&self, moved: usize, gap: usize) -> ChangeSet {
        let mut order: Vec<usize> =
            (0..self.scene.phases.len()).filter(|phase| *phase != moved).collect();
        order.insert(gap - usize::from(gap > moved), moved);
        let position =
            |phase: usize| order.iter().position(|other| *other == phase).unwrap_or(phase);
        let mut edits = self.keep_branches(&order);
        for (action, old) in self
            .scene
            .spans()
            .filter(|(_, span)| span.contains(&moved) && span.start() != span.end())
        {
            // The span keeps its other phases, and the moved one only if that is still beside them.
            let others = old.clone().filter(|phase| *phase != moved).map(position);
            let (mut first, mut last) =
                (others.clone().min().unwrap_or(0), others.max().unwrap_or(0));
            if (first.saturating_sub(1)..=last + 1).contains(&position(moved)) {
                (first, last) = (first.min(position(moved)), last.max(position(moved)));
            }
            edits.extend(change_span(
                self.file,
                self.scene,
                action,
                &old,
                &(order[first]..=order[last]),
            ));
        }
        let before = self.scene.phases.get(gap).map(|phase| phase.id.to_string());
        edits.push(Edit::Move {
            item: self.item(&self.scene.phases[moved].id),
            list: Path::root().field(Scene::PHASES),
            before,
        });
        ChangeSet::new("Move phase", edits)
    }

    pub fn move_role(&self, moved: usize, gap: usize) -> ChangeSet {
        let before = self.scene.cast.get(gap).map(|role| role.id.to_string());
        let edit = Edit::Move {
            item: self.item(&self.scene.cast[moved].id),
            list: Path::root().field(Scene::CAST),
            before,
        };
        ChangeSet::new("Move role", vec![edit])
    }
}

/// The first words of a line. The ids of the line and of its phase are made from these.
pub(super) fn opening_words(text: &str) -> String {
    let mut clauses = text.split_inclusive(['.', ',', '?', '!', ':', '。', '、', '，']);
    let mut words = Vec::from_iter(clauses.next().unwrap_or_default().split_whitespace());
    // An id has no apostrophe, and "Youre late" looks misspelt.
    let is_whole = |word: &&str| !word.trim_matches(['\'', '’']).contains(['\'', '’']);
    if words.iter().any(is_whole) {
        words.retain(is_whole);
    }
    words.truncate(WORDS_IN_AN_ID);
    while words.len() > 1 && words.pop_if(|word| TRAILING_WORDS.contains(word)).is_some() {}
    words.join(" ")
}

fn through(file: &FilePath, scene: &Scene, action: &Action, span: &RangeInclusive<usize>) -> Edit {
    let value = (span.start() != span.end()).then(|| scene.phases[*span.end()].id.as_str().into());
    Edit::Set { at: Address::item(file, action.id()).field(Action::THROUGH), value }
}

/// Gives an action a new first and last phase, named by their present positions.
fn change_span(
    file: &FilePath,
    scene: &Scene,
    action: &Action,
    old: &RangeInclusive<usize>,
    new: &RangeInclusive<usize>,
) -> Vec<Edit> {
    let list = Path::item(&scene.phases[*new.start()].id).field(Phase::ACTIONS);
    let moved = (old.start() != new.start()).then(|| Edit::Move {
        item: Address::item(file, action.id()),
        list,
        before: None,
    });
    moved.into_iter().chain([through(file, scene, action, new)]).collect()
}

/// The edits that remove a deleted role's cards, and shorten spans and branches to the phases that
/// remain. A choice outlives its role, since branches depend on it.
pub(super) fn before_deleting(file: &ProjectFile, scene: &Scene, items: &[Address]) -> Vec<Edit> {
    let is_deleted = |id: &str| items.iter().any(|item| item.path.item.as_deref() == Some(id));
    let (mut edits, file) = (branches::before_deleting(file, scene, is_deleted), file.path());
    for (action, old) in scene.spans().filter(|(action, _)| !is_deleted(action.id().as_str())) {
        let mut staying = old.clone().filter(|phase| !is_deleted(scene.phases[*phase].id.as_str()));
        let Some(first) = staying.next() else { continue };
        let new = first..=staying.next_back().unwrap_or(first);
        if action.role().is_some_and(|role| is_deleted(role.as_str())) {
            let item = Address::item(file, action.id());
            edits.push(match action.choice() {
                Some(_) => Edit::unset(item.field(Action::ROLE)),
                None => Edit::Remove { item },
            });
        } else if new != old {
            edits.extend(change_span(file, scene, action, &old, &new));
        }
    }
    edits
}
