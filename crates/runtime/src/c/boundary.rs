//! Checks the arguments from C, and turns failures and panics into messages.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::ErrorKind;

thread_local!(static LAST_ERROR: RefCell<Option<Failure>> = const { RefCell::new(None) });

/// An error as C reads it.
pub struct Failure {
    kind: &'static CStr,
    message: CString,
}

impl Failure {
    pub fn misuse(message: String) -> Self {
        Self { kind: c"argument", message: c_string(&message) }
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Project => c"project",
            ErrorKind::Argument => c"argument",
            ErrorKind::Code => c"code",
            ErrorKind::DamagedSave => c"damaged_save",
            ErrorKind::ForeignSave => c"foreign_save",
            ErrorKind::NewerSave => c"newer_save",
        };
        Self { kind, message: c_string(&error.to_string()) }
    }
}

/// The result of a call from C.
pub type Fallible<T> = Result<T, Failure>;

/// The error message of this thread's latest call that can fail, or NULL if that call succeeded.
/// The text lasts until the next such call.
#[unsafe(no_mangle)]
pub extern "C" fn greenroom_last_error() -> *const c_char {
    last_error(|failure| &failure.message)
}

/// The kind of that error, or NULL. The words stay the same from release to release: `project`,
/// `argument`, `code`, `damaged_save`, `foreign_save`, `newer_save` or `internal`.
#[unsafe(no_mangle)]
pub extern "C" fn greenroom_last_error_kind() -> *const c_char {
    last_error(|failure| failure.kind)
}

fn last_error(part: fn(&Failure) -> &CStr) -> *const c_char {
    let error = LAST_ERROR.try_with(|error| error.borrow().as_ref().map(|own| part(own).as_ptr()));
    error.ok().flatten().unwrap_or_default()
}

/// Does the work of a call that can fail, and gives null or false if it does.
pub fn guard<T: Default>(work: impl FnOnce() -> Fallible<T>) -> T {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        let message = c_string(&format!("greenroom has met a fault of its own: {cause}"));
        Err(Failure { kind: c"internal", message })
    });
    let (value, error) =
        outcome.map_or_else(|error| (T::default(), Some(error)), |value| (value, None));
    // A thread that is ending has nowhere to keep the error.
    _ = LAST_ERROR.try_with(|last| last.replace(error));
    value
}

/// Replaces each NUL, which would cut the text short.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub fn hand_over<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// # Safety
/// `pointer` is null, or came from [`hand_over`] and is not used again.
pub unsafe fn take_back<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: it came from `Box::into_raw`, and nobody else has it.
        let value = unsafe { Box::from_raw(pointer) };
        _ = catch_unwind(AssertUnwindSafe(|| drop(value)));
    }
}

/// # Safety
/// `pointer` is null, or valid for `'a`.
pub unsafe fn borrow<'a, T>(pointer: *const T, name: &str) -> Fallible<&'a T> {
    // SAFETY: the caller's promise.
    unsafe { pointer.as_ref() }.ok_or_else(|| Failure::misuse(format!("`{name}` is NULL")))
}

/// # Safety
/// `pointer` is null, or a string with a NUL at its end that lasts for `'a`.
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Fallible<&'a str> {
    // SAFETY: the caller's promise, and `borrow` has refused null.
    let text = unsafe { borrow(pointer, name).map(|_| CStr::from_ptr(pointer)) }?;
    text.to_str().map_err(|_| Failure::misuse(format!("`{name}` is not UTF-8")))
}

/// # Safety
/// As for [`text`].
pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Fallible<Option<&'a str>> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { text(pointer, name) }).transpose()
}

/// # Safety
/// `pointer` is null, or points to `count` values that last for `'a`.
pub unsafe fn slice<'a, T>(pointer: *const T, count: usize, name: &str) -> Fallible<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX.unsigned_abs() / size_of::<T>() {
        return Err(Failure::misuse(format!("`{name}` cannot be {count} long")));
    }
    // SAFETY: the caller's promise, and `borrow` has refused null.
    unsafe { borrow(pointer, name).map(|_| std::slice::from_raw_parts(pointer, count)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert!(!guard::<bool>(|| panic!("tick {}", 7)));
        // SAFETY: it is a string, and no call comes before its last use.
        let error = unsafe { CStr::from_ptr(greenroom_last_error()) };
        assert_eq!(error, c"greenroom has met a fault of its own: tick 7");
    }
}
