use std::collections::BTreeMap;

use greenroom_document::Span;

use super::Sheet;
use crate::text::{self, Piece};
use crate::{Fault, ProblemCode};

const MOST_LINES: usize = 1_000_000;

/// The lines of a project in another language, by their ids in the sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translation {
    rows: BTreeMap<String, String>,
    /// Each `{variable}` of a translated text, and where it stands in the file.
    pub(crate) variables: Vec<(Box<str>, Span)>,
}

impl Translation {
    /// `None` if the line has not been translated.
    pub fn text(&self, id: &str) -> Option<&str> {
        self.rows.get(id).map(String::as_str)
    }

    pub(crate) fn parse(sheet: &str) -> Result<Self, Fault> {
        let ending = if sheet.contains('\n') { '\n' } else { '\r' };
        if let Some((end, _)) = sheet.match_indices(ending).nth(MOST_LINES) {
            let message = format!("a translation has at most {MOST_LINES} lines");
            return Err(Fault::new(ProblemCode::OutOfRange, Span::new(end, end), message));
        }
        let (sheet, mut translation) = (Sheet::read(sheet)?, Self::default());
        for row in &sheet.rows {
            let (id, text) = (sheet.id(row), row.cell(sheet.header.column("text")).trim());
            if !id.is_empty() && !text.is_empty() {
                translation.add(id, text, row.span, sheet.text)?;
            }
        }
        Ok(translation)
    }

    fn add(&mut self, id: &str, text: &str, row: Span, sheet: &str) -> Result<(), Fault> {
        if self.rows.insert(id.to_owned(), text.to_owned()).is_some_and(|earlier| earlier != text) {
            let message = format!("an earlier row translates `{id}` otherwise");
            return Err(Fault::new(ProblemCode::OutOfRange, row, message));
        }
        for piece in text::pieces(text) {
            if let Piece::Variable(name, _) = piece {
                let brace = sheet[row.range()].rfind(&format!("{{{name}}}"));
                let start = brace.map(|brace| row.start + brace + 1);
                let span = start.map_or(row, |start| Span::new(start, start + name.len()));
                self.variables.push((name.into(), span));
            }
        }
        Ok(())
    }
}
