//! A scene as a screenplay, a line to a row. Each row remembers which line it is, so that editing
//! the text keeps ids, and all that the text does not show.

mod matching;
mod revision;

use std::collections::HashMap;
use std::ops::Range;

use greenroom_model::definitions::{Action, Emotion, Line, Scene};
use greenroom_model::document::Document;
use greenroom_model::ids::{LineId, RoleId};
use greenroom_model::{Edit, FilePath, History, Project, ProjectFile};

use crate::editor::view::Change;
use revision::Revision;

/// Stands for a line break within a line.
const BREAK: &str = "↵";
const FOLLOW_UP: &str = "cont'd";
const VARIANT: &str = "instead";
/// Before a later colon there is a sentence, and no name.
const LONGEST_NAME: usize = 40;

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
    parent: Option<LineId>,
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
            instead.iter().rev().map(|line| (line.clone(), Some((action.clone(), VARIANT))));
        let mut pending = Vec::from_iter(variants);
        pending.push((Line { emotion: Some(*emotion), note: note.clone(), ..own }, None));
        while let Some((line, tie)) = pending.pop() {
            let follow_ups = line.then.iter().rev().cloned();
            pending.extend(follow_ups.map(|next| (next, Some((line.id.clone(), FOLLOW_UP)))));
            let ((parent, tie), manner) = (tie.unzip(), line.emotion.and_then(Emotion::manner));
            let asides = Vec::from_iter(tie.into_iter().chain(manner.as_deref())).join(", ");
            let asides = if asides.is_empty() { asides } else { format!(" ({asides})") };
            let row = format!("{name}{asides}: {}", line.text)
                .replace("\r\n", BREAK)
                .replace(['\r', '\n'], BREAK);
            found.push(Spoken {
                line,
                phase,
                action: action.clone(),
                parent,
                role: role.clone(),
                row,
            });
        }
    }
    found
}

/// A row that has been read: `Guard (anger): Hold there.`
pub struct Cue<'a> {
    pub speaker: &'a str,
    asides: Vec<&'a str>,
    /// Where in the row the asides and the colon are.
    pub between: Range<usize>,
    words: String,
}

impl<'a> Cue<'a> {
    /// `names` are read first, since a role's name may have a colon or brackets in it.
    pub fn read(row: &'a str, names: &[String]) -> Option<Self> {
        let (indent, marks) = (row.len() - row.trim_start().len(), [':', '：', '(', '（']);
        let known = names.iter().filter(|name| row[indent..].starts_with(name.as_str()));
        let known = known.filter_map(|name| Self::after_name(row, indent + name.len()));
        known.max_by_key(|cue| cue.speaker.len()).or_else(|| {
            let cue = Self::after_name(row, row.find(marks)?)?;
            (1..=LONGEST_NAME).contains(&cue.speaker.chars().count()).then_some(cue)
        })
    }

    fn after_name(row: &'a str, end: usize) -> Option<Self> {
        let rest = row[end..].trim_start();
        let (asides, rest) = match rest.strip_prefix(['(', '（']) {
            Some(inside) => inside.split_once([')', '）'])?,
            None => ("", rest),
        };
        let words = rest.trim_start().strip_prefix([':', '：'])?;
        Some(Self {
            speaker: row[..end].trim(),
            asides: asides.split(',').map(str::trim).filter(|aside| !aside.is_empty()).collect(),
            between: end..row.len() - words.len(),
            words: words.trim().replace(BREAK, "\n"),
        })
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

    /// The first row that has words but no speaker, and so is not in the scene.
    pub fn stray_row(&self) -> Option<usize> {
        let names = self.after.file(&self.file).map(role_names).unwrap_or_default();
        self.rows
            .iter()
            .position(|row| !row.text.trim().is_empty() && Cue::read(&row.text, &names).is_none())
    }

    /// Makes the scene say this.
    pub fn revise(&mut self, text: &str) -> Result<Change, String> {
        self.rows = matching::carry_ids(&self.rows, text, &mut self.remembered);
        let file = self.before.file(&self.file).ok_or("The scene is gone.")?;
        let (edits, ids) =
            Revision::of(&self.before, file, &self.rows).ok_or("The scene cannot be read.")?;
        let mut trial = History::new(self.before.clone());
        trial.apply("", &edits, None).map_err(|error| error.to_string())?;
        (self.after, self.ids) = (trial.project().clone(), ids);
        let write = self
            .document()
            .map(|own| Edit::Write { file: self.file.clone(), document: own.clone() });
        Ok(Change::new("Edit the script", Vec::from_iter(write)))
    }

    /// Gives the new lines their ids for good, unless a line that was cut may yet come back.
    pub fn settle(&mut self) {
        let had = self.before.file(&self.file).map(spoken).unwrap_or_default();
        let has = |id: &LineId| {
            self.after.file(&self.file).is_some_and(|file| file.item_kind(id.as_str()).is_some())
        };
        if had.iter().all(|own| has(&own.line.id)) {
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
        if let Some(stray) = strays.first() {
            return Err(format!(
                "Nothing was pasted: “{stray}” has no speaker. The Script takes it as it is."
            ));
        }
        let mut manuscript = Manuscript::of(project, file);
        let change = manuscript.revise(&format!("{}\n{}", manuscript.text(), cues.join("\n")))?;
        Ok(Change { name: "Paste lines".to_owned(), ..change })
    })
}
