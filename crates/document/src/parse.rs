//! Reads RON text into an outline. The `ron` crate cannot do this, since it gives no spans for
//! valid text.

use crate::outline::{self, Entry, Outline};
use crate::trivia::{self, Trivia};
use crate::{NodeKind, Position, Span, conflict};

/// This depth is far beyond any real definition, and well within the stack.
const MAX_DEPTH: usize = 48;
const MAX_LIST_LENGTH: u32 = 100_000;
const MAX_VALUES: usize = 2_000_000;
const MAX_TEXT_BYTES: usize = 1 << 20;

/// Why a text could not be parsed, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// Whether the text exceeds a size limit. Such a text may be well formed.
    pub exceeds_limit: bool,
}

type ParseResult<T> = Result<T, SyntaxError>;

pub(crate) fn outline(text: &str) -> ParseResult<Outline> {
    let mut parser = Parser { text, at: 0, entries: Vec::new() };
    if u32::try_from(text.len()).is_err() {
        return parser.fail("the file is too large");
    }
    parser.skip_attributes()?;
    if parser.peek().is_none() {
        return parser.fail(match text.trim() {
            "" => "the file is empty",
            _ if text.contains('\r') && !text.contains('\n') => {
                "a comment runs to the end, since these lines end in CR alone; save with LF or CRLF"
            }
            _ => "the file holds nothing but comments",
        });
    }
    parser.value(None, 0, 0)?;
    parser.skip_space()?;
    if parser.peek().is_some() {
        return parser.expected("the end of the file");
    }
    parser.entries.shrink_to_fit();
    Ok(Outline::new(parser.entries))
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    entries: Vec<Entry>,
}

