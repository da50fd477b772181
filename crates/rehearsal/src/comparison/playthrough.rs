//! Plays one scene or take in one version of a project, and records what a player could perceive.

use std::sync::{Arc, OnceLock};

use greenroom_director::handles::VariableIx;
use greenroom_director::{Event, PortableValue, Value};
use greenroom_model::definitions::Take;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Project, Symbol};

use super::FirstDifference;
use crate::events::{Relevance, as_perceived, relevance};
use crate::format;
use crate::picking::{Decision, PickPlan, Picker};
use crate::progress::ProgressMeter;
use crate::{LinkedProject, Narrator, Run, RunError, Setup, TakeFailure, TakeRun};

/// One entry in the record of a playthrough.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Observation {
    Event(Event),
    /// A variable takes a new value.
    Assignment(Arc<str>, PortableValue),
}

impl Observation {
    fn as_perceived(&self) -> Self {
        match self {
            Self::Event(event) => Self::Event(as_perceived(event)),
            Self::Assignment(..) => self.clone(),
        }
    }
}

/// One of the two versions of the project, with the data that all its runs share.
pub(super) struct Version<'a> {
    project: &'a Project,
    other: &'a Project,
    linked: LinkedProject,
    /// The variables that start alike in both versions, with their first values.
    variables: OnceLock<Vec<(VariableIx, Arc<str>, Value)>>,
}

impl<'a> Version<'a> {
    pub fn new(project: &'a Project, other: &'a Project) -> Self {
        Self { project, other, linked: project.into(), variables: OnceLock::new() }
    }

    fn variables(&self, run: &Run) -> &[(VariableIx, Arc<str>, Value)] {
        self.variables.get_or_init(|| {
            let variables = run.program().names.variables.iter().filter_map(|(variable, id)| {
                let [own, theirs] = [self.project, self.other]
                    .map(|version| version.manifest()?.variables.get(&**id));
                Some((variable, id.clone(), own.filter(|_| own == theirs)?.into()))
            });
            variables.collect()
        })
    }
}

/// The record of playing one scene or take in one version.
pub(super) struct Playthrough<'a> {
    pub project: &'a Project,
    pub observations: Vec<(Ticks, Observation)>,
    /// The first failed expectation of a take that expects the same in both versions.
    pub unmet: Option<TakeFailure>,
    /// The variables that start alike in both versions, with their present values.
    pub variables: Vec<(VariableIx, Arc<str>, Value)>,
    /// How a scene's choices were answered.
    pub decisions: Vec<Decision>,
    /// How many entries of the run's trace have been recorded.
    recorded: usize,
}

impl<'a> Playthrough<'a> {
    /// Plays a scene or a take. A take that only the other version has is played too. A take is
    /// played for the shorter of its two lengths, and only its own cues answer its choices.
    /// Returns `None` if it is cancelled.
    pub fn of(
        subject: &Symbol,
        version: &Version<'a>,
        picks: PickPlan,
        meter: &ProgressMeter<'_>,
    ) -> Option<Result<Self, RunError>> {
        let Version { project, other, ref linked, .. } = *version;
        let played = if subject.kind == Kind::File(FileKind::Scene) {
            let mut setup = Setup::default();
            setup.options.preview = Some((*subject.id).into());
            Run::new(linked, setup)
                .map_err(RunError::from)
                .map(|run| Self::of_scene(run, picks, version, meter))
        } else {
            let [own, theirs] =
                [project, other].map(|version| version.definition::<Take>(&subject.id));
            let broken =
                || RunError::Broken(greenroom_model::FilePath::new(FileKind::Take, &subject.id));
            let take = own.or(theirs.filter(|_| !project.declares(subject))).ok_or_else(broken);
            take.and_then(|take| {
                let theirs = theirs.unwrap_or(take);
                let run =
                    TakeRun::of(linked, take, |_, end| *end = theirs.seconds.ticks().min(*end))?;
                let is_checked = (&take.expect, take.seconds) == (&theirs.expect, theirs.seconds);
                Ok(Self::of_take(run, is_checked, version, meter))
            })
        };
        played.transpose()
    }

    fn new(run: &Run, version: &Version<'a>) -> Self {
        let (project, variables) = (version.project, version.variables(run).to_vec());
        Self {
            project,
            observations: Vec::new(),
            unmet: None,
            variables,
            decisions: Vec::new(),
            recorded: 0,
        }
    }

