//! Imports, and the checks and exports of contract JSON.

use std::path::Path;

use greenroom_exchange::contract::{self, Export, ExportError};
use greenroom_files::{Folder, FolderError, read_source, write_export};

use super::Editor;
use crate::editor::import_source::{Format, ImportSource, listed};
use crate::editor::labels::counted;
use crate::editor::notice::Notice;
use crate::editor::shell::dialog::{Dialog, DialogAnswer};
use crate::editor::shell::{ImportPreview, PathPrompt, PathPurpose, Report};

pub(super) fn name(path: &Path) -> std::path::Display<'_> {
    path.file_name().map_or(path, Path::new).display()
}

impl Editor {
    pub(super) fn show_report(
        &mut self,
        title: String,
        lines: Vec<String>,
        offer: Option<(&'static str, DialogAnswer)>,
    ) {
        let offer = offer.map(|(verb, answer)| (verb, Box::new(answer)));
        self.dialog = Some(Dialog::Report(Report { title, lines, offer, sheet: None }));
    }

    pub(super) fn check_contract(&mut self, path: &Path) -> Result<(), FolderError> {
        let findings = contract::read(&read_source(path)?, Some(self.project())).findings;
        let summary = match findings.len() {
            0 => "No problems".to_owned(),
            count => counted(count, "problem"),
        };
        self.show_report(format!("{summary} in {}", name(path)), listed(&findings), None);
        Ok(())
    }

    pub(super) fn offer_import(&mut self, format: Format, path: &Path) -> Result<(), FolderError> {
        if !path.exists() {
            return Err(FolderError::Missing(path.to_owned()));
        }
        self.dialog =
            Some(Dialog::Import(ImportPreview::new(ImportSource::new(format, path)).into()));
        Ok(())
    }

    /// The current cutscene as contract JSON. If it cannot be exported, a dialog says why.
    fn export_current_cutscene(&mut self) -> Option<Export> {
        let file = self.project().file(self.session.cutscenes.current()?)?;
        let lines = match contract::export(file, self.project()) {
            Ok(export) => return Some(export),
            Err(ExportError::Broken(_, problems)) => {
                problems.into_iter().map(|own| own.message).collect()
            }
            Err(error) => vec![error.to_string()],
        };
        self.show_report(format!("{} cannot be exported yet", file.name()), lines, None);
        None
    }

    pub(super) fn begin_export(&mut self) {
        let name = self.session.cutscenes.current().map(|file| format!("{}.json", file.id()));
        if let Some((name, _)) = name.zip(self.export_current_cutscene()) {
            let near = self.session.store.folder.as_ref().map(Folder::root);
            self.dialog = Some(Dialog::Folder(PathPrompt::new(
                PathPurpose::Export { replaces: false },
                near,
                &name,
            )));
        }
    }

    /// Asks whether to write over a file. If the user agrees, the path is used for `purpose`.
    pub(super) fn ask_to_replace(&mut self, path: &Path, purpose: PathPurpose) {
        let again = DialogAnswer::Folder(purpose, path.to_owned());
        let lines = vec![format!("{} exists already.", path.display())];
        self.show_report(format!("Replace {}?", name(path)), lines, Some(("Replace", again)));
    }

    pub(super) fn export(&mut self, path: &Path, replaces: bool) -> Result<(), FolderError> {
        if path.is_file() && !replaces {
            self.ask_to_replace(path, PathPurpose::Export { replaces: true });
        } else if let Some(Export { json, left_out }) = self.export_current_cutscene() {
            write_export(
                self.session.store.folder.as_ref(),
                self.project(),
                path,
                json.as_bytes(),
            )?;
            let remark = match left_out.join(", ") {
                list if list.is_empty() => list,
                list => format!(". The cutscene contract does not support {list}"),
            };
            self.session.notice =
                Some(Notice::Done(format!("Exported to {}{remark}", path.display())));
        }
        Ok(())
    }
}
