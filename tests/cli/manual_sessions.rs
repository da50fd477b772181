//! Replays the terminal sessions that the manual shows, and compares what they print.
//!
//! A code block that begins with a comment such as `// mygame/scenes/ferry.ron` is a file. A
//! `console` block holds commands after `$`, each followed by its output. A row that is only `…`
//! stands for any number of rows.

use std::path::Path;

use crate::Demo;

/// Splits a command into arguments as a shell would, where only single quotes are used.
fn arguments(command: &str) -> Vec<&str> {
    let parts = command.split('\'').enumerate();
    parts
        .flat_map(|(at, part)| match at % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        })
        .collect()
}

fn rows_match(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["…", rest @ ..] => (0..=printed.len()).any(|from| rows_match(rest, &printed[from..])),
        [row, rest @ ..] => printed.first() == Some(row) && rows_match(rest, &printed[1..]),
    }
}

/// Replays one page, and returns a report for each command: `None` if it printed what is shown.
fn replay(page: &str) -> Vec<Option<String>> {
    let (demo, mut reports) = (Demo::new(), Vec::new());
    demo.check("new mygame", 0, "", "Made");
    demo.check("new --demo tollgate", 0, "", "Made");
    for block in page.split("```").skip(1).step_by(2) {
        let Some((language, body)) = block.split_once('\n') else { continue };
        let heading = body.lines().next().and_then(|line| line.strip_prefix("// "));
        if let Some(file) = heading.filter(|path| path.contains('/') && !path.contains(' ')) {
            demo.write(file, body);
        }
        for session in body.split("$ greenroom ").skip(1).filter(|_| language == "console") {
            let (command, shown) = session.split_once('\n').expect("a whole line");
            let output = demo.run_with(&arguments(command));
            let printed = output.out + &output.err;
            let rows = [shown, &printed].map(|text| Vec::from_iter(text.lines()));
            let report = format!("$ greenroom {command}\nThe page shows:\n{shown}It prints:\n");
            reports.push((!rows_match(&rows[0], &rows[1])).then(|| report + &printed));
        }
    }
    reports
}

#[test]
fn each_command_prints_what_the_manual_shows() {
    let (mut commands, mut stale) = (0, Vec::new());
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    for path in docs.read_dir().expect("the manual").flatten().map(|page| page.path()) {
        let page = std::fs::read_to_string(&path).expect("a page").replace("\r\n", "\n");
        if page.contains("```console") {
            let reports = replay(&page);
            commands += reports.len();
            stale.extend(reports.iter().flatten().map(|it| format!("{}\n{it}", path.display())));
        }
    }
    assert!(stale.is_empty(), "{}", stale.join("\n"));
    assert!(commands > 50, "the manual shows only {commands} commands");
}
