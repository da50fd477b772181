//! The editor as a whole: one session, and what it takes to open, save and leave it.

mod closing;
mod errands;
mod exchange;
mod keys;
mod listening;
mod projects;
mod saving;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use egui::{CentralPanel, Context, Event, Frame, Margin, Panel, Theme, Ui, ViewportCommand};
use greenroom_files::{Folder, FolderError};
use greenroom_model::Project;

use super::Preferences;
use super::command::Command;
use super::fallback::Fallback;
use super::importing::Format;
use super::session::{Notice, Session};
use super::shell::dialog::{Answer, Departure, Dialog};
use super::shell::{
    Errand, ErrandPrompt, FolderPrompt, IdPrompt, Palette, Purpose, Report, TakePrompt, banner,
    status_bar, top_bar,
};
use super::theme::{self, size};
use super::view::Request;
use super::widgets::{self, focus};
use crate::starter;
use projects::{load, load_demo};

pub struct Editor {
    session: Session,
    preferences: Preferences,
    dialog: Option<Dialog>,
    /// Where the user was going when saving stopped to ask something.
    after_saving: Option<Departure>,
    errands: saving::Errands,
    closing: closing::Closing,
    /// Keys that wait for the field that an earlier key of their frame opens.
    typed_ahead: Vec<Event>,
    /// What was dropped on the window to be imported, and has not been looked at.
    dropped: VecDeque<(Format, PathBuf)>,
    sound: listening::Sound,
    fallback: Fallback,
    is_dressed: bool,
    title: String,
}

impl Editor {
    /// Opens a project or one of its files.
    pub fn open(path: &Path, preferences: Preferences) -> Result<Self, FolderError> {
        let mut editor = Self::with_session(load(path)?, preferences);
        editor.remember_project();
        Ok(editor)
    }

    /// Opens the last project, or else the demo.
    pub fn resume(preferences: Preferences) -> Self {
        let Some(last) = preferences.recent().first().map(|path| load(path)) else {
            return Self::with_session(load_demo(&preferences), preferences);
        };
        let session = last.unwrap_or_else(|error| {
            let mut session = load_demo(&preferences);
            session.notice =
                Some(Notice::Refused(format!("The last project could not be opened: {error}")));
            session
        });
        Self::with_session(session, preferences)
    }

    fn with_session(session: Session, preferences: Preferences) -> Self {
        Self {
            session,
            preferences,
            dialog: None,
            after_saving: None,
            errands: saving::Errands::default(),
            closing: closing::Closing::default(),
            typed_ahead: Vec::new(),
            dropped: VecDeque::new(),
            sound: listening::Sound::default(),
            fallback: Fallback::default(),
            is_dressed: false,
            title: String::new(),
        }
    }

    pub fn project(&self) -> &Project {
        self.session.project()
    }

    pub fn run(&self) -> Option<&greenroom_rehearsal::Run> {
        self.session.playback.as_ref().map(|playback| playback.run())
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        if !std::mem::replace(&mut self.is_dressed, true) {
            // The fonts are there from the next frame on.
            theme::install(&ctx);
            self.closing.window = Some(ctx.clone());
            ctx.options_mut(|options| options.zoom_with_keyboard = false);
            self.apply_preferences(&ctx);
            return ctx.request_repaint();
        }
        self.fallback.update(&ctx, self.session.project());
        let commands = self.read_keys(&ctx);
        self.session.begin_frame(&ctx);
        self.attend_to_disk(&ctx);
        self.take_dropped_imports(&ctx);
        let (mut requests, colours) = (Vec::new(), theme::colours(&ctx));
        let bar =
            |fill| Frame::NONE.fill(fill).inner_margin(Margin::symmetric(size::PADDING as i8, 0));
        let top = Panel::top("top").exact_size(size::TOP_BAR).frame(bar(colours.panel));
        let recent = top
            .show(ui, |ui| {
                top_bar::show(ui, &mut self.session, self.preferences.recent(), &mut requests)
            })
            .inner;
        let bottom = Panel::bottom("status").exact_size(size::STATUS_BAR).frame(bar(colours.well));
        bottom.show(ui, |ui| status_bar::show(ui, &self.session, &mut requests));
        let opened = banner::show(ui, &mut self.session);
        CentralPanel::no_frame().show(ui, |ui| self.session.show_panels(ui, &mut requests));
        let answer = self.dialog.as_mut().and_then(|dialog| dialog.show(&ctx, &self.session));
        focus::ring(&ctx);
        let answer = answer.or(opened.map(|dialog| Answer::Open(dialog.into())));
        // Keys come last, so that what was being typed is in the project before it is saved or played.
        requests.extend(commands);
        if !requests.is_empty() || answer.is_some() {
            ctx.request_repaint();
        }
        if let Some(answer) = answer {
            self.take_answer(&ctx, answer);
        }
        for request in requests {
            self.handle(&ctx, request);
        }
        if let Some(path) = recent {
            self.ask_to_leave(&ctx, Departure::Open(path));
        }
        self.take_dropped_work(&ctx);
        self.keep_sounding(&ctx);
        self.session.keep_work_safe(&ctx);
        self.update_title(&ctx);
        focus::let_go_of_what_is_gone(&ctx);
        widgets::forget_old_widgets(&ctx);
    }

