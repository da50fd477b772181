//! Rehearsals, breakpoints, and keeping runs as takes.

use egui::Context;
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::document::Value;
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Symbol, ids};
use greenroom_ops as ops;
use greenroom_ops::ChangeSet;
use greenroom_rehearsal::quest::Playthrough;
use greenroom_rehearsal::rehearse::{Finding, RehearsalConfig};
use greenroom_rehearsal::{Breakpoint, take_document};

use super::Session;
use crate::editor::notice::Notice;
use crate::editor::pane::Pane;
use crate::editor::state::playback::RunSource;
use crate::editor::state::rehearsals::RehearsalPlan;
use crate::editor::state::request::Work;

impl Session {
    pub fn open_finding(&mut self, ctx: &Context, finding: &Finding) {
        let (take, edit) = finding.save(self.project());
        self.apply(ChangeSet::new("Save a finding as a take", edit.into_iter().collect()));
        let scene = Symbol::file(FileKind::Scene, finding.scene.as_str());
        let phase = finding.kind.phase();
        if let Some(address) =
            phase.into_iter().chain([&scene]).find_map(|own| self.project().address_of(own))
        {
            self.reveal(&address);
        }
        self.transport.play_to(ctx, self.store.project(), RunSource::Take(take), finding.at);
    }

    /// The selected phase, action, line or option of a scene.
    pub fn place_to_play_from(&self) -> Option<Symbol> {
        let kinds = [Kind::Phase, Kind::Action, Kind::Line, Kind::Option];
        let is_in_a_scene = self.workspace.selection.file()?.kind() == FileKind::Scene;
        self.workspace.selected(self.project(), &kinds).filter(|_| is_in_a_scene)
    }

    pub fn play_from_selection(&mut self, ctx: &Context) {
        if let Some(item) = self.place_to_play_from() {
            self.transport.play_from(ctx, self.store.project(), item);
        }
    }

    pub fn toggle_breakpoint_at_selection(&mut self) {
        if let Some(item) = self.workspace.selected(self.project(), &[Kind::Phase, Kind::Action]) {
            self.toggle_breakpoint(Breakpoint::Item(item));
        }
    }

    pub fn toggle_breakpoint(&mut self, point: Breakpoint) {
        let points = &mut self.analyses.rehearsals.breakpoints;
        if !points.remove(&point) {
            points.insert(point);
        }
        if let Some(playback) = &mut self.transport.playback {
            playback.set_breakpoints(points);
        }
    }

    /// Rehearses the selected take's set-up, the selected quest, the current scene, or everything.
    pub fn rehearse(&mut self, ctx: &Context) {
        let (selected, seed) = (self.workspace.selection.file().cloned(), self.transport.seed);
        let file = selected.as_ref().and_then(|file| self.project().file(file));
        let take = file.and_then(|file| file.definition::<Take>()).map(|take| (**take).clone());
        let scene = self.workspace.current_scene().filter(|_| take.is_none());
        let plan = match selected.filter(|file| file.kind() == FileKind::Quest) {
            Some(quest) => RehearsalPlan::of_quest(&quest, seed),
            None if take.is_none() && scene.is_none() => RehearsalPlan::everything(seed),
            None => {
                let scene = scene.map(|scene| scene.id().into());
                let scenes = Some(RehearsalConfig { scene, take, seed, runs: None });
                RehearsalPlan { scenes, quests: None }
            }
        };
        self.start_work(ctx, Work::Rehearsal(plan.into()));
    }

    pub fn rehearse_quest(&mut self, ctx: &Context, quest: &FilePath) {
        let plan = RehearsalPlan::of_quest(quest, self.transport.seed);
        self.start_work(ctx, Work::Rehearsal(plan.into()));
    }

    pub fn play_through(&mut self, ctx: &Context, playthrough: Playthrough) {
        let source = RunSource::Playthrough(playthrough.take.into());
        self.transport.play_to(ctx, self.store.project(), source, playthrough.at);
    }

    pub fn save_playthrough(&mut self, playthrough: &Playthrough) {
        let (file, edit) = playthrough.save(self.project());
        let words = match edit {
            Some(_) => format!("Added {file} to the project"),
            None => format!("The project has this take already, as {file}"),
        };
        self.apply(ChangeSet::new("Save a playthrough as a take", edit.into_iter().collect()));
        self.notice = Some(Notice::Done(words));
    }

    pub fn start_work(&mut self, ctx: &Context, work: Work) {
        match work {
            Work::Rehearsal(plan) => {
                self.analyses.rehearsals.begin(ctx, self.store.project(), *plan);
                self.workspace.dock.show(Pane::Rehearsal);
            }
            Work::Routes { is_thorough } => self.find_routes(ctx, is_thorough),
            Work::Comparison => self.analyses.changes.compare_behaviour(ctx, self.store.project()),
        }
    }

    /// Keeps the whole run as a take, in a new file.
    pub fn save_take(&mut self, name: Option<String>, expect: Vec<Expectation>) {
        let name = name.or_else(|| self.transport.suggested_take_name());
        let Some((playback, name)) = self.transport.playback.as_ref().zip(name) else { return };
        let take = Take { expect, ..playback.rewindable().to_take() };
        let file = self.write_take(name, take);
        if let Some(playback) = &mut self.transport.playback {
            playback.recorded_in = Some(file);
        }
    }

    /// Adds a take to the project, and returns its new file.
    pub(super) fn write_take(&mut self, name: String, take: Take) -> FilePath {
        let file = ops::unused_file_path(self.project(), FileKind::Take, &name);
        let name = Some(name).filter(|name| *name != ids::display_name(file.id()));
        let document = take_document(&Take { name, ..take });
        self.apply(
            ChangeSet::new(
                "Save the run as a take",
                vec![Edit::Write { file: file.clone(), document }],
            )
            .selecting(vec![Address::root(&file)]),
        );
        self.notice = Some(Notice::Done(format!("Added {file} to the project")));
        file
    }

    /// Adds an event to what the run's take expects. A run with no take is first kept as one.
    pub fn add_expectation(&mut self, event: usize) {
        let Some(playback) = &self.transport.playback else { return };
        let Some(entry) = playback.rewindable().events().get(event) else { return };
        let Some(expectation) = playback.rewindable().expectation(entry) else {
            return self.notice = Some(Notice::Refused(
                "A take cannot expect this event, because no condition can test for it.".to_owned(),
            ));
        };
        // A take that has waited has other times in its file than in this run.
        let file = playback.recorded_in.as_ref().filter(|_| playback.run().take_delay().0 == 0);
        let file = file.and_then(|file| self.project().file(file));
        let Some((file, take)) =
            file.and_then(|file| Some((file.path(), file.definition::<Take>()?)))
        else {
            return self.save_take(None, vec![expectation]);
        };
        let (root, mut edits) = (Address::root(file), Vec::new());
        if entry.at > take.seconds.ticks() {
            edits.push(Edit::set(root.field(Take::SECONDS), entry.at.seconds().0));
        }
        if !take.expect.contains(&expectation) {
            edits.push(Edit::Insert {
                list: root.field(Take::EXPECT),
                before: None,
                item: Value::of(&expectation).into(),
            });
        }
        self.apply(ChangeSet::new("Add expectation", edits).selecting(vec![root]));
    }
}
