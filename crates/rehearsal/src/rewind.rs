//! Rewinding, branching and breakpoints.

mod breakpoint;
mod checkpoints;
mod path;
mod replay;
mod retiming;

use greenroom_director::{Entry, Event};
use greenroom_model::Fault;
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::units::Ticks;

use crate::{Conversation, PlayerInput, Run, take_writing};
use breakpoint::ArmedBreakpoint;
pub use breakpoint::Breakpoint;
use checkpoints::Checkpoints;
pub use replay::Replay;

/// A run that can go back to any tick that it has played. A command given in the past starts a new
/// branch.
#[derive(Clone, Debug)]
pub struct RewindableRun {
    run: Run,
    checkpoints: Checkpoints,
    /// The tick after the furthest that has been played.
    length: Ticks,
    breakpoints: Vec<ArmedBreakpoint>,
    conversation: Conversation,
    /// Why the replay that made this run stopped early. It is forgotten when the run goes on.
    lost_path: Option<String>,
}

impl RewindableRun {
    /// The earliest tick that can be returned to is the next one that `run` will play.
    pub fn new(run: Run) -> Self {
        let length = run.simulation().next_tick();
        Self {
            conversation: Conversation::of(&run),
            run,
            checkpoints: Checkpoints::default(),
            length,
            breakpoints: Vec::new(),
            lost_path: None,
        }
    }

    /// The lines and choices of this branch.
    pub fn conversation(&self) -> &Conversation {
        &self.conversation
    }

    /// A sentence that says why a replay could not repeat one of the player's picks.
    pub fn lost_path(&self) -> Option<&str> {
        self.lost_path.as_deref()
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

    /// All events of this branch, including those after the present. The list grows at its end, and
    /// only a new branch shortens it.
    pub fn events(&self) -> &[Entry] {
        self.run.whole_trace()
    }

    /// Plays one tick, and returns the first breakpoint that was hit.
    pub fn step(&mut self) -> Option<&Breakpoint> {
        let before: Vec<_> =
            self.breakpoints.iter().map(|armed| armed.target_state(&self.run)).collect();
        self.advance();
        let mut breakpoints = self.breakpoints.iter().zip(before);
        breakpoints
            .find(|(armed, before)| armed.is_hit(*before, &self.run))
            .map(|(armed, _)| &armed.point)
    }

    fn advance(&mut self) {
        let is_new = !self.is_rewound();
        self.run.step();
        if is_new {
            self.length = self.run.simulation().next_tick();
            self.checkpoints.record(self.run.simulation());
            self.conversation.read_on(&self.run);
            self.lost_path = None;
        }
    }

    /// Goes to the end of a tick, ignoring breakpoints. A tick beyond the furthest is reached by
    /// playing.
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

    /// Runs commands at the next tick. In the past, this starts a new branch: later live cues are
    /// discarded, but a take's own cues stay.
    pub fn queue_commands(&mut self, text: &str) -> Result<(), Fault> {
        if self.is_rewound() {
            // Compile first, so that a typing mistake does not discard the future.
            self.run.compile(text)?;
            self.run.discard_future();
            self.checkpoints.discard_after(self.run.simulation());
            self.length = self.run.simulation().next_tick();
            self.conversation = Conversation::of(&self.run);
        }
        self.lost_path = None;
        self.run.queue_commands(text)
    }

    /// Like [`queue_commands`](Self::queue_commands), but a command that would fail is refused and
    /// leaves the run as it is. The world moves before a command acts, so its target may be gone.
    pub fn attempt(&mut self, text: &str) -> Result<(), String> {
        let code = self.run.compile(text).map_err(|fault| fault.to_string())?;
        match self.run.refusal(&code, !self.is_rewound()) {
            Some(reason) => Err(reason),
            None => self.queue_commands(text).map_err(|fault| fault.to_string()),
        }
    }

    /// Picks an option or skips a line at the next tick. If a take was giving the answers, the
    /// player takes over from it.
    pub fn answer(&mut self, answer: &PlayerInput) -> Result<(), String> {
        let mut taken_over = self.run.clone();
        taken_over.take_over_answers();
        let before = std::mem::replace(&mut self.run, taken_over);
        self.attempt(&answer.to_string()).inspect_err(|_| self.run = before)
    }

    /// Replaces the breakpoints, and returns those whose condition does not compile.
    pub fn set_breakpoints(
        &mut self,
        points: impl IntoIterator<Item = Breakpoint>,
    ) -> Vec<(Breakpoint, Fault)> {
        let mut refused = Vec::new();
        self.breakpoints.clear();
        for point in points {
            match ArmedBreakpoint::set(point.clone(), &self.run) {
                Ok(armed) => self.breakpoints.push(armed),
                Err(fault) => refused.push((point, fault)),
            }
        }
        refused
    }

    /// A take that plays this whole branch again exactly.
    pub fn to_take(&self) -> Take {
        self.run.to_take(self.furthest())
    }

    /// An expectation that stands for one of this run's events, and that a take of this run would
    /// meet. Returns `None` if no condition can detect the event, as with a signal or a phase that
    /// takes no time.
    pub fn expectation(&self, entry: &Entry) -> Option<Expectation> {
        let mut candidates = take_writing::expectations(entry).into_iter().peekable();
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
            _ => then
                .compile_condition(expectation.condition().as_str())
                .is_ok_and(|condition| then.holds(&condition)),
        })
    }

    /// The data that another thread needs to play this run again in another version of the project.
    pub fn replay(&self) -> Replay {
        Replay::of(self)
    }
}
