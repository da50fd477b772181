//! Doorways, locks and lamps.

use greenroom_model::units::Ticks;
use greenroom_rehearsal::Run;
use greenroom_rehearsal::quest::{QuestConfig, QuestReport};
use greenroom_world::{Gait, Simulation};

use crate::builder::{ProjectBuilder, actor, body, doing};
use crate::quest_support::{rehearse_with, trigger};
use crate::why::assert_says;

const LOCKED: &str = r#"locked: true, unlock_if: "flag""#;
/// The fields of an actor who goes to the safe, and stays there.
const TO_THE_SAFE: &str = r#"routine: [Task(id: "work", package: Stand(at: "keep.safe"))]"#;

/// A map with a vault from (10, -5) to (20, 5), whose doorway is at (10, 0).
fn keep(door: &str, actors: &[(&str, (i32, i32), &str)], more: &str) -> ProjectBuilder {
    let actor = |(id, at, fields): &(&str, (i32, i32), &str)| {
        format!(r#"Actor(id: "{id}", character: "person", at: {at:?}, {fields}),"#)
    };
    let actors = String::from_iter(actors.iter().map(actor));
    let map = format!(
        r#"Map(interior: true, light: 0,
        walls: [Wall(id: "vault", closed: true, points: [(10, -5), (20, -5), (20, 5), (10, 5)]), {more}],
        lights: [Light(id: "lamp", at: (12, 0), radius: 12, level: 100)],
        markers: [Marker(id: "safe", at: (18, 0)), Marker(id: "desk", at: (18, 4)), Marker(id: "hook", at: (0, 4))],
        doors: [Door(id: "gate", at: (10, 0), {door}), Door(id: "hatch", at: (0, -2), to: "hut.mat", locked: true, unlock_if: "n == 5")],
        actors: [{actors}])"#
    );
    ProjectBuilder::empty().file("maps/keep.ron", &map)
}

#[test]
fn an_actor_walks_through_a_doorway_only_while_it_is_unlocked() {
    keep("", &[("ann", (0, 3), TO_THE_SAFE)], "").check(
        "0 ? not locked(keep.gate)
        2 > lock(keep.gate)
        2..30 ? locked(keep.gate) and distance(ann, keep.safe) > 15
        30 > unlock(keep.gate)
        48 ? distance(ann, keep.safe) < 0.6",
    );
}

#[test]
fn a_doorway_opens_both_walls_where_two_rooms_touch() {
    let hall = r#"Wall(id: "hall", closed: true, points: [(10, -8), (10, 8), (-3, 8), (-3, -8)])"#;
    keep("", &[("ann", (0, 3), TO_THE_SAFE)], hall).check("20 ? distance(ann, keep.safe) < 0.6");
}

#[test]
fn steering_stops_at_a_locked_doorway() {
    keep(LOCKED, &[("player", (8, 0), "")], "").check(
        "0 > steer(player, 0, true)
        0..3 ? distance(player, keep.safe) > 8
        3 > unlock(keep.gate)
        ..6 ? distance(player, keep.safe) < 1",
    );
}

#[test]
fn the_player_unlocks_a_door_only_if_its_condition_holds() {
    keep(LOCKED, &[("player", (8, 1), "")], "").check(
        "1 > interact(keep.gate)
        1 door_locked keep.gate
        0..2 ? locked(keep.gate)
        2 > flag = true; interact(keep.gate)
        2 ? not locked(keep.gate)
        3 > interact(keep.gate)
        3 ? not locked(keep.gate) and distance(player, point(8, 1)) == 0",
    );
}

#[test]
fn a_locked_door_to_another_map_lets_nobody_through() {
    keep("", &[("player", (0, 0), "")], "").check(
        "0 > walk(player, hut.bed)
        4 > use_door(player, keep.hatch)
        4 error use_door: the door `keep.hatch` is locked
        0..5 ? in_map(player, keep)
        5 > n = 5; halt(player); interact(keep.hatch)
        5 ? in_map(player, keep)
        6 > interact(keep.hatch)
        6 ? in_map(player, hut)",
    );
}

