//! Commands that are killed while they change several files, and what the next command does.

use std::fs;
use std::process::{Child, Command, Stdio};

use crate::{Demo, TOLL};

const SCENES: usize = 200;
const RENAME: &str = "rename . variable gold coins";
const SET: &str = "set greenroom.ron name Other";
/// The first and the last of the added scenes, in the order in which they are written.
const FIRST: &str = "scenes/a000.ron";
const LAST: &str = "scenes/a199.ron";
const JOURNAL: &str = ".greenroom/journal";

fn scene(number: usize) -> String {
    format!("scenes/a{number:03}.ron")
}

impl Demo {
    fn with_many_scenes() -> Self {
        let demo = Self::new();
        let text = r#"Scene(on_begin: "gold = 1", phases: [Phase(id: "p", actions: [
            Dialogue(id: "hi", role: "r", text: "Hi.")])], cast: [Role(id: "r", actor: "bram")])"#;
        (0..SCENES).for_each(|number| demo.write(&scene(number), text));
        demo.git_all(&["init", "add -A", "commit -m Begin"]);
        demo
    }

    fn start(&self, line: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_greenroom"));
        command.args(line.split(' ')).current_dir(self.at(""));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program")
    }

    /// Kills a command once it has written `first`, and tries again if it had got to `last`.
    fn kill_between(&self, line: &str, first: &str, last: &str) {
        let read = |file| fs::read(self.at(file)).ok();
        let before = [first, last].map(read);
        for _ in 0..20 {
            let mut child = self.start(line);
            while read(first) == before[0] {
                let has_ended = child.try_wait().expect("a status").is_some();
                assert!(!has_ended || read(first) != before[0], "`{line}` did not write {first}");
                std::thread::yield_now();
            }
            child.kill().and_then(|()| child.wait()).expect("its end");
            if read(last) == before[1] {
                return;
            }
            self.git_all(&["checkout .", "clean -dfx"]);
        }
        panic!("`{line}` always ended before it was killed");
    }

    fn half_renamed() -> Self {
        let demo = Self::with_many_scenes();
        demo.kill_between(RENAME, &scene(1), LAST);
        demo
    }

    fn scenes_with(&self, part: &str) -> usize {
        (0..SCENES).filter(|number| self.read(&scene(*number)).contains(part)).count()
    }

    fn add_comment(&self, file: &str) -> String {
        self.write(file, self.read(file) + "// Mine\n");
        self.read(file)
    }

    #[track_caller]
    fn check_nothing_is_left_over(&self) {
        let status = self.git_output("status --porcelain --ignored");
        assert!(status.lines().all(|line| line.starts_with(" M ")), "{status}");
    }
}

#[test]
fn a_killed_rename_finishes_when_it_is_run_again() {
    let demo = Demo::half_renamed();
    demo.check(RENAME, 0, LAST, "(rename variable gold coins) is now finished");
    assert_eq!(demo.scenes_with("coins"), SCENES);
    demo.check("check .", 0, "", "No problems");
    demo.check_nothing_is_left_over();
    demo.check(RENAME, 2, "", "`coins` exists, so this rename may be done already");
}

#[test]
fn reading_commands_warn_of_an_unfinished_change_and_the_next_writing_one_finishes_it() {
    let demo = Demo::half_renamed();
    let before = demo.scenes_with("coins");
    for line in [
        "check .",
        "fmt . --check",
        "diff . .",
        "run . --scene a000",
        "export lines . --language de",
    ] {
        assert!(demo.run(line).err.contains("is unfinished"), "{line}");
    }
    assert_eq!(demo.scenes_with("coins"), before);
    assert!(!demo.git_output("status --porcelain").contains(".greenroom/"));
    demo.check(SET, 0, "", "is now finished");
    assert_eq!(demo.scenes_with("coins"), SCENES);
    demo.check_nothing_is_left_over();
}

#[test]
fn a_file_that_was_edited_after_the_kill_keeps_its_edit_and_the_rename_is_whole() {
    for (file, expected) in [(FIRST, "is now finished"), (LAST, "is now undone")] {
        let demo = Demo::half_renamed();
        let edited = demo.add_comment(file);
        demo.check(SET, 0, "", expected);
        assert_eq!(demo.read(file), edited);
        demo.check("check .", 0, "", "No problems");
        demo.check_nothing_is_left_over();
    }
    let demo = Demo::half_renamed();
    demo.add_comment(LAST);
    demo.check(RENAME, 0, LAST, "is now undone");
    assert!(demo.scenes_with("coins") == SCENES && demo.read(LAST).ends_with("// Mine\n"));
}

#[test]
fn edits_to_both_halves_are_kept_and_the_file_that_was_left_is_named() {
    let demo = Demo::half_renamed();
    let edited = [FIRST, LAST].map(|file| demo.add_comment(file));
    demo.check(RENAME, 1, FIRST, "is now finished…left as they are: scenes/a199.ron.");
    assert_eq!([FIRST, LAST].map(|file| demo.read(file)), edited);
    assert_eq!(demo.scenes_with("coins"), SCENES - 1);
}

