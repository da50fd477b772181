//! Random gestures. The long soak shares this file.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, Pos2};
use egui_kittest::kittest::{By, Queryable};

use crate::designer::Designer;

pub fn controls(designer: &Designer) -> Vec<Pos2> {
    let is_control = By::new().predicate(|node| {
        use Role::{Button, CheckBox, MultilineTextInput, SpinButton, TextInput};
        matches!(node.role(), Button | CheckBox | MultilineTextInput | SpinButton | TextInput)
            && node.bounding_box().is_some()
    });
    designer.harness.query_all(is_control).map(|node| node.rect().center()).collect()
}

/// Gives numbers below a count.
pub fn dice(mut state: u64) -> impl FnMut(usize) -> usize {
    move |count| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % count
    }
}

/// One gesture, on or between some of these places.
pub fn any(designer: &mut Designer, places: &[Pos2], below: &mut impl FnMut(usize) -> usize) {
    let (here, there) = (places[below(places.len())], places[below(places.len())]);
    let arrow = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown][below(4)];
    match below(18) {
        0..=4 => designer.click_at(here),
        5 => designer.tap_at(here),
        6 | 7 => designer.drag(here, there),
        8 => {
            for pressed in [true, false] {
                designer.button(here, egui::PointerButton::Secondary, pressed);
            }
            designer.settle();
        }
        9 | 10 => designer.enter(["Né \"x\" {", "-3", "nan", "gold", "語\\"][below(5)]),
        11 => designer.press([Key::Delete, Key::Escape, Key::F2, Key::Period][below(4)]),
        12 => designer.press_with(Modifiers::ALT, arrow),
        13 => designer.press_with(Modifiers::COMMAND, [Key::D, Key::Z, Key::A][below(3)]),
        14 => designer.send([Event::Copy, Event::Cut][below(2)].clone()),
        15 => designer.press_with(Modifiers::SHIFT, [Key::F6, Key::F10, Key::Tab][below(3)]),
        16 => designer.press([arrow, Key::F6][below(2)]),
        _ => designer.paste(),
    }
}
