//! Scenes and quests in folders.

use greenroom_model::{Address, FileKind, Project};
use greenroom_ops::folders::{self, FileFolder};
use greenroom_ops::{IdSuffixes, duplicate};

use crate::support::*;

const DEEP: &str = "scenes/Act 1/Inn/brawl.ron";

fn scenes(project: &Project) -> Vec<String> {
    FileFolder::top(FileKind::Scene).files(project).iter().map(ToString::to_string).collect()
}

fn sorted() -> (Project, FileFolder, FileFolder) {
    let inner = FileFolder::of(&path(DEEP));
    (inn_with(&[(DEEP, "Scene()")]), inner.parent().expect("it is two deep"), inner)
}

#[test]
fn files_move_with_their_text_and_keep_their_ids() {
    let (project, act, _) = sorted();
    let change = folders::move_files(&[path(SUPPER), path(EMPTY)], &act).unwrap();
    let after = apply(&project, &change);
    assert_eq!(change.name, "Move 2 scenes to “Act 1”");
    assert_eq!(scenes(&after), [DEEP, "scenes/Act 1/empty.ron", "scenes/Act 1/supper.ron"]);
    assert_eq!(texts(&after)[&path("scenes/Act 1/supper.ron")], SUPPER_TEXT);
    assert_eq!(after.problems().count(), project.problems().count());
    let refusal = folders::move_files(&[path(QUEST)], &act).unwrap_err();
    assert_eq!(refusal, "A quest cannot go among the scenes.");
}

#[test]
fn a_folder_is_renamed_moved_and_removed_with_all_that_it_holds() {
    let ((project, act, inner), top) = (sorted(), FileFolder::top(FileKind::Scene));
    let first = |change| scenes(&apply(&project, &change)).remove(0);
    let moved = |folder, into, name| folders::move_folder(&project, folder, into, name);
    assert_eq!(first(moved(&act, &top, " Prologue ").unwrap().0), "scenes/Prologue/Inn/brawl.ron");
    assert_eq!(first(moved(&inner, &top, "Inn").unwrap().0), "scenes/Inn/brawl.ron");
    assert_eq!(first(folders::remove_folder(&project, &inner).unwrap()), "scenes/Act 1/brawl.ron");
    assert_eq!(
        first(folders::new_file_in(&project, &inner, "Ale").unwrap()),
        "scenes/Act 1/Inn/ale.ron"
    );
    assert_eq!(moved(&act, &top, "Act 1").unwrap().0.edits, []);
    assert!(moved(&act, &inner, "Act 1").unwrap_err().contains("into itself"));
}

#[test]
fn a_name_that_would_fail_on_some_system_is_refused() {
    let (project, long) = (sorted().0, "a".repeat(61));
    for (name, cause) in [
        (" ", "Type a name"),
        ("../up", "The sign /"),
        ("what?", "The sign ?"),
        ("a\tb", "one line"),
        (".git", "ignores names"),
        ("etc.", "end with a dot"),
        ("supper.ron", "with .ron"),
        ("Aux", "for a device"),
        ("com1.old", "for a device"),
        (long.as_str(), "at most 60"),
        ("Act 1", "already has a folder"),
        ("ACT 1", "only in capitals"),
    ] {
        let refusal = FileFolder::top(FileKind::Scene).new_child(&project, name).unwrap_err();
        assert!(refusal.contains(cause), "{name}: {refusal}");
    }
    assert!(FileFolder::top(FileKind::Quest).new_child(&project, "Act 1").is_ok());
}

#[test]
fn a_copy_of_a_scene_lies_beside_it() {
    let project = sorted().0;
    let change = duplicate(&project, &[Address::root(&path(DEEP))], IdSuffixes::None).unwrap();
    assert_eq!(scenes(&apply(&project, &change))[1], "scenes/Act 1/Inn/brawl_copy.ron");
}