#[test]
fn a_rename_that_the_user_took_back_with_git_is_not_done_again() {
    let demo = Demo::half_renamed();
    demo.git_all(&["checkout ."]);
    demo.check(SET, 0, "", "is now undone");
    assert_eq!(demo.scenes_with("gold"), SCENES);
}

#[test]
fn a_killed_fmt_is_finished() {
    let demo = Demo::with_many_scenes();
    demo.kill_between("fmt .", FIRST, LAST);
    demo.check(SET, 0, "", "(fmt) is now finished");
    demo.check("fmt . --check", 0, "", "");
}

#[test]
fn a_killed_import_is_finished_with_its_sounds() {
    let demo = Demo::with_many_scenes();
    (0..SCENES).for_each(|n| demo.write(&format!("takes_in/a{n:03}.hi.wav"), crate::lines::wav()));
    demo.git_all(&["add -A", "commit -m Takes"]);
    demo.kill_between("import voice takes_in --into .", "audio/a000.hi.wav", LAST);
    fs::remove_dir_all(demo.at("takes_in")).unwrap();
    demo.check(SET, 0, "", "(import voice) is now finished");
    assert_eq!(demo.scenes_with(".hi.wav"), SCENES);
    assert_eq!(fs::read(demo.at("audio/a199.hi.wav")).unwrap(), crate::lines::wav());
}

#[test]
fn two_commands_at_once_take_turns() {
    let demo = Demo::with_many_scenes();
    let children = [RENAME, "fmt ."].map(|line| demo.start(line));
    assert_eq!(children.map(|mut child| child.wait().unwrap().code()), [Some(0); 2]);
    assert_eq!(demo.scenes_with("coins"), SCENES);
    let unformatted = demo.run("fmt . --check");
    assert!(unformatted.err.is_empty() && !unformatted.out.contains("scenes/a"), "{unformatted:?}");
}

/// A project that arrived with a journal, which would create this file.
fn with_journal(file: &str) -> Demo {
    let demo = Demo::new();
    demo.git_all(&["init"]);
    let step = format!("(file: {file:?}, old: None, new: Some(3), moved_from: None)");
    demo.write(&format!("{JOURNAL}/plan.ron"), format!("(name: \"save\", steps: [{step}])"));
    demo.write(&format!("{JOURNAL}/versions"), "new");
    demo.write(&format!("{JOURNAL}/progress"), [0]);
    demo
}

#[test]
fn a_journal_may_name_only_a_projects_own_files() {
    let demo = with_journal("audio/made");
    demo.check(SET, 0, "", "could not be read");
    let demo = with_journal("audio/made.wav");
    demo.check(SET, 0, "", "is now finished");
    assert_eq!(demo.read("audio/made.wav"), "new");

    let outside = tempfile::tempdir().unwrap();
    let absolute = outside.path().join("made.wav").display().to_string();
    let beside = format!("audio/../../{}/made.wav", outside.path().file_name().unwrap().display());
    for file in [&absolute, &beside, ".git/made.wav", "audio/../.git/made.wav", "build.rs"] {
        let demo = with_journal(file);
        demo.check(SET, 0, "", "could not be read");
        assert!(!demo.at(file).exists() && !demo.at(JOURNAL).exists(), "{file}");
    }
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_damaged_journal_changes_nothing() {
    for (file, bytes) in [("plan.ron", "("), ("versions", "ne"), ("progress", "")] {
        let demo = with_journal("audio/made.wav");
        demo.write(&format!("{JOURNAL}/{file}"), bytes);
        demo.check(SET, 0, "", "could not be read");
        assert!(!demo.at("audio/made.wav").exists());
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_journal_or_a_save_outside_or_into_git() {
    use std::os::unix::fs::symlink;
    let outside = tempfile::tempdir().unwrap();
    for target in [outside.path(), ".git".as_ref(), ".git/refs".as_ref()] {
        let demo = with_journal("images/made.png");
        symlink(target, demo.at("images")).unwrap();
        demo.check(SET, 0, "", "is now undone");
        assert!(!demo.at("images/made.png").exists(), "{target:?}");
    }
    let demo = Demo::new();
    demo.write(".git/kept", "Quest()");
    symlink("../.git/kept", demo.at("quests/q.ron")).unwrap();
    demo.check("set quests/q.ron name Q", 2, "", "leads to git's own files");
    assert_eq!(demo.read(".git/kept"), "Quest()");
}

#[test]
fn a_temporary_file_is_removed_unless_a_running_save_holds_it() {
    let demo = Demo::new();
    let files =
        ["maps/.greenroom-Ab3xYz.tmp", ".greenroom-Ab3xYz.tmp", "maps/.greenroom-InUse0.tmp"];
    files.iter().for_each(|file| demo.write(file, "Map("));
    demo.write("maps/.cellar.ron.backup", "Map()");
    let in_use = fs::File::open(demo.at(files[2])).unwrap();
    in_use.lock().unwrap();
    demo.check(&format!("set {TOLL} name Other"), 0, "", "");
    assert_eq!(files.map(|file| demo.at(file).exists()), [false, false, true]);
    assert!(demo.at("maps/.cellar.ron.backup").exists());
}
