//! Saving, and the questions that the disk may raise: conflicts, and work to recover.

use std::collections::BTreeMap;
use std::path::Path;

use egui::Context;
use greenroom_files::{Folder, FolderError, FolderScan};
use greenroom_model::document::Document;
use greenroom_model::{FilePath, Project};

use super::Editor;
use crate::editor::labels;
use crate::editor::notice::Notice;
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{ConflictPrompt, FixFileDialog, PathPurpose};

/// The progress of a save, and the questions that have been asked already.
#[derive(Default)]
pub(super) struct SavingState {
    /// A save has met a change on disk, and goes on once that is merged.
    is_saving: bool,
    /// The versions on disk whose conflicts have been shown.
    shown: BTreeMap<FilePath, Option<Document>>,
    pub has_offered: bool,
    /// A correction that was typed and then cancelled, and the project at that moment.
    cancelled_fix: Option<(FixFileDialog, Project)>,
}

impl Editor {
    pub(super) fn sync_with_disk(&mut self, ctx: &Context) {
        let id_suffixes = self.session.id_suffixes;
        let commit_typing =
            |reload: &_, history: &mut _| self.views.keep_typing_from(reload, history, id_suffixes);
        for [from, to] in self.session.sync_with_disk(ctx, commit_typing) {
            self.views.follow_move(&from, &to);
        }
        let SavingState { is_saving, shown, has_offered, .. } = &mut self.saving;
        shown.retain(|file, _| self.session.store.history.held().contains_key(file));
        if self.dialog.is_some() {
            return;
        } else if *is_saving {
            return if self.session.disk.is_up_to_date() {
                self.finish_saving(ctx)
            };
        }
        // A dialog would end a drag, or take the keys that were meant for a line.
        if ctx.input(|input| input.pointer.any_down()) || ctx.text_edit_focused() {
            return;
        }
        let mut conflicting = self.session.store.conflicts();
        if let Some(conflicts) = conflicting.find(|new| shown.get(&new.file) != Some(&new.theirs)) {
            shown.insert(conflicts.file.clone(), conflicts.theirs.clone());
            self.dialog = Some(Dialog::Conflict(ConflictPrompt::about(&conflicts.file)));
        } else if self.session.autosave.offer().is_some() && !std::mem::replace(has_offered, true) {
            self.dialog = Some(Dialog::Recovery);
        }
    }

    pub(super) fn save(&mut self, ctx: &Context) {
        let (Some(folder), history) = (&self.session.store.folder, &self.session.store.history)
        else {
            return self.prompt(PathPurpose::SaveAs);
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
            self.saving.is_saving = true;
            self.session.disk.rescan();
        } else {
            self.report(&failures);
        }
    }

    fn finish_saving(&mut self, ctx: &Context) {
        if let Some(conflicts) = self.session.store.conflicts().next() {
            self.saving.shown.insert(conflicts.file.clone(), conflicts.theirs.clone());
            self.dialog = Some(Dialog::Conflict(ConflictPrompt::about(&conflicts.file)));
            return;
        }
        self.saving.is_saving = false;
        let failures = self.write(ctx);
        self.report(&failures);
    }

    pub(super) fn stop_saving(&mut self) {
        self.after_saving = None;
        if std::mem::take(&mut self.saving.is_saving) {
            self.session.notice = Some(Notice::Refused("Not everything was saved".to_owned()));
        }
    }

    fn write(&mut self, ctx: &Context) -> Vec<FolderError> {
        let Some(folder) = self.session.store.folder.clone() else { return Vec::new() };
        let count = self.session.store.history.unsaved().len();
        let mut failures = Vec::new();
        if count > 0 || folder.has_unfinished_change() {
            let transaction = match folder.begin() {
                Ok(transaction) => transaction,
                Err(failure) => return vec![failure],
            };
            self.session.store.note_interrupted(&transaction);
            failures = transaction.save("save", &mut self.session.store.history);
        }
        if failures.is_empty() {
            self.session.notice = Some(Notice::Done(match count {
                0 => "All changes are saved".to_owned(),
                count => format!("Saved {}", labels::counted(count, "file")),
            }));
            self.go_on_after_saving(ctx);
        }
        failures
    }

    fn report(&mut self, failures: &[FolderError]) {
        let held = self.session.store.history.held();
        let is_held =
            |file: &str| FilePath::parse(file).is_some_and(|file| held.contains_key(&file));
        let reason = |failure: &FolderError| match failure {
            FolderError::ChangedOnDisk(file) if is_held(file) => {
                format!(
                    "{file} is broken on disk, so it was not saved over. Once it is fixed, your changes are merged into it."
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
        folder.fill_from(self.project(), self.session.store.folder.as_ref())?;
        for file in self.session.store.history.unsaved() {
            self.session.store.history.mark_saved(&file);
        }
        self.session.notice = Some(Notice::Done(format!("Saved to {}", folder.root().display())));
        self.session.set_folder(folder, FolderScan::default());
        self.remember_project();
        self.go_on_after_saving(ctx);
        Ok(())
    }

    fn go_on_after_saving(&mut self, ctx: &Context) {
        if let Some(target) = self.after_saving.take() {
            self.leave(ctx, target);
        }
    }

    pub(super) fn remember_cancelled_fix(&mut self, fix: FixFileDialog) {
        if fix.is_edited() {
            self.saving.cancelled_fix = Some((fix, self.project().clone()));
            self.session.notice = Some(Notice::cancelled());
        }
    }

    /// Puts the text that was last typed back into a dialog that fixes a file.
    pub(super) fn with_cancelled_fix(&mut self, dialog: Dialog) -> Dialog {
        let Dialog::FixFile(new) = &dialog else { return dialog };
        let old = self.saving.cancelled_fix.take_if(|(old, _)| old.has_same_text_as(new));
        old.map_or(dialog, |(old, _)| Dialog::FixFile(old.into()))
    }

    /// Opens the cancelled fix again, if nothing has been edited since. Returns whether it did.
    pub(super) fn reopen_cancelled_fix(&mut self) -> bool {
        let project = self.session.project();
        let last = self.saving.cancelled_fix.take_if(|(_, then)| then.is_same(project));
        let Some((fix, _)) = last else { return false };
        self.dialog = Some(Dialog::FixFile(fix.into()));
        true
    }

    /// Writes the fixed text to the disk, from where it is reloaded as any other change is.
    pub(super) fn save_fix(&mut self, mut fix: FixFileDialog) {
        if let Some(Err(failure)) =
            self.session.store.folder.as_ref().map(|folder| fix.save(folder))
        {
            fix.error = Some(failure.to_string());
            self.dialog = Some(Dialog::FixFile(fix.into()));
        }
        self.session.disk.rescan();
    }
}
