//! The state of one action in a run of its scene.

use std::ops::Range;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

use crate::handles::ActionIx;
use crate::stage::{Remaining, Ticket};

/// How an action ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionOutcome {
    Completed,
    CutOff,
    /// The action's `when` was false, or none of its phases started.
    PassedOver,
    /// The action's actor was dead, disabled or missing.
    Absent,
}

/// An action whose first phase has started, and which has not ended.
#[derive(Clone, Debug)]
pub(crate) struct ActiveAction {
    pub action: ActionIx,
    pub progress: ActionProgress,
    /// The lines of a dialogue that are still to be said, beginning with the current one.
    pub lines: Range<usize>,
}

/// The part of an active action that is saved as it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ActionProgress {
    #[serde(rename = "step")]
    pub state: ActionState,
    pub ticket: Option<Ticket>,
    /// What is left of a delay, a timer, a line or a pause.
    pub left: Ticks,
    /// The least time that was ever left of the current line. A line that is cut off starts over.
    pub least_left: Ticks,
}

/// What an active action is doing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ActionState {
    /// The action begins when `left` runs out: after its delay, or after the pause between repeats.
    Before,
    Timed {
        length: Ticks,
    },
    /// A package, with the most and the least that ever remained of it.
    Ordered {
        extremes: Option<(Remaining, Remaining)>,
    },
    Looking,
    /// A choice waits for the player, for at most `limit`.
    Offering {
        limit: Option<Ticks>,
    },
    /// The action waits for its actor to finish another line, or for another cutscene to end.
    Queued {
        since: Ticks,
    },
    Speaking {
        length: Ticks,
    },
    /// The action's cutscene is showing. A pause of the scene does not hold a cutscene up.
    Showing {
        length: Ticks,
    },
}

impl ActionState {
    pub fn is_offering(self) -> bool {
        matches!(self, Self::Offering { .. })
    }
}
