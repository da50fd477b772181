//! Reads tokens into syntax, by precedence climbing.

use greenroom_document::Span;

use super::lexer::{Token, TokenKind, tokens, unquote};
use super::syntax::{Binding, Expression, ExpressionKind, Operator, ParsedStatement};
use crate::{Fault, ProblemCode};

/// Bounds the height of the tree, and so the stack of any code that walks it.
const MAX_DEPTH: usize = 128;

type Parsed<T> = Result<T, Fault>;

pub(super) fn expression(text: &str) -> Parsed<Expression<'_>> {
    let mut parser = Parser::new(text);
    parser.tokens.retain(|token| token.kind != TokenKind::Newline);
    let expression = parser.expression(Binding::Or)?;
    match parser.peek() {
        None => Ok(expression),
        Some(_) => parser.expected("an operator such as `and`"),
    }
}

pub(super) fn block(text: &str) -> Parsed<Vec<ParsedStatement<'_>>> {
    let mut parser = Parser::new(text);
    let block = parser.block()?;
    match parser.peek() {
        None => Ok(block),
        Some(_) => parser.expected("a command"),
    }
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    end: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        let (mut tokens, mut open) = (tokens(text), 0);
        // Between parentheses, a line break separates nothing.
        tokens.retain(|token| {
            open += i32::from(token.text == "(") - i32::from(token.text == ")");
            token.kind != TokenKind::Newline || open <= 0
        });
        Self { tokens, at: 0, end: text.len(), depth: 0 }
    }

    fn peek(&self) -> Option<Token<'a>> {
        self.tokens.get(self.at).copied()
    }

    fn eat(&mut self, text: &str) -> Option<Token<'a>> {
        self.peek().filter(|token| token.text == text).inspect(|_| self.at += 1)
    }

    fn require(&mut self, text: &str) -> Parsed<Token<'a>> {
        self.eat(text).map_or_else(|| self.expected(&format!("`{text}`")), Ok)
    }

    fn skip_newlines(&mut self) {
        while self.eat("\n").is_some() {}
    }

    fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        let span = self.peek().map_or(Span::new(self.end, self.end), |token| token.span);
        Err(Fault::new(ProblemCode::Syntax, span, message))
    }

    fn expected<T>(&self, wanted: &str) -> Parsed<T> {
        self.fail(match self.peek() {
            None => format!("expected {wanted}, but the text ends"),
            Some(Token { kind: TokenKind::OpenText, .. }) => {
                "this text has no closing quote".into()
            }
            Some(Token { text: "\n", .. }) => format!("expected {wanted}, but the line ends"),
            Some(Token { text: "=", .. }) => "`=` sets a variable; to compare, write `==`".into(),
            Some(Token { text, .. }) => format!("expected {wanted}, but found `{text}`"),
        })
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        self.bound(self.depth)
    }

    /// A chain of operators grows upward from its first operand, which may be such a chain too.
    fn build(&self, form: ExpressionKind<'a>, span: Span) -> Parsed<Expression<'a>> {
        let height = 1 + form.parts().iter().map(|part| part.height).max().unwrap_or(0);
        self.bound(height).map(|()| Expression { form, span, height })
    }

    fn bound(&self, depth: usize) -> Parsed<()> {
        if depth > MAX_DEPTH {
            return self.fail(format!("this has more than {MAX_DEPTH} parts inside one another"));
        }
        Ok(())
    }

    fn block(&mut self) -> Parsed<Vec<ParsedStatement<'a>>> {
        let mut lines = Vec::new();
        loop {
            while self.eat(";").or_else(|| self.eat("\n")).is_some() {}
            if self.peek().is_none_or(|token| token.text == "}") {
                return Ok(lines);
            }
            let line = self.line()?;
            let is_parted = self.peek().is_none_or(|token| [";", "\n", "}"].contains(&token.text));
            if !is_parted && !matches!(line, ParsedStatement::If(..)) {
                return self.expected("`;` or a new line");
            }
            lines.push(line);
        }
    }

    fn line(&mut self) -> Parsed<ParsedStatement<'a>> {
        if self.eat("if").is_some() {
            return self.branch();
        }
        let Some(name) = self.peek().filter(|token| token.kind == TokenKind::Name) else {
            return self.expected("a command, `if`, or a variable to set");
        };
        self.at += 1;
        if self.eat("=").is_some() {
            Ok(ParsedStatement::Assign(name, self.expression(Binding::Or)?))
        } else if self.eat("(").is_some() {
            Ok(ParsedStatement::Call(name, self.arguments()?.0))
        } else {
            self.expected(&format!("`(` or `=` after `{}`", name.text))
        }
    }

    fn branch(&mut self) -> Parsed<ParsedStatement<'a>> {
        self.descend()?;
        let (condition, then) = (self.expression(Binding::Or)?, self.braces()?);
        self.skip_newlines();
        let otherwise = match self.eat("else") {
            None => Vec::new(),
            Some(_) if self.eat("if").is_some() => vec![self.branch()?],
            Some(_) => self.braces()?,
        };
        self.depth -= 1;
        Ok(ParsedStatement::If(condition, then, otherwise))
    }

    fn braces(&mut self) -> Parsed<Vec<ParsedStatement<'a>>> {
        self.skip_newlines();
        self.require("{")?;
        let block = self.block()?;
        self.require("}")?;
        Ok(block)
    }

    /// The arguments after an opening bracket, and the closing one.
    fn arguments(&mut self) -> Parsed<(Vec<Expression<'a>>, Span)> {
        let mut arguments = Vec::new();
        loop {
            if let Some(close) = self.eat(")") {
                return Ok((arguments, close.span));
            }
            arguments.push(self.expression(Binding::Or)?);
            if self.eat(",").is_none() && self.peek().is_none_or(|token| token.text != ")") {
                return self.expected("`,` or `)`");
            }
        }
    }

    fn expression(&mut self, loosest: Binding) -> Parsed<Expression<'a>> {
        self.descend()?;
        let (mut left, mut compared) = (self.operand()?, false);
        while let Some(operator) = self.peek().and_then(operator)
            && operator.binding() >= loosest
        {
            if operator.binding() == Binding::Comparison && std::mem::replace(&mut compared, true) {
                return self.fail("one comparison cannot follow another; join them with `and`");
            }
            self.at += 1;
            let right = self.expression(operator.binding().tighter())?;
            let span = left.span.to(right.span);
            left = self.build(ExpressionKind::Binary(operator, Box::new([left, right])), span)?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expression<'a>> {
        self.skip_newlines();
        let Some(token) = self.peek() else { return self.expected("a value") };
        self.at += 1;
        let (form, end) = match (token.kind, token.text) {
            (_, "true" | "false") => (ExpressionKind::Flag(token.text == "true"), token.span),
            (_, "not" | "!") => self.prefixed(ExpressionKind::Not, Binding::Not)?,
            (_, "-") => self.prefixed(ExpressionKind::Negate, Binding::Sign)?,
            (_, "(") => (self.expression(Binding::Or)?.form, self.require(")")?.span),
            (TokenKind::Text, text) => (ExpressionKind::Text(unquote(text)), token.span),
            (TokenKind::Number, text) => match text.parse::<f64>() {
                Ok(number) if number.is_finite() => (ExpressionKind::Number(number), token.span),
                _ => {
                    let message = format!("`{text}` is not a number");
                    return Err(Fault::new(ProblemCode::Syntax, token.span, message));
                }
            },
            (TokenKind::Name, _) if self.eat("(").is_some() => {
                let (arguments, close) = self.arguments()?;
                (ExpressionKind::Call(token, arguments), close)
            }
            (TokenKind::Name, name) => (ExpressionKind::Name(name), token.span),
            _ => {
                self.at -= 1;
                return self.expected("a value");
            }
        };
        self.build(form, token.span.to(end))
    }

    fn prefixed(
        &mut self,
        form: fn(Box<Expression<'a>>) -> ExpressionKind<'a>,
        binding: Binding,
    ) -> Parsed<(ExpressionKind<'a>, Span)> {
        let operand = self.expression(binding)?;
        let span = operand.span;
        Ok((form(Box::new(operand)), span))
    }
}

fn operator(token: Token<'_>) -> Option<Operator> {
    Some(match token.text {
        "or" | "||" => Operator::Or,
        "and" | "&&" => Operator::And,
        "==" => Operator::Equal,
        "!=" => Operator::NotEqual,
        "<" => Operator::Less,
        "<=" => Operator::AtMost,
        ">" => Operator::Greater,
        ">=" => Operator::AtLeast,
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        _ => return None,
    })
}
