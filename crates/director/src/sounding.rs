//! Which sounds are playing, and how far along. It follows from the state alone, so whoever plays
//! them can follow a pause or a seek.

use std::sync::Arc;

use greenroom_model::units::Ticks;

use crate::cutscene::Reel;
use crate::program::{ActionKind, Beat};
use crate::state::Step;
use crate::{Director, Standing};

#[derive(Clone, Debug, PartialEq)]
pub struct Sounding {
    /// A path under `audio/`.
    pub audio: Arc<str>,
    /// How long it has played.
    pub elapsed: Ticks,
}

impl Director {
    /// The lines and sounds of the scenes that play, and of the cutscene that shows.
    pub fn sounding(&self) -> Vec<Sounding> {
        let mut found = self.showing().map(|(reel, tick)| reel.sounding(tick)).unwrap_or_default();
        for key in &self.state.live {
            let (scene, run) = (&self.program.scenes[key.scene], &self.state.runs[key]);
            for active in run.active.iter().filter(|_| run.standing == Standing::Playing) {
                let (audio, length) = match (&scene.actions[active.action].kind, active.work.step) {
                    (ActionKind::Dialogue { speech, .. }, Step::Speaking { length }) => (
                        speech.lines.get(active.lines.start).and_then(|own| own.audio.as_ref()),
                        length,
                    ),
                    (ActionKind::Sound { audio, .. }, Step::Timed { length }) => {
                        (Some(audio), length)
                    }
                    _ => continue,
                };
                let elapsed = length - active.work.left;
                found.extend(audio.map(|audio| Sounding { audio: audio.clone(), elapsed }));
            }
        }
        found
    }
}

impl Reel {
    pub fn sounding(&self, tick: Ticks) -> Vec<Sounding> {
        let beats = self.program.cutscenes[self.cutscene].beats.iter();
        let sounding = beats.filter(|beat| beat.span.contains(tick.0.into())).filter_map(|beat| {
            let audio = match &beat.what {
                Beat::Sound(audio) => audio,
                Beat::Subtitle(caption) => caption.audio.as_ref()?,
                Beat::Show(..) | Beat::Signal(_) => return None,
            };
            Some(Sounding { audio: audio.clone(), elapsed: tick - beat.span.start })
        });
        sounding.collect()
    }
}
