//! `diff` and `merge`, by hand and as real git runs them.

use std::process::Command;

use crate::{Demo, Output, TOLL};

const STARE: &str = "        Phase(\n            id: \"stare\"";

impl Demo {
    #[track_caller]
    fn replace(&self, file: &str, old: &str, new: &str) {
        assert!(self.read(file).contains(old), "no {old}");
        self.write(file, self.read(file).replacen(old, new, 1));
    }

    pub fn git(&self, line: &str) -> Output {
        let mut git = Command::new("git");
        let is_foreign = |name: &std::ffi::OsStr| !name.to_string_lossy().starts_with("GIT_");
        git.env_clear().envs(std::env::vars_os().filter(|(name, _)| is_foreign(name)));
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.at("none"));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        Output::of(git.args(line.split(' ')).current_dir(self.at("")))
    }

    #[track_caller]
    pub fn git_all(&self, lines: &[&str]) {
        for line in lines {
            self.git_output(line);
        }
    }

    /// The output of a git command that must succeed.
    #[track_caller]
    pub fn git_output(&self, line: &str) -> String {
        let output = self.git(line);
        assert_eq!(output.status, Some(0), "{output:#?}");
        output.out
    }

    fn in_git() -> Self {
        let demo = Self::new();
        demo.git_all(&["init -b main"]);
        demo.check("git-setup .", 0, "", "Commit .gitattributes");
        demo.git_all(&["add -A", "commit -m Begin"]);
        demo
    }

    /// Does each side's work on a branch of its own, and merges them.
    fn merge(&self, ours: impl Fn(), theirs: impl Fn()) -> Output {
        self.git_all(&["switch -c theirs"]);
        theirs();
        self.git_all(&["commit -am Theirs", "switch main"]);
        ours();
        self.git_all(&["commit -am Ours"]);
        self.git("merge --no-edit theirs")
    }
}

#[test]
fn git_merges_edits_that_would_conflict_line_by_line() {
    let demo = Demo::in_git();
    let work = |id: &str, old, new| {
        demo.replace(TOLL, STARE, &format!("        Phase(id: \"{id}\"), // {id}!\n{STARE}"));
        demo.replace(TOLL, old, new);
        demo.write("text/de.csv", demo.read("text/de.csv") + &format!("the_toll.{id},,Ja\n"));
    };
    let merged = demo.merge(|| work("bribe", "turnips", "beets"), || work("threat", "Sad", "Fear"));
    merged.check(0, "Merge made", "");
    let scene = demo.read(TOLL);
    assert!(
        scene.contains(
            "Phase(id: \"bribe\"), // bribe!\n        Phase(id: \"threat\"), // threat!\n"
        )
    );
    assert!(scene.contains("Mind the beets.\", emotion: Fear),"), "{scene}");
    assert!(demo.read("text/de.csv").ends_with("the_toll.bribe,,Ja\nthe_toll.threat,,Ja\n"));
    assert_eq!(demo.run("check .").status, Some(0));
}

#[test]
fn git_stops_at_a_true_conflict_with_markers_around_it_alone() {
    let demo = Demo::in_git();
    let theirs = || {
        demo.replace(TOLL, "turnips", "leeks");
        demo.replace(TOLL, "Five", "Six");
    };
    let merged = demo.merge(|| demo.replace(TOLL, "turnips", "beets"), theirs);
    merged.check(1, "CONFLICT", "conflict: Pays: Osk's line: changed on both sides");
    let scene = demo.read(TOLL);
    let marked = Vec::from_iter(scene.lines().skip_while(|line| *line != "<<<<<<< ours").take(5));
    assert!(marked[1].contains("beets") && marked[3].contains("leeks"), "{scene}");
    assert_eq!([marked[2], marked[4]], ["=======", ">>>>>>> theirs"]);
    assert!(scene.contains("Six?"));
    assert_eq!(demo.git("diff --cached").status, Some(0));
}

