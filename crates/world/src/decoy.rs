//! Thrown cans: how they fly, and who hears, sees, finds or is hit by them.

mod reactions;

use std::collections::BTreeSet;

use glam::DVec2;
use greenroom_director::handles::ActorIx;
use greenroom_director::relink;
use greenroom_director::{CommentKind, Event, Sense};
use greenroom_model::language::{AlertLevel, Awareness};
use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

use crate::alert::Focus;
use crate::geometry::{Segment, TOLERANCE};
use crate::neighbours::Neighbours;
use crate::static_world::Group;
use crate::{Body, Spot, World};
use reactions::{Point, Reaction, reaction};

/// The most cans that may lie on the ground. Beyond that, the oldest is removed.
const MOST_LYING: usize = 32;
/// How far short of a wall a can comes down, in metres, so that it is on one side of it.
const REBOUND: f64 = 0.01;

/// The serial number of a can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CanId(u64);

/// A can that has been thrown as a decoy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Can {
    id: CanId,
    pub thrower: ActorIx,
    pub origin: Spot,
    pub position: Spot,
    /// Where the can lands, unless it hits someone first.
    pub aim: DVec2,
    pub thrown_at: Ticks,
    pub landed_at: Option<Ticks>,
    /// The can is in the air, or landed so recently that it still counts as flying.
    pub is_in_flight: bool,
    /// The actors who have come within the can's restrictor radius.
    checked: BTreeSet<ActorIx>,
    sensed: BTreeSet<(ActorIx, Sense)>,
    comments: BTreeSet<(Group, CommentKind)>,
}

relink!(no_indices CanId);
relink!(struct Can {
    id, thrower, origin, position, aim, thrown_at, landed_at, is_in_flight, checked, sensed, comments
});

impl Can {
    pub fn impact(&self) -> Option<Spot> {
        self.landed_at.map(|_| self.position)
    }

    fn was(&self, sense: Sense, by: ActorIx) -> bool {
        self.sensed.contains(&(by, sense))
    }

    fn focus(&self, point: Point) -> Focus {
        match point {
            Point::Origin => self.origin.into(),
            Point::Impact => {
                Focus { spot: self.position, can: self.landed_at.is_none().then_some(self.id) }
            }
        }
    }
}

impl World {
    /// The cans, oldest first.
    pub fn cans(&self) -> &[Can] {
        &self.cans
    }

    pub(crate) fn throw(&mut self, thrower: ActorIx, origin: Spot, toward: DVec2) {
        let reach = (toward - origin.at).clamp_length_max(self.settings().decoy.range.0);
        let wall = self
            .static_world
            .walls(origin.map)
            .first_across(Segment::new(origin.at, origin.at + reach), false);
        let share = wall.map_or(1.0, |along| (along - REBOUND / reach.length()).max(0.0));
        self.cans.push(Can {
            id: self.cans.last().map_or(CanId(0), |last| CanId(last.id.0 + 1)),
            thrower,
            origin,
            position: origin,
            aim: origin.at + reach * share,
            thrown_at: self.now,
            landed_at: None,
            is_in_flight: true,
            checked: BTreeSet::new(),
            sensed: BTreeSet::new(),
            comments: BTreeSet::new(),
        });
    }

    pub(crate) fn advance_cans(&mut self, neighbours: &mut Neighbours) {
        let mut cans = std::mem::take(&mut self.cans);
        let still_flying = self.settings().decoy.in_flight_seconds.ticks();
        for can in &mut cans {
            match can.landed_at {
                None => self.fly(can, neighbours),
                Some(landed_at) if self.now - landed_at < still_flying => {
                    self.check_restrictor(can, can.position.at, neighbours);
                }
                Some(_) => {
                    can.is_in_flight = false;
                    self.check_finders(can, neighbours);
                }
            }
        }
        let surplus =
            cans.iter().filter(|can| !can.is_in_flight).count().saturating_sub(MOST_LYING);
        cans.extract_if(.., |can| !can.is_in_flight).take(surplus).for_each(drop);
        self.cans = cans;
    }

    /// The actors within `radius` of the can who can be affected and are `chosen`, nearest first.
    fn around(
        &self,
        can: &Can,
        radius: f64,
        neighbours: &mut Neighbours,
        chosen: impl Fn(ActorIx, &Body) -> bool,
    ) -> Vec<ActorIx> {
        let is_affected = |actor: &&ActorIx| {
            **actor != can.thrower
                && !self.is_player(**actor)
                && self.body(**actor).is_some_and(|body| chosen(**actor, body))
        };
        let mut actors: Vec<_> =
            neighbours.within(can.position, radius).iter().filter(is_affected).copied().collect();
        let distance =
            |actor| self.body(actor).map_or(0.0, |body| body.spot.distance(can.position));
        actors.sort_by(|a, b| distance(*a).total_cmp(&distance(*b)));
        actors
    }

