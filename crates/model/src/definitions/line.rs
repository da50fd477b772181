use greenroom_describe::described;
use greenroom_document::Value;

use crate::ids::{AudioPath, LineId};
use crate::text::{Condition, Speech};
use crate::units::Seconds;

/// Something that an actor says.
#[described(labelled)]
pub struct Line {
    pub id: LineId,
    /// It is said only if this holds.
    #[field(label = "Only if")]
    pub when: Option<Condition>,
    /// The words. `{variable}` is filled in.
    pub text: Speech,
    /// Its id in translation sheets, if that is not made from its file and its own id.
    pub key: Option<String>,
    /// How long it lasts, if not as long as its audio or its text.
    #[field(label = "Lasts")]
    pub seconds: Option<Seconds>,
    /// The recording of it.
    pub audio: Option<AudioPath>,
    /// How it is said, if not like the line that it belongs to.
    pub emotion: Option<Emotion>,
    /// Further lines by the same speaker, straight after this one.
    pub then: Vec<Line>,
}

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
    /// As a stage direction, such as `anger`.
    pub fn manner(self) -> Option<String> {
        (self != Self::Neutral).then(|| Value::of(&self).name().to_lowercase())
    }
}
