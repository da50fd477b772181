//! One open project: its history, its selection and its run. All changes to them happen here.

mod commands;
mod importing;
mod playing;
mod recovery;
mod rehearsing;
mod reloading;
mod screening;
mod tracing;
mod voicing;
mod writing;

use egui::{Context, Key, Ui};
use greenroom_director::handles::MapIx;
use greenroom_files::Folder;
use greenroom_model::definitions::Scene;
use greenroom_model::units::TimeOfDay;
use greenroom_model::{
    Address, Content, FileKind, FilePath, Gesture, History, Problem, Project, ProjectFile,
    translation_problems,
};
use greenroom_rehearsal::script_problems;

use super::changes::Changes;
use super::compose::cutscene::{Ripple, remove_stray_markers};
use super::dock::{Dock, Pane};
use super::job::Derived;
use super::panels::Panels;
use super::playback::Playback;
use super::rehearsals::Rehearsals;
use super::selection::{Selection, exists};
use super::sound::Recordings;
use super::verdicts::Verdicts;
use super::view::{Attention, Change, Request, View};
use super::{compose, theme, widgets};
pub use screening::Booth;

pub use reloading::inspect;

/// What the status bar last had to say.
pub enum Notice {
    Done(String),
    /// It was done, but not quite as asked.
    Caveat(String),
    Refused(String),
}

impl Notice {
    pub fn cancelled() -> Self {
        Self::Done("Cancelled. Undo brings back what you typed".to_owned())
    }
}

pub struct Session {
    pub history: History,
    /// What became of an interrupted change to the files, until the user dismisses it.
    pub interrupted: Option<String>,
    /// `None` for the built-in demo, until it is saved.
    pub folder: Option<Folder>,
    reloading: reloading::Reloading,
    safekeeping: recovery::Safekeeping,
    pub selection: Selection,
    pub playback: Option<Playback>,
    pub journey: Option<rehearsing::Journey>,
    pub booth: Booth,
    /// Those of camera scripts and translations, which take more than their own file to find.
    further_problems: Derived<Vec<Problem>>,
    pub changes: Changes,
    pub rehearsals: Rehearsals,
    verdicts: Verdicts,
    pub recordings: Recordings,
    language: Option<String>,
    pub speed: f64,
    pub seed: u64,
    /// The hour at which Play starts.
    clock: TimeOfDay,
    /// The map to which the view has last followed the player.
    hero_map: Option<MapIx>,
    pub notice: Option<Notice>,
    pub dock: Dock,
    panels: Panels,
    picking: Option<Address>,
    /// The items that were last copied, and their file as it was then.
    copied: Option<(String, ProjectFile)>,
    attention: Option<Attention>,
    spell: u64,
    focus: Option<egui::Id>,
    /// The gesture that the pointer is in the middle of, which Escape takes back.
    dragged: Option<Gesture>,
}

impl Session {
    pub fn new(project: Project, folder: Option<Folder>) -> Self {
        let stored =
            folder.as_ref().and_then(|folder| Dock::parse(&folder.read_private(Dock::FILE)?));
        let mut session = Self {
            history: History::new(project),
            folder,
            reloading: Default::default(),
            safekeeping: Default::default(),
            selection: Selection::default(),
            playback: None,
            journey: None,
            booth: Booth::default(),
            further_problems: Derived::default(),
            changes: Changes::default(),
            rehearsals: Rehearsals::default(),
            verdicts: Verdicts::default(),
            recordings: Recordings::default(),
            language: None,
            speed: 1.0,
            seed: 0,
            clock: TimeOfDay::MORNING,
            hero_map: None,
            interrupted: None,
            notice: None,
            dock: stored.unwrap_or_default(),
            panels: Panels::default(),
            picking: None,
            copied: None,
            attention: None,
            spell: 0,
            focus: None,
            dragged: None,
        };
        session.forget_what_is_gone();
        session.open_something();
        if session.folder.is_none() {
            session.dock.show(Pane::Welcome);
        }
        session
    }

    pub fn project(&self) -> &Project {
        self.history.project()
    }