    fn fly(&mut self, can: &mut Can, neighbours: &mut Neighbours) {
        let settings = &self.settings().decoy;
        let (from, hit_radius) = (can.position, settings.hit_radius.0);
        let stride = if can.thrown_at == self.now { 0.0 } else { settings.speed.metres_per_tick() };
        let arrives = from.at.distance(can.aim) <= stride + TOLERANCE;
        let way = Segment::new(
            from.at,
            if arrives { can.aim } else { from.at.move_towards(can.aim, stride) },
        );
        let on_the_way = |body: &Body| Spot { at: way.at(way.project(body.spot.at)), ..from };
        let in_the_way = self.around(can, stride + hit_radius, neighbours, |_, body| {
            way.distance(body.spot.at) <= hit_radius
                && !self.has_wall_between(on_the_way(body), body.spot)
        });
        let victim = in_the_way.first().copied();
        can.position = victim
            .and_then(|victim| self.body(victim))
            .map_or(Spot { at: way.to, ..from }, on_the_way);
        if victim.is_some() || arrives {
            can.landed_at = Some(self.now);
        }
        self.check_restrictor(can, from.at, neighbours);
        if can.landed_at.is_some() {
            victim.into_iter().for_each(|victim| self.sense(can, victim, Sense::Hit));
            self.land(can, neighbours);
        }
    }

    /// Checks each actor once, with the can where it first came near on its way `from` there.
    fn check_restrictor(&mut self, can: &mut Can, from: DVec2, neighbours: &mut Neighbours) {
        let settings = &self.settings().decoy;
        let (radius, front) = (settings.restrictor.0, settings.front_degrees);
        let way = Segment::new(from, can.position.at);
        let entering =
            self.around(can, radius + way.vector().length(), neighbours, |actor, body| {
                way.distance(body.spot.at) <= radius && !can.checked.contains(&actor)
            });
        for actor in entering {
            let sees = self.body(actor).is_some_and(|body| {
                let entry = Spot { at: way.entry(body.spot.at, radius), ..can.position };
                self.is_in_view(body, front, entry, false)
            });
            can.checked.insert(actor);
            self.sense(can, actor, if sees { Sense::Seen } else { Sense::Heard });
        }
    }

    fn land(&mut self, can: &mut Can, neighbours: &mut Neighbours) {
        for &actor in &can.checked {
            self.change_alertness(actor, |alertness| {
                alertness.move_to_impact(can.id, can.position)
            });
            self.replan(actor);
        }
        let radius = self.settings().decoy.hear_radius.0;
        let hearers = self.around(can, radius, neighbours, |actor, body| {
            !can.was(Sense::Seen, actor)
                && !can.was(Sense::Hit, actor)
                && (body.spot.distance(can.position) <= radius / 2.0
                    || !self.has_wall_between(can.position, body.spot))
        });
        hearers.into_iter().for_each(|actor| self.sense(can, actor, Sense::Heard));
    }

    fn check_finders(&mut self, can: &mut Can, neighbours: &mut Neighbours) {
        let settings = &self.settings().decoy;
        let finders = self.around(can, settings.find_radius.0, neighbours, |actor, body| {
            !can.was(Sense::Seen, actor)
                && !can.was(Sense::Found, actor)
                && self.reaction_of(body, Sense::Found).is_some()
                && self.is_in_view(body, settings.front_degrees, can.position, false)
        });
        finders.into_iter().for_each(|actor| self.sense(can, actor, Sense::Found));
    }

    fn reaction_of(&self, body: &Body, sense: Sense) -> Option<&'static [Reaction]> {
        reaction(
            self.character_of(body).species,
            sense,
            body.alertness.level,
            body.alertness.searching,
        )
    }

    /// Lets an actor sense a can and react. Each sense happens at most once for a can and an actor.
    fn sense(&mut self, can: &mut Can, actor: ActorIx, sense: Sense) {
        let steps = self.body(actor).and_then(|body| self.reaction_of(body, sense));
        let Some(steps) = steps.filter(|_| can.sensed.insert((actor, sense))) else { return };
        self.announce(actor, |actor| Event::Decoy { actor, sense });
        if !steps.is_empty() {
            self.raise_alert(actor, AlertLevel::Free);
            steps.iter().for_each(|step| self.apply_reaction(can, actor, *step));
            self.replan(actor);
        }
    }

    fn apply_reaction(&mut self, can: &mut Can, actor: ActorIx, step: Reaction) {
        match step {
            Reaction::Raise(level) => self.raise_alert(actor, level),
            Reaction::Say(comment) => {
                if self
                    .static_world
                    .group(actor)
                    .is_none_or(|group| can.comments.insert((group, comment.kind)))
                {
                    self.comment(actor, comment);
                }
            }
            Reaction::Turn(point) => self.glance(actor, can.focus(point), true),
            Reaction::Look(point) => self.glance(actor, can.focus(point), false),
            Reaction::Interest(point) => self.draw_interest(actor, can.focus(point)),
            Reaction::Bonus => {
                let until = self.now + self.settings().decoy.bonus_seconds.ticks();
                self.change_alertness(actor, |alertness| alertness.baited_until = until);
            }
            Reaction::Ghost => self.set_ghost(actor, can.origin, false),
            Reaction::Shoot => self.set_ghost(actor, can.origin, true),
            Reaction::Track => {
                self.change_alertness(actor, |alertness| alertness.tracking = Some(can.thrower))
            }
            Reaction::Flee(point) => self.take_flight(actor, can.focus(point).spot.into()),
            Reaction::IfUnseen(step) => {
                if self
                    .body(actor)
                    .is_some_and(|body| body.awareness(can.thrower) != Awareness::Seen)
                {
                    self.apply_reaction(can, actor, *step);
                }
            }
        }
    }
}
