//! Removes the speaker's name from the start of a text, where Yarn Spinner's sheets have it.

use std::collections::{BTreeMap, HashMap, HashSet};

use greenroom_model::localizable::{LocalizableText, name_id};
use greenroom_model::text::counted;
use greenroom_model::{Kind, Localization, Project, Symbol};

use super::matching::MatchedRow;
use super::reading::{Cell, Origin, SheetRow};

/// No name is longer than this many characters.
const LONGEST_NAME: usize = 40;

/// Splits `Bram: Halt.` into the name and the words.
fn split(text: &str) -> Option<(&str, &str)> {
    let (name, words) = text.split_once([':', '：'])?;
    let (name, words) = (name.trim(), words.trim_start());
    let is_name = (1..=LONGEST_NAME).contains(&name.chars().count())
        && !name.ends_with('\\')
        && !name.contains(['\n', '!', '?']);
    (is_name && !words.is_empty()).then_some((name, words))
}

fn comparable(name: &str) -> String {
    name.to_lowercase().replace('’', "'").replace(['_', ' '], "")
}

/// The rows that hold a line's speaker's name: that of its actor, and that of its role.
fn name_symbols(line: &LocalizableText) -> impl Iterator<Item = Symbol> {
    line.speaker.iter().flat_map(|speaker| {
        let role =
            speaker.role.as_ref().map(|it| Symbol::item(Kind::Role, line.item.file.id(), it));
        [speaker.named.clone()].into_iter().chain(role)
    })
}

/// Removes the names, and returns a note for the report. A translated name that was found only
/// before the texts gets a row of its own.
pub(super) fn remove_names<'a>(
    rows: &mut Vec<MatchedRow<'a>>,
    by_id: &HashMap<&str, &'a LocalizableText>,
    project: &Project,
    known: &Localization<'_>,
) -> Option<String> {
    let named = rows.iter().filter(|it| it.line.is_some_and(LocalizableText::is_name));
    let in_sheet = HashMap::<_, _>::from_iter(
        named.filter(|it| it.has_text()).map(|it| (it.row.id.clone(), it.row.text.text.clone())),
    );
    let translated = |symbol: &Symbol| {
        let id = name_id(symbol);
        in_sheet.get(&id).or_else(|| Some(&known.get(&id)?.0.text)).cloned()
    };
    let names_of = |line: &LocalizableText| {
        let names = name_symbols(line).flat_map(|symbol| {
            let written = [project.name_of(&symbol), symbol.split().1.to_owned()];
            written.into_iter().chain(translated(&symbol))
        });
        Vec::from_iter(names.map(|name| comparable(&name)))
    };
    let is_yarn = |it: &&MatchedRow<'_>| it.row.origin == Origin::Yarn;
    // An option has no speaker here, but may have one in Yarn.
    let cast: HashSet<_> =
        rows.iter().filter(is_yarn).filter_map(|it| it.line).flat_map(names_of).collect();
    let usual = usual_names(rows.iter().filter(is_yarn));
    let (mut removed, mut new_names) = (0, BTreeMap::new());
    for MatchedRow { row, line, remarks, .. } in rows.iter_mut() {
        let Some((line, (name, words))) = line.zip(split(&row.text.text)) else { continue };
        let (key, in_source) = (comparable(name), split(line.text.as_str()));
        let speaker = line.speaker.as_ref().map(|speaker| &speaker.named);
        let is_known = names_of(line).contains(&key);
        let is_usual = speaker.is_some_and(|it| usual.get(it) == Some(&key));
        let is_name = match row.origin {
            Origin::Greenroom => false,
            // The line itself may begin with a name, as an option from Yarn does.
            Origin::Other | Origin::Yarn if in_source.is_some_and(|it| comparable(it.0) == key) => {
                false
            }
            Origin::Other => is_known,
            Origin::Yarn => is_known || is_usual || (in_source.is_none() && cast.contains(&key)),
        };
        if !is_name {
            if row.origin == Origin::Yarn && in_source.is_none() {
                remarks
                    .push(format!("“{name}” is not its speaker's name, so it stays in the text"));
            }
            continue;
        }
        if let Some(speaker) =
            speaker.filter(|it| is_usual && !is_known && translated(it).is_none())
        {
            let text = Cell { text: name.to_owned(), ..Cell::default() };
            let id = name_id(speaker);
            let new = SheetRow { id: id.clone(), source: String::new(), text, ..row.clone() };
            new_names.entry(id).or_insert(new);
        }
        row.text.text = words.to_owned();
        if let Some((_, words)) = split(&row.source).filter(|_| in_source.is_none()) {
            row.source = words.to_owned();
        }
        removed += 1;
    }
    rows.extend(new_names.into_values().filter_map(|row| {
        let remarks = vec![format!("“{}” stands before the speaker's lines", row.text.text)];
        Some(MatchedRow { line: Some(*by_id.get(&*row.id)?), row, remarks, refusal: None })
    }));
    (removed > 0).then(|| {
        format!("The speaker's name is left out of the start of {}.", counted(removed, "text"))
    })
}

/// What most of a speaker's texts begin with, if several do. That is the name as it was translated.
fn usual_names<'a, 'b: 'a>(
    rows: impl Iterator<Item = &'a MatchedRow<'b>>,
) -> HashMap<Symbol, String> {
    // Roles with one name in different scenes are one speaker in Yarn.
    let mut speakers = HashMap::<&str, Vec<(&Symbol, Option<String>)>>::new();
    for matched in rows.filter(|it| it.has_text()) {
        if let Some(speaker) = matched.line.and_then(|line| line.speaker.as_ref()) {
            let start = split(&matched.row.text.text).map(|(name, _)| comparable(name));
            let is_own = matched.line.is_some_and(|line| split(line.text.as_str()).is_some());
            let has_two = split(&matched.row.text.text).and_then(|it| split(it.1)).is_some();
            let start = start.filter(|_| !is_own || has_two);
            speakers.entry(&speaker.name).or_default().push((&speaker.named, start));
        }
    }
    let mut usual = HashMap::new();
    for texts in speakers.into_values() {
        let mut counts = HashMap::<&String, usize>::new();
        texts.iter().flat_map(|it| &it.1).for_each(|start| *counts.entry(start).or_default() += 1);
        let most = counts.into_iter().find(|(_, count)| *count > 1 && 2 * count > texts.len());
        if let Some((name, _)) = most {
            usual.extend(texts.iter().map(|(symbol, _)| ((*symbol).clone(), name.clone())));
        }
    }
    usual
}
