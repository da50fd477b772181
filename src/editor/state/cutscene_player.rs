//! Plays cutscenes outside any run. The playhead and the timeline's switches are not saved, and
//! cannot be undone.

use std::collections::{HashMap, HashSet};

use egui::Context;
use greenroom_director::cutscene::{Camera, CutsceneSampler, Frame, Pose};
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_model::definitions::Cutscene;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_model::{Edit, FileKind, FilePath, History, Project};
use greenroom_ops::cutscene::{Clip, CutsceneOps, Ripple, Span, Track};
use greenroom_rehearsal::{FirstCut, FirstCutError};

use crate::editor::job::{Derived, Job};
use crate::editor::preferences::PictureOptions;
use crate::editor::state::playback::{LONGEST_FRAME, Playback};
use crate::film::Aspect;

/// About how many pieces the camera's path is drawn in.
const PATH_PIECES: usize = 200;
/// How many ticks before a clip's edge the camera is last sampled, since it may cut there.
const INSTANT: f64 = 0.001;

/// An instruction to a cutscene's player.
#[derive(Clone, Debug)]
pub enum CutsceneControl {
    Seek(Ticks),
    Loop(Option<Span>),
    Mute(Track),
    Lock(Track),
    Ripple,
    /// Puts the camera where the user has flown it, or with `None` gives it back to the cutscene.
    Fly(Option<Camera>),
}

/// The playhead, the loop and the track switches of one cutscene.
#[derive(Default)]
pub struct CutscenePlayer {
    /// The playhead's position in ticks. It lies between two ticks only while the cutscene plays.
    playhead: f64,
    is_playing: bool,
    pub looped: Option<Span>,
    pub muted: HashSet<Track>,
    pub locked: HashSet<Track>,
    pub ripples: bool,
    /// The camera that the user is flying, which is shown in place of the cutscene's.
    pub flown: Option<Camera>,
    language: Option<String>,
    preview: Derived<Result<CutscenePreview, String>>,
}

/// A cutscene made ready to watch.
pub struct CutscenePreview {
    pub sampler: CutsceneSampler,
    /// The version of the project from which the sampler was made.
    project: Project,
    /// The ground under the camera's way: a stroke from each edge of a move or a shot to the next.
    pub path: Vec<Vec<Pose>>,
}

/// What the viewer and the map show of a cutscene at this moment.
pub struct PreviewFrame<'a> {
    pub preview: &'a CutscenePreview,
    pub frame: Frame,
}

impl CutscenePreview {
    pub fn of(sampler: CutsceneSampler, project: &Project) -> Self {
        let cutscene = project.definition::<Cutscene>(sampler.instance().id());
        let clips = cutscene.into_iter().flat_map(|cutscene| Clip::all(cutscene));
        let filming = clips.filter(|clip| matches!(clip.track, Track::Camera | Track::Shots));
        let whole = Span::lasting(Ticks::ZERO, sampler.duration());
        let stretches = Span::between_edges(filming.map(|clip| clip.span).chain([whole]));
        let pieces = PATH_PIECES.div_ceil(stretches.len().max(1));
        let stroke = |span: Span| {
            let piece = (f64::from(span.length().0) - INSTANT) / pieces as f64;
            let ticks = (0..=pieces).map(|n| f64::from(span.start.0) + n as f64 * piece);
            let cameras = ticks.map(|tick| sampler.frame(tick).camera);
            cameras.map(|own| Pose { at: own.view.eye.truncate(), ..own.pose }).collect()
        };
        Self {
            path: stretches.into_iter().map(stroke).collect(),
            sampler,
            project: project.clone(),
        }
    }

    fn of_first_cut(
        project: &Project,
        scene: &FilePath,
        language: Option<&str>,
    ) -> Result<Self, String> {
        let cut = FirstCut::of(project, scene.id()).map_err(|error| error.to_string())?;
        Ok(Self::of(cut.sampler(language).map_err(|error| error.to_string())?, &cut.project))
    }

    pub fn at(&self, tick: f64, aspect: Aspect) -> PreviewFrame<'_> {
        let frame = self.sampler.instance().fitted(self.sampler.frame(tick), aspect.ratio());
        PreviewFrame { preview: self, frame }
    }
}

