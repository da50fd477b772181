//! A scene as a screenplay, a line to a row. Each row remembers which line it is, so that editing
//! the text keeps ids, and all that the text does not show.

mod cue;
mod cut_lines;
mod matching;
mod placement;
mod revision;
mod ties;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use greenroom_model::definitions::{Action, Line, Scene};
use greenroom_model::document::{Document, Path, Value};
use greenroom_model::ids::{LineId, RoleId};
use greenroom_model::units::Seconds;
use greenroom_model::{Edit, FilePath, History, Project, ProjectFile};

use crate::{ChangeSet, IdSuffixes};
pub use cue::ParsedRow;
use cue::Tie;
use cut_lines::CutLine;
pub use cut_lines::CutLines;
use revision::Revision;

#[derive(Clone)]
pub struct Row {
    /// `None` for a row that is new.
    pub id: Option<LineId>,
    pub text: String,
    origin: Origin,
}

/// How a new row came to be.
#[derive(Clone, Default)]
struct Origin {
    joins: Joins,
    is_pasted: bool,
    /// The line that it was cut or copied from.
    cut_line: Option<Arc<CutLine>>,
}

/// The neighbour whose branch a new row is in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Joins {
    #[default]
    Above,
    Below,
    Neither,
}

/// What the user did to the text.
#[derive(Clone, Copy)]
pub struct TextInput {
    pub is_paste: bool,
    /// The row that had the cursor, if nothing was selected.
    pub row: Option<usize>,
}

/// A line of the scene, and where it stands.
pub struct SceneLine {
    pub line: Line,
    pub phase: usize,
    /// The id of its action, which is its own unless it is a variant or a follow-up.
    pub action: LineId,
    /// The line that it follows or replaces.
    parent: Option<(LineId, Tie)>,
    pub role: RoleId,
    /// That of its action.
    pub delay: Seconds,
    pub repeats: bool,
    row: String,
}

/// The lines of a scene, in the order of its script.
pub fn scene_lines(file: &ProjectFile) -> Vec<SceneLine> {
    let mut found = Vec::new();
    let phases = file.definition::<Scene>().into_iter().flat_map(|scene| &scene.phases);
    for (phase, action) in
        phases.enumerate().flat_map(|(at, own)| own.actions.iter().map(move |it| (at, it)))
    {
        let (Action::Dialogue { role, emotion, instead, note, when, delay, repeat, .. }, Some(own)) =
            (action, action.speech().map(|speech| speech.main_line()))
        else {
            continue;
        };
        let (name, action) = (file.item_name(role.as_str()), own.id.clone());
        let variants =
            instead.iter().rev().map(|line| (line.clone(), Some((action.clone(), Tie::Variant))));
        let mut pending = Vec::from_iter(variants);
        let own = Line { emotion: Some(*emotion), note: note.clone(), when: when.clone(), ..own };
        pending.push((own, None));
        while let Some((line, tie)) = pending.pop() {
            let follow_ups = line.then.iter().rev().cloned();
            pending.extend(follow_ups.map(|next| (next, Some((line.id.clone(), Tie::FollowUp)))));
            let row = cue::row(&name, tie.as_ref().map(|(_, tie)| *tie), &line);
            found.push(SceneLine {
                line,
                phase,
                action: action.clone(),
                parent: tie,
                role: role.clone(),
                delay: *delay,
                repeats: repeat.is_some(),
                row,
            });
        }
    }
    found
}

type Fields = Vec<(String, Value)>;

/// What is written for an item, without some fields.
fn fields_of(file: &ProjectFile, id: &str, without: &[&str]) -> Fields {
    let written = file.document().and_then(|own| Some(own.find(&Path::item(id))?.value()));
    let fields = written.iter().flat_map(Value::fields);
    fields.filter(|(name, _)| !without.contains(&name.as_str())).cloned().collect()
}

/// What a line takes with it to another place: not its span, nor the lines that have rows of their own.
fn loose_fields(file: &ProjectFile, line: &LineId) -> Fields {
    fields_of(file, line.as_str(), &["then", "instead", "through"])
}

