//! Finds and writes the tags of a row, such as `<<if gold >= 5>>`.

use std::ops::Range;

use greenroom_model::text::with_plain_breaks;

use super::row_syntax::{BREAK, SPACER};

pub(super) const OPEN: &str = "<<";
pub(super) const CLOSE: &str = ">>";

/// The first word of a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    If,
    ElseIf,
    Else,
    EndIf,
    Set,
    Do,
    Jump,
    Play,
    End,
    UnlessSkipped,
    Once,
    Greyed,
    Spoken,
    Default,
    Choice,
    Time,
    Speaker,
}

use Keyword as K;

/// Other spellings that writers use.
const SYNONYMS: [(&str, Keyword); 4] = [
    ("else if", K::ElseIf),
    ("grayed", K::Greyed),
    ("show_unavailable", K::Greyed),
    ("stop", K::End),
];

impl Keyword {
    pub(super) const ON_A_LINE: &[Self] = &[K::If];
    pub(super) const ON_AN_OPTION: &[Self] = &[
        K::If,
        K::Once,
        K::Greyed,
        K::Spoken,
        K::Default,
        K::Set,
        K::Do,
        K::Jump,
        K::Play,
        K::End,
    ];
    pub(super) const ON_A_CHOICE: &[Self] = &[K::Time, K::Speaker, K::If, K::Choice];
    pub(super) const OPENING_A_ROW: &[Self] = &[
        K::Jump,
        K::Set,
        K::Do,
        K::If,
        K::Else,
        K::ElseIf,
        K::EndIf,
        K::End,
        K::Play,
        K::Time,
        K::Speaker,
        K::Choice,
    ];

    pub fn word(self) -> &'static str {
        self.word_and_help().0
    }

    pub fn help(self) -> &'static str {
        self.word_and_help().1
    }

    fn word_and_help(self) -> (&'static str, &'static str) {
        match self {
            K::If => ("if", "only if…"),
            K::ElseIf => ("elseif", "otherwise, if…"),
            K::Else => ("else", "otherwise"),
            K::EndIf => ("endif", "the branches rejoin"),
            K::Set => ("set", "set a variable"),
            K::Do => ("do", "give a command"),
            K::Jump => ("jump", "go to a label"),
            K::Play => ("play", "go to another scene"),
            K::End => ("end", "end the scene"),
            K::UnlessSkipped => ("unless skipped", "only if the phase plays"),
            K::Once => ("once", "can be picked once"),
            K::Greyed => ("greyed", "shown if unavailable"),
            K::Spoken => ("spoken", "said aloud"),
            K::Default => ("default", "picked when time is up"),
            K::Choice => ("choice", "begin another choice"),
            K::Time => ("time", "time limit in seconds"),
            K::Speaker => ("speaker", "who says the options"),
        }
    }

    pub fn takes_argument(self) -> bool {
        matches!(
            self,
            K::If | K::ElseIf | K::Set | K::Do | K::Jump | K::Play | K::Time | K::Speaker
        )
    }

    /// The keyword that a text begins with, and its length.
    fn at_start_of(text: &str, allowed: &[Self]) -> Option<(Self, usize)> {
        let synonyms = SYNONYMS.into_iter().filter(|(_, keyword)| allowed.contains(keyword));
        let spellings = synonyms.chain(allowed.iter().map(|keyword| (keyword.word(), *keyword)));
        let mut found = spellings.filter(|(word, _)| {
            let rest = text.strip_prefix(word);
            rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
        });
        found.next().map(|(word, keyword)| (keyword, word.len()))
    }

    /// The tag as the script writes it.
    pub(super) fn tag(self, argument: &str) -> String {
        let mut argument = on_one_row(argument);
        for (mark, half) in [(OPEN, '<'), (CLOSE, '>')] {
            while argument.contains(mark) {
                argument = argument.replace(mark, &format!("{half}{SPACER}{half}"));
            }
        }
        format!("{OPEN}{}{CLOSE}", format!("{} {argument}", self.word()).trim_end())
    }
}

