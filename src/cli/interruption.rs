//! Lets work that has temporary files remove them before Ctrl+C ends the program.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Does some work, which should return soon after its argument says that it is interrupted. The
/// program then ends as the signal would have ended it. A second signal ends it at once.
pub fn with_cleanup<T>(work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> T) -> T {
    let (must_end, caught) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for signal in [SIGINT, SIGTERM] {
        // If a signal cannot be caught, it ends the program at once, as it does elsewhere.
        let _ = flag::register_conditional_default(signal, must_end.clone())
            .and_then(|_| flag::register_usize(signal, caught.clone(), signal as usize))
            .and_then(|_| flag::register(signal, must_end.clone()));
    }
    let result = work(&|| must_end.load(Ordering::SeqCst));
    if must_end.swap(true, Ordering::SeqCst) {
        let _ = low_level::emulate_default_handler(caught.load(Ordering::SeqCst) as i32);
    }
    result
}
