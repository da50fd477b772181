//! What a step costs in a crowded town, against a frame at 60 Hz and against real time.

mod town;

use std::hint::black_box;
use std::time::Duration;

use greenroom_model::units::{Seconds, TICKS_PER_SECOND};
use greenroom_rehearsal::{Run, Setup};
use town::{project, time};

const FRAME: Duration = Duration::from_micros(16_667);
const LENGTH: Seconds = Seconds(120.0);

fn main() {
    println!(
        "| Unshrunk | Shrunk | Mean step | Of a frame | Worst step | Times real time | Clone |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (unshrunk, shrunk) in [(1000, 0), (1000, 100_000), (10_000, 0)] {
        let mut run = Run::new(&project(unshrunk, shrunk), Setup::default()).expect("it links");
        run.give("sneak(player, true); walk(player, point(150, 150))").expect("it is sound");
        let steps: Vec<_> = (0..LENGTH.ticks().0).map(|_| time(|| run.step())).collect();
        assert_eq!(run.simulation().world().unshrunk().count(), unshrunk + 1);
        assert!(!run.has_errors());
        let mean = steps.iter().sum::<Duration>() / LENGTH.ticks().0;
        println!(
            "| {unshrunk} | {shrunk} | {mean:.2?} | {:.3} | {:.1?} | {:.0} | {:.1?} |",
            mean.div_duration_f64(FRAME),
            steps.iter().max().copied().unwrap_or_default(),
            (Duration::from_secs(1) / TICKS_PER_SECOND).div_duration_f64(mean),
            time(|| drop(black_box(run.simulation().clone()))),
        );
    }
}
