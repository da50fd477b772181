//! What players do to a scene, and the cues that do it.

use greenroom_director::handles::{ActorIx, DoorIx, SceneIx};
use greenroom_director::stage::Place;
use greenroom_model::definitions::Scene;
use greenroom_model::units::Degrees;
use greenroom_world::{Spot, World};

use super::analysis::SceneAnalysis;
use super::places::{bring_player, id_of, open_spot, point};
use crate::Run;

/// How far from an actor a can lands to lure it, in metres.
const LURE_DISTANCE: f64 = 7.0;
/// How far from its target the player stands to throw a can, in metres.
const THROW_DISTANCE: f64 = 6.0;
/// The player walks until the cast would shrink, and then this many metres further.
const EXTRA_DISTANCE: f64 = 15.0;
const MAX_DOORS: usize = 6;

/// One thing that a player or the game could do to a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Disturbance {
    Kill(ActorIx),
    Disable(ActorIx),
    Talk(ActorIx),
    Attack(ActorIx),
    /// The actor attacks the player, and so leaves its place.
    Provoke(ActorIx),
    /// A can comes down near the actor.
    Lure(ActorIx),
    /// A can is thrown at the actor.
    HitWithCan(ActorIx),
    WalkAway {
        from: ActorIx,
        /// Teleports the player, who might have been on the way already.
        at_once: bool,
    },
    /// The player leaves by a door, after being brought to the map of `beside` if necessary.
    Leave {
        door: DoorIx,
        beside: ActorIx,
    },
    /// Another scene that shares something with this one is started.
    Rival {
        scene: SceneIx,
        is_forced: bool,
    },
}

/// The commands that begin a disturbance, and those that end it.
pub(super) struct Commands {
    pub begin: String,
    pub end: Option<String>,
}

impl Disturbance {
    /// Every disturbance that applies to a scene with this cast, the most drastic first.
    pub fn all(cast: &[ActorIx], analysis: &SceneAnalysis, world: &World) -> Vec<Self> {
        let program = world.static_world().program();
        let can_disturb = |actor: &ActorIx| program.player != Some(*actor);
        let named = analysis.named.iter().filter(|actor| !cast.contains(actor));
        let targets: Vec<_> = cast.iter().chain(named).copied().filter(can_disturb).collect();
        let kinds = [
            Self::Kill,
            Self::Disable,
            Self::Talk,
            Self::Attack,
            Self::Provoke,
            Self::Lure,
            Self::HitWithCan,
        ];
        let mut all: Vec<_> =
            kinds.into_iter().flat_map(|kind| targets.iter().copied().map(kind)).collect();
        all.retain(|it| {
            !matches!(it, Self::Kill(actor) | Self::Disable(actor) if analysis.essential.contains(actor))
        });
        let mut others =
            cast.iter().filter(|actor| program.player != Some(**actor)).chain(&program.player);
        if let Some((lead, body)) = others.find_map(|actor| Some((*actor, world.body(*actor)?))) {
            // A fight that the cast only watches.
            let bystander =
                nearest(body.spot, world, |actor| can_disturb(&actor) && !targets.contains(&actor));
            all.extend(bystander.map(Self::Attack));
            if world.player().is_some() {
                let map = program.names.maps.iter().find(|(map, _)| *map == body.spot.map);
                let is_here = |id: &str| id.split('.').next() == map.map(|(_, map)| &**map);
                let layout = world.static_world();
                let leads_away = |door| {
                    layout.door(door).is_some_and(|own| own.to.is_some()) && !layout.is_locked(door)
                };
                let doors = program
                    .names
                    .doors
                    .iter()
                    .filter(|(door, id)| is_here(id) && leads_away(*door));
                let doors = doors.take(MAX_DOORS);
                all.extend(doors.map(|(door, _)| Self::Leave { door, beside: lead }));
                all.extend([false, true].map(|at_once| Self::WalkAway { from: lead, at_once }));
            }
        }
        for &(scene, may_be_forced) in &analysis.rivals {
            all.push(Self::Rival { scene, is_forced: false });
            all.extend(may_be_forced.then_some(Self::Rival { scene, is_forced: true }));
        }
        all
    }

