//! The explanations of choices, conversations, triggers and the game's own questions.

use crate::builder::{ProjectBuilder, timed, timed_with};
use crate::rehearsing_branches::choice;
use crate::why::assert_says;

#[test]
fn an_open_choice_says_why_each_option_is_available_or_not() {
    let options = [
        r#"news, once: true, next: Goto("hub")"#,
        r#"pay, when: "n >= 5", show_unavailable: true"#,
        r#"unlock, when: "has('key')""#,
        "bye, next: End",
    ];
    let run = ProjectBuilder::new()
        .manifest(r#"functions: [Question(id: "has", params: [("item", Text)], returns: Flag, preview: "word == item")],"#)
        .scene("s", &[], "", &[choice("hub", r#"seconds: 5, default: "bye","#, &options)])
        .preview("s")
        .check("1 > choose(s.news)\n2 ? choosing(s)");
    let expected = "Phase “Hub” is still playing
  The player chooses in “Hub c”: 4 s left to pick
    Option “news”: hidden
      The option has been picked, and can be picked only once
    Option “pay”: greyed out
      n >= 5: false, since n is 0
    Option “unlock”: hidden
      has('key'): false
        Your game answers has, and here its preview does: word == item
          word is now 'salt'
    Option “bye”: available, and the default when time is up";
    assert_eq!(run.why().scene("s").unwrap().to_string(), expected);
}

#[test]
fn a_conversation_says_that_the_player_walked_out() {
    let run = ProjectBuilder::new()
        .player((1, 0))
        .scenery(r#"triggers: [Trigger(id: "t", on: Talk("ann"), run: "start_scene(s)")]"#)
        .scene("s", &["ann"], "", &[timed("one", 9.0)])
        .check("0 > talk(ann)\n1 > teleport(player, field.east)\n1 scene_ended s player_left");
    assert_says(
        run.why().scene("s"),
        "has ended…The player walked out of the conversation with Ann",
    );
}

#[test]
fn a_scene_that_has_not_started_says_what_would_start_it() {
    let running = r#"starts_running: true, stages: [Stage(number: 10, on_set: "start_scene(s)")], triggers: [
        Trigger(id: "first", on: Talk("bob"), run: ""),
        Trigger(id: "second", on: Talk("bob"), run: "start_scene(s)"),
        Trigger(id: "ask", on: Talk("ann"), when: "n > 2", run: "set_stage(q, 10)"),
        Trigger(id: "spent", on: Signal("go"), once: true, run: "if flag { start_scene(s) }"),
        Trigger(id: "lever", on: Use("field.east"), run: "force_scene(s)"),
        Trigger(id: "late", on: When("n == 9"), run: "start_scene(s)")]"#;
    let run = ProjectBuilder::new()
        .player((1, 0))
        .quest("q", running)
        .quest("r", r#"triggers: [Trigger(id: "idle", on: Talk("cat"), run: "start_scene(s)")]"#)
        .scene("s", &[], "", &[timed("one", 1.0)])
        .scene("t", &[], "", &[timed_with("one", 1.0, r#"next: Play("s")"#)])
        .check("1 > talk(ann); signal(go)\n2 ? not playing(s)");
    let expected = "Scene “S” has not been started
  Trigger “Second” would start the scene when the player talks to Bob
    Trigger “First” comes first, and would fire instead
  Trigger “Ask” would start the scene when the player talks to Ann
    That has happened, but the trigger's condition was false then
    The trigger fires only if
      n > 2: false, since n is 0
  Trigger “Spent” would start the scene when the signal go is sent
    The trigger fired at 0:01.00, and fires only once
  Trigger “Lever” would start the scene when the player uses marker “East”
    That has not set the trigger off so far
  Trigger “Late” would start the scene when its condition turns true
    n == 9: false, since n is 0
  Trigger “Idle” would start the scene when the player talks to Cat
    Quest “R” is not running, so the trigger is not active
  Quest “Q” starts the scene at stage 10
  Scene “T” can lead to the scene";
    assert_eq!(run.why().scene("s").unwrap().to_string(), expected);
}
