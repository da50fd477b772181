//! Reads what is filled in when words are shown: `{variables}`, plurals and selections.
//!
//! Plurals and selections are written as in ICU MessageFormat, but apostrophes are plain text.

use std::collections::{BTreeSet, HashMap};

use greenroom_document::Span;

/// The most plurals and selections that may stand inside one another.
const MAX_DEPTH: usize = 8;

/// A part of a line's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Words(&'a str),
    /// A `{variable}`, and the span of its name.
    Variable(&'a str, Span),
    /// A `#` inside a plural, which shows the plural's variable.
    Count(&'a str),
    Selection(Selection<'a>),
    /// The start of a plural or a selection that cannot be read. It is shown as it is written.
    Malformed(&'a str, Span),
}

/// Several wordings, of which a variable picks one: `{gold, plural, one {# coin} other {# coins}}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection<'a> {
    pub kind: SelectionKind,
    pub variable: &'a str,
    /// The span of the variable's name.
    pub span: Span,
    /// There is at least one branch.
    pub branches: Vec<Branch<'a>>,
}

/// How a variable picks a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionKind {
    /// The variable is a number. A key is an exact number such as `=0`, or a plural form.
    Plural,
    /// Like a plural, but for a position such as 1st or 2nd, which has forms of its own.
    Ordinal,
    /// A key is the variable's value.
    Select,
}

/// One wording of a plural or a selection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch<'a> {
    pub key: &'a str,
    pub pieces: Vec<Piece<'a>>,
}

impl Branch<'_> {
    /// The key of the branch that is shown if no other fits.
    pub const OTHER: &'static str = "other";

    /// The number of a key such as `=0`.
    pub fn exact_number(key: &str) -> Option<f64> {
        key.strip_prefix('=')?.parse().ok()
    }
}

/// Splits speech into its pieces. A variable, a plural or a selection is text if its outer braces
/// are doubled, as in `{{word}}`. All other braces are text.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    Reader::of(text).pieces(Span::new(0, text.len()), None, 0)
}

/// The speech that shows exactly `text`. It doubles the braces that would have a meaning.
pub fn literal(text: &str) -> String {
    let (reader, mut doubled, mut taken) = (Reader::of(text), String::new(), 0);
    for (open, _) in text.match_indices('{') {
        let Some(&close) = reader.closers.get(&open).filter(|_| open >= taken) else { continue };
        let name = leading_name(&text[open + 1..]);
        let is_variable = !name.is_empty() && open + 1 + name.len() == close;
        if is_variable || reader.selection(open, text.len(), None, MAX_DEPTH).is_some() {
            doubled.extend([&text[taken..open], "{", &text[open..=close], "}"]);
            taken = close + 1;
        }
    }
    doubled + &text[taken..]
}

/// The spans of the words that the player reads, in every branch, without variables and markup.
pub fn word_spans(text: &str) -> Vec<Span> {
    let spans = all_pieces(text).into_iter().filter_map(|piece| match piece {
        Piece::Words(words) => {
            // Every piece is a slice of the text.
            let start = words.as_ptr().addr() - text.as_ptr().addr();
            Some(Span::new(start, start + words.len()))
        }
        Piece::Variable(..) | Piece::Count(_) | Piece::Selection(_) | Piece::Malformed(..) => None,
    });
    spans.collect()
}

/// Every piece of speech, and those of all its branches, in the order written.
pub fn all_pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut all, mut stack) = (Vec::new(), pieces(text));
    stack.reverse();
    while let Some(piece) = stack.pop() {
        if let Piece::Selection(selection) = &piece {
            let inner = selection.branches.iter().flat_map(|branch| &branch.pieces);
            stack.extend(inner.rev().cloned());
        }
        all.push(piece);
    }
    all
}

/// Each place where speech names a variable, to show it or to pick a branch by it.
pub fn variable_uses(text: &str) -> impl Iterator<Item = (&str, Span)> {
    all_pieces(text).into_iter().filter_map(|piece| match piece {
        Piece::Variable(variable, span) | Piece::Selection(Selection { variable, span, .. }) => {
            Some((variable, span))
        }
        Piece::Words(_) | Piece::Count(_) | Piece::Malformed(..) => None,
    })
}

/// The names of the variables that speech uses.
pub fn variables(text: &str) -> BTreeSet<&str> {
    variable_uses(text).map(|(name, _)| name).collect()
}

/// The names of the variables whose values the player can read in the speech.
pub fn shown_variables(text: &str) -> BTreeSet<&str> {
    let shown = all_pieces(text).into_iter().filter_map(|piece| match piece {
        Piece::Variable(name, _) | Piece::Count(name) => Some(name),
        Piece::Words(_) | Piece::Selection(_) | Piece::Malformed(..) => None,
    });
    shown.collect()
}

