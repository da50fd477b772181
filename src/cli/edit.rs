//! Opens the editor, which is what the program does when it is given no command.

#[cfg(all(feature = "editor", windows))]
mod console;

use std::path::Path;

use super::{CommandError, CommandResult};

fn no_window(why: impl std::fmt::Display) -> CommandError {
    CommandError::CannotRun(format!(
        "{why}.\nThe commands need no display, and `greenroom --help` describes them."
    ))
}

#[cfg(not(feature = "editor"))]
pub fn open(_: Option<&Path>) -> CommandResult {
    Err(no_window("this build has no editor"))
}

#[cfg(feature = "editor")]
pub fn open(path: Option<&Path>) -> CommandResult {
    #[cfg(windows)]
    return console::open(path);
    #[cfg(not(windows))]
    open_here(path)
}

/// Runs the editor in this process, until its window is closed.
#[cfg(feature = "editor")]
fn open_here(path: Option<&Path>) -> CommandResult {
    use crate::editor::{self, Editor, Preferences};

    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let needs_a_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_a_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        // A wrong path or a misspelt command is the likelier mistake, so that is reported first.
        path.map(greenroom_files::Folder::around).transpose()?;
        return Err(no_window("the editor needs a display, and there is none"));
    }
    let editor = match path {
        Some(path) => Editor::open(path, Preferences::of_user())?,
        None => Editor::resume(Preferences::of_user()),
    };
    // winit panics if this library is missing.
    #[cfg(all(unix, not(target_os = "macos")))]
    if !is_set("WAYLAND_DISPLAY")
        && !is_set("WAYLAND_SOCKET")
        && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()
    {
        return Err(no_window(
            "the editor needs libxkbcommon-x11; install libxkbcommon-x11-0, or your system's package for it",
        ));
    }
    editor::run(editor).map_err(|error| no_window(explain(&error)))?;
    Ok(super::Status::Success)
}

/// Why the window did not open, with advice if a graphics driver is the cause.
#[cfg(feature = "editor")]
fn explain(error: &eframe::Error) -> String {
    use eframe::Error;

    let advice = match error {
        #[cfg(any(windows, target_os = "macos"))]
        Error::Wgpu(_) => {
            "Install or update the graphics driver, or choose another by setting the environment \
             variable WGPU_BACKEND to dx12, metal, vulkan or gl"
        }
        #[cfg(not(any(windows, target_os = "macos")))]
        Error::Glutin(_) | Error::NoGlutinConfigs(..) | Error::OpenGL(_) => {
            "The editor needs OpenGL, and runs without a GPU on Mesa's software driver: install \
             libgl1, libegl1 and libgl1-mesa-dri, or mesa on Arch"
        }
        _ => return format!("the editor could not open a window: {error}"),
    };
    // This error's own text lists every setting that was asked of the driver.
    #[cfg(not(any(windows, target_os = "macos")))]
    let error: &dyn std::error::Error =
        if let Error::NoGlutinConfigs(_, cause) = error { cause.as_ref() } else { error };
    format!("no graphics driver could draw the editor ({error}).\n{advice}")
}
