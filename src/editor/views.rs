//! The views: one module for each feature. A view may use `common`, and `cutscene` may use `map`.
//! Otherwise no view imports another.

mod board;
mod cast_list;
mod changes;
mod common;
mod console;
mod conversation;
mod cutscene;
mod day;
mod help;
mod inspector;
mod lines;
mod map;
mod problems;
mod project_tree;
mod quest_flow;
mod rehearsal;
mod routes;
mod script;
mod search;
mod settings;
mod story;
mod transcript;
mod variables;
mod welcome;

use std::collections::HashMap;

use egui::{Frame, Ui};
use greenroom_model::definitions::{Cutscene, Map, Quest, Scene};
use greenroom_model::{Address, FilePath, History, ProjectFile, Reload};
use greenroom_ops::IdSuffixes;
use greenroom_ops::script::CutLines;

use crate::editor::command::Command;
use crate::editor::pane::Pane;
use crate::editor::state::dock::Dock;
use crate::editor::state::pane_focus::PaneFocus;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::size;
use crate::editor::widgets;

/// The state that each view keeps between frames. None of it is saved with the project.
#[derive(Default)]
pub struct Views {
    pub console: console::Console,
    /// What the Uses panel lists the uses of.
    pub uses_of: Option<Address>,
    pub on_maps: map::SharedMapState,
    pub help: help::Help,

    script: script::ScriptView,
    tree: project_tree::ProjectTree,
    changes: changes::ChangesPage,
    boards: HashMap<FilePath, board::Board>,
    /// Each map has a viewer of its own, which shows a run's cutscene in a corner.
    maps: HashMap<Option<FilePath>, (map::MapView, cutscene::Viewer)>,
    timelines: HashMap<FilePath, cutscene::Timeline>,
    flows: HashMap<FilePath, quest_flow::QuestFlow>,
    viewer: cutscene::Viewer,
    transcript: transcript::Transcript,
    conversation: conversation::ConversationView,
    variables: variables::Variables,
    search: search::Search,
    lines: lines::Lines,
    cast_list: cast_list::CastList,
    /// The Inspector's controls for a line's status and comments.
    review: common::review::ReviewControls,
    day: day::Day,
    story: story::StoryGraph,
    settings: settings::SettingsPage,
}

impl Views {
    /// `current` is the pane that the user is in.
    pub fn begin_frame(&mut self, current: Option<&Pane>, panel: &mut PanelContext<'_>) {
        // The story graph's nodes come from several kinds of file, so the selection cannot tell
        // whether Frame is meant for it.
        self.story.is_to_be_framed |=
            current == Some(&Pane::Story) && panel.take_focus_request(&FocusRequest::Frame);
        // The same goes for a quest's flow graph.
        if let Some(Pane::File(file)) = current
            && let Some(flow) = self.flows.get_mut(file)
        {
            flow.is_to_be_framed |= panel.take_focus_request(&FocusRequest::Frame);
        }
    }

    pub fn end_frame(&mut self, dock: &Dock, panel: &mut PanelContext<'_>) {
        self.lines.end_frame(panel);
        self.on_maps.player_panels.is_conversation_in_sight = dock.is_in_front(&Pane::Conversation);
        self.review.end_frame(panel);
        // The views of closed files hold pictures, and old versions of the project.
        self.boards.retain(|file, _| dock.is_open(file));
        self.flows.retain(|file, _| dock.is_open(file));
        self.timelines.retain(|file, _| dock.is_open(file));
        self.maps.retain(|file, _| file.as_ref().is_none_or(|file| dock.is_open(file)));
    }

    /// Lets a map say which of its controls the keyboard's focus comes back to.
    pub fn remember_focus(&self, pane: &Pane, pane_focus: &mut PaneFocus) {
        if let Pane::File(file) = pane
            && let Some((map, _)) = self.maps.get(&Some(file.clone()))
        {
            pane_focus.set_return_control(pane, map.selected_handle);
        }
    }

    /// The lines that were cut or copied in the Script view.
    pub fn cut_lines(&self) -> &CutLines {
        &self.script.cut_lines
    }

