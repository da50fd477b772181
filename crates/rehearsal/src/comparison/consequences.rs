//! What a designer would say has changed between two runs.

use std::sync::Arc;

use greenroom_director::{Datum, Event, Plain, Reason};
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Symbol};
use indexmap::{IndexMap, IndexSet};

use super::performance::{Happening, Performance};
use crate::why::seconds;
use crate::{Narrator, Why};

/// Of the lines and other events that only one run has.
const MOST_LISTED: usize = 6;

type Id = Arc<str>;

/// What came of a scene in one run.
#[derive(Default)]
struct Course {
    began_at: Option<Ticks>,
    /// Of its first playing: how long that took, why it ended, and whom that befell.
    end: Option<(Ticks, Reason, Option<Id>)>,
    /// Whether each ever played, or was only skipped.
    phases: IndexMap<Id, bool>,
    /// Each phase's lines, in words.
    lines: IndexSet<(Id, String)>,
    live: Id,
}

fn courses(performance: &Performance<'_>) -> IndexMap<Id, Course> {
    let mut courses = IndexMap::<Id, Course>::new();
    for (at, event) in performance.events() {
        let Some(scene) = scene_of(event) else { continue };
        let course = courses.entry(scene.clone()).or_default();
        match event {
            Event::SceneStarted { .. } => _ = course.began_at.get_or_insert(at),
            Event::SceneEnded { reason, actor, .. } if let Some(began_at) = course.began_at => {
                course.end.get_or_insert((at - began_at, *reason, actor.clone()));
            }
            Event::PhaseStarted { phase, .. } => {
                course.phases.insert(phase.clone(), true);
                course.live = phase.clone();
            }
            Event::PhaseSkipped { phase, .. } => {
                _ = course.phases.entry(phase.clone()).or_default()
            }
            Event::Line { actor, text, .. } => {
                let words = format!("{} says “{text}”", Narrator(performance.project).actor(actor));
                course.lines.insert((course.live.clone(), words));
            }
            _ => {}
        }
    }
    courses.retain(|_, course| course.began_at.is_some());
    courses
}

/// For the events that a [`Course`] accounts for.
fn scene_of(event: &Event) -> Option<&Id> {
    match event {
        Event::SceneStarted { scene }
        | Event::SceneEnded { scene, .. }
        | Event::PhaseStarted { scene, .. }
        | Event::PhaseSkipped { scene, .. }
        | Event::Line { scene, .. } => Some(scene),
        _ => None,
    }
}

struct Versions<'a> {
    subject: &'a Symbol,
    old: &'a Performance<'a>,
    new: &'a Performance<'a>,
}

/// Empty if, and only if, the two play alike.
pub(super) fn of(
    subject: &Symbol,
    old: &Performance<'_>,
    new: &Performance<'_>,
    have_parted: bool,
) -> Vec<Why> {
    let (versions, mut found) = (Versions { subject, old, new }, Vec::new());
    if have_parted {
        let ([before, after], mut details) = ([old, new].map(courses), Vec::new());
        for scene in after.keys().chain(before.keys()).collect::<IndexSet<_>>() {
            let both = [before.get(scene), after.get(scene)];
            found.extend(versions.scene(scene, both));
            details.extend(versions.lines(scene, both));
        }
        found.extend(versions.variables());
        details.extend(versions.other_events());
        let unlisted = details.len().saturating_sub(MOST_LISTED);
        found.extend(details.into_iter().take(MOST_LISTED));
        found.extend((unlisted > 0).then(|| Why::new(format!("{unlisted} more"))));
        if found.is_empty() {
            found.push(Why::new(
                "the same things happen, but not in the same way or at the same times",
            ));
        }
    }
    let verdict = match (&old.unmet, &new.unmet) {
        (None, Some(failure)) => Some(format!("the take now fails, on {failure}")),
        (Some(_), None) => Some("the take now passes".to_owned()),
        _ => None,
    };
    found.extend(verdict.map(|verdict| Why::new(verdict).link(new.project.address_of(subject))));
    found
}

