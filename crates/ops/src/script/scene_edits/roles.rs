//! Finds or adds the roles that rows need.

use greenroom_exchange::spelling::name_key;
use greenroom_model::definitions::{Actor, Role, Scene};
use greenroom_model::document::Value;
use greenroom_model::schema::{Form, Shape};
use greenroom_model::{Edit, Kind, ProjectFile, Symbol, ids};

use super::{CutLine, EditBuilder, Fields, field};
use crate::clipboard::visit;
use crate::scene::{actor_for_alias, role_for};
use crate::{code, id_and_name_fields};

/// A role of the scene, as the edits so far leave it.
pub(super) struct KnownRole {
    name: String,
    id: String,
    actor: Option<String>,
}

pub(super) fn known_roles(file: &ProjectFile, scene: &Scene) -> Vec<KnownRole> {
    let known_roles = scene.cast.iter().map(|role| KnownRole {
        name: file.item_name(role.id.as_str()),
        id: role.id.to_string(),
        actor: role.actor.as_ref().map(ToString::to_string),
    });
    known_roles.collect()
}

fn is_same(one: &str, other: &str) -> bool {
    name_key(one) == name_key(other)
}

impl EditBuilder<'_> {
    /// The id of the role with this name, which is added if it is missing. A new role is cast as in
    /// the scene that the row came from, or else with the actor of that name, if any.
    pub(super) fn speaker(&mut self, name: &str, cut_line: Option<&CutLine>) -> String {
        let cut_line = cut_line.filter(|own| is_same(&own.file.item_name(own.role.as_str()), name));
        let brought = cut_line.and_then(|own| self.role_from(&own.file, own.role.as_str()));
        if let Some(id) = brought.or_else(|| self.role_called(name)) {
            return id;
        }
        let mut actors = self.project.symbols(Kind::Actor, None).into_iter();
        let actor =
            actors.find(|actor| is_same(&self.project.name_of(actor), name)).map(|actor| actor.id);
        self.role_of(actor.as_deref()).unwrap_or_else(|| {
            let id = self.ids.for_name(Kind::Role, name);
            let fields = actor.map(|actor| (Role::ACTOR.to_owned(), (*actor).into()));
            self.add_role(id, name, Vec::from_iter(fields))
        })
    }

    pub(super) fn is_player(&self, role: &str) -> bool {
        self.cast.iter().any(|own| own.id == role && own.actor.as_deref() == Some(Actor::PLAYER))
    }

    /// The id of the role that the player plays, which is added if it is missing. In a project with
    /// no player yet, the role has no actor.
    pub(super) fn player_role(&mut self) -> String {
        let (name, player) = ("Player", Symbol::new(Kind::Actor, Actor::PLAYER));
        let known = self.role_of(Some(Actor::PLAYER)).or_else(|| self.role_called(name));
        known.unwrap_or_else(|| {
            let actor = (Role::ACTOR.to_owned(), Actor::PLAYER.into());
            let fields = Vec::from_iter(self.project.declares(&player).then_some(actor));
            let id = self.ids.for_name(Kind::Role, name);
            self.add_role(id, name, fields)
        })
    }

    fn role_called(&self, name: &str) -> Option<String> {
        let named = self.cast.iter().find(|own| is_same(&own.name, name));
        // The id of René is `rene`, but Rene is somebody else.
        let has_that_id = |own: &&KnownRole| {
            is_same(&own.id, name)
                && (own.name.is_ascii() || ids::make(&own.name, "", |_| false) != own.id)
        };
        named.or_else(|| self.cast.iter().find(has_that_id)).map(|own| own.id.clone())
    }

    fn role_of(&self, actor: Option<&str>) -> Option<String> {
        let plays = |own: &&KnownRole| actor.is_some() && own.actor.as_deref() == actor;
        self.cast.iter().find(plays).map(|own| own.id.clone())
    }

    /// The role here that matches a role of another scene: the role with the same actor, or else
    /// with the same name, or else a new copy. Returns `None` if that scene has no such role.
    fn role_from(&mut self, from: &ProjectFile, id: &str) -> Option<String> {
        let mut fields = role_for(self.project, from, id, self.scene)?.fields().to_vec();
        let (name, actor) =
            (from.item_name(id), field(&fields, Role::ACTOR).and_then(Value::as_text));
        self.role_of(actor).or_else(|| self.role_called(&name)).or_else(|| {
            fields.retain(|(own, _)| own != Role::ID && own != Role::NAME);
            let id = self.ids.keep_or_generate(Kind::Role, id);
            Some(self.add_role(id, &name, fields))
        })
    }

    /// What a role or an alias of another scene is called here.
    fn role_or_alias_from(&mut self, from: &ProjectFile, id: &str) -> Option<String> {
        self.role_from(from, id).or_else(|| {
            actor_for_alias(self.project, from.definition()?, id, self.scene).map(str::to_owned)
        })
    }

    fn add_role(&mut self, id: String, name: &str, fields: Fields) -> String {
        let actor = field(&fields, Role::ACTOR).and_then(Value::as_text).map(str::to_owned);
        let rest = fields.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let item =
            Value::record(Role::FORM.name, id_and_name_fields(&id, name).into_iter().chain(rest))
                .into();
        self.edits.push(Edit::Insert { list: self.list(Scene::CAST), before: None, item });
        self.cast.push(KnownRole { name: name.to_owned(), id: id.clone(), actor });
        id
    }

    /// Rewrites fields from another scene to use this scene's ids for roles, lines and phases.
    pub(super) fn adapt_fields(
        &mut self,
        from: &ProjectFile,
        form: &'static Form,
        fields: Fields,
    ) -> Fields {
        if from.is_same(self.file) {
            return fields;
        }
        let mut whole = Value::Record(form.name.to_owned(), fields);
        visit(&mut whole, Shape::Record(form), &mut |value, shape| match (value, shape) {
            (Value::Text(id), Shape::Reference(kinds)) if kinds.contains(&Kind::Role) => {
                *id = self.role_or_alias_from(from, id).unwrap_or_else(|| id.clone());
            }
            (Value::Text(text), Shape::Code(_)) => {
                *text = code::replace_names(text, |name| {
                    if name.is_phase_or_action() {
                        self.renamed.get(name.text).cloned()
                    } else {
                        self.role_or_alias_from(from, name.text)
                    }
                });
            }
            _ => {}
        });
        whole.fields().to_vec()
    }
}
