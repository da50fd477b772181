//! Offers to import the files that are dropped on the window, one after another.

use std::path::PathBuf;

use egui::Context;
use greenroom_exchange::lines;
use greenroom_files::{VoiceImport, audio_files_in};

use super::Editor;
use super::exchange::name;
use crate::editor::import_source::{Format, ImportKind};
use crate::editor::shell::dialog::Dialog;
use crate::editor::shell::{PathPrompt, PathPurpose, Transfer, TransferPrompt};
use crate::editor::state::request::Request;

/// What one dialog will offer to import.
pub(super) enum Dropped {
    Source(Format, PathBuf),
    Sheet(PathBuf),
    /// All the sound files of one drop.
    Sounds(Vec<PathBuf>),
    /// All the files of one drop that are of no known kind.
    Unknown(Vec<PathBuf>),
}

fn sort_by_kind(paths: Vec<PathBuf>) -> Vec<Dropped> {
    let (mut dropped, mut sounds, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        match ImportKind::of(&path) {
            Some(ImportKind::Format(format)) => dropped.push(Dropped::Source(format, path)),
            Some(ImportKind::Lines) => dropped.push(Dropped::Sheet(path)),
            Some(ImportKind::Recordings) => {
                sounds.extend(audio_files_in(&path).unwrap_or_default())
            }
            None => unknown.push(path),
        }
    }
    dropped.extend((!sounds.is_empty()).then_some(Dropped::Sounds(sounds)));
    dropped.extend((!unknown.is_empty()).then_some(Dropped::Unknown(unknown)));
    dropped
}

impl Editor {
    /// The panels must have been shown first, since they take a recording that is dropped on its
    /// line, and a picture that is dropped on a map.
    pub(super) fn take_dropped_files(&mut self, ctx: &Context) {
        let files = ctx.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        self.dropped.extend(sort_by_kind(files.iter().map(|own| own.path().to_owned()).collect()));
        if self.dropped.is_empty() {
            return;
        }
        // A drop answers a dialog that asks what to import. It waits for any other dialog.
        let language = match &self.dialog {
            None | Some(Dialog::Folder(PathPrompt { purpose: PathPurpose::Import(_), .. })) => {
                self.session.language()
            }
            Some(Dialog::Transfer(prompt)) if !files.is_empty() && prompt.waits_for_a_source() => {
                prompt.language()
            }
            Some(_) => return,
        };
        let language = language.map(str::to_owned);
        if let Some(dropped) = self.dropped.pop_front() {
            self.dialog = None;
            self.offer_dropped(ctx, dropped, language.as_deref());
            ctx.request_repaint();
        }
    }

    fn offer_dropped(&mut self, ctx: &Context, dropped: Dropped, language: Option<&str>) {
        match dropped {
            Dropped::Source(format, path) => {
                if let Err(error) = self.offer_import(format, &path) {
                    let title = format!("{} cannot be read", name(&path));
                    self.show_report(title, vec![error.to_string()], None);
                }
            }
            Dropped::Sheet(path) => {
                let prompt =
                    TransferPrompt::new(Transfer::ImportLines, &path, self.project(), language);
                self.dialog = Some(Dialog::Transfer(prompt));
            }
            Dropped::Sounds(sounds) => self.offer_sounds(ctx, sounds, language),
            Dropped::Unknown(paths) => self.say_what_can_be_imported(&paths),
        }
    }

    /// One file that is named after no line goes to the selected line.
    fn offer_sounds(&mut self, ctx: &Context, sounds: Vec<PathBuf>, language: Option<&str>) {
        let language = match lines::dubbed_into(self.project(), language) {
            Ok(language) => language.map(str::to_owned),
            Err(error) => {
                let title = "The recordings cannot be attached".to_owned();
                return self.show_report(title, vec![error.to_string()], None);
            }
        };
        let recordings = VoiceImport::by_names(self.project(), sounds.clone(), language);
        let is_line = |item: &&_| {
            let texts = self.project().localizable_texts();
            texts.iter().any(|own| own.item == **item && own.is_spoken())
        };
        match (&sounds[..], self.session.workspace.selection.items().last().filter(is_line)) {
            ([only], Some(line)) if recordings.matched.is_empty() => {
                self.handle(ctx, Request::AttachRecording(line.clone(), only.clone()))
            }
            _ => self.offer_recordings(recordings),
        }
    }

    fn say_what_can_be_imported(&mut self, unknown: &[PathBuf]) {
        let mut lines = vec!["You can drop these on the window:".to_owned()];
        lines.extend(ImportKind::descriptions().map(|kind| format!("• {kind}")));
        lines.push("• A background picture, while its map is open: .png, .jpg".to_owned());
        let title = match unknown {
            [only] => format!("{} cannot be imported", name(only)),
            _ => {
                let names = Vec::from_iter(unknown.iter().map(|path| name(path).to_string()));
                lines.push(format!("These are none of those: {}.", names.join(", ")));
                format!("{} files cannot be imported", unknown.len())
            }
        };
        self.show_report(title, lines, None);
    }
}
