//! Alert levels, and how they meet scenes.

use crate::builder::{ProjectBuilder, doing};

/// The player's can lands 6 m behind Ann at 1 s.
const CAN: &str = "0.5 > throw_decoy(player, point(-6, 0))";

fn builder() -> ProjectBuilder {
    ProjectBuilder::empty().actor("ann", (0, 0), "").player((-12, 0))
}

#[test]
fn a_level_drops_one_step_after_its_time() {
    builder().check(
        "0 > set_alert(ann, danger)
        0 alert ann danger
        10 alert ann uber_alert
        35 alert ann alert
        50 alert ann light_alert
        56 alert ann disturb
        59 alert ann free
        0..60 ? not searching(ann)",
    );
}

#[test]
fn an_actor_goes_to_look_and_searches_until_it_is_free() {
    builder()
        .actor("ann", (0, 0), r#"routine: [Task(id: "post", package: Stand())]"#)
        .settings("decoy: (find_radius: 0)")
        .check(&format!(
            "{CAN}
        1..2 ? distance(ann, field.origin) == 0 and facing(ann, point(-6, 0))
        4 ? distance(ann, point(-2, 0)) < 0.001
        8..22 ? distance(ann, interest(ann)) <= 0.5
        1..25 ? searching(ann)
        25 ? not searching(ann) and not has_interest(ann) and alert_level(ann) == free
        30 ? distance(ann, field.origin) <= 0.5"
        ));
}

#[test]
fn at_uber_alert_an_actor_runs_to_its_interest() {
    builder().check(&format!(
        "{CAN}\n2 > set_alert(ann, uber_alert)\n3 ? distance(ann, point(-4, 0)) < 0.001"
    ));
}

#[test]
fn a_stimulus_restarts_the_timer_and_never_lowers_the_level() {
    builder().check(&format!(
        "0 > set_alert(ann, danger)\n0 alert ann danger\n{CAN}\n11 alert ann uber_alert"
    ));
}

fn walking_scene(role: &str) -> ProjectBuilder {
    let walk = r#"Package(id: "go", role: "ann", package: Travel(to: "field.east"))"#;
    builder().settings("decoy: (find_radius: 0)").scene("a", &[role], "", &doing(walk)).preview("a")
}

#[test]
fn an_alerted_guard_pauses_his_scene_and_goes_back_to_it() {
    walking_scene("ann").check(&format!(
        "{CAN}
        1 scene_paused a alert
        ..10 ? distance(ann, point(-6, 0)) <= 0.5
        25 scene_resumed a
        41 ? finished(a)"
    ));
}

#[test]
fn a_role_may_end_its_scene_on_an_alert_or_ignore_it() {
    walking_scene("ann, on_alert: End").check(&format!("{CAN}\n1 scene_ended a alert"));
    walking_scene("ann, on_alert: Ignore").check(&format!(
        "{CAN}
        1..9 ? alert_level(ann) == alert and facing(ann, field.east)
        9.55 ? finished(a)
        11 ? distance(ann, field.east) > 1"
    ));
}

#[test]
fn a_bark_is_the_characters_own_with_its_condition_variables_and_translation() {
    let barks = r#"barks: {"bait_heard": [
        Line(id: "no", when: "flag", text: "No."),
        Line(id: "rats", text: "Rats?", seconds: 1, then: [Line(id: "in", text: "In the {word}?", seconds: 2)])]}"#;
    let mut builder = builder()
        .settings("decoy: (find_radius: 0)")
        .character("person", barks)
        .file("text/de.csv", "id,text\nperson.rats,Ratten?\n");
    builder.check(&format!(
        "{CAN}
        1 comment ann bait_heard false Rats? In the salt?
        1..4 ? speaking(ann)
        4 ? not speaking(ann)"
    ));
    builder.setup.options.language = Some("de".into());
    builder.check(&format!("{CAN}\n1 comment ann bait_heard false Ratten? In the salt?"));
}
