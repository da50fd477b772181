//! A run that plays against the wall clock, can be wound back, and follows the project's edits by
//! replaying.

mod answering;
mod replaying;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use egui::Context;
use glam::DVec2;
use greenroom_director::handles::ActorIx;
use greenroom_director::{Event, SceneReport};
use greenroom_model::definitions::Take;
use greenroom_model::ids::SceneId;
use greenroom_model::units::{TICKS_PER_SECOND, Ticks};
use greenroom_model::{Fault, FileKind, FilePath, Kind, Project};
use greenroom_ops::Selection;
use greenroom_rehearsal::route::Route;
use greenroom_rehearsal::{
    Breakpoint, Narration, Narrator, Replay, RewindableRun, Run, RunError, Setup, TakeRun,
};
use greenroom_world::{Body, Spot};

use crate::editor::job::Job;
use crate::editor::state::score_history::ScoreHistory;

/// The most of a frame that stepping may take. A run that needs more plays slower.
const FRAME_BUDGET: Duration = Duration::from_millis(10);
/// A longer gap between frames is a hitch, not time to be caught up.
pub const LONGEST_FRAME: f32 = 0.25;
/// A longer move in one tick is a jump, and is not smoothed. In metres.
const LONGEST_STRIDE: f64 = 1.0;

/// What a run plays.
#[derive(Clone, Debug, PartialEq)]
pub enum RunSource {
    Scene(SceneId),
    Take(FilePath),
    /// A take that goes on after its end, for the designer to play in.
    DemoExample(FilePath),
    /// A take that Rehearse has written, and that is in no file.
    Playthrough(Box<Take>),
    /// The take of a route, which is in no file. The run stops at its end.
    Route(Box<Take>),
    World,
}

/// An event in words.
pub struct TranscriptRow {
    pub at: Ticks,
    pub narration: Narration,
    /// The event's position among the tape's events.
    pub event: usize,
}

/// A run that is shown in the editor, with its transcript.
pub struct Playback {
    pub source: RunSource,
    pub is_playing: bool,
    /// The take that plays this run again, for as long as nothing more is done in it.
    pub recorded_in: Option<FilePath>,
    /// The breakpoint at which the run has just paused.
    pub stopped_at: Option<Breakpoint>,
    /// Whether the clock runs on while a choice waits for the player.
    pub lets_time_pass: bool,
    rewindable: RewindableRun,
    has_new_choice: bool,
    /// The part of a tick that has passed since the last was played.
    partial_tick: f64,
    before: Vec<(ActorIx, Spot)>,
    transcript: Vec<TranscriptRow>,
    narrated: usize,
    pub score_history: ScoreHistory,
    replay: Option<Job<(RewindableRun, ScoreHistory)>>,
    /// The run that the latest replay was made from. If an edit has cut its path short, the next
    /// edit tries the whole path again, so that Undo brings the player back.
    replayed: Option<Replay>,
    /// Whether the user has rewound the old run while the replay was under way.
    is_scrubbed: bool,
    /// The version of the project that was last asked for; `None` if it is to be asked for again.
    project: Option<Project>,
}

impl RunSource {
    pub fn take(&self) -> Option<&FilePath> {
        if let Self::Take(path) | Self::DemoExample(path) = self { Some(path) } else { None }
    }

    /// A new run of this source, before its first tick.
    pub fn rewindable(
        &self,
        project: &Project,
        mut setup: Setup,
    ) -> Result<RewindableRun, RunError> {
        let run = match self {
            Self::Take(path) | Self::DemoExample(path) => {
                let file = project.file(path).ok_or_else(|| RunError::Broken(path.clone()))?;
                TakeRun::new(project, file, |_, _| {})?.into_run()
            }
            Self::Scene(scene) => {
                setup.options.preview = Some(scene.clone());
                Run::new(project, setup)?
            }
            Self::Playthrough(take) | Self::Route(take) => Run::of_take(project, take)?,
            Self::World => Run::new(project, setup)?,
        };
        Ok(RewindableRun::new(run))
    }
}

impl Playback {
    /// A tape that has not been played yet starts playing. Any other waits where it is.
    pub fn new(
        source: RunSource,
        mut rewindable: RewindableRun,
        breakpoints: &BTreeSet<Breakpoint>,
    ) -> Self {
        rewindable.set_breakpoints(breakpoints.iter().cloned());
        let mut playback = Self {
            is_playing: !rewindable.run().has_played(Ticks::ZERO),
            recorded_in: source.take().cloned(),
            stopped_at: None,
            lets_time_pass: false,
            has_new_choice: false,
            project: Some(rewindable.run().project().clone()),
            source,
            rewindable,
            partial_tick: 0.0,
            before: Vec::new(),
            transcript: Vec::new(),
            narrated: 0,
            replay: None,
            replayed: None,
            is_scrubbed: false,
            score_history: ScoreHistory::default(),
        };
        if playback.is_playing {
            playback.step();
        }
        playback.narrate();
        playback
    }

    pub fn rewindable(&self) -> &RewindableRun {
        &self.rewindable
    }

    pub fn run(&self) -> &Run {
        self.rewindable.run()
    }

    pub fn now(&self) -> Ticks {
        self.rewindable.now()
    }

    pub fn is_rewound(&self) -> bool {
        self.rewindable.is_rewound()
    }

    /// Whether ticks are being played against the wall clock.
    pub fn is_clock_running(&self) -> bool {
        self.is_playing && self.replay.is_none() && !self.is_waiting()
    }

