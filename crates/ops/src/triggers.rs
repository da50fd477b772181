//! New triggers, and the triggers that a thing on a map sets off.

use greenroom_model::definitions::{Actor, Fill, Map, Quest, Trigger, TriggerEvent};
use greenroom_model::document::Value;
use greenroom_model::schema::{Form, ID, Shape};
use greenroom_model::{Address, FileKind, FilePath, Kind, Project, Scope, Symbol, ids};

use crate::{ChangeSet, IdAllocator, IdSuffixes, new_item, order, starting_value};

/// The usual event for a thing: talking to an actor, using a marker or entering a region.
pub fn usual_event(thing: &Symbol) -> Option<&'static Form> {
    match thing.kind {
        Kind::Actor if *thing.id != *Actor::PLAYER => Some(&TriggerEvent::TALK_FORM),
        Kind::Marker => Some(&TriggerEvent::USE_FORM),
        Kind::Region => Some(&TriggerEvent::ENTER_FORM),
        _ => None,
    }
}

/// Adds a trigger to a quest or a map. With no `target`, its event names the nearest thing that fits.
pub fn add(
    project: &Project,
    file: &FilePath,
    event: &Form,
    target: Option<&Symbol>,
    suffixes: IdSuffixes,
) -> ChangeSet {
    let scope = Scope::of_file(project, file);
    let written =
        target.map(|it| it.id.to_string()).or_else(|| nearest_target(event, file, &scope));
    let on = match written {
        Some(written) => Value::Tuple(event.name.to_owned(), vec![written.into()]),
        None => starting_value(event, &scope),
    };
    let about = target.map_or("trigger", |target| ids::without_suffix(target.split().1));
    let id = IdAllocator::new(project, file, suffixes)
        .generate(Kind::Trigger, &format!("{} {about}", event.name));
    let (list, fields) =
        (Address::root(file).field(Quest::TRIGGERS), vec![(ID, id.into()), (Trigger::ON, on)]);
    let (edit, added) = new_item(project, &list, &Trigger::FORM, fields, suffixes);
    ChangeSet::new("Add trigger", vec![edit]).selecting(vec![added])
}

/// The first thing that an event can name. The file's own things come first.
fn nearest_target(event: &Form, file: &FilePath, scope: &Scope<'_>) -> Option<String> {
    let Shape::Reference(kinds) = (event.fields.first()?.shape)() else { return None };
    let is_foreign =
        |thing: &Symbol| scope.project().declaring_file(thing).is_none_or(|it| it.path() != file);
    let candidates = order::candidates(scope, kinds).into_iter();
    let others = candidates.filter(|(written, _)| written != Actor::PLAYER);
    others.min_by_key(|(_, thing)| is_foreign(thing)).map(|(written, _)| written)
}

/// The triggers whose event names this actor, marker or region, in the order in which they fire.
pub fn set_off_by(project: &Project, thing: &Symbol) -> Vec<Address> {
    let mut found = Vec::new();
    for file in project.files_of(FileKind::Quest).chain(project.files_of(FileKind::Map)) {
        let (quest, map) = (file.definition::<Quest>(), file.definition::<Map>());
        let is_actor = |written: &str| {
            let mut aliases = quest.iter().flat_map(|quest| &quest.aliases);
            match aliases.find(|alias| alias.id.as_str() == written).map(|alias| &alias.fill) {
                Some(Fill::Actor(actor)) => *actor.as_str() == *thing.id,
                Some(Fill::Initiator | Fill::Target) => false,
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
