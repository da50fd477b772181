//! A cutscene as a video.

use std::path::Path;

use greenroom_model::units::{Seconds, TICKS_PER_SECOND};
use greenroom_rehearsal::Progress;
use greenroom_render::{GifWriter, Picture};

use super::{FilmError, Reel, ffmpeg};

/// The kind of video file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VideoFormat {
    Gif,
    Mp4,
    WebM,
}

impl VideoFormat {
    pub const ALL: [Self; 3] = [Self::Gif, Self::Mp4, Self::WebM];

    /// The format that the ending of a file's name asks for.
    pub fn of(path: &Path) -> Result<Self, FilmError> {
        let ending = path.extension().unwrap_or_default();
        let format = Self::ALL.into_iter().find(|own| ending.eq_ignore_ascii_case(own.extension()));
        format.ok_or_else(|| {
            FilmError::Refused("end the video's name in .gif, .mp4 or .webm".to_owned())
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
            Self::WebM => "webm",
        }
    }

    /// A GIF counts time in hundredths of a second, which 30 frames a second do not fit.
    pub(super) fn frames_per_second(self) -> u32 {
        match self {
            Self::Gif => 20,
            Self::Mp4 | Self::WebM => 30,
        }
    }

    /// The whole file is held in memory, so its length has a limit.
    fn longest(self) -> Seconds {
        match self {
            Self::Gif => Seconds(600.0),
            Self::Mp4 | Self::WebM => Seconds(3600.0),
        }
    }
}

pub fn make(
    reel: &mut Reel,
    format: VideoFormat,
    progress: Progress<'_>,
) -> Result<Vec<u8>, FilmError> {
    if reel.duration().seconds() > format.longest() {
        let (name, minutes, ending) = (&reel.name, format.longest().0 / 60.0, format.extension());
        return Err(FilmError::Refused(format!(
            "{name} lasts more than {minutes} minutes, which is too long for a .{ending} file"
        )));
    }
    match format {
        VideoFormat::Gif => {
            let mut gif =
                GifWriter::new(reel.size.map(|side| side as u16)).map_err(FilmError::encoding)?;
            let hundredths = (100 / format.frames_per_second()) as u16;
            each_picture(reel, format, progress, |picture| {
                gif.add(picture, hundredths).map_err(FilmError::encoding)
            })?;
            gif.finish().map_err(FilmError::encoding)
        }
        VideoFormat::Mp4 | VideoFormat::WebM => {
            let mut encoder = ffmpeg::Encoder::start(reel, format, progress)?;
            each_picture(reel, format, progress, |picture| encoder.add(picture))?;
            encoder.finish()
        }
    }
}

fn each_picture(
    reel: &mut Reel,
    format: VideoFormat,
    progress: Progress<'_>,
    mut add: impl FnMut(&Picture) -> Result<(), FilmError>,
) -> Result<(), FilmError> {
    let rate = format.frames_per_second();
    let count = (reel.duration().0 * rate).div_ceil(TICKS_PER_SECOND);
    for number in 0..count {
        progress(number as f32 / count as f32).ok_or(FilmError::Cancelled)?;
        add(&reel.picture(f64::from(number * TICKS_PER_SECOND) / f64::from(rate)))?;
    }
    Ok(())
}
