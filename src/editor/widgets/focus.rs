//! Where the keyboard's focus is, and showing it to those who move it by keys.

use egui::{Context, Event, FocusDirection, Id, Rect, Response, StrokeKind, Ui, Vec2, WidgetRect};

use crate::editor::theme::{self, size};

#[derive(Clone, Copy, Default)]
struct Hand {
    /// The last press was of a key, not of the pointer.
    is_on_keys: bool,
    focused: Option<Id>,
    came_by_keys: bool,
    /// What has drawn an outline of its own in this frame.
    outlined: Option<Id>,
}

fn hand<R>(ctx: &Context, with: impl FnOnce(&mut Hand) -> R) -> R {
    ctx.data_mut(|data| with(data.get_temp_mut_or_default(Id::NULL)))
}

/// Comes first in a frame, before commands take their keys.
pub fn notice_the_hand(ctx: &Context) {
    let is_key = |event: &Event| match event {
        Event::Key { pressed: true, .. } => Some(true),
        Event::PointerButton { pressed: true, .. } => Some(false),
        _ => None,
    };
    if let Some(is_key) = ctx.input(|input| input.events.iter().rev().find_map(is_key)) {
        hand(ctx, |hand| hand.is_on_keys = is_key);
    }
}

pub fn is_on_keys(ctx: &Context) -> bool {
    hand(ctx, |hand| hand.is_on_keys)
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
pub fn way_into_sight(widget: &WidgetRect) -> Vec2 {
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

/// Comes last in a frame. A screen reader's tree must never name a control that is not in it.
pub fn let_go_of_what_is_gone(ctx: &Context) {
    if !focused(ctx).is_some_and(|widget| widget.sense.is_focusable()) {
        ctx.memory_mut(|memory| memory.stop_text_input());
    }
}

/// For a widget that has an outline of its own, with marks on it that a ring would cross.
pub fn spare_the_ring(response: &Response) {
    if response.has_focus() {
        hand(&response.ctx, |hand| hand.outlined = Some(response.id));
    }
}

/// Comes after all controls, and rings whatever the keys have come to. A text has its cursor.
pub fn ring(ctx: &Context) {
    let id = ctx.memory(|memory| memory.focused());
    let is_wanted = hand(ctx, |hand| {
        let has_moved = std::mem::replace(&mut hand.focused, id) != id;
        hand.came_by_keys = hand.is_on_keys && (has_moved || hand.came_by_keys);
        hand.outlined.take() != id && hand.came_by_keys
    });
    if let Some(widget) = focused(ctx).filter(|_| is_wanted && !ctx.text_edit_focused()) {
        let (rect, ink) = (widget.interact_rect, theme::colours(ctx).text);
        let clip = if rect.is_positive() { Rect::EVERYTHING } else { Rect::NOTHING };
        let painter = ctx.layer_painter(widget.layer_id).with_clip_rect(clip);
        painter.rect_stroke(rect, size::RADIUS, (1.5, ink), StrokeKind::Middle);
    }
}
