//! Cutscenes as contract JSON, from the File menu and by dropping a file on the window.

use egui::Key;

use crate::designer::Designer;
use crate::{film, inn};

#[test]
fn an_exported_cutscene_is_dropped_into_another_project_as_one_step() {
    let ((mut designer, _folder), away) = (film::open(), tempfile::tempdir().unwrap());
    let (json, again) = (away.path().join("toast.JSON"), away.path().join("again.json"));
    designer.with_path("Export this cutscene", &json);
    let exported = std::fs::read_to_string(&json).unwrap();

    let mut designer = Designer::with_the_demo();
    let before = designer.texts();
    designer.drop_files(&[&json]);
    designer.wait_until(|designer| designer.sees("Add the missing map maps/inn.ron."));
    designer.settle();
    assert_eq!(designer.texts(), before);
    designer.click("Import");
    designer.find(film::THERE);

    std::fs::write(&again, "someone's own").unwrap();
    designer.with_path("Export this cutscene", &again);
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
    designer.with_path("Export this cutscene", &json);
    designer.with_path("Check a cutscene", &json);
    designer.find("No problems in toast.json");
    designer.press(Key::Escape);

    let text = std::fs::read_to_string(&json).unwrap();
    std::fs::write(&json, text.replace(": 1000", ": 1001").replace("\"skip\"", "\"skips\""))
        .unwrap();
    for command in ["Check a cutscene", "Import a cutscene"] {
        designer.with_path(command, &json);
        designer
            .wait_until(|designer| designer.sees_part("out_of_range: timeline[0].from_permille"));
        designer.settle();
        assert!(designer.sees_part("unknown_field: skips") && !designer.sees("Import"));
        designer.click("Close");
    }
    assert_eq!(designer.texts(), before);
}

#[test]
fn an_export_spares_the_project_and_refuses_a_broken_cutscene() {
    let (mut designer, folder) = film::open();
    designer.with_path("Export this cutscene", &folder.path().join(inn::SUPPER));
    designer.click("Replace");
    assert!(designer.sees_part("a project's own file"));
    assert_eq!(std::fs::read_to_string(folder.path().join(inn::SUPPER)).unwrap(), inn::SUPPER_TEXT);
    designer.press(Key::Escape);

    designer.fill_in("Lasts", "5.5");
    designer.command("Export this cutscene");
    designer.find("Toast cannot be exported yet");
}
