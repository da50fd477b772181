//! Reads the parts of Tiled's JSON format that serde cannot derive.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeOwned, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value as Json};

use super::files::Fault;
use super::format::{Properties, PropertyValue};
use super::limits::too_deep;

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = match message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause) {
            _ if error.is_eof() => Fault::CUT_SHORT.into(),
            "recursion limit exceeded" => too_deep(),
            cause if error.is_syntax() => format!("this is not JSON: {cause}"),
            cause => {
                let words = [
                    ("expected u32", "expected a whole number that is not negative"),
                    ("expected i32", "expected a whole number"),
                    ("expected f64", "expected a number"),
                    ("expected struct", "expected a Tiled"),
                ];
                words.iter().fold(cause.to_owned(), |cause, (old, new)| cause.replace(old, new))
            }
        };
        Fault { line: Some(error.line()), cause }
    })
}

/// What a file says that it is, such as `map` or `tileset`. Files of Tiled 0.18 do not say.
pub fn type_of(text: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    serde_json::from_str::<Typed>(text).ok().map(|typed| typed.r#type)
}

/// A value that Tiled writes either as a list or in one other way. An untagged enum would hold a
/// whole layer in memory twice, and lose the place of an error.
pub enum ListOr<Item, Other> {
    List(Vec<Item>),
    Other(Other),
}

impl<Item, Other> Default for ListOr<Item, Other> {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl<'de, Item: Deserialize<'de>, Other: Deserialize<'de>> Deserialize<'de>
    for ListOr<Item, Other>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListOrVisitor(PhantomData))
    }
}

struct ListOrVisitor<Item, Other>(PhantomData<(Item, Other)>);

impl<'de, Item: Deserialize<'de>, Other: Deserialize<'de>> Visitor<'de>
    for ListOrVisitor<Item, Other>
{
    type Value = ListOr<Item, Other>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(ListOr::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(ListOr::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Other::deserialize(MapAccessDeserializer::new(map)).map(ListOr::Other)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Other::deserialize(StrDeserializer::new(text)).map(ListOr::Other)
    }
}

/// Tiled 1.1 and older wrote properties as the keys of an object. Later versions write a list.
impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match ListOr::<Map<String, Json>, Map<String, Json>>::deserialize(deserializer)? {
            ListOr::List(list) => {
                Self(list.iter().map(|entry| (text(entry, "name").into(), typed(entry))).collect())
            }
            ListOr::Other(keys) => members(&keys),
        })
    }
}

fn text<'a>(entry: &'a Map<String, Json>, key: &str) -> &'a str {
    entry.get(key).and_then(Json::as_str).unwrap_or_default()
}

fn members(keys: &Map<String, Json>) -> Properties {
    Properties(keys.iter().map(|(name, value)| (name.clone(), untyped(value))).collect())
}

/// The value of a property, or of an item of a list, which has its type beside it.
fn typed(entry: &Map<String, Json>) -> PropertyValue {
    let value = entry.get("value").unwrap_or(&Json::Null);
    let number = value.as_u64().and_then(|number| u32::try_from(number).ok());
    match (value, number) {
        (_, Some(number)) if text(entry, "type") == "object" => PropertyValue::Object(number),
        (Json::Object(keys), _) => PropertyValue::Class {
            // A map spells the key in one way, and a project in the other.
            class: [text(entry, "propertytype"), text(entry, "propertyType")].concat(),
            members: members(keys),
        },
        _ => untyped(value),
    }
}

fn untyped(value: &Json) -> PropertyValue {
    match value {
        Json::Null => PropertyValue::text(""),
        Json::Bool(flag) => PropertyValue::Text(flag.to_string()),
        Json::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(number) => PropertyValue::number(number),
            None => PropertyValue::Text(number.to_string()),
        },
        Json::String(text) => PropertyValue::text(text),
        Json::Array(items) => {
            let item = |item: &Json| item.as_object().map_or_else(|| untyped(item), typed);
            PropertyValue::List(items.iter().map(item).collect())
        }
        Json::Object(keys) => PropertyValue::Class { class: String::new(), members: members(keys) },
    }
}
