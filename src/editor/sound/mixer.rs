//! Adds up the sounds that should be heard. It is told each frame which they are and how far along,
//! so pausing and seeking need no commands of their own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use greenroom_model::units::Seconds;

use super::Recording;

pub const FRAMES_PER_SECOND: u32 = 48_000;
/// A sound that is off by fewer seconds is left to run, since a correction would be heard.
const SLACK: f64 = 0.2;

/// A recording that should be playing, and how far it has come.
pub struct AudibleSound {
    pub recording: Arc<Recording>,
    pub elapsed: Seconds,
}

struct Voice {
    recording: Arc<Recording>,
    /// The position in the recording, in seconds.
    position: f64,
    speed: f64,
}

/// Adds up the sounds that are playing. All clones share the same sounds.
#[derive(Clone, Default)]
pub struct Mixer(Arc<Mutex<Vec<Voice>>>);

impl Mixer {
    fn voices(&self) -> MutexGuard<'_, Vec<Voice>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn follow(&self, heard: Vec<AudibleSound>, speed: f64) {
        let mut voices = self.voices();
        let mut old = std::mem::take(&mut *voices);
        for AudibleSound { recording, elapsed: Seconds(elapsed) } in heard {
            let is_it = |own: &Voice| {
                Arc::ptr_eq(&own.recording, &recording) && (own.position - elapsed).abs() < SLACK
            };
            let position = match old.iter().position(is_it) {
                Some(running) => old.swap_remove(running).position,
                // A sound that is noticed a little late does not lose its beginning.
                None if elapsed < SLACK / 2.0 => 0.0,
                None => elapsed,
            };
            voices.push(Voice { recording, position, speed });
        }
    }

    /// Fills `frames` with what comes next, left and right.
    pub fn mix(&self, frames: &mut [[f32; 2]]) {
        frames.fill([0.0; 2]);
        for voice in self.voices().iter_mut() {
            for frame in frames.iter_mut() {
                let [left, right] = voice.recording.samples.at(voice.position);
                *frame = [frame[0] + left, frame[1] + right];
                voice.position += voice.speed / f64::from(FRAMES_PER_SECOND);
            }
        }
        frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
    }
}
