//! Saves that are interrupted. Each runs in a process of its own: this test program,
//! started again for one of the ignored tests below.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use greenroom_files::Folder;
use greenroom_model::document::Document;
use greenroom_model::{Edit, History};

use crate::{Sandbox, path};

const PROJECT: &str = "GREENROOM_TEST_PROJECT";
const FILES: [&str; 3] = ["scenes/a.ron", "scenes/b.ron", "scripts/c.rhai"];

/// A text that is long enough to take many writes. Its length differs from the version before.
fn version(number: usize) -> String {
    format!("// {number}\nScene(note: \"{}\")\n", "la ".repeat(3000 + number % 2 * 2000))
}

fn number_of(text: &str) -> Option<usize> {
    text.lines().next()?.strip_prefix("// ")?.parse().ok()
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    FILES.iter().for_each(|file| sandbox.write(file, version(0)));
    sandbox
}

fn with_test(mut command: Command, name: &str, sandbox: &Sandbox) -> Command {
    command.args(["--ignored", "--exact", &format!("crashing::{name}")]);
    command.env(PROJECT, sandbox.at("")).stdout(Stdio::piped());
    command
}

/// The project that the parent has named, with a newer version of each file, unsaved.
fn edited_project() -> (Folder, History) {
    let root = std::env::var_os(PROJECT).expect("only another test can start this one");
    let folder = Folder::open(root.as_ref()).expect("a project");
    let mut history = History::new(folder.load().expect("a project"));
    advance(&mut history);
    (folder, history)
}

fn advance(history: &mut History) {
    let numbers = FILES.map(|file| number_of(&crate::text(history, file)).expect("a version"));
    let document = Document::new(version(numbers.into_iter().max().unwrap_or(0) + 1));
    let edits = FILES.map(|file| Edit::Write { file: path(file), document: document.clone() });
    history.apply("Write", &edits, None).expect("valid edits");
}

#[test]
#[ignore = "another test runs it, and kills it"]
fn save_without_end() {
    let (folder, mut history) = edited_project();
    // The loop ends by itself if the parent has gone.
    while writeln!(std::io::stdout(), "saving").is_ok() {
        assert!(folder.save(&mut history).is_empty());
        advance(&mut history);
    }
}

#[test]
fn killed_in_the_middle_of_saving_200_times_every_file_is_whole() {
    let (sandbox, program) = (sandbox(), std::env::current_exe().unwrap());
    let (mut before, mut interrupted) = ([0; 3], 0);
    for round in 0..200 {
        let command = Command::new(&program);
        let mut child = with_test(command, "save_without_end", &sandbox).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("saving")), "it never began to save");
        // Nothing is awaited here. The delay moves the kill to another point of the save, which
        // takes far longer on Windows.
        std::thread::sleep(Duration::from_micros(round * if cfg!(windows) { 1500 } else { 37 }));
        child.kill().unwrap();
        child.wait().unwrap();
        let after = FILES.map(|file| {
            let text = sandbox.read(file);
            number_of(&text).filter(|number| version(*number) == text).expect("a whole file")
        });
        assert!(before.iter().zip(after).all(|(before, after)| *before <= after));
        interrupted += usize::from(after != before && after[0] != after[2]);
        before = after;
    }
    assert!(interrupted > 0, "no kill came between two files of one save");
    sandbox.check_problems(&[]);
}

#[test]
#[ignore = "another test runs it, with no room on the disk"]
fn save_with_no_room() {
    let (folder, mut history) = edited_project();
    let failures = folder.save(&mut history).into_iter().map(|failure| failure.to_string());
    crate::check_messages(failures, &["was not saved: the disk has no room"; 3]);
    assert_eq!(Vec::from_iter(history.unsaved()), FILES.map(path));
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_leaves_the_old_file_whole_and_keeps_the_edit() {
    let (sandbox, mut shell) = (sandbox(), Command::new("sh"));
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 4; exec "$0" "$@""#]);
    shell.arg(std::env::current_exe().unwrap());
    let output = with_test(shell, "save_with_no_room", &sandbox).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{report}");
    assert!(FILES.iter().all(|file| sandbox.read(file) == version(0)));
    assert_eq!(sandbox.names("scenes"), ["a.ron", "b.ron", "s.ron"]);
}
