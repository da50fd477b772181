//! The kinds of action, and what the rest of the program asks about one.
//!
//! Other code calls these methods and does not match on [`Action`], so the compiler leads whoever
//! adds a kind to every decision that it needs.

use greenroom_describe::described;

use super::{Choice, ChoiceOption, Comment, Emotion, Line, Package, ReviewStatus};
use crate::ids::{ActionId, AudioPath, CutsceneId, OptionId, PhaseId, Place, RoleId};
use crate::text::{Condition, Note, Speech};
use crate::units::Seconds;

/// One thing that happens in a phase.
#[described(labelled)]
pub enum Action {
    #[shared]
    Identity { id: ActionId },
    /// Says a line.
    #[variant(label = "Line")]
    Dialogue {
        /// The role that says the line.
        role: RoleId,
        /// The words. `{gold}` is replaced by the value of the variable `gold`.
        text: Speech,
        /// The line's id in translation sheets. If this is left out, the id is `file.line`.
        key: Option<String>,
        /// How long the line lasts. If this is left out, its recording or the length of its text decides.
        #[field(label = "Lasts")]
        seconds: Option<Seconds>,
        /// The recording of the line.
        audio: Option<AudioPath>,
        /// Lines that the same speaker says straight after this one.
        then: Vec<Line>,
        /// Variants of the line. The first one whose condition is true is said instead of it.
        instead: Vec<Line>,
        /// The line is drawn at random with the variants that have the same name here.
        random_group: Option<String>,
        /// How the line is said.
        #[field(default = Emotion::Neutral)]
        emotion: Emotion,
        /// Where the speaker looks.
        #[field(label = "Looks at")]
        look_at: Option<Place>,
        /// The speaker turns its body as well as its head.
        #[field(label = "Turns to face")]
        face: bool,
        /// The line is said again and again. Each pause lasts between these two lengths.
        #[field(label = "Repeats after")]
        repeat: Option<(Seconds, Seconds)>,
        /// How far the work on the line has come. This does not affect play.
        #[field(label = "Review status")]
        status: Option<ReviewStatus>,
        /// The team's comments on the line.
        comments: Vec<Comment>,
    },
    /// Offers the player some options once the phase's lines are said, and waits for the answer.
    Choice {
        /// The role that says the options that are spoken.
        role: Option<RoleId>,
        /// How long the player has to pick. If this is left out, there is no limit.
        #[field(label = "Time limit")]
        seconds: Option<Seconds>,
        /// The option that is picked when the time is up. If this is left out, none is.
        #[field(label = "When time is up")]
        default: Option<OptionId>,
        /// The answers that the player can pick.
        options: Vec<ChoiceOption>,
    },
    /// Goes somewhere, or does something there.
    Package {
        /// The role that does this.
        role: RoleId,
        /// What the actor does.
        #[field(label = "Does")]
        package: Package,
    },
    /// Lets time pass.
    Timer {
        /// The role that the timer belongs to. The timer is complete at once if that actor is absent.
        role: Option<RoleId>,
        /// How long the wait lasts.
        #[field(label = "Lasts")]
        seconds: Seconds,
    },
    /// Looks at something without speaking. A phase never waits for this action.
    Look {
        /// The role that looks.
        role: RoleId,
        /// Where the actor looks.
        at: Option<Place>,
        /// The actor turns its body as well as its head.
        #[field(label = "Turns to face")]
        face: bool,
        /// The look on the actor's face.
        #[field(default = Emotion::Neutral)]
        emotion: Emotion,
    },
    /// Plays an animation.
    Animate {
        /// The role that plays the animation.
        role: RoleId,
        /// The name of the animation in your game.
        clip: String,
        /// How long this takes.
        #[field(label = "Lasts")]
        seconds: Seconds,
    },
    /// Plays a sound, and is complete at its end.
    Sound {
        /// The role that makes the sound.
        role: Option<RoleId>,
        /// The sound.
        audio: AudioPath,
        /// Where the sound comes from.
        at: Option<Place>,
    },
    /// Plays a cutscene, and is complete at its end.
    Cutscene {
        /// The cutscene to play.
        cutscene: CutsceneId,
    },
    #[shared]
    Timing {
        /// The last phase that the action lasts through. If this is left out, it ends with its own phase.
        through: Option<PhaseId>,
        /// The action is skipped unless this condition is true.
        #[field(label = "Only if")]
        when: Option<Condition>,
        /// How long the action waits after its phase starts.
        #[field(default)]
        delay: Seconds,
        /// The phase does not wait for this action.
        background: bool,
    },
}

impl Action {
    pub fn role(&self) -> Option<&RoleId> {
        match self {
            Self::Dialogue { role, .. }
            | Self::Package { role, .. }
            | Self::Look { role, .. }
            | Self::Animate { role, .. } => Some(role),
            Self::Choice { role, .. } | Self::Timer { role, .. } | Self::Sound { role, .. } => {
                role.as_ref()
            }
            Self::Cutscene { .. } => None,
        }
    }

