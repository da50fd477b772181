//! One open project with all its state. Each part in `state` looks after itself; the modules here
//! do what takes several parts.

mod audio;
mod availability;
mod conversation;
mod cutscene;
mod editing;
mod first_cut;
mod importing;
mod playing;
mod rehearsing;
mod reloading;
mod routes;
mod starting_here;

use egui::{Context, Key};
use greenroom_files::Folder;
use greenroom_model::{Address, Content, FileKind, Problem, Project, ProjectFile};
use greenroom_ops as ops;
use greenroom_ops::Selection;
use greenroom_ops::selection::exists;

use crate::editor::notice::Notice;
use crate::editor::pane::Pane;
use crate::editor::sound::Recordings;
use crate::editor::state::analyses::Analyses;
use crate::editor::state::autosave::Autosave;
use crate::editor::state::cutscene_player::CutscenePlayers;
use crate::editor::state::disk_watcher::DiskWatcher;
use crate::editor::state::dock::Dock;
use crate::editor::state::gestures::GestureTracker;
use crate::editor::state::pane_focus::PaneFocus;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::project_store::ProjectStore;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::state::transport::Transport;
use crate::editor::state::workspace::Workspace;
use crate::editor::{theme, widgets};

/// All the editor's state for one project, apart from what each view keeps for itself.
pub struct Session {
    pub store: ProjectStore,
    pub disk: DiskWatcher,
    pub autosave: Autosave,
    pub workspace: Workspace,
    pub transport: Transport,
    pub cutscenes: CutscenePlayers,
    pub analyses: Analyses,
    pub recordings: Recordings,
    pub gestures: GestureTracker,
    pub notice: Option<Notice>,
    pub id_suffixes: ops::IdSuffixes,
    /// The text that was last copied, and the file of its items as it was then.
    copied: Option<(String, ProjectFile)>,
}

impl Session {
    pub fn new(project: Project, folder: Option<Folder>) -> Self {
        Self {
            workspace: Workspace::restore(&project, folder.as_ref()),
            store: ProjectStore::new(project, folder),
            disk: DiskWatcher::default(),
            autosave: Autosave::default(),
            transport: Transport::default(),
            cutscenes: CutscenePlayers::default(),
            analyses: Analyses::default(),
            recordings: Recordings::default(),
            gestures: GestureTracker::default(),
            notice: None,
            id_suffixes: ops::IdSuffixes::Random,
            copied: None,
        }
    }

    pub fn project(&self) -> &Project {
        self.store.project()
    }

    /// The problems of the files, and those that background checks found.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.store.history.problems().chain(self.analyses.problems())
    }

    /// The translation that Play plays. `None` means the lines as written.
    pub fn language(&self) -> Option<&str> {
        self.transport.language(self.project())
    }

    pub fn begin_frame(&mut self, ctx: &Context) {
        self.gestures.begin_frame(ctx);
        if ctx.input(|input| input.key_pressed(Key::Escape)) && !widgets::is_popup_open(ctx) {
            self.workspace.picking = None;
            if self.gestures.dragged.take().is_some() {
                self.store.history.undo();
            }
        }
        self.analyses.update(ctx, &self.store);
        self.finish_seeking();
        self.update_playback(ctx);
        self.announce_choice();
        self.follow_the_conversation();
        self.finish_first_cut(ctx);
        self.end_watching_if_over();
        self.update_cutscenes(ctx);
    }

    pub fn end_frame(&mut self, ctx: &Context) {
        self.recordings.update(ctx, self.store.project(), self.store.folder.as_ref());
        if let Some(failure) = self.autosave.update(ctx, &self.store.history) {
            self.notice = Some(Notice::Refused(failure));
        }
    }

    /// Lends `show` the dock, and the context that its panels read in this frame.
    pub fn with_panel_context(
        &mut self,
        ctx: &Context,
        author: &str,
        requests: &mut Vec<Request>,
        show: impl FnOnce(&mut Dock, &mut PaneFocus, &mut PanelContext<'_>),
    ) {
        let mut focus_request = self.workspace.focus_request.take();
        let preview_frame = self.cutscenes.preview_frame(self.transport.playback.as_ref());
        let scene = self.workspace.current_scene();
        let mut panel = PanelContext {
            scene: scene.as_ref(),
            language: self.transport.language(self.store.project()),
            author,
            recordings: &self.recordings,
            history: &self.store.history,
            project: self.store.project(),
            selection: &self.workspace.selection,
            playback: self.transport.playback.as_ref(),
            cutscenes: &self.cutscenes,
            background_problems: self.analyses.problems(),
            changes: &self.analyses.changes,
            rehearsals: &self.analyses.rehearsals,
            routes: &self.analyses.routes,
            take_statuses: &self.analyses.take_statuses,
            preview_frame: preview_frame.as_ref(),
            picking: self.workspace.picking.as_ref(),
            overlays: self.workspace.overlays,
            is_player_controlled: self.transport.is_player_controlled(),
            colours: theme::colours(ctx),
            folder: self.store.folder.as_ref(),
            start_clock: self.transport.clock,
            id_suffixes: self.id_suffixes,
            focus_request: &mut focus_request,
            requests,
            gesture_epoch: self.gestures.epoch(),
        };
        show(&mut self.workspace.dock, &mut self.workspace.pane_focus, &mut panel);
    }

    pub fn toggle_enlarged_map(&mut self) {
        self.workspace.dock.enlarge_map(!self.workspace.dock.is_map_enlarged());
        self.forget_missing();
    }

    fn forget_missing(&mut self) {
        self.workspace.forget_missing(self.store.project());
    }

    /// Failing to remember a layout is not worth interrupting the user.
    pub fn remember_layout(&self) {
        if let Some((folder, text)) = self.store.folder.as_ref().zip(self.workspace.dock.to_text())
        {
            let _ = folder.write_private(Dock::FILE, &text);
        }
    }

    /// Opens the view that shows a value, and selects the value's item there.
    pub fn reveal(&mut self, address: &Address) {
        let Some(file) = self.project().file(&address.file) else { return };
        let kind = address.file.kind();
        let is_text = matches!(file.content(), Content::Text(_)) && !ops::has_definition(file);
        if self.is_script_of_current_cutscene(file) {
            // The cutscene's timeline shows its camera script, so no pane is opened.
        } else if kind == FileKind::Translation && file.errors().next().is_none() {
            self.workspace.selection = Selection::of(vec![Address::root(&address.file)]);
            return self.workspace.activate_with(
                Pane::Lines,
                FocusRequest::Row(address.path.item.clone().unwrap_or_default()),
            );
        } else if is_text {
            self.workspace.dock.show(Pane::File(address.file.clone()));
        } else if let Some(pane) = Pane::showing(address) {
            self.workspace.dock.show(pane);
        }
        self.workspace.selection = match address.owner() {
            owner if exists(self.project(), &owner) => Selection::of(vec![owner]),
            _ => Selection::nothing_in(&address.file),
        };
        self.workspace.focus_request = Some(FocusRequest::Show);
    }
}
