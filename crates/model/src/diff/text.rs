//! The differences of translations, by row, and of scripts and broken files, by line.

use std::collections::HashMap;

use greenroom_document::merge::hunks;
use greenroom_document::{Path, Span, Value};

use super::revert::Revert;
use super::{Difference, FileVersions};
use crate::sheet::{Row, Sheet};
use crate::{FileKind, camera_script};

impl FileVersions<'_> {
    /// The order of rows and of columns is no difference.
    pub(super) fn by_rows(&self) -> Option<Vec<Difference>> {
        let is_sheet = self.file.kind() == FileKind::Translation;
        let [old, new] = [self.old, self.new]
            .map(|it| is_sheet.then(|| Sheet::read(it.document.text()).ok()).flatten());
        let (old, new) = (old?, new?);
        let names = new.header.cells.iter().map(str::trim);
        let columns = Vec::from_iter(names.map(|name| (name, old.header.column(name))));
        let text =
            |sheet: &Sheet<'_>, row: &Row| Some(quoted(row.cell(sheet.header.column("text"))));
        let mut earlier: HashMap<_, _> = old.keys().into_iter().zip(&old.rows).collect();
        let (mut found, mut end) = (Vec::new(), new.header.span.end);
        let mut ends = HashMap::new();
        for (key, row) in new.keys().into_iter().zip(&new.rows) {
            let (at, with_break) = (self.at(Path::item(key.0)), Span::new(end, row.span.end));
            end = row.span.end;
            ends.insert(key, end);
            let Some(was) = earlier.remove(&key) else {
                let revert = self.splice(with_break, String::new());
                found.push(Difference::between(
                    at,
                    &format!("Row {}", key.0),
                    [None, text(&new, row)],
                    revert,
                ));
                continue;
            };
            for (column, (name, before)) in columns.iter().enumerate() {
                let cells = [was.cell(*before), row.cell(Some(column))];
                if cells[0].trim().lines().ne(cells[1].trim().lines()) {
                    let mut back = Vec::from_iter((0..columns.len()).map(|at| row.cell(Some(at))));
                    back[column] = cells[0];
                    let revert = self.splice(row.span, Sheet::format_row(&back, new.separator));
                    let (subject, cells) =
                        (format!("{}: {name}", key.0), cells.map(|it| Some(quoted(it))));
                    found.push(Difference::between(at.field(name), &subject, cells, revert));
                }
            }
        }
        let (mut end, newline) = (new.header.span.end, self.newline());
        for (key, row) in old.keys().into_iter().zip(&old.rows) {
            if let Some(kept) = ends.get(&key) {
                end = *kept;
                continue;
            }
            let cells = Vec::from_iter(columns.iter().map(|(_, before)| row.cell(*before)));
            let back = [newline, &Sheet::format_row(&cells, new.separator)].concat();
            let (at, revert) = (self.at(Path::item(key.0)), self.splice(Span::new(end, end), back));
            found.push(Difference::between(
                at,
                &format!("Row {}", key.0),
                [text(&old, row), None],
                revert,
            ));
        }
        let names = old.header.cells.iter().map(str::trim);
        for name in names.filter(|name| new.header.column(name).is_none()) {
            let revert =
                self.splice(Span::new(0, new.text.len()), new.with_column(name, &old, newline));
            let (at, subject) = (self.at(Path::root().field(name)), format!("Column {name}"));
            found.push(Difference::new(at, super::DifferenceKind::Removed, &subject, revert));
        }
        Some(found)
    }

    pub(super) fn by_lines(&self) -> Vec<Difference> {
        let texts = [self.old, self.new].map(|words| words.document.text());
        let [old, new] =
            texts.map(|text| camera_script::tokens(text).into_iter().map(|(token, _)| token));
        if old.eq(new) {
            return Vec::new();
        }
        let [old, new] = texts.map(|text| Vec::from_iter(text.lines()));
        let breaks = texts[1].match_indices('\n').map(|(newline, _)| newline + 1);
        let starts = Vec::from_iter(std::iter::once(0).chain(breaks));
        let start = |line: usize| starts.get(line).copied().unwrap_or(texts[1].len());
        let difference = |[gone, come]: [std::ops::Range<usize>; 2]| {
            let span = Span::new(start(come.start), start(come.end));
            let is_mid_line = span.start > 0 && !texts[1][..span.start].ends_with('\n');
            let lines = is_mid_line.then_some(&"").into_iter().chain(&old[gone.clone()]);
            let back = lines.flat_map(|line| [*line, self.newline()]).collect();
            let subject = format!("Line {}", if come.is_empty() { &gone } else { &come }.start + 1);
            let words = [&old[gone], &new[come]].map(|lines| {
                (!lines.is_empty())
                    .then(|| Vec::from_iter(lines.iter().map(|it| it.trim())).join(" "))
            });
            Difference::between(self.at(Path::root()), &subject, words, self.splice(span, back))
        };
        hunks(&old, &new).into_iter().map(difference).collect()
    }

    fn splice(&self, span: Span, text: String) -> Revert {
        Revert::Text { new: self.new.document.clone(), span, text }
    }

    fn newline(&self) -> &'static str {
        self.new.document.newline()
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

impl Sheet<'_> {
    /// This sheet with a column of another as its last.
    fn with_column(&self, name: &str, other: &Self, newline: &str) -> String {
        let column = other.header.column(name);
        let cells = other.rows.iter().map(|row| row.cell(column));
        let cells: HashMap<_, _> = other.keys().into_iter().zip(cells).collect();
        let own = self.keys().into_iter().map(|key| cells.get(&key).copied().unwrap_or_default());
        let rows = std::iter::once((&self.header, name)).chain(self.rows.iter().zip(own));
        let rows = rows.map(|(row, last)| {
            let cells = (0..self.header.cells.len()).map(|at| row.cell(Some(at)));
            Self::format_row(&Vec::from_iter(cells.chain([last])), self.separator) + newline
        });
        self.text[..self.header.span.start].to_owned() + &rows.collect::<String>()
    }
}
