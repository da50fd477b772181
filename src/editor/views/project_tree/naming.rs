//! The field in which a new file, a new folder or a folder's new name is typed.

use egui::{Rect, TextEdit, Ui, UiBuilder};
use greenroom_model::{FileKind, FilePath};
use greenroom_ops::DraftEnd;
use greenroom_ops::folders::{self, FileFolder};

use super::{LEVEL, ProjectTree};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::widgets::Draft;

/// What is being named in a folder.
pub(super) enum Naming {
    NewFile,
    /// A new folder, into which these files go.
    NewFolder(Vec<FilePath>),
    /// The folder itself.
    Folder,
}

impl ProjectTree {
    pub(super) fn ask_for_name(&mut self, folder: FileFolder, naming: Naming) {
        let draft = match naming {
            Naming::Folder => Draft::replacing(folder.name()),
            Naming::NewFile | Naming::NewFolder(_) => {
                self.unfold(&folder);
                Draft::default()
            }
        };
        self.naming = Some((folder, naming, draft));
    }

    pub(super) fn name_field(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        rect: Rect,
        depth: usize,
    ) {
        let Some((folder, naming, mut draft)) = self.naming.take() else { return };
        let label = match naming {
            Naming::NewFile => format!("Name of the new {}", folder.kind.noun()),
            Naming::NewFolder(_) | Naming::Folder => "Name of the folder".to_owned(),
        };
        let hint = match naming {
            Naming::NewFile if folder.kind == FileKind::Translation => "Language, such as de",
            Naming::NewFile => "Name",
            Naming::NewFolder(_) | Naming::Folder => "Name of the folder",
        };
        let rect = rect.with_min_x(rect.left() + LEVEL * depth as f32);
        let mut inner = ui.new_child(UiBuilder::new().max_rect(rect));
        let ending = draft.show(&mut inner, ui.id().with("name"), &label, |text| {
            TextEdit::singleline(text).hint_text(hint).desired_width(rect.width())
        });
        match ending {
            None => {}
            Some(DraftEnd::Abandoned) => return,
            Some(ending) => {
                ui.ctx().request_repaint();
                let Err(reason) = self.use_name(panel, &folder, &naming, &draft.text, ending)
                else {
                    return;
                };
                if ending != DraftEnd::Cancelled {
                    panel.request(Request::Refuse(reason));
                }
                // After Enter, the field stays open so that the name can be corrected.
                if ending != DraftEnd::Entered {
                    return;
                }
                draft.reopen();
            }
        }
        self.naming = Some((folder, naming, draft));
    }

    fn use_name(
        &mut self,
        panel: &mut PanelContext<'_>,
        folder: &FileFolder,
        naming: &Naming,
        name: &str,
        ending: DraftEnd,
    ) -> Result<(), String> {
        let is_kept = ending != DraftEnd::Cancelled;
        let change = match (naming, folder.parent()) {
            (Naming::NewFile, _) => folders::new_file_in(panel.project, folder, name)?,
            (Naming::NewFolder(files), _) => {
                let new = folder.new_child(panel.project, name)?;
                if files.is_empty() && is_kept {
                    self.empty.insert(new.clone());
                    self.tree = None;
                }
                folders::move_files(files, &new)?
            }
            (Naming::Folder, Some(parent)) => {
                let (change, to) = folders::move_folder(panel.project, folder, &parent, name)?;
                if is_kept {
                    self.follow_folder(folder, &to);
                }
                change
            }
            (Naming::Folder, None) => return Ok(()),
        };
        panel.change(change.cancelled_by(ending));
        Ok(())
    }
}
