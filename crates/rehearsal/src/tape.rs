//! A run with its past: it can be wound to any tick that it has played, and branches when it is
//! given a cue there.

mod breakpoint;
mod checkpoints;
mod replay;

use greenroom_director::{Entry, Event};
use greenroom_model::Fault;
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::units::Ticks;

use crate::{Run, recording};
pub use breakpoint::Breakpoint;
use breakpoint::Trap;
use checkpoints::Checkpoints;
pub use replay::Replay;

#[derive(Clone, Debug)]
pub struct Tape {
    run: Run,
    checkpoints: Checkpoints,
    /// The tick after the furthest that has been played.
    length: Ticks,
    traps: Vec<Trap>,
}

impl Tape {
    /// It reaches back to the first tick that `run` has yet to play.
    pub fn new(run: Run) -> Self {
        let length = run.simulation().next_tick();
        Self { run, checkpoints: Checkpoints::default(), length, traps: Vec::new() }
    }

    /// The run at the present moment, with its trace up to then.
    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn now(&self) -> Ticks {
        self.run.simulation().now()
    }

    /// The last tick that has been played on this branch.
    pub fn furthest(&self) -> Ticks {
        self.length - Ticks::ONE
    }

    pub fn is_rewound(&self) -> bool {
        self.run.simulation().next_tick() < self.length
    }

    /// The events along its whole length. It grows at its end, and is cut short only by a branch.
    pub fn events(&self) -> &[Entry] {
        self.run.whole_trace()
    }

    /// Plays one tick, and gives the first breakpoint that it came to.
    pub fn step(&mut self) -> Option<&Breakpoint> {
        let before: Vec<_> = self.traps.iter().map(|trap| trap.sense(&self.run)).collect();
        self.advance();
        let mut traps = self.traps.iter().zip(before);
        traps.find(|(trap, before)| trap.springs(*before, &self.run)).map(|(trap, _)| &trap.point)
    }

    fn advance(&mut self) {
        let is_new = !self.is_rewound();
        self.run.step();
        if is_new {
            self.length = self.run.simulation().next_tick();
            self.checkpoints.note(self.run.simulation());
        }
    }

    /// Goes to the end of a tick, past any breakpoint. One beyond the furthest is played to.
    pub fn seek(&mut self, tick: Ticks) {
        if let Some((at, snapshot)) = self.checkpoints.nearest(tick)
            && !(at..=tick).contains(&self.now())
        {
            self.run.return_to(snapshot.restore());
        }
        while !self.run.has_played(tick) {
            self.advance();
        }
    }

    /// Gives commands at the next tick. In the past, that starts a new branch: what was done in
    /// play after this moment is forgotten, while a take's own cues still come.
    pub fn give(&mut self, text: &str) -> Result<(), Fault> {
        if self.is_rewound() {
            // A typing mistake must not cost the future.
            self.run.compile(text)?;
            self.run.forget_the_future();
            self.checkpoints.forget_after(self.run.simulation());
            self.length = self.run.simulation().next_tick();
        }
        self.run.give(text)
    }

    /// Replaces the breakpoints, and gives back those whose condition makes no sense.
    pub fn set_breakpoints(
        &mut self,
        points: impl IntoIterator<Item = Breakpoint>,
    ) -> Vec<(Breakpoint, Fault)> {
        let mut refused = Vec::new();
        self.traps.clear();
        for point in points {
            match Trap::set(point.clone(), &self.run) {
                Ok(trap) => self.traps.push(trap),
                Err(fault) => refused.push((point, fault)),
            }
        }
        refused
    }

    /// The whole of this branch, as a take that plays it again exactly.
    pub fn to_take(&self) -> Take {
        self.run.to_take(self.furthest())
    }

    /// What a take of this run could expect of one of its events, and would find to hold. `None`
    /// if the language cannot tell, as with a signal or a phase that takes no time.
    pub fn expectation(&self, entry: &Entry) -> Option<Expectation> {
        let mut candidates = recording::expectations(entry).into_iter().peekable();
        candidates.peek()?;
        let mut then = self.run.clone();
        then.return_to(self.checkpoints.nearest(entry.at)?.1.restore());
        while !then.has_played(entry.at) {
            then.step();
        }
        candidates.find(|expectation| match (expectation, &entry.event) {
            (Expectation::Never(_), Event::PhaseSkipped { scene, phase, .. }) => {
                let start = Event::PhaseStarted { scene: scene.clone(), phase: phase.clone() };
                self.events().iter().all(|other| other.event != start)
            }
            _ => then.watch(expectation.condition().as_str()).is_ok_and(|watch| then.holds(&watch)),
        })
    }

    /// What another thread needs to play all of it again, in another version of the project.
    pub fn replay(&self) -> Replay {
        Replay::of(self)
    }
}
