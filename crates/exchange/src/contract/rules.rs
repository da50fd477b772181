//! Checks the rules that involve several values.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use greenroom_model::ProblemCode::{MissingReference, OutOfRange};

use super::schema::Shape;
use super::{Contract, Entry, Object, Problems};

pub fn check(contract: &Contract, problems: &mut Problems) {
    let roles_and_places = contract.list("cast").chain(contract.list("places"));
    unique(roles_and_places.filter_map(|item| item.entry("id")), problems);
    unique(contract.list("cast").filter_map(|role| role.entry("actor")), problems);
    items_exist(contract, problems);
    steps_end_in_time(contract, problems);
    cameras_do_not_overlap(contract, problems);
}

fn unique<'a>(entries: impl Iterator<Item = &'a Entry>, problems: &mut Problems) {
    let mut firsts = HashMap::new();
    for entry in entries {
        let first = *firsts.entry(entry.text()).or_insert(&entry.place.path);
        if *first != entry.place.path {
            let message = format!("{first} is {:?} too, but each must be different", entry.text());
            problems.add(OutOfRange, &entry.place, message);
        }
    }
}

fn items_exist(contract: &Contract, problems: &mut Problems) {
    let ids = contract.items.iter().filter_map(|(list, item)| Some((*list, item.text("id")?)));
    let declared: HashSet<_> = ids.collect();
    for entry in contract.entries() {
        if let Shape::Item { noun, lists } = entry.field.shape
            && !lists.iter().any(|list| declared.contains(&(*list, entry.text())))
        {
            let message = format!("this cutscene has no {noun} `{}`", entry.text());
            problems.add(MissingReference, &entry.place, message);
        }
    }
}

/// The ticks that a step covers. The range is empty for a step that takes no time, or whose
/// duration is invalid.
fn ticks(step: &Object) -> Option<Range<u64>> {
    let start = step.number("at_ticks")?;
    Some(start..start + step.number("duration_ticks").unwrap_or(0))
}

fn steps_end_in_time(contract: &Contract, problems: &mut Problems) {
    let Some(last) = contract.head.number("duration_ticks") else { return };
    for (_, step) in &contract.items {
        if let Some(Range { end, .. }) = ticks(step).filter(|ticks| ticks.end > last) {
            let message = format!("this step ends at tick {end}, after the cutscene's {last}");
            problems.add(OutOfRange, &step.place, message);
        }
    }
}

fn cameras_do_not_overlap(contract: &Contract, problems: &mut Problems) {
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
            problems.add(OutOfRange, &step.place, message);
        }
        if end > busy_until {
            (busy_until, busy_with) = (end, &step.place.path);
        }
    }
}
