//! Works out the phases that a script's rows describe, in order, and where each leads.

mod exits;
mod forks;

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Choice, Phase, Scene};
use greenroom_model::{Kind, Project, ProjectFile};

use super::baseline::Baseline;
use super::blocks::Item;
use super::markup::{ChoiceRow, Jump, OptionRow};
use super::phase_kinds;
use super::{Part, Row, RowId, phase_positions};
use crate::IdAllocator;
use crate::id_words::opening_words;
pub(super) use exits::{Exit, Target};

/// A phase as the text describes it.
#[derive(Default)]
pub(super) struct PlannedPhase<'a> {
    pub id: String,
    pub existing: Option<&'a Phase>,
    /// The phase whose later lines or whose choice this phase takes over.
    pub continues: Option<&'a Phase>,
    pub label: Option<String>,
    /// The condition of an `<<if>>`.
    pub test: Option<String>,
    pub commands: Vec<String>,
    /// The lines that move here.
    pub lines: Vec<String>,
    pub choice: Option<PlannedChoice<'a>>,
    /// The position of its `next` among the plan's exits.
    pub next: usize,
    /// The exit that is taken if the phase is skipped.
    skip: Option<usize>,
}

/// A choice as the text describes it.
pub(super) struct PlannedChoice<'a> {
    pub id: String,
    pub existing: Option<Choice<'a>>,
    pub header: ChoiceRow,
    pub options: Vec<PlannedOption>,
}

/// An option as the text describes it.
pub(super) struct PlannedOption {
    pub id: String,
    pub row: usize,
    /// The row, with all the commands that run when the option is picked.
    pub typed: OptionRow,
    /// The option's exit. With none, it goes where its phase does.
    pub next: Option<usize>,
}

/// What a plan is made from.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// The project, in which the scene already has the lines of the text.
    pub project: &'a Project,
    pub file: &'a ProjectFile,
    pub scene: &'a Scene,
    /// The scene before typing began.
    pub before: &'a Scene,
    pub baseline: &'a Baseline,
}

/// The phases that a text describes.
#[derive(Default)]
pub(super) struct Plan<'a> {
    pub phases: Vec<PlannedPhase<'a>>,
    pub exits: Vec<Exit>,
    /// The id of each row of markup, by its position.
    pub row_ids: HashMap<usize, RowId>,
    /// The phases, choices and options of the scene that are in the plan.
    pub kept: HashSet<&'a str>,
    /// The phases that are kept although no row gives them a place.
    pub unplaced: Vec<&'a str>,
}

/// Goes through the items from the top.
struct Planner<'a, 'b, 'c> {
    context: Context<'a>,
    rows: &'b [Row<RowId>],
    ids: &'b mut IdAllocator<'c>,
    homes: HashMap<&'a str, usize>,
    plan: Plan<'a>,
    /// The exits that lead to the next phase that begins.
    pending: Vec<usize>,
    /// The row and the name of a label that waits for its phase.
    label: Option<(usize, String)>,
    /// What the row above has left open for the next row to join.
    open: Open,
    /// The planned phase of each label row, by the phase that the row had before.
    relabelled: HashMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Nothing,
    /// The lines of the last phase.
    Lines,
    /// The commands of the last phase.
    Commands,
    /// The commands of the last option of this phase.
    Option(usize),
}

impl<'a> Plan<'a> {
    pub fn of(
        context: Context<'a>,
        rows: &[Row<RowId>],
        items: &[Item],
        ids: &mut IdAllocator<'_>,
    ) -> Self {
        let mut planner = Planner {
            context,
            rows,
            ids,
            homes: phase_positions(context.scene),
            plan: Self::default(),
            pending: Vec::new(),
            label: None,
            open: Open::Nothing,
            relabelled: HashMap::new(),
        };
        planner.block(items);
        planner.finish()
    }
}

impl<'a> Planner<'a, '_, '_> {
    fn item_of(&self, row: usize, part: Part) -> Option<&str> {
        self.rows[row].id.as_ref()?.of(part)
    }

