//! Makes a command that was waiting in a save follow the renames since.

use greenroom_director::Patch;
use greenroom_model::language::{Command, Question};
use greenroom_model::{FileKind, Kind};

/// The text with the present id in place of each former one. The project that gave the words their
/// meaning is gone, so a word counts as any kind of thing that had this id.
pub(crate) fn with_present_ids(mut text: &str, patch: &Patch) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
    let (mut result, mut before) = (String::new(), ["", ""]);
    while let Some(first) = text.chars().next() {
        let length = match first {
            '\'' | '"' => quoted_length(text, first),
            _ if is_in_word(first) => text.find(|c| !is_in_word(c)).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        let (token, rest) = text.split_at(length);
        if is_in_word(first) {
            result += present_word(token, before, patch).as_deref().unwrap_or(token);
            before = [before[1], token];
        } else {
            result += token;
        }
        text = rest;
    }
    result
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let closing = text[1..].find(|c| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    });
    closing.map_or(text.len(), |at| at + 2)
}

/// What a word has become, if it has changed. `before` are the two words before it.
fn present_word(word: &str, [call, quest]: [&str; 2], patch: &Patch) -> Option<String> {
    if [Command::SetStage.signature().name, Question::StageDone.signature().name].contains(&call)
        && word.parse::<u32>().is_ok()
    {
        return Some(patch.present_ids(FileKind::Quest, [quest, word])?[1].to_owned());
    }
    match word.split_once('.') {
        Some(ids) => [FileKind::Scene, FileKind::Map]
            .into_iter()
            .filter_map(|holder| Some(patch.present_ids(holder, ids.into())?.join(".")))
            .find(|present| present != word),
        None => {
            let mut ids = Kind::all().filter_map(|kind| patch.present_id(kind, word));
            ids.find(|present| *present != word).map(str::to_owned)
        }
    }
}
