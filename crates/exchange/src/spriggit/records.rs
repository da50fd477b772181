//! The records that scenes are made of, as Mutagen defines them. Spriggit omits a field that has
//! its default, so a missing field is 0, or the first of its choices.

mod condition;
mod dialogue;
mod quest;
mod scene;
mod words;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;

use super::node::{MAX_ITEMS, Node};
use crate::plan::PlanError;
pub use condition::{Comparand, Condition, Parameter, RunOn};
pub use dialogue::{Info, Response};
pub use quest::{Alias, Quest};
pub use scene::{Action, ActionKind, Actor, Phase, Scene};
use words::{other_languages, translated};

const DELETED: (&str, u32) = ("Deleted", 0x20);
const DO_ALL_BEFORE_REPEATING: (&str, u32) = ("DoAllBeforeRepeating", 0x1);
/// The number of Skyrim's package template `Travel`, which is done when the actor arrives.
const TRAVEL: u32 = 0x016FAA;

/// A record's number, and the plugin that first declared it.
#[derive(Clone, Debug)]
pub struct FormKey {
    number: u32,
    plugin: String,
}

impl FormKey {
    pub fn parse(text: &str) -> Option<Self> {
        let (number, plugin) = text.trim().split_once(':')?;
        Some(Self { number: u32::from_str_radix(number, 16).ok()?, plugin: plugin.to_owned() })
    }

    fn of(node: &Node) -> Result<Self, PlanError> {
        let key = node.as_text().and_then(Self::parse);
        key.ok_or_else(|| node.type_error("a form key, such as `012345:Skyrim.esm`"))
    }

    fn link(owner: &Node, key: &str) -> Result<Option<Self>, PlanError> {
        let link = owner.get(key).filter(|link| link.as_text() != Some("None"));
        Ok(link.map(Self::of).transpose()?.filter(|key| key.number != 0))
    }

    fn own(record: &Node) -> Result<Self, PlanError> {
        Self::link(record, "FormKey")?.ok_or_else(|| record.error("this record has no `FormKey`"))
    }

    /// Whether this is the player's reference, or the player's base character.
    pub fn is_player(&self) -> bool {
        matches!(self.number, 0x14 | 0x7) && self.is_skyrims()
    }

    fn is_skyrims(&self) -> bool {
        self.plugin.eq_ignore_ascii_case("Skyrim.esm")
    }

    /// The key as words from which an id can be made.
    pub fn words(&self) -> String {
        format!("{} {:06x}", stem(&self.plugin), self.number)
    }

    /// The key for comparisons. The game ignores the case of a plugin's name.
    fn identity(&self) -> (String, u32) {
        (self.plugin.to_lowercase(), self.number)
    }
}

impl PartialEq for FormKey {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number && self.identity() == other.identity()
    }
}

impl Eq for FormKey {}

impl PartialOrd for FormKey {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for FormKey {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl std::hash::Hash for FormKey {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl fmt::Display for FormKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:06X}:{}", self.number, self.plugin)
    }
}

/// The records of a mod that the importer uses.
#[derive(Default)]
pub struct Mod {
    /// The plugin's name, without its extension.
    pub name: String,
    /// The scenes, sorted by name.
    pub scenes: Vec<Scene>,
    /// The names of the scenes that the mod deletes.
    pub deleted: Vec<String>,
    pub quests: HashMap<FormKey, Quest>,
    /// The infos of each topic, in the order in which the game tries them.
    pub topics: HashMap<FormKey, Vec<Info>>,
    /// The EditorIDs of packages and globals.
    pub names: HashMap<FormKey, String>,
    pub globals: HashMap<FormKey, f64>,
    /// The topics that say every random info before they repeat one.
    pub unrepeated_topics: HashSet<FormKey>,
    /// The packages that are known to get done.
    pub finite_packages: HashSet<FormKey>,
    /// The scene and the index of each action that a phase's condition asks about.
    pub awaited_actions: HashSet<(FormKey, i64)>,
    scene_positions: HashMap<FormKey, usize>,
    /// The topic of each info, and the info's position in it.
    info_positions: HashMap<FormKey, (FormKey, usize)>,
}

