//! Which comments belong to a value: those after it on its line, and those directly above.

use crate::trivia::{self, Trivia};
use crate::{Node, Span};

/// An entry of a list, record or map, with all that goes where it goes.
pub(crate) struct Extent {
    pub above: Vec<Span>,
    /// The key, if there is one, and the value.
    pub body: Span,
    pub comma: Option<Span>,
    pub after: Vec<Span>,
}

impl Extent {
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
