//! The route finder: what it finds, what it proves, and what it says when there is no route.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};

use greenroom_director::Event;
use greenroom_model::definitions::Take;
use greenroom_model::language::Awareness;
use greenroom_model::{Project, Symbol};
use greenroom_rehearsal::TakeRun;
use greenroom_rehearsal::route::{
    NoRoute, NoRouteReason, Route, RouteConfig, RouteError, RouteReport, StopKind, find_routes,
    find_routes_one_by_one,
};

use crate::builder::ProjectBuilder;
use crate::levels;

/// A bright corridor from the origin to the east marker, with a wall across it at x = 5.
const CORRIDOR: &str =
    r#"Wall(id: "corridor", closed: true, points: [(-1, -1), (11, -1), (11, 1), (-1, 1)]),"#;
const ACROSS: &str = r#"Wall(id: "across", points: [(5, -1), (5, 1)]),"#;
/// A ring of corridors. Its north and south sides both lead from the origin to the corner.
const RING: &str = r#"interior: true, light: 100, walls: [
    Wall(id: "outer", closed: true, points: [(-1, -1), (11, -1), (11, 11), (-1, 11)]),
    Wall(id: "inner", closed: true, points: [(1, 1), (9, 1), (9, 9), (1, 9)])]"#;

/// The player makes no sound, unless a test gives it another character.
fn level(scenery: &str) -> ProjectBuilder {
    ProjectBuilder::empty()
        .character("guard", "hostile: true, view_degrees: 90")
        .character("thief", "sneak: 75")
        .actor("player", (0, 0), r#"character: "thief""#)
        .scenery(scenery)
}

fn guard(facing: u32) -> String {
    format!(r#"character: "guard", facing: {facing}"#)
}

fn config(to: &str, routes: usize) -> RouteConfig {
    RouteConfig { routes, ..RouteConfig::to(to.into()) }
}

fn search(project: &Project, config: &RouteConfig) -> Result<RouteReport, RouteError> {
    find_routes(project, config, &|_| Some(())).expect("it is not cancelled")
}

/// Each route is played again here, and checked without its own expectations too.
#[track_caller]
fn routes(project: &Project, to: &str, most: usize) -> Vec<Route> {
    let report = search(project, &config(to, most)).expect("it can begin");
    let RouteReport::Found(routes) = report else { panic!("{report:#?}") };
    for route in &routes {
        let played = play(project, &route.playthrough.take);
        assert_eq!(played.failures(), []);
        let is_sighting =
            |event: &Event| matches!(event, Event::Awareness { state: Awareness::Seen, .. });
        assert!(!played.run().trace().iter().any(|entry| is_sighting(&entry.event)));
        assert!(
            played.run().ask(&format!("distance(player, {to}) < 0.51")).expect("a flag").is_true()
        );
    }
    routes
}

#[track_caller]
fn no_route(project: &Project, to: &str) -> NoRoute {
    match search(project, &config(to, 1)).expect("it can begin") {
        RouteReport::NotFound(failure) => *failure,
        RouteReport::Found(routes) => panic!("{routes:#?}"),
    }
}

fn play(project: &Project, take: &Take) -> TakeRun {
    let mut played = TakeRun::of(project, take, |_, _| {}).expect("it can be played");
    played.play_to_the_end();
    played
}

fn uses(route: &Route) -> Vec<&str> {
    let used = route.stops.iter().filter_map(|stop| match &stop.kind {
        StopKind::Use(target) => Some(&*target.id),
        StopKind::Wait(_) => None,
    });
    used.collect()
}

fn ids(symbols: &[Symbol]) -> Vec<&str> {
    symbols.iter().map(|symbol| &*symbol.id).collect()
}

/// A map of its own, with these fields, that holds the player.
fn keep(fields: &str, actors: &str) -> Project {
    let map = format!(
        r#"Map(interior: true, {fields}, actors: [Actor(id: "player", character: "thief", at: (0, 0)), {actors}])"#
    );
    ProjectBuilder::empty()
        .character("guard", "hostile: true, view_degrees: 90")
        .character("thief", "sneak: 75")
        .file("maps/keep.ron", &map)
        .project()
}

#[test]
fn both_ways_round_a_ring_are_found_and_a_new_guard_closes_only_one() {
    let found = routes(&level(RING).project(), "field.corner", 6);
    assert_eq!(found.len(), 2);
    assert!(found.iter().all(|route| route.closest_call.is_none()));
    let guarded = level(RING).actor("ann", (10.8, 0), &guard(180)).project();
    let guarded_first = level(RING).actor("ann", (10, 2), &guard(270)).project();
    let fails = |project: &Project| {
        found
            .iter()
            .filter(|route| !play(project, &route.playthrough.take).failures().is_empty())
            .count()
    };
    assert_eq!((fails(&guarded), fails(&guarded_first)), (2, 1));
    let [only] = &routes(&guarded_first, "field.corner", 6)[..] else { panic!("one is left") };
    let call = only.closest_call.as_ref().expect("Ann is in range");
    assert!(&*call.guard.id == "ann" && call.score <= call.seen_above);
}

#[test]
fn a_take_that_a_new_guard_closes_says_who_saw_the_player_and_where() {
    let corridor = || level(&format!("interior: true, light: 100, walls: [{CORRIDOR}]"));
    let route = routes(&corridor().project(), "field.east", 1).remove(0);
    let guarded = corridor().actor("cat", (10, 0), &guard(180));
    let failure = play(&guarded.project(), &route.playthrough.take).failures()[0].to_string();
    assert!(
        failure.ends_with(
            "at 0 s, when fighting(player) is true: Cat sees Player at (0, 0), from 10 m away, and attacks"
        ),
        "{failure}"
    );
}

#[test]
fn the_closest_call_says_how_much_nearer_the_player_would_have_been_seen() {
    // Ann looks at the goal from the east, in a light that is too dim for her to see that far.
    let with_ann_at = |x: f64| {
        let hall =
            r#"Wall(id: "hall", closed: true, points: [(-1, -1), (30, -1), (30, 1), (-1, 1)])"#;
        let scenery = format!("interior: true, light: 60, walls: [{hall}]");
        level(&scenery).actor("ann", (x, 0), &guard(180)).project()
    };
    let project = with_ann_at(22.0);
    let route = routes(&project, "field.east", 1).remove(0);
    let call = route.closest_call.as_ref().expect("Ann is in range");
    let spare = call.metres_to_spare.expect("she would see a nearer player");
    assert!(call.is_in_sight && call.score < call.seen_above && spare > 1.0, "{call:?}");
    let risk = route.risk(&project);
    assert!(risk.contains("in sight") && risk.contains("from Ann, and would be seen"), "{risk}");
    let passes = |x| play(&with_ann_at(x), &route.playthrough.take).failures().is_empty();
    assert!(passes(22.0 - spare + 0.3) && !passes(22.0 - spare - 0.3), "{call:?}");
}

#[test]
fn each_route_is_reported_as_soon_as_it_is_proved() {
    let (project, config) = (level(RING).project(), config("field.corner", 6));
    let (calls, reports) = (AtomicUsize::new(0), RefCell::new(Vec::new()));
    let progress = |_| Some(_ = calls.fetch_add(1, Ordering::Relaxed));
    let on_route = |routes| reports.borrow_mut().push((calls.load(Ordering::Relaxed), routes));
    let report = find_routes_one_by_one(&project, &config, &progress, &on_route);
    let [(first, one), (second, both)] = &reports.take()[..] else { panic!("two routes") };
    assert!(first < second && one.len() == 1 && both.contains(&one[0]));
    assert_eq!(report, Some(Ok(RouteReport::Found(both.clone()))));
}

/// A corridor with a bend. Ann looks along the part that holds the goal.
fn bend(ann: &str) -> Project {
    keep(
        r#"light: 100, markers: [Marker(id: "goal", at: (2, 3)), Marker(id: "post", at: (2, 4.5)), Marker(id: "away", at: (2, 9))],
        walls: [Wall(id: "bend", closed: true, points: [(-0.5, -0.5), (2.5, -0.5), (2.5, 10), (1.5, 10), (1.5, 0.5), (-0.5, 0.5)])]"#,
        &format!(
            r#"Actor(id: "ann", character: "guard", at: (2, 4.5), facing: 270, {ann}), Actor(id: "bob", character: "guard", at: (9, 9))"#
        ),
    )
}

#[test]
fn a_goal_that_is_always_watched_is_given_up_sooner_unless_the_search_is_thorough() {
    let turns = |is_thorough| {
        let (calls, config) = (AtomicUsize::new(0), config("keep.goal", 1));
        let progress = |_| Some(_ = calls.fetch_add(1, Ordering::Relaxed));
        let report = find_routes(&bend(""), &RouteConfig { is_thorough, ..config }, &progress);
        let Some(Ok(RouteReport::NotFound(failure))) = report else { panic!("{report:?}") };
        assert!(failure.explanation[0].contains("every way to it is watched"), "{failure:?}");
        calls.into_inner()
    };
    assert!(turns(false) < turns(true));
}

#[test]
fn the_player_outwaits_a_guard_who_watches_the_goal_for_two_minutes() {
    let rounds = r#"routine: [Task(id: "rounds", package: Patrol(route: ["keep.post", "keep.away"], pause: 120))]"#;
    assert!(routes(&bend(rounds), "keep.goal", 1)[0].time.seconds().0 > 120.0);
}

#[test]
fn a_search_reports_the_projects_errors_but_not_its_own_misses() {
    let explanation = |on_use: &str| {
        let triggers = format!(
            r#"triggers: [Trigger(id: "take", on: Use("keep.key"), run: "flag = true; {on_use}")]"#
        );
        let ann = r#"Actor(id: "ann", character: "guard", at: (10.8, 0), facing: 180)"#;
        // The key is barely within reach at the start, so some players step away as they use it.
        let hall = LOCKED.replace("(-8, 0)", "(-2.9, 0)");
        let project = keep(&format!("light: 100, {hall}, {triggers}"), ann);
        no_route(&project, "keep.goal").explanation.join(" ")
    };
    let (sound, faulty) = (explanation("n = 1"), explanation("n = 1 / n"));
    assert!(sound.contains("blocked by Ann") && !sound.contains("error"), "{sound}");
    assert!(faulty.contains("ended in an error"), "{faulty}");
}

#[test]
fn a_take_fails_if_a_new_wall_keeps_the_player_from_arriving() {
    let route =
        routes(&level(&format!("walls: [{CORRIDOR}]")).project(), "field.east", 1).remove(0);
    let walled = level(&format!("walls: [{CORRIDOR} {ACROSS}]")).project();
    let failures = play(&walled, &route.playthrough.take).failures();
    assert!(failures[0].to_string().contains("distance(player, field.east) < 1"), "{failures:?}");
}

#[test]
fn the_player_waits_until_a_guard_has_turned_away() {
    let project = keep(
        r#"light: 100, markers: [Marker(id: "goal", at: (10, 0)), Marker(id: "post", at: (5, 4)), Marker(id: "away", at: (5, 9))],
        walls: [Wall(id: "hall", closed: true, points: [(-1, -1), (11, -1), (11, 1), (6, 1), (6, 10), (4, 10), (4, 1), (-1, 1)])]"#,
        r#"Actor(id: "ann", character: "guard", at: (5, 4), facing: 270, routine: [Task(id: "rounds",
            package: Patrol(route: ["keep.post", "keep.away"], pause: 20))])"#,
    );
    let route = routes(&project, "keep.goal", 1).remove(0);
    assert!((20.0..25.0).contains(&route.time.seconds().0), "{}", route.summary());
    assert!(route.stops.iter().any(|stop| matches!(stop.kind, StopKind::Wait(_))));
}

