//! A save: a header with a checksum, the stage as one line of JSON, and the director's own save.

use bevy::prelude::*;
use greenroom_runtime::Ticket;
use serde::{Deserialize, Serialize};

use crate::orders::{Age, OrderKind};
use crate::stage::{StageState, StageView, WorldStage};
use crate::{Done, Held, Order, UntilDone};

const MAGIC: &str = "greenroom-bevy";
const VERSION: u32 = 1;

/// The stage as a save holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedStage {
    state: StageState,
    orders: Vec<SavedOrder>,
}

#[derive(Serialize, Deserialize)]
struct SavedOrder {
    ticket: Ticket,
    kind: OrderKind,
    age: Age,
    held: bool,
    done: bool,
    until_done: bool,
}

pub(crate) fn write(stage: StageView<'_>, director: &[u8]) -> Vec<u8> {
    let orders = stage.orders().filter_map(|order| {
        Some(SavedOrder {
            ticket: order.get::<Order>()?.0,
            kind: OrderKind::on(order)?,
            age: *order.get()?,
            held: order.contains::<Held>(),
            done: order.contains::<Done>(),
            until_done: order.contains::<UntilDone>(),
        })
    });
    let saved = SavedStage { state: stage.state.clone(), orders: orders.collect() };
    let json = serde_json::to_vec(&saved).expect("the stage is plain data");
    let header = format!("{MAGIC} {VERSION} {:08x}", crc32fast::hash(&json));
    [header.as_bytes(), &json, director].join(&b'\n')
}

/// Returns the stage, and the director's save.
pub(crate) fn read(save: &[u8]) -> Result<(SavedStage, &[u8]), String> {
    let damaged = || "the save is damaged".to_owned();
    let mut parts = save.splitn(3, |byte| *byte == b'\n');
    let header = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let [MAGIC, version, checksum] = header.split(' ').collect::<Vec<_>>()[..] else {
        return Err("this is not a save that `Greenroom::save` wrote".to_owned());
    };
    if version.parse::<u32>().map_err(|_| damaged())? > VERSION {
        return Err("the save needs a later release of greenroom".to_owned());
    }
    let (json, director) = parts.next().zip(parts.next()).ok_or_else(damaged)?;
    if u32::from_str_radix(checksum, 16) != Ok(crc32fast::hash(json)) {
        return Err(damaged());
    }
    let stage = serde_json::from_slice(json).map_err(|error| format!("{}: {error}", damaged()))?;
    Ok((stage, director))
}

impl SavedStage {
    /// Gives an empty stage this state, and spawns the orders.
    pub fn restore(self, stage: &mut WorldStage<'_>) {
        *stage.state = self.state;
        for SavedOrder { ticket, kind, age, held, done, until_done } in self.orders {
            let entity = stage.begin(ticket, kind, age);
            insert_if::<Held>(stage.world, entity, held);
            insert_if::<Done>(stage.world, entity, done);
            insert_if::<UntilDone>(stage.world, entity, until_done);
        }
    }
}

fn insert_if<C: Component + Default>(world: &mut World, entity: Entity, is_wanted: bool) {
    if is_wanted && let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.insert(C::default());
    }
}
