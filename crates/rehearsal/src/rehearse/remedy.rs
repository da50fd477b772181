//! Tells a wait from a stall: a scene only waits if it goes on once the player comes, or once a
//! variable that only the game sets has another value.

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::stage::{Package, Place};
use greenroom_director::{Datum, Reading, Reason, SceneReport, Standing, Test};
use greenroom_model::language::{AlertLevel, Awareness, Meaning, Operator, Question, Term};
use greenroom_model::units::{Degrees, Seconds, Ticks};
use greenroom_model::{FileKind, Kind, Symbol};
use greenroom_world::{Spot, World};

use super::survey::Writers;
use super::values::{Assignment, asks, combinations, numbers_in, written};
use super::whereabouts::{bring_player, landmark, open_spot, within};
use crate::Run;

/// Long enough for a condition to notice, and for an observer to look again.
const AT_ONCE: Seconds = Seconds(2.0);
/// Long enough for someone to walk over or calm down.
const IN_TIME: Seconds = Seconds(120.0);
/// How far the player goes to be out of everything, in metres.
const OUT_OF_THE_WAY: f64 = 1000.0;
const MOST_TRIES: usize = 256;

/// Something that the player or the game could do.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remedy {
    pub commands: String,
    /// It completes "waits for …".
    pub description: String,
    /// How long it may take to work.
    pub patience: Seconds,
}

impl Remedy {
    fn and(&self, other: &Self) -> Self {
        Self {
            commands: format!("{}; {}", self.commands, other.commands),
            description: format!("{} and {}", self.description, other.description),
            patience: Seconds(self.patience.0.max(other.patience.0)),
        }
    }

    fn slow(self) -> Self {
        Self { patience: IN_TIME, ..self }
    }
}

pub(super) enum Diagnosis {
    Waits(Remedy),
    /// With what would do the player's and the game's share of its condition, if they have one.
    Stalls(Option<Remedy>),
}

/// Tries each remedy on a copy of the run.
pub(super) fn diagnose(run: &Run, scene: SceneIx, writers: &Writers) -> Diagnosis {
    let simulation = run.simulation();
    let Some(own) = simulation.report(scene) else { return Diagnosis::Stalls(None) };
    // It may be waiting for another scene, which waits for the player.
    let others = simulation.director().live(simulation.world());
    let others = others.filter(|other| other.scene() != scene && other.is_stalled());
    let indirect = others.flat_map(|other| remedies(run, other, writers)).map(Remedy::slow);
    let mut nearest = (nearness(run, own), None);
    for remedy in remedies(run, own, writers).into_iter().chain(indirect).take(MOST_TRIES) {
        let mut trial = run.clone();
        if trial.give(&remedy.commands).is_err() {
            continue;
        }
        let goes_on = |_| {
            trial.step();
            trial.simulation().report(scene).is_some_and(|now| has_gone_on(own, now))
        };
        if (0..remedy.patience.ticks().0).any(goes_on) {
            return Diagnosis::Waits(remedy);
        }
        let near = trial.simulation().report(scene).map_or(0.0, |now| nearness(&trial, now));
        if near > nearest.0 {
            nearest = (near, Some(remedy));
        }
    }
    Diagnosis::Stalls(nearest.1)
}

fn has_gone_on(before: SceneReport<'_>, now: SceneReport<'_>) -> bool {
    match now.standing() {
        // That the player can wreck it too does not make it a wait.
        Standing::Ended(end) => {
            !matches!(end.reason, Reason::Combat | Reason::ObservedCombat | Reason::Alert)
        }
        Standing::Playing if before.standing() != Standing::Playing => true,
        _ => now.idle() < before.idle().max(Ticks::ONE),
    }
}

/// The condition that holds a scene up, and what it would have to come to.
fn blocker<'a>(run: &'a Run, report: SceneReport<'_>) -> Option<(&'a Term, Test, bool)> {
    let (test, wanted) = match report.standing() {
        Standing::Playing => (report.ending()?, true),
        Standing::Paused(pause) if pause.reason == Reason::Condition => {
            (report.pause_while()?, false)
        }
        _ => return None,
    };
    let file = run
        .project()
        .file_with_id(FileKind::Scene, run.program().names.scenes.id(report.scene()))?;
    Some((file.condition(&(*test.source).into())?, test, wanted))
}

/// The share of its blocking condition that is met.
fn nearness(run: &Run, report: SceneReport<'_>) -> f64 {
    fn share(term: &Term, reading: &Reading, wanted: bool) -> f64 {
        let parts = |wanted| {
            term.parts()
                .iter()
                .zip(&reading.parts)
                .map(move |(term, reading)| share(term, reading, wanted))
        };
        match (&term.meaning, wanted) {
            (Meaning::Not(_), _) => parts(!wanted).sum(),
            (Meaning::Binary(Operator::And, _), true)
            | (Meaning::Binary(Operator::Or, _), false) => parts(wanted).sum::<f64>() / 2.0,
            (Meaning::Binary(Operator::And | Operator::Or, _), _) => {
                parts(wanted).fold(0.0, f64::max)
            }
            _ => f64::from(reading.is_true() == wanted),
        }
    }
    blocker(run, report).map_or(0.0, |(term, test, wanted)| share(term, &test.reading, wanted))
}

