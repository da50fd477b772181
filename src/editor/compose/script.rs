//! A scene as a screenplay, a line to a row. Each row remembers which line it is, so that editing
//! the text keeps ids, and all that the text does not show.

mod cue;
mod matching;
mod revision;
mod standing;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use greenroom_model::definitions::{Action, Line, Scene};
use greenroom_model::document::{Document, Value};
use greenroom_model::ids::{LineId, RoleId};
use greenroom_model::{Address, Edit, FilePath, History, Project, ProjectFile};

use crate::editor::view::Change;
pub use cue::Cue;
use cue::Tie;
use revision::Revision;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// `None` for a row that is new.
    pub id: Option<LineId>,
    pub text: String,
}

/// A line of the scene, and where it stands.
pub struct Spoken {
    pub line: Line,
    pub phase: usize,
    /// The id of its action, which is its own unless it is a variant or a follow-up.
    pub action: LineId,
    /// The line that it follows or replaces.
    parent: Option<(LineId, Tie)>,
    pub role: RoleId,
    row: String,
}

/// The lines of a scene, in the order of its script.
pub fn spoken(file: &ProjectFile) -> Vec<Spoken> {
    let mut found = Vec::new();
    let phases = file.definition::<Scene>().into_iter().flat_map(|scene| &scene.phases);
    for (phase, action) in
        phases.enumerate().flat_map(|(at, own)| own.actions.iter().map(move |it| (at, it)))
    {
        let (Action::Dialogue { role, emotion, instead, note, .. }, Some(own)) =
            (action, action.own_line())
        else {
            continue;
        };
        let (name, action) = (file.item_name(role.as_str()), own.id.clone());
        let variants =
            instead.iter().rev().map(|line| (line.clone(), Some((action.clone(), Tie::Variant))));
        let mut pending = Vec::from_iter(variants);
        pending.push((Line { emotion: Some(*emotion), note: note.clone(), ..own }, None));
        while let Some((line, tie)) = pending.pop() {
            let follow_ups = line.then.iter().rev().cloned();
            pending.extend(follow_ups.map(|next| (next, Some((line.id.clone(), Tie::FollowUp)))));
            let row = cue::row(&name, tie.as_ref().map(|(_, tie)| *tie), &line);
            found.push(Spoken {
                line,
                phase,
                action: action.clone(),
                parent: tie,
                role: role.clone(),
                row,
            });
        }
    }
    found
}

impl Spoken {
    /// What it takes with it to another place: not its span, nor the lines that have rows of their own.
    fn loose_fields(&self, project: &Project, file: &ProjectFile) -> Vec<(String, Value)> {
        let written = project.value_at(&Address::item(file.path(), &self.line.id));
        let fields = written.iter().flat_map(Value::fields);
        fields
            .filter(|(name, _)| !["then", "instead", "through"].contains(&name.as_str()))
            .cloned()
            .collect()
    }
}

/// The lines that have been taken out of scripts, by their words. One that is pasted into any
/// script is the same line again.
#[derive(Default)]
pub struct Cuttings(HashMap<String, Cutting>);

struct Cutting {
    id: LineId,
    /// Its id in translators' sheets.
    key: Arc<str>,
    fields: Vec<(String, Value)>,
}

impl Cuttings {
    fn find(&self, words: &str, project: &Project) -> Option<&Cutting> {
        self.0.get(words).filter(|own| project.passages().iter().all(|line| line.id != own.key))
    }
}

pub fn role_names(file: &ProjectFile) -> Vec<String> {
    let cast = file.definition::<Scene>().into_iter().flat_map(|scene| &scene.cast);
    cast.map(|role| file.item_name(role.id.as_str())).collect()
}

/// A script that is being typed in. The scene is always worked out from how it was before, so what
/// is typed on the way to a name or a line leaves no trace.
pub struct Manuscript {
    pub rows: Vec<Row>,
    /// The id that each row's line has at present.
    pub ids: Vec<Option<LineId>>,
    file: FilePath,
    before: Project,
    after: Project,
    /// What rows said when they were cut, by which they are known again when they are pasted.
    remembered: HashMap<String, LineId>,
}

