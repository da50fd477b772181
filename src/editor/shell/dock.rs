//! Shows the dock: its tabs, and a view in each.

use egui::{Color32, Id, Rect, Response, Stroke, Style, Ui, UiBuilder, Visuals, WidgetText};
use egui_tiles::{Behavior, SimplificationOptions, TabState, TileId, Tiles, UiResponse};
use greenroom_ops::Selection;

use crate::editor::pane::Pane;
use crate::editor::state::dock::Dock;
use crate::editor::state::pane_focus::PaneFocus;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::views::Views;

pub fn show(
    ui: &mut Ui,
    dock: &mut Dock,
    pane_focus: &mut PaneFocus,
    views: &mut Views,
    panel: &mut PanelContext<'_>,
) {
    let in_front = dock.tree.active_tiles();
    pane_focus.retain_visible(|pane| dock.is_in_front(pane));
    views.begin_frame(pane_focus.last_used.as_ref().filter(|pane| dock.is_in_front(pane)), panel);
    let unshown = pane_focus.typed_in.take();
    let mut docked = Docked { views, pane_focus, panel, in_front, closed: None, unshown };
    dock.tree.ui(&mut docked, ui);
    let Docked { closed, unshown, .. } = docked;
    // A view that goes out of sight while it is typed in gets one more frame, unseen. Its field
    // then loses the focus, and so commits the text.
    if let Some((pane, rect)) = unshown {
        let for_others = panel.focus_request.take();
        views.show(&mut ui.new_child(room_for(&pane, rect).invisible()), &pane, panel);
        *panel.focus_request = for_others;
    }
    if let Some(closed) = closed {
        dock.close(|pane| *pane == closed);
    }
    views.end_frame(dock, panel);
    pane_focus.retain_open_files(|file| dock.is_open(file));
}

fn room_for(pane: &Pane, rect: Rect) -> UiBuilder {
    UiBuilder::new().id(Id::new(pane)).max_rect(rect)
}

/// Tells `egui_tiles` how to show the tabs and their contents.
struct Docked<'a, 'v> {
    views: &'a mut Views,
    pane_focus: &'a mut PaneFocus,
    panel: &'a mut PanelContext<'v>,
    in_front: Vec<TileId>,
    closed: Option<Pane>,
    /// The view that was being typed in, until it has been shown.
    unshown: Option<(Pane, Rect)>,
}

impl Behavior<Pane> for Docked<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let rect = ui.max_rect();
        self.unshown.take_if(|(own, _)| own == pane);
        ui.painter().rect_filled(rect, 0.0, self.panel.colours.panel);
        let mut inner = ui.new_child(room_for(pane, rect));
        inner.shrink_clip_rect(rect);
        self.pane_focus.show(&mut inner, pane, |ui| self.views.show(ui, pane, self.panel));
        self.views.remember_focus(pane, self.pane_focus);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        let (mut title, panel) = (pane.title().to_owned(), &self.panel);
        if let Pane::File(path) = pane {
            title = panel.project.file(path).map(|file| file.name()).unwrap_or_default();
            title.push_str(if panel.history.is_unsaved(path) { " •" } else { "" });
        } else if *pane == Pane::Problems
            && let count @ 1.. = panel.problems().count()
        {
            title = format!("{title} ({count})");
        }
        title.into()
    }

    fn tab_title_for_tile(&mut self, tiles: &Tiles<Pane>, tile: TileId) -> WidgetText {
        tiles.get_pane(&tile).map_or_else(|| "Panels".into(), |pane| self.tab_title_for_pane(pane))
    }

    fn is_tab_closable(&self, tiles: &Tiles<Pane>, tile: TileId) -> bool {
        tiles.get_pane(&tile).is_some_and(Pane::is_closable)
    }

    fn on_tab_close(&mut self, tiles: &mut Tiles<Pane>, tile: TileId) -> bool {
        self.closed = tiles.get_pane(&tile).cloned();
        false
    }

    fn on_tab_button(
        &mut self,
        tiles: &mut Tiles<Pane>,
        tile: TileId,
        response: Response,
    ) -> Response {
        if self.in_front.contains(&tile) {
            let top =
                Rect::from_min_size(response.rect.min, egui::vec2(response.rect.width(), 2.0));
            response.ctx.layer_painter(response.layer_id).rect_filled(
                top.intersect(response.interact_rect),
                0.0,
                self.panel.colours.accent,
            );
        }
        if let Some(pane) = tiles.get_pane(&tile).filter(|_| response.clicked()) {
            self.pane_focus.last_used = Some(pane.clone());
            if let Pane::File(file) = pane {
                self.panel.request(Request::Select(Selection::nothing_in(file)));
            }
        }
        response
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        size::TAB_BAR
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        size::PADDING
    }

    fn close_button_inner_margin(&self) -> f32 {
        2.5
    }

    fn tab_hover_cursor_icon(&self) -> egui::CursorIcon {
        egui::CursorIcon::Default
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.panel.colours.well
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { self.panel.colours.text } else { self.panel.colours.muted }
    }

    fn resize_stroke(&self, _: &Style, state: egui_tiles::ResizeState) -> Stroke {
        let colours = self.panel.colours;
        Stroke::new(
            1.0,
            if state == egui_tiles::ResizeState::Idle { colours.line } else { colours.accent },
        )
    }
}
