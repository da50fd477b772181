use greenroom_describe::described;

use crate::ids::SceneId;
use crate::text::{Condition, Fragment};
use crate::units::{Seconds, TimeOfDay};

/// A saved run that is also a test: a seed, timed commands, and what must be true.
#[described(labelled)]
pub struct Take {
    /// The same seed gives the same run.
    #[field(default)]
    pub seed: u64,
    /// The time of day at the start.
    #[field(default = TimeOfDay::MORNING)]
    pub clock: TimeOfDay,
    /// A scene to start, in the way that the Play button starts it.
    pub preview: Option<SceneId>,
    /// The translation to play. If this is left out, the lines play as written.
    pub language: Option<String>,
    /// How long the take runs.
    #[field(label = "Lasts")]
    pub seconds: Seconds,
    /// The take's end is put off until this condition is true, and so is what is expected then.
    #[field(label = "End waits for")]
    pub wait_for: Option<Condition>,
    /// The commands to run, each at its time.
    pub cues: Vec<Cue>,
    /// What must be true for the take to pass.
    pub expect: Vec<Expectation>,
}

/// Commands that a take runs at a given time.
#[described]
pub struct Cue {
    /// When the commands run.
    pub at: Seconds,
    /// The cue is put off until this condition is true, and so is all that comes after it.
    #[field(label = "Waits for")]
    pub wait_for: Option<Condition>,
    /// The commands.
    pub run: Fragment,
}

/// Something that must be true for a take to pass.
#[described]
pub enum Expectation {
    /// The condition is true at that moment.
    At(Seconds, Condition),
    /// The condition has been true at some moment by then.
    By(Seconds, Condition),
    /// The condition is true at every moment.
    Always(Condition),
    /// The condition is never true.
    Never(Condition),
    /// When the take ends, the player can still make the condition true.
    Possible(Condition),
}

impl Expectation {
    pub fn condition(&self) -> &Condition {
        match self {
            Self::At(_, condition)
            | Self::By(_, condition)
            | Self::Always(condition)
            | Self::Never(condition)
            | Self::Possible(condition) => condition,
        }
    }
}
