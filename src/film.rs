//! Pictures of cutscenes: what the Viewer shows, and the stills, storyboards and videos that are
//! exported. `greenroom_render` draws them.

mod aspect;
mod cast;
mod ffmpeg;
mod heading;
mod location;
mod reel;
mod sound;
mod storyboard;
mod system_fonts;
mod video;
mod walls;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use greenroom_files::{Folder, FolderError, check_export, write_export};
use greenroom_model::units::Ticks;
use greenroom_model::{FilePath, Problem, Project};
use greenroom_rehearsal::Progress;

pub use aspect::Aspect;
pub use cast::{CAST_COLOURS, PLAYER_COLOUR, colour_number};
pub use ffmpeg::wait_for_encoders;
pub use location::{Location, camera, ground_picture};
pub use reel::Reel;
pub use system_fonts::fonts_with;
pub use video::VideoFormat;

/// The heights that an exported picture can have, in pixels.
pub const HEIGHTS: RangeInclusive<u32> = 90..=2160;

/// What an export makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Still(Ticks),
    Storyboard,
    Video,
}

/// An export of a cutscene's pictures, with all its options.
#[derive(Clone, Debug)]
pub struct FilmExport {
    pub product: Product,
    /// The cutscene, or the scene whose automatic cut is exported.
    pub subject: FilePath,
    pub path: PathBuf,
    pub aspect: Aspect,
    /// The height in pixels, or `None` for the product's usual one.
    pub height: Option<u32>,
    pub shows_thirds: bool,
    pub language: Option<String>,
}

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
pub enum FilmError {
    #[error("{} has errors. Fix them first", .0)]
    Broken(String, Vec<Problem>),
    /// What was asked for cannot be made, for the reason given.
    #[error("{0}")]
    Refused(String),
    #[error(
        "a .{0} file needs the program ffmpeg, which was not found. Install ffmpeg, or export a .gif, which needs nothing"
    )]
    NoFfmpeg(&'static str),
    #[error("ffmpeg could not make the video: {0}. A .gif needs no ffmpeg")]
    Ffmpeg(String),
    #[error("the pictures could not be encoded: {0}")]
    Encoding(String),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("the export was cancelled")]
    Cancelled,
}

impl FilmError {
    fn encoding(error: impl std::fmt::Display) -> Self {
        Self::Encoding(error.to_string())
    }
}

impl Product {
    /// The height of the pictures in a file with this name, unless the user chooses another.
    pub fn usual_height(self, path: &Path) -> u32 {
        match self {
            Self::Video if matches!(VideoFormat::of(path), Ok(VideoFormat::Gif)) => 360,
            Self::Storyboard => 360,
            Self::Still(_) | Self::Video => 720,
        }
    }
}

impl FilmExport {
    /// Makes the file and returns any warnings. The file is written only once it is whole, so a
    /// failure or a cancelled export leaves the path as it was.
    pub fn write(
        &self,
        project: &Project,
        folder: Option<&Folder>,
        progress: Progress<'_>,
    ) -> Result<Vec<String>, FilmError> {
        check_export(folder, project, &self.path)?;
        let mut reel = Reel::new(self, project, folder)?;
        let bytes = match self.product {
            Product::Still(tick) => self.still(&mut reel, tick)?,
            Product::Storyboard if self.has_another_ending(&["html", "htm"]) => {
                let reason = "a storyboard is a web page, so end its name in .html";
                return Err(FilmError::Refused(reason.to_owned()));
            }
            Product::Storyboard => storyboard::make(&mut reel, progress)?.into_bytes(),
            Product::Video => video::make(&mut reel, VideoFormat::of(&self.path)?, progress)?,
        };
        progress(1.0).ok_or(FilmError::Cancelled)?;
        write_export(folder, project, &self.path, &bytes)?;
        Ok(reel.into_warnings())
    }

    fn has_another_ending(&self, endings: &[&str]) -> bool {
        self.path
            .extension()
            .is_some_and(|own| !endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
    }

    fn still(&self, reel: &mut Reel, tick: Ticks) -> Result<Vec<u8>, FilmError> {
        let end = reel.duration();
        if self.has_another_ending(&["png"]) {
            return Err(FilmError::Refused("a still is a PNG, so end its name in .png".to_owned()));
        } else if tick > end {
            let (seconds, ticks) = (end.seconds().0, end.0);
            return Err(FilmError::Refused(format!(
                "that moment is after the end, which comes at {seconds} s (tick {ticks})"
            )));
        }
        reel.picture(tick.0.into()).to_png().map_err(FilmError::encoding)
    }
}
