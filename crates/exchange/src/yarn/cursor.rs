//! Reads the names and the expressions on one row.

use std::collections::HashMap;

use greenroom_model::language;

use super::syntax::{Expression, Operator};

/// The most parts of an expression that may stand inside one another, or in one chain.
const MAX_HEIGHT: usize = 100;

/// Each operator's spellings. The loosest come first, and `and` is as loose as `or` in Yarn.
const OPERATORS: [&[(&[&str], Operator)]; 5] = [
    &[
        (&["and", "&&"], Operator::And),
        (&["or", "||"], Operator::Or),
        (&["xor", "^"], Operator::Xor),
    ],
    &[(&["==", "is", "eq"], Operator::Equal), (&["!=", "neq"], Operator::NotEqual)],
    &[
        (&["<=", "lte"], Operator::Order(language::Operator::AtMost)),
        (&[">=", "gte"], Operator::Order(language::Operator::AtLeast)),
        (&["<", "lt"], Operator::Order(language::Operator::Less)),
        (&[">", "gt"], Operator::Order(language::Operator::Greater)),
    ],
    &[(&["+"], Operator::Add), (&["-"], Operator::Subtract)],
    &[(&["*"], Operator::Multiply), (&["/"], Operator::Divide), (&["%"], Operator::Remainder)],
];

/// What was read, or why it could not be.
pub type Parsed<T> = Result<T, String>;

/// The enums of all the scripts.
#[derive(Default)]
pub struct Enums {
    /// For the name of each case, its value in each enum that has such a case.
    pub cases: HashMap<String, HashMap<String, Expression>>,
    /// The enum that each variable was declared with.
    pub variables: HashMap<String, String>,
}

