//! Tells one gesture from the next, so that each becomes one undo step.

use egui::Context;
use greenroom_model::GestureId;

/// The gesture that the user is in the middle of.
#[derive(Default)]
pub struct GestureTracker {
    /// A count of presses, commands and changes of focus. Each of them ends a gesture.
    epoch: u64,
    focus: Option<egui::Id>,
    /// The undo step of the drag in progress, which Escape takes back.
    pub dragged: Option<GestureId>,
}

impl GestureTracker {
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    pub fn end_gesture(&mut self) {
        self.epoch += 1;
    }

    pub fn begin_frame(&mut self, ctx: &Context) {
        let focus = ctx.memory(|memory| memory.focused());
        let (is_pressed, is_down) =
            ctx.input(|input| (input.pointer.any_pressed(), input.pointer.any_down()));
        if std::mem::replace(&mut self.focus, focus) != focus || is_pressed {
            self.end_gesture();
        }
        self.dragged.take_if(|_| !is_down);
    }
}
