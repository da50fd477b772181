//! A project that follows its folder.

use std::fs;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use greenroom_files::{FolderScan, Watcher};
use greenroom_model::document::Document;
use greenroom_model::merge::Side;
use greenroom_model::{Edit, FileConflicts, HeldVersion, History, Reload};

use crate::{SCENE, Sandbox, TEXT, check_messages, new_name, path, text};

/// Only a test that fails waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// What an editor does with a watcher, with no window.
pub struct Follower {
    pub history: History,
    watcher: Watcher,
    scan: FolderScan,
    wakes: Receiver<()>,
}

impl Follower {
    pub fn of(sandbox: &Sandbox, edits: &[Edit]) -> Self {
        let (wake, wakes) = mpsc::channel();
        let watcher = Watcher::new(sandbox.folder(), move || _ = wake.send(()));
        let (history, scan) = (sandbox.edited(edits), FolderScan::default());
        let mut follower = Self { history, watcher, scan, wakes };
        follower.rescan_all();
        follower
    }

    /// Returns the files that the reload changed.
    pub fn rescan_all(&mut self) -> Vec<String> {
        self.take_in(self.watcher.rescan_all(&self.scan, &self.history.snapshot(), |_, _| None))
    }

    fn rescan_changed(&mut self) {
        self.take_in(
            self.watcher.rescan_changed(&self.scan, &self.history.snapshot(), |_, _| None),
        );
    }

    fn take_in(&mut self, (scan, reload): (FolderScan, Reload)) -> Vec<String> {
        let files = Vec::from_iter(reload.files().iter().map(ToString::to_string));
        assert!(self.history.reload("Reload", reload));
        self.scan = scan;
        files
    }

    #[track_caller]
    pub fn conflicts(&self) -> FileConflicts {
        match Vec::from_iter(self.history.held().values())[..] {
            [HeldVersion::Conflicting(conflicts)] => (**conflicts).clone(),
            ref held => panic!("{held:?}"),
        }
    }

    /// Waits for a text, and rescans only when the watcher asks for it.
    #[track_caller]
    fn await_text(&mut self, file: &str, expected: Option<&str>) {
        let file = path(file);
        while self.history.project().file(&file).and_then(|file| Some(file.document()?.text()))
            != expected
        {
            self.wakes.recv_timeout(TIMEOUT).expect("an event for the change");
            self.rescan_changed();
        }
    }

    #[track_caller]
    fn check_problems(&self, expected: &[&str]) {
        let told = self
            .history
            .problems()
            .map(|p| format!("{}:{} {}", p.file, p.position.line, p.message));
        check_messages(told, expected);
    }
}

#[test]
fn every_way_of_changing_a_file_is_noticed() {
    let (sandbox, nested) = (Sandbox::new(), "scenes/act 2/inn/t.ron");
    let mut follower = Follower::of(&sandbox, &[]);
    let version = |number: usize| format!("Scene(name: \"{number}\")");
    sandbox.write(SCENE, version(1));
    follower.await_text(SCENE, Some(&version(1)));
    sandbox.write("../draft", version(2));
    fs::rename(sandbox.at("../draft"), sandbox.at(SCENE)).unwrap();
    follower.await_text(SCENE, Some(&version(2)));
    for (file, text) in [
        (nested, "Scene()"),
        (nested, "Scene( )"),
        ("scripts/c.rhai", "// 1"),
        ("scripts/c.rhai", "// 2"),
        ("text/de.csv", "id,text"),
        ("greenroom.ron", "Project(format: 1, name: \"Q\")"),
    ] {
        sandbox.write(file, text);
        follower.await_text(file, Some(text));
    }
    // A switch of branches may replace whole folders with others of the same names.
    for number in [3, 5] {
        match number {
            3 => fs::remove_dir_all(sandbox.at("scenes")).unwrap(),
            _ => fs::rename(sandbox.at("scenes"), sandbox.at("old")).unwrap(),
        }
        sandbox.write(nested, version(number));
        follower.await_text(nested, Some(&version(number)));
        follower.await_text(SCENE, None);
        while follower.wakes.recv_timeout(Duration::from_millis(100)).is_ok() {}
        sandbox.write(nested, version(number + 1));
        follower.await_text(nested, Some(&version(number + 1)));
    }
    assert!(follower.history.unsaved().is_empty());
}

#[test]
fn a_folder_with_subfolders_can_be_renamed_while_it_is_watched() {
    let sandbox = Sandbox::new();
    sandbox.write("scenes/act 1/inn/t.ron", "Scene()");
    let mut follower = Follower::of(&sandbox, &[]);
    fs::rename(sandbox.at("scenes/act 1"), sandbox.at("scenes/act 2")).unwrap();
    follower.await_text("scenes/act 2/inn/t.ron", Some("Scene()"));
}

