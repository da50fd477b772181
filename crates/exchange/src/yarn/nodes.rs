//! Splits the files into nodes, and collects their declarations and enums.

use std::mem::take;
use std::rc::Rc;

use greenroom_model::text::with_plain_breaks;

use super::blocks::{self, Row};
use super::cursor::{Cursor, Enums, Parsed};
use super::rows::{self, Item, Step};
use super::sources::Source;
use super::syntax::{Expression, Guard, Node, Place, Remarks, Script};
use crate::plan::PlanError;

/// The most bytes on one row.
const MAX_ROW_BYTES: usize = 10_000;
/// Yarn counts a tab as this many spaces.
const TAB_WIDTH: usize = 8;

/// Reads all the files. An enum may be used above its declaration, so scripts that use any are
/// read twice.
pub fn read(sources: &[Source]) -> Result<(Script, Remarks), PlanError> {
    let first = Reader::read(sources, None)?;
    if !first.has_cases {
        return Ok((first.script, first.remarks));
    }
    let second = Reader::read(sources, Some(&first.found))?;
    Ok((second.script, second.remarks))
}

#[derive(Default)]
struct Reader<'a> {
    /// The enums of the first reading.
    known: Option<&'a Enums>,
    found: Enums,
    has_cases: bool,
    script: Script,
    remarks: Remarks,
    /// The node that is being read.
    node: Option<Node>,
    /// The rows of that node's body, once the body has begun.
    body: Option<Vec<Row>>,
    /// The place and the name of the enum that is being read.
    open_enum: Option<(Place, String)>,
    /// The comments that wait for a statement.
    comments: Vec<String>,
    blank_above: Option<usize>,
}

impl<'a> Reader<'a> {
    fn read(sources: &[Source], known: Option<&'a Enums>) -> Result<Self, PlanError> {
        let mut reader = Self { known, ..Self::default() };
        for source in sources {
            let file = Rc::<str>::from(source.name.as_str());
            for (row, line) in with_plain_breaks(&source.text).split('\n').zip(1..) {
                reader.row(row, Place { file: file.clone(), line, offset: 0 })?;
            }
            if let Some(node) = &reader.node {
                let missing = if reader.body.is_some() {
                    "`===` at its end"
                } else {
                    "`---` below its headers"
                };
                return Err(node.place.error(format!("this node has no {missing}")));
            }
            if let Some(last) = reader.script.nodes.last_mut() {
                last.comments.append(&mut reader.comments);
            }
        }
        Ok(reader)
    }

    fn row(&mut self, row: &str, place: Place) -> Result<(), PlanError> {
        if row.len() > MAX_ROW_BYTES {
            return Err(place.error(format!("this line is longer than {MAX_ROW_BYTES} bytes")));
        }
        // Files that were joined into one keep their byte order marks.
        let mut cursor = Cursor::new(row.trim_start_matches('\u{feff}'), self.known);
        let margin = cursor.take_while(char::is_whitespace).chars();
        let indent = margin.map(|it| if it == '\t' { TAB_WIDTH } else { 1 }).sum::<usize>();
        if cursor.rest.is_empty() {
            self.blank_above = Some(self.blank_above.unwrap_or(indent).min(indent));
        } else if self.body.is_none() {
            self.header(&mut cursor, &place).map_err(|cause| place.error(cause))?;
        } else if cursor.eat("===") {
            self.end_node()?;
            if !cursor.rest.trim_matches(['=', ' ', '\t']).is_empty() {
                self.header(&mut cursor, &place).map_err(|cause| place.error(cause))?;
            }
        } else {
            while !cursor.rest.is_empty() {
                let place = Place { offset: row.len() - cursor.rest.len(), ..place.clone() };
                let item = rows::item(&mut cursor, &place, &mut self.remarks);
                let added = item.and_then(|item| self.add(item, &place, indent));
                added.map_err(|cause| place.error(cause))?;
                cursor.skip_spaces();
            }
        }
        self.has_cases |= cursor.has_cases;
        Ok(())
    }

