//! Starts, steers and stops the session's run.

use std::task::Poll;

use egui::Context;
use greenroom_director::handles::MapIx;
use greenroom_model::units::{Ticks, TimeOfDay};
use greenroom_model::{FileKind, language};
use greenroom_ops::Selection;
use greenroom_rehearsal::{RewindableRun, RunAtPhase};

use super::Session;
use crate::editor::notice::Notice;
use crate::editor::pane::Pane;
use crate::editor::state::demo_examples::DemoExample;

use crate::editor::job::Job;
use crate::editor::state::overlays::{Overlay, Overlays};
use crate::editor::state::playback::{Playback, RunSource};
use crate::editor::state::request::FocusRequest;

impl Session {
    pub(super) fn update_playback(&mut self, ctx: &Context) {
        let Some(playback) = &mut self.transport.playback else { return };
        playback.score_history.watched = playback.selected_actor(&self.workspace.selection);
        playback.update(ctx, self.store.project(), self.transport.speed);
        let player =
            playback.run().program().player.filter(|_| self.transport.is_player_controlled());
        let map = self.transport.map_of(player);
        if std::mem::replace(&mut self.transport.player_map, map) != map {
            self.show_map(map);
            self.workspace.focus_request = map.map(|_| {
                FocusRequest::Actor(greenroom_model::definitions::Actor::PLAYER.to_owned())
            });
        }
    }

    /// Shows the run that a seek job has brought to its moment.
    pub(super) fn finish_seeking(&mut self) {
        match Job::finish(&mut self.transport.seek_job) {
            Poll::Ready(Some(Ok((source, RunAtPhase { rewindable, forced })))) => {
                // A take opens paused, and a run from a phase plays on.
                let plays_on = matches!(source, RunSource::Scene(_));
                let is_a_conversation = rewindable.run().previews_a_choice()
                    || self.workspace.dock.is_in_front(&Pane::Conversation);
                let pane = match source {
                    RunSource::Playthrough(_) => Pane::Rehearsal,
                    _ if plays_on && is_a_conversation => Pane::Conversation,
                    _ => Pane::Transcript,
                };
                let playback = self.start_playback(source, rewindable);
                playback.is_playing = plays_on && !playback.is_over();
                self.show_cast();
                self.workspace.dock.show(pane);
                self.notice = forced.map(Notice::Caveat);
            }
            Poll::Ready(Some(Err(reason))) => self.notice = Some(Notice::Refused(reason)),
            Poll::Ready(None) | Poll::Pending => {}
        }
    }

    fn show_map(&mut self, map: Option<MapIx>) {
        let Some((playback, map)) = self.transport.playback.as_ref().zip(map) else { return };
        let file = playback.run().project().files_of(FileKind::Map).nth(map.into());
        self.workspace.dock.show(file.map_or(Pane::NoMap, |file| Pane::File(file.path().clone())));
    }

    fn start(&mut self, source: RunSource) -> Result<&mut Playback, String> {
        let rewindable = source
            .rewindable(self.project(), self.transport.setup(self.project()))
            .map_err(|error| error.to_string())?;
        Ok(self.start_playback(source, rewindable))
    }

    pub(super) fn start_playback(
        &mut self,
        source: RunSource,
        rewindable: RewindableRun,
    ) -> &mut Playback {
        self.transport.control_player(false);
        (self.notice, self.transport.seek_job) = (None, None);
        let preview = rewindable.run().setup().options.preview.as_ref();
        self.transport.conversation_scene = preview.map(|scene| scene.as_str().into());
        self.transport.playback.insert(Playback::new(
            source,
            rewindable,
            &self.analyses.rehearsals.breakpoints,
        ))
    }

    pub fn play(&mut self, source: RunSource) {
        let project = self.project().clone();
        if let RunSource::Scene(id) = &source
            && let Some(scene) = project.file_with_id(FileKind::Scene, id.as_str())
        {
            self.workspace.dock.show(Pane::File(scene.path().clone()));
            if let Some(error) = scene.errors().next() {
                self.notice = Some(Notice::Refused(format!(
                    "{} cannot play yet: {}",
                    scene.name(),
                    error.message
                )));
                self.workspace.dock.show(Pane::Problems);
                return self.reveal(&error.address());
            }
        }
        match self.start(source) {
            Ok(playback) => {
                let is_a_conversation = playback.run().previews_a_choice();
                self.show_cast();
                if is_a_conversation {
                    self.workspace.dock.show(Pane::Conversation);
                }
            }
            Err(reason) => self.notice = Some(Notice::Refused(reason)),
        }
    }

    fn show_cast(&mut self) {
        let Some(program) =
            self.transport.playback.as_ref().map(|playback| playback.run().program())
        else {
            return;
        };
        let lead =
            program.preview.and_then(|scene| program.usual_cast(scene).next()).or(program.player);
        self.show_map(self.transport.map_of(lead));
        self.workspace.focus_request = Some(FocusRequest::Cast);
        if self.workspace.dock.is_in_front(&Pane::Welcome) {
            self.workspace.dock.show(Pane::Transcript);
        }
    }

    fn play_current_scene(&mut self) {
        self.play(
            self.workspace
                .current_scene()
                .map_or(RunSource::World, |scene| RunSource::Scene(scene.id().into())),
        );
    }

    /// Plays or pauses the open cutscene or, if a run is going on, the run.
    pub fn play_or_pause(&mut self) {
        if self.play_or_pause_cutscene() {
            return;
        }
        match self.transport.playback.as_mut().filter(|run| run.is_playing || !run.is_over()) {
            Some(playback) => playback.is_playing = !playback.is_playing,
            None => self.play_current_scene(),
        }
    }

