//! The half of the stage that only reads the world.

use std::collections::HashMap;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use greenroom_runtime::{self as runtime, Answer, Pose, Query, Situation, Stage, Status, Ticket};

use super::StageState;
use crate::orders::Age;
use crate::packages::Aim;
use crate::places::{Locator, bearing};
use crate::{
    Alerted, Character, Cutscene, Dead, Done, Fighting, Held, Line, NoPath, Order, Package, Place,
    SeesFight, UntilDone,
};

/// An actor faces a place that is within this many degrees of straight ahead.
const FACING_ANGLE: f64 = 15.0;

/// The stage between steps, which answers questions.
#[derive(Clone, Copy)]
pub(crate) struct StageView<'a> {
    pub locator: Locator<'a>,
    pub state: &'a StageState,
}

impl<'a> StageView<'a> {
    /// The entities of the orders, oldest first.
    pub fn orders(self) -> impl Iterator<Item = EntityRef<'a>> {
        self.state.orders.values().filter_map(move |it| self.locator.world.get_entity(*it).ok())
    }

    pub fn cutscene_cast(self) -> impl Iterator<Item = &'a str> {
        let cutscenes = self.orders().filter_map(|order| order.get::<Cutscene>());
        cutscenes.flat_map(|cutscene| &cutscene.cast).map(String::as_str)
    }

    /// The package that controls each actor. A scene's latest package comes before `walk` and
    /// `run`, and a cutscene comes before them all.
    pub fn controlling_packages(self) -> HashMap<&'a str, EntityRef<'a>> {
        let is_walk = |order: &EntityRef<'_>| {
            order.get::<Order>().is_some_and(|order| self.state.walks.contains(&order.0))
        };
        let (walks, others): (Vec<_>, Vec<_>) = self.orders().partition(is_walk);
        let ranked = walks.into_iter().chain(others).filter(|order| !order.contains::<Done>());
        let mut packages = HashMap::from_iter(
            ranked.filter_map(|order| Some((order.get::<Package>()?.actor.as_str(), order))),
        );
        self.cutscene_cast().for_each(|actor| _ = packages.remove(actor));
        packages.retain(|actor, order| !order.contains::<Held>() && !self.is_absent(actor));
        packages
    }

    /// What a package or a line asks of its actor now.
    pub fn aim(self, order: EntityRef<'_>) -> Aim {
        let age = order.get::<Age>().copied().unwrap_or_default();
        match (order.get::<Package>(), order.get::<Line>()) {
            (Some(package), _) => package.aim(age, self.locator),
            (None, Some(line)) => Aim::wait(age.left_of(line.seconds)),
            (None, None) => Aim::IDLE,
        }
    }

    pub fn is_absent(self, actor: &str) -> bool {
        let Situation { dead, disabled, .. } = self.situation(actor);
        dead || disabled
    }

    fn is_facing(self, actor: &str, place: runtime::Place<'_>) -> Option<bool> {
        let own = self.locator.actor(actor)?;
        let direction = bearing(&own, &self.locator.place(&Place::of(place)?, Some(&own))?)?;
        Some(((direction - own.facing + 180.0).rem_euclid(360.0) - 180.0).abs() <= FACING_ANGLE)
    }

    /// The plugin's own answer, for a question that the game has declined.
    fn answer(self, query: Query<'_>) -> Option<Answer> {
        let locator = self.locator;
        Some(match query {
            Query::Pose { actor, .. } => Answer::Pose(locator.actor(actor)),
            Query::Distance { from, to, .. } => {
                Answer::Number(locator.distance(&Place::of(from)?, &Place::of(to)?))
            }
            Query::Facing { actor, place, .. } => {
                Answer::Flag(self.is_facing(actor, place).unwrap_or(false))
            }
            Query::InMap { actor, map, .. } => {
                Answer::Flag(locator.actor(actor).is_some_and(|pose| pose.map == map))
            }
            Query::Is { actor, character, .. } => {
                Answer::Flag(locator.world.get::<Character>(locator.entity(actor)?)?.0 == character)
            }
            Query::Speaking { actor, .. } => {
                let mut lines = self.orders().filter_map(|order| order.get::<Line>());
                Answer::Flag(lines.any(|line| line.actor == actor))
            }
            _ => return None,
        })
    }
}

impl Stage for StageView<'_> {
    fn situation(&self, actor: &str) -> Situation {
        let (locator, mut situation) = (self.locator, Situation::default());
        situation.dead = locator.has::<Dead>(actor);
        situation.disabled = locator.entity(actor).is_none() || locator.has::<Disabled>(actor);
        situation.fighting = locator.has::<Fighting>(actor);
        situation.talking = self.state.talk.as_ref().is_some_and(|talk| talk.actor == actor);
        situation.sees_fight = locator.has::<SeesFight>(actor);
        situation.alerted = locator.has::<Alerted>(actor);
        situation
    }

    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        crate::extensions::ask(self.locator.world, query).or_else(|| self.answer(query))
    }

    fn marker(&self, marker: &str) -> Option<Pose> {
        self.locator.games_marker(marker)
    }

    fn order(&mut self, _: runtime::Order<'_>) -> Ticket {
        unreachable!("the director only borrows this stage immutably, to ask it questions")
    }

    fn status(&self, ticket: Ticket) -> Status {
        let entity = self.state.orders.get(&ticket);
        let order = entity.and_then(|entity| self.locator.world.get_entity(*entity).ok());
        let Some(order) = order.filter(|order| !order.contains::<Done>()) else {
            return Status::Done;
        };
        let has_no_path =
            order.get::<Package>().is_some_and(|it| self.locator.has::<NoPath>(&it.actor));
        match self.aim(order) {
            Aim::Go { .. } if has_no_path => Status::Blocked,
            Aim::Go { metres, .. } => Status::Running { metres, seconds: 0.0 },
            Aim::Stand { seconds, .. } => Status::Running { metres: 0.0, seconds },
            Aim::Blocked => Status::Blocked,
            Aim::Done if order.contains::<UntilDone>() => {
                Status::Running { metres: 0.0, seconds: 0.0 }
            }
            Aim::Done => Status::Done,
        }
    }
}
