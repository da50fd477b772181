//! Checks each value of a text against the schema. The check goes on after a problem, so that all
//! problems are reported.

use std::collections::HashSet;

use greenroom_model::ProblemCode::{self, InvalidType, OutOfRange, Syntax, UnknownField};
use greenroom_model::document::{Position, Span, Value};
use greenroom_model::{did_you_mean, ids};
use jsonc_parser::ast::{self, Value as Json};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::schema::{CUTSCENE, Form, Shape};
use super::{Contract, Entry, Location, Object, Problems, names};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// These limits are many times what the contract's own limits on lists allow.
const MAX_MEGABYTES: usize = 4;
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 32;
/// The items of a list beyond this many are not checked, since the list is refused anyway.
const MAX_ITEMS_CHECKED: usize = 1_000;

/// The first limit that a text goes over, and the offset at which it does.
fn broken_limit(text: &str) -> Option<(ProblemCode, usize, String)> {
    if text.len() > MAX_MEGABYTES << 20 {
        return Some((OutOfRange, 0, format!("a cutscene has at most {MAX_MEGABYTES} MB")));
    } else if let Some((at, _)) = text.match_indices(',').nth(MAX_VALUES) {
        return Some((OutOfRange, at, format!("a cutscene holds at most {MAX_VALUES} values")));
    }
    let (mut depth, mut is_in_string, mut bytes) = (0_usize, false, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (byte, is_in_string) {
            (b'"', _) => is_in_string = !is_in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) if depth == MAX_DEPTH => {
                let message = format!("arrays and objects are nested at most {MAX_DEPTH} deep");
                return Some((Syntax, at, message));
            }
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// Reads the valid values of the text. `None` if the text is not a JSON object.
pub fn read(text: &str, problems: &mut Problems) -> Option<Contract> {
    if let Some((code, at, message)) = broken_limit(text) {
        problems.add(code, &Location { path: String::new(), span: Span::new(at, at) }, message);
        return None;
    }
    let root = parse(text)
        .map_err(|(span, message)| {
            let place = Location { path: String::new(), span };
            problems.add(Syntax, &place, format!("this is not JSON: {message}"));
        })
        .ok()?;
    let mut reader = Reader { problems, items: Vec::new() };
    let place = Location { path: String::new(), span: span_of(&root) };
    let head = reader.object(&root, place, std::slice::from_ref(CUTSCENE))?;
    Some(Contract { head, items: reader.items })
}

fn parse(text: &str) -> Result<Json<'_>, (Span, String)> {
    let span = |start, end: usize| {
        Span::new(text.floor_char_boundary(start), text.ceil_char_boundary(end.max(start)))
    };
    let parsed =
        jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &STRICT).map_err(|error| {
            let span = span(error.range().start, error.range().end);
            let word = text[span.start..].split([',', ']', '}', ' ', '\r', '\n']).next();
            let word = String::from_iter(word.unwrap_or_default().chars().take(20));
            match error.kind() {
                ParseErrorKind::UnexpectedToken | ParseErrorKind::UnexpectedWord => {
                    (span, format!("`{}` is not allowed here", word.escape_debug()))
                }
                kind => (span, kind.to_string()),
            }
        })?;
    let root = parsed.value.ok_or((Span::default(), "the file is empty".to_owned()))?;
    // The parser that gives spans lets some things pass, such as a line break inside a string.
    serde_json::from_str::<serde::de::IgnoredAny>(text).map_err(|error| {
        let line = Position { line: error.line(), column: 1 }.offset(text);
        let at = line + error.column().saturating_sub(1);
        let message = error.to_string();
        (span(at, at), message.split(" at line ").next().unwrap_or_default().to_owned())
    })?;
    Ok(root)
}

fn span_of(node: &impl Ranged) -> Span {
    Span::new(node.start(), node.end())
}

struct Reader<'a> {
    problems: &'a mut Problems,
    items: Vec<(&'static str, Object)>,
}

