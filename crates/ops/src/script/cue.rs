//! One row of a script, written and read: `Guard (anger, not too loud): Hold there.`

use std::ops::Range;

use greenroom_model::definitions::{Emotion, Line};
use greenroom_model::document::Value;
use greenroom_model::schema::Describe;
use greenroom_model::text::with_plain_breaks;

/// Stands for a line break within a line.
const BREAK: &str = "↵";
/// Has no width, and parts a bracket from a colon in a note, where the two would end the brackets.
const SPACER: &str = "\u{2060}";
const CLOSING: [char; 2] = [')', '）'];
const COLONS: [char; 2] = [':', '：'];
/// Before a later colon there is a sentence, and no name.
const LONGEST_NAME: usize = 40;
/// What writers put for an emotion, besides its own name.
const MANNERS: [(&str, &str); 7] = [
    ("angry", "Anger"),
    ("disgusted", "Disgust"),
    ("afraid", "Fear"),
    ("scared", "Fear"),
    ("surprised", "Surprise"),
    ("sadly", "Sad"),
    ("happily", "Happy"),
];

/// How a line belongs to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    FollowUp,
    Variant,
}

impl Tie {
    fn word(self) -> &'static str {
        if self == Self::FollowUp { "cont'd" } else { "instead" }
    }

    /// The field of the other line that holds it.
    pub(super) fn list(self) -> &'static str {
        if self == Self::FollowUp { "then" } else { "instead" }
    }

    fn called(aside: &str) -> Option<Self> {
        let aside = aside.trim().replace('’', "'").to_lowercase();
        [Self::FollowUp, Self::Variant].into_iter().find(|tie| tie.word() == aside)
    }
}

pub(super) fn row(speaker: &str, tie: Option<Tie>, line: &Line) -> String {
    let manner = line.emotion.and_then(Emotion::stage_direction);
    let mut note = line.note.as_ref().map_or("", |note| note.as_str()).trim().to_owned();
    while let Some((_, rest)) = split_at_closing(&note) {
        note.insert_str(note.len() - rest.len(), SPACER);
    }
    let note = Some(&*note).filter(|note| !note.is_empty());
    let asides = tie.map(Tie::word).into_iter().chain(manner.as_deref()).chain(note);
    let asides = Vec::from_iter(asides).join(", ");
    let asides = if asides.is_empty() { asides } else { format!(" ({asides})") };
    with_plain_breaks(&format!("{speaker}{asides}: {}", line.text)).replace('\n', BREAK)
}

/// What comes before and after the first closing bracket that a colon follows.
fn split_at_closing(text: &str) -> Option<(&str, &str)> {
    let mut parts =
        text.match_indices(CLOSING).map(|(at, mark)| (&text[..at], &text[at + mark.len()..]));
    parts.find(|(_, rest)| rest.trim_start().starts_with(COLONS))
}

pub struct ParsedRow<'a> {
    pub speaker: &'a str,
    asides: Vec<&'a str>,
    /// Where in the row the asides and the colon are.
    pub separator: Range<usize>,
    pub(super) words: String,
}

impl<'a> ParsedRow<'a> {
    /// `names` are read first, since a role's name may have a colon or brackets in it.
    pub fn parse(row: &'a str, names: &[String]) -> Option<Self> {
        let (indent, marks) = (row.len() - row.trim_start().len(), [':', '：', '(', '（']);
        let known = names.iter().filter(|name| row[indent..].starts_with(name.as_str()));
        let known = known.filter_map(|name| Self::after_name(row, indent + name.len()));
        known.max_by_key(|cue| cue.speaker.len()).or_else(|| {
            let cue = Self::after_name(row, row.find(marks)?)?;
            (1..=LONGEST_NAME).contains(&cue.speaker.chars().count()).then_some(cue)
        })
    }

    fn after_name(row: &'a str, end: usize) -> Option<Self> {
        let rest = row[end..].trim_start();
        let (asides, rest) = match rest.strip_prefix(['(', '（']) {
            Some(inside) => split_at_closing(inside)?,
            None => ("", rest),
        };
        let words = rest.trim_start().strip_prefix(COLONS)?;
        Some(Self {
            speaker: row[..end].trim(),
            asides: asides.split(',').collect(),
            separator: end..row.len() - words.len(),
            words: words.trim().replace(BREAK, "\n"),
        })
    }

    pub(super) fn emotion(&self) -> Option<Value> {
        self.asides.iter().find_map(|aside| emotion_called(aside))
    }

    pub(super) fn tie(&self) -> Option<Tie> {
        self.asides.iter().find_map(|aside| Tie::called(aside))
    }

    /// What else its brackets say, which is the line's note.
    pub(super) fn note(&self) -> Option<String> {
        let tie = self.asides.iter().position(|own| Tie::called(own).is_some());
        let emotion = self.asides.iter().position(|own| emotion_called(own).is_some());
        let others =
            self.asides.iter().enumerate().filter(|(at, _)| ![tie, emotion].contains(&Some(*at)));
        let note = Vec::from_iter(others.map(|(_, aside)| *aside)).join(",");
        Some(note.trim().replace(BREAK, "\n").replace(SPACER, "")).filter(|note| !note.is_empty())
    }
}

fn emotion_called(aside: &str) -> Option<Value> {
    let aside = aside.trim();
    let synonym = MANNERS.iter().find(|(word, _)| word.eq_ignore_ascii_case(aside));
    let name = synonym.map_or(aside, |(_, name)| name);
    Some(Emotion::shape().forms().iter().find(|form| form.name.eq_ignore_ascii_case(name))?.blank())
}
