//! The recording script: one page of HTML that prints well and loads nothing.

use std::fmt::{self, Write};

use greenroom_model::definitions::{Freshness, Translation};
use greenroom_model::passage::{Passage, PassageKind, Tally};
use greenroom_model::{FilePath, Project, did_you_mean};

use crate::lines::{self, LinesError};

const STYLE: &str = include_str!("screenplay.css");

/// The part of a project that goes into the script. The default is every line, in the original
/// language.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScriptFilter<'a> {
    pub file: Option<&'a FilePath>,
    /// The id of an actor, a role or a character.
    pub speaker: Option<&'a str>,
    pub language: Option<&'a str>,
}

/// Why the recording script could not be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Lines(#[from] LinesError),
    #[error("no actor, role or character `{0}` has lines here{1}")]
    NoSpeaker(String, String),
}

struct RecordingScript<'a> {
    project: &'a Project,
    part: ScriptFilter<'a>,
    translation: Option<&'a Translation>,
    /// Every spoken line. The lines of other speakers serve as cues.
    passages: Vec<Passage>,
}

pub fn export(project: &Project, part: ScriptFilter<'_>) -> Result<String, ExportError> {
    let part = ScriptFilter { language: lines::dubbed_into(project, part.language)?, ..part };
    let translation = part.language.map(|code| lines::translation(project, code)).transpose()?;
    let mut passages = lines::all_passages(project)?;
    passages.retain(|own| own.is_spoken() && part.file.is_none_or(|file| own.item.file == *file));
    let script = RecordingScript { project, part, translation: translation.flatten(), passages };
    if let Some(id) = part.speaker.filter(|_| script.wanted().next().is_none()) {
        let known = script.passages.iter().filter_map(|own| Some(&own.speaker.as_ref()?.id));
        return Err(ExportError::NoSpeaker(id.to_owned(), did_you_mean(id, known)));
    }
    Ok(script.to_string())
}

/// Text that is escaped for HTML when it is displayed.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ if c.is_control() && c != '\n' => f.write_char(' '),
            _ => f.write_char(c),
        })
    }
}

impl RecordingScript<'_> {
    /// An actor also says the barks of its character.
    fn is_wanted(&self, passage: &Passage, character: Option<&str>) -> bool {
        let (Some(id), speaker) = (self.part.speaker, &passage.speaker) else { return true };
        speaker.as_ref().is_some_and(|speaker| {
            speaker.answers_to(id)
                || (passage.kind == PassageKind::Bark && Some(&*speaker.id) == character)
        })
    }

    fn wanted(&self) -> impl Iterator<Item = (usize, &Passage)> {
        let mut speakers = self.passages.iter().filter_map(|own| own.speaker.as_ref());
        let actor = speakers.find(|speaker| Some(&*speaker.id) == self.part.speaker);
        let character = actor.and_then(|actor| actor.character.as_deref());
        self.passages.iter().enumerate().filter(move |(_, own)| self.is_wanted(own, character))
    }

    fn words<'a>(&'a self, passage: &'a Passage) -> &'a str {
        self.translation.and_then(|own| own.text(&passage.id)).unwrap_or(passage.text.as_str())
    }

    /// The line that this one answers, unless the script already shows it just above.
    fn cue(&self, position: usize, above: Option<usize>) -> Option<&Passage> {
        let line = &self.passages[position];
        let is_said_anyway = |own: &Passage| own.kind != PassageKind::Variant;
        let cue = self.passages[..position].iter().rposition(is_said_anyway)?;
        let is_an_answer = matches!(line.kind, PassageKind::Line | PassageKind::Subtitle)
            && self.passages[cue].item.file == line.item.file;
        (is_an_answer && above < Some(cue)).then(|| &self.passages[cue])
    }

    fn line(&self, f: &mut fmt::Formatter<'_>, number: usize, line: &Passage) -> fmt::Result {
        let manner = line.emotion.manner().map(|manner| format!(" <i>({manner})</i>"));
        write!(f, "<td class=number>{number}<td><b>{}</b>", Escaped(speaker(line)))?;
        write!(
            f,
            "{}<p class=words>{}</p>",
            manner.unwrap_or_default(),
            Escaped(self.words(line))
        )?;
        let freshness = self.translation.map_or(Freshness::Missing, |own| own.freshness(line));
        let caveat = self.part.language.and(match freshness {
            Freshness::Missing => Some("Not translated yet."),
            Freshness::Stale => Some("The original has changed since this was translated."),
            Freshness::Current => None,
        });
        for note in line.note.as_ref().map(|note| note.as_str()).into_iter().chain(caveat) {
            write!(f, "<p class=note>{}</p>", Escaped(note))?;
        }
        let folder = self.part.language.map(|code| format!("{code}/")).unwrap_or_default();
        let file = format!("{folder}{}", line.file_name());
        write!(
            f,
            "<td class=aside><code>{}</code><p>{}</p>",
            Escaped(&file),
            Escaped(&line.context)
        )
    }
}

fn speaker(passage: &Passage) -> &str {
    passage.speaker.as_ref().map_or("Narrator", |speaker| &speaker.name)
}

impl fmt::Display for RecordingScript<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (manifest, mut tally) = (self.project.manifest(), Tally::default());
        self.wanted().for_each(|(_, line)| tally += line.tally(self.project));
        let whose = self.wanted().next().filter(|_| self.part.speaker.is_some());
        let whose = whose.map(|(_, line)| format!(": {}", speaker(line))).unwrap_or_default();
        let title = format!("{}{whose}", manifest.map_or("", |own| &own.name));
        let language =
            self.part.language.or(manifest.map(|own| &*own.language)).unwrap_or_default();
        writeln!(
            f,
            "<!doctype html>\n<html lang=\"{}\">\n<meta charset=utf-8>",
            Escaped(language)
        )?;
        writeln!(f, "<title>{0}</title>\n<style>\n{STYLE}</style>\n<h1>{0}</h1>", Escaped(&title))?;
        let Tally { lines, words, length } = tally;
        writeln!(f, "<p>Lines: {lines}. Words: {words}. Length: {}.</p>", length.ticks())?;
        let mut above: Option<usize> = None;
        for (number, (position, line)) in self.wanted().enumerate() {
            if above.is_none_or(|above| self.passages[above].item.file != line.item.file) {
                let name = self.project.file(&line.item.file).map(|file| file.name());
                let end = if above.is_some() { "</table>\n" } else { "" };
                writeln!(f, "{end}<h2>{}</h2>\n<table>", Escaped(&name.unwrap_or_default()))?;
            }
            f.write_str("<tbody>")?;
            if let Some(cue) = self.cue(position, above.replace(position)) {
                let [who, words] = [speaker(cue), self.words(cue)].map(Escaped);
                write!(f, "<tr class=cue><td>Cue<td colspan=2>{who}: {words}")?;
            }
            f.write_str("<tr>")?;
            self.line(f, number + 1, line)?;
            writeln!(f, "</tbody>")?;
        }
        f.write_str(if above.is_some() { "</table>\n" } else { "" })
    }
}
