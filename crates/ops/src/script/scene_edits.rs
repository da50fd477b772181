//! Works out the edits that make a scene match the rows of its screenplay.

mod branches;
mod choices;
mod phases;
mod roles;

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use greenroom_model::definitions::{Action, Emotion, Line, Phase, Scene};
use greenroom_model::document::Value;
use greenroom_model::ids::{self, LineId};
use greenroom_model::schema::{Form, ID, NOTE};
use greenroom_model::{Address, Content, Edit, FileKind, Kind, Project, ProjectFile};

use super::placement::{Entry, Placement, placements};
use super::row_syntax::{ParsedRow, Relation};
use super::{CutLine, CutLines, Fields, Neighbour, Row, SceneLine, movable_fields, role_names};
use crate::IdAllocator;
use crate::id_words::opening_words;
pub(super) use branches::Branches;
pub(super) use choices::options_of;
use phases::{Phases, Source};

/// Goes through the rows from the top, and collects the edits for each.
pub(super) struct EditBuilder<'a> {
    project: &'a Project,
    file: &'a ProjectFile,
    scene: &'a Scene,
    cut_lines: &'a CutLines,
    ids: IdAllocator<'a>,
    cast: Vec<roles::KnownRole>,
    phases: Phases,
    above: Option<ActionAbove>,
    /// The id that each pasted line and phase had, and the one that it has here.
    renamed: HashMap<String, String>,
    /// The ids that lines have in translators' sheets.
    keys: OnceCell<HashSet<Arc<str>>>,
    edits: Vec<Edit>,
}

/// The nearest row above that is an action.
struct ActionAbove {
    phase: String,
    role: String,
    action: LineId,
    /// The line that a follow-up would follow: the action, or its last variant.
    head: LineId,
    /// When the action starts, in seconds from the start of its phase.
    starts_at: f64,
    /// When the action and its follow-ups end, in seconds from the start of its phase.
    ends_at: f64,
}

impl<'a> EditBuilder<'a> {
    pub fn new(
        project: &'a Project,
        file: &'a ProjectFile,
        cut_lines: &'a CutLines,
        ids: IdAllocator<'a>,
    ) -> Option<Self> {
        let scene = file.definition::<Scene>()?;
        Some(Self {
            project,
            file,
            scene,
            cut_lines,
            ids,
            cast: roles::known_roles(file, scene),
            phases: Phases::default(),
            above: None,
            renamed: HashMap::new(),
            keys: OnceCell::new(),
            edits: Vec::new(),
        })
    }

    /// Returns the edits, and the id of each row's line.
    pub fn edits(
        mut self,
        lines: &[SceneLine],
        rows: &[Row],
        cut: &HashSet<LineId>,
    ) -> (Vec<Edit>, Vec<Option<LineId>>) {
        let names = role_names(self.file);
        let entries = placements(lines, rows, &names);
        let staying = entries.iter().filter(|entry| entry.placement != Placement::Inserted);
        let staying =
            HashSet::<_>::from_iter(staying.filter_map(|entry| Some(&entry.line?.line.id)));
        let is_taken_out = |own: &&SceneLine| {
            !staying.contains(&own.line.id)
                && own.parent.as_ref().is_none_or(|(parent, _)| staying.contains(parent))
        };
        self.edits = lines
            .iter()
            .filter(is_taken_out)
            .map(|own| Edit::Remove { item: self.item(&own.line.id) })
            .collect();
        self.phases = Phases::new(self.file, self.scene, lines, &entries, self.cut_lines);
        let (mut ids, mut last) = (Vec::new(), Address::root(self.file.path()));
        // The note of each line as its row has it, and the rows without a speaker below it.
        let mut notes = BTreeMap::<Address, (Option<String>, Vec<&str>)>::new();
        for (position, (entry, row)) in entries.iter().zip(rows).enumerate() {
            let id = ids.push_mut(self.place(entry, row, &entries[position + 1..]));
            last = id.as_ref().map_or(last, |id| self.item(id));
            self.add_length(entry);
            let (note, unspoken) = notes.entry(last.clone()).or_default();
            match (entry.line, &entry.parsed) {
                // A row with no speaker is kept as a note.
                (_, None) => unspoken.extend(Some(row.text.trim()).filter(|own| !own.is_empty())),
                (Some(own), Some(parsed))
                    if ParsedRow::parse(&own.row, &names)
                        .is_some_and(|old| old.says_the_same(parsed)) => {}
                (own, Some(parsed)) => {
                    *note = Some(parsed.note().unwrap_or_default());
                    own.into_iter().for_each(|own| self.reword(own, parsed, &names));
                }
            }
        }
        for (item, (note, unspoken)) in notes {
            self.add_to_note(&item, note, unspoken);
        }
        self.drop_emptied_phases(lines, |id| cut.contains(id) && !staying.contains(id));
        (self.edits, ids)
    }

    fn item(&self, id: impl std::fmt::Display) -> Address {
        Address::item(self.file.path(), id)
    }

