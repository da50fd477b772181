//! Sends the lines to translators and voice actors, and takes in what comes back.

use std::error::Error;
use std::path::{Path, PathBuf};

use egui::Context;
use greenroom_exchange::{lines, screenplay};
use greenroom_files::{
    Folder, VoiceImport, audio_files_in, is_audio_file, read_source, write_export,
};

use super::Editor;
use crate::editor::session::Notice;
use crate::editor::shell::dialog::{Answer, Dialog};
use crate::editor::shell::{Errand, ErrandPrompt, Order, SHEET_EXTENSIONS, beside};
use crate::editor::view::{Change, Request};
use crate::editor::wording::counted;

impl Editor {
    pub(super) fn ask_about(&mut self, errand: Errand) {
        let name = match errand {
            Errand::ExportLines => "lines.csv",
            Errand::ExportScreenplay => "recording script.html",
            Errand::ImportLines | Errand::AttachRecordings => "",
        };
        self.ask_about_path(
            errand,
            &beside(self.session.folder.as_ref().map(Folder::root)).join(name),
        );
    }

    fn ask_about_path(&mut self, errand: Errand, path: &Path) {
        self.dialog = Some(Dialog::Errand(ErrandPrompt::new(
            errand,
            path,
            self.project(),
            self.session.language(),
        )));
    }

    /// After the panels, which take a recording that is dropped on its line.
    pub(super) fn take_dropped_work(&mut self, ctx: &Context) {
        let dropped = ctx.input(|input| {
            Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned()))
        });
        let is_sheet = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|end| SHEET_EXTENSIONS.iter().any(|own| end.eq_ignore_ascii_case(own)))
        };
        let sounds = dropped.iter().filter(|path| is_audio_file(path) || path.is_dir());
        let sounds = Vec::from_iter(sounds.filter_map(|path| audio_files_in(path).ok()).flatten());
        if self.dialog.is_some() || dropped.is_empty() {
            return;
        } else if let Some(sheet) = dropped.iter().find(is_sheet) {
            return self.ask_about_path(Errand::ImportLines, sheet);
        } else if sounds.is_empty() {
            let reason =
                "That is nothing to import, no recording, and no picture for a map that is open.";
            return self.session.notice = Some(Notice::Refused(reason.to_owned()));
        }
        let language = self.session.language().map(str::to_owned);
        let delivery = VoiceImport::by_names(self.project(), sounds.clone(), language);
        let is_line = |item: &&_| {
            self.project().passages().iter().any(|own| own.item == **item && own.is_spoken())
        };
        match (&sounds[..], self.session.selection.items().last().filter(is_line)) {
            ([only], Some(line)) if delivery.matched.is_empty() => {
                self.handle(ctx, Request::Attach(line.clone(), only.clone()))
            }
            _ => self.offer_recordings(delivery),
        }
    }

    pub(super) fn carry_out(&mut self, order: Order) -> Result<(), Box<dyn Error>> {
        let (project, language) = (self.project(), order.language.as_deref());
        let text = match order.errand {
            Errand::ExportLines => format!("{}{}", lines::BOM, lines::export(project, language)?),
            Errand::ExportScreenplay => screenplay::export(
                project,
                screenplay::ScriptFilter {
                    file: None,
                    speaker: order.speaker.as_deref(),
                    language,
                },
            )?,
            Errand::ImportLines => {
                let language = language.ok_or("Say which language the sheet is in.")?;
                let import = lines::import(&read_source(&order.path)?, project, language)?;
                let report = [import.summary()]
                    .into_iter()
                    .chain(import.report().map(ToString::to_string))
                    .collect();
                let change = Change::new(format!("Import lines in {language}"), import.edits);
                let offer = (!change.edits.is_empty())
                    .then(|| ("Import", Answer::Request(Request::Change(change))));
                let title = if offer.is_some() {
                    format!("Import into {language}?")
                } else {
                    format!("Nothing changes in {language}")
                };
                self.tell(title, report, offer);
                return Ok(());
            }
            Errand::AttachRecordings => {
                let language = lines::dubbed_into(project, language)?.map(str::to_owned);
                self.offer_recordings(VoiceImport::by_names(
                    project,
                    audio_files_in(&order.path)?,
                    language,
                ));
                return Ok(());
            }
        };
        if order.path.is_file() && !order.replaces {
            let lines = vec![format!("{} exists already.", order.path.display())];
            self.tell(
                "Replace it?".to_owned(),
                lines,
                Some(("Replace", Answer::Errand(Order { replaces: true, ..order }))),
            );
        } else {
            write_export(self.session.folder.as_ref(), project, &order.path, text.as_bytes())?;
            self.session.notice =
                Some(Notice::Done(format!("Exported to {}", order.path.display())));
        }
        Ok(())
    }

    fn offer_recordings(&mut self, delivery: VoiceImport) {
        let language =
            delivery.language.as_ref().map(|code| format!(" in {code}")).unwrap_or_default();
        let report = delivery.to_string().lines().map(str::to_owned).collect();
        match delivery.matched.len() {
            0 => self.tell("There is no recording of a line there".to_owned(), report, None),
            count => {
                let offer = ("Attach", Answer::Request(Request::Receive(delivery.into())));
                self.tell(
                    format!("Attach {}{language}?", counted(count, "recording")),
                    report,
                    Some(offer),
                );
            }
        }
    }
}
