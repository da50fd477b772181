//! Plays what the session says is to be heard.

use std::task::Poll;

use egui::Context;

use super::Editor;
use crate::editor::job::Job;
use crate::editor::session::Notice;
use crate::editor::sound::{self, Mixer};

#[derive(Default)]
pub(super) struct Sound {
    mixer: Mixer,
    /// The sound device is yet to be opened, which the first sound does.
    wants_speakers: bool,
    connecting: Option<Job<Result<(), String>>>,
}

impl Editor {
    /// How many frames of [`mix`](Self::mix) are a second.
    pub const SOUND_FRAMES_PER_SECOND: u32 = sound::FRAMES_PER_SECOND;

    pub(crate) fn use_speakers(&mut self) {
        self.sound.wants_speakers = true;
    }

    /// Takes the next of what is heard, left and right, as a sound device would.
    pub fn mix(&self, frames: &mut [[f32; 2]]) {
        self.sound.mixer.mix(frames);
    }

    /// Whether every recording that is in sight is ready to be heard.
    pub fn has_decoded_all(&self) -> bool {
        self.session.recordings.is_idle()
    }

    pub(super) fn keep_sounding(&mut self, ctx: &Context) {
        let Self { session, sound, .. } = self;
        let heard = session.heard();
        if !heard.is_empty() && std::mem::take(&mut sound.wants_speakers) {
            let mixer = sound.mixer.clone();
            sound.connecting = Some(Job::start(ctx, move |_| Some(sound::connect(mixer))));
        }
        if let Poll::Ready(Some(Err(reason))) = Job::finish(&mut sound.connecting) {
            session.notice = Some(Notice::Caveat(reason));
        }
        sound.mixer.follow(heard, session.speed);
        session.recordings.update(ctx, session.history.project(), session.folder.as_ref());
    }
}
