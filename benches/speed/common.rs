//! Helpers that all parts of the benchmark share.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::table::Row;

/// The result of a measurement, which may fail with any error.
pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
/// The path and the text of each file of a project.
pub type Files = Vec<(String, String)>;
type Part = (&'static str, fn() -> Outcome<Vec<Row>>);

/// Prints the rows of the parts that the arguments name, or of all.
pub fn report(parts: &[Part]) -> Outcome<()> {
    // Cargo adds a flag of its own.
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names: Vec<_> = parts.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no part `{unknown}`, only {}", names.join(", ")).into());
    }
    println!("{}", Row::HEADING);
    for (name, measure) in parts {
        if chosen.is_empty() || chosen.iter().any(|own| own == name) {
            measure()?.iter().for_each(|row| println!("| `{name}` {row}"));
        }
    }
    Ok(())
}

/// Returns the result of some work, and how long it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (std::hint::black_box(work()), start.elapsed())
}

pub fn percentile(times: impl IntoIterator<Item = Duration>, percent: usize) -> Duration {
    let mut times = Vec::from_iter(times);
    times.sort();
    times[times.len() * percent / 100]
}

pub fn median(times: impl IntoIterator<Item = Duration>) -> Duration {
    percentile(times, 50)
}

pub fn each(count: usize, item: impl FnMut(usize) -> String) -> String {
    (0..count).map(item).collect()
}

pub fn write(folder: &Path, files: &[(String, String)]) -> std::io::Result<()> {
    files.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::write(path, text)
    })
}
