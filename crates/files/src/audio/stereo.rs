//! Mixes any number of channels down to two.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{AudioBufferRef, Channels, SampleBuffer};

const LEFT: Channels = Channels::FRONT_LEFT_CENTRE
    .union(Channels::FRONT_LEFT_WIDE)
    .union(Channels::FRONT_LEFT_HIGH)
    .union(Channels::SIDE_LEFT)
    .union(Channels::REAR_LEFT)
    .union(Channels::REAR_LEFT_CENTRE)
    .union(Channels::TOP_FRONT_LEFT)
    .union(Channels::TOP_REAR_LEFT);
const RIGHT: Channels = Channels::FRONT_RIGHT_CENTRE
    .union(Channels::FRONT_RIGHT_WIDE)
    .union(Channels::FRONT_RIGHT_HIGH)
    .union(Channels::SIDE_RIGHT)
    .union(Channels::REAR_RIGHT)
    .union(Channels::REAR_RIGHT_CENTRE)
    .union(Channels::TOP_FRONT_RIGHT)
    .union(Channels::TOP_REAR_RIGHT);
/// The most that a mix is turned down. Only a damaged file of floating-point samples needs more.
const LEAST_GAIN: f32 = 1.0 / 32.0;

/// A sound in two channels, which grows packet by packet.
pub struct StereoMix {
    pub frames: Vec<[i16; 2]>,
    /// The factor by which the whole sound is turned down, so that the sum of its channels fits.
    gain: f32,
}

impl Default for StereoMix {
    fn default() -> Self {
        Self { frames: Vec::new(), gain: 1.0 }
    }
}

impl StereoMix {
    pub fn add(&mut self, decoded: AudioBufferRef<'_>) {
        if decoded.frames() == 0 {
            return;
        }
        let shares = shares(decoded.spec().channels);
        let mut buffer = SampleBuffer::<f32>::new(decoded.capacity() as u64, *decoded.spec());
        buffer.copy_interleaved_ref(decoded);
        for frame in buffer.samples().chunks_exact(shares.len()) {
            let (mut left, mut right) = (0.0, 0.0);
            for (sample, [to_left, to_right]) in frame.iter().zip(&shares) {
                left += sample * to_left;
                right += sample * to_right;
            }
            while shares.len() > 2
                && f32::max(f32::abs(left), f32::abs(right)) * self.gain > 1.0
                && self.gain > LEAST_GAIN
            {
                self.turn_down();
            }
            let scale = self.gain * 32_768.0;
            self.frames.push([(left * scale) as i16, (right * scale) as i16]);
        }
    }

    fn turn_down(&mut self) {
        self.gain *= FRAC_1_SQRT_2;
        for sample in self.frames.as_flattened_mut() {
            *sample = (f32::from(*sample) * FRAC_1_SQRT_2) as i16;
        }
    }
}

/// How much of each channel goes to the left and to the right. The centre and the surround channels
/// are 3 dB down, as in ITU-R BS.775. That standard drops the bass channel. It is kept here, since a
/// recorder's fourth microphone is in its place.
fn shares(channels: Channels) -> Vec<[f32; 2]> {
    let share = |channel| match channel {
        Channels::FRONT_LEFT => [1.0, 0.0],
        Channels::FRONT_RIGHT => [0.0, 1.0],
        _ if LEFT.contains(channel) => [FRAC_1_SQRT_2, 0.0],
        _ if RIGHT.contains(channel) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    };
    match channels.count() {
        1 => vec![[1.0; 2]],
        2 => vec![[1.0, 0.0], [0.0, 1.0]],
        _ => channels.iter().map(share).collect(),
    }
}
