//! The compact export, from the File menu.

use crate::film;

#[test]
fn the_export_for_a_game_has_unsaved_edits_and_asks_before_it_replaces_a_file() {
    let ((mut designer, _folder), away) = (film::open(), tempfile::tempdir().unwrap());
    let path = away.path().join("inn.greenroom");
    designer.with_path("Export for a game", &path);
    assert!(designer.sees_part("Exported to"));
    let first = std::fs::read(&path).unwrap();
    assert_eq!(greenroom_compact::read(&first).unwrap().manifest(), designer.project().manifest());

    designer.fill_in("Lasts", "20");
    designer.with_path("Export for a game", &path);
    assert_eq!(std::fs::read(&path).unwrap(), first);
    designer.click("Replace");
    assert_ne!(std::fs::read(&path).unwrap(), first);
}

#[test]
fn a_project_with_an_error_is_not_exported_for_a_game() {
    let (mut designer, _folder) = film::open();
    designer.fill_in("Lasts", "5.5");
    designer.command("Export for a game");
    designer.find("The project cannot be exported yet");
}
