//! Reads a line's words: its `[markup]`, and the speaker's name at its start.

use super::syntax::{Expression, Piece, Place, Remarks};
use crate::yarn_markup::{self, Bracket, letter_of};

/// The longest name of a speaker. More text before a colon is taken as a sentence.
const MAX_NAME_LENGTH: usize = 40;

/// One unit of a line's words.
pub type Unit = yarn_markup::Unit<Expression>;
type Part<'a> = yarn_markup::Part<'a, Expression>;

/// A line's words, without their markup.
pub struct Words {
    pub speaker: Option<String>,
    pub pieces: Vec<Piece>,
    pub had_markup: bool,
}

fn constant(text: String) -> Expression {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.map_or(Expression::Text(text), Expression::Number)
}

/// Reads the words of a line. An option has no speaker, so its name stays in its words.
pub fn read(units: &[Unit], is_option: bool, place: &Place, remarks: &mut Remarks) -> Words {
    let (mut parts, brackets) = yarn_markup::read(units, constant);
    let had_markup = brackets.iter().any(|bracket| matches!(bracket, Bracket::Removed(_)));
    for bracket in brackets {
        let remark = match bracket {
            Bracket::Removed(name) => {
                &format!("the markup `[{name}]` is taken out of the words, and kept in `extra`")
            }
            Bracket::OldLink => {
                "`[[…]]` is a link of Yarn Spinner 1, and stays as text; write `<<jump>>`"
            }
            Bracket::Stray => "a `[` begins no complete markup, so it stays as text",
        };
        remarks.add(place, remark);
    }
    let speaker = if is_option { None } else { take_speaker(&mut parts, place, remarks) };
    Words { speaker, pieces: yarn_markup::pieces(parts), had_markup }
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
