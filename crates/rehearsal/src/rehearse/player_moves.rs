//! The places that the player could go to, to let a scene go on.

use greenroom_director::handles::{ActorIx, DoorIx};
use greenroom_director::stage::{Package, Place};
use greenroom_director::{Reason, SceneReport, SceneState, Value};
use greenroom_model::definitions::Map;
use greenroom_model::language::{AlertLevel, Awareness, Question, Term};
use greenroom_model::units::Degrees;
use greenroom_model::{FileKind, Kind, Symbol};
use greenroom_world::{Spot, World};

use super::places::{bring_player, landmark, open_spot, within};
use super::remedy::Remedy;
use crate::Run;
use crate::terms::{asks, numbers_in};

/// How far the player goes to be out of everyone's range, in metres.
const OUT_OF_THE_WAY: f64 = 1000.0;

/// Finds the remedies that move the player.
#[derive(Clone, Copy)]
pub(super) struct PlayerMoves<'a> {
    run: &'a Run,
    world: &'a World,
}

impl<'a> PlayerMoves<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, world: run.simulation().world() }
    }

    pub fn go(self, to: Place, rest: &str) -> Option<Remedy> {
        Some(Remedy::new(bring_player(to, self.world)?, format!("the player to {rest}")))
    }

    /// Like [`go`](Self::go), but not to a place that walls shut off. Another map always counts as
    /// reachable, since the game may have its own ways there.
    pub fn walk(self, to: Place, rest: &str) -> Option<Remedy> {
        let here = self.world.player()?.1.spot;
        let there = self.world.locate(to, here.map)?;
        let layout = self.world.static_world();
        let has_path_if_unlocked = || {
            let doors = layout.doors_of(here.map).map(|(door, _)| door);
            let doors = Vec::from_iter(doors.filter(|door| self.unlock(*door).is_some()));
            !doors.is_empty()
                && layout
                    .with_locks(doors.into_iter().map(|door| (door, false)))
                    .has_path(here, there)
        };
        self.go(to, rest).filter(|_| {
            there.map != here.map || layout.has_path(here, there) || has_path_if_unlocked()
        })
    }

    /// The player is taken to be able to get the key to any door that has one. Exploring the quest
    /// shows whether that is so.
    fn unlock(self, door: DoorIx) -> Option<Remedy> {
        let (project, id) = (self.run.project(), self.run.program().names.doors.id(door));
        let symbol = Symbol::new(Kind::Door, id.clone());
        let (map, own) = symbol.split();
        let definition =
            project.definition::<Map>(map?)?.doors.iter().find(|it| it.id.as_str() == own)?;
        let words = format!("the player to unlock {}", project.name_of(&symbol));
        (definition.unlock_if.is_some() && self.world.static_world().is_locked(door))
            .then(|| Remedy::new(format!("unlock({id})"), words).slow())
    }

    pub fn come_to(self, place: Place) -> Option<Remedy> {
        self.walk(place, &format!("come to {}", self.name(&Value::Place(place))))
    }

    pub fn go_away(self) -> Option<Remedy> {
        let here = self.world.player()?.1.spot;
        self.go(Spot { at: here.at + OUT_OF_THE_WAY, ..here }.into(), "go away")
    }

    pub fn name(self, value: &Value) -> String {
        let id = value.to_portable(self.run.program()).to_string();
        let kind = match value {
            Value::Place(Place::Actor(_)) => Kind::Actor,
            Value::Place(Place::Marker(_)) => Kind::Marker,
            Value::Region(_) => Kind::Region,
            Value::Map(_) => Kind::File(FileKind::Map),
            _ => return id,
        };
        self.run.project().name_of(&Symbol::new(kind, id))
    }

    /// Whether an actor's package depends on where the player is.
    fn depends_on_player(self, actor: ActorIx) -> bool {
        let whom = self.world.body(actor).and_then(|body| body.package()?.0.other_actor());
        whom.is_some() && whom == self.run.program().player
    }

    pub fn for_the_cast(self, report: SceneReport<'_>) -> Vec<Remedy> {
        let Some((player, _)) = self.world.player() else { return Vec::new() };
        let is_left = matches!(report.state(), SceneState::Paused(pause) if pause.reason == Reason::PlayerLeft);
        let mut remedies = Vec::new();
        for (actor, body) in
            report.cast().filter_map(|actor| Some((actor, self.world.body(actor)?)))
        {
            remedies
                .extend(self.world.door_in_the_way_of(actor).and_then(|door| self.unlock(door)));
            let depends = self.depends_on_player(actor);
            if let Some((&Package::Escort { to, .. }, _)) = body.package().filter(|_| depends) {
                // An escort who was drawn away must first make up the lost ground.
                remedies.extend(self.come_to(to).map(Remedy::slow));
            }
            if is_left {
                remedies.extend(self.go(Place::Actor(actor), "come back"));
            } else if depends {
                remedies
                    .extend(self.come_to(Place::Actor(actor)).into_iter().chain(self.go_away()));
            }
            let is_wary = body.alertness.level > AlertLevel::Free
                && body.awareness(player) != Awareness::Unaware;
            if is_wary || self.world.opponent(actor) == Some(player) {
                let leave = |away: Remedy| Remedy {
                    commands: format!("stop_combat(player); {}", away.commands),
                    ..away
                };
                remedies.extend(self.go_away().map(leave).map(Remedy::slow));
            }
        }
        remedies
    }

    /// Moves to each place that a condition names, and to just outside each distance that it names.
    pub fn for_a_condition(self, term: &Term, values: &[Value]) -> Vec<Remedy> {
        let Some((player, player_body)) = self.world.player() else { return Vec::new() };
        let player_value = Value::Place(Place::Actor(player));
        let has_follower = values
            .iter()
            .any(|value| matches!(value, Value::Place(Place::Actor(actor)) if self.depends_on_player(*actor)));
        let unlock =
            |value: &Value| if let Value::Door(door) = value { self.unlock(*door) } else { None };
        let unlocks = Vec::from_iter(values.iter().filter_map(unlock));
        if !(has_follower || values.contains(&player_value) || asks(term, Question::Shrunk)) {
            return unlocks;
        }
        let (mut remedies, mut last_resorts) = (unlocks, Vec::from_iter(self.go_away()));
        for value in values.iter().filter(|value| **value != player_value) {
            let name = self.name(value);
            match *value {
                Value::Place(place) => {
                    remedies.extend(self.come_to(place));
                    let Some(spot) = self.world.locate(place, player_body.spot.map) else {
                        continue;
                    };
                    let body =
                        if let Place::Actor(actor) = place { self.world.body(actor) } else { None };
                    let ahead = body.map_or(Degrees(0.0), |body| body.facing);
                    let radii =
                        [1.0].into_iter().chain(numbers_in(term)).filter(|radius| *radius > 0.0);
                    let near = radii.map(|radius| open_spot(spot, radius + 0.5, ahead, self.world));
                    // A spot on the other side of a wall may be near enough.
                    let around = numbers_in(term).into_iter().flat_map(|radius| {
                        let side = move |turn: u8| {
                            Degrees(45.0 * f64::from(turn)).direction() * radius * 0.95
                        };
                        (0..8).map(move |turn| Spot { at: spot.at + side(turn), ..spot })
                    });
                    let come = |near: Spot| self.walk(near.into(), &format!("come near {name}"));
                    let is_shut_in = self.come_to(place).is_none();
                    last_resorts.extend(near.chain(around.filter(|_| is_shut_in)).filter_map(come));
                }
                Value::Region(region) => {
                    let inside = within(region, self.world);
                    remedies.extend(
                        inside.and_then(|spot| self.walk(spot.into(), &format!("enter {name}"))),
                    );
                }
                Value::Map(map) => {
                    let go = |map, verb: &str| {
                        self.go(landmark(map, self.world)?, &format!("{verb} {name}"))
                    };
                    remedies.extend(go(map, "enter"));
                    let others =
                        self.run.program().names.maps.iter().filter(|(other, _)| *other != map);
                    remedies.extend(others.filter_map(|(other, _)| go(other, "leave")).take(2));
                }
                _ => {}
            }
        }
        let all = remedies.into_iter().chain(last_resorts);
        all.map(|remedy| if has_follower { remedy.slow() } else { remedy }).collect()
    }
}
