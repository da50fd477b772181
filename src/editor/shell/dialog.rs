//! Questions that must be answered before anything else goes on.

use std::path::PathBuf;

use egui::{Align, Align2, Button, Context, Frame, Id, Layout, Modal, RichText, Ui};
use greenroom_model::{Address, FilePath};

use super::{FolderPrompt, Palette, Purpose, help};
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
    Unsaved(Departure),
    /// Something that is to be deleted is in use.
    InUse(Vec<Address>),
    /// Why files were not saved, and those of them that another program has changed.
    NotSaved {
        reasons: Vec<String>,
        changed: Vec<FilePath>,
    },
    Failure {
        title: &'static str,
        reason: String,
    },
    Keys,
    Language,
    About,
}

pub enum Answer {
    Dismiss,
    Request(Request),
    Folder(Purpose, PathBuf),
    SaveThen(Departure),
    Leave(Departure),
    Delete(Vec<Address>),
    Overwrite(Vec<FilePath>),
    SaveElsewhere,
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
                ui.set_width(size::DIALOG.min(ctx.content_rect().width() * 0.9));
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
            Self::Keys => page("Keys and gestures", &help::keys),
            Self::Language => page("Questions and commands", &help::language),
            Self::About => page("greenroom", &help::about),
            Self::Failure { title, reason } => page(title, &|ui| _ = ui.label(reason.as_str())),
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
                ui.label(format!("It is used in {}. A role takes its cards with it; any other use becomes a problem.", wording::counted(uses.len(), "place")));
                list(ui, uses.iter().map(|address| wording::whereabouts(project, address)));
                buttons(
                    ui,
                    [("Delete anyway", Answer::Delete(items.clone())), ("Cancel", Answer::Dismiss)],
                )
            }
            Self::NotSaved { reasons, changed } => {
                ui.heading("Not everything was saved");
                list(ui, reasons.iter().cloned());
                ui.label("The files on disk are as they were, and your changes are still here.");
                let overwrite = (!changed.is_empty())
                    .then(|| ("Save mine over theirs", Answer::Overwrite(changed.clone())));
                buttons(
                    ui,
                    [("Keep editing", Answer::Dismiss), ("Save a copy…", Answer::SaveElsewhere)]
                        .into_iter()
                        .chain(overwrite),
                )
            }
        }
    }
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
fn buttons<'a>(
    ui: &mut Ui,
    answers: impl IntoIterator<Item = (&'a str, Answer)>,
) -> Option<Answer> {
    let colours = theme::colours(ui.ctx());
    ui.add_space(size::GAP);
    let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let mut chosen = None;
        for (position, (label, answer)) in answers.into_iter().enumerate() {
            let button = match position {
                0 => {
                    Button::new(RichText::new(label).color(colours.on_accent)).fill(colours.accent)
                }
                _ => Button::new(label),
            };
            let response = ui.add(button.min_size(egui::vec2(76.0, size::ROW + 4.0)));
            if position == 0
                && !ui.is_sizing_pass()
                && ui.memory(|memory| memory.focused().is_none())
            {
                response.request_focus();
            }
            chosen = chosen.or(response.clicked().then_some(answer));
        }
        chosen
    });
    row.inner
}