pub fn role_names(file: &ProjectFile) -> Vec<String> {
    let cast = file.definition::<Scene>().into_iter().flat_map(|scene| &scene.cast);
    cast.map(|role| file.item_name(role.id.as_str())).collect()
}

/// A script that is being typed in. The scene is always worked out from how it was before, so what
/// is typed on the way to a name or a line leaves no trace.
pub struct ScreenplayBuffer {
    pub rows: Vec<Row>,
    /// The id that each row's line has at present.
    pub ids: Vec<Option<LineId>>,
    file: FilePath,
    id_suffixes: IdSuffixes,
    before: Project,
    after: Project,
    /// What rows said when they were cut, by which they are known again when they are pasted.
    remembered: HashMap<String, LineId>,
    /// The lines that were cut, whose phases have gone to the clipboard with them.
    cut: HashSet<LineId>,
    /// The speakers that tied rows were given, when that of their line changed.
    speakers: HashMap<LineId, String>,
}

impl ScreenplayBuffer {
    pub fn new(project: &Project, file: &ProjectFile, id_suffixes: IdSuffixes) -> Self {
        let row = |own: SceneLine| Row {
            id: Some(own.line.id),
            text: own.row,
            origin: Origin::default(),
        };
        let rows = Vec::from_iter(scene_lines(file).into_iter().map(row));
        Self {
            ids: rows.iter().map(|row| row.id.clone()).collect(),
            rows,
            file: file.path().clone(),
            id_suffixes,
            before: project.clone(),
            after: project.clone(),
            remembered: HashMap::new(),
            cut: HashSet::new(),
            speakers: HashMap::new(),
        }
    }

    pub fn text(&self) -> String {
        Vec::from_iter(self.rows.iter().map(|row| row.text.as_str())).join("\n")
    }

    fn document(&self) -> Option<&Document> {
        self.after.file(&self.file)?.document()
    }

    /// Whether nothing else has changed the scene.
    pub fn is_current(&self, file: &ProjectFile) -> bool {
        *file.path() == self.file && file.document() == self.document()
    }

    /// The first row that has words but no speaker, and so is only a note.
    pub fn first_row_without_speaker(&self) -> Option<usize> {
        let names = self.after.file(&self.file).map(role_names).unwrap_or_default();
        self.rows.iter().position(|row| {
            !row.text.trim().is_empty() && ParsedRow::parse(&row.text, &names).is_none()
        })
    }

    /// Remembers the lines of the rows that go to the clipboard whole.
    pub fn copy(&mut self, rows: RangeInclusive<usize>, text: &str, cuts: bool, to: &mut CutLines) {
        let Some(file) = self.after.file(&self.file) else { return };
        let whole = HashSet::<_>::from_iter(text.lines().map(str::trim));
        let copied = self.rows.iter().zip(&self.ids).enumerate().filter_map(|(at, (row, id))| {
            id.clone().filter(|_| rows.contains(&at) && whole.contains(row.text.trim()))
        });
        let copied = HashSet::<_>::from_iter(copied);
        to.keep(file, &scene_lines(file), |id| copied.contains(id));
        if cuts {
            self.cut.extend(copied);
        }
    }

    /// Makes the scene say this.
    pub fn set_text(
        &mut self,
        text: &str,
        input: TextInput,
        cut_lines: &mut CutLines,
    ) -> Result<ChangeSet, String> {
        self.read_rows(text, input, cut_lines);
        self.follow_rows(cut_lines)
    }

    fn read_rows(&mut self, text: &str, input: TextInput, cut_lines: &CutLines) {
        let (mut rows, changed) = matching::carry_ids(&self.rows, text, &mut self.remembered);
        // A row that the cursor has pushed down has opened the rows above it.
        if let Some((from, id)) =
            input.row.and_then(|at| Some((at, self.rows.get(at)?.id.as_ref()?)))
            && let Some(to) = rows.iter().position(|row| row.id.as_ref() == Some(id))
        {
            rows.iter_mut().take(to).skip(from).for_each(|row| row.origin.joins = Joins::Below);
        }
        if input.is_paste {
            cut_lines.mark_pasted(&mut rows, &changed, &self.rows);
        }
        self.rows = rows;
    }

