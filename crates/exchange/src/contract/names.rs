//! Names with a namespace, and the keys that stand for texts.

use greenroom_model::definitions::{Cutscene, VisualStep};
use greenroom_model::ids;

use crate::plan::digest;

/// The namespace, and the id as a project writes it: `core:map/marker` holds `map.marker`.
pub fn split(name: &str) -> (&str, String) {
    let (namespace, id) = name.split_once(':').unwrap_or(("", name));
    (namespace, id.replace('/', "."))
}

pub fn join(namespace: &str, id: &str) -> String {
    format!("{namespace}:{}", id.replace('.', "/"))
}

fn without_namespace(name: &str) -> Option<&str> {
    let (namespace, rest) = name.split_once(':')?;
    (ids::is_valid(namespace) && namespace.len() <= ids::LONGEST_NAMESPACE).then_some(rest)
}

/// Whether it matches `^[a-z][a-z0-9_]{0,31}:[a-z][a-z0-9_]{0,95}$`.
pub fn is_qualified(name: &str) -> bool {
    without_namespace(name).is_some_and(ids::is_valid)
}

pub fn is_marker(name: &str) -> bool {
    let parts = without_namespace(name).and_then(|rest| rest.split_once('/'));
    parts.is_some_and(|(map, marker)| ids::is_valid(map) && ids::is_valid(marker))
}

/// The keys of one cutscene's texts.
pub struct Keys<'a> {
    pub namespace: &'a str,
    id: &'a str,
    cutscene: &'a Cutscene,
}

impl<'a> Keys<'a> {
    pub fn new(id: &'a str, cutscene: &'a Cutscene, project_namespace: &'a str) -> Self {
        let namespace = cutscene.namespace.as_ref().map_or(project_namespace, |own| own.as_str());
        Self { namespace, id, cutscene }
    }

    pub fn name(&self) -> String {
        self.given_or_derived(self.cutscene.name_key.as_deref(), "name")
    }

    /// The key of a subtitle's text. `None` for any other kind of step.
    pub fn subtitle(&self, step: &VisualStep) -> Option<String> {
        let VisualStep::Subtitle { id, key, .. } = step else { return None };
        Some(self.given_or_derived(key.as_deref(), &format!("{id}_text")))
    }

    fn given_or_derived(&self, given: Option<&str>, ending: &str) -> String {
        match given.filter(|key| is_qualified(key)) {
            Some(key) => key.to_owned(),
            None => join(self.namespace, &shortened(format!("{}_{ending}", self.id))),
        }
    }
}

/// Shortens an id that is too long. A hash at the end keeps similar ids distinct.
fn shortened(id: String) -> String {
    if id.len() <= ids::LONGEST {
        return id;
    }
    let ending = format!("_{}", digest(id.bytes()));
    format!("{}{ending}", &id[..id.floor_char_boundary(ids::LONGEST - ending.len())])
}
