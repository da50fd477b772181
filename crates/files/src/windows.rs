//! The rules that only Windows has: a file that another program has open cannot be replaced, and
//! some names are not allowed. Other systems pass straight through these functions.

use std::io;
use std::time::Duration;

use greenroom_model::ids::is_reserved_on_windows;

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;

const ATTEMPTS: usize = 25;
const PAUSE: Duration = Duration::from_millis(20);

/// Whether an error says that another program has the file open.
pub(crate) fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Makes a change to a file, and tries again for half a second while the file is in use. Virus
/// scanners and search indexers briefly open every file that changes.
pub(crate) fn retry<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // A rename over an open file is reported as denied.
    let is_denied =
        |error: &io::Error| cfg!(windows) && error.raw_os_error() == Some(ACCESS_DENIED);
    for _ in 1..ATTEMPTS {
        match change() {
            Err(error) if is_in_use(&error) || is_denied(&error) => std::thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
    change()
}

/// Opens a file, provided that no program is reading or writing it. The file can still be removed.
#[cfg(windows)]
pub(crate) fn open_alone(path: &std::path::Path) -> io::Result<std::fs::File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_DELETE: u32 = 4;
    std::fs::File::options().read(true).share_mode(FILE_SHARE_DELETE).open(path)
}

/// The first name in a relative path that Windows takes for a device, or changes, or refuses.
pub(crate) fn forbidden_name(relative: &str) -> Option<&str> {
    let is_forbidden = |name: &&str| {
        is_reserved_on_windows(name)
            || name.ends_with(['.', ' '])
            || name.contains(['<', '>', ':', '"', '|', '?', '*'])
    };
    relative.split('/').find(is_forbidden).filter(|_| cfg!(windows))
}
