//! A row of the table: a figure, its baseline, and whether their ratio meets its goal.

use std::fmt;
use std::time::Duration;

/// A measured amount.
#[derive(Clone, Copy)]
pub enum Figure {
    Time(Duration),
    Bytes(u64),
    /// A number and its unit.
    Count(f64, &'static str),
}

impl From<Duration> for Figure {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

impl Figure {
    fn amount(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Bytes(bytes) => bytes as f64,
            Self::Count(count, _) => count,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self, self.amount()) {
            (Self::Time(_), seconds @ 1.0..) => write!(f, "{} s", rounded(seconds)),
            (Self::Time(_), seconds) => write!(f, "{} ms", rounded(seconds * 1e3)),
            (Self::Bytes(_), bytes) => write!(f, "{} MB", rounded(bytes / 1e6)),
            (Self::Count(_, unit), count) => write!(f, "{count:.0} {unit}"),
        }
    }
}

fn rounded(number: f64) -> String {
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$}")
}

/// The ratio to its baseline that a figure should reach.
#[derive(Clone, Copy)]
pub enum Goal {
    /// The figure is at most so many times its baseline.
    AtMost(f64),
    AtLeast(f64),
    /// The figure is at most its baseline divided by this number.
    Part(f64),
    /// The work is at least this many times as fast as its baseline.
    Faster(f64),
    /// The figure has no goal, and is shown for comparison.
    None,
}

/// One row of the table.
pub struct Row {
    work: String,
    figure: Figure,
    baseline: (&'static str, Figure),
    goal: Goal,
}

impl Row {
    pub const HEADING: &str =
        "| Part | Work | Measured | Baseline | Ratio | Goal | Met |\n|---|---|---|---|---|---|---|";

    pub fn new(
        work: impl Into<String>,
        figure: impl Into<Figure>,
        (name, baseline): (&'static str, impl Into<Figure>),
        goal: Goal,
    ) -> Self {
        Self { work: work.into(), figure: figure.into(), baseline: (name, baseline.into()), goal }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, figure, baseline: (name, baseline), goal } = self;
        let ratio = figure.amount() / baseline.amount();
        let (plain, inverse) = (rounded(ratio), rounded(ratio.recip()));
        let (shown, goal, is_met) = match *goal {
            Goal::AtMost(most) => (plain, format!("≤ {most}"), Some(ratio <= most)),
            Goal::AtLeast(least) => (plain, format!("≥ {least}"), Some(ratio >= least)),
            Goal::Part(parts) => {
                (format!("1/{inverse}"), format!("≤ 1/{parts}"), Some(ratio * parts <= 1.0))
            }
            Goal::Faster(times) => {
                (format!("{inverse} × as fast"), format!("≥ {times}"), Some(ratio * times <= 1.0))
            }
            Goal::None => (plain, String::new(), None),
        };
        let met = is_met.map_or("", |is_met| if is_met { "yes" } else { "**no**" });
        write!(f, "| {work} | {figure} | {name}: {baseline} | {shown} | {goal} | {met} |")
    }
}
