//! The manual's page, and the example game that it explains.

use std::io::Write;
use std::process::{Command, Stdio};

const PAGE: &str = include_str!("../../../../docs/bevy.md");
const EXAMPLE: &str = include_str!("../../examples/keepsake.rs");
const RECIPES: &str = include_str!("recipes.rs");

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The lines of some code, without indentation, empty lines and the file's own comment.
fn code(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("//!"));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn the_pages_code_is_the_example_and_the_tested_recipes() {
    let (game, rest) = PAGE.split_once("## Actors and markers").expect("the second part");
    assert_eq!(code(&String::from_iter(blocks(game, "rust"))), code(EXAMPLE));
    assert!(blocks(rest, "rust").count() > 0);
    for block in blocks(rest, "rust") {
        assert!(code(RECIPES).contains(&code(block)), "no test runs this:\n{block}");
    }
}

/// Runs the example, which `cargo test` has built, and returns what it prints.
fn play(typed: &[&str]) -> String {
    let tests = std::env::current_exe().expect("a path");
    let examples = tests.ancestors().nth(2).expect("the profile's folder").join("examples");
    let mut game = Command::new(examples.join("keepsake"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the example, which `cargo build --examples` builds");
    let input = game.stdin.take().expect("a pipe").write_all((typed.join("\n") + "\n").as_bytes());
    let output = game.wait_with_output().expect("an end");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(input.is_ok() && output.status.success());
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// What the page's player types, and what the game prints.
fn session() -> (Vec<&'static str>, Vec<&'static str>) {
    let session = blocks(PAGE, "text").next().expect("a session").lines();
    let (typed, printed): (Vec<_>, _) = session.partition(|line| line.starts_with('>'));
    (typed.iter().map(|line| line[1..].trim()).collect(), printed)
}

#[test]
fn the_example_plays_the_pages_session() {
    let (typed, printed) = session();
    assert_eq!(Vec::from_iter(play(&typed).lines()), printed);
}

#[test]
fn the_example_lets_the_player_keep_the_ring() {
    let (mut typed, _) = session();
    *typed.iter_mut().rfind(|line| **line == "1").expect("the last choice") = "2";
    typed.push("talk");
    let printed = play(&typed);
    assert!(printed.contains("Journal: I kept the ring. Yara knows."), "{printed}");
    assert!(printed.ends_with("Yara: The gate is that way.\n"), "{printed}");
}
