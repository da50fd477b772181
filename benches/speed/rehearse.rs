//! Rehearsing the toll: against real time, against a plain run, and on two threads against one.

use std::path::Path;
use std::time::Duration;

use greenroom_files::Folder;
use greenroom_rehearsal::rehearse::{RehearsalConfig, rehearse};
use greenroom_rehearsal::{Run, Setup};

use crate::common::{Outcome, timed};
use crate::table::{Figure, Goal, Row};

const SCENE: &str = "the_toll";
const RUNS: usize = 1000;
/// The number of tries. The measurements alternate, and each reports its mean. On a shared machine
/// the best time would favour one thread, which needs only one core to be quiet.
const TRIES: u32 = 21;
/// A fixed copy of an early demo, whose toll can stall. The workload does not change when the demo
/// does.
const PROJECT: &str = "benches/speed/tollgate";

pub fn measure() -> Outcome<Vec<Row>> {
    let project = Folder::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join(PROJECT))?.load()?;
    let config = RehearsalConfig {
        scene: Some(SCENE.into()),
        runs: RUNS.try_into().ok(),
        ..RehearsalConfig::default()
    };
    let on = |threads| -> Outcome<_> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let (all, time) = timed(|| pool.install(|| rehearse(&project, &config, &|_| Some(()))));
        Ok((all.ok_or("it was cancelled")?.remove(0).1?, time))
    };
    let mut setup = Setup::default();
    setup.options.preview = Some(SCENE.into());
    let start = Run::new(&project, setup)?;
    let undisturbed = || {
        let mut run = start.clone();
        while !run.is_preview_over() {
            run.step();
        }
        run.simulation().now()
    };

    let (report, length) = (on(1)?.0, undisturbed());
    assert_eq!(report.runs, RUNS);
    let [mut plain, mut alone, mut together] = [Duration::ZERO; 3];
    for _ in 0..TRIES {
        plain += timed(|| (0..RUNS).map(|_| undisturbed()).max()).1 / TRIES;
        for (threads, mean) in [(1, &mut alone), (2, &mut together)] {
            let (same, time) = on(threads)?;
            assert_eq!(same, report);
            *mean += time / TRIES;
        }
    }
    let pace = |ticks: u32, time: Duration| {
        Figure::Count(f64::from(ticks) / time.as_secs_f64(), "ticks/s")
    };
    let real_time = ("real time", Duration::from_secs_f64(length.seconds().0 * RUNS as f64));
    let plain = ("a plain run", pace(length.0 * RUNS as u32, plain));
    let work = "1,000 rehearsals of the toll scene, two cores";
    Ok(vec![
        Row::new(work, together, real_time, Goal::Faster(2500.0)),
        Row::new(
            "Each core",
            pace(report.played.ticks().0, 2 * together),
            plain,
            Goal::AtLeast(0.8),
        ),
        Row::new("Two cores", together, ("one", alone), Goal::Faster(1.7)),
    ])
}
