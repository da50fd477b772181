//! Which part of a flow graph is in sight.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Ui, Vec2};

use super::nodes::LEAST_ZOOM_FOR_ALL_ROWS;
use crate::editor::theme::size;
use crate::editor::widgets;

const ZOOMS: (f32, f32) = (0.03, 1.6);
/// A graph that would be smaller than this is not fitted to the view unless the user asks.
const LEAST_FITTED: f32 = 0.45;
/// The room that is kept around what is brought into sight, in points of the graph.
const MARGIN: f32 = 1.5 * size::PADDING;
/// The panning speed of a drag at the edge, in points per second.
const DRAG_PAN_SPEED: f32 = 400.0;

/// The pan and the zoom of a flow graph.
#[derive(Clone, Copy)]
pub struct Camera {
    /// The point of the graph that is at the top left of the view.
    pub corner: Pos2,
    pub zoom: f32,
    /// The view, on the screen.
    pub room: Rect,
    /// The whole graph is kept in sight as it grows and as the view is resized.
    is_fitted: bool,
}

impl Camera {
    /// Shows the start of a graph. [`fill`](Self::fill) then shows all of it, if it can be read.
    pub fn opening(bounds: Rect, room: Rect) -> Self {
        let corner = bounds.expand(MARGIN).min;
        Self { corner, zoom: LEAST_ZOOM_FOR_ALL_ROWS, room, is_fitted: true }
    }

    /// Tells the camera where the view is in this frame.
    pub fn fill(&mut self, room: Rect, bounds: Rect) {
        self.room = room;
        if self.is_fitted && self.zoom_for(bounds) >= LEAST_FITTED {
            self.frame_all(bounds);
        }
    }

    fn zoom_for(self, part: Rect) -> f32 {
        (self.room.size() / part.expand(MARGIN).size()).min_elem().clamp(ZOOMS.0, 1.0)
    }

    pub fn to_screen(self) -> TSTransform {
        TSTransform::new(self.room.min.to_vec2() - self.corner.to_vec2() * self.zoom, self.zoom)
    }

    /// The part of the graph that is in sight.
    pub fn in_sight(self) -> Rect {
        Rect::from_min_size(self.corner, self.room.size() / self.zoom)
    }

    /// Follows the wheel and the middle button. The view never leaves the graph altogether.
    pub fn steer(&mut self, ui: &Ui, bounds: Rect) {
        let Some(gesture) = widgets::pan_and_zoom(ui, self.room) else { return };
        let pan = gesture.pan + ui.input(|input| input.smooth_scroll_delta);
        if pan == Vec2::ZERO && gesture.zoom == 1.0 {
            return;
        }
        self.is_fitted = false;
        let held = self.to_screen().inverse() * gesture.pointer;
        self.zoom = (self.zoom * gesture.zoom).clamp(ZOOMS.0, ZOOMS.1);
        self.corner = held - (gesture.pointer + pan - self.room.min) / self.zoom;
        let corners = Rect::from_min_max(bounds.min - self.in_sight().size(), bounds.max);
        self.corner = widgets::within(corners.shrink(size::ROW / self.zoom), self.corner);
    }

    pub fn frame(&mut self, part: Rect) {
        (self.zoom, self.is_fitted) = (self.zoom_for(part), false);
        self.corner = part.center() - self.in_sight().size() / 2.0;
    }

    pub fn frame_all(&mut self, bounds: Rect) {
        self.frame(bounds);
        self.is_fitted = true;
    }

    /// Pans no further than it must. Of something too large, the top left is shown.
    pub fn bring_into_sight(&mut self, part: Rect) {
        if !self.in_sight().contains_rect(part) {
            let part = part.expand(MARGIN);
            self.corner = self.corner.max(part.max - self.in_sight().size()).min(part.min);
        }
    }

    /// Pans while a drag is held beyond the edge of the view.
    pub fn pan_at_the_edge(&mut self, ui: &Ui) {
        let (pointer, passed) = ui.input(|input| (input.pointer.latest_pos(), input.stable_dt));
        let Some(pointer) = pointer else { return };
        let beyond = pointer - widgets::within(self.room.shrink(size::GAP), pointer);
        if beyond != Vec2::ZERO {
            self.corner += beyond.normalized() * DRAG_PAN_SPEED * passed.min(0.1) / self.zoom;
            ui.ctx().request_repaint();
        }
    }
}
