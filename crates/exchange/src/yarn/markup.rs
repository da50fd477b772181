//! Reads a line's words: its `[markup]`, and the speaker's name at its start.

use std::collections::HashSet;

use greenroom_model::text::SelectionKind;

use super::syntax::{Expression, Piece, Place, Remarks};

/// The longest name of a speaker. More text before a colon is taken as a sentence.
const MAX_NAME_LENGTH: usize = 40;

/// One unit of a line's words.
#[derive(Clone, PartialEq)]
pub enum Unit {
    Plain(char),
    /// A character after a backslash, which has no special meaning.
    Escaped(char),
    Value(Expression),
}

/// A line's words, without their markup.
pub struct Words {
    pub speaker: Option<String>,
    pub pieces: Vec<Piece>,
    pub had_markup: bool,
}

/// Something between square brackets.
struct Marker<'a> {
    name: String,
    closes: bool,
    is_whole: bool,
    properties: Vec<(String, &'a [Unit])>,
    /// What follows the marker.
    rest: &'a [Unit],
}

/// A unit, or a selection, once the markup has been read.
enum Part<'a> {
    Unit(&'a Unit),
    Selection(Piece),
}

fn is_space(unit: &Unit) -> bool {
    matches!(unit, Unit::Plain(letter) if letter.is_whitespace())
}

fn take<'a>(units: &mut &'a [Unit], is_taken: impl Fn(&Unit) -> bool) -> &'a [Unit] {
    let taken;
    (taken, *units) = units.split_at(units.iter().take_while(|unit| is_taken(unit)).count());
    taken
}

fn eat(units: &mut &[Unit], sign: char) -> bool {
    take(units, is_space);
    units.strip_prefix(&[Unit::Plain(sign)]).map(|rest| *units = rest).is_some()
}

fn letter_of(unit: &Unit) -> Option<char> {
    match unit {
        Unit::Plain(letter) | Unit::Escaped(letter) => Some(*letter),
        Unit::Value(_) => None,
    }
}

fn name(units: &mut &[Unit]) -> String {
    take(units, is_space);
    let is_in_name =
        |unit: &Unit| matches!(unit, Unit::Plain(it) if it.is_alphanumeric() || *it == '_');
    take(units, is_in_name).iter().filter_map(letter_of).collect()
}

fn property_value<'a>(units: &mut &'a [Unit]) -> Option<&'a [Unit]> {
    if !eat(units, '"') {
        let ends = |unit: &Unit| is_space(unit) || matches!(unit, Unit::Plain('/' | '[' | ']'));
        return Some(take(units, |unit| !ends(unit)));
    }
    let is_escaped = |at: usize| at > 0 && letter_of(&units[at - 1]) == Some('\\');
    let end = (0..units.len()).find(|at| units[*at] == Unit::Plain('"') && !is_escaped(*at))?;
    let value = &units[..end];
    *units = &units[end + 1..];
    Some(value)
}

