//! A scene as a screenplay, with one line in each row. Each row remembers its line, so that editing
//! the text keeps ids and every field that the text does not show.

mod child_rows;
mod cut_lines;
mod matching;
mod placement;
mod row_syntax;
mod scene_edits;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use greenroom_model::definitions::{Action, Line, Scene};
use greenroom_model::document::{Document, Path, Value};
use greenroom_model::ids::{LineId, RoleId};
use greenroom_model::schema::Form;
use greenroom_model::units::Seconds;
use greenroom_model::{Edit, FilePath, History, Project, ProjectFile};

use crate::{ChangeSet, IdSuffixes};
use cut_lines::CutLine;
pub use cut_lines::CutLines;
pub use row_syntax::ParsedRow;
use row_syntax::Relation;
use scene_edits::EditBuilder;

/// One row of the screenplay's text.
#[derive(Clone)]
pub struct Row {
    /// `None` for a row that is new.
    pub id: Option<LineId>,
    pub text: String,
    origin: Origin,
}

/// Where a new row came from.
#[derive(Clone, Default)]
struct Origin {
    joins: Neighbour,
    is_pasted: bool,
    /// The line that the row was cut or copied from.
    cut_line: Option<Arc<CutLine>>,
}

/// The neighbour whose branch a new row is in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Neighbour {
    #[default]
    ActionAbove,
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

/// A spoken line of a scene, with its place in the scene.
pub struct SceneLine {
    pub line: Line,
    pub phase: usize,
    /// The id of the line's action. This is the line's own id, unless the line is a variant or a
    /// follow-up.
    pub action: LineId,
    /// The kind of action that the line is pasted as.
    form: &'static Form,
    /// The line that this one follows or replaces.
    parent: Option<(LineId, Relation)>,
    pub role: RoleId,
    /// The delay of the line's action.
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
        let Some(speech) = action.speech() else { continue };
        let (name, main) = (file.item_name(speech.role.as_str()), speech.main_line());
        let action_id = main.id.clone();
        let variants = speech.variants.iter().rev();
        let variants =
            variants.map(|line| (line.clone(), Some((action_id.clone(), Relation::Variant))));
        let mut pending = Vec::from_iter(variants.chain([(main, None)]));
        while let Some((line, relation)) = pending.pop() {
            let follow_ups = line.then.iter().rev().cloned();
            pending
                .extend(follow_ups.map(|next| (next, Some((line.id.clone(), Relation::FollowUp)))));
            let row = row_syntax::format_row(
                &name,
                relation.as_ref().map(|(_, relation)| *relation),
                &line,
            );
            found.push(SceneLine {
                line,
                phase,
                action: action_id.clone(),
                form: if relation.is_none() { action.form() } else { &Action::DIALOGUE_FORM },
                parent: relation,
                role: speech.role.clone(),
                delay: *action.delay(),
                repeats: speech.repeat.is_some(),
                row,
            });
        }
    }
    found
}

type Fields = Vec<(String, Value)>;

/// The fields that the file has for an item, except those in `without`.
fn fields_of(file: &ProjectFile, id: &str, without: &[&str]) -> Fields {
    let written = file.document().and_then(|own| Some(own.find(&Path::item(id))?.value()));
    let fields = written.iter().flat_map(Value::fields);
    fields.filter(|(name, _)| !without.contains(&name.as_str())).cloned().collect()
}

/// The fields that a line keeps when it moves. Its span, follow-ups and variants are left out.
fn movable_fields(file: &ProjectFile, line: &LineId) -> Fields {
    fields_of(file, line.as_str(), &[Action::THEN, Action::INSTEAD, Action::THROUGH])
}

pub fn role_names(file: &ProjectFile) -> Vec<String> {
    let cast = file.definition::<Scene>().into_iter().flat_map(|scene| &scene.cast);
    cast.map(|role| file.item_name(role.id.as_str())).collect()
}

/// A screenplay that is being edited. Each edit is worked out from the scene as it was before
/// typing began, so half-typed names and lines leave no trace.
pub struct ScreenplayBuffer {
    pub rows: Vec<Row>,
    /// The id that each row's line has at present.
    pub ids: Vec<Option<LineId>>,
    file: FilePath,
    id_suffixes: IdSuffixes,
    before: Project,
    after: Project,
    /// The text of removed rows, by which they are recognised when they are pasted.
    remembered: HashMap<String, LineId>,
    /// The lines that were cut, whose phases have gone to the clipboard with them.
    cut: HashSet<LineId>,
    /// The speaker that each child row was given when its parent's speaker changed.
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

