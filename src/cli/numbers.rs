//! Parsers for the numbers in options. Each error says which numbers are allowed.

use std::num::NonZeroUsize;

use greenroom_model::units::Seconds;

/// The limit of `--runs`. The results of this many runs still fit into memory.
const MAX_RUNS: usize = 1_000_000;

pub fn runs(text: &str) -> Result<NonZeroUsize, String> {
    let runs = text.parse().ok().filter(|runs: &NonZeroUsize| runs.get() <= MAX_RUNS);
    runs.ok_or_else(|| format!("expected a whole number from 1 to {MAX_RUNS}"))
}

pub fn routes(text: &str) -> Result<usize, &'static str> {
    let routes = text.parse().ok().filter(|routes| (1..=50).contains(routes));
    routes.ok_or("expected a whole number from 1 to 50")
}

pub fn states(text: &str) -> Result<usize, &'static str> {
    text.parse().map(NonZeroUsize::get).or(Err("expected a whole number, 1 or more"))
}

pub fn seed(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|error: std::num::ParseIntError| {
        if *error.kind() == std::num::IntErrorKind::PosOverflow {
            "this number is too large for a seed"
        } else {
            "expected a whole number, 0 or more"
        }
    })
}

pub fn seconds(text: &str) -> Result<Seconds, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=Seconds::LONGEST.0).contains(seconds));
    seconds.map(Seconds).ok_or_else(|| format!("expected seconds from 0 to {}", Seconds::LONGEST.0))
}
