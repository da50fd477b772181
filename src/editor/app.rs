//! The editor as a whole. It runs each frame, and carries out commands, requests and the answers to
//! dialogs.

mod answers;
mod closing;
mod commands;
mod dropping;
mod exchange;
mod filming;
mod keys;
mod projects;
mod requests;
mod saving;
mod shipping;
mod sound;
mod transfers;

use std::collections::VecDeque;
use std::path::Path;

use egui::{CentralPanel, Context, Event, Frame, Margin, Panel, Theme, Ui, ViewportCommand};
use greenroom_files::FolderError;
use greenroom_model::Project;

use crate::editor::font_fallback::FontFallback;
use crate::editor::notice::Notice;
use crate::editor::preferences::Preferences;
use crate::editor::session::Session;
use crate::editor::shell::dialog::{Dialog, DialogAnswer, LeaveTarget};
use crate::editor::shell::{banner, dock, status_bar, top_bar};
use crate::editor::state::request::Request;
use crate::editor::theme::{self, size};
use crate::editor::views::Views;
use crate::editor::widgets::focus;
use projects::{load, load_demo};

/// The editor of one window.
pub struct Editor {
    session: Session,
    views: Views,
    preferences: Preferences,
    dialog: Option<Dialog>,
    /// Where the user was going when saving had to ask a question.
    after_saving: Option<LeaveTarget>,
    saving: saving::SavingState,
    closing: closing::Closing,
    /// Keys held back for the next frame, because an earlier key of their frame opens a field.
    typed_ahead: Vec<Event>,
    /// Files that were dropped on the window and wait to be imported.
    dropped: VecDeque<dropping::Dropped>,
    sound: sound::Sound,
    font_fallback: FontFallback,
    has_theme: bool,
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
            views: Views::default(),
            preferences,
            dialog: None,
            after_saving: None,
            saving: saving::SavingState::default(),
            closing: closing::Closing::default(),
            typed_ahead: Vec::new(),
            dropped: VecDeque::new(),
            sound: sound::Sound::default(),
            font_fallback: FontFallback::default(),
            has_theme: false,
            title: String::new(),
        }
    }

    /// Chooses what new ids end with. The default is a random suffix.
    pub fn set_id_suffixes(&mut self, id_suffixes: greenroom_ops::IdSuffixes) {
        self.session.id_suffixes = id_suffixes;
    }

    pub fn project(&self) -> &Project {
        self.session.project()
    }

    pub fn run(&self) -> Option<&greenroom_rehearsal::Run> {
        self.session.transport.playback.as_ref().map(|playback| playback.run())
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        if !std::mem::replace(&mut self.has_theme, true) {
            // The fonts are there from the next frame on.
            theme::install(&ctx);
            self.closing.window = Some(ctx.clone());
            ctx.options_mut(|options| options.zoom_with_keyboard = false);
            self.apply_preferences(&ctx);
            return ctx.request_repaint();
        }
        self.font_fallback.update(&ctx, self.session.project());
        let commands = self.read_keys(&ctx);
        self.session.cutscenes.picture = self.preferences.picture;
        self.session.begin_frame(&ctx);
        self.sync_with_disk(&ctx);
        let (mut requests, colours) = (Vec::new(), theme::colours(&ctx));
        let bar =
            |fill| Frame::NONE.fill(fill).inner_margin(Margin::symmetric(size::PADDING as i8, 0));
        let top = Panel::top("top").exact_size(size::TOP_BAR).frame(bar(colours.panel));
        let recent = top
            .show(ui, |ui| {
                top_bar::show(ui, &self.session, self.preferences.recent(), &mut requests)
            })
            .inner;
        let bottom = Panel::bottom("status").exact_size(size::STATUS_BAR).frame(bar(colours.well));
        bottom.show(ui, |ui| status_bar::show(ui, &self.session, &mut requests));
        let opened = banner::show(ui, &self.session, &mut requests);
        CentralPanel::no_frame().show(ui, |ui| self.show_dock(ui, &mut requests));
        let answer = self.dialog.as_mut().and_then(|dialog| dialog.show(&ctx, &self.session));
        focus::ring(&ctx);
        let answer = answer.or(opened.map(|dialog| DialogAnswer::Open(dialog.into())));
        // Keys come last, so that what was being typed is in the project before it is saved or
        // played.
        requests.extend(commands);
        if !requests.is_empty() || answer.is_some() {
            ctx.request_repaint();
        }
        if let Some(answer) = answer {
            self.handle_answer(&ctx, answer);
        }
        for request in requests {
            self.handle(&ctx, request);
        }
        if let Some(path) = recent {
            self.ask_to_leave(&ctx, LeaveTarget::Open(path));
        }
        self.take_dropped_files(&ctx);
        self.update_sound(&ctx);
        self.session.end_frame(&ctx);
        self.update_title(&ctx);
        focus::release_if_gone(&ctx);
    }

    fn show_dock(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        if self.session.transport.take_control_restart() {
            self.views.on_maps.reset_player_control();
        }
        let (ctx, author) = (ui.ctx().clone(), &self.preferences.author);
        self.session.with_panel_context(&ctx, author, requests, |tabs, pane_focus, panel| {
            dock::show(ui, tabs, pane_focus, &mut self.views, panel)
        });
    }

    fn change_preferences(&mut self, ctx: &Context, change: impl FnOnce(&mut Preferences)) {
        change(&mut self.preferences);
        self.preferences.store();
        self.apply_preferences(ctx);
    }

    fn apply_preferences(&self, ctx: &Context) {
        ctx.set_theme(if self.preferences.light { Theme::Light } else { Theme::Dark });
        ctx.set_zoom_factor(self.preferences.scale());
        self.preferences.time_unit.install(ctx);
    }

    fn update_title(&mut self, ctx: &Context) {
        let name = self.project().manifest().map_or("", |manifest| &manifest.name);
        let title = format!(
            "{}{name} – greenroom",
            if self.session.store.history.unsaved().is_empty() { "" } else { "• " }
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
        self.handle_close_while_hidden(ctx);
    }

    fn on_exit(
        &mut self,
        #[cfg(not(any(windows, target_os = "macos")))] _: Option<&eframe::glow::Context>,
    ) {
        self.autosave_on_exit();
    }
}
