use greenroom_describe::described;
use greenroom_document::Value;

use super::{Comment, ReviewStatus};
use crate::ids::{AudioPath, LineId};
use crate::text::{Condition, Speech};
use crate::units::Seconds;

/// Something that an actor says.
#[described(labelled)]
pub struct Line {
    pub id: LineId,
    /// The line is said only if this condition is true.
    #[field(label = "Only if")]
    pub when: Option<Condition>,
    /// The words. `{gold}` is replaced by the value of the variable `gold`.
    pub text: Speech,
    /// The line's id in translation sheets. If this is left out, the id is `file.line`.
    pub key: Option<String>,
    /// How long the line lasts. If this is left out, its recording or the length of its text decides.
    #[field(label = "Lasts")]
    pub seconds: Option<Seconds>,
    /// The recording of the line.
    pub audio: Option<AudioPath>,
    /// How the line is said. If this is left out, it is said like the line that it belongs to.
    pub emotion: Option<Emotion>,
    /// Lines that the same speaker says straight after this one.
    pub then: Vec<Line>,
    /// Variants with the same name here are drawn at random. This affects only a line in `instead`.
    pub random_group: Option<String>,
    /// How far the work on the line has come. This does not affect play.
    #[field(label = "Review status")]
    pub status: Option<ReviewStatus>,
    /// The team's comments on the line.
    pub comments: Vec<Comment>,
}

/// How a line is said, or the look on an actor's face.
#[described]
#[derive(Copy, Eq)]
pub enum Emotion {
    Neutral,
    Anger,
    Disgust,
    Fear,
    Sad,
    Happy,
    Surprise,
    Puzzled,
}

impl Emotion {
    /// The emotion as a screenplay writes it, such as `anger`. `Neutral` has none.
    pub fn stage_direction(self) -> Option<String> {
        (self != Self::Neutral).then(|| Value::of(&self).name().to_lowercase())
    }
}
