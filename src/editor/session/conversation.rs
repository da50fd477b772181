//! The player's part in a run: picking options, skipping lines, going back, and keeping the path.

use greenroom_model::FileKind;
use greenroom_ops::Selection;
use greenroom_rehearsal::{PlayerInput, RowKind};

use super::Session;
use crate::editor::notice::Notice;
use crate::editor::pane::Pane;

impl Session {
    /// Brings the Conversation view forward when a playing run comes to a choice.
    pub(super) fn announce_choice(&mut self) {
        let Some(playback) = &mut self.transport.playback else { return };
        if !playback.take_new_choice() {
            return;
        }
        // These views share their place with the Conversation at first, and would lose the focus.
        let neighbours = [Pane::Console, Pane::Variables, Pane::Transcript, Pane::Search];
        let typed_in = self.workspace.pane_focus.typed_in.as_ref();
        let would_cover_typing = typed_in.is_some_and(|(pane, _)| neighbours.contains(pane));
        let plays_on_the_map_alone =
            self.transport.is_player_controlled() && self.workspace.dock.has_view_alone();
        if !would_cover_typing && !plays_on_the_map_alone {
            self.workspace.dock.show(Pane::Conversation);
        }
    }

    /// When the conversation leaves the scene whose board is in sight, shows the next scene's.
    pub(super) fn follow_the_conversation(&mut self) {
        let Some(playback) = &self.transport.playback else { return };
        let mut rows = playback.rewindable().conversation().rows_until(playback.now()).iter().rev();
        let scene = rows.find_map(|row| {
            if let RowKind::SceneStarted { scene } = &row.kind { Some(scene) } else { None }
        });
        let Some(scene) = scene else { return };
        let before = self.transport.conversation_scene.replace(scene.clone());
        let has_left = |id: &str| playback.report(id).is_none_or(|it| !it.state().is_active());
        let Some(before) = before.filter(|before| before != scene && has_left(before)) else {
            return;
        };
        let path = |id| Some(self.project().file_with_id(FileKind::Scene, id)?.path().clone());
        let Some((before, scene)) = path(&before).zip(path(scene)) else { return };
        if self.workspace.dock.is_in_front(&Pane::File(before.clone()))
            && self.workspace.pane_focus.typed_in.is_none()
        {
            if self.workspace.selection.file() == Some(&before) {
                self.workspace.selection = Selection::nothing_in(&scene);
            }
            self.workspace.dock.show(Pane::File(scene));
        }
    }

    /// The pick that a number key stands for. Options are numbered as they are shown, from 1.
    pub fn numbered_option(&self, number: usize) -> Option<Result<PlayerInput, String>> {
        let run = self.transport.playback.as_ref()?.run();
        let offer = run.offer()?;
        Some(match offer.options.get(number.checked_sub(1)?) {
            None => Err(format!("This choice has no option {number}.")),
            Some(option) if option.available => {
                Ok(PlayerInput::Pick { scene: offer.scene.clone(), option: option.id.clone() })
            }
            Some(option) => {
                let why = run.why_unavailable(&offer, &option.id).unwrap_or_default();
                Err(format!("“{}” is unavailable. {why}", option.text))
            }
        })
    }

    pub fn answer(&mut self, answer: &PlayerInput) {
        if let Some(playback) = &mut self.transport.playback {
            self.notice = playback.answer(answer).err().map(Notice::Refused);
        }
    }

    pub fn skip_line(&mut self) {
        let line = self.transport.playback.as_ref().and_then(|playback| playback.current_line());
        if let Some(scene) = line.map(|line| line.scene.clone()) {
            self.answer(&PlayerInput::SkipLine { scene });
        }
    }

    pub fn go_to_previous_choice(&mut self) {
        let Some(playback) = &mut self.transport.playback else { return };
        if let Some(tick) = playback.previous_choice() {
            playback.seek(tick);
            self.workspace.dock.show(Pane::Conversation);
        }
    }

    /// Gives the run the command of the player's E key, unless that command would fail.
    pub fn interact(&mut self, command: &str) {
        if let Some(playback) = &mut self.transport.playback {
            let refusal = playback.attempt(command).err();
            self.notice = refusal.map(|why| Notice::Refused(format!("That was not done: {why}.")));
        }
    }

    /// Keeps the conversation up to the present moment as a take that checks it.
    pub fn save_path(&mut self) {
        let Some(playback) = &self.transport.playback else { return };
        let (rewindable, has_errors) = (playback.rewindable(), playback.run().has_errors());
        let name = rewindable.path_name().or_else(|| self.transport.suggested_take_name());
        let (take, Some(name)) = (rewindable.path_take(), name) else { return };
        let file = self.write_take(name, take);
        if has_errors {
            let caveat = format!("Added {file}. The take fails, because the run has an error.");
            self.notice = Some(Notice::Caveat(caveat));
        }
        if let Some(playback) = self.transport.playback.as_mut().filter(|it| !it.is_rewound()) {
            playback.recorded_in = Some(file);
        }
    }
}
