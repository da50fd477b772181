//! Tracks the keyboard's focus, and draws a ring around it for users who move it by keys.

use egui::{Context, Event, FocusDirection, Id, Rect, Response, StrokeKind, Ui, Vec2, WidgetRect};

use crate::editor::theme::{self, size};

#[derive(Clone, Copy, Default)]
struct FocusState {
    /// The last press was of a key, not of the pointer.
    is_using_keyboard: bool,
    focused: Option<Id>,
    came_by_keys: bool,
    /// What has drawn an outline of its own in this frame.
    outlined: Option<Id>,
}

fn state<R>(ctx: &Context, with: impl FnOnce(&mut FocusState) -> R) -> R {
    ctx.data_mut(|data| with(data.get_temp_mut_or_default(Id::NULL)))
}

/// Notes whether the user last pressed a key or a pointer button. This must run before commands
/// take their keys.
pub fn track_input_device(ctx: &Context) {
    let is_key = |event: &Event| match event {
        Event::Key { pressed: true, .. } => Some(true),
        Event::PointerButton { pressed: true, .. } => Some(false),
        _ => None,
    };
    if let Some(is_key) = ctx.input(|input| input.events.iter().rev().find_map(is_key)) {
        state(ctx, |state| state.is_using_keyboard = is_key);
    }
}

pub fn is_using_keyboard(ctx: &Context) -> bool {
    state(ctx, |state| state.is_using_keyboard)
}

/// The focused widget, once it has been laid out in this frame. Reading its response instead would
/// take its focus away on any click.
pub fn focused(ctx: &Context) -> Option<WidgetRect> {
    let id = ctx.memory(|memory| memory.focused())?;
    ctx.viewport(|window| window.this_pass.widgets.get(id).copied())
}

/// Gives the focus to the first control of `contents`.
pub fn enter(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.memory_mut(|memory| {
        memory.stop_text_input();
        memory.move_focus(FocusDirection::Next);
    });
    contents(ui);
    ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
}

/// How far to scroll, for all of a widget and a row beyond it to be in sight.
pub fn scroll_into_view(widget: &WidgetRect) -> Vec2 {
    let (above, below) = (
        widget.interact_rect.top() - widget.rect.top(),
        widget.rect.bottom() - widget.interact_rect.bottom(),
    );
    Vec2::Y
        * match (above > 0.0, below > 0.0) {
            (true, false) => above + size::ROW,
            (false, true) => -below - size::ROW,
            _ => 0.0,
        }
}

/// Drops the focus of a widget that is gone, since a screen reader's tree must never name a missing
/// control. This must run last in a frame.
pub fn release_if_gone(ctx: &Context) {
    if !focused(ctx).is_some_and(|widget| widget.sense.is_focusable()) {
        ctx.memory_mut(|memory| memory.stop_text_input());
    }
}

/// Draws no ring around a widget that has an outline of its own.
pub fn skip_ring(response: &Response) {
    if response.has_focus() {
        state(&response.ctx, |state| state.outlined = Some(response.id));
    }
}

/// Draws a ring around the control that the keys have moved to, unless it is a text field. This
/// must run after all controls.
pub fn ring(ctx: &Context) {
    let id = ctx.memory(|memory| memory.focused());
    let is_wanted = state(ctx, |state| {
        let has_moved = std::mem::replace(&mut state.focused, id) != id;
        state.came_by_keys = state.is_using_keyboard && (has_moved || state.came_by_keys);
        state.outlined.take() != id && state.came_by_keys
    });
    if let Some(widget) = focused(ctx).filter(|_| is_wanted && !ctx.text_edit_focused()) {
        let (rect, ink) = (widget.interact_rect, theme::colours(ctx).text);
        let clip = if rect.is_positive() { Rect::EVERYTHING } else { Rect::NOTHING };
        let painter = ctx.layer_painter(widget.layer_id).with_clip_rect(clip);
        painter.rect_stroke(rect, size::RADIUS, (1.5, ink), StrokeKind::Middle);
    }
}
