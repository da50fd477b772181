//! Plays and edits the current cutscene, and keeps the Viewer and the map in step with it.

use egui::Context;
use greenroom_model::definitions::Cutscene;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind, FilePath, ProjectFile};

use greenroom_ops::ChangeSet;
use greenroom_ops::Selection;
use greenroom_ops::cutscene::{ClipSet, CutsceneOps, Ripple, Span};

use super::Session;

use crate::editor::pane::Pane;
use crate::editor::state::cutscene_player::{CutsceneControl, CutscenePlayer};
use crate::editor::state::playback::Playback;

impl Session {
    /// The cutscene that should be the current one. There is none while the user works on a scene.
    /// While one view is shown alone, the current cutscene stays current. A scene whose first cut is
    /// being watched counts as a cutscene.
    fn cutscene_in_front(&self) -> Option<FilePath> {
        if let Some(scene) = &self.cutscenes.watched {
            return Some(scene.clone());
        }
        let is_cutscene = |file: &&FilePath| {
            self.project().file(file).is_some_and(|file| file.definition::<Cutscene>().is_some())
        };
        let worked_on = self
            .workspace
            .dock
            .visible_files()
            .find(|file| Some(*file) == self.workspace.selection.file());
        match worked_on {
            Some(file) if file.kind() == FileKind::Scene => None,
            _ => worked_on
                .filter(is_cutscene)
                .or_else(|| self.workspace.dock.visible_files().find(is_cutscene))
                .or_else(|| {
                    self.cutscenes
                        .current()
                        .filter(|_| self.workspace.dock.has_view_alone())
                        .filter(is_cutscene)
                })
                .cloned(),
        }
    }

    pub(super) fn update_cutscenes(&mut self, ctx: &Context) {
        let (in_front, project) = (self.cutscene_in_front(), self.store.project());
        let language = self.language().map(str::to_owned);
        self.cutscenes.follow_the_run(self.transport.playback.as_ref());
        if let Some(file) = &in_front {
            self.cutscenes.players.entry(file.clone()).or_default().update(
                ctx,
                project,
                file,
                self.transport.speed,
                language,
            );
        }
        if self.cutscenes.current != in_front {
            if let Some(left) = self.cutscene_player_mut() {
                left.control(CutsceneControl::Seek(left.tick()));
            }
            match &in_front {
                Some(file) => {
                    self.workspace.dock.show_with(Pane::Viewer, &Pane::File(file.clone()))
                }
                None => self.workspace.dock.close(|pane| *pane == Pane::Viewer),
            }
            (self.cutscenes.current, self.cutscenes.followed) = (in_front, None);
        }
        self.cutscenes.players.retain(|file, cutscene_player| {
            if !self.workspace.dock.is_open(file) {
                cutscene_player.unload();
            }
            self.store.project().file(file).is_some()
        });
        self.follow_the_camera();
        self.deselect_locked_clips();
    }

    pub(super) fn is_script_of_current_cutscene(&self, file: &ProjectFile) -> bool {
        let cutscene = self
            .cutscenes
            .current()
            .and_then(|own| self.project().definition::<Cutscene>(own.id()));
        let script = cutscene.and_then(|cutscene| cutscene.camera_script.as_ref());
        file.path().kind() == FileKind::Script
            && script.is_some_and(|script| script.as_str() == file.id())
    }

    fn follow_the_camera(&mut self) {
        let Some(shown) =
            self.cutscenes.preview_frame(None).filter(|_| self.transport.playback.is_none())
        else {
            return;
        };
        let map = shown.map_id(shown.frame.camera.pose.map).map(str::to_owned);
        if map != self.cutscenes.followed && !self.workspace.dock.has_view_alone() {
            let file = map.as_ref().and_then(|id| self.project().file_with_id(FileKind::Map, id));
            if let Some((file, cutscene)) = file.zip(self.cutscenes.current.clone()) {
                self.workspace
                    .dock
                    .show_with(Pane::File(file.path().clone()), &Pane::File(cutscene));
            }
            self.cutscenes.followed = map;
        }
    }

    fn deselect_locked_clips(&mut self) {
        let Some(file) = self.workspace.selection.file() else { return };
        let cutscene_player = self
            .cutscenes
            .player(file)
            .filter(|cutscene_player| !cutscene_player.locked.is_empty());
        let Some((cutscene_player, cutscene_ops)) =
            cutscene_player.zip(CutsceneOps::new(self.project(), file, Ripple::Off))
        else {
            return;
        };
        let locked =
            cutscene_ops.clips.iter().filter(|clip| cutscene_player.locked.contains(&clip.track));
        let locked: Vec<_> = locked.map(|clip| cutscene_ops.item(clip.id)).collect();
        let free = self.workspace.selection.items().iter().filter(|item| !locked.contains(item));
        self.workspace.selection = Selection::nothing_in(file).with(free.cloned().collect());
    }

