//! The text between values: white space, comments and commas.

use crate::Span;

/// A kind of text that can appear between values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trivia {
    Space,
    Newline,
    Comment,
    Comma,
    /// A `/*` that is never closed.
    OpenComment,
}

/// The piece of trivia at `at`, and where it ends.
pub(crate) fn piece(text: &str, at: usize) -> Option<(Trivia, usize)> {
    let rest = &text.as_bytes()[at..];
    let (trivia, length) = match rest {
        [b'\n', ..] => (Trivia::Newline, 1),
        [b'\r', b'\n', ..] => (Trivia::Newline, 2),
        [b' ', ..] => (Trivia::Space, rest.iter().take_while(|byte| **byte == b' ').count()),
        [b'\t' | b'\r' | 0x0b | 0x0c, ..] => (Trivia::Space, 1),
        [b',', ..] => (Trivia::Comma, 1),
        [b'/', b'/', ..] => (Trivia::Comment, text[at..].lines().next().map_or(2, str::len)),
        [b'/', b'*', ..] => match block_comment(rest) {
            Some(length) => (Trivia::Comment, length),
            None => (Trivia::OpenComment, rest.len()),
        },
        _ => return None,
    };
    Some((trivia, at + length))
}

/// All the trivia from `at` up to the next value or bracket.
pub(crate) fn pieces(text: &str, mut at: usize) -> impl Iterator<Item = (Trivia, Span)> {
    std::iter::from_fn(move || {
        let (trivia, end) = piece(text, at)?;
        Some((trivia, Span::new(std::mem::replace(&mut at, end), end)))
    })
}

/// The length of a block comment. Block comments nest.
fn block_comment(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match bytes.get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}
