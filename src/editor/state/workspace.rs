//! What the user is looking at and working on: the layout, the selection and the focus.

use egui::Context;
use greenroom_files::Folder;
use greenroom_model::definitions::Scene;
use greenroom_model::{Address, FileKind, FilePath, Kind, Project, ProjectFile, Symbol};
use greenroom_ops::Selection;
use greenroom_ops::folders::moved_to;
use greenroom_ops::selection::exists;

use crate::editor::pane::Pane;
use crate::editor::state::dock::Dock;
use crate::editor::state::overlays::Overlays;
use crate::editor::state::pane_focus::PaneFocus;
use crate::editor::state::request::FocusRequest;
use crate::editor::widgets::focus;

/// The open panes, and what is selected and focused in them.
#[derive(Default)]
pub struct Workspace {
    pub dock: Dock,
    pub selection: Selection,
    pub pane_focus: PaneFocus,
    /// The request that the views get in the next frame.
    pub focus_request: Option<FocusRequest>,
    /// The reference that the next click on a map fills in.
    pub picking: Option<Address>,
    pub overlays: Overlays,
}

impl Workspace {
    /// The layout that was last stored in the folder, or else the standard one.
    pub fn restore(project: &Project, folder: Option<&Folder>) -> Self {
        let stored = folder.and_then(|folder| Dock::parse(&folder.read_private(Dock::FILE)?));
        let mut workspace = Self { dock: stored.unwrap_or_default(), ..Self::default() };
        workspace.forget_missing(project);
        workspace.open_first_files(project);
        if folder.is_none() {
            workspace.dock.show(Pane::Welcome);
        }
        workspace
    }

    /// Opens the scene with the most roles, and then the most phases, and the map of its cast. This
    /// does nothing if the layout has files open.
    fn open_first_files(&mut self, project: &Project) {
        if self.dock.visible_files().next().is_none() {
            let size = |file: &&ProjectFile| {
                file.definition::<Scene>().map(|scene| (scene.cast.len(), scene.phases.len()))
            };
            let scene = project.files_of(FileKind::Scene).max_by_key(size);
            let needed = scene
                .map(|scene| project.with_dependencies(&[scene.path().clone()]))
                .unwrap_or_default();
            let map = needed
                .into_iter()
                .chain(project.files())
                .find(|file| file.path().kind() == FileKind::Map);
            scene
                .into_iter()
                .chain(map)
                .for_each(|file| self.dock.show(Pane::File(file.path().clone())));
        }
        self.selection =
            Selection::nothing_in(&self.current_scene().unwrap_or_else(FilePath::project));
    }

    /// Deselects and closes whatever the project no longer has. Tabs and the selection follow a
    /// file that was moved to another folder.
    pub fn forget_missing(&mut self, project: &Project) {
        for file in self.dock.open_files() {
            if let Some(to) = moved_to(project, &file) {
                self.dock.follow_move(&file, to);
            }
        }
        self.selection.follow_move(project);
        self.selection.prune(project);
        self.picking.take_if(|field| !exists(project, &field.owner()));
        self.dock.close(|pane| matches!(pane, Pane::File(file) if project.file(file).is_none()));
    }

    /// The scene that Play plays.
    pub fn current_scene(&self) -> Option<FilePath> {
        let scenes = || self.dock.visible_files().filter(|file| file.kind() == FileKind::Scene);
        let is_among_the_lines = |file: &&FilePath| {
            file.kind() == FileKind::Scene && self.dock.is_in_front(&Pane::Lines)
        };
        scenes()
            .find(|file| Some(*file) == self.selection.file())
            .or_else(|| scenes().next())
            .or_else(|| self.selection.file().filter(is_among_the_lines))
            .cloned()
    }

    pub fn current_pane(&self) -> Option<Pane> {
        let panes =
            [self.pane_focus.last_used.clone(), self.selection.file().cloned().map(Pane::File)];
        panes.into_iter().flatten().find(|pane| self.dock.is_in_front(pane))
    }

    pub fn activate(&mut self, pane: Pane) {
        self.dock.show(pane.clone());
        self.pane_focus.last_used = Some(pane);
    }

    /// Activates a pane. If the user asked for it by keyboard, the pane also takes the focus.
    pub fn enter(&mut self, ctx: &Context, pane: Pane) {
        self.pane_focus.entering = focus::is_using_keyboard(ctx).then(|| pane.clone());
        self.activate(pane);
    }

    pub fn activate_with(&mut self, pane: Pane, focus_request: FocusRequest) {
        self.activate(pane);
        self.focus_request = Some(focus_request);
    }

    pub fn select_all(&mut self, project: &Project) {
        let Some(file) = self.selection.file().and_then(|file| project.file(file)) else {
            return;
        };
        let kinds = [
            Kind::Action,
            Kind::Step,
            Kind::Actor,
            Kind::Marker,
            Kind::Door,
            Kind::Light,
            Kind::Wall,
            Kind::Water,
            Kind::Region,
        ];
        let items = kinds
            .into_iter()
            .flat_map(|kind| file.item_ids(kind))
            .map(|id| Address::item(file.path(), id));
        self.selection = Selection::nothing_in(file.path()).with(items.collect());
    }

    /// What is selected, if it is of one of these kinds.
    pub fn selected(&self, project: &Project, kinds: &[Kind]) -> Option<Symbol> {
        let symbol = project.symbol_at(self.selection.items().last()?)?;
        kinds.contains(&symbol.kind).then_some(symbol)
    }

    /// Goes to the view that is `by` places further on among those in sight.
    pub fn cycle_panes(&mut self, ctx: &Context, by: isize) {
        if let Some(pane) = self.dock.neighbour(self.current_pane().as_ref(), by) {
            self.enter(ctx, pane);
        }
    }

    pub fn toggle_current_pane_alone(&mut self) {
        self.dock.toggle_alone(&self.current_pane().unwrap_or(Pane::NoScene));
    }

    pub fn close_current_pane(&mut self) {
        let closing = self.current_pane();
        self.dock.close(|pane| Some(pane) == closing.as_ref());
    }
}
