//! Lays out a scene's phases in the shapes that the Script view shows as nested rows.
//!
//! Phases are added in the order of the script. Each way that does not yet lead anywhere is an open
//! [`Exit`], and all open exits lead to whichever phase is added next.

use std::collections::HashMap;
use std::mem::take;

use greenroom_model::definitions::{Action, ChoiceOption, Next, Phase};
use greenroom_model::document::Value;
use greenroom_model::schema::{ID, NAME, NOTE};

use super::syntax::Place;
use crate::free_ids::FreeIds;
use crate::imported_scene::Fields;

/// The Script view hides an empty phase whose id begins with this.
const REJOIN: &str = "rejoin";
/// The Script view shows an empty phase whose id begins with this as `<<else>>`.
const OTHERWISE: &str = "otherwise";

/// A way on that does not yet lead anywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// The start of the scene.
    Start,
    Phase(usize),
    /// A phase, and the position of one of its options.
    Option(usize, usize),
}

/// A line or an option.
pub struct Said {
    pub id: String,
    pub key: Option<String>,
    /// Where the words stand in the script, if a detour has copied them from another node.
    pub copied_from: Option<Place>,
    pub fields: Fields,
}

struct OptionDraft {
    said: Said,
    on_pick: Vec<String>,
    next: Option<Next>,
}

#[derive(Default)]
struct PhaseDraft {
    id: String,
    name: Option<String>,
    notes: Vec<String>,
    start_if: Option<String>,
    on_complete: Vec<String>,
    line: Option<Said>,
    timer: Option<Value>,
    /// The id of the choice, and its options.
    choice: Option<(String, Vec<OptionDraft>)>,
    next: Option<Next>,
}

/// The phases of one scene.
#[derive(Default)]
pub struct Phases {
    drafts: Vec<PhaseDraft>,
    ids: FreeIds,
    /// The ways that lead to the next statement. With none, that statement never plays.
    pub open: Vec<Exit>,
    /// The comments that go on the next phase.
    pub notes: Vec<String>,
}

impl Phases {
    pub fn new() -> Self {
        Self { open: vec![Exit::Start], ..Self::default() }
    }

    /// A free id that is made from the first of some words.
    pub fn id(&mut self, words: &str, fallback: &str) -> String {
        self.ids.of_words(words, fallback)
    }

    /// The id that is asked for if it is free, or else that id with a number.
    pub fn id_like(&mut self, stem: &str) -> String {
        self.ids.take(stem, |_| true)
    }

    /// The id in sheets of a copy is that of its original, so that the line is translated once.
    fn record(said: Said, form: &str, more: Fields, sheet_ids: &HashMap<Place, String>) -> Value {
        let key = said.key.or_else(|| sheet_ids.get(&said.copied_from?).cloned());
        let identity = [(ID, said.id.into())].into_iter().chain(text(ChoiceOption::KEY, key));
        Value::record(form, identity.chain(said.fields).chain(more))
    }

    fn lead(&mut self, exit: Exit, next: Next) {
        match exit {
            Exit::Start => {}
            Exit::Phase(phase) => self.drafts[phase].next = Some(next),
            Exit::Option(phase, option) => {
                self.option(phase, option)
                    .into_iter()
                    .for_each(|own| own.next = Some(next.clone()));
            }
        }
    }

    fn option(&mut self, phase: usize, option: usize) -> Option<&mut OptionDraft> {
        self.drafts[phase].choice.as_mut()?.1.get_mut(option)
    }

    /// Whether an exit needs no jump to reach the phase that is added next.
    fn falls_through(&self, exit: Exit) -> bool {
        match exit {
            Exit::Start => self.drafts.is_empty(),
            Exit::Phase(phase) => {
                phase + 1 == self.drafts.len() && self.drafts[phase].start_if.is_none()
            }
            Exit::Option(..) => false,
        }
    }

    /// Adds a phase, and returns its position. Its exit is then the only open one.
    fn add(&mut self, draft: PhaseDraft) -> usize {
        for exit in take(&mut self.open) {
            if !self.falls_through(exit) {
                self.lead(exit, Next::Goto(draft.id.as_str().into()));
            }
        }
        self.drafts.push(draft);
        self.open.push(Exit::Phase(self.drafts.len() - 1));
        self.drafts.len() - 1
    }

    fn draft(&mut self, words: &str, fallback: &str) -> PhaseDraft {
        PhaseDraft {
            id: self.id(words, fallback),
            notes: take(&mut self.notes),
            ..PhaseDraft::default()
        }
    }

    fn add_blank(&mut self, stem: &str) -> usize {
        let id = self.id_like(stem);
        self.add(PhaseDraft { id, ..PhaseDraft::default() })
    }

    /// The last phase, if nothing but its end leads on, and if `fits` says that more may join it.
    fn joinable(&mut self, fits: impl Fn(&PhaseDraft) -> bool) -> Option<usize> {
        let [exit @ Exit::Phase(last)] = self.open[..] else { return None };
        (self.falls_through(exit) && fits(&self.drafts[last])).then(|| {
            self.drafts[last].notes.append(&mut self.notes);
            last
        })
    }

