//! Edits of values, turned into the smallest splices of text that bring them about.

mod entries;
mod patch;

use std::ops::Range;

use crate::layout::{self, Style, WIDTH};
use crate::span::{begins_line, indent_at};
use crate::{Document, Node, NodeKind, Path, Snippet, Splice, SyntaxError, Value};

/// Why an edit could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("{0}")]
    Syntax(SyntaxError),
    #[error("there is no `{0}`")]
    NotFound(Path),
    #[error("`{0}` is not a list")]
    NotAList(Path),
}

type EditResult = Result<(), EditError>;
/// A range of the text, and the text that replaces it.
type Replacement = (Range<usize>, String);

/// A document that is being edited. The text parses after every edit.
#[derive(Debug)]
pub struct Draft {
    document: Document,
    splices: Vec<Splice>,
    style: Style,
}

impl Draft {
    pub(crate) fn new(document: Document) -> Self {
        let style = Style::of(&document);
        Self { document, splices: Vec::new(), style }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The edited document, and the splices that made it from the original.
    pub fn finish(self) -> (Document, Vec<Splice>) {
        (self.document, self.splices)
    }

    /// Makes the value at `path` equal to `value`, touching only the parts that differ. If new
    /// fields push a one-line item past the margin, the item is split into lines. Longer values
    /// alone do not split it.
    pub fn set(&mut self, path: &Path, value: &Value) -> EditResult {
        let node = self.find(path)?;
        let (index, parts) = (node.index(), node.descendants().count());
        let did_fit = width_of_item(node).is_some_and(|width| width < WIDTH);
        self.patch(index, value)?;
        let node = self.node(index);
        let is_too_wide = width_of_item(node).is_some_and(|width| width >= WIDTH);
        if did_fit && is_too_wide && node.descendants().count() > parts {
            self.break_up(index)?;
        }
        Ok(())
    }

    /// Puts an entry into a list before the one at `position`, or at the end.
    pub fn insert(&mut self, list: &Path, position: usize, snippet: &Snippet) -> EditResult {
        let node = self.find(list)?;
        if node.kind() != NodeKind::List {
            return Err(EditError::NotAList(list.clone()));
        }
        self.insert_entry(node.index(), position, "", snippet)
    }

    /// Copies an entry from another version of this text into a list, record or map. The entry
    /// keeps its key, and any of its comments that the container does not already have.
    pub fn restore(&mut self, container: &Path, position: usize, entry: Node<'_>) -> EditResult {
        let (node, mut snippet) = (self.find(container)?, Snippet::of(entry));
        let is_named = |field: Node<'_>| field.key() == entry.key();
        let key = match (node.kind(), entry.parent().map(Node::kind)) {
            (NodeKind::List, Some(NodeKind::List)) => String::new(),
            (NodeKind::Record | NodeKind::Map, kind)
                if kind == Some(node.kind()) && !node.children().any(is_named) =>
            {
                layout::key(&entry.key(), node.kind() == NodeKind::Record)
            }
            _ => return Err(EditError::NotAList(container.clone())),
        };
        for comments in [&mut snippet.above, &mut snippet.after] {
            comments.retain(|comment| !node.source().contains(comment));
        }
        self.insert_entry(node.index(), position, &key, &snippet)
    }

    /// Takes an entry out, with its comments.
    pub fn take(&mut self, path: &Path) -> Result<Snippet, EditError> {
        let node = self.find(path)?;
        if node.parent().is_none() {
            return Err(EditError::NotFound(path.clone()));
        }
        let snippet = Snippet::of(node);
        self.remove_entry(node.index(), entries::CommentPolicy::Remove)?;
        Ok(snippet)
    }

    pub fn find(&self, path: &Path) -> Result<Node<'_>, EditError> {
        self.document.find(path).ok_or_else(|| EditError::NotFound(path.clone()))
    }

    /// An edit inside a node moves neither its index nor those of the nodes around it.
    fn node(&self, index: usize) -> Node<'_> {
        self.document.root().expect("a draft always parses").at(index)
    }

    /// Replaces ranges of the current text. The ranges must be in order, and must not overlap.
    fn replace(&mut self, changes: Vec<Replacement>) -> EditResult {
        let text = self.document.text();
        let last_first = changes.into_iter().rev();
        let splices: Vec<_> =
            last_first.map(|(range, new)| Splice::new(text, range, new)).collect();
        let document = self.document.spliced(splices.iter().cloned());
        document.root().map_err(|error| EditError::Syntax(error.clone()))?;
        self.document = document;
        self.splices.extend(splices);
        Ok(())
    }
}

/// The column at which a record ends, if the record has one line to itself.
fn width_of_item(node: Node<'_>) -> Option<usize> {
    let (text, start) = (node.document_text(), node.span().start);
    (node.kind() == NodeKind::Record && begins_line(text, start) && !node.source().contains('\n'))
        .then(|| indent_at(text, start).len() + node.source().chars().count())
}
