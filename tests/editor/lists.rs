//! Lists are in the order that a reader expects, and stay within their room.

use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn;

const NAMES: [&str; 3] = ["s1", "S2", "S10"];

fn numbered() -> (Designer, TempDir) {
    let folder = inn::folder();
    for name in NAMES {
        let id = name.to_lowercase();
        let line = format!(r#"Dialogue(id: "a", role: "r", text: "Act {name}")"#);
        let phases =
            format!(r#"cast: [Role(id: "r")], phases: [Phase(id: "p", actions: [{line}])]"#);
        let scene = format!(r#"Scene(name: "{name}", {phases})"#);
        inn::write(folder.path(), &format!("scenes/{id}.ron"), &scene);
        let quest = format!(r#"Quest(name: "Q {name}")"#);
        inn::write(folder.path(), &format!("quests/q_{id}.ron"), &quest);
    }
    (Designer::opening(folder.path()), folder)
}

#[track_caller]
fn check_order(designer: &Designer, label: impl Fn(&str) -> String) {
    let tops = NAMES.map(|name| designer.rect(&label(name)).top());
    assert!(tops.is_sorted(), "{tops:?}");
}

#[test]
fn the_project_list_counts_in_order() {
    check_order(&numbered().0, |name| format!("Open scene {name}"));
}

#[test]
fn pickers_the_palette_and_the_lines_table_count_in_order() {
    let (mut designer, _folder) = numbered();
    designer.click("Quest: None");
    check_order(&designer, |name| format!("Choose Q {name}"));
    designer.press(Key::Escape);
    designer.press_with(Modifiers::COMMAND, Key::P);
    check_order(&designer, |name| format!("Choose {name}"));
    designer.press(Key::Escape);
    designer.press_with(Modifiers::COMMAND, Key::L);
    designer.click("Filter the lines");
    designer.type_text("Act");
    designer
        .wait_until(|designer| !designer.sees("Go to supper.soup") && designer.sees("Go to s1.a"));
    check_order(&designer, |name| format!("Go to {}.a", name.to_lowercase()));
}

#[test]
fn a_short_transcript_prints_nothing_over_anything_else() {
    for drop in [100.0, 160.0, 200.0, 240.0] {
        let (mut designer, _folder) = inn::open();
        designer.click("Play scene Supper");
        designer.wait(2.0);
        designer.press(Key::Space);
        let tab = designer.rect("Transcript");
        let edge = tab.center_top() - egui::vec2(0.0, 0.5);
        designer.drag(edge, edge + egui::vec2(0.0, drop));
        assert!(designer.rect("Transcript").top() > tab.top() + drop / 2.0);
        let texts = painted_below(&designer, designer.rect("Transcript").left_bottom());
        assert!(texts.iter().any(|(text, _)| text.starts_with("0:0")), "no row is in sight");
        for (position, (text, rect)) in texts.iter().enumerate() {
            let under =
                texts[..position].iter().find(|(_, own)| own.intersect(*rect).is_positive());
            assert_eq!(under, None, "{text} is printed over it, {drop} points lower");
        }
    }
}

/// The texts that are in sight below and to the right of a point.
fn painted_below(designer: &Designer, corner: egui::Pos2) -> Vec<(String, egui::Rect)> {
    let texts = designer.harness.output().shapes.iter().filter_map(|clipped| {
        let egui::Shape::Text(text) = &clipped.shape else { return None };
        let rect = text.visual_bounding_rect().intersect(clipped.clip_rect);
        let is_there = !text.galley.text().is_empty()
            && rect.is_positive()
            && rect.left() >= corner.x
            && rect.top() >= corner.y;
        is_there.then(|| (text.galley.text().to_owned(), rect))
    });
    texts.collect()
}
