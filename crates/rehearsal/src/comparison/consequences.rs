//! Sums up the differences between two runs in a designer's words.

use std::sync::Arc;

use greenroom_director::{PortableValue, Reason, Value};
use greenroom_model::text::counted;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Symbol};
use indexmap::{IndexMap, IndexSet};

use super::playthrough::Playthrough;
use crate::events::{Milestone, Relevance, milestone, relevance};
use crate::format::{self, seconds};
use crate::{Explanation, Narrator};

/// How many of the lines and other events that only one run has are listed.
const MAX_LISTED: usize = 6;

type Id = Arc<str>;

/// How a scene played in one run.
#[derive(Default)]
struct SceneSummary {
    began_at: Option<Ticks>,
    /// The length of the scene's first playing, why that ended, and the actor who was the cause.
    end: Option<(Ticks, Reason, Option<Id>)>,
    /// For each phase that was reached: true if it played, and false if it was only skipped.
    phases: IndexMap<Id, bool>,
    /// Each line as a sentence, with the id of its phase.
    lines: IndexSet<(Id, String)>,
    current_phase: Id,
}

fn summaries(playthrough: &Playthrough<'_>) -> IndexMap<Id, SceneSummary> {
    let mut summaries = IndexMap::<Id, SceneSummary>::new();
    for (at, event) in playthrough.events() {
        let Some((scene, milestone)) = milestone(event) else { continue };
        let summary = summaries.entry(scene.clone()).or_default();
        match milestone {
            Milestone::SceneStarted => _ = summary.began_at.get_or_insert(at),
            Milestone::SceneEnded { reason, actor } => {
                if let Some(began_at) = summary.began_at {
                    summary.end.get_or_insert((at - began_at, reason, actor.clone()));
                }
            }
            Milestone::PhaseStarted(phase) => {
                summary.phases.insert(phase.clone(), true);
                summary.current_phase = phase.clone();
            }
            Milestone::PhaseSkipped(phase) => _ = summary.phases.entry(phase.clone()).or_default(),
            Milestone::Line { actor, text, .. } => {
                let speaker = Narrator(playthrough.project).actor(actor);
                summary
                    .lines
                    .insert((summary.current_phase.clone(), format!("{speaker} says “{text}”")));
            }
        }
    }
    summaries.retain(|_, summary| summary.began_at.is_some());
    summaries
}

/// A scene or a take, as it played in the old and in the new version.
struct Comparison<'a> {
    subject: &'a Symbol,
    old: &'a Playthrough<'a>,
    new: &'a Playthrough<'a>,
}

/// The consequences, which are empty only if the two runs play alike.
pub(super) fn of(
    subject: &Symbol,
    old: &Playthrough<'_>,
    new: &Playthrough<'_>,
    do_differ: bool,
) -> Vec<Explanation> {
    let (comparison, mut found) = (Comparison { subject, old, new }, Vec::new());
    if do_differ {
        let ([before, after], mut details) = ([old, new].map(summaries), Vec::new());
        for scene in after.keys().chain(before.keys()).collect::<IndexSet<_>>() {
            let both = [before.get(scene), after.get(scene)];
            found.extend(comparison.scene(scene, both));
            details.extend(comparison.lines(scene, both));
        }
        found.extend(comparison.variables());
        details.extend(comparison.other_events());
        let unlisted = details.len().saturating_sub(MAX_LISTED);
        found.extend(details.into_iter().take(MAX_LISTED));
        found
            .extend((unlisted > 0).then(|| Explanation::new(counted(unlisted, "more difference"))));
        if found.is_empty() {
            found.push(Explanation::new(
                "the same things happen, but in another way or at other times",
            ));
        }
    }
    let take_result = match (&old.unmet, &new.unmet) {
        (None, Some(failure)) => Some(format!("the take now fails: {failure}")),
        (Some(_), None) => Some("the take now passes".to_owned()),
        _ => None,
    };
    found
        .extend(take_result.map(|take_result| {
            Explanation::new(take_result).link(new.project.address_of(subject))
        }));
    found
}

impl Comparison<'_> {
    fn about(&self, symbol: &Symbol, rest: &str) -> Explanation {
        let project =
            if self.new.project.declares(symbol) { self.new.project } else { self.old.project };
        let name = if symbol == self.subject {
            "the scene".to_owned()
        } else {
            Narrator(project).mention(symbol)
        };
        Explanation::new(format!("{name} {rest}")).link(self.new.project.address_of(symbol))
    }

    fn scene(&self, id: &str, both: [Option<&SceneSummary>; 2]) -> Vec<Explanation> {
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
                (Some(true), None) => "was removed",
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
                changes.extend((reason != old_reason).then(|| format!("now ends because {cause}")));
                changes.extend((new < old).then(|| format!("is {} shorter", seconds(*old - *new))));
                changes.extend((new > old).then(|| format!("is {} longer", seconds(*new - *old))));
            }
            (None, None) => {}
        }
        phases.chain(changes.iter().map(|change| self.about(&scene, change))).collect()
    }

    /// The lines that only one run has. A phase that plays in only one run is reported as a whole.
    fn lines(&self, scene: &str, both: [Option<&SceneSummary>; 2]) -> Vec<Explanation> {
        let [Some(before), Some(after)] = both else { return Vec::new() };
        let only = |lead: &str, own: &SceneSummary, other: &SceneSummary| {
            let lines = own
                .lines
                .difference(&other.lines)
                .filter(|(phase, _)| other.phases.get(phase) == Some(&true));
            let link =
                |phase| self.new.project.address_of(&Symbol::item(Kind::Phase, scene, phase));
            lines
                .map(|(phase, words)| {
                    Explanation::new(format!("{lead}: {words}")).link(link(phase))
                })
                .collect::<Vec<_>>()
        };
        [only("only now", after, before), only("only before", before, after)].concat()
    }

    fn variables(&self) -> Vec<Explanation> {
        let plain = |value: &Value| match value {
            Value::Text(text) => format!("“{text}”"),
            Value::Number(number) => format::value(&PortableValue::Number(*number)),
            flag => flag.is_true().to_string(),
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

    /// The other events that only one run has. Both runs are described with the new version's
    /// names, so that a changed name is no difference.
    fn other_events(&self) -> Vec<Explanation> {
        let last = |side: &Playthrough<'_>| side.observations.last().map(|(at, _)| *at);
        let described = |side: &Playthrough<'_>| -> IndexMap<String, (Ticks, bool)> {
            let mut described = IndexMap::new();
            for (at, event) in side.events() {
                let is_background = match relevance(event) {
                    Relevance::Milestone(..) | Relevance::Redundant => continue,
                    Relevance::Effect => false,
                    Relevance::Background => true,
                };
                described.entry(self.new.describe_event(event)).or_insert((at, is_background));
            }
            described
        };
        // A longer scene sees more background events, and those are not worth reporting.
        let is_scene = self.subject.kind == Kind::File(FileKind::Scene);
        let shared_until =
            last(self.old).min(last(self.new)).filter(|_| is_scene).unwrap_or(Ticks(u32::MAX));
        let only = |lead: &str,
                    own: &IndexMap<String, (Ticks, bool)>,
                    other: &IndexMap<String, _>| {
            let events = own.iter().filter(|(text, _)| !other.contains_key(*text));
            let news =
                events.filter(|(_, (at, is_background))| !is_background || *at <= shared_until);
            news.map(|(text, _)| Explanation::new(format!("{lead}: {text}"))).collect::<Vec<_>>()
        };
        let (before, after) = (described(self.old), described(self.new));
        [only("only now", &after, &before), only("only before", &before, &after)].concat()
    }
}
