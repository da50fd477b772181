//! Feeds the mixer to the system's sound device.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, ErrorKind};
use rodio::{
    ChannelCount, DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink, SampleRate, Source,
};

use super::{FRAMES_PER_SECOND, Mixer, SoundDevice};

/// The number of frames that are mixed at a time: about five milliseconds.
const BLOCK: usize = 256;
/// A device that takes no sound for this long has gone, even if it reports no error.
const LONGEST_STALL: Duration = Duration::from_secs(3);

/// The system's sound device.
pub struct Speakers;

impl SoundDevice for Speakers {
    fn play(&self, mixer: Mixer, is_wanted: &dyn Fn() -> bool) -> Result<(), String> {
        let (report_loss, losses) = mpsc::sync_channel(1);
        let mut sink = open(&report_loss).map_err(|error| {
            format!("There is no sound until a sound device can be opened ({error})")
        })?;
        sink.log_on_drop(false);
        let was_read = Arc::new(AtomicBool::new(false));
        let (block, taken) = ([[0.0; 2]; BLOCK], 2 * BLOCK);
        sink.mixer().add(Feed { mixer, block, taken, was_read: was_read.clone() });
        while is_wanted()
            && losses.recv_timeout(LONGEST_STALL) == Err(RecvTimeoutError::Timeout)
            && was_read.swap(false, Ordering::Relaxed)
        {}
        Ok(())
    }
}

/// Opens the default device, or else any other. Rodio's own function for this takes no callback.
fn open(report_loss: &SyncSender<()>) -> Result<MixerDeviceSink, DeviceSinkError> {
    let open = |device| {
        let report_loss = report_loss.clone();
        let on_error = move |error: cpal::Error| {
            let plays_on = [ErrorKind::Xrun, ErrorKind::DeviceChanged, ErrorKind::RealtimeDenied];
            if !plays_on.contains(&error.kind()) {
                let _ = report_loss.try_send(());
            }
        };
        DeviceSinkBuilder::from_device(device)?
            .with_error_callback(on_error)
            .open_sink_or_fallback()
    };
    let is_audible = |device: &cpal::Device| {
        device.description().is_ok_and(|it| it.driver().is_some_and(|driver| driver != "null"))
    };
    let host = cpal::default_host();
    host.default_output_device().ok_or(DeviceSinkError::NoDevice).and_then(open).or_else(|error| {
        let others = host.output_devices().into_iter().flatten();
        others.filter(is_audible).find_map(|device| open(device).ok()).ok_or(error)
    })
}

struct Feed {
    mixer: Mixer,
    block: [[f32; 2]; BLOCK],
    taken: usize,
    was_read: Arc<AtomicBool>,
}

impl Iterator for Feed {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.taken == 2 * BLOCK {
            self.mixer.mix(&mut self.block);
            self.was_read.store(true, Ordering::Relaxed);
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
