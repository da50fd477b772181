//! Skyrim's quest records.

use std::collections::{BTreeMap, HashMap};

use super::super::node::Node;
use super::{FormKey, Fragment, translated};
use crate::plan::PlanError;

const START_GAME_ENABLED: (&str, u32) = ("StartGameEnabled", 0x1);

/// A Skyrim quest record.
pub struct Quest {
    pub name: String,
    pub title: String,
    pub starts_running: bool,
    /// The fragments of each stage.
    pub stages: BTreeMap<i64, Vec<Fragment>>,
    pub aliases: BTreeMap<i64, Alias>,
    /// The first alias that each reference or unique character fills.
    pub filled_by: HashMap<FormKey, i64>,
}

/// An alias of a Skyrim quest.
pub struct Alias {
    pub name: String,
    /// The reference or unique character that always fills the alias.
    pub fill: Option<FormKey>,
    /// Whether `fill` is a reference.
    pub is_forced: bool,
    /// The alias of another quest that fills this one.
    pub external: Option<(FormKey, i64)>,
}

impl Quest {
    pub fn read(record: &Node) -> Result<Self, PlanError> {
        let number = |node: &Node, key| Ok(node.whole(key)?.unwrap_or(0));
        let stages = record.records("Stages", |stage| Ok((number(stage, "Index")?, Vec::new())))?;
        let mut stages = BTreeMap::from_iter(stages);
        if let Some(adapter) = record.get("VirtualMachineAdapter") {
            let read = |node: &Node| {
                Ok((number(node, "Stage")?, number(node, "StageIndex")?, Fragment::read(node)?))
            };
            let mut fragments = adapter.records("Fragments", read)?;
            fragments.sort_by_key(|(_, entry, _)| *entry);
            fragments
                .into_iter()
                .for_each(|(stage, _, fragment)| stages.entry(stage).or_default().push(fragment));
        }
        let aliases = record.records("Aliases", |alias| {
            let external = match alias.get("External") {
                Some(other) => FormKey::link(other, "Quest")?.zip(Some(number(other, "AliasID")?)),
                None => None,
            };
            let forced = FormKey::link(alias, "ForcedReference")?;
            let (is_forced, fill) =
                (forced.is_some(), forced.or(FormKey::link(alias, "UniqueActor")?));
            Ok((
                number(alias, "ID")?,
                Alias { name: alias.text("Name")?, fill, is_forced, external },
            ))
        })?;
        let aliases = BTreeMap::from_iter(aliases);
        let fills = aliases.iter().rev().filter_map(|(id, alias)| Some((alias.fill.clone()?, *id)));
        Ok(Self {
            name: record.text("EditorID")?,
            title: translated(record.get("Name")),
            starts_running: record.flags("Flags", &[START_GAME_ENABLED]).has(START_GAME_ENABLED),
            stages,
            filled_by: fills.collect(),
            aliases,
        })
    }
}
