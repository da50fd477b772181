//! RON text as a document. An outline records where every value is, and each edit becomes a few
//! text splices, so comments, layout and line endings are kept.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod conflict;
mod edit;
mod encoding;
mod extent;
mod format;
mod layout;
pub mod merge;
mod outline;
mod parse;
mod path;
mod snippet;
mod span;
mod splice;
mod tree;
mod trivia;
mod value;

use std::sync::Arc;

pub use edit::{Draft, EditError};
pub use encoding::{Encoding, EncodingError};
pub use outline::{Node, NodeKind};
pub use parse::SyntaxError;
pub use path::{Path, PathStep};
pub use snippet::Snippet;
pub use span::{Position, PositionCursor, Span};
pub use splice::Splice;
pub use value::Value;

use outline::Outline;

/// The text of one file, with its outline if it parses. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Document {
    text: Arc<str>,
    encoding: Encoding,
    outline: Result<Arc<Outline>, SyntaxError>,
}

impl Document {
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self::encoded(text.into(), Encoding::Utf8)
    }

    /// A new file that holds `value` in the standard layout.
    pub fn of(value: &Value) -> Self {
        Self::new(layout::file(value))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, EncodingError> {
        let (text, encoding) = Encoding::decode(bytes)?;
        Ok(Self::encoded(text.into(), encoding))
    }

    pub fn encoded(text: Arc<str>, encoding: Encoding) -> Self {
        let outline = parse::outline(&text).map(Arc::new);
        Self { text, encoding, outline }
    }

    /// A document with another text and the same encoding.
    #[must_use]
    pub fn with_text(&self, text: &str) -> Self {
        Self::encoded(text.into(), self.encoding)
    }

    /// This text with some parts replaced. The parts must be in order, and must not overlap.
    #[must_use]
    pub fn with_replaced(&self, parts: impl IntoIterator<Item = (Span, impl AsRef<str>)>) -> Self {
        let (mut text, mut done) = (String::new(), 0);
        for (span, part) in parts {
            text.extend([&self.text[done..span.start], part.as_ref()]);
            done = span.end;
        }
        self.with_text(&(text + &self.text[done..]))
    }

    /// The line ending that new lines get.
    pub fn newline(&self) -> &'static str {
        layout::newline_of(&self.text).unwrap_or("\n")
    }

    /// This text with `newline` for its line endings. A text whose first line already ends that way
    /// is left alone.
    #[must_use]
    pub fn with_newline(&self, newline: &str) -> Self {
        if layout::newline_of(&self.text).is_none_or(|own| own == newline) {
            return self.clone();
        }
        self.with_text(&self.text.replace("\r\n", "\n").replace('\n', newline))
    }

    /// The bytes to save: the same that were read, if nothing was edited.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The first line of a conflict that a merge has left in a text of any kind.
    pub fn conflict_marker(&self) -> Option<SyntaxError> {
        conflict::first_marker(&self.text)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Result<Node<'_>, &SyntaxError> {
        self.outline.as_ref().map(|outline| outline.root(&self.text))
    }

    pub fn find(&self, path: &Path) -> Option<Node<'_>> {
        let outline = self.outline.as_ref().ok()?;
        path.follow(match &path.item {
            Some(id) => outline.item(&self.text, id)?,
            None => outline.root(&self.text),
        })
    }

    /// The path of the innermost value whose text, or key, holds `offset`.
    pub fn path_at(&self, offset: usize) -> Path {
        let node =
            self.outline.as_ref().ok().and_then(|outline| outline.around(&self.text, offset));
        node.map(Path::of).unwrap_or_default()
    }

    /// Starts a series of edits. A document that does not parse cannot be edited.
    pub fn draft(&self) -> Result<Draft, EditError> {
        self.outline.as_ref().map_err(|error| EditError::Syntax(error.clone()))?;
        Ok(Draft::new(self.clone()))
    }

    /// This document after `splices`, which must have been made against its text.
    #[must_use]
    pub fn spliced(&self, splices: impl IntoIterator<Item = Splice>) -> Self {
        let mut text = self.text.to_string();
        for splice in splices {
            splice.apply(&mut text);
        }
        Self::encoded(text.into(), self.encoding)
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.encoding == other.encoding
            && (Arc::ptr_eq(&self.text, &other.text) || self.text == other.text)
    }
}

/// The options with which every definition is decoded.
pub fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}
