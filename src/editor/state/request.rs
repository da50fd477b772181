//! What a panel can ask for. The editor carries requests out after the frame.

use std::path::PathBuf;

use glam::DVec2;
use greenroom_files::VoiceImport;
use greenroom_model::ids::MarkerId;
use greenroom_model::units::{Ticks, TimeOfDay};
use greenroom_model::{Address, FileKind, FilePath};
use greenroom_ops::{ChangeSet, Selection};
use greenroom_rehearsal::quest::Playthrough;
use greenroom_rehearsal::rehearse::Finding;
use greenroom_rehearsal::{Breakpoint, PlayerInput};

use crate::editor::command::Command;
use crate::editor::preferences::{PictureOptions, TimeUnit};
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::demo_examples::DemoExample;
use crate::editor::state::overlays::Overlay;
use crate::editor::state::playback::RunSource;
use crate::editor::state::rehearsals::RehearsalPlan;

/// Something that a panel, a bar or a key asks the editor to do.
#[derive(Clone, Debug)]
pub enum Request {
    Apply(ChangeSet),
    Select(Selection),
    /// Opens the view that shows a value, and selects it there.
    Reveal(Address),
    Focus(FocusRequest),
    Command(Command),
    /// Deletes items. If something uses them, the user is asked first.
    Delete(Vec<Address>),
    Paste(String),
    Play(RunSource),
    /// Begins a run with the player at a point of this map, and under the designer's control.
    StartPlayerAt(FilePath, DVec2),
    /// Winds the run to a tick.
    Seek(Ticks),
    /// Plays a take up to a tick, and waits there.
    PlayTo(FilePath, Ticks),
    OpenFinding(Box<Finding>),
    PlayThrough(Box<Playthrough>),
    SavePlaythrough(Box<Playthrough>),
    RehearseQuest(FilePath),
    SetRouteGoal(MarkerId),
    /// Sets the take that routes start from, or with `None` the start of the game.
    SetRouteTake(Option<FilePath>),
    /// Plays the route at this position among those that were found, or else the best try.
    WatchRoute(usize),
    /// Takes the routes off the map.
    ClearRoutes,
    /// Adds the run's event at this position to what its take expects.
    Expect(usize),
    ToggleBreakpoint(Breakpoint),
    ToggleCoverage,
    SetSpeed(f64),
    SetSeed(u64),
    /// Hides the report on an interrupted change to the files.
    DismissInterruption,
    ToggleOverlay(Overlay),
    Begin(Work),
    Cancel(Work),
    /// Controls the player of a cutscene.
    Cutscene(FilePath, CutsceneControl),
    SetPicture(PictureOptions),
    /// Commands in the language, for the run.
    RunCommand(String),
    /// Picks an option or skips a line.
    Answer(PlayerInput),
    /// The command of the player's E key. It is not given if it would fail.
    Interact(String),
    /// Sets whether the clock runs on while a choice waits for the player.
    LetTimePass(bool),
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
    FollowActor(String),
    StartDemoExample(&'static DemoExample),
    /// Plays in a translation from now on, or with `None` as written.
    SetLanguage(Option<String>),
    /// Sets the name that the user's comments are signed with.
    SetAuthor(String),
    SetTimeUnit(TimeUnit),
    /// Shows the lines of the speaker with this id and this name in the Lines view.
    ShowLinesOf(String, String),
    /// Copies a sound file into the project, as the recording of a line.
    AttachRecording(Address, PathBuf),
    ImportRecordings(Box<VoiceImport>),
    /// Copies a picture into the project, and lays it under a map.
    SetMapBackground {
        map: FilePath,
        picture: PathBuf,
        at: DVec2,
        width: f64,
    },
}

/// Long work, which the user begins and may cancel.
#[derive(Clone, Debug)]
pub enum Work {
    Rehearsal(Box<RehearsalPlan>),
    /// The search for routes to the chosen marker.
    Routes {
        is_thorough: bool,
    },
    /// The comparison of what plays differently since the last commit.
    Comparison,
}

/// A request that lasts one frame, for whichever view it concerns.
#[derive(Clone, Debug, PartialEq)]
pub enum FocusRequest {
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
    /// Bring the cast of the run, or the current cutscene, into sight.
    Cast,
    /// Bring the actor with this id into sight.
    Actor(String),
    /// Bring the row with this id into sight in the table of lines.
    Row(String),
    /// List only the lines of the speaker with this id and this name.
    Speaker(String, String),
    Console,
    Search,
    Script,
}
