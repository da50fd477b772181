//! Gathers rows of Fountain into scenes and speeches. Whatever is not spoken becomes a note.

use std::collections::HashMap;

use super::elements::{self, Cue};
use super::emphasis::plain;
use super::rows::{Aside, Row};
use super::{
    Heading, Line, MAX_LINES_IN_A_SCENE, MAX_SCENES, Omission, OverLimit, Scene, Screenplay,
    Source, Speech,
};
use crate::spelling::{emotion_called, name_key};

/// A title page may have any keys, but it must have one of these.
const TITLE_PAGE_KEYS: [&str; 10] = [
    "title",
    "credit",
    "author",
    "authors",
    "source",
    "draft date",
    "date",
    "contact",
    "copyright",
    "revision",
];
/// The label of a note that comes after the last line of its scene or speech.
const AFTERWARDS: &str = "Afterwards: ";

/// Goes through the rows from the top.
pub struct Reader {
    source: Source,
    pub screenplay: Screenplay,
    scene: Scene,
    lines_in_scene: usize,
    /// The notes that wait for the next line.
    pending: Vec<String>,
    /// Where in `pending` a section begins. It belongs to the next scene, if no line comes first.
    section: Option<usize>,
    /// The first spelling of each speaker, by its key.
    speakers: HashMap<String, String>,
}

/// A line of a speech while its rows are being read.
#[derive(Default)]
struct OpenLine {
    words: String,
    directions: Vec<String>,
    notes: Vec<String>,
    emphasised: Vec<String>,
    is_sung: bool,
}

impl OpenLine {
    fn finish(mut self) -> Line {
        let mut directions =
            Vec::from_iter(self.directions.iter().flat_map(|own| own.split(',')).map(str::trim));
        let named = directions.iter().position(|own| emotion_called(own).is_some());
        let emotion = named.and_then(|at| emotion_called(directions.remove(at)));
        directions.extend(self.is_sung.then_some("sung"));
        directions.retain(|own| !own.is_empty());
        let mut notes = Vec::from_iter((!directions.is_empty()).then(|| directions.join(", ")));
        notes.append(&mut self.notes);
        if !self.emphasised.is_empty() {
            notes.push(format!("Emphasis on “{}”", self.emphasised.join("”, “")));
        }
        Line { words: self.words.trim().to_owned(), emotion, notes }
    }
}

fn is_page_break(row: &str) -> bool {
    row.len() >= 3 && row.bytes().all(|byte| byte == b'=')
}

/// Whether `!` forces a row to be action. A speech may still begin with `!?` or `!!`.
fn is_forced_action(row: &str) -> bool {
    row.strip_prefix('!').is_some_and(|rest| rest.contains(char::is_alphanumeric))
}

/// Joins the rows of each parenthetical that goes on over several rows of a speech.
fn with_whole_parentheticals(mut rows: &[Row]) -> Vec<Row> {
    let mut joined = Vec::new();
    while let Some(first) = rows.split_off_first() {
        let mut row = first.clone();
        if elements::opens_a_parenthetical(first.words())
            && let Some(last) = rows.iter().position(|row| elements::has_a_bracket(row.words()))
        {
            let (inside, rest) = rows.split_at(last + 1);
            let text = Vec::from_iter([first].into_iter().chain(inside).map(Row::words)).join(" ");
            if elements::parenthetical(&text).is_some_and(|own| !elements::has_a_bracket(own)) {
                row.asides.extend(inside.iter().flat_map(|own| own.asides.clone()));
                (row.text, rows) = (text, rest);
            }
        }
        joined.push(row);
    }
    joined
}

