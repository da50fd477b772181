//! Cutscenes as contract JSON, from the File menu and by dropping a file on the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Key;

use crate::designer::Designer;
use crate::{film, inn};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_on_the_window(designer: &mut Designer, path: &Path) {
    designer.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
    designer.settle();
}

fn with_path(designer: &mut Designer, command: &str, path: &Path) {
    designer.command(command);
    designer.enter(&path.display().to_string());
}

#[test]
fn an_exported_cutscene_is_dropped_into_another_project_as_one_step() {
    let ((mut designer, _folder), away) = (film::open(), tempfile::tempdir().unwrap());
    let (json, again) = (away.path().join("toast.JSON"), away.path().join("again.json"));
    with_path(&mut designer, "Export this cutscene", &json);
    let exported = std::fs::read_to_string(&json).unwrap();

    let mut designer = Designer::with_the_demo();
    let before = designer.texts();
    drop_on_the_window(&mut designer, &json);
    designer.find("Add the missing map maps/inn.ron.");
    assert_eq!(designer.texts(), before);
    designer.click("Import");
    designer.find(film::THERE);

    std::fs::write(&again, "someone's own").unwrap();
    with_path(&mut designer, "Export this cutscene", &again);
    assert_eq!(std::fs::read_to_string(&again).unwrap(), "someone's own");
    designer.click("Replace");
    assert_eq!(std::fs::read_to_string(&again).unwrap(), exported);
    designer.undo();
    assert_eq!(designer.texts(), before);
}

#[test]
fn every_fault_of_a_file_is_listed_and_nothing_is_imported() {
    let (mut designer, folder) = film::open();
    let (json, before) = (folder.path().join("toast.json"), designer.texts());
    with_path(&mut designer, "Export this cutscene", &json);
    with_path(&mut designer, "Check a cutscene", &json);
    designer.find("No problems in toast.json");
    designer.press(Key::Escape);

    let text = std::fs::read_to_string(&json).unwrap();
    std::fs::write(&json, text.replace(": 1000", ": 1001").replace("\"skip\"", "\"skips\""))
        .unwrap();
    for command in ["Check a cutscene", "Import a cutscene"] {
        with_path(&mut designer, command, &json);
        assert!(designer.sees_part("out_of_range: timeline[0].from_permille"));
        assert!(designer.sees_part("unknown_field: skips") && !designer.sees("Import"));
        designer.click("Close");
    }
    assert_eq!(designer.texts(), before);
}

#[test]
fn an_export_spares_the_project_and_refuses_a_broken_cutscene() {
    let (mut designer, folder) = film::open();
    with_path(&mut designer, "Export this cutscene", &folder.path().join(inn::SUPPER));
    designer.click("Replace");
    assert!(designer.sees_part("a project's own file"));
    assert_eq!(std::fs::read_to_string(folder.path().join(inn::SUPPER)).unwrap(), inn::SUPPER_TEXT);
    designer.press(Key::Escape);

    designer.fill_in("Lasts", "110");
    designer.command("Export this cutscene");
    designer.find("Toast cannot be exported yet");
}