impl<'a> Marker<'a> {
    /// Reads the marker that `units` begin with.
    fn read(units: &'a [Unit]) -> Option<Self> {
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

    fn selection(&self) -> Option<Piece> {
        let kind = match self.name.as_str() {
            "plural" => SelectionKind::Plural,
            "ordinal" => SelectionKind::Ordinal,
            "select" => SelectionKind::Select,
            _ => return None,
        };
        let value = match self.properties.iter().find(|(key, _)| key == "value")?.1 {
            [Unit::Value(value)] => value.clone(),
            written => {
                let text = written.iter().map(letter_of).collect::<Option<String>>()?;
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                number.map_or(Expression::Text(text), Expression::Number)
            }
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

fn push(pieces: &mut Vec<Piece>, unit: &Unit) {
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

fn wording(mut units: &[Unit]) -> Vec<Piece> {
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

/// Reads the words of a line. An option has no speaker, so its name stays in its words.
pub fn read(units: &[Unit], is_option: bool, place: &Place, remarks: &mut Remarks) -> Words {
    let (mut parts, had_markup) = without_markup(units, place, remarks);
    let speaker = if is_option { None } else { take_speaker(&mut parts, place, remarks) };
    let is_blank = |part: &Part<'_>| matches!(part, Part::Unit(unit) if is_space(unit));
    while parts.pop_if(|part| is_blank(part)).is_some() {}
    let mut pieces = Vec::new();
    for part in parts.into_iter().skip_while(is_blank) {
        match part {
            Part::Unit(unit) => push(&mut pieces, unit),
            Part::Selection(selection) => pieces.push(selection),
        }
    }
    Words { speaker, pieces, had_markup }
}

fn without_markup<'a>(
    mut units: &'a [Unit],
    place: &Place,
    remarks: &mut Remarks,
) -> (Vec<Part<'a>>, bool) {
    const VERBATIM: &str = "nomarkup";
    let markers = (0..units.len()).filter_map(|at| Marker::read(&units[at..]));
    let closed = HashSet::<_>::from_iter(markers.filter(|it| it.closes).map(|it| it.name));
    let (mut parts, mut had_markup, mut is_verbatim) = (Vec::new(), false, false);
    while let Some(unit) = units.first() {
        let marker = Marker::read(units).filter(|marker| match is_verbatim {
            true => marker.closes && marker.name == VERBATIM,
            false => marker.is_whole || closed.contains(&marker.name) || closed.contains(""),
        });
        let Some(marker) = marker else {
            if *unit == Unit::Plain('[') && !is_verbatim {
                let remark = if units.get(1) == Some(unit) {
                    "`[[…]]` is a link of Yarn Spinner 1, and stays as text; write `<<jump>>`"
                } else {
                    "a `[` begins no complete markup, so it stays as text"
                };
                remarks.add(place, remark);
            }
            parts.push(Part::Unit(unit));
            units = &units[1..];
            continue;
        };
        units = marker.rest;
        if let Some(selection) = marker.selection() {
            parts.push(Part::Selection(selection));
        } else if marker.name == VERBATIM {
            is_verbatim = !marker.closes && !marker.is_whole;
        } else if !marker.closes {
            had_markup = true;
            let remark = format!(
                "the markup `[{}]` is taken out of the words, and kept in `extra`",
                marker.name
            );
            remarks.add(place, remark);
            let follows_space =
                parts.last().is_none_or(|part| matches!(part, Part::Unit(it) if is_space(it)));
            if marker.trims_a_space() && follows_space && units.first().is_some_and(is_space) {
                units = &units[1..];
            }
        }
    }
    (parts, had_markup)
}

fn take_speaker(parts: &mut Vec<Part<'_>>, place: &Place, remarks: &mut Remarks) -> Option<String> {
    let colon = parts.iter().position(|part| matches!(part, Part::Unit(Unit::Plain(':'))))?;
    let name = parts[..colon].iter().map(|part| match part {
        Part::Unit(Unit::Plain(letter) | Unit::Escaped(letter)) => Some(letter.to_string()),
        Part::Unit(Unit::Value(Expression::Text(text))) => Some(text.clone()),
        Part::Unit(Unit::Value(Expression::Variable(name))) => Some(name.clone()),
        Part::Unit(Unit::Value(_)) | Part::Selection(_) => None,
    });
    let name = name.collect::<Option<String>>().unwrap_or_default().trim().to_owned();
    let letter = |at: usize| match parts.get(at)? {
        Part::Unit(unit) => letter_of(unit),
        Part::Selection(_) => None,
    };
    let is_digit = |at: Option<usize>| at.and_then(letter).is_some_and(|it| it.is_ascii_digit());
    let is_time_or_link = (is_digit(colon.checked_sub(1)) && is_digit(Some(colon + 1)))
        || letter(colon + 1) == Some('/');
    let has_words =
        (colon + 1..parts.len()).any(|at| letter(at).is_none_or(|it| !it.is_whitespace()));
    if is_time_or_link || !has_words || !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) {
        let remark = "what stands before the colon is not taken as a speaker's name, so the \
            narrator says the whole line";
        remarks.add(place, remark);
        return None;
    }
    let is_variable =
        |part: &Part<'_>| matches!(part, Part::Unit(Unit::Value(Expression::Variable(_))));
    if parts[..colon].iter().any(is_variable) {
        let remark =
            format!("a speaker's name cannot show a variable, so the role is called “{name}”");
        remarks.add(place, remark);
    }
    parts.drain(..=colon);
    Some(name)
}
