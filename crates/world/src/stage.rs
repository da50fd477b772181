//! The world as the director sees it.

use greenroom_director::api::Pose;
use greenroom_director::declare::ToPublic;
use greenroom_director::handles::{ActorIx, RegionIx};
use greenroom_director::stage::{
    Answer, Directive, Engagement, Host, Indexed, Interactable, Obstacle, Order, Place, Posture,
    Query, ReachBlocker, Situation, Stage, Status, Ticket,
};
use greenroom_model::definitions::StoryEvent;
use greenroom_model::language::AlertLevel;
use greenroom_model::units::Degrees;

use crate::body::{Driver, OrderKind, SceneOrder};
use crate::geometry::{is_in_cone, polygon_contains};
use crate::package::ActivePackage;
use crate::{Body, Spot, World};

/// The width of the cone for `facing`, which allows 15° to either side.
const FACING_CONE: Degrees = Degrees(30.0);
/// A ticket holds its actor's index in its upper half, so that no table is needed. Sounds and
/// cutscenes hold this value instead.
const NO_ACTOR: u64 = u32::MAX as u64;

impl World {
    /// The actor to whom a ticket was issued. After a patch that has removed that actor, this may be
    /// another one, who has no such order.
    pub(crate) fn holder(&self, ticket: Ticket) -> Option<ActorIx> {
        let upper = (ticket.0 >> u32::BITS) as usize;
        let issued_to = (upper < self.static_world.placements.keys().len()).then(|| upper.into());
        self.moved_tickets.get(&ticket).copied().or(issued_to)
    }
}

impl Stage<Indexed> for World {
    fn situation(&self, actor: ActorIx) -> Situation {
        let (body, mut situation) = (self.body(actor), Situation::default());
        situation.dead = body.is_some_and(|body| body.dead);
        situation.disabled = body.is_none_or(|body| body.disabled);
        situation.fighting = self.is_fighting(actor);
        situation.talking = self.talking == Some(actor);
        situation.sees_fight = self.sees_fight(actor);
        situation.alerted = body.is_some_and(|body| body.alertness.level > AlertLevel::Free);
        situation
    }

    fn ask(&self, query: &Query) -> Option<Answer> {
        let about = |actor, test: &dyn Fn(&Body) -> bool| {
            Answer::Flag(self.body_now(actor).is_some_and(|body| test(&body)))
        };
        let names = &self.static_world.program.names;
        let pose =
            |spot: Spot, facing| Pose::new(spot.map.to_public(names), spot.at.x, spot.at.y, facing);
        let point = |spot: Option<Spot>| Answer::Pose(spot.map(|spot| pose(spot, 0.0)));
        Some(match *query {
            Query::Pose { actor } => {
                Answer::Pose(self.body_now(actor).map(|body| pose(body.spot, body.facing.0)))
            }
            Query::Custom { .. } => return None,
            Query::Hour => Answer::Number(self.clock.hour()),
            Query::HoursPassed => Answer::Number(self.clock.hours_passed()),
            Query::Distance { from, to } => Answer::Number(self.distance(from, to)),
            Query::Asleep { actor } => about(actor, &|body| body.posture == Posture::Asleep),
            Query::Speaking { actor } => about(actor, &|body| body.speech().is_some()),
            Query::Is { actor, character } => {
                about(actor, &|body| body.character == Some(character))
            }
            Query::InMap { actor, map } => about(actor, &|body| body.spot.map == map),
            Query::InGroup { actor, group: ref name } => Answer::Flag(
                self.static_world
                    .groups
                    .get(name)
                    .is_some_and(|group| self.static_world.group(actor) == Some(*group)),
            ),
            Query::Inside { actor, region } => about(actor, &|body| {
                let region = self.static_world.regions[region]
                    .as_ref()
                    .filter(|region| region.map == body.spot.map);
                region.is_some_and(|region| polygon_contains(&region.corners, body.spot.at))
            }),
            Query::Facing { actor, place } => about(actor, &|body| {
                let spot =
                    self.locate(place, body.spot.map).filter(|spot| spot.map == body.spot.map);
                spot.is_some_and(|spot| {
                    is_in_cone(body.facing, FACING_CONE, spot.at - body.spot.at)
                })
            }),
            Query::Locked { door } => Answer::Flag(self.static_world.is_locked(door)),
            Query::Lit { light } => Answer::Flag(self.static_world.is_lit(light)),
            Query::Fleeing { actor } => about(actor, &Body::is_fleeing),
            Query::Shrunk { actor } => about(actor, &Body::is_shrunk),
            Query::Score { observer, target } => Answer::Number(self.score(observer, target).total),
            Query::Awareness { observer, target } => {
                Answer::Awareness(self.awareness(observer, target).to_public(names))
            }
            Query::AlertLevel { actor } => {
                Answer::Level(self.alertness(actor).level.to_public(names))
            }
            Query::Searching { actor } => Answer::Flag(self.alertness(actor).searching),
            Query::Tracking { actor } => Answer::Flag(self.alertness(actor).tracking.is_some()),
            Query::Interest { actor } => point(self.alertness(actor).interest()),
            Query::Ghost { actor } => point(self.alertness(actor).ghost.map(|ghost| ghost.spot)),
        })
    }

    fn perform(&mut self, directive: &Directive) -> Result<(), String> {
        self.execute(directive)
    }