impl Manuscript {
    pub fn of(project: &Project, file: &ProjectFile) -> Self {
        let row = |own: Spoken| Row { id: Some(own.line.id), text: own.row };
        let rows = Vec::from_iter(spoken(file).into_iter().map(row));
        Self {
            ids: rows.iter().map(|row| row.id.clone()).collect(),
            rows,
            file: file.path().clone(),
            before: project.clone(),
            after: project.clone(),
            remembered: HashMap::new(),
        }
    }

    pub fn text(&self) -> String {
        Vec::from_iter(self.rows.iter().map(|row| row.text.as_str())).join("\n")
    }

    fn document(&self) -> Option<&Document> {
        self.after.file(&self.file)?.document()
    }

    /// Whether nothing else has changed the scene.
    pub fn is_of(&self, file: &ProjectFile) -> bool {
        *file.path() == self.file && file.document() == self.document()
    }

    /// The first row that has words but no speaker, and so is only a note.
    pub fn stray_row(&self) -> Option<usize> {
        let names = self.after.file(&self.file).map(role_names).unwrap_or_default();
        self.rows
            .iter()
            .position(|row| !row.text.trim().is_empty() && Cue::read(&row.text, &names).is_none())
    }

    /// Makes the scene say this.
    pub fn revise(&mut self, text: &str, cuttings: &mut Cuttings) -> Result<Change, String> {
        self.rows = matching::carry_ids(&self.rows, text, &mut self.remembered);
        let file = self.before.file(&self.file).ok_or("The scene is gone.")?;
        let (lines, revision) = (spoken(file), Revision::new(&self.before, file, cuttings));
        let (edits, ids) = revision.ok_or("The scene cannot be read.")?.edits(&lines, &self.rows);
        let kept = HashSet::<_>::from_iter(ids.iter().flatten());
        for own in lines.iter().filter(|own| !kept.contains(&own.line.id)) {
            let Line { id, key, text, .. } = &own.line;
            let key = key.clone().unwrap_or_else(|| format!("{}.{id}", file.id())).into();
            let cutting =
                Cutting { id: id.clone(), key, fields: own.loose_fields(&self.before, file) };
            cuttings.0.insert(text.as_str().trim().to_owned(), cutting);
        }
        let mut trial = History::new(self.before.clone());
        trial.apply("", &edits, None).map_err(|error| error.to_string())?;
        (self.after, self.ids) = (trial.project().clone(), ids);
        let write = self
            .document()
            .map(|own| Edit::Write { file: self.file.clone(), document: own.clone() });
        Ok(Change::new("Edit the script", Vec::from_iter(write)))
    }

    /// Gives the new lines their ids for good, unless a line that was cut may yet come back, or a
    /// row may yet get its speaker.
    pub fn settle(&mut self) {
        let had = self.before.file(&self.file).map(spoken).unwrap_or_default();
        let has = |id: &LineId| {
            self.after.file(&self.file).is_some_and(|file| file.item_kind(id.as_str()).is_some())
        };
        if had.iter().all(|own| has(&own.line.id)) && self.stray_row().is_none() {
            self.before = self.after.clone();
            self.rows.iter_mut().zip(&self.ids).for_each(|(row, id)| row.id.clone_from(id));
        }
    }
}

/// Adds a conversation to the end of a scene. `None` if the text is not one.
pub fn paste(project: &Project, file: &FilePath, text: &str) -> Option<Result<Change, String>> {
    let file = project.file(file).filter(|file| file.definition::<Scene>().is_some())?;
    let (names, rows) = (role_names(file), || text.lines().filter(|row| !row.trim().is_empty()));
    let (cues, strays): (Vec<_>, Vec<_>) = rows().partition(|row| Cue::read(row, &names).is_some());
    (cues.len() > strays.len().max(1)).then(|| {
        let mut manuscript = Manuscript::of(project, file);
        let change = manuscript
            .revise(&format!("{}\n{text}", manuscript.text()), &mut Cuttings::default())?;
        Ok(Change { name: "Paste lines".to_owned(), ..change })
    })
}
