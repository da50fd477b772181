//! Reads the `[markup]` of Yarn Spinner, which stands both in scripts and in their translations.
//!
//! `V` is whatever stands between braces. That is an expression in a script, and the position of a
//! variable in a translation.

use std::collections::HashSet;

use greenroom_model::text::{Branch, SelectionKind};

/// The variables that show a sign which would otherwise have a meaning in greenroom's text.
pub const SIGN_VARIABLES: [(char, &str); 3] =
    [('{', "left_brace"), ('}', "right_brace"), ('#', "hash_sign")];

/// One unit of a line's words.
#[derive(Clone, PartialEq)]
pub enum Unit<V> {
    Plain(char),
    /// A character after a backslash, which has no special meaning.
    Escaped(char),
    Value(V),
}

/// A unit, or a selection, once the markup has been read.
pub enum Part<'a, V> {
    Unit(&'a Unit<V>),
    Selection(Piece<V>),
}

/// A part of a line's words.
pub enum Piece<V> {
    Words(String),
    Value(V),
    /// `[plural]`, `[ordinal]` or `[select]`, with its value and the wording for each key.
    Selection(SelectionKind, V, Vec<(String, Vec<Piece<V>>)>),
    /// A `%` in a wording, which shows the selection's value.
    Selected,
}

/// What became of a `[` that begins no selection.
pub enum Bracket {
    /// The markup with this name was taken out.
    Removed(String),
    /// The bracket begins a link of Yarn Spinner 1, and stays as text.
    OldLink,
    /// The bracket begins no complete markup, and stays as text.
    Stray,
}

/// Something between square brackets.
struct Marker<'a, V> {
    name: String,
    closes: bool,
    is_whole: bool,
    properties: Vec<(String, &'a [Unit<V>])>,
    /// What follows the marker.
    rest: &'a [Unit<V>],
}

fn is_space<V>(unit: &Unit<V>) -> bool {
    matches!(unit, Unit::Plain(letter) if letter.is_whitespace())
}

fn take<'a, V>(units: &mut &'a [Unit<V>], is_taken: impl Fn(&Unit<V>) -> bool) -> &'a [Unit<V>] {
    let taken;
    (taken, *units) = units.split_at(units.iter().take_while(|unit| is_taken(unit)).count());
    taken
}

fn eat<V: PartialEq>(units: &mut &[Unit<V>], sign: char) -> bool {
    take(units, is_space);
    units.strip_prefix(&[Unit::Plain(sign)]).map(|rest| *units = rest).is_some()
}

pub fn letter_of<V>(unit: &Unit<V>) -> Option<char> {
    match unit {
        Unit::Plain(letter) | Unit::Escaped(letter) => Some(*letter),
        Unit::Value(_) => None,
    }
}

fn name<V>(units: &mut &[Unit<V>]) -> String {
    take(units, is_space);
    let is_in_name =
        |unit: &Unit<V>| matches!(unit, Unit::Plain(it) if it.is_alphanumeric() || *it == '_');
    take(units, is_in_name).iter().filter_map(letter_of).collect()
}

fn property_value<'a, V: PartialEq>(units: &mut &'a [Unit<V>]) -> Option<&'a [Unit<V>]> {
    if !eat(units, '"') {
        let ends = |unit: &Unit<V>| is_space(unit) || matches!(unit, Unit::Plain('/' | '[' | ']'));
        return Some(take(units, |unit| !ends(unit)));
    }
    let is_escaped = |at: usize| at > 0 && letter_of(&units[at - 1]) == Some('\\');
    let end = (0..units.len()).find(|at| units[*at] == Unit::Plain('"') && !is_escaped(*at))?;
    let value = &units[..end];
    *units = &units[end + 1..];
    Some(value)
}

impl<'a, V: Clone + PartialEq> Marker<'a, V> {
    /// Reads the marker that `units` begin with.
    fn read(units: &'a [Unit<V>]) -> Option<Self> {
        let mut rest = units.strip_prefix(&[Unit::Plain('[')])?;
        let (closes, own_name) = (eat(&mut rest, '/'), name(&mut rest));
        let (mut properties, mut key) = (Vec::new(), own_name.clone());
        while !key.is_empty() {
            if eat(&mut rest, '=') {
                properties.push((key, property_value(&mut rest)?));
            } else if key != own_name {
                return None;
            }
            key = name(&mut rest);
        }
        let is_whole = eat(&mut rest, '/');
        (eat(&mut rest, ']') && (closes || !own_name.is_empty())).then_some(Self {
            name: own_name,
            closes,
            is_whole,
            properties,
            rest,
        })
    }

    fn selection(&self, constant: fn(String) -> V) -> Option<Piece<V>> {
        let kind = match self.name.as_str() {
            "plural" => SelectionKind::Plural,
            "ordinal" => SelectionKind::Ordinal,
            "select" => SelectionKind::Select,
            _ => return None,
        };
        let value = match self.properties.iter().find(|(key, _)| key == "value")?.1 {
            [Unit::Value(value)] => value.clone(),
            written => constant(written.iter().map(letter_of).collect::<Option<_>>()?),
        };
        let wordings = self.properties.iter().filter(|(key, _)| key != "value");
        let wordings = Vec::from_iter(wordings.map(|(key, units)| (key.clone(), wording(units))));
        (!wordings.is_empty()).then_some(Piece::Selection(kind, value, wordings))
    }

