//! The worst seek in half an hour of a crowded town, against playing it all again, and the memory
//! that its history retains: checkpoints, trace, and the shrunk actors as they once were.

mod town;

use std::alloc::System;

use cap::Cap;
use greenroom_model::units::{Seconds, Ticks, TimeOfDay};
use greenroom_rehearsal::{Cue, Run, Setup, Tape};
use town::{project, time};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const UNSHRUNK: usize = 300;
const LENGTH: Seconds = Seconds(1800.0);
/// At this length, a checkpoint follows each of these ticks, so they are the furthest from one.
const STRIDE: usize = 120;
/// A seek takes milliseconds, so each counts at its best of several.
const TRIES: usize = 3;

fn main() {
    println!("| Shrunk | Change task | Replay | Worst seek | Of the replay | History |");
    println!("|---|---|---|---|---|---|");
    let (alone, among_many) = (project(UNSHRUNK, 0), project(UNSHRUNK, 100_000));
    for (project, shrunk, changing, clock, halfway) in [
        (&alone, 0, 0, "08:30", "fair = false"),
        (&among_many, 100_000, 0, "08:30", "fair = false"),
        (&among_many, 100_000, 10_000, "08:30", "fair = true"),
        (&among_many, 100_000, 100_000, "08:00", "fair = true"),
    ] {
        let end = LENGTH.ticks();
        let setup = Setup { clock: TimeOfDay::parse(clock).expect("a time"), ..Setup::default() };
        let cues =
            [(0, "sneak(player, true); walk(player, point(70, 70))"), (end.0 / 2 + 7, halfway)];
        let cues = cues.map(|(at, text)| Cue { at: Ticks(at), text: text.into() });
        let start = || Run::with_project(project, setup.clone(), cues.clone()).expect("it links");

        let mut run = start();
        let replay = time(|| (0..=end.0).for_each(|_| run.step()));
        assert_eq!(run.simulation().world().unshrunk().count(), UNSHRUNK + 1);
        assert!(!run.has_errors());

        let mut tape = Tape::new(start());
        tape.seek(end);
        assert!(tape.events() == run.trace());
        let mut seek = |tick| {
            tape.seek(if tick < end.0 / 2 { end } else { Ticks::ZERO });
            time(|| tape.seek(Ticks(tick)))
        };
        let ticks = (STRIDE as u32 - 1..end.0).step_by(STRIDE);
        let worst =
            ticks.filter_map(|tick| (0..TRIES).map(|_| seek(tick)).min()).max().unwrap_or_default();

        tape.seek(end);
        let _present = tape.run().simulation().clone();
        let with_history = HEAP.allocated();
        drop(tape);
        let megabytes = (with_history - HEAP.allocated()) as f64 / 1e6;
        let share = replay.div_duration_f64(worst);
        println!(
            "| {shrunk} | {changing} | {replay:.2?} | {worst:.1?} | 1/{share:.0} | {megabytes:.1} MB |"
        );
    }
}
