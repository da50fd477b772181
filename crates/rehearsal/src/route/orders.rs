//! What the player is told to do: as code for the search, and as text for a take.

use std::sync::Arc;

use glam::DVec2;
use greenroom_director::Value;
use greenroom_director::handles::{ActorIx, MarkerIx};
use greenroom_director::program::{Expression, Instruction};
use greenroom_director::stage::{Interactable, Place};
use greenroom_model::language::Command;
use greenroom_model::units::Ticks;

use super::start::Start;

/// One order to the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Halt,
    Go { to: Destination, run: bool },
    Use(Interactable),
}

/// Where an order sends the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Destination {
    Point(DVec2),
    Marker(MarkerIx),
}

impl Destination {
    /// A point with few enough decimals to read well in a take.
    pub fn near(point: DVec2) -> Self {
        Self::Point((point * 10.0).round() / 10.0 + 0.0)
    }
}

pub(super) fn command(command: Command, values: impl IntoIterator<Item = Value>) -> Instruction {
    Instruction::Do(command, values.into_iter().map(Expression::Constant).collect())
}

pub(super) fn actor(actor: ActorIx) -> Value {
    Value::Place(Place::Actor(actor))
}

impl Order {
    pub fn code(self, player: ActorIx) -> Vec<Instruction> {
        let halt = || command(Command::Halt, [actor(player)]);
        match self {
            Self::Halt => vec![halt()],
            Self::Go { to, run } => {
                let place = match to {
                    Destination::Point(at) => Place::Point { map: None, at },
                    Destination::Marker(marker) => Place::Marker(marker),
                };
                let gait = if run { Command::Run } else { Command::Walk };
                vec![command(gait, [actor(player), Value::Place(place)])]
            }
            Self::Use(target) => {
                let target = match target {
                    Interactable::Actor(other) => actor(other),
                    Interactable::Door(door) => Value::Door(door),
                    Interactable::Marker(marker) => Value::Place(Place::Marker(marker)),
                };
                vec![halt(), command(Command::Interact, [target])]
            }
        }
    }

    pub fn text(self, start: &Start<'_>) -> String {
        match self {
            Self::Halt => "halt(player)".to_owned(),
            Self::Go { to, run } => {
                let place = match to {
                    Destination::Point(at) => format!("point({}, {})", at.x, at.y),
                    Destination::Marker(marker) => {
                        start.run.program().names.markers.id(marker).to_string()
                    }
                };
                format!("{}(player, {place})", if run { "run" } else { "walk" })
            }
            Self::Use(target) => format!("halt(player); interact({})", start.symbol(target).id),
        }
    }
}

/// The orders that a player has had, each with its tick. Players share their common past.
#[derive(Clone, Default)]
pub(super) struct Orders(Option<Arc<(Ticks, Order, Orders)>>);

impl Orders {
    pub fn and(&self, at: Ticks, order: Order) -> Self {
        Self(Some(Arc::new((at, order, self.clone()))))
    }

    pub fn last(&self) -> Option<Order> {
        self.0.as_ref().map(|link| link.1)
    }

    pub fn in_order(&self) -> Vec<(Ticks, Order)> {
        let links = std::iter::successors(self.0.as_deref(), |link| link.2.0.as_deref());
        let mut orders = Vec::from_iter(links.map(|link| (link.0, link.1)));
        orders.reverse();
        orders
    }
}
