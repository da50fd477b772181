//! The edits that make a scene say what some rows say.

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Emotion, Ends, Phase, Scene};
use greenroom_model::document::{Path, Value};
use greenroom_model::ids::LineId;
use greenroom_model::schema::Describe;
use greenroom_model::{Address, Edit, Kind, Project, ProjectFile};
use similar::{Algorithm, DiffTag};

use super::{Cue, FOLLOW_UP, Row, Spoken, VARIANT, role_names, spoken};
use crate::editor::compose::scene::opening_words;
use crate::editor::compose::{Ids, named};

/// What writers put for an emotion, besides its own name.
const MANNERS: [(&str, &str); 7] = [
    ("angry", "Anger"),
    ("disgusted", "Disgust"),
    ("afraid", "Fear"),
    ("scared", "Fear"),
    ("surprised", "Surprise"),
    ("sadly", "Sad"),
    ("happily", "Happy"),
];

pub(super) struct Revision<'a> {
    project: &'a Project,
    file: &'a ProjectFile,
    scene: &'a Scene,
    ids: Ids<'a>,
    /// The name and the id of each role.
    cast: Vec<(String, String)>,
    /// The ids of the phases, as the edits so far leave them.
    phases: Vec<String>,
    edits: Vec<Edit>,
}

/// Where a row that has no place yet goes.
enum Slot<'a> {
    /// A phase of its own, at this position.
    Between(usize),
    /// Among lines that are said together, before this one.
    Beside(&'a Spoken),
}

impl<'a> Revision<'a> {
    /// Also gives the id of each row's line.
    pub fn of(
        project: &'a Project,
        file: &'a ProjectFile,
        rows: &[Row],
    ) -> Option<(Vec<Edit>, Vec<Option<LineId>>)> {
        let (scene, names, lines) = (file.definition::<Scene>()?, role_names(file), spoken(file));
        let by_id = HashMap::<_, _>::from_iter(lines.iter().map(|own| (&own.line.id, own)));
        let old = |row: &Row| {
            by_id.get(row.id.as_ref()?).copied().filter(|_| !row.text.trim().is_empty())
        };
        let kept = HashSet::<_>::from_iter(rows.iter().filter_map(old).map(|own| &own.line.id));
        let is_orphan = |own: &Spoken| {
            let mut above =
                std::iter::successors(own.parent.as_ref(), |id| by_id.get(id)?.parent.as_ref());
            above.any(|id| !kept.contains(id))
        };
        let mut revision = Self {
            project,
            file,
            scene,
            ids: Ids::new(project, file.path()),
            cast: names
                .iter()
                .cloned()
                .zip(scene.cast.iter().map(|role| role.id.to_string()))
                .collect(),
            phases: scene.phases.iter().map(|phase| phase.id.to_string()).collect(),
            edits: Vec::new(),
        };
        let gone = lines.iter().filter(|own| !kept.contains(&own.line.id) && !is_orphan(own));
        revision.edits =
            gone.map(|own| Edit::Remove { item: revision.item(&own.line.id) }).collect();
        let mut in_place = unmoved(&lines, &Vec::from_iter(rows.iter().filter_map(old)));
        // The phase, the role and the action of the last row that is an action.
        let (mut above, mut ids) = (None::<(String, String, LineId)>, Vec::new());
        for (position, row) in rows.iter().enumerate() {
            let (own, cue) = (old(row), Cue::read(&row.text, &names));
            let below = || {
                rows[position..].iter().filter_map(old).find(|own| in_place.contains(&own.line.id))
            };
            let slot = |revision: &Self| {
                revision.slot(above.as_ref().map(|(phase, ..)| &**phase), below())
            };
            let (id, phase, role) = match (own, &cue) {
                (None, None) => {
                    ids.push(None);
                    continue;
                }
                (Some(own), _) if own.parent.is_some() && !is_orphan(own) => {
                    (own.line.id.clone(), None, None)
                }
                (Some(own), _) => {
                    let phase = match own.parent {
                        Some(_) => revision.promote(own, slot(&revision)),
                        None if in_place.contains(&own.line.id) => {
                            scene.phases[own.phase].id.to_string()
                        }
                        None => revision.relocate(own, slot(&revision)),
                    };
                    let recast =
                        cue.as_ref().filter(|cue| cue.speaker != file.item_name(own.role.as_str()));
                    let role = recast
                        .map_or_else(|| own.role.to_string(), |cue| revision.role(cue.speaker));
                    revision.set_if(
                        role != own.role.as_str(),
                        &own.line.id,
                        "role",
                        Some(role.as_str().into()),
                    );
                    (own.line.id.clone(), Some(phase), Some(role))
                }
                (None, Some(cue)) => {
                    let role = revision.role(cue.speaker);
                    match cue.tie().zip(above.as_ref().filter(|(_, speaker, _)| *speaker == role)) {
                        Some((list, (.., action))) => {
                            (revision.attach(cue, action, list), None, None)
                        }
                        None => {
                            let (id, phase) = revision.add(cue, &role, slot(&revision));
                            (id, Some(phase), Some(role))
                        }
                    }
                }
            };
            if let Some((own, cue)) = own.zip(cue).filter(|(own, _)| own.row != row.text) {
                revision.reword(own, &cue);
            }
            in_place.remove(&id);
            above = phase.zip(role).map(|(phase, role)| (phase, role, id.clone())).or(above);
            ids.push(Some(id));
        }
        revision.drop_emptied_phases(&lines);
        Some((revision.edits, ids))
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
        let plays = |role: &&greenroom_model::definitions::Role| {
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

    fn slot<'s>(&self, above: Option<&str>, below: Option<&'s Spoken>) -> Slot<'s> {
        let position = |id: &str| self.phases.iter().position(|own| own == id);
        let next = below.map(|own| self.scene.phases[own.phase].id.as_str());
        match (above, below) {
            (Some(_), Some(below)) if above == next => Slot::Beside(below),
            (Some(above), Some(_)) => Slot::Between(position(above).map_or(0, |at| at + 1)),
            _ => Slot::Between(next.and_then(position).unwrap_or(self.phases.len())),
        }
    }

