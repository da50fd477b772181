use greenroom_describe::described;

use crate::ids::SceneId;
use crate::text::{Condition, Fragment};
use crate::units::{Seconds, TimeOfDay};

/// A run that can be played again: a seed, what was done when, and what must hold.
#[described(labelled)]
pub struct Take {
    /// The same seed gives the same run.
    #[field(default)]
    pub seed: u64,
    /// The time of day at the start.
    #[field(default = TimeOfDay::MORNING)]
    pub clock: TimeOfDay,
    /// A scene to start as Play does.
    pub preview: Option<SceneId>,
    /// The translation to play, if not the lines as written.
    pub language: Option<String>,
    /// How long it runs.
    #[field(label = "Lasts")]
    pub seconds: Seconds,
    /// What is done, and when.
    pub cues: Vec<Cue>,
    /// What must hold.
    pub expect: Vec<Expectation>,
}

#[described]
pub struct Cue {
    /// When.
    pub at: Seconds,
    /// The commands.
    pub run: Fragment,
}

#[described]
pub enum Expectation {
    /// It holds at that moment.
    At(Seconds, Condition),
    /// It has held at some moment by then.
    By(Seconds, Condition),
    /// It holds at every moment.
    Always(Condition),
    /// It holds at no moment.
    Never(Condition),
}

impl Expectation {
    pub fn condition(&self) -> &Condition {
        match self {
            Self::At(_, condition)
            | Self::By(_, condition)
            | Self::Always(condition)
            | Self::Never(condition) => condition,
        }
    }
}
