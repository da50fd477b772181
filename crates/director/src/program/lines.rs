//! A dialogue's lines, in one language and with their lengths.

use std::ops::Range;
use std::sync::Arc;

use greenroom_model::definitions::{self, Emotion};
use greenroom_model::ids::AudioPath;
use greenroom_model::localizable::name_id;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Localization, Symbol};

use super::{Condition, Linker, TextPart};
use crate::Comment;
use crate::stage::Extra;

/// The translation that is being linked.
#[derive(Clone, Copy)]
pub(super) struct Language<'a> {
    pub localization: &'a Localization<'a>,
    pub dub_folders: &'a [&'a str],
}

impl Language<'_> {
    /// The translation of a thing's name.
    pub fn name(self, of: &Symbol) -> Option<Arc<str>> {
        self.localization.get(&name_id(of)).map(|(row, _)| row.text.as_str().into())
    }
}

/// A line or a subtitle, in the language that is played.
pub(super) struct LocalizedLine {
    pub words: Vec<TextPart>,
    /// The length and the path of the voice file.
    pub recording: Option<(Seconds, Arc<str>)>,
}

/// A linked line of dialogue.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub id: Arc<str>,
    /// The id in translation sheets, if that is not `file.line`.
    pub key: Option<Arc<str>>,
    pub extra: Extra,
    pub when: Option<Condition>,
    pub words: Vec<TextPart>,
    /// The length, or `None` if it depends on text that is known only when the line is said.
    pub length: Option<Ticks>,
    pub audio: Option<Arc<str>>,
    pub emotion: Emotion,
    /// The group of variants with which this one is drawn at random.
    pub random_group: Option<Arc<str>>,
    /// The position after the last of the lines that follow from this one.
    pub end: usize,
}

/// A dialogue's lines in one list: each variant, and then the dialogue's own line. Each line is
/// followed by its `then` lines.
#[derive(Clone, Debug)]
pub(crate) struct Speech {
    pub lines: Vec<Line>,
}

impl Line {
    /// Links a line without its follow-ups. `emotion` is for a line that gives none.
    pub(super) fn link(
        line: &definitions::Line,
        emotion: Emotion,
        linker: &Linker<'_>,
        language: Option<Language<'_>>,
    ) -> Self {
        let LocalizedLine { words, recording } =
            linker.localize(line.id.as_str(), &line.key, line.text.as_str(), &line.audio, language);
        let recorded = recording.as_ref().map(|(length, _)| *length);
        Self {
            id: line.id.as_str().into(),
            key: line.key.as_deref().map(Arc::from),
            extra: Extra::from(&line.extra),
            when: linker.optional_condition(&line.when, line.id.as_str()),
            words,
            length: line.seconds.or(recorded).map(Seconds::ticks),
            audio: recording.map(|(_, path)| path),
            emotion: line.emotion.unwrap_or(emotion),
            random_group: line.random_group.as_deref().map(Arc::from),
            end: 0,
        }
    }
}

impl Speech {
    pub(super) fn link<'a>(
        variants: impl Iterator<Item = &'a definitions::Line>,
        emotion: Emotion,
        linker: &Linker<'_>,
        language: Option<Language<'_>>,
    ) -> Self {
        let mut speech = Self { lines: Vec::new() };
        variants.for_each(|line| speech.push(line, emotion, linker, language));
        speech
    }

    /// Finds the next line to say, and moves the start of `rest` to it. A line that is not
    /// permitted is skipped, with its `then` lines.
    pub fn next_line(
        &self,
        rest: &mut Range<usize>,
        mut permits: impl FnMut(&Line) -> bool,
    ) -> Option<&Line> {
        while let Some(line) = self.lines[rest.clone()].first() {
            if permits(line) {
                return Some(line);
            }
            rest.start = line.end;
        }
        None
    }

    fn push(
        &mut self,
        line: &definitions::Line,
        emotion: Emotion,
        linker: &Linker<'_>,
        language: Option<Language<'_>>,
    ) {
        let position = self.lines.len();
        let emotion = self.lines.push_mut(Line::link(line, emotion, linker, language)).emotion;
        line.then.iter().for_each(|next| self.push(next, emotion, linker, language));
        self.lines[position].end = self.lines.len();
    }

    /// The lines of each variant, in the order in which they are tried.
    pub fn variants(&self) -> impl Iterator<Item = Range<usize>> {
        let from = |start: usize| self.lines.get(start).map(|line| start..line.end);
        std::iter::successors(from(0), move |previous| from(previous.end))
    }
}

/// The barks of the character whose file is being linked.
pub(super) fn barks(linker: &Linker<'_>, language: Option<Language<'_>>) -> Vec<(Comment, Speech)> {
    let character = linker.file.and_then(|file| file.valid_definition::<definitions::Character>());
    let written = character.into_iter().flat_map(|character| &character.barks);
    written
        .filter_map(|(key, lines)| {
            Some((
                Comment::keyed(key.as_str())?,
                Speech::link(lines.iter(), Emotion::Neutral, linker, language),
            ))
        })
        .collect()
}

impl Linker<'_> {
    pub(super) fn localize(
        &self,
        id: &str,
        key: &Option<String>,
        text: &str,
        audio: &Option<AudioPath>,
        language: Option<Language<'_>>,
    ) -> LocalizedLine {
        let translated = language.and_then(|language| {
            let own_id = || format!("{}.{id}", self.file.map_or("", |file| file.id()));
            language.localization.get(&key.clone().unwrap_or_else(own_id))
        });
        let recording = audio.as_ref().and_then(|path| {
            let (path, length) = match language {
                Some(Language { localization, dub_folders }) => {
                    localization.recording(path.as_str(), dub_folders, translated.is_some())?
                }
                None => self.scope.project().recording(path.as_str(), None)?,
            };
            Some((length, path.into()))
        });
        // A line that has no translation keeps the plural rules of the language that it is written in.
        let written_in = self.scope.project().manifest().map_or("", |manifest| &manifest.language);
        let (text, code) = translated.map_or((text, written_in), |(row, code)| (&row.text, code));
        LocalizedLine {
            words: TextPart::link(text, code, &self.program.names.variables),
            recording,
        }
    }

    pub(super) fn audio_length(&self, path: &str) -> Option<Seconds> {
        Some(self.scope.project().recording(path, None)?.1)
    }
}
