//! Names the quests and aliases that scenes use, and finds each alias an actor.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use greenroom_model::definitions::Actor;
use greenroom_model::ids;

use super::records::{Alias, FormKey, Mod};
use super::{record_id, spaced};

/// The quests and aliases that the imported scenes use, with their ids and actors.
#[derive(Default)]
pub struct AliasResolver {
    pub quests: BTreeMap<FormKey, QuestUse>,
    quest_ids: HashSet<String>,
    /// Whether a scene names the player directly, without an alias.
    pub needs_player: bool,
    /// The actor of each reference, so that two aliases of one person have one actor.
    people: HashMap<FormKey, String>,
}

/// What scenes need of a quest.
pub struct QuestUse {
    pub id: String,
    pub stages: BTreeSet<i64>,
    pub aliases: BTreeMap<i64, AliasUse>,
    /// The ids of all the quest's aliases, so that an id does not depend on which aliases are used.
    ids: HashMap<i64, String>,
}

/// An alias that a scene uses, and the actor that fills it.
#[derive(Clone)]
pub struct AliasUse {
    pub id: String,
    pub name: String,
    pub actor: String,
}

impl AliasResolver {
    pub fn quest(&mut self, source: &Mod, key: &FormKey) -> &mut QuestUse {
        let is_taken = |id: &str| self.quest_ids.contains(id);
        let fresh = (!self.quests.contains_key(key)).then(|| QuestUse {
            id: record_id(source.name_of(key), key, "quest", is_taken),
            stages: BTreeSet::new(),
            aliases: BTreeMap::new(),
            ids: alias_ids(source, key),
        });
        self.quest_ids.extend(fresh.as_ref().map(|fresh| fresh.id.clone()));
        self.quests.extend(fresh.map(|fresh| (key.clone(), fresh)));
        self.quests.get_mut(key).expect("it is there, or has just been added")
    }

    pub fn alias(&mut self, source: &Mod, quest: &FormKey, number: i64) -> AliasUse {
        if let Some(known) = self.quest(source, quest).aliases.get(&number) {
            return known.clone();
        }
        let (id, name) = self.names(source, quest, number);
        // An alias of an absent quest has no name that could mean the same in another quest.
        let own = if name.is_empty() {
            format!("{} {id}", self.quest(source, quest).id)
        } else {
            id.clone()
        };
        let own = ids::from_full_name(&own, "actor", |_| false);
        let actor = match origin(source, quest, number).and_then(|alias| alias.fill.as_ref()) {
            Some(fill) if fill.is_player() => Actor::PLAYER.to_owned(),
            Some(fill) => self.people.entry(fill.clone()).or_insert(own).clone(),
            None => own,
        };
        let alias = AliasUse { id, name, actor };
        self.quest(source, quest).aliases.insert(number, alias.clone());
        alias
    }

    /// An alias's id and name. The alias is not recorded as used.
    pub fn names(&mut self, source: &Mod, quest: &FormKey, number: i64) -> (String, String) {
        let alias = source.quests.get(quest).and_then(|quest| quest.aliases.get(&number));
        let id = self.quest(source, quest).ids.get(&number).cloned();
        let id = id.unwrap_or_else(|| numbered("alias", number));
        (id, alias.map(|alias| alias.name.clone()).unwrap_or_default())
    }
}

/// The alias that says who fills an alias, which may be one of another quest.
pub fn origin<'a>(source: &'a Mod, quest: &FormKey, number: i64) -> Option<&'a Alias> {
    const MAX_CHAIN: usize = 16;
    let alias = |quest: &FormKey, number| source.quests.get(quest)?.aliases.get(&number);
    let chain = std::iter::successors(alias(quest, number), |last| {
        last.external.as_ref().and_then(|(quest, number)| alias(quest, *number))
    });
    chain.take(MAX_CHAIN).find(|alias| alias.fill.is_some())
}

fn alias_ids(source: &Mod, quest: &FormKey) -> HashMap<i64, String> {
    let mut taken = HashSet::new();
    let aliases = source.quests.get(quest).into_iter().flat_map(|quest| &quest.aliases);
    let named =
        aliases.filter(|(_, alias)| !alias.name.trim().is_empty()).map(|(number, alias)| {
            let mut words = spaced(&alias.name);
            // A role has its alias's id, in a file where phases and actions are numbered.
            let plain = ids::from_full_name(&words, "alias", |_| false);
            let mut rests = ["phase_", "action_", "alias_"]
                .into_iter()
                .filter_map(|kind| plain.strip_prefix(kind));
            if rests.any(|rest| rest.starts_with(|first: char| first.is_ascii_digit())) {
                words = format!("the {words}");
            }
            let id = ids::from_full_name(&words, "alias", |id| taken.contains(id));
            taken.insert(id.clone());
            (*number, id)
        });
    named.collect()
}

pub fn numbered(kind: &str, number: i64) -> String {
    format!("{kind}_{number}").replace('-', "minus_")
}
