//! Recognises a translation that a spreadsheet program has damaged.

use super::reading::{Cell, CellKind};

const RETYPE: &str = "format the cell as text, and type the translation again";
const SPACE_IT: &str = "put a space after a question mark that is meant";

/// Why a cell cannot be what the translator typed for `source`. `is_unicode` says whether the
/// sheet was last saved in a form that holds every letter.
pub(super) fn of(Cell { text, kind }: &Cell, source: &str, is_unicode: bool) -> Option<String> {
    let is_new = |test: &dyn Fn(&str) -> bool| test(text) && !test(source);
    Some(match kind {
        // 7 may have been typed as 007 or as 700%, but not for a line that has no digits.
        CellKind::Number if text == source.trim() => return None,
        CellKind::Number if text.parse::<u32>().is_ok() && !source.contains(char::is_numeric) => {
            return None;
        }
        CellKind::Number => format!("a spreadsheet took it for the number {text}; {RETYPE}"),
        CellKind::Date => format!("a spreadsheet took it for a date or a time; {RETYPE}"),
        CellKind::Flag => format!("a spreadsheet took it for the value {text}; {RETYPE}"),
        CellKind::Formula => format!("a spreadsheet took it for a formula, {text}; {RETYPE}"),
        CellKind::Text | CellKind::TextFormula => {
            if is_new(&is_a_formula_error) {
                format!("a spreadsheet took it for a formula and left {text}; begin it with '")
            } else if is_new(&|text| text.contains(char::REPLACEMENT_CHARACTER)) {
                "some of its letters were replaced by � in an earlier save; type them again".into()
            } else if is_new(&|text| has_lost_letters(text, source, is_unicode)) {
                let remedy = if is_unicode { "type them again" } else { "save the sheet as UTF-8" };
                format!("its letters were saved as question marks; {remedy}, or {SPACE_IT}")
            } else {
                return None;
            }
        }
    })
}

/// A remark on a cell that is imported, though it may not be what the translator typed.
pub(super) fn caveat(cell: &Cell, source: &str, is_unicode: bool) -> Option<&'static str> {
    match cell.kind {
        CellKind::Text if has_mark_in_a_word(&cell.text) && !has_mark_in_a_word(source) => {
            Some("a question mark may stand for a lost letter; if so, type the letter again")
        }
        CellKind::Text if !is_unicode && may_have_lost_a_letter(&cell.text, source) => {
            Some("a question mark may stand for a lost letter; if so, save the sheet as UTF-8")
        }
        CellKind::Number => Some("the cell holds a number, so only its digits are imported"),
        CellKind::TextFormula => Some("the cell holds a formula, so its result is imported"),
        CellKind::Text | CellKind::Date | CellKind::Flag | CellKind::Formula => None,
    }
}

/// Whether a cell holds a formula error, such as `#NAME?` in any language, or `Err:509`.
fn is_a_formula_error(cell: &str) -> bool {
    let word = cell.strip_prefix('#').and_then(|rest| rest.strip_suffix(['?', '!']));
    word.is_some_and(|word| {
        word.len() < 12 && word.chars().all(|c| c.is_uppercase() || "¿¡/0".contains(c))
    }) || cell == "#N/A"
        || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// How many question marks stand straight before a small letter of a word that is no web address.
fn marks_inside(token: &str) -> usize {
    if token.contains(['/', '=']) {
        return 0;
    }
    let (mut inside, mut run) = (0, 0);
    for letter in token.chars() {
        inside += if letter.is_lowercase() { run } else { 0 };
        run = if letter == '?' { run + 1 } else { 0 };
    }
    inside
}

fn has_mark_in_a_word(text: &str) -> bool {
    text.split_whitespace().any(|token| marks_inside(token) > 0)
}

/// Whether a text has question marks that cannot be punctuation: before its first letter, as words
/// of their own, or more of them inside words than `source` can explain. After a word, any number of
/// them is punctuation, and "Hein?non" only lacks a space.
fn has_lost_letters(text: &str, source: &str, is_unicode: bool) -> bool {
    // A save that kept letters beyond Windows-1252 would have kept the others too.
    if text.contains(|c: char| c > '\u{ff}' && c.is_alphabetic()) && is_unicode {
        return false;
    }
    let (mut follows_a_word, mut bare_runs, mut bare_marks, mut doubtful) = (false, 0, 0, 0);
    for token in text.split_whitespace() {
        let (is_word, marks) = (token.contains(char::is_alphanumeric), token.matches('?').count());
        let inside = marks_inside(token);
        if inside > 0 && !follows_a_word && token.starts_with('?') {
            return true;
        }
        // In an older encoding, the last mark of "Dzi?kuj?" is as doubtful as the first.
        doubtful += if inside > 0 && !is_unicode { marks } else { inside };
        if !is_word && !follows_a_word && token.contains("??") {
            (bare_runs, bare_marks) = (bare_runs + 1, bare_marks + marks);
        }
        follows_a_word = match marks {
            0 => (is_word || follows_a_word) && !token.ends_with(','),
            _ => is_word,
        };
    }
    // A lone "???" is a usual line, and a usual name for a stranger.
    let has_lost_words = bare_runs > 0 && !(is_unicode && bare_runs == 1 && bare_marks <= 3);
    has_lost_words || doubtful > source.matches(['?', '？']).count().max(usize::from(is_unicode))
}

/// Whether more question marks touch a word than the line has in all. "Perch? no" may have lost its
/// "é", but only a reader can tell.
fn may_have_lost_a_letter(text: &str, source: &str) -> bool {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    words.filter(|word| word.contains('?')).count() > source.matches(['?', '？']).count()
}

/// Whether `saved` is `words` in an encoding that had question marks for some of its letters.
pub(super) fn is_lossy_copy(saved: &str, words: &str) -> bool {
    let fits = |(saved, own): (char, char)| saved == own || (saved == '?' && !own.is_ascii());
    saved.chars().count() == words.chars().count() && saved.chars().zip(words.chars()).all(fits)
}

/// Whether `read` is `words` with other letters in place of those that are not plain English ones,
/// as the wrong encoding gives.
pub(super) fn is_misread_copy(read: &str, words: &str) -> bool {
    let fits = |(read, own): (char, char)| read == own || !(read.is_ascii() || own.is_ascii());
    read != words
        && read.chars().count() == words.chars().count()
        && read.chars().zip(words.chars()).all(fits)
}
