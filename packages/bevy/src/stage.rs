//! The director's stage, over Bevy's world.

mod directives;
mod view;

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use greenroom_runtime::{
    self as runtime, Answer, Directive, Engagement, Pose, Project, Situation, Stage, Status, Ticket,
};
use serde::{Deserialize, Serialize};

use crate::orders::{Age, OrderKind};
use crate::packages::Aim;
use crate::places::Locator;
use crate::{
    Actor, Done, Held, Ids, InScene, Line, LineEnded, LineStarted, Order, Package, Place, UntilDone,
};
pub(crate) use view::StageView;

/// A talk ends when the two are this many metres further apart than when it began.
const WALKED_AWAY: f64 = 5.0;

/// What the stage remembers besides its entities.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StageState {
    /// The entity of each order. A save holds the entities' components instead.
    #[serde(skip)]
    pub orders: BTreeMap<Ticket, Entity>,
    /// The orders that come from `walk` and `run`. The stage ends these itself.
    walks: BTreeSet<Ticket>,
    tickets_issued: u64,
    pub in_scene: BTreeMap<String, InScene>,
    pub talk: Option<Talk>,
}

/// The player's talk with an actor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Talk {
    pub actor: String,
    /// How far apart the two were when the talk began.
    metres: f64,
}

/// The stage for a step, which may change the world.
pub(crate) struct WorldStage<'a> {
    pub world: &'a mut World,
    pub project: &'a Project,
    pub state: &'a mut StageState,
}

impl WorldStage<'_> {
    fn view(&self) -> StageView<'_> {
        StageView { locator: self.locator(), state: self.state }
    }

    fn locator(&self) -> Locator<'_> {
        Locator { world: self.world, project: self.project }
    }

    /// Lets a tick pass for the orders and the talk.
    pub fn advance(&mut self) {
        let view = self.view();
        let timed = view.orders().filter(|order| !order.contains::<Held>());
        let timed = timed.filter(|order| !order.contains::<Package>());
        let packages = view.controlling_packages().into_values();
        // The packages are sorted again, so that observers run in the order of the tickets.
        let mut running = Vec::from_iter(timed.chain(packages));
        running.sort_by_key(|order| order.get::<Order>().map(|order| order.0));
        for entity in Vec::from_iter(running.iter().map(EntityRef::id)) {
            self.advance_order(entity);
        }
        for ticket in self.state.walks.clone() {
            if self.status(ticket) == Status::Done {
                self.release(ticket);
            }
        }
        let is_over = |talk: &Talk| {
            let is_absent = [&talk.actor, Actor::PLAYER].iter().any(|it| self.view().is_absent(it));
            is_absent || self.distance_to_player(&talk.actor) >= talk.metres + WALKED_AWAY
        };
        if self.state.talk.as_ref().is_some_and(is_over) {
            self.state.talk = None;
        }
    }

    fn advance_order(&mut self, entity: Entity) {
        let Some(mut age) = self.world.get_mut::<Age>(entity) else { return };
        age.0 = age.0.saturating_add(1);
        let aim = self.view().aim(self.world.entity(entity));
        let mut order = self.world.entity_mut(entity);
        if let Some(mut package) = order.get_mut::<Package>() {
            package.bypass_change_detection().advance_patrol(&aim);
        }
        if matches!(aim, Aim::Done) && !order.contains::<UntilDone>() {
            order.insert_if_new(Done);
        }
    }

    fn distance_to_player(&self, actor: &str) -> f64 {
        let [one, other] = [Actor::PLAYER, actor].map(|id| Place::Actor(id.to_owned()));
        self.locator().distance(&one, &other)
    }

    fn new_ticket(&mut self) -> Ticket {
        self.state.tickets_issued += 1;
        Ticket(self.state.tickets_issued)
    }

    /// Spawns the entity of an order.
    pub fn begin(&mut self, ticket: Ticket, kind: OrderKind, age: Age) -> Entity {
        let entity = kind.spawn(self.world, (Order(ticket), age));
        self.state.orders.insert(ticket, entity);
        if let Some(line) = self.world.get::<Line>(entity).cloned() {
            let speaker = self.world.resource::<Ids>().actor(&line.actor);
            self.world.write_message(LineStarted { entity, speaker, line });
        }
        entity
    }

    pub fn release_all(&mut self) {
        for ticket in Vec::from_iter(self.state.orders.keys().copied()) {
            self.release(ticket);
        }
    }
}

impl Stage for WorldStage<'_> {
    fn situation(&self, actor: &str) -> Situation {
        self.view().situation(actor)
    }

    fn ask(&self, query: runtime::Query<'_>) -> Option<Answer> {
        self.view().ask(query)
    }

    fn marker(&self, marker: &str) -> Option<Pose> {
        self.view().marker(marker)
    }

    fn perform(&mut self, directive: Directive<'_>) -> Result<(), String> {
        crate::extensions::perform(self.world, &directive)
            .unwrap_or_else(|| self.carry_out(directive))
    }

    fn order(&mut self, order: runtime::Order<'_>) -> Ticket {
        let ticket = self.new_ticket();
        if let Some(kind) = OrderKind::of(order) {
            self.begin(ticket, kind, Age(0));
        }
        ticket
    }

    fn status(&self, ticket: Ticket) -> Status {
        self.view().status(ticket)
    }

    fn hold(&mut self, ticket: Ticket, held: bool) {
        let Some(&entity) = self.state.orders.get(&ticket) else { return };
        let Ok(mut order) = self.world.get_entity_mut(entity) else { return };
        if held {
            order.insert(Held);
        } else {
            order.remove::<Held>();
        }
    }

    fn release(&mut self, ticket: Ticket) {
        self.state.walks.remove(&ticket);
        let Some(entity) = self.state.orders.remove(&ticket) else { return };
        if let Some(line) = self.world.get::<Line>(entity).cloned() {
            self.world.write_message(LineEnded { entity, line });
        }
        if let Ok(order) = self.world.get_entity_mut(entity) {
            order.despawn();
        }
    }

    fn engage(&mut self, actor: &str, engagement: Option<Engagement>) {
        match engagement {
            Some(Engagement { ignores_alerts, .. }) => {
                self.state.in_scene.insert(actor.to_owned(), InScene { ignores_alerts })
            }
            None => self.state.in_scene.remove(actor),
        };
    }
}