#[test]
fn a_route_may_be_heard_by_a_guard_who_then_stops_and_turns() {
    let project = level(&format!("interior: true, light: 100, walls: [{CORRIDOR}]"))
        .character("thief", "sneak: 40")
        .actor("ann", (5, 2), &guard(90))
        .project();
    assert_eq!(ids(&routes(&project, "field.east", 1)[0].noticed_by), ["ann"]);
}

const LOCKED: &str = r#"walls: [Wall(id: "hall", closed: true, points: [(-9, -1), (11, -1), (11, 1), (-9, 1)]),
        Wall(id: "across", points: [(5, -1), (5, 1)])],
    doors: [Door(id: "gate", at: (5, 0), locked: true, unlock_if: "flag")],
    markers: [Marker(id: "goal", at: (10, 0)), Marker(id: "key", at: (-8, 0)), Marker(id: "purse", at: (-4, 0))]"#;

#[test]
fn the_player_fetches_the_key_and_leaves_the_loot() {
    let triggers = r#"triggers: [Trigger(id: "loot", on: Use("keep.purse"), run: "n = n + 1"),
        Trigger(id: "take", on: Use("keep.key"), once: true, run: "flag = true")]"#;
    let found = routes(&keep(&format!("{LOCKED}, {triggers}"), ""), "keep.goal", 6);
    assert_eq!(Vec::from_iter(found.iter().map(uses)), [["keep.key", "keep.gate"]]);
}