#[cfg(unix)]
#[test]
fn a_change_behind_a_link_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("drafts/d.ron", TEXT);
    std::os::unix::fs::symlink("../drafts/d.ron", sandbox.at("scenes/d.ron")).unwrap();
    let mut follower = Follower::of(&sandbox, &[]);
    sandbox.write("drafts/d.ron", "Scene()");
    follower.await_text("scenes/d.ron", Some("Scene()"));
}

/// On Linux, writing through a hard link from another folder makes no event.
#[cfg(target_os = "linux")]
#[test]
fn a_partial_rescan_reads_the_changed_paths_and_a_full_one_reads_all() {
    let (sandbox, other) = (Sandbox::new(), "scenes/other.ron");
    sandbox.write(other, "Scene()");
    fs::hard_link(sandbox.at(other), sandbox.at("../twin")).unwrap();
    let mut follower = Follower::of(&sandbox, &[]);
    follower.rescan_all();
    sandbox.write("../twin", "Scene(name: \"Unheard\")");
    sandbox.write(SCENE, "Scene()");
    follower.await_text(SCENE, Some("Scene()"));
    assert_eq!(follower.rescan_all(), [other]);
}

#[test]
fn our_own_save_is_no_change_and_scanning_causes_no_event() {
    let sandbox = Sandbox::new();
    sandbox.write("build/game.pak", "");
    let mut follower = Follower::of(&sandbox, &[new_name(SCENE)]);
    sandbox.write("game.log", "");
    sandbox.write("build/game.pak", "new");
    follower.rescan_all();
    assert!(follower.wakes.recv_timeout(Duration::from_millis(200)).is_err());
    sandbox.check_save(&mut follower.history, &[]);
    assert!(follower.rescan_all().is_empty());
    assert_eq!(follower.history.undo_name(), Some("Edit"));
}

#[test]
fn a_reload_is_one_step_but_undoing_it_costs_no_sound_or_image() {
    let sandbox = Sandbox::new();
    let mut follower = Follower::of(&sandbox, &[]);
    fs::rename(sandbox.at(SCENE), sandbox.at("scenes/t.ron")).unwrap();
    sandbox.write("images/plan.png", "1");
    assert_eq!(follower.rescan_all(), ["images/plan.png", SCENE, "scenes/t.ron"]);
    sandbox.write("images/plan.png", "22");
    assert_eq!(follower.rescan_all(), ["images/plan.png"]);
    follower.history.undo();
    assert_eq!((text(&follower.history, SCENE).as_str(), follower.rescan_all()), (TEXT, vec![]));
    sandbox.check_save(&mut follower.history, &[]);
    assert_eq!([sandbox.names("scenes"), sandbox.names("images")], [["s.ron"], ["plan.png"]]);
}

#[test]
fn a_reload_that_an_edit_or_a_save_has_overtaken_is_not_done() {
    let sandbox = Sandbox::new();
    let Follower { mut history, watcher, scan, .. } = Follower::of(&sandbox, &[]);
    sandbox.write(SCENE, "Scene()");
    let (_, reload) = watcher.rescan_all(&scan, &history.snapshot(), |_, _| None);
    history.apply("Edit", &[new_name("greenroom.ron")], None).unwrap();
    assert!(!history.reload("Reload", reload));
    let (_, reload) = watcher.rescan_all(&scan, &history.snapshot(), |_, _| None);
    sandbox.check_save(&mut history, &[]);
    assert!(!history.reload("Reload", reload));
}

#[test]
fn a_broken_file_keeps_its_last_good_version_and_is_not_saved_over() {
    for (bytes, expected) in [
        (&b""[..], "s.ron:1 the file is empty"),
        (&TEXT.as_bytes()[..18], "s.ron:2 this text has no closing quote"),
        (&TEXT.as_bytes()[..23], "s.ron:2…cut short"),
        (b"Scene(nmae: \"\")", "no field `nmae`"),
        (b"Scene(phases: [Phase(id: \"P\")])", "`P`"),
        (b"Scene(\n<<<<<<< a\n=======\n>>>>>>> b\n)", "s.ron:2 this is a conflict marker"),
    ] {
        let sandbox = Sandbox::new();
        let mut follower = Follower::of(&sandbox, &[new_name(SCENE)]);
        sandbox.write(SCENE, bytes);
        assert!(follower.rescan_all().is_empty());
        follower.check_problems(&[expected]);
        assert_eq!(text(&follower.history, SCENE), TEXT.replace("Old", "New"));
        sandbox.check_save(&mut follower.history, &["changed by another program"]);
        assert_eq!(fs::read(sandbox.at(SCENE)).unwrap(), bytes);
        sandbox.write(SCENE, TEXT);
        follower.rescan_all();
        follower.check_problems(&[]);
        sandbox.check_save(&mut follower.history, &[]);
    }
}

