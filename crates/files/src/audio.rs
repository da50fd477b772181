//! Measures and decodes sound files, without a sound device.

mod container;
mod stereo;
mod stream;
mod wave;

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use greenroom_model::localizable::SOUND_FORMATS;
use greenroom_model::units::Seconds;
use greenroom_model::{Content, FilePath};
use symphonia::core::io::MediaSource;

use crate::Folder;
use stereo::StereoMix;
use stream::Stream;

/// The rest of a longer sound is not decoded. The limit is over twenty minutes at 48 kHz.
const MAX_FRAMES: u64 = 1 << 26;

/// A decoded sound.
#[derive(Debug)]
pub struct Samples {
    pub frames_per_second: u32,
    /// The left and right sample of each frame.
    pub frames: Vec<[i16; 2]>,
}

impl Samples {
    /// The left and right level at a moment, from -1 to 1. After the end, there is silence.
    pub fn at(&self, seconds: f64) -> [f32; 2] {
        let place = seconds * f64::from(self.frames_per_second);
        let frame =
            |index: usize| self.frames.get(index).map_or([0.0; 2], |own| own.map(f32::from));
        let (before, after) = (frame(place as usize), frame(place as usize + 1));
        [0, 1].map(|side| {
            (before[side] + (after[side] - before[side]) * place.fract() as f32) / 32_768.0
        })
    }
}

/// Why a sound file cannot be played. Each message is a clause about the file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unplayable {
    #[error("it is {0}, which greenroom cannot play; convert it to {SOUND_FORMATS}")]
    Format(String),
    #[error("it cannot be read as {SOUND_FORMATS}")]
    Unrecognised,
    #[error("it is a damaged {0} file; export it again")]
    Damaged(&'static str),
    #[error("it is only Git LFS's pointer to a sound; run `git lfs pull`")]
    NotFetched,
    #[error("it holds no sound")]
    Empty,
    #[error("it lasts longer than {} seconds", Seconds::LONGEST.0)]
    TooLong,
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
}

impl Folder {
    /// Decodes a sound to two channels. It lasts exactly as long as the project says.
    pub fn decode(&self, file: &FilePath) -> Option<Samples> {
        let path = self.confine(file.as_str()).ok().filter(|path| path.is_file())?;
        catch_decoder_panic(|| decode(&path)).ok()
    }
}

/// The length of a sound file that can be played.
pub(crate) fn length(path: &Path) -> Result<Seconds, Unplayable> {
    length_of(|| File::open(path))
}

/// What a project holds for a sound file: its length, or why it cannot be played.
pub(crate) fn content(length: Result<Seconds, Unplayable>) -> Content {
    match length {
        Ok(length) => Content::Asset { length: Some(length) },
        Err(reason) => Content::Unplayable { reason: reason.to_string() },
    }
}

/// What a project holds for a sound file that is in memory.
pub fn sound_content(bytes: &[u8]) -> Content {
    let bytes = std::sync::Arc::<[u8]>::from(bytes);
    content(length_of(|| Ok(Cursor::new(bytes.clone()))))
}

fn length_of<S: MediaSource + 'static>(
    open: impl Fn() -> io::Result<S>,
) -> Result<Seconds, Unplayable> {
    let (frames, rate) = catch_decoder_panic(|| measure(open))?;
    let length = Seconds(frames as f64 / f64::from(rate));
    if length > Seconds::LONGEST { Err(Unplayable::TooLong) } else { Ok(length) }
}

/// Runs a decoder, which may panic on a damaged header. The damage is reported as a problem of the
/// file, so that panic's message is suppressed. Other panics are reported as usual.
fn catch_decoder_panic<T>(decode: impl FnOnce() -> Result<T, Unplayable>) -> Result<T, Unplayable> {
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
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    outcome.unwrap_or(Err(Unplayable::Damaged("sound")))
}

/// The number of frames in a sound, and the number in each second. The start of the sound is
/// decoded, to be sure that it plays.
fn measure<S: MediaSource + 'static>(
    open: impl Fn() -> io::Result<S>,
) -> Result<(u64, u32), Unplayable> {
    let mut stream = Stream::open(Box::new(open()?))?;
    let start = stream.try_decoding()?;
    let frames = match stream.stated_frames() {
        Some(stated) if stream.has_frame(stated - 1) => stated,
        Some(_) => Stream::open(Box::new(open()?))?.count_frames(0)?,
        None => stream.count_frames(start)?,
    };
    if frames == 0 { Err(Unplayable::Empty) } else { Ok((frames, stream.rate)) }
}

fn decode(path: &Path) -> Result<Samples, Unplayable> {
    let (frames, frames_per_second) = measure(|| File::open(path))?;
    let mut stream = Stream::open(Box::new(File::open(path)?))?;
    let (delay, wanted) = (stream.delay as usize, frames.min(MAX_FRAMES) as usize);
    let mut mix = StereoMix::default();
    while mix.frames.len() < delay + wanted
        && let Some(packet) = stream.next_packet()?
    {
        match stream.decode(&packet) {
            Some(decoded) => mix.add(decoded),
            // A damaged packet becomes silence, so that what follows keeps its time.
            None => mix.frames.resize(mix.frames.len() + packet.dur as usize, [0; 2]),
        }
    }
    mix.frames.resize(delay + wanted, [0; 2]);
    mix.frames.drain(..delay);
    Ok(Samples { frames_per_second, frames: mix.frames })
}
