//! The handles of a cutscene on the map, and the markers that they make.

use egui::{Key, vec2};
use greenroom_model::definitions::Map;

use crate::designer::Designer;
use crate::film::{self, BACK, THERE, TOAST, TOAST_TEXT, at};

const LEVEL: &str = "table 4 0, hearth 4 4";

fn markers(designer: &Designer) -> String {
    let map = designer.project().definition::<Map>("inn").expect("the map decodes");
    let markers = map.markers.iter().map(|own| format!("{} {} {}", own.id, own.at.0.x, own.at.0.y));
    Vec::from_iter(markers).join(", ")
}

fn drag_right(designer: &mut Designer, handle: &str) {
    let [table, hearth] = ["Marker Table", "Marker Hearth"].map(|own| designer.rect(own).center());
    let from = designer.rect(handle).center();
    designer.drag(from, from + vec2((hearth.y - table.y) / 2.0, 0.0));
}

fn drag_onto(designer: &mut Designer, handle: &str, marker: &str) {
    designer.drag(designer.rect(handle).center(), designer.rect(marker).center());
}

#[test]
fn a_handle_never_moves_a_marker_of_the_level() {
    let (mut designer, _folder) = film::open();
    let before = designer.texts();
    // Nothing but this cutscene uses the hearth.
    drag_right(&mut designer, "Camera end Hearth");
    assert_eq!(markers(&designer), format!("{LEVEL}, camera 6 4"));
    designer.check_holds(TOAST, r#"from: "inn.table", to: "inn.camera""#);
    designer.check_holds(TOAST, r#"from: "inn.camera", to: "inn.table""#);
    drag_right(&mut designer, "Camera end Camera");
    assert_eq!(markers(&designer), format!("{LEVEL}, camera 8 4"));
    designer.undo();
    designer.undo();
    assert_eq!(designer.texts(), before);

    drag_right(&mut designer, "Camera end Table");
    designer.wait_until(|designer| designer.description("Picture").contains("over 6.0, 0.0"));
}

#[test]
fn a_marker_that_a_cutscene_made_goes_with_its_last_use() {
    let (mut designer, _folder) = film::open();
    let before = designer.texts();
    drag_right(&mut designer, "Camera end Table");
    drag_onto(&mut designer, "Camera end Camera", "Marker Table");
    assert_eq!(designer.texts(), before);

    drag_right(&mut designer, "Camera end Table");
    designer.click("Camera → Hearth");
    designer.press(Key::Delete);
    assert_eq!(markers(&designer), format!("{LEVEL}, camera 6 0"));
    designer.click("Hearth → Camera");
    designer.send(egui::Event::Cut);
    designer.paste();
    designer.click("Hearth → Camera");
    designer.press(Key::Delete);
    assert_eq!(markers(&designer), LEVEL);
    assert!(!designer.sees(THERE) && !designer.sees(BACK) && designer.sees("No problems"));
}

#[test]
fn a_walk_is_called_after_the_marker_that_it_goes_to() {
    let (mut designer, _folder) = film::open();
    designer.double_click_at(at(&designer, 100.0, "Track Host"));
    designer.enter("Door (north)");
    designer.find("Walk to Door (north)");
    drag_right(&mut designer, "Place Door (north)");
    assert_eq!(markers(&designer), format!("{LEVEL}, door_north 6 4"));
    drag_onto(&mut designer, "Place Door (north)", "Marker Hearth");
    assert_eq!(markers(&designer), LEVEL);
    designer.find("Walk to Hearth");
    drag_right(&mut designer, "Place Hearth");
    assert!(designer.sees("Walk to Hearth 2") && designer.sees("Marker Hearth 2"));
    designer.find("No problems");

    // A name of the cutscene's own stays, and the marker's is shown beside it.
    drag_onto(&mut designer, "Place Table", "Marker Hearth");
    designer.check_holds(TOAST, r#"Place(id: "seat", marker: "inn.hearth")"#);
    designer.harness.hover_at(designer.rect(film::WALK).center());
    designer.wait(1.5);
    assert!(designer.sees_part("Walk to Seat (Hearth)"));
}

#[test]
fn a_place_does_not_show_the_name_of_another_marker() {
    let toast = TOAST_TEXT.replace("\"seat\"", "\"hearth\"");
    let (designer, _folder) = film::open_with(&[(TOAST, &toast)]);
    designer.find("Walk to Table");
}

#[test]
fn a_marker_goes_when_the_inspector_chooses_another() {
    let (mut designer, _folder) = film::open();
    drag_right(&mut designer, "Camera end Hearth");
    designer.click("Camera → Table");
    designer.press(Key::Delete);
    designer.click("Table → Camera");
    designer.click("To: Camera");
    designer.enter("Hearth");
    designer.find(THERE);
    assert_eq!(markers(&designer), LEVEL);
}

#[test]
fn a_place_and_its_own_marker_go_with_their_last_clip() {
    let (mut designer, _folder) = film::open();
    drag_right(&mut designer, "Place Table");
    let before = designer.texts();
    let walk = designer.labels().into_iter().find(|label| label.starts_with("Walk to")).unwrap();
    designer.click(&walk);
    designer.press(Key::Delete);
    assert_eq!(markers(&designer), LEVEL);
    assert!(!designer.text_of(TOAST).contains("Place("));
    designer.undo();
    assert_eq!(designer.texts(), before);
}

#[test]
fn a_duplicated_map_leaves_out_the_markers_of_cutscenes() {
    let (mut designer, _folder) = film::open();
    drag_right(&mut designer, "Camera end Hearth");
    designer.right_click("Open map Inn");
    designer.click("Duplicate");
    assert_eq!(designer.text_of("maps/inn_copy.ron").matches("Marker(").count(), 2);
}