#[test]
fn git_diff_describes_changes_in_a_designers_words() {
    let demo = Demo::in_git();
    demo.replace(TOLL, "Five", "Six");
    demo.replace("greenroom.ron", "talkative", "chatty");
    demo.git_all(&["mv quests/toll.ron quests/fee.ron", "rm maps/cellar.ron"]);
    demo.write("maps/-é 1.ron", "Map()");
    demo.git_all(&["add -A"]);
    let expected = "greenroom.ron\n    Only the layout…é 1.ron\n    Added\nmaps/cellar.ron\n    Removed\n\
        quests/toll.ron → quests/fee.ron\n…the_toll.ron\n    Haggle: Osk's line changed: \"Five";
    demo.git("diff HEAD").check(0, expected, "");
}

#[test]
fn git_setup_needs_a_repository_and_keeps_what_is_there() {
    let demo = Demo::new();
    demo.write(".git", "gitdir: nowhere");
    assert_eq!(demo.run("git-setup .").status, Some(2));
    assert!(!demo.at(".gitattributes").exists());
    std::fs::remove_file(demo.at(".git")).unwrap();
    demo.git_all(&["init"]);
    demo.check("new games/one", 0, "", "Made");
    demo.write("games/one/.gitattributes", "*.wav -text");
    for _ in 0..2 {
        demo.check("git-setup games/one", 0, "", "Git now");
    }
    let attributes = demo.read("games/one/.gitattributes");
    assert!(attributes.starts_with("*.wav -text\n*.ron diff=greenroom merge=greenroom\n"));
    assert_eq!(attributes.lines().count(), 4);
    demo.git("check-attr merge games/one/text/de.csv").check(0, "merge: greenroom", "");
}

#[test]
fn diff_compares_two_files_whatever_their_names_or_two_projects() {
    let (demo, other) = (Demo::new(), Demo::new());
    let folder = other.at("").display().to_string();
    demo.write("a", demo.read(TOLL).replace("    ", "\t").replace('\n', "\r\n"));
    demo.check(&format!("diff a {TOLL}"), 0, "", "");
    demo.run_with(&["diff", ".", &folder]).check(0, "", "");
    demo.replace(TOLL, "Five", "Six");
    demo.check(&format!("diff a {TOLL}"), 1, "Haggle: Osk's line changed: \"Five?…→ \"Six?", "");
    demo.replace("maps/tollgate.ron", "name: \"Osk\"", "name: \"Oskar\"");
    let expected =
        "maps/tollgate.ron\n    Oskar: Name…the_toll.ron\n    Haggle: Oskar's line changed";
    demo.run_with(&["diff", &folder, "."]).check(1, expected, "");
    demo.check("diff a .", 2, "", "a file cannot be compared with a folder");
    demo.check("diff a b", 2, "", "b does not exist");
}

#[test]
fn merge_leaves_ours_alone_if_a_side_does_not_exist() {
    let demo = Demo::new();
    let before = demo.read(TOLL);
    demo.check(&format!("merge none {TOLL} {TOLL}"), 2, "", "none does not exist");
    assert_eq!(demo.read(TOLL), before);
}

/// The base, ours and theirs. Theirs has a Latin-1 byte.
const LATIN_1: [&[u8]; 3] = [
    include_bytes!("latin_1/base.ron"),
    include_bytes!("latin_1/ours.ron"),
    include_bytes!("latin_1/theirs.ron"),
];

impl Demo {
    /// Makes git merge three versions of a file, and returns what the file then holds.
    fn merge_versions(&self, [base, ours, theirs]: [&[u8]; 3]) -> (Output, Vec<u8>) {
        let file = "scenes/it's mine.ron";
        self.write(file, base);
        self.git_all(&["add -A", "commit -m Base"]);
        let output = self.merge(|| self.write(file, ours), || self.write(file, theirs));
        (output, std::fs::read(self.at(file)).expect("the file"))
    }

    /// Git is set up for a program that has since been replaced by this script, or removed.
    fn in_git_with_program(script: Option<&str>) -> Self {
        let demo = Self::in_git();
        let program = demo.at(".git/it's 100% greenroom");
        greenroom_files::Folder::open(&demo.at(""))
            .and_then(|it| it.set_up_git(&program))
            .expect("git");
        if let Some(script) = script {
            demo.write(".git/script", script);
            // A child that another test starts could inherit a file that this process writes,
            // and the file could then not be run.
            let mut install = Command::new("install");
            Output::of(install.arg(demo.at(".git/script")).arg(program)).check(0, "", "");
        }
        demo
    }
}

