//! Copying, cutting, pasting and duplicating.

use std::collections::HashSet;

use greenroom_model::units::Ticks;
use greenroom_model::{Address, Project};
use greenroom_ops::cutscene::{Ripple, Track};
use greenroom_ops::script::CutLines;
use greenroom_ops::{
    ChangeSet, IdSuffixes, PasteSource, Selection, copy, cut, delete, duplicate, paste,
};

use crate::support::*;

const YARD: &str = "maps/yard.ron";
const YARD_TEXT: &str = r#"Map(
    regions: [Region(id: "pen", points: [(0, 0), (3, 0), (3, 3)])],
    markers: [Marker(id: "post", at: (8, 0)), Marker(id: "well", at: (8, 8))],
    doors: [Door(id: "in", at: (0, 8), to: "inn.table"), Door(id: "hole", at: (4, 8), to: "yard.well")],
    actors: [
        Actor(id: "player", name: "Player", character: "local", at: (0, 4), facing: 90),
        Actor(id: "dog", character: "local", at: (4, 0), routine: [
            Task(id: "heel", when: "not dead(cook)", package: Follow(who: "cook")),
        ]),
        Actor(id: "cook", character: "local", at: (4, 4), routine: [
            // On watch.
            Task(id: "watch", when: "inside(player, yard.pen) and in_map(ada, yard)", package: Patrol(route: ["yard.post", "yard.well"])),
        ]),
    ],
)"#;

/// Pastes text as if it was copied from the supper scene.
fn paste_at(project: &Project, selection: &Selection, text: &str) -> Result<ChangeSet, String> {
    let source =
        PasteSource { cards_from: project.file(&path(SUPPER)), rows: &CutLines::default() };
    paste(project, selection, text, &source, IdSuffixes::None)
}

#[track_caller]
fn pasted_into(project: &Project, file: &str, text: &str) -> Project {
    let change = paste_at(project, &Selection::nothing_in(&path(file)), text);
    apply(project, &change.expect("the paste is accepted"))
}

#[track_caller]
fn duplicated(project: &Project, items: &[Address]) -> Project {
    apply(project, &duplicate(project, items, IdSuffixes::None).expect("the items can be copied"))
}

#[test]
fn a_card_takes_the_role_of_its_cell_and_loses_a_span_that_would_run_backwards() {
    let project = inn();
    let text = copy(&project, &items(SUPPER, &["enter"]));
    for (phase, expected) in [("greet", "host enter_2..order |"), ("pay", "thanks, host enter_2")] {
        let mut selection = Selection::nothing_in(&path(SUPPER));
        selection.cell = Some((Address::item(&path(SUPPER), phase), Some("host".into())));
        let after =
            outline(&apply(&project, &paste_at(&project, &selection, &text).unwrap()), SUPPER);
        assert!(after.contains(expected) && !after.ends_with("..order"), "{after}");
    }
}

