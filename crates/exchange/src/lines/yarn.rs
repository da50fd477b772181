//! Turns a text of one of Yarn Spinner's sheets into a translation.

use greenroom_model::text::{self, SelectionKind};

use crate::yarn_markup::{self, Bracket, Piece, SIGN_VARIABLES, Unit};

/// What Yarn Spinner puts before each line's id.
pub const ID_PREFIX: &str = "line:";
/// What Yarn Spinner puts before a translation whose line has changed.
pub(super) const OUTDATED: &str = "(NEEDS UPDATE)";
/// The longest text with markup. This is also the limit for a line of a script.
const MAX_MARKED_BYTES: usize = 10_000;

/// The position of a variable in its line. `None` stands for a selection's value that has no braces.
type Position = Option<usize>;

/// Takes out Yarn's markup, and writes its plurals and selections as greenroom's. Yarn numbers a
/// line's variables, as in `{0}`. This gives each the name that it has in `source`.
pub(super) fn convert(
    text: &str,
    source: &str,
    remarks: &mut Vec<String>,
) -> Result<String, String> {
    if text.len() > MAX_MARKED_BYTES && text.contains('[') {
        return Err(format!("it has markup, and is longer than {MAX_MARKED_BYTES} bytes"));
    }
    let (units, mut variables) = (units(text), Vec::new());
    let (parts, brackets) = yarn_markup::read(&units, |_| None);
    for bracket in &brackets {
        remarks.push(match bracket {
            Bracket::Removed(name) => format!("the markup `[{name}]` is taken out"),
            Bracket::OldLink | Bracket::Stray => {
                "a `[` begins no complete markup, so it stays as text".to_owned()
            }
        });
    }
    remarks.dedup();
    list_variables(&text::pieces(source), None, &mut variables);
    write(&yarn_markup::pieces(parts), None, &variables)
}

fn units(mut text: &str) -> Vec<Unit<Position>> {
    let mut units = Vec::new();
    while let Some(letter) = text.chars().next() {
        let rest = &text[letter.len_utf8()..];
        let position = || {
            let after = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            Some((rest[..rest.len() - after.len()].parse().ok()?, after.strip_prefix('}')?))
        };
        let unit;
        (unit, text) = match (letter, rest.chars().next()) {
            ('\\', Some(sign @ ('[' | ']' | ':'))) => (Unit::Escaped(sign), &rest[1..]),
            ('{', _) if let Some((position, after)) = position() => {
                (Unit::Value(Some(position)), after)
            }
            _ => (Unit::Plain(letter), rest),
        };
        units.push(unit);
    }
    units
}

/// Lists the variables that stood between braces in the script. The import of the script added the
/// others: those for signs, for a `%` in a selection, and for a value that has no wording.
fn list_variables<'a>(pieces: &[text::Piece<'a>], added: Option<&str>, list: &mut Vec<&'a str>) {
    for piece in pieces {
        match piece {
            text::Piece::Variable(name, _) => {
                let is_sign = SIGN_VARIABLES.iter().any(|(_, own)| own == name);
                list.extend((!is_sign && added != Some(*name)).then_some(*name));
            }
            text::Piece::Selection(selection) => {
                list.push(selection.variable);
                for branch in &selection.branches {
                    let is_only_the_value = branch.pieces.iter().all(|piece| {
                        matches!(piece, text::Piece::Words("") | text::Piece::Variable(..))
                    });
                    let is_added = selection.kind == SelectionKind::Select || is_only_the_value;
                    list_variables(&branch.pieces, is_added.then_some(selection.variable), list);
                }
            }
            text::Piece::Words(_) | text::Piece::Count(_) | text::Piece::Malformed(..) => {}
        }
    }
}

/// `within` is the kind and the variable of the selection that holds the pieces.
fn write(
    pieces: &[Piece<Position>],
    within: Option<(SelectionKind, &str)>,
    variables: &[&str],
) -> Result<String, String> {
    let name = |position: &Position| {
        let position = position.ok_or("its markup needs a value such as {0}")?;
        let missing = || format!("the line has no variable for {{{position}}}");
        variables.get(position).copied().ok_or_else(missing)
    };
    let is_counted = within.is_some_and(|(kind, _)| kind != SelectionKind::Select);
    let written = pieces.iter().map(|piece| match (piece, within) {
        (Piece::Words(words), _) if is_counted && words.contains('#') => {
            Err("a `#` in its plural would show the number".to_owned())
        }
        (Piece::Words(words), _) => Ok(words.clone()),
        (Piece::Value(position), _) => Ok(format!("{{{}}}", name(position)?)),
        (Piece::Selected, Some((_, variable))) if !is_counted => Ok(format!("{{{variable}}}")),
        (Piece::Selected, _) => Ok("#".to_owned()),
        (Piece::Selection(kind, position, wordings), _) => {
            let variable = name(position)?;
            let is_flag =
                wordings.iter().all(|(key, _)| key.to_lowercase().parse::<bool>().is_ok());
            let branches = wordings.iter().map(|(key, pieces)| {
                Ok((key.clone(), write(pieces, Some((*kind, variable)), variables)?))
            });
            let branches = branches.collect::<Result<_, String>>()?;
            Ok(yarn_markup::selection_text(*kind, variable, is_flag, branches))
        }
    });
    written.collect()
}
