//! The easing of a camera move as a curve, with two handles to drag.

use egui::{CursorIcon, Rect, Sense, Shape, StrokeKind, Ui, Vec2, vec2};
use glam::DVec2;
use greenroom_model::definitions::EasingCurve;
use greenroom_model::{Address, FileKind};
use greenroom_ops::cutscene::{CutsceneOps, Edge, Ripple};

use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::size;
use crate::editor::views::common;
use crate::editor::widgets;

/// The height of the graph.
const HEIGHT: f32 = 130.0;

/// Shows nothing unless the subject is a camera move.
pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, subject: &Address) {
    let is_a_step = subject.file.kind() == FileKind::Cutscene && subject.path.item.is_some();
    let ops = is_a_step.then(|| CutsceneOps::new(panel.project, &subject.file, Ripple::Off));
    let Some(cutscene_ops) = ops.flatten() else { return };
    let clip = subject.path.item.as_deref().and_then(|id| cutscene_ops.position(id));
    let Some(clip) = clip.map(|clip| &cutscene_ops.clips[clip]) else { return };
    let Some(curve) = clip.step.easing() else { return };
    ui.label(widgets::caption("Easing: how far the camera has come"));
    let (_, frame) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let (rect, colours) = (frame.shrink(size::PADDING), panel.colours);
    ui.painter().rect(frame, size::RADIUS, colours.inset, (1.0, colours.line), StrokeKind::Inside);
    let playhead = panel.cutscenes.player(&subject.file).map(|player| player.tick());
    if let Some(tick) = playhead.filter(|tick| clip.span.straddles(*tick)) {
        let share = (tick - clip.span.start).0 as f32 / clip.span.length().0 as f32;
        ui.painter().vline(
            egui::lerp(rect.x_range(), share),
            rect.y_range(),
            (1.0, colours.accent),
        );
    }
    ui.painter().add(Shape::line(common::easing_line(curve, rect), (2.0, colours.code)));
    let ends = [(Edge::Start, rect.left_bottom()), (Edge::End, rect.right_top())];
    for (number, (edge, end)) in ends.into_iter().enumerate() {
        let mut handles = curve.handles();
        let at = rect.lerp_inside(vec2(handles[number].x as f32, 1.0 - handles[number].y as f32));
        let grip = Rect::from_center_size(at, Vec2::splat(2.0 * size::HANDLE));
        let response = ui.interact(grip, ui.id().with(("easing", edge)), Sense::DRAG);
        widgets::name(&response, || format!("{} of the easing", labels::edge(edge)));
        let ink =
            if response.hovered() || response.dragged() { colours.text } else { colours.muted };
        ui.painter().line_segment([end, at], (1.0, colours.faint));
        ui.painter().circle_filled(at, size::HANDLE / 2.0 + 1.0, ink);
        let has_moved = response.drag_delta() != Vec2::ZERO;
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| has_moved) {
            let share = (pointer - rect.min) / rect.size();
            handles[number] = DVec2::new(share.x.into(), (1.0 - share.y).into());
            let chosen = cutscene_ops.clips_among(panel.selection.items());
            let change = cutscene_ops.set_easing_curve(&chosen, EasingCurve::with_handles(handles));
            panel.change_by(response.id, change);
        }
        response.on_hover_and_drag_cursor(CursorIcon::Move);
    }
    ui.add_space(size::GAP);
}
