//! Starts, steers and stops the session's run.

use egui::Context;
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_model::units::{Ticks, TimeOfDay};
use greenroom_model::{FileKind, language};
use greenroom_rehearsal::{RewindableRun, Setup};

use super::{Notice, Session};
use crate::editor::demo::Tour;
use crate::editor::dock::Pane;
use crate::editor::panels::{Hero, Overlay, Overlays};
use crate::editor::playback::{Playback, Source};
use crate::editor::selection::Selection;
use crate::editor::view::Attention;

impl Session {
    pub(super) fn keep_playing(&mut self, ctx: &Context) {
        let Some(playback) = &mut self.playback else { return };
        playback.plots.watched = playback.selected_actor(&self.selection);
        playback.update(ctx, self.history.project(), self.speed);
        let player = playback.run().program().player.filter(|_| self.panels.on_maps.hero.is_played);
        let map = self.map_of(player);
        if std::mem::replace(&mut self.hero_map, map) != map {
            self.show_map(map);
            self.attention = map
                .map(|_| Attention::Actor(greenroom_model::definitions::Actor::PLAYER.to_owned()));
        }
    }

    fn map_of(&self, actor: Option<ActorIx>) -> Option<MapIx> {
        Some(self.playback.as_ref()?.run().simulation().world().body_now(actor?)?.spot.map)
    }

    fn show_map(&mut self, map: Option<MapIx>) {
        let Some((playback, map)) = self.playback.as_ref().zip(map) else { return };
        let file = playback.run().project().files_of(FileKind::Map).nth(map.into());
        self.dock.show(file.map_or(Pane::EmptyStage, |file| Pane::File(file.path().clone())));
    }

    pub(super) fn setup(&self) -> Setup {
        let mut setup = Setup { seed: self.seed, clock: self.clock, ..Setup::default() };
        setup.options.language = self.language().map(str::to_owned);
        setup
    }

    fn start(&mut self, source: Source) -> Result<&mut Playback, String> {
        let rewindable =
            source.rewindable(self.project(), self.setup()).map_err(|error| error.to_string())?;
        Ok(self.put_on(source, rewindable))
    }

    pub(super) fn put_on(&mut self, source: Source, rewindable: RewindableRun) -> &mut Playback {
        (self.panels.on_maps.hero, self.notice, self.journey) = (Hero::default(), None, None);
        self.playback.insert(Playback::new(source, rewindable, &self.rehearsals.breakpoints))
    }

    pub(super) fn play(&mut self, source: Source) {
        let project = self.project().clone();
        if let Source::Scene(id) = &source
            && let Some(scene) = project.file_with_id(FileKind::Scene, id.as_str())
        {
            self.dock.show(Pane::File(scene.path().clone()));
            if let Some(error) = scene.errors().next() {
                self.notice = Some(Notice::Refused(format!(
                    "{} cannot play yet: {}",
                    scene.name(),
                    error.message
                )));
                self.dock.show(Pane::Problems);
                return self.reveal(&error.address());
            }
        }
        match self.start(source) {
            Ok(_) => self.show_the_cast(),
            Err(reason) => self.notice = Some(Notice::Refused(reason)),
        }
    }

    pub(super) fn show_the_cast(&mut self) {
        let Some(program) = self.playback.as_ref().map(|playback| playback.run().program()) else {
            return;
        };
        let lead =
            program.preview.and_then(|scene| program.usual_cast(scene).next()).or(program.player);
        self.show_map(self.map_of(lead));
        self.attention = Some(Attention::Cast);
        if self.dock.is_in_front(&Pane::Welcome) {
            self.dock.show(Pane::Transcript);
        }
    }

    fn play_what_is_at_hand(&mut self) {
        self.play(
            self.scene_at_hand().map_or(Source::World, |scene| Source::Scene(scene.id().into())),
        );
    }

    pub(super) fn play_or_pause(&mut self) {
        match self.playback.as_mut().filter(|run| run.is_playing || !run.is_over()) {
            Some(playback) => playback.is_playing = !playback.is_playing,
            None => self.play_what_is_at_hand(),
        }
    }

