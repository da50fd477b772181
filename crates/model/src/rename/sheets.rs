//! Translations: their `{variables}`, and the rows that hold names, as `scene:the_toll.name` does.

use greenroom_document::Span;

use super::{Rename, Replacements};
use crate::definitions::Sheet;
use crate::text::{self, Piece};
use crate::{FileKind, Kind, Symbol};

impl Rename<'_> {
    pub(super) fn in_sheets(&self, replacements: &mut Replacements) {
        for file in self.project.files().filter(|file| file.path().kind() == FileKind::Translation)
        {
            let Some(Ok(sheet)) = file.document().map(|text| Sheet::read(text.text())) else {
                continue;
            };
            let mut replace = |span, text| {
                replacements.entry(file.path().clone()).or_default().insert(span, text);
            };
            for row in &sheet.rows {
                if let Some(id) = self.name_row(sheet.id(row)) {
                    let column = sheet.header.column("id");
                    let cell = |(at, cell)| if Some(at) == column { id.as_str() } else { cell };
                    let cells = Vec::from_iter(row.cells.iter().enumerate().map(cell));
                    replace(row.span, Sheet::spell(&cells, sheet.separator));
                    continue;
                }
                // In the source too, or the row would seem to be stale.
                for piece in text::pieces(sheet.source(row)) {
                    if let Piece::Variable(name, Span { start, end }) = piece
                        && (self.symbol.kind, name) == (Kind::Variable, self.old)
                    {
                        replace(
                            Span::new(row.span.start + start, row.span.start + end),
                            self.new.into(),
                        );
                    }
                }
            }
        }
    }

    /// The new id of a row that holds the name of what is renamed, or of something inside it.
    fn name_row(&self, id: &str) -> Option<String> {
        let (word, owner) = id.strip_suffix(".name")?.split_once(':')?;
        let renamed = self.renamed(&Symbol::new(Kind::named(word)?, owner))?;
        Some(format!("{word}:{}.name", renamed.id))
    }
}
