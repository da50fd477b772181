//! Something that the player or the game could do to let a scene go on.

use greenroom_director::handles::ActorIx;
use greenroom_model::Symbol;
use greenroom_model::units::Seconds;
use greenroom_world::World;

use crate::Cue;

/// Enough time for a condition to be tested again, and for an observer to look again.
pub(super) const SHORT_WAIT: Seconds = Seconds(2.0);
/// Enough time for an actor to walk over or calm down.
pub(super) const LONG_WAIT: Seconds = Seconds(120.0);
/// How many remedies are tried for one condition, and for one scene.
pub(super) const MAX_TRIES: usize = 256;

/// Something that the player or the game could do to let a scene go on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remedy {
    pub commands: String,
    /// The commands at their ticks, if they take more than one. They then fit only the run in which
    /// they were found.
    pub cues: Vec<Cue>,
    /// The words that follow "waits for".
    pub description: String,
    /// How long the remedy may take to work.
    pub patience: Seconds,
    /// The actors whom the player kills.
    pub victims: Vec<ActorIx>,
    /// The variables that the game is taken to set and the scenes that it is taken to start, only
    /// because nothing in the project does.
    pub guesses: Vec<Symbol>,
}

impl Remedy {
    pub fn new(commands: String, description: String) -> Self {
        let (cues, victims, guesses) = Default::default();
        Self { commands, cues, description, patience: SHORT_WAIT, victims, guesses }
    }

    pub fn and(&self, other: &Self) -> Self {
        let commands = format!("{}; {}", self.commands, other.commands);
        Self {
            patience: Seconds(self.patience.0.max(other.patience.0)),
            victims: [&self.victims[..], &other.victims].concat(),
            guesses: [&self.guesses[..], &other.guesses].concat(),
            ..Self::new(commands, format!("{} and {}", self.description, other.description))
        }
    }

    pub fn slow(self) -> Self {
        Self { patience: Seconds(self.patience.0.max(LONG_WAIT.0)), ..self }
    }

    /// Whether the remedy can be applied to another run that waits at the same place.
    pub fn is_reusable(&self, world: &World) -> bool {
        let is_there = |actor: &ActorIx| world.body(*actor).is_some_and(|body| !body.disabled);
        self.cues.is_empty() && !self.commands.is_empty() && self.victims.iter().all(is_there)
    }

    /// Whether the remedy is tried only after all others have failed.
    pub fn is_a_last_resort(&self) -> bool {
        !self.victims.is_empty() || !self.guesses.is_empty()
    }
}
