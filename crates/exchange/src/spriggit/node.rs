//! Reads a YAML or JSON file as a tree with line numbers. Every scalar stays text until a field
//! asks for a type, since a line of dialogue may well be `No`, `1.50` or `Null`.

use std::rc::Rc;

use granit_parser::{ErrorKind, Event, Parser};

use crate::plan::{PlanError, decode};

const MAX_DEPTH: usize = 64;
/// The most items in a list, such as a scene's actions.
pub const MAX_ITEMS: usize = 10_000;
/// The most fields in a record.
const MAX_FIELDS: usize = 500;

/// One value of a YAML or JSON file.
#[derive(Debug)]
pub struct Node {
    file: Rc<str>,
    line: usize,
    /// The name of this field, or of the list that holds this value.
    key: String,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Text(String),
    List(Vec<Node>),
    Map(Vec<Node>),
}

impl Node {
    pub fn parse(path: &str, bytes: &[u8]) -> Result<Self, PlanError> {
        let (text, file) = (decode(path, bytes)?, Rc::<str>::from(path));
        // The stack of open containers, each with the key of its next value.
        let mut open: Vec<(Self, Option<String>)> = Vec::new();
        let mut root = None;
        for event in Parser::new_from_str(&text) {
            let (event, span) = event.map_err(|error| match error.kind() {
                ErrorKind::RecursionLimitExceeded => too_deep(path, error.marker().line()),
                _ => syntax(path, &text, error.marker().line(), error.info()),
            })?;
            let line = span.start.line();
            let node = |body| Self { file: file.clone(), line, key: String::new(), body };
            let mut done = match event {
                Event::Scalar { value, .. } => node(Body::Text(value.into_owned())),
                Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                    if open.len() == MAX_DEPTH {
                        return Err(too_deep(path, line));
                    }
                    let is_list = matches!(event, Event::SequenceStart { .. });
                    let mut begun = node(if is_list { Body::List } else { Body::Map }(Vec::new()));
                    begun.key = open.last().and_then(|(_, key)| key.clone()).unwrap_or_default();
                    open.push((begun, None));
                    continue;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => match open.pop() {
                    Some((ended, _)) => ended,
                    None => continue,
                },
                Event::Alias { .. } => {
                    return Err(PlanError::at(path, line, "Spriggit writes no `*` aliases"));
                }
                _ => continue,
            };
            match open.last_mut() {
                None if root.is_none() => root = Some(done),
                None if done.is_null() => {}
                None => return Err(PlanError::at(path, line, "a file holds only one record")),
                Some((full, _)) if full.fields().len() == MAX_FIELDS => {
                    return Err(
                        full.error(format!("a record may have at most {MAX_FIELDS} fields"))
                    );
                }
                Some((full, _)) if full.items().len() == MAX_ITEMS => {
                    return Err(full.error(format!("a list may have at most {MAX_ITEMS} items")));
                }
                Some((Self { body: Body::Map(fields), .. }, key)) => {
                    match (key.take(), done.as_text()) {
                        (Some(key), _) => fields.push(Self { key, ..done }),
                        (None, Some(name)) if fields.iter().any(|field| field.key == name) => {
                            return Err(PlanError::at(
                                path,
                                line,
                                format!("`{name}` appears twice"),
                            ));
                        }
                        (None, name) => *key = Some(name.unwrap_or_default().to_owned()),
                    }
                }
                Some((Self { body: Body::List(items), key, .. }, _)) => {
                    done.key.clone_from(key);
                    items.push(done);
                }
                Some(_) => {}
            }
        }
        let record = root.filter(|root| matches!(root.body, Body::Map(_)));
        record.ok_or_else(|| syntax(path, &text, 1, "this holds no record".into()))
    }