    pub fn say(&mut self, first_words: &str, line: Said) {
        let draft = PhaseDraft { line: Some(line), ..self.draft(first_words, "line") };
        self.add(draft);
    }

    pub fn wait(&mut self, seconds: f64) {
        let fields = [(ID, self.id_like("timer").into()), (Action::SECONDS, seconds.into())];
        let timer = Some(Value::record(Action::TIMER_FORM.name, fields));
        let draft = PhaseDraft {
            timer,
            name: Some(format!("Wait {seconds} s")),
            ..self.draft("wait", "wait")
        };
        self.add(draft);
    }

    /// Runs a statement of the language.
    pub fn run(&mut self, statement: String) {
        if let [Exit::Option(phase, option)] = self.open[..]
            && let Some(option) = self.option(phase, option)
        {
            return option.on_pick.push(statement);
        }
        let phase = self.joinable(|last| !last.on_complete.is_empty()).unwrap_or_else(|| {
            let words = match statement.split_once(['(', '=']) {
                Some((name, _)) if name.ends_with(' ') => format!("set {name}"),
                other => other.unwrap_or_default().0.to_owned(),
            };
            let draft = self.draft(&words, "run");
            self.add(draft)
        });
        self.drafts[phase].on_complete.push(statement);
    }

    /// Leaves the scene.
    pub fn leave(&mut self, next: Next) {
        if self.drafts.is_empty() && !self.open.is_empty() {
            let draft = self.draft("leave", "leave");
            self.add(draft);
        }
        take(&mut self.open).into_iter().for_each(|exit| self.lead(exit, next.clone()));
    }

    /// Adds a choice, and returns the position of its phase. No exit is open afterwards.
    pub fn offer(&mut self, options: Vec<Said>) -> usize {
        let follows_a_line = |last: &PhaseDraft| last.line.is_some() && last.choice.is_none();
        let phase = self.joinable(follows_a_line).unwrap_or_else(|| {
            let draft = self.draft("choose", "choose");
            self.add(draft)
        });
        let options =
            options.into_iter().map(|said| OptionDraft { said, on_pick: Vec::new(), next: None });
        self.drafts[phase].choice = Some((self.id_like("choice"), options.collect()));
        self.open.clear();
        phase
    }

    /// Adds a phase for each test, and one for the case that none is true. Returns the exit of each
    /// of those phases. No exit is open afterwards.
    pub fn test(&mut self, tests: Vec<String>, has_else: bool) -> Vec<Exit> {
        let mut exits = Vec::new();
        for test in tests {
            let draft = self.draft(&format!("if {test}"), "test");
            self.add(PhaseDraft { start_if: Some(test), ..draft });
            exits.append(&mut self.open);
        }
        self.add_blank(if has_else { OTHERWISE } else { REJOIN });
        exits.append(&mut self.open);
        exits
    }

    /// Gives the branches that are still open a last phase to end in.
    pub fn finish(&mut self) {
        if !self.open.iter().all(|exit| self.falls_through(*exit)) {
            self.add_blank(REJOIN);
        }
    }

    /// `sheet_ids` has the id in sheets of the line at each place.
    pub fn into_value(self, sheet_ids: &HashMap<Place, String>) -> Value {
        let next = |name, next: Option<Next>| next.map(|next| (name, next_value(&next)));
        let option = |OptionDraft { said, on_pick, next: own }| {
            let more = text(ChoiceOption::ON_PICK, Some(on_pick.join("\n")));
            let more = more.into_iter().chain(next(ChoiceOption::NEXT, own));
            Self::record(said, ChoiceOption::FORM.name, more.collect(), sheet_ids)
        };
        let phase = |draft: PhaseDraft| {
            let line = draft
                .line
                .map(|said| Self::record(said, Action::DIALOGUE_FORM.name, Vec::new(), sheet_ids));
            let choice = draft.choice.map(|(id, options)| {
                let options = Value::List(options.into_iter().map(option).collect());
                Value::record(
                    Action::CHOICE_FORM.name,
                    [(ID, id.into()), (Action::OPTIONS, options)],
                )
            });
            let actions = Value::List([line, draft.timer, choice].into_iter().flatten().collect());
            let fields = [
                Some((ID, draft.id.into())),
                text(NAME, draft.name),
                text(NOTE, Some(draft.notes.join("\n"))),
                text(Phase::START_IF, draft.start_if),
                text(Phase::ON_COMPLETE, Some(draft.on_complete.join("\n"))),
                Some((Phase::ACTIONS, actions)),
                next(Phase::NEXT, draft.next),
            ];
            Value::record(Phase::FORM.name, fields.into_iter().flatten())
        };
        Value::List(self.drafts.into_iter().map(phase).collect())
    }
}

fn next_value(next: &Next) -> Value {
    let name = next.form().name.to_owned();
    match next {
        Next::Following | Next::End => Value::Word(name),
        Next::Goto(phase) => Value::Tuple(name, vec![phase.as_str().into()]),
        Next::Play(scene) => Value::Tuple(name, vec![scene.as_str().into()]),
    }
}

/// A field of text, unless the text is missing or blank.
pub fn text(name: &'static str, text: Option<String>) -> Option<(&'static str, Value)> {
    text.filter(|text| !text.trim().is_empty()).map(|text| (name, text.into()))
}
