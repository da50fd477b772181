use std::collections::HashMap;
use std::ops::RangeInclusive;

use greenroom_describe::described;

use super::{Emotion, Line, Package};
use crate::ids::{
    ActionId, ActorId, AliasId, AudioPath, CutsceneId, PhaseId, Place, QuestId, RoleId,
};
use crate::text::{Condition, Fragment, Speech};
use crate::units::Seconds;

/// What some actors say and do together, phase by phase.
#[described(labelled)]
pub struct Scene {
    /// It plays only while this quest runs, and may cast the quest's aliases.
    pub quest: Option<QuestId>,
    /// It starts when its quest does.
    #[field(label = "Begins with quest")]
    pub begin_on_quest_start: bool,
    /// Its quest stops when it ends.
    #[field(label = "Ends its quest")]
    pub end_quest_on_end: bool,
    /// It stops when another scene wants one of its actors.
    pub interruptible: bool,
    /// After the last phase it starts over, if this holds.
    pub repeat_while: Option<Condition>,
    /// It stands still for as long as this holds.
    pub pause_while: Option<Condition>,
    /// What it does when the player goes indoors or outdoors, and leaves its actors behind.
    #[field(default = Reaction::End, label = "If player leaves")]
    pub on_player_left: Reaction,
    /// Runs once, when it gets its actors.
    pub on_begin: Option<Fragment>,
    /// Runs once, however it ends.
    pub on_end: Option<Fragment>,
    pub cast: Vec<Role>,
    pub phases: Vec<Phase>,
}

impl Scene {
    /// The position of a phase, named bare or as `scene.phase`.
    pub fn phase_index(&self, id: &str) -> Option<usize> {
        let bare = id.rsplit('.').next()?;
        self.phases.iter().position(|phase| phase.id.as_str() == bare)
    }

    pub fn role_index(&self, id: &RoleId) -> Option<usize> {
        self.cast.iter().position(|role| role.id == *id)
    }

    /// Every action, with the positions of its first and last phase. One whose `through` is
    /// missing or runs backwards stays in its own phase.
    pub fn spans(&self) -> impl Iterator<Item = (&Action, RangeInclusive<usize>)> {
        let phases = self.phase_indices();
        let actions = self
            .phases
            .iter()
            .enumerate()
            .flat_map(|(first, phase)| phase.actions.iter().map(move |action| (action, first)));
        actions.map(move |(action, first)| {
            let through = action.through().as_ref().and_then(|id| id.as_str().rsplit('.').next());
            let last = through.and_then(|id| phases.get(id)).map_or(first, |last| first.max(*last));
            (action, first..=last)
        })
    }

    /// Of two phases with one id, the first counts.
    pub(crate) fn phase_indices(&self) -> HashMap<&str, usize> {
        self.phases
            .iter()
            .enumerate()
            .rev()
            .map(|(index, phase)| (phase.id.as_str(), index))
            .collect()
    }
}

/// A part in a scene.
#[described(labelled)]
pub struct Role {
    pub id: RoleId,
    /// Who plays it. With neither actor nor alias, a stand-in does in a preview.
    pub actor: Option<ActorId>,
    /// The alias of the scene's quest whose actor plays it.
    pub alias: Option<AliasId>,
    /// The scene can start with nobody in this role.
    pub optional: bool,
    /// The player cannot talk to the actor during the scene.
    pub no_player_talk: bool,
    /// What the scene does if the actor dies.
    #[field(default = Reaction::End, label = "If killed")]
    pub on_death: Reaction,
    /// What the scene does while the actor attacks or is attacked.
    #[field(default = Reaction::End, label = "If fighting")]
    pub on_combat: Reaction,
    /// What the scene does while the player talks to the actor.
    #[field(default = Reaction::Pause, label = "If talked to")]
    pub on_dialogue: Reaction,
    /// What the scene does while the actor sees a fight.
    #[field(default = Reaction::Ignore, label = "If it sees a fight")]
    pub on_observe_combat: Reaction,
    /// What the scene does while the actor is alerted.
    #[field(default = Reaction::Pause, label = "If alerted")]
    pub on_alert: Reaction,
}

/// What a scene does about something that befalls it, mildest first.
#[described]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum Reaction {
    /// The scene goes on.
    Ignore,
    /// The scene stands still until it is over.
    Pause,
    /// The scene ends.
    End,
}

/// One beat of a scene. Its actions run at the same time.
#[described(labelled)]
pub struct Phase {
    pub id: PhaseId,
    /// The phase is skipped unless this holds.
    pub start_if: Option<Condition>,
    /// What ends it.
    #[field(default = Ends::ActionsDone)]
    pub ends: Ends,
    /// Runs when it starts, before its actions.
    pub on_start: Option<Fragment>,
    /// Runs when it ends by itself, but not when the scene is stopped.
    pub on_complete: Option<Fragment>,
    pub actions: Vec<Action>,
}

