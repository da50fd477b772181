//! The results of rehearsing a quest.

use std::fmt;

use greenroom_model::definitions::{Ending, Take};
use greenroom_model::units::Ticks;
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, Symbol};

use crate::Explanation;
use crate::take_writing::take_file;

/// What rehearsing one quest has shown.
#[derive(Clone, Debug, PartialEq)]
pub struct QuestReport {
    /// How many states of the story were explored.
    pub states: usize,
    pub endings: Vec<ReachedEnding>,
    pub findings: Vec<QuestFinding>,
    pub warnings: Vec<QuestWarning>,
    /// The quest's stages, scenes, phases, lines, options and triggers that some playthrough reaches.
    pub reached: Vec<Symbol>,
    pub unreached: Vec<Symbol>,
    /// Why the search was not exhaustive. The list is empty if it was.
    pub limits: Vec<SearchLimit>,
}

impl QuestReport {
    /// The kinds of item that are listed if they were never reached.
    pub const LISTED_KINDS: [Kind; 4] =
        [Kind::Stage, Kind::File(FileKind::Scene), Kind::Option, Kind::Line];

    pub fn is_exhaustive(&self) -> bool {
        self.limits.is_empty()
    }

    /// Every ending can be reached, and the quest can be finished whatever the player does.
    pub fn is_sound(&self) -> bool {
        self.is_exhaustive() && self.findings.is_empty()
    }

    /// The sentence that says that a quest with an ending is sound.
    pub fn assurance(&self) -> Option<&'static str> {
        (self.is_sound() && !self.endings.is_empty()).then_some(
            "Every ending can be reached, and whatever the player does, the quest can still be finished.",
        )
    }

    /// The unreached items of one kind. A dialogue action counts as a line.
    pub fn unreached(&self, kind: Kind) -> impl Iterator<Item = &Symbol> {
        let is_wanted = move |own| own == kind || (own, kind) == (Kind::Action, Kind::Line);
        self.unreached.iter().filter(move |item| is_wanted(item.kind))
    }
}

/// A run that uses only what a player or the game can do. It has been played in the whole world.
#[derive(Clone, Debug, PartialEq)]
pub struct Playthrough {
    /// What is done, each as a sentence.
    pub steps: Vec<String>,
    /// The moment at which the run has come to what it shows.
    pub at: Ticks,
    pub take: Take,
    /// The id that the take's file should have.
    pub(crate) take_id: String,
}

impl Playthrough {
    /// The file for the take, and the edit that writes it. There is no edit if the project has such a
    /// take already.
    pub fn save(&self, project: &Project) -> (FilePath, Option<Edit>) {
        take_file(&self.take, &self.take_id, project)
    }
}

/// An ending, and the shortest way to it that was found.
#[derive(Clone, Debug, PartialEq)]
pub struct ReachedEnding {
    pub stage: u32,
    /// `None` if the quest marks no ending, and this is its highest stage.
    pub ending: Option<Ending>,
    /// A sentence such as `Stage 30, “Returned”, ends the quest in success`.
    pub title: String,
    /// The take expects the stage to be set.
    pub playthrough: Playthrough,
}

/// What is wrong with a quest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QuestFindingKind {
    /// The player can come to a state from which no ending can be reached.
    DeadEnd,
    UnreachableEnding {
        stage: u32,
    },
    Error {
        message: String,
    },
}

/// A fault of a quest, with the shortest way to it that was found.
#[derive(Clone, Debug, PartialEq)]
pub struct QuestFinding {
    pub kind: QuestFindingKind,
    /// A sentence such as `If Ann dies before the player talks to Ann, nothing can set stage 20.`
    pub title: String,
    /// Other moves that lead to the same dead end, each as a clause.
    pub other_causes: Vec<String>,
    /// What would usually fix it.
    pub advice: String,
    pub why: Explanation,
    /// The option, trigger, scene or stage at which things go wrong.
    pub place: Option<Address>,
    /// The take fails until the quest is fixed.
    pub playthrough: Playthrough,
}

impl QuestFinding {
    /// The sentence that lists the other causes, if there are any.
    pub fn also(&self) -> Option<String> {
        let causes = self.other_causes.join(", or if ");
        (!causes.is_empty()).then(|| format!("The same happens if {causes}."))
    }
}

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuestWarningKind {
    /// The search was not exhaustive.
    Limit,
    /// Another quest can end in a way that keeps this one from ever starting.
    NeverStarts,
    /// The player can come to a state from which only a kill ends the quest, and only in failure.
    OnlyByKilling,
}

/// Something that a designer should know of, but that need not be a fault.
#[derive(Clone, Debug, PartialEq)]
pub struct QuestWarning {
    pub kind: QuestWarningKind,
    pub message: String,
    /// The way to the state that the warning is about, if it is about one.
    pub playthrough: Option<Playthrough>,
}

/// A reason why a search did not cover every state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SearchLimit {
    /// The search stopped after this many states.
    States(usize),
    /// A number can go on growing or falling past this size.
    Number { name: String, largest: u64 },
    /// One move rolls `chance` too often for every mix of outcomes to be tried.
    Chance,
    /// No move changed the answer to this condition, though a player might.
    Condition(String),
    /// The search found this, but could not play it again in the whole world.
    Unconfirmed(String),
}

impl fmt::Display for SearchLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(states) => {
                write!(f, "The search stopped at its limit, after {states} states.")
            }
            Self::Number { name, largest } => {
                write!(
                    f,
                    "`{name}` can change without end. Values past {largest} were not told apart."
                )
            }
            Self::Chance => {
                f.write_str("One step rolls `chance` too often for every outcome to be tried.")
            }
            Self::Condition(condition) => write!(
                f,
                "Rehearse found no way to change the answer to `{condition}`, though a player might."
            ),
            Self::Unconfirmed(what) => write!(
                f,
                "The search found {what}, but could not play it again in the whole world. It may need rare luck or exact timing."
            ),
        }
    }
}
