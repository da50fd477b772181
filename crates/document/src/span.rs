//! Places in a text.

use std::ops::Range;

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// From the start of this span to the end of `other`.
    #[must_use]
    pub fn to(self, other: Self) -> Self {
        Self::new(self.start, other.end)
    }
}

/// A line and a column as text editors count them: from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub fn of(text: &str, offset: usize) -> Self {
        PositionCursor::new(text).advance_to(offset)
    }

    /// The byte offset of this position, or the end of a text that is too short.
    pub fn offset(self, text: &str) -> usize {
        let lines = text.split_inclusive('\n');
        let start: usize = lines.take(self.line.saturating_sub(1)).map(str::len).sum();
        let within = text[start..].char_indices().nth(self.column.saturating_sub(1));
        within.map_or(text.len(), |(offset, _)| start + offset)
    }
}

/// Finds the positions of many offsets, in rising order, in one pass over a text.
#[derive(Debug)]
pub struct PositionCursor<'a> {
    text: &'a str,
    offset: usize,
    position: Position,
}

impl<'a> PositionCursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, position: Position { line: 1, column: 1 } }
    }

    pub fn advance_to(&mut self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset).max(self.offset);
        for character in self.text[self.offset..offset].chars() {
            let Position { line, column } = &mut self.position;
            (*line, *column) =
                if character == '\n' { (*line + 1, 1) } else { (*line, *column + 1) };
        }
        self.offset = offset;
        self.position
    }
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The spaces and tabs that begin the line of `offset`.
pub(crate) fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Whether only indentation stands before `offset` on its line.
pub(crate) fn begins_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}
