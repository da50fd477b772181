//! Every question and command, in one table for the checker, completion and the manual.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ids::{Interactable, Place, Someone};
use crate::{FileKind, Kind};

/// The type of a value or a parameter in the scripting language.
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
    /// An actor, a door or a marker.
    Interactable,
    Scene,
    Phase,
    Action,
    Option,
    Quest,
    /// The number of a stage of the quest named before it.
    Stage,
    Cutscene,
    Character,
    Map,
    Door,
    Light,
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
            Self::Interactable => Interactable::KINDS,
            Self::Option => &[Kind::Option],
            Self::Marker => &[Kind::Marker],
            Self::Scene => &[Kind::File(FileKind::Scene)],
            Self::Phase => &[Kind::Phase],
            Self::Action => &[Kind::Action],
            Self::Quest => &[Kind::File(FileKind::Quest)],
            Self::Cutscene => &[Kind::File(FileKind::Cutscene)],
            Self::Character => &[Kind::File(FileKind::Character)],
            Self::Map => &[Kind::File(FileKind::Map)],
            Self::Door => &[Kind::Door],
            Self::Light => &[Kind::Light],
            Self::Region => &[Kind::Region],
            _ => &[],
        }
    }

    pub(super) fn accepts(self, found: Self) -> bool {
        match (self, found) {
            (Self::Any | Self::Rest, _) | (_, Self::Any) => true,
            (Self::Place, Self::Actor | Self::Marker | Self::Point) => true,
            (Self::Interactable, Self::Actor | Self::Place) => true,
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
            Self::Interactable => "an actor, a door or a marker",
            Self::Option => "an option",
            Self::Scene => "a scene",
            Self::Phase => "a phase",
            Self::Action => "an action",
            Self::Quest => "a quest",
            Self::Stage => "a stage's number",
            Self::Cutscene => "a cutscene",
            Self::Character => "a character",
            Self::Map => "a map",
            Self::Door => "a door",
            Self::Light => "a light",
            Self::Region => "a region",
            Self::Name => "a name",
            Self::NewActor => "an id for the new actor",
            Self::Any | Self::Rest => "a value",
        })
    }
}

/// The name, parameters and help text of a question or a command.
#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Type)],
    /// `None` for a command.
    pub answer: Option<Type>,
    pub help: &'static str,
}

