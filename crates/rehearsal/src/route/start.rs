//! The moment at which every route begins, and the facts that all parts of the search share.

use greenroom_director::handles::{ActorIx, MarkerIx};
use greenroom_director::stage::{Interactable, Place};
use greenroom_director::{Dice, Entry, Event};
use greenroom_model::language::Awareness;
use greenroom_model::units::Ticks;
use greenroom_model::{Kind, Project, Scope, Symbol};
use greenroom_world::{Spot, World};

use super::{Location, RouteConfig, RouteError};
use crate::progress::ProgressMeter;
use crate::run::CueSource;
use crate::{Cue, LinkedProject, Run, RunError, Setup};

/// Sneaking costs no speed and never raises a score, so the player sneaks all the way.
const FIRST_CUE: &str = "halt(player); sneak(player, true)";
/// The player gets a new order at most once in about this many ticks.
const USUAL_TURN: u32 = 12;

/// The set-up of a search, played up to the player's first order.
pub(super) struct Start<'a> {
    pub linked: LinkedProject,
    pub run: Run,
    pub player: ActorIx,
    pub spot: Spot,
    pub goal: MarkerIx,
    pub goal_spot: Spot,
    /// The time from one order to the next.
    pub turn: Ticks,
    pub dice: Dice,
    pub meter: &'a ProgressMeter<'a>,
}

impl<'a> Start<'a> {
    /// Returns `None` if it is cancelled.
    pub fn new(
        project: &Project,
        config: &RouteConfig,
        meter: &'a ProgressMeter<'a>,
    ) -> Option<Result<Self, RouteError>> {
        let mut run = match set_up(project, config) {
            Ok(run) => run,
            Err(error) => return Some(Err(error)),
        };
        let last_cue = run.cues().last().map_or(Ticks::ZERO, |cue| cue.at);
        let first = Cue { at: last_cue, text: FIRST_CUE.into() };
        run.schedule_or_raise_error(first, CueSource::Initial);
        // Observers listen only once in each interval. The first step of every move falls on such a
        // tick, so that no route can slip between two of them.
        let interval = run.program().settings.detection.interval.ticks().0.max(1);
        let beat = if interval <= 2 * USUAL_TURN { interval } else { 1 };
        while !run.has_played(last_cue)
            || !(run.simulation().next_tick().0 + 1).is_multiple_of(beat)
        {
            run.step();
            meter.check_cancelled(&run)?;
        }
        Some(Self::at(run, config, Ticks(USUAL_TURN.next_multiple_of(beat)), meter))
    }

    fn at(
        run: Run,
        config: &RouteConfig,
        turn: Ticks,
        meter: &'a ProgressMeter<'a>,
    ) -> Result<Self, RouteError> {
        let world = run.simulation().world();
        let (player, body) = world.player().ok_or(RouteError::NoPlayer)?;
        let goal = run.program().names.markers.find(config.to.as_str());
        let goal_spot = goal.and_then(|goal| world.locate(Place::Marker(goal), body.spot.map));
        let missing = || Scope::global(run.project()).missing(&[Kind::Marker], config.to.as_str());
        let (goal, goal_spot) =
            goal.zip(goal_spot).ok_or_else(|| RouteError::NoMarker(missing()))?;
        if let Some((_, message)) = run.errors().next() {
            return Err(RouteError::SetUp(message.to_owned()));
        } else if !body.is_active() {
            return Err(RouteError::PlayerIsOut);
        }
        let (spot, dice, linked) = (body.spot, Dice::new(config.seed), run.project().into());
        Ok(Self { linked, run, player, spot, goal, goal_spot, turn, dice, meter })
    }

    /// The hostile actor whose awareness of the player has changed in this event.
    pub fn awareness_in(&self, entry: &Entry, world: &World) -> Option<(ActorIx, Awareness)> {
        let Event::Awareness { actor, target, state, .. } = &entry.event else { return None };
        let actors = &self.run.program().names.actors;
        let actor = actors.find(actor).filter(|_| target == actors.id(self.player))?;
        world.character_of(world.body(actor)?).hostile.then_some((actor, *state))
    }

    pub fn location(&self, spot: Spot) -> Location {
        let map = self.run.program().names.maps.get(spot.map);
        Location { map: map.map_or("", |id| &**id).into(), at: spot.at }
    }

    pub fn symbol(&self, target: Interactable) -> Symbol {
        let names = &self.run.program().names;
        match target {
            Interactable::Actor(actor) => Symbol::new(Kind::Actor, names.actors.id(actor).clone()),
            Interactable::Door(door) => Symbol::new(Kind::Door, names.doors.id(door).clone()),
            Interactable::Marker(marker) => {
                Symbol::new(Kind::Marker, names.markers.id(marker).clone())
            }
        }
    }
}

fn set_up(project: &Project, config: &RouteConfig) -> Result<Run, RouteError> {
    // In a world with a part missing, a route would prove nothing.
    if let Some(broken) = project.files().find(|file| file.is_in_every_run() && file.has_errors()) {
        return Err(RunError::BrokenWorld(broken.path().clone()).into());
    }
    let run = match &config.take {
        Some(take) => Run::of_take(project, take),
        None => {
            Run::new(project, Setup { seed: config.seed, clock: config.clock, ..Setup::default() })
        }
    };
    Ok(run.map_err(RunError::from)?)
}

/// The living hostile actors, other than the player.
pub(super) fn hostiles(world: &World) -> impl Iterator<Item = (ActorIx, Spot)> {
    let player = world.player().map(|(player, _)| player);
    let hostile = world.bodies().filter(move |(actor, body)| {
        Some(*actor) != player && body.is_active() && world.character_of(body).hostile
    });
    hostile.map(|(actor, body)| (actor, world.spot_of(body)))
}