    /// Those of the files, and those that are found beside the UI thread.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.history.problems().chain(self.further_problems.get().into_iter().flatten())
    }

    /// Opens the fullest scene and the map of its cast, unless the layout has files open.
    fn open_something(&mut self) {
        let project = self.project().clone();
        if self.dock.visible_files().next().is_none() {
            let length =
                |file: &&ProjectFile| file.definition::<Scene>().map(|scene| scene.phases.len());
            let scene = project.files_of(FileKind::Scene).max_by_key(length);
            let needed =
                scene.map(|scene| project.reach(&[scene.path().clone()])).unwrap_or_default();
            let map = needed
                .into_iter()
                .chain(project.files())
                .find(|file| file.path().kind() == FileKind::Map);
            scene
                .into_iter()
                .chain(map)
                .for_each(|file| self.dock.show(Pane::File(file.path().clone())));
        }
        self.selection =
            Selection::nothing_in(&self.scene_at_hand().unwrap_or_else(FilePath::project));
    }

    /// Failing to remember a layout is not worth interrupting the user.
    pub fn remember_layout(&self) {
        if let Some((folder, text)) = self.folder.as_ref().zip(self.dock.to_text()) {
            let _ = folder.write_private(Dock::FILE, &text);
        }
    }

    /// The scene that Play plays.
    pub fn scene_at_hand(&self) -> Option<FilePath> {
        let scenes = || self.dock.visible_files().filter(|file| file.kind() == FileKind::Scene);
        let is_among_the_lines = |file: &&FilePath| {
            file.kind() == FileKind::Scene && self.dock.is_in_front(&Pane::Lines)
        };
        scenes()
            .find(|file| Some(*file) == self.selection.file())
            .or_else(|| scenes().next())
            .or_else(|| self.selection.file().filter(is_among_the_lines))
            .cloned()
    }

    pub fn begin_frame(&mut self, ctx: &Context) {
        let focus = ctx.memory(|memory| memory.focused());
        let (pressed, down, escape) = ctx.input(|input| {
            (input.pointer.any_pressed(), input.pointer.any_down(), input.key_pressed(Key::Escape))
        });
        if std::mem::replace(&mut self.focus, focus) != focus || pressed {
            self.spell += 1;
        }
        if escape && !widgets::is_popup_open(ctx) {
            self.picking = None;
            self.dragged.take().filter(|_| down).map(|_| self.history.undo());
        }
        self.dragged.take_if(|_| !down);
        self.keep_rehearsing(ctx);
        self.keep_playing(ctx);
        self.keep_screening(ctx);
        self.further_problems.update(ctx, self.history.project(), || {
            |project: &Project| {
                Some([script_problems(project), translation_problems(project)].concat())
            }
        });
    }

    pub fn show_panels(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let mut attention = self.attention.take();
        let projection = self.booth.projection(self.playback.as_ref());
        let (scene, language) = (self.scene_at_hand(), self.language().map(str::to_owned));
        let mut view = View {
            scene: scene.as_ref(),
            language: language.as_deref(),
            recordings: &self.recordings,
            history: &self.history,
            project: self.history.project(),
            selection: &self.selection,
            playback: self.playback.as_ref(),
            booth: &self.booth,
            further_problems: self.further_problems.get().map_or(&[], Vec::as_slice),
            changes: &self.changes,
            rehearsals: &self.rehearsals,
            verdicts: &self.verdicts,
            projection: projection.as_ref(),
            picking: self.picking.as_ref(),
            colours: theme::colours(ui.ctx()),
            folder: self.folder.as_ref(),
            start_clock: self.clock,
            attention: &mut attention,
            requests,
            spell: self.spell,
        };
        self.panels.show(ui, &mut self.dock, &mut view);
    }

    /// Carries out a request, or hands back one that needs a dialog or concerns the window.
    pub fn handle(&mut self, ctx: &Context, request: Request) -> Option<Request> {
        match request {
            Request::Change(change) if change.is_cancelled => self.keep_for_undo(&change),
            Request::Change(change) => {
                let gesture =
                    change.gesture.filter(|_| ctx.input(|input| input.pointer.any_down()));
                // A drag or a spell of typing is not over, and may yet come back to a marker.
                let change = match change.gesture {
                    Some(_) => change,
                    None => remove_stray_markers(self.project(), change),
                };
                self.dragged = if self.apply(change) { gesture } else { self.dragged };
            }
            Request::Select(selection) => self.selection = selection,
            Request::Reveal(address) => self.reveal(&address),
            Request::Attend(attention) => self.attention = Some(attention),
            Request::Delete(items) if compose::lasting_uses(self.project(), &items).is_empty() => {
                self.delete(&items)
            }
            Request::Paste(text) => {
                let scene = self.copied.as_ref().filter(|(own, _)| own.lines().eq(text.lines()));
                let source = compose::PasteSource {
                    cards_from: scene.map(|(_, file)| file),
                    rows: &self.panels.script.cuttings,
                };
                let pasted = compose::paste(self.project(), &self.selection, &text, &source);
                self.attempt(pasted.and_then(|change| self.landed(change, &[])))
            }
            Request::Play(source) => self.play(source),
            Request::Project(file, control) => self.control(file, control),
            Request::Seek(tick) => self.seek(|_| tick),
            Request::PlayTo(take, tick) => self.play_to(ctx, take, tick),
            Request::OpenFinding(finding) => self.open_finding(ctx, &finding),
            Request::Expect(event) => self.expect(event),
            Request::ToggleBreakpoint(point) => self.toggle_breakpoint(point),
            Request::ToggleCoverage => self.rehearsals.hides_coverage ^= true,
            Request::Begin(work) => self.begin(ctx, work),
            Request::Cancel(work) => self.cancel(&work),
            Request::Give(text) => self.notice = self.give(&text).err().map(Notice::Refused),
            Request::Console(text) => {
                let reply = self.answer(&text);
                self.panels.console.record(text, reply);
            }
            Request::PickOnMap(field) => self.picking = field,
            Request::Refuse(reason) => self.notice = Some(Notice::Refused(reason)),
            Request::Explain(_) if matches!(self.notice, Some(Notice::Refused(_))) => {}
            Request::Explain(caveat) => self.notice = Some(Notice::Caveat(caveat)),
            Request::SetClock(time) => self.set_clock(time),
            Request::SaveTake(name) => self.save_take(Some(name), Vec::new()),
            Request::Watch(actor) => self.watch(actor),
            Request::Speak(language) => self.speak(language),
            Request::Receive(delivery) => self.receive(&delivery),
            Request::Attach(line, sound) => self.attach(&line, sound),
            Request::Tour(tour) => self.tour(tour),
            Request::Trace { map, picture, at, width } => {
                let change = self.trace(&map, &picture, at, width);
                self.attempt(change);
            }
            Request::Command(command) => return self.obey(ctx, command),
            Request::Delete(_) => return Some(request),
        }
        None
    }

    /// Says whether the project changed.
    fn apply(&mut self, change: Change) -> bool {
        let before = self.project().clone();
        let outcome = self.history.apply(&change.name, &change.edits, change.gesture);
        self.notice = outcome
            .err()
            .map(|error| Notice::Refused(format!("{} was not done. {error}", change.name)));
        if let Some(items) = change.select.filter(|_| self.notice.is_none()) {
            if let Some(item) = items.last() {
                self.reveal(item);
            }
            self.selection = Selection::of(items);
        }
        self.forget_what_is_gone();
        !before.is_same(self.project())
    }

    /// Leaves the project as it is, with the change one Undo away.
    fn keep_for_undo(&mut self, change: &Change) {
        let before = self.project().clone();
        let outcome = self.history.apply(&change.name, &change.edits, None);
        if outcome.is_ok() && !before.is_same(self.project()) {
            self.history.cancel_last("Cancel typing");
            self.notice = Some(Notice::cancelled());
        }
    }

    fn attempt(&mut self, change: Result<Change, String>) {
        match change {
            Ok(change) => _ = self.apply(change),
            Err(reason) => self.notice = Some(Notice::Refused(reason)),
        }
    }

    /// Unlike cutting, it also removes the markers that were made for the deleted clips alone.
    pub fn delete(&mut self, items: &[Address]) {
        if items.is_empty() {
            return;
        }
        let change = self.deletion(items);
        self.attempt(change.map(|own| remove_stray_markers(self.project(), own)));
    }

    fn deletion(&self, items: &[Address]) -> Result<Change, String> {
        let ripple = items.first().map_or(Ripple::Off, |item| self.booth.ripple(&item.file));
        compose::delete(self.project(), items, ripple)
    }

    fn forget_what_is_gone(&mut self) {
        let project = self.history.project();
        self.selection.prune(project);
        self.picking.take_if(|field| !exists(project, &field.owner()));
        self.dock.close(|pane| matches!(pane, Pane::File(file) if project.file(file).is_none()));
    }

    pub fn reveal(&mut self, address: &Address) {
        let Some(file) = self.project().file(&address.file) else { return };
        let kind = address.file.kind();
        let is_text = matches!(file.content(), Content::Text(_)) && !compose::is_decoded(file);
        if self.is_script_at_hand(file) {
            // Its timeline shows it.
        } else if kind == FileKind::Translation && file.errors().next().is_none() {
            self.selection = Selection::of(vec![Address::root(&address.file)]);
            return self.attend(
                Pane::Lines,
                Attention::Row(address.path.item.clone().unwrap_or_default()),
            );
        } else if is_text || matches!(kind, FileKind::Scene | FileKind::Cutscene | FileKind::Map) {
            self.dock.show(Pane::File(address.file.clone()));
        } else if kind == FileKind::Story {
            self.dock.show(Pane::Story);
        } else if kind == FileKind::Project && address.path.to_string().starts_with("settings") {
            self.dock.show(Pane::Settings);
        } else if kind == FileKind::Project && address.path.to_string().starts_with("variables") {
            self.dock.show(Pane::Variables);
        }
        self.selection = match address.owner() {
            owner if exists(self.project(), &owner) => Selection::of(vec![owner]),
            _ => Selection::nothing_in(&address.file),
        };
        self.attention = Some(Attention::Show);
    }
}