/// A Papyrus function.
#[derive(Clone)]
pub struct Fragment {
    pub script: String,
    pub function: String,
}

impl Fragment {
    fn read(node: &Node) -> Result<Self, PlanError> {
        Ok(Self { script: node.text("ScriptName")?, function: node.text("FragmentName")? })
    }

    fn group(record: &Node) -> Option<&Node> {
        record.get("VirtualMachineAdapter")?.get("ScriptFragments")
    }

    /// The fragments that run at a record's beginning and at its end.
    fn around(record: &Node) -> Result<[Option<Self>; 2], PlanError> {
        let named = |key| Self::group(record).and_then(|group| group.get(key)).map(Self::read);
        Ok([named("OnBegin").transpose()?, named("OnEnd").transpose()?])
    }
}

impl Mod {
    pub fn read(files: &[(String, Vec<u8>)]) -> Result<Self, PlanError> {
        let mut source = Self { name: "Skyrim".into(), ..Self::default() };
        let mut topics: BTreeMap<&str, (Option<FormKey>, Vec<Info>)> = BTreeMap::new();
        let mut files: Vec<_> = files.iter().collect();
        files.sort_by_key(|(path, _)| (position_in_group(path), path));
        for (path, bytes) in files {
            let parts: Vec<&str> = path.split('/').collect();
            let name = stem(parts[parts.len() - 1]).to_lowercase();
            let is_head = matches!(name.as_str(), "recorddata" | "spriggit-meta");
            if name == "grouprecorddata" || (parts.len() == 1 && !is_head) {
                continue;
            }
            let record = Node::parse(path, bytes)?;
            match (parts[0].to_lowercase().as_str(), &parts[1..]) {
                (_, []) => source.read_head(&record)?,
                ("scenes", _) if is_deleted(&record) => source.deleted.push(label(&record)?),
                ("scenes", _) => source.read_scene(&record)?,
                ("quests", _) => {
                    drop(source.quests.insert(FormKey::own(&record)?, Quest::read(&record)?))
                }
                ("dialogtopics", [topic, _, _, ..]) => {
                    topics.entry(topic).or_default().1.extend(Info::read(&record)?);
                }
                ("dialogtopics", [topic, ..]) => {
                    let (key, infos) = topics.entry(topic).or_default();
                    *key = Some(FormKey::own(&record)?);
                    if record
                        .flags("TopicFlags", &[DO_ALL_BEFORE_REPEATING])
                        .has(DO_ALL_BEFORE_REPEATING)
                    {
                        source.unrepeated_topics.extend(key.clone());
                    }
                    infos.extend(record.records("Responses", Info::read)?.into_iter().flatten());
                }
                (group, _) => {
                    let key = FormKey::own(&record)?;
                    if group == "globals" {
                        source.globals.insert(key.clone(), record.number("Data")?.unwrap_or(0.0));
                    }
                    let template = FormKey::link(&record, "PackageTemplate")?;
                    if template.is_some_and(|it| it.number == TRAVEL && it.is_skyrims()) {
                        source.finite_packages.insert(key.clone());
                    }
                    source.names.insert(key, record.text("EditorID")?);
                }
            }
        }
        for (folder, (key, infos)) in topics {
            if infos.len() > MAX_ITEMS {
                let cause = format!("a topic may have at most {MAX_ITEMS} infos");
                return Err(PlanError(format!("DialogTopics/{folder}: {cause}")));
            }
            source
                .topics
                .extend(key.or_else(|| key_in_name(folder)).zip(Some(dialogue::in_order(infos))));
        }
        source.scenes.sort_by_cached_key(|scene| (scene.name.to_lowercase(), scene.key.clone()));
        if source.scenes.is_empty() {
            return Err(PlanError(
                "there are no scenes here; choose the folder that Spriggit wrote, which holds \
                 `RecordData.yaml` and `Scenes`"
                    .into(),
            ));
        }
        source.index();
        Ok(source)
    }

