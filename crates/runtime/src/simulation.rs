mod output;

use std::fmt;

use greenroom_director::Entry;
use greenroom_model::units::TimeOfDay;
use serde::{Deserialize, Serialize};

use crate::playback::{Playback, foreign_save};
use crate::save::Kind;
use crate::{Error, ErrorKind, Event, Frame, JournalEntry, Offer, Project, RestoreReport, Value};
pub use output::{Actor, Sound};

/// A director together with the world of the editor's preview. Only commands change it: move the
/// player with `steer`, `walk` or `teleport`.
#[derive(Clone)]
pub struct Simulation {
    playback: Playback,
    inner: greenroom_world::Simulation,
    /// The start and its events, kept until the first step returns those events.
    opening: Option<(Start, Vec<Entry>)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Start {
    seed: u64,
    clock: TimeOfDay,
}

#[derive(Serialize, Deserialize)]
enum Saved {
    Unplayed(Start),
    Played(Box<greenroom_world::Saved>),
}

impl Simulation {
    /// A new game, at an `hour` of the day from 0 to 24. A preview starts at 8.
    pub fn new(project: &Project, seed: u64, hour: f64) -> Result<Self, Error> {
        if !(0.0..=24.0).contains(&hour) {
            let message = format_args!("the hour must be from 0 to 24, not {hour}");
            return Err(ErrorKind::Argument.because(message));
        }
        let clock = TimeOfDay::from_minutes((hour * 60.0).round() as u16);
        Ok(Self::start(Playback::new(project), Start { seed, clock }))
    }

    fn start(mut playback: Playback, start: Start) -> Self {
        let (static_world, mut trace) = (playback.project.static_world(), Vec::new());
        let inner =
            greenroom_world::Simulation::new(static_world, start.seed, start.clock, &mut trace);
        playback.watch(inner.director());
        Self { playback, inner, opening: Some((start, trace)) }
    }

    /// Plays one tick, and returns its events.
    pub fn step(&mut self) -> Vec<Event> {
        let mut trace = self.opening.take().map(|(_, trace)| trace).unwrap_or_default();
        self.inner.step(self.playback.take_commands().iter().map(|code| &**code), &mut trace);
        self.playback.watch(self.inner.director());
        Event::all_of(&trace, &self.playback.project.program.names)
    }

    /// As [`Director::command`](crate::Director::command).
    pub fn command(&mut self, commands: &str) -> Result<(), Error> {
        self.playback.command(self.inner.director(), commands)
    }

    /// As [`Director::ask`](crate::Director::ask).
    pub fn ask(&self, expression: &str) -> Result<Value, Error> {
        self.playback.ask(self.inner.director(), expression, |linked| self.inner.ask(linked))
    }

    /// As [`Director::offers`](crate::Director::offers).
    pub fn offers(&self) -> Vec<Offer> {
        self.playback.offers(self.inner.director())
    }

    /// As [`Director::choose`](crate::Director::choose).
    pub fn choose(&mut self, scene: &str, option: &str) -> Result<(), Error> {
        self.playback.choose(self.inner.director(), scene, option)
    }

    /// As [`Director::journal`](crate::Director::journal).
    pub fn journal(&self) -> Vec<JournalEntry> {
        self.playback.journal(self.inner.director())
    }

    /// As [`Director::frame`](crate::Director::frame).
    pub fn frame(&self, fraction: f64) -> Option<Frame> {
        self.playback.frame(self.inner.director(), fraction)
    }

    /// The actors who are not shrunk, in the order of their ids. Shrunk actors add no cost.
    pub fn actors(&self) -> impl Iterator<Item = Actor> {
        let (world, ids) = (self.inner.world(), &self.playback.project.program.names.actors);
        world.unshrunk().map(move |(actor, body)| Actor::of(ids.id(actor), body, world))
    }

    /// One actor, shrunk or not. Returns `None` if no actor has this id, or if it has not been
    /// spawned.
    pub fn actor(&self, id: &str) -> Option<Actor> {
        let (world, ids) = (self.inner.world(), &self.playback.project.program.names.actors);
        Some(Actor::of(id, &*world.body_now(ids.find(id)?)?, world))
    }

    /// The voices and sounds of scenes and cutscenes, oldest first. Start each one that is new, and
    /// stop each one that has gone.
    pub fn sounds(&self) -> impl Iterator<Item = Sound> {
        let world = self.inner.world();
        world.sounds().iter().map(move |sound| Sound::of(sound, world))
    }

    /// Saves the whole simulation.
    pub fn save(&self) -> Vec<u8> {
        let saved = match self.opening {
            Some((start, _)) => Saved::Unplayed(start),
            None => Saved::Played(self.inner.save().into()),
        };
        self.playback.save(Kind::Simulation, saved)
    }

    /// As [`Director::restore`](crate::Director::restore).
    pub fn restore(project: &Project, save: &[u8]) -> Result<Self, Error> {
        Ok(Self::restore_with_report(project, save)?.0)
    }

    /// As [`Director::restore_with_report`](crate::Director::restore_with_report).
    pub fn restore_with_report(
        project: &Project,
        save: &[u8],
    ) -> Result<(Self, RestoreReport), Error> {
        let (calls, saved, mut patch) = Playback::unseal(project, Kind::Simulation, save)?;
        let playback = Playback::new(project);
        let mut restored = match saved {
            Saved::Unplayed(start) => Self::start(playback, start),
            Saved::Played(saved) => {
                let world = project.static_world();
                let inner = greenroom_world::Simulation::restore(world, *saved, &mut patch);
                Self { playback, inner: inner.map_err(foreign_save)?, opening: None }
            }
        };
        let report = restored.playback.resume(restored.inner.director(), calls, patch);
        Ok((restored, report))
    }

    /// As [`Director::reload`](crate::Director::reload).
    pub fn reload(&mut self, project: &Project) -> Result<RestoreReport, Error> {
        let (reloaded, report) = Self::restore_with_report(project, &self.save())?;
        *self = reloaded;
        Ok(report)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("tick", &self.inner.now().0).finish_non_exhaustive()
    }
}
