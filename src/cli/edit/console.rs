//! Keeps a console window from staying open behind the editor on Windows.
//!
//! The commands need a console, so Windows opens one for the program even after a double-click. The
//! program therefore starts the editor as a second process whose console is hidden, and ends.

use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use greenroom_files::Folder;

use crate::cli::{CommandError, CommandResult, Status};

/// If this variable has any value, the editor runs in this process.
const CONSOLE: &str = "GREENROOM_CONSOLE";
/// The value that the second process gets.
const HIDDEN: &str = "hidden";
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub fn open(path: Option<&Path>) -> CommandResult {
    match std::env::var_os(CONSOLE) {
        None => start_second_process(path),
        Some(value) if value == HIDDEN => super::open_here(path).inspect_err(show),
        Some(_) => super::open_here(path),
    }
}

fn start_second_process(path: Option<&Path>) -> CommandResult {
    // A wrong path is reported in the terminal where it was typed.
    path.map(Folder::around).transpose()?;
    let started = std::env::current_exe().and_then(|program| {
        let mut command = Command::new(program);
        command.args(std::env::args_os().skip(1)).env(CONSOLE, HIDDEN);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.creation_flags(CREATE_NO_WINDOW).spawn()
    });
    // An editor with a console behind it is better than none.
    started.map_or_else(|_| super::open_here(path), |_| Ok(Status::Success))
}

fn show(error: &CommandError) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("greenroom")
        .set_description(format!("Error: {error}"))
        .show();
}
