//! Translations: the keys of lines, their `{variables}`, and the rows that hold names, as `scene:the_toll.name` does.

use greenroom_document::{Node, Span, Value};

use super::{Rename, Replacements};
use crate::definitions::Line;
use crate::localizable::name_id;
use crate::schema::{Shape, TextKind};
use crate::sheet::Sheet;
use crate::{FileKind, Kind, Symbol, text};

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
                    replace(row.span, Sheet::format_row(&cells, sheet.separator));
                    continue;
                }
                // The source column is renamed too, or the row would look stale.
                for (name, Span { start, end }) in text::variable_uses(sheet.source(row)) {
                    if (self.symbol.kind, name) == (Kind::Variable, self.old) {
                        replace(
                            Span::new(row.span.start + start, row.span.start + end),
                            self.new.into(),
                        );
                    }
                }
            }
        }
    }

    /// A line keeps the id under which it is translated and recorded as its `key`, and needs
    /// none once it is back at that id. This returns whether any key was added or removed.
    pub(super) fn in_sheet_keys(&self, replacements: &mut Replacements) -> bool {
        let (file, mut keys) = (self.holder.path(), Vec::new());
        let root = self.holder.document().and_then(|document| document.root().ok());
        let Some((root, shape)) = root.zip(file.kind().shape()) else { return false };
        shape.walk(root, &mut |text, shape| {
            if matches!(shape, Shape::Text(TextKind::Speech)) {
                keys.extend(self.sheet_key(text));
            }
        });
        let has_any = !keys.is_empty();
        if has_any {
            replacements.entry(file.clone()).or_default().extend(keys);
        }
        has_any
    }

    fn sheet_key(&self, text: Node<'_>) -> Option<(Span, String)> {
        let line = text.parent()?;
        let id = line.item_key()?;
        let old = Symbol::item(self.holder.item_kind(&id)?, self.holder.id(), &id);
        let (new, key) = (self.renamed(&old)?, Value::from(&*old.id));
        match line.children().find(|field| field.key() == Line::KEY) {
            None => Some(text.insertion_of_next_field(Line::KEY, &key)),
            Some(absent) if absent.is_none() => Some((absent.span(), key.to_string())),
            Some(own) if own.text()? == *new.id => Some((own.removal_span()?, String::new())),
            Some(_) => None,
        }
    }

    /// The new id of a row that holds the name of what is renamed, or of something inside it.
    fn name_row(&self, id: &str) -> Option<String> {
        let (word, owner) = id.strip_suffix(".name")?.split_once(':')?;
        let renamed = self.renamed(&Symbol::new(Kind::named(word)?, owner))?;
        Some(name_id(&renamed))
    }
}
