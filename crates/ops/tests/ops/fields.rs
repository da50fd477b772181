//! Edits of single fields, new files, changes of id, and search and replace.

use greenroom_model::definitions::{Ends, Package, TriggerEvent};
use greenroom_model::document::Value;
use greenroom_model::schema::Describe;
use greenroom_model::{Address, FileKind, Project, Scope};
use greenroom_ops::search::{Query, replace};
use greenroom_ops::{ChangeSet, change_id, convert_to_form, new_file, set_field, unused_file_path};

use crate::support::*;

fn set(project: &Project, at: &Address, value: Value) -> Project {
    apply(project, &ChangeSet::new("Set", set_field(project, at, Some(value))))
}

#[test]
fn a_role_has_an_actor_or_an_alias_but_not_both() {
    let host = Address::item(&path(SUPPER), "host");
    let project = set(&inn(), &host.field("alias"), "payer".into());
    assert_contains(&project, SUPPER, r#"Role(id: "host", alias: "payer")"#);
    let project = set(&project, &host.field("actor"), "ben".into());
    assert_contains(&project, SUPPER, r#"Role(id: "host", actor: "ben")"#);
}

#[test]
fn an_action_is_in_the_background_while_its_package_never_finishes() {
    let package = Address::item(&path(SUPPER), "enter").field("package");
    let patrol = Value::record("Patrol", [("route", Value::List(vec!["inn.table".into()]))]);
    let endless = set(&inn(), &package, patrol);
    let once = set(&endless, &package.field("repeat"), false.into());
    assert_eq!(
        [endless, once].map(|project| contains(&project, SUPPER, "background: true")),
        [true, false]
    );
}

#[test]
fn another_variant_keeps_the_values_that_fit_it() {
    let project = inn();
    let when = Value::Tuple("When".into(), vec!["gold > 5".into()]);
    let travel = Value::record("Travel", [("to", "inn.table".into()), ("run", true.into())]);
    let convert =
        |old, shape, form| convert_to_form(Some(old), shape, form, &Scope::global(&project));
    assert_eq!(convert(&when, Ends::shape(), &Ends::ACTIONS_DONE_OR_FORM).items(), when.items());
    let package = Package::shape();
    assert_eq!(convert(&travel, package, &Package::ESCORT_FORM).field("to"), travel.field("to"));
    assert_eq!(convert(&travel, package, &Package::PATROL_FORM).field("to"), None);
    let enter = Value::Tuple("Enter".into(), vec!["inn.porch".into()]);
    let event = TriggerEvent::shape();
    assert_eq!(convert(&enter, event, &TriggerEvent::LEAVE_FORM).items(), enter.items());
    assert_eq!(convert(&enter, event, &TriggerEvent::USE_FORM).items(), [Value::from("")]);
    assert_eq!(convert(&enter, event, &TriggerEvent::WHEN_FORM).items(), [Value::from("true")]);
}

#[test]
fn a_new_file_of_every_kind_can_be_read() {
    for kind in FileKind::in_folders().filter(|kind| !kind.is_asset()) {
        let change = new_file(&inn(), kind, "Fresh");
        let after = apply(&inn(), &change);
        let file = after.file(&change.select.unwrap()[0].file).unwrap();
        assert!(
            file.id() == "fresh" && file.errors().next().is_none(),
            "{kind:?}: {:?}",
            file.problems()
        );
    }
}

#[test]
fn files_with_lines_share_their_ids() {
    for (kind, name, id) in [
        (FileKind::Character, "Supper", "supper_2"),
        (FileKind::Scene, "Toast", "toast_2"),
        (FileKind::Quest, "Supper", "supper"),
        (FileKind::Quest, "Debt", "debt_2"),
    ] {
        assert_eq!(unused_file_path(&inn(), kind, name).id(), id);
    }
}

#[test]
fn references_and_the_selection_follow_a_new_id() {
    let change = change_id(&inn(), &Address::item(&path(SUPPER), "order"), "ask").unwrap();
    assert_contains(&apply(&inn(), &change), SUPPER, r#"through: "ask""#);
    assert_eq!(change.select, Some(items(SUPPER, &["ask"])));
}

#[test]
fn replacing_changes_only_spoken_words() {
    let scene = SUPPER_TEXT.replace("Welcome.", "Gold? {gold} golden gold.");
    let project = inn_with(&[(SUPPER, &scene)]);
    for (is_case_sensitive, is_whole_word, expected) in [
        (false, false, "tin? {gold} tinen tin."),
        (false, true, "tin? {gold} golden tin."),
        (true, true, "Gold? {gold} golden tin."),
    ] {
        let hits = Query { words: "gold".into(), is_case_sensitive, is_whole_word }.hits(&project);
        let spoken = Vec::from_iter(hits.iter().filter(|hit| hit.is_spoken));
        let after = apply(&project, &replace(&spoken, "tin").unwrap());
        assert_eq!(texts(&after)[&path(SUPPER)], SUPPER_TEXT.replace("Welcome.", expected));
    }
}