    fn header(&mut self, cursor: &mut Cursor<'_>, place: &Place) -> Parsed<()> {
        if let Some(comment) = rows::comment(cursor) {
            self.comments.push(comment);
            return Ok(());
        } else if cursor.rest.starts_with('#') {
            self.remarks.add(place, "a tag that belongs to no line is kept only as a note");
            self.comments.push(cursor.rest.to_owned());
            return Ok(());
        }
        let node = self.node.get_or_insert_with(|| Node {
            place: place.clone(),
            title: String::new(),
            guards: Vec::new(),
            headers: Vec::new(),
            comments: Vec::new(),
            body: Vec::new(),
        });
        if cursor.eat("---") {
            if node.title.is_empty() {
                return Err("this node has no `title:` header".to_owned());
            }
            cursor.take_while(|it| it == '-');
            (self.body, self.blank_above) = (Some(Vec::new()), None);
        } else {
            let key = cursor.name("a header, such as `title: Start`")?;
            if !cursor.eat(":") {
                return Err("expected a header, such as `title: Start`, or `---`".to_owned());
            }
            match key {
                "when" if cursor.eat("always") => node.guards.push(Guard::default()),
                "when" if cursor.eat("once") => node.guards.push(rows::once(cursor)?),
                "when" => node.guards.push(rows::condition(cursor)?),
                "title" if !node.title.is_empty() => {
                    return Err("this node has a title already; is `---` missing?".to_owned());
                }
                "title" => {
                    let title;
                    (title, cursor.rest) =
                        cursor.rest.split_at(cursor.rest.find("//").unwrap_or(cursor.rest.len()));
                    (node.title, node.place) = (title.trim().to_owned(), place.clone());
                }
                _ => node
                    .headers
                    .push((key.to_owned(), cursor.take_while(|_| true).trim().to_owned())),
            }
        }
        self.comments.extend(rows::comment(cursor));
        node.comments.append(&mut self.comments);
        if cursor.rest.trim().is_empty() { Ok(()) } else { cursor.expected("the end of the line") }
    }

    fn add(&mut self, item: Item, place: &Place, indent: usize) -> Parsed<()> {
        match item {
            Item::Comment(comment) => {
                self.comments.push(comment);
                return Ok(());
            }
            Item::Step(_) | Item::Enum(_) if self.open_enum.is_some() => {
                return Err("expected `<<case>>` or `<<endenum>>`".to_owned());
            }
            Item::Step(step) => {
                let takes_comments = !matches!(step, Step::Otherwise(_) | Step::Close);
                let comments = if takes_comments { take(&mut self.comments) } else { Vec::new() };
                let (place, blank_above) = (place.clone(), self.blank_above.take());
                let row = Row { place, indent, blank_above, comments, step };
                self.body.get_or_insert_default().push(row);
                return Ok(());
            }
            Item::Declaration(declaration, own_enum) => {
                self.found.variables.extend(own_enum.map(|own| (declaration.name.clone(), own)));
                self.script.declarations.push(declaration);
            }
            Item::Enum(name) => self.open_enum = Some((place.clone(), name)),
            Item::Case(name, value) => self.case(name, value)?,
            Item::EndEnum => _ = self.open_enum.take().ok_or("this belongs to no `<<enum>>`")?,
        }
        if let Some(node) = &mut self.node {
            node.comments.append(&mut self.comments);
        }
        Ok(())
    }

    fn case(&mut self, name: String, value: Option<Expression>) -> Parsed<()> {
        let (place, owner) = self.open_enum.as_ref().ok_or("this belongs to no `<<enum>>`")?;
        let remark = match &value {
            Some(value) if !value.is_constant() => {
                return Err("a case's value must be a number or a text".to_owned());
            }
            Some(_) => "there are no enums, so each case is written as its value",
            None => "there are no enums, so each case is written as a text with its name",
        };
        self.remarks.add(place, remark);
        let value = value.unwrap_or_else(|| Expression::Text(name.clone()));
        self.found.cases.entry(name).or_default().insert(owner.clone(), value);
        Ok(())
    }

    fn end_node(&mut self) -> Result<(), PlanError> {
        if let Some((place, _)) = &self.open_enum {
            return Err(place.error("this has no `<<endenum>>`"));
        }
        if let Some((mut node, rows)) = self.node.take().zip(self.body.take()) {
            node.body = blocks::read(rows, &mut self.remarks)?;
            node.comments.append(&mut self.comments);
            self.script.nodes.push(node);
        }
        Ok(())
    }
}
