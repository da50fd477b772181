//! What a panel is given, and all that it can ask for. Panels read the project and queue
//! requests; only the session changes anything.

use std::path::PathBuf;

use egui::{Color32, Id, Response};
use glam::DVec2;
use greenroom_files::{Folder, VoiceImport};
use greenroom_model::definitions::{Actor, Character, Map};
use greenroom_model::ids::AudioPath;
use greenroom_model::text::Colour;
use greenroom_model::units::{Ticks, TimeOfDay};
use greenroom_model::{
    Address, Edit, FileKind, FilePath, Gesture, History, Kind, Problem, Project, ProjectFile,
    Symbol,
};
use greenroom_rehearsal::Breakpoint;
use greenroom_rehearsal::rehearse::{Finding, RehearsalConfig};

use super::changes::Changes;
use super::command::Command;
use super::demo::Tour;
use super::playback::{Playback, Source};
use super::projector::{Control, Projection};
use super::rehearsals::Rehearsals;
use super::selection::Selection;
use super::session::Booth;
use super::sound::{Recording, Recordings};
use super::theme::{self, Colours};
use super::verdicts::Verdicts;
use super::widgets::Ending;

/// Edits that are one named undo step.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub name: String,
    pub edits: Vec<Edit>,
    pub gesture: Option<Gesture>,
    /// What to select afterwards.
    pub select: Option<Vec<Address>>,
    /// The user typed it and then cancelled. It takes effect only if they undo that.
    pub is_cancelled: bool,
}

impl Change {
    pub fn new(name: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { name: name.into(), edits, ..Self::default() }
    }

    #[must_use]
    pub fn selecting(self, items: Vec<Address>) -> Self {
        Self { select: Some(items), ..self }
    }

    /// The change for typing that ended this way. A user who has left a draft for somewhere else
    /// is not brought back to what it made.
    #[must_use]
    pub fn typed(self, ending: Ending) -> Self {
        Self { select: self.select.filter(|_| ending == Ending::Entered), ..self }
            .cancelled_by(ending)
    }

    /// As [`typed`](Self::typed), but what it makes is selected even if the user has left.
    #[must_use]
    pub fn cancelled_by(self, ending: Ending) -> Self {
        Self { is_cancelled: ending == Ending::Cancelled, ..self }
    }
}

#[derive(Clone, Debug)]
pub enum Request {
    Change(Change),
    Select(Selection),
    /// Opens the view that shows it, and selects it there.
    Reveal(Address),
    Attend(Attention),
    Command(Command),
    /// Deletes, after asking if something uses it.
    Delete(Vec<Address>),
    Paste(String),
    Play(Source),
    /// Winds the run to a tick.
    Seek(Ticks),
    /// Plays a take up to a tick, and waits there.
    PlayTo(FilePath, Ticks),
    OpenFinding(Box<Finding>),
    /// Has a take expect the run's event at this position.
    Expect(usize),
    ToggleBreakpoint(Breakpoint),
    ToggleCoverage,
    Begin(Work),
    Cancel(Work),
    /// Works the projector of a cutscene.
    Project(FilePath, Control),
    /// Commands in the language, for the run.
    Give(String),
    /// A line of the console: a question or commands.
    Console(String),
    /// Lets the next click on the map fill in this reference, or with `None` ends that.
    PickOnMap(Option<Address>),
    /// Says in the status bar why something was not done.
    Refuse(String),
    /// Says in the status bar what else to know about the request before it, unless that failed.
    Explain(String),
    /// Sets the clock of the run or, with none, the hour at which the next begins.
    SetClock(TimeOfDay),
    /// Keeps the run as a take with this name.
    SaveTake(String),
    /// Lets the run go on, with the actor who has this id in sight.
    Watch(String),
    Tour(&'static Tour),
    /// Plays in a translation from now on, or with `None` as written.
    Speak(Option<String>),
    /// Copies a sound file into the project, as the recording of a line.
    Attach(Address, PathBuf),
    Receive(Box<VoiceImport>),
    /// Copies a picture into the project, and lays it under a map.
    Trace {
        map: FilePath,
        picture: PathBuf,
        at: DVec2,
        width: f64,
    },
}

/// Long work, which the user begins and may cancel.
#[derive(Clone, Debug)]
pub enum Work {
    Rehearsal(Box<RehearsalConfig>),
    /// Of what plays differently since the last commit.
    Comparison,
}

/// Something for whichever view it concerns to do once.
#[derive(Clone, Debug, PartialEq)]
pub enum Attention {
    /// Bring the selection into sight.
    Show,
    /// Fill the view with the selection.
    Frame,
    /// Let the user type the name of what is selected, or its words if it is a line.
    Rename,
    /// Ask for the name of a new file.
    Create(FileKind),
    /// Open the picker of this field, or let the user type its code.
    Choose(Address),
    /// Bring the cast of the run, or the cutscene at hand, into sight.
    Cast,
    /// Bring the actor with this id into sight.
    Actor(String),
    /// Bring the row with this id into sight in the table of lines.
    Row(String),
    Console,
    Search,
    Script,
}

pub struct View<'a> {
    pub history: &'a History,
    pub project: &'a Project,
    pub selection: &'a Selection,
    /// The scene that Play plays.
    pub scene: Option<&'a FilePath>,
    /// The translation that Play plays.
    pub language: Option<&'a str>,
    pub recordings: &'a Recordings,
    pub playback: Option<&'a Playback>,
    pub booth: &'a Booth,
    pub changes: &'a Changes,
    pub rehearsals: &'a Rehearsals,
    pub verdicts: &'a Verdicts,
    /// The cutscene that a run is showing or, with no run, the one at hand.
    pub projection: Option<&'a Projection<'a>>,
    /// The reference that a click on the map fills in.
    pub picking: Option<&'a Address>,
    pub colours: &'static Colours,
    pub folder: Option<&'a Folder>,
    /// The hour at which Play starts.
    pub start_clock: TimeOfDay,
    /// Those that are found beside the UI thread.
    pub(super) further_problems: &'a [Problem],
    pub(super) attention: &'a mut Option<Attention>,
    pub(super) requests: &'a mut Vec<Request>,
    /// Counts presses and changes of focus, each of which ends a gesture.
    pub(super) spell: u64,
}

