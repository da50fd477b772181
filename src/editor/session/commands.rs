//! The commands of the menus that concern the open project.

use egui::Context;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind, FilePath, Kind};
use greenroom_rehearsal::Breakpoint;

use super::{Notice, Session};
use crate::editor::command::Command;
use crate::editor::dock::Pane;
use crate::editor::playback::Source;
use crate::editor::selection::Selection;
use crate::editor::view::{Attention, Change, Request, Work};
use crate::editor::widgets::focus;
use crate::editor::{compose, manual};

impl Session {
    pub fn can(&self, command: Command) -> bool {
        let items = self.selection.items();
        match command {
            Command::Undo => self.history.undo_name().is_some(),
            Command::Redo => self.history.redo_name().is_some(),
            Command::Stop => {
                self.playback.is_some()
                    || self.journey.is_some()
                    || self.projector().is_some_and(|own| own.playhead() > 0.0)
            }
            Command::StepBack => self.playback.is_some() || self.projector().is_some(),
            Command::SaveTake => self.playback.is_some(),
            Command::CloseView => self.pane_at_hand().is_some_and(|pane| pane.is_closable()),
            Command::PlayFromHere => self.selected(&[Kind::Phase]).is_some(),
            Command::Breakpoint => self.selected(&[Kind::Phase, Kind::Action]).is_some(),
            Command::ChangeId => self
                .selection
                .subject()
                .is_some_and(|item| compose::can_change_id(self.project(), &item)),
            Command::Split | Command::LoopIn | Command::LoopOut => self.projector().is_some(),
            Command::ClearLoop => self.projector().is_some_and(|own| own.looped.is_some()),
            Command::ShowViewer | Command::ExportCutscene => self.booth.at_hand().is_some(),
            Command::Copy | Command::Cut => items.iter().any(|item| item.path.item.is_some()),
            Command::Duplicate => items.last().is_some_and(compose::can_duplicate),
            Command::Delete => items.last().is_some_and(compose::can_delete),
            Command::Rename => self
                .selection
                .subject()
                .is_some_and(|item| compose::can_rename(self.project(), &item)),
            Command::FindUses => self.selection.subject().is_some(),
            _ => true,
        }
    }

    pub(super) fn obey(&mut self, ctx: &Context, command: Command) -> Option<Request> {
        let items = self.selection.items().to_vec();
        self.spell += 1;
        match command {
            _ if !self.can(command) => {}
            _ if self.project_by(command) => {}
            Command::Undo | Command::Redo => self.travel(command == Command::Undo),
            Command::Copy | Command::Cut => {
                let take = if command == Command::Cut { compose::cut } else { compose::copy };
                let text = take(self.project(), &items);
                let file = items.first().and_then(|item| self.project().file(&item.file));
                self.copied = file.map(|file| (text.clone(), file.clone()));
                ctx.copy_text(text);
                if command == Command::Copy {
                    return None;
                } else if !compose::lasting_uses(self.project(), &items).is_empty() {
                    return Some(Request::Delete(items));
                }
                let name = compose::step_name("Cut", self.project(), &items);
                self.attempt(self.deletion(&items).map(|change| Change { name, ..change }));
            }
            Command::Paste => ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Command::Duplicate => {
                let copied = compose::duplicate(self.project(), &items);
                self.attempt(copied.and_then(|change| self.landed(change, &items)))
            }
            Command::Delete => return self.handle(ctx, Request::Delete(items)),
            Command::SelectAll => self.select_all(),
            Command::Rename => self.attend(Pane::Inspector, Attention::Rename),
            Command::Frame => self.attention = Some(Attention::Frame),
            Command::FindUses => {
                self.panels.uses_of = self.selection.subject();
                self.dock.show(Pane::Uses);
            }
            Command::NewScene => self.attend(Pane::Project, Attention::Create(FileKind::Scene)),
            Command::NewCutscene => {
                self.attend(Pane::Project, Attention::Create(FileKind::Cutscene))
            }
            Command::ShowViewer => self.enter(ctx, Pane::Viewer),
            Command::NewMap => self.attend(Pane::Project, Attention::Create(FileKind::Map)),
            Command::NewQuest => self.attend(Pane::Project, Attention::Create(FileKind::Quest)),
            Command::NewCharacter => {
                self.attend(Pane::Project, Attention::Create(FileKind::Character))
            }
            Command::ProjectSettings => self.reveal(&Address::root(&FilePath::project())),
            Command::Search => self.attend(Pane::Search, Attention::Search),
            Command::ShowScript => self.attend(Pane::Script, Attention::Script),
            Command::ShowInspector => self.enter(ctx, Pane::Inspector),
            Command::NextView | Command::PreviousView => {
                let by = if command == Command::NextView { 1 } else { -1 };
                self.enter(ctx, self.dock.neighbour(self.pane_at_hand().as_ref(), by)?);
            }
            Command::ShowLines => self.enter(ctx, Pane::Lines),
            Command::ShowTranscript => self.enter(ctx, Pane::Transcript),
            Command::ShowProblems => self.enter(ctx, Pane::Problems),
            Command::ShowVariables => self.enter(ctx, Pane::Variables),
            Command::ShowConsole => self.attend(Pane::Console, Attention::Console),
            Command::ResetLayout => self.dock.reset(),
            Command::ShowDay => self.enter(ctx, Pane::Day),
            Command::ShowStory => self.enter(ctx, Pane::Story),
            Command::ShowSettings => self.enter(ctx, Pane::Settings),
            Command::Help => match self.pane_at_hand() {
                Some(Pane::Help) => {}
                pane => self.look_up(pane.unwrap_or(Pane::Help).help()),
            },
            Command::ViewAlone => {
                self.dock.toggle_alone(&self.pane_at_hand().unwrap_or(Pane::NoScene))
            }
            Command::CloseView => {
                let closing = self.pane_at_hand();
                self.dock.close(|pane| Some(pane) == closing.as_ref());
            }
            Command::ShowManual => self.look_up(manual::CONTENTS),
            Command::ShowKeys => self.look_up("keys.md"),
            Command::ShowLanguage => self.look_up("language.md"),
            Command::ShowWelcome => self.enter(ctx, Pane::Welcome),
            Command::EnlargeMap => {
                self.dock.enlarge_map(!self.dock.is_map_enlarged());
                self.forget_what_is_gone();
            }
            Command::PlayOrPause => self.play_or_pause(),
            Command::Step => self.step(),
            Command::StepBack => self.seek(|now| now - Ticks::ONE),
            Command::Stop => self.stop(),
            Command::PlayFromHere => self.play_from_here(ctx),
            Command::Breakpoint => {
                if let Some(item) = self.selected(&[Kind::Phase, Kind::Action]) {
                    self.toggle_breakpoint(Breakpoint::Item(item));
                }
            }
            Command::Rehearse => self.begin(ctx, Work::Rehearsal(self.config().into())),
            Command::ShowChanges => self.enter(ctx, Pane::Changes),
            Command::ShowRehearsal => self.enter(ctx, Pane::Rehearsal),
            Command::PlayWorld => self.play(Source::World),
            Command::BeThePlayer => {
                // An empty cell would take W, A, S and D for the start of a line.
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.be_the_player();
            }
            _ => return Some(Request::Command(command)),
        }
        None
    }

