//! Playing a conversation in its own view, and as the player on the map.

use egui::{Event, Key, Modifiers};
use greenroom_rehearsal::{TakeResult, TakeTester};
use tempfile::TempDir;

use crate::designer::{Designer, key_event};
use crate::ground::holds;
use crate::inn;

const ASK: &str = r#"Scene(
    cast: [Role(id: "ada", actor: "ada"), Role(id: "me", actor: "player")],
    phases: [
        Phase(id: "hello", actions: [Dialogue(id: "hi", role: "ada", text: "Hello.")]),
        Phase(id: "hub", actions: [Choice(id: "menu", role: "me", options: [
            Option(id: "news", text: "Any news?", once: true, spoken: true, next: Goto("rats")),
            Option(id: "pay", text: "Take this.", when: "gold >= 5", show_unavailable: true, next: End),
            Option(id: "help", text: "I will help.", next: Play("cellar")),
            Option(id: "boast", text: "I am rich.", when: "gold > 90", next: End),
        ])]),
        Phase(id: "rats", on_complete: "set_stage(rats, 10)", next: Goto("hub"), actions: [
            Dialogue(id: "big", role: "ada", text: "Big rats."),
        ]),
    ],
)
"#;

const FILES: [(&str, &str); 6] = [
    (inn::PROJECT, r#"Project(format: 1, name: "Rats", variables: {"gold": Number(2)})"#),
    (inn::CHARACTER, "Character()"),
    ("scenes/ask.ron", ASK),
    (
        "scenes/cellar.ron",
        r#"Scene(cast: [Role(id: "rat")], phases: [Phase(id: "leap", actions: [
            Dialogue(id: "squeak", role: "rat", text: "Squeak!"),
            Choice(id: "react", seconds: 3, default: "freeze", options: [
                Option(id: "duck", text: "Duck!"), Option(id: "freeze", text: "Stand still")])])])"#,
    ),
    (
        "quests/rats.ron",
        r#"Quest(starts_running: true,
            stages: [Stage(number: 10, journal: "Ada has rats."),
                Stage(number: 20, journal: "The trap is set.", ending: Success)],
            triggers: [Trigger(id: "talk", on: Talk("ada"), run: "start_scene(ask)"),
                Trigger(id: "set", on: Use("inn.trap"), run: "set_stage(rats, 20)")])"#,
    ),
    (
        "maps/inn.ron",
        r#"Map(markers: [Marker(id: "trap", at: (12, 0))], actors: [
            Actor(id: "ada", character: "local", at: (0, 0)),
            Actor(id: "player", character: "local", at: (2.99, 0))])"#,
    ),
];

fn open() -> (Designer, TempDir) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    FILES.iter().for_each(|(path, text)| inn::write(folder.path(), path, text));
    (Designer::opening(folder.path()), folder)
}

#[track_caller]
fn wait_for(designer: &mut Designer, label: &str) {
    designer.wait_until(|designer| designer.sees(label));
    designer.settle();
}

fn at_the_hub() -> (Designer, TempDir) {
    let (mut designer, folder) = open();
    designer.press(Key::Space);
    wait_for(&mut designer, "1. Any news?");
    (designer, folder)
}

fn cues(designer: &Designer) -> Vec<String> {
    let run = designer.harness.state().run().expect("something is playing");
    assert!(!run.has_errors(), "{:?}", Vec::from_iter(run.errors()));
    run.cues().map(|cue| format!("{} {}", cue.at, cue.text)).collect()
}

#[test]
fn a_choice_comes_forward_stops_the_clock_and_explains_what_cannot_be_picked() {
    let (mut designer, _folder) = open();
    designer.press(Key::Space);
    designer.click("Variables");
    wait_for(&mut designer, "1. Any news?");
    designer.find("Skip the line");
    designer.wait(5.0);
    assert!(designer.sees("0:01.50") && designer.sees("Waiting for your choice"));
    assert!(!designer.harness.ctx.has_requested_repaint());
    assert!(designer.description("2. Take this.").ends_with("“gold >= 5”, but gold is 2."));
    assert!(designer.description("1 hidden option").starts_with("“I am rich.” is hidden."));
    designer.press(Key::Num2);
    assert!(designer.sees_part("“Take this.” is unavailable.") && cues(&designer).is_empty());
    designer.click("Let time pass at choices");
    assert!(!designer.sees("0:01.50"));
}

#[test]
fn the_map_shows_the_options_while_the_conversation_is_out_of_sight() {
    let (mut designer, _folder) = at_the_hub();
    designer.press_with(Modifiers::COMMAND, Key::M);
    assert!(designer.rect("Map of Inn").contains_rect(designer.rect("1. Any news?")));
    designer.click("1. Any news?");
    assert_eq!(cues(&designer), ["0:01.55 choose(ask.news)"]);
}

