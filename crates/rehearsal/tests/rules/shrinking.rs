//! Actors who are far from the player.

use crate::builder::{ProjectBuilder, actor, body, doing, timed};

fn far_off(tasks: &str) -> ProjectBuilder {
    ProjectBuilder::empty().player((-100, 0)).actor("ann", (3, 3), &format!("routine: [{tasks}]"))
}

fn task(id: &str, fields: &str, package: &str) -> String {
    format!(r#"Task(id: "{id}", {fields} package: {package}),"#)
}

const AT_EAST: &str = r#"Stand(at: "field.east")"#;
const AT_CORNER: &str = r#"Stand(at: "field.corner")"#;

#[test]
fn there_are_two_distances_and_other_maps_are_far() {
    ProjectBuilder::empty().player((45, 0)).actor("ann", (0, 0), "").check(
        "1 > teleport(player, point(45.1, 0))
        1 shrunk ann
        2 > teleport(player, point(40, 0))
        3 > teleport(player, point(39.9, 0))
        3 unshrunk ann
        4 > teleport(player, point(44, 0))
        5 > teleport(player, hut.mat)
        5 shrunk ann",
    );
}

#[test]
fn with_no_player_nobody_shrinks_until_one_is_spawned() {
    ProjectBuilder::new()
        .scene("a", &[], r#"on_begin: "spawn(person, field.far, player); spawn(person, field.east, dan)""#, &doing(""))
        .check("0..1 ? not shrunk(ann)\n1 > start_scene(a)\n1 ? shrunk(ann) and shrunk(dan) and not shrunk(player)");
}

#[test]
fn a_shrunk_actor_keeps_its_visuals_for_a_while() {
    let builder = ProjectBuilder::new().player((1, 1)).actor("dan", (99, 0), "");
    let has_visuals = |id, time| {
        let run = builder.check(&format!("1 > teleport(player, hut.mat)\n{time} ? shrunk({id})"));
        run.simulation().world().has_visuals(body(&run, id))
    };
    assert!(has_visuals("ann", 5.95) && !has_visuals("ann", 6.0) && !has_visuals("dan", 0.0));
}

#[test]
fn a_shrunk_actor_is_where_its_task_points_from_the_start() {
    let cases = [
        (AT_EAST, "field.east"),
        (r#"Travel(to: "hut.bed")"#, "hut.bed"),
        (r#"Escort(who: "player", to: "field.east")"#, "field.east"),
        (r#"Sandbox(at: "field.east", radius: 9)"#, "field.east"),
        ("Sandbox(radius: 9)", "point(3, 3)"),
        ("Wait(seconds: 1)", "point(3, 3)"),
    ];
    for (package, place) in cases {
        far_off(&task("t", "", package))
            .check(&format!("0..3 ? shrunk(ann) and distance(ann, {place}) == 0"));
    }
    far_off(&task("t", "", "Sleep()")).check("0 ? asleep(ann)");
}

#[test]
fn a_shrunk_follower_is_wherever_its_leader_is_even_in_a_ring() {
    let follow = |id: &str, who: &str| task(id, "", &format!(r#"Follow(who: "{who}")"#));
    far_off(&follow("a", "bob"))
        .actor("bob", (9, 9), &format!("routine: [{}]", follow("b", "ann")))
        .check(
            "1 > teleport(bob, hut.bed)
        1 ? distance(ann, hut.bed) == 0
        2 > kill(ann); teleport(bob, field.east)
        2 ? in_map(ann, hut)",
        );
}

#[test]
fn a_shrunk_actors_task_is_chosen_again_when_its_hours_begin_or_end() {
    let tasks = task("work", r#"hours: ("09:00", "24:00"),"#, AT_EAST)
        + task("rest", "", AT_CORNER).as_str();
    let run = far_off(&tasks).settings("clock: (speed: 3600)").check(
        "0..1 ? distance(ann, field.corner) == 0
        1..16 ? distance(ann, field.east) == 0
        16 ? distance(ann, field.corner) == 0
        17 > set_clock(12)
        17 ? distance(ann, field.east) == 0
        18 > set_clock(3)
        18 ? distance(ann, field.corner) == 0",
    );
    assert_eq!(run.simulation().world().task(actor(&run, "ann")).map(|id| &**id), Some("rest"));
}

#[test]
fn a_shrunk_actors_task_is_chosen_again_when_its_condition_changes() {
    let builder = |when: &str| {
        far_off(
            &(task("work", &format!(r#"when: "{when}","#), AT_EAST)
                + task("rest", "", AT_CORNER).as_str()),
        )
        .quest("q", "stages: [Stage(number: 1)]")
        .scene("a", &[], "", &[timed("one", 0.5), timed("two", 9.0)])
    };
    let changes = [
        ("flag", "2 > flag = true"),
        ("stage(q) == 1", "2 > set_stage(q, 1)"),
        ("done(a.one_timer)", "1.5 > start_scene(a)"),
    ];
    for (when, cue) in changes {
        builder(when).check(&format!(
            "{cue}\n0..2 ? distance(ann, field.corner) == 0\n2 ? distance(ann, field.east) == 0"
        ));
    }
}

#[test]
fn a_spawned_actors_routine_goes_on_too() {
    let tasks = task("work", r#"when: "flag","#, AT_EAST);
    far_off("")
        .character("farmer", &format!("routine: [{tasks}]"))
        .scene("a", &[], r#"on_begin: "spawn(farmer, field.corner, dan)""#, &doing(""))
        .check("0 > start_scene(a)\n1 > flag = true\n0..7 ? distance(dan, field.corner) == 0\n8 ? shrunk(dan) and distance(dan, field.east) == 0");
}

#[test]
fn a_new_task_ends_its_stay_where_a_command_put_it() {
    let builder = far_off(
        &(task("work", r#"when: "n > 1","#, AT_EAST) + task("rest", "", AT_CORNER).as_str()),
    );
    for command in ["teleport", "walk", "run"] {
        builder.check(&format!(
            "1 > {command}(ann, hut.bed)
            2 > n = 1
            1..12 ? distance(ann, hut.bed) == 0
            12 > n = 2
            12 ? distance(ann, field.east) == 0"
        ));
        builder.check(&format!("1 > {command}(ann, hut.bed)\n2 > n = 2\n1..12 ? in_map(ann, hut)"));
    }
    builder.check("1 > walk(ann, player)\n1 unshrunk ann");
}

#[test]
fn the_dead_and_the_disabled_stay_put() {
    let builder = far_off(&task("work", r#"when: "flag","#, AT_EAST));
    builder.check("0 > kill(ann); flag = true\n1 ? dead(ann) and distance(ann, point(3, 3)) == 0");
    builder.check(
        "0 > disable(ann); flag = true
        0..1 ? distance(ann, point(3, 3)) == 0
        1 > enable(ann)
        1 ? distance(ann, field.east) == 0",
    );
}

#[test]
fn an_actor_in_a_scene_is_never_shrunk() {
    let walk = r#"Package(id: "go", role: "ann", package: Travel(to: "field.east"))"#;
    far_off(&task("rest", "", AT_CORNER)).scene("a", &["ann"], "", &doing(walk)).check(
        "1 > start_scene(a)
        1 unshrunk ann
        6 ? distance(ann, point(10, 5)) < 0.001
        10.4 ? playing(a)
        10.6 ? shrunk(ann) and distance(ann, field.east) <= 0.5
        20 ? distance(ann, field.corner) == 0",
    );
}

/// Diego walks home, 200 m, from beside the player.
fn race() -> ProjectBuilder {
    let home = task("home", "", r#"Travel(to: "field.far")"#);
    ProjectBuilder::empty().player((0, 1)).actor("diego", (0, 0), &format!("routine: [{home}]"))
}

#[test]
fn diego_gets_home_before_a_player_who_runs() {
    race().check(
        "0 > run(player, field.far)
        16 ? shrunk(diego) and distance(diego, field.far) == 0 and distance(player, field.far) > 100
        50 ? not shrunk(diego) and distance(player, diego) <= 0.5",
    );
}

#[test]
fn a_player_who_keeps_diego_in_range_and_then_runs_is_first() {
    race().check(
        "0 > walk(player, field.far)
        180 > run(player, field.far)
        186 ? distance(player, field.far) <= 0.5 and distance(diego, field.far) > 10
        no shrunk",
    );
}

#[test]
fn clones_share_a_shrunk_actor_until_it_is_written() {
    let before = far_off(&task("rest", "", AT_CORNER)).check("1 ? shrunk(ann)");
    let mut after = before.clone();
    (0..100).for_each(|_| after.step());
    assert!(std::ptr::eq(body(&before, "ann"), body(&after, "ann")));
    after.queue_commands("kill(ann)").unwrap();
    after.step();
    assert!(body(&after, "ann").dead && !body(&before, "ann").dead);
}
