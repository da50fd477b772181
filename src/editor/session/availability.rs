//! The commands that can be given at the moment.

use greenroom_model::Kind;
use greenroom_ops as ops;

use super::Session;
use crate::editor::command::Command;
use crate::editor::pane::Pane;

impl Session {
    /// Whether a command has something to work on. Menus grey out the others.
    pub fn is_enabled(&self, command: Command) -> bool {
        let items = self.workspace.selection.items();
        match command {
            Command::Undo => self.store.history.undo_name().is_some(),
            Command::Redo => self.store.history.redo_name().is_some(),
            Command::Stop => {
                self.transport.playback.is_some()
                    || self.transport.seek_job.is_some()
                    || self.cutscene_player().is_some_and(|own| own.playhead() > 0.0)
                    || self.cutscenes.watched.is_some()
            }
            Command::StepBack => {
                self.transport.playback.is_some() || self.cutscene_player().is_some()
            }
            Command::SaveTake | Command::SavePath => self.transport.playback.is_some(),
            Command::SkipLine => {
                self.transport.playback.as_ref().is_some_and(|run| run.current_line().is_some())
            }
            Command::PreviousChoice => {
                self.transport.playback.as_ref().is_some_and(|run| run.previous_choice().is_some())
            }
            Command::CloseView => {
                self.workspace.current_pane().is_some_and(|pane| pane.is_closable())
            }
            Command::PlayFromHere => self.place_to_play_from().is_some(),
            Command::FindRoutes => {
                self.workspace.selected(self.project(), &[Kind::Marker]).is_some()
            }
            Command::Breakpoint => {
                self.workspace.selected(self.project(), &[Kind::Phase, Kind::Action]).is_some()
            }
            Command::ChangeId => self
                .workspace
                .selection
                .subject()
                .is_some_and(|item| ops::can_change_id(self.project(), &item)),
            Command::MakeFirstCut | Command::WatchFirstCut => {
                self.workspace.current_scene().is_some()
            }
            Command::Split | Command::LoopIn | Command::LoopOut | Command::ExportCutscene
                if self.cutscenes.watched.is_some() =>
            {
                false
            }
            Command::Split | Command::LoopIn | Command::LoopOut => self.cutscene_player().is_some(),
            Command::ClearLoop => self.cutscene_player().is_some_and(|own| own.looped.is_some()),
            Command::Show(Pane::Viewer) | Command::ExportCutscene => {
                self.cutscenes.current().is_some()
            }
            Command::ExportVideo | Command::ExportStoryboard | Command::ExportStill => {
                self.subject_to_film().is_some()
            }
            Command::Copy | Command::Cut => items.iter().any(|item| item.path.item.is_some()),
            Command::Duplicate => items.last().is_some_and(ops::can_duplicate),
            Command::Delete => items.last().is_some_and(ops::can_delete),
            Command::Rename => self
                .workspace
                .selection
                .subject()
                .is_some_and(|item| ops::can_rename(self.project(), &item)),
            Command::FindUses => self.workspace.selection.subject().is_some(),
            Command::AddVariable => self.missing_variable().is_some(),
            Command::Show(_)
            | Command::NewProject
            | Command::OpenProject
            | Command::OpenDemo
            | Command::NewScene
            | Command::NewCutscene
            | Command::NewMap
            | Command::NewQuest
            | Command::NewCharacter
            | Command::Save
            | Command::SaveAs
            | Command::ProjectSettings
            | Command::GameFunctions
            | Command::Import(_)
            | Command::CheckCutscene
            | Command::ExportLines
            | Command::ImportLines
            | Command::ExportScreenplay
            | Command::AttachRecordings
            | Command::ExportCompact
            | Command::Quit
            | Command::Paste
            | Command::SelectAll
            | Command::Search
            | Command::GoToAnything
            | Command::ListAll
            | Command::Frame
            | Command::NextView
            | Command::PreviousView
            | Command::ShowScript
            | Command::ShowConsole
            | Command::ViewAlone
            | Command::EnlargeMap
            | Command::ResetLayout
            | Command::SwitchTheme
            | Command::Larger
            | Command::Smaller
            | Command::NormalSize
            | Command::PlayOrPause
            | Command::StepForward
            | Command::Rehearse
            | Command::PlayWorld
            | Command::BeThePlayer
            | Command::Help
            | Command::ShowManual
            | Command::ShowKeys
            | Command::ShowLanguage
            | Command::About => true,
        }
    }
}
