//! Writes a scene as rows. The rows are always in the order of the phases. A branch is indented
//! under its option if its phases come in that place, and is otherwise reached by a jump.

mod labels;
mod nesting;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use greenroom_model::ProjectFile;
use greenroom_model::definitions::{Actor, Choice, ChoiceOption, Next, Phase, Scene};
use greenroom_model::language;

use super::indentation::STEP;
use super::markup::{ARROW, HASH, THE_END, statements};
use super::phase_kinds;
use super::tags::{self, Keyword};
use super::{Origin, Part, Row, RowId, SceneLine, scene_lines};
use nesting::{Flow, Fork, Nesting, Way};

/// Branches that are deeper than this are reached by jumps, so that the rows stay readable.
const MAX_DEPTH: usize = 10;

/// A scene as rows.
#[derive(Default)]
pub(super) struct Outline {
    /// The rows, with one for each phase that is hidden.
    pub rows: Vec<Row<RowId>>,
    /// For each phase with a choice, the phase at which the text rejoins its options.
    pub joins: HashMap<String, String>,
}

/// A run of phases at one depth.
#[derive(Clone)]
struct Block<'a> {
    phases: Range<usize>,
    depth: usize,
    /// Where the text leads from the end of the block.
    then: Way<'a>,
}

impl<'a> Block<'a> {
    /// Where the text leads from just above this phase.
    fn way_to(&self, phase: usize) -> Way<'a> {
        if phase < self.phases.end { Way::Phase(phase) } else { self.then }
    }
}

struct Writer<'a> {
    file: &'a ProjectFile,
    scene: &'a Scene,
    flow: Flow<'a>,
    lines: Vec<SceneLine>,
    labels: Vec<String>,
    has_markup: bool,
    /// The phases that a row jumps to.
    targets: HashSet<usize>,
    /// For each phase that may get a label, the row at which it begins and its depth.
    starts: Vec<(usize, usize, usize)>,
    /// The phases that would have no row but for a label.
    rowless: HashSet<usize>,
    outline: Outline,
}

fn row(depth: usize, id: RowId, text: &str) -> Row<RowId> {
    let text = format!("{}{text}", " ".repeat(depth * STEP));
    Row { id: Some(id), text, origin: Origin::default() }
}

impl Outline {
    pub fn of(file: &ProjectFile) -> Self {
        Self::new(
            file,
            file.definition::<Scene>().is_some_and(|scene| phase_kinds::has_markup(scene)),
        )
    }

    /// The rows of a scene that has no choices or jumps, with every phase that has no lines hidden.
    pub fn without_markup(file: &ProjectFile) -> Self {
        Self::new(file, false)
    }

    fn new(file: &ProjectFile, has_markup: bool) -> Self {
        let Some(scene) = file.definition::<Scene>() else { return Self::default() };
        let mut writer = Writer {
            file,
            scene,
            flow: Flow::of(file, scene),
            lines: scene_lines(file),
            labels: labels::of(scene),
            has_markup,
            targets: HashSet::new(),
            starts: Vec::new(),
            rowless: HashSet::new(),
            outline: Self::default(),
        };
        writer.block(&Block { phases: 0..scene.phases.len(), depth: 0, then: Way::AfterLast });
        writer.add_labels();
        writer.outline
    }
}

impl<'a> Writer<'a> {
    fn push(&mut self, depth: usize, item: impl std::fmt::Display, part: Part, text: &str) {
        self.outline.rows.push(row(depth, RowId::new(item, part), text));
    }

    fn add_labels(&mut self) {
        for &(position, at, depth) in self.starts.iter().rev() {
            let (phase, is_rowless) =
                (&self.scene.phases[position], self.rowless.contains(&position));
            let is_wanted = is_rowless || phase.name.is_some() || self.targets.contains(&position);
            let label = if self.has_markup && is_wanted {
                let text = format!("{HASH} {}", tags::on_one_row(&self.labels[position]));
                row(depth, RowId::new(&phase.id, Part::Label), &text)
            } else if is_rowless {
                row(depth, RowId::new(&phase.id, Part::Hidden), "")
            } else {
                continue;
            };
            self.outline.rows.insert(at, label);
        }
    }

    fn block(&mut self, block: &Block<'a>) {
        let (mut position, mut follows_options) = (block.phases.start, false);
        while position < block.phases.end {
            let (phase, first_row) = (&self.scene.phases[position], self.outline.rows.len());
            self.starts.push((position, first_row, block.depth));
            self.spoken_lines(position, block.depth);
            position = if let Some(choice) = phase.choice() {
                let needs_header = follows_options && self.outline.rows.len() == first_row;
                self.choice(block, position, choice, needs_header)
            } else if phase_kinds::is_test(phase) {
                self.tests(block, position)
            } else {
                self.plain_phase(block, position)
            };
            follows_options = phase.choice().is_some();
        }
    }

