//! The text of a screenplay while it is being edited.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use greenroom_model::definitions::Scene;
use greenroom_model::document::Document;
use greenroom_model::ids::LineId;
use greenroom_model::{Edit, FilePath, History, Project, ProjectFile};

use super::baseline::Baseline;
use super::markup::Markup;
use super::outline::Outline;
use super::scene_edits::{EditBuilder, options_of};
use super::{
    CutLines, Keyword, Neighbour, ParsedRow, Part, Row, RowId, RowProblem, RowSyntax, TextInput,
    branching, child_rows, indentation, matching, problems, role_names, rows_of_screenplay,
    scene_lines,
};
use crate::{ChangeSet, IdAllocator, IdSuffixes};

const UNREADABLE: &str = "The scene cannot be read.";

/// A screenplay that is being edited. Each edit is worked out from the scene as it was before
/// typing began, so half-typed names and lines leave no trace.
pub struct ScreenplayBuffer {
    pub rows: Vec<Row<RowId>>,
    /// The id that each row's item has at present.
    pub ids: Vec<Option<RowId>>,
    /// What is wrong with the rows, from the top down.
    pub problems: Vec<RowProblem>,
    baseline: Baseline,
    /// The rows with their present ids, among those of the hidden phases.
    placed: Vec<Row<RowId>>,
    file: FilePath,
    id_suffixes: IdSuffixes,
    before: Project,
    after: Project,
    /// The text of removed rows, by which they are recognised when they are pasted.
    remembered: HashMap<String, RowId>,
    /// The lines that were cut, whose phases have gone to the clipboard with them.
    cut: HashSet<LineId>,
    /// The speaker that each child row was given when its parent's speaker changed.
    speakers: HashMap<LineId, String>,
}

impl ScreenplayBuffer {
    pub fn new(project: &Project, file: &ProjectFile, id_suffixes: IdSuffixes) -> Self {
        let (placed, mut baseline) = (Outline::of(file).rows, Baseline::default());
        baseline.replace(placed.clone());
        let rows = Vec::from_iter(placed.iter().filter(|row| is_shown(row)).cloned());
        let ids = Vec::from_iter(rows.iter().map(|row| row.id.clone()));
        Self {
            problems: problems::of(project, file, &rows, &ids),
            ids,
            rows,
            baseline,
            placed,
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
            !row.text.trim().is_empty()
                && matches!(RowSyntax::of(&row.text, &names), RowSyntax::Note)
        })
    }

    /// Whether a row is half typed, so that writing the text afresh from the scene would change it.
    pub fn is_unfinished(&self) -> bool {
        self.first_row_without_speaker().is_some()
            || self.problems.iter().any(|own| own.is_unfinished)
    }

    /// Finds the rows' problems again if the project has changed, as when a variable is added.
    pub fn check_again(&mut self, project: &Project) {
        if let Some(file) = project.file(&self.file).filter(|_| !project.is_same(&self.after)) {
            self.problems = problems::of(project, file, &self.rows, &self.ids);
            self.after = project.clone();
        }
    }

    /// Remembers the lines whose rows are copied or cut whole.
    pub fn copy(&mut self, rows: RangeInclusive<usize>, text: &str, cuts: bool, to: &mut CutLines) {
        let Some(file) = self.after.file(&self.file) else { return };
        let whole = HashSet::<_>::from_iter(text.lines().map(str::trim));
        let copied = self.rows.iter().zip(&self.ids).enumerate().filter_map(|(at, (row, id))| {
            id.clone().filter(|_| rows.contains(&at) && whole.contains(row.text.trim()))
        });
        let copied = HashSet::<_>::from_iter(copied);
        to.keep_options(file, |id| copied.contains(&RowId::new(id, Part::Option)));
        let copied = HashSet::<_>::from_iter(copied.iter().filter_map(RowId::line));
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
        let before = self.before.file(&self.file).ok_or("The scene no longer exists.")?.clone();
        let mut trial = History::new(self.before.clone());
        let (edits, mut rows) = self.line_edits(&before, cut_lines)?;
        trial.apply("", &edits, None).map_err(|error| error.to_string())?;
        let is_branching = self.has_markup(&before);
        if is_branching {
            let (project, baseline) = (trial.project(), &self.baseline);
            let edits = branching::edits(
                project,
                &before,
                baseline,
                &mut rows,
                cut_lines,
                self.id_suffixes,
            );
            trial.apply("", &edits.ok_or(UNREADABLE)?, None).map_err(|error| error.to_string())?;
        }
        self.after = trial.project().clone();
        let file = self.after.file(&self.file).ok_or(UNREADABLE)?;
        cut_lines.keep_options(&before, |id| file.item_kind(id).is_none());
        self.ids = rows.iter().filter(|row| is_shown(row)).map(|row| row.id.clone()).collect();
        self.problems = problems::of(&self.after, file, &self.rows, &self.ids);
        if !is_branching {
            // A phase that has lost its line may now look like markup, which this text lacks.
            rows = Outline::without_markup(file).rows;
        }
        self.placed = rows;
        let write = self
            .document()
            .map(|own| Edit::Write { file: self.file.clone(), document: own.clone() });
        Ok(ChangeSet::new("Edit the script", Vec::from_iter(write)))
    }

    /// Whether the text has markup, or had any before typing began.
    fn has_markup(&self, before: &ProjectFile) -> bool {
        let names = role_names(before);
        let has_some = |row: &Row<RowId>| {
            Markup::parse(&row.text, &names).is_some()
                || ParsedRow::parse(&row.text, &names)
                    .is_some_and(|own| own.tagged.has(Keyword::If))
        };
        self.rows.iter().chain(self.baseline.rows()).any(has_some)
    }

    /// Returns the edits that make the scene's lines match the text, and the rows with the ids that
    /// their lines then have.
    fn line_edits(
        &mut self,
        file: &ProjectFile,
        cut_lines: &mut CutLines,
    ) -> Result<(Vec<Edit>, Vec<Row<RowId>>), String> {
        let (lines, names) = (scene_lines(file), role_names(file));
        let (places, rows): (Vec<_>, Vec<_>) = line_rows(&self.rows, &names).into_iter().unzip();
        let mut rows = matching::match_retyped_rows(&lines, &rows, &names);
        child_rows::follow_speakers(&lines, &mut rows, &names, &mut self.speakers);
        places.iter().zip(&rows).for_each(|(at, new)| self.rows[*at].text.clone_from(&new.text));
        let (positions, rows): (Vec<_>, Vec<_>) =
            child_rows::in_scene_order(&lines, &rows, &names).into_iter().unzip();
        let ids = IdAllocator::new(&self.before, &self.file, self.id_suffixes);
        let builder = EditBuilder::new(&self.before, file, cut_lines, ids).ok_or(UNREADABLE)?;
        let (edits, ids) = builder.edits(&lines, &rows, &self.cut);
        let kept = HashSet::<_>::from_iter(ids.iter().flatten());
        // Cut lines were already remembered when they were cut.
        cut_lines.keep(file, &lines, |id| !kept.contains(id) && !self.cut.contains(id));
        let mut ids = BTreeMap::from_iter(positions.into_iter().map(|at| places[at]).zip(ids));
        let mut rows = self.rows.clone();
        for (at, row) in rows.iter_mut().enumerate() {
            row.id = match ids.remove(&at) {
                Some(line) => line.map(|id| RowId::new(id, Part::Line)),
                None => row.id.take().filter(|id| id.part != Part::Line),
            };
        }
        Ok((edits, rows))
    }

    /// Makes the ids of new items permanent. Nothing happens while a cut line or option may still
    /// come back, or a row is half typed.
    pub fn finalize_ids(&mut self) {
        let had = self.before.file(&self.file).map(scene_lines).unwrap_or_default();
        let has =
            |id: &str| self.after.file(&self.file).is_some_and(|file| file.item_kind(id).is_some());
        let is_back = |id| self.rows.iter().any(|row| row.id == Some(RowId::new(id, Part::Line)));
        let scene = self.before.file(&self.file).and_then(ProjectFile::definition::<Scene>);
        let is_whole = had.iter().all(|own| has(own.line.id.as_str()))
            && scene.is_none_or(|scene| options_of(scene).all(|own| has(own.id.as_str())))
            && self.cut.iter().all(is_back);
        if is_whole && !self.is_unfinished() {
            self.cut.clear();
            self.before = self.after.clone();
            self.baseline.replace(self.placed.clone());
            for (row, id) in self.rows.iter_mut().zip(&self.ids) {
                (row.id, row.origin.cut_line) = (id.clone(), None);
                row.origin.is_pasted = false;
            }
        }
    }
}

