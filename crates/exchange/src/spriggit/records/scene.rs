//! Skyrim's scene records.

use std::collections::HashMap;

use greenroom_model::definitions::Emotion;

use super::super::node::{Flags, Node};
use super::dialogue::emotion;
use super::{Condition, FormKey, Fragment};
use crate::plan::PlanError;

type Flag = (&'static str, u32);

/// A Skyrim scene record.
pub struct Scene {
    pub key: FormKey,
    pub name: String,
    pub quest: Option<FormKey>,
    pub flags: Flags,
    /// The conditions under which the scene repeats.
    pub conditions: Vec<Condition>,
    pub fragments: [Option<Fragment>; 2],
    /// The fragments of phases. Each has its phase's position, and whether it runs at the start and
    /// at completion.
    pub phase_fragments: Vec<(i64, [bool; 2], Fragment)>,
    pub phases: Vec<Phase>,
    pub actors: Vec<Actor>,
    pub actions: Vec<Action>,
    /// The position of the first action with each index.
    action_positions: HashMap<i64, usize>,
}

/// A phase of a Skyrim scene.
#[derive(Default)]
pub struct Phase {
    pub name: String,
    pub start: Vec<Condition>,
    pub completion: Vec<Condition>,
}

/// A member of a Skyrim scene's cast.
#[derive(Default)]
pub struct Actor {
    pub alias: i64,
    pub flags: Flags,
    pub behaviour: Flags,
}

/// An action of a Skyrim scene.
pub struct Action {
    pub kind: ActionKind,
    pub name: String,
    pub alias: i64,
    /// The number by which conditions refer to the action. The numbers may have gaps.
    pub index: i64,
    pub flags: Flags,
    /// The first and last phase, counted from 0.
    pub phases: [i64; 2],
    pub headtrack: Option<i64>,
    pub pauses: [f64; 2],
    pub emotion: Emotion,
    pub emotion_value: i64,
}

/// What a Skyrim action does.
pub enum ActionKind {
    /// With no topic, the actor only looks.
    Dialogue(Option<FormKey>),
    Package(Vec<FormKey>),
    Timer(f64),
}

impl Scene {
    pub const BEGIN_ON_QUEST_START: Flag = ("BeginOnQuestStart", 0x1);
    /// This flag stops the quest when the scene ends, whatever Mutagen's name suggests.
    pub const STOP_QUEST_ON_END: Flag = ("StopOnQuestEnd", 0x2);
    pub const REPEAT: Flag = ("RepeatConditionsWhileTrue", 0x8);
    pub const INTERRUPTIBLE: Flag = ("Interruptable", 0x10);
    const FLAGS: [Flag; 7] = [
        Self::BEGIN_ON_QUEST_START,
        Self::STOP_QUEST_ON_END,
        ("StopQuestOnEnd", 0x2),
        // This flag only affects the Creation Kit's display.
        ("ShowAllText", 0x4),
        Self::REPEAT,
        Self::INTERRUPTIBLE,
        ("Interruptible", 0x10),
    ];

    pub fn read(record: &Node) -> Result<Self, PlanError> {
        const MOMENTS: [Flag; 2] = [("OnStart", 0x1), ("OnCompletion", 0x2)];
        let phase_fragment = |node: &Node| {
            let flags = node.flags("Flags", &MOMENTS);
            Ok((
                node.whole("Index")?.unwrap_or(0),
                MOMENTS.map(|moment| flags.has(moment)),
                Fragment::read(node)?,
            ))
        };
        let phase_fragments =
            Fragment::group(record).map(|group| group.records("PhaseFragments", phase_fragment));
        let actions = record.records("Actions", Action::read)?;
        let positions = actions.iter().enumerate().rev().map(|(at, action)| (action.index, at));
        Ok(Self {
            key: FormKey::own(record)?,
            name: record.text("EditorID")?,
            quest: FormKey::link(record, "Quest")?,
            flags: record.flags("Flags", &Self::FLAGS),
            conditions: record.records("Conditions", Condition::read)?,
            fragments: Fragment::around(record)?,
            phase_fragments: phase_fragments.transpose()?.unwrap_or_default(),
            phases: record.records("Phases", Phase::read)?,
            actors: record.records("Actors", Actor::read)?,
            action_positions: positions.collect(),
            actions,
        })
    }

    pub fn action(&self, index: i64) -> Option<&Action> {
        self.actions.get(*self.action_positions.get(&index)?)
    }

    /// The first and last phase of an action, clamped to the phases that exist.
    pub fn span(&self, action: &Action) -> [usize; 2] {
        let last = self.phases.len().saturating_sub(1);
        let [from, to] = action.phases.map(|phase| usize::try_from(phase).unwrap_or(0).min(last));
        [from, to.max(from)]
    }
}

impl Phase {
    fn read(node: &Node) -> Result<Self, PlanError> {
        Ok(Self {
            name: node.text("Name")?,
            start: node.records("StartConditions", Condition::read)?,
            completion: node.records("CompletionConditions", Condition::read)?,
        })
    }
}

impl Actor {
    pub const NO_PLAYER_ACTIVATION: Flag = ("NoPlayerActivation", 0x1);
    pub const OPTIONAL: Flag = ("Optional", 0x2);
    /// For death, combat, dialogue and the sight of combat: the flags that pause and that end.
    pub const BEHAVIOUR: [[Flag; 2]; 4] = [
        [("DeathPause", 0x1), ("DeathEnd", 0x2)],
        [("CombatPause", 0x4), ("CombatEnd", 0x8)],
        [("DialoguePause", 0x10), ("DialogueEnd", 0x20)],
        [("ObsComPause", 0x40), ("ObsComEnd", 0x80)],
    ];

    fn read(node: &Node) -> Result<Self, PlanError> {
        Ok(Self {
            alias: node.whole("ID")?.unwrap_or(0),
            flags: node.flags("Flags", &[Self::NO_PLAYER_ACTIVATION, Self::OPTIONAL]),
            behaviour: node.flags("BehaviorFlags", Self::BEHAVIOUR.as_flattened()),
        })
    }
}

impl Action {
    pub const FACE_TARGET: Flag = ("FaceTarget", 0x8000);
    pub const LOOPING: Flag = ("Looping", 0x1_0000);
    pub const HEADTRACK_PLAYER: Flag = ("HeadtrackPlayer", 0x2_0000);

    fn read(node: &Node) -> Result<Self, PlanError> {
        let whole = |key| Ok(node.whole(key)?.unwrap_or(0));
        let seconds = |key| Ok(node.number(key)?.unwrap_or(0.0));
        let kind = match node.choice("Type", &["Dialog", "Package", "Timer"])? {
            0 => ActionKind::Dialogue(FormKey::link(node, "Topic")?),
            1 => {
                let links = node.list("Packages")?.iter().filter(|link| !link.is_null());
                ActionKind::Package(links.map(FormKey::of).collect::<Result<_, _>>()?)
            }
            _ => ActionKind::Timer(seconds("TimerSeconds")?),
        };
        Ok(Self {
            kind,
            name: node.text("Name")?,
            alias: whole("ActorID")?,
            index: whole("Index")?,
            flags: node.flags("Flags", &[Self::FACE_TARGET, Self::LOOPING, Self::HEADTRACK_PLAYER]),
            phases: [whole("StartPhase")?, whole("EndPhase")?],
            headtrack: node.whole("HeadtrackActorID")?.filter(|alias| *alias >= 0),
            pauses: [seconds("LoopingMin")?, seconds("LoopingMax")?],
            emotion: emotion(node)?,
            emotion_value: whole("EmotionValue")?,
        })
    }

    /// Whether the action ends by itself in greenroom. A look and a repeated line never do.
    pub fn can_complete(&self) -> bool {
        match &self.kind {
            ActionKind::Dialogue(topic) => topic.is_some() && !self.flags.has(Self::LOOPING),
            _ => true,
        }
    }
}