    fn spoken_lines(&mut self, position: usize, depth: usize) {
        let first = self.lines.partition_point(|own| own.phase < position);
        for own in self.lines[first..].iter().take_while(|own| own.phase == position) {
            let when = own.line.when.as_ref().filter(|_| self.has_markup);
            let tag = when.map(|when| format!(" {}", Keyword::If.tag(when.as_str())));
            let text = format!("{}{}", own.row, tag.unwrap_or_default());
            self.outline.rows.push(row(depth, RowId::new(&own.line.id, Part::Line), &text));
        }
    }

    fn plain_phase(&mut self, block: &Block<'a>, position: usize) -> usize {
        let phase = &self.scene.phases[position];
        let commands = phase
            .on_complete
            .as_ref()
            .filter(|_| self.has_markup && phase_kinds::is_commands(phase));
        if let Some(commands) = commands {
            self.commands(block.depth, phase.id.as_str(), commands.as_str());
        }
        let way = self.flow.way(position, &phase.next);
        let jumps = way != block.way_to(position + 1)
            || (phase.next != Next::Following && position + 1 < block.phases.end);
        if jumps {
            let id = RowId::new(&phase.id, Part::Jump);
            self.jump(block.depth, id, way, phase.start_if.is_some());
        }
        let needs_no_row = phase_kinds::has_lines(phase)
            || commands.is_some()
            || (jumps && phase_kinds::is_blank(phase))
            || (self.has_markup && phase_kinds::is_made_as(phase, Phase::REJOIN_ID));
        if !needs_no_row {
            self.rowless.insert(position);
        }
        position + 1
    }

    fn commands(&mut self, depth: usize, owner: &str, fragment: &str) {
        for (position, statement) in statements(fragment).into_iter().enumerate() {
            let sets = language::tokens(statement).get(1).is_some_and(|token| token.text == "=");
            let keyword = if sets { Keyword::Set } else { Keyword::Do };
            self.push(depth, owner, Part::Command(position), &keyword.tag(statement));
        }
    }

    fn jump(&mut self, depth: usize, id: RowId, way: Way<'a>, unless_skipped: bool) {
        let mut text = match way {
            Way::Phase(target) => {
                self.targets.insert(target);
                Keyword::Jump.tag(&self.labels[target])
            }
            Way::AfterLast => Keyword::Jump.tag(THE_END),
            Way::Missing(phase) => Keyword::Jump.tag(phase),
            Way::Scene(scene) => Keyword::Play.tag(scene),
            Way::End => Keyword::End.tag(""),
        };
        if unless_skipped {
            text = format!("{text} {}", Keyword::UnlessSkipped.tag(""));
        }
        self.outline.rows.push(row(depth, id, &text));
    }

    /// Whether a phase of the block is reached only by skipping the one before it, and has no name.
    fn is_only_fallen_into(&self, block: &Block<'a>, position: usize) -> bool {
        position < block.phases.end
            && self.flow.entries(position) == 1
            && self.scene.phases[position].name.is_none()
    }

