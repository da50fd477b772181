//! Computes a heat map: how often a player who moves would be heard, noticed or seen in each cell.

use std::sync::Arc;

use glam::DVec2;
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_model::definitions::{Actor, DetectionSettings};
use greenroom_model::units::{Seconds, Ticks, TimeOfDay};
use greenroom_world::{Gait, Score, Simulation, Spot, Target, World};

use crate::editor::job::Progress;

/// The time that is covered if nobody patrols, since actors may still wander.
const WITHOUT_PATROLS: Seconds = Seconds(30.0);
/// No more of a patrol than this is played.
const LONGEST_CYCLE: Seconds = Seconds(1200.0);
/// A cycle is looked at this often, unless that would be more than the most moments.
const INTERVAL: Seconds = Seconds(0.5);
const MOST_MOMENTS: u32 = 80;

/// The time that a heat map is about.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    /// The present of a run, which has this many cues.
    Now(Ticks, usize),
    /// This long after a start at this hour.
    Moment(TimeOfDay, Ticks),
    /// One round of the longest patrol, after a start at this hour.
    Cycle(TimeOfDay),
}

/// Everything that a heat map depends on, except the world.
#[derive(Clone, PartialEq)]
pub struct HeatQuery {
    pub when: When,
    pub corner: Spot,
    /// The side of a cell, in metres.
    pub step: f64,
    pub size: [usize; 2],
    /// The actors whose detection counts. If this is empty, the hostile ones count.
    pub selected: Vec<ActorIx>,
    pub runs: bool,
    pub sneaks: bool,
    pub is_dark: bool,
}

/// How much the observers make of the player, from the least to the most. The player is heard if
/// sight adds nothing to an observer's score.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Danger {
    #[default]
    Unnoticed,
    /// An observer notices the player by sound.
    HeardFaintly,
    Noticed,
    /// An observer detects the player by sound, and reacts as if it saw the player.
    HeardClearly,
    Seen,
}

impl Danger {
    pub const ALL: [Self; 5] =
        [Self::Unnoticed, Self::HeardFaintly, Self::Noticed, Self::HeardClearly, Self::Seen];

    fn of(score: Score, settings: &DetectionSettings) -> Self {
        let is_by_sight = score.terms.is_ok_and(|terms| terms.sight > 0.0);
        match (score.total > settings.unseen_min, score.total > settings.noticed_min, is_by_sight) {
            (true, _, true) => Self::Seen,
            (true, _, false) => Self::HeardClearly,
            (false, true, true) => Self::Noticed,
            (false, true, false) => Self::HeardFaintly,
            (false, false, _) => Self::Unnoticed,
        }
    }
}

/// What happens in one cell.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// The most danger at any moment.
    pub worst: Danger,
    /// The number of moments at which the player would be seen.
    pub seen: u32,
    /// The number of other moments at which the player would be heard clearly.
    pub heard: u32,
}

/// The actors that a heat map covers.
pub enum Observers {
    Hostile(usize),
    /// Nobody on the map is hostile.
    Everyone,
    /// The ids of the selected actors.
    Selected(Vec<Arc<str>>),
}

/// A finished heat map.
pub struct HeatGrid {
    pub query: HeatQuery,
    pub cells: Vec<Cell>,
    pub moments: u32,
    pub observers: Observers,
    /// Whether the project's settings let walls weaken footsteps.
    pub walls_muffle: bool,
    /// The time until the observers have settled into their patrols, and the longest round.
    pub cycle: Option<[Ticks; 2]>,
}

fn player(world: &World) -> Option<ActorIx> {
    world.static_world().program().names.actors.find(Actor::PLAYER)
}

/// The actors on a map besides the player. Shrunk ones count, since they would wake before the
/// player came near.
fn present(world: &World, map: MapIx) -> impl Iterator<Item = (ActorIx, DVec2, bool)> {
    let player = player(world);
    world.bodies().filter_map(move |(actor, body)| {
        let spot = world.spot_of(body);
        let counts = Some(actor) != player && body.is_active() && spot.map == map;
        counts.then(|| (actor, spot.at, world.character_of(body).hostile))
    })
}

/// A new run of a world that has no player, with only the actors that can matter on one map.
fn fresh_run(placed: &World, map: MapIx, clock: TimeOfDay) -> Simulation {
    let player = player(placed);
    let matters = |actor| {
        let body = placed.body(actor);
        Some(actor) == player
            || body.is_some_and(|it| it.spot.map == map || placed.character_of(it).hostile)
    };
    Simulation::new(placed.static_world().with_only(matters).into(), 0, clock, &mut Vec::new())
}

fn play_until(
    simulation: &mut Simulation,
    tick: Ticks,
    report: impl Fn() -> Option<()>,
) -> Option<()> {
    while simulation.now() < tick {
        simulation.step([], &mut Vec::new());
        report()?;
    }
    Some(())
}