    /// What an export of pictures shows: the current cutscene, or else the current scene.
    pub fn subject_to_film(&self) -> Option<FilePath> {
        self.cutscenes.current().cloned().or_else(|| self.workspace.current_scene())
    }

    /// The player that the transport drives: the current cutscene's, while there is no run.
    pub fn cutscene_player(&self) -> Option<&CutscenePlayer> {
        self.cutscenes
            .player(self.cutscenes.current()?)
            .filter(|_| self.transport.playback.is_none())
    }

    fn cutscene_player_mut(&mut self) -> Option<&mut CutscenePlayer> {
        self.cutscenes.players.get_mut(self.cutscenes.current.as_ref()?)
    }

    /// Passes a control to a cutscene's player. Moving the playhead ends the run.
    pub fn control_cutscene(&mut self, file: FilePath, control: CutsceneControl) {
        if matches!(control, CutsceneControl::Seek(_)) {
            self.end_run();
            if self.cutscenes.current.as_ref() != Some(&file) {
                self.workspace.selection = Selection::nothing_in(&file);
            }
        }
        self.cutscenes.players.entry(file).or_default().control(control);
    }

    /// The cutscene that the transport drives, with its player and its duration.
    fn driven_cutscene(&self) -> Option<(FilePath, &CutscenePlayer, Ticks)> {
        self.open_cutscene().filter(|_| self.transport.playback.is_none())
    }

    fn open_cutscene(&self) -> Option<(FilePath, &CutscenePlayer, Ticks)> {
        let file = self.cutscenes.current()?;
        let player = self.cutscenes.player(file)?;
        Some((file.clone(), player, player.duration(self.project(), file)?))
    }

    /// Returns false if Play is meant for a run. A run that has ended gives way to the cutscene.
    pub(super) fn play_or_pause_cutscene(&mut self) -> bool {
        let has_ended = |run: &Playback| run.is_over() && !run.is_playing;
        let Some((file, _, duration)) =
            self.open_cutscene().filter(|_| self.transport.playback.as_ref().is_none_or(has_ended))
        else {
            return false;
        };
        self.end_run();
        self.cutscenes.players.entry(file).or_default().play_or_pause(duration);
        true
    }

    /// Moves the playhead to the tick that `to` works out from the player and the duration. Returns
    /// false if the transport drives no cutscene.
    pub(super) fn seek_cutscene(
        &mut self,
        to: impl FnOnce(&CutscenePlayer, Ticks) -> Ticks,
    ) -> bool {
        let Some((file, player, duration)) = self.driven_cutscene() else { return false };
        self.control_cutscene(file, CutsceneControl::Seek(to(player, duration)));
        true
    }

    /// Sets the loop to what `span` works out from the player and the duration.
    pub fn set_loop(&mut self, span: impl FnOnce(&CutscenePlayer, Ticks) -> Option<Span>) {
        if let Some((file, player, duration)) = self.driven_cutscene() {
            self.control_cutscene(file, CutsceneControl::Loop(span(player, duration)));
        }
    }

    /// Splits the selected clips at the playhead or, with none selected, all that are not locked.
    pub fn split_clips(&mut self) {
        let Some((file, player, _)) = self.driven_cutscene() else { return };
        let Some(cutscene_ops) = CutsceneOps::new(self.project(), &file, Ripple::Off) else {
            return;
        };
        let unlocked = (0..cutscene_ops.clips.len())
            .filter(|clip| !player.locked.contains(&cutscene_ops.clips[*clip].track));
        let selected: ClipSet = cutscene_ops.clips_among(self.workspace.selection.items());
        let clips = if selected.is_empty() { unlocked.collect() } else { selected };
        self.attempt(cutscene_ops.with_id_suffixes(self.id_suffixes).split(&clips, player.tick()));
    }

    /// Pasted clips land at the playhead, and copies right after their `originals`.
    pub(super) fn place_new_clips(
        &self,
        change: ChangeSet,
        originals: &[Address],
    ) -> Result<ChangeSet, String> {
        let cutscene_ops = self
            .workspace
            .selection
            .file()
            .and_then(|file| CutsceneOps::new(self.project(), file, Ripple::Off));
        let Some(cutscene_ops) = cutscene_ops else { return Ok(change) };
        let unused = CutscenePlayer::default();
        let cutscene_player = self.cutscenes.player(cutscene_ops.file).unwrap_or(&unused);
        let after = cutscene_ops
            .extent(&cutscene_ops.clips_among(originals))
            .map(|span| span.end.max(span.start + Ticks::ONE));
        cutscene_ops.place_added_clips(
            change,
            after.unwrap_or(cutscene_player.tick()),
            &cutscene_player.locked,
        )
    }
}
