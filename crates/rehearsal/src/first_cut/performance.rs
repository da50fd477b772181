//! Plays a scene once, and notes where its cast is and what it says.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use greenroom_director::Event;
use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Place;
use greenroom_model::definitions::{Emotion, Scene, SpeechSettings};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::units::{Degrees, Seconds};
use greenroom_model::{FileKind, Project};
use greenroom_world::Spot;

use super::FirstCutError;
use crate::{Run, Setup};

/// The ticks of the opening shot that come before the first line, at the least.
const LEAD_IN: usize = 30;
/// The ticks that the last shot is held after the scene.
const TAIL: usize = 20;
/// The ticks for which a choice stays open.
const THINKING: usize = 10;
/// A scene that brings no new line for this many ticks is stalled, or goes in circles.
const PATIENCE: usize = 2400;
/// A choice is given up once each of its options has been picked this often.
const MOST_PICKS: u32 = 2;
/// A line is very short if its words take less than this to say, and it is not drawn out.
const VERY_SHORT: Seconds = Seconds(1.0);
const DRAWN_OUT: Seconds = Seconds(2.0);
/// A role with this id and no actor is heard, but not seen.
const NARRATOR: &str = "narrator";

type Id = Arc<str>;

/// What happened in a scene. Times are ticks of the cutscene, and people are positions in `cast`.
#[derive(Default)]
pub(super) struct Performance {
    pub cast: Vec<Performer>,
    /// The lines, in the order in which they begin.
    pub lines: Vec<SpokenLine>,
    pub length: usize,
}

/// One of the cast.
pub(super) struct Performer {
    pub role: String,
    pub role_name: String,
    /// The actor's id, or `None` for a stand-in.
    pub actor: Option<Id>,
    handle: ActorIx,
    /// The performer at each tick.
    pub moments: Vec<Moment>,
}

/// A performer at one tick.
#[derive(Clone)]
pub(super) struct Moment {
    pub spot: Spot,
    pub facing: Degrees,
    pub visible: bool,
    pub animation: Option<Id>,
}

/// One saying of a line.
pub(super) struct SpokenLine {
    pub ticks: Range<usize>,
    /// The speaker, or `None` for the narrator.
    pub speaker: Option<usize>,
    pub listener: Option<usize>,
    pub emotion: Emotion,
    pub is_very_short: bool,
    pub written: LocalizableText,
}

impl Performer {
    pub fn spot(&self, tick: usize) -> Spot {
        self.moments[tick.min(self.moments.len() - 1)].spot
    }

    /// How far the performer gets during these ticks, in metres.
    pub fn covers(&self, ticks: &Range<usize>) -> f64 {
        self.spot(ticks.start).distance(self.spot(ticks.end))
    }
}

impl Performance {
    pub fn of(project: &Project, scene: &str) -> Result<Self, FirstCutError> {
        let mut setup = Setup::default();
        setup.options.preview = Some(scene.into());
        let run = Run::new(project, setup)?;
        let file = project.file_with_id(FileKind::Scene, scene);
        if let Some(file) = file.filter(|file| file.has_errors()) {
            return Err(FirstCutError::Broken(file.path().clone()));
        }
        let mut recorder = Recorder::new(run);
        while recorder.step() {}
        let Recorder { mut performance, run, last_news, .. } = recorder;
        if performance.lines.is_empty() {
            let scene = file.map_or_else(|| scene.to_owned(), |file| file.name());
            return Err(match run.errors().next() {
                Some((_, cause)) => FirstCutError::DoesNotPlay { scene, cause: cause.to_owned() },
                None => FirstCutError::NoLines(scene),
            });
        }
        let end = if run.is_preview_over() { performance.length } else { last_news };
        performance.trim(end);
        performance.find_listeners();
        Ok(performance)
    }

