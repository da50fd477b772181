//! A scenario is a test in text form. Each line is a command, a condition to check, or an expected
//! event:
//!
//! ```text
//! 0 > start_scene(a)          commands, at that second
//! 2 ? finished(a)             holds at the end of that tick
//! 0..2 ? playing(a)           holds from the first tick to the one before the second
//! ..2 ? done(a.walk)          holds at some tick by then
//! 2 scene_ended a completed   an event of the trace, with its values
//! no scene_paused             no event of this kind
//! ```
//!
//! For each kind of event that the scenario names, the trace must have exactly the listed events.
//! It must have no unlisted `error`. The run lasts until the last moment that the scenario names.

use std::collections::BTreeSet;

use greenroom_director::Entry;
use greenroom_model::Project;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_rehearsal::{Cue, Run, Setup};
use serde_json::Value;

/// A condition that must hold at every tick of a range, or at some tick of it.
struct Assertion<'a> {
    from: Ticks,
    to: Ticks,
    at_every_tick: bool,
    condition: &'a str,
}

fn tick(seconds: &str) -> Ticks {
    Seconds(seconds.parse().expect("a line begins with a time")).ticks()
}

impl<'a> Assertion<'a> {
    fn new(time: &str, condition: &'a str) -> Self {
        let (from, to, at_every_tick) = match time.split_once("..") {
            None => (tick(time), tick(time), true),
            Some(("", by)) => (Ticks::ZERO, tick(by), false),
            Some((from, until)) => (tick(from), tick(until) - Ticks::ONE, true),
        };
        Self { from, to, at_every_tick, condition }
    }

    /// Checks the present tick, and returns whether later ticks must be checked too.
    #[track_caller]
    fn check(&self, run: &Run) -> bool {
        let now = run.simulation().now();
        if now < self.from {
            return true;
        }
        let holds = run.ask(self.condition).expect(self.condition).is_true();
        let may_yet = !self.at_every_tick && now < self.to;
        assert!(holds || may_yet, "at {now}, not `{}`\n{}", self.condition, log(run).join("\n"));
        now < self.to && (self.at_every_tick || !holds)
    }
}

#[track_caller]
pub fn check(project: &Project, setup: Setup, scenario: &str) -> Run {
    let (mut cues, mut assertions, mut events) = (Vec::new(), Vec::new(), Vec::new());
    let (mut kinds, mut end) = (BTreeSet::from(["error"]), Ticks::ZERO);
    for line in scenario.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (time, rest) = line.split_once(' ').expect("a line has several words");
        match rest.split_once(' ') {
            _ if time == "no" => {
                kinds.insert(rest);
                continue;
            }
            Some((">", text)) => cues.push(Cue { at: tick(time), text: text.into() }),
            Some(("?", condition)) => assertions.push(Assertion::new(time, condition)),
            _ => {
                kinds.extend(rest.split(' ').next());
                events.push(line);
            }
        }
        end = end.max(time.rsplit("..").next().map_or(end, tick));
    }
    let mut run = Run::with_project(project, setup, cues).expect("the project links");
    while !run.has_played(end) {
        run.step();
        assertions.retain(|assertion| assertion.check(&run));
    }
    let mut log = log(&run);
    log.retain(|line| line.split(' ').nth(1).is_some_and(|kind| kinds.contains(kind)));
    assert!(log == events, "expected\n{}\n\nfound\n{}", events.join("\n"), log.join("\n"));
    run
}

/// One line for each event, with the values that its JSON has.
pub fn log(run: &Run) -> Vec<String> {
    let word = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    };
    let line = |entry: &Entry| {
        let json = serde_json::to_value(entry).expect("an entry is JSON");
        let fields = json.as_object().expect("an entry is an object");
        fields.values().map(word).collect::<Vec<_>>().join(" ")
    };
    run.trace().iter().map(line).collect()
}