    fn follow_rows(&mut self, cut_lines: &mut CutLines) -> Result<ChangeSet, String> {
        let file = self.before.file(&self.file).ok_or("The scene is gone.")?;
        let lines = scene_lines(file);
        let names = role_names(file);
        let mut rows = matching::with_retyped(&lines, &self.rows, &names);
        ties::follow_speakers(&lines, &mut rows, &names, &mut self.speakers);
        self.rows.iter_mut().zip(&rows).for_each(|(own, new)| own.text.clone_from(&new.text));
        let (positions, rows): (Vec<_>, Vec<_>) =
            ties::gathered(&lines, &rows, &names).into_iter().unzip();
        let revision = Revision::new(&self.before, file, cut_lines, self.id_suffixes)
            .ok_or("The scene cannot be read.")?;
        let (edits, ids) = revision.edits(&lines, &rows, &self.cut);
        let ids = BTreeMap::from_iter(positions.into_iter().zip(ids));
        let ids = Vec::from_iter(ids.into_values());
        let kept = HashSet::<_>::from_iter(ids.iter().flatten());
        // What was cut is kept already, as it was at that moment.
        cut_lines.keep(file, &lines, |id| !kept.contains(id) && !self.cut.contains(id));
        let mut trial = History::new(self.before.clone());
        trial.apply("", &edits, None).map_err(|error| error.to_string())?;
        (self.after, self.ids) = (trial.project().clone(), ids);
        let write = self
            .document()
            .map(|own| Edit::Write { file: self.file.clone(), document: own.clone() });
        Ok(ChangeSet::new("Edit the script", Vec::from_iter(write)))
    }

    /// Gives the new lines their ids for good, unless a line that was cut may yet come back, or a
    /// row may yet get its speaker.
    pub fn finalize_ids(&mut self) {
        let had = self.before.file(&self.file).map(scene_lines).unwrap_or_default();
        let has = |id: &LineId| {
            self.after.file(&self.file).is_some_and(|file| file.item_kind(id.as_str()).is_some())
        };
        let is_back = |id| self.rows.iter().any(|row| row.id.as_ref() == Some(id));
        let is_whole = had.iter().all(|own| has(&own.line.id)) && self.cut.iter().all(is_back);
        if is_whole && self.first_row_without_speaker().is_none() {
            self.cut.clear();
            self.before = self.after.clone();
            for (row, id) in self.rows.iter_mut().zip(&self.ids) {
                (row.id, row.origin.cut_line) = (id.clone(), None);
                row.origin.is_pasted = false;
            }
        }
    }
}

/// Adds a conversation to the end of a scene. `None` if the text is not one.
pub fn paste(
    project: &Project,
    file: &FilePath,
    text: &str,
    cut_lines: &CutLines,
    id_suffixes: IdSuffixes,
) -> Option<Result<ChangeSet, String>> {
    let file = project.file(file).filter(|file| file.definition::<Scene>().is_some())?;
    let (names, rows) = (role_names(file), || text.lines().filter(|row| !row.trim().is_empty()));
    let (cues, strays): (Vec<_>, Vec<_>) =
        rows().partition(|row| ParsedRow::parse(row, &names).is_some());
    let is_one_known_row = strays.is_empty() && matches!(cues[..], [row] if cut_lines.knows(row));
    (is_one_known_row || cues.len() > strays.len().max(1)).then(|| {
        let mut manuscript = ScreenplayBuffer::new(project, file, id_suffixes);
        let input = TextInput { is_paste: true, row: None };
        manuscript.read_rows(&format!("{}\n{text}", manuscript.text()), input, cut_lines);
        manuscript.rows.iter_mut().for_each(|row| row.origin.joins = Joins::Neither);
        let change = manuscript.follow_rows(&mut CutLines::default())?;
        Ok(ChangeSet { name: "Paste lines".to_owned(), ..change })
    })
}