    pub(super) fn step(&mut self) {
        match &mut self.playback {
            Some(playback) => playback.step(),
            None => self.play_what_is_at_hand(),
        }
        if let Some(playback) = &mut self.playback {
            playback.is_playing = false;
        }
    }

    pub(super) fn seek(&mut self, tick: impl FnOnce(Ticks) -> Ticks) {
        if let Some(playback) = &mut self.playback {
            playback.seek(tick(playback.now()));
        }
    }

    pub(super) fn stop(&mut self) {
        self.journey = None;
        if let Some(Source::Tour(_)) = self.playback.take().map(|playback| playback.source) {
            self.dock.enlarge_map(false);
            self.dock.show(Pane::Welcome);
            self.panels.on_maps.overlays = Overlays::default();
        }
        (self.panels.on_maps.hero, self.hero_map) = (Hero::default(), None);
    }

    pub(super) fn tour(&mut self, tour: &Tour) {
        let Some(take) = self.project().file_with_id(FileKind::Take, tour.take) else { return };
        self.play(Source::Tour(take.path().clone()));
        let scene = self
            .playback
            .as_ref()
            .and_then(|playback| playback.run().setup().options.preview.as_ref());
        if let Some(scene) =
            scene.and_then(|id| self.project().file_with_id(FileKind::Scene, id.as_str()))
        {
            self.dock.show(Pane::File(scene.path().clone()));
        }
        self.dock.enlarge_map(tour.is_played);
        if let Some(map) = self.dock.visible_files().next().filter(|_| tour.is_played) {
            self.selection = Selection::nothing_in(map);
        }
        self.panels.on_maps.overlays = Overlays::with(tour.overlays);
        (self.panels.on_maps.hero, self.hero_map) = (Hero::playing(tour.is_played), None);
    }

    pub(super) fn be_the_player(&mut self) {
        if std::mem::take(&mut self.panels.on_maps.hero).is_played {
            // The keys may have been held.
            return self.notice = self.give("halt(player)").err().map(Notice::Refused);
        }
        if self.playback.is_none() {
            self.play(Source::World);
        }
        let Some(playback) = &mut self.playback else { return };
        if playback.run().simulation().world().player().is_none() {
            let reason = "There is no player yet. Place an actor on a map, and name it Player.";
            return self.notice = Some(Notice::Refused(reason.to_owned()));
        }
        (playback.is_playing, self.panels.on_maps.hero) = (true, Hero::playing(true));
        self.panels.on_maps.overlays.switch_on(Overlay::Meters);
    }

    pub(super) fn watch(&mut self, actor: String) {
        let Some(playback) = &mut self.playback else { return };
        playback.is_playing = true;
        let handle = playback.run().program().names.actors.find(&actor);
        self.show_map(self.map_of(handle));
        self.attention = Some(Attention::Actor(actor));
    }

    pub(super) fn set_clock(&mut self, time: TimeOfDay) {
        match self.playback {
            None => self.clock = time,
            Some(_) => {
                let command = format!("set_clock({})", f64::from(time.minutes()) / 60.0);
                self.notice = self.give(&command).err().map(Notice::Refused);
            }
        }
    }

    /// The present run, or a paused one of the world.
    fn some_run(&mut self) -> Result<&mut Playback, String> {
        match self.playback.take() {
            Some(playback) => Ok(self.playback.insert(playback)),
            None => {
                let playback = self.start(Source::World)?;
                playback.is_playing = false;
                Ok(playback)
            }
        }
    }

    pub(super) fn give(&mut self, text: &str) -> Result<(), String> {
        self.some_run()?.give(text).map_err(|fault| fault.to_string())
    }

    /// The value of a question, or what commands set off at once.
    pub(super) fn answer(&mut self, text: &str) -> Result<String, String> {
        let playback = self.some_run()?;
        if language::is_value(text) {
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
