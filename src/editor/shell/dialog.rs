//! Questions that must be answered before anything else goes on.

use std::path::PathBuf;

use egui::{Align, Align2, Button, Context, Frame, Id, Layout, Modal, RichText, Ui};
use greenroom_model::merge::Side;
use greenroom_model::{Address, Clashes, Kind};

use super::{
    ClashPrompt, ErrandPrompt, FolderPrompt, IdPrompt, ImportPreview, Mending, Order, Palette,
    Purpose, Report, TakePrompt,
};
use crate::editor::session::Session;
use crate::editor::theme::{self, size};
use crate::editor::view::Request;
use crate::editor::{compose, wording};

const LISTED: usize = 8;

/// A way of leaving the project that is open.
#[derive(Clone, Debug)]
pub enum Departure {
    Quit,
    Prompt(Purpose),
    Open(PathBuf),
    Demo,
}

pub enum Dialog {
    Palette(Palette),
    Folder(FolderPrompt),
    Errand(ErrandPrompt),
    Unsaved(Departure),
    /// Something that is to be deleted is in use.
    InUse(Vec<Address>),
    /// Why files were not saved.
    NotSaved(Vec<String>),
    Clash(ClashPrompt),
    Mend(Box<Mending>),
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

pub enum Answer {
    Dismiss,
    Request(Request),
    Folder(Purpose, PathBuf),
    Errand(Order),
    SaveThen(Departure),
    Leave(Departure),
    Delete(Vec<Address>),
    Open(Box<Dialog>),
    /// The side to keep of each clash.
    Settle(Box<Clashes>, Vec<Side>),
    Mend(Box<Mending>),
    Recover,
    DiscardRecovered,
    SaveElsewhere,
    /// With what a report or an import offers.
    GoAhead,
}

impl Dialog {
    pub fn show(&mut self, ctx: &Context, session: &Session) -> Option<Answer> {
        let id = Id::new(("dialog", std::mem::discriminant(self)));
        let area = Modal::default_area(id)
            .anchor(Align2::CENTER_TOP, [0.0, ctx.content_rect().height() * 0.14]);
        let frame = Frame::popup(&ctx.global_style()).inner_margin(1.5 * size::PADDING);
        let modal = Modal::new(id)
            .area(area)
            .frame(frame)
            .backdrop_color(theme::colours(ctx).shadow)
            .show(ctx, |ui| {
                let is_wide = matches!(self, Self::Clash(_) | Self::Mend(_) | Self::Import(_));
                let width = if is_wide { size::WIDE_DIALOG } else { size::DIALOG };
                ui.set_width(width.min(ctx.content_rect().width() * 0.9));
                ui.spacing_mut().item_spacing.y = size::PADDING - 2.0;
                self.contents(ui, session)
            });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then_some(Answer::Dismiss))
    }

    fn contents(&mut self, ui: &mut Ui, session: &Session) -> Option<Answer> {
        let project = session.project();
        let mut page = |title: &str, contents: &dyn Fn(&mut Ui)| {
            ui.heading(title);
            contents(ui);
            buttons(ui, [("Close", Answer::Dismiss)])
        };
        match self {
            Self::About => page("greenroom", &about),
            Self::Failure { title, reason } => page(title, &|ui| _ = ui.label(reason.as_str())),
            Self::Errand(prompt) => prompt.show(ui, project),
            Self::NewId(prompt) => prompt.show(ui, project),
            Self::TakeName(prompt) => prompt.show(ui, project),
            Self::Report(report) => report.show(ui),
            Self::Import(preview) => preview.show(ui, session),
            Self::Palette(palette) => palette.show(ui).map(Answer::Request),
            Self::Folder(prompt) => {
                let (title, _, verb) = prompt.wording();
                ui.heading(title);
                let is_entered = prompt.show(ui);
                let go = || Answer::Folder(prompt.purpose, prompt.path());
                buttons(ui, [(verb, go()), ("Cancel", Answer::Dismiss)]).or(is_entered.then(go))
            }
            Self::Unsaved(departure) => {
                ui.heading("Save your changes?");
                list(
                    ui,
                    session.history.unsaved().iter().map(|path| match project.file(path) {
                        Some(file) => format!("{} ({path})", file.name()),
                        None => format!("{path} is deleted"),
                    }),
                );
                let (save, leave) =
                    (Answer::SaveThen(departure.clone()), Answer::Leave(departure.clone()));
                buttons(ui, [("Save", save), ("Discard them", leave), ("Cancel", Answer::Dismiss)])
            }
            Self::InUse(items) => {
                let uses = compose::lasting_uses(project, items);
                ui.heading(format!("{}?", compose::step_name("Delete", project, items)));
                let is_role = |item| compose::kind_at(project, item) == Some(Kind::Role);
                let outcome = if items.iter().any(is_role) {
                    "A role takes its cards with it; any other use becomes a problem."
                } else {
                    "Each use becomes a problem."
                };
                let places = wording::counted(uses.len(), "place");
                ui.label(format!("It is used in {places}. {outcome}"));
                list(ui, uses.iter().map(|address| wording::whereabouts(project, address)));
                buttons(
                    ui,
                    [("Delete anyway", Answer::Delete(items.clone())), ("Cancel", Answer::Dismiss)],
                )
            }
            Self::NotSaved(reasons) => {
                ui.heading("Not everything was saved");
                list(ui, reasons.iter().cloned());
                ui.label("Those files are as they were, and your changes are still here.");
                buttons(
                    ui,
                    [("Keep editing", Answer::Dismiss), ("Save a copy…", Answer::SaveElsewhere)],
                )
            }
            Self::Clash(prompt) => prompt.show(ui, session),
            Self::Mend(mending) => mending.show(ui, session),
            Self::Recovery => offer_recovery(ui, session),
        }
    }
}

fn about(ui: &mut Ui) {
    ui.label(format!("Version {}. {}.", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION")));
    ui.weak(format!("Licence: {}.", env!("CARGO_PKG_LICENSE")));
    ui.weak("Its fonts are Inter (SIL Open Font License 1.1), Hack (MIT), and egui's fallbacks (Ubuntu Font Licence, OFL and MIT). Its icons are Phosphor (MIT).");
}

fn offer_recovery(ui: &mut Ui, session: &Session) -> Option<Answer> {
    let Some(offer) = session.offer() else { return Some(Answer::Dismiss) };
    ui.heading("Recover unsaved work?");
    ui.label(format!(
        "A window ended without saving these changes, made {}.",
        wording::ago(offer.age)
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
            ("Recover", Answer::Recover),
            ("Discard them", Answer::DiscardRecovered),
            ("Later", Answer::Dismiss),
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

/// The first is the one that most will want, and has the keyboard's focus if nothing else does.
/// One with no answer is disabled.
pub(super) fn buttons<'a>(
    ui: &mut Ui,
    answers: impl IntoIterator<Item = (&'a str, impl Into<Option<Answer>>)>,
) -> Option<Answer> {
    let colours = theme::colours(ui.ctx());
    ui.add_space(size::GAP);
    let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let mut chosen = None;
        for (position, (label, answer)) in answers.into_iter().enumerate() {
            let answer = answer.into();
            let button = match position {
                0 if answer.is_some() => {
                    Button::new(RichText::new(label).color(colours.on_accent)).fill(colours.accent)
                }
                _ => Button::new(label),
            };
            let response = ui
                .add_enabled(answer.is_some(), button.min_size(egui::vec2(76.0, size::ROW + 4.0)));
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