#[test]
fn a_card_takes_its_role_and_its_comment_to_another_scene() {
    let after = pasted_into(&inn(), EMPTY, &copy(&inn(), &items(SUPPER, &["welcome"])));
    assert_eq!(outline(&after, EMPTY), "phase: host welcome");
    assert_contains(&after, EMPTY, r#"Role(id: "host", actor: "ada")"#);
    assert_contains(&after, EMPTY, "// Warmly.");
}

#[test]
fn a_line_keeps_its_translation_id_only_if_the_original_is_gone() {
    let (project, soup) = (inn(), items(SUPPER, &["soup"]));
    let text = cut(&project, &soup);
    let without = apply(&project, &delete(&project, &soup, Ripple::Off).unwrap());
    assert_eq!(keyed_lines(&pasted_into(&without, EMPTY, &text), EMPTY), ["supper.soup Soup."]);
    assert_eq!(keyed_lines(&pasted_into(&project, EMPTY, &text), EMPTY), ["empty.soup Soup."]);
    assert!(!contains(&pasted_into(&without, SUPPER, &text), SUPPER, "key"));
}

#[test]
fn an_item_is_refused_where_no_list_takes_it() {
    let text = copy(&inn(), &items(INN, &["table"]));
    let refusal = paste_at(&inn(), &Selection::nothing_in(&path(SUPPER)), &text).unwrap_err();
    assert!(refusal.contains("Marker"), "{refusal}");
}

#[test]
fn a_pasted_camera_move_waits_for_room_and_is_refused_on_a_locked_track() {
    let project = inn();
    let text = copy(&project, &items(TOAST, &["back"]));
    let change = paste_at(&project, &Selection::nothing_in(&path(TOAST)), &text).unwrap();
    let place = |locked| {
        toast_ops(&project, Ripple::Off).place_added_clips(change.clone(), Ticks(10), &locked)
    };
    let after = apply(&project, &place(HashSet::new()).unwrap());
    assert_contains(&after, TOAST, r#"id: "back_2", at_ticks: 160"#);
    assert_contains(&after, TOAST, "duration_ticks: 220");
    assert!(place(HashSet::from([Track::Camera])).is_err());
}

#[test]
fn duplicated_phases_refer_to_one_another() {
    let scene =
        SUPPER_TEXT.replace(r#"id: "order","#, r#"id: "order", start_if: "done(welcome)","#);
    let after = duplicated(&inn_with(&[(SUPPER, &scene)]), &items(SUPPER, &["greet", "order"]));
    assert!(outline(&after, SUPPER).contains("greet_2: host welcome_2, guest enter_2..order_2"));
    assert_contains(&after, SUPPER, r#"id: "order_2", start_if: "done(welcome_2)""#);
}

#[test]
fn a_duplicated_stage_gets_the_next_number() {
    let project = inn_with(&[(QUEST, "Quest(stages: [Stage(number: 10), Stage(number: 25)])")]);
    let after = duplicated(&project, &items(QUEST, &["10"]));
    assert_contains(&after, QUEST, "Stage(number: 10), Stage(number: 30)");
}

#[test]
fn a_duplicated_map_uses_its_own_markers_regions_and_actors() {
    let after = duplicated(&inn_with(&[(YARD, YARD_TEXT)]), &[Address::root(&path(YARD))]);
    for part in [
        r#"route: ["yard_copy.post", "yard_copy.well"]"#,
        r#"when: "inside(player, yard_copy.pen) and in_map(ada, yard_copy)""#,
        r#"when: "not dead(cook_2)", package: Follow(who: "cook_2")"#,
        r#"to: "yard_copy.well""#,
        r#"to: "inn.table""#,
        "// On watch.",
        r#"actors: [Actor(id: "dog_2""#,
    ] {
        assert_contains(&after, "maps/yard_copy.ron", part);
    }
    assert_eq!(texts(&after)[&path(YARD)], YARD_TEXT);
    assert_eq!(after.file(&path("maps/yard_copy.ron")).unwrap().problems().len(), 0);
}

#[test]
fn a_duplicated_scene_or_quest_refers_to_itself() {
    let scene = r#"Scene(phases: [Phase(id: "wait", start_if: "not in_phase(empty.wait)", on_start: "stop_scene(empty); start_scene(supper)")])"#;
    let quest =
        r#"Quest(stages: [Stage(number: 10, on_set: "set_stage(debt, 20)"), Stage(number: 20)])"#;
    let project = inn_with(&[(EMPTY, scene), (QUEST, quest)]);
    for (file, copy, part) in [
        (EMPTY, "scenes/empty_copy.ron", "not in_phase(empty_copy.wait)"),
        (EMPTY, "scenes/empty_copy.ron", "stop_scene(empty_copy); start_scene(supper)"),
        (QUEST, "quests/debt_copy.ron", "set_stage(debt_copy, 20)"),
    ] {
        assert_contains(&duplicated(&project, &[Address::root(&path(file))]), copy, part);
    }
}

#[test]
fn map_items_that_are_copied_together_refer_to_one_another() {
    let (project, both) = (inn_with(&[(YARD, YARD_TEXT)]), items(YARD, &["cook", "post"]));
    let after = duplicated(&project, &both);
    assert_contains(&after, YARD, r#"route: ["yard.post_2", "yard.well"]"#);
    assert_contains(&after, YARD, r#"Marker(id: "post_2", at: (9, 1))"#);
    let after = pasted_into(&project, INN, &copy(&project, &both));
    assert_contains(&after, INN, r#"route: ["inn.post", "yard.well"]"#);
}

#[test]
fn a_copy_of_the_player_is_not_called_player() {
    let project = inn_with(&[(YARD, YARD_TEXT)]);
    let after = pasted_into(&project, INN, &copy(&project, &items(YARD, &["player"])));
    assert_contains(&after, INN, r#"Actor(id: "player_2", character: "local""#);
}
