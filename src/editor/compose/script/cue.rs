//! One row of a script, written and read: `Guard (anger): Hold there.`

use std::ops::Range;

use greenroom_model::definitions::{Emotion, Line};
use greenroom_model::document::Value;
use greenroom_model::schema::Describe;
use greenroom_model::text::with_plain_breaks;

/// Stands for a line break within a line.
const BREAK: &str = "↵";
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
        let aside = aside.replace('’', "'").to_lowercase();
        [Self::FollowUp, Self::Variant].into_iter().find(|tie| tie.word() == aside)
    }
}

pub(super) fn row(speaker: &str, tie: Option<Tie>, line: &Line) -> String {
    let manner = line.emotion.and_then(Emotion::manner);
    let asides = Vec::from_iter(tie.map(Tie::word).into_iter().chain(manner.as_deref())).join(", ");
    let asides = if asides.is_empty() { asides } else { format!(" ({asides})") };
    with_plain_breaks(&format!("{speaker}{asides}: {}", line.text)).replace('\n', BREAK)
}

pub struct Cue<'a> {
    pub speaker: &'a str,
    asides: Vec<&'a str>,
    /// Where in the row the asides and the colon are.
    pub between: Range<usize>,
    pub(super) words: String,
}

impl<'a> Cue<'a> {
    /// `names` are read first, since a role's name may have a colon or brackets in it.
    pub fn read(row: &'a str, names: &[String]) -> Option<Self> {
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
            Some(inside) => inside.split_once([')', '）'])?,
            None => ("", rest),
        };
        let words = rest.trim_start().strip_prefix([':', '：'])?;
        Some(Self {
            speaker: row[..end].trim(),
            asides: asides.split(',').map(str::trim).filter(|aside| !aside.is_empty()).collect(),
            between: end..row.len() - words.len(),
            words: words.trim().replace(BREAK, "\n"),
        })
    }

    pub(super) fn emotion(&self) -> Option<Value> {
        self.asides.iter().find_map(|aside| emotion_called(aside))
    }

    pub(super) fn tie(&self) -> Option<Tie> {
        self.asides.iter().find_map(|aside| Tie::called(aside))
    }

    /// What else its brackets say, which is for the actor.
    pub(super) fn direction(&self) -> Option<String> {
        let others = self
            .asides
            .iter()
            .filter(|own| emotion_called(own).is_none() && Tie::called(own).is_none());
        Some(Vec::from_iter(others.copied()).join(", ")).filter(|words| !words.is_empty())
    }
}

fn emotion_called(aside: &str) -> Option<Value> {
    let synonym = MANNERS.iter().find(|(word, _)| word.eq_ignore_ascii_case(aside));
    let name = synonym.map_or(aside, |(_, name)| name);
    Some(Emotion::shape().forms().iter().find(|form| form.name.eq_ignore_ascii_case(name))?.blank())
}
