//! Works out when the cues of a take run, if some of them wait for a condition.

use std::borrow::Cow;

use greenroom_director::program::LinkError;
use greenroom_model::definitions::{Cue, Expectation, Take};
use greenroom_model::text::Condition;
use greenroom_model::units::{Seconds, Ticks};

use crate::run::CueSource;
use crate::{LinkedProject, Run, Setup};

/// A take waits no longer than this for one condition.
const LONGEST_WAIT: Seconds = Seconds(120.0);

/// Plays a take, and notes how long each of its waits lasts.
struct Timer {
    run: Run,
    /// For each wait, the written tick at whose end it began, and how long it lasted.
    waits: Vec<(Ticks, Ticks)>,
    /// The wait that came to nothing, as an expectation that fails. No later wait is tried.
    unmet: Option<Expectation>,
}

/// The same take with no waits, and with the times at which its cues run in this project.
pub(crate) fn with_fixed_times<'a>(
    project: &LinkedProject,
    setup: &Setup,
    take: &'a Take,
) -> Result<Cow<'a, Take>, LinkError> {
    if take.wait_for.is_none() && take.cues.iter().all(|cue| cue.wait_for.is_none()) {
        return Ok(Cow::Borrowed(take));
    }
    let mut timer =
        Timer { run: Run::new(project, setup.clone())?, waits: Vec::new(), unmet: None };
    let mut cues = take.cues.clone();
    cues.sort_by_key(|cue| cue.at.ticks());
    cues.iter_mut().for_each(|cue| timer.give(cue));
    if let Some(condition) = &take.wait_for {
        timer.wait(take.seconds.ticks(), condition);
    }
    let later = |at: &Seconds| timer.put_off(at.ticks()).seconds();
    let expect = take.expect.iter().map(|expectation| match expectation {
        Expectation::At(at, condition) => Expectation::At(later(at), condition.clone()),
        Expectation::By(at, condition) => Expectation::By(later(at), condition.clone()),
        Expectation::Always(_) | Expectation::Never(_) | Expectation::Possible(_) => {
            expectation.clone()
        }
    });
    let expect = expect.chain(timer.unmet.clone()).collect();
    let seconds = later(&take.seconds);
    Ok(Cow::Owned(Take { seconds, wait_for: None, cues, expect, ..take.clone() }))
}

impl Timer {
    /// The tick that a written one has become, after the waits so far.
    fn put_off(&self, written: Ticks) -> Ticks {
        let earlier = self.waits.iter().filter(|(began, _)| *began <= written);
        earlier.fold(written, |tick, (_, length)| tick + *length)
    }

    /// Gives the run a cue, and writes into the cue when it runs.
    fn give(&mut self, cue: &mut Cue) {
        // Cues run early in their tick, so the condition is tested at the end of the one before.
        if let Some(condition) = cue.wait_for.take() {
            self.wait(cue.at.ticks() - Ticks::ONE, &condition);
        }
        let at = self.put_off(cue.at.ticks()).max(self.run.simulation().next_tick());
        let text = cue.run.as_str().into();
        self.run.schedule_or_raise_error(crate::Cue { at, text }, CueSource::Initial);
        cue.at = at.seconds();
    }

    fn wait(&mut self, written: Ticks, condition: &Condition) {
        if self.unmet.is_some() {
            return;
        }
        let from = self.put_off(written);
        match self.first_true(from, condition) {
            Some(tick) => self.waits.push((written, tick - from)),
            None => self.unmet = Some(Expectation::At(from.seconds(), condition.clone())),
        }
    }

    /// The first tick, from this one on, at whose end the condition is true.
    fn first_true(&mut self, from: Ticks, condition: &Condition) -> Option<Ticks> {
        let compiled = self.run.compile_condition(condition.as_str()).ok()?;
        self.run.track(compiled.condition.expression.awareness_pairs());
        // The run goes on in a copy, so that a wait in vain leaves it where it was.
        let mut ahead = self.run.clone();
        while !(ahead.has_played(from) && ahead.holds(&compiled)) {
            if ahead.has_played(from + LONGEST_WAIT.ticks()) {
                return None;
            }
            ahead.step();
        }
        self.run = ahead;
        Some(self.run.simulation().now())
    }
}