#[test]
fn sight_and_light_pass_only_an_open_doorway() {
    let actors = [("player", (8, 0), ""), ("ann", (12, 0), "facing: 180"), ("bob", (6, 0), "")];
    keep(LOCKED, &actors, "").check(
        "1 ? score(ann, player) <= 0 and score(bob, player) <= 0
        2 > unlock(keep.gate)
        2 ? score(ann, player) > 20 and score(bob, player) > 20 and lit(keep.lamp)
        3 > set_light(keep.lamp, false)
        3 ? score(ann, player) <= 0 and score(bob, player) <= 0 and not lit(keep.lamp)
        4 > set_light(keep.lamp, true)
        4 ? score(ann, player) > 20",
    );
}

/// Ann has her back to the doorway, and the player is on its other side.
#[test]
fn footsteps_pass_an_open_doorway_and_a_locked_one_muffles_them_as_the_settings_say() {
    let sound = |settings: &str, cue: &str| {
        let run = keep(LOCKED, &[("player", (8, 0), ""), ("ann", (12, 0), "")], "")
            .settings(&format!("detection: ({settings})"))
            .check(&format!("0 > {cue}\n0.1 ? true"));
        let world = run.simulation().world();
        let mut walker = world.player_as_target_at(body(&run, "player").spot);
        walker.gait = Gait::Walking;
        world.score_target(actor(&run, "ann"), &walker).terms.expect("in range").sound
    };
    let (open, shut) = ("unlock(keep.gate)", "unlock(keep.gate); lock(keep.gate)");
    for model in ["model: Oblivion", "model: Edwards"] {
        let (loud, muffled) = (sound(model, open), format!("{model}, sound_wall_mult: 0.25"));
        assert!(loud > 5.0);
        assert_eq!([sound(model, shut), sound(&muffled, open)], [loud; 2]);
        assert_eq!(sound(&muffled, shut), loud / 4.0);
    }
}

#[test]
fn a_can_is_heard_further_through_a_doorway_once_it_is_unlocked() {
    keep(LOCKED, &[("player", (0, 0), ""), ("ann", (18, 0), "")], "").check(
        "0 > throw_decoy(player, point(6, 0))
        2 > unlock(keep.gate); throw_decoy(player, point(6, 0))
        2.5 decoy ann heard",
    );
}

#[test]
fn a_shrunk_actor_does_not_pass_a_locked_door() {
    let far = [("player", (-500, 0), ""), ("ann", (0, 3), TO_THE_SAFE)];
    keep(LOCKED, &far, "").check(
        "2 > walk(ann, keep.desk)
        0..5 ? shrunk(ann) and distance(ann, keep.safe) > 15
        5 > unlock(keep.gate)
        ..30 ? distance(ann, keep.safe) < 0.6",
    );
    let patrol =
        r#"routine: [Task(id: "round", package: Patrol(route: ["keep.safe", "keep.hook"]))]"#;
    keep("", &[("player", (-500, 0), ""), ("ann", (0, 3), patrol)], "").check(
        "2 > lock(keep.gate)
        0..40 ? shrunk(ann) and distance(ann, keep.safe) > 15
        40 > unlock(keep.gate)
        ..60 ? distance(ann, keep.safe) < 0.6",
    );
}

#[test]
fn a_save_and_a_snapshot_keep_locks_and_lamps_but_a_new_run_does_not() {
    let run: Run = keep(LOCKED, &[("ann", (0, 3), TO_THE_SAFE)], "")
        .check("1 > unlock(keep.gate); set_light(keep.lamp, false)\n3 ? not lit(keep.lamp)");
    let (simulation, names) = (run.simulation(), &run.program().names);
    let (door, lamp) =
        (names.doors.find("keep.gate").unwrap(), names.lights.find("keep.lamp").unwrap());
    let state = |simulation: &Simulation| {
        let layout = simulation.world().static_world();
        (layout.is_locked(door), layout.is_lit(lamp))
    };
    let fresh = Simulation::new(
        simulation.world().static_world().clone(),
        0,
        run.setup().clock,
        &mut Vec::new(),
    );
    assert_eq!(state(&fresh), (true, true));
    let saved = serde_json::from_str(&serde_json::to_string(&simulation.save()).unwrap()).unwrap();
    let restored =
        Simulation::restore(fresh.world().static_world().clone(), saved, &mut Default::default())
            .unwrap();
    for mut copy in [restored, simulation.snapshot().restore()] {
        assert_eq!(state(&copy), (false, false));
        while copy.now() < Ticks(500) {
            copy.step([], &mut Vec::new());
        }
        assert!(copy.world().bodies().all(|(_, body)| body.spot.at.x > 17.0));
    }
}

