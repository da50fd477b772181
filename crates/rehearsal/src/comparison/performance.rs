//! One scene or take as it plays in one version, with nothing in it that only the files would show.

use std::sync::{Arc, OnceLock};

use greenroom_director::handles::VariableIx;
use greenroom_director::{Datum, Event, Plain};
use greenroom_model::definitions::Take;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Project, Symbol};

use super::Parting;
use crate::progress::Meter;
use crate::{Failure, LinkedProject, Narrator, Run, RunError, Setup, TakeRun};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Happening {
    Event(Event),
    /// A variable takes a new value.
    Change(Arc<str>, Plain),
}

impl Happening {
    /// Without what can differ while the player would see the same.
    fn as_seen(&self) -> Self {
        let mut seen = self.clone();
        match &mut seen {
            Self::Event(Event::PhaseSkipped { condition, .. }) => *condition = Arc::default(),
            Self::Event(Event::Line { action, line, .. }) => (*action, *line) = Default::default(),
            Self::Event(Event::Awareness { score, .. }) => *score = 0.0,
            _ => {}
        }
        seen
    }
}

/// One of the two versions, with what all its runs share.
pub(super) struct Version<'a> {
    project: &'a Project,
    other: &'a Project,
    linked: LinkedProject,
    /// The variables that start alike in both versions, with their first values.
    variables: OnceLock<Vec<(VariableIx, Arc<str>, Datum)>>,
}

impl<'a> Version<'a> {
    pub fn new(project: &'a Project, other: &'a Project) -> Self {
        Self { project, other, linked: project.into(), variables: OnceLock::new() }
    }

    fn variables(&self, run: &Run) -> &[(VariableIx, Arc<str>, Datum)] {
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

pub(super) struct Performance<'a> {
    pub project: &'a Project,
    pub happenings: Vec<(Ticks, Happening)>,
    /// For a take that expects the same in both versions: the first that it does not get.
    pub unmet: Option<Failure>,
    /// The variables that start alike in both versions, with their present values.
    pub variables: Vec<(VariableIx, Arc<str>, Datum)>,
    heard: usize,
}

impl<'a> Performance<'a> {
    /// A take that only the `other` version has is played all the same, and each is played for as
    /// long as it lasts in both. `None` if it was cancelled.
    pub fn of(
        subject: &Symbol,
        version: &Version<'a>,
        meter: &Meter<'_>,
    ) -> Option<Result<Self, RunError>> {
        let Version { project, other, ref linked, .. } = *version;
        let played = if subject.kind == Kind::File(FileKind::Scene) {
            let mut setup = Setup::default();
            setup.options.preview = Some((*subject.id).into());
            Run::new(linked, setup)
                .map_err(RunError::from)
                .map(|run| Self::of_scene(run, version, meter))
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
                let is_judged = (&take.expect, take.seconds) == (&theirs.expect, theirs.seconds);
                Ok(Self::of_take(run, is_judged, version, meter))
            })
        };
        played.transpose()
    }

    fn new(run: &Run, version: &Version<'a>) -> Self {
        let (project, variables) = (version.project, version.variables(run).to_vec());
        Self { project, happenings: Vec::new(), unmet: None, variables, heard: 0 }
    }

    fn of_scene(mut run: Run, version: &Version<'a>, meter: &Meter<'_>) -> Option<Self> {
        let mut performance = Self::new(&run, version);
        loop {
            run.step();
            performance.record(&run, false);
            meter.pulse(&run)?;
            if run.is_preview_over() || run.has_played(Run::LONGEST_PREVIEW.ticks()) {
                return Some(performance);
            }
        }
    }

    fn of_take(
        mut take: TakeRun,
        is_judged: bool,
        version: &Version<'a>,
        meter: &Meter<'_>,
    ) -> Option<Self> {
        let mut performance = Self::new(take.run(), version);
        let cued: Vec<_> = take.run().cues().map(|cue| cue.at).collect();
        while !take.is_over() {
            take.step();
            performance
                .record(take.run(), cued.binary_search(&take.run().simulation().now()).is_ok());
            meter.pulse(take.run())?;
        }
        let mut failures = take.failures().into_iter().filter(|_| is_judged);
        performance.unmet = failures.find(|failure| !matches!(failure, Failure::Error { .. }));
        Some(performance)
    }

    /// A variable changes only at a cue, or in a fragment, which comes with an event.
    fn record(&mut self, run: &Run, is_cued: bool) {
        let new = &run.trace()[std::mem::replace(&mut self.heard, run.trace().len())..];
        let events = new.iter().filter(|entry| !matches!(entry.event, Event::PhaseEnded { .. }));
        self.happenings
            .extend(events.map(|entry| (entry.at, Happening::Event(entry.event.clone()))));
        for (variable, id, known) in
            self.variables.iter_mut().filter(|_| is_cued || !new.is_empty())
        {
            let value = run.simulation().director().variable(*variable);
            if value != known {
                *known = value.clone();
                let change = Happening::Change(id.clone(), value.plain(run.program()));
                self.happenings.push((run.simulation().now(), change));
            }
        }
    }

    pub fn events(&self) -> impl Iterator<Item = (Ticks, &Event)> {
        self.happenings.iter().filter_map(|(at, happening)| match happening {
            Happening::Event(event) => Some((*at, event)),
            Happening::Change(..) => None,
        })
    }

    pub fn describe(&self, happening: &Happening) -> String {
        let narrator = Narrator(self.project);
        let event = match happening {
            Happening::Change(variable, value) => return format!("{variable} becomes {value}"),
            Happening::Event(event) => event,
        };
        let Some(narration) = narrator.narrate(event) else { return String::new() };
        let manner =
            narration.emotion.manner().map(|manner| format!(" ({manner})")).unwrap_or_default();
        let said = narration.speaker.map(|speaker| {
            format!("{}{manner} says “{}”", narrator.actor(&speaker), narration.text)
        });
        match (said, event) {
            (Some(said), Event::Line { seconds, .. }) => format!("{said} for {} s", seconds.0),
            (said, _) => said.unwrap_or(narration.text),
        }
    }

    pub fn parting(&self, after: &Self) -> Option<Parting> {
        let seen =
            |side: &Self, n: usize| side.happenings.get(n).map(|(at, what)| (*at, what.as_seen()));
        let longest = self.happenings.len().max(after.happenings.len());
        let n = (0..longest).find(|n| seen(self, *n) != seen(after, *n))?;
        let at =
            [self, after].into_iter().filter_map(|side| Some(side.happenings.get(n)?.0)).min()?;
        let next = |side: &Self| match side.happenings.get(n) {
            Some((then, what)) if *then == at => side.describe(what),
            Some((then, what)) => format!("nothing until {then}, when {}", side.describe(what)),
            None => "nothing more".to_owned(),
        };
        Some(Parting { at, before: next(self), after: next(after) })
    }
}
