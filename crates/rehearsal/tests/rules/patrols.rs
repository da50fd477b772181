//! The stops of a patrol, and a guard who is sent to investigate.

use crate::builder::{ProjectBuilder, doing};

const STOPS: &str =
    r#"route: ["field.east", "field.corner"], pause: 1, stops: [(pause: 5, facing: 180)]"#;

fn patrolling(fields: &str) -> ProjectBuilder {
    let routine = format!(r#"routine: [Task(id: "round", package: Patrol({fields}))]"#);
    ProjectBuilder::empty().actor("ann", (0, 0), &routine)
}

#[test]
fn each_stop_has_its_own_pause_and_facing_near_the_player_and_far() {
    let round = "10..14.4 ? distance(ann, field.east) < 0.6 and facing(ann, field.origin)
        15.5 ? distance(ann, field.east) > 0.6
        24.2..24.9 ? distance(ann, field.corner) < 0.6 and facing(ann, field.corner)
        26.5 ? distance(ann, field.corner) > 1";
    patrolling(STOPS).check(round);
    patrolling(STOPS).player((-500, 0)).check(&format!("{round}\n0..26 ? shrunk(ann)"));
}

#[test]
fn a_patrol_that_does_not_repeat_keeps_only_its_last_stops_own_pause() {
    for (stops, playing, finished) in [("", 9.4, 9.7), ("(pause: 3)", 12.3, 12.7)] {
        let patrol = format!(
            r#"Package(id: "p", role: "ann", package: Patrol(route: ["field.east"], repeat: false, pause: 2, stops: [{stops}]))"#
        );
        let builder = ProjectBuilder::new().scene("a", &["ann"], "", &doing(&patrol));
        builder.preview("a").check(&format!("{playing} ? playing(a)\n{finished} ? finished(a)"));
    }
}

#[test]
fn more_stops_than_markers_are_a_warning() {
    let surplus = patrolling(r#"route: ["field.east"], stops: [(), (pause: 1)]"#);
    assert_eq!(surplus.problem_codes(), ["no_effect"]);
}

#[test]
fn a_guard_investigates_however_far_it_is_and_then_returns() {
    let post = r#"routine: [Task(id: "post", package: Stand(at: "field.origin"))]"#;
    ProjectBuilder::empty().actor("ann", (0, 0), post).check(
        "0 > investigate(ann, point(30, 0))
        0..44 ? searching(ann) and alert_level(ann) == alert
        30..44 ? distance(ann, point(30, 0)) < 0.6
        85 ? distance(ann, field.origin) < 0.6 and not searching(ann)",
    );
}

#[test]
fn a_guard_with_no_way_to_the_place_calms_down() {
    let cell =
        r#"walls: [Wall(id: "cell", closed: true, points: [(8, -2), (12, -2), (12, 2), (8, 2)])]"#;
    ProjectBuilder::new()
        .scenery(cell)
        .check("0 > investigate(ann, field.east)\n1 ? searching(ann)\n25 ? not searching(ann)");
}
