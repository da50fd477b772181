//! Plays what the session says is to be heard.

use egui::Context;

use super::Editor;
use crate::editor::sound::{self, Connection, Mixer, SoundDevice};

#[derive(Default)]
pub(super) struct Sound {
    mixer: Mixer,
    connection: Option<Connection>,
}

impl Editor {
    /// How many frames of [`mix`](Self::mix) are a second.
    pub const SOUND_FRAMES_PER_SECOND: u32 = sound::FRAMES_PER_SECOND;

    /// The first sound opens the device.
    pub fn play_on(&mut self, device: impl SoundDevice + 'static) {
        self.sound.connection = Some(Connection::to(device));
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
        if let Some(connection) = &mut sound.connection
            && let Some(notice) = connection.update(ctx, &sound.mixer, !heard.is_empty())
        {
            session.notice = Some(notice);
        }
        sound.mixer.follow(heard, session.speed);
        session.recordings.update(ctx, session.history.project(), session.folder.as_ref());
    }
}
