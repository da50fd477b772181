//! The voices and sounds that are playing, for a game to play. Actors do not hear them.

use std::sync::Arc;

use greenroom_director::relink;
use greenroom_director::stage::{Order, Place, Ticket};
use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

/// A voice or a sound that is playing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    pub ticket: Ticket,
    /// The file's path under `audio/`.
    pub audio: Arc<str>,
    pub at: Option<Place>,
    pub played: Ticks,
    /// The sound's scene is paused.
    pub held: bool,
}

relink!(struct Sound { ticket, audio, at, played, held });

/// The sounds that are playing, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sounds(pub Vec<Sound>);

impl Sounds {
    /// Does nothing for an order that is silent.
    pub fn start(&mut self, order: &Order, ticket: Ticket) {
        let Some((audio, at)) = order.audio() else { return };
        self.0.push(Sound { ticket, audio: audio.clone(), at, played: Ticks::ZERO, held: false });
    }

    pub fn elapse(&mut self) {
        self.0.iter_mut().filter(|sound| !sound.held).for_each(|sound| sound.played += Ticks::ONE);
    }

    pub fn hold(&mut self, ticket: Ticket, held: bool) {
        self.0.iter_mut().filter(|sound| sound.ticket == ticket).for_each(|it| it.held = held);
    }

    pub fn stop(&mut self, ticket: Ticket) {
        self.0.retain(|sound| sound.ticket != ticket);
    }
}
