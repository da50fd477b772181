//! Turns a run into a take, and its events into expectations.

use greenroom_director::{Entry, Event, Reason};
use greenroom_model::definitions::{self, Expectation, Take};
use greenroom_model::document::{Document, Value};
use greenroom_model::schema::value_of;
use greenroom_model::units::Ticks;
use greenroom_model::{Edit, FileKind, FilePath, Project};

use crate::Run;

impl Run {
    /// A take with this run's set-up, its cues up to `end`, and no expectations.
    pub fn to_take(&self, end: Ticks) -> Take {
        let setup = self.setup();
        let cues = self.cues().filter(|cue| cue.at <= end);
        Take {
            seed: setup.seed,
            clock: setup.clock,
            preview: setup.options.preview.clone(),
            language: setup.options.language.clone(),
            seconds: end.seconds(),
            wait_for: None,
            cues: cues
                .map(|cue| definitions::Cue {
                    at: cue.at.seconds(),
                    wait_for: None,
                    run: (*cue.text).into(),
                })
                .collect(),
            expect: Vec::new(),
            name: None,
            note: None,
            extra: Default::default(),
        }
    }
}

/// The file for a take, and the edit that writes it. There is no edit if the project has a take that
/// differs only in its name and note. A new file's id is `stem`, with a number if that is taken.
pub(crate) fn take_file(take: &Take, stem: &str, project: &Project) -> (FilePath, Option<Edit>) {
    let plays_alike = |other: &Take| {
        Take { name: take.name.clone(), note: take.note.clone(), ..other.clone() } == *take
    };
    let mut takes = project.files_of(FileKind::Take);
    if let Some(file) =
        takes.find(|file| file.definition::<Take>().is_some_and(|own| plays_alike(own)))
    {
        return (file.path().clone(), None);
    }
    // An id has at most 96 characters, and this one may need a number.
    let stem = &stem[..stem.floor_char_boundary(88)];
    let mut ids = (1..).map(|n| if n == 1 { stem.to_owned() } else { format!("{stem}_{n}") });
    let id = ids.find(|id| project.file_with_id(FileKind::Take, id).is_none()).unwrap_or_default();
    let file = FilePath::new(FileKind::Take, &id);
    (file.clone(), Some(Edit::Write { file, document: take_document(take) }))
}

/// A take's file, in the standard layout.
pub fn take_document(take: &Take) -> Document {
    let mut value = value_of(take);
    if let Value::Record(_, fields) = &mut value
        && let Some((_, seed)) = fields.iter_mut().find(|(field, _)| field == "seed")
    {
        // A number would be rounded to 53 bits.
        *seed = Value::Word(take.seed.to_string());
    }
    Document::of(&value)
}

/// The expectations that could stand for an event, the most specific first. The caller must check
/// that one still holds at the end of the event's tick.
pub(crate) fn expectations(entry: &Entry) -> Vec<Expectation> {
    let by = |condition: String| Expectation::By(entry.at.seconds(), condition.as_str().into());
    let at = |condition: String| Expectation::At(entry.at.seconds(), condition.as_str().into());
    vec![match &entry.event {
        Event::SceneWaiting { scene, .. } => at(format!("waiting({scene})")),
        Event::SceneStarted { scene } => by(format!("playing({scene})")),
        Event::SceneResumed { scene } => at(format!("playing({scene}) and not paused({scene})")),
        Event::ScenePaused { scene, .. } => at(format!("paused({scene})")),
        Event::SceneEnded { scene, reason: Reason::Completed, .. } => {
            by(format!("finished({scene})"))
        }
        Event::SceneEnded { scene, .. } => at(format!("not playing({scene})")),
        Event::PhaseStarted { scene, phase } => by(format!("in_phase({scene}.{phase})")),
        Event::PhaseEnded { scene, phase } => at(format!("not in_phase({scene}.{phase})")),
        Event::PhaseSkipped { scene, phase, .. } => {
            let condition = format!("in_phase({scene}.{phase})");
            return vec![
                Expectation::Never(condition.as_str().into()),
                at(format!("not {condition}")),
            ];
        }
        Event::Line { scene, action, actor, .. } => {
            at(format!("speaking({actor}) and not done({scene}.{action})"))
        }
        Event::QuestStarted { quest } => by(format!("running({quest})")),
        Event::QuestStopped { quest } => at(format!("not running({quest})")),
        Event::Chosen { scene, option, .. } => by(format!("times_chosen({scene}.{option}) > 0")),
        Event::Choice { scene, .. } => at(format!("choosing({scene})")),
        Event::Stage { quest, stage, .. } => by(format!("stage_done({quest}, {stage})")),
        Event::CutsceneStarted { cutscene } => by(format!("showing({cutscene})")),
        Event::Subtitle { cutscene, .. } => at(format!("showing({cutscene})")),
        Event::CutsceneEnded { cutscene, .. } => at(format!("not showing({cutscene})")),
        Event::DoorLocked { door } => at(format!("locked({door})")),
        Event::TalkRefused { scene, .. } => at(format!("not paused({scene})")),
        Event::Awareness { actor, target, state, .. } => {
            at(format!("awareness({actor}, {target}) == {}", state.word()))
        }
        Event::Alert { actor, level } => at(format!("alert_level({actor}) == {}", level.word())),
        Event::Decoy { actor, .. } => {
            return vec![at(format!("has_interest({actor})")), at(format!("fleeing({actor})"))];
        }
        Event::Comment { actor, .. } => at(format!("speaking({actor})")),
        Event::Shrunk { actor } => at(format!("shrunk({actor})")),
        Event::Unshrunk { actor } => at(format!("not shrunk({actor})")),
        // The language has no question for these.
        Event::Social { .. }
        | Event::Trigger { .. }
        | Event::Command { .. }
        | Event::Signal { .. }
        | Event::Print { .. }
        | Event::Error { .. } => {
            return Vec::new();
        }
    }]
}
