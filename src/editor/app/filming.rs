//! Exports stills, storyboards and videos.

use std::path::Path;

use greenroom_files::Folder;

use super::Editor;
use crate::editor::notice::Notice;
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{FilmPrompt, parent_folder};
use crate::film::{FilmExport, Product};

impl Editor {
    pub(super) fn open_film_prompt(&mut self, product: Product) {
        let Some(subject) = self.session.subject_to_film() else { return };
        let extension = match product {
            Product::Still(_) => "png",
            Product::Storyboard => "html",
            Product::Video => "gif",
        };
        let near = parent_folder(self.session.store.folder.as_ref().map(Folder::root));
        // The news of an earlier export would seem to be about this one.
        self.session.notice = None;
        self.dialog = Some(Dialog::Film(FilmPrompt::new(FilmExport {
            product,
            path: near.join(format!("{}.{extension}", subject.id())),
            subject,
            aspect: self.session.cutscenes.picture.aspect,
            height: None,
            shows_thirds: false,
            language: self.session.language().map(str::to_owned),
        })));
    }

    pub(super) fn report_cancelled_export(&mut self) {
        self.session.notice = Some(Notice::Done("The export was cancelled".to_owned()));
    }

    pub(super) fn report_export(&mut self, path: &Path, warnings: Vec<String>) {
        self.session.notice = Some(Notice::Done(format!("Exported to {}", path.display())));
        if !warnings.is_empty() {
            self.show_report("Exported, with warnings".to_owned(), warnings, None);
        }
    }
}
