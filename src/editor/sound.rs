//! Decodes the project's recordings in the background as they are needed, and plays them.

mod device;
mod mixer;
#[cfg(any(feature = "audio", windows, target_os = "macos"))]
mod speakers;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::task::Poll;

use egui::Context;
use greenroom_files::{Folder, Samples};
use greenroom_model::units::Seconds;
use greenroom_model::{FileKind, Project, ProjectFile};

use crate::editor::job::Job;
pub use device::{Connection, SoundDevice};
pub use mixer::{AudibleSound, FRAMES_PER_SECOND, Mixer};
#[cfg(any(feature = "audio", windows, target_os = "macos"))]
pub use speakers::Speakers;

const PEAKS_PER_SECOND: f64 = 100.0;
/// When the decoded recordings hold more sound frames than this, the unused ones are dropped.
const MOST_FRAMES: usize = 1 << 26;

/// The sound device of a build that has no sound.
#[cfg(not(any(feature = "audio", windows, target_os = "macos")))]
pub struct Speakers;

#[cfg(not(any(feature = "audio", windows, target_os = "macos")))]
impl SoundDevice for Speakers {
    fn play(&self, _: Mixer, _: &dyn Fn() -> bool) -> Result<(), String> {
        Err("This build has no sound. On Linux, build it with `--features audio`.".to_owned())
    }
}

/// A decoded sound file.
#[derive(Debug)]
pub struct Recording {
    samples: Samples,
    /// The loudness over time. The loudest point of the recording is 1.
    peaks: Vec<f32>,
}

impl Recording {
    fn new(samples: Samples) -> Self {
        let stretch = (f64::from(samples.frames_per_second) / PEAKS_PER_SECOND).ceil() as usize;
        let peak =
            |frames: &[[i16; 2]]| frames.as_flattened().iter().map(|own| own.unsigned_abs()).max();
        let peaks = Vec::from_iter(samples.frames.chunks(stretch).filter_map(peak));
        let loudest = f32::from(peaks.iter().copied().fold(1, u16::max));
        Self { peaks: peaks.into_iter().map(|peak| f32::from(peak) / loudest).collect(), samples }
    }

    pub fn length(&self) -> Seconds {
        Seconds(self.samples.frames.len() as f64 / f64::from(self.samples.frames_per_second))
    }

    /// The highest peak between two fractions of the recording's length.
    pub fn peak(&self, from: f32, to: f32) -> f32 {
        let [from, to] = [from, to].map(|share| (share * self.peaks.len() as f32) as usize);
        self.peaks
            .iter()
            .skip(from)
            .take(to.saturating_sub(from).max(1))
            .copied()
            .fold(0.0, f32::max)
    }
}

/// A file as it was when it was decoded, and what came of it.
type Decoded = (ProjectFile, Option<Arc<Recording>>);

/// A cache of decoded recordings.
#[derive(Default)]
pub struct Recordings {
    decoded: HashMap<String, Decoded>,
    /// The recordings that were asked for since the last update, by their paths under `audio/`.
    asked: RefCell<Vec<String>>,
    job: Option<Job<Vec<Decoded>>>,
}

impl Recordings {
    /// Returns `None` until the recording has been decoded. Asking for it starts the decoding.
    pub fn get(&self, audio: &str) -> Option<&Arc<Recording>> {
        self.asked.borrow_mut().push(audio.to_owned());
        self.decoded.get(audio)?.1.as_ref()
    }

    pub fn is_idle(&self) -> bool {
        self.job.is_none()
    }

    pub fn update(&mut self, ctx: &Context, project: &Project, folder: Option<&Folder>) {
        let mut asked = self.asked.take();
        asked.sort();
        asked.dedup();
        if let Poll::Ready(Some(decoded)) = Job::finish(&mut self.job) {
            let held = self.decoded.values().filter_map(|(_, own)| own.as_ref());
            if held.map(|own| own.samples.frames.len()).sum::<usize>() > MOST_FRAMES {
                self.decoded.retain(|audio, _| asked.contains(audio));
            }
            self.decoded.extend(decoded.into_iter().map(|own| (own.0.id().to_owned(), own)));
            ctx.request_repaint();
        }
        let is_new = |file: &&ProjectFile| {
            !self.decoded.get(file.id()).is_some_and(|(old, _)| old.is_same(file))
        };
        let files = asked.iter().filter_map(|audio| project.file_with_id(FileKind::Audio, audio));
        let wanted = Vec::from_iter(files.filter(is_new).cloned());
        if let Some(folder) = folder.filter(|_| self.job.is_none() && !wanted.is_empty()).cloned() {
            let decode = move |file: ProjectFile| {
                let recording =
                    folder.decode(file.path()).map(|samples| Arc::new(Recording::new(samples)));
                (file, recording)
            };
            self.job =
                Some(Job::start(ctx, move |_| Some(wanted.into_iter().map(decode).collect())));
        }
    }
}
