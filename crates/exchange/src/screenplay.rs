//! The recording script: one page of HTML that prints well and loads nothing.

mod cues;

use std::fmt::{self, Write};

use greenroom_model::definitions::{Translated, TranslationStatus};
use greenroom_model::localizable::{LocalizableKind, LocalizableText, TextTotals};
use greenroom_model::text::{self, Wording};
use greenroom_model::{FileKind, FilePath, Localization, Project, did_you_mean};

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
    translation: Option<Localization<'a>>,
    /// Every spoken line and every option. Those that are not to be recorded serve as cues.
    localizable_texts: Vec<LocalizableText>,
}

pub fn export(project: &Project, part: ScriptFilter<'_>) -> Result<String, ExportError> {
    let part = ScriptFilter { language: lines::dubbed_into(project, part.language)?, ..part };
    let translation = part.language.map(|code| project.localization(code));
    let mut localizable_texts = lines::texts_if_readable(project, FileKind::with_lines())?;
    localizable_texts.retain(|own| {
        (own.is_spoken() || own.is_option()) && part.file.is_none_or(|file| own.item.file == *file)
    });
    let script = RecordingScript { project, part, translation, localizable_texts };
    if let Some(id) = part.speaker.filter(|_| script.wanted().next().is_none()) {
        let known =
            script.localizable_texts.iter().filter_map(|own| Some(&own.speaker.as_ref()?.id));
        return Err(ExportError::NoSpeaker(id.to_owned(), did_you_mean(id, known)));
    }
    Ok(script.to_string())
}

/// Text that is escaped for HTML when it is displayed.
pub struct Escaped<'a>(pub &'a str);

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
    fn is_wanted(&self, localizable: &LocalizableText, character: Option<&str>) -> bool {
        let (Some(id), speaker) = (self.part.speaker, &localizable.speaker) else { return true };
        speaker.as_ref().is_some_and(|speaker| {
            speaker.has_id(id)
                || (localizable.kind == LocalizableKind::Bark && Some(&*speaker.id) == character)
        })
    }

    fn wanted(&self) -> impl Iterator<Item = (usize, &LocalizableText)> {
        let mut speakers = self.localizable_texts.iter().filter_map(|own| own.speaker.as_ref());
        let actor = speakers.find(|speaker| Some(&*speaker.id) == self.part.speaker);
        let character = actor.and_then(|actor| actor.character.as_deref());
        self.localizable_texts
            .iter()
            .enumerate()
            .filter(move |(_, own)| own.is_spoken() && self.is_wanted(own, character))
    }

    fn words<'a>(&'a self, localizable: &'a LocalizableText) -> &'a str {
        self.translated(localizable).map_or(localizable.text.as_str(), |row| &row.text)
    }

    fn translated(&self, localizable: &LocalizableText) -> Option<&Translated> {
        Some(self.translation.as_ref()?.get(&localizable.id)?.0)
    }

    /// The line or the option that this one answers, unless the script already shows it just above.
    fn cue(&self, position: usize, above: Option<usize>) -> Option<&LocalizableText> {
        let texts = &self.localizable_texts;
        let cue = cues::answered_by(self.project, texts, position)?;
        let is_variant = |own: &LocalizableText| own.kind == LocalizableKind::Variant;
        let is_shown = above
            .is_some_and(|above| above >= cue && texts[cue..=above].iter().skip(1).all(is_variant));
        (!is_shown).then(|| &texts[cue])
    }

    /// Writes a line's words. A plural or a selection is written out once for each wording.
    fn wordings(&self, f: &mut fmt::Formatter<'_>, line: &LocalizableText) -> fmt::Result {
        let Some(wordings) = text::wordings(self.words(line)) else {
            return write!(f, "<p class=words>{}</p>", Escaped(self.words(line)));
        };
        for Wording { cases, text, .. } in wordings {
            if !cases.is_empty() {
                let cases =
                    Vec::from_iter(cases.iter().map(|(name, key)| format!("{name}: {key}")));
                write!(f, "<p class=case>{}</p>", Escaped(&cases.join(", ")))?;
            }
            write!(f, "<p class=words>{}</p>", Escaped(&text))?;
        }
        Ok(())
    }

    fn line(
        &self,
        f: &mut fmt::Formatter<'_>,
        number: usize,
        line: &LocalizableText,
    ) -> fmt::Result {
        let manner = line.emotion.stage_direction().map(|manner| format!(" <i>({manner})</i>"));
        write!(f, "<td class=number>{number}<td><b>{}</b>", Escaped(speaker(line)))?;
        f.write_str(&manner.unwrap_or_default())?;
        self.wordings(f, line)?;
        let status = TranslationStatus::of(self.translated(line), line);
        let caveat = self.part.language.and(match status {
            TranslationStatus::Missing => Some("Not translated yet."),
            TranslationStatus::Stale => Some("The original has changed since this was translated."),
            TranslationStatus::Current => None,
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

fn speaker(localizable: &LocalizableText) -> &str {
    localizable.speaker.as_ref().map_or("Narrator", |speaker| &speaker.name)
}

impl fmt::Display for RecordingScript<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (manifest, mut totals) = (self.project.manifest(), TextTotals::default());
        self.wanted().for_each(|(_, line)| totals += line.totals(self.project));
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
        let TextTotals { lines, words, length } = totals;
        writeln!(f, "<p>Lines: {lines}. Words: {words}. Length: {}.</p>", length.ticks())?;
        let mut above: Option<usize> = None;
        for (number, (position, line)) in self.wanted().enumerate() {
            if above.is_none_or(|above| self.localizable_texts[above].item.file != line.item.file) {
                let name = self.project.file(&line.item.file).map(|file| file.name());
                let end = if above.is_some() { "</table>\n" } else { "" };
                writeln!(f, "{end}<h2>{}</h2>\n<table>", Escaped(&name.unwrap_or_default()))?;
            }
            f.write_str("<tbody>")?;
            if let Some(cue) = self.cue(position, above.replace(position)) {
                let who = if cue.is_spoken() { speaker(cue) } else { "The player picks" };
                let words = text::longest_wording(self.words(cue));
                let [who, words] = [who, &*words].map(Escaped);
                write!(f, "<tr class=cue><td>Cue<td colspan=2>{who}: {words}")?;
            }
            f.write_str("<tr>")?;
            self.line(f, number + 1, line)?;
            writeln!(f, "</tbody>")?;
        }
        f.write_str(if above.is_some() { "</table>\n" } else { "" })
    }
}
