//! A syntax tree that keeps every comment and space, so that a value can be taken apart and printed
//! again. Indentation is relative, so a part can move to another depth or another file.

mod print;

use crate::extent::EntryExtent;
use crate::trivia::{self, Trivia};
use crate::{Node, NodeKind, Span};

/// White space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap<'a> {
    Space(&'a str),
    /// The text up to the last line ending, and the indentation after it.
    Lines(&'a str, Indent<'a>),
}

/// The indentation of a line, measured from the margin. The margin is the indentation of the line
/// on which the enclosing bracket opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indent<'a> {
    Steps(usize),
    Beyond(&'a str),
    /// Indentation that does not reach the margin.
    Exactly(&'a str),
}

impl Gap<'_> {
    pub const NONE: Self = Self::Space("");
    pub const SPACE: Self = Self::Space(" ");

    pub fn breaks_line(self) -> bool {
        matches!(self, Self::Lines(..))
    }
}

/// A comment, and the gap between it and the entry that it describes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comment<'a> {
    pub text: &'a str,
    pub gap: Gap<'a>,
}

/// A value with all of its comments and white space.
#[derive(Clone)]
pub(crate) struct Tree<'a> {
    /// `None` for a comment that belongs to no entry.
    pub node: Option<Node<'a>>,
    /// The name and the opening bracket, or the whole of a value that has no brackets.
    pub head: &'a str,
    pub parts: Vec<Part<'a>>,
    pub has_last_comma: bool,
    pub before_close: Gap<'a>,
    pub close: &'a str,
}

/// An entry with its comments, or a free-standing comment.
#[derive(Clone)]
pub(crate) struct Part<'a> {
    pub gap: Gap<'a>,
    pub above: Vec<Comment<'a>>,
    /// The key, and the text from there up to the value.
    pub key: &'a str,
    pub tree: Tree<'a>,
    pub before_comma: &'a str,
    pub after: Vec<Comment<'a>>,
}

impl<'a> Tree<'a> {
    /// `unit` is one step of the text's indentation.
    pub fn read(root: Node<'a>, unit: &str) -> Self {
        Reader { text: root.document_text(), unit, at: 0, line_indent: "" }.tree(root)
    }

    fn plain(node: Option<Node<'a>>, head: &'a str) -> Self {
        let parts = Vec::new();
        Self { node, head, parts, has_last_comma: false, before_close: Gap::NONE, close: "" }
    }

    pub fn kind(&self) -> Option<NodeKind> {
        self.node.map(Node::kind)
    }

    pub fn name(&self) -> &'a str {
        self.node.map_or("", Node::name)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Part<'a>> + Clone {
        self.parts.iter().filter(|part| part.is_entry())
    }
}

impl Part<'_> {
    pub fn is_entry(&self) -> bool {
        self.tree.node.is_some()
    }
}

struct Reader<'a, 'u> {
    text: &'a str,
    unit: &'u str,
    at: usize,
    line_indent: &'a str,
}

impl<'a> Reader<'a, '_> {
    fn take(&mut self, end: usize) -> &'a str {
        &self.text[std::mem::replace(&mut self.at, end)..end]
    }

    fn gap(&mut self, end: usize, margin: &str) -> Gap<'a> {
        let space = self.take(end);
        let Some(newline) = space.rfind('\n') else { return Gap::Space(space) };
        let (breaks, indent) = space.split_at(newline + 1);
        self.line_indent = indent;
        let indent = match indent.strip_prefix(margin) {
            Some(rest) if rest.trim_start_matches(self.unit).is_empty() => {
                Indent::Steps(rest.len() / self.unit.len())
            }
            Some(rest) => Indent::Beyond(rest),
            None => Indent::Exactly(indent),
        };
        Gap::Lines(breaks, indent)
    }

    /// The comments from here up to `end`, or up to the end of the line.
    fn comments(&self, end: Option<usize>) -> Vec<Span> {
        trivia::pieces(self.text, self.at)
            .take_while(|(kind, span)| end.map_or(*kind != Trivia::Newline, |end| span.end <= end))
            .filter_map(|(kind, span)| (kind == Trivia::Comment).then_some(span))
            .collect()
    }

    fn tree(&mut self, node: Node<'a>) -> Tree<'a> {
        self.at = node.span().start;
        if matches!(node.kind(), NodeKind::Text | NodeKind::Number | NodeKind::Word) {
            return Tree::plain(Some(node), self.take(node.span().end));
        }
        let (margin, inside) = (self.line_indent, node.inside());
        let mut tree = Tree::plain(Some(node), self.take(inside.start));
        for child in node.children() {
            let mut extent = EntryExtent::of(child);
            extent.above.retain(|comment| comment.start >= self.at);
            self.loose_comments(extent.start(), margin, &mut tree.parts);
            tree.parts.push(self.entry(child, &extent, margin));
            tree.has_last_comma = extent.comma.is_some();
        }
        self.loose_comments(inside.end, margin, &mut tree.parts);
        tree.before_close = self.gap(inside.end, margin);
        tree.close = self.take(node.span().end);
        tree
    }

    fn loose_comments(&mut self, end: usize, margin: &str, parts: &mut Vec<Part<'a>>) {
        for comment in self.comments(Some(end)) {
            let gap = self.gap(comment.start, margin);
            let tree = Tree::plain(None, self.take(comment.end));
            let (above, after) = (Vec::new(), Vec::new());
            parts.push(Part { gap, above, key: "", tree, before_comma: "", after });
        }
    }

    fn entry(&mut self, node: Node<'a>, extent: &EntryExtent, margin: &str) -> Part<'a> {
        let gap = self.gap(extent.start(), margin);
        let following = extent.above.iter().skip(1).chain([&extent.body]);
        let above = (extent.above.iter().zip(following))
            .map(|(comment, next)| {
                let text = self.take(comment.end);
                Comment { text, gap: self.gap(next.start, margin) }
            })
            .collect();
        let key = self.take(node.span().start);
        let tree = self.tree(node);
        let before_comma = extent.comma.map_or("", |comma| &self.text[self.at..comma.start]);
        self.at = extent.comma.map_or(self.at, |comma| comma.end);
        let after = (self.comments(None).into_iter())
            .map(|comment| {
                let gap = self.gap(comment.start, margin);
                Comment { text: self.take(comment.end), gap }
            })
            .collect();
        Part { gap, above, key, tree, before_comma, after }
    }
}