    /// How much of the next tick has passed.
    pub fn fraction_of_a_tick(&self) -> f64 {
        if self.is_playing { self.partial_tick } else { 0.0 }
    }

    /// The transcript up to the present.
    pub fn transcript(&self) -> &[TranscriptRow] {
        &self.transcript[..self.transcript.partition_point(|row| row.at <= self.now())]
    }

    /// The transcript, including what comes after the present in a run that was wound back.
    pub fn whole_transcript(&self) -> &[TranscriptRow] {
        &self.transcript
    }

    pub fn report(&self, scene: &str) -> Option<SceneReport<'_>> {
        self.run().report(scene)
    }

    /// The tick at which the take ends, if a take is playing.
    pub fn end(&self) -> Option<Ticks> {
        if let RunSource::Route(take) = &self.source {
            return Some(take.seconds.ticks());
        }
        let RunSource::Take(path) = &self.source else { return None };
        let written = self.run().project().file(path)?.definition::<Take>()?.seconds;
        Some(written.ticks() + self.run().take_delay())
    }

    pub fn plays_route(&self, route: &Route) -> bool {
        matches!(&self.source, RunSource::Route(take) if **take == route.playthrough.take)
    }

    /// Whether the scene or take has come to its end.
    pub fn is_over(&self) -> bool {
        self.end().map_or_else(|| self.run().is_preview_over(), |end| self.run().has_played(end))
    }

    /// How far a replay has come, from 0 to 1.
    pub fn catching_up(&self) -> Option<f32> {
        self.replay.as_ref().map(Job::fraction)
    }

    /// The actor that the inspector shows.
    pub fn selected_actor(&self, selection: &Selection) -> Option<ActorIx> {
        let item = selection.items().last().filter(|item| item.file.kind() == FileKind::Map)?;
        let actor = self.run().program().names.actors.find(item.path.item.as_deref()?)?;
        let kind = self.run().project().file(&item.file)?.item_kind(item.path.item.as_deref()?);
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
                before.at.lerp(body.spot.at, self.partial_tick)
            }
            _ => self.run().simulation().world().spot_of(body).at,
        }
    }

    /// Plays one tick. It pauses at a breakpoint and at the end of its scene or take, and can be
    /// stepped on from there.
    pub fn step(&mut self) {
        if self.replay.is_some() {
            return;
        }
        let (was_over, is_new) = (self.is_over(), !self.is_rewound());
        let bodies = self.rewindable.run().simulation().world().unshrunk();
        self.before.clear();
        self.before.extend(bodies.map(|(actor, body)| (actor, body.spot)));
        self.stopped_at = self.rewindable.step().cloned();
        let mut latest = self.rewindable.run().latest().iter();
        self.has_new_choice |=
            self.is_playing && latest.any(|entry| matches!(entry.event, Event::Choice { .. }));
        if is_new {
            self.score_history.record(self.rewindable.run().simulation().world());
        }
        self.is_playing &= self.stopped_at.is_none() && (was_over || !self.is_over());
        self.narrate();
    }

    /// Pauses at a tick that has been played.
    pub fn seek(&mut self, tick: Ticks) {
        self.rewindable.seek(tick.min(self.rewindable.furthest()));
        (self.is_playing, self.stopped_at, self.is_scrubbed) = (false, None, true);
        self.replayed = None;
        self.before.clear();
    }

    pub fn set_breakpoints(&mut self, breakpoints: &BTreeSet<Breakpoint>) {
        self.rewindable.set_breakpoints(breakpoints.iter().cloned());
        self.project.take_if(|_| self.replay.is_some());
    }

    /// Gives the run commands. They act at the next tick, which a paused run plays at once. In a
    /// run that was wound back, they start a new branch.
    pub fn give(&mut self, text: &str) -> Result<(), Fault> {
        self.rewindable.queue_commands(text)?;
        self.note_new_cue();
        if !self.is_playing {
            self.step();
        }
        Ok(())
    }

    /// Forgets what lay after the present. A replay that is under way lacks the cue, and starts over.
    fn note_new_cue(&mut self) {
        self.transcript.truncate(self.transcript().len());
        (self.narrated, self.recorded_in) = (self.rewindable.events().len(), None);
        self.score_history.forget_after(self.now());
        self.project.take_if(|_| self.replay.is_some());
    }

    fn narrate(&mut self) {
        let (narrator, events) =
            (Narrator(self.rewindable.run().project()), self.rewindable.events());
        self.transcript.extend((self.narrated..events.len()).filter_map(|event| {
            Some(TranscriptRow {
                at: events[event].at,
                narration: narrator.narrate(&events[event].event)?,
                event,
            })
        }));
        self.narrated = events.len();
    }

    pub fn update(&mut self, ctx: &Context, project: &Project, speed: f64) {
        self.follow_edits(ctx, project);
        if self.replay.is_some() {
            return ctx.request_repaint_after_secs(0.1);
        }
        if self.is_waiting() {
            self.partial_tick = 0.0;
            self.before.clear();
        } else if self.is_playing {
            let (began, passed) =
                (Instant::now(), ctx.input(|input| input.stable_dt.min(LONGEST_FRAME)));
            self.partial_tick += f64::from(passed) * speed * f64::from(TICKS_PER_SECOND);
            while self.partial_tick >= 1.0
                && self.is_clock_running()
                && began.elapsed() < FRAME_BUDGET
            {
                self.partial_tick -= 1.0;
                self.step();
            }
            self.partial_tick = self.partial_tick.fract();
            ctx.request_repaint();
        }
    }
}