#[test]
fn a_plate_in_the_floor_may_open_the_way() {
    let plate = r#"regions: [Region(id: "plate", points: [(-7, -1), (-6, -1), (-6, 1), (-7, 1)])],
        triggers: [Trigger(id: "press", on: Enter("keep.plate"), run: "unlock(keep.gate)")]"#;
    assert!(
        routes(&keep(&format!("{LOCKED}, {plate}"), ""), "keep.goal", 1)[0].trail.metres() > 20.0
    );
}

#[test]
fn a_door_with_no_key_walls_the_goal_off() {
    let failure = no_route(&keep(LOCKED, ""), "keep.goal");
    assert_eq!(
        (failure.reason, ids(&failure.locked_doors)),
        (NoRouteReason::WalledOff, vec!["keep.gate"])
    );
    assert!((4.0..5.0).contains(&failure.furthest.at.x), "{failure:?}");
}

#[test]
fn the_player_puts_out_a_lamp_that_it_could_not_pass() {
    let project = keep(
        &format!(
            r#"light: 0, walls: [{CORRIDOR}], lights: [Light(id: "lamp", at: (7, 0), radius: 6, level: 100)],
            markers: [Marker(id: "goal", at: (8, 0)), Marker(id: "switch", at: (-0.5, 0))],
            triggers: [Trigger(id: "flip", on: Use("keep.switch"), run: "set_light(keep.lamp, not lit(keep.lamp))")]"#
        ),
        r#"Actor(id: "ann", character: "guard", at: (10.5, 0), facing: 180)"#,
    );
    assert_eq!(uses(&routes(&project, "keep.goal", 1)[0]), ["keep.switch"]);
}

