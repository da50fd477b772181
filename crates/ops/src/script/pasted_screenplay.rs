//! Turns a pasted screenplay, which has each speaker's name above the speech, into rows of a script.

use greenroom_exchange::fountain::{self, Line, Screenplay, Source};
use greenroom_exchange::spelling::name_key;
use greenroom_model::text;

use super::markup::Markup;
use super::row_syntax::{self, ParsedRow, Relation};

/// Each pasted line is an edit of the whole scene, so a longer paste would stall the editor.
const MAX_LINES: usize = 500;
/// Rows cannot overlap, so dual dialogue becomes this note.
const DUAL: &str = "At the same time as the line above";

/// The rows that say what a screenplay says. Returns `None` for any other text, such as rows that
/// begin with a name and a colon. `names` are those of the scene's roles.
pub fn rows_of_screenplay(text: &str, names: &[String]) -> Result<Option<String>, String> {
    let screenplay = fountain::read(text, Source::Clipboard)
        .map_err(|error| format!("Nothing was pasted, since {error}."))?;
    if !is_screenplay(text, &screenplay, names) {
        return Ok(None);
    }
    let (mut lines, mut pending) = (Vec::<(String, Option<Relation>, Line)>::new(), Vec::new());
    for scene in screenplay.scenes {
        pending.extend(scene.heading.map(|heading| match heading.number {
            Some(number) => format!("{number} {}", heading.words),
            None => heading.words,
        }));
        pending.extend(scene.notes);
        for speech in scene.speeches {
            pending.extend(speech.is_dual.then(|| DUAL.to_owned()));
            let key = name_key(&speech.speaker);
            let speaker = names.iter().find(|own| name_key(own) == key).unwrap_or(&speech.speaker);
            for (position, mut line) in speech.lines.into_iter().enumerate() {
                line.notes.splice(..0, pending.drain(..));
                lines.push((speaker.clone(), (position > 0).then_some(Relation::FollowUp), line));
            }
        }
    }
    if lines.len() > MAX_LINES {
        return Err(format!(
            "Nothing was pasted, since that is more than {MAX_LINES} lines. Save it as a text \
             file, and choose File, Import a screenplay."
        ));
    }
    if let Some((.., last)) = lines.last_mut() {
        last.notes.append(&mut pending);
    }
    let rows = lines.iter().map(|(speaker, relation, line)| {
        let emotion = line.emotion.as_ref().map(|emotion| emotion.name().to_lowercase());
        let note = row_syntax::only_a_note(&line.notes.join("\n"));
        row_syntax::row_of(speaker, *relation, emotion, &note, &text::literal(&line.words))
    });
    Ok(Some(Vec::from_iter(rows).join("\n")))
}

/// Whether the speeches and headings outweigh what could be rows of a script. A row counts twice
/// if it is an option or a tag, or if its speaker is in the scene.
fn is_screenplay(text: &str, screenplay: &Screenplay, names: &[String]) -> bool {
    let weight = |row: &str| match (ParsedRow::parse(row, names), Markup::parse(row, names)) {
        (Some(line), _) if line.words.is_empty() => 0,
        (Some(line), _) => 1 + usize::from(names.iter().any(|name| name == line.speaker)),
        // A label looks like a section.
        (None, None | Some(Markup::Label(_))) => 0,
        (None, Some(_)) => 2,
    };
    let speeches = screenplay.speeches().count();
    let headings = screenplay.scenes.iter().filter(|scene| scene.heading.is_some()).count();
    let rows = text.lines().skip(screenplay.title_page_lines);
    speeches > 0 && speeches + headings >= rows.map(weight).sum()
}