    /// Whether this takes the player away from where a scene may be waiting for them.
    pub fn moves_the_player(self) -> bool {
        match self {
            Self::WalkAway { .. } | Self::Leave { .. } => true,
            Self::Kill(_)
            | Self::Disable(_)
            | Self::Talk(_)
            | Self::Attack(_)
            | Self::Provoke(_)
            | Self::Lure(_)
            | Self::HitWithCan(_)
            | Self::Rival { .. } => false,
        }
    }

    /// Returns `None` if the disturbance is impossible at present. `heading` gives the direction,
    /// where there is a choice.
    pub fn commands(self, heading: Degrees, run: &Run) -> Option<Commands> {
        let (world, names) = (run.simulation().world(), &run.program().names);
        let id = |actor| id_of(actor, world);
        let spot = |actor| world.body(actor).filter(|body| body.is_active()).map(|body| body.spot);
        // In a project with no player, the nearest actor does what the player would.
        let agent = |actor| match world.player() {
            Some((player, _)) => Some(player),
            None => nearest(spot(actor)?, world, |other| other != actor),
        };
        let fight = |attacker, victim, ender| {
            let begin = format!("start_combat({}, {})", id(attacker)?, id(victim)?);
            Some(Commands { begin, end: Some(format!("stop_combat({})", id(ender)?)) })
        };
        let begin = match self {
            Self::Kill(actor) => format!("kill({})", id(actor)?),
            Self::Disable(actor) => format!("disable({})", id(actor)?),
            Self::Talk(actor) => {
                return Some(Commands {
                    begin: format!("talk({})", id(actor)?),
                    end: Some("end_talk()".into()),
                });
            }
            Self::Attack(actor) => return fight(agent(actor)?, actor, agent(actor)?),
            Self::Provoke(actor) => return fight(actor, agent(actor)?, agent(actor)?),
            Self::Lure(actor) => {
                let aim = open_spot(spot(actor)?, LURE_DISTANCE, heading, world);
                throw(agent(actor)?, aim, &point(aim.at), heading, world)?
            }
            Self::HitWithCan(actor) => {
                throw(agent(actor)?, spot(actor)?, id(actor)?, heading, world)?
            }
            Self::WalkAway { from, at_once } => {
                let verb = if at_once { "teleport" } else { "run" };
                let (from, player_body) = (world.body(from)?.spot, world.player()?.1.spot);
                let far = world.settings().shrinking.shrink_distance.0 + EXTRA_DISTANCE;
                let away = (player_body.at - from.at).normalize_or(heading.direction());
                (player_body.distance(from) < far)
                    .then(|| format!("{verb}(player, {})", point(from.at + away * far)))?
            }
            Self::Leave { door, beside } => {
                let exit = format!("use_door(player, {})", names.doors.id(door));
                if world.player()?.1.spot.map == world.body(beside)?.spot.map {
                    exit
                } else {
                    format!("{}; {exit}", bring_player(Place::Actor(beside), world)?)
                }
            }
            Self::Rival { scene, is_forced } => {
                let id = names.scenes.id(scene);
                let start = format!("{}_scene({id})", if is_forced { "force" } else { "start" });
                match &run.project().definition::<Scene>(id)?.quest {
                    Some(quest) if !run.ask(&format!("running({quest})")).ok()?.is_true() => {
                        format!("start_quest({quest}); {start}")
                    }
                    _ => start,
                }
            }
        };
        Some(Commands { begin, end: None })
    }
}

/// The commands for a throw. If the thrower has no clear throw, the player is first moved nearer.
fn throw(
    thrower: ActorIx,
    aim: Spot,
    place: &str,
    heading: Degrees,
    world: &World,
) -> Option<String> {
    let (from, throw) =
        (world.body(thrower)?.spot, format!("throw_decoy({}, {place})", id_of(thrower, world)?));
    if from.distance(aim) <= world.settings().decoy.range.0
        && world.static_world().is_passable(from, aim.at)
    {
        return Some(throw);
    }
    Some(format!(
        "{}; {throw}",
        bring_player(open_spot(aim, THROW_DISTANCE, heading, world).into(), world)?
    ))
}

fn nearest(spot: Spot, world: &World, is_wanted: impl Fn(ActorIx) -> bool) -> Option<ActorIx> {
    let near = world
        .unshrunk()
        .filter(|(actor, body)| body.is_active() && body.spot.map == spot.map && is_wanted(*actor));
    near.min_by(|a, b| a.1.spot.distance(spot).total_cmp(&b.1.spot.distance(spot)))
        .map(|(actor, _)| actor)
}
