//! The sounds that are playing. The list follows from the state alone, so the editor's audio can
//! follow a pause or a seek.

use std::sync::Arc;

use greenroom_model::units::Ticks;

use crate::cutscene::CutsceneInstance;
use crate::program::{ActionKind, CutsceneEvent};
use crate::state::ActionState;
use crate::{Director, SceneState};

/// A sound or a voice file that is playing.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayingSound {
    /// A path under `audio/`.
    pub audio: Arc<str>,
    /// The time since the sound began.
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
            for active in run.active.iter().filter(|_| run.state == SceneState::Playing) {
                let audio = match &scene.actions[active.action].kind {
                    ActionKind::Dialogue { speech, .. } => {
                        speech.lines.get(active.lines.start).and_then(|line| line.audio.as_ref())
                    }
                    ActionKind::Choice(_) => {
                        run.picked.and_then(|option| scene.options[option].line.audio.as_ref())
                    }
                    ActionKind::Timed { effect, .. } => effect.audio(),
                    ActionKind::Package(_) | ActionKind::Look(_) | ActionKind::Cutscene(_) => {
                        continue;
                    }
                };
                let (ActionState::Speaking { length } | ActionState::Timed { length }) =
                    active.progress.state
                else {
                    continue;
                };
                let elapsed = length - active.progress.left;
                found.extend(audio.map(|audio| PlayingSound { audio: audio.clone(), elapsed }));
            }
        }
        found
    }
}

impl CutsceneInstance {
    pub fn playing_sounds(&self, tick: Ticks) -> Vec<PlayingSound> {
        let events = self.program.cutscenes[self.cutscene].events.iter();
        let sounds =
            events.filter(|event| event.span.contains(tick.0.into())).filter_map(|event| {
                let audio = match &event.what {
                    CutsceneEvent::Sound(audio) => audio,
                    CutsceneEvent::Subtitle(caption) => caption.audio.as_ref()?,
                    CutsceneEvent::Show(..) | CutsceneEvent::Signal(_) => return None,
                };
                Some(PlayingSound { audio: audio.clone(), elapsed: tick - event.span.start })
            });
        sounds.collect()
    }
}
