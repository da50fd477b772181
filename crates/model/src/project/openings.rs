//! Names phases and options by their first words, where their ids would show those in Latin letters.

use std::collections::HashMap;

use crate::definitions::{Action, Scene};
use crate::ids;
use crate::text::{self, Piece};

/// The most characters in such a name.
const LENGTH: usize = 16;
/// The last letter of Unicode's blocks for the Latin alphabets of Europe.
const LAST_LATIN: char = '\u{24f}';

/// The first words of each phase and option whose id was made from words in another alphabet.
pub(super) fn of(scene: &Scene) -> HashMap<Box<str>, Box<str>> {
    let phases = scene.phases.iter().filter_map(|phase| {
        Some((phase.id.as_str(), phase.actions.iter().find_map(Action::speech)?.text))
    });
    let choices = scene.phases.iter().filter_map(|phase| phase.choice());
    let options = choices.flat_map(|choice| choice.options).map(|own| (own.id.as_str(), &own.text));
    let named = phases.chain(options);
    named.filter_map(|(id, text)| Some((id.into(), opening(id, text.as_str())?.into()))).collect()
}

fn opening(id: &str, text: &str) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let pieces = text::pieces(text);
    let words = String::from_iter(pieces.iter().map(|piece| match piece {
        Piece::Words(words) => *words,
        Piece::Variable(..) | Piece::Selection(_) | Piece::Count(_) | Piece::Malformed(..) => " ",
    }));
    let words = Vec::from_iter(words.split_whitespace()).join(" ");
    let words = words.trim_start_matches(|sign: char| !sign.is_alphanumeric());
    words.chars().next().filter(|first| *first > LAST_LATIN)?;
    let mut opening = String::from_iter(words.chars().take(LENGTH));
    let (made, start) = (ids::make(&opening, "", |_| false), id.split('_').next()?);
    if opening.len() < words.len() {
        opening = format!("{}…", opening.trim_end());
    }
    let first = made.split('_').next().filter(|first| !first.is_empty())?;
    (first.starts_with(start) || start.starts_with(first)).then_some(opening)
}
