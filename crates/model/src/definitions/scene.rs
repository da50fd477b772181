use std::collections::HashMap;
use std::ops::RangeInclusive;

use greenroom_describe::described;

use super::{Action, Choice, Next};
use crate::ids::{ActorId, AliasId, PhaseId, QuestId, RoleId};
use crate::text::{Condition, Fragment};

/// What some actors say and do together, phase by phase.
#[described(labelled)]
pub struct Scene {
    /// The scene plays only while this quest runs, and may cast the quest's aliases.
    pub quest: Option<QuestId>,
    /// The scene starts when its quest starts.
    #[field(label = "Begins with quest")]
    pub begin_on_quest_start: bool,
    /// The scene's quest stops when the scene ends.
    #[field(label = "Ends its quest")]
    pub end_quest_on_end: bool,
    /// The scene stops when another scene wants one of its actors.
    pub interruptible: bool,
    /// After its last phase, the scene starts over if this condition is true.
    pub repeat_while: Option<Condition>,
    /// The scene is paused while this condition is true.
    pub pause_while: Option<Condition>,
    /// What the scene does when the player goes indoors or outdoors, and leaves its actors behind.
    #[field(default = Reaction::End, label = "If player leaves")]
    pub on_player_left: Reaction,
    /// Commands that run once, when the scene gets its actors.
    pub on_begin: Option<Fragment>,
    /// Commands that run once, however the scene ends.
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

    /// Whether any of the scene's lines is drawn at random from its variants.
    pub fn has_random_lines(&self) -> bool {
        let speeches = self.spans().filter_map(|(action, _)| action.speech());
        speeches.flat_map(|speech| speech.variants).any(|line| line.random_group.is_some())
    }

    /// Every action, with the positions of its first and last phase. An action whose `through` is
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

    /// Each phase's position by its id. If two phases have one id, the first counts.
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
    /// The actor who plays the role. With no actor and no alias, a stand-in plays it in a preview.
    pub actor: Option<ActorId>,
    /// An alias of the scene's quest. Whoever fills the alias plays the role.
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

/// What a scene does when something interrupts it. The mildest reaction comes first.
#[described]
#[derive(Copy, Eq, PartialOrd, Ord)]
pub enum Reaction {
    /// The scene goes on.
    Ignore,
    /// The scene pauses until the interruption is over.
    Pause,
    /// The scene ends.
    End,
}

/// One beat of a scene. Its actions run at the same time.
#[described(labelled)]
pub struct Phase {
    pub id: PhaseId,
    /// The phase is skipped unless this condition is true.
    pub start_if: Option<Condition>,
    /// What ends the phase.
    #[field(default = Ends::ActionsDone)]
    pub ends: Ends,
    /// Commands that run when the phase starts, before its actions.
    pub on_start: Option<Fragment>,
    /// Commands that run when the phase ends by itself. They do not run if the scene is stopped.
    pub on_complete: Option<Fragment>,
    pub actions: Vec<Action>,
    /// Where the scene goes after the phase, unless the option that the player picked says otherwise.
    #[field(default = Next::Following, label = "Then")]
    pub next: Next,
}

impl Phase {
    /// How the id begins of an empty phase in which a script's branches come together again.
    pub const REJOIN_ID: &str = "rejoin";
    /// How the id begins of the empty phase that an `<<else>>` makes.
    pub const OTHERWISE_ID: &str = "otherwise";
    /// How the id begins of an empty phase that holds a `<<jump>>`.
    pub const JUMP_ID: &str = "jump";

    /// The choice that the phase offers. A phase has at most one.
    pub fn choice(&self) -> Option<Choice<'_>> {
        self.actions.iter().find_map(Action::choice)
    }
}

/// What ends a phase.
#[described]
pub enum Ends {
    /// The phase ends when every action that ends in it is complete.
    #[variant(label = "When its actions finish")]
    ActionsDone,
    /// The phase ends when its actions are complete or the condition is true, whichever comes first.
    #[variant(label = "When its actions finish, or when…")]
    ActionsDoneOr(Condition),
    /// The phase ends when the condition is true, whatever its actions are doing.
    #[variant(label = "Only when…")]
    When(Condition),
}
