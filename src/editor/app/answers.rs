//! Carries out the user's answer to each dialog.

use std::path::Path;

use egui::Context;
use greenroom_files::{Folder, FolderError};

use super::Editor;
use super::projects::load;
use crate::editor::shell::dialog::{Dialog, DialogAnswer};
use crate::editor::shell::{PathPrompt, PathPurpose, Report, TransferPrompt};
use crate::starter;

impl Editor {
    pub(super) fn handle_answer(&mut self, ctx: &Context, answer: DialogAnswer) {
        let dialog = self.dialog.take();
        match answer {
            DialogAnswer::Dismiss => {
                self.stop_saving();
                match dialog {
                    Some(Dialog::FixFile(fix)) => self.remember_cancelled_fix(*fix),
                    Some(Dialog::Film(prompt)) if prompt.is_exporting() => {
                        self.report_cancelled_export()
                    }
                    _ => {}
                }
            }
            DialogAnswer::Open(dialog) => self.dialog = Some(self.with_cancelled_fix(*dialog)),
            DialogAnswer::Request(request) => self.handle(ctx, request),
            DialogAnswer::SaveThen(target) => {
                self.after_saving = Some(target);
                self.save(ctx);
            }
            DialogAnswer::Leave(target) => self.leave(ctx, target),
            DialogAnswer::Delete(items) => self.session.delete(&items),
            DialogAnswer::ResolveConflicts(conflicts, sides) => {
                self.session.resolve_conflicts(&conflicts, &sides)
            }
            DialogAnswer::FixFile(fix) => self.save_fix(*fix),
            DialogAnswer::Recover => self.saving.has_offered = !self.session.recover_work(),
            DialogAnswer::DiscardRecovered => {
                self.session.autosave.decline_offer();
                self.saving.has_offered = false;
            }
            DialogAnswer::Confirm => match dialog {
                Some(Dialog::Report(Report { offer: Some((_, offered)), .. })) => {
                    self.handle_answer(ctx, *offered)
                }
                Some(Dialog::Import(preview)) => {
                    if let Some((step, plan)) = preview.outcome() {
                        self.session.import(step, plan);
                    }
                }
                _ => {}
            },
            DialogAnswer::Exported(path, warnings) => self.report_export(&path, warnings),
            DialogAnswer::SaveElsewhere => self.prompt(PathPurpose::SaveAs),
            DialogAnswer::Folder(purpose, path) => {
                if let Err(error) = self.use_folder(ctx, purpose, &path) {
                    self.show_failure(dialog, error.to_string());
                }
            }
            DialogAnswer::Transfer(order) => {
                if let Err(error) = self.run_transfer(order) {
                    self.show_failure(dialog, error.to_string());
                }
            }
        }
    }

    pub(super) fn prompt(&mut self, purpose: PathPurpose) {
        let name = self
            .project()
            .manifest()
            .filter(|_| purpose == PathPurpose::SaveAs)
            .map_or("My game", |manifest| &manifest.name);
        let near = self.session.store.folder.as_ref().map(Folder::root);
        self.dialog = Some(Dialog::Folder(PathPrompt::new(purpose, near, name)));
    }

    /// Shows a failure in the dialog that asked for a path, so that the user can correct the path.
    /// Without such a dialog, the failure gets its own.
    fn show_failure(&mut self, mut dialog: Option<Dialog>, reason: String) {
        match &mut dialog {
            Some(
                Dialog::Folder(PathPrompt { field, .. })
                | Dialog::Transfer(TransferPrompt { field, .. }),
            ) => {
                field.error = Some(reason);
            }
            _ => dialog = Some(Dialog::Failure { title: "That did not work", reason }),
        }
        self.dialog = dialog;
    }

    fn use_folder(
        &mut self,
        ctx: &Context,
        purpose: PathPurpose,
        path: &Path,
    ) -> Result<(), FolderError> {
        match purpose {
            PathPurpose::New => self.switch_to(load(starter::create(path)?.root())?),
            PathPurpose::Open => self.switch_to(load(path)?),
            PathPurpose::SaveAs => self.save_as(ctx, path)?,
            PathPurpose::Check => self.check_contract(path)?,
            PathPurpose::Import(format) => self.offer_import(format, path)?,
            PathPurpose::Export { replaces } => self.export(path, replaces)?,
            PathPurpose::ExportCompact { replaces } => self.export_compact(path, replaces)?,
        }
        Ok(())
    }
}
