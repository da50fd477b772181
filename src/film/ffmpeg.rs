//! Has the program `ffmpeg` encode a video. It runs with no shell, in a temporary folder, and its
//! arguments hold nothing that a user has typed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use greenroom_rehearsal::Progress;
use greenroom_render::Picture;
use tempfile::TempDir;

use super::{FilmError, Reel, VideoFormat, sound};

const SOUND: &str = "sound.raw";
const VIDEO: &str = "video";
const LOG: &str = "log.txt";
const COLOURS: &str = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 \
    -color_primaries bt709 -color_trc iec61966-2-1";

/// Each encoder holds this for reading until it has removed its folder.
static ENCODING: RwLock<()> = RwLock::new(());

/// Waits until the videos that were cancelled have removed their temporary files.
pub fn wait_for_encoders() {
    drop(ENCODING.write());
}

/// A running `ffmpeg`. Dropping it stops the program, and removes what it has written.
pub struct Encoder {
    child: Child,
    folder: TempDir,
    _running: RwLockReadGuard<'static, ()>,
}

impl Encoder {
    pub fn start(
        reel: &mut Reel,
        format: VideoFormat,
        progress: Progress<'_>,
    ) -> Result<Self, FilmError> {
        let no_room =
            |error: io::Error| FilmError::Encoding(format!("a temporary file failed: {error}"));
        let running = ENCODING.read().unwrap_or_else(PoisonError::into_inner);
        let folder = TempDir::with_prefix("greenroom-video-").map_err(no_room)?;
        let mut track = File::create(folder.path().join(SOUND)).map_err(no_room)?;
        for samples in sound::mix(reel) {
            progress(0.0).ok_or(FilmError::Cancelled)?;
            track.write_all(&samples).map_err(no_room)?;
        }
        let ([width, height], rate) = (reel.size, format.frames_per_second());
        // ffmpeg picks the best codecs that it has for the container.
        let quality = match format {
            VideoFormat::Gif => "",
            VideoFormat::Mp4 => "-crf 20 -preset veryfast -movflags +faststart",
            VideoFormat::WebM => "-crf 30 -b:v 0 -deadline realtime -cpu-used 6",
        };
        let arguments = format!(
            "-v error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {rate} -i pipe:0 \
             -f s16le -ar {} -ac 2 -i {SOUND} {COLOURS} {quality} -f {} {VIDEO}",
            sound::FRAMES_PER_SECOND,
            format.extension(),
        );
        let mut command = Command::new("ffmpeg");
        command.args(arguments.split_whitespace()).current_dir(&folder);
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        command.stderr(File::create(folder.path().join(LOG)).map_err(no_room)?);
        match command.spawn() {
            Ok(child) => Ok(Self { child, folder, _running: running }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(FilmError::NoFfmpeg(format.extension()))
            }
            Err(error) => Err(FilmError::Ffmpeg(error.to_string())),
        }
    }

    pub fn add(&mut self, picture: &Picture) -> Result<(), FilmError> {
        let written =
            self.child.stdin.as_mut().map(|pipe| pipe.write_all(picture.pixels.as_flattened()));
        if matches!(written, Some(Ok(()))) { Ok(()) } else { Err(self.failure()) }
    }

    /// Waits for the last frames to be encoded, and returns the file's bytes.
    pub fn finish(mut self) -> Result<Vec<u8>, FilmError> {
        let has_succeeded = self.child.wait().is_ok_and(|status| status.success());
        let video = fs::read(self.folder.path().join(VIDEO)).ok().filter(|_| has_succeeded);
        video.ok_or_else(|| self.failure())
    }

    /// The error, in the words of ffmpeg's first complaint.
    fn failure(&mut self) -> FilmError {
        let _ = self.child.wait();
        let log = fs::read(self.folder.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let complaint = log.lines().map(str::trim).find(|line| !line.is_empty());
        FilmError::Ffmpeg(
            complaint.unwrap_or("it stopped without saying why").trim_end_matches('.').to_owned(),
        )
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