#[track_caller]
fn check_marked(merged: &[u8], ours: &[u8], theirs: &[u8]) {
    let parts = [b"<<<<<<< ours\n", ours, b"\n=======\n", theirs, b"\n>>>>>>> theirs\n"];
    let rest = parts.iter().try_fold(merged, |rest, part| {
        Some(&rest[rest.windows(part.len()).position(|it| it == *part)? + part.len()..])
    });
    assert!(rest.is_some(), "{}", String::from_utf8_lossy(merged));
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_conflict_with_a_latin_1_byte_has_markers_and_keeps_the_byte() {
    let (output, merged) = Demo::in_git().merge_versions(LATIN_1);
    output.check(1, "CONFLICT", "their version, line 4: this is not UTF-8…conflict: Stop");
    check_marked(&merged, b"Stop right there.", b"Wait at the caf\xe9.");
}

#[test]
fn versions_in_different_encodings_are_merged_byte_for_byte() {
    let scene = |name: &[u8], note: &[u8]| {
        [b"\xef\xbb\xbfScene(name: \"", name, b"\", note: \"", note, b"\") // voil\xc3\xa0\n"]
            .concat()
    };
    let versions = [scene(b"A", b"B"), scene(b"\xc3\xa9", b"B"), scene(b"A", b"\xe9\x85")];
    let (output, merged) = Demo::in_git().merge_versions(versions.each_ref().map(|it| &it[..]));
    output.check(0, "Merge made", "not UTF-8");
    assert_eq!(merged, scene(b"\xc3\xa9", b"\xe9\x85"));

    let ours = utf16("Scene()");
    let (output, merged) = Demo::in_git().merge_versions([LATIN_1[0], &ours, LATIN_1[2]]);
    output.check(1, "CONFLICT", "conflict: The file");
    check_marked(&merged, &ours, LATIN_1[2]);
}

#[test]
fn git_leaves_markers_if_the_program_is_missing_empty_fails_or_is_killed() {
    for script in [None, Some(""), Some("#!/bin/sh\nexit 1"), Some("#!/bin/sh\nkill -9 $$")] {
        let (output, merged) = Demo::in_git_with_program(script).merge_versions(LATIN_1);
        output.check(1, "CONFLICT", "so git merges scenes/it's mine.ron by lines");
        check_marked(&merged, b"Stop right there.", b"Wait at the caf\xe9.");
    }
}

#[test]
fn without_the_program_git_merges_by_lines_and_marks_what_it_takes_for_binary() {
    let versions: [&[u8]; 3] = [b"a\n\nb\n", b"A\n\nb\n", b"a\n\nB\n"];
    let (output, merged) = Demo::in_git_with_program(None).merge_versions(versions);
    output.check(0, "Merge made", "by lines");
    assert_eq!(merged, b"A\n\nB\n");

    let [base, ours, theirs] = ["Scene()", "Scene(name: \"A\")", "Scene(name: \"B\")"].map(utf16);
    let (output, merged) = Demo::in_git_with_program(None).merge_versions([&base, &ours, &theirs]);
    assert_eq!(output.status, Some(1));
    check_marked(&merged, &ours, &theirs);
}

#[test]
fn without_the_program_git_compares_by_lines() {
    for script in [None, Some(""), Some("#!/bin/sh\nexit 1")] {
        let demo = Demo::in_git_with_program(script);
        demo.replace(TOLL, "turnips", "beets");
        let lines = format!("--- a/{TOLL}…+++ b/{TOLL}…@@…\n-…turnips…\n+…beets");
        demo.git("diff").check(0, &lines, "by lines");
        std::fs::remove_file(demo.at(TOLL)).unwrap();
        demo.git("diff").check(0, "\n-Scene(", "by lines");
    }
}
