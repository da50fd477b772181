//! Which sounds are playing, and how far along. It follows from the state alone, so whoever plays
//! them can follow a pause or a seek.

use std::sync::Arc;

use greenroom_model::units::Ticks;

use crate::cutscene::CutsceneInstance;
use crate::program::{ActionKind, Beat};
use crate::state::ActionState;
use crate::{Director, SceneState};

#[derive(Clone, Debug, PartialEq)]
pub struct PlayingSound {
    /// A path under `audio/`.
    pub audio: Arc<str>,
    /// How long it has played.
    pub elapsed: Ticks,
}

impl Director {
    /// The lines and sounds of the scenes that play, and of the cutscene that shows.
    pub fn playing_sounds(&self) -> Vec<PlayingSound> {
        let mut found = self
            .showing()
            .map(|(instance, tick)| instance.playing_sounds(tick))
            .unwrap_or_default();
        for key in &self.state.live {
            let (scene, run) = (&self.program.scenes[key.scene], &self.state.runs[key]);
            for active in run.active.iter().filter(|_| run.standing == SceneState::Playing) {
                let (audio, length) = match (&scene.actions[active.action].kind, active.work.step) {
                    (ActionKind::Dialogue { speech, .. }, ActionState::Speaking { length }) => (
                        speech.lines.get(active.lines.start).and_then(|own| own.audio.as_ref()),
                        length,
                    ),
                    (ActionKind::Timed { effect, .. }, ActionState::Timed { length }) => {
                        (effect.audio(), length)
                    }
                    _ => continue,
                };
                let elapsed = length - active.work.left;
                found.extend(audio.map(|audio| PlayingSound { audio: audio.clone(), elapsed }));
            }
        }
        found
    }
}

impl CutsceneInstance {
    pub fn playing_sounds(&self, tick: Ticks) -> Vec<PlayingSound> {
        let beats = self.program.cutscenes[self.cutscene].beats.iter();
        let sounding = beats.filter(|beat| beat.span.contains(tick.0.into())).filter_map(|beat| {
            let audio = match &beat.what {
                Beat::Sound(audio) => audio,
                Beat::Subtitle(caption) => caption.audio.as_ref()?,
                Beat::Show(..) | Beat::Signal(_) => return None,
            };
            Some(PlayingSound { audio: audio.clone(), elapsed: tick - beat.span.start })
        });
        sounding.collect()
    }
}
