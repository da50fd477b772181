//! A progress bar on standard error, if that is a terminal.

use greenroom_rehearsal::Progress;
use indicatif::{ProgressBar, ProgressStyle};

const STEPS: f32 = 1000.0;

/// Does some work behind a progress bar. The bar never cancels the work.
pub fn with_bar<T: Default>(what: &'static str, work: impl FnOnce(Progress<'_>) -> Option<T>) -> T {
    let style =
        ProgressStyle::with_template("{msg} {bar:40} {percent}%").expect("the template is valid");
    let bar = ProgressBar::new(STEPS as u64).with_style(style).with_message(what);
    let result = work(&|share| {
        bar.set_position((share * STEPS) as u64);
        Some(())
    });
    bar.finish_and_clear();
    result.unwrap_or_default()
}
