//! The edits that make a scene say what some rows say.

use std::collections::{BTreeMap, HashSet};

use greenroom_model::definitions::{Action, Emotion, Ends, Line, Phase, Role, Scene};
use greenroom_model::document::{Path, Value};
use greenroom_model::ids::{self, LineId};
use greenroom_model::schema::{Describe, Form};
use greenroom_model::{Address, Edit, Kind, Project, ProjectFile, Use};

use super::cue::{Cue, Tie};
use super::standing::{Entry, Standing, standings};
use super::{Cuttings, Row, Spoken, role_names};
use crate::editor::compose::scene::opening_words;
use crate::editor::compose::{Ids, named};

type Fields = Vec<(String, Value)>;

pub(super) struct Revision<'a> {
    project: &'a Project,
    file: &'a ProjectFile,
    scene: &'a Scene,
    cuttings: &'a Cuttings,
    ids: Ids<'a>,
    /// The name and the id of each role.
    cast: Vec<(String, String)>,
    /// The ids of the phases, as the edits so far leave them.
    phases: Vec<String>,
    above: Option<Above>,
    /// What is to be added to notes.
    notes: BTreeMap<Address, Vec<String>>,
    edits: Vec<Edit>,
}

/// The last row that is an action.
struct Above {
    phase: String,
    role: String,
    action: LineId,
    /// It, or the last of its variants: the line that a follow-up follows.
    head: LineId,
}

/// Where a row that has no place yet goes.
enum Slot<'a> {
    /// A phase of its own, at this position.
    Between(usize),
    /// Among lines that are said together, before this one.
    Beside(&'a Spoken),
}

impl<'a> Revision<'a> {
    pub fn new(
        project: &'a Project,
        file: &'a ProjectFile,
        cuttings: &'a Cuttings,
    ) -> Option<Self> {
        let scene = file.definition::<Scene>()?;
        Some(Self {
            project,
            file,
            scene,
            cuttings,
            ids: Ids::new(project, file.path()),
            cast: role_names(file)
                .into_iter()
                .zip(scene.cast.iter().map(|role| role.id.to_string()))
                .collect(),
            phases: scene.phases.iter().map(|phase| phase.id.to_string()).collect(),
            above: None,
            notes: BTreeMap::new(),
            edits: Vec::new(),
        })
    }

    /// Also gives the id of each row's line.
    pub fn edits(mut self, lines: &[Spoken], rows: &[Row]) -> (Vec<Edit>, Vec<Option<LineId>>) {
        let entries = standings(lines, rows, &role_names(self.file));
        let staying = entries.iter().filter(|entry| entry.standing != Standing::Arrives);
        let staying =
            HashSet::<_>::from_iter(staying.filter_map(|entry| Some(&entry.line?.line.id)));
        let is_taken_out = |own: &&Spoken| {
            !staying.contains(&own.line.id)
                && own.parent.as_ref().is_none_or(|(parent, _)| staying.contains(parent))
        };
        self.edits = lines
            .iter()
            .filter(is_taken_out)
            .map(|own| Edit::Remove { item: self.item(&own.line.id) })
            .collect();
        let (mut ids, mut last) = (Vec::new(), Address::root(self.file.path()));
        for (position, (entry, row)) in entries.iter().zip(rows).enumerate() {
            let id = ids.push_mut(self.place(entry, &entries[position + 1..]));
            last = id.as_ref().map_or(last, |id| self.item(id));
            if let Some((own, cue)) =
                entry.line.zip(entry.cue.as_ref()).filter(|(own, _)| own.row != row.text)
            {
                self.reword(own, cue);
            }
            // Words that nobody says are kept all the same.
            let remark =
                entry.cue.as_ref().map_or(Some(row.text.trim().to_owned()), Cue::direction);
            self.notes
                .entry(last.clone())
                .or_default()
                .extend(remark.filter(|words| !words.is_empty()));
        }
        self.add_notes();
        self.drop_emptied_phases(lines);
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
    fn place(&mut self, entry: &Entry<'_>, below: &[Entry<'_>]) -> Option<LineId> {
        let stay = || {
            below
                .iter()
                .filter(|entry| entry.standing == Standing::Stays)
                .filter_map(|entry| entry.line)
        };
        if let Some((own, (_, tie))) = entry.line.and_then(|own| Some((own, own.parent.as_ref()?)))
            && entry.standing == Standing::Stays
        {
            self.follow(*tie, &own.line.id);
            return Some(own.line.id.clone());
        }
        let role = match (entry.line, &entry.cue) {
            (Some(own), Some(cue)) if cue.speaker == self.file.item_name(own.role.as_str()) => {
                own.role.to_string()
            }
            (_, Some(cue)) => self.role(cue.speaker),
            (own, None) => own?.role.to_string(),
        };
        let slot = self.slot(stay().find(|own| own.parent.is_none()));
        let (action, phase) = match (entry.line, entry.standing) {
            (Some(own), Standing::Stays | Standing::Moves) => {
                self.set_if(
                    role != own.role.as_str(),
                    &own.line.id,
                    "role",
                    Some(role.as_str().into()),
                );
                let home = self.scene.phases[own.phase].id.to_string();
                (
                    own.line.id.clone(),
                    if entry.standing == Standing::Stays { home } else { self.relocate(own, slot) },
                )
            }
            _ => {
                let (id, mut fields) = self.arrival(entry, &role)?;
                let above = self.above.as_ref().filter(|above| above.role == role);
                if let Some((tie, above)) = entry.cue.as_ref().and_then(Cue::tie).zip(above) {
                    let parent = if tie == Tie::Variant { &above.action } else { &above.head };
                    let next = stay().find(|own| own.parent == Some((parent.clone(), tie)));
                    let (list, before) = (
                        self.item(parent).field(tie.list()),
                        next.map(|own| own.line.id.to_string()),
                    );
                    self.edits.push(Edit::Insert {
                        list,
                        before,
                        item: record(&Line::shape().forms()[0], fields).into(),
                    });
                    self.follow(tie, &id);
                    return Some(id);
                }
                fields.insert(0, ("role".to_owned(), role.as_str().into()));
                let (phase, before) =
                    self.open(slot, entry.cue.as_ref().map_or("", |cue| &cue.words));
                let item = record(&Action::shape().forms()[0], fields).into();
                self.edits.push(Edit::Insert {
                    list: self.item(&phase).field("actions"),
                    before,
                    item,
                });
                (id, phase)
            }
        };
        self.above = Some(Above { phase, role, head: action.clone(), action: action.clone() });
        Some(action)
    }

