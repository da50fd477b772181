//! Writes a player's orders as a take, and plays that take from its start in a new run.

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Interactable;
use greenroom_model::definitions::{Cue, Expectation, Take};
use greenroom_model::language::Awareness;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Project, ids};
use greenroom_world::{Gait, Spot, World};

use super::moves::ARRIVED;
use super::orders::Order;
use super::start::{Start, hostiles};
use super::timing::Attempt;
use super::{CloseCall, Route, Stop, StopKind, Trail, close_call};
use crate::TakeRun;
use crate::format::rounded;
use crate::quest::Playthrough;

const NOTE: &str =
    "The route finder wrote this take. It fails if the player is seen or does not arrive.";
/// A shorter stop is not listed as a wait.
const SHORTEST_WAIT: Seconds = Seconds(1.5);

/// Whether the route finder wrote this take.
pub fn is_saved_route(take: &Take) -> bool {
    take.note.as_ref().is_some_and(|note| note.as_str() == NOTE)
}

/// A run of an attempt's take, in which no hostile actor saw the player.
pub(super) struct Proof {
    pub route: Route,
    /// Where the player was at each tick in which it moved.
    pub spots: Vec<Spot>,
    pub has_arrived: bool,
}

/// Returns `None` if the player is seen, or if the take has an error.
pub(super) fn prove(attempt: &Attempt, start: &Start<'_>) -> Option<Proof> {
    let (orders, began) = (attempt.orders.in_order(), start.run.simulation().next_tick());
    let mut take = start.run.to_take(attempt.end);
    take.cues.extend(orders.iter().map(|(at, order)| Cue {
        at: at.seconds(),
        wait_for: None,
        run: order.text(start).as_str().into(),
    }));
    let mut watch = Watch { spots: vec![start.spot], ..Watch::default() };
    let mut played = TakeRun::of(&start.linked, &take, |_, _| {}).ok()?;
    while !played.is_over() {
        // A guard who notices the player in this tick may have another limit afterwards.
        let world = played.run().simulation().world();
        let limit = |(guard, _)| (guard, world.seen_above(guard, start.player));
        let limits = Vec::from_iter(world.unshrunk().map(limit));
        played.step();
        let (run, world) = (played.run(), played.run().simulation().world());
        for (guard, state) in run.latest().iter().filter_map(|own| start.awareness_in(own, world)) {
            if state == Awareness::Seen {
                return None;
            } else if !watch.noticed_by.contains(&guard) {
                watch.noticed_by.push(guard);
            }
        }
        if world.now() >= began {
            let used = orders.iter().find_map(|(at, order)| match order {
                Order::Use(target) if *at == world.now() => Some(*target),
                Order::Use(_) | Order::Halt | Order::Go { .. } => None,
            });
            watch.note_player(world, used, start)?;
            watch.note_guards(world, &limits, start);
        }
    }
    let has_arrived = watch.arrival.is_some();
    if has_arrived {
        take.expect = watch.expectations(attempt.end, played.run().simulation().world(), start);
        played = TakeRun::of(&start.linked, &take, |_, _| {}).ok()?;
        played.play_to_the_end();
    }
    let spots = watch.spots.clone();
    played.failures().is_empty().then(|| Proof {
        route: watch.route(take, start),
        spots,
        has_arrived,
    })
}

/// What has been seen of a take so far.
#[derive(Default)]
struct Watch {
    spots: Vec<Spot>,
    trail: Trail,
    stops: Vec<Stop>,
    still_since: Option<Ticks>,
    arrival: Option<Ticks>,
    closest_call: Option<CloseCall>,
    noticed_by: Vec<ActorIx>,
}

