//! Splits a text into tokens. It never fails, so that the editor can colour any text.

use greenroom_document::Span;

/// The class of a token, for parsing and for colouring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Number,
    Text,
    /// A text with no closing quote.
    OpenText,
    /// An id, which may have dots in it, or the name of a question or command.
    Name,
    Keyword,
    /// An operator, a bracket or a separator.
    Sign,
    Newline,
    Stray,
}

/// One word, number, text or sign of the scripting language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

const KEYWORDS: [&str; 7] = ["and", "or", "not", "if", "else", "true", "false"];
const SIGNS: [&str; 20] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "=", "!", "+", "-", "*", "/", "(", ")", "{", "}",
    ",", ";",
];

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), source);
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        let Some(first) = rest.chars().next() else { return tokens };
        let (kind, length) = next(rest, first);
        let start = source.len() - rest.len();
        tokens.push(Token { kind, text: &rest[..length], span: Span::new(start, start + length) });
        rest = &rest[length..];
    }
}

fn next(rest: &str, first: char) -> (TokenKind, usize) {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let word =
        |from: usize| rest[from..].find(|c| !in_word(c)).map_or(rest.len(), |end| from + end);
    match first {
        '\n' => (TokenKind::Newline, 1),
        '\'' | '"' => text(rest, first),
        '0'..='9' | '.' => {
            let end = word(0);
            let has_signed_exponent =
                rest[..end].ends_with(['e', 'E']) && rest[end..].starts_with(['+', '-']);
            (TokenKind::Number, if has_signed_exponent { word(end + 1) } else { end })
        }
        _ if in_word(first) && is_keyword(&rest[..word(0)]) => (TokenKind::Keyword, word(0)),
        _ if in_word(first) => (TokenKind::Name, word(0)),
        _ => match SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
            Some(sign) => (TokenKind::Sign, sign.len()),
            None => (TokenKind::Stray, first.len_utf8()),
        },
    }
}

fn text(rest: &str, quote: char) -> (TokenKind, usize) {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return (TokenKind::Text, at + 1);
        } else if character == '\\' {
            characters.next();
        }
    }
    (TokenKind::OpenText, rest.len())
}

/// Quotes and escapes a text, as the language writes it.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}

pub(super) fn unquote(token: &str) -> String {
    let mut characters = token[1..token.len() - 1].chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        plain => Some(plain),
    })
    .collect()
}
