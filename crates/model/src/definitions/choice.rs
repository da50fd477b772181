use greenroom_describe::described;

use super::{Comment, Emotion, Line, ReviewStatus};
use crate::ids::{ActionId, AudioPath, OptionId, PhaseId, RoleId, SceneId};
use crate::text::{Condition, Fragment, Speech};
use crate::units::Seconds;

/// Where a scene goes after a phase.
#[described]
pub enum Next {
    /// The scene goes on to the phase that is written next.
    #[variant(label = "The following phase")]
    Following,
    /// The scene goes to this phase, which its `start_if` may still skip.
    #[variant(label = "Go to phase…")]
    Goto(PhaseId),
    /// The scene ends, and this other scene starts at once.
    #[variant(label = "Play scene…")]
    Play(SceneId),
    /// The scene ends.
    #[variant(label = "End the scene")]
    End,
}

/// One answer that the player can pick.
#[described(labelled, written = "Option")]
pub struct ChoiceOption {
    pub id: OptionId,
    /// The words that the player sees. `{gold}` is replaced by the value of the variable `gold`.
    pub text: Speech,
    /// The option's id in translation sheets. If this is left out, the id is `file.option`.
    pub key: Option<String>,
    /// The option is available only while this condition is true.
    #[field(label = "Only if")]
    pub when: Option<Condition>,
    /// The option is greyed out, and not hidden, while it is unavailable.
    #[field(label = "Show if unavailable")]
    pub show_unavailable: bool,
    /// The option can be picked only once in a game.
    pub once: bool,
    /// The choice's role says the option's text after it is picked.
    pub spoken: bool,
    /// How long the spoken option lasts. If this is left out, its recording or the length of its text decides.
    #[field(label = "Lasts")]
    pub seconds: Option<Seconds>,
    /// The recording of the spoken option.
    pub audio: Option<AudioPath>,
    /// How the spoken option is said.
    #[field(default = Emotion::Neutral)]
    pub emotion: Emotion,
    /// Commands that run when the option is picked.
    #[field(label = "When picked")]
    pub on_pick: Option<Fragment>,
    /// Where the scene goes after the phase. If this is left out, the phase's own `next` decides.
    #[field(label = "Then")]
    pub next: Option<Next>,
    /// How far the work on the option has come. This does not affect play.
    #[field(label = "Review status")]
    pub status: Option<ReviewStatus>,
    /// The team's comments on the option.
    pub comments: Vec<Comment>,
}

impl ChoiceOption {
    /// The option's words as a line, for translating, recording and saying them.
    pub fn line(&self) -> Line {
        Line {
            id: self.id.as_str().into(),
            name: None,
            note: self.note.clone(),
            when: self.when.clone(),
            text: self.text.clone(),
            key: self.key.clone(),
            seconds: self.seconds,
            audio: self.audio.clone(),
            emotion: Some(self.emotion),
            then: Vec::new(),
            random_group: None,
            status: self.status,
            comments: self.comments.clone(),
            extra: self.extra.clone(),
        }
    }
}

/// The fields of an action that offers the player a choice.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    pub id: &'a ActionId,
    pub role: Option<&'a RoleId>,
    pub seconds: Option<Seconds>,
    pub default: Option<&'a OptionId>,
    pub options: &'a [ChoiceOption],
    pub when: Option<&'a Condition>,
}

impl<'a> Choice<'a> {
    /// The option that is picked when the time is up. `default` names it bare or as `scene.option`.
    pub fn default_option(&self) -> Option<&'a ChoiceOption> {
        let id = self.default?.as_str().rsplit('.').next()?;
        self.options.iter().find(|option| option.id.as_str() == id)
    }

    /// Whether the views mark an option as `show_unavailable`. If every option has that flag, as
    /// after an import from Yarn, they mark only those that can be unavailable.
    pub fn marks_as_greyed(&self, option: &ChoiceOption) -> bool {
        let is_the_rule = || self.options.iter().all(|own| own.show_unavailable);
        option.show_unavailable && (option.when.is_some() || option.once || !is_the_rule())
    }
}
