//! Measures and changes the indentation of rows.

use std::ops::Range;

use super::markup::{ARROW, Markup};

/// The columns of one level of indentation.
pub const STEP: usize = 4;

/// The white space that a row begins with.
pub fn of(row: &str) -> &str {
    &row[..row.len() - row.trim_start_matches(|c: char| c.is_whitespace() && c != '\n').len()]
}

/// How many columns a row is indented by.
pub fn width(row: &str) -> usize {
    of(row).chars().map(|c| if c == '\t' { STEP } else { 1 }).sum()
}

/// The part of the cursor's row that is before the cursor, which is given in bytes.
pub fn row_before(text: &str, cursor: usize) -> &str {
    text[..cursor].rsplit('\n').next().unwrap_or_default()
}

/// Whether a row begins like an option.
pub fn is_option(row: &str) -> bool {
    row.trim_start().starts_with(ARROW)
}

/// Whether an answer usually follows a row, one level deeper. That is so for an option with no jump.
pub fn opens_a_branch(row: &str) -> bool {
    matches!(Markup::parse(row, &[]), Some(Markup::Option(option)) if option.jump.is_none())
}

/// Whether a row always leads elsewhere, so that nothing plays below it in its branch.
pub fn ends_a_branch(row: &str) -> bool {
    matches!(Markup::parse(row, &[]), Some(Markup::Jump(jump)) if !jump.unless_skipped)
}

/// Which way rows are moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shift {
    In,
    Out,
}

/// Moves the selected rows by one level. Returns the text and the selection, in bytes.
pub fn shift(text: &str, selection: Range<usize>, shift: Shift) -> (String, Range<usize>) {
    let (mut shifted, mut moved, mut start) = (String::new(), selection.clone(), 0);
    for row in text.split('\n') {
        let end = start + row.len();
        // A selection that ends at the start of a row does not take in that row.
        let is_selected =
            selection.start <= end && (start < selection.end || start == selection.start);
        let columns = match shift {
            Shift::In => (width(row) / STEP + 1) * STEP,
            Shift::Out => width(row).saturating_sub(1) / STEP * STEP,
        };
        let (old, spaces) = (of(row), " ".repeat(columns));
        let new = if is_selected { &spaces } else { old };
        for (was, now) in [(selection.start, &mut moved.start), (selection.end, &mut moved.end)] {
            if (start..=end).contains(&was) {
                let keeps_its_column = was == start && !selection.is_empty();
                let column = new.len() + (was - start).saturating_sub(old.len());
                *now = shifted.len() + if keeps_its_column { 0 } else { column };
            }
        }
        shifted.extend([new, &row[old.len()..], "\n"]);
        start = end + 1;
    }
    shifted.pop();
    (shifted, moved)
}
