//! Skyrim scenes and Tiled maps, from the File menu and by dropping them on the window.

use std::fs;
use std::path::{Path, PathBuf};

use egui::Key;

use crate::designer::Designer;
use crate::inn;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/exchange/tests/exchange");
const READY: &str = "Nothing has changed yet. You can undo the whole import in one step.";

fn wait_for(designer: &mut Designer, label: &str) {
    designer.wait_until(|designer| designer.sees_part(label));
    designer.settle();
}

fn yard_in(folder: &Path) -> PathBuf {
    let fixtures = Path::new(FIXTURES);
    fs::create_dir(folder.join("sets")).expect("a folder");
    fs::copy(fixtures.join("yard.tmx"), folder.join("yard.tmx")).expect("a copy");
    fs::copy(fixtures.join("ground.tsx"), folder.join("sets/ground.tsx")).expect("a copy");
    fs::write(folder.join("sets/ground.png"), include_bytes!("../../assets/icon.png"))
        .expect("a file");
    folder.join("yard.tmx")
}

#[test]
fn a_mods_scenes_are_previewed_shown_on_the_board_and_undone_in_one_step() {
    let (mut designer, _folder) = inn::open();
    let (before, ferry) = (designer.texts(), Path::new(FIXTURES).join("ferry"));
    designer.with_path("Import Skyrim scenes", &ferry);
    wait_for(&mut designer, "scenes/ferryscene.ron: 3 phases, 2 roles, 5 actions");
    designer.click("Copy the report");
    assert!(designer.clipboard.contains("Stand-ins:\n"), "{}", designer.clipboard);
    assert_eq!(designer.texts(), before);
    designer.click("Import");
    designer.find("Phase 1: Hail");
    let imported = designer.texts();

    designer.click("Says No");
    designer.press(Key::Delete);
    designer.drop_files(&[&ferry]);
    wait_for(&mut designer, "which was changed in the project");
    assert!(!designer.sees("Import"));
    designer.click("Overwrite the scenes that were edited in this project");
    wait_for(&mut designer, READY);
    designer.click("Replace");
    assert_eq!(designer.texts(), imported);

    (0..3).for_each(|_| designer.undo());
    assert_eq!(designer.texts(), before);
}

#[test]
fn a_dropped_map_comes_with_its_picture_at_the_scale_that_is_typed() {
    let ((mut designer, folder), away) = (inn::open(), tempfile::tempdir().unwrap());
    let (before, yard) = (designer.texts(), yard_in(away.path()));
    designer.drop_files(&[&yard]);
    wait_for(&mut designer, READY);
    designer.press(Key::Escape);
    assert!(designer.texts() == before && !folder.path().join("images").exists());

    designer.drop_files(&[&yard]);
    wait_for(&mut designer, READY);
    designer.click("Import");
    designer.check_holds("maps/yard.ron", "at: (7, 8)");
    assert_eq!(folder.path().join("images").read_dir().unwrap().count(), 1);
    assert_eq!(designer.project().problems().count(), 0);

    designer.with_path("Import a Tiled map", &yard);
    wait_for(&mut designer, "Nothing would change.");
    designer.click("Metres per tile");
    designer.type_text("2");
    wait_for(&mut designer, "The marker old_well: at");
    designer.click("Import");
    designer.check_holds("maps/yard.ron", "at: (14, 16)");
    (0..2).for_each(|_| designer.undo());
    assert_eq!(designer.texts(), before);
}

#[test]
fn a_dropped_json_file_from_tiled_is_a_map_and_not_a_cutscene() {
    let (mut designer, _folder) = inn::open();
    designer.drop_files(&[&Path::new(FIXTURES).join("tiled/town/whole.json")]);
    wait_for(&mut designer, READY);
    designer.click("Import");
    designer.check_holds("maps/whole.ron", "tile_wall_1");
}

#[test]
fn what_cannot_be_imported_says_why() {
    let (mut designer, away) = (Designer::with_the_demo(), tempfile::tempdir().unwrap());
    let (before, yard) = (designer.texts(), yard_in(away.path()));
    designer.with_path("Import a Tiled map", &away.path().join("gone.tmx"));
    assert!(designer.sees_part("gone.tmx does not exist"));
    designer.press(Key::Escape);
    let empty = away.path().join("RecordData.yaml");
    fs::write(&empty, "ModKey: Empty.esp").unwrap();
    for (path, words) in
        [(yard.as_path(), "Save the project first"), (empty.as_path(), "no scenes here")]
    {
        designer.drop_files(&[path]);
        wait_for(&mut designer, words);
        assert!(!designer.sees("Import"));
        designer.press(Key::Escape);
    }
    assert_eq!(designer.texts(), before);
}

#[test]
fn each_dropped_file_gets_its_turn_and_an_unknown_one_is_told_what_can_be_imported() {
    let ((mut designer, _folder), away) = (inn::open(), tempfile::tempdir().unwrap());
    let [model, german, french] = ["tower.blend", "a.csv", "b.csv"].map(|it| away.path().join(it));
    fs::write(&model, "BLENDER").unwrap();
    fs::write(&german, "id,text\nsupper.soup,Suppe.\n").unwrap();
    fs::write(&french, "id,text\nsupper.soup,Soupe.\n").unwrap();
    designer.drop_files(&[&model, &german, &french]);
    for (language, words) in [("de", "Suppe."), ("fr", "Soupe.")] {
        designer.fill_in("Language", language);
        designer.click("Import");
        designer.check_holds(&format!("text/{language}.csv"), words);
    }
    designer.find("tower.blend cannot be imported");
    assert!(designer.sees_part("Tiled maps: .tmx") && designer.sees_part("Recordings: ."));
}

#[test]
fn a_drop_answers_the_dialog_that_asks_what_to_import() {
    let ((mut designer, _folder), away) = (inn::open(), tempfile::tempdir().unwrap());
    designer.command("Import a Tiled map");
    designer.drop_files(&[&yard_in(away.path())]);
    wait_for(&mut designer, READY);
    designer.press(Key::Escape);

    let sheet = away.path().join("back.csv");
    fs::write(&sheet, "id,text\nsupper.soup,Suppe.\n").unwrap();
    designer.command("Import translated");
    designer.click("Language");
    designer.type_text("de");
    designer.drop_files(&[&sheet]);
    designer.click("Next");
    designer.find("Import into de?");
}