    fn handle(&mut self, ctx: &Context, request: Request) {
        if matches!(request, Request::Command(Command::Undo)) && self.undo_putting_aside() {
            return;
        }
        match self.session.handle(ctx, request) {
            Some(Request::Delete(items)) => self.dialog = Some(Dialog::InUse(items)),
            Some(Request::Command(command)) => self.obey(ctx, command),
            _ => {}
        }
    }

    fn obey(&mut self, ctx: &Context, command: Command) {
        let scale = self.preferences.scale();
        match command {
            Command::NewProject => self.ask_to_leave(ctx, Departure::Prompt(Purpose::New)),
            Command::OpenProject => self.ask_to_leave(ctx, Departure::Prompt(Purpose::Open)),
            Command::OpenDemo => self.ask_to_leave(ctx, Departure::Demo),
            Command::Quit => self.ask_to_leave(ctx, Departure::Quit),
            Command::Save => self.save(ctx),
            Command::SaveAs => self.prompt(Purpose::SaveAs),
            Command::ChangeId => {
                let item = self.session.selection.subject();
                self.dialog =
                    item.and_then(|item| IdPrompt::new(self.project(), item)).map(Dialog::NewId);
            }
            Command::SaveTake => {
                self.dialog = self.session.begin_take().map(TakePrompt::new).map(Dialog::TakeName);
            }
            Command::CheckCutscene => self.prompt(Purpose::Check),
            Command::ImportCutscene => self.prompt(Purpose::Import(Format::Cutscene)),
            Command::ImportSpriggit => self.prompt(Purpose::Import(Format::Spriggit)),
            Command::ImportTiled => self.prompt(Purpose::Import(Format::Tiled)),
            Command::ExportCutscene => self.begin_export(),
            Command::ExportLines => self.ask_about(Errand::ExportLines),
            Command::ImportLines => self.ask_about(Errand::ImportLines),
            Command::ExportScreenplay => self.ask_about(Errand::ExportScreenplay),
            Command::AttachRecordings => self.ask_about(Errand::AttachRecordings),
            Command::GoToAnything => {
                self.dialog = Some(Dialog::Palette(Palette::of_things(self.project())))
            }
            Command::ListAll => {
                self.dialog = Some(Dialog::Palette(Palette::of_commands(&self.session, ctx)))
            }
            Command::About => self.dialog = Some(Dialog::About),
            Command::SwitchTheme => self.prefer(ctx, |preferences| preferences.light ^= true),
            Command::Larger => self.prefer(ctx, |preferences| preferences.set_scale(scale + 0.1)),
            Command::Smaller => self.prefer(ctx, |preferences| preferences.set_scale(scale - 0.1)),
            Command::NormalSize => self.prefer(ctx, |preferences| preferences.set_scale(1.0)),
            // The session has carried out all others.
            _ => {}
        }
    }

