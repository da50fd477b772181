//! How each thing is spelt as data. These names are a contract, and so are written out here, where
//! no renaming in Rust can reach them by accident.

use serde_json::{Value as Json, json};

use super::boundary::hand_over;
use super::data::GreenroomData;
use crate::{
    Actor, AlertLevel, Directive, Emotion, Engagement, Event, EventKind, Figure, Frame, Gait, Gaze,
    Order, Package, Place, Pose, Posture, Query, Recording, Sound, Subtitle, Value,
};

pub trait Spell {
    fn spell(&self) -> Json;
}

/// Null for `None`.
pub fn hand_out(thing: &impl Spell) -> *mut GreenroomData {
    match thing.spell() {
        Json::Null => std::ptr::null_mut(),
        json => hand_over(GreenroomData::of(json)),
    }
}

macro_rules! spell {
    ($($type:ty),* => |$own:ident| $json:expr) => {$(
        impl Spell for $type {
            fn spell(&self) -> Json {
                let $own = self;
                $json
            }
        }
    )*};
    ($type:ty { $($field:ident),* }) => {
        spell!($type => |own| {
            let Self { $($field),* } = own;
            json!({ $(stringify!($field): $field.spell()),* })
        });
    };
    ($type:ty: $($variant:ident $word:literal { $($field:ident),* })*) => {
        spell!($type => |own| match own {
            $(Self::$variant { $($field),* } => {
                json!({ "type": $word, $(stringify!($field): $field.spell()),* })
            })*
        });
    };
}

impl<T: Spell> Spell for Option<T> {
    fn spell(&self) -> Json {
        self.as_ref().map(T::spell).into()
    }
}

impl<T: Spell> Spell for Vec<T> {
    fn spell(&self) -> Json {
        self.iter().map(T::spell).collect()
    }
}

spell!(bool, u32, u64, f64, &str, String => |own| json!(own));
spell!(AlertLevel, Emotion, Gait, Posture => |own| own.word().into());

spell! { Pose { map, x, y, facing } }
spell! { Gaze<'_> { at, face, emotion } }
spell! { Engagement { ignores_alerts } }
spell! { Recording { audio, delay } }
spell! { Subtitle { actor, text } }
spell! { Figure { role, actor, pose, visible, walking, clip, clip_since } }
spell! { Sound { id, audio, at, played, held } }
spell! { Frame {
    cutscene, tick, duration_ticks, camera, camera_height, fade_permille, subtitles, cast,
    script_error
} }
spell! { Actor {
    id, character, pose, dead, disabled, shrunk, sneaking, gait, posture, alert_level, looks_at,
    speech, clip
} }

spell! { Query<'_>:
    Shrunk "shrunk" { actor }
    Asleep "asleep" { actor }
    Speaking "speaking" { actor }
    Is "is" { actor, character }
    InGroup "in_group" { actor, group }
    InMap "in_map" { actor, map }
    Inside "inside" { actor, region }
    Distance "distance" { from, to }
    Facing "facing" { actor, place }
    Score "score" { observer, target }
    Awareness "awareness" { observer, target }
    AlertLevel "alert_level" { actor }
    Searching "searching" { actor }
    Interest "interest" { actor }
    Ghost "ghost" { actor }
    Fleeing "fleeing" { actor }
    Tracking "tracking" { actor }
    Pose "pose" { actor }
    Hour "hour" {}
    HoursPassed "hours_passed" {}
}

spell! { Order<'_>:
    Package "package" { actor, package }
    Say "say" { actor, text, seconds, audio, gaze }
    Look "look" { actor, gaze }
    Animate "animate" { actor, clip }
    Sound "sound" { audio, at }
    Converse "converse" { actor, with, approaches }
    Cutscene "cutscene" { cutscene, cast }
}

spell! { Package<'_>:
    Travel "travel" { to, run }
    Patrol "patrol" { route, repeat, pause }
    Escort "escort" { who, to, wait_distance }
    Follow "follow" { who, distance }
    Flee "flee" { from, distance }
    Wait "wait" { seconds }
    Stay "stay" { at, posture }
    Sandbox "sandbox" { at, radius }
    Custom "custom" { name, done_after }
}

spell! { Directive<'_>:
    Kill "kill" { actor }
    SetEnabled "set_enabled" { actor, enabled }
    Teleport "teleport" { actor, to }
    Spawn "spawn" { actor, character, at }
    Go "go" { actor, to, run }
    Steer "steer" { actor, heading, run }
    Halt "halt" { actor }
    UseDoor "use_door" { actor, door }
    Sneak "sneak" { actor, on }
    Talk "talk" { actor }
    EndTalk "end_talk" {}
    StartCombat "start_combat" { attacker, victim }
    StopCombat "stop_combat" { actor }
    SetAlert "set_alert" { actor, level }
    ThrowDecoy "throw_decoy" { actor, to }
    SetClock "set_clock" { hour }
    Portray "portray" { figure }
}

impl Spell for Place<'_> {
    fn spell(&self) -> Json {
        match self {
            Self::Actor(actor) => json!({ "actor": actor }),
            Self::Marker(marker) => json!({ "marker": marker }),
            Self::Point { map, x, y } => json!({ "map": map, "x": x, "y": y }),
        }
    }
}

impl Spell for Value {
    fn spell(&self) -> Json {
        match self {
            Self::Number(number) => number.spell(),
            Self::Flag(flag) => flag.spell(),
            Self::Text(text) => text.spell(),
        }
    }
}

/// As in the trace, with what a game needs besides.
impl Spell for Event {
    fn spell(&self) -> Json {
        let mut json: Json = serde_json::from_str(self.json()).unwrap_or_default();
        match &self.kind {
            EventKind::Line { line, emotion, .. } => {
                (json["line"], json["emotion"]) = (line.spell(), emotion.spell());
            }
            EventKind::Comment { recordings, .. } => json["recordings"] = recordings.spell(),
            EventKind::Subtitle { actor, .. } => json["actor"] = actor.spell(),
            EventKind::CutsceneEnded { skipped, .. } => json["skipped"] = skipped.spell(),
            _ => {}
        }
        json
    }
}
