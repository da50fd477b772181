//! Reads the arguments of a question or a command as Rust types.

use std::sync::Arc;

use greenroom_model::language::AlertLevel;

use crate::handles::{
    ActionIx, ActorIx, CharacterIx, CutsceneIx, DoorIx, LightIx, MapIx, MarkerIx, OptionIx,
    PhaseIx, QuestIx, RegionIx, SceneIx,
};
use crate::stage::{Interactable, Place};
use crate::{EvalError, Value};

/// The most arguments that [`Arguments::read`] can read.
pub(crate) const MOST_ARGUMENTS: usize = 4;

/// The values of a call's arguments.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(pub &'a [Value]);

impl Arguments<'_> {
    /// Reads all the arguments, as one value or as a tuple. The result is `None` if an argument is
    /// nothing, such as an empty role. It is an error if `T` disagrees with the vocabulary.
    pub fn read<T: FromArguments>(self) -> Result<Option<T>, EvalError> {
        match T::from_arguments(self.0) {
            None if !self.0.contains(&Value::Nothing) => Err(Self::mismatch()),
            read => Ok(read),
        }
    }

    pub fn mismatch() -> EvalError {
        EvalError::new("the arguments are not of the expected types")
    }
}

/// A type that [`Arguments::read`] can return.
pub(crate) trait FromArguments: Sized {
    fn from_arguments(values: &[Value]) -> Option<Self>;
}

/// A phase, with the scene that it belongs to.
pub(crate) struct ScenePhase(pub SceneIx, pub PhaseIx);

/// An action, with the scene that it belongs to.
pub(crate) struct SceneAction(pub SceneIx, pub ActionIx);

/// An option, with the scene that it belongs to.
pub(crate) struct SceneOption(pub SceneIx, pub OptionIx);

impl FromArguments for Interactable {
    fn from_arguments(values: &[Value]) -> Option<Self> {
        let actor = ActorIx::from_arguments(values).map(Self::Actor);
        let door = DoorIx::from_arguments(values).map(Self::Door);
        actor.or(door).or(MarkerIx::from_arguments(values).map(Self::Marker))
    }
}

macro_rules! single_arguments {
    ($($type:ty: $pattern:pat => $value:expr,)*) => {$(
        impl FromArguments for $type {
            fn from_arguments(values: &[Value]) -> Option<Self> {
                if let [$pattern] = *values { Some($value) } else { None }
            }
        }
    )*};
}

single_arguments! {
    f64: Value::Number(number) => number,
    bool: Value::Flag(flag) => flag,
    Arc<str>: Value::Text(ref text) => text.clone(),
    AlertLevel: Value::Level(level) => level,
    Place: Value::Place(place) => place,
    ActorIx: Value::Place(Place::Actor(actor)) => actor,
    MarkerIx: Value::Place(Place::Marker(marker)) => marker,
    SceneIx: Value::Scene(scene) => scene,
    ScenePhase: Value::Phase(scene, phase) => Self(scene, phase),
    SceneAction: Value::Action(scene, action) => Self(scene, action),
    SceneOption: Value::Option(scene, option) => Self(scene, option),
    QuestIx: Value::Quest(quest) => quest,
    CutsceneIx: Value::Cutscene(cutscene) => cutscene,
    CharacterIx: Value::Character(character) => character,
    MapIx: Value::Map(map) => map,
    DoorIx: Value::Door(door) => door,
    LightIx: Value::Light(light) => light,
    RegionIx: Value::Region(region) => region,
}

macro_rules! tuples {
    ($(($($value:ident: $type:ident),*))*) => {$(
        impl<$($type: FromArguments),*> FromArguments for ($($type),*) {
            fn from_arguments(values: &[Value]) -> Option<Self> {
                let [$($value),*] = values else { return None };
                Some(($($type::from_arguments(std::slice::from_ref($value))?),*))
            }
        }
    )*};
}

tuples! { (a: A, b: B) (a: A, b: B, c: C) (a: A, b: B, c: C, d: D) }