impl Watch {
    fn note_player(
        &mut self,
        world: &World,
        used: Option<Interactable>,
        start: &Start<'_>,
    ) -> Option<()> {
        let (body, now, last) = (world.body(start.player)?, world.now(), *self.spots.last()?);
        let location = start.location(last);
        if body.gait == Gait::Still && used.is_none() {
            self.still_since.get_or_insert(now);
        } else if let Some(at) =
            self.still_since.take().filter(|since| now - *since >= SHORTEST_WAIT.ticks())
        {
            self.stops.push(Stop {
                at,
                location: location.clone(),
                kind: StopKind::Wait(now - at),
            });
        }
        let kind = used.map(|target| StopKind::Use(start.symbol(target)));
        self.stops.extend(kind.map(|kind| Stop { at: now, location, kind }));
        let stride = world.character_of(body).run_speed.metres_per_tick();
        match self.trail.stretches.last_mut() {
            Some(_) if body.spot == last => {}
            Some((_, points)) if body.spot.distance(last) <= stride + 1.0 => {
                // A point in the middle of a straight line is left out.
                if let [.., before, middle] = points[..]
                    && (middle - before).normalize().distance((body.spot.at - middle).normalize())
                        < 1e-6
                {
                    points.pop();
                }
                points.push(body.spot.at);
            }
            Some(_) | None => {
                self.trail.stretches.push((start.location(body.spot).map, vec![body.spot.at]));
            }
        }
        self.spots.extend((body.spot != last).then_some(body.spot));
        let is_there = body.spot.distance(start.goal_spot) <= ARRIVED;
        self.arrival = is_there.then(|| self.arrival.unwrap_or(now));
        Some(())
    }

    fn note_guards(&mut self, world: &World, limits: &[(ActorIx, f64)], start: &Start<'_>) {
        let interval = world.settings().detection.interval.ticks().0.max(1);
        if !world.now().0.is_multiple_of(interval) {
            return;
        }
        for &(guard, seen_above) in limits {
            let record = self.closest_call.as_ref();
            let call = close_call::nearer_than(record, guard, seen_above, world, start);
            self.closest_call = call.or(self.closest_call.take());
        }
    }

    /// A hostile actor who sees the player attacks, so `fighting` covers guards who are added later.
    fn expectations(&self, end: Ticks, world: &World, start: &Start<'_>) -> Vec<Expectation> {
        let names = &start.run.program().names;
        let arrives = format!("distance(player, {}) < 1", names.markers.id(start.goal));
        let guards = hostiles(world).filter(|(guard, spot)| {
            self.spots.iter().any(|own| own.map == spot.map)
                && !start.run.program().stand_ins.contains(guard)
        });
        let sees = |(guard, _)| format!("awareness({}, player) == seen", names.actors.id(guard));
        let never = ["fighting(player)".to_owned()].into_iter().chain(guards.map(sees));
        let never = never.map(|condition| Expectation::Never(condition.as_str().into()));
        never.chain([Expectation::By(end.seconds(), arrives.as_str().into())]).collect()
    }

    fn route(self, mut take: Take, start: &Start<'_>) -> Route {
        let (project, goal) = (start.run.project(), start.symbol(Interactable::Marker(start.goal)));
        take.note = self.arrival.map(|_| NOTE.into());
        let (end, name) = (take.seconds.ticks(), format!("Route to {}", project.name_of(&goal)));
        let take_id = ids::from_full_name(&name, "route", |_| false);
        let steps = self.stops.iter().map(|stop| step(stop, project)).collect();
        let symbol = |guard: &ActorIx| start.symbol(Interactable::Actor(*guard));
        Route {
            time: self.arrival.unwrap_or(end) - start.run.simulation().next_tick(),
            trail: self.trail,
            stops: self.stops,
            closest_call: self.closest_call,
            noticed_by: self.noticed_by.iter().map(symbol).collect(),
            playthrough: Playthrough { steps, at: end, take, take_id },
        }
    }
}

fn step(Stop { at, location, kind }: &Stop, project: &Project) -> String {
    let what = match kind {
        StopKind::Use(target) => format!("uses {}", project.name_of(target)),
        StopKind::Wait(time) => format!(
            "waits {} s at ({}, {})",
            rounded(time.seconds().0),
            rounded(location.at.x),
            rounded(location.at.y)
        ),
    };
    format!("At {} s, the player {what}.", rounded(at.seconds().0))
}
