//! How long a sound file is, with no need of a sound device.

use std::fs::File;
use std::path::Path;

use greenroom_model::units::Seconds;
use symphonia::core::formats::FormatOptions;
use symphonia::core::io::MediaSourceStream;
use symphonia::core::probe::Hint;

/// `None` if it is not WAV, Ogg Vorbis or MP3.
pub(crate) fn length(path: &Path) -> Option<Seconds> {
    // The decoders panic on some damaged headers.
    std::panic::catch_unwind(|| measure(path)).ok()?.filter(|length| *length <= Seconds::LONGEST)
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