    /// Fills the tables by which records are found, once all are read and sorted.
    fn index(&mut self) {
        self.scene_positions = self.scenes.iter().map(|scene| scene.key.clone()).zip(0..).collect();
        for (topic, infos) in &self.topics {
            let place = |(at, info): (usize, &Info)| (info.key.clone(), (topic.clone(), at));
            self.info_positions.extend(infos.iter().enumerate().map(place));
        }
        let phases = self.scenes.iter().flat_map(|scene| &scene.phases);
        let conditions = phases.flat_map(|phase| phase.start.iter().chain(&phase.completion));
        self.awaited_actions = conditions
            .filter(|condition| condition.function == "IsSceneActionComplete")
            .filter_map(|it| Some((it.record("Scene")?.clone(), it.number(1, "SceneActionIndex"))))
            .collect();
    }

    pub fn scene(&self, key: &FormKey) -> Option<&Scene> {
        self.scenes.get(*self.scene_positions.get(key)?)
    }

    pub fn info(&self, key: &FormKey) -> Option<&Info> {
        let (topic, position) = self.info_positions.get(key)?;
        self.topics.get(topic)?.get(*position)
    }

    /// The number of topics with infos that no scene says, such as the player's conversations.
    pub fn unused_topic_count(&self) -> usize {
        let actions = self.scenes.iter().flat_map(|scene| &scene.actions);
        let used = HashSet::<_>::from_iter(actions.filter_map(|action| match &action.kind {
            ActionKind::Dialogue(topic) => topic.as_ref(),
            ActionKind::Package(_) | ActionKind::Timer(_) => None,
        }));
        self.topics.iter().filter(|(key, infos)| !infos.is_empty() && !used.contains(key)).count()
    }

    /// The languages in which the mod has lines, apart from the one that is imported.
    pub fn other_languages(&self) -> BTreeSet<&str> {
        let responses = self.topics.values().flatten().flat_map(|info| &info.responses);
        responses.flat_map(|response| &response.other_languages).map(String::as_str).collect()
    }

    fn read_head(&mut self, head: &Node) -> Result<(), PlanError> {
        let game = head.text("GameRelease")? + &head.text("Release")?;
        if !(game.is_empty() || game.starts_with("Skyrim") || game.starts_with("Enderal")) {
            return Err(head.error(format!("this mod is for {game}, and only Skyrim's are read")));
        }
        if let Some(plugin) = head.get("ModKey").and_then(Node::as_text) {
            self.name = stem(plugin).to_owned();
        }
        Ok(())
    }

    fn read_scene(&mut self, record: &Node) -> Result<(), PlanError> {
        let scene = Scene::read(record)?;
        if let Some(twin) = self.scene(&scene.key) {
            return Err(record.error(format!("the scene {} is {} too", twin.name, twin.key)));
        }
        self.scene_positions.insert(scene.key.clone(), self.scenes.len());
        self.scenes.push(scene);
        Ok(())
    }

    /// A record's EditorID. The name is empty if the record is in a master file.
    pub fn name_of(&self, key: &FormKey) -> &str {
        let quest = self.quests.get(key).map(|quest| &quest.name);
        quest.or_else(|| self.names.get(key)).map_or("", String::as_str)
    }

    /// A record's EditorID if it is known, and else its key.
    pub fn label(&self, key: &FormKey) -> String {
        Some(self.name_of(key))
            .filter(|name| !name.is_empty())
            .map_or_else(|| key.to_string(), str::to_owned)
    }
}

fn is_deleted(record: &Node) -> bool {
    let mut fields = ["MajorRecordFlagsRaw", "SkyrimMajorRecordFlags"].into_iter();
    record.is_true("IsDeleted") || fields.any(|key| record.flags(key, &[DELETED]).has(DELETED))
}

fn label(record: &Node) -> Result<String, PlanError> {
    Ok(format!("{} {}", record.text("EditorID")?, FormKey::own(record)?).trim().to_owned())
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The number in a file name such as `[12] Name`, which Spriggit adds where order matters.
fn position_in_group(path: &str) -> Option<u32> {
    path.rsplit('/').next()?.strip_prefix('[')?.split_once(']')?.0.parse().ok()
}

/// Reads the key from a file name such as `Name - 012345_Plugin.esp`.
fn key_in_name(name: &str) -> Option<FormKey> {
    let bare = name.split_once(" - ").map_or(name, |(_, key)| key);
    FormKey::parse(&bare.replacen('_', ":", 1))
}
