//! Recognises a scene heading, a character cue or a parenthetical by the words of its row.

use super::Heading;
use super::emphasis::plain;
use crate::spelling::name_key;

const HEADING_OPENERS: [&str; 6] = ["INT./EXT", "INT/EXT", "INT", "EXT", "EST", "I/E"];
/// A name in an alphabet without capitals must be this short, or be forced.
const LONGEST_CASELESS_NAME: usize = 16;
/// Capitals that end with one of these words and a colon are a transition or a shot.
const DIRECTIONS: [&str; 11] =
    ["TO", "IN", "OUT", "ON", "UP", "SUPER", "TITLE", "CARD", "INSERT", "MONTAGE", "FLASHBACK"];
const OPENING: [char; 2] = ['(', '（'];
const CLOSING: [char; 2] = [')', '）'];

/// The row above a speech, such as `MOM (O.S.) ^`.
pub struct Cue {
    pub name: String,
    /// What stands in brackets after the name, except for `CONT'D`.
    pub extensions: Vec<String>,
    pub is_dual: bool,
    pub is_forced: bool,
}

pub fn has_no_small_letters(words: &str) -> bool {
    !words.chars().any(|c| c.is_lowercase() && c != 'ß')
}

/// Whether a full stop at the start forces the row to be a heading.
pub fn is_forced_heading(row: &str) -> bool {
    let rest = row.strip_prefix('.').map(|rest| rest.trim_start_matches(['*', '_']));
    rest.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

pub fn heading(row: &str) -> Option<Heading> {
    let is_forced = is_forced_heading(row);
    let text = plain(&row[usize::from(is_forced)..]).text;
    let opens = |opener: &&str| {
        let (start, rest) = text.split_at_checked(opener.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(opener) && rest.starts_with(['.', ' '])
    };
    if !is_forced && !HEADING_OPENERS.iter().any(opens) {
        return None;
    }
    let is_number = |number: &str| {
        !number.is_empty() && number.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '.'))
    };
    let numbered = text.strip_suffix('#').and_then(|rest| rest.rsplit_once('#'));
    let (words, number) = match numbered.filter(|(_, number)| is_number(number)) {
        Some((words, number)) => (words, Some(number.to_owned())),
        None => (&*text, None),
    };
    Some(Heading { words: words.trim().to_owned(), number })
}

/// Reads a row as a cue. Whether it is one also depends on the rows around it.
pub fn cue(row: &str) -> Option<Cue> {
    let (is_forced, is_dual) = (row.starts_with('@'), row.ends_with('^'));
    let text = plain(row[usize::from(is_forced)..].trim_end_matches('^')).text;
    let (mut name, mut extensions) = (text.trim(), Vec::new());
    while let Some((rest, inside)) =
        name.strip_suffix(CLOSING).and_then(|rest| rest.rsplit_once(OPENING))
    {
        extensions.extend((!is_continued(inside)).then(|| inside.trim().to_owned()));
        name = rest.trim_end();
    }
    extensions.reverse();
    if let Some(bare) = name.strip_suffix([':', '：']) {
        let last = bare.rsplit(' ').next().unwrap_or_default();
        name = if is_forced || !DIRECTIONS.contains(&last) { bare.trim_end() } else { "" };
    }
    (!name.is_empty() && (is_forced || is_name(name))).then(|| Cue {
        name: Vec::from_iter(name.split_whitespace()).join(" "),
        extensions,
        is_dual,
        is_forced,
    })
}

fn is_name(name: &str) -> bool {
    let is_in_capitals = |word: &str| {
        has_no_small_letters(word.strip_prefix("Mc").or(word.strip_prefix("Mac")).unwrap_or(word))
    };
    let is_caseless_name = || {
        let is_punctuation = |c: char| ".,!?。、，！？…「」『』“”\"،؟।".contains(c);
        name.chars().count() <= LONGEST_CASELESS_NAME && !name.contains(is_punctuation)
    };
    name.starts_with(|c: char| c.is_alphanumeric() || "\"“'‘".contains(c))
        && name.contains(char::is_alphabetic)
        && !name.contains([':', '：'])
        && !name.starts_with("FADE ")
        && name.split(' ').all(is_in_capitals)
        && (name.contains(char::is_uppercase) || is_caseless_name())
}

/// Whether an extension or a parenthetical says only that the same person goes on speaking.
pub fn is_continued(direction: &str) -> bool {
    let letters = name_key(direction).replace(['\'', '.', ' '], "");
    matches!(&*letters, "CONTD" | "CONT" | "CONTINUED" | "CONTINUING")
}

/// The words inside the brackets, if one pair encloses the whole row.
pub fn parenthetical(row: &str) -> Option<&str> {
    let inside = row.strip_prefix(OPENING)?.strip_suffix(CLOSING)?;
    let step = |depth: usize, c: char| match c {
        _ if OPENING.contains(&c) => Some(depth + 1),
        _ if CLOSING.contains(&c) => depth.checked_sub(1),
        _ => Some(depth),
    };
    inside.chars().try_fold(0, step).map(|_| inside.trim())
}

/// Whether a row leaves its first bracket open for a later row to close.
pub fn opens_a_parenthetical(row: &str) -> bool {
    row.starts_with(OPENING) && !row.contains(CLOSING)
}

pub fn has_a_bracket(row: &str) -> bool {
    row.contains(OPENING) || row.contains(CLOSING)
}

/// `MRS. O'BRIEN` is `Mrs. O'Brien`. A name with small letters stays as it was written.
pub fn with_ordinary_capitals(name: &str) -> String {
    if !has_no_small_letters(name) {
        return name.to_owned();
    }
    let word = |word: &str| {
        let is_code = word.contains(|c: char| c.is_ascii_digit())
            || matches!(word.trim_end(), "II" | "III" | "IV" | "TV" | "DJ" | "AI" | "PA");
        let mut letters = word.chars();
        match letters.next() {
            Some(first) if !is_code => {
                // `İ` would turn into two characters.
                format!("{first}{}", letters.as_str().replace('İ', "i").to_lowercase())
            }
            _ => word.to_owned(),
        }
    };
    let mut cased = String::new();
    for part in name.split_inclusive([' ', '-', '.', '/', '"', '“', '\'', '’']) {
        // The letters after the apostrophe of `JOHN'S` stay small, unlike those of `O'BRIEN`.
        let mut before = cased.chars().rev();
        let is_ending = before.next().is_some_and(|c| matches!(c, '\'' | '’'))
            && before.take(2).filter(|c| c.is_alphabetic()).count() == 2;
        cased += &if is_ending { part.to_lowercase() } else { word(part) };
    }
    cased
}
