//! A quest's flow graph.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use greenroom::editor::{Editor, Preferences};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, QUEST};

const PLEA: &str = "scenes/plea.ron";

const QUEST_TEXT: &str = r#"Quest(
    stages: [Stage(number: 10), Stage(number: 20, ending: Success), Stage(number: 90, ending: Failure)],
    triggers: [Trigger(id: "ring", on: Signal("bell"), when: "gold > 1", run: "start_scene(plea)")],
)
"#;

const PLEA_TEXT: &str = r#"Scene(
    quest: "debt",
    phases: [
        Phase(id: "ask", actions: [Choice(id: "answer", options: [
            Option(id: "yes", text: "Yes.", on_pick: "set_stage(debt, 10)", next: End),
            Option(id: "no", text: "No."),
        ])]),
        Phase(id: "sulk", actions: [Timer(id: "pause", seconds: 1)]),
        Phase(id: "leave", actions: [Timer(id: "walk", seconds: 1)]),
    ],
)
"#;

const THREAT_TEXT: &str = r#"Scene(quest: "debt", phases: [
    Phase(id: "glare", actions: [Timer(id: "a", seconds: 1)]),
    Phase(id: "shout", start_if: "glod > 0", actions: [Timer(id: "b", seconds: 1)]),
])
"#;

fn at_the_graph() -> (Designer, TempDir) {
    let folder = inn::folder();
    for (path, text) in [(QUEST, QUEST_TEXT), (PLEA, PLEA_TEXT), ("scenes/threat.ron", THREAT_TEXT)]
    {
        inn::write(folder.path(), path, text);
    }
    let mut designer = Designer::opening(folder.path());
    designer.click("Open quest Debt");
    (designer, folder)
}

fn with_all_phases() -> (Designer, TempDir) {
    let (mut designer, folder) = at_the_graph();
    designer.click("All phases (3 more)");
    (designer, folder)
}

fn connect(designer: &mut Designer, from: &str, to: &str) {
    let [from, to] = [from, to].map(|title| designer.rect(&format!("Node {title}")).center());
    designer.drag(from, to);
}

#[track_caller]
fn check_says(designer: &Designer, title: &str, part: &str) {
    let description = designer.description(&format!("Node {title}"));
    assert!(description.contains(part), "{part} is not in {description}");
}

#[test]
fn nodes_show_their_conditions_endings_and_problems() {
    let (mut designer, _folder) = at_the_graph();
    check_says(&designer, "Signal “bell”", "if gold > 1\nStarts Plea");
    check_says(&designer, "Stage 20", "Ending: success");
    check_says(&designer, "Stage 90", "Ending: failure");
    check_says(&designer, "Shout", "did you mean gold?");
    check_says(&designer, "No.", "to Sulk");
    assert!(!designer.sees("Node Sulk"));
    designer.click("All phases (3 more)");
    check_says(&designer, "Sulk", "Goes to Leave");
}

#[test]
fn a_click_selects_and_a_double_click_opens() {
    let (mut designer, _folder) = with_all_phases();
    designer.click("Node Signal “bell”");
    assert_eq!(designer.find("Only if").value().as_deref(), Some("gold > 1"));
    designer.click("Node Yes.");
    assert_eq!(designer.find("When picked").value().as_deref(), Some("set_stage(debt, 10)"));
    designer.double_click("Node Stage 10");
    designer.enter("Owing");
    assert!(designer.sees("Node 10: Owing"));
    designer.double_click("Node Sulk");
    assert!(designer.sees("Phase 2: Sulk") && !designer.sees("Flow graph"));
}

