//! Turns the public Rust types into the trees that C reads. Each key is the name of a Rust field.

use serde::Serialize;
use serde_json::Value as Json;

use super::boundary::hand_over;
use super::data::GreenroomData;
use crate::{Event, Value};

pub fn to_json(value: &impl Serialize) -> Json {
    serde_json::to_value(value).expect("the public types are plain data")
}

/// Gives the caller a tree to own, or null for `None`.
pub fn hand_out(value: &impl Serialize) -> *mut GreenroomData {
    match to_json(value) {
        Json::Null => std::ptr::null_mut(),
        json => hand_over(GreenroomData::of(json)),
    }
}

/// A whole number is written as `7.0` here, although a trace has `7`.
pub fn value_to_json(value: Value) -> Json {
    if let Value::Number(number) = value { number.into() } else { to_json(&value) }
}

/// The event's line of the trace, followed by the public fields that the trace leaves out.
pub fn event_to_json(event: &Event) -> Json {
    let mut json = serde_json::from_str(event.json()).unwrap_or_default();
    if let (Json::Object(traced), Json::Object(fields)) = (&mut json, to_json(&event.kind)) {
        for (key, value) in fields {
            traced.entry(key).or_insert(value);
        }
    }
    json
}
