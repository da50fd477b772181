//! Edits keep a scene's choices and jumps right.

use greenroom_model::definitions::{Action, Next};
use greenroom_model::{Address, Project};
use greenroom_ops::cutscene::Ripple;
use greenroom_ops::scene::SceneOps;
use greenroom_ops::script::CutLines;
use greenroom_ops::{
    ChangeSet, IdSuffixes, PasteSource, Selection, copy, cut, delete, duplicate, paste,
    uses_broken_by_deleting,
};

use crate::support::*;

const HUB_TEXT: &str = r#"Scene(
    cast: [Role(id: "host", actor: "ada"), Role(id: "guest", actor: "ben")],
    phases: [
        Phase(id: "hello", actions: [Dialogue(id: "welcome", role: "host", text: "Welcome.")]),
        Phase(id: "hub", actions: [Choice(id: "menu", role: "guest", seconds: 5, default: "supper.bye", options: [
            Option(id: "ask", text: "Any news?", key: "news_1", when: "times_chosen(ask) < 2", next: Goto("news")),
            Option(id: "buy", text: "Soup, please.", when: "times_chosen(supper.ask) > 0", next: Goto("soup")),
            Option(id: "bye", text: "Goodbye.", next: End),
        ])]),
        Phase(id: "news", actions: [Dialogue(id: "dry", role: "host", text: "The well is dry.")]),
        Phase(id: "more", next: Goto("hub"), actions: [Dialogue(id: "very", role: "host", text: "Very.")]),
        Phase(id: "soup", start_if: "times_chosen(buy) < 3", actions: [Dialogue(id: "here", role: "host", text: "Here.")]),
    ],
)"#;
const HUB: &str = "hub ask>news buy>soup bye>End";

fn hub() -> Project {
    inn_with(&[(SUPPER, HUB_TEXT)])
}

/// A scene's jumps in brief: `hub ask>news bye>End | news>hub`.
fn jumps(project: &Project, file: &str) -> String {
    let arrow = |next: &Next| match next {
        Next::Following => String::new(),
        Next::Goto(phase) => format!(">{phase}"),
        Next::Play(scene) => format!(">Play {scene}"),
        Next::End => ">End".to_owned(),
    };
    let phases = scene_ops(project, file).scene.phases.iter().map(|phase| {
        let options = phase.choice().into_iter().flat_map(|choice| choice.options);
        let options = options
            .map(|it| format!(" {}{}", it.id, it.next.as_ref().map(arrow).unwrap_or_default()));
        format!("{}{}{}", phase.id, arrow(&phase.next), String::from_iter(options))
    });
    Vec::from_iter(phases).join(" | ")
}