    /// The words that the action says. Translation, voice, the script, coverage and the palette all
    /// find a scene's lines through this method.
    pub fn speech(&self) -> Option<ActionSpeech<'_>> {
        match self {
            Self::Dialogue {
                id,
                role,
                text,
                key,
                seconds,
                audio,
                then,
                instead,
                random_group,
                emotion,
                repeat,
                note,
                when,
                status,
                comments,
                extra,
                ..
            } => Some(ActionSpeech {
                id,
                role,
                text,
                key: key.as_deref(),
                seconds: *seconds,
                audio: audio.as_ref(),
                follow_ups: then,
                variants: instead,
                random_group: random_group.as_deref(),
                emotion: *emotion,
                repeat: *repeat,
                note: note.as_ref(),
                when: when.as_ref(),
                status: *status,
                comments,
                extra,
            }),
            Self::Choice { .. }
            | Self::Package { .. }
            | Self::Timer { .. }
            | Self::Look { .. }
            | Self::Animate { .. }
            | Self::Sound { .. }
            | Self::Cutscene { .. } => None,
        }
    }

    /// The options that the action offers the player.
    pub fn choice(&self) -> Option<Choice<'_>> {
        match self {
            Self::Choice { id, role, seconds, default, options, when, .. } => Some(Choice {
                id,
                role: role.as_ref(),
                seconds: *seconds,
                default: default.as_ref(),
                options,
                when: when.as_ref(),
            }),
            Self::Dialogue { .. }
            | Self::Package { .. }
            | Self::Timer { .. }
            | Self::Look { .. }
            | Self::Animate { .. }
            | Self::Sound { .. }
            | Self::Cutscene { .. } => None,
        }
    }

    /// The package that the action gives its actor. An actor runs only one package at a time.
    pub fn package(&self) -> Option<&Package> {
        match self {
            Self::Package { package, .. } => Some(package),
            Self::Dialogue { .. }
            | Self::Choice { .. }
            | Self::Timer { .. }
            | Self::Look { .. }
            | Self::Animate { .. }
            | Self::Sound { .. }
            | Self::Cutscene { .. } => None,
        }
    }

    /// The sound file that the action plays.
    pub fn audio(&self) -> Option<&AudioPath> {
        match self {
            Self::Dialogue { audio, .. } => audio.as_ref(),
            Self::Sound { audio, .. } => Some(audio),
            Self::Choice { .. }
            | Self::Package { .. }
            | Self::Timer { .. }
            | Self::Look { .. }
            | Self::Animate { .. }
            | Self::Cutscene { .. } => None,
        }
    }

    /// Whether the action ends by itself, without being cut off.
    pub fn can_complete(&self) -> bool {
        match self {
            Self::Package { package, .. } => package.can_finish(),
            Self::Dialogue { repeat, .. } => repeat.is_none(),
            Self::Look { .. } => false,
            Self::Choice { .. }
            | Self::Timer { .. }
            | Self::Animate { .. }
            | Self::Sound { .. }
            | Self::Cutscene { .. } => true,
        }
    }

    /// Says in a few words what happens, given the names of the actor and of the action.
    pub fn describe(&self, actor: &str, name: &str) -> String {
        match self {
            Self::Dialogue { text, .. } => format!("{actor} says “{text}”"),
            Self::Choice { .. } => format!("The player chooses in “{name}”"),
            Self::Package { .. } => format!("{actor} does “{name}”"),
            Self::Timer { .. } => format!("Timer “{name}”"),
            Self::Look { .. } => format!("{actor} looks"),
            Self::Animate { clip, .. } => format!("{actor} plays “{clip}”"),
            Self::Sound { audio, .. } => format!("Sound “{audio}”"),
            Self::Cutscene { .. } => format!("Cutscene “{name}”"),
        }
    }

    /// Whether the action's last phase waits for it.
    pub fn holds_phase(&self) -> bool {
        !self.background() && (self.can_complete() || self.package().is_some())
    }

    /// Whether the action may belong to this role or, for `None`, to no role.
    pub fn accepts_role(&self, role: Option<&RoleId>) -> bool {
        match self.form().field(Self::ROLE) {
            Some(field) => role.is_some() || !field.is_required(),
            None => role.is_none(),
        }
    }
}

/// What an action says: its main line, with the lines that follow it or replace it.
#[derive(Clone, Copy, Debug)]
pub struct ActionSpeech<'a> {
    pub id: &'a ActionId,
    pub role: &'a RoleId,
    pub text: &'a Speech,
    pub key: Option<&'a str>,
    pub seconds: Option<Seconds>,
    pub audio: Option<&'a AudioPath>,
    /// The lines that are said straight after the main line.
    pub follow_ups: &'a [Line],
    /// The lines that may be said instead of the main line.
    pub variants: &'a [Line],
    /// The group of variants with which the main line is drawn at random.
    pub random_group: Option<&'a str>,
    pub emotion: Emotion,
    /// The shortest and the longest pause before the line is said again.
    pub repeat: Option<(Seconds, Seconds)>,
    pub note: Option<&'a Note>,
    pub when: Option<&'a Condition>,
    pub status: Option<ReviewStatus>,
    pub comments: &'a [Comment],
    pub extra: &'a indexmap::IndexMap<String, String>,
}

impl ActionSpeech<'_> {
    /// The main line, with the action's own note, condition and emotion.
    pub fn main_line(&self) -> Line {
        Line {
            id: self.id.as_str().into(),
            text: self.text.clone(),
            key: self.key.map(str::to_owned),
            seconds: self.seconds,
            audio: self.audio.cloned(),
            then: self.follow_ups.to_vec(),
            random_group: self.random_group.map(str::to_owned),
            name: None,
            note: self.note.cloned(),
            when: self.when.cloned(),
            emotion: Some(self.emotion),
            status: self.status,
            comments: self.comments.to_vec(),
            extra: self.extra.clone(),
        }
    }
}
