//! A progress bar on standard error, if that is a terminal.

use greenroom_rehearsal::Progress;
use indicatif::{ProgressBar, ProgressStyle};

const STEPS: f32 = 1000.0;

/// Nothing cancels the work here: Ctrl+C ends the program, which has written nothing yet.
pub fn showing<T: Default>(what: &'static str, work: impl FnOnce(Progress<'_>) -> Option<T>) -> T {
    let style =
        ProgressStyle::with_template("{msg} {bar:40} {percent}%").expect("a sound template");
    let bar = ProgressBar::new(STEPS as u64).with_style(style).with_message(what);
    let result = work(&|share| {
        bar.set_position((share * STEPS) as u64);
        Some(())
    });
    bar.finish_and_clear();
    result.unwrap_or_default()
}
