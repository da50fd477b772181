//! The project's files, by kind. Scenes and quests can be sorted into folders.

mod files;
mod moving;
mod naming;
mod rows;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use egui::{Align2, Rect, ScrollArea, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::{Address, FileKind, FilePath, Project, ProjectFile};
use greenroom_ops::folders::{self, FileFolder};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Draft, Drag};
use moving::Moved;
use naming::Naming;
use rows::{Row, Tree};

/// How far each level of folders moves its contents to the right.
const LEVEL: f32 = 14.0;

/// The Project view, which lists the files by kind.
#[derive(Default)]
pub struct ProjectTree {
    folded: HashSet<FileFolder>,
    /// The new folders that hold no file yet, and so are not part of the project.
    empty: BTreeSet<FileFolder>,
    /// The files that were picked with Ctrl, to be moved together.
    marked: Vec<FilePath>,
    naming: Option<(FileFolder, Naming, Draft)>,
    drag: Drag<Moved>,
    /// The sorted files, and the project that they are from.
    tree: Option<(Project, Arc<Tree>)>,
}

impl ProjectTree {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let tree = self.tree_of(panel.project);
        if let Some(FocusRequest::Create(kind)) =
            panel.focus_request.take_if(|own| matches!(own, FocusRequest::Create(_)))
        {
            self.ask_for_name(FileFolder::top(kind), Naming::NewFile);
        }
        let adding =
            self.naming.as_ref().filter(|(_, naming, _)| !matches!(naming, Naming::Folder));
        let rows = tree.rows(&self.folded, adding.map(|(folder, ..)| folder));
        ui.add_space(size::GAP);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if adding.is_some_and(|(_, _, draft)| draft.is_new()) {
            let position = rows.iter().position(|row| matches!(row, Row::Naming(_))).unwrap_or(0);
            area = area.vertical_scroll_offset(
                (position as f32 * size::ROW - ui.available_height() * 0.8).max(0.0),
            );
        }
        area.show_rows(ui, size::ROW, rows.len(), |ui, visible| {
            let mut targets = Vec::new();
            for row in &rows[visible] {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), size::ROW));
                let rect = rect.shrink2(vec2(size::GAP, 0.0));
                let (Row::Folder(folder) | Row::Naming(folder) | Row::File(_, folder)) = *row;
                let is_renamed =
                    matches!(&self.naming, Some((own, Naming::Folder, _)) if own == folder);
                match *row {
                    Row::Folder(_) if is_renamed => {
                        self.name_field(ui, panel, rect, folder.depth().saturating_sub(1))
                    }
                    Row::Folder(_) if folder.depth() == 0 => self.heading(ui, panel, rect, folder),
                    Row::Folder(_) => self.folder_row(ui, panel, rect, &tree, folder),
                    Row::Naming(_) => self.name_field(ui, panel, rect, folder.depth()),
                    Row::File(file, _) => self.file_row(ui, panel, rect, &tree, file, folder),
                }
                targets.push((rect, folder));
            }
            self.follow_drag(ui, panel, &targets);
        });
    }

    fn tree_of(&mut self, project: &Project) -> Arc<Tree> {
        if let Some((_, tree)) = self.tree.as_ref().filter(|(own, _)| own.is_same(project)) {
            return tree.clone();
        }
        self.empty.retain(|folder| folder.files(project).is_empty());
        self.marked.retain(|file| project.file(file).is_some());
        self.tree.insert((project.clone(), Arc::new(Tree::of(project, &self.empty)))).1.clone()
    }

    fn toggle(&mut self, folder: &FileFolder) {
        if !self.folded.remove(folder) {
            self.folded.insert(folder.clone());
        }
    }

    fn unfold(&mut self, folder: &FileFolder) {
        self.folded.retain(|folded| !folded.contains(folder));
    }

    /// Keeps what the view knows about a folder and its subfolders when the folder becomes `to`.
    fn follow_folder(&mut self, from: &FileFolder, to: &FileFolder) {
        let moved = Vec::from_iter(self.folded.iter().map(|own| own.after_move(from, to)));
        self.folded.extend(moved);
        self.empty = self.empty.iter().map(|own| own.after_move(from, to)).collect();
        self.tree = None;
    }

    fn heading(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, rect: Rect, top: &FileFolder) {
        let (kind, title) = (top.kind, top.name());
        let response = ui.interact(rect, ui.id().with(top), Sense::click());
        widgets::name(&response, || title.to_owned());
        if response.clicked() {
            self.toggle(top);
        }
        let is_active = response.hovered() || response.has_focus();
        let ink = if is_active { panel.colours.text } else { panel.colours.muted };
        let more = if self.folded.contains(top) { " …" } else { "" };
        let (at, text) = (rect.left_center() + vec2(size::GAP, 0.0), title.to_uppercase() + more);
        ui.painter().text(at, Align2::LEFT_CENTER, text, font::caption(), ink);
        let mut buttons = files::from_the_right(ui, rect, kind);
        buttons.spacing_mut().item_spacing.x = 0.0;
        if widgets::icon_button(&mut buttons, icons::PLUS, &format!("New {}", kind.noun()))
            .clicked()
        {
            panel.request(Request::Focus(FocusRequest::Create(kind)));
        }
        let label = format!("New folder for {}", kind.folder());
        if folders::KINDS.contains(&kind)
            && widgets::icon_button(&mut buttons, icons::FOLDER_SIMPLE_PLUS, &label).clicked()
        {
            self.ask_for_name(top.clone(), Naming::NewFolder(Vec::new()));
            ui.ctx().request_repaint();
        }
    }

    fn folder_row(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        rect: Rect,
        tree: &Tree,
        folder: &FileFolder,
    ) {
        let response = ui.interact(rect, ui.id().with(folder), Sense::click_and_drag());
        let (colours, is_folded) = (panel.colours, self.folded.contains(folder));
        widgets::name(&response, || format!("Folder {}", folder.label()));
        files::paint_background(ui, colours, &response, false);
        self.drag.begin(&response, |_| Moved::Folder(folder.clone()));
        if response.clicked() {
            self.toggle(folder);
        }
        if response.double_clicked() {
            self.ask_for_name(folder.clone(), Naming::Folder);
        }
        widgets::context_menu(&response, |ui| self.folder_menu(ui, panel, tree, folder));

        let mut marks =
            files::from_the_right(ui, rect.with_max_x(rect.right() - size::GAP), folder);
        if self.empty.contains(folder) {
            let help =
                format!("Drag a {} here. A folder is saved once it holds one.", folder.kind.noun());
            marks.label(egui::RichText::new("empty").small().weak()).on_hover_text(help);
        } else if is_folded {
            // A folded folder must not hide the problems of its files.
            let inside = panel.problems().filter(|own| folder.contains(&FileFolder::of(&own.file)));
            if let Some(problem) = widgets::worst(inside) {
                let (glyph, colour) = widgets::severity(colours, problem);
                widgets::prose_tooltip(
                    marks.label(widgets::icon(glyph).color(colour)),
                    &problem.message,
                );
            }
        }
        let caret = if is_folded { icons::CARET_RIGHT } else { icons::CARET_DOWN };
        let glyph = if is_folded { icons::FOLDER_SIMPLE } else { icons::FOLDER_OPEN };
        let at =
            rect.left_center() + vec2(files::INDENT + LEVEL * (folder.depth() - 1) as f32, 0.0);
        let small = egui::FontId { size: 10.0, ..font::icon() };
        ui.painter().text(at - vec2(2.0, 0.0), Align2::RIGHT_CENTER, caret, small, colours.muted);
        let left =
            ui.painter().text(at, Align2::LEFT_CENTER, glyph, font::icon(), colours.muted).right()
                + 4.0;
        let name = widgets::fitted(
            ui,
            folder.name(),
            font::body(),
            colours.text,
            marks.min_rect().left() - left,
            1,
        );
        if name.elided {
            response.on_hover_text(folder.name());
        }
        ui.painter().galley(egui::pos2(left, at.y - name.size().y / 2.0), name, colours.text);
    }

    fn folder_menu(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        tree: &Tree,
        folder: &FileFolder,
    ) {
        for (label, naming) in [
            (format!("New {} here", folder.kind.noun()), Naming::NewFile),
            ("New folder here".to_owned(), Naming::NewFolder(Vec::new())),
            ("Rename folder".to_owned(), Naming::Folder),
        ] {
            if ui.button(label).clicked() {
                self.ask_for_name(folder.clone(), naming);
            }
        }
        let moved = Moved::Folder(folder.clone());
        if tree.folders(folder.kind).any(|into| moved.can_go_into(into)) {
            self.move_menu(ui, panel, tree, &moved, folder);
        }
        if ui.button("Remove folder, and keep its files").clicked() {
            self.empty.retain(|own| !folder.contains(own));
            self.tree = None;
            panel.attempt(folders::remove_folder(panel.project, folder));
        }
    }

    fn file_row(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        rect: Rect,
        tree: &Tree,
        file: &ProjectFile,
        folder: &FileFolder,
    ) {
        let path = file.path();
        let can_move = folders::KINDS.contains(&path.kind());
        let sense = if can_move { Sense::click_and_drag() } else { Sense::click() };
        let response = ui.interact(rect, ui.id().with(path), sense);
        widgets::name(&response, || format!("Open {} {}", path.kind().noun(), file.name()));
        let (is_open, is_marked) =
            (panel.selection.file() == Some(path), self.marked.contains(path));
        files::paint_background(
            ui,
            panel.colours,
            &response,
            is_marked || (is_open && self.marked.is_empty()),
        );
        if response.clicked()
            && can_move
            && ui.input(|input| input.modifiers.command || input.modifiers.shift)
        {
            if self.marked.is_empty() {
                self.marked.extend(panel.selection.file().filter(|_| !is_open).cloned());
            }
            self.marked.retain(|other| other != path && other.kind() == path.kind());
            self.marked.extend((!is_marked).then(|| path.clone()));
        } else if response.clicked() || (response.secondary_clicked() && !is_marked) {
            self.marked.clear();
            panel.request(Request::Reveal(Address::root(path)));
        }
        if response.double_clicked() {
            panel.request(Request::Focus(FocusRequest::Rename));
        }
        let moved = Moved::Files(if is_marked { self.marked.clone() } else { vec![path.clone()] });
        self.drag.begin(&response, |_| moved.clone());
        if path.kind() != FileKind::Project {
            widgets::context_menu(&response, |ui| {
                // The other entries work on one file.
                if !is_marked {
                    // The keyboard can open the menu without selecting the file.
                    if !is_open {
                        panel.request(Request::Reveal(Address::root(path)));
                    }
                    common::item_menu(ui, panel);
                }
                if can_move {
                    self.move_menu(ui, panel, tree, &moved, folder);
                }
            });
        }
        files::show(ui, panel, response, file, LEVEL * folder.depth() as f32);
    }
}
