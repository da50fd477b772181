//! Reads what each row of a node's body holds. The rows are put together in `blocks`.

use greenroom_model::definitions::ValueType;

use super::cursor::{Cursor, Parsed};
use super::markup::{self, Unit};
use super::syntax::{
    Declaration, Expression, Guard, Line, Operator, Place, Remarks, StatementKind,
};

/// The sign at the start of an alternative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrow {
    Option,
    LineGroup,
}

/// What a row holds that takes part in the flow of a node.
pub enum Step {
    Statement(StatementKind),
    Alternative(Arrow, Line),
    /// An `<<if>>` or a `<<once>>`.
    Open(Guard),
    /// An `<<elseif>>` or an `<<else>>`.
    Otherwise(Guard),
    /// An `<<endif>>` or an `<<endonce>>`.
    Close,
}

/// One thing on a row.
pub enum Item {
    Step(Step),
    Comment(String),
    /// A declaration, with the enum that it names.
    Declaration(Declaration, Option<String>),
    Enum(String),
    Case(String, Option<Expression>),
    EndEnum,
}

/// Reads the next thing on a row that is not blank.
pub fn item(cursor: &mut Cursor<'_>, place: &Place, remarks: &mut Remarks) -> Parsed<Item> {
    let step = if let Some(comment) = comment(cursor) {
        return Ok(Item::Comment(comment));
    } else if cursor.rest.starts_with('#') {
        remarks.add(place, "a tag that belongs to no line is kept only as a note");
        return Ok(Item::Comment(cursor.take_while(|_| true).to_owned()));
    } else if cursor.eat("<<") {
        let command = command(cursor, place, remarks)?;
        cursor.require(">>")?;
        return Ok(command);
    } else if cursor.eat("->") {
        Step::Alternative(Arrow::Option, line(cursor, true, place, remarks)?)
    } else if cursor.eat("=>") {
        Step::Alternative(Arrow::LineGroup, line(cursor, false, place, remarks)?)
    } else {
        Step::Statement(StatementKind::Line(line(cursor, false, place, remarks)?))
    };
    Ok(Item::Step(step))
}

pub fn comment(cursor: &mut Cursor<'_>) -> Option<String> {
    cursor.eat("//").then(|| cursor.take_while(|_| true).trim_start_matches('/').trim().to_owned())
}

/// Reads what follows `once`.
pub fn once(cursor: &mut Cursor<'_>) -> Parsed<Guard> {
    Ok(Guard { once: true, condition: cursor.eat("if").then(|| cursor.expression()).transpose()? })
}

pub fn condition(cursor: &mut Cursor<'_>) -> Parsed<Guard> {
    Ok(Guard { once: false, condition: Some(cursor.expression()?) })
}

fn braced(cursor: &mut Cursor<'_>) -> Parsed<Expression> {
    let value = cursor.expression()?;
    cursor.require("}")?;
    Ok(value)
}

fn line(
    cursor: &mut Cursor<'_>,
    is_option: bool,
    place: &Place,
    remarks: &mut Remarks,
) -> Parsed<Line> {
    let (start, mut units) = (cursor.rest, Vec::new());
    while !["#", "<<", "//"].iter().any(|end| cursor.rest.starts_with(end))
        && let Some(letter) = cursor.next_letter()
    {
        units.push(match letter {
            '{' => Unit::Value(braced(cursor)?),
            '\\' if cursor.rest.starts_with(|next| "\\<>{}#/[]:".contains(next)) => {
                Unit::Escaped(cursor.next_letter().unwrap_or(letter))
            }
            _ => Unit::Plain(letter),
        });
    }
    let written = start[..start.len() - cursor.rest.len()].trim();
    let words = markup::read(&units, is_option, place, remarks);
    let mut line = Line {
        place: place.clone(),
        speaker: words.speaker,
        pieces: words.pieces,
        guard: Guard::default(),
        tags: Vec::new(),
        comment: None,
        with_markup: words.had_markup.then(|| written.to_owned()),
    };
    while !cursor.rest.trim_start().is_empty() {
        if let Some(comment) = comment(cursor) {
            line.comment = Some(comment).filter(|comment| !comment.is_empty());
        } else if cursor.eat("#") {
            cursor.skip_spaces();
            let tag = cursor.take_while(|it| !it.is_whitespace() && !"#<".contains(it));
            if Line::key_in(tag).is_none() {
                remarks
                    .add(place, "tags other than a line's id do nothing, and are kept in `extra`");
            }
            line.tags.push(tag.to_owned());
        } else if line.guard.always_holds() && cursor.eat("<<") {
            line.guard = match () {
                () if cursor.eat("if") => condition(cursor)?,
                () if cursor.eat("once") => once(cursor)?,
                () => return Err("a command needs a line of its own".to_owned()),
            };
            cursor.require(">>")?;
        } else {
            return cursor.expected("a tag or the end of the line (write `\\#` to show a `#`)");
        }
    }
    Ok(line)
}