impl PreviewFrame<'_> {
    pub fn project(&self) -> &Project {
        &self.preview.project
    }

    pub fn cutscene(&self) -> &str {
        self.preview.sampler.instance().id()
    }

    pub fn map_id(&self, map: MapIx) -> Option<&str> {
        self.preview.sampler.instance().map_id(map)
    }

    pub fn actor_id(&self, actor: ActorIx) -> &str {
        self.preview.sampler.instance().program().names.actors.id(actor)
    }
}

impl CutscenePlayer {
    /// A player that begins as soon as its preview is ready.
    pub fn playing() -> Self {
        Self { is_playing: true, ..Self::default() }
    }

    /// Why a scene has no first cut.
    pub fn failure(&self) -> Option<&str> {
        self.preview.get()?.as_ref().err().map(String::as_str)
    }

    /// How long the player's cutscene lasts. For a scene, this is known once it has been filmed.
    pub fn duration(&self, project: &Project, file: &FilePath) -> Option<Ticks> {
        match project.file(file)?.definition::<Cutscene>() {
            Some(cutscene) => Some(cutscene.duration_ticks),
            None => Some(self.preview.get()?.as_ref().ok()?.sampler.duration()),
        }
    }

    pub fn playhead(&self) -> f64 {
        self.playhead
    }

    pub fn tick(&self) -> Ticks {
        Ticks(self.playhead as u32)
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn ripple(&self) -> Ripple<'_> {
        if self.ripples { Ripple::On { locked: &self.locked } } else { Ripple::Off }
    }

    pub fn preview_frame(&self, aspect: Aspect) -> Option<PreviewFrame<'_>> {
        let mut shown = self.preview.get()?.as_ref().ok()?.at(self.playhead, aspect);
        if let Some(camera) = self.flown {
            // A fade would hide what the user is aiming at.
            (shown.frame.camera, shown.frame.fade_permille) = (camera, 0.0);
        }
        Some(shown)
    }

    /// Frees the preview, which holds a world of its own.
    pub fn unload(&mut self) {
        (self.preview, self.flown) = (Derived::default(), None);
    }

    pub fn control(&mut self, control: CutsceneControl) {
        let toggle =
            |tracks: &mut HashSet<Track>, track| tracks.remove(&track) || tracks.insert(track);
        match control {
            CutsceneControl::Seek(tick) => {
                (self.playhead, self.is_playing) = (tick.0.into(), false)
            }
            CutsceneControl::Loop(span) => self.looped = span.filter(|span| span.start < span.end),
            CutsceneControl::Mute(track) => {
                toggle(&mut self.muted, track);
                self.preview.ask_again();
            }
            CutsceneControl::Lock(track) => _ = toggle(&mut self.locked, track),
            CutsceneControl::Fly(camera) => self.flown = camera,
            CutsceneControl::Ripple => self.ripples ^= true,
        }
    }

    /// The loop, or else the whole cutscene.
    pub fn range(&self, duration: Ticks) -> Span {
        let within = self.looped.filter(|looped| looped.start < duration);
        let range = within.unwrap_or(Span { start: Ticks::ZERO, end: duration });
        Span { end: range.end.min(duration), ..range }
    }

    /// The loop as it would be if it began at the playhead.
    pub fn loop_from_playhead(&self, duration: Ticks) -> Option<Span> {
        let (start, end) = (self.tick(), self.range(duration).end);
        Some(Span { start, end: if start < end { end } else { duration } })
    }

    /// The loop as it would be if it ended at the playhead.
    pub fn loop_to_playhead(&self, duration: Ticks) -> Option<Span> {
        let (start, end) = (self.range(duration).start, self.tick());
        Some(Span { start: if start < end { start } else { Ticks::ZERO }, end })
    }

    pub fn play_or_pause(&mut self, duration: Ticks) {
        let (range, tick) = (self.range(duration), self.tick());
        let is_within = range.start <= tick && tick < range.end;
        let from = if self.is_playing || is_within { tick } else { range.start };
        (self.playhead, self.is_playing) = (from.0.into(), !self.is_playing);
    }

    pub fn update(
        &mut self,
        ctx: &Context,
        project: &Project,
        file: &FilePath,
        speed: f64,
        language: Option<String>,
    ) {
        if self.language != language {
            self.language.clone_from(&language);
            self.preview.ask_again();
        }
        self.preview.update(ctx, project, || {
            let (file, muted) = (file.clone(), self.muted.clone());
            move |project: &Project| {
                if file.kind() == FileKind::Scene {
                    return Some(CutscenePreview::of_first_cut(
                        project,
                        &file,
                        language.as_deref(),
                    ));
                }
                let heard = without(project, &file, &muted)?;
                let sampler = CutsceneSampler::new(&heard, file.id(), language.as_deref()).ok()?;
                Some(Ok(CutscenePreview::of(sampler, &heard)))
            }
        });
        let Some(duration) = self.duration(project, file) else { return };
        if self.is_playing {
            let passed = ctx.input(|input| input.stable_dt.min(LONGEST_FRAME));
            self.advance(f64::from(passed) * speed * f64::from(TICKS_PER_SECOND), duration);
            ctx.request_repaint();
        }
        self.playhead = self.playhead.min(duration.0.into());
    }

    fn advance(&mut self, ticks: f64, duration: Ticks) {
        let range = self.range(duration);
        self.playhead += ticks;
        let beyond = self.playhead - f64::from(range.end.0);
        if beyond >= 0.0 && self.looped.is_some() {
            self.playhead = f64::from(range.start.0) + beyond % f64::from(range.length().0.max(1));
        } else if beyond >= 0.0 {
            self.is_playing = false;
        }
    }
}

