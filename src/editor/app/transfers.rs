//! Sends the lines to translators and voice actors, and takes in what comes back.

use std::error::Error;

use greenroom_exchange::lines::{self, LinesError};
use greenroom_exchange::screenplay;
use greenroom_files::{Folder, VoiceImport, audio_files_in, read_source, write_export};
use greenroom_ops::ChangeSet;

use super::Editor;
use crate::editor::labels::counted;
use crate::editor::notice::Notice;
use crate::editor::shell::dialog::{Dialog, DialogAnswer};
use crate::editor::shell::{Report, Transfer, TransferOptions, TransferPrompt, parent_folder};
use crate::editor::state::request::Request;

impl Editor {
    pub(super) fn open_transfer_prompt(&mut self, transfer: Transfer) {
        let name = match transfer {
            Transfer::ExportLines => "lines.xlsx",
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
        let bytes = match options.transfer {
            Transfer::ExportLines => lines::export_file(project, language, &options.path)?,
            Transfer::ExportScreenplay => screenplay::export(
                project,
                screenplay::ScriptFilter {
                    file: None,
                    speaker: options.speaker.as_deref(),
                    language,
                },
            )?
            .into_bytes(),
            Transfer::ImportLines => return self.offer_sheet(options),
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
            write_export(self.session.store.folder.as_ref(), project, &options.path, &bytes)?;
            self.session.notice =
                Some(Notice::Done(format!("Exported to {}", options.path.display())));
        }
        Ok(())
    }

    fn offer_sheet(&mut self, options: TransferOptions) -> Result<(), Box<dyn Error>> {
        let language = options.language.as_deref().ok_or("Enter the language of the sheet.")?;
        let bytes = read_source(&options.path)?;
        let import = match lines::import_as(&bytes, options.encoding, self.project(), language) {
            // The list of encodings stays, so that the user can try another.
            Err(error @ (LinesError::Sheet { .. } | LinesError::WrongGuess { .. }))
                if options.encoding.is_some() || matches!(error, LinesError::WrongGuess { .. }) =>
            {
                let (title, lines) =
                    ("The sheet cannot be read".to_owned(), vec![error.to_string()]);
                let report = Report { title, lines, offer: None, sheet: Some(options) };
                self.dialog = Some(Dialog::Report(report));
                return Ok(());
            }
            import => import?,
        };
        let mut lines = vec![import.summary()];
        lines.extend(import.remarks("choose another encoding below"));
        lines.extend(import.report().map(ToString::to_string));
        let change = ChangeSet::new(format!("Import lines in {language}"), import.edits);
        let offer = (!change.edits.is_empty())
            .then(|| ("Import", Box::new(DialogAnswer::Request(Request::Apply(change)))));
        let title = match offer {
            Some(_) => format!("Import into {language}?"),
            None => format!("Nothing changes in {language}"),
        };
        let sheet = import.decoding.map(|_| options);
        self.dialog = Some(Dialog::Report(Report { title, lines, offer, sheet }));
        Ok(())
    }

    pub(super) fn offer_recordings(&mut self, recordings: VoiceImport) {
        let language =
            recordings.language.as_ref().map(|code| format!(" in {code}")).unwrap_or_default();
        let report = recordings.to_string().lines().map(str::to_owned).collect();
        match recordings.matched.len() {
            0 => self.show_report("No recording there can be attached".to_owned(), report, None),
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