#[test]
fn a_drag_sets_a_jump_in_one_step_and_undo_stays_in_the_graph() {
    let (mut designer, _folder) = with_all_phases();
    for (from, to, written) in [
        ("Yes.", "Sulk", r#"next: Goto("sulk")"#),
        ("No.", "Threat", r#"text: "No.", next: Play("threat")"#),
        ("Sulk", "Ask", r#"next: Goto("ask")"#),
    ] {
        connect(&mut designer, from, to);
        designer.check_holds(PLEA, written);
        check_says(&designer, from, to);
        designer.check_undo("Set jump", PLEA, PLEA_TEXT);
    }
    designer.right_click("Node Yes.");
    designer.click("Remove the jump");
    check_says(&designer, "Yes.", "Goes to Sulk");
}

#[test]
fn a_drag_to_a_stage_or_from_a_trigger_adds_a_command() {
    let (mut designer, _folder) = at_the_graph();
    connect(&mut designer, "No.", "Stage 90");
    designer.check_holds(PLEA, r#"on_pick: "set_stage(debt, 90)""#);
    connect(&mut designer, "Signal “bell”", "Threat");
    check_says(&designer, "Signal “bell”", "Starts Plea\nStarts Threat");
    designer.check_undo("Connect", QUEST, QUEST_TEXT);
    connect(&mut designer, "Debt", "Threat");
    designer.check_holds("scenes/threat.ron", "begin_on_quest_start: true");
}

#[test]
fn a_drag_that_is_refused_or_abandoned_changes_nothing() {
    let (mut designer, _folder) = with_all_phases();
    let before = designer.texts();
    connect(&mut designer, "No.", "Shout");
    designer.find(
        "A jump can enter another scene only at its start. Connect this to the scene “Threat”.",
    );
    connect(&mut designer, "Yes.", "Stage 10");
    designer.find("These two are connected already.");
    let [from, to] = ["Node Yes.", "Node Sulk"].map(|label| designer.rect(label).center());
    designer.carry(from, to);
    designer.press(Key::Escape);
    designer.button(to, PointerButton::Primary, false);
    designer.settle();
    assert_eq!(designer.texts(), before);
}

#[test]
fn the_keys_walk_the_graph_and_set_a_jump() {
    let (mut designer, _folder) = with_all_phases();
    designer.click("Node Plea");
    for key in [Key::ArrowDown; 3] {
        designer.press(key);
    }
    assert_eq!(designer.focused(), "Node No.");
    designer.press(Key::C);
    designer.enter("Leave");
    designer.check_holds(PLEA, r#"text: "No.", next: Goto("leave")"#);
    assert_eq!(designer.focused(), "Node No.");
    designer.press(Key::ArrowRight);
    designer.press(Key::Enter);
    assert!(designer.sees("Phase 3: Leave"));
}

#[test]
fn an_empty_quest_says_what_to_do_and_buttons_fill_it() {
    let (mut designer, _folder) = inn::open();
    designer.click("Open quest Debt");
    assert!(designer.sees_part("This quest has nothing in it yet."));
    designer.click("Add a trigger");
    designer.click("The player talks to…");
    designer.enter("Ben");
    designer.enter("start_scene(supper)");
    let trigger = r#"Trigger(id: "talk_ben", on: Talk("ben"), run: "start_scene(supper)")"#;
    designer.check_holds(QUEST, trigger);
    designer.click("Add a stage");
    designer.enter("I owe Ben.");
    designer.check_holds(QUEST, r#"Stage(number: 10, journal: "I owe Ben.")"#);
    for name in ["The bill", "Empty"] {
        designer.click("Add a scene");
        designer.enter(name);
    }
    designer.check_holds("scenes/the_bill.ron", r#"Scene(name: "The bill", quest: "debt")"#);
    for title in ["Talk to Ben", "Stage 10", "The bill", "Empty"] {
        designer.find(&format!("Node {title}"));
    }
    designer.check_undo("Add scene", inn::EMPTY, "Scene()\n");
}

#[test]
fn a_box_selects_several_stages() {
    let (mut designer, _folder) = at_the_graph();
    let [first, last] = ["Node Stage 20", "Node Stage 90"].map(|label| designer.rect(label));
    designer.drag(last.right_bottom() + vec2(8.0, 4.0), first.center());
    designer.press(Key::Delete);
    designer.check_holds(QUEST, "stages: [Stage(number: 10)],");
}

#[test]
fn the_graph_pans_and_zooms_and_f_frames_the_selection() {
    let (mut designer, _folder) = at_the_graph();
    designer.click("Node Ask");
    let (before, room) = (designer.rect("Node Ask"), designer.rect("Flow graph"));
    designer.send(Event::Zoom(0.5));
    let small = designer.rect("Node Ask");
    assert!((small.width() - before.width() / 2.0).abs() < 1.0, "{before} became {small}");
    designer.button(small.center(), PointerButton::Middle, true);
    designer.frame([Event::PointerMoved(small.center() + vec2(40.0, 30.0))]);
    designer.button(small.center() + vec2(40.0, 30.0), PointerButton::Middle, false);
    assert!(designer.rect("Node Ask").min.distance(small.min + vec2(40.0, 30.0)) < 1.0);
    designer.press(Key::F);
    assert!(designer.rect("Node Ask").center().distance(room.center()) < 1.0);
}

#[test]
fn play_lights_up_the_path_and_a_rewind_puts_it_out() {
    let (mut designer, _folder) = at_the_graph();
    designer.click("Play the quest");
    designer.press(Key::Space);
    designer.press_with(Modifiers::COMMAND, Key::Backtick);
    for command in ["signal(bell)", "choose(plea.yes)"] {
        designer.enter(command);
    }
    designer.click("Node Ask");
    check_says(&designer, "Yes.", "In play: reached");
    check_says(&designer, "Stage 10", "In play: now");
    assert!(!designer.description("Node No.").contains("In play"));
    designer.press(Key::Comma);
    check_says(&designer, "Ask", "In play: now");
    assert!(!designer.description("Node Yes.").contains("In play"));
}

fn at_the_demos_quest() -> Designer {
    let editor = Editor::resume(Preferences::default());
    let mut designer = Designer::on_a_screen(editor, [1280.0, 720.0]);
    designer.go_to("Keepsake");
    designer
}

fn is_in_sight(designer: &Designer, title: &str) -> bool {
    let label = format!("Node {title}");
    designer.sees(&label) && designer.rect("Flow graph").contains_rect(designer.rect(&label))
}

#[test]
fn the_demos_quest_opens_whole_and_large_enough_to_read_on_a_small_screen() {
    let mut designer = at_the_demos_quest();
    let titles = ["Meet Yara", "Good day.", "50: Too late", "Yara remembers"];
    assert!(titles.iter().all(|title| is_in_sight(&designer, title)));
    assert!(designer.rect("Node 10: Asked").width() > 110.0);
    for ending in ["30: Returned", "40: Kept", "50: Too late"] {
        check_says(&designer, ending, "Enables Afterwards");
    }
    designer.click("Node 10: Asked");
    designer.send(Event::Zoom(2.0));
    assert!(!is_in_sight(&designer, "Yara remembers"));
    designer.click("Show the whole graph");
    assert!(is_in_sight(&designer, "Yara remembers"));
}

#[test]
fn play_the_quest_gives_control_of_the_player_and_a_close_view_follows_play() {
    let mut designer = at_the_demos_quest();
    designer.click("Node Yara remembers");
    designer.press(Key::F);
    designer.click("Play the quest");
    designer.find("Sneak (C)");
    designer.press_with(Modifiers::COMMAND, Key::Backtick);
    designer.enter("teleport(player, yara); talk(yara)");
    designer.wait_until(|designer| is_in_sight(designer, "Topics"));
    designer.enter("stop_scene(yara_asks); set_stage(keepsake, 50)");
    designer.wait_until(|designer| is_in_sight(designer, "50: Too late"));
    check_says(&designer, "50: Too late", "In play: now");
}