/// The simplest first.
fn remedies(run: &Run, report: SceneReport<'_>, writers: &Writers) -> Vec<Remedy> {
    let (blocker, errands) =
        (blocker(run, report), Errands { run, world: run.simulation().world() });
    let mut moves = errands.for_the_cast(report);
    moves.extend(
        blocker.iter().flat_map(|(term, test, _)| errands.for_a_condition(term, &test.reading)),
    );
    let settings = blocker.map(|(term, ..)| settings(term, run, writers)).unwrap_or_default();
    let both = settings.iter().flat_map(|setting| moves.iter().map(|other| setting.and(other)));
    moves.iter().chain(&settings).cloned().chain(both).take(MOST_TRIES).collect()
}

/// The values of the game's variables that a condition tests, alone and together.
fn settings(condition: &Term, run: &Run, writers: &Writers) -> Vec<Remedy> {
    let is_wanted = |(variable, value): &Assignment| {
        writers.is_the_games(variable)
            && run.ask(&format!("{variable} != {value}")).is_ok_and(|is| is.is_true())
    };
    let remedy = |set: &Vec<Assignment>| {
        let commands = written(set);
        Remedy { description: format!("the game to set {commands}"), commands, patience: AT_ONCE }
    };
    combinations(condition, run.project(), is_wanted).iter().map(remedy).collect()
}

/// Where the player could go.
#[derive(Clone, Copy)]
struct Errands<'a> {
    run: &'a Run,
    world: &'a World,
}

impl Errands<'_> {
    fn go(self, to: Place, rest: &str) -> Option<Remedy> {
        let description = format!("the player to {rest}");
        Some(Remedy { commands: bring_player(to, self.world)?, description, patience: AT_ONCE })
    }

    /// Not to where walls shut the player out. Between maps, the game may have ways of its own.
    fn walk(self, to: Place, rest: &str) -> Option<Remedy> {
        let here = self.world.player()?.1.spot;
        let there = self.world.locate(to, here.map)?;
        self.go(to, rest)
            .filter(|_| there.map != here.map || self.world.layout().has_a_way(here, there))
    }

    fn come_to(self, place: Place) -> Option<Remedy> {
        self.walk(place, &format!("come to {}", self.name(&Datum::Place(place))))
    }

    fn go_away(self) -> Option<Remedy> {
        let here = self.world.player()?.1.spot;
        self.go(Spot { at: here.at + OUT_OF_THE_WAY, ..here }.into(), "go away")
    }

    fn name(self, datum: &Datum) -> String {
        let id = datum.plain(self.run.program()).to_string();
        let kind = match datum {
            Datum::Place(Place::Actor(_)) => Kind::Actor,
            Datum::Place(Place::Marker(_)) => Kind::Marker,
            Datum::Region(_) => Kind::Region,
            Datum::Map(_) => Kind::File(FileKind::Map),
            _ => return id,
        };
        self.run.project().name_of(&Symbol::new(kind, id))
    }

    /// Whether an actor's package takes it where the player goes, or keeps it from there.
    fn heeds_the_player(self, actor: ActorIx) -> bool {
        let whom = self.world.body(actor).and_then(|body| match *body.package()?.0 {
            Package::Follow { who, .. } | Package::Escort { who, .. } => Some(who),
            Package::Travel { to: Place::Actor(who), .. }
            | Package::Flee { from: Place::Actor(who), .. } => Some(who),
            _ => None,
        });
        whom.is_some() && whom == self.run.program().player
    }

    fn for_the_cast(self, report: SceneReport<'_>) -> Vec<Remedy> {
        let Some((player, _)) = self.world.player() else { return Vec::new() };
        let is_left = matches!(report.standing(), Standing::Paused(pause) if pause.reason == Reason::PlayerLeft);
        let mut remedies = Vec::new();
        for (actor, body) in
            report.cast().filter_map(|actor| Some((actor, self.world.body(actor)?)))
        {
            let heeds = self.heeds_the_player(actor);
            if let Some((&Package::Escort { to, .. }, _)) = body.package().filter(|_| heeds) {
                remedies.extend(self.come_to(to));
            }
            if is_left {
                remedies.extend(self.go(Place::Actor(actor), "come back"));
            } else if heeds {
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

    /// Each place that it names, and just outside each distance that it names.
    fn for_a_condition(self, term: &Term, reading: &Reading) -> Vec<Remedy> {
        let Some((player, hero)) = self.world.player() else { return Vec::new() };
        let (hero_datum, values) = (Datum::Place(Place::Actor(player)), reading.values());
        let has_follower = values
            .iter()
            .any(|value| matches!(value, Datum::Place(Place::Actor(actor)) if self.heeds_the_player(*actor)));
        if !(has_follower || values.contains(&&hero_datum) || asks(term, Question::Shrunk)) {
            return Vec::new();
        }
        let (mut remedies, mut last_resorts) = (Vec::new(), Vec::from_iter(self.go_away()));
        for value in values.into_iter().filter(|value| **value != hero_datum) {
            let name = self.name(value);
            match *value {
                Datum::Place(place) => {
                    remedies.extend(self.come_to(place));
                    let Some(spot) = self.world.locate(place, hero.spot.map) else { continue };
                    let body =
                        if let Place::Actor(actor) = place { self.world.body(actor) } else { None };
                    let ahead = body.map_or(Degrees(0.0), |body| body.facing);
                    let radii =
                        [1.0].into_iter().chain(numbers_in(term)).filter(|radius| *radius > 0.0);
                    let near = radii.map(|radius| open_spot(spot, radius + 0.5, ahead, self.world));
                    // It may be near enough through a wall.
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
                Datum::Region(region) => {
                    let inside = within(region, self.world);
                    remedies.extend(
                        inside.and_then(|spot| self.walk(spot.into(), &format!("enter {name}"))),
                    );
                }
                Datum::Map(map) => {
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
