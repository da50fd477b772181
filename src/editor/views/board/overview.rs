//! A minimap of a large scene, under the board. It shows the visible part, and a click scrolls.

use std::sync::Arc;

use egui::emath::RectTransform;
use egui::{Mesh, Rect, Sense, Shape, StrokeKind, Ui, UiBuilder, Vec2, pos2, vec2};
use greenroom_model::definitions::Scene;

use super::card_content::CardContent;
use super::geometry::BoardGeometry;
use super::layout::Card;
use super::{Board, BoardFrame};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{Colours, size};
use crate::editor::widgets;

const LARGE_CAST: usize = 8;
const MANY_PHASES: usize = 16;

/// The minimap's cards as one cached mesh, since a long scene has thousands.
pub struct OverviewMesh {
    /// The minimap's place, the size of the board, and whether the theme is dark.
    key: (Rect, Vec2, bool),
    mesh: Arc<Mesh>,
}

fn small_card(card: &Card<'_>, to_small: RectTransform, least: f32) -> Rect {
    let rect = to_small.transform_rect(card.rect);
    Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(least)))
}

/// Spoken lines show a scene's shape best, so they are drawn over the other cards.
fn build_mesh(board: &BoardFrame<'_>, colours: &Colours, to_small: RectTransform) -> Mesh {
    let mut mesh = Mesh::default();
    for (are_lines, strength, least) in [(false, 0.4, 1.0), (true, 1.0, 3.0)] {
        let is_due = |card: &&Card<'_>| card.action.speech().is_some() == are_lines;
        for card in board.layout.cards.iter().filter(is_due) {
            let colour =
                CardContent::of(card.action, &board.scope, colours).colour.gamma_multiply(strength);
            mesh.add_colored_rect(small_card(card, to_small, least), colour);
        }
    }
    mesh
}

pub fn has_a_large_cast(scene: &Scene) -> bool {
    scene.cast.len() >= LARGE_CAST
}

pub fn is_wanted(scene: &Scene) -> bool {
    has_a_large_cast(scene) || scene.phases.len() >= MANY_PHASES
}

impl Board {
    pub(super) fn overview(
        &mut self,
        ui: &mut Ui,
        panel: &PanelContext<'_>,
        board: &BoardFrame<'_>,
        band: Rect,
    ) {
        let (layout, colours, painter) = (&board.layout, panel.colours, ui.painter_at(band));
        // This widget keeps the pointer from the cards that have scrolled under the footer.
        ui.interact(band, ui.id().with("footer"), Sense::CLICK | Sense::DRAG);
        painter.rect_filled(band, 0.0, colours.panel);
        painter.hline(band.x_range(), band.top(), (1.0, colours.line));
        let (corner, rest) = band.split_left_right_at_x(board.body.left());
        let mut inner = ui.new_child(
            UiBuilder::new().id(ui.id().with("compact")).max_rect(corner.shrink(size::PADDING)),
        );
        inner.horizontal_centered(|ui| self.compact_switch(ui, panel));

        // The minimap stays clear of the scroll bars.
        let small = Rect::from_min_max(
            rest.min + vec2(2.0, 4.0),
            rest.max - vec2(size::PADDING, size::PADDING),
        );
        let first = pos2(layout.column(0).min, layout.origin.y + layout.header);
        let whole = Rect::from_min_max(first, (layout.origin + layout.size()).max(board.body.max));
        let to_small = RectTransform::from_to(whole, small);
        painter.rect_filled(small, 2.0, colours.well);
        let column = |phase| {
            to_small.transform_rect(Rect::from_x_y_ranges(layout.column(phase), whole.y_range()))
        };
        let live = board.report.and_then(|report| report.live_phase());
        if let Some(phase) = live.and_then(|id| board.scene.phase_index(id)) {
            painter.rect_filled(column(phase), 0.0, colours.accent.gamma_multiply(0.5));
        }
        if let Some(BoardGeometry { overview_mesh, .. }) = &mut self.geometry {
            let key = (small, whole.size().round(), ui.visuals().dark_mode);
            overview_mesh.take_if(|overview_mesh| overview_mesh.key != key);
            let draw = || OverviewMesh { key, mesh: build_mesh(board, colours, to_small).into() };
            painter.add(Shape::Mesh(overview_mesh.get_or_insert_with(draw).mesh.clone()));
        }
        if !panel.selection.items().is_empty() {
            let is_selected = |card: &&Card<'_>| {
                panel.selection.has_item(board.file.path(), card.action.id().as_str())
            };
            for card in layout.cards.iter().filter(is_selected) {
                painter.rect_filled(small_card(card, to_small, 4.0), 0.0, colours.text);
            }
        }
        let seen = to_small.transform_rect(board.body).intersect(small);
        painter.rect(
            seen,
            2.0,
            colours.text.gamma_multiply(0.08),
            (1.0, colours.text),
            StrokeKind::Outside,
        );

        let response = ui.interact(small, ui.id().with("overview"), Sense::CLICK | Sense::DRAG);
        widgets::name(&response, || "Overview of the scene".to_owned());
        let on_the_board = |at| to_small.inverse().transform_pos(widgets::within(small, at));
        if let Some(at) = response.interact_pointer_pos().map(on_the_board) {
            let offset = at - whole.min - board.body.size() / 2.0;
            self.jump = Some(offset.min(whole.size() - board.body.size()).max(Vec2::ZERO));
            ui.ctx().request_repaint();
        } else if let Some(at) = response.hover_pos().map(on_the_board)
            && let Some(phase) = board.scene.phases.get(layout.phase_at(at.x))
        {
            let role = layout.role_of(layout.row_at(at.y));
            let names = [phase.id.as_str()].into_iter().chain(role.map(|role| role.as_str()));
            let names: Vec<_> = names.map(|id| board.file.item_name(id)).collect();
            response.on_hover_text_at_pointer(format!(
                "{}  {}",
                layout.phase_at(at.x) + 1,
                names.join(" · ")
            ));
        }
    }

    pub(super) fn compact_switch(&mut self, ui: &mut Ui, panel: &PanelContext<'_>) {
        let is_compact = self.is_compact == Some(true);
        let chip = widgets::chip(ui, panel.colours, is_compact, "Compact cards");
        if chip.on_hover_text("Show one line per card, so that more of the cast fits").clicked() {
            self.is_compact = Some(!is_compact);
        }
    }
}
