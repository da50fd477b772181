//! Sends the lines to translators and voice actors, and takes in what comes back.

use std::error::Error;

use greenroom_exchange::{lines, screenplay};
use greenroom_files::{Folder, VoiceImport, audio_files_in, read_source, write_export};
use greenroom_ops::ChangeSet;

use super::Editor;
use crate::editor::labels::counted;
use crate::editor::notice::Notice;
use crate::editor::shell::dialog::{Dialog, DialogAnswer};
use crate::editor::shell::{Transfer, TransferOptions, TransferPrompt, parent_folder};
use crate::editor::state::request::Request;

impl Editor {
    pub(super) fn open_transfer_prompt(&mut self, transfer: Transfer) {
        let name = match transfer {
            Transfer::ExportLines => "lines.csv",
            Transfer::ExportScreenplay => "recording script.html",
            Transfer::ImportLines | Transfer::AttachRecordings => "",
        };
        let near = parent_folder(self.session.store.folder.as_ref().map(Folder::root));
        self.dialog = Some(Dialog::Transfer(TransferPrompt::new(
            transfer,
            &near.join(name),
            self.project(),
            self.session.language(),
        )));
    }

    pub(super) fn run_transfer(&mut self, options: TransferOptions) -> Result<(), Box<dyn Error>> {
        let (project, language) = (self.project(), options.language.as_deref());
        let text = match options.transfer {
            Transfer::ExportLines => format!("{}{}", lines::BOM, lines::export(project, language)?),
            Transfer::ExportScreenplay => screenplay::export(
                project,
                screenplay::ScriptFilter {
                    file: None,
                    speaker: options.speaker.as_deref(),
                    language,
                },
            )?,
            Transfer::ImportLines => {
                let language = language.ok_or("Enter the language of the sheet.")?;
                let import = lines::import(&read_source(&options.path)?, project, language)?;
                let report = [import.summary()]
                    .into_iter()
                    .chain(import.report().map(ToString::to_string))
                    .collect();
                let change = ChangeSet::new(format!("Import lines in {language}"), import.edits);
                let offer = (!change.edits.is_empty())
                    .then(|| ("Import", DialogAnswer::Request(Request::Apply(change))));
                let title = if offer.is_some() {
                    format!("Import into {language}?")
                } else {
                    format!("Nothing changes in {language}")
                };
                self.show_report(title, report, offer);
                return Ok(());
            }
            Transfer::AttachRecordings => {
                let language = lines::dubbed_into(project, language)?.map(str::to_owned);
                self.offer_recordings(VoiceImport::by_names(
                    project,
                    audio_files_in(&options.path)?,
                    language,
                ));
                return Ok(());
            }
        };
        if options.path.is_file() && !options.replaces {
            let lines = vec![format!("{} exists already.", options.path.display())];
            self.show_report(
                "Replace it?".to_owned(),
                lines,
                Some((
                    "Replace",
                    DialogAnswer::Transfer(TransferOptions { replaces: true, ..options }),
                )),
            );
        } else {
            write_export(
                self.session.store.folder.as_ref(),
                project,
                &options.path,
                text.as_bytes(),
            )?;
            self.session.notice =
                Some(Notice::Done(format!("Exported to {}", options.path.display())));
        }
        Ok(())
    }

    pub(super) fn offer_recordings(&mut self, recordings: VoiceImport) {
        let language =
            recordings.language.as_ref().map(|code| format!(" in {code}")).unwrap_or_default();
        let report = recordings.to_string().lines().map(str::to_owned).collect();
        match recordings.matched.len() {
            0 => self.show_report("No file there is named after a line".to_owned(), report, None),
            count => {
                let offer =
                    ("Attach", DialogAnswer::Request(Request::ImportRecordings(recordings.into())));
                self.show_report(
                    format!("Attach {}{language}?", counted(count, "recording")),
                    report,
                    Some(offer),
                );
            }
        }
    }
}
