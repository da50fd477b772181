//! The comments that belong to a value: those after it on its line, and those directly above.

use crate::span::{begins_line, indent_at};
use crate::trivia::{self, Trivia};
use crate::{Node, Span, Value};

/// The spans of an entry of a list, record or map, and of the comma and comments that move with it.
pub(crate) struct EntryExtent {
    pub above: Vec<Span>,
    /// The key, if there is one, and the value.
    pub body: Span,
    pub comma: Option<Span>,
    pub after: Vec<Span>,
}

impl EntryExtent {
    pub fn of(node: Node<'_>) -> Self {
        let text = node.document_text();
        let body = node.key_span().to(node.span());
        let following = || trivia::pieces(text, body.end);
        let on_its_line = following().take_while(|(kind, _)| *kind != Trivia::Newline);
        Self {
            above: comments_above(node),
            body,
            comma: following().find(|(kind, _)| *kind == Trivia::Comma).map(|(_, span)| span),
            after: comments(on_its_line),
        }
    }

    pub fn start(&self) -> usize {
        self.above.first().unwrap_or(&self.body).start
    }

    /// The end of the entry's last line, not counting a comma that begins a later one.
    pub fn end(&self, text: &str) -> usize {
        let end = self.after.last().unwrap_or(&self.body).end;
        match self.comma {
            Some(comma) if comma.start >= end && !text[end..comma.start].contains('\n') => {
                comma.end
            }
            _ => end,
        }
    }
}

/// These methods serve edits in many places of one text at once. A [`Draft`](crate::Draft) would
/// parse the whole text again for each.
impl Node<'_> {
    /// The insertion that adds a field after this field of a record.
    pub fn insertion_of_next_field(self, name: &str, value: &Value) -> (Span, String) {
        let (text, extent) = (self.document_text(), EntryExtent::of(self));
        let end = extent.end(text);
        let newline = ["\n", "\r\n"].into_iter().find(|ending| text[end..].starts_with(ending));
        let has_comma = extent.comma.is_some_and(|comma| comma.end <= end);
        match newline.filter(|_| has_comma && begins_line(text, extent.body.start)) {
            Some(newline) => {
                let indent = indent_at(text, extent.body.start);
                (Span::new(end, end), format!("{newline}{indent}{name}: {value},"))
            }
            None => (Span::new(extent.body.end, extent.body.end), format!(", {name}: {value}")),
        }
    }

    /// The span to delete in order to remove this entry. `None` for the first entry, and for an
    /// entry that has a comment.
    pub fn removal_span(self) -> Option<Span> {
        let (text, extent) = (self.document_text(), EntryExtent::of(self));
        let before = EntryExtent::of(self.previous_sibling()?);
        let span = match before.after.last() {
            Some(_) => Span::new(before.end(text), extent.comma?.end),
            None => Span::new(before.body.end, extent.body.end),
        };
        let is_bare = !text[span.start..self.span().start].contains('/') && extent.after.is_empty();
        is_bare
            .then_some(span)
            .filter(|_| before.after.is_empty() || text[span.end..].starts_with(['\r', '\n']))
    }
}

fn comments(pieces: impl Iterator<Item = (Trivia, Span)>) -> Vec<Span> {
    pieces.filter(|(kind, _)| *kind == Trivia::Comment).map(|(_, span)| span).collect()
}

fn comments_above(node: Node<'_>) -> Vec<Span> {
    let Some(parent) = node.parent() else { return Vec::new() };
    let gap = node.previous_sibling().map_or(parent.inside().start, |before| before.span().end);
    let below_the_last_value = trivia::pieces(node.document_text(), gap)
        .filter(|(kind, _)| *kind != Trivia::Space)
        .skip_while(|(kind, _)| *kind != Trivia::Newline);
    let (mut above, mut previous) = (Vec::new(), Trivia::Space);
    for (kind, span) in below_the_last_value {
        match (previous, kind) {
            (Trivia::Newline, Trivia::Newline) | (_, Trivia::Comma) => above.clear(),
            (_, Trivia::Comment) => above.push(span),
            _ => {}
        }
        previous = kind;
    }
    above
}
