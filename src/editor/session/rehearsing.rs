//! Goes to a moment of a run, keeps runs as takes, and begins and ends the long work of rehearsing.

use std::task::Poll;

use egui::Context;
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::document::Value;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Symbol, ids};
use greenroom_rehearsal::rehearse::{Finding, FindingKind, RehearsalConfig};
use greenroom_rehearsal::{Breakpoint, RunAtPhase, take_document};

use super::{Notice, Session};
use crate::editor::compose;
use crate::editor::dock::Pane;
use crate::editor::job::Job;
use crate::editor::playback::Source;
use crate::editor::view::{Change, Work};

/// A run that is being played up to the moment at which it is to be shown.
pub type Journey = Job<Result<(Source, RunAtPhase), String>>;

impl Session {
    pub(super) fn keep_rehearsing(&mut self, ctx: &Context) {
        let project = self.history.project();
        self.changes.update(ctx, project, self.folder.as_ref());
        self.verdicts.update(ctx, project);
        self.rehearsals.update();
        match Job::finish(&mut self.journey) {
            Poll::Ready(Some(Ok((source, RunAtPhase { rewindable, forced })))) => {
                // A take is opened to be looked at, and a phase to be watched.
                let plays_on = source.take().is_none();
                self.put_on(source, rewindable).is_playing = plays_on;
                self.show_the_cast();
                self.dock.show(Pane::Transcript);
                self.notice = forced.map(Notice::Caveat);
            }
            Poll::Ready(Some(Err(reason))) => self.notice = Some(Notice::Refused(reason)),
            _ => {}
        }
    }

    /// What is selected, if it is of one of these kinds.
    pub(super) fn selected(&self, kinds: &[Kind]) -> Option<Symbol> {
        let symbol = self.project().symbol_at(self.selection.items().last()?)?;
        kinds.contains(&symbol.kind).then_some(symbol)
    }

    pub(super) fn play_from_here(&mut self, ctx: &Context) {
        let Some(phase) = self.selected(&[Kind::Phase]) else { return };
        let (project, setup) = (self.project().clone(), self.setup());
        self.journey = Some(Job::start(ctx, move |progress| {
            let arrival =
                RunAtPhase::play_to(&project, setup, &phase, &|share| progress.report(share))?;
            let source = Source::Scene(phase.split().0?.into());
            Some(arrival.map(|arrival| (source, arrival)).map_err(|error| error.to_string()))
        }));
    }

    pub(super) fn play_to(&mut self, ctx: &Context, take: FilePath, tick: Ticks) {
        let (project, setup, source) = (self.project().clone(), self.setup(), Source::Take(take));
        self.journey = Some(Job::start(ctx, move |progress| {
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

    pub(super) fn open_finding(&mut self, ctx: &Context, finding: &Finding) {
        let (take, edit) = finding.save(self.project());
        self.apply(Change::new("Keep a finding as a take", edit.into_iter().collect()));
        let scene = Symbol::file(FileKind::Scene, finding.scene.as_str());
        let phase =
            if let FindingKind::Stall { phase } = &finding.kind { phase.as_ref() } else { None };
        if let Some(address) =
            phase.into_iter().chain([&scene]).find_map(|own| self.project().address_of(own))
        {
            self.reveal(&address);
        }
        self.play_to(ctx, take, finding.at);
    }

    pub(super) fn toggle_breakpoint(&mut self, point: Breakpoint) {
        let points = &mut self.rehearsals.breakpoints;
        if !points.remove(&point) {
            points.insert(point);
        }
        if let Some(playback) = &mut self.playback {
            playback.set_breakpoints(points);
        }
    }

    /// The selected take's set-up, or else the scene at hand, or else every scene.
    pub(super) fn config(&self) -> RehearsalConfig {
        let file = self.selection.file().and_then(|file| self.project().file(file));
        let take = file.and_then(|file| file.definition::<Take>()).map(|take| (**take).clone());
        let scene = self.scene_at_hand().filter(|_| take.is_none()).map(|scene| scene.id().into());
        RehearsalConfig { scene, take, seed: self.seed, ..RehearsalConfig::default() }
    }

    pub(super) fn begin(&mut self, ctx: &Context, work: Work) {
        match work {
            Work::Rehearsal(config) => {
                self.rehearsals.begin(ctx, self.history.project(), *config);
                self.dock.show(Pane::Rehearsal);
            }
            Work::Comparison => self.changes.compare_behaviour(ctx, self.history.project()),
        }
    }

    pub(super) fn cancel(&mut self, work: &Work) {
        match work {
            Work::Rehearsal(_) => self.rehearsals.job = None,
            Work::Comparison => self.changes.behaviour.job = None,
        }
    }

    /// Pauses the run while its take is being named, and suggests a name.
    pub fn begin_take(&mut self) -> Option<String> {
        self.playback.as_mut()?.is_playing = false;
        self.usual_take_name()
    }

    fn usual_take_name(&self) -> Option<String> {
        let playback = self.playback.as_ref()?;
        let preview = playback.run().setup().options.preview.as_ref().map(|scene| scene.as_str());
        let of = playback.source.take().map(FilePath::id).or(preview).unwrap_or("world");
        Some(format!("{} take", ids::display_name(of.trim_end_matches("_take"))))
    }

    /// Writes the whole run down, in a new file.
    pub(super) fn save_take(&mut self, name: Option<String>, expect: Vec<Expectation>) {
        let name = name.or_else(|| self.usual_take_name());
        let Some((playback, name)) = self.playback.as_ref().zip(name) else { return };
        let file = compose::free_file(self.project(), FileKind::Take, &name);
        let name = Some(name).filter(|name| *name != ids::display_name(file.id()));
        let take = Take { name, expect, ..playback.rewindable().to_take() };
        let edit = Edit::Write { file: file.clone(), document: take_document(&take) };
        self.apply(
            Change::new("Keep the run as a take", vec![edit]).selecting(vec![Address::root(&file)]),
        );
        self.notice = Some(Notice::Done(format!("Kept as {file}")));
        if let Some(playback) = &mut self.playback {
            playback.recorded_in = Some(file);
        }
    }

    /// Adds an event to what the run's take expects. A run that has none gets one.
    pub(super) fn expect(&mut self, event: usize) {
        let Some(playback) = &self.playback else { return };
        let Some(entry) = playback.rewindable().events().get(event) else { return };
        let Some(expectation) = playback.rewindable().expectation(entry) else {
            return self.notice =
                Some(Notice::Refused("No condition can tell that this has happened.".to_owned()));
        };
        let file = playback.recorded_in.as_ref().and_then(|file| self.project().file(file));
        let Some((file, take)) =
            file.and_then(|file| Some((file.path(), file.definition::<Take>()?)))
        else {
            return self.save_take(None, vec![expectation]);
        };
        let (root, mut edits) = (Address::root(file), Vec::new());
        if entry.at > take.seconds.ticks() {
            edits.push(Edit::set(root.field("seconds"), entry.at.seconds().0));
        }
        if !take.expect.contains(&expectation) {
            edits.push(Edit::Insert {
                list: root.field("expect"),
                before: None,
                item: Value::of(&expectation).into(),
            });
        }
        self.apply(Change::new("Add expectation", edits).selecting(vec![root]));
    }
}
