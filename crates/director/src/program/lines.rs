//! A dialogue's lines, in one language and with their lengths.

use std::ops::Range;
use std::sync::Arc;

use greenroom_model::definitions::{self, Emotion, Translation};
use greenroom_model::ids::AudioPath;
use greenroom_model::text::{self, Piece};
use greenroom_model::units::{Seconds, Ticks};

use super::{Condition, Linker};
use crate::Comment;
use crate::handles::VariableIx;

/// The translation that is being linked.
#[derive(Clone, Copy)]
pub(super) struct Language<'a> {
    pub code: &'a str,
    pub sheet: &'a Arc<Translation>,
}

/// A piece of a line: literal text, or a variable to fill in.
#[derive(Clone, Debug)]
pub(crate) enum TextPart {
    Text(Box<str>),
    Variable(VariableIx),
}

impl TextPart {
    pub fn join(words: &[Self], value: impl Fn(VariableIx) -> String) -> Arc<str> {
        let part = |words: &Self| match words {
            Self::Text(text) => text.to_string(),
            Self::Variable(variable) => value(*variable),
        };
        words.iter().map(part).collect::<String>().into()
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
    pub when: Option<Condition>,
    pub words: Vec<TextPart>,
    /// The length, or `None` if it depends on text that is known only when the line is said.
    pub length: Option<Ticks>,
    pub audio: Option<Arc<str>>,
    pub emotion: Emotion,
    /// The position after the last of the lines that follow from this one.
    pub end: usize,
}

/// A dialogue's lines in one list: each variant, and then the dialogue's own line. Each line is
/// followed by its `then` lines.
#[derive(Clone, Debug)]
pub(crate) struct Speech {
    pub lines: Vec<Line>,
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
        let LocalizedLine { words, recording } =
            linker.localize(line.id.as_str(), &line.key, line.text.as_str(), &line.audio, language);
        let (position, emotion) = (self.lines.len(), line.emotion.unwrap_or(emotion));
        self.lines.push(Line {
            id: line.id.as_str().into(),
            when: linker.optional_condition(&line.when, line.id.as_str()),
            words,
            length: line
                .seconds
                .or(recording.as_ref().map(|(length, _)| *length))
                .map(Seconds::ticks),
            audio: recording.map(|(_, path)| path),
            emotion,
            end: 0,
        });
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

fn words(text: &str, linker: &Linker<'_>) -> Vec<TextPart> {
    let link = |piece| match piece {
        Piece::Words(words) => TextPart::Text(words.into()),
        Piece::Variable(name, _) => match linker.program.names.variables.find(name) {
            Some(variable) => TextPart::Variable(variable),
            None => TextPart::Text(format!("{{{name}}}").into()),
        },
    };
    text::pieces(text).into_iter().map(link).collect()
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
            language.sheet.text(&key.clone().unwrap_or_else(own_id))
        });
        let recording = audio.as_ref().and_then(|path| {
            let recording = |code| self.scope.project().recording(path.as_str(), code);
            let dubbed = language.and_then(|language| recording(Some(language.code)));
            let (path, length) =
                dubbed.or_else(|| recording(None).filter(|_| translated.is_none()))?;
            Some((length, path.into()))
        });
        LocalizedLine { words: words(translated.unwrap_or(text), self), recording }
    }

    pub(super) fn audio_length(&self, path: &str) -> Option<Seconds> {
        Some(self.scope.project().recording(path, None)?.1)
    }
}