#[described]
pub enum Ends {
    /// Every action that ends in this phase is complete.
    ActionsDone,
    /// Its actions are complete, or the condition holds, whichever is first.
    ActionsDoneOr(Condition),
    /// The condition holds, whatever its actions do.
    When(Condition),
}

#[described(labelled)]
pub enum Action {
    #[shared]
    Identity { id: ActionId },
    /// Says a line.
    Dialogue {
        /// Who says it.
        role: RoleId,
        /// The words. `{variable}` is filled in.
        text: Speech,
        /// Its id in translation sheets, if that is not made from its file and its own id.
        key: Option<String>,
        /// How long it lasts, if not as long as its audio or its text.
        #[field(label = "Lasts")]
        seconds: Option<Seconds>,
        /// The recording of it.
        audio: Option<AudioPath>,
        /// Further lines by the same speaker, straight after this one.
        then: Vec<Line>,
        /// The first of these whose condition holds is said in its place.
        instead: Vec<Line>,
        /// How it is said.
        #[field(default = Emotion::Neutral)]
        emotion: Emotion,
        /// Where the speaker looks.
        #[field(label = "Looks at")]
        look_at: Option<Place>,
        /// The speaker turns its body as well as its head.
        #[field(label = "Turns to face")]
        face: bool,
        /// It is said again and again, after a pause between these two lengths.
        #[field(label = "Repeats after")]
        repeat: Option<(Seconds, Seconds)>,
    },
    /// Goes somewhere, or does something there.
    Package {
        /// Who does it.
        role: RoleId,
        /// What the actor does.
        #[field(label = "Does")]
        package: Package,
    },
    /// Lets time pass.
    Timer {
        /// Whose timer it is. It is complete at once if that actor is absent.
        role: Option<RoleId>,
        /// How long.
        #[field(label = "Lasts")]
        seconds: Seconds,
    },
    /// Looks at something without a word. Never holds a phase up.
    Look {
        /// Who looks.
        role: RoleId,
        /// Where it looks.
        at: Option<Place>,
        /// It turns its body as well as its head.
        #[field(label = "Turns to face")]
        face: bool,
        /// The look on its face.
        #[field(default = Emotion::Neutral)]
        emotion: Emotion,
    },
    /// Plays an animation.
    Animate {
        /// Who plays it.
        role: RoleId,
        /// The game's name for it.
        clip: String,
        /// How long it takes.
        #[field(label = "Lasts")]
        seconds: Seconds,
    },
    /// Plays a sound, and is complete at its end.
    Sound {
        /// Who makes it.
        role: Option<RoleId>,
        /// The sound.
        audio: AudioPath,
        /// Where it comes from.
        at: Option<Place>,
    },
    /// Plays a cutscene, and is complete at its end.
    Cutscene {
        /// Which.
        cutscene: CutsceneId,
    },
    #[shared]
    Timing {
        /// The last phase that it lasts through, if not its own.
        through: Option<PhaseId>,
        /// It is passed over unless this holds.
        #[field(label = "Only if")]
        when: Option<Condition>,
        /// How long after the start of its phase it begins.
        #[field(default)]
        delay: Seconds,
        /// It never holds a phase up.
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
            Self::Timer { role, .. } | Self::Sound { role, .. } => role.as_ref(),
            Self::Cutscene { .. } => None,
        }
    }

    pub fn audio(&self) -> Option<&AudioPath> {
        match self {
            Self::Dialogue { audio, .. } => audio.as_ref(),
            Self::Sound { audio, .. } => Some(audio),
            _ => None,
        }
    }

    /// What a dialogue says when no variant replaces it.
    pub fn own_line(&self) -> Option<Line> {
        let Self::Dialogue { id, text, key, seconds, audio, then, .. } = self else { return None };
        Some(Line {
            id: id.as_str().into(),
            text: text.clone(),
            key: key.clone(),
            seconds: *seconds,
            audio: audio.clone(),
            then: then.clone(),
            name: None,
            note: None,
            when: None,
            emotion: None,
            extra: Default::default(),
        })
    }

    /// Whether it comes to an end without being cut off.
    pub fn can_complete(&self) -> bool {
        match self {
            Self::Package { package, .. } => package.can_finish(),
            Self::Dialogue { repeat, .. } => repeat.is_none(),
            Self::Look { .. } => false,
            _ => true,
        }
    }

    /// Whether its last phase waits for it.
    pub fn holds_phase(&self) -> bool {
        !self.background() && (self.can_complete() || matches!(self, Self::Package { .. }))
    }
}