#[test]
fn a_file_with_no_good_version_is_taken_as_it_is() {
    let sandbox = Sandbox::new();
    let mut follower = Follower::of(&sandbox, &[]);
    for broken in ["Scene(", "Scene(name"] {
        sandbox.write("scenes/t.ron", broken);
        follower.rescan_all();
        assert_eq!(text(&follower.history, "scenes/t.ron"), broken);
    }
    assert!(follower.history.held().is_empty());
}

#[test]
fn a_newer_format_and_a_project_that_has_gone_change_nothing() {
    let sandbox = Sandbox::new();
    let mut follower = Follower::of(&sandbox, &[]);
    sandbox.write("greenroom.ron", "Project(format: 2, name: \"P\")");
    assert!(follower.rescan_all().is_empty());
    follower.check_problems(&["greenroom.ron…install a newer version"]);
    fs::remove_dir_all(sandbox.at("")).unwrap();
    assert!(follower.rescan_all().is_empty());
    follower.check_problems(&["greenroom.ron…is gone"]);
}

#[test]
fn unsaved_edits_merge_with_the_disk_in_every_kind_of_text() {
    for (file, frame) in [
        (SCENE, "Scene(name: \"@\", note: \"#\")\r\n"),
        ("scripts/c.rhai", "// @\n\n\n// #\n"),
        ("text/de.csv", "id,text\ns.a,@\ns.b,#\n"),
    ] {
        let (sandbox, with) =
            (Sandbox::new(), |one, two| frame.replace('@', one).replace('#', two));
        sandbox.write(file, with("a", "b"));
        let edit = Edit::Write { file: path(file), document: Document::new(with("mine", "b")) };
        let mut follower = Follower::of(&sandbox, &[edit]);
        sandbox.write(file, with("a", "theirs"));
        assert_eq!(follower.rescan_all(), [file]);
        sandbox.check_save(&mut follower.history, &[]);
        assert_eq!(sandbox.read(file), with("mine", "theirs"));
        follower.history.undo();
        assert_eq!(text(&follower.history, file), with("mine", "b"));
    }
}

#[test]
fn a_conflict_changes_nothing_until_it_is_resolved_and_affects_only_its_own_place() {
    for (side, name) in [(Side::Ours, "New"), (Side::Theirs, "Other")] {
        let (sandbox, noted) = (Sandbox::new(), TEXT.replace(",\n", ",\n    note: \"N\",\n"));
        let mut follower = Follower::of(&sandbox, &[new_name(SCENE)]);
        sandbox.write(SCENE, noted.replace("Old", "Other"));
        assert!(follower.rescan_all().is_empty());
        sandbox.check_save(&mut follower.history, &["changed by another program"]);
        let conflicts = follower.conflicts();
        follower.history.undo();
        assert!(!follower.history.resolve_conflicts("Merge", &conflicts, |_| side));
        follower.history.redo();
        assert!(follower.history.resolve_conflicts("Merge", &conflicts, |_| side));
        sandbox.check_save(&mut follower.history, &[]);
        assert_eq!(sandbox.read(SCENE), noted.replace("Old", name));
    }
}

#[test]
fn a_file_that_one_side_deleted_and_the_other_changed_is_a_conflict() {
    for (side, is_deleted_here) in
        Side::BOTH.into_iter().flat_map(|side| [(side, true), (side, false)])
    {
        let sandbox = Sandbox::new();
        let edit =
            if is_deleted_here { Edit::Delete { file: path(SCENE) } } else { new_name(SCENE) };
        let mut follower = Follower::of(&sandbox, &[edit]);
        match is_deleted_here {
            true => sandbox.write(SCENE, "Scene()"),
            false => fs::remove_file(sandbox.at(SCENE)).unwrap(),
        }
        follower.rescan_all();
        let conflicts = follower.conflicts();
        assert!(follower.history.resolve_conflicts("Merge", &conflicts, |_| side));
        sandbox.check_save(&mut follower.history, &[]);
        assert_eq!(sandbox.at(SCENE).exists(), is_deleted_here != (side == Side::Ours));
    }
}
