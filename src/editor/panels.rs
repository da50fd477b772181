//! The panels, and the dock's way of showing them.

mod board;
mod changes;
mod console;
mod counts;
mod day;
mod help;
mod inspector;
mod lines;
mod map;
mod problems;
mod rehearsal;
mod script;
mod search;
mod senses;
mod settings;
mod source;
mod story;
mod timeline;
mod transcript;
mod tree;
mod variables;
mod visits;
mod welcome;
mod why;

use std::collections::HashMap;

use egui::{Color32, Frame, Id, Rect, Response, Stroke, Style, Ui, UiBuilder, Visuals, WidgetText};
use egui_tiles::{Behavior, SimplificationOptions, TabState, Tabs, TileId, Tiles, UiResponse};
use greenroom_model::definitions::{Cutscene, Map, Scene};
use greenroom_model::{Address, FilePath, History, Reload};

use super::command::Command;
use super::dock::{Dock, Pane};
use super::selection::Selection;
use super::theme::size;
use super::view::{Attention, Request, View};
use super::widgets;
pub use map::{Hero, Overlay, Overlays};
pub use transcript::ink as ink_of_tone;

/// What the panels remember for themselves. None of it is the project's.
#[derive(Default)]
pub struct Panels {
    pub console: console::Console,
    /// What the Uses panel lists the uses of.
    pub uses_of: Option<Address>,
    pub on_maps: map::Shared,
    pub help: help::Help,
    pub visits: visits::Visits,
    pub script: script::Script,
    tree: tree::Tree,
    changes: changes::ChangesPage,
    boards: HashMap<FilePath, board::Board>,
    maps: HashMap<Option<FilePath>, map::MapView>,
    timelines: HashMap<FilePath, timeline::Timeline>,
    viewer: map::Viewer,
    transcript: transcript::Transcript,
    variables: variables::Variables,
    search: search::Search,
    lines: lines::Lines,
    day: day::Day,
    story: story::StoryGraph,
    settings: settings::SettingsPage,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, dock: &mut Dock, view: &mut View<'_>) {
        let (mut visits, in_front) = (std::mem::take(&mut self.visits), dock.tree.active_tiles());
        visits.keep_to(|pane| dock.is_in_front(pane));
        // Its nodes are of several kinds of file, so the selection cannot tell.
        let is_in_story = visits.last_used == Some(Pane::Story) && dock.is_in_front(&Pane::Story);
        self.story.is_to_be_framed |= is_in_story && view.attends(&Attention::Frame);
        let unshown = visits.typed_in.take();
        let mut docked = Docked {
            panels: self,
            visits: &mut visits,
            view,
            in_front,
            closed: None,
            unshown,
            new_bar: None,
        };
        dock.tree.ui(&mut docked, ui);
        let Docked { closed, unshown, .. } = docked;
        if let Some((pane, rect)) = unshown {
            self.end_typing(ui, &pane, rect, view);
        }
        if let Some(closed) = closed {
            dock.close(|pane| *pane == closed);
        }
        self.visits = visits;
        self.lines.end_frame(view);
        self.forget_closed_files(dock);
    }

    /// A view that goes out of sight while it is typed in gets one more frame, unseen, in which its
    /// field loses the focus and so keeps the text.
    fn end_typing(&mut self, ui: &mut Ui, pane: &Pane, rect: Rect, view: &mut View<'_>) {
        let for_others = view.attention.take();
        self.pane(&mut ui.new_child(room_for(pane, rect).invisible()), pane, view);
        *view.attention = for_others;
    }

    /// Writes what is being typed into the project, if a reload would take its place away. The
    /// typing goes on. Says whether it wrote anything.
    pub fn keep_typing_from(&mut self, reload: &Reload, history: &mut History) -> bool {
        let before = history.project().clone();
        for (file, board) in &mut self.boards {
            board.keep_typing_from(reload, history, file);
        }
        self.lines.keep_typing_from(reload, history);
        !before.is_same(history.project())
    }

    pub fn follow_move(&mut self, from: &FilePath, to: &FilePath) {
        if let Some(mut board) = self.boards.remove(from) {
            board.reopen_typing();
            self.boards.insert(to.clone(), board);
        }
        self.lines.follow_move(from, to);
    }

    /// Their views hold pictures, and old versions of the project.
    fn forget_closed_files(&mut self, dock: &Dock) {
        self.boards.retain(|file, _| dock.is_open(file));
        self.timelines.retain(|file, _| dock.is_open(file));
        self.maps.retain(|file, _| file.as_ref().is_none_or(|file| dock.is_open(file)));
        self.visits.keep_to_files(|file| dock.is_open(file));
    }

    fn pane(&mut self, ui: &mut Ui, pane: &Pane, view: &mut View<'_>) {
        let padded = Frame::NONE.inner_margin(size::PADDING);
        match pane {
            Pane::Project => self.tree.show(ui, view),
            Pane::Inspector => {
                senses::show(ui, view);
                inspector::show(ui, view);
            }
            Pane::Day => padded.show(ui, |ui| self.day.show(ui, view)).inner,
            Pane::Welcome => padded.show(ui, |ui| welcome::show(ui, view)).inner,
            Pane::Settings => padded.show(ui, |ui| self.settings.show(ui, view)).inner,
            Pane::Story => self.story.show(ui, view),
            Pane::Help => padded.show(ui, |ui| self.help.show(ui)).inner,
            Pane::Script => self.script.show(ui, view),
            Pane::Search => padded.show(ui, |ui| self.search.show(ui, view)).inner,
            Pane::Lines => padded.show(ui, |ui| self.lines.show(ui, view)).inner,
            Pane::Transcript => padded.show(ui, |ui| self.transcript.show(ui, view)).inner,
            Pane::Problems => padded.show(ui, |ui| problems::show(ui, view)).inner,
            Pane::Uses => {
                padded.show(ui, |ui| problems::show_uses(ui, view, self.uses_of.as_ref())).inner
            }
            Pane::Variables => padded.show(ui, |ui| self.variables.show(ui, view)).inner,
            Pane::Console => padded.show(ui, |ui| self.console.show(ui, view)).inner,
            Pane::Changes => padded.show(ui, |ui| self.changes.show(ui, view)).inner,
            Pane::Rehearsal => padded.show(ui, |ui| rehearsal::show(ui, view)).inner,
            Pane::Viewer => self.viewer.show(ui, view, &mut self.on_maps),
            Pane::NoScene => no_scene(ui, view),
            Pane::EmptyStage => {
                self.maps.entry(None).or_default().show(ui, view, &mut self.on_maps, None)
            }
            Pane::File(path) => {
                let Some(file) = view.project.file(path) else { return };
                // A text that is being mended keeps its view until the user leaves it.
                let is_mending = ui.memory(|memory| memory.has_focus(source::id(path)));
                match (file.definition::<Scene>(), file.definition::<Map>()) {
                    (Some(scene), _) if !is_mending => {
                        self.boards.entry(path.clone()).or_default().show(ui, view, file, scene)
                    }
                    (_, Some(map)) if !is_mending => self
                        .maps
                        .entry(Some(path.clone()))
                        .or_default()
                        .show(ui, view, &mut self.on_maps, Some((file, map))),
                    _ if file.definition::<Cutscene>().is_some() && !is_mending => {
                        self.timelines.entry(path.clone()).or_default().show(ui, view, file)
                    }
                    _ => padded.show(ui, |ui| source::show(ui, view, file, source::id(path))).inner,
                }
            }
        }
    }
}

