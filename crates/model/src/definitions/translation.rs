use std::collections::BTreeMap;

use greenroom_document::Span;

use crate::{Fault, ProblemCode};

/// The lines of a project in another language, by their ids in the sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translation {
    rows: BTreeMap<String, String>,
}

impl Translation {
    /// `None` if the line has not been translated.
    pub fn text(&self, id: &str) -> Option<&str> {
        self.rows.get(id).map(String::as_str)
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
        let unreadable = |error: csv::Error| {
            let at = error.position().map_or(0, |position| position.byte() as usize);
            Fault::new(ProblemCode::Syntax, Span::new(at, at), error.to_string())
        };
        let header = reader.headers().map_err(unreadable)?.clone();
        let column = |name: &str| {
            header.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name)).ok_or_else(|| {
                let first_line = Span::new(0, text.lines().next().map_or(0, str::len));
                let message = format!("the first line names no column `{name}` among its commas");
                Fault::new(ProblemCode::InvalidType, first_line, message)
            })
        };
        let (id, translated) = (column("id")?, column("text")?);
        let mut rows = BTreeMap::new();
        for row in reader.records() {
            let row = row.map_err(unreadable)?;
            if let (Some(id), Some(text)) = (row.get(id), row.get(translated))
                && !text.is_empty()
            {
                rows.insert(id.trim().to_owned(), text.to_owned());
            }
        }
        Ok(Self { rows })
    }
}
