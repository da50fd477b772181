//! Reads the value of a fact from a simulation.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use greenroom_director::handles::{ActorIx, MapIx, TriggerIx};
use greenroom_director::program::{Expression, Linker};
use greenroom_director::stage::Place;
use greenroom_director::{Program, Value};
use greenroom_world::{LockStamp, Simulation, Spot, World};

use super::facts::{Fact, FactKind};
use super::outline::Outline;

/// How many markers are tried to name the area around a spot.
const MAX_LANDMARKS: usize = 16;
/// How far from a doorway its two sides are, in metres.
const BESIDE_A_DOOR: f64 = 0.6;

/// How the value of a fact is found.
#[derive(Debug)]
pub(super) enum Reading {
    Expression(Expression),
    Fired(TriggerIx),
    Area(ActorIx, Areas),
    /// The fact has no value.
    Nothing,
}

/// The areas of the spots at which an actor has been.
#[derive(Debug, Default)]
pub(super) struct Areas(RwLock<BTreeMap<AreaKey, f64>>);

/// The locks, a map, and the bits of a point on it.
type AreaKey = (LockStamp, MapIx, [u64; 2]);

impl Reading {
    pub fn of(fact: &Fact, linker: &Linker<'_>, program: &Program) -> Self {
        let reading = match &fact.kind {
            FactKind::Fired { trigger, of_quest } => {
                program.find_trigger(trigger, *of_quest).map(Self::Fired)
            }
            // An actor who only walks stays in its area, unless a lock changes. The player may
            // also take a one-way door.
            FactKind::Area(actor) => (program.names.actors.find(actor))
                .filter(|actor| {
                    fact.may_rise
                        || !fact.depends_on.is_empty()
                        || (Some(*actor) == program.player && program.names.doors.iter().len() > 0)
                })
                .map(|actor| Self::Area(actor, Areas::default())),
            FactKind::Story
            | FactKind::Game
            | FactKind::Dead { .. }
            | FactKind::Progress
            | FactKind::World(_)
            | FactKind::Chance
            | FactKind::Link => {
                fact.term.as_ref().map(|term| Self::Expression(linker.term(term, "")))
            }
        };
        reading.unwrap_or(Self::Nothing)
    }

    /// A text that the project never names is -1.
    pub fn value(&self, simulation: &Simulation, outline: &Outline) -> f64 {
        match self {
            Self::Expression(expression) => match simulation.evaluate(expression) {
                Ok(Value::Number(number)) => number + 0.0,
                Ok(Value::Text(text)) => {
                    outline.texts.get_index_of(&text).map_or(-1.0, |it| it as f64)
                }
                other => f64::from(other.is_ok_and(|value| value.is_true())),
            },
            Self::Fired(trigger) => f64::from(simulation.director().has_fired(*trigger)),
            Self::Area(actor, areas) => {
                let world = simulation.world();
                let spot = world.locate(Place::Actor(*actor), world.static_world().fallback_map());
                spot.map_or(-1.0, |spot| areas.around(spot, world))
            }
            Self::Nothing => 0.0,
        }
    }
}

impl Areas {
    /// An area is named by the first marker, or the first side of a locked doorway, that can be
    /// walked to and back from. If there is none, it is named by its map.
    fn around(&self, spot: Spot, world: &World) -> f64 {
        let key =
            (world.static_world().lock_stamp(), spot.map, spot.at.to_array().map(f64::to_bits));
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return *known;
        }
        let layout = world.static_world();
        let markers = layout.program().names.markers.iter();
        let landmarks =
            markers.filter_map(|(marker, _)| world.locate(Place::Marker(marker), spot.map));
        let is_connected = |other| layout.has_path(spot, other) && layout.has_path(other, spot);
        let locked = layout.doors_of(spot.map).filter(|(door, _)| layout.is_locked(*door));
        let sides = locked.filter_map(|(_, door)| door.span).flat_map(|span| {
            let across = span.vector().perp().normalize_or_zero() * BESIDE_A_DOOR;
            [across, -across].map(|across| Spot { at: span.at(0.5) + across, ..spot })
        });
        let first = landmarks.take(MAX_LANDMARKS).chain(sides).position(is_connected);
        let area = first.map_or(-2.0 - usize::from(spot.map) as f64, |first| first as f64);
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, area);
        area
    }
}