fn is_shown(row: &Row<RowId>) -> bool {
    row.id.as_ref().is_none_or(|id| id.part != Part::Hidden)
}

/// The rows that are lines or notes, each with its position in the text. A new line does not join
/// the branch of a neighbour from which markup or indentation sets it apart.
fn line_rows(rows: &[Row<RowId>], names: &[String]) -> Vec<(usize, Row)> {
    let is_markup =
        Vec::from_iter(rows.iter().map(|row| Markup::parse(&row.text, names).is_some()));
    let is_filled = |at: &usize| !rows[*at].text.trim().is_empty();
    let line = |(at, row): (usize, &Row<RowId>)| {
        let is_apart = |other: usize| {
            is_markup[other]
                || indentation::width(&rows[other].text).abs_diff(indentation::width(&row.text)) > 1
        };
        let mut origin = row.origin.clone();
        if origin.joins == Neighbour::Below
            && (at + 1..rows.len()).find(is_filled).is_some_and(is_apart)
        {
            origin.joins = Neighbour::ActionAbove;
        }
        if origin.joins == Neighbour::ActionAbove && (0..at).rfind(is_filled).is_some_and(is_apart)
        {
            origin.joins = Neighbour::Neither;
        }
        (at, Row { id: row.id.as_ref().and_then(RowId::line), text: row.text.clone(), origin })
    };
    rows.iter().enumerate().filter(|(at, _)| !is_markup[*at]).map(line).collect()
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
    let names = role_names(file);
    let screenplay = match rows_of_screenplay(text, &names) {
        Ok(rows) => rows,
        Err(reason) => return Some(Err(reason)),
    };
    let text = screenplay.as_deref().unwrap_or(text);
    let rows = || text.lines().filter(|row| !row.trim().is_empty());
    let (spoken, unspoken): (Vec<_>, Vec<_>) = rows().partition(|row| {
        ParsedRow::parse(row, &names).is_some() || Markup::parse(row, &names).is_some()
    });
    let is_one_known_row =
        unspoken.is_empty() && matches!(spoken[..], [row] if cut_lines.knows(row));
    (screenplay.is_some() || is_one_known_row || spoken.len() > unspoken.len().max(1)).then(|| {
        let mut buffer = ScreenplayBuffer::new(project, file, id_suffixes);
        let input = TextInput { is_paste: true, row: None };
        buffer.read_rows(&format!("{}\n{text}", buffer.text()), input, cut_lines);
        buffer.rows.iter_mut().for_each(|row| row.origin.joins = Neighbour::Neither);
        let change = buffer.update_scene(&mut CutLines::default())?;
        Ok(ChangeSet { name: "Paste lines".to_owned(), ..change })
    })
}
