//! Measures the compact export against its folder, and greenroom against `yarnspinner` and
//! `bladeink`. `docs/performance.md` describes the method. An argument sets the number of scenes.

#[allow(dead_code)]
#[path = "../../speed/common.rs"]
mod common;
mod runtimes;
mod story;
#[path = "../../speed/studio.rs"]
mod studio;
#[allow(dead_code)]
#[path = "../../speed/table.rs"]
mod table;
mod trial;

use std::path::Path;

use common::Outcome;
use runtimes::{COMPACT, INK_IMAGE, INK_JSON, YARN_LINES, YARN_PROGRAM};
use table::{Figure, Goal, Row};
use trial::{Figures, STUDIO_COMPACT, STUDIO_FOLDER, Subject};

const SCENES: usize = 2000;
const TRIES: usize = 9;

/// Each runtime's name, and the files that it loads. greenroom comes first.
const RUNTIMES: [(Subject, &str, &[&str]); 5] = [
    (Subject::Greenroom, "greenroom", &[COMPACT]),
    (Subject::Yarn, "`yarnspinner`", &[YARN_PROGRAM, YARN_LINES]),
    (Subject::InkJson, "`bladeink`, JSON", &[INK_JSON]),
    (Subject::InkImage, "`bladeink`, image", &[INK_IMAGE]),
    (Subject::InkUncheckedImage, "`bladeink`, unchecked image", &[INK_IMAGE]),
];

fn main() -> Outcome<()> {
    let scenes = match &Vec::from_iter(std::env::args().skip(1))[..] {
        [flag, subject, folder] if flag == trial::FLAG => {
            let figures = serde_json::from_str::<Subject>(subject)?.measure(Path::new(folder))?;
            return Ok(serde_json::to_writer(std::io::stdout(), &figures)?);
        }
        [] => SCENES,
        [scenes]
            if let Ok(scenes @ 100..) = scenes.parse::<usize>()
                && scenes % 100 == 0 =>
        {
            scenes
        }
        _ => return Err("give at most one argument: a number of scenes, in whole hundreds".into()),
    };
    let folder = tempfile::tempdir()?;
    println!("{}", Row::HEADING);
    against_the_folder(scenes, folder.path())?;
    against_the_peers(scenes, folder.path())
}

fn against_the_folder(scenes: usize, folder: &Path) -> Outcome<()> {
    let files = studio::files(scenes);
    common::write(&folder.join(STUDIO_FOLDER), &files)?;
    runtimes::export_compact(&folder.join(STUDIO_FOLDER), &folder.join(STUDIO_COMPACT))?;
    let [plain, compact] = best_of([Subject::StudioFolder, Subject::StudioCompact], folder)?;
    let texts = Figure::Bytes(files.iter().map(|(_, text)| text.len() as u64).sum());
    let [memory, baseline] = [compact, plain].map(|it| Figure::Bytes(it.load_memory));
    let work = format!("Loading the export of {scenes} scenes");
    for row in [
        Row::new(work, compact.load_time, ("the folder", plain.load_time), Goal::Faster(10.0)),
        Row::new("Its peak memory", memory, ("the folder", baseline), Goal::Part(4.0)),
        Row::new("Its size", size(folder, &[STUDIO_COMPACT])?, ("the folder", texts), Goal::None),
    ] {
        println!("| `compact` {row}");
    }
    Ok(())
}

fn against_the_peers(scenes: usize, folder: &Path) -> Outcome<()> {
    common::write(&folder.join("story"), &story::greenroom(scenes))?;
    runtimes::export_compact(&folder.join("story"), &folder.join(COMPACT))?;
    runtimes::compile_yarn(scenes, folder)?;
    runtimes::compile_ink(scenes, folder)?;
    let said = count_agreed_lines(folder)?;
    let all = best_of(RUNTIMES.map(|(subject, ..)| subject), folder)?;
    let ours = all[0];
    for ((_, name, _), peer) in RUNTIMES.into_iter().zip(all).skip(1) {
        let [memory, baseline] = [ours, peer].map(|it| Figure::Bytes(it.load_memory));
        let goal = Goal::AtMost(1.0);
        println!("| `peers` {}", Row::new("Loading", ours.load_time, (name, peer.load_time), goal));
        println!("| `peers` {}", Row::new("Its peak memory", memory, (name, baseline), goal));
    }
    let written = scenes * story::LINES_A_SCENE;
    println!("\nEach runtime said the same {said} of the story's {written} lines.\n");
    println!(
        "| Runtime | Files | Loading | Memory to load | Memory by the end | Lines a second \
         | Save at the start | Save at the end |\n|---|---|---|---|---|---|---|---|"
    );
    for ((_, name, files), it) in RUNTIMES.into_iter().zip(all) {
        let [loaded, played] = [it.load_memory, it.play_memory].map(Figure::Bytes);
        let [first, last] = it.saves.map(|bytes| Figure::Count(bytes as f64, "bytes"));
        let pace = said as f64 / it.play_time.as_secs_f64();
        let (size, time) = (size(folder, files)?, Figure::Time(it.load_time));
        println!(
            "| {name} | {size} | {time} | {loaded} | {played} | {pace:.0} | {first} | {last} |"
        );
    }
    Ok(())
}

/// The number of lines in the playthrough. It is an error if two runtimes differ in any line.
fn count_agreed_lines(folder: &Path) -> Outcome<usize> {
    let ours = Subject::Greenroom.lines(folder)?;
    for (subject, name, _) in &RUNTIMES[1..] {
        let theirs = subject.lines(folder)?;
        if let Some(at) = (0..=ours.len()).find(|at| ours.get(*at) != theirs.get(*at)) {
            let (ours, theirs) = (ours.get(at), theirs.get(at));
            return Err(
                format!("line {at} is {theirs:?} in {name}, but {ours:?} in greenroom").into()
            );
        }
    }
    Ok(ours.len())
}

/// The least of each time and amount over several tries, in which the subjects take turns.
fn best_of<const N: usize>(subjects: [Subject; N], folder: &Path) -> Outcome<[Figures; N]> {
    let mut best = [None::<Figures>; N];
    for _ in 0..TRIES {
        for (subject, best) in subjects.iter().zip(&mut best) {
            let new = subject.measure_in_a_process(folder)?;
            let best = best.get_or_insert(new);
            best.load_time = best.load_time.min(new.load_time);
            best.load_memory = best.load_memory.min(new.load_memory);
            best.play_time = best.play_time.min(new.play_time);
            best.play_memory = best.play_memory.min(new.play_memory);
        }
    }
    Ok(best.map(Option::unwrap_or_default))
}

fn size(folder: &Path, files: &[&str]) -> Outcome<Figure> {
    let lengths = files.iter().map(|file| folder.join(file).metadata().map(|it| it.len()));
    Ok(Figure::Bytes(lengths.sum::<Result<_, _>>()?))
}
