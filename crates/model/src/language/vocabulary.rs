//! Every question and command, in one table for the checker, completion and the manual.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ids::{Place, Someone};
use crate::{FileKind, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Flag,
    Text,
    Level,
    Awareness,
    Actor,
    Marker,
    Point,
    /// An actor, a marker or a point.
    Place,
    Scene,
    Phase,
    Action,
    Quest,
    /// The number of a stage of the quest named before it.
    Stage,
    Cutscene,
    Character,
    Map,
    Door,
    Region,
    /// A word that needs no declaring.
    Name,
    /// An id that this use declares.
    NewActor,
    Any,
    /// Any number of values of any type.
    Rest,
}

impl Type {
    /// What an id may name where this type is wanted.
    pub fn kinds(self) -> &'static [Kind] {
        match self {
            Self::Actor => Someone::KINDS,
            Self::Place => Place::KINDS,
            Self::Marker => &[Kind::Marker],
            Self::Scene => &[Kind::File(FileKind::Scene)],
            Self::Phase => &[Kind::Phase],
            Self::Action => &[Kind::Action],
            Self::Quest => &[Kind::File(FileKind::Quest)],
            Self::Cutscene => &[Kind::File(FileKind::Cutscene)],
            Self::Character => &[Kind::File(FileKind::Character)],
            Self::Map => &[Kind::File(FileKind::Map)],
            Self::Door => &[Kind::Door],
            Self::Region => &[Kind::Region],
            _ => &[],
        }
    }

    pub(super) fn accepts(self, found: Self) -> bool {
        match (self, found) {
            (Self::Any | Self::Rest, _) | (_, Self::Any) => true,
            (Self::Place, Self::Actor | Self::Marker | Self::Point) => true,
            (Self::Stage, Self::Number) => true,
            _ => self == found,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "a number",
            Self::Flag => "true or false",
            Self::Text => "a text",
            Self::Level => "an alert level",
            Self::Awareness => "a state of awareness",
            Self::Actor => "an actor",
            Self::Marker => "a marker",
            Self::Point => "a point",
            Self::Place => "a place",
            Self::Scene => "a scene",
            Self::Phase => "a phase",
            Self::Action => "an action",
            Self::Quest => "a quest",
            Self::Stage => "a stage's number",
            Self::Cutscene => "a cutscene",
            Self::Character => "a character",
            Self::Map => "a map",
            Self::Door => "a door",
            Self::Region => "a region",
            Self::Name => "a name",
            Self::NewActor => "an id for the new actor",
            Self::Any | Self::Rest => "a value",
        })
    }
}

#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Type)],
    /// `None` for a command.
    pub answer: Option<Type>,
    pub help: &'static str,
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |(name, ty): &(&str, Type)| {
            format!("{name}{}", if *ty == Type::Rest { "..." } else { "" })
        };
        let parameters: Vec<_> = self.parameters.iter().map(written).collect();
        write!(f, "{}({})", self.name, parameters.join(", "))
    }
}