#[test]
fn a_route_leads_through_a_door_to_another_map() {
    let route = routes(&level("").project(), "hut.bed", 1).remove(0);
    assert_eq!((uses(&route), route.trail.stretches.len()), (vec!["field.way_in"], 2));
}

#[test]
fn a_search_that_gives_up_names_the_guard_in_the_way() {
    let project = bend("");
    let failure = no_route(&project, "keep.goal");
    assert_eq!((failure.reason, ids(&failure.blockers)), (NoRouteReason::GaveUp, vec!["ann"]));
    assert!(failure.furthest.at.x > 0.5 && failure.furthest.at.y < 2.5, "{failure:?}");
    let (_, attempt) = failure.best_attempt.expect("the player can move");
    assert!(
        !play(&project, &attempt.take).run().ask("fighting(player)").expect("a flag").is_true()
    );
}

#[test]
fn a_player_who_is_seen_at_the_start_is_told_so() {
    let failure =
        no_route(&level(RING).actor("ann", (3, 0), &guard(180)).project(), "field.corner");
    assert_eq!(ids(&failure.blockers), ["ann"]);
    assert!(failure.explanation[0].contains("seen at the start"));
}

#[test]
fn a_search_needs_a_player_and_a_marker() {
    let error = |project: Project, to| search(&project, &config(to, 1)).expect_err("an error");
    assert_eq!(error(ProjectBuilder::new().project(), "field.east"), RouteError::NoPlayer);
    assert!(error(level("").project(), "field.eats").to_string().contains("`field.east`"));
}

#[test]
fn a_search_can_be_cancelled_at_any_point() {
    let (project, calls) = (level(RING).project(), AtomicUsize::new(0));
    let until = |last| {
        calls.store(0, Ordering::Relaxed);
        let progress = |_| (calls.fetch_add(1, Ordering::Relaxed) < last).then_some(());
        find_routes(&project, &config("field.corner", 1), &progress)
    };
    assert!(until(usize::MAX).is_some());
    for last in 0..calls.load(Ordering::Relaxed) {
        assert_eq!(until(last), None);
    }
}

#[test]
fn generated_levels_are_solved_alike_on_any_number_of_threads() {
    for seed in 0..2 {
        let project = levels::level(seed, (3, 2), 3);
        let on = |threads| {
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads");
            pool.install(|| routes(&project, levels::GOAL, 1))
        };
        let found = on(3);
        assert!(levels::passes(&project, &found[0].playthrough.take));
        assert!(seed > 0 || on(1) == found);
    }
}
