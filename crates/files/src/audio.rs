//! How long a sound file is, with no need of a sound device.

use std::cell::Cell;
use std::fs::File;
use std::panic::{self, UnwindSafe};
use std::path::Path;
use std::sync::Once;

use greenroom_model::units::Seconds;
use symphonia::core::formats::FormatOptions;
use symphonia::core::io::MediaSourceStream;
use symphonia::core::probe::Hint;

/// `None` if it is not WAV, Ogg Vorbis or MP3.
pub(crate) fn length(path: &Path) -> Option<Seconds> {
    contained(|| measure(path))?.filter(|length| *length <= Seconds::LONGEST)
}

/// The decoders panic on some damaged headers. That is the file's problem, and is told as one,
/// so the report of the panic is held back. All others are reported as before.
fn contained<T>(decode: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |details| {
            if !IS_DECODING.get() {
                report(details);
            }
        }));
    });
    IS_DECODING.set(true);
    let outcome = panic::catch_unwind(decode);
    IS_DECODING.set(false);
    outcome.ok()
}

fn measure(path: &Path) -> Option<Seconds> {
    let source = MediaSourceStream::new(Box::new(File::open(path).ok()?), Default::default());
    let options = FormatOptions { enable_gapless: true, ..FormatOptions::default() };
    let probe = symphonia::default::get_probe();
    let mut reader = probe.format(&Hint::new(), source, &options, &Default::default()).ok()?.format;
    let parameters = reader.default_track()?.codec_params.clone();
    let counted =
        || std::iter::from_fn(|| reader.next_packet().ok()).map(|packet| packet.dur).sum();
    let frames: u64 = parameters.n_frames.unwrap_or_else(counted);
    Some(Seconds(frames as f64 / f64::from(parameters.sample_rate?)))
}
