//! Tracks the view that the user is in, and moves the focus from one view to another.

use std::collections::HashMap;

use egui::style::ScrollAnimation;
use egui::{Id, Rect, Ui, Vec2};
use greenroom_model::FilePath;

use crate::editor::pane::Pane;
use crate::editor::widgets::focus;

/// The pane that the user is in, and where the keyboard's focus was in each.
#[derive(Default)]
pub struct PaneFocus {
    /// The pane in which the user last clicked or had the focus. Help and Close apply to it.
    pub last_used: Option<Pane>,
    /// The view that takes the focus as soon as it can.
    pub entering: Option<Pane>,
    /// The view in which a text had the focus in the last frame, and where that view was.
    pub typed_in: Option<(Pane, Rect)>,
    last_focus: Option<Id>,
    return_controls: HashMap<Pane, Id>,
    /// The scrolling that brings the focus into sight in the next frame.
    scroll: Option<(Pane, Vec2)>,
}

impl PaneFocus {
    pub fn show(&mut self, ui: &mut Ui, pane: &Pane, contents: impl FnOnce(&mut Ui)) {
        let (ctx, rect) = (ui.ctx().clone(), ui.max_rect());
        let (was_focused, is_elsewhere) =
            (ui.memory(|memory| memory.focused()), focus::focused(&ctx).is_some());
        self.scrolled(ui, pane, |pane_focus, ui| pane_focus.entered(ui, pane, contents));
        let own = focus::focused(&ctx).filter(|_| !is_elsewhere);
        if own.is_some() && ctx.text_edit_focused() {
            self.typed_in = Some((pane.clone(), rect));
        }
        // A command may turn to another pane while the focus stays behind.
        let come_to =
            own.filter(|own| was_focused == Some(own.id) && self.last_focus != was_focused);
        if let Some(widget) = come_to {
            (self.last_focus, self.last_used) = (Some(widget.id), Some(pane.clone()));
            if widget.layer_id == ui.layer_id() {
                self.return_controls.insert(pane.clone(), widget.id);
                // Boards, maps and timelines scroll to the focus by themselves.
                let scrolls = focus::is_using_keyboard(&ctx) && !matches!(pane, Pane::File(_));
                self.scroll = scrolls.then(|| (pane.clone(), focus::scroll_into_view(&widget)));
            }
        }
        if self.scroll.is_some() || ui.memory(|memory| memory.focused()) != was_focused {
            ctx.request_repaint();
        }
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(rect) {
            (self.last_used, self.entering) = (Some(pane.clone()), None);
        }
    }

    /// Sets the control that gets the focus when the user returns to a pane. `None` means the first
    /// control.
    pub fn set_return_control(&mut self, pane: &Pane, control: Option<Id>) {
        match control {
            Some(control) => self.return_controls.insert(pane.clone(), control),
            None => self.return_controls.remove(pane),
        };
    }

    /// Forgets what was meant for a view that is not in sight.
    pub fn retain_visible(&mut self, is_in_front: impl Fn(&Pane) -> bool) {
        self.entering.take_if(|pane| !is_in_front(pane));
        self.scroll.take_if(|(pane, _)| !is_in_front(pane));
    }

    pub fn retain_open_files(&mut self, is_open: impl Fn(&FilePath) -> bool) {
        self.return_controls.retain(|pane, _| !matches!(pane, Pane::File(file) if !is_open(file)));
    }

    fn scrolled(&mut self, ui: &mut Ui, pane: &Pane, contents: impl FnOnce(&mut Self, &mut Ui)) {
        let Some((_, delta)) = self.scroll.take_if(|(own, _)| own == pane) else {
            return contents(self, ui);
        };
        ui.scroll_with_delta_animation(delta, ScrollAnimation::none());
        contents(self, ui);
        // Scrolling that no list of this view used must not scroll the next view.
        let left = ui.ctx().viewport(|window| window.this_pass.scroll_delta.0);
        ui.scroll_with_delta_animation(-left, ScrollAnimation::none());
        ui.ctx().request_repaint();
    }

    fn entered(&mut self, ui: &mut Ui, pane: &Pane, contents: impl FnOnce(&mut Ui)) {
        if self.entering.as_ref() != Some(pane) {
            return contents(ui);
        }
        // Under a palette that has just closed, a control would let the focus go.
        if ui.memory(|memory| memory.top_modal_layer().is_some()) {
            ui.ctx().request_repaint();
            return contents(ui);
        }
        self.entering = None;
        let is_there = |id: &Id| ui.ctx().viewport(|window| window.prev_pass.widgets.contains(*id));
        match self.return_controls.get(pane).copied().filter(is_there) {
            Some(id) => {
                ui.memory_mut(|memory| memory.request_focus(id));
                contents(ui);
            }
            None => focus::enter(ui, contents),
        }
    }
}
