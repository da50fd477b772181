//! The texts of a flow graph's node, and the room that they take.

use greenroom_rehearsal::flow::{FlowGraph, FlowNode, NodeKind};

use super::look;
use crate::editor::theme::size;

/// The room above a node's first row, and below its last.
pub const MARGIN: f32 = 5.0;

/// What a row of a node says.
#[derive(Clone, Copy, PartialEq)]
pub enum RowKind {
    Caption,
    Title,
    /// The title of an option.
    OptionText,
    Words,
    Condition,
    Commands,
    Notes,
    Problem,
    /// The condition of some of the node's arrows, which leave from this row.
    Exit,
}

/// A text in a node.
pub struct Row {
    pub kind: RowKind,
    pub text: String,
    /// The most lines that the row takes, guessed from the lengths of its words.
    pub lines: usize,
}

impl Row {
    fn new(kind: RowKind, text: &str) -> Self {
        let (letters_in_a_line, most) = match kind {
            RowKind::Caption | RowKind::Commands => (usize::MAX, 1),
            RowKind::Title => (24, 2),
            RowKind::OptionText => (24, 3),
            RowKind::Condition => (26, 3),
            RowKind::Exit => (25, 2),
            RowKind::Words | RowKind::Notes | RowKind::Problem => (31, 2),
        };
        let (mut lines, mut used) = (1, 0);
        for word in text.split_whitespace().map(|word| word.chars().count()) {
            if used > 0 && used + word > letters_in_a_line {
                (lines, used) = (lines + 1, 0);
            }
            (lines, used) = (lines + word / letters_in_a_line, used + word % letters_in_a_line + 1);
        }
        Self { kind, text: text.to_owned(), lines: lines.min(most) }
    }

    pub fn is_title(&self) -> bool {
        matches!(self.kind, RowKind::Title | RowKind::OptionText)
    }

    pub fn height(&self) -> f32 {
        self.lines as f32 * if self.is_title() { size::CARD_LINE } else { size::CARD_LINE - 2.0 }
    }
}

/// The rows of each node of a graph.
pub fn of_all(graph: &FlowGraph) -> Vec<Vec<Row>> {
    let mut all = Vec::from_iter(graph.nodes.iter().map(own_rows));
    for edge in &graph.edges {
        if let Some(condition) = &edge.condition
            && exit(&all[edge.from], condition).is_none()
        {
            all[edge.from].push(Row::new(RowKind::Exit, condition));
        }
    }
    all
}

fn own_rows(node: &FlowNode) -> Vec<Row> {
    let title = if node.kind == NodeKind::Option { RowKind::OptionText } else { RowKind::Title };
    let has_caption = !matches!(node.kind, NodeKind::Choice | NodeKind::Option);
    let mut rows = Vec::new();
    rows.extend(has_caption.then(|| Row::new(RowKind::Caption, look::caption(node.kind))));
    rows.push(Row::new(title, &node.title));
    rows.extend(node.words.iter().map(|words| Row::new(RowKind::Words, words)));
    rows.extend(node.conditions.iter().map(|own| Row::new(RowKind::Condition, own)));
    let home = node.home.iter().map(|home| format!("in {home}"));
    let notes = Vec::from_iter(home.chain(node.notes.iter().cloned())).join(" · ");
    let rest = [(RowKind::Commands, node.commands.join("; ")), (RowKind::Notes, notes)];
    rows.extend(
        rest.iter().filter(|it| !it.1.is_empty()).map(|(kind, text)| Row::new(*kind, text)),
    );
    // A row has one font, so only the node's tooltip marks the code that a problem quotes.
    let problem = node.problems.first().map(|worst| worst.message.replace('`', ""));
    rows.extend(problem.map(|message| Row::new(RowKind::Problem, &message)));
    rows
}

pub fn height(rows: &[Row]) -> f32 {
    rows.iter().map(Row::height).sum::<f32>() + 2.0 * MARGIN
}

/// How far below a node's top the arrows with this condition leave it.
pub fn exit(rows: &[Row], condition: &str) -> Option<f32> {
    let at = rows.iter().position(|row| row.kind == RowKind::Exit && row.text == condition)?;
    Some(height(&rows[..at]) - MARGIN + rows[at].height() / 2.0)
}
