//! Generates stealth levels that each have a known unseen route. The benchmark uses this too.
//!
//! The route is made first, at random and with no help from the finder. A guard whose patrol crosses
//! it is then kept only if the route's take still passes. A level is kept only if a player who heads
//! straight for the goal is seen, whether it walks or runs.

use greenroom_director::{Dice, RandomStream};
use greenroom_model::definitions::Take;
use greenroom_model::units::Ticks;
use greenroom_model::{FilePath, Project};
use greenroom_rehearsal::{Run, Setup, TakeRun};

/// The goal of every level.
pub const GOAL: &str = "level.goal";
/// The side of a room, in metres.
const ROOM: f64 = 10.0;

type Point = (f64, f64);

/// A level that is being made.
struct Level {
    random: RandomStream,
    rooms: (u32, u32),
    /// The map's fields, other than its markers and actors.
    scenery: String,
    markers: String,
    guards: String,
    /// The place of the key, if the goal is in a locked vault.
    key: Option<Point>,
    goal: Point,
}

/// A level of so many rooms of 10 by 10 m. With an odd seed, the goal is behind a locked door.
pub fn level(seed: u64, rooms: (u32, u32), guards: usize) -> Project {
    let attempt = |attempt| {
        let mut level = Level::new(Dice::new(seed).with(attempt).stream(), rooms, seed % 2 == 1);
        let detours = [level.point(), level.point()];
        let (known, passed) = level.route(&detours, None)?;
        let direct = [level.route(&[], Some("walk"))?.0, level.route(&[], Some("run"))?.0];
        for guard in 0..guards {
            (0..40).find(|_| level.add_guard(guard, &passed, &known))?;
        }
        let project = level.project();
        direct.iter().all(|take| !passes(&project, take)).then_some(project)
    };
    (0..).find_map(attempt).expect("the attempts go on until one works")
}

/// Whether the player ends at the goal, and is never attacked. A guard attacks when it sees.
pub fn passes(project: &Project, take: &Take) -> bool {
    let mut played = TakeRun::of(project, take, |_, _| {}).expect("the take can be played");
    let player = played.run().program().player.expect("a player");
    while !played.is_over() {
        played.step();
        if played.run().simulation().world().is_fighting(player) {
            return false;
        }
    }
    let has_arrived = played.run().ask(&format!("distance(player, {GOAL}) < 1"));
    played.failures().is_empty() && has_arrived.is_ok_and(|value| value.is_true())
}

