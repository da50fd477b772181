//! Asks where the lines are to go, or where what has come back is, and in which language.

use std::path::{Path, PathBuf};

use egui::{TextEdit, Ui};
use greenroom_exchange::lines::SheetEncoding;
use greenroom_model::text::is_same_language;
use greenroom_model::{FileKind, Project};
use greenroom_ops::order;

use super::dialog::{DialogAnswer, buttons};
use super::encoding_field;
use super::path_field::{PathField, PathKind};
use crate::editor::import_source::SHEET_EXTENSIONS;
use crate::editor::theme::{self, size};
use crate::editor::widgets;

/// An export or import of the project's lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    ExportLines,
    ImportLines,
    ExportScreenplay,
    AttachRecordings,
}

/// A transfer, with the path and the options that the user chose.
#[derive(Clone, Debug)]
pub struct TransferOptions {
    pub transfer: Transfer,
    pub path: PathBuf,
    pub language: Option<String>,
    pub speaker: Option<String>,
    /// The encoding of a CSV file to import, or `None` for a guess.
    pub encoding: Option<SheetEncoding>,
    /// The user has agreed to write over a file that is there.
    pub replaces: bool,
}

/// The dialog that asks for a transfer's path and options.
pub struct TransferPrompt {
    transfer: Transfer,
    pub field: PathField,
    language: String,
    /// The id and the name of each speaker.
    speakers: Vec<(String, String)>,
    speaker: Option<usize>,
    encoding: Option<SheetEncoding>,
}

impl Transfer {
    /// The title, what is asked for, and the verb of the button.
    fn texts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::ExportLines => (
                "Export lines for translators",
                "A sheet of every line and name, with what has been translated so far. End the file's name in .xlsx for a workbook, or in .csv.",
                "Export",
            ),
            Self::ImportLines => (
                "Import translated lines",
                "Choose an .xlsx workbook or a CSV file, or drop it on the window.",
                "Next",
            ),
            Self::ExportScreenplay => (
                "Export a recording script",
                "A page to print from a browser, with cues and file names.",
                "Export",
            ),
            Self::AttachRecordings => (
                "Attach recordings",
                "Choose a folder of WAV, FLAC, Ogg or MP3 files that are named as in the recording script.",
                "Next",
            ),
        }
    }
}

/// The language that a file is named after, as `lines.de.csv` is.
fn language_of(path: &Path, project: &Project) -> Option<String> {
    let stem = path.file_stem()?.to_str()?;
    let is_named = |code: &&str| {
        let parts = stem.len().checked_sub(code.len()).and_then(|at| stem.split_at_checked(at));
        parts.is_some_and(|(rest, end)| {
            is_same_language(end, code) && !rest.ends_with(char::is_alphanumeric)
        })
    };
    let codes = project.files_of(FileKind::Translation).map(|file| file.id());
    codes.filter(is_named).max_by_key(|code| code.len()).map(str::to_owned)
}

impl TransferPrompt {
    pub fn new(transfer: Transfer, path: &Path, project: &Project, language: Option<&str>) -> Self {
        let kind = match transfer {
            Transfer::ExportLines | Transfer::ExportScreenplay => PathKind::NewFile,
            Transfer::ImportLines => PathKind::File(SHEET_EXTENSIONS),
            Transfer::AttachRecordings => PathKind::Folder,
        };
        let lines = (transfer == Transfer::ExportScreenplay)
            .then(|| project.localizable_texts())
            .into_iter()
            .flatten();
        let mut speakers = Vec::from_iter(
            lines
                .filter(|line| line.is_spoken())
                .filter_map(|line| line.speaker)
                .map(|own| (own.id.to_string(), own.name.clone())),
        );
        speakers.sort();
        speakers.dedup_by(|one, other| one.0 == other.0);
        speakers.sort_by_cached_key(|(_, name)| order::name(name));
        let language =
            language_of(path, project).or(language.map(str::to_owned)).unwrap_or_default();
        Self {
            transfer,
            field: PathField::new(kind, path),
            language,
            speakers,
            speaker: None,
            encoding: None,
        }
    }

    /// Whether the prompt asks for something to import, and has no existing file in its field yet.
    pub fn waits_for_a_source(&self) -> bool {
        matches!(self.transfer, Transfer::ImportLines | Transfer::AttachRecordings)
            && !self.field.path().is_file()
    }

    /// The language that the user has typed or picked.
    pub fn language(&self) -> Option<&str> {
        Some(self.language.trim()).filter(|code| !code.is_empty())
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project) -> Option<DialogAnswer> {
        let (title, advice, verb) = self.transfer.texts();
        ui.heading(title);
        ui.weak(advice);
        let mut is_entered = self.field.show(ui, title);
        ui.horizontal_wrapped(|ui| is_entered |= self.choose_language(ui, project));
        if !self.speakers.is_empty() {
            ui.horizontal(|ui| self.choose_speaker(ui));
        }
        let is_workbook =
            self.field.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("xlsx"));
        if self.transfer == Transfer::ImportLines && !is_workbook {
            encoding_field::show(ui, &mut self.encoding);
        }
        let go = || DialogAnswer::Transfer(self.order(project));
        buttons(ui, [(verb, go()), ("Cancel", DialogAnswer::Dismiss)]).or(is_entered.then(go))
    }

    /// Shows the language field, and returns whether Enter was pressed in it.
    fn choose_language(&mut self, ui: &mut Ui, project: &Project) -> bool {
        let hint = if self.transfer == Transfer::ImportLines { "such as de" } else { "as written" };
        ui.label("Language");
        let field = TextEdit::singleline(&mut self.language).hint_text(hint).return_key(None);
        let field = ui.add(field.desired_width(size::LABEL_COLUMN));
        widgets::name_field(&field, "Language");
        for code in project.files_of(FileKind::Translation).map(|file| file.id()) {
            if widgets::chip(ui, theme::colours(ui.ctx()), self.language == code, code).clicked() {
                self.language = if self.language == code { String::new() } else { code.to_owned() };
            }
        }
        field.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }

    fn choose_speaker(&mut self, ui: &mut Ui) {
        ui.label("Speaker");
        let name = |speaker: Option<usize>| speaker.map_or("Everyone", |at| &self.speakers[at].1);
        egui::ComboBox::from_id_salt("speaker").selected_text(name(self.speaker)).show_ui(
            ui,
            |ui| {
                for speaker in [None].into_iter().chain((0..self.speakers.len()).map(Some)) {
                    ui.selectable_value(&mut self.speaker, speaker, name(speaker));
                }
            },
        );
    }

    fn order(&self, project: &Project) -> TransferOptions {
        let (path, typed) = (self.field.path(), self.language.trim());
        let named =
            || language_of(&path, project).filter(|_| self.transfer == Transfer::ImportLines);
        TransferOptions {
            transfer: self.transfer,
            language: (!typed.is_empty()).then(|| typed.to_owned()).or_else(named),
            speaker: self.speaker.map(|at| self.speakers[at].0.clone()),
            encoding: self.encoding,
            replaces: false,
            path,
        }
    }
}
