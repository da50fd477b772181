//! Finds or adds the phase for a row, so that the row is in the right branch.

mod dropping;
mod moving;

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Action, Phase, Scene};
use greenroom_model::document::Value;
use greenroom_model::{Edit, FilePath, Kind, ProjectFile};

use super::{CutLines, EditBuilder, Entry, Fields, Neighbour, Placement, SceneLine, field};
use crate::code;
use crate::id_words::opening_words;
use crate::rounded;
use crate::script::{fields_of, phase_kinds};

/// The fields of a phase that go to the clipboard with all its lines.
const FRAGMENTS: [&str; 2] = [Phase::ON_START, Phase::ON_COMPLETE];

/// The phases, as the edits so far leave them.
#[derive(Default)]
pub(super) struct Phases {
    order: Vec<String>,
    /// The fields of the phases that are new or changed.
    fields: HashMap<String, Fields>,
    /// The phases that have lost all their lines. A new row at such a phase reuses it.
    vacant: HashSet<String>,
    /// The actions that go to another place in the scene.
    moving: HashSet<String>,
    /// For each phase that rows came from, the phase that was made for those rows.
    copies: HashMap<(FilePath, String), String>,
}

impl Phases {
    pub fn new(
        file: &ProjectFile,
        scene: &Scene,
        lines: &[SceneLine],
        entries: &[Entry<'_>],
        cut_lines: &CutLines,
    ) -> Self {
        let phase = |own: &SceneLine| scene.phases[own.phase].id.to_string();
        let with = |placement| {
            entries.iter().filter(move |own| own.placement == placement).filter_map(|own| own.line)
        };
        let emptied_earlier = cut_lines.phases_in(file.path()).map(str::to_owned);
        let mut vacant = HashSet::<_>::from_iter(lines.iter().map(phase).chain(emptied_earlier));
        for own in with(Placement::Stays).chain(with(Placement::Moves)) {
            vacant.remove(&phase(own));
        }
        // A row of markup stands for such a phase.
        for own in scene
            .phases
            .iter()
            .filter(|own| phase_kinds::is_commands(own) || phase_kinds::is_test(own))
        {
            vacant.remove(own.id.as_str());
        }
        Self {
            order: scene.phases.iter().map(|phase| phase.id.to_string()).collect(),
            moving: with(Placement::Moves).map(|own| own.line.id.to_string()).collect(),
            vacant,
            ..Self::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.order.iter().position(|own| own == id)
    }
}

/// Where a row gets its branch from.
pub(super) enum Source<'a> {
    New(Neighbour),
    /// The phase that the row was in. If all its lines come along, so does the rest of its logic.
    Phase {
        file: &'a ProjectFile,
        phase: &'a Phase,
        is_whole: bool,
    },
}

fn text<'f>(fields: &'f Fields, name: &str) -> Option<&'f str> {
    field(fields, name)?.as_text()
}

fn optional_field(name: &str, value: Option<&str>) -> Fields {
    Vec::from_iter(value.map(|value| (name.to_owned(), value.into())))
}

