//! Feeds the mixer to the system's sound device.

use std::num::NonZero;
use std::time::Duration;

use rodio::{ChannelCount, DeviceSinkBuilder, SampleRate, Source};

use super::{FRAMES_PER_SECOND, Mixer};

/// About five milliseconds.
const BLOCK: usize = 256;

/// The device stays open for as long as the program runs.
pub fn connect(mixer: Mixer) -> Result<(), String> {
    let sink = DeviceSinkBuilder::open_default_sink()
        .map_err(|error| format!("There is no sound: {error}"))?;
    sink.mixer().add(Feed { mixer, block: [[0.0; 2]; BLOCK], taken: 2 * BLOCK });
    std::mem::forget(sink);
    Ok(())
}

struct Feed {
    mixer: Mixer,
    block: [[f32; 2]; BLOCK],
    taken: usize,
}

impl Iterator for Feed {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.taken == 2 * BLOCK {
            self.mixer.mix(&mut self.block);
            self.taken = 0;
        }
        self.taken += 1;
        Some(self.block.as_flattened()[self.taken - 1])
    }
}

impl Source for Feed {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { NonZero::new(2).expect("two sides") }
    }

    fn sample_rate(&self) -> SampleRate {
        const { NonZero::new(FRAMES_PER_SECOND).expect("a rate") }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