macro_rules! vocabulary {
    ($table:ident: $(
        $variant:ident = $name:ident($($parameter:ident: $type:ident),*) $(-> $answer:ident)? $help:literal
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $table {
            $(#[doc = $help] $variant,)*
        }

        impl $table {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn signature(self) -> &'static Signature {
                match self {
                    $(Self::$variant => &Signature {
                        name: stringify!($name),
                        parameters: &[$((stringify!($parameter), Type::$type)),*],
                        answer: vocabulary!(@answer $($answer)?),
                        help: $help,
                    },)*
                }
            }
        }
    };
    (@answer) => { None };
    (@answer $answer:ident) => { Some(Type::$answer) };
}

vocabulary! { Question:
    Playing = playing(scene: Scene) -> Flag "It has begun and not ended, even if it is paused."
    Paused = paused(scene: Scene) -> Flag "It has begun, and stands still."
    Waiting = waiting(scene: Scene) -> Flag "It waits for its actors."
    Finished = finished(scene: Scene) -> Flag "Its last run reached the end."
    InPhase = in_phase(phase: Phase) -> Flag "The scene is in this phase."
    Done = done(action: Action) -> Flag "It is complete, cut off or passed over."
    Stalled = stalled(scene: Scene) -> Flag "It has begun, and has long made no progress."
    Running = running(quest: Quest) -> Flag "It has started and not stopped."
    Stage = stage(quest: Quest) -> Number "The stage that was set last, or 0."
    StageDone = stage_done(quest: Quest, stage: Stage) -> Flag "That stage has been set."
    Showing = showing(cutscene: Cutscene) -> Flag "It is being shown."
    Dead = dead(actor: Actor) -> Flag "It has been killed."
    Disabled = disabled(actor: Actor) -> Flag "It is absent from the world."
    Shrunk = shrunk(actor: Actor) -> Flag "It is far from the player, and runs no AI."
    Asleep = asleep(actor: Actor) -> Flag "It sleeps."
    Speaking = speaking(actor: Actor) -> Flag "It is saying a line."
    Fighting = fighting(actor: Actor) -> Flag "It attacks or is attacked."
    Is = is(actor: Actor, character: Character) -> Flag "It is made from that character."
    InGroup = in_group(actor: Actor, group: Text) -> Flag "It belongs to that group."
    InMap = in_map(actor: Actor, map: Map) -> Flag "It is on that map."
    Inside = inside(actor: Actor, region: Region) -> Flag "It stands in that region."
    Distance = distance(from: Place, to: Place) -> Number "Metres in a straight line; 1e9 across maps."
    Facing = facing(actor: Actor, place: Place) -> Flag "It faces that place, within 15°."
    Score = score(observer: Actor, target: Actor) -> Number "The detection score at this moment."
    Awareness = awareness(observer: Actor, target: Actor) -> Awareness "`unaware`, `noticed`, `seen` or `lost`."
    AlertLevel = alert_level(actor: Actor) -> Level "From `free` up to `danger`."
    Searching = searching(actor: Actor) -> Flag "It has had an interest at `alert` or above, and is not yet `free`."
    HasInterest = has_interest(actor: Actor) -> Flag "Something has drawn its attention."
    Interest = interest(actor: Actor) -> Point "Where its attention is."
    HasGhost = has_ghost(actor: Actor) -> Flag "It believes that it knows where its enemy is."
    Ghost = ghost(actor: Actor) -> Point "Where it believes its enemy to be."
    Fleeing = fleeing(actor: Actor) -> Flag "It is running away."
    Tracking = tracking(actor: Actor) -> Flag "It follows the scent of whoever threw a can."
    Hour = hour() -> Number "The time of day: 8.5 is 08:30."
    Chance = chance(percent: Number) -> Flag "Rolled once for each entry into a phase, event or choice of task."
    Point = point(x: Number, y: Number) -> Point "A place on the map of the other argument."
}

vocabulary! { Command:
    StartScene = start_scene(scene: Scene) "Starts it, or lets it wait for its actors."
    ForceScene = force_scene(scene: Scene) "Starts it, and stops the scenes that hold its actors."
    StopScene = stop_scene(scene: Scene) "Ends it, or its wait."
    JumpTo = jump_to(phase: Phase) "Cuts off the running actions, and enters that phase."
    Converse = converse(initiator: Actor, target: Actor) "Sends the Dialogue event now."
    Greet = greet(initiator: Actor, target: Actor) "Sends the Hello event now."
    ComplexScene = complex_scene(on: Flag) "While it is on, nobody starts a random conversation."
    StartQuest = start_quest(quest: Quest) "Starts it, and the scenes that begin with it."
    StopQuest = stop_quest(quest: Quest) "Stops it, and its scenes."
    SetStage = set_stage(quest: Quest, stage: Stage) "Sets the stage, and runs its fragment."
    PlayCutscene = play_cutscene(cutscene: Cutscene) "Shows it."
    SkipCutscene = skip_cutscene() "Goes to the end of the cutscene that is showing."
    Kill = kill(actor: Actor) "Kills it."
    Disable = disable(actor: Actor) "Takes it out of the world."
    Enable = enable(actor: Actor) "Brings it back."
    Teleport = teleport(actor: Actor, place: Place) "Puts it there."
    Spawn = spawn(character: Character, marker: Marker, id: NewActor) "Brings a new actor into the world."
    Walk = walk(actor: Actor, place: Place) "Orders it to walk there."
    Run = run(actor: Actor, place: Place) "Orders it to run there."
    Steer = steer(actor: Actor, degrees: Number, running: Flag) "Orders it to keep going that way."
    Halt = halt(actor: Actor) "Takes back its order."
    UseDoor = use_door(actor: Actor, door: Door) "Takes it through a door of its map."
    Sneak = sneak(actor: Actor, on: Flag) "Makes it sneak, or stop sneaking."
    Talk = talk(actor: Actor) "The player begins to talk to it."
    EndTalk = end_talk() "The player stops talking."
    StartCombat = start_combat(attacker: Actor, victim: Actor) "The first attacks the second."
    StopCombat = stop_combat(actor: Actor) "Ends every fight that it is in."
    SetAlert = set_alert(actor: Actor, level: Level) "Sets its alert level."
    ThrowDecoy = throw_decoy(actor: Actor, place: Place) "It throws a can at that place."
    SetClock = set_clock(hour: Number) "Moves time forward to that hour, on the next day if need be."
    Signal = signal(name: Name, values: Rest) "Tells the game something."
    Print = print(value: Any) "Writes a value into the trace."
}

macro_rules! words {
    ($(#[$doc:meta])* $name:ident: $($variant:ident $word:literal),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            #[default]
            $($variant),*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),*
                }
            }

            pub fn named(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|candidate| candidate.word() == word)
            }
        }
    };
}

words! {
    /// How alarmed an actor is, calmest first.
    AlertLevel: Free "free", Disturb "disturb", LightAlert "light_alert", Alert "alert",
        UberAlert "uber_alert", Danger "danger"
}

words! {
    /// What an observer knows of a target.
    Awareness: Unaware "unaware", Noticed "noticed", Seen "seen", Lost "lost"
}