    /// Ends the performance at a tick, and has everyone stand still before it and after it.
    fn trim(&mut self, end: usize) {
        let end = end.max(self.lines[0].ticks.start + 1);
        let lead_in = LEAD_IN.saturating_sub(self.lines[0].ticks.start);
        self.lines.retain(|line| line.ticks.start < end);
        for SpokenLine { ticks, .. } in &mut self.lines {
            *ticks = ticks.start + lead_in..ticks.end.min(end) + lead_in;
        }
        self.length = lead_in + end + TAIL;
        for Performer { moments, .. } in &mut self.cast {
            moments.truncate(end);
            moments.splice(..0, vec![moments[0].clone(); lead_in]);
            moments.resize(self.length, moments[moments.len() - 1].clone());
        }
    }

    /// A speaker who looks at nobody talks to the last speaker, or else to the next one, or else to
    /// whoever is nearest.
    fn find_listeners(&mut self) {
        for position in 0..self.lines.len() {
            let (earlier, rest) = self.lines.split_at(position);
            let SpokenLine { speaker: Some(speaker), listener, ref ticks, .. } = rest[0] else {
                continue;
            };
            let here = self.cast[speaker].spot(ticks.start);
            let distance = |other: &usize| self.cast[*other].spot(ticks.start).distance(here);
            let mut others = Vec::from_iter(0..self.cast.len());
            others.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
            let speakers = earlier.iter().rev().chain(rest).filter_map(|line| line.speaker);
            self.lines[position].listener =
                listener.into_iter().chain(speakers).chain(others).find(|other| {
                    let moment = &self.cast[*other].moments[ticks.start];
                    *other != speaker && moment.visible && moment.spot.map == here.map
                });
        }
    }
}

struct Recorder {
    run: Run,
    performance: Performance,
    /// The previewed scene and those that it can lead to, each with its texts once it has started.
    scenes: BTreeMap<Id, Vec<LocalizableText>>,
    /// How many entries of the trace have been read.
    read: usize,
    /// The lines that have been said, each as its scene and its id.
    heard: BTreeSet<(Id, Id)>,
    /// The tick at which the last line ends that had not been said before.
    last_news: usize,
    picks: BTreeMap<String, u32>,
    /// The ticks for which a choice has been open.
    waited: usize,
}

impl Recorder {
    fn new(run: Run) -> Self {
        let program = run.program();
        let chain = program.preview.into_iter().flat_map(|first| program.chain(first));
        Self {
            scenes: chain.map(|own| (program.names.scenes.id(own).clone(), Vec::new())).collect(),
            run,
            performance: Performance::default(),
            read: 0,
            heard: BTreeSet::new(),
            last_news: 0,
            picks: BTreeMap::new(),
            waited: 0,
        }
    }

    /// Plays and notes one tick. Returns whether there is more to see.
    fn step(&mut self) -> bool {
        self.run.step();
        let entries = self.run.trace()[self.read..].to_vec();
        self.read += entries.len();
        entries.iter().for_each(|entry| self.note(&entry.event));
        let (world, now) = (self.run.simulation().world(), self.performance.length);
        let Performance { cast, lines, length } = &mut self.performance;
        for (position, performer) in cast.iter_mut().enumerate() {
            let Some(body) = world.body(performer.handle) else { continue };
            let moment = Moment {
                spot: world.spot_of(body),
                facing: body.facing,
                visible: !body.disabled,
                animation: body.animation().cloned(),
            };
            performer.moments.resize(now + 1, moment);
            let latest = lines.iter_mut().rfind(|line| line.speaker == Some(position));
            if let Some(line) = latest.filter(|_| body.speech().is_none()) {
                line.ticks.end = line.ticks.end.min(now).max(line.ticks.start + 1);
            }
        }
        *length += 1;
        !self.run.is_preview_over() && now < self.last_news + PATIENCE && self.answer()
    }