impl Signature {
    pub fn types(&self) -> impl Iterator<Item = Type> + Clone + use<> {
        self.parameters.iter().map(|(_, ty)| *ty)
    }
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
    ($(#[$doc:meta])* $table:ident: $(
        $variant:ident = $name:ident($($parameter:ident: $type:ident),*) $(-> $answer:ident)? $help:literal
    )*) => {
        $(#[$doc])*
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

vocabulary! {
    /// A built-in function that reads the state of the game, and changes nothing.
    Question:
    Playing = playing(scene: Scene) -> Flag "The scene has begun and not ended, even if it is paused."
    Paused = paused(scene: Scene) -> Flag "The scene has begun, and is paused."
    Waiting = waiting(scene: Scene) -> Flag "The scene waits for its actors."
    Finished = finished(scene: Scene) -> Flag "The scene's last run reached its end."
    InPhase = in_phase(phase: Phase) -> Flag "The scene is in this phase."
    Done = done(action: Action) -> Flag "The action is complete, or was cut off or skipped."
    Stalled = stalled(scene: Scene) -> Flag "The scene has begun, and has made no progress for `stall_seconds`."
    Choosing = choosing(scene: Scene) -> Flag "The scene is offering the player a choice."
    TimesChosen = times_chosen(option: Option) -> Number "How often that option has been picked in this game."
    TimesPlayed = times_played(scene: Scene) -> Number "How often the scene has reached its end in this game."
    Running = running(quest: Quest) -> Flag "The quest has started and not stopped."
    Stage = stage(quest: Quest) -> Number "The stage that was set last, or 0."
    HighestStage = highest_stage(quest: Quest) -> Number "The highest stage that has been set, or 0."
    StageDone = stage_done(quest: Quest, stage: Stage) -> Flag "That stage has been set."
    Showing = showing(cutscene: Cutscene) -> Flag "The cutscene is being shown."
    Dead = dead(actor: Actor) -> Flag "The actor has been killed."
    Disabled = disabled(actor: Actor) -> Flag "The actor is absent from the world."
    Shrunk = shrunk(actor: Actor) -> Flag "The actor is far from the player, and runs no AI."
    Asleep = asleep(actor: Actor) -> Flag "The actor sleeps."
    Speaking = speaking(actor: Actor) -> Flag "The actor is saying a line."
    Fighting = fighting(actor: Actor) -> Flag "The actor attacks or is attacked."
    Is = is(actor: Actor, character: Character) -> Flag "The actor is made from that character."
    InGroup = in_group(actor: Actor, group: Text) -> Flag "The actor belongs to that group."
    InMap = in_map(actor: Actor, map: Map) -> Flag "The actor is on that map."
    Inside = inside(actor: Actor, region: Region) -> Flag "The actor stands in that region."
    Distance = distance(from: Place, to: Place) -> Number "The distance in metres, in a straight line. Places on different maps count as a billion metres apart."
    Facing = facing(actor: Actor, place: Place) -> Flag "The actor faces that place, within 15°."
    Score = score(observer: Actor, target: Actor) -> Number "How well the observer detects the target now. Higher is better."
    Awareness = awareness(observer: Actor, target: Actor) -> Awareness "What the observer knows of the target: `unaware`, `noticed`, `seen` or `lost`."
    AlertLevel = alert_level(actor: Actor) -> Level "How alarmed the actor is, from `free` up to `danger`."
    Searching = searching(actor: Actor) -> Flag "The actor is looking for something: it reached `alert` or above, and is not yet `free`."
    HasInterest = has_interest(actor: Actor) -> Flag "Something has drawn the actor's attention."
    Interest = interest(actor: Actor) -> Point "The point that has the actor's attention."
    HasGhost = has_ghost(actor: Actor) -> Flag "The actor believes that it knows where its enemy is."
    Ghost = ghost(actor: Actor) -> Point "The point where the actor believes its enemy to be."
    Fleeing = fleeing(actor: Actor) -> Flag "The actor is running away."
    Tracking = tracking(actor: Actor) -> Flag "The actor follows the scent of whoever threw a can."
    Locked = locked(door: Door) -> Flag "The door is locked."
    Lit = lit(light: Light) -> Flag "The light is on."
    Hour = hour() -> Number "The time of day: 8.5 is 08:30."
    Chance = chance(percent: Number) -> Flag "True that often in a hundred. It is rolled once each time a phase is entered, an event is sent, a trigger is set off or a task is chosen."
    Random = random(least: Number, most: Number) -> Number "A whole number from `least` to `most`, both included. It is rolled when `chance` is."
    Round = round(number: Number) -> Number "The nearest whole number. A half goes to the even one, so 2.5 gives 2 and 3.5 gives 4."
    Floor = floor(number: Number) -> Number "The number, rounded down."
    Ceil = ceil(number: Number) -> Number "The number, rounded up."
    Truncate = truncate(number: Number) -> Number "The number without its decimals."
    Remainder = remainder(number: Number, divisor: Number) -> Number "What is left over after dividing: `remainder(7, 3)` is 1."
    Min = min(first: Number, second: Number) -> Number "The smaller of two numbers."
    Max = max(first: Number, second: Number) -> Number "The larger of two numbers."
    Join = join(first: Any, second: Any) -> Text "Two values as one text: `join('room ', 5)` is `'room 5'`."
    Point = point(x: Number, y: Number) -> Point "A point, in metres. It lies on the same map as the actor or marker that it is used with."
}

vocabulary! {
    /// A built-in function that changes the state of the game.
    Command:
    StartScene = start_scene(scene: Scene) "Starts the scene. If its actors are busy, the scene waits for them."
    ForceScene = force_scene(scene: Scene) "Starts the scene, and stops any scenes that are using its actors."
    StopScene = stop_scene(scene: Scene) "Stops the scene, whether it is playing or waiting for its actors."
    JumpTo = jump_to(phase: Phase) "Cuts off the running actions, and enters that phase."
    Choose = choose(option: Option) "Picks that option, which must be on offer."
    SkipLine = skip_line(scene: Scene) "Ends the lines that are being spoken in the scene."
    Converse = converse(initiator: Actor, target: Actor) "Sends the Dialogue event now."
    Greet = greet(initiator: Actor, target: Actor) "Sends the Hello event now."
    ComplexScene = complex_scene(on: Flag) "While this is on, nobody starts a random conversation."
    StartQuest = start_quest(quest: Quest) "Starts the quest, and the scenes that begin with it."
    StopQuest = stop_quest(quest: Quest) "Stops the quest and its scenes."
    SetStage = set_stage(quest: Quest, stage: Stage) "Sets the stage, and runs its `on_set` commands."
    PlayCutscene = play_cutscene(cutscene: Cutscene) "Plays the cutscene."
    SkipCutscene = skip_cutscene() "Goes to the end of the cutscene that is showing."
    Kill = kill(actor: Actor) "Kills the actor."
    Disable = disable(actor: Actor) "Takes the actor out of the world."
    Enable = enable(actor: Actor) "Brings a disabled actor back."
    Teleport = teleport(actor: Actor, place: Place) "Puts the actor at that place."
    Spawn = spawn(character: Character, marker: Marker, id: NewActor) "Brings a new actor into the world."
    Walk = walk(actor: Actor, place: Place) "Orders the actor to walk there."
    Run = run(actor: Actor, place: Place) "Orders the actor to run there."
    Steer = steer(actor: Actor, degrees: Number, running: Flag) "Orders the actor to keep moving in that direction."
    Halt = halt(actor: Actor) "Cancels the actor's `walk`, `run` or `steer`."
    UseDoor = use_door(actor: Actor, door: Door) "Takes the actor through a door of its map, which must not be locked."
    Lock = lock(door: Door) "Locks the door."
    Unlock = unlock(door: Door) "Unlocks the door, whatever its `unlock_if` says."
    SetLight = set_light(light: Light, on: Flag) "Puts the light on or out."
    Sneak = sneak(actor: Actor, on: Flag) "Makes the actor sneak, or stop sneaking."
    Talk = talk(actor: Actor) "The player begins to talk to the actor."
    Interact = interact(target: Interactable) "The player talks to an actor, unlocks or goes through a door, or uses a marker, which must be within 3 m."
    EndTalk = end_talk() "The player stops talking."
    StartCombat = start_combat(attacker: Actor, victim: Actor) "The attacker attacks the victim."
    StopCombat = stop_combat(actor: Actor) "Ends every fight that the actor is in."
    SetAlert = set_alert(actor: Actor, level: Level) "Sets the actor's alert level."
    Investigate = investigate(actor: Actor, place: Place) "The actor goes to look at that place, searches there, and then returns to what it was doing."
    ThrowDecoy = throw_decoy(actor: Actor, place: Place) "The actor throws a can at that place."
    SetClock = set_clock(hour: Number) "Moves time forward to that hour, on the next day if need be."
    Signal = signal(name: Name, values: Rest) "Sends a signal to your game, with any values."
    SetAnswer = set_answer(question: Any, answer: Any) "Makes one of your game's questions give this answer in place of its preview, as in `set_answer(has_item(player, 'key'), true)`."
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