    fn order(&mut self, order: Order) -> Ticket {
        self.tickets_issued = self.tickets_issued.wrapping_add(1);
        let upper = order.actor().map_or(NO_ACTOR, |actor| usize::from(actor) as u64);
        let ticket = Ticket(upper << u32::BITS | u64::from(self.tickets_issued));
        self.sounds.start(&order, ticket);
        let (actor, kind) = match order {
            Order::Package { actor, package } => (
                actor,
                self.body(actor).map(|body| {
                    OrderKind::Package(ActivePackage::new(package, body.spot, None).into())
                }),
            ),
            Order::Say { actor, text, gaze, .. } => (actor, Some(OrderKind::Say(text, gaze))),
            Order::Look { actor, gaze } => (actor, Some(OrderKind::Look(gaze))),
            Order::Animate { actor, clip } => (actor, Some(OrderKind::Animate(clip))),
            Order::Converse { actor, with, approaches } => {
                self.unshrink(actor);
                if approaches {
                    self.start_cooldown(StoryEvent::Dialogue, actor, with);
                }
                (actor, Some(OrderKind::Converse { with, approaches }))
            }
            Order::Cutscene { cast, .. } => {
                self.begin_cutscene(cast, ticket);
                return ticket;
            }
            Order::Sound { .. } => return ticket,
        };
        if let Some((body, kind)) = self.body_mut(actor).zip(kind) {
            body.ai.scene_orders.push(SceneOrder { ticket, held: false, kind });
            self.replan(actor);
        }
        ticket
    }

    fn status(&self, ticket: Ticket) -> Status {
        let Some(body) = self.holder(ticket).and_then(|actor| self.body(actor)) else {
            return Status::Done;
        };
        let mut packages = body.ai.scene_orders.iter().filter_map(|scene_order| {
            Some((scene_order.ticket, scene_order.kind.active_package()?))
        });
        match packages
            .find(|(own, _)| *own == ticket)
            .map(|(_, active_package)| active_package.status)
        {
            None | Some(Status::Done) => Status::Done,
            Some(_) if body.ai.driver == Driver::Combat => Status::Blocked(Obstacle::Fighting),
            Some(_) if body.ai.driver == Driver::Alert => Status::Blocked(Obstacle::Alerted),
            Some(_) if packages.next().is_some() => Status::Blocked(Obstacle::OtherPackage),
            Some(status) => status,
        }
    }

    fn hold(&mut self, ticket: Ticket, held: bool) {
        self.sounds.hold(ticket, held);
        let scene_orders = self
            .holder(ticket)
            .and_then(|actor| self.body_mut(actor))
            .into_iter()
            .flat_map(|body| &mut body.ai.scene_orders);
        scene_orders
            .filter(|scene_order| scene_order.ticket == ticket)
            .for_each(|scene_order| scene_order.held = held);
    }

    fn release(&mut self, ticket: Ticket) {
        self.sounds.stop(ticket);
        let Some(actor) = self.holder(ticket) else { return self.end_cutscene(ticket) };
        self.moved_tickets.remove(&ticket);
        let scene_orders = self.body_mut(actor).map(|body| &mut body.ai.scene_orders);
        let scene_order = scene_orders.and_then(|scene_orders| {
            scene_orders.extract_if(.., |scene_order| scene_order.ticket == ticket).next()
        });
        if let Some(SceneOrder { kind: OrderKind::Converse { .. }, .. }) = scene_order {
            self.restart_social_timer(actor);
        }
    }

    fn engage(&mut self, actor: ActorIx, engagement: Option<Engagement>) {
        self.unshrink(actor);
        match (self.body_mut(actor), engagement) {
            (Some(body), _) => body.engagement = engagement,
            (None, Some(engagement)) => _ = self.unspawned_cast.insert(actor, engagement),
            (None, None) => _ = self.unspawned_cast.remove(&actor),
        }
    }
}

impl Host for World {
    fn regions_around(&self, actor: ActorIx, among: &[RegionIx]) -> Option<Vec<RegionIx>> {
        let spot = self.body(actor).map(|body| self.spot_of(body));
        let around = spot.into_iter().flat_map(|spot| self.static_world.regions_at(spot));
        let mut around =
            Vec::from_iter(around.filter(|region| among.binary_search(region).is_ok()));
        around.sort_unstable();
        Some(around)
    }

    fn reach_blocker(&self, actor: ActorIx, target: Interactable) -> Option<ReachBlocker> {
        self.out_of_reach(actor, target)
    }

    fn destination(&self, actor: ActorIx) -> Option<Place> {
        let body = self.body(actor).filter(|body| body.obstacle() != Some(Obstacle::NoPath))?;
        match body.ai.conversation() {
            Some((other, approaches)) => approaches.then_some(Place::Actor(other)),
            None => body.destination(),
        }
    }

    fn passes(&self, actor: ActorIx, to: Place, other: ActorIx) -> bool {
        let [from, other] =
            [actor, other].map(|actor| self.body(actor).map(|body| self.spot_of(body)));
        let way = from.and_then(|from| self.static_world.way(from, self.locate(to, from.map)?));
        way.zip(other).is_some_and(|(way, other)| way.iter().any(|(spot, _)| spot.map == other.map))
    }

    fn talking_distance(&self, one: ActorIx, other: ActorIx) -> Option<f64> {
        let [from, to] = [one, other].map(|actor| self.body(actor).map(|body| self.spot_of(body)));
        self.distance_to_talk(from?, to?)
    }
}