/// One tag. Its ranges are bytes of the row.
#[derive(Clone, Debug)]
pub struct Tag {
    pub keyword: Keyword,
    pub span: Range<usize>,
    pub argument: Range<usize>,
    pub is_closed: bool,
}

/// The end of a row, split into tags and words. Whatever is not a tag counts as words.
#[derive(Clone)]
pub struct Tagged<'a> {
    row: &'a str,
    /// The byte of the row at which the words and tags begin.
    pub start: usize,
    pub tags: Vec<Tag>,
    pub(super) allowed: &'static [Keyword],
}

impl<'a> Tagged<'a> {
    /// Reads the row from `start`. A tag that is not closed lasts until the next one.
    pub(super) fn read(row: &'a str, start: usize, allowed: &'static [Keyword]) -> Self {
        let opens = Vec::from_iter(row[start..].match_indices(OPEN).map(|(at, _)| start + at));
        let limits = opens.iter().skip(1).copied().chain([row.len()]);
        let mut tags = Vec::<Tag>::new();
        for (&open, limit) in opens.iter().zip(limits) {
            let tag = read_tag(&row[..limit], open, allowed);
            tags.extend(tag.filter(|tag| tags.iter().all(|own| own.keyword != tag.keyword)));
        }
        Self { row, start, tags, allowed }
    }

    /// The words as they were typed, without the tags.
    pub(super) fn rest(&self) -> String {
        let starts = [self.start].into_iter().chain(self.tags.iter().map(|tag| tag.span.end));
        let ends = self.tags.iter().map(|tag| tag.span.start).chain([self.row.len()]);
        let parts = starts.zip(ends).map(|(start, end)| self.row[start..end].trim());
        Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ")
    }

    /// The words as the file holds them.
    pub(super) fn words(&self) -> String {
        from_row(&self.rest())
    }

    pub(super) fn argument_of(&self, tag: &Tag) -> String {
        from_row(self.row[tag.argument.clone()].trim())
    }

    pub(super) fn argument(&self, keyword: Keyword) -> Option<String> {
        self.tags.iter().find(|tag| tag.keyword == keyword).map(|tag| self.argument_of(tag))
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.tags.iter().any(|tag| tag.keyword == keyword)
    }
}

fn read_tag(text: &str, open: usize, allowed: &[Keyword]) -> Option<Tag> {
    let inside = text[open + OPEN.len()..].trim_start();
    let (keyword, length) = Keyword::at_start_of(inside, allowed)?;
    let start = text.len() - inside.len() + length;
    // In `gold >>>`, the first sign belongs to the condition.
    let closed = text[start..].find(CLOSE).map(|at| text[start + at..].trim_start_matches('>'));
    let end = closed.map_or(text.trim_end().len(), |rest| text.len() - rest.len());
    let argument = match closed {
        Some(_) => start..end - CLOSE.len(),
        None => start..end - usize::from(text[..end].ends_with('>')),
    };
    let fits = keyword.takes_argument() || text[argument.clone()].trim().is_empty();
    fits.then_some(Tag { keyword, span: open..end, argument, is_closed: closed.is_some() })
}

pub(super) fn on_one_row(text: &str) -> String {
    with_plain_breaks(text.trim()).replace('\n', BREAK)
}

/// Whether two texts look the same in a row.
pub(super) fn looks_same(one: Option<&str>, other: Option<&str>) -> bool {
    one.map(on_one_row) == other.map(on_one_row)
}

/// Keeps words that look like a tag from being read as one.
pub(super) fn escape(words: &str, allowed: &[Keyword]) -> String {
    let mut escaped = words.to_owned();
    for (at, _) in words.rmatch_indices(OPEN) {
        if Keyword::at_start_of(words[at + OPEN.len()..].trim_start(), allowed).is_some() {
            escaped.insert_str(at + 1, SPACER);
        }
    }
    escaped
}

pub(super) fn from_row(text: &str) -> String {
    let plain = text.replace(&format!("<{SPACER}"), "<").replace(&format!(">{SPACER}"), ">");
    plain.replace(BREAK, "\n")
}
