//! Fits pasted and duplicated items into their file: new ids, and references that follow them.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use greenroom_model::definitions::{Action, Actor, Line, Scene, Stage};
use greenroom_model::document::Value;
use greenroom_model::schema::{ID, NAME, Shape};
use greenroom_model::{Kind, ProjectFile};

use super::visit;
use crate::{IdAllocator, code, player};

/// How far a copy on a map lies from its original, in metres.
const COPY_OFFSET: f64 = 1.0;

/// Gives pasted items unused ids, and updates the references to them.
pub struct IdMapper<'a> {
    ids: IdAllocator<'a>,
    /// The old and the new id of each pasted item.
    pub renamed: HashMap<String, String>,
    /// The file that the items come from, if that is known.
    source: Option<&'a ProjectFile>,
    keys_in_use: OnceCell<HashSet<Arc<str>>>,
}

impl<'a> IdMapper<'a> {
    pub fn new(ids: IdAllocator<'a>, source: Option<&'a ProjectFile>) -> Self {
        Self { ids, source, renamed: HashMap::new(), keys_in_use: OnceCell::new() }
    }

    pub fn assign_ids(&mut self, value: &mut Value, shape: Shape) {
        // A copy of the player is an ordinary actor, so it must not be called "Player".
        if player::is_record(value)
            && self.ids.is_taken(Kind::Actor, Actor::PLAYER)
            && let Value::Record(_, fields) = value
        {
            fields.retain(|(field, text)| {
                field != NAME || !text.as_text().is_some_and(player::is_name)
            });
        }
        visit(value, shape, &mut |value, shape| match (value, shape, shape.item_kind()) {
            (Value::Text(id), Shape::Id(kind), _) => {
                let new = self.ids.keep_or_generate(kind, id);
                self.renamed.insert(std::mem::replace(id, new.clone()), new);
            }
            (Value::Record(_, fields), _, Some(Kind::Stage)) => {
                if !self.keeps_key(fields, Kind::Stage) {
                    fields.retain(|(name, _)| name != Stage::KEY);
                }
                let is_taken = |(name, number): &&mut (String, Value)| {
                    name == Stage::NUMBER && self.ids.is_taken(Kind::Stage, &number.to_string())
                };
                if let Some((_, number)) = fields.iter_mut().find(is_taken) {
                    *number = self.ids.next_stage_number().into();
                }
            }
            (Value::Record(_, fields), _, Some(kind)) if !self.keeps_key(fields, kind) => {
                fields.retain(|(name, _)| name != Line::KEY);
            }
            _ => {}
        });
    }

    /// Whether a line keeps its translation key. A moved line does. A copy cannot share the key,
    /// and a line that is back under its own id needs none.
    fn keeps_key(&self, fields: &[(String, Value)], kind: Kind) -> bool {
        let field = |wanted| Some(&fields.iter().find(|(name, _)| name == wanted)?.1);
        let number = field(Stage::NUMBER).map(Value::to_string);
        let id = field(ID).and_then(Value::as_text).or(number.as_deref());
        let Some((id, key)) = id.zip(field(Line::KEY).and_then(Value::as_text)) else {
            return true;
        };
        let rows = || self.ids.project.localizable_texts().into_iter().map(|own| own.id).collect();
        let is_home = key == format!("{}.{id}", self.ids.file.id()) && !self.ids.is_taken(kind, id);
        !is_home && !self.keys_in_use.get_or_init(rows).contains(key)
    }

    pub fn update_references(&self, value: &mut Value, shape: Shape, offset: bool) {
        visit(value, shape, &mut |value, shape| match (value, shape) {
            (Value::Text(id), Shape::Reference([Kind::Phase | Kind::Option])) => {
                *id = self.copy_of(id).unwrap_or(id).clone();
            }
            (Value::Text(id), Shape::Reference([Kind::Role | Kind::Place, ..])) => {
                *id = self.renamed.get(id).unwrap_or(id).clone();
            }
            (Value::Text(code), Shape::Code(_)) => *code = self.update_code(code),
            (Value::Tuple(_, parts), Shape::Point) if offset => {
                parts.iter_mut().for_each(|part| {
                    *part = (part.as_number().unwrap_or(0.0) + COPY_OFFSET).into()
                });
            }
            _ => {}
        });
    }

    /// The new id of a pasted item that is named bare or as `scene.item`.
    fn copy_of(&self, written: &str) -> Option<&String> {
        let own = self.source.and_then(|file| written.strip_prefix(file.id())?.strip_prefix('.'));
        self.renamed.get(own.unwrap_or(written))
    }

    /// Updates the ids of phases, actions and options in code. An option that stays behind in
    /// another scene is named with that scene.
    fn update_code(&self, code: &str) -> String {
        code::replace_names(code, |name| {
            let copy =
                self.copy_of(name.text).filter(|_| name.is_phase_or_action() || name.is_option());
            let other = self.source.filter(|file| {
                file.path() != self.ids.file
                    && name.is_option()
                    && file.item_kind(name.text) == Some(Kind::Option)
            });
            copy.cloned().or_else(|| Some(format!("{}.{}", other?.id(), name.text)))
        })
    }

    /// Drops spans that would end nowhere or run backwards, and returns the roles that the scene
    /// lacks.
    pub fn fit_into(
        &mut self,
        scene: &Scene,
        phase: Option<usize>,
        row: Option<&str>,
        value: &mut Value,
        shape: Shape,
    ) -> Vec<String> {
        let mut missing = Vec::new();
        visit(value, shape, &mut |value, shape| match (value, shape) {
            (Value::Record(_, fields), _) => fields.retain(|(name, last)| {
                let Some(last) = last.as_text().filter(|_| name == Action::THROUGH) else {
                    return true;
                };
                self.renamed.values().any(|new| new == last)
                    || (phase.is_some() && scene.phase_index(last) >= phase)
            }),
            (Value::Text(role), Shape::Reference([Kind::Role])) => {
                *role = row.unwrap_or(role).to_owned();
                if !self.ids.is_taken(Kind::Role, role) && greenroom_model::ids::is_valid(role) {
                    missing.push(self.ids.keep_or_generate(Kind::Role, role));
                }
            }
            _ => {}
        });
        missing
    }
}
