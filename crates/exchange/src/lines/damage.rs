//! Recognises a translation that a spreadsheet program has damaged.

use super::reading::{Cell, CellKind};

const RETYPE: &str = "format the cell as text, and type the translation again";
const RETYPE_LETTERS: &str = "type them again, or put a space after a question mark that is meant";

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
            } else if is_new(&|text| has_lost_letters(text, is_unicode)) {
                let remedy = if is_unicode { RETYPE_LETTERS } else { "save the sheet as UTF-8" };
                format!("its letters were saved as question marks; {remedy}")
            } else {
                return None;
            }
        }
    })
}

/// A remark on a cell that is imported, though it may not be what the translator typed.
pub(super) fn caveat(cell: &Cell, source: &str, is_unicode: bool) -> Option<&'static str> {
    match cell.kind {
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

/// Whether a text has question marks where no language puts them: inside a word, or as words of
/// their own. After a word, any number of them is punctuation, with or without a space.
fn has_lost_letters(text: &str, is_unicode: bool) -> bool {
    // A save that kept letters beyond Windows-1252 would have kept the others too.
    if text.contains(|c: char| c > '\u{ff}' && c.is_alphabetic()) && is_unicode {
        return false;
    }
    let (mut follows_a_word, mut bare_runs, mut bare_marks) = (false, 0, 0);
    for token in text.split_whitespace() {
        let is_address = token.contains(['/', '=']);
        let letters = Vec::from_iter(token.chars());
        if !is_address && letters.array_windows().any(|&[a, b]| a == '?' && b.is_lowercase()) {
            return true;
        }
        let (is_word, marks) = (token.contains(char::is_alphanumeric), token.matches('?').count());
        if !is_word && !follows_a_word && token.contains("??") {
            (bare_runs, bare_marks) = (bare_runs + 1, bare_marks + marks);
        }
        follows_a_word = match marks {
            0 => (is_word || follows_a_word) && !token.ends_with(','),
            _ => is_word,
        };
    }
    // A lone "???" is a usual line, and a usual name for a stranger.
    bare_runs > 0 && !(is_unicode && bare_runs == 1 && bare_marks <= 3)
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
