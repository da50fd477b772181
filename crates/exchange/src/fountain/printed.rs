//! Rewrites the rows of a printed page as Fountain. Such rows come from a PDF or from a
//! screenwriting program. They are wrapped, they have page marks among them, and they may have lost
//! their blank lines.

use super::Omission;
use super::elements::{self, has_no_small_letters};
use super::rows::Row;
use crate::spelling::name_key;

/// A printed speech wraps at about this many characters.
const SPEECH_WIDTH: usize = 35;
/// No row of a wrapped speech is longer than this.
const WIDEST_SPEECH: usize = 42;
/// On a printed page, longer words in capitals are action.
const LONGEST_NAME: usize = 40;
/// A parenthetical is indented at most this much further than its speech. A transition is further.
const DEEPEST_IN_A_SPEECH: usize = 12;
/// The gap between the two columns of dual dialogue, or before a revision mark.
const GAP: &str = "   ";
/// A row that begins with one of Fountain's marks is never joined to another.
const MARKS: [char; 5] = ['#', '=', '>', '~', '!'];

/// What shows where a speech begins and ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// A cue is indented further than its speech, and a speech further than action.
    Indented,
    /// Blank lines part the paragraphs.
    Spaced,
    /// Only the lengths of the rows and their punctuation are left.
    Flat,
}

/// Rows that show no sign of a printed page are returned as they are.
pub fn as_fountain(mut rows: Vec<Row>, left_out: &mut Vec<(usize, Omission)>) -> Vec<Row> {
    let is_double_spaced = rows.windows(2).all(|pair| pair.iter().any(Row::is_blank));
    if is_double_spaced && rows.iter().filter(|row| is_cue(row)).count() > 1 {
        rows.retain(|row| !row.is_blank());
    }
    let Some(layout) = layout(&rows) else { return rows };
    for row in &mut rows {
        if let Some(rest) = row.text.trim_end().strip_suffix('*').filter(|it| it.ends_with(GAP)) {
            row.text.truncate(rest.len());
            left_out.push((row.line, Omission::PageMark));
        }
    }
    let rows = if layout == Layout::Indented { with_one_column(rows) } else { rows };
    let mut page = Page { layout, rows: Vec::new(), speech: None, is_in_action: false };
    for (at, row) in rows.iter().enumerate() {
        if page.is_page_mark(row) {
            left_out.push((row.line, Omission::PageMark));
            page.pass_page_mark(row);
        } else {
            page.add(row, rows.get(at + 1));
        }
    }
    page.rows
}

fn layout(rows: &[Row]) -> Option<Layout> {
    let has_speech = |at: &usize| rows.get(at + 1).is_some_and(|next| !next.is_blank());
    let cues = Vec::from_iter((0..rows.len()).filter(|at| has_speech(at) && is_cue(&rows[*at])));
    let indented = cues.iter().filter(|at| is_indented_cue(&rows[**at], &rows[**at + 1])).count();
    let above = Vec::from_iter(cues.iter().filter_map(|at| rows.get(at.checked_sub(1)?)));
    let crowded = above.iter().filter(|row| !row.words().is_empty()).count();
    let is_wrapped = |pair: &[Row]| {
        let (first, second) = (pair[0].words(), pair[1].words());
        first.ends_with(char::is_alphabetic)
            && second.starts_with(char::is_lowercase)
            && is_full(first, second)
    };
    let has_page_mark = |row: &Row| is_more(row.words()) || is_continued_mark(row.words());
    let has_page_number = |pair: &[Row]| pair[0].is_blank() && is_page_number(pair[1].words());
    if indented > 0 && 2 * indented >= cues.len() {
        Some(Layout::Indented)
    } else if 2 * crowded > above.len() {
        Some(Layout::Flat)
    } else {
        let is_printed = rows.iter().any(has_page_mark)
            || rows.windows(2).any(|pair| is_wrapped(pair) || has_page_number(pair));
        is_printed.then_some(Layout::Spaced)
    }
}

fn is_cue(row: &Row) -> bool {
    let is_shouted = |name: &str| {
        let is_abbreviated = name.rsplit([' ', '.']).nth(1).is_some_and(|last| last.len() <= 2);
        name.ends_with(['!', '?', ',', '-', '—', '…']) || (name.ends_with('.') && !is_abbreviated)
    };
    heading(row.words()).is_none()
        && !is_continued_mark(row.words())
        && elements::cue(row.words()).is_some_and(|cue| {
            cue.is_forced || (width(&cue.name) <= LONGEST_NAME && !is_shouted(&cue.name))
        })
}

fn is_indented_cue(row: &Row, next: &Row) -> bool {
    row.indent() > next.indent() + 1 || (row.indent() > 0 && next.words().starts_with('('))
}