    fn note(&mut self, event: &Event) {
        if let Event::SceneStarted { scene } = event
            && self.scenes.contains_key(scene)
        {
            self.cast(scene);
        } else if let Event::Line { scene, line, actor, text, seconds, emotion, .. } = event
            && let Some(texts) = self.scenes.get(scene)
            && let Some(written) =
                texts.iter().find(|own| own.item.path.item.as_deref() == Some(&**line))
        {
            let (program, Performance { cast, lines, length: now }) =
                (self.run.program(), &mut self.performance);
            let position = |actor| cast.iter().position(|own| own.handle == actor);
            let actor = program.names.actors.find(actor);
            let speaker = actor.and_then(position);
            let gaze =
                actor.and_then(|actor| self.run.simulation().world().body(actor)?.gaze()?.at);
            let listener =
                if let Some(Place::Actor(other)) = gaze { position(other) } else { None };
            let pace =
                SpeechSettings { min_seconds: Seconds(0.0), ..program.settings.speech.clone() };
            let is_very_short = *seconds < VERY_SHORT
                || (*seconds < DRAWN_OUT && pace.length_of(text) < VERY_SHORT);
            // A line that is skipped or cut off ends with the speaker's next line.
            if let Some(last) = lines.iter_mut().rfind(|last| last.speaker == speaker) {
                last.ticks.end = last.ticks.end.min(*now).max(last.ticks.start + 1);
            }
            let ticks = *now..*now + (seconds.ticks().0 as usize).clamp(1, PATIENCE);
            if self.heard.insert((scene.clone(), line.clone())) {
                self.last_news = self.last_news.max(ticks.end);
            }
            let (written, emotion) = (written.clone(), *emotion);
            lines.push(SpokenLine { ticks, speaker, listener, emotion, is_very_short, written });
        }
    }

    /// Adds the actors of a scene that has started.
    fn cast(&mut self, id: &Id) {
        let (project, program) = (self.run.project(), self.run.program());
        let simulation = self.run.simulation();
        let report = program.names.scenes.find(id).and_then(|scene| simulation.report(scene));
        let Some((report, file)) = report.zip(project.file_with_id(FileKind::Scene, id)) else {
            return;
        };
        self.scenes.insert(id.clone(), project.localizable_texts_in(file.path()));
        for role in file.definition::<Scene>().into_iter().flat_map(|scene| &scene.cast) {
            let (role, cast) = (role.id.as_str(), &mut self.performance.cast);
            let handle = report.actor(role).filter(|own| simulation.world().body(*own).is_some());
            let Some(handle) = handle else { continue };
            let is_stand_in = program.stand_ins.contains(&handle);
            let is_nobody = is_stand_in || **program.names.actors.id(handle) == *NARRATOR;
            if !(is_nobody && role == NARRATOR) && cast.iter().all(|own| own.handle != handle) {
                cast.push(Performer {
                    role: role.to_owned(),
                    role_name: file.item_name(role),
                    actor: (!is_stand_in).then(|| program.names.actors.id(handle).clone()),
                    handle,
                    moments: Vec::new(),
                });
            }
        }
    }

    /// Picks the option that has been picked least. Returns false if there is none worth picking.
    fn answer(&mut self) -> bool {
        let offer = (self.run.simulation().director().offers())
            .find(|offer| self.scenes.contains_key(&offer.scene));
        self.waited = if offer.is_some() { self.waited + 1 } else { 0 };
        let Some(offer) = offer.filter(|_| self.waited >= THINKING) else { return true };
        let available = offer.options.iter().filter(|option| option.available);
        let commands = available.map(|option| format!("choose({}.{})", offer.scene, option.id));
        let Some(command) = commands.min_by_key(|command| self.picks.get(command).copied()) else {
            return false;
        };
        let picks = self.picks.entry(command.clone()).or_default();
        (*picks, self.waited) = (*picks + 1, 0);
        *picks <= MOST_PICKS && self.run.queue_commands(&command).is_ok()
    }
}