struct Reader<'a> {
    text: &'a str,
    /// The offset of the closing brace for each opening brace that has one.
    closers: HashMap<usize, usize>,
}

impl<'a> Reader<'a> {
    fn of(text: &'a str) -> Self {
        let (mut open, mut closers) = (Vec::new(), HashMap::new());
        for (at, brace) in text.match_indices(['{', '}']) {
            if brace == "{" {
                open.push(at);
            } else {
                closers.extend(open.pop().map(|opener| (opener, at)));
            }
        }
        Self { text, closers }
    }

    /// `counted` is the variable of the innermost plural that holds `part`.
    fn pieces(&self, part: Span, counted: Option<&'a str>, depth: usize) -> Vec<Piece<'a>> {
        let text = &self.text[..part.end];
        let (mut pieces, mut taken, mut at) = (Vec::new(), part.start, part.start);
        while let Some(start) = text[at..].find(['{', '#']).map(|found| at + found) {
            at = start + 1;
            let name = leading_name(&text[at..]);
            let (span, rest) = (Span::new(at, at + name.len()), &text[at + name.len()..]);
            let (piece, end) = if text[start..].starts_with('#') {
                let Some(counted) = counted else { continue };
                (Piece::Count(counted), at)
            } else if name.is_empty() || !rest.starts_with('}') {
                let Some(found) = self.selection(start, part.end, counted, depth) else { continue };
                let is_doubled = |close: &&usize| {
                    text[taken..start].ends_with('{') && text[**close..].starts_with("}}")
                };
                match self.closers.get(&start).filter(is_doubled) {
                    Some(&close) => (Piece::Words(&text[at..close]), close + 1),
                    None => found,
                }
            } else if text[taken..start].ends_with('{') && rest.starts_with("}}") {
                (Piece::Words(name), span.end + 1)
            } else {
                (Piece::Variable(name, span), span.end + 1)
            };
            pieces.extend([Piece::Words(&text[taken..start]), piece]);
            (taken, at) = (end, end);
        }
        pieces.push(Piece::Words(&text[taken..]));
        pieces
    }

    /// Reads the plural or the selection whose brace is at `open`, and returns where it ends.
    fn selection(
        &self,
        open: usize,
        limit: usize,
        counted: Option<&'a str>,
        depth: usize,
    ) -> Option<(Piece<'a>, usize)> {
        let inside = self.text[open + 1..limit].trim_start();
        let (variable, start) = (leading_name(inside), limit - inside.len());
        let rest = inside[variable.len()..].trim_start().strip_prefix(',')?.trim_start();
        let word = Some(leading_name(rest)).filter(|_| !variable.is_empty())?;
        let (kind, counted) = match word {
            "plural" => (SelectionKind::Plural, Some(variable)),
            "selectordinal" => (SelectionKind::Ordinal, Some(variable)),
            "select" => (SelectionKind::Select, counted),
            _ => return None,
        };
        let head = Span::new(open, limit - rest.len() + word.len());
        let whole = self.closers.get(&open).filter(|_| depth < MAX_DEPTH).and_then(|&close| {
            let body = self.text[head.end..close].trim_start().strip_prefix(',')?;
            let branches = self.branches(Span::new(close - body.len(), close))?;
            let read = |(key, body)| Branch { key, pieces: self.pieces(body, counted, depth + 1) };
            let (span, branches) = (
                Span::new(start, start + variable.len()),
                branches.into_iter().map(read).collect(),
            );
            Some((Piece::Selection(Selection { kind, variable, span, branches }), close + 1))
        });
        Some(whole.unwrap_or((Piece::Malformed(&self.text[head.range()], head), head.end)))
    }

    /// The key and the body of each branch in `one {…} other {…}`.
    fn branches(&self, part: Span) -> Option<Vec<(&'a str, Span)>> {
        let (mut branches, mut at) = (Vec::new(), part.start);
        while !self.text[at..part.end].trim_start().is_empty() {
            let open = at + self.text[at..part.end].find('{')?;
            let (key, close) = (self.text[at..open].trim(), *self.closers.get(&open)?);
            if key.is_empty() || key.contains(|c: char| c.is_whitespace() || c == ',') {
                return None;
            }
            branches.push((key, Span::new(open + 1, close)));
            at = close + 1;
        }
        Some(branches).filter(|branches| !branches.is_empty())
    }
}

/// The name that `text` begins with, which is empty unless it begins with a letter.
fn leading_name(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let is_name = text.starts_with(|c: char| c.is_ascii_alphabetic());
    if is_name { &text[..text.len() - rest.len()] } else { "" }
}
