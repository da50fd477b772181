//! What a panel is given. Panels read the project and queue requests; only the session changes
//! anything.

use egui::{Color32, Id, Response};
use greenroom_files::Folder;
use greenroom_model::definitions::{Actor, Character, Map};
use greenroom_model::ids::AudioPath;
use greenroom_model::text::Colour;
use greenroom_model::units::TimeOfDay;
use greenroom_model::{
    Address, FilePath, GestureId, History, Kind, Problem, Project, ProjectFile, Symbol,
};
use greenroom_ops::{ChangeSet, IdSuffixes, Selection};

use crate::editor::sound::{Recording, Recordings};
use crate::editor::state::changes::Changes;
use crate::editor::state::cutscene_player::{CutscenePlayers, PreviewFrame};
use crate::editor::state::overlays::Overlays;
use crate::editor::state::playback::Playback;
use crate::editor::state::rehearsals::Rehearsals;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::state::routes::Routes;
use crate::editor::state::take_statuses::TakeStatuses;
use crate::editor::theme::{self, Colours};
use crate::film::colour_number;

/// The editor's state as a panel sees it in one frame, and the queue for the panel's requests.
pub struct PanelContext<'a> {
    pub history: &'a History,
    pub project: &'a Project,
    pub selection: &'a Selection,
    /// The scene that Play plays.
    pub scene: Option<&'a FilePath>,
    /// The translation that Play plays.
    pub language: Option<&'a str>,
    /// The name that the user's comments are signed with.
    pub author: &'a str,
    pub recordings: &'a Recordings,
    pub playback: Option<&'a Playback>,
    pub cutscenes: &'a CutscenePlayers,
    pub changes: &'a Changes,
    pub rehearsals: &'a Rehearsals,
    pub routes: &'a Routes,
    pub take_statuses: &'a TakeStatuses,
    /// The frame of the cutscene that a run is showing or, with no run, of the current cutscene.
    pub preview_frame: Option<&'a PreviewFrame<'a>>,
    /// The reference that a click on the map fills in.
    pub picking: Option<&'a Address>,
    pub overlays: Overlays,
    /// Whether the designer is steering the player.
    pub is_player_controlled: bool,
    pub colours: &'static Colours,
    pub folder: Option<&'a Folder>,
    /// The hour at which Play starts.
    pub start_clock: TimeOfDay,
    pub id_suffixes: IdSuffixes,
    /// Problems found by background checks.
    pub background_problems: &'a [Problem],
    pub focus_request: &'a mut Option<FocusRequest>,
    pub requests: &'a mut Vec<Request>,
    /// Counts presses and changes of focus, each of which ends a gesture.
    pub gesture_epoch: u64,
}

impl<'a> PanelContext<'a> {
    pub fn problems(&self) -> impl Iterator<Item = &'a Problem> + use<'a> {
        self.history.problems().chain(self.background_problems)
    }

    pub fn problems_in<'f>(
        &self,
        file: &'f ProjectFile,
    ) -> impl Iterator<Item = &'f Problem> + use<'a, 'f>
    where
        'a: 'f,
    {
        let tried = self.background_problems.iter();
        file.problems().iter().chain(tried.filter(|problem| problem.file == *file.path()))
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn change(&mut self, change: ChangeSet) {
        self.request(Request::Apply(change));
    }

    /// Requests a change, and gives the keyboard to a field of the item that the change selects.
    pub fn change_and_fill_in(
        &mut self,
        change: ChangeSet,
        field: impl FnOnce(&Address) -> Address,
    ) {
        let field = change.select.iter().flatten().next().map(field);
        self.change(change);
        self.requests.extend(field.map(|field| Request::Focus(FocusRequest::Choose(field))));
    }

    /// Requests a change, or shows why there can be none.
    pub fn attempt(&mut self, change: Result<ChangeSet, String>) {
        self.request(change.map_or_else(Request::Refuse, Request::Apply));
    }

    /// Requests a change that joins the last undo step while the user stays on the same widget.
    pub fn change_by(&mut self, widget: Id, change: ChangeSet) {
        self.change(ChangeSet {
            gesture: Some(GestureId(widget.with(self.gesture_epoch).value())),
            ..change
        });
    }

    /// Gives the run a command from a gesture that could be taken for an edit.
    pub fn change_run(&mut self, command: String) {
        let caveat = "That changes only this run. To change the project, stop the run first.";
        self.request(Request::RunCommand(command));
        self.request(Request::Explain(caveat.to_owned()));
    }

    pub fn select(&mut self, item: Address) {
        self.request(Request::Select(Selection::of(vec![item])));
    }

    /// Takes the pending focus request if it equals this one, and returns whether it did.
    pub fn take_focus_request(&mut self, focus_request: &FocusRequest) -> bool {
        self.focus_request.take_if(|pending| pending == focus_request).is_some()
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

    /// A line's recording in the language that plays, or else in the language as written.
    pub fn recording(&self, audio: &AudioPath) -> Option<&'a Recording> {
        let (path, _) = match self.language.map(|code| self.project.localization(code)) {
            Some(language) => language.recording(audio.as_str(), &language.dub_folders(), false)?,
            None => self.project.recording(audio.as_str(), None)?,
        };
        Some(self.recordings.get(path)?)
    }

    pub fn actor_name(&self, id: &str) -> String {
        self.project.name_of(&Symbol::new(Kind::Actor, id))
    }

    /// The name beside an actor's line in `scene`, in the language that plays.
    pub fn speaker_name(&self, id: &str, scene: Option<&str>) -> String {
        match self.playback {
            Some(playback) => playback.run().program().speaker_name(self.project, id, scene),
            None => self.project.name_in(&Symbol::new(Kind::Actor, id), self.language),
        }
    }

    /// The colour of an actor, or of a role that nobody plays, wherever it is shown.
    pub fn actor_colour(&self, id: &str) -> Color32 {
        let map = self
            .project
            .declaring_file(&Symbol::new(Kind::Actor, id))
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
            None => self.colours.cast[colour_number(actor) % self.colours.cast.len()],
        }
    }
}