    fn pane_at_hand(&self) -> Option<Pane> {
        let panes =
            [self.panels.visits.last_used.clone(), self.selection.file().cloned().map(Pane::File)];
        panes.into_iter().flatten().find(|pane| self.dock.is_in_front(pane))
    }

    fn look_up(&mut self, link: &str) {
        self.panels.help.follow(link);
        self.turn_to(Pane::Help);
    }

    fn turn_to(&mut self, pane: Pane) {
        self.dock.show(pane.clone());
        self.panels.visits.last_used = Some(pane);
    }

    /// Whoever asks for a view by keys goes on there.
    fn enter(&mut self, ctx: &Context, pane: Pane) {
        self.panels.visits.entering = focus::is_on_keys(ctx).then(|| pane.clone());
        self.turn_to(pane);
    }

    pub(super) fn attend(&mut self, pane: Pane, attention: Attention) {
        self.turn_to(pane);
        self.attention = Some(attention);
    }

    fn travel(&mut self, back: bool) {
        let (verb, name) = if back {
            ("Undone", self.history.undo_name())
        } else {
            ("Redone", self.history.redo_name())
        };
        self.notice = name.map(|name| Notice::Done(format!("{verb}: {name}")));
        let before = self.project().clone();
        if let Some(subject) = if back { self.history.undo() } else { self.history.redo() } {
            // A file whose id was changed is shown under the one that it has now.
            let is_back = |file: &&FilePath| {
                before.file(file).is_none() && file.kind() == subject.file.kind()
            };
            let renamed =
                self.project().files().map(|file| file.path()).find(is_back).map(Address::root);
            let is_gone = self.project().file(&subject.file).is_none();
            self.reveal(&renamed.filter(|_| is_gone).unwrap_or(subject));
        }
        self.forget_what_is_gone();
    }

    fn select_all(&mut self) {
        let Some(file) = self.selection.file().and_then(|file| self.project().file(file)) else {
            return;
        };
        let kinds = [
            Kind::Action,
            Kind::Step,
            Kind::Actor,
            Kind::Marker,
            Kind::Door,
            Kind::Light,
            Kind::Wall,
            Kind::Water,
            Kind::Region,
        ];
        let items = kinds
            .into_iter()
            .flat_map(|kind| file.item_ids(kind))
            .map(|id| Address::item(file.path(), id));
        self.selection = Selection::nothing_in(file.path()).with(items.collect());
    }
}
