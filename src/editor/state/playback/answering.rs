//! How a playback waits for the player, and takes the player's answers.

use greenroom_model::units::Ticks;
use greenroom_rehearsal::{ConversationRow, PlayerInput, SaidLine};

use super::{Playback, RunSource};

impl Playback {
    /// Whether the clock stands still until the player picks an option. A take plays to its end.
    pub fn is_waiting(&self) -> bool {
        !self.lets_time_pass
            && !self.is_rewound()
            && self.end().is_none_or(|end| self.run().has_played(end))
            && self.run().awaits_a_pick()
    }

    pub fn current_line(&self) -> Option<&SaidLine> {
        self.rewindable.conversation().current_line(self.run())
    }

    /// The tick to rewind to, in order to answer the previous choice anew.
    pub fn previous_choice(&self) -> Option<Ticks> {
        let row = self.rewindable.conversation().previous_choice(self.now());
        row.map(ConversationRow::rewind_point)
    }

    /// Whether play has come to a choice since this was last asked.
    pub fn take_new_choice(&mut self) -> bool {
        std::mem::take(&mut self.has_new_choice)
    }

    /// Picks an option or skips a line. A pick also sets a paused run going.
    pub fn answer(&mut self, answer: &PlayerInput) -> Result<(), String> {
        self.rewindable.answer(answer)?;
        if self.source.take().is_some() && !self.run().follows_a_take() {
            let preview = self.run().setup().options.preview.clone();
            self.source = preview.map_or(RunSource::World, RunSource::Scene);
        }
        self.is_playing |= matches!(answer, PlayerInput::Pick { .. });
        self.note_new_cue();
        // The next key must find the choice or the line gone.
        self.step();
        Ok(())
    }

    /// Like [`give`](Self::give), but commands that would fail are refused.
    pub fn attempt(&mut self, text: &str) -> Result<(), String> {
        self.rewindable.attempt(text)?;
        self.note_new_cue();
        self.step();
        Ok(())
    }
}
