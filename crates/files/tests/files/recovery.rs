//! Unsaved work that outlives its window. Dropping a `RecoveryWriter` is what a crash comes to.

use std::time::Duration;

use greenroom_files::{AbandonedWork, RecoveryDir, RecoveryWriter};
use greenroom_model::document::Document;
use greenroom_model::{Address, Edit, History};

use crate::reloading::Follower;
use crate::{SCENE, Sandbox, TEXT, new_name, path, text};

const RECOVERY_DIR: &str = ".greenroom/recovery";

fn keeping(sandbox: &Sandbox, history: &History) -> RecoveryWriter {
    let recovery = RecoveryWriter::start(RecoveryDir::InProject(sandbox.folder()), || ());
    recovery.keep(history.snapshot());
    recovery
}

fn abandoned(sandbox: &Sandbox) -> Vec<AbandonedWork> {
    let found = RecoveryDir::InProject(sandbox.folder()).abandoned(&sandbox.edited(&[]).snapshot());
    found.into_iter().map(|work| work.expect("a recovery file that can be read")).collect()
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let pause = || std::thread::sleep(Duration::from_millis(10));
    assert!((0..6000).any(|_| holds() || (pause(), false).1), "it did not happen");
}

fn await_files(sandbox: &Sandbox, count: usize) {
    let is_kept = |name: &&String| name.ends_with(".ron");
    eventually(|| {
        sandbox.at(RECOVERY_DIR).exists()
            && sandbox.names(RECOVERY_DIR).iter().filter(is_kept).count() == count
    });
}

#[test]
fn edits_new_files_and_deletions_come_back_as_one_step() {
    let sandbox = Sandbox::new();
    let encoded = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    sandbox.write(SCENE, encoded(TEXT));
    sandbox.write("scenes/u.ron", "Scene()");
    let script = "\"#\\n\0\r )],";
    let edits = [
        new_name(SCENE),
        Edit::Write { file: path("scripts/c.rhai"), document: Document::new(script) },
        Edit::Delete { file: path("scenes/u.ron") },
    ];
    drop(keeping(&sandbox, &sandbox.edited(&edits)));
    let mut history = sandbox.edited(&[]);
    history.recover("Recover", &abandoned(&sandbox)[0].work).unwrap();
    sandbox.check_save(&mut history, &[]);
    assert_eq!(sandbox.read(SCENE), encoded(&TEXT.replace("Old", "New")));
    assert_eq!(sandbox.read("scripts/c.rhai"), script);
    assert_eq!(sandbox.names("scenes"), ["s.ron"]);
    history.undo();
    assert_eq!((history.unsaved().len(), history.undo_name()), (3, None));
}

#[test]
fn no_window_takes_what_another_still_holds() {
    let sandbox = Sandbox::new();
    let first = keeping(&sandbox, &sandbox.edited(&[new_name(SCENE)]));
    let second = keeping(&sandbox, &sandbox.edited(&[new_name("greenroom.ron")]));
    await_files(&sandbox, 2);
    assert!(abandoned(&sandbox).is_empty());
    second.discard();
    drop(first);
    let offered = abandoned(&sandbox);
    assert_eq!(Vec::from_iter(offered.iter().map(|one| &one.work[0].file)), [&path(SCENE)]);
    assert!(abandoned(&sandbox).is_empty(), "it was offered twice at once");
    drop(offered);
    abandoned(&sandbox).pop().expect("an offer that was put off").discard();
    assert!(sandbox.names(RECOVERY_DIR).is_empty());
}

#[test]
fn restored_work_is_never_without_a_file_until_it_is_saved() {
    let sandbox = Sandbox::new();
    drop(keeping(&sandbox, &sandbox.edited(&[new_name(SCENE)])));
    for is_saved in [false, true] {
        let (mut history, mut offered) = (sandbox.edited(&[]), abandoned(&sandbox));
        assert_eq!(offered.len(), 1);
        history.recover("Recover", &offered[0].work).unwrap();
        assert_eq!(text(&history, SCENE), TEXT.replace("Old", "New"));
        let recovery = keeping(&sandbox, &history);
        recovery.absorb(history.snapshot(), offered.remove(0));
        if is_saved {
            sandbox.check_save(&mut history, &[]);
            recovery.keep(history.snapshot());
        }
    }
    assert!(sandbox.names(RECOVERY_DIR).is_empty());
}

#[test]
fn an_unreadable_recovery_file_is_reported_and_left() {
    for text in ["[(", r#"[(file: "../x.ron", saved: None, edited: Some((Utf8, "")))]"#] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("{RECOVERY_DIR}/1.ron"), text);
        let failure = RecoveryDir::InProject(sandbox.folder())
            .abandoned(&sandbox.edited(&[]).snapshot())
            .remove(0)
            .unwrap_err();
        assert!(failure.to_string().contains("1.ron: this recovery file cannot be read"));
        assert_eq!(sandbox.read(&format!("{RECOVERY_DIR}/1.ron")), text);
    }
}

#[test]
fn a_failure_to_keep_work_is_reported_and_retried() {
    let sandbox = Sandbox::new();
    sandbox.write(RECOVERY_DIR, "a file is in the way");
    let recovery = keeping(&sandbox, &sandbox.edited(&[new_name(SCENE)]));
    eventually(|| recovery.failure().is_some());
    std::fs::remove_file(sandbox.at(RECOVERY_DIR)).unwrap();
    await_files(&sandbox, 1);
}

#[test]
fn work_that_was_saved_just_before_the_end_is_not_offered() {
    let sandbox = Sandbox::new();
    let mut history = sandbox.edited(&[new_name(SCENE)]);
    drop(keeping(&sandbox, &history));
    sandbox.check_save(&mut history, &[]);
    assert!(abandoned(&sandbox).is_empty() && sandbox.names(RECOVERY_DIR).is_empty());
}

#[test]
fn recovered_work_merges_with_what_has_changed_since() {
    let sandbox = Sandbox::new();
    drop(keeping(&sandbox, &sandbox.edited(&[new_name(SCENE)])));
    let (work, noted) =
        (&abandoned(&sandbox)[0].work, TEXT.replace(",\n", ",\n    note: \"N\",\n"));
    sandbox.write(SCENE, &noted);
    let mut history = sandbox.edited(&[]);
    history.recover("Recover", work).unwrap();
    assert_eq!(text(&history, SCENE), noted.replace("Old", "New"));

    sandbox.write(SCENE, TEXT.replace("Old", "Other"));
    let third = Edit::set(Address::root(&path(SCENE)).field("name"), "Third");
    assert!(sandbox.edited(&[third]).recover("Recover", work).is_err());
    let mut follower = Follower::of(&sandbox, &[]);
    follower.history.recover("Recover", work).unwrap();
    sandbox.check_save(&mut follower.history, &["changed by another program"]);
    follower.rescan_all();
    let conflicts = follower.conflicts();
    assert!(conflicts.list[0].ours.contains("New") && conflicts.list[0].theirs.contains("Other"));
}