    pub fn step_back(&mut self) {
        if !self.seek_cutscene(|player, _| player.tick() - Ticks::ONE) {
            self.transport.seek(|now| now - Ticks::ONE);
        }
    }

    pub fn step_forward(&mut self) {
        if self.seek_cutscene(|player, duration| (player.tick() + Ticks::ONE).min(duration)) {
            return;
        }
        match &mut self.transport.playback {
            Some(playback) => playback.step(),
            None => self.play_current_scene(),
        }
        if let Some(playback) = &mut self.transport.playback {
            playback.is_playing = false;
        }
    }

    /// Winds the open cutscene back. It ends a run, or the watching of a first cut, instead.
    pub fn stop(&mut self) {
        if self.cutscenes.watched.take().is_some() {
            return;
        }
        if !self.seek_cutscene(|player, duration| player.range(duration).start) {
            self.end_run();
        }
    }

    pub(super) fn end_run(&mut self) {
        self.transport.seek_job = None;
        if let Some(RunSource::DemoExample(_)) =
            self.transport.playback.take().map(|playback| playback.source)
        {
            self.workspace.dock.enlarge_map(false);
            self.workspace.dock.show(Pane::Welcome);
            self.workspace.overlays = Overlays::default();
        }
        self.transport.control_player(false);
        self.transport.player_map = None;
    }

    pub fn start_demo_example(&mut self, example: &DemoExample) {
        let Some(take) = self.project().file_with_id(FileKind::Take, example.take) else { return };
        self.play(RunSource::DemoExample(take.path().clone()));
        let scene = self
            .transport
            .playback
            .as_ref()
            .and_then(|playback| playback.run().setup().options.preview.as_ref());
        if let Some(scene) =
            scene.and_then(|id| self.project().file_with_id(FileKind::Scene, id.as_str()))
        {
            self.workspace.dock.show(Pane::File(scene.path().clone()));
        }
        let quest = example.quest.and_then(|id| self.project().file_with_id(FileKind::Quest, id));
        let graph = quest.map(|quest| Pane::File(quest.path().clone()));
        self.workspace.dock.enlarge_map(example.controls_player && graph.is_none());
        graph.into_iter().for_each(|graph| self.workspace.dock.show(graph));
        if let Some(map) =
            self.workspace.dock.visible_files().next().filter(|_| example.controls_player)
        {
            self.workspace.selection = Selection::nothing_in(map);
        }
        self.workspace.overlays = Overlays::with(example.overlays);
        self.transport.control_player(example.controls_player);
        self.transport.player_map = None;
    }

    pub fn toggle_player_control(&mut self) {
        if self.transport.is_player_controlled() {
            self.transport.control_player(false);
            // The player must stop, even if the keys that move it were still held.
            return self.run_command("halt(player)");
        }
        if self.transport.playback.is_none() {
            self.play(RunSource::World);
        }
        let Some(playback) = &mut self.transport.playback else { return };
        if playback.run().simulation().world().player().is_none() {
            let reason = "There is no player yet. Place an actor on a map, and name it Player.";
            return self.notice = Some(Notice::Refused(reason.to_owned()));
        }
        playback.is_playing = true;
        self.transport.control_player(true);
        self.workspace.overlays.switch_on(Overlay::Meters);
    }

    pub fn follow_actor(&mut self, actor: String) {
        let Some(playback) = &mut self.transport.playback else { return };
        playback.is_playing = true;
        let handle = playback.run().program().names.actors.find(&actor);
        self.show_map(self.transport.map_of(handle));
        self.workspace.focus_request = Some(FocusRequest::Actor(actor));
    }

    /// Sets the language of previews. A scene that is playing starts over in it, but a take keeps
    /// its own language.
    pub fn set_language(&mut self, language: Option<String>) {
        self.transport.chosen_language = language;
        let source = self.transport.playback.as_ref().map(|playback| playback.source.clone());
        if let Some(source @ (RunSource::Scene(_) | RunSource::World)) = source {
            self.play(source);
        }
    }

    pub fn set_clock(&mut self, time: TimeOfDay) {
        match self.transport.playback {
            None => self.transport.clock = time,
            Some(_) => {
                let command = format!("set_clock({})", f64::from(time.minutes()) / 60.0);
                self.run_command(&command);
            }
        }
    }

    /// The present run. If there is none, a paused run of the world is started.
    fn playback_or_start(&mut self) -> Result<&mut Playback, String> {
        match self.transport.playback.take() {
            Some(playback) => Ok(self.transport.playback.insert(playback)),
            None => {
                let playback = self.start(RunSource::World)?;
                playback.is_playing = false;
                Ok(playback)
            }
        }
    }

    /// Gives the run commands in the language, and shows in the status bar why they were refused.
    pub fn run_command(&mut self, text: &str) {
        self.notice = self.give(text).err().map(Notice::Refused);
    }

    fn give(&mut self, text: &str) -> Result<(), String> {
        self.playback_or_start()?.give(text).map_err(|fault| fault.to_string())
    }

    /// Returns the value of a question, or the events that commands cause at once.
    pub fn run_console_line(&mut self, text: &str) -> Result<String, String> {
        let playback = self.playback_or_start()?;
        if language::is_value(text, &greenroom_model::Scope::global(playback.run().project())) {
            let value = playback.run().ask(text).map_err(|error| error.to_string())?;
            return Ok(playback.run().why().value(&value));
        }
        let (known, now) = (playback.transcript().len(), playback.now());
        playback.give(text).map_err(|fault| fault.to_string())?;
        if playback.now() == now {
            playback.step();
        }
        let events = playback.transcript()[known..].iter().map(|row| row.narration.text.as_str());
        Ok(events.collect::<Vec<_>>().join("\n"))
    }
}