/// A position in a row.
pub struct Cursor<'a> {
    pub rest: &'a str,
    /// This is `None` while the enums are still being collected.
    enums: Option<&'a Enums>,
    /// The enum that was named last, which a case such as `.Pear` most likely belongs to.
    pub last_enum: Option<&'a str>,
    pub has_cases: bool,
    depth: usize,
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || letter == '_'
        || !(letter.is_ascii() || letter.is_whitespace())
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a str, enums: Option<&'a Enums>) -> Self {
        Self { rest, enums, last_enum: None, has_cases: false, depth: 0 }
    }

    pub fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    pub fn next_letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    pub fn take_while(&mut self, is_taken: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|it| !is_taken(it)).unwrap_or(self.rest.len()));
        taken
    }

    /// Takes a sign or a whole word, if it comes next.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(wanted);
        let rest =
            rest.filter(|rest| !(wanted.ends_with(is_in_name) && rest.starts_with(is_in_name)));
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    pub fn require(&mut self, wanted: &str) -> Parsed<()> {
        if self.eat(wanted) { Ok(()) } else { self.expected(&format!("`{wanted}`")) }
    }

    pub fn expected<T>(&self, wanted: &str) -> Parsed<T> {
        Err(match self.rest.split_whitespace().next() {
            None => format!("expected {wanted}, but the line ends"),
            Some(word) => format!("expected {wanted}, but found `{word:.40}`"),
        })
    }

    pub fn name(&mut self, wanted: &str) -> Parsed<&'a str> {
        self.skip_spaces();
        let name = self.take_while(is_in_name);
        if name.is_empty() { self.expected(wanted) } else { Ok(name) }
    }

    pub fn variable(&mut self) -> Parsed<String> {
        if !self.eat("$") {
            return self.expected("a variable, such as `$gold`");
        }
        let name = self.name("a variable's name")?;
        let declared = self.enums.and_then(|enums| enums.variables.get(name));
        self.last_enum = declared.map(String::as_str).or(self.last_enum);
        Ok(name.to_owned())
    }

    pub fn expression(&mut self) -> Parsed<Expression> {
        Ok(self.binary(0)?.0)
    }

    /// Reads an expression whose operators are at least as tight as `loosest`, with its height.
    fn binary(&mut self, loosest: usize) -> Parsed<(Expression, usize)> {
        let (mut left, mut height) = self.operand()?;
        while let Some((operator, level)) = self.operator(loosest) {
            let (right, right_height) = self.binary(level + 1)?;
            height = bounded(height.max(right_height) + 1)?;
            left = Expression::Binary(operator, Box::new([left, right]));
        }
        Ok((left, height))
    }

    fn operator(&mut self, loosest: usize) -> Option<(Operator, usize)> {
        self.skip_spaces();
        if self.rest.starts_with(">>") || self.rest.starts_with("//") {
            return None;
        }
        OPERATORS.iter().enumerate().skip(loosest).find_map(|(level, operators)| {
            let found = operators.iter().find(|(signs, _)| signs.iter().any(|sign| self.eat(sign)));
            found.map(|(_, operator)| (*operator, level))
        })
    }

    fn operand(&mut self) -> Parsed<(Expression, usize)> {
        self.depth = bounded(self.depth + 1)?;
        let (operand, height) = if self.eat("(") {
            let inner = self.binary(0)?;
            self.require(")")?;
            inner
        } else if self.eat("-") {
            match self.operand()? {
                (Expression::Number(number), height) => (Expression::Number(0.0 - number), height),
                (inner, height) => (Expression::Negate(inner.into()), height + 1),
            }
        } else if self.eat("not") || self.eat("!") {
            let (inner, height) = self.operand()?;
            (Expression::Not(inner.into()), height + 1)
        } else {
            self.value()?
        };
        self.depth -= 1;
        Ok((operand, bounded(height)?))
    }

    fn value(&mut self) -> Parsed<(Expression, usize)> {
        self.skip_spaces();
        let value = if self.rest.starts_with('$') {
            Expression::Variable(self.variable()?)
        } else if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            let digits = self.take_while(|it| it.is_ascii_digit() || it == '.');
            let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
            Expression::Number(number.ok_or_else(|| format!("`{digits:.40}` is not a number"))?)
        } else if self.eat("\"") {
            Expression::Text(self.text()?)
        } else if self.eat(".") {
            self.case(None)?
        } else {
            match self.name("a value")? {
                "true" => Expression::Flag(true),
                "false" => Expression::Flag(false),
                "null" => return Err("Yarn Spinner 2 and 3 have no `null`".to_owned()),
                name if self.eat("(") => return self.call(name),
                name if self.eat(".") => self.case(Some(name))?,
                name => {
                    return Err(format!(
                        "`{name}` is not a value; a variable begins with `$`, and a text needs \
                         double quotes"
                    ));
                }
            }
        };
        Ok((value, 1))
    }

    fn text(&mut self) -> Parsed<String> {
        let mut text = String::new();
        loop {
            match self.next_letter() {
                None => return Err("this text has no closing quote".to_owned()),
                Some('"') => return Ok(text),
                Some('\\') if self.rest.starts_with(['"', '\\']) => text.extend(self.next_letter()),
                Some(letter) => text.push(letter),
            }
        }
    }

    fn call(&mut self, name: &str) -> Parsed<(Expression, usize)> {
        let (mut arguments, mut height) = (Vec::new(), 0);
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return self.expected("`,` or `)`");
            }
            let (argument, own_height) = self.binary(0)?;
            arguments.push(argument);
            height = height.max(own_height);
        }
        Ok((Expression::Call(name.to_owned(), arguments), height + 1))
    }

    fn case(&mut self, owner: Option<&'a str>) -> Parsed<Expression> {
        let name = self.name("the case of an enum")?;
        (self.has_cases, self.last_enum) = (true, owner.or(self.last_enum));
        let Some(enums) = self.enums else { return Ok(Expression::Text(name.to_owned())) };
        let missing = || format!("no enum has the case `{}.{name}`", owner.unwrap_or_default());
        let values = enums.cases.get(name).ok_or_else(missing)?;
        if let Some(value) = self.last_enum.and_then(|likely| values.get(likely)) {
            return Ok(value.clone());
        }
        let value = values.values().next().filter(|_| owner.is_none()).ok_or_else(missing)?;
        if values.values().any(|other| other != value) {
            return Err(format!("several enums have `.{name}`; write the enum's name before it"));
        }
        Ok(value.clone())
    }
}

fn bounded(height: usize) -> Parsed<usize> {
    if height > MAX_HEIGHT {
        return Err(format!("this has more than {MAX_HEIGHT} parts inside one another"));
    }
    Ok(height)
}
