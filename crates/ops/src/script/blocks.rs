//! Groups the rows of a screenplay by their indentation.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::markup::{ChoiceRow, Jump, Markup, OptionRow};
use super::{Part, Row, RowId, indentation};

/// One step of a script. `usize` is always the position of a row.
pub(super) enum Item {
    Line(usize),
    Hidden(usize),
    Label(usize, String),
    Command(usize, String),
    Jump(usize, Jump),
    Choice(Option<(usize, ChoiceRow)>, Vec<Arm<OptionRow>>),
    /// An `<<if>>` with its `<<elseif>>`s and its `<<else>>`, which has no condition.
    Tests(Vec<Arm<Option<String>>>, Option<usize>),
}

/// An option or a test, with the rows that are nested in it.
pub(super) struct Arm<Head> {
    pub row: usize,
    pub head: Head,
    pub body: Vec<Item>,
}

impl Item {
    pub fn first_row(&self) -> Option<usize> {
        match self {
            Self::Line(row)
            | Self::Hidden(row)
            | Self::Label(row, _)
            | Self::Command(row, _)
            | Self::Jump(row, _)
            | Self::Choice(Some((row, _)), _) => Some(*row),
            Self::Choice(None, arms) => arms.first().map(|arm| arm.row),
            Self::Tests(arms, _) => arms.first().map(|arm| arm.row),
        }
    }
}

/// The steps of a whole script.
pub(super) struct Blocks {
    pub items: Vec<Item>,
    /// The rows with an `<<else>>` or an `<<endif>>` that belongs to no `<<if>>`.
    pub strays: Vec<usize>,
}

struct Entry {
    row: usize,
    indent: usize,
    /// `None` for a line or a hidden phase.
    markup: Option<Markup>,
    is_hidden: bool,
}

struct Parser {
    entries: Peekable<IntoIter<Entry>>,
    strays: Vec<usize>,
}

impl Blocks {
    /// Blank rows and notes are left out.
    pub fn of(rows: &[Row<RowId>], names: &[String]) -> Self {
        let entries = rows.iter().enumerate().filter_map(|(row, own)| {
            let (part, markup) =
                (own.id.as_ref().map(|id| id.part), Markup::parse(&own.text, names));
            let (indent, is_hidden) = (indentation::width(&own.text), part == Some(Part::Hidden));
            (markup.is_some() || is_hidden || part == Some(Part::Line)).then_some(Entry {
                row,
                indent,
                markup,
                is_hidden,
            })
        });
        let mut entries = Vec::from_iter(entries);
        indent_closed_tests(&mut entries);
        let mut parser = Parser { entries: entries.into_iter().peekable(), strays: Vec::new() };
        Self { items: parser.block(0), strays: parser.strays }
    }
}

/// The rows between an `<<if>>` and its `<<endif>>` are nested even if they are not indented.
fn indent_closed_tests(entries: &mut [Entry]) {
    // For each open test, its indentation and the positions of its own rows.
    let mut open = Vec::<(usize, Vec<usize>)>::new();
    for position in 0..entries.len() {
        let indent = entries[position].indent;
        open.retain(|(own, _)| *own <= indent);
        let innermost = open.last_mut().filter(|(own, _)| *own == indent);
        match (&entries[position].markup, innermost) {
            (Some(Markup::If(_)), _) => open.push((indent, vec![position])),
            (Some(Markup::ElseIf(_) | Markup::Else), Some((_, heads))) => heads.push(position),
            (Some(Markup::EndIf), Some((_, heads))) => {
                let inside = (heads[0]..position).filter(|at| !heads.contains(at));
                inside.for_each(|at| entries[at].indent += 1);
                open.pop();
            }
            _ => {}
        }
    }
}

impl Parser {
    /// Takes the next row if it is indented by at least `indent`, and `fits` its markup.
    fn take(&mut self, indent: usize, fits: fn(&Markup) -> bool) -> Option<Entry> {
        self.entries.next_if(|own| own.indent >= indent && own.markup.as_ref().is_some_and(fits))
    }

    fn block(&mut self, indent: usize) -> Vec<Item> {
        let mut items = Vec::new();
        while let Some(entry) = self.entries.next_if(|entry| entry.indent >= indent) {
            let (row, own) = (entry.row, entry.indent);
            items.push(match entry.markup {
                None if entry.is_hidden => Item::Hidden(row),
                None => Item::Line(row),
                Some(Markup::Label(name)) => Item::Label(row, name),
                Some(Markup::Command(code)) => Item::Command(row, code),
                Some(Markup::Jump(jump)) => Item::Jump(row, jump),
                Some(Markup::Choice(header)) => {
                    Item::Choice(Some((row, header)), self.options(Vec::new(), indent))
                }
                Some(Markup::Option(option)) => {
                    let first = self.option(row, own, option);
                    Item::Choice(None, self.options(vec![first], indent))
                }
                Some(Markup::If(test) | Markup::ElseIf(test)) => self.tests(row, own, test),
                Some(Markup::Else | Markup::EndIf) => {
                    self.strays.push(row);
                    continue;
                }
            });
        }
        items
    }

    fn option(&mut self, row: usize, indent: usize, mut head: OptionRow) -> Arm<OptionRow> {
        let mut body = self.block(indent + 1);
        body.extend(head.jump.take().map(|jump| Item::Jump(row, jump)));
        Arm { row, head, body }
    }

    fn options(&mut self, mut arms: Vec<Arm<OptionRow>>, indent: usize) -> Vec<Arm<OptionRow>> {
        while let Some(Entry { row, indent, markup: Some(Markup::Option(option)), .. }) =
            self.take(indent, |markup| matches!(markup, Markup::Option(_)))
        {
            arms.push(self.option(row, indent, option));
        }
        arms
    }

    fn tests(&mut self, row: usize, indent: usize, test: String) -> Item {
        let mut arms = vec![Arm { row, head: Some(test), body: self.block(indent + 1) }];
        while let Some(Entry { row, markup: Some(Markup::ElseIf(test)), .. }) =
            self.take(indent, |markup| matches!(markup, Markup::ElseIf(_)))
        {
            arms.push(Arm { row, head: Some(test), body: self.block(indent + 1) });
        }
        if let Some(Entry { row, .. }) = self.take(indent, |markup| matches!(markup, Markup::Else))
        {
            arms.push(Arm { row, head: None, body: self.block(indent + 1) });
        }
        let end = self.take(indent, |markup| matches!(markup, Markup::EndIf));
        Item::Tests(arms, end.map(|entry| entry.row))
    }
}
