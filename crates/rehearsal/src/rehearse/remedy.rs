//! Tells a wait from a stall. A scene is only waiting if it goes on once the player moves, or once
//! a variable that only the game sets has another value.

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::stage::{Package, Place};
use greenroom_director::{ConditionResult, Evaluation, Reason, SceneReport, SceneState, Value};
use greenroom_model::language::{AlertLevel, Awareness, Meaning, Operator, Question, Term};
use greenroom_model::units::{Degrees, Seconds, Ticks};
use greenroom_model::{FileKind, Kind, Symbol};
use greenroom_world::{Spot, World};

use super::analysis::VariableWriters;
use super::places::{bring_player, landmark, open_spot, within};
use super::values::{Assignment, as_fragment, combinations};
use crate::Run;
use crate::terms::{asks, numbers_in};

/// Enough time for a condition to be tested again, and for an observer to look again.
const SHORT_WAIT: Seconds = Seconds(2.0);
/// Enough time for an actor to walk over or calm down.
const LONG_WAIT: Seconds = Seconds(120.0);
/// How far the player goes to be out of everyone's range, in metres.
const OUT_OF_THE_WAY: f64 = 1000.0;
const MAX_TRIES: usize = 256;

/// Something that the player or the game could do to let a scene go on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remedy {
    pub commands: String,
    /// The words that follow "waits for".
    pub description: String,
    /// How long the remedy may take to work.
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
        Self { patience: LONG_WAIT, ..self }
    }
}

/// Why a scene makes no progress.
pub(super) enum Diagnosis {
    /// The scene goes on after this remedy.
    Waits(Remedy),
    /// No remedy works. This one, if any, meets the largest part of the blocking condition.
    Stalls(Option<Remedy>),
}

/// Tries each remedy on a copy of the run.
pub(super) fn diagnose(run: &Run, scene: SceneIx, writers: &VariableWriters) -> Diagnosis {
    let simulation = run.simulation();
    let Some(own) = simulation.report(scene) else { return Diagnosis::Stalls(None) };
    // The scene may be waiting for another scene, which waits for the player.
    let others = simulation.director().live(simulation.world());
    let others = others.filter(|other| other.scene() != scene && other.is_stalled());
    let indirect = others.flat_map(|other| remedies(run, other, writers)).map(Remedy::slow);
    let mut nearest = (share_met(run, own), None);
    for remedy in remedies(run, own, writers).into_iter().chain(indirect).take(MAX_TRIES) {
        let mut trial = run.clone();
        if trial.queue_commands(&remedy.commands).is_err() {
            continue;
        }
        let goes_on = |_| {
            trial.step();
            trial.simulation().report(scene).is_some_and(|now| has_gone_on(own, now))
        };
        if (0..remedy.patience.ticks().0).any(goes_on) {
            return Diagnosis::Waits(remedy);
        }
        let near = trial.simulation().report(scene).map_or(0.0, |now| share_met(&trial, now));
        if near > nearest.0 {
            nearest = (near, Some(remedy));
        }
    }
    Diagnosis::Stalls(nearest.1)
}

fn has_gone_on(before: SceneReport<'_>, now: SceneReport<'_>) -> bool {
    match now.state() {
        // A remedy that only breaks the scene off does not show that the scene was waiting for it.
        SceneState::Ended(end) => match end.reason {
            Reason::Combat | Reason::ObservedCombat | Reason::Alert => false,
            Reason::Completed
            | Reason::Stopped
            | Reason::Interrupted
            | Reason::QuestStopped
            | Reason::PlayerLeft
            | Reason::Death
            | Reason::Dialogue
            | Reason::Cutscene
            | Reason::Condition
            | Reason::CouldNotMeet => true,
        },
        SceneState::Playing if before.state() != SceneState::Playing => true,
        SceneState::Playing | SceneState::Waiting { .. } | SceneState::Paused(_) => {
            now.idle() < before.idle().max(Ticks::ONE)
        }
    }
}

/// The condition that blocks a scene, its present reading, and the value that would unblock it.
fn blocker<'a>(run: &'a Run, report: SceneReport<'_>) -> Option<(&'a Term, ConditionResult, bool)> {
    let (test, wanted) = match report.state() {
        SceneState::Playing => (report.ending()?, true),
        SceneState::Paused(pause) if pause.reason == Reason::Condition => {
            (report.pause_while()?, false)
        }
        SceneState::Paused(_) | SceneState::Waiting { .. } | SceneState::Ended(_) => return None,
    };
    let file = run
        .project()
        .file_with_id(FileKind::Scene, run.program().names.scenes.id(report.scene()))?;
    Some((file.condition(&(*test.source).into())?, test, wanted))
}