    fn list(&self, name: &str) -> Address {
        Address::root(self.file.path()).field(name)
    }

    fn set_if(&mut self, differs: bool, id: &LineId, field: &str, value: Option<Value>) {
        if differs {
            self.edits.push(Edit::Set { at: self.item(id).field(field), value });
        }
    }

    /// Puts a row's line where the row is, and gives its id.
    fn place(&mut self, entry: &Entry<'_>, row: &Row, below: &[Entry<'_>]) -> Option<LineId> {
        let stay = || {
            below
                .iter()
                .filter(|entry| entry.placement == Placement::Stays)
                .filter_map(|entry| entry.line)
        };
        if let Some((own, (_, relation))) =
            entry.line.and_then(|own| Some((own, own.parent.as_ref()?)))
            && entry.placement == Placement::Stays
        {
            self.follow(*relation, &own.line.id);
            return Some(own.line.id.clone());
        }
        let cut_line = entry.line.is_none().then(|| self.cut_line_of(row)).flatten();
        let role = match (entry.line, &entry.parsed) {
            (Some(own), Some(parsed))
                if parsed.speaker == self.file.item_name(own.role.as_str()) =>
            {
                own.role.to_string()
            }
            (_, Some(parsed)) => self.speaker(parsed.speaker, cut_line),
            (own, None) => own?.role.to_string(),
        };
        let next = stay().find(|own| own.parent.is_none());
        let (action, phase, delay) = match (entry.line, entry.placement) {
            (Some(own), Placement::Stays | Placement::Moves) => {
                self.set_if(
                    role != own.role.as_str(),
                    &own.line.id,
                    Action::ROLE,
                    Some(role.as_str().into()),
                );
                let home = self.scene.phases[own.phase].id.to_string();
                let stays = entry.placement == Placement::Stays;
                (
                    own.line.id.clone(),
                    if stays { home } else { self.move_action(own, next) },
                    own.delay.0,
                )
            }
            _ => {
                let (id, mut fields) = self.inserted_line(entry, cut_line, &role)?;
                let above = self.above.as_ref().filter(|above| above.role == role);
                if let Some((relation, above)) =
                    entry.parsed.as_ref().and_then(ParsedRow::relation).zip(above)
                {
                    let parent =
                        if relation == Relation::Variant { &above.action } else { &above.head };
                    let next = stay().find(|own| own.parent == Some((parent.clone(), relation)));
                    let (list, before) = (
                        self.item(parent).field(relation.list()),
                        next.map(|own| own.line.id.to_string()),
                    );
                    self.edits.push(Edit::Insert {
                        list,
                        before,
                        item: record(&Line::FORM, fields).into(),
                    });
                    self.follow(relation, &id);
                    return Some(id);
                }
                fields.insert(0, (Action::ROLE.to_owned(), role.as_str().into()));
                let source = match cut_line.and_then(|own| Some((own, own.phase()?))) {
                    Some((own, phase)) => {
                        Source::Phase { file: &own.file, phase, is_whole: own.has_whole_phase }
                    }
                    None if entry.line.is_some() => Source::New(Neighbour::ActionAbove),
                    None => Source::New(row.origin.joins),
                };
                let words = entry.parsed.as_ref().map_or("", |parsed| &parsed.words);
                let (phase, before) = self.phase_for_row(next, &source, words, &mut fields);
                let delay = field(&fields, Action::DELAY).and_then(Value::as_number).unwrap_or(0.0);
                let form = cut_line.map_or(&Action::DIALOGUE_FORM, |own| own.form);
                let item = record(form, fields).into();
                self.edits.push(Edit::Insert {
                    list: self.item(&phase).field(Phase::ACTIONS),
                    before,
                    item,
                });
                (id, phase, delay)
            }
        };
        self.above = Some(ActionAbove {
            phase,
            role,
            head: action.clone(),
            action: action.clone(),
            starts_at: delay,
            ends_at: delay,
        });
        Some(action)
    }

    fn follow(&mut self, relation: Relation, line: &LineId) {
        if let Some(above) = self.above.as_mut().filter(|_| relation == Relation::Variant) {
            above.head = line.clone();
        }
    }

    /// Counts a row towards the time that its action takes. Variants do not count.
    fn add_length(&mut self, entry: &Entry<'_>) {
        let above = self.above.as_mut().filter(|above| above.head == above.action);
        let Some((above, parsed)) = above.zip(entry.parsed.as_ref()) else { return };
        let line = entry.line.map(|own| &own.line);
        let recorded = || {
            let audio = self.project.file_with_id(FileKind::Audio, line?.audio.as_ref()?.as_str());
            if let Content::Asset { length } = audio?.content() { *length } else { None }
        };
        let read = || Some(self.project.manifest()?.settings.speech.length_of(&parsed.words));
        let length = line.and_then(|line| line.seconds).or_else(recorded).or_else(read);
        above.ends_at += length.map_or(0.0, |length| length.ticks().seconds().0);
    }

    fn is_key_taken(&self, key: &str) -> bool {
        let keys = || self.project.localizable_texts().into_iter().map(|own| own.id).collect();
        self.keys.get_or_init(keys).contains(key)
    }

    /// The line that a new row was pasted from, or a deleted one that it says again.
    fn cut_line_of<'r>(&self, row: &'r Row) -> Option<&'r CutLine>
    where
        'a: 'r,
    {
        let is_free = |own: &&CutLine| {
            !self.ids.has_allocated(own.id.as_str()) && !self.is_key_taken(&own.key)
        };
        let retyped = || self.cut_lines.retyped(&row.text, self.file.path()).filter(is_free);
        row.origin.cut_line.as_deref().or_else(retyped)
    }

    /// The id and the fields of a line that is inserted: one that has left another place in this
    /// scene, one that was cut or copied from a script, or a new one.
    fn inserted_line(
        &mut self,
        entry: &Entry<'_>,
        cut_line: Option<&CutLine>,
        role: &str,
    ) -> Option<(LineId, Fields)> {
        if let Some(own) = entry.line {
            return Some((own.line.id.clone(), movable_fields(self.file, &own.line.id)));
        }
        let parsed = entry.parsed.as_ref()?;
        let mut fields = Fields::from([(Line::TEXT.to_owned(), parsed.words.as_str().into())]);
        fields.extend(parsed.emotion().map(|emotion| (Line::EMOTION.to_owned(), emotion)));
        fields.extend(parsed.note().map(|note| (NOTE.to_owned(), note.into())));
        // A copy cannot share its original's row in translators' sheets.
        let moved = cut_line.filter(|own| {
            !self.renamed.contains_key(own.id.as_str()) && !self.is_key_taken(&own.key)
        });
        let id = match moved {
            Some(own) => self.ids.keep_or_generate(Kind::Action, own.id.as_str()),
            None => self.ids.for_name(
                Kind::Action,
                &format!("{} {}", ids::without_suffix(role), opening_words(&parsed.words)),
            ),
        };
        fields.push((ID.to_owned(), id.as_str().into()));
        let moved = moved.filter(|own| own.key != format!("{}.{id}", self.file.id()));
        fields.extend(moved.map(|own| (Line::KEY.to_owned(), own.key.as_str().into())));
        if let Some(own) = cut_line {
            self.renamed.insert(own.id.to_string(), id.clone());
            let mut rest = movable_fields(&own.file, &own.id);
            rest.retain(|(name, _)| {
                ![Line::KEY, Line::EMOTION, NOTE, Action::ROLE].contains(&name.as_str())
            });
            fields.extend(self.adapt_fields(&own.file, own.form, rest));
        }
        Some((id.as_str().into(), fields))
    }

    fn reword(&mut self, own: &SceneLine, parsed: &ParsedRow<'_>, names: &[String]) {
        let (line, emotion, note) = (&own.line, parsed.emotion(), parsed.note());
        self.set_if(
            parsed.words != line.text.as_str().trim(),
            &line.id,
            Line::TEXT,
            Some(parsed.words.as_str().into()),
        );
        // A note may read like an emotion, so both stay as they are until the brackets change.
        let old = ParsedRow::parse(&own.row, names);
        if old.is_none_or(|old| old.emotion() != emotion || old.note() != note) {
            let shown = line.emotion.filter(|own| *own != Emotion::Neutral);
            self.set_if(
                emotion != shown.map(|own| Value::of(&own)),
                &line.id,
                Line::EMOTION,
                emotion,
            );
            let written = line.note.as_ref().map(|note| note.as_str().trim());
            self.set_if(note.as_deref() != written, &line.id, NOTE, note.map(Value::from));
        }
    }

    /// Appends rows to an item's note. `note` is the edited note, or `None` if the file's note is
    /// current.
    fn add_to_note(&mut self, item: &Address, note: Option<String>, mut more: Vec<&str>) {
        if more.is_empty() {
            return;
        }
        let written = || Some(self.project.value_at(&item.field(NOTE))?.as_text()?.to_owned());
        let note = note.or_else(written).unwrap_or_default();
        more.retain(|words| note.lines().all(|known| known != *words));
        if !more.is_empty() {
            let whole = format!("{note}\n{}", more.join("\n"));
            self.edits.push(Edit::set(item.field(NOTE), whole.trim_start()));
        }
    }
}

fn field<'f>(fields: &'f Fields, name: &str) -> Option<&'f Value> {
    fields.iter().find(|(own, _)| own == name).map(|(_, value)| value)
}

/// Builds a record. If two fields share a name, the first counts. Fields that the form lacks are
/// left out.
fn record(form: &Form, fields: Fields) -> Value {
    let given = |name| Some((name, field(&fields, name)?.clone()));
    Value::record(form.name, form.fields.iter().filter_map(|field| given(field.name)))
}
