//! Writes the compact export, which a game ships.

use std::path::Path;

use greenroom_files::{Folder, FolderError, write_export};
use greenroom_model::{Problem, ids};

use super::Editor;
use crate::editor::notice::Notice;
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{PathPrompt, PathPurpose};

impl Editor {
    pub(super) fn begin_compact_export(&mut self) {
        if self.project().problems().any(Problem::is_error) {
            return self.refuse_compact_export();
        }
        let name = self.project().manifest().map_or("", |manifest| &manifest.name);
        let name =
            format!("{}.{}", ids::make(name, "game", |_| false), greenroom_compact::EXTENSION);
        let near = self.session.store.folder.as_ref().map(Folder::root);
        let purpose = PathPurpose::ExportCompact { replaces: false };
        self.dialog = Some(Dialog::Folder(PathPrompt::new(purpose, near, &name)));
    }

    pub(super) fn export_compact(
        &mut self,
        path: &Path,
        replaces: bool,
    ) -> Result<(), FolderError> {
        if path.is_file() && !replaces {
            self.ask_to_replace(path, PathPurpose::ExportCompact { replaces: true });
        } else if let Ok(bytes) = greenroom_compact::export(self.project()) {
            write_export(self.session.store.folder.as_ref(), self.project(), path, &bytes)?;
            self.session.notice = Some(Notice::Done(format!("Exported to {}", path.display())));
        } else {
            self.refuse_compact_export();
        }
        Ok(())
    }

    fn refuse_compact_export(&mut self) {
        let errors = self.project().problems().filter(|problem| problem.is_error());
        let lines = errors.map(|error| format!("{}: {}", error.file, error.message)).collect();
        self.show_report("The project cannot be exported yet".to_owned(), lines, None);
    }
}