impl EditBuilder<'_> {
    fn phase_of(&self, line: &SceneLine) -> String {
        self.scene.phases[line.phase].id.to_string()
    }

    fn phase_fields(&self, id: &str) -> Fields {
        let written = || fields_of(self.file, id, &[Phase::ID, Phase::ACTIONS]);
        self.phases.fields.get(id).cloned().unwrap_or_else(written)
    }

    fn is_above(&self, phase: &str) -> bool {
        self.above.as_ref().is_some_and(|above| above.phase == phase)
    }

    /// The positions at which a new phase would be between the row above and `below`.
    fn gap(&self, below: Option<&SceneLine>) -> (usize, usize) {
        let above = self.above.as_ref().and_then(|above| self.phases.position(&above.phase));
        let below = below.and_then(|own| self.phases.position(&self.phase_of(own)));
        (above.map_or(0, |at| at + 1), below.unwrap_or(self.phases.order.len()))
    }

    /// Where a phase goes that belongs to neither neighbour.
    fn usual_position(&self, below: Option<&SceneLine>) -> usize {
        let (first, last) = self.gap(below);
        if self.above.is_some() && below.is_some() { first } else { last }
    }

    /// Finds or adds a row's phase. Returns the phase's id, and the action that the row goes
    /// before. `below` is the next action that stays. Fields that the row needs in that phase are
    /// added to `line`.
    pub(super) fn phase_for_row(
        &mut self,
        below: Option<&SceneLine>,
        source: &Source<'_>,
        words: &str,
        line: &mut Fields,
    ) -> (String, Option<String>) {
        // The row is between two lines of one phase.
        if let Some(next) = below.filter(|next| self.is_above(&self.phase_of(next))) {
            if let Source::Phase { file, phase, .. } = source
                && let Some(condition) = &phase.start_if
                && self.scene.phases[next.phase].start_if != phase.start_if
            {
                let brought = optional_field(Action::WHEN, Some(condition.as_str()));
                let brought = self.adapt_fields(file, &Action::DIALOGUE_FORM, brought);
                let when = match [text(&brought, Action::WHEN), text(line, Action::WHEN)] {
                    [Some(brought), Some(own)] => Some(format!("({brought}) and ({own})")),
                    [brought, own] => brought.or(own).map(str::to_owned),
                };
                line.splice(..0, optional_field(Action::WHEN, when.as_deref()));
            }
            return (self.phase_of(next), Some(next.action.to_string()));
        }
        let phase = match *source {
            Source::Phase { file, phase, is_whole } => {
                let id = self.copy_branch(below, file, phase, is_whole, words);
                if is_whole && file.path() == self.file.path() {
                    self.restore_fragments(file, phase, &id);
                }
                id
            }
            Source::New(Neighbour::Neither) => {
                self.add_unnamed_phase(self.usual_position(below), words, Fields::new())
            }
            Source::New(joins) => match (self.reuse_vacant_phase(below, |_| true), joins, below) {
                (Some(phase), ..) => phase,
                (None, Neighbour::Below, Some(below)) => self.begin_branch(below, words),
                (None, ..) => self.continue_branch(below, words, line),
            },
        };
        (phase, None)
    }

    fn add_phase(&mut self, position: usize, id: String, fields: Fields) -> String {
        let all = [optional_field(Phase::ID, Some(&id)), fields.clone()].concat();
        let before = self.phases.order.get(position).cloned();
        let item = Value::Record(Phase::FORM.name.to_owned(), all).into();
        self.edits.push(Edit::Insert { list: self.list(Scene::PHASES), before, item });
        self.phases.order.insert(position, id.clone());
        self.phases.fields.insert(id.clone(), fields);
        id
    }

    fn add_unnamed_phase(&mut self, position: usize, words: &str, fields: Fields) -> String {
        let id = self.ids.generate(Kind::Phase, &opening_words(words));
        self.add_phase(position, id, fields)
    }

    fn reuse_vacant_phase(
        &mut self,
        below: Option<&SceneLine>,
        fits: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let ((first, last), Phases { order, vacant, .. }) = (self.gap(below), &mut self.phases);
        let id = order.get(first..last)?.iter().find(|id| vacant.contains(*id) && fits(id))?;
        vacant.remove(id);
        Some(id.clone())
    }

    /// The phase for a row that goes on with the branch above it.
    fn continue_branch(
        &mut self,
        below: Option<&SceneLine>,
        words: &str,
        line: &mut Fields,
    ) -> String {
        let Some(above) = &self.above else {
            return self.add_unnamed_phase(self.usual_position(below), words, Fields::new());
        };
        let (previous, mut logic) = (above.phase.clone(), self.phase_fields(&above.phase));
        let condition = text(&logic, Phase::START_IF);
        let changes_it = |fragment| condition.is_some_and(|own| code::may_change(fragment, own));
        // Such a condition may give another answer in a new phase, so the line waits in this one.
        if condition.is_some_and(code::is_random)
            || text(&logic, Phase::ON_START).is_some_and(changes_it)
        {
            // One actor's lines wait for each other.
            let queues = text(line, Action::ROLE) == Some(&above.role);
            let delay = if queues { above.starts_at } else { above.ends_at };
            line.insert(0, (Action::DELAY.to_owned(), rounded(delay).into()));
            return previous;
        }
        // What ends the branch must come after the new row.
        let ending = text(&logic, Phase::ON_COMPLETE)
            .filter(|fragment| changes_it(fragment) || code::may_leave_branch(fragment));
        let fields = [
            optional_field(Phase::START_IF, condition),
            optional_field(Phase::ON_COMPLETE, ending),
        ]
        .concat();
        if ending.is_some() {
            self.edits.push(Edit::unset(self.item(&previous).field(Phase::ON_COMPLETE)));
            logic.retain(|(name, _)| name != Phase::ON_COMPLETE);
            self.phases.fields.insert(previous, logic);
        }
        let position =
            if fields.is_empty() { self.usual_position(below) } else { self.gap(below).0 };
        self.add_unnamed_phase(position, words, fields)
    }

    /// The phase for a row that begins the branch below it. Jumps to that branch now lead here.
    fn begin_branch(&mut self, below: &SceneLine, words: &str) -> String {
        let next = self.phase_of(below);
        let fields =
            optional_field(Phase::START_IF, text(&self.phase_fields(&next), Phase::START_IF));
        let id = self.ids.generate(Kind::Phase, &opening_words(words));
        let mut is_jumped_to = false;
        for (at, _) in self.project.uses_of(&[self.item(&next)]) {
            let (owner, name) = (at.path.item.clone().unwrap_or_default(), at.path.steps.last());
            let name = name.map(ToString::to_string).unwrap_or_default();
            let Some(Value::Text(old)) = self.project.value_at(&at) else { continue };
            let new = code::replace_names(&old, |name| {
                (name.is_jump_target() && name.text == next).then(|| id.clone())
            });
            if at.file != *self.file.path() || new == old {
                continue;
            }
            is_jumped_to = true;
            // The fragment may have moved to a phase that is new.
            let holder = self.phases.fields.iter_mut().find_map(|(phase, fields)| {
                let is_it =
                    |own: &&mut (String, Value)| own.0 == name && own.1.as_text() == Some(&old);
                fields
                    .iter_mut()
                    .find(is_it)
                    .map(|own| own.1 = new.as_str().into())
                    .and(Some(phase.clone()))
            });
            let at = holder
                .filter(|holder| *holder != owner)
                .map_or(at, |own| self.item(own).field(&name));
            self.edits.push(Edit::set(at, new));
        }
        let is_a_branch = is_jumped_to || !fields.is_empty();
        let position =
            if is_a_branch { self.gap(Some(below)).1 } else { self.usual_position(Some(below)) };
        self.add_phase(position, id, fields)
    }

    /// The phase for a row that brings its own branch along.
    fn copy_branch(
        &mut self,
        below: Option<&SceneLine>,
        file: &ProjectFile,
        phase: &Phase,
        is_whole: bool,
        words: &str,
    ) -> String {
        let (id, is_home) = (phase.id.as_str(), file.path() == self.file.path());
        let key = (file.path().clone(), id.to_owned());
        let known = self.phases.copies.get(&key).filter(|copy| self.is_above(copy)).cloned();
        if let Some(known) =
            known.or_else(|| self.reuse_vacant_phase(below, |own| is_home && own == id))
        {
            self.phases.copies.insert(key, known.clone());
            return known;
        }
        // A phase's fragments must not run twice in one scene.
        let is_here = self.phases.copies.contains_key(&key)
            || (is_home && self.phases.position(id).is_some());
        let (copy, fields) = if is_whole && !is_here {
            let copy = self.ids.keep_or_generate(Kind::Phase, id);
            self.renamed.insert(id.to_owned(), copy.clone());
            (copy, fields_of(file, id, &[Phase::ID, Phase::ACTIONS, Phase::NEXT]))
        } else {
            let condition = phase.start_if.as_ref().map(|own| own.as_str());
            (
                self.ids.generate(Kind::Phase, &opening_words(words)),
                optional_field(Phase::START_IF, condition),
            )
        };
        let fields = self.adapt_fields(file, &Phase::FORM, fields);
        self.phases.copies.insert(key, copy.clone());
        self.add_phase(self.usual_position(below), copy, fields)
    }

    /// Gives the phase `to` the fragments that were cut from this scene with a phase's lines.
    fn restore_fragments(&mut self, then: &ProjectFile, phase: &Phase, to: &str) {
        let mut cut = fields_of(then, phase.id.as_str(), &[Phase::ID, Phase::ACTIONS]);
        cut.retain(|(name, _)| FRAGMENTS.contains(&name.as_str()));
        for fragment in cut {
            let mut fields = self.phase_fields(to);
            if field(&fields, &fragment.0).is_none()
                && !self.phases.order.iter().any(|id| self.phase_fields(id).contains(&fragment))
            {
                self.edits.push(Edit::set(self.item(to).field(&fragment.0), fragment.1.clone()));
                fields.push(fragment);
                self.phases.fields.insert(to.to_owned(), fields);
            }
        }
    }
}
