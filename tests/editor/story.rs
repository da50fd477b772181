use egui::{Key, LayerId, Modifiers, Order, vec2};

use crate::designer::Designer;
use crate::ground::{holds, wait_for};

const STORY: &str = "story/conversations.ron";

fn at_the_graph() -> Designer {
    let mut designer = Designer::with_the_demo();
    designer.click("Open story Conversations");
    designer
}

/// A socket is the half of a circle that lies outside its node.
fn wire(designer: &mut Designer, from: &str, to: &str) {
    let [from, to] = [format!("Output of {from}"), format!("Input of {to}")]
        .map(|socket| designer.rect(&socket).center());
    designer.drag(from + vec2(3.0, 0.0), to - vec2(3.0, 0.0));
}

#[test]
fn an_event_is_sent_between_any_two_and_shows_its_path() {
    let mut designer = at_the_graph();
    designer.click("Send the event of Conversations");
    designer.enter("Wren");
    designer.enter("Tam");
    assert!(designer.sees("its condition was false"), "Wren is no baker");
    assert!(designer.sees("passed") && designer.sees("waits until the two meet"));
    wait_for(&mut designer, "playing", 10.0);
    assert!(holds(&designer, "speaking(wren) and distance(wren, tam) < 2.2"));
}

#[test]
fn a_wire_moves_a_node_and_one_that_makes_no_sense_is_refused() {
    let mut designer = at_the_graph();
    let before = designer.text_of(STORY);
    wire(&mut designer, "Conversations", "Gossip at the well");
    assert!(designer.text_of(STORY).ends_with(
        "        ),\n        Quest(id: \"at_the_well\", quest: \"gossip\", hours_until_reset: 1),\n    ],\n)\n"
    ));
    designer.press_with(Modifiers::COMMAND, Key::Z);
    wire(&mut designer, "Villagers", "A rumour");
    assert!(
        designer.sees("A scene can be connected only to a quest. Add a quest to the branch first.")
    );
    assert_eq!(designer.text_of(STORY), before);

    wire(&mut designer, "Villagers", "A greeting in passing");
    assert!(
        designer.text_of(STORY).contains("in_passing")
            && !designer.text_of("story/greetings.ron").contains("in_passing")
    );
}

#[test]
fn a_new_conversation_comes_with_its_quest_and_its_cast() {
    let mut designer = at_the_graph();
    designer.click("Add under Villagers");
    designer.enter("The weather");
    assert!(designer.text_of(STORY).contains(r#"Quest(id: "the_weather", quest: "the_weather")"#));
    designer.click("Open the board of The weather");
    assert!(
        designer.sees("Role Speaker")
            && designer.sees("Role Listener")
            && designer.sees("No problems")
    );
}

#[test]
fn nodes_that_come_and_go_leave_no_layers_behind() {
    let mut designer = at_the_graph();
    let layers = ["Rain", "Snow", "Hail"].map(|name| {
        designer.click("Add under Villagers");
        designer.enter(name);
        designer.find(&format!("Node {name}"));
        designer.undo();
        let is_ground = |layer: &LayerId| layer.order == Order::Background;
        designer.harness.ctx.memory(|memory| memory.layer_ids().filter(is_ground).count())
    });
    assert_eq!(layers, [layers[0]; 3]);
}

#[test]
fn f_frames_the_selection_whatever_kind_of_node_is_selected() {
    let mut designer = at_the_graph();
    let corner = designer.rect("Node A rumour").left_top() + vec2(4.0, 4.0);
    designer.click_at(corner);
    designer.press(Key::F);
    let framed = designer.rect("Node A rumour");
    designer.send(egui::Event::Zoom(0.5));
    assert_ne!(designer.rect("Node A rumour"), framed);
    designer.press(Key::F);
    assert_eq!(designer.rect("Node A rumour"), framed);

    designer.click_at(designer.rect("Node Gossip at the well").left_top() + vec2(4.0, 4.0));
    designer.press(Key::F);
    let other = designer.rect("Node Gossip at the well");
    assert!(other.left_top().distance(framed.left_top()) < 1.0, "{other} is not at {framed}");
}

#[test]
fn a_tap_selects_a_node_and_one_on_the_ground_lets_it_go() {
    let mut designer = at_the_graph();
    let node = designer.rect("Node Gossip at the well");
    designer.tap_at(node.center());
    assert!(designer.sees("Quest: Gossip at the well"));
    designer.tap_at(node.center_top() - vec2(0.0, 10.0));
    assert!(!designer.sees("Quest: Gossip at the well"));
}
