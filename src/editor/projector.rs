//! Shows a cutscene outside any run: its playhead, and how its timeline is set. None of it is the
//! project's, and none of it is undone.

use std::collections::HashSet;

use egui::Context;
use greenroom_director::cutscene::{Frame, Pose};
use greenroom_director::handles::{ActorIx, MapIx};
use greenroom_model::definitions::Cutscene;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_model::{Edit, FilePath, History, Project};
use greenroom_rehearsal::Screening;

use super::compose::cutscene::{Clip, Cutter, Ripple, Span, Track};
use super::job::Derived;
use super::playback::LONGEST_FRAME;

/// About how many pieces the camera's path is drawn in.
const PATH_PIECES: usize = 200;
/// How long before a clip's edge the camera is last seen, since it may cut there. In ticks.
const INSTANT: f64 = 0.001;

#[derive(Clone, Debug)]
pub enum Control {
    Seek(Ticks),
    Loop(Option<Span>),
    Mute(Track),
    Lock(Track),
    Ripple,
}

#[derive(Default)]
pub struct Projector {
    /// In ticks, and between two of them only while it plays.
    playhead: f64,
    is_playing: bool,
    pub looped: Option<Span>,
    pub muted: HashSet<Track>,
    pub locked: HashSet<Track>,
    pub ripples: bool,
    language: Option<String>,
    print: Derived<Print>,
}

/// A cutscene made ready to watch.
pub struct Print {
    pub screening: Screening,
    /// Where the camera goes: a stroke from each edge of a camera move or a shot to the next.
    pub path: Vec<Vec<Pose>>,
}

/// What the viewer and the map show of a cutscene at this moment.
pub struct Projection<'a> {
    pub print: &'a Print,
    pub frame: Frame,
}

impl Print {
    pub fn of(screening: Screening, project: &Project) -> Self {
        let cutscene = project.definition::<Cutscene>(screening.reel().id());
        let clips = cutscene.into_iter().flat_map(|cutscene| Clip::all(cutscene));
        let filming = clips.filter(|clip| matches!(clip.track, Track::Camera | Track::Shots));
        let whole = Span::lasting(Ticks::ZERO, screening.duration());
        let stretches = Span::between_edges(filming.map(|clip| clip.span).chain([whole]));
        let pieces = PATH_PIECES.div_ceil(stretches.len().max(1));
        let stroke = |span: Span| {
            let piece = (f64::from(span.length().0) - INSTANT) / pieces as f64;
            let ticks = (0..=pieces).map(|n| f64::from(span.start.0) + n as f64 * piece);
            ticks.map(|tick| screening.frame(tick).camera.pose).collect()
        };
        Self { path: stretches.into_iter().map(stroke).collect(), screening }
    }

    pub fn at(&self, tick: f64) -> Projection<'_> {
        Projection { print: self, frame: self.screening.frame(tick) }
    }
}

impl Projection<'_> {
    pub fn cutscene(&self) -> &str {
        self.print.screening.reel().id()
    }

    pub fn map_id(&self, map: MapIx) -> Option<&str> {
        self.print.screening.reel().map_id(map)
    }

    pub fn actor_id(&self, actor: ActorIx) -> &str {
        self.print.screening.reel().program().names.actors.id(actor)
    }
}

impl Projector {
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

    pub fn projection(&self) -> Option<Projection<'_>> {
        Some(self.print.get()?.at(self.playhead))
    }

    /// Lets go of the print, which holds a world of its own.
    pub fn unload(&mut self) {
        self.print = Derived::default();
    }

    pub fn control(&mut self, control: Control) {
        let toggle =
            |tracks: &mut HashSet<Track>, track| tracks.remove(&track) || tracks.insert(track);
        match control {
            Control::Seek(tick) => (self.playhead, self.is_playing) = (tick.0.into(), false),
            Control::Loop(span) => self.looped = span.filter(|span| span.start < span.end),
            Control::Mute(track) => {
                toggle(&mut self.muted, track);
                self.print.ask_again();
            }
            Control::Lock(track) => _ = toggle(&mut self.locked, track),
            Control::Ripple => self.ripples ^= true,
        }
    }

    /// The loop, or else the whole cutscene.
    pub fn range(&self, duration: Ticks) -> Span {
        let within = self.looped.filter(|looped| looped.start < duration);
        let range = within.unwrap_or(Span { start: Ticks::ZERO, end: duration });
        Span { end: range.end.min(duration), ..range }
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
            self.print.ask_again();
        }
        self.print.update(ctx, project, || {
            let (file, muted) = (file.clone(), self.muted.clone());
            move |project: &Project| {
                let heard = without(project, &file, &muted)?;
                Screening::new(&heard, file.id(), language.as_deref())
                    .ok()
                    .map(|own| Print::of(own, &heard))
            }
        });
        let Some(cutscene) = project.file(file).and_then(|file| file.definition::<Cutscene>())
        else {
            return;
        };
        if self.is_playing {
            let passed = ctx.input(|input| input.stable_dt.min(LONGEST_FRAME));
            self.advance(
                f64::from(passed) * speed * f64::from(TICKS_PER_SECOND),
                cutscene.duration_ticks,
            );
            ctx.request_repaint();
        }
        self.playhead = self.playhead.min(cutscene.duration_ticks.0.into());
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

/// The project as it would be without the clips of some tracks.
fn without(project: &Project, file: &FilePath, muted: &HashSet<Track>) -> Option<Project> {
    let cutter = Cutter::new(project, file, Ripple::Off)?;
    let silent = cutter.clips.iter().filter(|clip| muted.contains(&clip.track));
    let edits: Vec<_> = silent.map(|clip| Edit::Remove { item: cutter.item(clip.id) }).collect();
    if edits.is_empty() {
        return Some(project.clone());
    }
    let mut trial = History::new(project.clone());
    trial.apply("", &edits, None).ok()?;
    Some(trial.project().clone())
}
