//! Opens the editor, which is what the program does when it is given no command.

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
    use crate::editor::{self, Editor, Preferences};

    const DRIVERS: &str = if cfg!(target_os = "linux") {
        "The editor runs without a GPU on Mesa's software driver: install mesa-vulkan-drivers, or \
         vulkan-swrast on Arch"
    } else {
        "Install or update the graphics driver. The editor needs DirectX 12, Metal, Vulkan or OpenGL"
    };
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
    editor::run(editor).map_err(|error| match error {
        eframe::Error::Wgpu(error) => no_window(format_args!(
            "no graphics driver could draw the editor ({error}).\n{DRIVERS}"
        )),
        error => no_window(format_args!("the editor could not open a window: {error}")),
    })?;
    Ok(super::Status::Success)
}