    fn prefer(&mut self, ctx: &Context, change: impl FnOnce(&mut Preferences)) {
        change(&mut self.preferences);
        self.preferences.store();
        self.apply_preferences(ctx);
    }

    fn apply_preferences(&self, ctx: &Context) {
        ctx.set_theme(if self.preferences.light { Theme::Light } else { Theme::Dark });
        ctx.set_zoom_factor(self.preferences.scale());
    }

    fn take_answer(&mut self, ctx: &Context, answer: Answer) {
        let dialog = self.dialog.take();
        match answer {
            Answer::Dismiss => {
                self.stop_saving();
                if let Some(Dialog::Mend(mending)) = dialog {
                    self.put_aside(*mending);
                }
            }
            Answer::Open(dialog) => self.dialog = Some(self.resumed(*dialog)),
            Answer::Request(request) => self.handle(ctx, request),
            Answer::SaveThen(departure) => {
                self.after_saving = Some(departure);
                self.save(ctx);
            }
            Answer::Leave(departure) => self.leave(ctx, departure),
            Answer::Delete(items) => self.session.delete(&items),
            Answer::Settle(clashes, sides) => self.session.settle(&clashes, &sides),
            Answer::Mend(mending) => self.mend(*mending),
            Answer::Recover => self.errands.has_offered = !self.session.accept_offer(),
            Answer::DiscardRecovered => {
                self.session.decline_offer();
                self.errands.has_offered = false;
            }
            Answer::GoAhead => match dialog {
                Some(Dialog::Report(Report { offer: Some((_, offered)), .. })) => {
                    self.take_answer(ctx, *offered)
                }
                Some(Dialog::Import(preview)) => {
                    if let Some((step, plan)) = preview.outcome() {
                        self.session.import(step, plan);
                    }
                }
                _ => {}
            },
            Answer::SaveElsewhere => self.prompt(Purpose::SaveAs),
            Answer::Folder(purpose, path) => {
                if let Err(error) = self.use_folder(ctx, purpose, &path) {
                    self.complain(dialog, error.to_string());
                }
            }
            Answer::Errand(order) => {
                if let Err(error) = self.carry_out(order) {
                    self.complain(dialog, error.to_string());
                }
            }
        }
    }

    /// In the dialog that asked for a path, if one did, so that the user can mend it.
    fn complain(&mut self, mut dialog: Option<Dialog>, reason: String) {
        match &mut dialog {
            Some(
                Dialog::Folder(FolderPrompt { field, .. })
                | Dialog::Errand(ErrandPrompt { field, .. }),
            ) => {
                field.complaint = Some(reason);
            }
            _ => dialog = Some(Dialog::Failure { title: "That was not done", reason }),
        }
        self.dialog = dialog;
    }

    fn prompt(&mut self, purpose: Purpose) {
        let name = self
            .project()
            .manifest()
            .filter(|_| purpose == Purpose::SaveAs)
            .map_or("My game", |manifest| &manifest.name);
        let near = self.session.folder.as_ref().map(Folder::root);
        self.dialog = Some(Dialog::Folder(FolderPrompt::new(purpose, near, name)));
    }

    fn use_folder(
        &mut self,
        ctx: &Context,
        purpose: Purpose,
        path: &Path,
    ) -> Result<(), FolderError> {
        match purpose {
            Purpose::New => self.switch_to(load(starter::create(path)?.root())?),
            Purpose::Open => self.switch_to(load(path)?),
            Purpose::SaveAs => self.save_as(ctx, path)?,
            Purpose::Check => self.check_contract(path)?,
            Purpose::Import(format) => self.offer_import(format, path)?,
            Purpose::Export { replaces } => self.export(path, replaces)?,
        }
        Ok(())
    }

    fn update_title(&mut self, ctx: &Context) {
        let name = self.project().manifest().map_or("", |manifest| &manifest.name);
        let title = format!(
            "{}{name} – greenroom",
            if self.session.history.unsaved().is_empty() { "" } else { "• " }
        );
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.close_while_hidden(ctx);
    }

    fn on_exit(&mut self) {
        self.keep_work_for_next_time();
    }
}