    fn trims_a_space(&self) -> bool {
        let setting = self.properties.iter().find(|(key, _)| key == "trimwhitespace");
        self.is_whole && setting.is_none_or(|(_, value)| value.first() != Some(&Unit::Plain('f')))
    }
}

fn push<V: Clone>(pieces: &mut Vec<Piece<V>>, unit: &Unit<V>) {
    match (unit, pieces.last_mut()) {
        (Unit::Value(value), _) => pieces.push(Piece::Value(value.clone())),
        (Unit::Plain(letter) | Unit::Escaped(letter), Some(Piece::Words(words))) => {
            words.push(*letter)
        }
        (Unit::Plain(letter) | Unit::Escaped(letter), _) => {
            pieces.push(Piece::Words(letter.to_string()))
        }
    }
}

fn wording<V: Clone + PartialEq>(mut units: &[Unit<V>]) -> Vec<Piece<V>> {
    let mut pieces = Vec::new();
    while let Some(unit) = units.split_off_first() {
        match units.first() {
            Some(next @ Unit::Plain('"' | '%')) if letter_of(unit) == Some('\\') => {
                push(&mut pieces, next);
                units = &units[1..];
            }
            _ if *unit == Unit::Plain('%') => pieces.push(Piece::Selected),
            _ => push(&mut pieces, unit),
        }
    }
    pieces
}

/// Takes the markup out of some words. `constant` reads a selection's value that has no braces.
pub fn read<V: Clone + PartialEq>(
    mut units: &[Unit<V>],
    constant: fn(String) -> V,
) -> (Vec<Part<'_, V>>, Vec<Bracket>) {
    const VERBATIM: &str = "nomarkup";
    let markers = (0..units.len()).filter_map(|at| Marker::read(&units[at..]));
    let closed = HashSet::<_>::from_iter(markers.filter(|it| it.closes).map(|it| it.name));
    let (mut parts, mut brackets, mut is_verbatim) = (Vec::new(), Vec::new(), false);
    while let Some(unit) = units.first() {
        let marker = Marker::read(units).filter(|marker| match is_verbatim {
            true => marker.closes && marker.name == VERBATIM,
            false => marker.is_whole || closed.contains(&marker.name) || closed.contains(""),
        });
        let Some(marker) = marker else {
            if *unit == Unit::Plain('[') && !is_verbatim {
                let is_doubled = units.get(1) == Some(unit);
                brackets.push(if is_doubled { Bracket::OldLink } else { Bracket::Stray });
            }
            parts.push(Part::Unit(unit));
            units = &units[1..];
            continue;
        };
        units = marker.rest;
        if let Some(selection) = marker.selection(constant) {
            parts.push(Part::Selection(selection));
        } else if marker.name == VERBATIM {
            is_verbatim = !marker.closes && !marker.is_whole;
        } else if !marker.closes {
            let follows_space = parts.last().is_none_or(is_blank);
            if marker.trims_a_space() && follows_space && units.first().is_some_and(is_space) {
                units = &units[1..];
            }
            brackets.push(Bracket::Removed(marker.name));
        }
    }
    (parts, brackets)
}

fn is_blank<V>(part: &Part<'_, V>) -> bool {
    matches!(part, Part::Unit(unit) if is_space(unit))
}

/// Joins the letters into words, without the spaces at either end.
pub fn pieces<V: Clone>(mut parts: Vec<Part<'_, V>>) -> Vec<Piece<V>> {
    while parts.pop_if(|part| is_blank(part)).is_some() {}
    let mut pieces = Vec::new();
    for part in parts.into_iter().skip_while(is_blank) {
        match part {
            Part::Unit(unit) => push(&mut pieces, unit),
            Part::Selection(selection) => pieces.push(selection),
        }
    }
    pieces
}

/// Writes a selection as greenroom's text. Each branch is a key, and words that are written already.
pub fn selection_text(
    kind: SelectionKind,
    variable: &str,
    is_flag: bool,
    mut branches: Vec<(String, String)>,
) -> String {
    if is_flag || kind != SelectionKind::Select {
        branches.iter_mut().for_each(|(key, _)| *key = key.to_lowercase());
    }
    // Yarn gives an error for a value with no wording. Here the value itself is shown.
    let has = |wanted: &str| branches.iter().any(|(key, _)| key == wanted);
    if !(has(Branch::OTHER) || (is_flag && has("true") && has("false"))) {
        branches.push((Branch::OTHER.to_owned(), format!("{{{variable}}}")));
    }
    let word = match kind {
        SelectionKind::Plural => "plural",
        SelectionKind::Ordinal => "selectordinal",
        SelectionKind::Select => "select",
    };
    let branches =
        String::from_iter(branches.iter().map(|(key, words)| format!(" {key} {{{words}}}")));
    format!("{{{variable}, {word},{branches}}}")
}
