//! The values of the language while it runs.

use std::fmt;
use std::sync::Arc;

use greenroom_model::definitions::Variable;
use greenroom_model::language::{AlertLevel, Awareness};
use serde::Serialize;

use crate::handles::{
    ActionIx, CharacterIx, CutsceneIx, DoorIx, LightIx, MapIx, OptionIx, PhaseIx, QuestIx,
    RegionIx, SceneIx,
};
use crate::stage::Place;
use crate::{PortableValue, Program};

/// A value of the language, in which a thing such as a scene is its index.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Flag(bool),
    Text(Arc<str>),
    Level(AlertLevel),
    Awareness(Awareness),
    /// An actor, a marker or a point.
    Place(Place),
    /// An empty role, or an interest that an actor does not have.
    Nothing,
    Scene(SceneIx),
    Phase(SceneIx, PhaseIx),
    Action(SceneIx, ActionIx),
    Option(SceneIx, OptionIx),
    Quest(QuestIx),
    Cutscene(CutsceneIx),
    Character(CharacterIx),
    Map(MapIx),
    Door(DoorIx),
    Light(LightIx),
    Region(RegionIx),
}

impl Value {
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Flag(true))
    }

    /// The value for a trace or a game, in which a thing is its id.
    pub fn to_portable(&self, program: &Program) -> PortableValue {
        let names = &program.names;
        let item = |scene, item: &str| format!("{}.{item}", names.scenes.id(scene)).into();
        let text: Arc<str> = match *self {
            Self::Number(number) => return PortableValue::Number(number),
            Self::Flag(flag) => return PortableValue::Flag(flag),
            Self::Text(ref text) => text.clone(),
            Self::Level(level) => level.word().into(),
            Self::Awareness(state) => state.word().into(),
            Self::Place(Place::Actor(actor)) => names.actors.id(actor).clone(),
            Self::Place(Place::Marker(marker)) => names.markers.id(marker).clone(),
            Self::Place(Place::Point { at, .. }) => {
                format!("point({}, {})", PortableValue::Number(at.x), PortableValue::Number(at.y))
                    .into()
            }
            Self::Nothing => "".into(),
            Self::Scene(scene) => names.scenes.id(scene).clone(),
            Self::Phase(scene, phase) => item(scene, program.scenes[scene].phase_ids.id(phase)),
            Self::Action(scene, action) => item(scene, program.scenes[scene].action_ids.id(action)),
            Self::Option(scene, option) => item(scene, program.scenes[scene].option_ids.id(option)),
            Self::Quest(quest) => names.quests.id(quest).clone(),
            Self::Cutscene(cutscene) => names.cutscenes.id(cutscene).clone(),
            Self::Character(character) => names.characters.id(character).clone(),
            Self::Map(map) => names.maps.id(map).clone(),
            Self::Door(door) => names.doors.id(door).clone(),
            Self::Light(light) => names.lights.id(light).clone(),
            Self::Region(region) => names.regions.id(region).clone(),
        };
        PortableValue::Text(text.to_string())
    }
}

pub(crate) mod public {
    /// A value that means the same in any project. A thing such as an actor is the text of its id.
    #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
    #[serde(untagged)]
    #[non_exhaustive]
    pub enum Value {
        /// A count or an amount.
        Number(f64),
        /// True or false.
        Flag(bool),
        /// Some words, or an id.
        Text(String),
    }
}

impl Serialize for PortableValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Number(number) if number as i64 as f64 == number => {
                serializer.serialize_i64(number as i64)
            }
            Self::Number(number) => serializer.serialize_f64(number),
            Self::Flag(flag) => serializer.serialize_bool(flag),
            Self::Text(ref text) => serializer.serialize_str(text),
        }
    }
}

/// Formats the value for a line of dialogue. A number has at most three decimals.
impl fmt::Display for PortableValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() < 1e12 => {
                ((number * 1000.0).round() / 1000.0 + 0.0).fmt(f)
            }
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl From<PortableValue> for Value {
    fn from(plain: PortableValue) -> Self {
        match plain {
            PortableValue::Number(number) => Self::Number(number),
            PortableValue::Flag(flag) => Self::Flag(flag),
            PortableValue::Text(text) => Self::Text(text.into()),
        }
    }
}

impl From<&Variable> for Value {
    fn from(variable: &Variable) -> Self {
        match variable {
            Variable::Number(number) => Self::Number(*number),
            Variable::Flag(flag) => Self::Flag(*flag),
            Variable::Text(text) => Self::Text(text.as_str().into()),
        }
    }
}
