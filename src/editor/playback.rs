//! A run that plays against the wall clock, and follows the project's edits by replaying.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use egui::Context;
use glam::DVec2;
use greenroom_director::SceneReport;
use greenroom_director::handles::ActorIx;
use greenroom_model::ids::SceneId;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_model::{Fault, FilePath, Project};
use greenroom_rehearsal::{Narration, Narrator, Run, RunError, Setup, TakeRun};
use greenroom_world::{Body, Spot};

/// The most of a frame that stepping may take. A run that needs more plays slower.
const FRAME_BUDGET: Duration = Duration::from_millis(10);
/// A longer gap between frames is a hitch, not time to be caught up.
const LONGEST_FRAME: f32 = 0.25;
/// A longer move in one tick is a jump, and is not smoothed. In metres.
const LONGEST_STRIDE: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Scene(SceneId),
    Take(FilePath),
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
    replay: Option<Replay>,
    /// The version of the project that was last asked for.
    project: Project,
}

/// A run that is catching up on another thread. Dropping it cancels it.
struct Replay {
    done: mpsc::Receiver<Option<Run>>,
    reached: Arc<AtomicU32>,
}

impl Playback {
    pub fn start(project: &Project, source: Source, seed: u64) -> Result<Self, RunError> {
        let (mut setup, mut end) = (Setup { seed, ..Setup::default() }, None);
        let run = match &source {
            Source::Take(path) => {
                let file = project.file(path).ok_or_else(|| RunError::Broken(path.clone()))?;
                TakeRun::new(project, file, |_, length| end = Some(*length))?.into_run()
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
            project: project.clone(),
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
        let reached = self.replay.as_ref()?.reached.load(Ordering::Relaxed);
        Some(reached as f32 / self.now().0.max(1) as f32)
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
        self.before
            .extend(self.run.simulation().world().bodies().map(|(actor, body)| (actor, body.spot)));
        self.run.step();
        self.is_playing &= was_over || !self.is_over();
        self.narrate();
    }

    /// Commands act at the next tick, which a paused run plays at once.
    pub fn give(&mut self, text: &str) -> Result<(), Fault> {
        self.run.give(text)?;
        if self.replay.is_some() {
            self.replay = Some(Replay::start(&self.run, &self.project));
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
        if !project.is_same(&self.project) {
            self.project = project.clone();
            self.replay = Some(Replay::start(&self.run, project));
        }
        match self.replay.as_ref().map(|replay| replay.done.try_recv()) {
            Some(Err(mpsc::TryRecvError::Empty)) => return ctx.request_repaint(),
            Some(Ok(Some(run))) => {
                (self.run, self.narrated) = (run, 0);
                self.transcript.clear();
                self.before.clear();
                self.narrate();
            }
            _ => {}
        }
        self.replay = None;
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

impl Replay {
    /// It gives no run if the new version cannot be played, and the old one then goes on.
    fn start(old: &Run, project: &Project) -> Self {
        let (project, setup, now) = (project.clone(), old.setup().clone(), old.simulation().now());
        let cues: Vec<_> = old.cues().cloned().collect();
        let ((sender, done), reached) = (mpsc::channel(), Arc::new(AtomicU32::new(0)));
        let progress = Arc::downgrade(&reached);
        let replay = move || {
            let mut run = Run::with_project(&project, setup, cues).ok()?;
            while !run.has_played(now) {
                run.step();
                progress.upgrade()?.store(run.simulation().now().0, Ordering::Relaxed);
            }
            Some(run)
        };
        std::thread::spawn(move || sender.send(replay()).is_ok());
        Self { done, reached }
    }
}
