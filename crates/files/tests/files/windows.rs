//! Saving where a file that is open cannot be replaced, and where some names are not allowed.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;

use greenroom_model::Edit;

use crate::{SCENE, Sandbox, TEXT, new_name, path};

/// Opens a file as a spreadsheet program does, which lets others only read it.
fn hold(sandbox: &Sandbox, file: &str) -> File {
    const FILE_SHARE_READ: u32 = 1;
    File::options().read(true).share_mode(FILE_SHARE_READ).open(sandbox.at(file)).expect("a file")
}

#[test]
fn a_file_that_another_program_holds_is_saved_once_it_is_closed() {
    let rename = Edit::Rename { file: path(SCENE), to: path("scenes/t.ron") };
    for edit in [new_name(SCENE), Edit::Delete { file: path(SCENE) }, rename] {
        let sandbox = Sandbox::new();
        let (mut history, held) = (sandbox.edited(&[edit]), hold(&sandbox, SCENE));
        sandbox.check_save(&mut history, &["scenes/s.ron was not saved: another program has"]);
        assert_eq!(sandbox.names("scenes"), ["s.ron"]);
        assert_eq!(sandbox.read(SCENE), TEXT);
        drop(held);
        sandbox.check_save(&mut history, &[]);
        assert!(history.unsaved().is_empty());
    }
}

#[test]
fn a_name_that_windows_does_not_allow_is_refused_and_the_old_file_stays() {
    for to in
        ["scenes/aux.ron", "scenes/COM1/s.ron", "scenes/Act 1: Inn/s.ron", "scenes/End./s.ron"]
    {
        let sandbox = Sandbox::new();
        let mut history = sandbox.edited(&[Edit::Rename { file: path(SCENE), to: path(to) }]);
        sandbox.check_save(&mut history, &["Windows does not allow the name"]);
        assert_eq!(sandbox.names("scenes"), ["s.ron"]);
    }
}