fn room_for(pane: &Pane, rect: Rect) -> UiBuilder {
    UiBuilder::new().id(Id::new(pane)).max_rect(rect)
}

fn no_scene(ui: &mut Ui, view: &mut View<'_>) {
    ui.add_space(ui.available_height() / 3.0);
    widgets::invitation(ui, "Open a scene from the project on the left, or begin a new one.");
    if ui.vertical_centered(|ui| ui.button("Write a scene").clicked()).inner {
        view.request(Request::Command(Command::NewScene));
    }
}

struct Docked<'a, 'v> {
    panels: &'a mut Panels,
    visits: &'a mut visits::Visits,
    view: &'a mut View<'v>,
    in_front: Vec<TileId>,
    closed: Option<Pane>,
    /// The view that was being typed in, until it has been shown.
    unshown: Option<(Pane, Rect)>,
    /// A bar of tabs has a new state wherever it is docked.
    new_bar: Option<widgets::Newcomer>,
}

impl Docked<'_, '_> {
    /// The dock does not say when a bar ends, but a pane or another bar always follows.
    fn end_bar(&mut self, ui: &Ui) {
        if let Some(bar) = self.new_bar.take() {
            bar.has_been_shown(ui.ctx());
        }
    }
}

impl Behavior<Pane> for Docked<'_, '_> {
    fn top_bar_right_ui(&mut self, _: &Tiles<Pane>, ui: &mut Ui, _: TileId, _: &Tabs, _: &mut f32) {
        self.end_bar(ui);
        self.new_bar = widgets::Newcomer::keep_for_a_while(ui.ctx(), ui.id());
    }

    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        self.end_bar(ui);
        let rect = ui.max_rect();
        self.unshown.take_if(|(own, _)| own == pane);
        ui.painter().rect_filled(rect, 0.0, self.view.colours.panel);
        let mut inner = ui.new_child(room_for(pane, rect));
        inner.shrink_clip_rect(rect);
        self.visits.show(&mut inner, pane, |ui| self.panels.pane(ui, pane, self.view));
        if let Pane::File(file) = &*pane
            && let Some(map) = self.panels.maps.get(&Some(file.clone()))
        {
            self.visits.come_back_to(pane, map.selected_handle);
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        match pane {
            Pane::Project => "Project".into(),
            Pane::Inspector => "Inspector".into(),
            Pane::Transcript => "Transcript".into(),
            Pane::Variables => "Variables".into(),
            Pane::Console => "Console".into(),
            Pane::Uses => "Uses".into(),
            Pane::Changes => "Changes".into(),
            Pane::Rehearsal => "Rehearsal".into(),
            Pane::Viewer => "Viewer".into(),
            Pane::Day => "Day".into(),
            Pane::Help => "Manual".into(),
            Pane::Script => "Script".into(),
            Pane::Search => "Search".into(),
            Pane::Lines => "Lines".into(),
            Pane::Welcome => "Welcome".into(),
            Pane::Story => "Story graph".into(),
            Pane::Settings => "Settings".into(),
            Pane::NoScene => "Board".into(),
            Pane::EmptyStage => "Stage".into(),
            Pane::Problems => match self.view.problems().count() {
                0 => "Problems".into(),
                count => format!("Problems ({count})").into(),
            },
            Pane::File(path) => {
                let name = self.view.project.file(path).map(|file| file.name()).unwrap_or_default();
                format!("{name}{}", if self.view.history.is_unsaved(path) { " •" } else { "" })
                    .into()
            }
        }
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
                self.view.colours.accent,
            );
        }
        if let Some(pane) = tiles.get_pane(&tile).filter(|_| response.clicked()) {
            self.visits.last_used = Some(pane.clone());
            if let Pane::File(file) = pane {
                self.view.request(Request::Select(Selection::nothing_in(file)));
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
        self.view.colours.well
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { self.view.colours.text } else { self.view.colours.muted }
    }

    fn resize_stroke(&self, _: &Style, state: egui_tiles::ResizeState) -> Stroke {
        let colours = self.view.colours;
        Stroke::new(
            1.0,
            if state == egui_tiles::ResizeState::Idle { colours.line } else { colours.accent },
        )
    }
}
