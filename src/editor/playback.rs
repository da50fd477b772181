//! A run that plays against the wall clock, and follows the project's edits by replaying.

use std::task::Poll;
use std::time::{Duration, Instant};

use egui::Context;
use glam::DVec2;
use greenroom_director::SceneReport;
use greenroom_director::handles::ActorIx;
use greenroom_model::ids::SceneId;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_model::{Fault, FileKind, FilePath, Kind, Project};
use greenroom_rehearsal::{Narration, Narrator, Run, RunError, Setup, TakeRun};
use greenroom_world::{Body, Spot};

use super::job::Job;
use super::plots::{self, Plots};
use super::selection::Selection;

/// The most of a frame that stepping may take. A run that needs more plays slower.
const FRAME_BUDGET: Duration = Duration::from_millis(10);
/// A longer gap between frames is a hitch, not time to be caught up.
pub const LONGEST_FRAME: f32 = 0.25;
/// A longer move in one tick is a jump, and is not smoothed. In metres.
const LONGEST_STRIDE: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Scene(SceneId),
    Take(FilePath),
    /// A take that goes on after its end, for the designer to play in.
    Tour(FilePath),
    World,
}

pub struct Playback {
    pub source: Source,
    pub is_playing: bool,
    run: Run,
    /// Where a take ends.
    end: Option<Ticks>,
    /// The part of a tick that has passed since the last was played.
    owed: f64,
    before: Vec<(ActorIx, Spot)>,
    transcript: Vec<(Ticks, Narration)>,
    narrated: usize,
    pub plots: Plots,
    replay: Option<Job<(Run, Plots)>>,
    /// The version of the project that was last asked for; `None` if it is to be asked for again.
    project: Option<Project>,
}

impl Playback {
    pub fn start(project: &Project, source: Source, mut setup: Setup) -> Result<Self, RunError> {
        let mut end = None;
        let run = match &source {
            Source::Take(path) | Source::Tour(path) => {
                let file = project.file(path).ok_or_else(|| RunError::Broken(path.clone()))?;
                TakeRun::new(project, file, |_, length| {
                    end = matches!(source, Source::Take(_)).then_some(*length)
                })?
                .into_run()
            }
            Source::Scene(scene) => {
                setup.options.preview = Some(scene.clone());
                Run::new(project, setup)?
            }
            Source::World => Run::new(project, setup)?,
        };
        let mut playback = Self {
            source,
            is_playing: true,
            run,
            end,
            owed: 0.0,
            before: Vec::new(),
            transcript: Vec::new(),
            narrated: 0,
            replay: None,
            plots: Plots::default(),
            project: Some(project.clone()),
        };
        playback.step();
        Ok(playback)
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn now(&self) -> Ticks {
        self.run.simulation().now()
    }

    /// How much of the next tick has passed.
    pub fn fraction_of_a_tick(&self) -> f64 {
        if self.is_playing { self.owed } else { 0.0 }
    }

    pub fn transcript(&self) -> &[(Ticks, Narration)] {
        &self.transcript
    }

    pub fn report(&self, scene: &str) -> Option<SceneReport<'_>> {
        self.run.simulation().report(self.run.program().names.scenes.find(scene)?)
    }

    /// Whether its scene or take has come to its end.
    pub fn is_over(&self) -> bool {
        self.end.map_or_else(|| self.run.is_preview_over(), |end| self.run.has_played(end))
    }

    /// How far a replay has come, from 0 to 1.
    pub fn catching_up(&self) -> Option<f32> {
        self.replay.as_ref().map(Job::fraction)
    }

    /// The actor that the inspector shows.
    pub fn selected_actor(&self, selection: &Selection) -> Option<ActorIx> {
        let item = selection.items().last().filter(|item| item.file.kind() == FileKind::Map)?;
        let actor = self.run.program().names.actors.find(item.path.item.as_deref()?)?;
        let kind = self.run.project().file(&item.file)?.item_kind(item.path.item.as_deref()?);
        (kind == Some(Kind::Actor)).then_some(actor)
    }