    fn follow(&mut self, tie: Tie, line: &LineId) {
        if let Some(above) = self.above.as_mut().filter(|_| tie == Tie::Variant) {
            above.head = line.clone();
        }
    }

    /// The id and the fields of a line that is inserted: one that has left another place in this
    /// scene, one that was cut from a script earlier, or a new one.
    fn arrival(&mut self, entry: &Entry<'_>, role: &str) -> Option<(LineId, Fields)> {
        if let Some(own) = entry.line {
            return Some((own.line.id.clone(), own.loose_fields(self.project, self.file)));
        }
        let cue = entry.cue.as_ref()?;
        let mut fields = Fields::from([("text".to_owned(), cue.words.as_str().into())]);
        fields.extend(cue.emotion().map(|emotion| ("emotion".to_owned(), emotion)));
        let cutting = self
            .cuttings
            .find(&cue.words, self.project)
            .filter(|own| !self.ids.is_given(own.id.as_str()));
        let id = match cutting {
            Some(own) => self.ids.keep_or_make(Kind::Action, own.id.as_str()),
            None => self.ids.make(
                Kind::Action,
                &format!("{} {}", ids::unmarked(role), opening_words(&cue.words)),
            ),
        };
        fields.push(("id".to_owned(), id.as_str().into()));
        if let Some(own) = cutting {
            let is_home = *own.key == format!("{}.{id}", self.file.id());
            fields.extend((!is_home).then(|| ("key".to_owned(), (*own.key).into())));
            fields.extend(
                own.fields.iter().filter(|(name, _)| name != "key" && name != "emotion").cloned(),
            );
        }
        Some((id.as_str().into(), fields))
    }

    /// The id of the role of that name. A new one is played by the actor of that name, if any.
    fn role(&mut self, name: &str) -> String {
        let is_called = |own: &str| own.to_lowercase() == name.to_lowercase();
        let known = self.cast.iter().find(|(own, _)| is_called(own));
        if let Some((_, id)) = known.or_else(|| self.cast.iter().find(|(_, id)| is_called(id))) {
            return id.clone();
        }
        let mut actors = self.project.symbols(Kind::Actor, None).into_iter();
        let actor =
            actors.find(|actor| is_called(&self.project.name_of(actor))).map(|actor| actor.id);
        let plays = |role: &&Role| {
            actor.is_some() && role.actor.as_ref().map(|own| own.as_str()) == actor.as_deref()
        };
        if let Some(role) = self.scene.cast.iter().find(plays) {
            return role.id.to_string();
        }
        let id = self.ids.make(Kind::Role, name);
        let fields =
            named(&id, name).into_iter().chain(actor.map(|actor| ("actor", (*actor).into())));
        self.edits.push(Edit::Insert {
            list: self.list("cast"),
            before: None,
            item: Value::record("Role", fields).into(),
        });
        self.cast.push((name.to_owned(), id.clone()));
        id
    }

