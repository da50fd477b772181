//! The board's edits.

use greenroom_model::definitions::{Action, Package};
use greenroom_model::ids::{RoleId, without_suffix};
use greenroom_ops::cutscene::Ripple;
use greenroom_ops::scene::SceneOps;
use greenroom_ops::{ChangeSet, IdSuffixes, delete, uses_broken_by_deleting};

use crate::support::*;

const GREET: &str = "greet: host welcome, guest enter..order";
const ORDER: &str = "order: guest soup";
const PAY: &str = "pay: host thanks";

#[track_caller]
fn check(edit: impl Fn(&SceneOps<'_>) -> ChangeSet, phases: &[&str]) {
    let project = inn();
    let after = apply(&project, &edit(&scene_ops(&project, SUPPER)));
    assert_eq!(outline(&after, SUPPER), phases.join(" | "));
}

#[test]
fn a_new_line_is_named_after_its_role_and_its_first_words() {
    for (text, id) in [
        ("More bread, please.", "guest_more_bread"),
        ("Go to the cellar.", "guest_go"),
        ("You're late again.", "guest_late_again"),
    ] {
        let pay = format!("{PAY}, guest {id}");
        check(|ops| ops.add_line(&cell(2, "guest"), text), &[GREET, ORDER, &pay]);
    }
}

#[test]
fn a_line_after_the_last_phase_gets_a_new_phase() {
    check(|ops| ops.add_line(&cell(3, "host"), "Bye."), &[GREET, ORDER, PAY, "bye: host host_bye"]);
}

#[test]
fn only_an_id_that_nobody_chose_gets_a_random_suffix() {
    let project = inn();
    let ops = SceneOps { id_suffixes: IdSuffixes::Random, ..scene_ops(&project, SUPPER) };
    let new_id = |change: ChangeSet| change.select.unwrap().remove(0).path.item.unwrap();
    assert_eq!(new_id(ops.add_phase("Leave", 3)), "leave");
    for (name, stem) in [("", "phase"), ("Pay", "pay_2")] {
        let id = new_id(ops.add_phase(name, 3));
        assert!(id != stem && without_suffix(&id) == stem, "{id}");
    }
}

#[test]
fn an_options_id_is_its_first_words_and_has_a_suffix_only_if_they_are_few_or_repeated() {
    let add = scene_ops(&inn(), SUPPER).add_action(&cell(2, "guest"), &Action::CHOICE_FORM, None);
    let choice = add.select.clone().unwrap().remove(0).path.item.unwrap();
    let mut project = apply(&inn(), &add);
    for (text, stem, has_suffix) in [
        ("What have you lost, then?", "what_have_you_lost", false),
        ("I don't know.", "i_dont_know", false),
        ("I don't know.", "i_dont_know_2", true),
        ("Yes.", "yes", true),
    ] {
        let ops = SceneOps { id_suffixes: IdSuffixes::Random, ..scene_ops(&project, SUPPER) };
        let change = ops.add_option(&choice, text);
        let id = change.select.clone().unwrap().remove(0).path.item.unwrap();
        assert_eq!((without_suffix(&id), id != stem), (stem, has_suffix));
        project = apply(&project, &change);
    }
}

#[test]
fn a_package_that_never_finishes_is_added_in_the_background() {
    let project = inn();
    for (package, name, is_background) in
        [(&Package::TRAVEL_FORM, "Add walk", false), (&Package::STAND_FORM, "Add stand", true)]
    {
        let ops = scene_ops(&project, SUPPER);
        let change = ops.add_action(&cell(2, "guest"), &Action::PACKAGE_FORM, Some(package));
        assert_eq!(change.name, name);
        assert_eq!(contains(&apply(&project, &change), SUPPER, "background: true"), is_background);
    }
}

#[test]
fn a_moved_card_keeps_its_length_and_changes_role_only_where_it_can() {
    let (host, guest) = (RoleId::from("host"), RoleId::from("guest"));
    let card = |id: &str| [id.to_owned()];
    check(
        |ops| ops.move_cards(&card("enter"), 1, (Some(&guest), Some(&host)), None),
        &["greet: host welcome", "order: guest soup, host enter..pay", PAY],
    );
    check(
        |ops| ops.move_cards(&card("soup"), 1, (Some(&guest), None), Some("thanks")),
        &[GREET, "order:", "pay: guest soup, host thanks"],
    );
    check(
        |ops| ops.move_to_new_phase(&ops.scene.phases[0].actions[1], Some(&guest)),
        &["greet: host welcome", ORDER, PAY, "phase: guest enter"],
    );
    let project = inn();
    let shifts = [-5, 5].map(|by| scene_ops(&project, SUPPER).clamp_shift(&card("soup"), by));
    assert_eq!(shifts, [-1, 1]);
}

#[test]
fn a_card_is_stretched_at_either_end() {
    check(|ops| ops.stretch("soup", &(1..=2)), &[GREET, "order: guest soup..pay", PAY]);
    check(
        |ops| ops.stretch("enter", &(1..=1)),
        &["greet: host welcome", "order: guest soup, guest enter", PAY],
    );
}

#[test]
fn a_span_keeps_a_moved_phase_only_while_the_phase_is_next_to_it() {
    check(|ops| ops.move_phase(1, 3), &["greet: host welcome, guest enter", PAY, ORDER]);
    check(
        |ops| ops.move_phase(1, 0),
        &["order: guest soup, guest enter..greet", "greet: host welcome", PAY],
    );
}

#[test]
fn deleting_shortens_spans_and_removes_a_role_with_its_cards() {
    for (id, phases) in [
        ("order", &["greet: host welcome, guest enter", PAY][..]),
        ("greet", &["order: guest soup, guest enter", PAY]),
        ("guest", &["greet: host welcome", "order:", PAY]),
    ] {
        check(|ops| delete(ops.project, &items(SUPPER, &[id]), Ripple::Off).unwrap(), phases);
    }
    let broken = |id| uses_broken_by_deleting(&inn(), &items(SUPPER, &[id])).len();
    assert_eq!([broken("order"), broken("guest")], [0, 2]);
}

#[test]
fn a_role_is_added_and_moved() {
    let project = inn();
    let change = scene_ops(&project, SUPPER).add_role("Old Tom", Some(("actor", "ben")));
    let project = apply(&project, &change);
    let project = apply(&project, &scene_ops(&project, SUPPER).move_role(2, 0));
    assert_contains(
        &project,
        SUPPER,
        r#"cast: [Role(id: "old_tom", name: "Old Tom", actor: "ben")"#,
    );
}

#[test]
fn a_line_is_answered_by_whoever_spoke_before_or_else_by_the_next_role() {
    let cast = SUPPER_TEXT.replace(r#""ben")]"#, r#""ben"), Role(id: "cook")]"#);
    let project = inn_with(&[(SUPPER, &cast)]);
    for (speaker, phase, replier) in
        [("guest", 1, "host"), ("cook", 1, "guest"), ("host", 0, "guest")]
    {
        assert_eq!(
            scene_ops(&project, SUPPER).replier(&speaker.into(), phase),
            Some(replier.into())
        );
    }
}
