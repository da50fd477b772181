//! `test` and `diff --behaviour` play a run for each scene, so each run must cost the same however
//! large the project is. Both are timed on one thread, at two sizes.

use std::time::Duration;

use greenroom_model::{Content, FileKind, FilePath, Project};
use greenroom_rehearsal::{TakeResult, compare, test_takes};

use crate::common::{Files, Outcome, median, timed};
use crate::studio;
use crate::table::{Goal, Row};

const SCENES: usize = 200;
const TRIES: usize = 5;

/// The studio, with a player on its first map and a take for each scene.
fn files(scenes: usize) -> Files {
    let take = |n| {
        let text = format!(
            r#"Take(preview: "scene_{n}", seconds: 5, expect: [At(1, "playing(scene_{n})")])"#
        );
        (format!("takes/take_{n}.ron"), text)
    };
    let mut files = studio::files(scenes);
    let player = r#"actors: [Actor(id: "player", character: "villager", at: (0, 0)),"#;
    for (_, text) in files.iter_mut().filter(|(path, _)| path == "maps/map_0.ron") {
        *text = text.replace("actors: [", player);
    }
    files.into_iter().chain((0..scenes).map(take)).collect()
}

fn project(files: &Files) -> Outcome<Project> {
    let file =
        |(path, text): &(String, String)| Some((FilePath::parse(path)?, Content::from(&**text)));
    Ok(Project::new(files.iter().filter_map(file))?)
}

/// The times of `test` and of `diff --behaviour`, with one line reworded.
fn times(scenes: usize) -> Outcome<[Duration; 2]> {
    let mut files = files(scenes);
    let before = project(&files)?;
    for (_, text) in files.iter_mut().filter(|(path, _)| *path == studio::scene_path(0)) {
        *text = text.replace(studio::line(0), "Halt.");
    }
    let (after, takes) = (project(&files)?, Vec::from_iter(before.files_of(FileKind::Take)));
    let test = || {
        let results = test_takes(&before, &takes, &|_| Some(())).unwrap_or_default();
        assert_eq!(results, vec![TakeResult::Passed; scenes]);
    };
    let diff = || assert_eq!(compare(&before, &after, &|_| Some(())).map(|all| all.len()), Some(2));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let time =
        |work: &(dyn Fn() + Sync)| median((0..TRIES).map(|_| one_thread.install(|| timed(work).1)));
    Ok([time(&test), time(&diff)])
}

pub fn measure() -> Outcome<Vec<Row>> {
    let ([test, diff], [large_test, large_diff]) = (times(SCENES)?, times(10 * SCENES)?);
    Ok(vec![
        Row::new(
            "`test`: 2,000 scenes, each with a take",
            large_test,
            ("200", test),
            Goal::AtMost(12.0),
        ),
        Row::new("`diff --behaviour` of those", large_diff, ("200", diff), Goal::AtMost(12.0)),
    ])
}
