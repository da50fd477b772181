//! Writes and parses one row of a screenplay: `Guard (anger, not too loud): Hold there.`

use std::ops::Range;

use greenroom_exchange::spelling::emotion_called;
use greenroom_model::definitions::{Action, Emotion, Line};
use greenroom_model::document::Value;
use greenroom_model::text::with_plain_breaks;

use super::markup::begins_like_markup;
use super::speaker_names::is_name;
use super::tags::{self, Keyword, Tagged};

/// This character stands for a line break within a line.
pub(super) const BREAK: &str = "↵";
/// This invisible character separates a bracket from a colon in a note, where the two would end the
/// note. It also separates the signs of words that would be read as a tag.
pub(super) const SPACER: &str = "\u{2060}";
const CLOSING: [char; 2] = [')', '）'];
const COLONS: [char; 2] = [':', '：'];

/// How a child line relates to its parent line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    FollowUp,
    Variant,
}

impl Relation {
    fn word(self) -> &'static str {
        match self {
            Self::FollowUp => "cont'd",
            Self::Variant => "instead",
        }
    }

    /// The parent's field that lists such lines.
    pub(super) fn list(self) -> &'static str {
        match self {
            Self::FollowUp => Line::THEN,
            Self::Variant => Action::INSTEAD,
        }
    }

    fn called(direction: &str) -> Option<Self> {
        let direction = direction.trim().replace('’', "'").to_lowercase();
        [Self::FollowUp, Self::Variant].into_iter().find(|relation| relation.word() == direction)
    }
}

pub(super) fn format_row(speaker: &str, relation: Option<Relation>, line: &Line) -> String {
    let emotion = line.emotion.and_then(Emotion::stage_direction);
    let note = line.note.as_ref().map_or("", |note| note.as_str());
    row_of(speaker, relation, emotion, note, line.text.as_str())
}

/// Keeps the parts of a note from being read as an emotion or a relation.
pub(super) fn only_a_note(note: &str) -> String {
    let parts = note.split(',').map(|part| {
        let has_a_meaning = emotion_called(part).is_some() || Relation::called(part).is_some();
        format!("{part}{}", if has_a_meaning { SPACER } else { "" })
    });
    Vec::from_iter(parts).join(",")
}

pub(super) fn row_of(
    speaker: &str,
    relation: Option<Relation>,
    emotion: Option<String>,
    note: &str,
    words: &str,
) -> String {
    let mut note = note.trim().to_owned();
    while let Some((_, rest)) = split_at_closing(&note) {
        note.insert_str(note.len() - rest.len(), SPACER);
    }
    let note = Some(&*note).filter(|note| !note.is_empty());
    let directions = relation.map(Relation::word).into_iter().chain(emotion.as_deref()).chain(note);
    let directions = Vec::from_iter(directions).join(", ");
    let directions = if directions.is_empty() { directions } else { format!(" ({directions})") };
    let words = tags::escape(words, Keyword::ON_A_LINE);
    with_plain_breaks(&format!("{speaker}{directions}: {words}")).replace('\n', BREAK)
}

/// What comes before and after the first closing bracket that a colon follows.
fn split_at_closing(text: &str) -> Option<(&str, &str)> {
    let mut parts =
        text.match_indices(CLOSING).map(|(at, mark)| (&text[..at], &text[at + mark.len()..]));
    parts.find(|(_, rest)| rest.trim_start().starts_with(COLONS))
}

/// A row split into its speaker, its directions in brackets, and its words.
pub struct ParsedRow<'a> {
    pub speaker: &'a str,
    directions: Vec<&'a str>,
    /// The part of the row that holds the directions and the colon.
    pub separator: Range<usize>,
    pub(super) words: String,
    /// The part of the row after the colon, which may hold a condition.
    pub tagged: Tagged<'a>,
}

impl<'a> ParsedRow<'a> {
    /// `names` are read first, since a role's name may have a colon or brackets in it.
    pub fn parse(row: &'a str, names: &[String]) -> Option<Self> {
        let (indent, marks) = (row.len() - row.trim_start().len(), [':', '：', '(', '（']);
        let known = names.iter().filter(|name| row[indent..].starts_with(name.as_str()));
        let known = known.filter_map(|name| Self::after_name(row, indent + name.len()));
        known.max_by_key(|parsed| parsed.speaker.len()).or_else(|| {
            let parsed =
                Self::after_name(row, row.find(marks).filter(|_| !begins_like_markup(row))?)?;
            // A colon after brackets is never part of a time or an address.
            let is_bare = parsed.directions == [""];
            let after = if is_bare { &row[parsed.separator.end..] } else { "" };
            is_name(parsed.speaker, after).then_some(parsed)
        })
    }

    fn after_name(row: &'a str, end: usize) -> Option<Self> {
        let rest = row[end..].trim_start();
        let (directions, rest) = match rest.strip_prefix(['(', '（']) {
            Some(inside) => split_at_closing(inside)?,
            None => ("", rest),
        };
        let words = rest.trim_start().strip_prefix(COLONS)?;
        let tagged = Tagged::read(row, row.len() - words.len(), Keyword::ON_A_LINE);
        Some(Self {
            speaker: row[..end].trim(),
            directions: directions.split(',').collect(),
            separator: end..row.len() - words.len(),
            words: tagged.words(),
            tagged,
        })
    }

    /// Whether two rows differ only in their indentation and their condition.
    pub(super) fn says_the_same(&self, other: &Self) -> bool {
        (self.speaker, &self.directions, &self.words)
            == (other.speaker, &other.directions, &other.words)
    }

    pub(super) fn emotion(&self) -> Option<Value> {
        self.directions.iter().find_map(|direction| emotion_called(direction))
    }

    pub(super) fn relation(&self) -> Option<Relation> {
        self.directions.iter().find_map(|direction| Relation::called(direction))
    }

    /// The line's note, which is whatever else the brackets hold.
    pub(super) fn note(&self) -> Option<String> {
        let relation = self.directions.iter().position(|own| Relation::called(own).is_some());
        let emotion = self.directions.iter().position(|own| emotion_called(own).is_some());
        let others = self
            .directions
            .iter()
            .enumerate()
            .filter(|(at, _)| ![relation, emotion].contains(&Some(*at)));
        let note = Vec::from_iter(others.map(|(_, direction)| *direction)).join(",");
        Some(note.trim().replace(BREAK, "\n").replace(SPACER, "")).filter(|note| !note.is_empty())
    }
}