#[test]
fn keys_and_clicks_pick_and_skip_and_play_goes_on_into_the_next_scene() {
    let (mut designer, _folder) = at_the_hub();
    designer.press(Key::Num1);
    designer.press(Key::N);
    assert!(designer.sees("Go back to: Player: Any news?") && designer.sees("Ada: Big rats."));
    designer.click("Skip the line");
    designer.find("Journal: Rats\nAda has rats.");
    designer.click("2. I will help.");
    wait_for(&mut designer, "2.0 s left");
    assert!(designer.sees("Rat: Squeak!") && designer.sees("Says Squeak!"), "the board follows");
    wait_for(&mut designer, "Go back to: Stand still (time was up)");
    designer.press(Key::B);
    assert!(designer.sees("3.0 s left") && designer.sees("1. Duck!"));
    assert_eq!(cues(&designer).len(), 4);
}

#[test]
fn a_held_number_key_picks_once_and_starts_no_line_in_an_empty_cell() {
    let (mut designer, _folder) = at_the_hub();
    let before = designer.texts();
    designer.click("Me in Hello");
    designer.frame([key_event(Modifiers::NONE, Key::Num1, true), Event::Text("1".into())]);
    for _ in 0..100 {
        designer.frame([key_event(Modifiers::NONE, Key::Num1, true)]);
    }
    assert_eq!(
        (cues(&designer), designer.texts()),
        (vec!["0:01.55 choose(ask.news)".into()], before)
    );
    assert!(designer.sees("1. Take this.") && !designer.sees_part("is unavailable"));
}

#[test]
fn a_click_on_an_earlier_pick_goes_back_to_its_choice() {
    let (mut designer, _folder) = at_the_hub();
    designer.click("1. Any news?");
    wait_for(&mut designer, "2. I will help.");
    designer.click("Go back to: Player: Any news?");
    assert_eq!(designer.description("1. Any news?"), "You picked this before you stepped back.");
    assert!(!designer.sees("Ada: Big rats."));
    designer.press(Key::Num3);
    wait_for(&mut designer, "1. Duck!");
    assert_eq!(cues(&designer), ["0:01.55 choose(ask.help)"]);
    designer.click("Back to the previous choice");
    designer.find("3. I will help.");
    designer.click("Play again from the start");
    assert!(designer.sees("Ada: Hello.") && cues(&designer).is_empty());
}

