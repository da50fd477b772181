//! Checks and edits one very large file at two sizes. Work that grows with the square of the size
//! shows as a ratio near 100.

use std::time::Duration;

use greenroom_model::definitions::Wall;
use greenroom_model::document::Value;
use greenroom_model::{Address, Content, Edit, FileKind, FilePath, History, Project};

use crate::common::{Outcome, each, median, timed};
use crate::table::{Goal, Row};

const SMALL: usize = 1_000;
const TRIES: usize = 5;
/// Linear work gives 10. Sorting and caches add a little.
const GOAL: Goal = Goal::AtMost(20.0);

/// A file in which each `<...>` is repeated, with the copy's number for `#`.
struct Case {
    name: &'static str,
    path: &'static str,
    template: &'static str,
    /// Whether each copy has one error.
    is_wrong: bool,
}

const CASES: [Case; 7] = [
    Case {
        name: "phases that never end",
        path: "scenes/s.ron",
        template: r#"Scene(cast: [Role(id: "a")], phases: [<
            Phase(id: "p#", ends: When("done(x#) and in_phase(p#)"),
                actions: [Package(id: "x#", role: "a", package: Sit(), through: "p#")]),>])"#,
        is_wrong: true,
    },
    Case {
        name: "doors to missing markers",
        path: "maps/m.ron",
        template: r#"Map(markers: [<Marker(id: "m#", at: (0, 0)),>],
            doors: [<Door(id: "d#", at: (0, 0), to: "m.d#"),>])"#,
        is_wrong: true,
    },
    Case {
        name: "cues about missing actors",
        path: "takes/t.ron",
        template: r#"Take(seconds: 1, cues: [<Cue(at: 0, run: "kill(x#)"),>])"#,
        is_wrong: true,
    },
    Case {
        name: "roles with missing actors",
        path: "scenes/s.ron",
        template: r#"Scene(cast: [<Role(id: "r#", actor: "a#"),>])"#,
        is_wrong: true,
    },
    Case {
        name: "camera moves",
        path: "cutscenes/c.ron",
        template: r#"Cutscene(name: "C", duration_ticks: 99999, timeline: [<
            Camera(id: "c#", at_ticks: #, duration_ticks: 1, from: "town.a", to: "town.a"),>])"#,
        is_wrong: false,
    },
    Case {
        name: "statements in one fragment",
        path: "scenes/s.ron",
        template: r#"Scene(on_end: "<gold = gold + #\n>")"#,
        is_wrong: false,
    },
    Case {
        name: "variables in one line",
        path: "characters/c.ron",
        template: r#"Character(barks: {"warning": [Line(id: "l", text: "<\"{gold}\" >")]})"#,
        is_wrong: false,
    },
];

fn expand(template: &str, count: usize) -> String {
    let repeat = |part: &str| each(count, |number| part.replace('#', &number.to_string()));
    let parts = template.split(['<', '>']).enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { repeat(part) } else { part.to_owned() }).collect()
}

fn project(path: &str, text: &str) -> Outcome<Project> {
    let files = [
        (FilePath::PROJECT, r#"Project(format: 1, name: "P", variables: {"gold": Number(1)})"#),
        ("maps/town.ron", r#"Map(markers: [Marker(id: "a", at: (0, 0))])"#),
        (path, text),
    ];
    let file = |(path, text)| Some((FilePath::parse(path)?, Content::from(text)));
    Ok(Project::new(files.into_iter().filter_map(file))?)
}

fn checking(case: &Case, count: usize) -> Outcome<Duration> {
    let text = expand(case.template, count);
    let problems = project(case.path, &text)?.problems().count();
    assert_eq!(problems, if case.is_wrong { count } else { 0 }, "{}", case.name);
    Ok(median((0..TRIES).map(|_| timed(|| project(case.path, &text)).1)))
}

/// Replaces every corner of a wall, and doubles their number.
fn editing(count: usize) -> Outcome<Duration> {
    let file = FilePath::new(FileKind::Map, "m");
    let map = r#"Map(extra: {<"k#": "",>}, walls: [Wall(id: "w", points: [<(#, 0),>])])"#;
    let project = project(file.as_str(), &expand(map, count))?;
    let corners = Address::item(&file, "w").field(Wall::POINTS);
    let new = Value::List((0..2 * count).map(|x| Value::point(x as f64, 1.0)).collect());
    let edit = || {
        let mut history = History::new(project.clone());
        let edits = [Edit::set(corners.clone(), new.clone())];
        let (result, time) = timed(|| history.apply("Edit", &edits, None));
        assert!(result.is_ok() && history.project().value_at(&corners).as_ref() == Some(&new));
        time
    };
    Ok(median((0..TRIES).map(|_| edit())))
}

pub fn measure() -> Outcome<Vec<Row>> {
    let row = |name: String, time: &dyn Fn(usize) -> Outcome<Duration>| {
        Ok(Row::new(name, time(10 * SMALL)?, ("1,000", time(SMALL)?), GOAL))
    };
    let checks = CASES
        .iter()
        .map(|case| row(format!("Check 10,000 {}", case.name), &|count| checking(case, count)));
    checks.chain([row("Replace a wall's 10,000 corners".to_owned(), &editing)]).collect()
}