    /// Where to draw an actor: between its last two ticks, so that it moves smoothly.
    pub fn position(&self, actor: ActorIx, body: &Body) -> DVec2 {
        let before = self
            .before
            .binary_search_by_key(&actor, |(other, _)| *other)
            .map(|at| self.before[at].1);
        match before {
            Ok(before) if self.is_playing && before.distance(body.spot) < LONGEST_STRIDE => {
                before.at.lerp(body.spot.at, self.owed)
            }
            _ => body.spot.at,
        }
    }

    /// Plays one tick. It pauses at the end of its scene or take, and can be stepped on from there.
    pub fn step(&mut self) {
        if self.replay.is_some() {
            return;
        }
        let was_over = self.is_over();
        self.before.clear();
        self.before.extend(
            self.run.simulation().world().unshrunk().map(|(actor, body)| (actor, body.spot)),
        );
        self.run.step();
        self.plots.record(self.run.simulation().world());
        self.is_playing &= was_over || !self.is_over();
        self.narrate();
    }

    /// Commands act at the next tick, which a paused run plays at once.
    pub fn give(&mut self, text: &str) -> Result<(), Fault> {
        self.run.give(text)?;
        if self.replay.is_some() {
            self.project = None;
        } else if !self.is_playing {
            self.step();
        }
        Ok(())
    }

    fn narrate(&mut self) {
        let (narrator, new) = (Narrator(self.run.project()), &self.run.trace()[self.narrated..]);
        self.transcript.extend(
            new.iter().filter_map(|entry| Some((entry.at, narrator.narrate(&entry.event)?))),
        );
        self.narrated += new.len();
    }

    pub fn update(&mut self, ctx: &Context, project: &Project, speed: f64) {
        if !self.project.as_ref().is_some_and(|asked| asked.is_same(project)) {
            self.project = Some(project.clone());
            self.replay = Some(replay(ctx, &self.run, project, self.plots.watched));
        }
        match Job::finish(&mut self.replay) {
            Poll::Pending if self.replay.is_some() => return ctx.request_repaint_after_secs(0.1),
            Poll::Ready(Some((run, plots))) => {
                (self.run, self.plots, self.narrated) = (run, plots, 0);
                self.transcript.clear();
                self.before.clear();
                self.narrate();
            }
            _ => {}
        }
        if self.is_playing {
            let (began, passed) =
                (Instant::now(), ctx.input(|input| input.stable_dt.min(LONGEST_FRAME)));
            self.owed += f64::from(passed) * speed * f64::from(TICKS_PER_SECOND);
            while self.owed >= 1.0 && self.is_playing && began.elapsed() < FRAME_BUDGET {
                self.owed -= 1.0;
                self.step();
            }
            self.owed = self.owed.fract();
            ctx.request_repaint();
        }
    }
}

/// Plays the same set-up and cues in another version of the project, up to the same moment. It
/// gives nothing if that version cannot be played, and the old run then goes on.
fn replay(
    ctx: &Context,
    old: &Run,
    project: &Project,
    watched: Option<ActorIx>,
) -> Job<(Run, Plots)> {
    let (project, setup, now) = (project.clone(), old.setup().clone(), old.simulation().now());
    let cues: Vec<_> = old.cues().cloned().collect();
    let watched = watched.map(|actor| old.program().names.actors.id(actor).clone());
    Job::start(ctx, move |progress| {
        let scene = setup.options.preview.as_ref();
        let scene = scene.and_then(|id| project.file_with_id(FileKind::Scene, id.as_str()));
        if scene.is_some_and(|scene| scene.errors().next().is_some()) {
            return None;
        }
        let mut run = Run::with_project(&project, setup, cues).ok()?;
        let mut plots =
            Plots::watching(watched.and_then(|id| run.program().names.actors.find(&id)));
        while !run.has_played(now) {
            run.step();
            if run.has_played(now - plots::WINDOW) {
                plots.record(run.simulation().world());
            }
            progress.report(run.simulation().now().0 as f32 / now.0.max(1) as f32)?;
        }
        Some((run, plots))
    })
}
