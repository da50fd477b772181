//! Carries out each command of the menus.

use egui::{Context, ViewportCommand};
use greenroom_model::{Address, FileKind, FilePath};
use greenroom_ops as ops;

use super::Editor;
use crate::editor::command::Command;
use crate::editor::manual;
use crate::editor::pane::Pane;
use crate::editor::session::Session;
use crate::editor::shell::dialog::{Dialog, LeaveTarget};
use crate::editor::shell::{IdPrompt, Palette, PathPurpose, TakePrompt, Transfer};
use crate::editor::state::cutscene_player::CutscenePlayer;
use crate::editor::state::playback::RunSource;
use crate::editor::state::request::FocusRequest;
use crate::film::Product;

impl Editor {
    pub(super) fn execute(&mut self, ctx: &Context, command: Command) {
        if command == Command::Undo && self.reopen_cancelled_fix() {
            return;
        }
        self.session.gestures.end_gesture();
        if !self.session.is_enabled(command) {
            return;
        }
        let (session, scale) = (&mut self.session, self.preferences.scale());
        match command {
            Command::Show(pane) => session.workspace.enter(ctx, pane.clone()),

            Command::NewProject => self.ask_to_leave(ctx, LeaveTarget::Prompt(PathPurpose::New)),
            Command::OpenProject => self.ask_to_leave(ctx, LeaveTarget::Prompt(PathPurpose::Open)),
            Command::OpenDemo => self.ask_to_leave(ctx, LeaveTarget::Demo),
            Command::NewScene => ask_for_new_file(session, FileKind::Scene),
            Command::NewCutscene => ask_for_new_file(session, FileKind::Cutscene),
            Command::NewMap => ask_for_new_file(session, FileKind::Map),
            Command::NewQuest => ask_for_new_file(session, FileKind::Quest),
            Command::NewCharacter => ask_for_new_file(session, FileKind::Character),
            Command::Save => self.save(ctx),
            Command::SaveAs => self.prompt(PathPurpose::SaveAs),
            Command::ProjectSettings => session.reveal(&Address::root(&FilePath::project())),
            Command::GameFunctions => {
                session.reveal(&Address::root(&FilePath::project()));
                session.workspace.enter(ctx, Pane::Inspector);
            }
            Command::Import(format) => self.prompt(PathPurpose::Import(format)),
            Command::CheckCutscene => self.prompt(PathPurpose::Check),
            Command::ExportCompact => self.begin_compact_export(),
            Command::ExportCutscene => self.begin_export(),
            Command::ExportVideo => self.open_film_prompt(Product::Video),
            Command::ExportStoryboard => self.open_film_prompt(Product::Storyboard),
            Command::ExportStill => {
                let playhead = session.cutscene_player().map(|player| player.tick());
                self.open_film_prompt(Product::Still(playhead.unwrap_or_default()))
            }
            Command::ExportLines => self.open_transfer_prompt(Transfer::ExportLines),
            Command::ImportLines => self.open_transfer_prompt(Transfer::ImportLines),
            Command::ExportScreenplay => self.open_transfer_prompt(Transfer::ExportScreenplay),
            Command::AttachRecordings => self.open_transfer_prompt(Transfer::AttachRecordings),
            Command::Quit => self.ask_to_leave(ctx, LeaveTarget::Quit),

            Command::Undo => session.undo(),
            Command::Redo => session.redo(),
            Command::Cut => self.cut(ctx),
            Command::Copy => session.copy(ctx),
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Duplicate => session.duplicate(),
            Command::Delete => self.delete(self.session.workspace.selection.items().to_vec()),
            Command::Split => session.split_clips(),
            Command::SelectAll => session.workspace.select_all(session.store.project()),
            Command::Rename => {
                session.workspace.activate_with(Pane::Inspector, FocusRequest::Rename)
            }
            Command::ChangeId => {
                let item = session.workspace.selection.subject();
                self.dialog =
                    item.and_then(|item| IdPrompt::new(self.project(), item)).map(Dialog::NewId);
            }
            Command::FindUses => {
                self.views.uses_of = session.workspace.selection.subject();
                session.workspace.dock.show(Pane::Uses);
            }
            Command::Search => session.workspace.activate_with(Pane::Search, FocusRequest::Search),
            Command::AddVariable => session.add_missing_variable(),

            Command::GoToAnything => {
                self.dialog = Some(Dialog::Palette(Palette::of_things(session.project())))
            }
            Command::ListAll => {
                self.dialog = Some(Dialog::Palette(Palette::of_commands(session, ctx)))
            }
            Command::Frame => session.workspace.focus_request = Some(FocusRequest::Frame),
            Command::NextView => session.workspace.cycle_panes(ctx, 1),
            Command::PreviousView => session.workspace.cycle_panes(ctx, -1),
            Command::ShowScript => {
                session.workspace.activate_with(Pane::Script, FocusRequest::Script)
            }
            Command::ShowConsole => {
                session.workspace.activate_with(Pane::Console, FocusRequest::Console)
            }
            Command::CloseView => session.workspace.close_current_pane(),
            Command::ViewAlone => session.workspace.toggle_current_pane_alone(),
            Command::EnlargeMap => session.toggle_enlarged_map(),
            Command::ResetLayout => session.workspace.dock.reset(),
            Command::SwitchTheme => {
                self.change_preferences(ctx, |preferences| preferences.light ^= true)
            }
            Command::Larger => {
                self.change_preferences(ctx, |preferences| preferences.set_scale(scale + 0.1))
            }
            Command::Smaller => {
                self.change_preferences(ctx, |preferences| preferences.set_scale(scale - 0.1))
            }
            Command::NormalSize => {
                self.change_preferences(ctx, |preferences| preferences.set_scale(1.0))
            }

            Command::PlayOrPause => session.play_or_pause(),
            Command::Stop => session.stop(),
            Command::StepBack => session.step_back(),
            Command::StepForward => session.step_forward(),
            Command::PlayFromHere => {
                // A text would take the number keys that pick options.
                ctx.memory_mut(|memory| memory.stop_text_input());
                session.play_from_selection(ctx);
            }
            Command::SkipLine => session.skip_line(),
            Command::PreviousChoice => session.go_to_previous_choice(),
            Command::SavePath => session.save_path(),
            Command::Breakpoint => session.toggle_breakpoint_at_selection(),
            Command::SaveTake => {
                self.dialog =
                    session.transport.begin_take().map(TakePrompt::new).map(Dialog::TakeName)
            }
            Command::FindRoutes => session.find_routes_to_selection(ctx),
            Command::Rehearse => session.rehearse(ctx),
            Command::MakeFirstCut => session.make_first_cut(ctx),
            Command::WatchFirstCut => session.watch_first_cut(),
            Command::LoopIn => session.set_loop(CutscenePlayer::loop_from_playhead),
            Command::LoopOut => session.set_loop(CutscenePlayer::loop_to_playhead),
            Command::ClearLoop => session.set_loop(|_, _| None),
            Command::PlayWorld => session.play(RunSource::World),
            Command::BeThePlayer => {
                // An empty cell would take W, A, S and D for the start of a line.
                ctx.memory_mut(|memory| memory.stop_text_input());
                session.toggle_player_control();
            }

            Command::Help => match session.workspace.current_pane() {
                Some(Pane::Help) => {}
                pane => self.open_manual(pane.unwrap_or(Pane::Help).help()),
            },
            Command::ShowManual => self.open_manual(manual::CONTENTS),
            Command::ShowKeys => self.open_manual("keys.md"),
            Command::ShowLanguage => self.open_manual("language.md"),
            Command::About => self.dialog = Some(Dialog::About),
        }
    }

    /// Deletes items, or first asks the user if something uses them.
    pub(super) fn delete(&mut self, items: Vec<Address>) {
        if ops::uses_broken_by_deleting(self.project(), &items).is_empty() {
            self.session.delete(&items);
        } else {
            self.dialog = Some(Dialog::InUse(items));
        }
    }

    fn cut(&mut self, ctx: &Context) {
        let items = self.session.workspace.selection.items().to_vec();
        self.session.begin_cut(ctx);
        if ops::uses_broken_by_deleting(self.project(), &items).is_empty() {
            self.session.finish_cut(&items);
        } else {
            self.dialog = Some(Dialog::InUse(items));
        }
    }

    fn open_manual(&mut self, link: &str) {
        self.views.help.follow(link);
        self.session.workspace.activate(Pane::Help);
    }
}

fn ask_for_new_file(session: &mut Session, kind: FileKind) {
    session.workspace.activate_with(Pane::Project, FocusRequest::Create(kind));
}
