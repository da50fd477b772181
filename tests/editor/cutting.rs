//! The timeline when things are crowded: clips that overlap, small panels, and gestures at random.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::kittest::{By, Queryable};
use greenroom_model::Severity;

use crate::designer::{Designer, key_event};
use crate::film::{self, BACK, CHEERS, THERE, TOAST, TOAST_TEXT, WALK};
use crate::film::{at, check_step, drag_by, seek, select};
use crate::{inn, monkey};

#[test]
fn ripple_counts_the_time_of_overlapping_clips_once() {
    let signs = r#"Cutscene(duration_ticks: 200, name: "Signs", timeline: [
        Subtitle(id: "a", at_ticks: 10, duration_ticks: 40, text: "One"),
        Subtitle(id: "b", at_ticks: 30, duration_ticks: 40, text: "Two"),
        Subtitle(id: "c", at_ticks: 120, duration_ticks: 20, text: "Last"),
    ])"#;
    let (mut designer, _folder) = film::open_with(&[(TOAST, signs)]);
    designer.click("Ripple");
    select(&mut designer, &["One", "Two"]);
    drag_by(&mut designer, "End of Two", 20.0);
    assert_eq!(film::outline(&designer), "200: a 10..70, b 30..90, c 140..160");
    designer.undo();
    select(&mut designer, &["One", "Two"]);
    designer.press(Key::Delete);
    assert_eq!(film::outline(&designer), "200: c 60..80");
    designer.undo();
    designer.click("Two");
    designer.press(Key::Delete);
    assert_eq!(film::outline(&designer), "200: a 10..50, c 100..120");
}

#[test]
fn clips_are_trimmed_to_the_playhead() {
    let (mut designer, _folder) = film::open();
    seek(&mut designer, 50.0);
    for (edge, trimmed) in
        [("start", "cross 50..60, there 50..80"), ("end", "cross 20..50, there 0..50")]
    {
        select(&mut designer, &[WALK, THERE, CHEERS]);
        designer.right_click(WALK);
        designer.click(&format!("Trim the {edge} to the playhead"));
        check_step(&mut designer, "Trim 3 items", trimmed);
    }
}

#[test]
fn a_paste_makes_room_and_heeds_locks() {
    let (mut designer, _folder) = film::open();
    seek(&mut designer, 190.0);
    designer.click(CHEERS);
    let late = r#"Subtitle(id: "late", at_ticks: 190, duration_ticks: 40, text: "Bye.")"#;
    designer.clipboard = late.to_owned();
    designer.paste();
    check_step(&mut designer, "Paste", "lasts 230, late 190..230");
    designer.click("Lock Subtitles");
    designer.click(WALK);
    designer.paste();
    designer.find("That would put a clip on a locked track.");
    assert_eq!(designer.text_of(TOAST), TOAST_TEXT);

    designer.click("Lock Camera");
    assert!(designer.sees("Place Table") && !designer.sees("Camera end Table"));
}

