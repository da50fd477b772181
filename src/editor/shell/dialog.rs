//! Questions that must be answered before anything else goes on.

use std::path::PathBuf;

use egui::{Align, Align2, Button, Context, Frame, Id, Layout, Modal, RichText, Ui};
use greenroom_model::merge::Side;
use greenroom_model::{Address, FileConflicts, Kind};
use greenroom_ops as ops;

use super::{
    ConflictPrompt, FilmPrompt, FixFileDialog, IdPrompt, ImportPreview, Palette, PathPrompt,
    PathPurpose, Report, TakePrompt, TransferOptions, TransferPrompt,
};
use crate::editor::labels;
use crate::editor::session::Session;
use crate::editor::state::request::Request;
use crate::editor::theme::{self, size};

const LISTED: usize = 8;

/// Where the user goes on leaving the open project.
#[derive(Clone, Debug)]
pub enum LeaveTarget {
    Quit,
    Prompt(PathPurpose),
    Open(PathBuf),
    Demo,
}

/// A modal dialog. At most one is open.
pub enum Dialog {
    Palette(Palette),
    Folder(PathPrompt),
    Transfer(TransferPrompt),
    Film(FilmPrompt),
    Unsaved(LeaveTarget),
    /// Something that is to be deleted is in use.
    InUse(Vec<Address>),
    /// Why files were not saved.
    NotSaved(Vec<String>),
    Conflict(ConflictPrompt),
    FixFile(Box<FixFileDialog>),
    /// A window has left unsaved work.
    Recovery,
    Failure {
        title: &'static str,
        reason: String,
    },
    Report(Report),
    Import(Box<ImportPreview>),
    NewId(IdPrompt),
    TakeName(TakePrompt),
    About,
}

/// What the user chose in a dialog.
pub enum DialogAnswer {
    Dismiss,
    Request(Request),
    Folder(PathPurpose, PathBuf),
    Transfer(TransferOptions),
    /// An export of pictures has been written, with these warnings.
    Exported(PathBuf, Vec<String>),
    SaveThen(LeaveTarget),
    Leave(LeaveTarget),
    Delete(Vec<Address>),
    Open(Box<Dialog>),
    /// The side to keep of each conflict.
    ResolveConflicts(Box<FileConflicts>, Vec<Side>),
    FixFile(Box<FixFileDialog>),
    Recover,
    DiscardRecovered,
    SaveElsewhere,
    /// The user accepts what a report or an import offers.
    Confirm,
}

impl Dialog {
    pub fn show(&mut self, ctx: &Context, session: &Session) -> Option<DialogAnswer> {
        let id = Id::new(("dialog", std::mem::discriminant(self)));
        let area = Modal::default_area(id)
            .anchor(Align2::CENTER_TOP, [0.0, ctx.content_rect().height() * 0.14]);
        let frame = Frame::popup(&ctx.global_style()).inner_margin(1.5 * size::PADDING);
        let modal = Modal::new(id)
            .area(area)
            .frame(frame)
            .backdrop_color(theme::colours(ctx).shadow)
            .show(ctx, |ui| {
                let is_wide =
                    matches!(self, Self::Conflict(_) | Self::FixFile(_) | Self::Import(_));
                let width = if is_wide { size::WIDE_DIALOG } else { size::DIALOG };
                ui.set_width(width.min(ctx.content_rect().width() * 0.9));
                ui.spacing_mut().item_spacing.y = size::PADDING - 2.0;
                self.contents(ui, session)
            });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then_some(DialogAnswer::Dismiss))
    }

    fn contents(&mut self, ui: &mut Ui, session: &Session) -> Option<DialogAnswer> {
        let project = session.project();
        let mut page = |title: &str, contents: &dyn Fn(&mut Ui)| {
            ui.heading(title);
            contents(ui);
            buttons(ui, [("Close", DialogAnswer::Dismiss)])
        };
        match self {
            Self::About => page("greenroom", &about),
            Self::Failure { title, reason } => page(title, &|ui| _ = ui.label(reason.as_str())),
            Self::Transfer(prompt) => prompt.show(ui, project),
            Self::Film(prompt) => prompt.show(ui, session),
            Self::NewId(prompt) => prompt.show(ui, project),
            Self::TakeName(prompt) => prompt.show(ui, project),
            Self::Report(report) => report.show(ui),
            Self::Import(preview) => preview.show(ui, session),
            Self::Palette(palette) => palette.show(ui).map(DialogAnswer::Request),
            Self::Folder(prompt) => {
                let (title, _, verb) = prompt.texts();
                ui.heading(title);
                let is_entered = prompt.show(ui);
                let go = || DialogAnswer::Folder(prompt.purpose, prompt.path());
                buttons(ui, [(verb, go()), ("Cancel", DialogAnswer::Dismiss)])
                    .or(is_entered.then(go))
            }
            Self::Unsaved(target) => {
                ui.heading("Save your changes?");
                list(
                    ui,
                    session.store.history.unsaved().iter().map(|path| match project.file(path) {
                        Some(file) => format!("{} ({path})", file.name()),
                        None => format!("{path} is deleted"),
                    }),
                );
                let (save, leave) =
                    (DialogAnswer::SaveThen(target.clone()), DialogAnswer::Leave(target.clone()));
                buttons(
                    ui,
                    [("Save", save), ("Discard changes", leave), ("Cancel", DialogAnswer::Dismiss)],
                )
            }
            Self::InUse(items) => {
                let uses = ops::uses_broken_by_deleting(project, items);
                ui.heading(format!("{}?", ops::undo_step_name("Delete", project, items)));
                let is_role = |item| ops::kind_at(project, item) == Some(Kind::Role);
                let outcome = if items.iter().any(is_role) {
                    "Deleting a role also deletes its cards, except for choices. Any other use will be listed in Problems."
                } else {
                    "Each use will be listed in Problems."
                };
                let places = labels::counted(uses.len(), "place");
                ui.label(format!("It is used in {places}. {outcome}"));
                list(ui, uses.iter().map(|address| labels::location(project, address)));
                buttons(
                    ui,
                    [
                        ("Delete anyway", DialogAnswer::Delete(items.clone())),
                        ("Cancel", DialogAnswer::Dismiss),
                    ],
                )
            }
            Self::NotSaved(reasons) => {
                ui.heading("Not everything was saved");
                list(ui, reasons.iter().cloned());
                ui.label(
                    "Those files are unchanged on disk, and your changes are still in the editor.",
                );
                buttons(
                    ui,
                    [
                        ("Keep editing", DialogAnswer::Dismiss),
                        ("Save a copy…", DialogAnswer::SaveElsewhere),
                    ],
                )
            }
            Self::Conflict(prompt) => prompt.show(ui, session),
            Self::FixFile(fix) => fix.show(ui, session),
            Self::Recovery => offer_recovery(ui, session),
        }
    }
}

