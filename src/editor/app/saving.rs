//! Saving, and the questions that the disk may raise: clashes, and work to recover.

use std::collections::BTreeMap;
use std::path::Path;

use egui::Context;
use greenroom_files::{Folder, FolderError, FolderScan};
use greenroom_model::document::Document;
use greenroom_model::{FilePath, Project};

use super::Editor;
use crate::editor::session::Notice;
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{ClashPrompt, Mending, Purpose};
use crate::editor::wording;

/// What is still to be done or asked, and what need not be asked again.
#[derive(Default)]
pub(super) struct Errands {
    /// A save has met a change on disk, and goes on once that is merged.
    is_saving: bool,
    /// The versions on disk whose clashes have been shown.
    shown: BTreeMap<FilePath, Option<Document>>,
    pub has_offered: bool,
    /// A correction that was typed and then cancelled, and the project at that moment.
    put_aside: Option<(Mending, Project)>,
}

impl Editor {
    pub(super) fn attend_to_disk(&mut self, ctx: &Context) {
        self.session.follow_disk(ctx);
        let Errands { is_saving, shown, has_offered, .. } = &mut self.errands;
        shown.retain(|file, _| self.session.history.held().contains_key(file));
        if self.dialog.is_some() {
            return;
        } else if *is_saving {
            return if self.session.is_abreast() {
                self.finish_saving(ctx)
            };
        }
        // A dialog would end a drag, or take the keys that were meant for a line.
        if ctx.input(|input| input.pointer.any_down()) || ctx.text_edit_focused() {
            return;
        }
        let mut clashing = self.session.clashes();
        if let Some(clashes) = clashing.find(|new| shown.get(&new.file) != Some(&new.theirs)) {
            shown.insert(clashes.file.clone(), clashes.theirs.clone());
            self.dialog = Some(Dialog::Clash(ClashPrompt::about(&clashes.file)));
        } else if self.session.offer().is_some() && !std::mem::replace(has_offered, true) {
            self.dialog = Some(Dialog::Recovery);
        }
    }

    pub(super) fn save(&mut self, ctx: &Context) {
        let (Some(folder), history) = (&self.session.folder, &self.session.history) else {
            return self.prompt(Purpose::SaveAs);
        };
        // A file that is gone may have been moved, and must not be written to its old place.
        let is_gone = |file: &FilePath| {
            history.on_disk(file).is_some() && !folder.root().join(file.as_str()).exists()
        };
        let must_look = history.unsaved().iter().any(is_gone);
        let failures = if must_look { Vec::new() } else { self.write(ctx) };
        if must_look
            || failures.iter().any(|failure| matches!(failure, FolderError::ChangedOnDisk(_)))
        {
            self.errands.is_saving = true;
            self.session.look_again();
        } else {
            self.report(&failures);
        }
    }

    fn finish_saving(&mut self, ctx: &Context) {
        if let Some(clashes) = self.session.clashes().next() {
            self.errands.shown.insert(clashes.file.clone(), clashes.theirs.clone());
            self.dialog = Some(Dialog::Clash(ClashPrompt::about(&clashes.file)));
            return;
        }
        self.errands.is_saving = false;
        let failures = self.write(ctx);
        self.report(&failures);
    }

    pub(super) fn stop_saving(&mut self) {
        self.after_saving = None;
        if std::mem::take(&mut self.errands.is_saving) {
            self.session.notice = Some(Notice::Refused("Not everything was saved".to_owned()));
        }
    }

    fn write(&mut self, ctx: &Context) -> Vec<FolderError> {
        let Some(folder) = self.session.folder.clone() else { return Vec::new() };
        let count = self.session.history.unsaved().len();
        let mut failures = Vec::new();
        if count > 0 || folder.has_unfinished_change() {
            let transaction = match folder.begin() {
                Ok(transaction) => transaction,
                Err(failure) => return vec![failure],
            };
            self.session.note_interrupted(&transaction);
            failures = transaction.save("save", &mut self.session.history);
        }
        if failures.is_empty() {
            self.session.notice = Some(Notice::Done(match count {
                0 => "Everything is saved".to_owned(),
                count => format!("Saved {}", wording::counted(count, "file")),
            }));
            self.go_on_after_saving(ctx);
        }
        failures
    }

    fn report(&mut self, failures: &[FolderError]) {
        let held = self.session.history.held();
        let is_held =
            |file: &str| FilePath::parse(file).is_some_and(|file| held.contains_key(&file));
        let reason = |failure: &FolderError| match failure {
            FolderError::ChangedOnDisk(file) if is_held(file) => {
                format!(
                    "{file} is broken on disk, so it was not saved over. Once it is mended, your changes are merged into it."
                )
            }
            other => other.to_string(),
        };
        if !failures.is_empty() {
            self.dialog = Some(Dialog::NotSaved(failures.iter().map(reason).collect()));
        }
    }

    pub(super) fn save_as(&mut self, ctx: &Context, path: &Path) -> Result<(), FolderError> {
        let folder = Folder::create(path)?;
        folder.fill_from(self.project(), self.session.folder.as_ref())?;
        for file in self.session.history.unsaved() {
            self.session.history.mark_saved(&file);
        }
        self.session.notice = Some(Notice::Done(format!("Saved to {}", folder.root().display())));
        self.session.move_into(folder, FolderScan::default());
        self.remember_project();
        self.go_on_after_saving(ctx);
        Ok(())
    }

    fn go_on_after_saving(&mut self, ctx: &Context) {
        if let Some(departure) = self.after_saving.take() {
            self.leave(ctx, departure);
        }
    }

    pub(super) fn put_aside(&mut self, mending: Mending) {
        if mending.is_edited() {
            self.errands.put_aside = Some((mending, self.project().clone()));
            self.session.notice = Some(Notice::cancelled());
        }
    }

    /// A dialog that corrects a file opens with what was last typed in it.
    pub(super) fn resumed(&mut self, dialog: Dialog) -> Dialog {
        let Dialog::Mend(new) = &dialog else { return dialog };
        let old = self.errands.put_aside.take_if(|(old, _)| old.has_same_text_as(new));
        old.map_or(dialog, |(old, _)| Dialog::Mend(old.into()))
    }

    /// Opens the cancelled correction again, if nothing has been edited since. Says whether it did.
    pub(super) fn undo_putting_aside(&mut self) -> bool {
        let project = self.session.project();
        let last = self.errands.put_aside.take_if(|(_, then)| then.is_same(project));
        let Some((mending, _)) = last else { return false };
        self.dialog = Some(Dialog::Mend(mending.into()));
        true
    }

    /// The mended text goes to the disk, and comes in from there as any other change does.
    pub(super) fn mend(&mut self, mut mending: Mending) {
        if let Some(Err(failure)) = self.session.folder.as_ref().map(|folder| mending.save(folder))
        {
            mending.complaint = Some(failure.to_string());
            self.dialog = Some(Dialog::Mend(mending.into()));
        }
        self.session.look_again();
    }
}