impl Reader<'_> {
    fn mismatch<T>(&mut self, json: &Json<'_>, place: &Location, wanted: &str) -> Option<T> {
        let found = match json {
            Json::StringLit(_) => "a string".to_owned(),
            Json::NumberLit(number) => number.value.to_owned(),
            Json::BooleanLit(flag) => flag.value.to_string(),
            Json::Object(_) => "an object".to_owned(),
            Json::Array(_) => "an array".to_owned(),
            Json::NullKeyword(_) => "null".to_owned(),
        };
        self.problems.add(InvalidType, place, format!("expected {wanted}, but found {found}"));
        None
    }

    fn missing(&mut self, owner: &Location, name: &str) {
        let brace = Span::new(owner.span.start, owner.span.start + 1);
        self.problems.add(InvalidType, &owner.field(name, brace), "this field is missing");
    }

    fn object(
        &mut self,
        json: &Json<'_>,
        place: Location,
        forms: &'static [Form],
    ) -> Option<Object> {
        let Json::Object(object) = json else { return self.mismatch(json, &place, "an object") };
        let form = self.form(object, &place, forms)?;
        let mut seen = HashSet::new();
        for property in &object.properties {
            let name = property.name.as_str();
            let key = place.field(name, span_of(&property.name));
            if !form.has(name) {
                let hint = did_you_mean(name, form.fields.iter().map(|field| field.name));
                let message = format!("`{}` has no such field{hint}", form.kind());
                self.problems.add(UnknownField, &key, message);
            } else if !seen.insert(name) {
                self.problems.add(OutOfRange, &key, "this field appears twice");
            }
        }
        let mut entries = Vec::new();
        for field in form.fields {
            match (object.get(field.name).map(|property| &property.value), field.shape) {
                (None | Some(Json::NullKeyword(_)), Shape::Script) => {}
                (None, _) => self.missing(&place, field.name),
                (Some(json), shape) => {
                    let place = place.field(field.name, span_of(json));
                    let value = self.value(json, &place, field.name, shape, form);
                    entries.extend(value.map(|value| Entry { field, place, value }));
                }
            }
        }
        Some(Object { form, place, entries })
    }

    fn form(
        &mut self,
        object: &ast::Object<'_>,
        place: &Location,
        forms: &'static [Form],
    ) -> Option<&'static Form> {
        if let [only] = forms {
            return Some(only);
        }
        let Some(kind) = object.get("kind") else {
            self.missing(place, "kind");
            return None;
        };
        let names: Vec<_> = forms.iter().map(|form| form.name).collect();
        let name = self.word(&kind.value, &place.field("kind", span_of(&kind.value)), &names)?;
        forms.iter().find(|form| form.name == name)
    }

    /// Reads one value. Returns `None` for an invalid value, and for a list, whose items are
    /// collected separately.
    fn value(
        &mut self,
        json: &Json<'_>,
        place: &Location,
        name: &'static str,
        shape: Shape,
        owner: &Form,
    ) -> Option<Value> {
        match (shape, json) {
            (Shape::Kind, _) => self.word(json, place, &[owner.name]).map(Value::from),
            (Shape::Word(words), _) => Some(Value::Word(self.word(json, place, words)?.into())),
            (Shape::Flag, Json::BooleanLit(flag)) => Some(flag.value.into()),
            (Shape::Flag, _) => self.mismatch(json, place, "true or false"),
            (Shape::Whole { least, most }, Json::NumberLit(ast::NumberLit { value, .. }))
                if !value.contains(['.', 'e', 'E']) =>
            {
                let number = value.parse::<i64>().ok().and_then(|wide| u32::try_from(wide).ok());
                let number = number.filter(|number| (least..=most).contains(number));
                if number.is_none() {
                    let message =
                        format!("{value} is out of range: it must be from {least} to {most}");
                    self.problems.add(OutOfRange, place, message);
                }
                number.map(|number| f64::from(number).into())
            }
            (Shape::Whole { .. }, Json::NumberLit(_)) => {
                self.mismatch(json, place, "a whole number, with no point or exponent")
            }
            (Shape::Whole { .. }, _) => self.mismatch(json, place, "a whole number"),
            (Shape::List { forms, most }, Json::Array(array)) => {
                self.list(&array.elements, place, name, forms, most);
                None
            }
            (Shape::List { .. }, _) => self.mismatch(json, place, "an array"),
            (_, Json::StringLit(text)) => match broken_pattern(&text.value, shape) {
                None => Some((*text.value).into()),
                Some(wanted) => {
                    self.problems.add(
                        OutOfRange,
                        place,
                        format!("{:?} is not {wanted}", text.value),
                    );
                    None
                }
            },
            _ => self.mismatch(json, place, "a string"),
        }
    }

    fn list(
        &mut self,
        elements: &[Json<'_>],
        place: &Location,
        name: &'static str,
        forms: &'static [Form],
        most: usize,
    ) {
        if elements.len() > most {
            let message = format!("this has {} items, and may have at most {most}", elements.len());
            self.problems.add(OutOfRange, place, message);
        }
        for (index, json) in elements.iter().enumerate().take(MAX_ITEMS_CHECKED) {
            let place = Location { path: format!("{}[{index}]", place.path), span: span_of(json) };
            let item = self.object(json, place, forms);
            self.items.extend(item.map(|item| (name, item)));
        }
    }

    /// Finds the word among `words` that the JSON value spells in lower case.
    fn word(
        &mut self,
        json: &Json<'_>,
        place: &Location,
        words: &[&'static str],
    ) -> Option<&'static str> {
        let spellings = || words.iter().map(|word| word.to_lowercase());
        let wanted = || Vec::from_iter(spellings().map(|word| format!("{word:?}"))).join(" or ");
        let Json::StringLit(ast::StringLit { value, .. }) = json else {
            return self.mismatch(json, place, &wanted());
        };
        let word = words.iter().find(|word| word.to_lowercase() == *value);
        if word.is_none() {
            let hint = did_you_mean(value, spellings());
            let message = format!("expected {}, but found {value:?}{hint}", wanted());
            self.problems.add(InvalidType, place, message);
        }
        word.copied()
    }
}

/// Describes the pattern that the text should match, if it does not match.
fn broken_pattern(text: &str, shape: Shape) -> Option<&'static str> {
    let (fits, wanted) = match shape {
        Shape::ContentId | Shape::TextKey | Shape::Script | Shape::Actor => (
            names::is_qualified(text),
            "`namespace:id`, which matches ^[a-z][a-z0-9_]{0,31}:[a-z][a-z0-9_]{0,95}$",
        ),
        Shape::Marker => (
            names::is_marker(text),
            "`namespace:map/marker`, whose parts have at most 32, 96 and 96 small letters, digits \
             and `_`, and begin with a letter",
        ),
        Shape::Id | Shape::Item { .. } => {
            (ids::is_valid(text), "an id, which matches ^[a-z][a-z0-9_]{0,95}$")
        }
        Shape::Audio => (
            !text.starts_with('/') && text.split(['/', '\\']).all(|part| part != ".."),
            "a path under audio/",
        ),
        _ => return None,
    };
    (!fits).then_some(wanted)
}
