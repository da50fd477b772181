//! Keeps a role cast when it goes to a scene of another quest.

use greenroom_model::definitions::{Fill, Quest, Role, Scene};
use greenroom_model::document::{Path, Value};
use greenroom_model::{Project, ProjectFile};

/// The actor who replaces an alias in a scene of another quest, where the alias means nothing. This
/// is the actor who always fills the alias. Failing that it is the alias's preview actor, unless
/// the other quest has an alias with the same id.
pub(crate) fn actor_for_alias<'a>(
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
pub(crate) fn role_for(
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
