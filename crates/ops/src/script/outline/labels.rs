//! Chooses the label by which the script names each phase.

use std::collections::HashSet;

use greenroom_model::definitions::Scene;
use greenroom_model::ids;

use crate::script::markup::{THE_END, label_key};

/// A different label for each phase: its name if that is free, or else its id.
pub(super) fn of(scene: &Scene) -> Vec<String> {
    let mut taken = HashSet::from([String::new(), THE_END.to_owned()]);
    let names = scene.phases.iter().map(|phase| {
        phase.name.as_ref().map(ToString::to_string).filter(|name| taken.insert(label_key(name)))
    });
    let names = Vec::from_iter(names);
    let labels = scene.phases.iter().zip(names).map(|(phase, name)| {
        let id = phase.id.as_str();
        let plain = [ids::without_suffix(id), id].map(str::to_owned);
        let mut spellings = plain.into_iter().chain((2..).map(|number| format!("{id} {number}")));
        name.or_else(|| spellings.find(|label| taken.insert(label_key(label)))).unwrap_or_default()
    });
    labels.collect()
}
