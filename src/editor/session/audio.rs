//! The recordings that are audible at the moment.

use std::ops::RangeInclusive;

use greenroom_director::{Event, PlayingSound};
use greenroom_model::units::{Seconds, Ticks};

use super::Session;
use crate::editor::sound::AudibleSound;
use crate::editor::state::playback::Playback;

/// The speeds at which sound plays. At others, speech could not be understood.
const AUDIBLE_SPEEDS: RangeInclusive<f64> = 0.5..=2.0;
/// A bark is heard for at most this long.
const LONGEST_BARK: Seconds = Seconds(30.0);

impl Session {
    pub fn heard(&self) -> Vec<AudibleSound> {
        let (sounding, fraction) = match (&self.transport.playback, self.cutscene_player()) {
            _ if !AUDIBLE_SPEEDS.contains(&self.transport.speed) => return Vec::new(),
            (Some(playback), _) if playback.is_clock_running() => {
                (sounding_in(playback), playback.fraction_of_a_tick())
            }
            (_, Some(cutscene_player)) if cutscene_player.is_playing() => {
                let instance = cutscene_player
                    .preview_frame(self.cutscenes.picture.aspect)
                    .map(|shown| shown.preview.sampler.instance());
                (
                    instance
                        .map(|instance| instance.playing_sounds(cutscene_player.tick()))
                        .unwrap_or_default(),
                    cutscene_player.playhead().fract(),
                )
            }
            _ => return Vec::new(),
        };
        let heard = |PlayingSound { audio, elapsed }| {
            let elapsed = Seconds(Ticks::seconds(elapsed).0 + fraction * Ticks::ONE.seconds().0);
            Some(AudibleSound { recording: self.recordings.get(&audio)?.clone(), elapsed })
        };
        sounding.into_iter().filter_map(heard).collect()
    }
}

fn sounding_in(playback: &Playback) -> Vec<PlayingSound> {
    let (events, now) = (playback.rewindable().events(), playback.now());
    let past = events[..events.partition_point(|entry| entry.at <= now)].iter().rev();
    let mut sounding = playback.run().simulation().director().playing_sounds();
    for entry in past.take_while(|entry| now - entry.at < LONGEST_BARK.ticks()) {
        if let Event::Comment { recordings, .. } = &entry.event {
            let begun = recordings.iter().filter(|own| entry.at + own.delay.ticks() <= now);
            sounding.extend(begun.map(|own| PlayingSound {
                audio: own.audio.clone(),
                elapsed: now - entry.at - own.delay.ticks(),
            }));
        }
    }
    sounding
}