    /// Remembers the lines whose rows are copied or cut whole.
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

    /// Returns the change that makes the scene match this text.
    pub fn set_text(
        &mut self,
        text: &str,
        input: TextInput,
        cut_lines: &mut CutLines,
    ) -> Result<ChangeSet, String> {
        self.read_rows(text, input, cut_lines);
        self.update_scene(cut_lines)
    }

    fn read_rows(&mut self, text: &str, input: TextInput, cut_lines: &CutLines) {
        let (mut rows, changed) = matching::match_rows(&self.rows, text, &mut self.remembered);
        // Rows that were inserted above the cursor's row join that row's branch.
        if let Some((from, id)) =
            input.row.and_then(|at| Some((at, self.rows.get(at)?.id.as_ref()?)))
            && let Some(to) = rows.iter().position(|row| row.id.as_ref() == Some(id))
        {
            rows.iter_mut().take(to).skip(from).for_each(|row| row.origin.joins = Neighbour::Below);
        }
        if input.is_paste {
            cut_lines.mark_pasted(&mut rows, &changed, &self.rows);
        }
        self.rows = rows;
    }

    fn update_scene(&mut self, cut_lines: &mut CutLines) -> Result<ChangeSet, String> {
        let file = self.before.file(&self.file).ok_or("The scene no longer exists.")?;
        let lines = scene_lines(file);
        let names = role_names(file);
        let mut rows = matching::match_retyped_rows(&lines, &self.rows, &names);
        child_rows::follow_speakers(&lines, &mut rows, &names, &mut self.speakers);
        self.rows.iter_mut().zip(&rows).for_each(|(own, new)| own.text.clone_from(&new.text));
        let (positions, rows): (Vec<_>, Vec<_>) =
            child_rows::in_scene_order(&lines, &rows, &names).into_iter().unzip();
        let builder = EditBuilder::new(&self.before, file, cut_lines, self.id_suffixes)
            .ok_or("The scene cannot be read.")?;
        let (edits, ids) = builder.edits(&lines, &rows, &self.cut);
        let ids = BTreeMap::from_iter(positions.into_iter().zip(ids));
        let ids = Vec::from_iter(ids.into_values());
        let kept = HashSet::<_>::from_iter(ids.iter().flatten());
        // Cut lines were already remembered when they were cut.
        cut_lines.keep(file, &lines, |id| !kept.contains(id) && !self.cut.contains(id));
        let mut trial = History::new(self.before.clone());
        trial.apply("", &edits, None).map_err(|error| error.to_string())?;
        (self.after, self.ids) = (trial.project().clone(), ids);
        let write = self
            .document()
            .map(|own| Edit::Write { file: self.file.clone(), document: own.clone() });
        Ok(ChangeSet::new("Edit the script", Vec::from_iter(write)))
    }

    /// Makes the ids of new lines permanent. Nothing happens while a cut line may still come back,
    /// or a row lacks its speaker.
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

/// Adds a pasted conversation to the end of a scene. Returns `None` if the text is not a
/// conversation.
pub fn paste(
    project: &Project,
    file: &FilePath,
    text: &str,
    cut_lines: &CutLines,
    id_suffixes: IdSuffixes,
) -> Option<Result<ChangeSet, String>> {
    let file = project.file(file).filter(|file| file.definition::<Scene>().is_some())?;
    let (names, rows) = (role_names(file), || text.lines().filter(|row| !row.trim().is_empty()));
    let (spoken, unspoken): (Vec<_>, Vec<_>) =
        rows().partition(|row| ParsedRow::parse(row, &names).is_some());
    let is_one_known_row =
        unspoken.is_empty() && matches!(spoken[..], [row] if cut_lines.knows(row));
    (is_one_known_row || spoken.len() > unspoken.len().max(1)).then(|| {
        let mut buffer = ScreenplayBuffer::new(project, file, id_suffixes);
        let input = TextInput { is_paste: true, row: None };
        buffer.read_rows(&format!("{}\n{text}", buffer.text()), input, cut_lines);
        buffer.rows.iter_mut().for_each(|row| row.origin.joins = Neighbour::Neither);
        let change = buffer.update_scene(&mut CutLines::default())?;
        Ok(ChangeSet { name: "Paste lines".to_owned(), ..change })
    })
}