    /// Where the blank phase at this position leads, if the script made it with this id.
    fn way_of_made(&self, block: &Block<'a>, position: usize, stem: &str) -> Option<Way<'a>> {
        let phase = self.scene.phases.get(position)?;
        (self.is_only_fallen_into(block, position) && phase_kinds::is_made_as(phase, stem))
            .then(|| self.flow.way(position, &phase.next))
    }

    /// Writes a choice and its branches, and returns the position of the phase after them.
    fn choice(
        &mut self,
        block: &Block<'a>,
        position: usize,
        choice: Choice<'a>,
        needs_header: bool,
    ) -> usize {
        let phase = &self.scene.phases[position];
        let own = self.flow.way(position, &phase.next);
        let is_skippable = phase.start_if.is_some();
        let has_rejoin =
            is_skippable && self.way_of_made(block, position + 1, Phase::REJOIN_ID) == Some(own);
        let ways = choice
            .options
            .iter()
            .map(|option| option.next.as_ref().map_or(own, |next| self.flow.way(position, next)));
        let fork = Fork {
            heads: position..position + 1 + usize::from(has_rejoin),
            arms: ways.collect(),
            otherwise: self.flow.uses_next(position).then_some(own),
        };
        let nesting = self.flow.nest(&fork, block, block.depth < MAX_DEPTH);
        if let Way::Phase(join) = nesting.join {
            self.outline.joins.insert(phase.id.to_string(), self.scene.phases[join].id.to_string());
        }
        if let Some(header) = self.header(choice, needs_header) {
            self.push(block.depth, choice.id, Part::Choice, &header);
        }
        for (arm, option) in choice.options.iter().enumerate() {
            self.push(block.depth, &option.id, Part::Option, &option_row(choice, option));
            if let Some(on_pick) = &option.on_pick {
                self.commands(block.depth + 1, option.id.as_str(), on_pick.as_str());
            }
            self.branch(block, (&fork, &nesting), arm, option.id.as_str());
        }
        if nesting.join != block.way_to(nesting.end) {
            let id = RowId::new(&phase.id, Part::Jump);
            self.jump(block.depth, id, nesting.join, is_skippable && !has_rejoin);
        }
        nesting.end
    }

    fn header(&self, choice: Choice<'_>, is_needed: bool) -> Option<String> {
        let is_player = |role: &&_| {
            let actor =
                self.scene.role_index(role).and_then(|at| self.scene.cast[at].actor.as_ref());
            actor.is_some_and(|actor| actor.as_str() == Actor::PLAYER)
        };
        let speaker = choice.role.filter(|role| !is_player(role));
        let time = choice.seconds.map(|seconds| Keyword::Time.tag(&seconds.0.to_string()));
        let speaker = speaker.map(|role| Keyword::Speaker.tag(&self.file.item_name(role.as_str())));
        let mut tags = Vec::from_iter(time.into_iter().chain(speaker));
        if tags.is_empty() && (is_needed || choice.when.is_some() || choice.options.is_empty()) {
            tags.push(Keyword::Choice.tag(""));
        }
        tags.extend(choice.when.map(|when| Keyword::If.tag(when.as_str())));
        (!tags.is_empty()).then(|| tags.join(" "))
    }

    /// Writes a run of tests and their branches, and returns the position of the phase after them.
    fn tests(&mut self, block: &Block<'a>, first: usize) -> usize {
        let phases = &self.scene.phases;
        let goes_on =
            |at: &usize| self.is_only_fallen_into(block, *at) && phase_kinds::is_test(&phases[*at]);
        let end = first + 1 + (first + 1..).take_while(goes_on).count();
        let has_else = self.way_of_made(block, end, Phase::OTHERWISE_ID).is_some();
        let otherwise = self.way_of_made(block, end, Phase::REJOIN_ID);
        let arms = first..end + usize::from(has_else);
        let fork = Fork {
            heads: first..arms.end + usize::from(otherwise.is_some()),
            arms: arms.clone().map(|at| self.flow.way(at, &phases[at].next)).collect(),
            otherwise,
        };
        let nesting = self.flow.nest(&fork, block, block.depth < MAX_DEPTH);
        for (arm, phase) in phases[arms].iter().enumerate() {
            let (part, text) = match &phase.start_if {
                Some(test) if arm == 0 => (Part::If, Keyword::If.tag(test.as_str())),
                Some(test) => (Part::If, Keyword::ElseIf.tag(test.as_str())),
                None => (Part::Else, Keyword::Else.tag("")),
            };
            self.push(block.depth, &phase.id, part, &text);
            self.branch(block, (&fork, &nesting), arm, phase.id.as_str());
        }
        self.push(block.depth, &phases[first].id, Part::EndIf, &Keyword::EndIf.tag(""));
        if nesting.join != block.way_to(nesting.end) {
            let id = RowId::new(&phases[end - 1].id, Part::JumpAfterIf);
            self.jump(block.depth, id, nesting.join, false);
        }
        nesting.end
    }

    fn branch(
        &mut self,
        block: &Block<'a>,
        (fork, nesting): (&Fork<'a>, &Nesting<'a>),
        arm: usize,
        owner: &str,
    ) {
        let depth = block.depth + 1;
        if let Some(phases) = nesting.bodies[arm].clone() {
            self.block(&Block { phases, depth, then: nesting.join });
        } else if fork.arms[arm] != nesting.join {
            self.jump(depth, RowId::new(owner, Part::Jump), fork.arms[arm], false);
        }
    }
}

fn option_row(choice: Choice<'_>, option: &ChoiceOption) -> String {
    let words = tags::escape(&tags::on_one_row(option.text.as_str()), Keyword::ON_AN_OPTION);
    let flags = [
        (Keyword::Greyed, choice.marks_as_greyed(option)),
        (Keyword::Once, option.once),
        (Keyword::Spoken, option.spoken),
        (Keyword::Default, choice.default_option().is_some_and(|own| own.id == option.id)),
    ];
    let when = option.when.iter().map(|when| Keyword::If.tag(when.as_str()));
    let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(keyword, _)| keyword.tag(""));
    Vec::from_iter([ARROW.to_owned(), words].into_iter().chain(when).chain(flags)).join(" ")
}
