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

    fn git(&self, line: &str) -> Output {
        let mut git = Command::new("git");
        let is_foreign = |name: &std::ffi::OsStr| !name.to_string_lossy().starts_with("GIT_");
        git.env_clear().envs(std::env::vars_os().filter(|(name, _)| is_foreign(name)));
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.at("none"));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        Output::of(git.args(line.split(' ')).current_dir(self.at("")))
    }

    #[track_caller]
    fn git_all(&self, lines: &[&str]) {
        for output in lines.iter().map(|line| self.git(line)) {
            assert_eq!(output.status, Some(0), "{output:#?}");
        }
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
fn git_merges_what_lines_could_not() {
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
fn git_stops_at_a_true_clash_with_markers_around_it_alone() {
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
fn git_diff_speaks_as_a_designer_would() {
    let demo = Demo::in_git();
    demo.replace(TOLL, "Five", "Six");
    demo.replace("greenroom.ron", "talkative", "chatty");
    demo.git_all(&["mv quests/toll.ron quests/fee.ron", "rm maps/cellar.ron"]);
    demo.write("maps/-é 1.ron", "Map()");
    demo.git_all(&["add -A"]);
    let told = "greenroom.ron\n    The same…é 1.ron\n    Added\nmaps/cellar.ron\n    Removed\n\
        quests/toll.ron → quests/fee.ron\n…the_toll.ron\n    Haggle: Osk's line changed: \"Five";
    demo.git("diff HEAD").check(0, told, "");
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
    let told = "maps/tollgate.ron\n    Oskar: Name…the_toll.ron\n    Haggle: Oskar's line changed";
    demo.run_with(&["diff", &folder, "."]).check(1, told, "");
    demo.check("diff a .", 2, "", "a file cannot be compared with a folder");
    demo.check("diff a b", 2, "", "b does not exist");
}

#[test]
fn merge_leaves_ours_alone_if_it_cannot_read_a_side() {
    let demo = Demo::new();
    let before = demo.read(TOLL);
    demo.write("theirs", b"Scene(name: \"\xe9\")");
    demo.check(&format!("merge {TOLL} {TOLL} theirs"), 2, "", "theirs: …UTF-8");
    demo.check(&format!("merge none {TOLL} {TOLL}"), 2, "", "none does not exist");
    assert_eq!(demo.read(TOLL), before);
}
