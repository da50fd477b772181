//! Remembers lines that were cut, copied or deleted in a screenplay. The clipboard holds only their
//! text, so they are recognised by their speaker and their words.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use greenroom_model::definitions::{Phase, Scene};
use greenroom_model::ids::{LineId, OptionId, RoleId};
use greenroom_model::schema::Form;
use greenroom_model::{FilePath, ProjectFile};

use super::scene_edits::options_of;
use super::{ParsedRow, Row, RowId, SceneLine};

/// The remembered lines, by speaker and words, and the remembered options, by their words.
#[derive(Default)]
pub struct CutLines {
    lines: HashMap<Words, Vec<Arc<CutLine>>>,
    options: HashMap<String, CutOption>,
}

/// An option as it was when it was cut, copied or deleted.
pub(super) struct CutOption {
    pub file: ProjectFile,
    pub id: OptionId,
    /// The option's id in translation sheets.
    pub key: String,
}

/// A speaker and what they say.
type Words = (String, String);

/// A line as it was when it was cut, copied or deleted.
pub(super) struct CutLine {
    /// The scene as it was then, which holds the line's fields, roles and phase.
    pub file: ProjectFile,
    pub id: LineId,
    /// The line's id in translation sheets.
    pub key: String,
    pub role: RoleId,
    /// The kind of action that the line is pasted as.
    pub form: &'static Form,
    phase: usize,
    /// All the lines of its phase were taken with it.
    pub has_whole_phase: bool,
}

impl CutLine {
    pub fn phase(&self) -> Option<&Phase> {
        self.file.definition::<Scene>()?.phases.get(self.phase)
    }
}

fn words(row: &str) -> Option<Words> {
    ParsedRow::parse(row, &[]).map(|parsed| (parsed.speaker.to_lowercase(), parsed.words))
}

impl CutLines {
    pub(super) fn keep(
        &mut self,
        file: &ProjectFile,
        lines: &[SceneLine],
        is_taken: impl Fn(&LineId) -> bool,
    ) {
        let (taken, left): (Vec<_>, Vec<_>) = lines.iter().partition(|own| is_taken(&own.line.id));
        let split_phases = HashSet::<_>::from_iter(left.iter().map(|own| own.phase));
        let mut kept = HashMap::<_, Vec<_>>::new();
        for (words, own) in taken.into_iter().filter_map(|own| Some((words(&own.row)?, own))) {
            let id = own.line.id.clone();
            kept.entry(words).or_default().push(Arc::new(CutLine {
                file: file.clone(),
                key: own.line.key.clone().unwrap_or_else(|| format!("{}.{id}", file.id())),
                id,
                role: own.role.clone(),
                form: own.form,
                phase: own.phase,
                has_whole_phase: !split_phases.contains(&own.phase),
            }));
        }
        self.lines.extend(kept);
    }

    pub(super) fn keep_options(&mut self, file: &ProjectFile, is_taken: impl Fn(&str) -> bool) {
        let options = file.definition::<Scene>().into_iter().flat_map(|scene| options_of(scene));
        for option in options.filter(|option| is_taken(option.id.as_str())) {
            let key = option.key.clone().unwrap_or_else(|| format!("{}.{}", file.id(), option.id));
            let cut = CutOption { file: file.clone(), id: option.id.clone(), key };
            self.options.insert(option.text.as_str().trim().to_owned(), cut);
        }
    }

    pub(super) fn option(&self, words: &str) -> Option<&CutOption> {
        self.options.get(words).filter(|_| !words.is_empty())
    }

    fn of_row(&self, row: &str) -> &[Arc<CutLine>] {
        words(row).and_then(|words| self.lines.get(&words)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn knows(&self, row: &str) -> bool {
        !self.of_row(row).is_empty()
    }

    /// Gives the `pasted` rows the lines that they came from. Rows with the same words get them in turn.
    pub(super) fn mark_pasted(
        &self,
        rows: &mut [Row<RowId>],
        pasted: &[usize],
        old: &[Row<RowId>],
    ) {
        let mut given = HashSet::new();
        for &at in pasted {
            let row = &mut rows[at];
            row.origin.is_pasted = true;
            let is_as_it_was =
                |old: &Row<RowId>| old.id == row.id && words(&old.text) == words(&row.text);
            let is_known = |own: &Arc<CutLine>| {
                Some(&own.id) == row.id.as_ref().and_then(RowId::line).as_ref()
            };
            let found = self.of_row(&row.text);
            if row.id.is_some() && (found.iter().any(is_known) || old.iter().any(is_as_it_was)) {
                continue;
            }
            if let Some(cut_line) = found.iter().find(|own| given.insert(Arc::as_ptr(own))) {
                (row.id, row.origin.cut_line) = (None, Some(cut_line.clone()));
            }
        }
    }

    /// The line of this scene that had the same words. Typed words bring nothing from another scene.
    pub(super) fn retyped(&self, row: &str, file: &FilePath) -> Option<&CutLine> {
        self.of_row(row).iter().find(|own| own.file.path() == file).map(|own| &**own)
    }

    /// The ids of the phases of a scene that lines were taken from.
    pub(super) fn phases_in(&self, file: &FilePath) -> impl Iterator<Item = &str> {
        let own = self.lines.values().flatten().filter(move |own| own.file.path() == file);
        own.filter_map(|own| Some(own.phase()?.id.as_str()))
    }
}
