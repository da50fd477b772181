//! The program as a user runs it: arguments in; files, two streams and an exit status out.

#[cfg(target_os = "linux")]
mod attributes;
mod branching_files;
mod check;
mod choosing;
mod compact;
mod contract;
mod fmt_and_rename;
mod fountain;
mod frames;
mod git;
mod importing;
mod interrupted;
mod json;
mod kept;
mod lines;
mod manual;
mod manual_sessions;
mod pictures;
mod play;
mod recordings;
mod rehearse;
mod rehearse_quests;
mod route;
mod rules;
mod set;
mod sheets;
mod skyrim;
mod take_results;
mod yarn;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const TOLL: &str = "scenes/the_toll.ron";

/// A copy of the demo, which is the working folder of each command.
struct Demo(TempDir);

/// What a finished command left: its exit status, standard output and standard error.
#[derive(Debug)]
struct Output {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Demo {
    fn new() -> Self {
        Self::copy_of("projects/tollgate")
    }

    /// A small project with choices, jumps, triggers, a journal, functions and plurals.
    fn side_quest() -> Self {
        Self::copy_of("tests/cli/side_quest")
    }

    fn copy_of(project: &str) -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).expect("a folder");
            for entry in from.read_dir().expect("a folder").flatten() {
                if entry.path().is_dir() {
                    copy(&entry.path(), &to.join(entry.file_name()));
                } else {
                    fs::copy(entry.path(), to.join(entry.file_name())).expect("a copy");
                }
            }
        }
        let demo = Self(TempDir::new().expect("a temporary folder"));
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(project), demo.0.path());
        demo
    }

    fn at(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.at(file)).expect("a text file")
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.at(file).parent().expect("a folder")).expect("a folder");
        fs::write(self.at(file), bytes).expect("a file");
    }

    fn run_with(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_greenroom"));
        command.args(arguments).current_dir(self.0.path()).env("NO_COLOR", "1");
        Output::of(&mut command)
    }

    fn run(&self, line: &str) -> Output {
        self.run_with(&Vec::from_iter(line.split(' ')))
    }

    #[track_caller]
    fn check(&self, line: &str, status: i32, out: &str, err: &str) {
        self.run(line).check(status, out, err);
    }
}

impl Output {
    fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program");
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).expect("UTF-8"));
        assert!(!err.contains("panicked"), "{err}");
        Self { status: output.status.code(), out, err }
    }

    /// Checks the exit status, and that each stream has the expected parts in order. `…` separates
    /// the parts, and an empty expectation means an empty stream.
    #[track_caller]
    fn check(&self, status: i32, out: &str, err: &str) {
        let holds = |stream: &str, expected: &str| {
            let after =
                expected.split('…').try_fold(stream, |rest, part| Some(rest.split_once(part)?.1));
            after.is_some() && stream.is_empty() == expected.is_empty()
        };
        assert!(
            self.status == Some(status) && holds(&self.out, out) && holds(&self.err, err),
            "{self:#?}"
        );
    }
}

#[test]
fn help_and_version_go_to_standard_output() {
    let demo = Demo::new();
    demo.check("--version", 0, concat!("greenroom ", env!("CARGO_PKG_VERSION")), "");
    demo.check("--help", 0, "new…check…run…test…set…Exit status", "");
    for command in ["new", "check", "run", "test", "rehearse", "set"] {
        demo.check(&format!("{command} --help"), 0, &format!("Usage:…{command}"), "");
        demo.check(command, 2, "", "required");
    }
}

#[test]
fn a_mistyped_command_is_not_taken_for_a_project() {
    let demo = Demo::new();
    demo.check("chek .", 2, "", "there is no command `chek`; did you mean `check`?");
    demo.check("tets", 2, "", "did you mean `test`?");
    demo.check("frobnicate .", 2, "", "there is no command `frobnicate`");
}

#[test]
fn a_new_project_has_no_problems_and_plays() {
    let demo = Demo::new();
    demo.check("new games/é", 0, "", "Made games/é");
    demo.check("check games/é", 0, "", "No problems");
    demo.check("run games/é --scene meeting", 0, "Ben: …Ada: …ends]", "");
    demo.check("test games/é", 0, "0 passed, 0 failed", "no takes");
    demo.run_with(&["new", "my game"]).check(0, "", "`greenroom \"my game\"`");
    assert!(demo.read("my game/greenroom.ron").contains("name: \"my game\""));
    demo.check("new --demo copy", 0, "", "Made");
    let ids = ["games/é", "my game", "copy"].map(|folder| {
        let text = demo.read(&format!("{folder}/greenroom.ron"));
        text.split_once("project_id: \"").unwrap().1[..16].to_owned()
    });
    assert!(ids[0] != ids[1] && ids[1] != ids[2], "{ids:?}");
}

#[test]
fn a_new_project_replaces_nothing() {
    let demo = Demo::new();
    let before = demo.read("greenroom.ron");
    demo.check("new .", 2, "", "is not empty");
    demo.check("new greenroom.ron", 2, "", "not a folder");
    assert_eq!(demo.read("greenroom.ron"), before);
}
