//! Measures and decodes sound files, without a sound device.

use std::cell::Cell;
use std::fs::File;
use std::io::Cursor;
use std::panic::{self, UnwindSafe};
use std::path::Path;
use std::sync::Once;

use greenroom_model::FilePath;
use greenroom_model::units::Seconds;
use symphonia::core::audio::SampleBuffer;
use symphonia::core::formats::{FormatOptions, FormatReader};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::probe::Hint;

use crate::Folder;

/// The rest of a longer sound is not decoded. The limit is over twenty minutes at 48 kHz.
const MAX_FRAMES: usize = 1 << 26;
/// The size of the shortest WAV header, in bytes.
const WAV_HEADER: u64 = 44;

/// A decoded sound.
#[derive(Debug)]
pub struct Samples {
    pub frames_per_second: u32,
    /// The left and right sample of each frame.
    pub frames: Vec<[i16; 2]>,
}

impl Folder {
    pub fn decode(&self, file: &FilePath) -> Option<Samples> {
        let path = self.confine(file.as_str()).ok().filter(|path| path.is_file())?;
        catch_decoder_panic(|| decode(&path))?
    }
}

/// The length of a sound file. `None` if the file is not WAV, Ogg Vorbis or MP3.
pub(crate) fn length(path: &Path) -> Option<Seconds> {
    length_of(File::open(path).ok()?)
}

/// The length of a sound file that is in memory.
pub fn sound_length(bytes: Vec<u8>) -> Option<Seconds> {
    length_of(Cursor::new(bytes))
}

fn length_of(source: impl MediaSource + UnwindSafe + 'static) -> Option<Seconds> {
    catch_decoder_panic(|| measure(Box::new(source)))?.filter(|length| *length <= Seconds::LONGEST)
}

/// Runs a decoder, which may panic on a damaged header. The damage is reported as a problem of the
/// file, so that panic's message is suppressed. Other panics are reported as usual.
fn catch_decoder_panic<T>(decode: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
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

fn open(source: Box<dyn MediaSource>) -> Option<Box<dyn FormatReader>> {
    let source = MediaSourceStream::new(source, Default::default());
    let options = FormatOptions { enable_gapless: true, ..FormatOptions::default() };
    let probe = symphonia::default::get_probe();
    Some(probe.format(&Hint::new(), source, &options, &Default::default()).ok()?.format)
}

fn decode(path: &Path) -> Option<Samples> {
    let mut reader = open(Box::new(File::open(path).ok()?))?;
    let track = reader.default_track()?.clone();
    let codecs = symphonia::default::get_codecs();
    let mut decoder = codecs.make(&track.codec_params, &Default::default()).ok()?;
    let mut frames = Vec::new();
    while let Some(packet) = reader.next_packet().ok().filter(|_| frames.len() < MAX_FRAMES) {
        // A damaged packet is skipped.
        let decoded = (packet.track_id() == track.id).then(|| decoder.decode(&packet).ok());
        let Some(decoded) = decoded.flatten().filter(|decoded| decoded.frames() > 0) else {
            continue;
        };
        let channels = decoded.spec().channels.count();
        let mut buffer = SampleBuffer::<i16>::new(decoded.capacity() as u64, *decoded.spec());
        buffer.copy_interleaved_ref(decoded);
        let stereo = |frame: &[i16]| [frame[0], frame[1 % channels]];
        frames.extend(buffer.samples().chunks_exact(channels).map(stereo));
    }
    Some(Samples {
        frames_per_second: track.codec_params.sample_rate.filter(|rate| *rate > 0)?,
        frames,
    })
}

fn measure(source: Box<dyn MediaSource>) -> Option<Seconds> {
    let (size, mut reader) = (source.byte_len(), open(source)?);
    let parameters = reader.default_track()?.codec_params.clone();
    // The header of a WAV that was cut short, or written to a pipe, claims more frames than the
    // file holds.
    let frame = parameters
        .bits_per_sample
        .zip(parameters.channels)
        .map(|(bits, all)| u64::from(bits / 8) * all.count() as u64);
    let room = size
        .zip(frame)
        .and_then(|(size, frame)| size.saturating_sub(WAV_HEADER).checked_div(frame));
    let counted =
        || std::iter::from_fn(|| reader.next_packet().ok()).map(|packet| packet.dur).sum();
    let frames: u64 = parameters.n_frames.unwrap_or_else(counted).min(room.unwrap_or(u64::MAX));
    (frames > 0).then_some(Seconds(frames as f64 / f64::from(parameters.sample_rate?)))
}
