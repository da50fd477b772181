//! Works out the edits that give a scene the phases and the jumps of a plan.

use std::collections::{HashMap, HashSet};

use greenroom_model::Edit;
use greenroom_model::definitions::{Line, Next, Phase, Scene};
use greenroom_model::document::{Path, Value};
use greenroom_model::schema::{ID, NAME};
use greenroom_model::text::{Condition, Fragment};
use similar::{Algorithm, DiffTag};

use super::{EditBuilder, record};
use crate::script::markup::{Markup, statements};
use crate::script::plan::{Context, Exit, Plan, Target};
use crate::script::tags::{self, Keyword};
use crate::script::{ParsedRow, Part, Row, RowId, role_names, scene_lines};

/// Fields with their new values. `None` leaves a field out.
pub(super) type Changes = Vec<(&'static str, Option<Value>)>;

/// A plan, with all that its edits depend on.
pub(in crate::script) struct Branches<'a> {
    pub context: Context<'a>,
    pub plan: &'a Plan<'a>,
    pub rows: &'a [Row<RowId>],
    /// For each phase with a choice, the phase at which the text rejoined its options before.
    pub joins: HashMap<String, String>,
}

/// The items of `after` that need not move.
pub(super) fn unmoved<'i>(before: &[&'i str], after: &[&'i str]) -> HashSet<&'i str> {
    let runs = similar::capture_diff_slices(Algorithm::Myers, before, after).into_iter();
    let same = runs.filter(|run| run.tag() == DiffTag::Equal);
    same.flat_map(|run| before[run.old_range()].to_vec()).collect()
}

pub(super) fn text_change(
    field: &'static str,
    old: Option<&str>,
    new: Option<&str>,
) -> Option<(&'static str, Option<Value>)> {
    (!tags::looks_same(old, new)).then(|| (field, new.map(Value::from)))
}

pub(super) fn fragment_change(
    field: &'static str,
    old: Option<&Fragment>,
    commands: &[String],
) -> Option<(&'static str, Option<Value>)> {
    let old = old.map(|old| statements(old.as_str())).unwrap_or_default();
    let is_same =
        old.into_iter().map(tags::on_one_row).eq(commands.iter().map(|own| tags::on_one_row(own)));
    (!is_same).then(|| (field, (!commands.is_empty()).then(|| commands.join("\n").into())))
}

impl Branches<'_> {
    /// Whether `next`, written in the phase at this position, leads to the target.
    pub(super) fn leads_to(&self, next: &Next, position: usize, target: &Target) -> bool {
        match (next, target) {
            (Next::Following, _) => self.plan.following(position) == *target,
            (Next::Goto(goto), Target::Phase(id)) => goto.as_str().rsplit('.').next() == Some(id),
            (Next::Goto(_) | Next::Play(_) | Next::End, _) => {
                Target::Outside(next.clone()) == *target
            }
        }
    }

    /// The `next` for an exit. The `old` one stays if it still means what the text says.
    pub(super) fn next(
        &self,
        exit: &Exit,
        position: usize,
        old: Option<&Next>,
        names_its_phase: bool,
    ) -> Next {
        let (before, following) = (self.context.before, self.plan.following(position));
        let was_following = before
            .phase_index(&self.plan.phases[position].id)
            .and_then(|at| before.phases.get(at + 1));
        let has_come_next = exit.target == following
            && was_following.is_none_or(|own| following != Target::Phase(own.id.to_string()));
        let stays = |old: &&Next| {
            self.leads_to(old, position, &exit.target)
                && exit.has_row == self.context.baseline.has(&exit.owner, Part::Jump)
                && !has_come_next
        };
        old.filter(stays).cloned().unwrap_or_else(|| match &exit.target {
            Target::Phase(_) if exit.target == following && !exit.has_row && !names_its_phase => {
                Next::Following
            }
            Target::Phase(id) => Next::Goto(id.as_str().into()),
            Target::Outside(next) => next.clone(),
            Target::AfterLast | Target::Typed(_) => Next::Following,
        })
    }

    fn next_of_phase(&self, position: usize) -> Next {
        let phase = &self.plan.phases[position];
        let (exit, old) = (&self.plan.exits[phase.next], phase.existing.map(|own| &own.next));
        let mut options = phase.choice.iter().flat_map(|choice| &choice.options);
        let is_unused = phase.needs_a_pick(self.context.scene)
            && options.all(|option| self.next_of_option(position, option).is_some());
        let rejoins_as_before =
            self.joins.get(&phase.id).is_none_or(|join| exit.target == Target::Phase(join.clone()));
        let had_choice = self
            .context
            .before
            .phases
            .iter()
            .any(|own| own.id.as_str() == phase.id && own.choice().is_some());
        let is_as_before = had_choice
            && rejoins_as_before
            && !exit.has_row
            && (self.joins.contains_key(&phase.id) || !matches!(exit.target, Target::Phase(_)));
        if is_unused && is_as_before && old == Some(&Next::Following) {
            return Next::Following;
        }
        let is_test = phase.test.is_some();
        self.next(exit, position, old.filter(|old| !is_test || **old != Next::Following), is_test)
    }

    /// The phase that takes over a phase's `on_complete`, which runs after all that the phase held.
    fn heir_of(&self, home: &Phase) -> Option<&str> {
        let later = self.plan.phases.iter().skip_while(|own| own.id != home.id.as_str()).skip(1);
        let heir = later.filter(|own| own.continues.is_some_and(|own| own.id == home.id)).last()?;
        heir.existing.is_none_or(|own| own.on_complete.is_none()).then_some(heir.id.as_str())
    }

    fn phase_changes(&self, position: usize) -> Changes {
        let (phase, baseline) = (&self.plan.phases[position], self.context.baseline);
        let (id, old, mut changes) = (phase.id.as_str(), phase.existing, Changes::new());
        let shown = baseline.text(id, Part::Label).and_then(|row| match Markup::parse(row, &[])? {
            Markup::Label(name) => Some(name),
            _ => None,
        });
        if !tags::looks_same(shown.as_deref(), phase.label.as_deref()) {
            let label = phase.label.as_deref().filter(|label| !label.is_empty());
            changes.extend(text_change(NAME, old.and_then(|own| own.name.as_deref()), label));
        }
        let start_if =
            old.or(phase.continues).and_then(|own| own.start_if.as_ref()).map(Condition::as_str);
        if phase.test.is_some() || baseline.has(id, Part::If) {
            changes.extend(text_change(Phase::START_IF, start_if, phase.test.as_deref()));
        } else if old.is_none() {
            changes.extend(text_change(Phase::START_IF, None, start_if));
        }
        let on_complete = old.and_then(|own| own.on_complete.as_ref());
        let inherited = phase
            .continues
            .and_then(|home| home.on_complete.as_ref().filter(|_| self.heir_of(home) == Some(id)));
        if !phase.commands.is_empty() || baseline.has(id, Part::Command(0)) {
            changes.extend(fragment_change(Phase::ON_COMPLETE, on_complete, &phase.commands));
        } else if let Some(inherited) = inherited {
            changes.push((Phase::ON_COMPLETE, Some(inherited.as_str().into())));
        } else if on_complete.and(old).is_some_and(|own| self.heir_of(own).is_some()) {
            changes.push((Phase::ON_COMPLETE, None));
        }
        let next = self.next_of_phase(position);
        if next != *old.map_or(&Next::Following, |own| &own.next) {
            changes.push((Phase::NEXT, (next != Next::Following).then(|| Value::of(&next))));
        }
        changes
    }
}