/// Reads what stands between `<<` and `>>`.
fn command(cursor: &mut Cursor<'_>, place: &Place, remarks: &mut Remarks) -> Parsed<Item> {
    cursor.skip_spaces();
    let start = cursor.rest;
    let statement = |kind| Item::Step(Step::Statement(kind));
    Ok(match cursor.take_while(|it| !it.is_whitespace() && !">($".contains(it)) {
        "if" => Item::Step(Step::Open(condition(cursor)?)),
        "once" => Item::Step(Step::Open(once(cursor)?)),
        "elseif" => Item::Step(Step::Otherwise(condition(cursor)?)),
        "else" if cursor.eat("if") => return Err("write `elseif` as one word".to_owned()),
        "else" => Item::Step(Step::Otherwise(Guard::default())),
        "endif" | "endonce" => Item::Step(Step::Close),
        "set" => statement(set(cursor)?),
        "declare" => declaration(cursor, place)?,
        "jump" => statement(StatementKind::Jump(destination(cursor)?)),
        "detour" => statement(StatementKind::Detour(destination(cursor)?)),
        "return" => statement(StatementKind::Return),
        "stop" if cursor.rest.trim_start().starts_with(">>") => statement(StatementKind::Stop),
        "call" => {
            let Expression::Call(name, values) = cursor.expression()? else {
                return Err("`call` needs a function, as in `<<call ring(3)>>`".to_owned());
            };
            statement(StatementKind::Command(name, values))
        }
        "enum" => Item::Enum(cursor.name("the enum's name")?.to_owned()),
        "case" => {
            let name = cursor.name("the case's name")?.to_owned();
            Item::Case(name, cursor.eat("=").then(|| cursor.expression()).transpose()?)
        }
        "endenum" => Item::EndEnum,
        _ => {
            cursor.rest = start;
            statement(game_command(cursor, place, remarks)?)
        }
    })
}

fn set(cursor: &mut Cursor<'_>) -> Parsed<StatementKind> {
    const CHANGES: [(&str, Operator); 5] = [
        ("+=", Operator::Add),
        ("-=", Operator::Subtract),
        ("*=", Operator::Multiply),
        ("/=", Operator::Divide),
        ("%=", Operator::Remainder),
    ];
    let name = cursor.variable()?;
    let value = if let Some((_, operator)) = CHANGES.iter().find(|(sign, _)| cursor.eat(sign)) {
        let sides = [Expression::Variable(name.clone()), cursor.expression()?];
        Expression::Binary(*operator, sides.into())
    } else {
        assigned(cursor)?
    };
    Ok(StatementKind::Set(name, value))
}

fn assigned(cursor: &mut Cursor<'_>) -> Parsed<Expression> {
    if cursor.eat("=") || cursor.eat("to") {
        cursor.expression()
    } else {
        cursor.expected("`=` or `to`")
    }
}