impl Reader {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            screenplay: Screenplay::default(),
            scene: Scene::default(),
            lines_in_scene: 0,
            pending: Vec::new(),
            section: None,
            speakers: HashMap::new(),
        }
    }

    /// Takes the title page from the start of the rows, and keeps it as notes.
    pub fn take_title_page(&mut self, rows: &mut Vec<Row>) {
        let start = rows.iter().take_while(|row| row.words().is_empty()).count();
        let is_entry = |row: &&Row| !row.is_blank() && (row.indent() > 0 || row.text.contains(':'));
        let end = start + rows[start..].iter().take_while(is_entry).count();
        let key = |row: &Row| Some(row.words().split_once(':')?.0.to_lowercase());
        let is_known = |key: String| TITLE_PAGE_KEYS.contains(&&*key);
        let mut keys = rows[start..end].iter().map(key).peekable();
        if !keys.peek().is_some_and(Option::is_some) || !keys.flatten().any(is_known) {
            return;
        }
        self.screenplay.title_page_lines = rows[end - 1].line;
        let (mut entries, mut asides) = (Vec::<String>::new(), Vec::new());
        for row in rows.drain(..end) {
            asides.extend(self.notes_of(&row));
            let text = plain(row.words()).text;
            match entries.last_mut().filter(|_| row.indent() > 1) {
                Some(entry) => entry.extend([" ", &text]),
                None => entries.extend((!text.is_empty()).then_some(text)),
            }
        }
        let mut values = entries.iter().filter_map(|entry| entry.split_once(':'));
        let title = values.find(|(key, _)| key.eq_ignore_ascii_case("title"));
        self.screenplay.title =
            title.map(|(_, title)| title.trim().to_owned()).filter(|title| !title.is_empty());
        self.pending.extend(entries.into_iter().chain(asides));
    }

    pub fn read(mut self, rows: &[Row]) -> Result<Screenplay, OverLimit> {
        let (mut at, mut is_after_blank) = (0, true);
        while let Some(row) = rows.get(at) {
            at += 1;
            let words = row.words();
            if words.is_empty() {
                is_after_blank |= row.is_blank();
                self.keep_asides(row);
                continue;
            }
            let next = rows[at..].iter().find(|next| !next.is_only_asides());
            let next = next.map_or("", Row::words);
            // A heading in capitals needs no blank line after it.
            let is_set_off = next.is_empty() || elements::has_no_small_letters(words);
            let may_be_heading =
                elements::is_forced_heading(words) || (is_after_blank && is_set_off);
            let has_speech = !next.is_empty() && !is_forced_action(next);
            let is_cue = |cue: &Cue| has_speech && (is_after_blank || cue.is_forced);
            if let Some(heading) = elements::heading(words).filter(|_| may_be_heading) {
                self.begin_scene(heading, row.line)?;
                self.keep_asides(row);
                is_after_blank = true;
            } else if let Some(cue) = elements::cue(words).filter(is_cue) {
                let is_spoken = |row: &&Row| {
                    (!row.is_blank() || row.is_kept_blank()) && !is_forced_action(row.words())
                };
                let length = rows[at..].iter().take_while(is_spoken).count();
                self.add_speech(cue, row, &rows[at..at + length])?;
                (at, is_after_blank) = (at + length, false);
            } else {
                self.add_note(row);
                is_after_blank = words.starts_with(['#', '=']);
            }
        }
        self.section = None;
        self.end_scene();
        self.screenplay.left_out.sort_by_key(|(line, _)| *line);
        Ok(self.screenplay)
    }

    fn notes_of(&mut self, row: &Row) -> Vec<String> {
        let notes = row.asides.iter().filter_map(|aside| match aside {
            Aside::Note(note) => Some(note.clone()),
            Aside::Boneyard { text, .. } if self.source == Source::Clipboard => {
                Some(format!("Boneyard: {text}"))
            }
            Aside::Boneyard { line, .. } => {
                self.screenplay.left_out.push((*line, Omission::Boneyard));
                None
            }
        });
        notes.filter(|note| !note.is_empty()).collect()
    }

    fn keep_asides(&mut self, row: &Row) {
        let notes = self.notes_of(row);
        self.pending.extend(notes);
    }

    /// Keeps action, a transition, centred text, a lyric, a section or a synopsis.
    fn add_note(&mut self, row: &Row) {
        let words = row.words();
        let bare = if is_page_break(words) {
            self.screenplay.left_out.push((row.line, Omission::PageMark));
            ""
        } else if words.starts_with('#') {
            self.section.get_or_insert(self.pending.len());
            words.trim_start_matches('#')
        } else if let Some(rest) = words.strip_prefix('>') {
            rest.strip_suffix('<').unwrap_or(rest)
        } else {
            words.strip_prefix(['!', '=', '~', '@']).unwrap_or(words)
        };
        self.pending.extend(Some(plain(bare.trim()).text).filter(|text| !text.is_empty()));
        self.keep_asides(row);
    }

    fn begin_scene(&mut self, heading: Heading, line: usize) -> Result<(), OverLimit> {
        // Notes that come before the first heading wait for its scene.
        if self.scene.heading.is_some() || !self.scene.speeches.is_empty() {
            self.end_scene();
        }
        if self.screenplay.scenes.len() >= MAX_SCENES {
            let cause = format!("a screenplay may have at most {MAX_SCENES} scenes; split it");
            return Err(OverLimit { line, cause });
        }
        (self.scene.heading, self.section) = (Some(heading), None);
        Ok(())
    }

    fn end_scene(&mut self) {
        let ahead = self.pending.split_off(self.section.unwrap_or(self.pending.len()));
        let mut notes = std::mem::replace(&mut self.pending, ahead);
        let mut scene = std::mem::take(&mut self.scene);
        match scene.speeches.last_mut().and_then(|speech| speech.lines.last_mut()) {
            Some(last) if !notes.is_empty() => {
                last.notes.push(format!("{AFTERWARDS}{}", notes.join("\n")))
            }
            _ => scene.notes.append(&mut notes),
        }
        self.screenplay.scenes.push(scene);
        self.lines_in_scene = 0;
    }

    fn add_speech(&mut self, cue: Cue, cue_row: &Row, rows: &[Row]) -> Result<(), OverLimit> {
        let notes = self.notes_of(cue_row);
        let first = OpenLine { directions: cue.extensions, notes, ..OpenLine::default() };
        let mut open = self.lines_of(first, &with_whole_parentheticals(rows));
        // Directions with no words after them belong to the line before, if there is one.
        let silent = open.pop_if(|last| last.words.trim().is_empty()).map(|last| {
            let notes = last.directions.into_iter().chain(last.notes);
            Vec::from_iter(notes).join(", ")
        });
        let silent = silent.filter(|notes| !notes.is_empty());
        let mut lines = Vec::from_iter(open.into_iter().map(OpenLine::finish));
        let Some(last) = lines.last_mut() else {
            let directions = silent.map(|notes| format!(" ({notes})")).unwrap_or_default();
            self.pending.push(cue.name + &directions);
            return Ok(());
        };
        last.notes.extend(silent.map(|notes| format!("{AFTERWARDS}{notes}")));
        self.lines_in_scene += lines.len();
        if self.lines_in_scene > MAX_LINES_IN_A_SCENE {
            let cause = format!(
                "a scene may have at most {MAX_LINES_IN_A_SCENE} spoken lines; add a scene heading"
            );
            return Err(OverLimit { line: cue_row.line, cause });
        }
        let is_first = self.scene.speeches.is_empty();
        let notes = if is_first { &mut self.scene.notes } else { &mut lines[0].notes };
        notes.splice(..0, self.pending.drain(..));
        self.section = None;
        let spelling = || match cue.is_forced {
            true => cue.name.clone(),
            false => elements::with_ordinary_capitals(&cue.name),
        };
        let speaker = self.speakers.entry(name_key(&cue.name)).or_insert_with(spelling).clone();
        self.scene.speeches.push(Speech { speaker, is_dual: cue.is_dual && !is_first, lines });
        Ok(())
    }

    /// Only the last of the lines may lack words.
    fn lines_of(&mut self, mut line: OpenLine, rows: &[Row]) -> Vec<OpenLine> {
        let mut lines = Vec::new();
        for row in rows {
            let words = row.words();
            let (is_sung, has_words) = (words.starts_with('~'), !line.words.is_empty());
            let mut text = plain(words[usize::from(is_sung)..].trim_start());
            if is_page_break(words) || words == "(MORE)" {
                self.screenplay.left_out.push((row.line, Omission::PageMark));
            } else if let Some((_, note)) = words
                .split_once(' ')
                .filter(|(mark, _)| *mark == "=" || mark.bytes().all(|byte| byte == b'#'))
            {
                line.notes.push(note.to_owned());
            } else if let Some(direction) = elements::parenthetical(&text.text).filter(|_| !is_sung)
            {
                lines.extend(has_words.then(|| std::mem::take(&mut line)));
                line.directions
                    .extend((!elements::is_continued(direction)).then(|| direction.to_owned()));
            } else if text.text.trim().is_empty() {
                line.words.extend((has_words && row.is_kept_blank()).then_some('\n'));
            } else {
                lines.extend(
                    (has_words && is_sung != line.is_sung).then(|| std::mem::take(&mut line)),
                );
                line.words.extend((!line.words.is_empty()).then_some('\n'));
                line.words.push_str(&text.text);
                line.emphasised.append(&mut text.emphasised);
                line.is_sung = is_sung;
            }
            line.notes.append(&mut self.notes_of(row));
        }
        lines.push(line);
        lines
    }
}
