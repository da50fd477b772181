//! Scenes are sorted into folders in the Project view.

use egui::{Key, Modifiers};

use crate::designer::Designer;
use crate::inn::{self, EMPTY, SUPPER};

fn scenes(designer: &Designer) -> Vec<String> {
    designer.texts().into_keys().filter(|path| path.starts_with("scenes/")).collect()
}

fn drag(designer: &mut Designer, from: &str, to: &str) {
    designer.drag(designer.rect(from).center(), designer.rect(to).center());
}

#[test]
fn a_dragged_scene_takes_its_tab_and_its_unsaved_edits_along() {
    let (mut designer, folder) = inn::open();
    designer.double_click("Says Soup.");
    designer.press_with(Modifiers::COMMAND, Key::A);
    designer.enter("Stew.");
    designer.click("New folder for scenes");
    designer.enter("Act 1");
    drag(&mut designer, "Open scene Supper", "Folder Act 1");
    assert_eq!(scenes(&designer), ["scenes/Act 1/supper.ron", EMPTY]);
    designer.find("Says Stew.");
    designer.press_with(Modifiers::COMMAND, Key::S);
    let saved = std::fs::read_to_string(folder.path().join("scenes/Act 1/supper.ron")).unwrap();
    assert!(saved.contains("Stew.") && !folder.path().join(SUPPER).exists());

    designer.undo();
    assert_eq!(scenes(&designer), [EMPTY, SUPPER]);
    assert!(designer.sees("Says Stew.") && !designer.sees("Folder Act 1"));
    designer.press_with(Modifiers::COMMAND, Key::S);
    designer.wait_until(|_| !folder.path().join("scenes/Act 1").exists());
    assert!(folder.path().join(SUPPER).exists());
}

#[test]
fn a_menu_moves_several_scenes_and_a_folder_is_renamed_and_folded() {
    let (mut designer, _folder) = inn::open();
    designer.holding(Modifiers::COMMAND, |designer| designer.click("Open scene Empty"));
    designer.right_click("Open scene Empty");
    designer.click("Move to folder");
    designer.click("New folder…");
    designer.enter("Inn?");
    assert!(designer.sees_part("The sign ? is not allowed"));
    designer.press(Key::Backspace);
    designer.press(Key::Enter);
    assert_eq!(scenes(&designer), ["scenes/Inn/empty.ron", "scenes/Inn/supper.ron"]);

    designer.click("Folder Inn");
    designer.right_click("Folder Inn");
    designer.click("Rename folder");
    designer.enter("Tavern");
    assert_eq!(scenes(&designer), ["scenes/Tavern/empty.ron", "scenes/Tavern/supper.ron"]);
    assert!(designer.sees("Says Soup.") && !designer.sees("Open scene Supper"));
    designer.click("Folder Tavern");
    designer.right_click("Open scene Supper");
    designer.click("Move to folder");
    designer.click("No folder");
    assert_eq!(scenes(&designer), ["scenes/Tavern/empty.ron", SUPPER]);
    (0..3).for_each(|_| designer.undo());
    assert_eq!(scenes(&designer), [EMPTY, SUPPER]);
}

#[test]
fn a_drag_that_is_abandoned_or_ends_among_the_quests_moves_nothing() {
    let folder = inn::folder();
    inn::write(folder.path(), "scenes/act/brawl.ron", "Scene()");
    let mut designer = Designer::opening(folder.path());
    let (before, to) = (designer.texts(), designer.rect("Folder act").center());
    drag(&mut designer, "Open scene Supper", "Quests");
    designer.carry(designer.rect("Open scene Supper").center(), to);
    designer.press(Key::Escape);
    designer.button(to, egui::PointerButton::Primary, false);
    designer.settle();
    assert_eq!(designer.texts(), before);
}
