//! Rehearsing the demo's toll on two threads against one, and against real time.

use std::path::Path;
use std::time::{Duration, Instant};

use greenroom_files::Folder;
use greenroom_rehearsal::rehearse::{Brief, Report, rehearse};

const RUNS: usize = 1000;
/// Each counts at its best of several.
const TRIES: usize = 5;

#[expect(clippy::disallowed_methods, reason = "it times a rehearsal from outside")]
fn main() {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects/tollgate");
    let project = Folder::open(&demo).and_then(|folder| folder.load()).expect("the demo loads");
    let brief =
        Brief { scene: Some("the_toll".into()), runs: RUNS.try_into().ok(), ..Brief::default() };
    let on = |threads| -> (Duration, Report) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads");
        let once = |_| {
            let start = Instant::now();
            let mut all =
                pool.install(|| rehearse(&project, &brief, &|_| Some(()))).expect("it ends");
            (start.elapsed(), all.remove(0).1.expect("it plays"))
        };
        (0..TRIES).map(once).min_by_key(|(time, _)| *time).expect("it was tried")
    };
    let [(alone, report), (together, same)] = [1, 2].map(on);
    assert_eq!(report, same);
    println!("| Threads | {RUNS} runs | Against one | Times real time |");
    println!("|---|---|---|---|");
    for (threads, time) in [(1, alone), (2, together)] {
        let (gain, pace) = (alone.div_duration_f64(time), report.played.0 / time.as_secs_f64());
        println!("| {threads} | {time:.2?} | {gain:.2} | {pace:.0} |");
    }
}