    fn slot<'s>(&self, below: Option<&'s Spoken>) -> Slot<'s> {
        let position = |id: &str| self.phases.iter().position(|own| own == id);
        let above = self.above.as_ref().map(|above| above.phase.as_str());
        let next = below.map(|own| self.scene.phases[own.phase].id.as_str());
        match (above, below) {
            (Some(_), Some(below)) if above == next => Slot::Beside(below),
            (Some(above), Some(_)) => Slot::Between(position(above).map_or(0, |at| at + 1)),
            _ => Slot::Between(next.and_then(position).unwrap_or(self.phases.len())),
        }
    }

    /// The id of the slot's phase, which is made if need be, and the action to go before.
    fn open(&mut self, slot: Slot<'_>, words: &str) -> (String, Option<String>) {
        match slot {
            Slot::Beside(next) => {
                (self.scene.phases[next.phase].id.to_string(), Some(next.action.to_string()))
            }
            Slot::Between(position) => {
                let (id, before) = (
                    self.ids.invent(Kind::Phase, &opening_words(words)),
                    self.phases.get(position).cloned(),
                );
                let item = Value::record("Phase", [("id", id.as_str().into())]).into();
                self.edits.push(Edit::Insert { list: self.list("phases"), before, item });
                self.phases.insert(position, id.clone());
                (id, None)
            }
        }
    }

    /// A line that is all there is to its phase takes that along.
    fn relocate(&mut self, own: &Spoken, slot: Slot<'_>) -> String {
        let (home, item) = (&self.scene.phases[own.phase], self.item(&own.line.id));
        let is_spanned = self
            .scene
            .spans()
            .any(|(_, span)| span.contains(&own.phase) && span.start() != span.end());
        let from = self.phases.iter().position(|id| id == home.id.as_str());
        if let (Slot::Between(to), [_], false, Some(from)) =
            (&slot, &home.actions[..], is_spanned, from)
        {
            let (list, before) = (Path::root().field("phases"), self.phases.get(*to).cloned());
            self.edits.push(Edit::Move { item: self.item(&home.id), list, before });
            let id = self.phases.remove(from);
            self.phases.insert(to - usize::from(*to > from), id.clone());
            return id;
        }
        let (phase, before) = self.open(slot, own.line.text.as_str());
        self.edits.push(Edit::unset(item.field("through")));
        self.edits.push(Edit::Move { item, list: Path::item(&phase).field("actions"), before });
        phase
    }

    fn reword(&mut self, own: &Spoken, cue: &Cue<'_>) {
        let (line, emotion) = (&own.line, cue.emotion());
        let shown = line.emotion.filter(|own| *own != Emotion::Neutral).map(|own| Value::of(&own));
        self.set_if(
            cue.words != line.text.as_str().trim(),
            &line.id,
            "text",
            Some(cue.words.as_str().into()),
        );
        self.set_if(emotion != shown, &line.id, "emotion", emotion.clone());
    }

    fn add_notes(&mut self) {
        for (item, mut more) in
            std::mem::take(&mut self.notes).into_iter().filter(|(_, more)| !more.is_empty())
        {
            let written = self.project.value_at(&item.field("note"));
            let note = written.as_ref().and_then(Value::as_text).unwrap_or_default();
            more.retain(|words| note.lines().all(|known| known != words));
            if !more.is_empty() {
                self.edits.push(Edit::set(
                    item.field("note"),
                    format!("{note}\n{}", more.join("\n")).trim_start(),
                ));
            }
        }
    }

    /// But for those that do more than hold their lines, or that something refers to.
    fn drop_emptied_phases(&mut self, lines: &[Spoken]) {
        let left = self.edits.iter().filter_map(|edit| match edit {
            Edit::Remove { item } | Edit::Move { item, .. } => item.path.item.as_deref(),
            _ => None,
        });
        let (left, had_lines) = (
            HashSet::<_>::from_iter(left),
            HashSet::<_>::from_iter(lines.iter().map(|own| own.phase)),
        );
        let is_spare = |(position, phase): &(usize, &Phase)| {
            let Phase {
                start_if: None,
                ends: Ends::ActionsDone,
                on_start: None,
                on_complete: None,
                note: None,
                extra,
                ..
            } = phase
            else {
                return false;
            };
            let is_named = |(_, used): &(Address, &Use)| used.symbol.kind == Kind::Phase;
            had_lines.contains(position)
                && extra.is_empty()
                && phase.actions.iter().all(|action| left.contains(action.id().as_str()))
                && !self.project.uses_of(&[self.item(&phase.id)]).iter().any(is_named)
        };
        let spare = self.scene.phases.iter().enumerate().filter(is_spare);
        let removals =
            Vec::from_iter(spare.map(|(_, phase)| Edit::Remove { item: self.item(&phase.id) }));
        self.edits.extend(removals);
    }
}

/// Of two fields with one name, the first counts. Those that the form lacks are left out.
fn record(form: &Form, fields: Fields) -> Value {
    let given = |name| Some((name, fields.iter().find(|(own, _)| own == name)?.1.clone()));
    Value::record(form.name, form.fields.iter().filter_map(|field| given(field.name)))
}