/// The first cut of a scene, and the version of the project that it was made of.
pub struct FilmedScene {
    pub project: Project,
    pub scene: FilePath,
    pub cut: Result<FirstCut, FirstCutError>,
}

/// The players of all cutscenes.
#[derive(Default)]
pub struct CutscenePlayers {
    pub players: HashMap<FilePath, CutscenePlayer>,
    /// The cutscene whose timeline is in front, or else the scene that is being watched.
    pub current: Option<FilePath>,
    /// The scene whose first cut the Viewer shows, with nothing saved.
    pub watched: Option<FilePath>,
    /// The work on a first cut that is to be added to the project.
    pub filming: Option<Job<FilmedScene>>,
    /// The cutscene that the run is showing.
    live: Option<CutscenePreview>,
    /// The map to which the view has last followed the camera.
    pub followed: Option<String>,
    /// A copy of the user's preference.
    pub picture: PictureOptions,
}

impl CutscenePlayers {
    pub fn current(&self) -> Option<&FilePath> {
        self.current.as_ref()
    }

    pub fn player(&self, file: &FilePath) -> Option<&CutscenePlayer> {
        self.players.get(file)
    }

    pub fn ripple(&self, file: &FilePath) -> Ripple<'_> {
        self.player(file).map_or(Ripple::Off, CutscenePlayer::ripple)
    }

    /// The frame of the cutscene that a run is showing or, with no run, of the current cutscene.
    pub fn preview_frame(&self, playback: Option<&Playback>) -> Option<PreviewFrame<'_>> {
        match playback {
            Some(playback) => {
                let (_, tick) = playback.run().simulation().director().showing()?;
                let tick = f64::from(tick.0) + playback.fraction_of_a_tick();
                Some(self.live.as_ref()?.at(tick, self.picture.aspect))
            }
            None => self.player(self.current.as_ref()?)?.preview_frame(self.picture.aspect),
        }
    }

    pub fn follow_the_run(&mut self, playback: Option<&Playback>) {
        let showing = playback.and_then(|playback| {
            Some((playback.run().simulation().director().showing()?.0, playback.run().project()))
        });
        let Some((instance, project)) = showing else { return self.live = None };
        if !self.live.as_ref().is_some_and(|live| live.sampler.instance().is_same(&instance)) {
            self.live = Some(CutscenePreview::of(CutsceneSampler::of(instance, project), project));
        }
    }
}

/// The project as it would be without the clips of some tracks.
fn without(project: &Project, file: &FilePath, muted: &HashSet<Track>) -> Option<Project> {
    let cutscene_ops = CutsceneOps::new(project, file, Ripple::Off)?;
    let silent = cutscene_ops.clips.iter().filter(|clip| muted.contains(&clip.track));
    let edits: Vec<_> =
        silent.map(|clip| Edit::Remove { item: cutscene_ops.item(clip.id) }).collect();
    if edits.is_empty() {
        return Some(project.clone());
    }
    let mut trial = History::new(project.clone());
    trial.apply("", &edits, None).ok()?;
    Some(trial.project().clone())
}
