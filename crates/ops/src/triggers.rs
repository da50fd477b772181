//! New triggers, and the triggers that a thing on a map sets off.

use greenroom_model::definitions::{Actor, Map, Quest, Trigger, TriggerEvent};
use greenroom_model::document::{PathStep, Value};
use greenroom_model::schema::{Describe, Form, ID};
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, Symbol, ids};

use crate::{ChangeSet, IdAllocator, IdSuffixes, kind_at, new_item};

/// The usual event for a thing: talking to an actor, using a marker or entering a region.
pub fn usual_event(thing: &Symbol) -> Option<&'static Form> {
    match thing.kind {
        Kind::Actor if *thing.id != *Actor::PLAYER => Some(&TriggerEvent::TALK_FORM),
        Kind::Marker => Some(&TriggerEvent::USE_FORM),
        Kind::Region => Some(&TriggerEvent::ENTER_FORM),
        _ => None,
    }
}

/// Adds a trigger to a quest or a map. With no `target`, its event names nothing yet.
pub fn add(
    project: &Project,
    file: &FilePath,
    event: &Form,
    target: Option<&Symbol>,
    suffixes: IdSuffixes,
) -> ChangeSet {
    let written = target.map(|target| &*target.id);
    let on = Value::Tuple(event.name.to_owned(), vec![written.unwrap_or_default().into()]);
    let id = id_for(project, file, event.name, written, suffixes);
    let (list, fields) =
        (Address::root(file).field(Quest::TRIGGERS), vec![(ID, id.into()), (Trigger::ON, on)]);
    let (edit, added) = new_item(project, &list, &Trigger::FORM, fields, suffixes);
    ChangeSet::new("Add trigger", vec![edit]).selecting(vec![added])
}

/// An id that says what sets a trigger off, such as `talk_ada`.
fn id_for(
    project: &Project,
    file: &FilePath,
    event: &str,
    target: Option<&str>,
    suffixes: IdSuffixes,
) -> String {
    let own = target.and_then(|target| target.rsplit('.').next());
    let about = own.map_or(Kind::Trigger.noun(), ids::without_suffix);
    IdAllocator::new(project, file, suffixes).generate(Kind::Trigger, &format!("{event} {about}"))
}

/// The place of the actor, marker, region, signal or condition that a trigger's event names.
pub fn target_of(trigger: &Address) -> Address {
    trigger.field(Trigger::ON).then(PathStep::Index(0))
}

/// The words of a trigger's id that follow its event, if the editor has made the id up.
fn made_up_words<'a>(
    project: &Project,
    item: &'a Address,
    suffixes: IdSuffixes,
) -> Option<&'a str> {
    let id = item.path.item.as_deref().filter(|_| kind_at(project, item) == Some(Kind::Trigger))?;
    let (event, words) = ids::without_suffix(id).split_once('_')?;
    let mut events = TriggerEvent::shape().forms().iter();
    let has_suffix = suffixes == IdSuffixes::None || ids::without_suffix(id) != id;
    (has_suffix && events.any(|own| own.name.eq_ignore_ascii_case(event))).then_some(words)
}

/// Sets the first thing that a new trigger's event names, and makes the trigger's id from it.
/// Returns `None` for any other trigger.
pub fn set_first_target(
    project: &Project,
    trigger: &Address,
    target: &str,
    suffixes: IdSuffixes,
) -> Option<ChangeSet> {
    made_up_words(project, trigger, suffixes).filter(|it| it.starts_with(Kind::Trigger.noun()))?;
    let event = project.value_at(&trigger.field(Trigger::ON))?;
    let id = id_for(project, &trigger.file, event.name(), Some(target), suffixes);
    let edits =
        vec![Edit::set(target_of(trigger), target), Edit::set(trigger.field(ID), id.as_str())];
    Some(ChangeSet::new("Change “On”", edits).selecting(vec![Address::item(&trigger.file, id)]))
}

/// Replaces a trigger's made-up id with one that is made from its name. No file can refer to a
/// trigger, but a saved game can.
pub fn take_id_from_name(
    project: &Project,
    trigger: &Address,
    name: &str,
    suffixes: IdSuffixes,
) -> Option<ChangeSet> {
    made_up_words(project, trigger, suffixes).filter(|_| !name.trim().is_empty())?;
    let id = IdAllocator::new(project, &trigger.file, suffixes).for_name(Kind::Trigger, name);
    let mut edits = vec![Edit::set(trigger.field(ID), id.as_str())];
    edits.extend(project.record_rename(&project.symbol_at(trigger)?, &id));
    let change = ChangeSet::new("Change “Name”", edits);
    Some(change.selecting(vec![Address::item(&trigger.file, id)]))
}

/// The triggers whose event names this actor, marker or region, in the order in which they fire.
pub fn set_off_by(project: &Project, thing: &Symbol) -> Vec<Address> {
    let mut found = Vec::new();
    for file in project.files_of(FileKind::Quest).chain(project.files_of(FileKind::Map)) {
        let (quest, map) = (file.definition::<Quest>(), file.definition::<Map>());
        let is_actor = |written: &str| {
            let mut aliases = quest.iter().flat_map(|quest| &quest.aliases);
            match aliases.find(|alias| alias.id.as_str() == written) {
                Some(alias) => alias.usual_actor().is_some_and(|it| *it.as_str() == *thing.id),
                None => *written == *thing.id,
            }
        };
        let names_it = |trigger: &&Trigger| match &trigger.on {
            TriggerEvent::Talk(who) => thing.kind == Kind::Actor && is_actor(who.as_str()),
            TriggerEvent::Enter(region) | TriggerEvent::Leave(region) => {
                thing.kind == Kind::Region && *region.as_str() == *thing.id
            }
            TriggerEvent::Use(marker) => {
                thing.kind == Kind::Marker && *marker.as_str() == *thing.id
            }
            TriggerEvent::Signal(_) | TriggerEvent::When(_) => false,
        };
        let triggers = quest.map(|quest| &quest.triggers).or(map.map(|map| &map.triggers));
        let triggers = triggers.into_iter().flatten().filter(names_it);
        found.extend(triggers.map(|trigger| Address::item(file.path(), &trigger.id)));
    }
    found
}

/// Whether a trigger's `who` matters for the event that is written with this name.
pub fn has_an_actor(event: &str) -> bool {
    [TriggerEvent::ENTER_FORM.name, TriggerEvent::LEAVE_FORM.name].contains(&event)
}