    fn home(&self, item: &str) -> Option<&'a Phase> {
        Some(&self.context.scene.phases[*self.homes.get(item)?])
    }

    fn is_free(&self, phase: &Phase) -> bool {
        !self.plan.kept.contains(phase.id.as_str())
    }

    /// The phase that a row of markup stood for, unless it has lines or another row has taken it.
    fn own_phase(&self, row: usize, part: Part) -> Option<&'a Phase> {
        let id = self.item_of(row, part)?;
        let phase = self.home(id).filter(|phase| phase.id.as_str() == id)?;
        (self.is_free(phase) && !phase_kinds::has_lines(phase)).then_some(phase)
    }

    fn name_row(&mut self, row: usize, item: &str, part: Part) {
        self.plan.row_ids.entry(row).or_insert_with(|| RowId::new(item, part));
    }

    /// Begins a phase, which the pending exits lead to. A new phase gets its id from `words`.
    fn begin(&mut self, existing: Option<&'a Phase>, words: &str) -> usize {
        let label = self.label.take();
        let id = match (existing, &label) {
            (Some(phase), _) => phase.id.to_string(),
            (None, Some((_, name))) => self.ids.for_name(Kind::Phase, name),
            (None, None) => self.ids.generate(Kind::Phase, words),
        };
        self.plan.kept.extend(existing.map(|phase| phase.id.as_str()));
        if let Some((row, _)) = label {
            self.name_row(row, &id, Part::Label);
            let former = self.item_of(row, Part::Label).map(str::to_owned);
            self.relabelled.extend(former.map(|former| (former, id.clone())));
        }
        for exit in std::mem::take(&mut self.pending) {
            self.plan.exits[exit].target = Target::Phase(id.clone());
        }
        let (next, label) = (self.add_exit(&id), label.map(|(_, name)| name));
        let is_skippable = existing.is_some_and(|phase| {
            phase.start_if.is_some() && !self.context.baseline.has(&id, Part::If)
        });
        let skip = is_skippable.then(|| self.add_skip(&id));
        self.plan.phases.push(PlannedPhase {
            id,
            existing,
            label,
            next,
            skip,
            ..Default::default()
        });
        self.open = Open::Nothing;
        self.plan.phases.len() - 1
    }

    /// Begins a phase for a part of `home` that a row of markup has cut off.
    fn split(&mut self, home: Option<&'a Phase>, words: &str) -> usize {
        let at = self.begin(None, words);
        let (id, is_skippable) =
            (self.plan.phases[at].id.clone(), home.is_some_and(|own| own.start_if.is_some()));
        self.plan.phases[at].skip = is_skippable.then(|| self.add_skip(&id));
        self.plan.phases[at].continues = home;
        at
    }

    /// The position of the phase whose lines are straight above.
    fn phase_above(&self) -> Option<usize> {
        (self.open == Open::Lines && self.label.is_none()).then(|| self.plan.phases.len() - 1)
    }

    fn block(&mut self, items: &[Item]) {
        for (position, item) in items.iter().enumerate() {
            match item {
                Item::Line(row) => self.line(*row),
                Item::Hidden(row) => {
                    if let Some(phase) = self.own_phase(*row, Part::Hidden) {
                        self.begin(Some(phase), "");
                    }
                }
                Item::Label(row, name) => self.label(*row, name, items.get(position + 1)),
                Item::Command(row, code) => self.command(*row, code),
                Item::Jump(row, jump) => self.jump(*row, jump),
                Item::Choice(header, arms) => self.choice(header.as_ref(), arms),
                Item::Tests(arms, end) => self.tests(arms, *end),
            }
        }
        self.settle_label();
        self.open = Open::Nothing;
    }

    fn line(&mut self, row: usize) {
        // A variant or a follow-up has no home, and goes where its action does.
        let Some(id) = self.item_of(row, Part::Line).map(str::to_owned) else { return };
        let Some(home) = self.home(&id) else { return };
        let is_of_home = |at: &usize| {
            let phase = &self.plan.phases[*at];
            phase.existing.or(phase.continues).is_some_and(|own| own.id == home.id)
        };
        let at = match self.phase_above().filter(is_of_home) {
            Some(at) => at,
            None if self.is_free(home) => self.begin(Some(home), ""),
            None => self.split(Some(home), home.id.as_str()),
        };
        if self.plan.phases[at].existing.is_none() {
            self.plan.phases[at].lines.push(id);
        }
        self.open = Open::Lines;
    }

    /// Gives a label that nothing follows a phase of its own.
    fn settle_label(&mut self) {
        if self.label.is_some() {
            self.begin(None, "");
        }
    }

    fn label(&mut self, row: usize, name: &str, below: Option<&Item>) {
        self.settle_label();
        self.label = Some((row, name.to_owned()));
        let Some(phase) = self.own_phase(row, Part::Label) else { return };
        let Context { project, file, baseline, .. } = self.context;
        let has_other_rows = self.rows.iter().filter_map(|row| row.id.as_ref()).any(|id| {
            matches!(id.part, Part::Option | Part::Choice | Part::Command(_) | Part::If)
                && self.home(&id.item).is_some_and(|home| home.id == phase.id)
        });
        // A label that was typed first goes to the row that is typed below it.
        let is_new = |row: usize| {
            self.rows[row].id.as_ref().is_none_or(|id| !baseline.has(&id.item, id.part))
        };
        let moves_down = below.and_then(Item::first_row).is_some_and(is_new)
            && baseline.shows_all_of(project, file, phase);
        if !has_other_rows && !moves_down {
            self.begin(Some(phase), "");
        }
    }

    fn command(&mut self, row: usize, code: &str) {
        let part = self.rows[row].id.as_ref().map(|id| id.part);
        let part = part.filter(|part| matches!(part, Part::Command(_)));
        let own = part.and_then(|part| self.own_phase(row, part));
        if own.is_some() || self.label.is_some() || matches!(self.open, Open::Nothing | Open::Lines)
        {
            self.begin(own, &opening_words(code));
            self.open = Open::Commands;
        }
        let (owner, commands) = if let Open::Option(at) = self.open {
            let choice = self.plan.phases[at].choice.as_mut();
            let Some(option) = choice.and_then(|choice| choice.options.last_mut()) else { return };
            (&option.id, &mut option.typed.commands)
        } else {
            let Some(phase) = self.plan.phases.last_mut() else { return };
            (&phase.id, &mut phase.commands)
        };
        self.plan.row_ids.insert(row, RowId::new(owner, Part::Command(commands.len())));
        commands.push(code.to_owned());
    }

    fn jump(&mut self, row: usize, jump: &Jump) {
        let own = self.own_phase(row, Part::Jump).filter(|phase| {
            let was = self.context.before.phases.iter().find(|own| own.id == phase.id);
            was.is_some_and(phase_kinds::is_blank)
        });
        let takes = |exit: &Exit| !(jump.unless_skipped && exit.is_skip);
        let has_source = self.pending.iter().any(|exit| takes(&self.plan.exits[*exit]));
        if own.is_some() || self.label.is_some() || !has_source {
            self.begin(own, Phase::JUMP_ID);
        }
        let (taken, left): (Vec<usize>, Vec<usize>) =
            self.pending.iter().partition(|exit| takes(&self.plan.exits[**exit]));
        for exit in &taken {
            self.plan.exits[*exit].target = Target::Typed(jump.to.clone());
        }
        if let Some(first) = taken.first().map(|exit| &mut self.plan.exits[*exit]) {
            first.has_row = true;
            let (owner, part) =
                (first.owner.clone(), if first.is_skip { Part::JumpAfterIf } else { Part::Jump });
            self.name_row(row, &owner, part);
        }
        (self.pending, self.open) = (left, Open::Nothing);
    }
}