impl Level {
    fn new(random: RandomStream, rooms: (u32, u32), is_locked: bool) -> Self {
        let (width, height) = (f64::from(rooms.0) * ROOM, f64::from(rooms.1) * ROOM);
        let [scenery, markers, guards] = [(); 3].map(|()| String::new());
        let goal = (width - 2.0, height - 2.0);
        let mut level = Self { random, rooms, scenery, markers, guards, key: None, goal };
        let mut walls = format!(
            r#"Wall(id: "outer", closed: true, points: [(0, 0), ({width}, 0), ({width}, {height}), (0, {height})]),"#
        );
        let (mut doors, mut lights) = (String::new(), String::new());
        for room in 0..rooms.0 * rooms.1 {
            let (x, y) = (f64::from(room % rooms.0) * ROOM, f64::from(room / rooms.0) * ROOM);
            for (side, (across, down)) in [("west", (0.0, 1.0)), ("north", (1.0, 0.0))] {
                if x * down + y * across > 0.0 && level.chance(0.75) {
                    let at = |metres: f64| (x + across * metres, y + down * metres);
                    walls +=
                        &format!(r#"Wall(id: "{side}{room}", points: {:?}),"#, [at(0.0), at(ROOM)]);
                    if level.chance(0.8) {
                        let (at, width) = (at(level.between(2.0, 8.0)), level.between(1.0, 2.5));
                        doors += &format!(
                            r#"Door(id: "{side}_door{room}", at: {at:?}, width: {width}),"#
                        );
                    }
                }
            }
            let (left, top) = (x + level.between(2.0, 3.5), y + level.between(2.0, 3.5));
            let end = if level.chance(0.5) { (left + 2.5, top) } else { (left, top + 2.5) };
            let (ends, low) = ([(left, top), end], level.chance(0.6));
            walls += &format!(r#"Wall(id: "crates{room}", points: {ends:?}, low: {low}),"#);
            if level.chance(0.5) {
                let at = (x + level.between(1.0, 9.0), y + level.between(1.0, 9.0));
                lights += &format!(r#"Light(id: "lamp{room}", at: {at:?}, radius: 8, level: 70),"#);
            }
        }
        level.markers = format!(r#"Marker(id: "goal", at: {goal:?}),"#);
        let mut triggers = "";
        if is_locked {
            let (left, top, key) = (width - 3.5, height - 3.5, level.point());
            let corners = [(left, height), (left, top), (width, top)];
            walls += &format!(r#"Wall(id: "vault", points: {corners:?}),"#);
            let door = (left, height - 2.0);
            doors += &format!(
                r#"Door(id: "vault_door", at: {door:?}, locked: true, unlock_if: "has_key"),"#
            );
            level.markers += &format!(r#"Marker(id: "key", at: {key:?}),"#);
            triggers = r#"Trigger(id: "take_key", on: Use("level.key"), once: true, run: "has_key = true")"#;
            level.key = Some(key);
        }
        let (interior, light) = (level.chance(0.6), level.between(15.0, 60.0));
        level.scenery = format!(
            "interior: {interior}, light: {light}, walls: [{walls}], doors: [{doors}], lights: [{lights}], triggers: [{triggers}]"
        );
        level
    }

    fn chance(&mut self, share: f64) -> bool {
        self.random.between(0.0, 1.0) < share
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        (self.random.between(low, high) * 10.0).round() / 10.0
    }

    fn point(&mut self) -> Point {
        let (width, height) = (f64::from(self.rooms.0) * ROOM, f64::from(self.rooms.1) * ROOM);
        (self.between(1.0, width - 1.0), self.between(1.0, height - 1.0))
    }

    fn project(&self) -> Project {
        let Self { scenery, markers, guards, .. } = self;
        let map = format!(
            r#"Map({scenery}, markers: [{markers}], actors: [Actor(id: "player", character: "thief", at: (1, 1)), {guards}])"#
        );
        let files = [
            (
                FilePath::PROJECT,
                r#"Project(format: 1, name: "Level", variables: {"has_key": Flag(false)})"#,
            ),
            ("characters/thief.ron", "Character(sneak: 40)"),
            ("characters/guard.ron", "Character(hostile: true)"),
            ("maps/level.ron", &map),
        ];
        let files = files.map(|(path, text)| (FilePath::parse(path).expect(path), text.into()));
        let project = Project::new(files).expect("the format is known");
        assert_eq!(project.problems().find(|problem| problem.is_error()), None);
        project
    }

    /// A take that goes to the goal by way of some points, and the points that it passes. With no
    /// fixed gait, it walks, runs and waits at random. There is none if a wall is in the way.
    fn route(&mut self, detours: &[Point], gait: Option<&str>) -> Option<(Take, Vec<Point>)> {
        let mut legs = Vec::from_iter(detours.iter().map(|at| (*at, None)));
        if let Some(key) = self.key {
            legs.insert(detours.len() / 2, (key, Some("interact(level.key)")));
            legs.push(((self.goal.0 - 2.5, self.goal.1), Some("interact(level.vault_door)")));
        }
        legs.push((self.goal, None));
        let mut run = Run::new(&self.project(), Setup::default()).expect("it links");
        let (player, mut passed) = (run.program().player?, Vec::new());
        run.queue_commands("sneak(player, true)").ok()?;
        for ((x, y), then) in legs {
            let wait = if gait.is_none() { self.between(0.0, 160.0) as u32 } else { 0 };
            (0..=wait).for_each(|_| run.step());
            let gait = gait.unwrap_or(if self.chance(0.5) { "run" } else { "walk" });
            run.queue_commands(&format!("{gait}(player, point({x}, {y}))")).ok()?;
            loop {
                run.step();
                let body = run.simulation().world().body(player)?;
                passed.push(body.spot.at.into());
                if body.obstacle().is_some() {
                    return None;
                } else if !body.has_order() {
                    break;
                }
            }
            run.queue_commands(then.unwrap_or("halt(player)")).ok()?;
        }
        let take = run.to_take(run.simulation().now() + Ticks(20));
        passes(run.project(), &take).then_some((take, passed))
    }

    /// Adds a guard who patrols across the known route, unless that closes the route.
    fn add_guard(&mut self, guard: usize, passed: &[Point], known: &Take) -> bool {
        let before = (self.markers.clone(), self.guards.clone());
        let crossing = *self.random.dice().pick(passed).expect("the route has a length");
        let mut stops = [crossing; 3];
        for stop in [0, 2] {
            let far = self.point();
            let share = (15.0 / ((far.0 - crossing.0).abs() + (far.1 - crossing.1).abs())).min(1.0);
            stops[stop] = (
                crossing.0 + (far.0 - crossing.0) * share,
                crossing.1 + (far.1 - crossing.1) * share,
            );
        }
        for (stop, at) in stops.iter().enumerate() {
            self.markers += &format!(r#"Marker(id: "stop{guard}_{stop}", at: {at:?}),"#);
        }
        let (route, pause) =
            ([0, 1, 2].map(|n| format!("level.stop{guard}_{n}")), self.between(0.0, 5.0));
        self.guards += &format!(
            r#"Actor(id: "guard{guard}", character: "guard", at: {:?},
                routine: [Task(id: "rounds{guard}", package: Patrol(route: {route:?}, pause: {pause}))]),"#,
            stops[0]
        );
        let project = self.project();
        let is_kept = passes(&project, known) && can_patrol(&project, stops);
        if !is_kept {
            (self.markers, self.guards) = before;
        }
        is_kept
    }
}

fn can_patrol(project: &Project, stops: [Point; 3]) -> bool {
    let run = Run::new(project, Setup::default()).expect("it links");
    let world = run.simulation().world();
    let (_, player) = world.player().expect("a player");
    let spot = |at: Point| greenroom_world::Spot { at: at.into(), ..player.spot };
    stops.iter().all(|stop| world.static_world().has_path(player.spot, spot(*stop)))
}