impl EditBuilder<'_> {
    /// Returns the edits for everything but the lines, which the scene has already.
    pub fn branch_edits(mut self, branches: &Branches<'_>) -> Vec<Edit> {
        let plan = branches.plan;
        self.line_conditions(branches);
        let order = Vec::from_iter(plan.phases.iter().map(|phase| phase.id.as_str()));
        let unmoved =
            unmoved(&Vec::from_iter(self.scene.phases.iter().map(|own| own.id.as_str())), &order);
        for (position, phase) in plan.phases.iter().enumerate().rev() {
            let (changes, list) = (branches.phase_changes(position), self.list(Scene::PHASES));
            let before = order.get(position + 1).map(|id| (*id).to_owned());
            if phase.existing.is_none() {
                let item = new_record(&Phase::FORM, &phase.id, changes).into();
                self.edits.push(Edit::Insert { list, before, item });
                continue;
            }
            if !unmoved.contains(phase.id.as_str()) {
                self.edits.push(Edit::Move { item: self.item(&phase.id), list: list.path, before });
            }
            self.change(&phase.id, changes);
        }
        for (position, phase) in plan.phases.iter().enumerate() {
            for line in &phase.lines {
                let list = Path::item(&phase.id).field(Phase::ACTIONS);
                self.edits.push(Edit::Move { item: self.item(line), list, before: None });
            }
            self.choice(branches, position);
        }
        for phase in &self.scene.phases {
            let choice = phase.choice();
            let options = choice.iter().flat_map(|own| own.options).map(|own| own.id.as_str());
            let ids = options.chain(choice.map(|own| own.id.as_str())).chain([phase.id.as_str()]);
            for id in ids.filter(|id| !plan.kept.contains(id)) {
                self.edits.push(Edit::Remove { item: self.item(id) });
            }
        }
        self.edits
    }

    pub(super) fn change(&mut self, id: &str, changes: Changes) {
        for (field, value) in changes {
            self.edits.push(Edit::Set { at: self.item(id).field(field), value });
        }
    }

    fn line_conditions(&mut self, branches: &Branches<'_>) {
        let (names, lines) = (role_names(self.file), scene_lines(self.file));
        let lines =
            HashMap::<_, _>::from_iter(lines.iter().map(|own| (own.line.id.as_str(), &own.line)));
        let condition = |row| Some(ParsedRow::parse(row, &names)?.tagged.argument(Keyword::If));
        for row in branches.rows {
            let Some(id) = row.id.as_ref().and_then(|id| id.of(Part::Line)) else { continue };
            let shown =
                branches.context.baseline.text(id, Part::Line).and_then(condition).flatten();
            if let Some((line, typed)) = lines.get(id).zip(condition(&row.text))
                && typed != shown
            {
                let old = line.when.as_ref().map(Condition::as_str);
                self.change(id, Vec::from_iter(text_change(Line::WHEN, old, typed.as_deref())));
            }
        }
    }
}

/// A new item. If two changes are to one field, the first counts.
pub(super) fn new_record(
    form: &greenroom_model::schema::Form,
    id: &str,
    changes: Changes,
) -> Value {
    let fields = changes.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    record(form, [(ID.to_owned(), id.into())].into_iter().chain(fields).collect())
}