#[test]
fn why_names_the_locked_door_that_holds_up_a_scene() {
    let walk = doing(r#"Package(id: "walk", role: "ann", package: Travel(to: "keep.safe"))"#);
    let builder = keep(LOCKED, &[("ann", (0, 3), "")], "").scene("a", &["ann"], "", &walk);
    let run = builder.preview("a").check("2 ? playing(a)");
    let parts = "no path leads there…Door “Gate” is locked…The player can unlock it if…flag";
    assert_says(run.why().scene("a"), parts);
    assert_says(run.why().actor("ann"), parts);
}

#[test]
fn check_warns_of_a_doorway_that_does_not_work() {
    assert_eq!(keep("", &[], "").problem_codes(), [""; 0]);
    assert_eq!(keep("width: 0.5", &[], "").problem_codes(), ["no_effect"]);
    let loose =
        ProjectBuilder::empty().file("maps/moor.ron", r#"Map(doors: [Door(id: "d", at: (0, 0))])"#);
    assert_eq!(loose.problem_codes(), ["no_effect"]);
    assert_eq!(
        keep(r#"unlock_if: "lit(keep.lam)""#, &[], "").problem_codes(),
        ["missing_reference"]
    );
}

/// The player takes the key at a marker, and wins by using the safe.
fn heist(key: &str) -> QuestReport {
    let triggers = [
        trigger("key", &format!("Use({key:?})"), "", "flag = true"),
        trigger("loot", r#"Use("keep.safe")"#, "", "set_stage(q, 20)"),
    ];
    let triggers = triggers.concat();
    let quest = format!(
        "starts_running: true, stages: [Stage(number: 20, ending: Success)], triggers: [{triggers}]"
    );
    let project = keep(LOCKED, &[("player", (0, 0), "")], "").quest("q", &quest).project();
    rehearse_with(&project, &QuestConfig::default())
}

#[test]
fn a_key_behind_its_own_door_is_a_dead_end() {
    let report = heist("keep.desk");
    assert!(report.is_exhaustive() && report.endings.is_empty());
    let why = report.findings[0].why.to_string();
    assert!(
        why.contains("cannot get to marker “Safe”") && why.contains("Door “Gate” is locked"),
        "{why}"
    );
}

#[test]
fn a_key_in_front_of_its_door_is_sound() {
    let report = heist("keep.hook");
    let cues = report.endings[0].playthrough.take.cues.iter().map(|cue| cue.run.as_str());
    let uses = Vec::from_iter(cues.filter(|run| run.starts_with("interact")));
    assert_eq!(uses, ["interact(keep.hook)", "interact(keep.gate)", "interact(keep.safe)"]);
    assert!(report.is_sound() && report.is_exhaustive(), "{:#?}", report.findings);
}

#[test]
fn a_door_that_locks_for_good_is_a_dead_end() {
    let alarm = trigger(
        "alarm",
        r#"Use("keep.hook")"#,
        "not locked(keep.gate)",
        "lock(keep.gate); flag = false; n = 1",
    );
    let key = trigger("key", r#"Use("keep.hook")"#, "n == 0 and locked(keep.gate)", "flag = true");
    let loot = trigger("loot", r#"Use("keep.safe")"#, "", "set_stage(q, 20)");
    let quest = format!(
        "starts_running: true, stages: [Stage(number: 20, ending: Success)], triggers: [{key}{alarm}{loot}]"
    );
    let project = keep(LOCKED, &[("player", (0, 0), "")], "").quest("q", &quest).project();
    let report = rehearse_with(&project, &QuestConfig::default());
    assert_eq!((report.endings.len(), report.findings.len()), (1, 1), "{:#?}", report.findings);
}