    fn of_scene(
        mut run: Run,
        picks: PickPlan,
        version: &Version<'a>,
        meter: &ProgressMeter<'_>,
    ) -> Option<Self> {
        let (mut playthrough, mut picker) = (Self::new(&run, version), Picker::new(picks, &run));
        loop {
            picker.step(&mut run);
            playthrough.record(&run, false);
            meter.check_cancelled(&run)?;
            if run.is_preview_over() || run.has_played(Run::LONGEST_PREVIEW.ticks()) {
                return Some(Self { decisions: picker.decisions, ..playthrough });
            }
        }
    }

    fn of_take(
        mut take: TakeRun,
        is_checked: bool,
        version: &Version<'a>,
        meter: &ProgressMeter<'_>,
    ) -> Option<Self> {
        let mut playthrough = Self::new(take.run(), version);
        let cued: Vec<_> = take.run().cues().map(|cue| cue.at).collect();
        while !take.is_over() {
            take.step();
            playthrough
                .record(take.run(), cued.binary_search(&take.run().simulation().now()).is_ok());
            meter.check_cancelled(take.run())?;
        }
        let mut failures = take.failures().into_iter().filter(|_| is_checked);
        playthrough.unmet = failures.find(|failure| !matches!(failure, TakeFailure::Error { .. }));
        Some(playthrough)
    }

    /// Records the last tick. Variables are checked only after a cue or an event, since a fragment
    /// always comes with an event.
    fn record(&mut self, run: &Run, is_cued: bool) {
        let new = &run.trace()[std::mem::replace(&mut self.recorded, run.trace().len())..];
        let events =
            new.iter().filter(|entry| !matches!(relevance(&entry.event), Relevance::Redundant));
        self.observations
            .extend(events.map(|entry| (entry.at, Observation::Event(entry.event.clone()))));
        for (variable, id, known) in
            self.variables.iter_mut().filter(|_| is_cued || !new.is_empty())
        {
            let value = run.simulation().director().variable(*variable);
            if value != known {
                *known = value.clone();
                let change = Observation::Assignment(id.clone(), value.to_portable(run.program()));
                self.observations.push((run.simulation().now(), change));
            }
        }
    }

    pub fn events(&self) -> impl Iterator<Item = (Ticks, &Event)> {
        self.observations.iter().filter_map(|(at, observation)| match observation {
            Observation::Event(event) => Some((*at, event)),
            Observation::Assignment(..) => None,
        })
    }

    fn describe(&self, observation: &Observation) -> String {
        match observation {
            Observation::Assignment(variable, value) => {
                format!("{variable} becomes {}", format::value(value))
            }
            Observation::Event(event) => self.describe_event(event),
        }
    }

    pub fn describe_event(&self, event: &Event) -> String {
        let narrator = Narrator(self.project);
        let Some(narration) = narrator.narrate(event) else { return String::new() };
        let manner = narration
            .emotion
            .stage_direction()
            .map(|manner| format!(" ({manner})"))
            .unwrap_or_default();
        let said = narration.speaker.map(|speaker| {
            format!("{}{manner} says “{}”", narrator.actor(&speaker), narration.text)
        });
        match (said, event) {
            (Some(said), Event::Line { seconds, .. }) => {
                format!("{said} for {} s", PortableValue::Number(seconds.0))
            }
            (said, _) => said.unwrap_or(narration.text),
        }
    }

    pub fn first_difference(&self, after: &Self) -> Option<FirstDifference> {
        let seen = |side: &Self, n: usize| {
            side.observations.get(n).map(|(at, what)| (*at, what.as_perceived()))
        };
        let longest = self.observations.len().max(after.observations.len());
        let n = (0..longest).find(|n| seen(self, *n) != seen(after, *n))?;
        let at =
            [self, after].into_iter().filter_map(|side| Some(side.observations.get(n)?.0)).min()?;
        let next = |side: &Self| match side.observations.get(n) {
            Some((then, what)) if *then == at => side.describe(what),
            Some((then, what)) => {
                format!("nothing happens until {then}, when {}", side.describe(what))
            }
            None => "nothing more happens".to_owned(),
        };
        Some(FirstDifference { at, before: next(self), after: next(after) })
    }
}