/// The share of the scene's blocking condition that is met, from 0 to 1.
fn share_met(run: &Run, report: SceneReport<'_>) -> f64 {
    fn share(term: &Term, reading: &Evaluation, wanted: bool) -> f64 {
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

/// The remedies that are worth trying, the simplest first.
fn remedies(run: &Run, report: SceneReport<'_>, writers: &VariableWriters) -> Vec<Remedy> {
    let (blocker, player_moves) =
        (blocker(run, report), PlayerMoves { run, world: run.simulation().world() });
    let mut moves = player_moves.for_the_cast(report);
    moves.extend(
        blocker
            .iter()
            .flat_map(|(term, test, _)| player_moves.for_a_condition(term, &test.reading)),
    );
    let settings = blocker.map(|(term, ..)| settings(term, run, writers)).unwrap_or_default();
    let both = settings.iter().flat_map(|setting| moves.iter().map(|other| setting.and(other)));
    moves.iter().chain(&settings).cloned().chain(both).take(MAX_TRIES).collect()
}

/// Remedies that set the game's own variables in a condition, alone and together.
fn settings(condition: &Term, run: &Run, writers: &VariableWriters) -> Vec<Remedy> {
    let is_wanted = |(variable, value): &Assignment| {
        writers.is_set_only_by_game(variable)
            && run.ask(&format!("{variable} != {value}")).is_ok_and(|is| is.is_true())
    };
    let remedy = |set: &Vec<Assignment>| {
        let commands = as_fragment(set);
        Remedy {
            description: format!("the game to set {commands}"),
            commands,
            patience: SHORT_WAIT,
        }
    };
    combinations(condition, run.project(), is_wanted).iter().map(remedy).collect()
}

/// Finds the remedies that move the player.
#[derive(Clone, Copy)]
struct PlayerMoves<'a> {
    run: &'a Run,
    world: &'a World,
}

impl PlayerMoves<'_> {
    fn go(self, to: Place, rest: &str) -> Option<Remedy> {
        let description = format!("the player to {rest}");
        Some(Remedy { commands: bring_player(to, self.world)?, description, patience: SHORT_WAIT })
    }

    /// Like [`go`](Self::go), but not to a place that walls shut off. Another map always counts as
    /// reachable, since the game may have its own ways there.
    fn walk(self, to: Place, rest: &str) -> Option<Remedy> {
        let here = self.world.player()?.1.spot;
        let there = self.world.locate(to, here.map)?;
        self.go(to, rest)
            .filter(|_| there.map != here.map || self.world.static_world().has_path(here, there))
    }

    fn come_to(self, place: Place) -> Option<Remedy> {
        self.walk(place, &format!("come to {}", self.name(&Value::Place(place))))
    }

    fn go_away(self) -> Option<Remedy> {
        let here = self.world.player()?.1.spot;
        self.go(Spot { at: here.at + OUT_OF_THE_WAY, ..here }.into(), "go away")
    }

    fn name(self, value: &Value) -> String {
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
        let whom = self.world.body(actor).and_then(|body| match *body.package()?.0 {
            Package::Follow { who, .. } | Package::Escort { who, .. } => Some(who),
            Package::Travel { to: Place::Actor(who), .. }
            | Package::Flee { from: Place::Actor(who), .. } => Some(who),
            Package::Travel { .. }
            | Package::Flee { .. }
            | Package::Patrol { .. }
            | Package::Wait { .. }
            | Package::Stay { .. }
            | Package::Sandbox { .. }
            | Package::Custom { .. } => None,
        });
        whom.is_some() && whom == self.run.program().player
    }

    fn for_the_cast(self, report: SceneReport<'_>) -> Vec<Remedy> {
        let Some((player, _)) = self.world.player() else { return Vec::new() };
        let is_left = matches!(report.state(), SceneState::Paused(pause) if pause.reason == Reason::PlayerLeft);
        let mut remedies = Vec::new();
        for (actor, body) in
            report.cast().filter_map(|actor| Some((actor, self.world.body(actor)?)))
        {
            let depends = self.depends_on_player(actor);
            if let Some((&Package::Escort { to, .. }, _)) = body.package().filter(|_| depends) {
                remedies.extend(self.come_to(to));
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
    fn for_a_condition(self, term: &Term, reading: &Evaluation) -> Vec<Remedy> {
        let Some((player, player_body)) = self.world.player() else { return Vec::new() };
        let (player_value, values) = (Value::Place(Place::Actor(player)), reading.values());
        let has_follower = values
            .iter()
            .any(|value| matches!(value, Value::Place(Place::Actor(actor)) if self.depends_on_player(*actor)));
        if !(has_follower || values.contains(&&player_value) || asks(term, Question::Shrunk)) {
            return Vec::new();
        }
        let (mut remedies, mut last_resorts) = (Vec::new(), Vec::from_iter(self.go_away()));
        for value in values.into_iter().filter(|value| **value != player_value) {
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