fn declaration(cursor: &mut Cursor<'_>, place: &Place) -> Parsed<Item> {
    let (name, value) = (cursor.variable()?, assigned(cursor)?);
    let written = cursor.eat("as").then(|| cursor.name("a type")).transpose()?;
    let value_type = match written.map(str::to_lowercase).as_deref() {
        Some("number") => Some(ValueType::Number),
        Some("string") => Some(ValueType::Text),
        Some("bool" | "boolean") => Some(ValueType::Flag),
        _ => None,
    };
    let own_enum = written.filter(|_| value_type.is_none()).or(cursor.last_enum);
    let declaration = Declaration { place: place.clone(), name, value, value_type };
    Ok(Item::Declaration(declaration, own_enum.map(str::to_owned)))
}

fn destination(cursor: &mut Cursor<'_>) -> Parsed<Expression> {
    if cursor.eat("{") {
        return braced(cursor);
    }
    match cursor.take_while(|it| it != '>').trim() {
        "" => cursor.expected("a node's title"),
        title => Ok(Expression::Text(title.to_owned())),
    }
}

/// Reads a command for the game. Spaces part its values, unless they are between quotes.
fn game_command(
    cursor: &mut Cursor<'_>,
    place: &Place,
    remarks: &mut Remarks,
) -> Parsed<StatementKind> {
    let mut values = Vec::new();
    cursor.skip_spaces();
    while !cursor.rest.is_empty() && !cursor.rest.starts_with(">>") {
        values.push(command_value(cursor)?);
        cursor.skip_spaces();
    }
    match values.first() {
        None => cursor.expected("a command"),
        Some(Expression::Text(name)) => {
            Ok(StatementKind::Command(name.clone(), values.split_off(1)))
        }
        Some(_) => {
            let remark = "a command's name cannot be a value, so the game gets the command \
                `command`, with the name as its first value";
            remarks.add(place, remark);
            Ok(StatementKind::Command("command".to_owned(), values))
        }
    }
}

fn command_value(cursor: &mut Cursor<'_>) -> Parsed<Expression> {
    const MAX_PARTS: usize = 32;
    let (is_quoted, mut parts, mut word) = (cursor.eat("\""), Vec::new(), String::new());
    while !cursor.rest.starts_with(">>")
        && let Some(letter) = cursor.next_letter()
    {
        match letter {
            '"' if is_quoted => break,
            '\\' if is_quoted && cursor.rest.starts_with(['"', '\\']) => {
                word.extend(cursor.next_letter())
            }
            '{' => parts.extend([Expression::Text(std::mem::take(&mut word)), braced(cursor)?]),
            _ if letter.is_whitespace() && !is_quoted => break,
            _ => word.push(letter),
        }
    }
    if parts.is_empty() {
        return Ok(if is_quoted { Expression::Text(word) } else { bare_word(word) });
    } else if parts.len() > 2 * MAX_PARTS {
        return Err(format!("one word of this command has more than {MAX_PARTS} values in braces"));
    }
    parts.push(Expression::Text(word));
    parts.retain(|part| *part != Expression::Text(String::new()));
    if parts.len() > 1 {
        parts = parts.into_iter().map(Expression::into_text).collect();
    }
    let joined =
        parts.into_iter().reduce(|all, next| Expression::Binary(Operator::Add, [all, next].into()));
    Ok(joined.unwrap_or(Expression::Text(String::new())))
}

/// A word such as `007`, or a long serial number, would lose digits as a number and stays a text.
fn bare_word(word: String) -> Expression {
    const MAX_DIGITS: usize = 15;
    let digits = word.trim_start_matches('-');
    let is_plain = digits.len() <= MAX_DIGITS
        && digits.chars().all(|it| it.is_ascii_digit() || it == '.')
        && digits.strip_prefix('0').is_none_or(|rest| rest.is_empty() || rest.starts_with('.'));
    let number = word.parse().ok().filter(|_| is_plain).map(Expression::Number);
    number.or_else(|| word.parse().ok().map(Expression::Flag)).unwrap_or(Expression::Text(word))
}