    pub fn type_error(&self, wanted: &str) -> PlanError {
        let found = match &self.body {
            Body::Text(text) => format!("`{text}`"),
            Body::List(_) => "a list".into(),
            Body::Map(_) => "a record".into(),
        };
        self.error(format!("`{}` should be {wanted}, but is {found}", self.key))
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> PlanError {
        PlanError::at(&self.file, self.line, cause)
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Body::Text(text) = &self.body { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Body::List(items) = &self.body { items } else { &[] }
    }

    pub fn fields(&self) -> &[Self] {
        if let Body::Map(fields) = &self.body { fields } else { &[] }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.as_text(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    /// A field, even if its value is `Null`.
    pub fn written(&self, key: &str) -> Option<&Self> {
        self.fields().iter().find(|field| field.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.written(key).filter(|field| !field.is_null())
    }

    /// The text of a field. A missing field gives an empty text.
    pub fn text(&self, key: &str) -> Result<String, PlanError> {
        let Some(field) = self.get(key) else { return Ok(String::new()) };
        field.as_text().map(str::to_owned).ok_or_else(|| field.type_error("text"))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, PlanError> {
        let read = |field: &Self| {
            let number = field.as_text().and_then(|text| text.trim().parse::<f64>().ok());
            number.filter(|number| number.is_finite()).ok_or_else(|| field.type_error("a number"))
        };
        self.get(key).map(read).transpose()
    }

    pub fn whole(&self, key: &str) -> Result<Option<i64>, PlanError> {
        let read = |field: &Self| {
            field.as_text().and_then(whole).ok_or_else(|| field.type_error("a whole number"))
        };
        self.get(key).map(read).transpose()
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).and_then(Self::as_text).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    pub fn records<T>(
        &self,
        key: &str,
        read: impl Fn(&Self) -> Result<T, PlanError>,
    ) -> Result<Vec<T>, PlanError> {
        let record = |item: &Self| match item.body {
            Body::Map(_) => read(item),
            _ => Err(item.type_error("a list of records")),
        };
        self.list(key)?.iter().map(record).collect()
    }

    pub fn list(&self, key: &str) -> Result<&[Self], PlanError> {
        match self.get(key) {
            Some(field) if !matches!(field.body, Body::List(_)) => Err(field.type_error("a list")),
            field => Ok(field.map_or(&[], Self::items)),
        }
    }

    /// Reads an enum field, written as a name or a number, and returns its position in `names`. A
    /// missing field gives 0.
    pub fn choice(&self, key: &str, names: &[&str]) -> Result<usize, PlanError> {
        let Some(field) = self.get(key) else { return Ok(0) };
        let text = field.as_text().unwrap_or_default().trim();
        let numbered = whole(text).and_then(|number| usize::try_from(number).ok());
        let named = names.iter().position(|name| name.eq_ignore_ascii_case(text));
        let position = named.or(numbered).filter(|position| *position < names.len());
        position.ok_or_else(|| field.type_error(&format!("one of {}", names.join(", "))))
    }

    /// Reads flags. Flags are names or raw numbers, in a list or separated by commas.
    pub fn flags(&self, key: &str, known: &[(&str, u32)]) -> Flags {
        let field = self.get(key);
        let texts = field.into_iter().chain(field.map_or(&[][..], Self::items));
        let words = texts.filter_map(Self::as_text).flat_map(|text| text.split([',', '|']));
        let mut flags = Flags::default();
        for word in words.map(str::trim) {
            let named = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
            match named.map(|(_, bit)| *bit).or(whole(word).map(|bits| bits as u32)) {
                Some(bits) => flags.bits |= bits,
                None => flags.unknown.push(word.to_owned()),
            }
        }
        let strange = known.iter().fold(flags.bits, |left, (_, bit)| left & !bit);
        flags.unknown.extend((strange != 0).then(|| format!("{strange:#X}")));
        flags
    }
}

/// The flags of a record, and the names of any that the importer does not know.
#[derive(Debug, Default)]
pub struct Flags {
    bits: u32,
    pub unknown: Vec<String>,
}

impl Flags {
    pub fn has(&self, (_, bit): (&str, u32)) -> bool {
        self.bits & bit != 0
    }
}

pub fn whole(text: &str) -> Option<i64> {
    let text = text.trim();
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

fn too_deep(path: &str, line: usize) -> PlanError {
    PlanError::at(path, line, format!("this is nested more than {MAX_DEPTH} deep"))
}

fn syntax(path: &str, text: &str, line: usize, cause: String) -> PlanError {
    match text.lines().position(|line| line.starts_with("<<<<<<<")) {
        Some(marker) => PlanError::at(path, marker + 1, "this is an unresolved merge conflict"),
        None => PlanError::at(path, line, cause),
    }
}