fn about(ui: &mut Ui) {
    ui.label(format!("Version {}. {}.", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION")));
    ui.weak(format!("Licence: {}.", env!("CARGO_PKG_LICENSE")));
    ui.weak("Its fonts are Inter (SIL Open Font License 1.1), Hack (MIT), and egui's fallbacks (Ubuntu Font Licence, OFL and MIT). Its icons are Phosphor (MIT).");
}

fn offer_recovery(ui: &mut Ui, session: &Session) -> Option<DialogAnswer> {
    let Some(offer) = session.autosave.offer() else { return Some(DialogAnswer::Dismiss) };
    ui.heading("Recover unsaved work?");
    ui.label(format!(
        "The editor closed without saving these changes, made {}.",
        labels::ago(offer.age)
    ));
    list(
        ui,
        offer.work.iter().map(|work| match (&work.edited, session.project().file(&work.file)) {
            (None, _) => format!("{} is deleted", work.file),
            (_, Some(file)) => format!("{} ({})", file.name(), work.file),
            (_, None) => format!("{} is new", work.file),
        }),
    );
    ui.label("They are merged with whatever has changed since, and you can undo that.");
    buttons(
        ui,
        [
            ("Recover", DialogAnswer::Recover),
            ("Discard changes", DialogAnswer::DiscardRecovered),
            ("Later", DialogAnswer::Dismiss),
        ],
    )
}

fn list(ui: &mut Ui, entries: impl ExactSizeIterator<Item = String>) {
    let more = entries.len().saturating_sub(LISTED);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        entries
            .take(LISTED)
            .chain((more > 0).then(|| format!("and {more} more")))
            .for_each(|entry| _ = ui.weak(entry));
    });
}

/// Shows a dialog's buttons. The first is the default, and takes the focus if nothing else has it.
/// A button with no answer is disabled.
pub(super) fn buttons<'a>(
    ui: &mut Ui,
    answers: impl IntoIterator<Item = (&'a str, impl Into<Option<DialogAnswer>>)>,
) -> Option<DialogAnswer> {
    let colours = theme::colours(ui.ctx());
    ui.add_space(size::GAP);
    let room = egui::vec2(ui.available_width(), size::ROW + 4.0);
    let row = ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Center), |ui| {
        let mut chosen = None;
        for (position, (label, answer)) in answers.into_iter().enumerate() {
            let answer = answer.into();
            let button = match position {
                0 if answer.is_some() => {
                    Button::new(RichText::new(label).color(colours.on_accent)).fill(colours.accent)
                }
                _ => Button::new(label),
            };
            let response =
                ui.add_enabled(answer.is_some(), button.min_size(egui::vec2(76.0, room.y)));
            if position == 0
                && answer.is_some()
                && !ui.is_sizing_pass()
                && ui.memory(|memory| memory.focused().is_none())
            {
                response.request_focus();
            }
            chosen = chosen.or(answer.filter(|_| response.clicked()));
        }
        chosen
    });
    row.inner
}