/// The edit must give these jumps, and cause no error.
#[track_caller]
fn check(edit: impl Fn(&SceneOps<'_>) -> ChangeSet, phases: &[&str]) -> Project {
    let project = hub();
    let after = apply(&project, &edit(&scene_ops(&project, SUPPER)));
    assert_eq!(jumps(&after, SUPPER), phases.join(" | "));
    assert_eq!(after.problems().find(|problem| problem.is_error()), None);
    after
}

fn duplicating(ids: &[&str]) -> impl Fn(&SceneOps<'_>) -> ChangeSet {
    |ops| {
        duplicate(ops.project, &items(SUPPER, ids), IdSuffixes::None)
            .expect("the items can be copied")
    }
}

fn pasted(project: &Project, selection: &Selection, text: &str) -> Project {
    let source =
        PasteSource { cards_from: project.file(&path(SUPPER)), rows: &CutLines::default() };
    apply(
        project,
        &paste(project, selection, text, &source, IdSuffixes::None).expect("the paste is accepted"),
    )
}

#[test]
fn a_new_choice_has_two_options_that_take_their_ids_from_their_first_words() {
    let project = inn();
    let add = scene_ops(&project, SUPPER).add_action(&cell(1, "guest"), &Action::CHOICE_FORM, None);
    let mut project = apply(&project, &add);
    assert_eq!(jumps(&project, SUPPER), "greet | order option option_2 | pay");
    for (option, text) in [("option_2", "No, thanks."), ("no_thanks", "Never.")] {
        project = apply(&project, &scene_ops(&project, SUPPER).change_option(option, text));
    }
    project =
        apply(&project, &scene_ops(&project, SUPPER).add_option("guest_choice", "Ask for bread"));
    assert_eq!(jumps(&project, SUPPER), "greet | order option no_thanks ask_for_bread | pay");
}

#[test]
fn a_phase_that_is_added_to_a_branch_plays_in_that_branch() {
    check(|ops| ops.add_phase_after("New", 3), &["hello", HUB, "news", "more", "new>hub", "soup"]);
    let moved = "hub ask>news buy>new bye>End";
    check(|ops| ops.add_phase("New", 4), &["hello", moved, "news", "more>hub", "new", "soup"]);
    check(|ops| ops.add_phase("New", 1), &["hello", "new", HUB, "news", "more>hub", "soup"]);
}

#[test]
fn nothing_falls_through_to_a_new_branch() {
    let branch =
        |ops: &SceneOps<'_>| ops.add_branch(&ops.scene.phases[1].choice().unwrap().options[2]);
    // The last phase may be skipped, so the branch cannot come after it.
    let hub = "hub ask>news buy>soup bye>goodbye";
    let after = check(branch, &["hello", hub, "news", "more>hub", "goodbye>End", "soup"]);
    assert_eq!(after.problems().next(), None);
    let project = inn_with(&[(SUPPER, &HUB_TEXT.replace("start_if", "note"))]);
    let after = apply(&project, &branch(&scene_ops(&project, SUPPER)));
    assert!(jumps(&after, SUPPER).ends_with("soup>End | goodbye"));
}

#[test]
fn a_phase_that_is_moved_past_a_branch_still_plays_in_the_same_order() {
    let moved =
        check(|ops| ops.move_phase(4, 3), &["hello", HUB, "news>more", "soup>End", "more>hub"]);
    let back = apply(&moved, &scene_ops(&moved, SUPPER).move_phase(3, 5));
    assert_eq!(jumps(&back, SUPPER), jumps(&hub(), SUPPER));
}

#[test]
fn a_branch_keeps_its_last_jump_when_its_last_phase_is_deleted() {
    let deleting = |id| {
        move |ops: &SceneOps<'_>| delete(ops.project, &items(SUPPER, &[id]), Ripple::Off).unwrap()
    };
    check(deleting("more"), &["hello", HUB, "news>hub", "soup"]);
    check(deleting("guest"), &["hello", HUB, "news", "more>hub", "soup"]);
}

#[test]
fn deleting_what_is_jumped_to_or_asked_about_breaks_its_uses() {
    let broken = |id| uses_broken_by_deleting(&hub(), &items(SUPPER, &[id])).len();
    assert_eq!(["more", "news", "bye", "ask", "menu"].map(broken), [0, 1, 1, 1, 1]);
}

#[test]
fn duplicated_phases_jump_to_one_another_and_ask_about_their_own_options() {
    let copies = "hub_2 ask_2>news_2 buy_2>soup bye_2>End | news_2 | more_2>hub_2";
    let after = apply(&hub(), &duplicating(&["hub", "news", "more"])(&scene_ops(&hub(), SUPPER)));
    assert_eq!(
        jumps(&after, SUPPER),
        ["hello", HUB, "news", "more>hub", copies, "soup"].join(" | ")
    );
    for part in [
        r#"default: "bye_2""#,
        r#"text: "Any news?", when: "times_chosen(ask_2) < 2""#,
        r#"when: "times_chosen(ask_2) > 0""#,
    ] {
        assert_contains(&after, SUPPER, part);
    }
}

#[test]
fn a_duplicated_option_keeps_its_jump_and_a_second_choice_is_refused() {
    let doubled = "hub ask>news ask_2>news buy>soup bye>End";
    check(duplicating(&["ask"]), &["hello", doubled, "news", "more>hub", "soup"]);
    let refusal = duplicate(&hub(), &items(SUPPER, &["menu"]), IdSuffixes::None).unwrap_err();
    assert!(refusal.contains("only one choice"), "{refusal}");
}

#[test]
fn a_phase_in_another_scene_still_asks_about_the_option_that_stayed_behind() {
    let text = copy(&hub(), &items(SUPPER, &["soup"]));
    let after = pasted(&hub(), &Selection::nothing_in(&path(EMPTY)), &text);
    assert_contains(&after, EMPTY, "times_chosen(supper.buy) < 3");
}

#[test]
fn an_option_that_is_cut_and_pasted_keeps_its_id_and_its_uses() {
    let (project, option) = (hub(), items(SUPPER, &["buy"]));
    let text = cut(&project, &option);
    let without = apply(&project, &delete(&project, &option, Ripple::Off).unwrap());
    let after = pasted(&without, &Selection::of(items(SUPPER, &["menu"])), &text);
    assert!(jumps(&after, SUPPER).contains("hub ask>news bye>End buy>soup"));
    assert_eq!(after.problems().next(), None);
}

#[test]
fn a_duplicated_scene_has_choices_of_its_own() {
    let project = inn_with(&[(SUPPER, &HUB_TEXT.replace("next: End", r#"next: Play("supper")"#))]);
    let change = duplicate(&project, &[Address::root(&path(SUPPER))], IdSuffixes::None).unwrap();
    let (after, copy) = (apply(&project, &change), "scenes/supper_copy.ron");
    for part in [r#"default: "supper_copy.bye""#, "(supper_copy.ask)", r#"Play("supper_copy")"#] {
        assert_contains(&after, copy, part);
    }
    assert_eq!(after.problems().next(), None);
}
