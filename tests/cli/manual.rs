//! Checks the manual's claims about the command line.

use std::path::Path;

use crate::{Demo, TOLL};

fn page(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect("the page")
}

/// The arguments of each `greenroom` command in a page's shell examples.
fn examples(page: &str) -> Vec<Vec<String>> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let commands = blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("greenroom "));
    commands.map(words).collect()
}

fn words(line: &str) -> Vec<String> {
    let parts = line.split(['#', '>']).next().unwrap_or_default().split('"').enumerate();
    let split = |(at, part): (usize, &str)| match at % 2 {
        0 => part.split_whitespace().map(String::from).collect(),
        _ => vec![part.to_owned()],
    };
    parts.flat_map(split).collect()
}

#[test]
fn the_examples_run() {
    for path in [
        "README.md",
        "docs/first-scene.md",
        "docs/contract.md",
        "docs/writing.md",
        "docs/shipping.md",
        "docs/installing.md",
    ] {
        let (demo, commands) = (Demo::new(), examples(&page(path)));
        demo.check("new --demo tollgate", 0, "", "--scene the_toll");
        demo.write("from the studio/notes.txt", "");
        assert!(!commands.is_empty(), "{path}");
        for mut command in commands {
            match command[0].as_str() {
                // The test has made this project already.
                "new" if command.contains(&"tollgate".to_owned()) => continue,
                "rehearse" => command.extend(["--runs", "2"].map(String::from)),
                _ => {}
            }
            let output = demo.run_with(&Vec::from_iter(command.iter().map(String::as_str)));
            assert_eq!(output.status, Some(0), "{path}: {command:?}: {output:#?}");
        }
    }
}

#[test]
fn every_command_and_option_is_described() {
    let (demo, reference) = (Demo::new(), page("docs/command-line.md"));
    let (mut pending, mut commands, mut options) = (vec![String::new()], 0, 0);
    while let Some(command) = pending.pop() {
        let help = demo.run(&format!("{command}--help")).out;
        assert!(reference.contains(&format!("`greenroom {command}")), "{command}");
        commands += 1;
        for option in
            help.lines().filter_map(|line| line.trim().split(' ').next()?.strip_prefix("--"))
        {
            options += 1;
            assert!(reference.contains(&format!("--{option}")), "{command}--{option}");
        }
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next());
        pending
            .extend(names.filter(|name| *name != "help").map(|name| format!("{command}{name} ")));
    }
    assert!(
        commands > 20 && options > 30,
        "the help has {commands} commands and {options} options"
    );
}

#[test]
fn shell_completions_list_the_commands() {
    Demo::new().check("completions fish", 0, "complete -c greenroom…rehearse", "");
}

#[test]
fn the_examples_of_set_change_the_demo() {
    let reference = page("docs/command-line.md");
    let rows = reference.lines().filter_map(|row| row.split_once("| `set ")?.1.strip_suffix("` |"));
    let commands = Vec::from_iter(rows.map(|row| words(&row.replace('\'', "\""))));
    assert!(commands.len() > 5);
    for command in commands {
        let demo = Demo::new();
        let before = demo.read(&command[0]);
        let arguments = ["set"].into_iter().chain(command.iter().map(String::as_str));
        let output = demo.run_with(&Vec::from_iter(arguments));
        assert_eq!(output.status, Some(0), "{command:?}: {output:#?}");
        assert_ne!(demo.read(&command[0]), before);
    }
}

#[test]
fn the_examples_of_the_language_fit_the_toll() {
    let (demo, reference) = (Demo::new(), page("docs/language.md"));
    for field in ["start_if", "on_complete"] {
        let code = reference.lines().find_map(|line| line.strip_prefix(field)?.split('"').nth(1));
        let output = demo.run_with(&["set", TOLL, &format!("pays.{field}"), code.expect(field)]);
        assert_eq!((output.status, output.err.as_str()), (Some(0), ""));
    }
}

#[test]
fn every_picture_is_there() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = root.join("docs").read_dir().expect("the manual").flatten().map(|page| page.path());
    let mut pictures = 0;
    for path in pages.chain([root.join("README.md")]) {
        let text = std::fs::read_to_string(&path).expect("a page");
        for picture in text
            .split(['(', ')'])
            .filter(|part| part.contains("screenshots/") && part.ends_with(".png"))
        {
            assert!(path.with_file_name(picture).is_file(), "{picture}");
            pictures += 1;
        }
    }
    assert!(pictures > 0, "the manual shows no picture");
}