    /// The id of the slot's phase, which is made if need be, and the action to go before.
    fn open(&mut self, slot: Slot<'_>, gist: &str) -> (String, Option<String>) {
        match slot {
            Slot::Beside(next) => {
                (self.scene.phases[next.phase].id.to_string(), Some(next.action.to_string()))
            }
            Slot::Between(position) => {
                let (id, before) =
                    (self.ids.invent(Kind::Phase, gist), self.phases.get(position).cloned());
                let item = Value::record("Phase", [("id", id.as_str().into())]).into();
                self.edits.push(Edit::Insert { list: self.list("phases"), before, item });
                self.phases.insert(position, id.clone());
                (id, None)
            }
        }
    }

    fn insert(&mut self, dialogue: Vec<(&str, Value)>, words: &str, slot: Slot<'_>) -> String {
        let (phase, before) = self.open(slot, &opening_words(words));
        let item = Value::record("Dialogue", dialogue).into();
        self.edits.push(Edit::Insert { list: self.item(&phase).field("actions"), before, item });
        phase
    }

    fn add(&mut self, cue: &Cue<'_>, role: &str, slot: Slot<'_>) -> (LineId, String) {
        let gist =
            format!("{} {}", greenroom_model::ids::unmarked(role), opening_words(&cue.words));
        let id = self.ids.make(Kind::Action, &gist);
        let mut fields = cue.fields(&id);
        fields.push(("role", role.into()));
        (id.as_str().into(), self.insert(fields, &cue.words, slot))
    }

    fn attach(&mut self, cue: &Cue<'_>, action: &LineId, list: &str) -> LineId {
        let id = self.ids.make(Kind::Line, &opening_words(&cue.words));
        let item = Value::record("Line", cue.fields(&id)).into();
        self.edits.push(Edit::Insert { list: self.item(action).field(list), before: None, item });
        id.as_str().into()
    }

    /// A line that has lost the one it belonged to stands by itself.
    fn promote(&mut self, own: &Spoken, slot: Slot<'_>) -> String {
        let written = self.project.value_at(&self.item(&own.line.id));
        let fields = written.iter().flat_map(Value::fields).filter(|(name, _)| name != "then");
        let fields = fields.map(|(name, value)| (name.as_str(), value.clone()));
        self.insert(
            fields.chain([("role", own.role.as_str().into())]).collect(),
            own.line.text.as_str(),
            slot,
        )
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
        let (phase, before) = self.open(slot, &opening_words(own.line.text.as_str()));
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
        let note = line.note.as_ref().map_or("", |note| note.as_str());
        if let Some(direction) = cue.direction().filter(|own| !note.contains(own)) {
            self.set_if(
                true,
                &line.id,
                "note",
                Some(format!("{note}\n{direction}").trim_start().into()),
            );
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
            let is_named =
                |(_, used): &(Address, &greenroom_model::Use)| used.symbol.kind == Kind::Phase;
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

/// The most actions that are in the same order as before.
fn unmoved(before: &[Spoken], after: &[&Spoken]) -> HashSet<LineId> {
    let action = |own: &Spoken| own.parent.is_none().then(|| own.line.id.clone());
    let before = Vec::from_iter(before.iter().filter_map(action));
    let after = Vec::from_iter(after.iter().copied().filter_map(action));
    let same = similar::capture_diff_slices(Algorithm::Myers, &before, &after).into_iter();
    same.filter(|run| run.tag() == DiffTag::Equal)
        .flat_map(|run| before[run.old_range()].to_vec())
        .collect()
}

fn emotion_called(aside: &str) -> Option<Value> {
    let synonym = MANNERS.iter().find(|(word, _)| word.eq_ignore_ascii_case(aside));
    let name = synonym.map_or(aside, |(_, name)| name);
    Some(Emotion::shape().forms().iter().find(|form| form.name.eq_ignore_ascii_case(name))?.blank())
}

fn list_called(aside: &str) -> Option<&'static str> {
    let aside = aside.replace('’', "'").to_lowercase();
    [(FOLLOW_UP, "then"), (VARIANT, "instead")]
        .into_iter()
        .find(|(word, _)| *word == aside)
        .map(|(_, list)| list)
}

impl Cue<'_> {
    fn emotion(&self) -> Option<Value> {
        self.asides.iter().find_map(|aside| emotion_called(aside))
    }

    /// The list of the line above that it asks to be in.
    fn tie(&self) -> Option<&'static str> {
        self.asides.iter().find_map(|aside| list_called(aside))
    }

    /// What else its brackets say, which is for the actor.
    fn direction(&self) -> Option<String> {
        let others = self
            .asides
            .iter()
            .filter(|own| emotion_called(own).is_none() && list_called(own).is_none());
        Some(Vec::from_iter(others.copied()).join(", ")).filter(|words| !words.is_empty())
    }

    fn fields(&self, id: &str) -> Vec<(&'static str, Value)> {
        let given = [("emotion", self.emotion()), ("note", self.direction().map(Value::from))];
        let given = given.into_iter().filter_map(|(name, value)| Some((name, value?)));
        [("id", id.into()), ("text", self.words.as_str().into())].into_iter().chain(given).collect()
    }
}