impl HeatGrid {
    /// `world` is the run's, or else the world as it is placed.
    pub fn compute(world: &World, query: HeatQuery, progress: &Progress) -> Option<Self> {
        let (map, ids) = (query.corner.map, &world.static_world().program().names.actors);
        let observers = match present(world, map).filter(|(.., is_hostile)| *is_hostile).count() {
            _ if !query.selected.is_empty() => Observers::Selected(
                query.selected.iter().map(|actor| ids.id(*actor).clone()).collect(),
            ),
            0 => Observers::Everyone,
            count => Observers::Hostile(count),
        };
        let cells = vec![Cell::default(); query.size[0] * query.size[1]];
        let DetectionSettings { sound_wall_mult, sound_los_mult, .. } = world.settings().detection;
        let walls_muffle = sound_wall_mult * sound_los_mult < 1.0;
        let mut grid = Self { query, cells, moments: 0, observers, walls_muffle, cycle: None };
        let clock = match grid.query.when {
            When::Now(..) => {
                grid.add_moment(world, &grid.targets(world), |part| progress.report(part))?;
                return Some(grid);
            }
            When::Moment(clock, _) | When::Cycle(clock) => clock,
        };
        let mut simulation = fresh_run(world, map, clock);
        let rounds = grid.watchers(simulation.world()).into_iter();
        let rounds = rounds.filter_map(|(actor, _)| simulation.world().patrol_round(actor));
        let longest = rounds.reduce(|one, other| [one[0].max(other[0]), one[1].max(other[1])]);
        grid.cycle = longest.map(|times| times.map(|time| time.min(LONGEST_CYCLE.ticks())));
        let moments = grid.moments_to_look_at();
        let (mut layout, mut targets) = (None, Vec::new());
        for (done, moment) in moments.iter().enumerate() {
            let report = |part: f32| progress.report((done as f32 + part) / moments.len() as f32);
            play_until(&mut simulation, *moment, || report(0.0))?;
            let world = simulation.world();
            // The light stays the same until a door or a lamp changes.
            if !layout
                .replace(world.static_world().clone())
                .is_some_and(|old| Arc::ptr_eq(&old, world.static_world()))
            {
                targets = grid.targets(world);
            }
            grid.add_moment(world, &targets, report)?;
        }
        Some(grid)
    }

    /// The time until the covered span begins, and its length.
    pub fn span(&self) -> [Ticks; 2] {
        self.cycle.unwrap_or([Ticks::ZERO, WITHOUT_PATROLS.ticks()])
    }

    fn moments_to_look_at(&self) -> Vec<Ticks> {
        if let When::Moment(_, moment) = self.query.when {
            return vec![moment];
        }
        let [start, length] = self.span();
        let count = length.0.div_ceil(INTERVAL.ticks().0).clamp(1, MOST_MOMENTS);
        (0..count).map(|moment| start + Ticks(length.0 * moment / count)).collect()
    }

    fn watchers(&self, world: &World) -> Vec<(ActorIx, DVec2)> {
        let counted = present(world, self.query.corner.map).filter(|(actor, _, is_hostile)| {
            match self.observers {
                Observers::Hostile(_) => *is_hostile,
                Observers::Everyone => true,
                Observers::Selected(_) => self.query.selected.contains(actor),
            }
        });
        counted.map(|(actor, at, _)| (actor, at)).collect()
    }

    /// The player in the middle of each cell. Nobody crosses a map standing still, so its
    /// footsteps count.
    fn targets(&self, world: &World) -> Vec<Target> {
        let (HeatQuery { corner, step, size: [columns, _], runs, sneaks, .. }, player) =
            (&self.query, player(world));
        let target = |cell: usize| {
            let offset = DVec2::new((cell % columns) as f64, (cell / columns) as f64) + 0.5;
            let mut target =
                world.as_target_at(player, Spot { at: corner.at + offset * *step, ..*corner });
            (target.gait, target.sneaking) =
                (if *runs { Gait::Running } else { Gait::Walking }, *sneaks);
            target
        };
        (0..self.cells.len()).map(target).collect()
    }

    fn add_moment(
        &mut self,
        world: &World,
        targets: &[Target],
        report: impl Fn(f32) -> Option<()>,
    ) -> Option<()> {
        let ([columns, rows], watchers) = (self.query.size, self.watchers(world));
        let settings = &world.settings().detection;
        let range = world.static_world().detection_range(self.query.corner.map).0;
        for (row, (cells, targets)) in
            self.cells.chunks_mut(columns).zip(targets.chunks(columns)).enumerate()
        {
            report(row as f32 / rows as f32)?;
            let y = targets[0].spot.at.y;
            let near = Vec::from_iter(watchers.iter().filter(|(_, at)| (at.y - y).abs() <= range));
            for (cell, target) in cells.iter_mut().zip(targets) {
                let mut danger = Danger::Unnoticed;
                for (observer, _) in near
                    .iter()
                    .filter(|(_, at)| at.distance_squared(target.spot.at) <= range * range)
                {
                    danger =
                        danger.max(Danger::of(world.score_target(*observer, target), settings));
                    if danger == Danger::Seen {
                        break;
                    }
                }
                cell.worst = cell.worst.max(danger);
                cell.seen += u32::from(danger == Danger::Seen);
                cell.heard += u32::from(danger == Danger::HeardClearly);
            }
        }
        self.moments += 1;
        Some(())
    }
}
