//! Reads a screenplay in Fountain 1.1, or as it is copied from a printed page.
//!
//! `rows` takes the notes and the boneyard out of the text. `printed` rewrites a printed page as
//! Fountain. `reader` then gathers the rows into scenes, and `import` makes files of those. Each
//! step takes time in proportion to the text, and none recurses.
//!
//! The published Fountain crates give no line numbers, and drop what they do not print.

mod elements;
mod emphasis;
mod import;
mod printed;
mod reader;
mod rows;

use greenroom_model::document::{Encoding, Value};
use greenroom_model::text::with_plain_breaks;

pub use import::import;

/// The extensions of files that are always Fountain.
const EXTENSIONS: &[&str] = &["fountain", "spmd"];
/// The script of a feature film has about 200 KB.
const MAX_MEGABYTES: usize = 8;
const MAX_SCENES: usize = 5_000;
const MAX_LINES_IN_A_SCENE: usize = 10_000;

/// Where a text came from, which decides how it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    FountainFile,
    /// A file that may be Fountain, or may be laid out as a printed page.
    TextFile,
    /// A text that is read like a text file. A paste has no report, so its boneyard becomes a note.
    Clipboard,
}

/// A screenplay that has been read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Screenplay {
    pub title: Option<String>,
    /// How many lines of the text the title page takes.
    pub title_page_lines: usize,
    pub scenes: Vec<Scene>,
    /// What is in no line and no note, each with its line in the text.
    pub left_out: Vec<(usize, Omission)>,
}

/// Something that the reader left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Boneyard,
    /// A page break, a page number, `(MORE)` or `CONTINUED`.
    PageMark,
}

/// What stands between one scene heading and the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// `None` for what is said before the first heading.
    pub heading: Option<Heading>,
    /// The title page, sections, synopses and action that come before the first speech.
    pub notes: Vec<String>,
    pub speeches: Vec<Speech>,
}

/// A scene heading, such as `INT. INN - NIGHT #12#`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub words: String,
    pub number: Option<String>,
}

/// What a speaker says under one character cue.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    /// One person has the same spelling throughout the screenplay.
    pub speaker: String,
    /// The speech is said at the same time as the one before it.
    pub is_dual: bool,
    /// A parenthetical begins a new line. There is at least one line.
    pub lines: Vec<Line>,
}

/// The words of a speech up to its next parenthetical.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// The words as plain text, in which braces have no meaning.
    pub words: String,
    pub emotion: Option<Value>,
    /// The action that leads up to the line, and then the line's own directions and notes.
    pub notes: Vec<String>,
}

/// A limit that a text goes over, and the line at which it does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct OverLimit {
    pub line: usize,
    cause: String,
}

/// Reads a screenplay. Any text within the limits can be read, since whatever is not something
/// else is action.
pub fn read(text: &str, source: Source) -> Result<Screenplay, OverLimit> {
    if text.len() > MAX_MEGABYTES << 20 {
        let cause = format!("a screenplay may have at most {MAX_MEGABYTES} MB; split it");
        return Err(OverLimit { line: 1, cause });
    }
    let mut rows = rows::split(&with_plain_breaks(text.trim_start_matches('\u{feff}')));
    let mut reader = reader::Reader::new(source);
    reader.take_title_page(&mut rows);
    if source != Source::FountainFile {
        rows = printed::as_fountain(rows, &mut reader.screenplay.left_out);
    }
    reader.read(&rows)
}

/// Whether a text file is a screenplay, and not a table or a note. It must have a heading or two
/// speeches.
pub fn is_screenplay(bytes: &[u8]) -> bool {
    // A screenplay in an older encoding is still a screenplay, and its import says what to do.
    let lossy = |_| String::from_utf8_lossy(bytes).into_owned();
    let text = Encoding::decode(bytes).map_or_else(lossy, |(text, _)| text);
    let mut cells = text.lines().take(3).flat_map(|row| row.split([',', ';', '\t', '|']));
    let is_table = cells.any(|cell| cell.trim_matches('"').eq_ignore_ascii_case("id"));
    let has_enough = |own: Screenplay| {
        own.speeches().count() > 1 || own.scenes.iter().any(|scene| scene.heading.is_some())
    };
    !is_table && read(&text, Source::TextFile).is_ok_and(has_enough)
}

impl Screenplay {
    pub fn speeches(&self) -> impl Iterator<Item = &Speech> {
        self.scenes.iter().flat_map(|scene| &scene.speeches)
    }
}