impl Parser<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn eat_while(&mut self, accept: impl Fn(u8) -> bool) {
        self.at += self.rest().bytes().take_while(|byte| accept(*byte)).count();
    }

    fn fail<T>(&self, message: impl Into<String>) -> ParseResult<T> {
        self.fail_at(self.at, self.text.ceil_char_boundary(self.at + 1), message)
    }

    fn fail_at<T>(&self, start: usize, end: usize, message: impl Into<String>) -> ParseResult<T> {
        Err(SyntaxError {
            span: Span::new(start, end),
            message: message.into(),
            exceeds_limit: false,
        })
    }

    fn refuse<T>(&self, message: String) -> ParseResult<T> {
        self.fail(message).map_err(|error| SyntaxError { exceeds_limit: true, ..error })
    }

    fn expected<T>(&self, wanted: &str) -> ParseResult<T> {
        if conflict::MARKERS.iter().any(|marker| self.rest().starts_with(marker)) {
            return self.fail(conflict::MESSAGE);
        }
        match self.rest().chars().next() {
            Some('“' | '”' | '\'') => {
                self.fail("text must be in straight double quotes: \"…\"")
            }
            Some(found) => {
                self.fail(format!("expected {wanted}, but found `{}`", found.escape_debug()))
            }
            None => self.fail(format!("expected {wanted}, but the file ends here")),
        }
    }

    fn skip_space(&mut self) -> ParseResult<()> {
        loop {
            match trivia::piece(self.text, self.at) {
                None | Some((Trivia::Comma, _)) => return Ok(()),
                Some((Trivia::OpenComment, _)) => return self.fail("this comment is never closed"),
                Some((_, end)) => self.at = end,
            }
        }
    }

    fn skip_attributes(&mut self) -> ParseResult<()> {
        self.skip_space()?;
        while self.peek() == Some(b'#') {
            let Some(close) = self.rest().find(']').filter(|_| self.rest().starts_with("#!["))
            else {
                return self.fail("a comment begins with `//`");
            };
            self.at += close + 1;
            self.skip_space()?;
        }
        Ok(())
    }

    fn value(&mut self, key: Option<Span>, parent: usize, depth: usize) -> ParseResult<()> {
        if depth > MAX_DEPTH {
            return self.fail(format!("this is nested more than {MAX_DEPTH} deep"));
        } else if self.entries.len() >= MAX_VALUES {
            return self
                .refuse(format!("a file holds at most {MAX_VALUES} values; split this one"));
        }
        let (index, start) = (self.entries.len(), self.at);
        let key = key.unwrap_or(Span::new(start, start));
        let kind = self.head()?;
        self.entries.push(Entry {
            kind,
            key_start: key.start as u32,
            key_end: key.end as u32,
            start: start as u32,
            open: self.at as u32,
            end: 0,
            parent: parent as u32,
            position: 0,
            next: 0,
        });
        match kind {
            NodeKind::Record | NodeKind::Tuple => self.children(index, b')', depth)?,
            NodeKind::List => self.children(index, b']', depth)?,
            NodeKind::Map => self.children(index, b'}', depth)?,
            NodeKind::Text | NodeKind::Number | NodeKind::Word => {}
        }
        self.entries[index].end = self.at as u32;
        self.entries[index].next = self.entries.len() as u32;
        Ok(())
    }

    /// Reads a scalar value whole, or any other value up to its opening bracket.
    fn head(&mut self) -> ParseResult<NodeKind> {
        if self.string()? {
            return Ok(NodeKind::Text);
        }
        match self.peek() {
            Some(b'[') => Ok(NodeKind::List),
            Some(b'{') => Ok(NodeKind::Map),
            Some(b'(') => self.record_or_tuple(),
            Some(b'0'..=b'9' | b'-' | b'+' | b'.') => self.number(),
            _ if self.word() => {
                let end = self.at;
                self.skip_space()?;
                if self.peek() == Some(b'(') {
                    return self.record_or_tuple();
                }
                self.at = end;
                Ok(NodeKind::Word)
            }
            _ => self.expected("a value"),
        }
    }

    fn record_or_tuple(&mut self) -> ParseResult<NodeKind> {
        let open = self.at;
        self.at += 1;
        self.skip_space()?;
        let is_record = self.peek() == Some(b')')
            || (self.word()
                && self.skip_space().is_ok()
                && matches!(self.peek(), Some(b':' | b'=')));
        self.at = open;
        Ok(if is_record { NodeKind::Record } else { NodeKind::Tuple })
    }

    fn children(&mut self, index: usize, close: u8, depth: usize) -> ParseResult<()> {
        let (open, mut count) = (self.at, 0);
        self.at += 1;
        loop {
            self.skip_space()?;
            if self.eat(close) {
                return Ok(());
            }
            if self.peek().is_none() {
                return self.unclosed(open);
            } else if count == MAX_LIST_LENGTH {
                return self.refuse(format!("a list holds at most {MAX_LIST_LENGTH} items"));
            }
            let key = self.key(self.entries[index].kind)?;
            let child = self.entries.len();
            self.value(key, index, depth + 1)?;
            self.entries[child].position = count;
            count += 1;
            let end = self.at;
            self.skip_space()?;
            if self.eat(b',') || self.peek() == Some(close) {
                continue;
            }
            return match self.peek() {
                None => self.unclosed(open),
                Some(byte)
                    if byte.is_ascii_alphabetic() && self.text[end..self.at].contains('\n') =>
                {
                    self.fail_at(end, end, "a comma is missing here")
                }
                Some(_) => self.expected(&format!("`,` or `{}`", char::from(close))),
            };
        }
    }

    fn unclosed(&self, open: usize) -> ParseResult<()> {
        let (bracket, line) = (&self.text[open..=open], Position::of(self.text, open).line);
        let end = self.text.trim_end().len();
        self.fail_at(end, end, format!("the file ends, but the `{bracket}` of line {line} is open"))
    }

    fn key(&mut self, container: NodeKind) -> ParseResult<Option<Span>> {
        let start = self.at;
        match container {
            NodeKind::Record if !self.word() => return self.expected("the name of a field"),
            NodeKind::Map if !self.string()? => return self.expected("a key in double quotes"),
            NodeKind::Record | NodeKind::Map => {}
            _ => return Ok(None),
        }
        let key = Span::new(start, self.at);
        self.skip_space()?;
        if !self.eat(b':') {
            return self.expected("`:`");
        }
        self.skip_space()?;
        Ok(Some(key))
    }

    fn word(&mut self) -> bool {
        if !self.peek().is_some_and(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
            return false;
        }
        let is_name = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if self.rest().strip_prefix("r#").is_some_and(is_name) {
            self.at += 2;
        }
        self.eat_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        true
    }

    fn number(&mut self) -> ParseResult<NodeKind> {
        let start = self.at;
        self.eat_while(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte));
        let source = &self.text[start..self.at];
        match outline::number(source) {
            Some(_) => Ok(NodeKind::Number),
            None => self.fail_at(start, self.at, format!("`{source}` is not a number")),
        }
    }

    /// Reads a quoted or raw string, if one begins here.
    fn string(&mut self) -> ParseResult<bool> {
        let (start, rest) = (self.at, self.rest());
        let length = if rest.starts_with('"') {
            quoted_length(rest)
        } else if let Some(raw) = rest.strip_prefix('r')
            && let Some(body) = raw.trim_start_matches('#').strip_prefix('"')
        {
            let close = format!("\"{}", &raw[..raw.len() - body.len() - 1]);
            body.find(&close).map(|end| rest.len() - body.len() + end + close.len())
        } else {
            return Ok(false);
        };
        let Some(length) = length else {
            return self.fail("this text has no closing quote");
        };
        if length > MAX_TEXT_BYTES {
            return self
                .refuse("a text holds at most 1 MB; is a closing quote missing?".to_owned());
        }
        self.at += length;
        if outline::unquote(&self.text[start..self.at]).is_none() {
            let message = "this text has an unknown escape; a backslash is written `\\\\`";
            return self.fail_at(start, self.at, message);
        }
        Ok(true)
    }
}

fn quoted_length(source: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match source.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
