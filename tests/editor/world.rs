use egui::{Key, Modifiers, pos2, vec2};

use crate::designer::Designer;
use crate::ground::{Ground, holds, new_project, set_number, wait_for};
use crate::stealth;

#[test]
fn a_designer_draws_a_room_and_slips_past_its_guard() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, _) = stealth::draw_a_guarded_room(home.path());
    let drawn = designer.text_of("maps/square.ron");
    assert!(
        drawn.contains(r#"Actor(id: "sentry", character: "guard", at: (17.5, 13), facing: 180)"#),
        "{drawn}"
    );
    stealth::slip_past_the_guard(&mut designer, |_, _| {});
    assert_eq!(designer.text_of("maps/square.ron"), drawn, "play never alters the project");
}

#[test]
fn held_keys_steer_the_player_and_a_menu_talks() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, _) = new_project(home.path());
    designer.press_with(Modifiers::COMMAND, Key::B);
    designer.harness.key_down(Key::W);
    designer.wait(3.0);
    designer.harness.key_up(Key::W);
    designer.wait(2.0);
    assert!(holds(&designer, "distance(player, point(2, 9.8)) < 0.2"));
    designer
        .drag(designer.rect("Actor Ben").center(), Ground::of_the_square(&designer).at(3.0, 11.0));
    designer.right_click("Actor Ben");
    designer.click("Talk to Ben");
    assert!(
        designer.sees("Stop talking to Ben (E)")
            && holds(&designer, "distance(ben, point(3, 11)) < 0.1")
    );
    designer.right_click("Actor Ben");
    designer.click("Kill Ben");
    assert!(holds(&designer, "dead(ben)") && !designer.sees("Stop talking to Ben (E)"));
}

#[test]
fn the_heat_map_says_how_the_player_would_fare_under_the_pointer() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, _) = new_project(home.path());
    designer.click("Heat map");
    designer.press(Key::Period);
    designer.click("Actor Ben");
    designer.send(egui::Event::Zoom(0.5));
    let ground = Ground::of_the_square(&designer);
    for (x, y, state) in [(7.0, 11.0, "here: seen"), (26.0, 4.0, "here: heard faintly")] {
        designer.harness.hover_at(ground.at(x, y));
        designer.wait_until(|designer| designer.sees(state));
    }
    assert!(designer.sees("Ben → Player") && designer.sees("Base −25"));
}

#[test]
fn every_tour_of_the_demo_starts_with_one_click() {
    let mut designer = Designer::with_the_demo();
    for (tour, sign) in [
        ("A village that chats", "Actor Old Corm"),
        ("A camp to sneak through", "Actor Grim"),
        ("A beast", "Actor The lurker"),
        ("A dog", "Actor Snarl"),
        ("Deer", "Actor Stag"),
        ("A long road", "Actor Jory"),
    ] {
        designer.click(&format!("See: {tour}"));
        assert!(
            designer.sees(sign) && designer.sees("Actor Player") && designer.sees("Sneak (C)"),
            "{tour}"
        );
        designer.click("Stop");
    }
    designer.click("See: A written scene");
    assert!(
        designer.sees("“Hold there. Nobody crosses for free.”")
            && designer.sees("Phase 1: Approach")
    );
}

#[test]
fn a_door_takes_the_view_along_and_those_left_behind_shrink() {
    let mut designer = Designer::with_the_demo();
    designer.press_with(Modifiers::COMMAND, Key::B);
    let ground = Ground::between(
        &designer,
        [("Actor Player", vec2(4.0, 20.0)), ("Actor Osk", vec2(16.0, 20.0))],
    );
    designer.click_at(ground.at(1.5, 20.5));
    wait_for(&mut designer, "Go through Long road (E)", 4.0);
    designer.press(Key::E);
    assert!(
        designer.sees("Map of The long road")
            && holds(&designer, "shrunk(osk) and not shrunk(jory)")
    );
}

#[test]
fn a_routine_is_laid_out_on_the_strip_and_follows_the_clock() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, _) = new_project(home.path());
    designer.click("Actor Ada");
    designer.click("Day");
    let row = designer.rect("Free hours of Ada").shrink2(vec2(14.0, 0.0));
    let hour = |hour: f32, y: f32| pos2(egui::lerp(row.x_range(), hour / 24.0), y);
    designer.drag(hour(18.0, row.center().y), hour(22.0, row.center().y));
    let hours = |designer: &Designer, hours: &str| {
        designer.text_of("maps/square.ron").contains(&format!("hours: {hours}, package: Stand()"))
    };
    assert!(hours(&designer, r#"("18:00", "22:00")"#));

    let task = designer.rect("Task: Stands on the spot").center();
    designer.drag(task, hour(23.0, task.y));
    assert!(hours(&designer, r#"("21:00", "01:00")"#));
    designer.drag(designer.rect("End of task: Stands on the spot").center(), hour(6.0, task.y));
    assert!(hours(&designer, r#"("21:00", "06:00")"#));

    let clock = designer.rect("Clock at 08:00").center().y;
    designer.drag(hour(8.0, clock), hour(12.0, clock));
    designer.press(Key::Period);
    assert!(holds(&designer, "hour() == 12"));
    designer.drag(hour(12.0, clock), hour(22.5, clock));
    assert!(holds(&designer, "hour() == 22.5"));
}

#[test]
fn the_settings_page_changes_a_number_and_takes_it_back_to_its_default() {
    let mut designer = Designer::with_the_demo();
    let before = designer.text_of("greenroom.ron");
    designer.press_with(Modifiers::COMMAND, Key::Comma);
    designer.click("Filter the settings");
    designer.enter("fSneakBaseValue");
    assert!(designer.sees("Oblivion: fSneakBaseValue") && designer.sees("-25 points"));
    set_number(&mut designer, "Detection: Base", "-30");
    assert!(designer.text_of("greenroom.ron").contains("detection: (base: -30),"));
    designer.click("Reset Detection: Base");
    assert_eq!(designer.text_of("greenroom.ron"), before);
}

#[test]
fn dragging_an_actor_in_a_run_says_that_it_changes_only_the_run() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, _) = new_project(home.path());
    designer.press(Key::Period);
    let (before, to) = (designer.texts(), Ground::of_the_square(&designer).at(3.0, 11.0));
    designer.carry(designer.rect("Actor Ben").center(), to);
    designer.find("Moves Ben in this run only");
    designer.button(to, egui::PointerButton::Primary, false);
    designer.settle();
    designer.find("That changes only this run. To change the project, stop the run first.");
    assert_eq!(designer.texts(), before);
}

#[test]
fn the_tour_of_the_quest_starts_beside_its_giver_with_the_flow_graph_in_sight() {
    let mut designer = Designer::with_the_demo();
    designer.click("See: A quest to play");
    wait_for(&mut designer, "E: Talk to Yara", 1.0);
    designer.press(Key::E);
    wait_for(&mut designer, "1. What have you lost?", 5.0);
    assert!(designer.sees("Play the quest") && holds(&designer, "running(keepsake)"));
}
