//! Moves files and folders, by a drag or by a menu.

use egui::{Align2, LayerId, Order, Rect, StrokeKind, Ui, vec2};
use greenroom_model::FilePath;
use greenroom_ops::folders::{self, FileFolder};

use super::ProjectTree;
use super::naming::Naming;
use super::rows::Tree;
use crate::editor::labels::counted;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// How near to the top or the bottom of the list a drag makes it scroll.
const SCROLL_MARGIN: f32 = size::ROW;
/// Points in a second.
const SCROLL_SPEED: f32 = 400.0;

/// What is being moved.
#[derive(Clone)]
pub(super) enum Moved {
    /// There is at least one file, and all are of one kind.
    Files(Vec<FilePath>),
    Folder(FileFolder),
}

impl Moved {
    /// Whether a move into this folder is possible, and changes something.
    pub fn can_go_into(&self, into: &FileFolder) -> bool {
        match self {
            Self::Files(files) => {
                files.iter().any(|file| file.kind() == into.kind && FileFolder::of(file) != *into)
            }
            Self::Folder(folder) => {
                folder.kind == into.kind
                    && !folder.contains(into)
                    && folder.parent().as_ref() != Some(into)
            }
        }
    }

    fn label(&self, panel: &PanelContext<'_>) -> String {
        match self {
            Self::Files(files) => match &files[..] {
                [only] => panel.project.file(only).map(|file| file.name()).unwrap_or_default(),
                _ => counted(files.len(), "file"),
            },
            Self::Folder(folder) => folder.name().to_owned(),
        }
    }
}

impl ProjectTree {
    fn move_into(&mut self, panel: &mut PanelContext<'_>, moved: &Moved, into: &FileFolder) {
        match moved {
            Moved::Files(files) => panel.attempt(folders::move_files(files, into)),
            Moved::Folder(folder) => {
                match folders::move_folder(panel.project, folder, into, folder.name()) {
                    Ok((change, to)) => {
                        self.follow_folder(folder, &to);
                        panel.change(change);
                    }
                    Err(reason) => panel.request(Request::Refuse(reason)),
                }
            }
        }
        self.marked.clear();
        self.unfold(into);
    }

    /// Shows the submenu that lists the folders into which something can be moved.
    pub(super) fn move_menu(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        tree: &Tree,
        moved: &Moved,
        from: &FileFolder,
    ) {
        let menu = ui.menu_button("Move to folder", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            egui::ScrollArea::vertical().max_height(size::POPUP_LIST).show(ui, |ui| {
                for into in tree.folders(from.kind).filter(|into| moved.can_go_into(into)) {
                    let label =
                        if into.depth() == 0 { "No folder".to_owned() } else { into.label() };
                    if ui.button(label).clicked() {
                        self.move_into(panel, moved, into);
                    }
                }
            });
            if let Moved::Files(files) = moved
                && ui.button("New folder…").clicked()
            {
                self.ask_for_name(from.clone(), Naming::NewFolder(files.clone()));
            }
        });
        widgets::name(&menu.response, || "Move to folder".to_owned());
    }

    /// Carries on a drag. `targets` holds each row that is in sight, with the folder that it is or is in.
    pub(super) fn follow_drag(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        targets: &[(Rect, &FileFolder)],
    ) {
        let Some(drag) = self.drag.progress(ui.ctx()) else { return };
        let (view, colours) = (ui.clip_rect(), panel.colours);
        let under = targets.iter().find(|(rect, _)| rect.intersect(view).contains(drag.pointer));
        let into = under.map(|(_, folder)| *folder).filter(|into| drag.what.can_go_into(into));
        if drag.is_dropped {
            return into.into_iter().for_each(|into| self.move_into(panel, &drag.what, into));
        }
        let mut label = drag.what.label(panel);
        if let Some(into) = into {
            let inside = targets.iter().filter(|(_, folder)| into.contains(folder));
            let area = inside.fold(Rect::NOTHING, |area, (rect, _)| area.union(*rect));
            ui.painter().rect_stroke(area, size::RADIUS, (1.5, colours.accent), StrokeKind::Inside);
            label = format!("Move {label} to {}", into.name());
        }
        let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, ui.id().with("dragged")));
        let text = painter.layout_no_wrap(label, font::small(), colours.text);
        let rect =
            Align2::LEFT_TOP.anchor_size(drag.pointer + vec2(size::ROW, size::GAP), text.size());
        painter.rect(
            rect.expand(size::GAP),
            size::RADIUS,
            colours.card,
            (1.0, colours.line),
            StrokeKind::Inside,
        );
        painter.galley(rect.min, text, colours.text);

        let [up, down] = [drag.pointer.y - view.top(), view.bottom() - drag.pointer.y]
            .map(|gap| f32::from(u8::from(gap < SCROLL_MARGIN)));
        if up + down > 0.0 && view.x_range().contains(drag.pointer.x) {
            let step = SCROLL_SPEED * ui.input(|input| input.stable_dt);
            ui.scroll_with_delta_animation(
                vec2(0.0, (up - down) * step),
                egui::style::ScrollAnimation::none(),
            );
            ui.ctx().request_repaint();
        }
    }
}
