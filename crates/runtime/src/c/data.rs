//! Structured data crosses to C as one kind of tree, so that it can gain fields without breaking a
//! game.

use std::ffi::{CStr, CString, c_char};
use std::sync::OnceLock;

use serde_json::Value as Json;

use super::boundary::{c_string, take_back};

/// A tree with the shapes of JSON: records, lists, texts, numbers and flags.
pub struct GreenroomData {
    shape: Shape,
    json: OnceLock<CString>,
}

enum Shape {
    Plain(Json),
    Text(String, OnceLock<CString>),
    List(Vec<GreenroomData>),
    Record(Vec<(String, GreenroomData)>),
}

impl GreenroomData {
    /// A field that is null is left out.
    pub(super) fn of(json: Json) -> Self {
        let shape = match json {
            Json::String(text) => Shape::Text(text, OnceLock::new()),
            Json::Array(items) => Shape::List(items.into_iter().map(Self::of).collect()),
            Json::Object(fields) => {
                let present = fields.into_iter().filter(|(_, value)| !value.is_null());
                Shape::Record(present.map(|(key, value)| (key, Self::of(value))).collect())
            }
            plain => Shape::Plain(plain),
        };
        Self { shape, json: OnceLock::new() }
    }

    fn to_json(&self) -> Json {
        match &self.shape {
            Shape::Plain(plain) => plain.clone(),
            Shape::Text(text, _) => text.as_str().into(),
            Shape::List(items) => items.iter().map(Self::to_json).collect(),
            Shape::Record(fields) => fields.iter().map(|(key, it)| (key, it.to_json())).collect(),
        }
    }

    fn field(&self, key: &str) -> Option<&Self> {
        let Shape::Record(fields) = &self.shape else { return None };
        fields.iter().find(|(own, _)| own == key).map(|(_, field)| field)
    }
}

/// # Safety
/// Each pointer is null or valid, `data` for `'a`.
unsafe fn find<'a>(data: *const GreenroomData, path: *const c_char) -> Option<&'a GreenroomData> {
    // SAFETY: the caller's promise.
    let (data, path) = unsafe { (data.as_ref()?, (!path.is_null()).then(|| CStr::from_ptr(path))) };
    let keys = path.unwrap_or_default().to_str().ok()?.split('.');
    keys.filter(|key| !key.is_empty()).try_fold(data, GreenroomData::field)
}

/// The part of `data` at `path`, such as `"package.to"`, or NULL if there is none. Here and below,
/// an empty or NULL path is `data` itself, and what is returned lasts as long as `data` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_field(
    data: *const GreenroomData,
    path: *const c_char,
) -> *const GreenroomData {
    // SAFETY: the terms of the interface.
    unsafe { find(data, path) }.map_or(std::ptr::null(), std::ptr::from_ref)
}

/// The text at `path`, or an empty text if there is none. The result is never NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_text(
    data: *const GreenroomData,
    path: *const c_char,
) -> *const c_char {
    // SAFETY: the terms of the interface.
    match unsafe { find(data, path) }.map(|found| &found.shape) {
        Some(Shape::Text(text, for_c)) => for_c.get_or_init(|| c_string(text)).as_ptr(),
        _ => c"".as_ptr(),
    }
}

/// The number at `path`, or 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_number(data: *const GreenroomData, path: *const c_char) -> f64 {
    // SAFETY: the terms of the interface.
    match unsafe { find(data, path) }.map(|found| &found.shape) {
        Some(Shape::Plain(plain)) => plain.as_f64().unwrap_or_default(),
        _ => 0.0,
    }
}

/// Whether there is a flag at `path`, and it is true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_flag(data: *const GreenroomData, path: *const c_char) -> bool {
    // SAFETY: the terms of the interface.
    let found = unsafe { find(data, path) };
    found.is_some_and(|found| matches!(found.shape, Shape::Plain(Json::Bool(true))))
}

/// An item of a list, counted from 0, or NULL after the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_item(
    list: *const GreenroomData,
    index: usize,
) -> *const GreenroomData {
    // SAFETY: the terms of the interface.
    match unsafe { list.as_ref() }.map(|list| &list.shape) {
        Some(Shape::List(items)) => items.get(index).map_or(std::ptr::null(), std::ptr::from_ref),
        _ => std::ptr::null(),
    }
}

/// All of `data` as JSON, which for NULL is `null`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_json(data: *const GreenroomData) -> *const c_char {
    // SAFETY: the terms of the interface.
    let Some(data) = (unsafe { data.as_ref() }) else { return c"null".as_ptr() };
    data.json.get_or_init(|| c_string(&data.to_json().to_string())).as_ptr()
}

/// Frees data that was returned without `const`, with all its parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_data_free(data: *mut GreenroomData) {
    // SAFETY: the terms of the interface.
    unsafe { take_back(data) }
}
