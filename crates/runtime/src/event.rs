//! What happens in a step.

use greenroom_director::Entry;
use greenroom_director::declare::ToPublic;
use greenroom_director::handles::Names;

use crate::EventKind;

/// Something that has happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// The tick at which the event happened. The first step plays tick 0.
    pub tick: u32,
    /// For a quest that has several instances, and its scenes: the instance's number, from 1.
    pub instance: Option<u32>,
    /// What happened.
    pub kind: EventKind,
    json: String,
}

impl Event {
    /// The line that `greenroom run --json` prints for this event.
    pub fn json(&self) -> &str {
        &self.json
    }

    pub(crate) fn all_of(trace: &[Entry], names: &Names) -> Vec<Self> {
        let event = |entry: &Entry| Self {
            tick: entry.at.0,
            instance: entry.instance,
            kind: entry.event.to_public(names),
            json: serde_json::to_string(entry).expect("an entry is plain data"),
        };
        trace.iter().map(event).collect()
    }
}
