//! Sends the session's audible sounds to the sound device.

use egui::Context;

use super::Editor;
use crate::editor::sound::{self, Connection, Mixer, SoundDevice};

/// The mixer, and its connection to a device.
#[derive(Default)]
pub(super) struct Sound {
    mixer: Mixer,
    connection: Option<Connection>,
}

impl Editor {
    /// The sample rate of [`mix`](Self::mix).
    pub const SOUND_FRAMES_PER_SECOND: u32 = sound::FRAMES_PER_SECOND;

    /// Chooses the sound device. The device is opened when the first sound plays.
    pub fn play_on(&mut self, device: impl SoundDevice + 'static) {
        self.sound.connection = Some(Connection::to(device));
    }

    /// Fills `frames` with the next stereo samples, as a sound device would ask for them.
    pub fn mix(&self, frames: &mut [[f32; 2]]) {
        self.sound.mixer.mix(frames);
    }

    /// Whether every recording that is in sight is ready to be heard.
    pub fn has_decoded_all(&self) -> bool {
        self.session.recordings.is_idle()
    }

    pub(super) fn update_sound(&mut self, ctx: &Context) {
        let Self { session, sound, .. } = self;
        let heard = session.heard();
        if let Some(connection) = &mut sound.connection
            && let Some(notice) = connection.update(ctx, &sound.mixer, !heard.is_empty())
        {
            session.notice = Some(notice);
        }
        sound.mixer.follow(heard, session.transport.speed);
    }
}
