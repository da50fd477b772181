//! A video's sound: the cutscene's recordings and sounds, added up.

use std::collections::HashMap;
use std::sync::Arc;

use greenroom_director::PlayingSound;
use greenroom_files::Samples;
use greenroom_model::FileKind;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};

use super::Reel;

pub const FRAMES_PER_SECOND: u32 = 48_000;

/// The sound of each tick in turn, as 16-bit little-endian samples, left and right.
pub fn mix(reel: &mut Reel) -> impl Iterator<Item = Vec<u8>> {
    let mut decoded = HashMap::<Arc<str>, Option<Samples>>::new();
    (0..reel.duration().0).map(move |tick| {
        let playing = reel.sampler.instance().playing_sounds(Ticks(tick));
        decoded.retain(|audio, _| playing.iter().any(|own| own.audio == *audio));
        let mut frames = vec![[0.0_f32; 2]; (FRAMES_PER_SECOND / TICKS_PER_SECOND) as usize];
        for PlayingSound { audio, elapsed } in playing {
            let samples = decoded.entry(audio).or_insert_with_key(|audio| decode(reel, audio));
            let Some(samples) = samples else { continue };
            for (number, frame) in (0_u32..).zip(&mut frames) {
                let [left, right] = samples
                    .at(elapsed.seconds().0 + f64::from(number) / f64::from(FRAMES_PER_SECOND));
                *frame = [frame[0] + left, frame[1] + right];
            }
        }
        frames
            .as_flattened()
            .iter()
            .flat_map(|sample| ((sample * 32_768.0) as i16).to_le_bytes())
            .collect()
    })
}

fn decode(reel: &mut Reel, audio: &str) -> Option<Samples> {
    let file = reel.project.file_with_id(FileKind::Audio, audio);
    let samples =
        reel.folder.as_ref().zip(file).and_then(|(folder, file)| folder.decode(file.path()));
    if samples.is_none() {
        reel.warnings.insert(format!("audio/{audio} cannot be played, so the video lacks it."));
    }
    samples
}