    /// Commits text that is being typed if a reload would remove its place, so that the text
    /// follows a moved file or becomes a conflict. The typing goes on. Returns whether the project
    /// changed.
    pub fn keep_typing_from(
        &mut self,
        reload: &Reload,
        history: &mut History,
        id_suffixes: IdSuffixes,
    ) -> bool {
        let before = history.project().clone();
        for (file, board) in &mut self.boards {
            board.keep_typing_from(reload, history, file, id_suffixes);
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

    fn map<'a>(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'a>,
        source: Option<(&'a ProjectFile, &'a Map)>,
    ) {
        let (map, inset) =
            self.maps.entry(source.map(|(file, _)| file.path().clone())).or_default();
        map.show(ui, panel, &mut self.on_maps, source, |ui, panel, canvas| {
            inset.show_on_map(ui, panel, canvas)
        });
    }

    pub fn show(&mut self, ui: &mut Ui, pane: &Pane, panel: &mut PanelContext<'_>) {
        match pane {
            Pane::Project => self.tree.show(ui, panel),
            Pane::Inspector => {
                inspector::senses::show(ui, panel);
                inspector::show(ui, panel, &mut self.review);
            }
            Pane::Day => padded(ui, |ui| self.day.show(ui, panel)),
            Pane::Welcome => padded(ui, |ui| welcome::show(ui, panel)),
            Pane::Settings => padded(ui, |ui| self.settings.show(ui, panel)),
            Pane::Story => self.story.show(ui, panel),
            Pane::Help => padded(ui, |ui| self.help.show(ui)),
            Pane::Script => self.script.show(ui, panel),
            Pane::Search => padded(ui, |ui| self.search.show(ui, panel)),
            Pane::Lines => padded(ui, |ui| self.lines.show(ui, panel)),
            Pane::CastList => padded(ui, |ui| self.cast_list.show(ui, panel)),
            Pane::Transcript => padded(ui, |ui| self.transcript.show(ui, panel)),
            Pane::Conversation => padded(ui, |ui| self.conversation.show(ui, panel)),
            Pane::Problems => padded(ui, |ui| problems::show(ui, panel)),
            Pane::Uses => padded(ui, |ui| problems::show_uses(ui, panel, self.uses_of.as_ref())),
            Pane::Variables => padded(ui, |ui| self.variables.show(ui, panel)),
            Pane::Console => padded(ui, |ui| self.console.show(ui, panel)),
            Pane::Changes => padded(ui, |ui| self.changes.show(ui, panel)),
            Pane::Rehearsal => padded(ui, |ui| rehearsal::show(ui, panel)),
            Pane::Routes => padded(ui, |ui| routes::show(ui, panel)),
            Pane::Viewer => self.viewer.show(ui, panel),
            Pane::NoScene => no_scene(ui, panel),
            Pane::NoMap => self.map(ui, panel, None),
            Pane::File(path) => self.file(ui, panel, path),
        }
    }

    fn file(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, path: &FilePath) {
        let Some(file) = panel.project.file(path) else { return };
        // A broken file that the user has just fixed stays as text until the user leaves it.
        let text_id = common::source_text::id(path);
        if !ui.memory(|memory| memory.has_focus(text_id)) {
            if let Some(scene) = file.definition::<Scene>() {
                return self.boards.entry(path.clone()).or_default().show(ui, panel, file, scene);
            } else if let Some(map) = file.definition::<Map>() {
                return self.map(ui, panel, Some((file, map)));
            } else if file.definition::<Quest>().is_some() {
                return self.flows.entry(path.clone()).or_default().show(ui, panel, path);
            } else if file.definition::<Cutscene>().is_some() {
                return self.timelines.entry(path.clone()).or_default().show(ui, panel, file);
            }
        }
        padded(ui, |ui| common::source_text::show(ui, panel, file, text_id));
    }
}

fn padded(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::NONE.inner_margin(size::PADDING).show(ui, contents);
}

fn no_scene(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.add_space(ui.available_height() / 3.0);
    widgets::invitation(ui, "Open a scene from the project on the left, or create a new one.");
    if ui.vertical_centered(|ui| ui.button("Write a scene").clicked()).inner {
        panel.request(Request::Command(Command::NewScene));
    }
}