/// Whether the first word of the next row would not have fitted on this row of a speech.
fn is_full(row: &str, next: &str) -> bool {
    let [length, word] = [row, next.split(' ').next().unwrap_or_default()].map(width);
    length <= WIDEST_SPEECH && length + 1 + word > SPEECH_WIDTH - 2
}

fn width(text: &str) -> usize {
    text.chars().count()
}

fn ends_a_sentence(row: &str) -> bool {
    let bare = row.trim_end_matches(['"', '”', '’', '\'', ')', '」', '*', '_']);
    bare.ends_with(['.', '!', '?', '…', '—', '。', '！', '？']) || bare.ends_with("--")
}

fn is_more(row: &str) -> bool {
    row.eq_ignore_ascii_case("(MORE)")
}

/// Whether a row is `(CONTINUED)`, or is like `12 CONTINUED: (2) 12`.
fn is_continued_mark(row: &str) -> bool {
    let mut words = row.split_whitespace().filter(|word| !word.contains(char::is_numeric));
    matches!((words.next(), words.next()), (Some("(CONTINUED)" | "CONTINUED:"), None))
}

fn is_page_number(row: &str) -> bool {
    let digits = row.strip_suffix('.').unwrap_or(row);
    (1..=3).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// A heading in Fountain. A shooting script has the scene's number on both sides of it.
fn heading(row: &str) -> Option<String> {
    let is_heading = |row: &str| {
        elements::heading(row).is_some()
            && (has_no_small_letters(row) || elements::is_forced_heading(row))
    };
    if is_heading(row) {
        return Some(row.to_owned());
    }
    let (number, rest) = row.split_once(' ')?;
    let words = rest.strip_suffix(number).filter(|it| it.ends_with(' ')).unwrap_or(rest).trim();
    (number.contains(char::is_numeric) && is_heading(words))
        .then(|| format!("{words} #{}#", number.trim_end_matches('.')))
}

/// Puts the right column of each dual dialogue below the left one.
fn with_one_column(rows: Vec<Row>) -> Vec<Row> {
    let (mut done, mut right) = (Vec::new(), Vec::new());
    // A row that is indented beyond the end of the left cue belongs to the right column.
    let mut divide = None;
    for row in rows.into_iter().chain([Row::default()]) {
        let part = |text: String| Row { line: row.line, text, asides: Vec::new() };
        let halves = row.words().split_once(GAP).map(|(left, right)| (left, right.trim()));
        let is_cue = |words: &str| is_cue(&part(words.to_owned()));
        match (divide, halves) {
            (Some(_), _) if row.is_blank() => {
                done.append(&mut right);
                divide = None;
            }
            (None, Some((one, other))) if is_cue(one) && is_cue(other) => {
                divide = Some(row.indent() + width(one));
                right.extend([Row::default(), part(format!("{GAP}{GAP}{other} ^"))]);
                done.push(Row { text: format!("{GAP}{GAP}{one}"), ..row.clone() });
                continue;
            }
            (Some(_), Some((one, other))) => {
                right.push(part(other.to_owned()));
                done.push(Row { text: one.to_owned(), ..row.clone() });
                continue;
            }
            (Some(divide), None) => {
                let column = if row.indent() > divide { &mut right } else { &mut done };
                column.push(Row { text: row.words().to_owned(), ..row.clone() });
                continue;
            }
            (None, _) => {}
        }
        done.push(row);
    }
    done
}

/// The rows that have been rewritten so far.
struct Page {
    layout: Layout,
    rows: Vec<Row>,
    speech: Option<OpenSpeech>,
    /// The last row is action, which the next row may continue.
    is_in_action: bool,
}

/// The speech that the last row belongs to.
struct OpenSpeech {
    speaker: String,
    /// The last printed row of its words. This is empty after the cue and after a parenthetical.
    last: String,
    /// The indentation of its words.
    indent: Option<usize>,
    /// A parenthetical has been opened, and goes on in the next row.
    is_in_brackets: bool,
    /// The speech broke off with `(MORE)`, and goes on under the same cue on the next page.
    is_broken: bool,
}

impl Page {
    fn is_page_mark(&self, row: &Row) -> bool {
        let is_spoken = |speech: &OpenSpeech| !speech.is_broken && !ends_a_sentence(&speech.last);
        row.asides.is_empty()
            && (is_more(row.words())
                || is_continued_mark(row.words())
                || (is_page_number(row.words()) && !self.speech.as_ref().is_some_and(is_spoken)))
    }

    fn pass_page_mark(&mut self, row: &Row) {
        if let Some(speech) = &mut self.speech {
            speech.is_broken |= is_more(row.words());
        }
        self.is_in_action = false;
    }

    fn add(&mut self, row: &Row, next: Option<&Row>) {
        if row.is_only_asides() {
            self.is_in_action = false;
            return self.rows.push(row.clone());
        } else if row.is_kept_blank()
            && self.layout == Layout::Spaced
            && next.is_some_and(|next| !next.is_blank() && !is_cue(next))
            && let Some(speech) = self.speech.as_mut().filter(|speech| !speech.is_broken)
        {
            speech.last.clear();
            return self.rows.push(row.clone());
        } else if row.is_blank() {
            self.speech.take_if(|speech| !speech.is_broken);
            return self.is_in_action = false;
        }
        let speaker = || elements::cue(row.words()).map(|cue| name_key(&cue.name));
        if let Some(speech) = self.speech.as_mut().filter(|speech| speech.is_broken) {
            if row.asides.is_empty() && speaker().as_ref() == Some(&speech.speaker) {
                return (speech.is_broken, speech.indent) = (false, None);
            }
            self.speech = None;
        }
        let is_awaited = self.speech.as_ref().is_some_and(|speech| speech.last.is_empty());
        if let Some(text) = heading(row.words()) {
            self.begin_paragraph(Row { text, ..row.clone() });
        } else if !is_awaited && self.is_cue_here(row, next) {
            self.begin_paragraph(row.clone());
            self.speech = speaker().map(|speaker| OpenSpeech {
                speaker,
                last: String::new(),
                indent: None,
                is_in_brackets: false,
                is_broken: false,
            });
        } else if is_awaited || self.goes_on_speaking(row) {
            self.add_to_speech(row);
        } else if self.is_in_action && !row.words().starts_with(MARKS) {
            self.join(row);
        } else {
            self.begin_paragraph(row.clone());
            self.is_in_action = !row.words().starts_with(MARKS);
        }
    }

    fn is_cue_here(&self, row: &Row, next: Option<&Row>) -> bool {
        let Some(next) = next.filter(|next| !next.is_blank()) else { return false };
        let fits = match self.layout {
            // A selection often begins at the first letter of a cue, after its indentation.
            Layout::Indented => {
                is_indented_cue(row, next) || (self.rows.is_empty() && next.indent() > row.indent())
            }
            Layout::Spaced => self.speech.is_none() && !self.is_in_action,
            Layout::Flat => heading(next.words()).is_none(),
        };
        fits && is_cue(row)
    }

    fn goes_on_speaking(&self, row: &Row) -> bool {
        let (Some(speech), words) = (&self.speech, row.words()) else { return false };
        match self.layout {
            Layout::Indented => speech.indent.is_none_or(|indent| {
                (indent.saturating_sub(1)..=indent + DEEPEST_IN_A_SPEECH).contains(&row.indent())
            }),
            Layout::Spaced => true,
            Layout::Flat => {
                let is_narrow = width(words).max(width(&speech.last)) <= WIDEST_SPEECH;
                let is_transition = has_no_small_letters(words) && words.ends_with(':');
                let is_unfinished = !ends_a_sentence(&speech.last) || is_full(&speech.last, words);
                words.starts_with('(')
                    || words.starts_with(char::is_lowercase)
                    || speech.indent.is_none()
                    || (is_narrow && is_unfinished && !is_transition)
            }
        }
    }

    fn add_to_speech(&mut self, row: &Row) {
        let (Some(speech), words) = (&mut self.speech, row.words()) else { return };
        let opens = words.starts_with('(') && !words.contains(')');
        let is_direction =
            speech.is_in_brackets || opens || elements::parenthetical(words).is_some();
        let is_wrapped = speech.is_in_brackets
            || !(is_direction || speech.last.is_empty() || words.starts_with(MARKS));
        speech.is_in_brackets = (speech.is_in_brackets || opens) && !words.contains(')');
        speech.last = if is_direction { String::new() } else { words.to_owned() };
        if !is_direction {
            speech.indent.get_or_insert(row.indent());
        }
        if is_wrapped { self.join(row) } else { self.rows.push(row.clone()) }
    }

    fn begin_paragraph(&mut self, row: Row) {
        self.rows.extend([Row::default(), row]);
        (self.speech, self.is_in_action) = (None, false);
    }

    fn join(&mut self, row: &Row) {
        let Some(last) = self.rows.last_mut() else { return };
        last.text.truncate(last.text.trim_end().len());
        let is_hyphenated =
            last.text.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphabetic));
        let has_no_spaces = last.text.ends_with(|c| matches!(c, '\u{3000}'..='\u{9fff}'));
        if !is_hyphenated && !has_no_spaces {
            last.text.push(' ');
        }
        last.text.push_str(row.words());
        last.asides.extend(row.asides.iter().cloned());
    }
}
