//! The run that is playing, and the settings with which the next one starts.

use std::sync::Arc;

use egui::Context;
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_model::units::{Ticks, TimeOfDay};
use greenroom_model::{FileKind, FilePath, Project, Symbol, ids};
use greenroom_rehearsal::{RunAtPhase, Setup};

use crate::editor::job::Job;
use crate::editor::state::playback::{Playback, RunSource};

/// A run that is being played up to the moment at which it is to be shown.
pub type SeekJob = Job<Result<(RunSource, RunAtPhase), String>>;

/// The state behind the Play, Stop and Step buttons.
pub struct Transport {
    pub playback: Option<Playback>,
    pub seek_job: Option<SeekJob>,
    pub speed: f64,
    pub seed: u64,
    /// The hour at which Play starts.
    pub clock: TimeOfDay,
    /// The translation that the user chose. The project may have lost it since.
    pub chosen_language: Option<String>,
    /// The map to which the view has last followed the player.
    pub player_map: Option<MapIx>,
    /// The scene that the conversation was in during the last frame.
    pub conversation_scene: Option<Arc<str>>,
    is_player_controlled: bool,
    has_control_restarted: bool,
}

impl Default for Transport {
    fn default() -> Self {
        Self {
            playback: None,
            seek_job: None,
            speed: 1.0,
            seed: 0,
            clock: TimeOfDay::MORNING,
            chosen_language: None,
            player_map: None,
            conversation_scene: None,
            is_player_controlled: false,
            has_control_restarted: false,
        }
    }
}

impl Transport {
    /// Whether the designer is steering the player.
    pub fn is_player_controlled(&self) -> bool {
        self.is_player_controlled
    }

    pub fn control_player(&mut self, is_controlled: bool) {
        (self.is_player_controlled, self.has_control_restarted) = (is_controlled, true);
    }

    /// Whether [`control_player`](Self::control_player) was called since this was last asked.
    pub fn take_control_restart(&mut self) -> bool {
        std::mem::take(&mut self.has_control_restarted)
    }

    /// The translation that Play plays. `None` means the lines as written.
    pub fn language(&self, project: &Project) -> Option<&str> {
        self.chosen_language
            .as_deref()
            .filter(|code| project.file_with_id(FileKind::Translation, code).is_some())
    }

    pub fn setup(&self, project: &Project) -> Setup {
        let mut setup = Setup { seed: self.seed, clock: self.clock, ..Setup::default() };
        setup.options.language = self.language(project).map(str::to_owned);
        setup
    }

    pub fn map_of(&self, actor: Option<ActorIx>) -> Option<MapIx> {
        Some(self.playback.as_ref()?.run().simulation().world().body_now(actor?)?.spot.map)
    }

    pub fn seek(&mut self, tick: impl FnOnce(Ticks) -> Ticks) {
        if let Some(playback) = &mut self.playback {
            playback.seek(tick(playback.now()));
        }
    }

    pub fn play_from(&mut self, ctx: &Context, project: &Project, item: Symbol) {
        let (project, setup) = (project.clone(), self.setup(project));
        self.seek_job = Some(Job::start(ctx, move |progress| {
            let arrival =
                RunAtPhase::play_to(&project, setup, &item, &|share| progress.report(share))?;
            let source = RunSource::Scene(item.split().0?.into());
            Some(arrival.map(|arrival| (source, arrival)).map_err(|error| error.to_string()))
        }));
    }

    /// Plays a run up to a tick, and shows it there.
    pub fn play_to(&mut self, ctx: &Context, project: &Project, source: RunSource, tick: Ticks) {
        let (project, setup) = (project.clone(), self.setup(project));
        self.seek_job = Some(Job::start(ctx, move |progress| {
            let mut rewindable = match source.rewindable(&project, setup) {
                Ok(rewindable) => rewindable,
                Err(error) => return Some(Err(error.to_string())),
            };
            while !rewindable.run().has_played(tick) {
                rewindable.step();
                progress.report(rewindable.now().0 as f32 / tick.0.max(1) as f32)?;
            }
            Some(Ok((source, RunAtPhase { rewindable, forced: None })))
        }));
    }

    /// Pauses the run while its take is being named, and suggests a name.
    pub fn begin_take(&mut self) -> Option<String> {
        self.playback.as_mut()?.is_playing = false;
        self.suggested_take_name()
    }

    pub fn suggested_take_name(&self) -> Option<String> {
        let playback = self.playback.as_ref()?;
        let preview = playback.run().setup().options.preview.as_ref().map(|scene| scene.as_str());
        let of = playback.source.take().map(FilePath::id).or(preview).unwrap_or("world");
        Some(format!("{} take", ids::display_name(of.trim_end_matches("_take"))))
    }
}
