//! The worst seek in half an hour of a town, against playing it all again, and the memory that its
//! history retains: checkpoints, trace, and the shrunk actors as they once were.

use std::time::Duration;

use greenroom_model::Project;
use greenroom_model::units::{Seconds, Ticks, TimeOfDay};
use greenroom_rehearsal::{Cue, RewindableRun, Run, Setup};

use crate::common::{Outcome, timed};
use crate::table::{Figure, Goal, Row};
use crate::town;

const UNSHRUNK: usize = 300;
const LENGTH: Seconds = Seconds(1800.0);
/// At this length, a checkpoint follows each of these ticks, so they are the furthest from one.
const STRIDE: u32 = 100;
/// A seek takes only milliseconds, so the best of several tries is reported.
const TRIES: usize = 3;
const ROOM: Figure = Figure::Bytes(64_000_000);

pub fn measure() -> Outcome<Vec<Row>> {
    let (alone, among_many) = (town::project(UNSHRUNK, 0), town::project(UNSHRUNK, 100_000));
    let rows = [
        rewind("300 actors for half an hour", &alone, "08:30")?,
        rewind("With 100,000 shrunk, of whom a tenth change task", &among_many, "08:30")?,
        rewind("With all of them changing task", &among_many, "08:00")?,
    ];
    Ok(rows.into_iter().flatten().collect())
}

fn rewind(title: &str, project: &Project, clock: &str) -> Outcome<[Row; 2]> {
    let setup = Setup { clock: TimeOfDay::parse(clock).ok_or("no time")?, ..Setup::default() };
    let end = LENGTH.ticks();
    let cues =
        [(0, "sneak(player, true); walk(player, point(70, 70))"), (end.0 / 2 + 7, "fair = true")];
    let cues = cues.map(|(at, text)| Cue { at: Ticks(at), text: text.into() });
    let start = || Run::with_project(project, setup.clone(), cues.clone());

    let mut run = start()?;
    let ((), replay) = timed(|| (0..=end.0).for_each(|_| run.step()));
    assert_eq!(run.simulation().world().unshrunk().count(), UNSHRUNK + 1);
    assert!(!run.has_errors());

    let mut rewindable = RewindableRun::new(start()?);
    rewindable.seek(end);
    assert!(rewindable.events() == run.trace());
    let ticks = (STRIDE - 1..end.0).step_by(STRIDE as usize);
    let mut seeks: Vec<_> = ticks.map(|tick| (tick, Duration::MAX)).collect();
    for _ in 0..TRIES {
        for (tick, best) in &mut seeks {
            rewindable.seek(if *tick < end.0 / 2 { end } else { Ticks::ZERO });
            *best = timed(|| rewindable.seek(Ticks(*tick))).1.min(*best);
        }
    }
    let worst = seeks.into_iter().map(|(_, best)| best).max().unwrap_or_default();

    rewindable.seek(end);
    let _present = rewindable.run().simulation().clone();
    let freed = allocation_counter::measure(|| drop(rewindable)).bytes_current.unsigned_abs();
    let work = format!("{title}: the worst seek");
    Ok([
        Row::new(work, worst, ("replaying", replay), Goal::Part(200.0)),
        Row::new(
            "The memory of that history",
            Figure::Bytes(freed),
            ("allowed", ROOM),
            Goal::AtMost(1.0),
        ),
    ])
}
