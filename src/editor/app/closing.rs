//! The ways in which the system closes the window or ends the program.

use egui::{Context, RawInput, UserAttentionType, ViewportCommand};

use super::Editor;

/// The state of a request to close the window.
#[derive(Default)]
pub(super) struct Closing {
    /// The user has had the chance to save, and the window may close.
    pub is_allowed: bool,
    /// The window was asked to close while it was hidden, and asks about saving once it shows.
    is_postponed: bool,
    /// The window's context, which eframe does not pass when the program ends.
    pub window: Option<Context>,
}

impl Closing {
    fn is_requested(&self, ctx: &Context) -> bool {
        !self.is_allowed && ctx.input(|input| input.viewport().close_requested())
    }

    /// Keeps the window open if it has been asked to close, and says whether it was.
    pub fn intercept(&mut self, ctx: &Context) -> bool {
        let is_requested = self.is_requested(ctx);
        if is_requested {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        std::mem::take(&mut self.is_postponed) || is_requested
    }
}

impl Editor {
    /// eframe shows no frame while the window is minimised or covered, and would close it unasked.
    pub(super) fn handle_close_while_hidden(&mut self, ctx: &Context) {
        let is_hidden = ctx.input(|input| input.viewport().visible()) == Some(false);
        if !is_hidden || !self.closing.is_requested(ctx) {
            return;
        }
        if self.session.store.history.unsaved().is_empty() && !ctx.text_edit_focused() {
            self.session.remember_layout();
            return self.session.autosave.discard();
        }
        self.closing.is_postponed = true;
        for command in [
            ViewportCommand::CancelClose,
            ViewportCommand::Minimized(false),
            ViewportCommand::Focus,
            // Some desktops do not let a window come forward by itself.
            ViewportCommand::RequestUserAttention(UserAttentionType::Informational),
        ] {
            ctx.send_viewport_cmd(command);
        }
        ctx.request_repaint();
    }

    /// Some exits cannot be refused, such as Quit in the macOS Dock, and the process ends without
    /// dropping the editor. What is unsaved then goes into the recovery file.
    pub(super) fn autosave_on_exit(&mut self) {
        let Some(ctx) = self.closing.window.take().filter(|_| !self.closing.is_allowed) else {
            return;
        };
        if ctx.text_edit_focused() {
            // One more frame runs unseen, so that the field loses the focus and commits its text.
            ctx.memory_mut(|memory| memory.stop_text_input());
            let input = RawInput { screen_rect: Some(ctx.content_rect()), ..RawInput::default() };
            ctx.run_ui(input, |ui| self.show(ui)).drop_without_applying_deltas();
        }
        self.session.remember_layout();
        self.session.autosave.flush_and_close();
    }
}