#[test]
fn clips_take_their_roles_and_places_to_another_cutscene() {
    let path = "cutscenes/wake.ron";
    let wake =
        r#"Cutscene(name: "Wake", duration_ticks: 200, cast: [Role(id: "widow", actor: "ada")])"#;
    let (mut designer, _folder) = film::open_with(&[(path, wake)]);
    select(&mut designer, &[WALK, "Face Host"]);
    designer.send(Event::Copy);
    designer.click("Open cutscene Wake");
    designer.paste();
    designer.find("No problems");
    designer.check_holds(path, r#"Role(id: "guest", actor: "ben")"#);
    designer.check_holds(path, r#"Place(id: "seat", marker: "inn.table")"#);
    designer.check_holds(path, r#"at_ticks: 60, role: "guest", toward: "widow""#);
    designer.check_undo("Paste", path, wake);
}

#[test]
fn the_keyboard_reaches_every_clip_and_every_edge() {
    let (mut designer, _folder) = film::open();
    designer.click(THERE);
    for next in [BACK, "Fade in", CHEERS, WALK, "Face Host"] {
        designer.press(Key::Tab);
        assert_eq!(designer.focused(), next);
    }
    let keys = [Key::PageDown, Key::PageDown, Key::End, Key::PageUp, Key::Home, Key::PageUp];
    let ticks = keys.map(|key| {
        designer.press(key);
        designer.find("Playhead").value().unwrap().replace(" s", "")
    });
    assert_eq!(ticks, ["1", "3", "10", "8", "0", "0"]);
}

#[test]
fn it_scrubs_in_a_panel_with_no_room_for_tracks() {
    let (mut designer, _folder) = film::open();
    let ruler = designer.rect("Ruler");
    designer.harness.set_size(vec2(1600.0, 230.0));
    designer.settle();
    let top = |tick| Pos2::new(at(&designer, tick, "Ruler").x, ruler.top() + 4.0);
    let (from, to) = (top(10.0), top(50.0));
    designer.drag(from, to);
    assert_eq!(designer.find("Playhead").value().unwrap(), "2.5 s");
}

#[test]
fn the_path_of_an_hour_shows_its_brief_moves() {
    let hour = r#"Cutscene(name: "Hour", duration_ticks: 72000, timeline: [
        Camera(id: "out", at_ticks: 10, duration_ticks: 20, from: "moor.home", to: "moor.far"),
        Camera(id: "back", at_ticks: 30, duration_ticks: 20, from: "moor.far", to: "moor.home"),
    ])"#;
    let moor = r#"Map(markers: [Marker(id: "home", at: (0, 0)), Marker(id: "far", at: (300, 0))])"#;
    let (mut designer, _folder) = film::open_with(&[(TOAST, hour), ("maps/moor.ron", moor)]);
    designer.click("Camera end Home");
    designer.find("Camera end Far");
    assert!(designer.rect("Viewer").left() < designer.rect("Transcript").left());
}

#[test]
fn a_drag_lands_on_what_an_outside_edit_has_left() {
    let (mut designer, folder) = film::open();
    let to = at(&designer, 50.0, WALK);
    designer.carry(at(&designer, 40.0, WALK), to);
    let lines = TOAST_TEXT.lines().filter(|line| !line.contains("\"turn\""));
    let outside = Vec::from_iter(lines).join("\n").replace("Cheers!", "Skål!");
    inn::write(folder.path(), TOAST, &outside);
    designer.wait_until(|designer| designer.sees("Host: Skål!"));
    designer.button(to, PointerButton::Primary, false);
    designer.settle();
    assert_eq!(designer.text_of(TOAST), outside.replace("at_ticks: 20,", "at_ticks: 30,"));
}

fn clips(designer: &Designer) -> Vec<Rect> {
    let is_clip = By::new().predicate(|node| node.description().is_some_and(|own| is_timing(&own)));
    designer.harness.query_all(is_clip).map(|node| node.rect()).collect()
}

#[test]
fn random_gestures_keep_a_cutscene_sound_and_undo_to_the_same_bytes() {
    let mut below = monkey::dice();
    let (mut designer, _folder) = film::open();
    let before = designer.texts();
    let (mut last, mut changes) = (before.clone(), 0);
    for _ in 0..50 {
        let (ruler, mut clips) = (designer.rect("Ruler"), clips(&designer));
        let foot = designer.rect("Picture").top() - 90.0;
        clips.retain(|clip| ruler.x_range().contains(clip.center().x) && clip.bottom() < foot);
        let (clip, other) = (clips[below(clips.len())], clips[below(clips.len())]);
        let x = ruler.left() + ruler.width() * below(90) as f32 / 100.0;
        let (there, inward) = (Pos2::new(x, other.center().y), vec2(2.0, 0.0));
        let grip = ["Start of the selection", "End of the selection"][below(2)];
        let gesture = below(12);
        if gesture < 3 {
            designer.click_at(clip.center());
            designer.holding(Modifiers::COMMAND, |designer| designer.click_at(other.center()));
        }
        match gesture {
            0 if designer.sees(grip) => designer.drag(designer.rect(grip).center(), there),
            1 if clips.len() > 8 => designer.press(Key::Delete),
            1 => designer.press_with(Modifiers::COMMAND, Key::D),
            2 => {
                designer.send(Event::Copy);
                designer.click_at(Pos2::new(x, ruler.center().y));
                designer.paste();
            }
            3 => designer.drag(clip.left_center() + inward, there),
            4 => designer.drag(clip.right_center() - inward, there),
            5 => designer.drag(designer.rect("End of the cutscene").center(), there),
            6 => designer.click("Ripple"),
            7 => {
                designer.click_at(Pos2::new(x, ruler.center().y));
                designer.click("Add to Camera");
                designer.click("Camera move");
            }
            8 => {
                designer.click_at(Pos2::new(clip.center().x, ruler.center().y));
                designer.click_at(clip.center());
                designer.press(Key::S);
            }
            _ => designer.drag(clip.center(), there),
        }
        // Camera moves that overlap are an error, and so is a clip past the end.
        let mut problems = designer.project().problems();
        let error = problems.find(|problem| problem.code.severity() == Severity::Error);
        assert!(error.is_none(), "{error:?} after gesture {gesture}");
        changes += usize::from(std::mem::replace(&mut last, designer.texts()) != last);
    }
    assert!(changes > 15, "only {changes} gestures changed anything");
    designer.frame(vec![key_event(Modifiers::COMMAND, Key::Z, true); 100]);
    assert_eq!(designer.texts(), before);
}

/// Whether a description is a clip's, such as "at 4 s" or "1 s to 3 s".
fn is_timing(description: &str) -> bool {
    description.ends_with(" s")
        && (description.starts_with("at ") || description.contains(" s to "))
}
