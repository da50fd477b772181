//! Values that are each sound, but not together.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use greenroom_model::ProblemCode::{MissingReference, OutOfRange};

use super::schema::Shape;
use super::{Contract, Entry, Findings, Object};

pub fn check(contract: &Contract, findings: &mut Findings) {
    let roles_and_places = contract.list("cast").chain(contract.list("places"));
    unique(roles_and_places.filter_map(|item| item.entry("id")), findings);
    unique(contract.list("cast").filter_map(|role| role.entry("actor")), findings);
    items_exist(contract, findings);
    steps_end_in_time(contract, findings);
    cameras_take_turns(contract, findings);
}

fn unique<'a>(entries: impl Iterator<Item = &'a Entry>, findings: &mut Findings) {
    let mut firsts = HashMap::new();
    for entry in entries {
        let first = *firsts.entry(entry.text()).or_insert(&entry.place.path);
        if *first != entry.place.path {
            let message = format!("{first} is {:?} too, and no two may be alike", entry.text());
            findings.add(OutOfRange, &entry.place, message);
        }
    }
}

fn items_exist(contract: &Contract, findings: &mut Findings) {
    let ids = contract.items.iter().filter_map(|(list, item)| Some((*list, item.text("id")?)));
    let declared: HashSet<_> = ids.collect();
    for entry in contract.entries() {
        if let Shape::Item { noun, lists } = entry.field.shape
            && !lists.iter().any(|list| declared.contains(&(*list, entry.text())))
        {
            let message = format!("this cutscene has no {noun} `{}`", entry.text());
            findings.add(MissingReference, &entry.place, message);
        }
    }
}

/// Empty for a step that takes no time, or whose duration is a fault already.
fn ticks(step: &Object) -> Option<Range<u64>> {
    let start = step.number("at_ticks")?;
    Some(start..start + step.number("duration_ticks").unwrap_or(0))
}

fn steps_end_in_time(contract: &Contract, findings: &mut Findings) {
    let Some(last) = contract.head.number("duration_ticks") else { return };
    for (_, step) in &contract.items {
        if let Some(Range { end, .. }) = ticks(step).filter(|ticks| ticks.end > last) {
            let message = format!("this step ends at tick {end}, after the cutscene's {last}");
            findings.add(OutOfRange, &step.place, message);
        }
    }
}

fn cameras_take_turns(contract: &Contract, findings: &mut Findings) {
    let cameras = contract.list("timeline").filter(|step| step.form.name == "Camera");
    let mut moves: Vec<_> = cameras.filter_map(|step| Some((ticks(step)?, step))).collect();
    moves.sort_by_key(|(ticks, _)| ticks.start);
    let (mut busy_until, mut busy_with) = (0, "");
    for (Range { start, end }, step) in moves {
        if start < busy_until {
            let message = format!(
                "camera spans never overlap, but this one begins at tick {start} and {busy_with} \
                 ends at {busy_until}"
            );
            findings.add(OutOfRange, &step.place, message);
        }
        if end > busy_until {
            (busy_until, busy_with) = (end, &step.place.path);
        }
    }
}
