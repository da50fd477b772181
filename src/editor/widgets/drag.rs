//! A drag, in any view: it previews while it lasts, commits once, and Escape leaves no trace.

use egui::{Context, Key, Painter, PointerButton, Pos2, Rect, Response, StrokeKind};

use crate::editor::theme::Colours;

/// The drag that is going on in a view, if any. `T` says what is being dragged.
#[derive(Debug)]
pub struct Drag<T>(Option<T>);

impl<T> Default for Drag<T> {
    fn default() -> Self {
        Self(None)
    }
}

/// The state of a drag in this frame.
pub struct DragProgress<T> {
    pub what: T,
    /// The pointer's position on the screen.
    pub pointer: Pos2,
    pub is_dropped: bool,
}

impl<T: Clone> Drag<T> {
    /// Starts the drag if the widget has just begun to be dragged. `what` gets the position of the
    /// press.
    pub fn begin(&mut self, response: &Response, what: impl FnOnce(Pos2) -> T) {
        if response.drag_started_by(PointerButton::Primary) {
            self.0 = response.ctx.input(|input| input.pointer.press_origin()).map(what);
            // Otherwise Delete or Ctrl+C after the drag would go to a field that was typed in
            // before.
            response.ctx.memory_mut(|memory| memory.stop_text_input());
        }
    }

    pub fn is_active(&self) -> bool {
        self.0.is_some()
    }

    pub fn held(&self) -> Option<&T> {
        self.0.as_ref()
    }

    /// The drag's state in this frame. The drag follows the pointer and not the widget, which may
    /// scroll out of sight.
    pub fn progress(&mut self, ctx: &Context) -> Option<DragProgress<T>> {
        let (pointer, is_down, escape) = ctx.input(|input| {
            (
                input.pointer.interact_pos(),
                input.pointer.primary_down(),
                input.key_pressed(Key::Escape),
            )
        });
        // The button may have been released while the view was out of sight, far from where the
        // pointer is now.
        let is_over = escape || !(is_down || ctx.input(|input| input.pointer.primary_released()));
        let (what, pointer) = self.0.take().filter(|_| !is_over).zip(pointer)?;
        self.0 = is_down.then(|| what.clone());
        Some(DragProgress { what, pointer, is_dropped: !is_down })
    }
}

pub fn paint_selection_box(painter: &Painter, colours: &Colours, rect: Rect) {
    painter.rect(
        rect,
        0.0,
        colours.speech.gamma_multiply(0.12),
        (1.0, colours.speech),
        StrokeKind::Inside,
    );
}

/// What the middle button and Ctrl with the wheel ask of the view under the pointer.
pub struct PanAndZoom {
    pub pointer: Pos2,
    pub pan: egui::Vec2,
    pub zoom: f32,
}

pub fn pan_and_zoom(ui: &egui::Ui, rect: Rect) -> Option<PanAndZoom> {
    let is_over = ui.rect_contains_pointer(rect);
    ui.input(|input| {
        let is_panning = input.pointer.middle_down()
            && input.pointer.press_origin().is_some_and(|at| rect.contains(at));
        let pointer = input.pointer.latest_pos().filter(|_| is_over || is_panning)?;
        let pan = if is_panning { input.pointer.delta() } else { egui::Vec2::ZERO };
        Some(PanAndZoom { pointer, pan, zoom: input.zoom_delta() })
    })
}
