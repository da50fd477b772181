//! Ten minutes of a town: alone, with a countryside of shrunk actors, at ten times the size, and with
//! 5,000 triggers.

use std::time::Duration;

use greenroom_director::Event;
use greenroom_model::Project;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_rehearsal::{Cue, Run, Setup};

use crate::common::{Outcome, timed};
use crate::table::{Figure, Goal, Row};
use crate::town;

const LENGTH: Seconds = Seconds(600.0);
/// The runs take turns of this length, so that a busy machine slows them alike.
const TURN: Seconds = Seconds(20.0);
/// The player sneaks through town, and halfway the fair begins.
const CUES: [(f64, &str); 4] = [
    (0.0, "sneak(player, true); walk(player, point(150, 150))"),
    (200.0, "walk(player, point(10, 140))"),
    (300.0, "fair = true"),
    (400.0, "walk(player, point(140, 10))"),
];

struct Trial {
    run: Run,
    unshrunk: usize,
    start: Duration,
    playing: Duration,
    worst_step: Duration,
    heap: Heap,
}

/// The bytes that some work holds, and the most that it has held.
#[derive(Default)]
struct Heap {
    held: i64,
    peak: u64,
}

impl Heap {
    fn watch<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let mut outcome = None;
        let used = allocation_counter::measure(|| outcome = Some(work()));
        self.peak = self.peak.max(used.bytes_max.saturating_add_signed(self.held));
        self.held += used.bytes_current;
        outcome.expect("the work was done")
    }
}

impl Trial {
    fn new(unshrunk: usize, shrunk: usize) -> Outcome<Self> {
        Self::of(&town::project(unshrunk, shrunk), unshrunk)
    }

    fn of(project: &Project, unshrunk: usize) -> Outcome<Self> {
        let mut heap = Heap::default();
        let cues = CUES.map(|(at, text)| Cue { at: Seconds(at).ticks(), text: text.into() });
        let (run, start) =
            heap.watch(|| timed(|| Run::with_project(project, Setup::default(), cues)));
        let (playing, worst_step) = Default::default();
        Ok(Self { run: run?, unshrunk, start, playing, worst_step, heap })
    }

    fn play(&mut self, ticks: Ticks) {
        self.heap.watch(|| {
            for _ in 0..ticks.0 {
                let ((), step) = timed(|| self.run.step());
                self.playing += step;
                self.worst_step = self.worst_step.max(step);
            }
        });
        assert_eq!(self.run.simulation().world().unshrunk().count(), self.unshrunk + 1);
    }

    fn count(&self, is_counted: fn(&Event) -> bool) -> usize {
        self.run.trace().iter().filter(|entry| is_counted(&entry.event)).count()
    }

    fn on_task(&self, is_counted: impl Fn(&str) -> bool) -> usize {
        let world = self.run.simulation().world();
        let shrunk = world.bodies().filter(|(_, body)| body.is_shrunk());
        shrunk.filter(|(actor, _)| world.task(*actor).is_some_and(|task| is_counted(task))).count()
    }
}

pub fn measure() -> Outcome<Vec<Row>> {
    let mut trials = [
        Trial::new(1000, 0)?,
        Trial::new(1000, 100_000)?,
        Trial::new(10_000, 0)?,
        Trial::of(&town::project_with_triggers(1000), 1000)?,
    ];
    assert_eq!(trials[1].on_task(|task| task == "lie_in"), 90_000);
    for _ in 0..LENGTH.ticks().0 / TURN.ticks().0 {
        trials.iter_mut().for_each(|trial| trial.play(TURN.ticks()));
    }
    for trial in &trials {
        assert!(!trial.run.has_errors());
        assert_eq!(trial.count(|event| matches!(event, Event::Shrunk { .. })), 0);
        assert!(trial.count(|event| matches!(event, Event::Line { .. })) > trial.unshrunk);
        let (_, player) = trial.run.simulation().world().player().ok_or("there is no player")?;
        assert!(player.sneaking && player.is_active());
    }
    let [town, country, city, triggered] = trials;
    assert!(triggered.count(|event| matches!(event, Event::Trigger { .. })) > 1000);
    assert_eq!(country.on_task(|task| task != "lie_in"), 100_000);
    let real_time = ("real time", Duration::from_secs_f64(LENGTH.0));
    let (time, memory) = (("1,000", town.playing), ("1,000", Figure::Bytes(town.heap.peak)));
    Ok(vec![
        Row::new(
            "1,000 unshrunk actors, ten minutes",
            town.playing,
            real_time,
            Goal::Faster(100.0),
        ),
        Row::new("The same with 5,000 triggers", triggered.playing, real_time, Goal::Faster(100.0)),
        Row::new("10,000: time", city.playing, time, Goal::AtMost(12.0)),
        Row::new("10,000: memory", Figure::Bytes(city.heap.peak), memory, Goal::AtMost(12.0)),
        Row::new("1,000 and 100,000 shrunk", country.playing, time, Goal::AtMost(1.2)),
        Row::new(
            "Setting up those 101,000",
            country.start,
            ("playing them", country.playing),
            Goal::None,
        ),
        Row::new(
            "The slowest tick with those 101,000",
            country.worst_step,
            ("1,000", town.worst_step),
            Goal::None,
        ),
    ])
}