impl<'a> View<'a> {
    pub fn problems(&self) -> impl Iterator<Item = &'a Problem> + use<'a> {
        self.history.problems().chain(self.further_problems)
    }

    pub fn problems_in<'f>(
        &self,
        file: &'f ProjectFile,
    ) -> impl Iterator<Item = &'f Problem> + use<'a, 'f>
    where
        'a: 'f,
    {
        let tried = self.further_problems.iter();
        file.problems().iter().chain(tried.filter(|problem| problem.file == *file.path()))
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn change(&mut self, change: Change) {
        self.request(Request::Change(change));
    }

    /// A change, or why there can be none.
    pub fn attempt(&mut self, change: Result<Change, String>) {
        self.request(change.map_or_else(Request::Refuse, Request::Change));
    }

    /// A change that joins the last one while the user stays on the same widget.
    pub fn change_by(&mut self, widget: Id, change: Change) {
        self.change(Change { gesture: Some(Gesture(widget.with(self.spell).value())), ..change });
    }

    /// Gives the run a command from a gesture that could be taken for an edit.
    pub fn change_run(&mut self, command: String) {
        let caveat = "That changes only this run. To change the project, stop the run first.";
        self.request(Request::Give(command));
        self.request(Request::Explain(caveat.to_owned()));
    }

    pub fn select(&mut self, item: Address) {
        self.request(Request::Select(Selection::of(vec![item])));
    }

    /// Takes the pending attention, if it is this one.
    pub fn attends(&mut self, attention: &Attention) -> bool {
        self.attention.take_if(|pending| pending == attention).is_some()
    }

    /// Selects as every view does: a click replaces, Ctrl or Shift toggles, and a drag, a right
    /// click or the keyboard's focus keeps a selection that already has the item.
    pub fn select_by(&mut self, response: &Response, item: impl FnOnce() -> Address) {
        let takes_hold = response.drag_started_by(egui::PointerButton::Primary)
            || response.secondary_clicked()
            || response.gained_focus();
        if !response.clicked() && !takes_hold {
            return;
        }
        let (item, modifiers) = (item(), response.ctx.input(|input| input.modifiers));
        if response.clicked() && (modifiers.command || modifiers.shift) {
            self.request(Request::Select(self.selection.toggled(item)));
        } else if response.clicked() || !self.selection.items().contains(&item) {
            self.select(item);
        }
    }

    /// Selects what a box has caught, adding to the selection with Ctrl or Shift.
    pub fn select_boxed(&mut self, ctx: &egui::Context, file: &FilePath, caught: Vec<Address>) {
        let adds = ctx.input(|input| input.modifiers.command || input.modifiers.shift);
        let base = if adds { self.selection.clone() } else { Selection::nothing_in(file) };
        self.request(Request::Select(base.with(caught)));
    }

    /// In the language that plays, if it has been recorded in that.
    pub fn recording(&self, audio: &AudioPath) -> Option<&'a Recording> {
        let of = |language| self.project.recording(audio.as_str(), language);
        Some(self.recordings.get(of(self.language).or_else(|| of(None))?.0)?)
    }

    pub fn actor_name(&self, id: &str) -> String {
        self.project.name_of(&Symbol::new(Kind::Actor, id))
    }

    /// The colour of an actor, or of a role that nobody plays, wherever it is shown.
    pub fn actor_colour(&self, id: &str) -> Color32 {
        let map = self
            .project
            .holder(&Symbol::new(Kind::Actor, id))
            .and_then(|file| file.definition::<Map>());
        let actor = map.and_then(|map| map.actors.iter().find(|actor| actor.id.as_str() == id));
        self.colour_of(id, actor.map(|actor| actor.character.as_str()))
    }

    pub fn character_colour(&self, id: &str) -> Option<Color32> {
        let character = self.project.definition::<Character>(id)?;
        Colour::parse(character.colour.as_ref()?.as_str()).map(theme::rgb)
    }

    pub fn colour_of(&self, actor: &str, character: Option<&str>) -> Color32 {
        match character.and_then(|id| self.character_colour(id)) {
            Some(own) => own,
            None if actor == Actor::PLAYER => self.colours.accent,
            None => {
                let mixed = actor
                    .bytes()
                    .fold(0_usize, |sum, byte| (sum * 33 + usize::from(byte)) % 65_521);
                self.colours.cast[mixed % self.colours.cast.len()]
            }
        }
    }
}
