//! Splits a camera script into tokens, without running it.

use greenroom_document::Span;

/// Each word, quoted text and sign. White space and comments are left out.
pub(crate) fn tokens(script: &str) -> Vec<(&str, Span)> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut rest) = (Vec::new(), script.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n'),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map(|end| end + 4),
            '"' | '\'' => quoted_length(rest, first).or(Some(1)),
            _ if is_letter(first) => rest.find(|c| !is_letter(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if !token.starts_with("//") && !token.starts_with("/*") {
            tokens.push((token, Span::new(script.len() - rest.len(), script.len() - after.len())));
        }
        rest = after.trim_start();
    }
    tokens
}

/// `None` if the quote is not closed on its line.
fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let mut line = text.char_indices().skip(1).take_while(|(_, c)| *c != '\n');
    let is_end = |(_, c): &(usize, char)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && *c == '\\';
        !was_escaped && *c == quote
    };
    line.find(is_end).map(|(end, _)| end + 1)
}
