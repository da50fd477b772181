//! Skyrim's dialogue records.

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::Emotion;

use super::super::node::Node;
use super::{Condition, FormKey, Fragment, is_deleted, other_languages, translated};
use crate::plan::PlanError;

const RANDOM: (&str, u32) = ("Random", 0x2);
const SAY_ONCE: (&str, u32) = ("SayOnce", 0x4);
const RANDOM_END: (&str, u32) = ("RandomEnd", 0x20);
/// The fields of an info that are read, or are only the record's bookkeeping.
const READ: &str = "FormKey EditorID MajorRecordFlagsRaw SkyrimMajorRecordFlags IsDeleted IsCompressed \
    FormVersion VersionControl Version2 Topic PreviousDialog ResponseData Flags Conditions \
    VirtualMachineAdapter Responses";

/// One way of saying a topic.
pub struct Info {
    pub key: FormKey,
    pub previous: Option<FormKey>,
    /// The info whose responses this one says in place of its own.
    pub shared: Option<FormKey>,
    pub is_random: bool,
    pub ends_random: bool,
    pub is_said_once: bool,
    pub conditions: Vec<Condition>,
    pub fragments: [Option<Fragment>; 2],
    pub responses: Vec<Response>,
    /// The fields and flags that greenroom has no place for.
    pub unused: Vec<String>,
}

/// One spoken line of an info.
#[derive(Clone)]
pub struct Response {
    pub text: String,
    /// The languages into which the mod translates the text.
    pub other_languages: Vec<String>,
    /// The note for the voice actor.
    pub note: String,
    pub emotion: Emotion,
    /// The values that only Skyrim can use.
    pub extra: Vec<(&'static str, String)>,
}

impl Info {
    /// Reads an info. `None` if the mod deletes it.
    pub fn read(record: &Node) -> Result<Option<Self>, PlanError> {
        let group = record.get("Flags").filter(|flags| flags.items().is_empty()).unwrap_or(record);
        let flags = group.flags("Flags", &[RANDOM, SAY_ONCE, RANDOM_END]);
        let inner = record.get("Flags").map_or(&[][..], Node::fields);
        let others = record.fields().iter().chain(inner).filter(|field| {
            !READ.split(' ').any(|key| key == field.key())
                && !field.is_null()
                && !matches!(field.as_text(), Some("None" | "0" | ""))
        });
        let said = |field: &Node| {
            field.as_text().map_or(field.key().to_owned(), |text| format!("{} {text}", field.key()))
        };
        let info = Self {
            unused: others.map(said).chain(flags.unknown.clone()).collect(),
            key: FormKey::own(record)?,
            previous: FormKey::link(record, "PreviousDialog")?,
            shared: FormKey::link(record, "ResponseData")?,
            is_random: flags.has(RANDOM),
            ends_random: flags.has(RANDOM_END),
            is_said_once: flags.has(SAY_ONCE),
            conditions: record.records("Conditions", Condition::read)?,
            fragments: Fragment::around(record)?,
            responses: record.records("Responses", Response::read)?,
        };
        Ok((!is_deleted(record)).then_some(info))
    }
}

impl Response {
    fn read(node: &Node) -> Result<Self, PlanError> {
        let strength = node.whole("EmotionValue")?.filter(|value| *value != 0);
        Ok(Self {
            text: translated(node.written("Text")),
            other_languages: other_languages(node.written("Text")),
            note: node.text("ScriptNotes")?,
            emotion: emotion(node)?,
            extra: vec![
                ("emotion_value", strength.map(|value| value.to_string()).unwrap_or_default()),
                ("sound", node.text("Sound")?),
                ("speaker_idle", node.text("SpeakerIdleAnimation")?),
                ("listener_idle", node.text("ListenerIdleAnimation")?),
                ("edits", node.text("Edits")?),
            ],
        })
    }
}

pub fn emotion(node: &Node) -> Result<Emotion, PlanError> {
    /// Skyrim's names, in the order of its numbers.
    const EMOTIONS: [(&str, Emotion); 8] = [
        ("Neutral", Emotion::Neutral),
        ("Anger", Emotion::Anger),
        ("Disgust", Emotion::Disgust),
        ("Fear", Emotion::Fear),
        ("Sad", Emotion::Sad),
        ("Happy", Emotion::Happy),
        ("Surprise", Emotion::Surprise),
        ("Puzzled", Emotion::Puzzled),
    ];
    Ok(EMOTIONS[node.choice("Emotion", &EMOTIONS.map(|(name, _)| name))?].1)
}

/// Sorts infos so that each follows the one that it names as previous. Otherwise the order of the
/// files is kept.
pub fn in_order(infos: Vec<Info>) -> Vec<Info> {
    let present: HashSet<_> = infos.iter().map(|info| &info.key).collect();
    let (mut followers, mut firsts) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (position, info) in infos.iter().enumerate() {
        match info.previous.as_ref().filter(|previous| present.contains(previous)) {
            Some(previous) => followers.entry(previous).or_default().push(position),
            None => firsts.push(position),
        }
    }
    firsts.sort_by_key(|first| infos[*first].previous.is_some());
    let (mut ranks, mut next) = (vec![usize::MAX; infos.len()], 0..);
    firsts.reverse();
    while let Some((position, rank)) = firsts.pop().zip(next.next()) {
        ranks[position] = rank;
        firsts.extend(followers.remove(&infos[position].key).into_iter().flatten().rev());
    }
    let mut ranked: Vec<_> = ranks.into_iter().zip(infos).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, info)| info).collect()
}