impl Versions<'_> {
    fn about(&self, symbol: &Symbol, rest: &str) -> Why {
        let project =
            if self.new.project.declares(symbol) { self.new.project } else { self.old.project };
        let name =
            if symbol == self.subject { "the scene".to_owned() } else { project.name_of(symbol) };
        Why::new(format!("{name} {rest}")).link(self.new.project.address_of(symbol))
    }

    fn scene(&self, id: &str, both: [Option<&Course>; 2]) -> Vec<Why> {
        let scene = Symbol::file(FileKind::Scene, id);
        let [Some(before), Some(after)] = both else {
            return vec![
                self.about(&scene, if both[1].is_some() { "now plays" } else { "no longer plays" }),
            ];
        };
        let phases: IndexSet<_> = after.phases.keys().chain(before.phases.keys()).collect();
        let phases = phases.into_iter().filter_map(|id| {
            let phase = Symbol::item(Kind::Phase, &scene.id, id);
            let change = match (before.phases.get(id), after.phases.get(id)) {
                (Some(true), Some(false)) => "is now skipped",
                (Some(true), None) if self.new.project.declares(&phase) => "is no longer reached",
                (Some(true), None) => "is gone",
                (Some(false) | None, Some(true)) => "now plays",
                _ => return None,
            };
            Some(self.about(&phase, change))
        });
        let mut changes = Vec::new();
        match (&before.end, &after.end) {
            (Some(_), None) => changes.push("no longer ends".to_owned()),
            (None, Some((length, ..))) => {
                changes.push(format!("now ends, after {}", seconds(*length)))
            }
            (Some((old, old_reason, _)), Some((new, reason, actor))) => {
                let cause = Narrator(self.new.project).cause(*reason, actor.as_deref());
                changes.extend((reason != old_reason).then(|| format!("now ends since {cause}")));
                changes.extend((new < old).then(|| format!("is {} shorter", seconds(*old - *new))));
                changes.extend((new > old).then(|| format!("is {} longer", seconds(*new - *old))));
            }
            (None, None) => {}
        }
        phases.chain(changes.iter().map(|change| self.about(&scene, change))).collect()
    }

    /// Only those of phases that play in both, since the others go without saying.
    fn lines(&self, scene: &str, both: [Option<&Course>; 2]) -> Vec<Why> {
        let [Some(before), Some(after)] = both else { return Vec::new() };
        let only = |lead: &str, own: &Course, other: &Course| {
            let lines = own
                .lines
                .difference(&other.lines)
                .filter(|(phase, _)| other.phases.get(phase) == Some(&true));
            let link =
                |phase| self.new.project.address_of(&Symbol::item(Kind::Phase, scene, phase));
            lines
                .map(|(phase, words)| Why::new(format!("{lead}: {words}")).link(link(phase)))
                .collect::<Vec<_>>()
        };
        [only("now", after, before), only("no longer", before, after)].concat()
    }

    fn variables(&self) -> Vec<Why> {
        let plain = |value: &Datum| match value {
            Datum::Text(text) => format!("“{text}”"),
            Datum::Number(number) => Plain::Number(*number).to_string(),
            _ => value.is_true().to_string(),
        };
        let changed = self.new.variables.iter().filter_map(|(_, id, new)| {
            let (.., old) =
                self.old.variables.iter().find(|(_, other, old)| other == id && old != new)?;
            Some(self.about(
                &Symbol::new(Kind::Variable, id.clone()),
                &format!("ends as {}, not {}", plain(new), plain(old)),
            ))
        });
        changed.collect()
    }

    /// Both are told in the new version's names, so that a changed name is no difference.
    fn other_events(&self) -> Vec<Why> {
        let last = |side: &Performance<'_>| side.happenings.last().map(|(at, _)| *at);
        let told = |side: &Performance<'_>| -> IndexMap<String, (Ticks, bool)> {
            let events = side.events().filter(|(_, event)| scene_of(event).is_none());
            let mut told = IndexMap::new();
            for (at, event) in events {
                told.entry(self.new.describe(&Happening::Event(event.clone())))
                    .or_insert((at, is_background(event)));
            }
            told
        };
        // A scene that lasts longer sees more of the world go by, which is no news.
        let is_cut = self.subject.kind == Kind::File(FileKind::Scene);
        let shared_until =
            last(self.old).min(last(self.new)).filter(|_| is_cut).unwrap_or(Ticks(u32::MAX));
        let only =
            |lead: &str, own: &IndexMap<String, (Ticks, bool)>, other: &IndexMap<String, _>| {
                let events = own.iter().filter(|(text, _)| !other.contains_key(*text));
                let news =
                    events.filter(|(_, (at, is_background))| !is_background || *at <= shared_until);
                news.map(|(text, _)| Why::new(format!("{lead}: {text}"))).collect::<Vec<_>>()
            };
        let (before, after) = (told(self.old), told(self.new));
        [only("now", &after, &before), only("no longer", &before, &after)].concat()
    }
}

fn is_background(event: &Event) -> bool {
    !matches!(
        event,
        Event::Stage { .. }
            | Event::Signal { .. }
            | Event::Print { .. }
            | Event::Error { .. }
            | Event::CutsceneStarted { .. }
    )
}
