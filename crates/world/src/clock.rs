//! The time of day, counted in whole microseconds so that it never drifts.

use greenroom_model::units::{TICKS_PER_SECOND, TimeOfDay};

const SECOND: u64 = 1_000_000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// The game's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The microseconds since the midnight before the run began.
    now: u64,
    /// The microseconds since the run began.
    passed: u64,
    per_tick: u64,
}

impl Clock {
    /// `speed` is the game seconds that pass in each second.
    pub(crate) fn new(start: TimeOfDay, speed: f64) -> Self {
        let per_tick = (speed * SECOND as f64 / f64::from(TICKS_PER_SECOND)).round() as u64;
        Self { now: u64::from(start.minutes()) * MINUTE % DAY, passed: 0, per_tick }
    }

    /// The current time and the time that has passed, which is all that a save keeps.
    pub(crate) fn reading(self) -> [u64; 2] {
        [self.now, self.passed]
    }

    pub(crate) fn with_reading(self, [now, passed]: [u64; 2]) -> Self {
        Self { now, passed, ..self }
    }

    /// The time of day at which the run began.
    pub(crate) fn start(self) -> TimeOfDay {
        Self { now: self.now.saturating_sub(self.passed), ..self }.time()
    }

    pub(crate) fn tick(&mut self) {
        self.now = self.now.saturating_add(self.per_tick);
        self.passed = self.passed.saturating_add(self.per_tick);
    }

    /// Moves time forward to the next moment at which it is this hour.
    pub(crate) fn set(&mut self, hour: f64) {
        let then = (hour.rem_euclid(24.0) * HOUR as f64).round() as u64;
        let ahead = (then + DAY - self.now % DAY) % DAY;
        self.now = self.now.saturating_add(ahead);
        self.passed = self.passed.saturating_add(ahead);
    }

    pub fn hours_passed(self) -> f64 {
        self.passed as f64 / HOUR as f64
    }

    /// The time of day in hours, where 8.5 is 08:30.
    pub fn hour(self) -> f64 {
        (self.now % DAY) as f64 / HOUR as f64
    }

    pub fn time(self) -> TimeOfDay {
        TimeOfDay::from_minutes((self.now % DAY / MINUTE) as u16)
    }

    /// The number of the day, from 1.
    pub fn day(self) -> u64 {
        self.now / DAY + 1
    }
}