#[test]
fn an_edit_keeps_the_place_and_undo_brings_back_a_path_that_was_cut_short() {
    let (mut designer, folder) = at_the_hub();
    designer.press(Key::Num1);
    wait_for(&mut designer, "2. I will help.");
    designer.double_click("Says Hello.");
    designer.enter(" Come in, sit down, and have something to eat.");
    designer.press(Key::Escape);
    designer.wait_until(|designer| cues(designer) != ["0:01.55 choose(ask.news)"]);
    wait_for(&mut designer, "2. I will help.");
    designer.press_with(Modifiers::COMMAND, Key::S);
    let locked = designer.text_of("scenes/ask.ron").replace("once: true", r#"when: "gold > 7""#);
    inn::write(folder.path(), "scenes/ask.ron", &locked);
    designer.wait_until(|designer| designer.sees_part("but that option is now unavailable"));
    assert!(cues(&designer).is_empty());
    designer.undo();
    wait_for(&mut designer, "Ada: Big rats.");
    assert!(cues(&designer).len() == 1 && !designer.sees_part("now unavailable"));
}

#[test]
fn play_from_a_line_picks_its_way_there_and_one_click_saves_a_take_that_passes() {
    let (mut designer, _folder) = open();
    designer.click("Says Big rats.");
    designer.press(Key::F5);
    wait_for(&mut designer, "Go back to: Player: Any news?");
    wait_for(&mut designer, "2. I will help.");
    designer.click("Save this path as a take");
    designer.check_holds("takes/ask_any_news.ron", "times_chosen(ask.news) == 1");
    let project = designer.project();
    let take = project.files_of(greenroom_model::FileKind::Take).next().unwrap();
    assert_eq!(TakeTester::new(project).test(take, |_| Some(())), Some(TakeResult::Passed));
}

#[test]
fn play_from_an_option_picks_it() {
    let (mut designer, _folder) = open();
    designer.click("Option I will help.");
    designer.press(Key::F5);
    wait_for(&mut designer, "Rat: Squeak!");
    designer.find("Go back to: I will help.");
}

#[test]
fn f5_in_the_script_plays_a_scene_that_has_no_map_and_no_cast() {
    let folder = tempfile::tempdir().unwrap();
    let uncast = ASK.replace(r#", actor: "ada""#, "").replace(r#", actor: "player""#, "");
    let files = FILES.iter().filter(|(path, _)| !path.starts_with("maps/"));
    files.for_each(|(path, text)| inn::write(folder.path(), path, text));
    inn::write(
        folder.path(),
        "quests/rats.ron",
        "Quest(starts_running: true, stages: [Stage(number: 10)])",
    );
    inn::write(folder.path(), "scenes/ask.ron", &uncast);
    let mut designer = Designer::opening(folder.path());
    designer.click("Says Big rats.");
    designer.press_with(Modifiers::COMMAND, Key::E);
    designer.press(Key::F5);
    wait_for(&mut designer, "2. I will help.");
    designer.frame([key_event(Modifiers::NONE, Key::Num2, true), Event::Text("2".into())]);
    wait_for(&mut designer, "1. Duck!");
    assert_eq!(designer.text_of("scenes/ask.ron"), uncast);
}

#[test]
fn the_player_talks_answers_and_reads_the_journal_on_an_enlarged_map() {
    let (mut designer, _folder) = open();
    designer.press_with(Modifiers::COMMAND, Key::B);
    designer.press_with(Modifiers::COMMAND, Key::M);
    designer.find("E: Talk to Ada");
    designer.press(Key::E);
    assert!(
        designer.sees("E: Stop talking to Ada") && cues(&designer)[0].ends_with("interact(ada)")
    );
    wait_for(&mut designer, "1. Any news?");
    assert_eq!(designer.labels().iter().filter(|label| *label == "1. Any news?").count(), 1);
    designer.click("Variables");
    assert!(designer.rect("Map of Inn").contains_rect(designer.rect("1. Any news?")));
    designer.click("1. Any news?");
    wait_for(&mut designer, "Ada has rats.");
    assert_eq!(cues(&designer).len(), 2, "the click has not reached the ground");
    designer.press(Key::J);
    assert!(!designer.sees("Ada has rats."));
    designer.harness.key_down(Key::D);
    wait_for(&mut designer, "E: Use Trap");
    designer.harness.key_up(Key::D);
    designer.press(Key::E);
    assert!(holds(&designer, "stage_done(rats, 20) and not playing(ask)"));
    designer.click("Journal (J): new entry");
    assert!(["Completed", "The trap is set.", "Ada has rats."].iter().all(|it| designer.sees(it)));
}

#[test]
fn e_in_a_paused_run_records_nothing_if_the_target_is_about_to_be_out_of_reach() {
    let (mut designer, _folder) = open();
    designer.press_with(Modifiers::COMMAND, Key::B);
    designer.press(Key::Space);
    designer.harness.key_down(Key::D);
    designer.settle();
    let before = cues(&designer);
    designer.find("E: Talk to Ada");
    designer.press(Key::E);
    assert!(designer.sees_part("who can reach only 3 m"));
    assert_eq!(cues(&designer), before);
}

#[test]
fn going_back_to_an_earlier_scene_brings_its_board_back() {
    let (mut designer, _folder) = at_the_hub();
    designer.click("3. I will help.");
    wait_for(&mut designer, "Says Squeak!");
    designer.press(Key::B);
    assert!(designer.sees("Says Big rats.") && !designer.sees("Says Squeak!"));
}

#[test]
fn e_passes_over_an_actor_who_has_nothing_to_say() {
    let (_, folder) = open();
    let map = r#"Map(markers: [Marker(id: "trap", at: (12, 0))], actors: [
        Actor(id: "ada", character: "local", at: (0, 0)),
        Actor(id: "ben", character: "local", at: (3, 1)),
        Actor(id: "player", character: "local", at: (2.5, 0))])"#;
    inn::write(folder.path(), "maps/inn.ron", map);
    let mut designer = Designer::opening(folder.path());
    designer.press_with(Modifiers::COMMAND, Key::B);
    designer.find("E: Talk to Ada");
    designer.harness.key_down(Key::D);
    wait_for(&mut designer, "Ben has nothing to say");
    designer.harness.key_up(Key::D);
    designer.settle();
    designer.press(Key::E);
    assert!(designer.sees_part("No Talk trigger would fire now"));
    assert!(cues(&designer).iter().all(|cue| !cue.contains("interact")));
}

#[test]
fn a_click_on_a_marker_walks_there_and_the_prompt_hides_neither_it_nor_the_player() {
    let (_, folder) = open();
    let map = r#"Map(markers: [Marker(id: "trap", at: (6, 0))], actors: [
        Actor(id: "ada", character: "local", at: (0, -12)),
        Actor(id: "player", character: "local", at: (6, 8))])"#;
    inn::write(folder.path(), "maps/inn.ron", map);
    let mut designer = Designer::opening(folder.path());
    designer.press_with(Modifiers::COMMAND, Key::B);
    designer.click("Marker Trap");
    wait_for(&mut designer, "E: Use Trap");
    for _ in 0..15 {
        let prompt = designer.rect("E: Use Trap");
        for thing in ["Actor Player", "Marker Trap"] {
            assert!(!prompt.contains(designer.rect(thing).center()), "{thing} is hidden");
        }
        designer.wait(0.2);
    }
    assert!(holds(&designer, "distance(player, inn.trap) < 0.5"));
}
